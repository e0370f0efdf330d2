//! `KHR_materials_anisotropy`: more roughness along one direction of the tangent frame, as on brushed metal.

use tangentry_lanes::{Number, V3, bundle, when};

use crate::decode::mul_mat2;
use crate::material::has_texture;
use crate::{Context, Fragment, Frame, Slot};

#[derive(Clone, Copy)]
pub(super) struct Anisotropy<F> {
    strength: F,
    /// The rough direction, and the one across it. Both are at right angles to the mapped normal.
    along: V3<F>,
    across: V3<F>,
}

bundle!(Anisotropy {
    strength,
    along,
    across
});

impl<F: Number> Anisotropy<F> {
    #[inline(always)]
    pub fn new(context: impl Context<F>, fragment: &Fragment<F>, frame: Frame<F>, normal: V3<F>) -> Self {
        let anisotropy = context.material().layers().anisotropy();
        let zero = normal.x.constant(0.0);
        let one = normal.x.constant(1.0);
        when!(if anisotropy.on() {
            let [x, y, strength] = when!(if has_texture(context, Slot::Anisotropy) {
                let [r, g, b, _] = context.texture(Slot::Anisotropy, fragment);
                [r * 2.0 - 1.0, g * 2.0 - 1.0, b]
            } else {
                [one, zero, one]
            });
            let cos = anisotropy.rotation().at(0);
            let sin = anisotropy.rotation().at(1);
            let [x, y] = mul_mat2([cos, sin, -sin, cos], [x, y]);
            let direction = frame
                .tangent
                .normalize()
                .scale_add(x, frame.bitangent.normalize().scale(y));
            let across = normal.cross(direction).normalize();
            let has_direction = frame.is_valid() & across.dot(across).above(0.5);
            let across = V3::select(has_direction, across, any_perpendicular(normal));
            Self {
                strength: F::select(has_direction, anisotropy.strength() * strength, zero),
                along: across.cross(normal),
                across,
            }
        } else {
            Self {
                strength: zero,
                along: normal,
                across: normal,
            }
        })
    }

    /// As [`brdf::ggx`](crate::brdf::ggx), with `alpha` across the rough direction.
    #[inline(always)]
    pub fn ggx(&self, normal: V3<F>, [to_light, to_eye, half]: [V3<F>; 3], alpha: F) -> F {
        let axes = Frame {
            tangent: self.along,
            bitangent: self.across,
            normal,
        };
        let one = alpha.constant(1.0);
        let alpha_along = alpha.mix(one, self.strength * self.strength);

        let stretched_half = axes.components(half) * V3::new(alpha_along.recip(), alpha.recip(), one);
        let squared = stretched_half.dot(stretched_half).max(1e-6);
        let d = (alpha_along * alpha * squared * squared).recip();

        let stretch = V3::new(alpha_along, alpha, one);
        let light = axes.components(to_light) * stretch;
        let eye = axes.components(to_eye) * stretch;
        let n_dot_l = light.z.max(0.0);
        let masking = n_dot_l * eye.dot(eye).sqrt() + eye.z.abs() * light.dot(light).sqrt();
        d * n_dot_l / (masking.max(1e-6) * 2.0)
    }

    /// The normal that reflects the middle of the stretched image of the sky, by the specification's heuristic.
    #[inline(always)]
    pub fn bent_normal(&self, normal: V3<F>, to_eye: V3<F>, roughness: F) -> V3<F> {
        let facing_eye = self.across.cross(to_eye).cross(self.across).normalize_or(normal);
        let isotropy = (self.strength * roughness.complement()).complement();
        facing_eye
            .mix(normal, isotropy * isotropy * (isotropy * isotropy))
            .normalize_or(normal)
    }
}

/// A unit vector at right angles to a unit vector.
#[inline(always)]
fn any_perpendicular<F: Number>(unit: V3<F>) -> V3<F> {
    let axes = Frame::axes(unit.x);
    let far_axis = V3::select(unit.x.abs().below(0.5), axes.tangent, axes.bitangent);
    unit.cross(far_axis).normalize()
}
