//! The GPU's shaders: the [`stages`] as recorded WGSL, joined to the bindings and entry points of `glue.wgsl`.

use std::array::from_fn;
use std::fmt::Write;

use tangentry_lanes::wgsl::{Bool, Recorder, Value};
use tangentry_lanes::{Bundle, Number, V3, when};

use crate::uniforms::{Field, Light, LightIn, Material, MaterialIn, Object, ObjectIn, View, ViewIn};
use crate::{
    Block, Context, Cube, Footprint, Fragment, NormalTangent, Slot, Steps, Surface, TextureUnits, Uv, stages,
    uv_gradients,
};

/// The bytes that the shaders expect for one block of uniforms: its size, rounded up to whole `vec4f`s.
pub const fn stride<T>() -> usize {
    size_of::<T>().next_multiple_of(16)
}

/// One bit for each float of a block of uniforms, set for the flags that are on.
type FlagBits = [u64; size_of::<Material>().div_ceil(64 * size_of::<f32>())];
const _: () = assert!(size_of::<View>() <= size_of::<Material>());

/// The flags of a view and a material, and its bindings. Shaders are recorded for each variant without the branches
/// that it does not take, which makes them several times quicker to compile and leaves them more registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    view: FlagBits,
    material: FlagBits,
    /// Where the material's textures are bound.
    pub units: TextureUnits,
}

impl Variant {
    /// The variant that draws a material in a view.
    pub fn new(view: &View, material: &Material, units: TextureUnits) -> Self {
        fn flag_bits(block: &impl Field) -> FlagBits {
            let mut bits = FlagBits::default();
            block.flags(0, &mut |index, on| bits[index / 64] |= u64::from(on) << (index % 64));
            bits
        }
        Self {
            view: flag_bits(view),
            material: flag_bits(material),
            units,
        }
    }
}

#[derive(Clone, Copy)]
struct Shader<'a> {
    recorder: &'a Recorder,
    variant: &'a Variant,
}

/// An array of `vec4f`, perhaps one among many.
#[derive(Clone, Copy)]
struct UniformArray<'a> {
    recorder: &'a Recorder,
    name: &'static str,
    item: Option<Value<'a>>,
    constant_flags: Option<FlagBits>,
}

impl<'a> Block<Value<'a>> for UniformArray<'a> {
    fn number(self, index: usize) -> Value<'a> {
        let item = self.item.map(|item| format!("[{item}]")).unwrap_or_default();
        self.recorder
            .value(format_args!("{}{item}[{}][{}]", self.name, index / 4, index % 4))
    }

    fn flag(self, index: usize) -> Bool<'a> {
        match self.constant_flags {
            Some(bits) => Bool::Constant(bits[index / 64] >> (index % 64) & 1 == 1),
            None => Bool::Dynamic(self.recorder.value(format_args!("{} != 0.0", self.number(index)))),
        }
    }
}

fn vector(numbers: &[Value]) -> String {
    format!(
        "vec{}f({})",
        numbers.len(),
        numbers.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
    )
}

fn vec3(V3 { x, y, z }: V3<Value>) -> String {
    vector(&[x, y, z])
}

impl<'a> Shader<'a> {
    fn block(self, name: &'static str) -> UniformArray<'a> {
        UniformArray {
            recorder: self.recorder,
            name,
            item: None,
            constant_flags: None,
        }
    }

    fn numbers<const N: usize>(self, vector: impl std::fmt::Display) -> [Value<'a>; N] {
        let vector = self.recorder.value(vector);
        from_fn(|index| self.recorder.value(format_args!("{vector}[{index}]")))
    }

    fn v3(self, vector: impl std::fmt::Display) -> V3<Value<'a>> {
        let [x, y, z] = self.numbers(vector);
        V3::new(x, y, z)
    }

    fn fragment(self) -> Fragment<Value<'a>> {
        let winding = self.recorder.value("select(-1.0, 1.0, front)");
        let uvs: [Uv<Value<'a>>; _] = from_fn(|set| Uv {
            at: self.numbers(format_args!("varyings.uv{set}")),
            dx: self.numbers(format_args!("dpdx(varyings.centre_uv{set})")),
            dy: self.numbers(format_args!("dpdy(varyings.centre_uv{set})")),
        });
        let interpolated = NormalTangent {
            normal: self.v3("varyings.normal"),
            tangent: self.v3("varyings.tangent"),
            handedness: self.recorder.value("varyings.handedness"),
        };
        let steps = || Steps {
            position: ["dpdx", "dpdy"]
                .map(|derivative| self.v3(format_args!("{derivative}(varyings.centre_position)"))),
            uv: [uvs[0].dx, uvs[0].dy],
            // Down is clockwise from right.
            orientation: -winding * self.object().matrices().mirror(),
        };
        let bitangent = || self.v3("varyings.bitangent");
        Fragment {
            position: self.v3("varyings.position"),
            frame: self.material().decode().frame(interpolated, bitangent, steps),
            handedness: interpolated.handedness,
            winding,
            color: self.numbers("varyings.color"),
            uvs,
            uv_gradients: uv_gradients(self, steps),
        }
    }

    /// The expression for a `WorldVertex`.
    fn vertex(self) -> String {
        let stored = NormalTangent {
            normal: self.v3("normal"),
            tangent: self.v3("tangent"),
            handedness: self.recorder.value("tangent.w"),
        };
        let decode = self.material().decode();
        let matrices = self.object().matrices();
        let placed = decode.vertex(matrices, stored);
        let bitangent = when!(if decode.bitangent_per_vertex() {
            decode.vertex_bitangent(matrices, stored, placed)
        } else {
            V3::splat(stored.handedness.constant(0.0))
        });
        let position = self.object().world_from_object().point(self.v3("position"));
        let camera = self.view().clip_from_world();
        let clip = format!("vec4f({}, {})", vec3(camera.point(position)), camera.w(position));
        let vectors = [position, placed.normal, placed.tangent, bitangent]
            .map(vec3)
            .join(", ");
        format!("WorldVertex({clip}, {vectors}, {})", placed.handedness)
    }
}

impl<'a> Context<Value<'a>> for Shader<'a> {
    type Block = UniformArray<'a>;

    fn view(self) -> ViewIn<Value<'a>, UniformArray<'a>> {
        let constant_flags = Some(self.variant.view);
        View::load(
            UniformArray {
                constant_flags,
                ..self.block("view")
            },
            0,
        )
    }

    fn object(self) -> ObjectIn<Value<'a>, UniformArray<'a>> {
        Object::load(self.block("objects[object]"), 0)
    }

    fn material(self) -> MaterialIn<Value<'a>, UniformArray<'a>> {
        let constant_flags = Some(self.variant.material);
        Material::load(
            UniformArray {
                constant_flags,
                ..self.block("material")
            },
            0,
        )
    }

    fn fold_lights<B: Bundle<Value<'a>>>(
        self,
        start: B,
        step: impl Fn(B, LightIn<Value<'a>, UniformArray<'a>>) -> B,
    ) -> B {
        self.recorder
            .repeat(self.view().light_count(), start, |index, carried| {
                let block = UniformArray {
                    item: Some(index),
                    ..self.block("lights")
                };
                step(carried, Light::load(block, 0))
            })
    }

    fn outlined<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    fn texture(self, slot: Slot, fragment: &Fragment<Value<'a>>) -> [Value<'a>; 4] {
        let uv = crate::slot_uv(self, fragment, slot);
        let [texture, _] = self.variant.units.names(slot);
        let lookup = self.material().lookups().at(slot as usize);
        let max_taps = lookup.max_taps();
        let footprint = Footprint::new(
            &uv,
            self.numbers(format_args!("vec2f(textureDimensions({texture}))")),
            max_taps,
        );
        if matches!(lookup.anisotropic(), Bool::Constant(false)) {
            return self.texture_level(slot, uv.at, footprint.level);
        }
        self.recorder
            .repeat(footprint.taps, [max_taps.constant(0.0); 4], |index, sum| {
                let at = footprint.tap(self.recorder.value(format_args!("f32({index})")));
                let texel = self.texture_level(slot, at, footprint.level);
                sum.zip(texel, |sum: Value, value| value.mul_add(footprint.weight, sum))
            })
    }

    fn texture_level(self, slot: Slot, uv: [Value<'a>; 2], level: Value<'a>) -> [Value<'a>; 4] {
        let [texture, sampler] = self.variant.units.names(slot);
        let uv = vector(&uv);
        self.numbers(format_args!("textureSampleLevel({texture}, {sampler}, {uv}, {level})"))
    }

    fn cube(self, cube: Cube, direction: V3<Value<'a>>, level: Value<'a>) -> V3<Value<'a>> {
        let name = format!("{cube:?}_cube").to_lowercase();
        self.v3(format_args!(
            "textureSampleLevel({name}, clamped_sampler, {}, {level})",
            vec3(direction)
        ))
    }

    fn transmitted_scene(self, uv: [Value<'a>; 2], level: Value<'a>) -> [Value<'a>; 4] {
        self.numbers(format_args!(
            "textureSampleLevel(transmitted_scene, clamped_sampler, {}, {level})",
            vector(&uv)
        ))
    }

    fn projected_texture(
        self,
        light: LightIn<Value<'a>, UniformArray<'a>>,
        uv: [Value<'a>; 2],
        level: Value<'a>,
    ) -> [Value<'a>; 4] {
        self.numbers(format_args!(
            "sample_projected_texture(u32({}), {}, {level})",
            light.projected_index(),
            vector(&uv)
        ))
    }

    fn shadow(self, light: LightIn<Value<'a>, UniformArray<'a>>, uv: [Value<'a>; 2], depth: Value<'a>) -> Value<'a> {
        let uv = vector(&uv);
        let layer = light.shadow_index();
        self.recorder.value(format_args!(
            "textureSampleCompareLevel(shadow_maps, shadow_sampler, {uv}, u32({layer}), {depth})"
        ))
    }
}

/// The source of a module that holds every entry point for one variant.
pub fn module(variant: Variant) -> String {
    // A function whose body is what `record` does, and whose result is the expression that it returns.
    let function = |signature: &str, record: fn(Shader) -> String| {
        let recorder = Recorder::default();
        let result = record(Shader {
            recorder: &recorder,
            variant: &variant,
        });
        format!("\nfn {signature} {{\n{}    return {result};\n}}\n", recorder.text())
    };
    let mut source = include_str!("glue.wgsl").to_owned() + &variant.units.declarations();
    let sizes = [
        ("View", stride::<View>()),
        ("Object", stride::<Object>()),
        ("Material", stride::<Material>()),
        ("Light", stride::<Light>()),
    ];
    for (name, bytes) in sizes {
        writeln!(source, "alias {name} = array<vec4f, {}>;", bytes / 16).expect("a string takes any text");
    }
    source += &function(
        "vertex_stage(position: vec3f, normal: vec3f, tangent: vec4f, object: u32) -> WorldVertex",
        |shader| shader.vertex(),
    );
    source += &function(
        "forward_stage(varyings: Varyings, front: bool, object: u32) -> vec4f",
        |shader| {
            let (fragment, hit) = stages::with_parallax(shader, shader.fragment());
            let (color, alpha) = stages::forward(shader, &fragment, &hit);
            format!("vec4f({}, {alpha})", vec3(color))
        },
    );
    source += &function(
        "geometry_stage(varyings: Varyings, front: bool, object: u32) -> GBuffer",
        |shader| {
            let planes = stages::geometry(shader, &shader.fragment()).pack();
            format!("GBuffer({})", planes.map(|plane| vector(&plane)).join(", "))
        },
    );
    source += &function("deferred_stage(texel: GBuffer, object: u32) -> vec3f", |shader| {
        let surface = Surface::unpack(from_fn(|plane| shader.numbers(format_args!("texel.plane{plane}"))));
        vec3(stages::deferred(shader, &surface))
    });
    source
        + &function("background_stage(device: vec2f) -> vec3f", |shader| {
            vec3(stages::background(shader, shader.numbers("device")))
        })
}
