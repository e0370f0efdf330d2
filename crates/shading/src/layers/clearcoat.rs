//! `KHR_materials_clearcoat`: a clear layer with a normal and a roughness of its own.

use tangentry_lanes::{Number, V3, when};

use crate::brdf::{DIELECTRIC_F0, schlick_weight};
use crate::material::{channel, has_texture};
use crate::surface::rgb;
use crate::{Context, Fragment, Frame, Slot};

#[derive(Clone, Copy)]
pub(super) struct Clearcoat<F> {
    /// How far its reflection replaces all that lies under it: its strength times its Fresnel term.
    pub weight: F,
    pub normal: V3<F>,
    pub roughness: F,
}

impl<F: Number> Clearcoat<F> {
    #[inline(always)]
    pub fn new(
        context: impl Context<F>,
        fragment: &Fragment<F>,
        frame: Frame<F>,
        geometry_normal: V3<F>,
        to_eye: V3<F>,
    ) -> Self {
        let clearcoat = context.material().layers().clearcoat();
        // The base's normal map does not shape the coat.
        let normal = when!(if has_texture(context, Slot::ClearcoatNormal) {
            let stored = rgb(context.texture(Slot::ClearcoatNormal, fragment)) * 2.0 - 1.0;
            frame.decode(clearcoat.decode().texel(stored))
        } else {
            geometry_normal
        });
        let fresnel = schlick_weight(normal.dot(to_eye).abs()) * (1.0 - DIELECTRIC_F0) + DIELECTRIC_F0;
        Self {
            weight: clearcoat.factor() * channel(context, fragment, Slot::Clearcoat) * fresnel,
            normal,
            roughness: clearcoat.roughness() * channel(context, fragment, Slot::ClearcoatRoughness),
        }
    }
}
