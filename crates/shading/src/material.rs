//! From a fragment and its material's textures to a surface.

use tangentry_lanes::{Number, V3, bundle, when};

use crate::brdf::DIELECTRIC_F0;
use crate::decode::mul_mat2;
use crate::surface::{Basis, rgb};
use crate::{Context, Fragment, Frame, Slot, Surface, Uv, incident_light};

/// Whether the slot has a texture and the mesh has the UVs to map it.
#[inline(always)]
pub(crate) fn has_texture<F: Number>(context: impl Context<F>, slot: Slot) -> F::Condition {
    let wanted = context.material().lookups().at(slot as usize).uv_set();
    let present = context.object().has_uvs();
    (wanted.at(0) & present.at(0)) | (wanted.at(1) & present.at(1)) | (wanted.at(2) & present.at(2))
}

/// Where a fragment lies in a slot's image.
#[inline(always)]
pub fn slot_uv<F: Number>(context: impl Context<F>, fragment: &Fragment<F>, slot: Slot) -> Uv<F> {
    let lookup = context.material().lookups().at(slot as usize);
    let uv = when!(if lookup.uv_set().at(2) {
        fragment.uvs[2]
    } else if lookup.uv_set().at(1) {
        fragment.uvs[1]
    } else {
        fragment.uvs[0]
    });
    image_uv(context, slot, uv)
}

/// A mesh's UV after the slot's texture transform.
#[inline(always)]
pub(crate) fn image_uv<F: Number>(context: impl Context<F>, slot: Slot, uv: Uv<F>) -> Uv<F> {
    let matrix = context.material().lookups().at(slot as usize).image_from_uv();
    let linear = [matrix.at(0), matrix.at(1), matrix.at(2), matrix.at(3)];
    let [u, v] = mul_mat2(linear, uv.at);
    Uv {
        at: [u + matrix.at(4), v + matrix.at(5)],
        dx: mul_mat2(linear, uv.dx),
        dy: mul_mat2(linear, uv.dy),
    }
}

/// The slot's sample, or white.
#[inline(always)]
pub(crate) fn sample_or_white<F: Number>(context: impl Context<F>, fragment: &Fragment<F>, slot: Slot) -> [F; 4] {
    when!(if has_texture(context, slot) {
        context.texture(slot, fragment)
    } else {
        [fragment.winding.constant(1.0); 4]
    })
}

/// The channel of a texel that the slot wants.
#[inline(always)]
fn wanted_channel<F: Number>(context: impl Context<F>, slot: Slot, [r, g, b, a]: [F; 4]) -> F {
    let weights = context.material().lookups().at(slot as usize).channel();
    r.mul_add(
        weights.at(0),
        g.mul_add(weights.at(1), b.mul_add(weights.at(2), a * weights.at(3))),
    )
}

/// The wanted channel of the slot's sample, or 1.
#[inline(always)]
pub(crate) fn channel<F: Number>(context: impl Context<F>, fragment: &Fragment<F>, slot: Slot) -> F {
    when!(if has_texture(context, slot) {
        wanted_channel(context, slot, context.texture(slot, fragment))
    } else {
        fragment.winding.constant(1.0)
    })
}

/// As [`channel`], for a slot whose sample may be the `shared` one.
#[inline(always)]
fn packed_channel<F: Number>(context: impl Context<F>, fragment: &Fragment<F>, slot: Slot, shared: [F; 4]) -> F {
    let lookup = context.material().lookups().at(slot as usize);
    when!(if has_texture(context, slot) {
        let texel = when!(if !lookup.shared() {
            context.texture(slot, fragment)
        } else {
            shared
        });
        wanted_channel(context, slot, texel)
    } else {
        shared[0].constant(1.0)
    })
}

/// The base colour, and how much of what lies behind it the surface hides.
#[inline(always)]
pub(crate) fn base_color<F: Number>(context: impl Context<F>, fragment: &Fragment<F>) -> (V3<F>, F) {
    let material = context.material();
    let texel = sample_or_white(context, fragment, Slot::Color);
    let color = material.color() * rgb(texel);
    let alpha = material.alpha() * texel[3];
    let tint = fragment.color;
    let (color, alpha) = when!(if context.object().has_colors() {
        (color * rgb(tint), alpha * tint[3])
    } else {
        (color, alpha)
    });
    let alpha = alpha * channel(context, fragment, Slot::Opacity);
    let coverage = F::select(alpha.less(material.cutoff()), alpha.constant(0.0), alpha.constant(1.0));
    (color, when!(if material.blend() { alpha.saturate() } else { coverage }))
}

/// 1 on a front face and -1 on a back face.
#[inline(always)]
pub(crate) fn facing<F: Number>(context: impl Context<F>, fragment: &Fragment<F>) -> F {
    fragment.winding * context.object().matrices().mirror()
}

/// The fragment's unmapped normal in world space, at any length.
#[inline(always)]
pub(crate) fn world_normal<F: Number>(context: impl Context<F>, fragment: &Fragment<F>) -> V3<F> {
    when!(if context.material().decode().in_object_space() {
        let matrices = context.object().matrices();
        matrices.normal_from_object().apply(fragment.frame.normal)
    } else {
        fragment.frame.normal
    })
}

/// The mapped normal in world space, on the side that is seen, and the space to light it in.
#[inline(always)]
pub(crate) fn mapped_normal<F: Number>(
    context: impl Context<F>,
    fragment: &Fragment<F>,
    geometry_normal: V3<F>,
) -> (V3<F>, Basis<F>) {
    let material = context.material();
    let facing = facing(context, fragment);
    let world = Frame::axes(facing);
    when!(if has_texture(context, Slot::Normal) {
        let stored = rgb(context.texture(Slot::Normal, fragment)) * 2.0 - 1.0;
        let decode = material.decode();
        let matrices = context.object().matrices();
        let texel = decode.texel(stored);
        let frame = fragment.frame;
        let normal = frame.decode(texel).scale(facing);
        let normal = when!(if decode.in_object_space() {
            matrices.tangent_from_object().apply(normal).normalize()
        } else {
            normal
        });
        let normal = when!(if material.object_space() {
            let mapped = matrices.normal_from_object().apply(stored).normalize().scale(facing);
            geometry_normal
                .mix(mapped, material.strength())
                .normalize_or(geometry_normal)
        } else {
            normal
        });

        let in_tangent_space = context.view().tangent_space() & !decode.in_object_space() & !material.object_space();
        let basis = when!(if in_tangent_space {
            F::when(
                frame.is_valid(),
                #[inline(always)]
                || (frame.normalized(facing), texel.normalize_or(world.normal)),
                (world, normal),
            )
        } else {
            (world, normal)
        });
        (normal, basis)
    } else {
        (geometry_normal, (world, geometry_normal))
    })
}

/// The part of a [`Surface`] that depends on the shading model.
#[derive(Clone, Copy)]
struct Reflectance<F> {
    diffuse: V3<F>,
    specular: V3<F>,
    emissive: V3<F>,
    roughness: F,
    metallic: F,
}

bundle!(Reflectance {
    diffuse,
    specular,
    emissive,
    roughness,
    metallic
});

/// What a [`Surface`]'s reflectance was mixed from under the metallic-roughness model.
#[derive(Clone, Copy)]
pub(crate) struct Base<F> {
    /// With decals.
    pub color: V3<F>,
    pub metallic: F,
}

/// The surface at a fragment, given its base colour and normals.
#[inline(always)]
pub(crate) fn surface<F: Number>(
    context: impl Context<F>,
    fragment: &Fragment<F>,
    color: V3<F>,
    [normal, geometry_normal]: [V3<F>; 2],
) -> (Surface<F>, Base<F>) {
    let material = context.material();
    let position = fragment.position;
    let color = when!(if context.view().has_decals() {
        incident_light::apply_decals(context, position, geometry_normal, color)
    } else {
        color
    });
    let packed = sample_or_white(context, fragment, Slot::Roughness);
    let occlusion_texel = packed_channel(context, fragment, Slot::Occlusion, packed);
    let occlusion = color.x.constant(1.0).mix(occlusion_texel, material.occlusion());
    let emission = material.emission() * rgb(sample_or_white(context, fragment, Slot::Emission));
    let specular_texel = sample_or_white(context, fragment, Slot::Specular);
    let specular = material.specular() * rgb(specular_texel);

    let ambient = (material.ambient() * context.view().ambient() * color).scale(occlusion);
    let emissive = when!(if material.classic() { emission + ambient } else { color });
    let classic = Reflectance {
        diffuse: material.diffuse() * color,
        specular,
        emissive,
        roughness: material.shininess(),
        metallic: material.metallic(),
    };
    let Reflectance {
        diffuse,
        specular,
        emissive,
        roughness,
        metallic,
    } = when!(if material.pbr() {
        let metallic = material.metallic() * packed_channel(context, fragment, Slot::Metallic, packed);
        let roughness = material.roughness() * packed_channel(context, fragment, Slot::Roughness, packed);
        let f0 = V3::splat(metallic.constant(DIELECTRIC_F0)).mix(color, metallic);
        let diffuse = color.scale(metallic.complement());
        let ((diffuse, specular), roughness) = when!(if material.specular_glossiness() {
            // Lighting takes a dielectric's reflection from the diffuse colour, so that is given back here.
            let diffuse = color.scale(specular.max_element().complement().max(0.0) / (1.0 - DIELECTRIC_F0));
            let glossiness = roughness.complement() * specular_texel[3];
            ((diffuse, specular), glossiness.complement())
        } else {
            ((diffuse, f0), roughness)
        });
        Reflectance {
            diffuse,
            specular,
            emissive: emission,
            roughness: roughness.saturate(),
            metallic,
        }
    } else {
        classic
    });
    let surface = Surface {
        position,
        normal,
        geometry_normal,
        diffuse,
        specular,
        emissive,
        roughness,
        occlusion,
    };
    (surface, Base { color, metallic })
}
