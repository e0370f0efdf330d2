//! Parallax occlusion mapping: the eye's ray is followed into a height field under the surface, and each light's ray
//! out of it. White lies in the surface.
//!
//! Tatarchuk, "Dynamic Parallax Occlusion Mapping with Approximate Soft Shadows", I3D 2006.

use tangentry_lanes::{Number, V3, bundle, when};

use crate::material::image_uv;
use crate::{Context, Footprint, Fragment, Slot, Steps, lighting};

/// A ray takes one step for each texel that it crosses, within these bounds.
const MIN_STEPS: f32 = 4.0;
const MAX_STEPS: u32 = 64;
/// A flatter ray is taken to be this steep. At a silhouette it would run across the whole texture.
const MIN_COSINE: f32 = 0.1;
/// A light is wholly hidden once its ray passes this many texels under the height field.
const PENUMBRA_TEXELS: f32 = 0.5;
/// Heights are read at the mip level that this many samples along a slanted footprint would use.
const FOOTPRINT_TAPS: f32 = 8.0;
/// Keeps a triangle with no area, in the world or in UV space, from dividing by zero.
const TINY: f32 = 1e-30;

/// The point of the height field that a fragment shows.
#[derive(Clone, Copy)]
pub struct Hit<F> {
    /// In the height map, after its texture transform.
    at: [F; 2],
    level: F,
    /// The gradients of those two coordinates along the surface, times the field's depth in metres.
    across: V3<F>,
    down: V3<F>,
}

bundle!(Hit {
    at,
    level,
    across,
    down
});

/// The gradients of u and v across a triangle, per metre, if the material has parallax. Only then is `steps` called.
#[inline(always)]
pub fn uv_gradients<F: Number>(context: impl Context<F>, steps: impl FnOnce() -> Steps<F>) -> [V3<F>; 2] {
    let parallax = context.material().parallax();
    let zero = V3::splat(parallax.depth().constant(0.0));
    let (u, v) = when!(if parallax.on() {
        let Steps {
            position: [first, second],
            uv,
            ..
        } = steps();
        let area = first.cross(second);
        let normal = area.normalize();
        let per_area = area.dot(normal).max(TINY).recip();
        let first_dual = second.cross(normal).scale(per_area);
        let second_dual = normal.cross(first).scale(per_area);
        (
            first_dual.scale_add(uv[0][0], second_dual.scale(uv[1][0])),
            first_dual.scale_add(uv[0][1], second_dual.scale(uv[1][1])),
        )
    } else {
        (zero, zero)
    });
    [u, v]
}

/// How far a ray moves along two gradients while it rises through the whole depth of the field.
#[inline(always)]
fn travel<F: Number>([across, down]: [V3<F>; 2], normal: V3<F>, direction: V3<F>) -> [F; 2] {
    let cosine = normal.dot(direction);
    let sideways = normal
        .scale_add(-cosine, direction)
        .scale(cosine.max(MIN_COSINE).recip());
    [across.dot(sideways), down.dot(sideways)]
}

impl<F: Number> Hit<F> {
    /// What stands for no parallax, in numbers of the same kind as `like`.
    #[inline(always)]
    pub fn none(like: F) -> Self {
        let zero = like.constant(0.0);
        Self {
            at: [zero; 2],
            level: zero,
            across: V3::splat(zero),
            down: V3::splat(zero),
        }
    }

    /// The point at a fraction of a ray's travel from here.
    #[inline(always)]
    fn along(&self, travel: [F; 2], fraction: F) -> [F; 2] {
        [
            travel[0].mul_add(fraction, self.at[0]),
            travel[1].mul_add(fraction, self.at[1]),
        ]
    }

    #[inline(always)]
    fn height(&self, context: impl Context<F>, at: [F; 2]) -> F {
        context.texture_level(Slot::Height, at, self.level)[0]
    }

    /// The change of height in one step of a ray that is to cross `range` of the field's depth.
    #[inline(always)]
    fn step(&self, context: impl Context<F>, travel: [F; 2], range: F) -> F {
        let size = context.material().parallax().size();
        let across = travel[0] * size.at(0);
        let down = travel[1] * size.at(1);
        let texels = across.mul_add(across, down * down).sqrt() * range * (-self.level).exp2();
        range / texels.max(MIN_STEPS).min(MAX_STEPS as f32)
    }

    /// The fraction of a light that the height field lets through to this point.
    #[inline(always)]
    pub(crate) fn visibility(&self, context: impl Context<F>, normal: V3<F>, to_light: V3<F>) -> F {
        when!(if context.material().parallax().on() {
            let hit = *self;
            context.outlined(
                #[inline(always)]
                move || hit.trace_to_light(context, normal, to_light),
            )
        } else {
            normal.x.constant(1.0)
        })
    }

    #[inline(always)]
    fn trace_to_light(&self, context: impl Context<F>, normal: V3<F>, to_light: V3<F>) -> F {
        let parallax = context.material().parallax();
        let travel = travel([self.across, self.down], normal, to_light);
        let start = self.height(context, self.at);
        let range = start.complement();
        let step = self.step(context, travel, range);
        let depth_texels = parallax.depth() * parallax.size().at(0) * (-self.level).exp2();
        // A light that sets behind the surface's own horizon fades out.
        let above_horizon = (normal.dot(to_light) / MIN_COSINE).saturate();
        let [_, visibility] = F::repeat_while(
            MAX_STEPS,
            [step, above_horizon],
            #[inline(always)]
            |[rise, visibility]| rise.less(range) & visibility.above(0.0),
            #[inline(always)]
            |[rise, visibility]| {
                let buried = self.height(context, self.along(travel, rise)) - (start + rise);
                [
                    rise + step,
                    visibility.min((buried * depth_texels / PENUMBRA_TEXELS).complement()),
                ]
            },
        );
        visibility.max(0.0)
    }
}

/// A ray on its way down.
#[derive(Clone, Copy)]
struct Descent<F> {
    /// From 0 in the surface to 1 at black.
    depth: F,
    /// How far it is above the height field, and how far it was a step ago.
    gap: F,
    last_gap: F,
}

bundle!(Descent { depth, gap, last_gap });

/// The first UV of the point of the height field that the eye sees through a fragment, and that point.
#[inline(always)]
pub(crate) fn trace_from_eye<F: Number>(
    context: impl Context<F>,
    fragment: &Fragment<F>,
    normal: V3<F>,
) -> ([F; 2], Hit<F>) {
    let parallax = context.material().parallax();
    let matrix = context.material().lookups().at(Slot::Height as usize).image_from_uv();
    let [u_gradient, v_gradient] = fragment.uv_gradients;
    let across = u_gradient.scale_add(matrix.at(0), v_gradient.scale(matrix.at(2)));
    let down = u_gradient.scale_add(matrix.at(1), v_gradient.scale(matrix.at(3)));
    // The texture's width in metres is one over the length of `across`.
    let metres = parallax.depth() / across.dot(across).max(TINY).sqrt();

    let uv = image_uv(context, Slot::Height, fragment.uvs[0]);
    let size = [parallax.size().at(0), parallax.size().at(1)];
    let entry = Hit {
        at: uv.at,
        level: Footprint::new(&uv, size, metres.constant(FOOTPRINT_TAPS)).level,
        across: across.scale(metres),
        down: down.scale(metres),
    };
    let to_eye = lighting::to_eye(context, fragment.position);
    let to_top = travel([entry.across, entry.down], normal, to_eye);
    let step = entry.step(context, to_top, metres.constant(1.0));

    let gap = entry.height(context, entry.at).complement();
    let start = Descent {
        depth: gap.constant(0.0),
        gap,
        last_gap: gap,
    };
    let Descent { depth, gap, last_gap } = F::repeat_while(
        MAX_STEPS + 1,
        start,
        #[inline(always)]
        |ray| ray.gap.above(0.0),
        #[inline(always)]
        |ray| {
            let depth = ray.depth + step;
            Descent {
                depth,
                gap: depth.complement() - entry.height(context, entry.along(to_top, -depth)),
                last_gap: ray.gap,
            }
        },
    );
    // Over the last step the field is taken to be a straight slope.
    let overshoot = (-gap / (last_gap - gap).max(TINY)).saturate();
    let depth = (depth - step * overshoot).max(0.0);

    let [u, v] = fragment.uvs[0].at;
    let [du, dv] = travel(fragment.uv_gradients, normal, to_eye);
    let seen = [u - du * metres * depth, v - dv * metres * depth];
    (
        seen,
        Hit {
            at: entry.along(to_top, -depth),
            ..entry
        },
    )
}
