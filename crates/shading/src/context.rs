//! What shading asks of a back end.

use tangentry_lanes::{Bundle, Number, V3, bundle};

use crate::Fragment;
use crate::uniforms::{LightIn, MaterialIn, ObjectIn, ViewIn};

/// The maximum number of UV sets that one material can draw on.
pub const UV_SETS: usize = 3;

/// A texture coordinate, with its change from one pixel to the next.
#[derive(Clone, Copy, Debug)]
pub struct Uv<F> {
    /// u and v.
    pub at: [F; 2],
    /// Their change one pixel to the right.
    pub dx: [F; 2],
    /// Their change one pixel down.
    pub dy: [F; 2],
}

bundle!(Uv { at, dx, dy });

/// A material's textures. Uniforms and the GPU's bindings follow from this list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumCount, strum::VariantArray)]
#[allow(missing_docs, reason = "named as in the material")]
pub enum Slot {
    Color,
    Opacity,
    Normal,
    Roughness,
    Metallic,
    Occlusion,
    Emission,
    Specular,
    SpecularStrength,
    SpecularColor,
    Clearcoat,
    ClearcoatRoughness,
    ClearcoatNormal,
    SheenColor,
    SheenRoughness,
    Anisotropy,
    Iridescence,
    IridescenceThickness,
    Transmission,
    Thickness,
    Height,
}

impl Slot {
    /// How many there are.
    pub const COUNT: usize = <Self as strum::EnumCount>::COUNT;
}

/// The cube maps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cube {
    /// The sky at full size, with box-filtered mips.
    Sky,
    /// The sky as reflected by ever rougher surfaces, one roughness in each mip.
    Glossy,
    /// The scene as seen from the object being drawn.
    Probe,
}

/// A block of uniforms, read as floats.
pub trait Block<F: Number>: Copy {
    /// The float at `index`.
    fn number(self, index: usize) -> F;
    /// Whether the float at `index` is not zero.
    fn flag(self, index: usize) -> F::Condition;
}

/// A back end, in the middle of drawing one object.
pub trait Context<F: Number>: Copy {
    /// How it reads uniforms.
    type Block: Block<F>;

    /// The uniforms of the pass.
    fn view(self) -> ViewIn<F, Self::Block>;
    /// The uniforms of the object.
    fn object(self) -> ObjectIn<F, Self::Block>;
    /// The uniforms of its material.
    fn material(self) -> MaterialIn<F, Self::Block>;
    /// Carries a value through every light and projector in order.
    fn fold_lights<B: Bundle<F>>(self, start: B, step: impl Fn(B, LightIn<F, Self::Block>) -> B) -> B;
    /// Runs `work`, which must be `#[inline(always)]`. On the CPU it is a real call, so that a large formula that
    /// few materials use takes no registers from the others.
    fn outlined<R>(self, work: impl FnOnce() -> R) -> R;

    /// Filtered RGBA from one of the material's textures at the fragment's [`slot_uv`](crate::slot_uv), with sRGB
    /// decoded. A back end may have taken the sample beforehand.
    fn texture(self, slot: Slot, fragment: &Fragment<F>) -> [F; 4];
    /// The same at any point of one mip level.
    fn texture_level(self, slot: Slot, uv: [F; 2], level: F) -> [F; 4];
    /// Filtered linear RGB from a cube map, at a mip level, in a direction of the cube's own left-handed space.
    fn cube(self, cube: Cube, direction: V3<F>, level: F) -> V3<F>;
    /// Premultiplied RGBA from the picture of what lies behind transmissive surfaces, at a mip level.
    fn transmitted_scene(self, uv: [F; 2], level: F) -> [F; 4];
    /// Filtered RGBA from a projector's texture, at a mip level.
    fn projected_texture(self, light: LightIn<F, Self::Block>, uv: [F; 2], level: F) -> [F; 4];
    /// The bilinear fraction of the four nearest texels of a light's shadow map that are no nearer than `depth`.
    fn shadow(self, light: LightIn<F, Self::Block>, uv: [F; 2], depth: F) -> F;
}
