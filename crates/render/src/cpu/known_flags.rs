//! The flags that the CPU's shader for plain materials takes for granted.

use std::mem::offset_of;

use tangentry_shading::uniforms::{Material, View};

/// Flags whose state is taken for granted, so that the compiler leaves out what they rule out. Each is one bit, by its
/// index among the floats of its block.
#[derive(Clone, Copy)]
pub(super) struct KnownFlags {
    on: u128,
    off: u128,
}

impl KnownFlags {
    pub const NONE: Self = Self { on: 0, off: 0 };

    /// What most pictures and materials have in common. A shader for these alone runs in registers far better.
    pub const PLAIN_VIEW: Self = Self {
        on: bits(&[offset_of!(View, lit)]),
        off: bits(&[
            offset_of!(View, output.color),
            offset_of!(View, has_decals),
            offset_of!(View, tangent_space),
            offset_of!(View, gamma),
        ]),
    };
    pub const PLAIN_MATERIAL: Self = Self {
        on: 0,
        off: bits(&[
            offset_of!(Material, mirror),
            offset_of!(Material, specular_glossiness),
            offset_of!(Material, decode.in_object_space),
            offset_of!(Material, object_space),
            offset_of!(Material, parallax.on),
            offset_of!(Material, layered),
        ]),
    };

    #[inline(always)]
    pub fn state(self, index: usize) -> Option<bool> {
        let bit = 1_u128.unbounded_shl(index as u32);
        ((self.on | self.off) & bit != 0).then_some(self.on & bit != 0)
    }

    pub fn hold_in(self, uniforms: &impl bytemuck::Pod) -> bool {
        let floats: &[f32] = bytemuck::cast_slice(std::slice::from_ref(uniforms));
        let mut rest = self.on | self.off;
        while rest != 0 {
            let index = rest.trailing_zeros() as usize;
            if self.state(index) != Some(floats[index] != 0.0) {
                return false;
            }
            rest &= rest - 1;
        }
        true
    }
}

const fn bits(offsets: &[usize]) -> u128 {
    match offsets {
        [] => 0,
        [first, rest @ ..] => 1 << (*first / size_of::<f32>()) | bits(rest),
    }
}
