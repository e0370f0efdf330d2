//! Uniforms and textures as the shading formulas see them on the CPU.

use tangentry_lanes::fearless_simd::Simd;
use tangentry_lanes::{Bundle, Lanes, Number, V3};
use tangentry_scene::Filter;
use tangentry_shading::uniforms::{Field, Light, LightIn, Material, MaterialIn, Object, ObjectIn, View, ViewIn};
use tangentry_shading::{Block, Context, Cube, Fragment, Slot};

use super::inputs::PassInputs;
use super::samples::Samples;
use crate::plan::{Binding, Draw, MaterialPlan};
use crate::texture;

#[derive(Clone, Copy)]
pub(super) struct Floats<'a, S>(S, &'a [f32]);

impl<'a, S> Floats<'a, S> {
    #[inline(always)]
    pub fn of(simd: S, uniforms: &'a impl bytemuck::Pod) -> Self {
        Self(simd, bytemuck::cast_slice(std::slice::from_ref(uniforms)))
    }
}

impl<S: Simd> Block<Lanes<S>> for Floats<'_, S> {
    #[inline(always)]
    fn number(self, index: usize) -> Lanes<S> {
        Lanes::splat(self.0, self.1[index])
    }

    #[inline(always)]
    fn flag(self, index: usize) -> bool {
        self.1[index].to_bits() != 0
    }
}

#[derive(Clone, Copy)]
pub(super) struct Shader<'a, S: Simd> {
    pub simd: S,
    pub inputs: PassInputs<'a>,
    /// None while the G-buffer or the sky is being shaded.
    draw: Option<&'a Draw>,
    pub plan: &'a MaterialPlan,
    object: &'a Object,
    /// The material's texture samples once they are taken, and which register of them is being shaded.
    samples: Option<(&'a Samples<S>, usize)>,
}

impl<'a, S: Simd> Shader<'a, S> {
    #[inline(always)]
    pub fn of_draw(simd: S, inputs: PassInputs<'a>, draw: &'a Draw) -> Self {
        Self {
            draw: Some(draw),
            ..Self::new(simd, inputs, &inputs.plan.materials[draw.material], &draw.uniforms)
        }
    }

    #[inline(always)]
    pub fn new(simd: S, inputs: PassInputs<'a>, plan: &'a MaterialPlan, object: &'a Object) -> Self {
        Self {
            simd,
            inputs,
            draw: None,
            plan,
            object,
            samples: None,
        }
    }

    /// The shader of one register of fragments whose textures have been sampled.
    #[inline(always)]
    pub fn with_samples(self, samples: &'a Samples<S>, register: usize) -> Self {
        Self {
            samples: Some((samples, register)),
            ..self
        }
    }

    #[inline(always)]
    pub fn sample(self, slot: Slot) -> [Lanes<S>; 4] {
        let (samples, register) = self.samples.expect("textures are sampled before shading");
        samples.get(slot, register)
    }
}

impl<'a, S: Simd> Context<Lanes<S>> for Shader<'a, S> {
    type Block = Floats<'a, S>;

    #[inline(always)]
    fn view(self) -> ViewIn<Lanes<S>, Self::Block> {
        View::load(Floats::of(self.simd, &self.inputs.pass.view), 0)
    }

    #[inline(always)]
    fn object(self) -> ObjectIn<Lanes<S>, Self::Block> {
        Object::load(Floats::of(self.simd, self.object), 0)
    }

    #[inline(always)]
    fn material(self) -> MaterialIn<Lanes<S>, Self::Block> {
        Material::load(Floats::of(self.simd, &self.plan.uniforms), 0)
    }

    #[inline(always)]
    fn fold_lights<B: Bundle<Lanes<S>>>(
        self,
        mut carried: B,
        step: impl Fn(B, LightIn<Lanes<S>, Self::Block>) -> B,
    ) -> B {
        for light in &self.inputs.plan.lights {
            carried = step(carried, Light::load(Floats::of(self.simd, light), 0));
        }
        carried
    }

    #[inline(never)]
    fn outlined<R>(self, work: impl FnOnce() -> R) -> R {
        self.simd.vectorize(work)
    }

    #[inline(always)]
    fn texture(self, slot: Slot, _: &Fragment<Lanes<S>>) -> [Lanes<S>; 4] {
        self.sample(slot)
    }

    #[inline(always)]
    fn texture_level(self, slot: Slot, uv: [Lanes<S>; 2], level: Lanes<S>) -> [Lanes<S>; 4] {
        let binding = self.plan.textures[slot as usize].as_ref();
        let mip_chain = &binding.expect("the uniforms name bound slots").mip_chain;
        mip_chain.sample_level(self.simd, &uv, &level)
    }

    #[inline(always)]
    fn cube(self, cube: Cube, direction: V3<Lanes<S>>, level: Lanes<S>) -> V3<Lanes<S>> {
        let [sharp, glossy] = self.inputs.plan.cubes().map(|cube| cube.map(|cube| &**cube));
        let mip_chain = match cube {
            Cube::Sky => sharp,
            Cube::Glossy => glossy,
            Cube::Probe => self.draw.and_then(|draw| self.inputs.drawn.probes.get(&draw.probe?)),
        };
        mip_chain
            .expect("the uniforms name cubes that exist")
            .sample_cube(self.simd, &direction, &level)
    }

    #[inline(always)]
    fn transmitted_scene(self, uv: [Lanes<S>; 2], level: Lanes<S>) -> [Lanes<S>; 4] {
        let scene = self.inputs.drawn.transmitted.as_ref();
        scene
            .expect("the uniforms say that it was drawn")
            .sample_level(self.simd, &uv, &level)
    }

    #[inline(always)]
    fn projected_texture(
        self,
        light: LightIn<Lanes<S>, Self::Block>,
        at: [Lanes<S>; 2],
        level: Lanes<S>,
    ) -> [Lanes<S>; 4] {
        let Binding { mip_chain, filter } = &self.inputs.plan.projected_textures[light.projected_index().0[0] as usize];
        let level = if *filter == Filter::Nearest {
            level.constant(0.0)
        } else {
            level
        };
        mip_chain.sample_level(self.simd, &mip_chain.point(*filter, at), &level)
    }

    #[inline(always)]
    fn shadow(self, light: LightIn<Lanes<S>, Self::Block>, uv: [Lanes<S>; 2], depth: Lanes<S>) -> Lanes<S> {
        let drawn = self.inputs.drawn;
        texture::shadow(
            &drawn.shadows[light.shadow_index().0[0] as usize],
            drawn.shadow_side,
            uv,
            depth,
        )
    }
}
