//! A material's texture samples for a batch of fragments.
//!
//! They are taken before shading, one texture at a time. The loops are then short enough for their loads to overlap,
//! and textures of one size share their footprints.

use tangentry_lanes::Lanes;
use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_shading::uniforms::Lookup;
use tangentry_shading::{Context, Fragment, Slot, Uv, slot_uv};

use super::context::Shader;
use crate::plan::{Binding, Layer, MaterialPlan};
use crate::texture::{Rgba, Tap};

/// Registers of fragments that go through each stage together. With more, they would not stay in the first cache.
pub(super) const BATCH: usize = 16;

pub(super) struct Samples<S: Simd> {
    by_slot: Box<[[Rgba<S>; BATCH]; Slot::COUNT]>,
    uvs: Vec<Uv<Lanes<S>>>,
    taps: Vec<(usize, Tap<S>)>,
}

/// The slots that shading reads through [`Context::texture`].
pub(super) fn sampled_slots<'a, S: Simd>(shader: Shader<'a, S>) -> impl Iterator<Item = Slot> + 'a {
    let only_color = shader.view().output().color();
    let plan = shader.plan;
    let is_read = move |&slot: &Slot| match slot {
        _ if plan.textures[slot as usize].is_none() => false,
        Slot::Color | Slot::Opacity => true,
        _ if only_color => false,
        // These two may share the sample of the roughness.
        Slot::Metallic | Slot::Occlusion => !plan.uniforms.lookups[slot as usize].shared.is_on(),
        _ => slot != Slot::Height,
    };
    <Slot as strum::VariantArray>::VARIANTS.iter().copied().filter(is_read)
}

/// Whether a slot's alpha can change the picture.
fn reads_alpha(plan: &MaterialPlan, slot: Slot) -> bool {
    let wants_alpha = |slot: Slot| plan.uniforms.lookups[slot as usize].channel[3] != 0.0;
    match slot {
        Slot::Color => plan.layer != Layer::Opaque,
        // The other two may share its sample.
        Slot::Roughness => wants_alpha(slot) || wants_alpha(Slot::Metallic) || wants_alpha(Slot::Occlusion),
        _ => wants_alpha(slot),
    }
}

fn have_same_taps((a, a_lookup): (&Binding, &Lookup), (b, b_lookup): (&Binding, &Lookup)) -> bool {
    a.filter == b.filter
        && a.mip_chain.has_layout_of(&b.mip_chain)
        && a_lookup.uv_set == b_lookup.uv_set
        && a_lookup.image_from_uv == b_lookup.image_from_uv
}

impl<S: Simd> Samples<S> {
    pub fn new(simd: S) -> Self {
        let blank = vec![[[Lanes::splat(simd, 0.0); 4]; BATCH]; Slot::COUNT];
        Self {
            by_slot: blank.into_boxed_slice().try_into().expect("it has that length"),
            uvs: Vec::with_capacity(BATCH),
            taps: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot, register: usize) -> Rgba<S> {
        self.by_slot[slot as usize][register % BATCH]
    }

    /// Samples the textures in `slots` at each of the fragments.
    #[inline(always)]
    pub fn take(&mut self, shader: Shader<S>, slots: &[Slot], fragments: &[Fragment<Lanes<S>>]) {
        let mut listed = None;
        for &slot in slots {
            let binding = shader.plan.textures[slot as usize].as_ref().expect("it is bound");
            let texture = (binding, &shader.plan.uniforms.lookups[slot as usize]);
            if !listed.is_some_and(|listed| have_same_taps(listed, texture)) {
                self.uvs.clear();
                for fragment in fragments {
                    self.uvs.push(slot_uv(shader, fragment, slot));
                }
                binding
                    .mip_chain
                    .list_taps(shader.simd, binding.filter, &self.uvs, &mut self.taps);
                listed = Some(texture);
            }
            let samples = &mut self.by_slot[slot as usize][..fragments.len()];
            if reads_alpha(shader.plan, slot) {
                binding.mip_chain.sum_taps::<S, 4>(shader.simd, &self.taps, samples);
            } else {
                binding.mip_chain.sum_taps::<S, 3>(shader.simd, &self.taps, samples);
            }
        }
    }
}
