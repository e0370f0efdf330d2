//! The lighting of plain materials, which most are: without the rarer formulas, and two registers at a time.

use tangentry_lanes::fearless_simd::Simd;
use tangentry_lanes::{Bundle, Lanes, V3};
use tangentry_shading::uniforms::{Field, Light, LightIn, Material, MaterialIn, Object, ObjectIn, View, ViewIn};
use tangentry_shading::{Block, Context, Cube, Fragment, Frame, Hit, Slot, UV_SETS, Uv, stages};

use super::context::{Floats, Shader};
use super::known_flags::KnownFlags;
use super::pair::Pair;

type Wide<S> = Pair<Lanes<S>>;

/// Whether a shader's view and material are such that [`light`] can stand in for it.
pub(super) fn is_plain<S: Simd>(shader: Shader<S>) -> bool {
    KnownFlags::PLAIN_VIEW.hold_in(&shader.inputs.pass.view)
        && KnownFlags::PLAIN_MATERIAL.hold_in(&shader.plan.uniforms)
}

/// The RGBA of two registers of fragments, whose shaders differ only in their samples.
#[inline(always)]
pub(super) fn light<S: Simd>(shaders: Pair<Shader<S>>, Pair(a, b): Pair<&Fragment<Lanes<S>>>) -> [Wide<S>; 4] {
    let unused = Pair(a.winding, b.winding);
    // The textures have been sampled, so nothing reads the UVs.
    let uv = Uv {
        at: [unused; 2],
        dx: [unused; 2],
        dy: [unused; 2],
    };
    let fragment = Fragment {
        position: Pair::of_vectors(a.position, b.position),
        frame: Frame {
            tangent: Pair::of_vectors(a.frame.tangent, b.frame.tangent),
            bitangent: Pair::of_vectors(a.frame.bitangent, b.frame.bitangent),
            normal: Pair::of_vectors(a.frame.normal, b.frame.normal),
        },
        handedness: Pair(a.handedness, b.handedness),
        winding: Pair(a.winding, b.winding),
        color: Pair::of_arrays(a.color, b.color),
        uvs: [uv; UV_SETS],
        uv_gradients: [V3::splat(unused); 2],
    };
    let (color, alpha) = stages::forward(shaders, &fragment, &Hit::none(unused));
    [color.x, color.y, color.z, alpha]
}

#[derive(Clone, Copy)]
pub(super) struct PlainFloats<'a, S>(Floats<'a, S>, KnownFlags);

impl<S: Simd> Block<Wide<S>> for PlainFloats<'_, S> {
    #[inline(always)]
    fn number(self, index: usize) -> Wide<S> {
        Pair(self.0.number(index), self.0.number(index))
    }

    #[inline(always)]
    fn flag(self, index: usize) -> bool {
        self.1.state(index).unwrap_or(self.0.flag(index))
    }
}

impl<'a, S: Simd> Context<Wide<S>> for Pair<Shader<'a, S>> {
    type Block = PlainFloats<'a, S>;

    #[inline(always)]
    fn view(self) -> ViewIn<Wide<S>, Self::Block> {
        View::load(PlainFloats(self.0.view().block, KnownFlags::PLAIN_VIEW), 0)
    }

    #[inline(always)]
    fn object(self) -> ObjectIn<Wide<S>, Self::Block> {
        Object::load(PlainFloats(self.0.object().block, KnownFlags::NONE), 0)
    }

    #[inline(always)]
    fn material(self) -> MaterialIn<Wide<S>, Self::Block> {
        Material::load(PlainFloats(self.0.material().block, KnownFlags::PLAIN_MATERIAL), 0)
    }

    #[inline(always)]
    fn fold_lights<B: Bundle<Wide<S>>>(
        self,
        mut carried: B,
        step: impl Fn(B, LightIn<Wide<S>, Self::Block>) -> B,
    ) -> B {
        for light in &self.0.inputs.plan.lights {
            let floats = PlainFloats(Floats::of(self.0.simd, light), KnownFlags::NONE);
            carried = step(carried, Light::load(floats, 0));
        }
        carried
    }

    fn outlined<R>(self, _: impl FnOnce() -> R) -> R {
        unreachable!("a plain material has no layers")
    }

    #[inline(always)]
    fn texture(self, slot: Slot, _: &Fragment<Wide<S>>) -> [Wide<S>; 4] {
        Pair::of_arrays(self.0.sample(slot), self.1.sample(slot))
    }

    fn texture_level(self, _: Slot, _: [Wide<S>; 2], _: Wide<S>) -> [Wide<S>; 4] {
        unreachable!("a plain material has no parallax")
    }

    #[inline(always)]
    fn cube(self, cube: Cube, V3 { x, y, z }: V3<Wide<S>>, level: Wide<S>) -> V3<Wide<S>> {
        Pair::of_vectors(
            self.0.cube(cube, V3::new(x.0, y.0, z.0), level.0),
            self.0.cube(cube, V3::new(x.1, y.1, z.1), level.1),
        )
    }

    fn transmitted_scene(self, _: [Wide<S>; 2], _: Wide<S>) -> [Wide<S>; 4] {
        unreachable!("a plain material is not transmissive")
    }

    #[inline(always)]
    fn projected_texture(
        self,
        light: LightIn<Wide<S>, Self::Block>,
        [u, v]: [Wide<S>; 2],
        level: Wide<S>,
    ) -> [Wide<S>; 4] {
        let light = Light::load(light.block.0, 0);
        Pair::of_arrays(
            self.0.projected_texture(light, [u.0, v.0], level.0),
            self.0.projected_texture(light, [u.1, v.1], level.1),
        )
    }

    #[inline(always)]
    fn shadow(self, light: LightIn<Wide<S>, Self::Block>, [u, v]: [Wide<S>; 2], depth: Wide<S>) -> Wide<S> {
        let light = Light::load(light.block.0, 0);
        Pair(
            self.0.shadow(light, [u.0, v.0], depth.0),
            self.0.shadow(light, [u.1, v.1], depth.1),
        )
    }
}
