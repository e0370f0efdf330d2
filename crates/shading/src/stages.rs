//! The functions that a back end calls for each kind of fragment. Those for vertices belong to
//! [`DecodeIn`](crate::uniforms::DecodeIn).

use tangentry_lanes::{Number, V3, when};

use crate::decode::sign;
use crate::parallax::Hit;
use crate::surface::Basis;
use crate::{Context, Cube, Fragment, Frame, Surface, display, environment, layers, lighting, material, parallax};

#[inline(always)]
fn geometry_normal<F: Number>(context: impl Context<F>, fragment: &Fragment<F>) -> V3<F> {
    let normal = material::world_normal(context, fragment).scale(material::facing(context, fragment));
    normal.normalize_or(-context.view().forward())
}

#[inline(always)]
fn expose_and_tone_map<F: Number>(context: impl Context<F>, light: V3<F>) -> V3<F> {
    let light = when!(if context.material().exposed() {
        light.scale(context.view().exposure())
    } else {
        light
    });
    display::tone_map_and_clip(context, light, context.material().tone_mapped())
}

/// What the pass shows at a result of [`with_parallax`], and its alpha, which is 0 in a hole.
///
/// A blended surface's colour is not premultiplied. Any other's is: glass lets a transparent background through.
#[inline(always)]
pub fn forward<F: Number>(context: impl Context<F>, fragment: &Fragment<F>, hit: &Hit<F>) -> (V3<F>, F) {
    let view = context.view();
    let (color, alpha) = material::base_color(context, fragment);
    when!(if !view.output().color() {
        let geometry_normal = geometry_normal(context, fragment);
        let (normal, basis) = material::mapped_normal(context, fragment, geometry_normal);
        let data = when!(if !view.lit() {
            data(context, fragment, normal, geometry_normal)
        } else {
            normal
        });
        when!(if view.lit() {
            shaded(context, fragment, (color, alpha), [normal, geometry_normal], basis, hit)
        } else {
            (data, alpha)
        })
    } else {
        (color, alpha)
    })
}

/// The fragment with the UV that the eye sees under parallax, and that point of the height field.
#[inline(always)]
pub fn with_parallax<F: Number>(context: impl Context<F>, mut fragment: Fragment<F>) -> (Fragment<F>, Hit<F>) {
    let (seen, hit) = when!(if context.material().parallax().on() & context.view().parallax() {
        parallax::trace_from_eye(context, &fragment, geometry_normal(context, &fragment))
    } else {
        (fragment.uvs[0].at, Hit::none(fragment.winding))
    });
    fragment.uvs[0].at = seen;
    (fragment, hit)
}

#[inline(always)]
fn shaded<F: Number>(
    context: impl Context<F>,
    fragment: &Fragment<F>,
    (color, alpha): (V3<F>, F),
    normals: [V3<F>; 2],
    basis: Basis<F>,
    hit: &Hit<F>,
) -> (V3<F>, F) {
    let (surface, base) = material::surface(context, fragment, color, normals);
    let is_layered = context.material().layered();
    let layered = when!(if is_layered {
        context.outlined(
            #[inline(always)]
            move || {
                let (light, opacity) = layers::radiance(context, fragment, &surface, base, hit);
                layers::with_opacity(context, (expose_and_tone_map(context, light), alpha), opacity)
            },
        )
    } else {
        (color, alpha)
    });
    when!(if !is_layered {
        let light = lighting::radiance(context, &surface, basis, hit);
        (expose_and_tone_map(context, light), alpha)
    } else {
        layered
    })
}

#[inline(always)]
fn data<F: Number>(context: impl Context<F>, fragment: &Fragment<F>, normal: V3<F>, geometry_normal: V3<F>) -> V3<F> {
    let view = context.view();
    let output = context.view().output();
    let decode = context.material().decode();
    let matrices = context.object().matrices();
    let frame = when!(if decode.in_object_space() {
        let world_from_object = context.object().world_from_object();
        Frame {
            tangent: world_from_object.direction(fragment.frame.tangent),
            bitangent: world_from_object.direction(fragment.frame.bitangent),
            normal: geometry_normal,
        }
    } else {
        fragment.frame
    });
    let frame = frame.normalized(material::facing(context, fragment));
    let w = when!(if decode.derivatives() {
        let Frame {
            tangent,
            bitangent,
            normal,
        } = fragment.frame;
        sign(normal.cross(tangent).dot(bitangent))
    } else if decode.in_object_space() {
        fragment.handedness * matrices.mirror()
    } else {
        fragment.handedness
    });
    let zero = w.constant(0.0);
    let [u, v] = fragment.uvs[0].at;

    when!(if output.depth() {
        V3::splat((fragment.position - view.eye()).dot(view.forward()))
    } else if output.position() {
        fragment.position + view.origin()
    } else if output.uv() {
        V3::new(u, v, zero)
    } else if output.handedness() {
        V3::splat(F::select(frame.is_valid(), w, zero))
    } else if output.bitangent() {
        frame.bitangent
    } else if output.tangent() {
        frame.tangent
    } else if output.geometry_normal() {
        geometry_normal
    } else {
        normal
    })
}

/// What the G-buffer holds for a fragment of an opaque surface.
#[inline(always)]
pub fn geometry<F: Number>(context: impl Context<F>, fragment: &Fragment<F>) -> Surface<F> {
    let (color, _) = material::base_color(context, fragment);
    let geometry_normal = geometry_normal(context, fragment);
    let (normal, _) = material::mapped_normal(context, fragment, geometry_normal);
    material::surface(context, fragment, color, [normal, geometry_normal]).0
}

/// What the pass shows for one texel of the G-buffer. Of the context's material only the shading model counts.
#[inline(always)]
pub fn deferred<F: Number>(context: impl Context<F>, surface: &Surface<F>) -> V3<F> {
    let basis = (Frame::axes(surface.occlusion), surface.normal);
    expose_and_tone_map(
        context,
        lighting::radiance(context, surface, basis, &Hit::none(surface.occlusion)),
    )
}

/// The sky behind a point of the picture, given in normalised device coordinates.
#[inline(always)]
pub fn background<F: Number>(context: impl Context<F>, [x, y]: [F; 2]) -> V3<F> {
    let view = context.view();
    let direction = view.ray_from_device().apply(V3::new(x, y, x.constant(1.0)));
    let sky = environment::sky(context, Cube::Sky, direction, view.sky_level());
    display::tone_map_and_clip(context, sky.scale(view.exposure()), view.neutral())
}
