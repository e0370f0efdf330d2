//! What a surface is made of. Colours are linear; colour textures are sRGB unless they hold floats.

use glam::{Vec3, Vec4};
use tangentry_maps::Green;

use crate::{Channel, Shading, Texture};

/// What the pixels of a [`Relief`] mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReliefKind {
    /// Normals in the mesh's tangent frame.
    Tangent,
    /// Normals in object space.
    Object,
    /// Heights.
    Height {
        /// How high white stands, as a fraction of the texture's width.
        depth: f32,
    },
    /// Tangent-space normals if the pixels are those, and otherwise heights with a depth of 1%.
    Bump,
}

/// A normal map or a height map.
#[derive(Clone, Debug, PartialEq)]
pub struct Relief {
    /// The map.
    pub texture: Texture,
    /// What its pixels mean.
    pub kind: ReliefKind,
    /// Which way green points, where the pixels are tangent-space normals.
    pub green: Green,
    /// Scales x and y before normalising.
    pub strength: f32,
    /// Whether the relief stretches with a non-uniformly scaled object, as real geometry would.
    pub stretch: bool,
    /// Whether its model has the map in another encoding too, which engines show in its place where they can.
    pub has_other_encoding: bool,
}

impl From<Texture> for Relief {
    fn from(texture: Texture) -> Self {
        Self {
            texture,
            kind: ReliefKind::Tangent,
            green: Green::Up,
            strength: 1.0,
            stretch: false,
            has_other_encoding: false,
        }
    }
}

/// A part of a model's file that the scene leaves out, and that a change to the scene may spoil.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnshownUse {
    /// A clearcoat's normal map reads the tangents.
    Clearcoat,
    /// Anisotropy reads the tangents.
    Anisotropy,
    /// The material of another variant reads the tangents.
    Variant,
    /// A mesh uses the material while hidden, in another scene or in another variant.
    Mesh,
}

/// What alpha does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Alpha {
    /// Nothing.
    #[default]
    Opaque,
    /// The surface has holes where alpha is below this cut-off.
    Mask(f32),
    /// The surface is blended over what lies behind it.
    Blend,
}

tangentry_io::named! {
    /// Which parameters give a physically based material its reflectance.
    #[derive(Default)]
    pub enum Workflow {
        /// `color` and `metallic`.
        #[default]
        MetallicRoughness,
        /// `color` is the diffuse colour and `specular` the reflectance. Glossiness is `1 - roughness`, times the
        /// alpha of `specular_texture`.
        SpecularGlossiness,
    }
}

tangentry_io::named! {
    /// What shows in a shiny surface.
    #[derive(Default)]
    pub enum Reflects {
        /// The environment alone.
        #[default]
        Environment,
        /// The other objects too, drawn into a cube map from the object's centre for each frame.
        Scene,
    }
}

/// A material for every shading model. Each texture multiplies the factor of the same name.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// The name in its file, or empty.
    pub name: String,
    /// A shading model that holds whatever the scene's is, as for an unlit glTF material.
    pub shading: Option<Shading>,
    /// The base colour and alpha.
    pub color: Vec4,
    /// The base colour and alpha texture.
    pub color_texture: Option<Texture>,
    /// The shading models under which `color_texture` shows; `None` means all.
    pub color_texture_in: Option<Vec<Shading>>,
    /// A separate texture for alpha.
    pub opacity_texture: Option<(Texture, Channel)>,
    /// What alpha does.
    pub alpha: Alpha,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// The normal map or height map.
    pub relief: Option<Relief>,
    /// Whether it has parallax and shadows itself, even without [`Settings::parallax`](crate::Settings::parallax).
    pub parallax: bool,
    /// The heights for parallax, on the UV set of `relief`. Without them, those of `relief` are taken.
    pub height_texture: Option<Texture>,
    /// How high their white stands, as a fraction of the texture's width. By default it is fitted to `relief`.
    pub height_depth: Option<f32>,
    /// What else in its file depends on the relief, or on the tangents of the meshes that use it.
    pub unshown_use: Option<UnshownUse>,
    /// Which parameters give the reflectance under physically based shading.
    pub workflow: Workflow,
    /// 0 for a dielectric and 1 for a metal.
    pub metallic: f32,
    /// The metallic texture.
    pub metallic_texture: Option<(Texture, Channel)>,
    /// Perceptual roughness from 0 to 1.
    pub roughness: f32,
    /// The roughness texture.
    pub roughness_texture: Option<(Texture, Channel)>,
    /// How much of `occlusion_texture` applies.
    pub occlusion_strength: f32,
    /// Ambient occlusion, which dims ambient and environment light.
    pub occlusion_texture: Option<(Texture, Channel)>,
    /// Light that the surface gives off.
    pub emission: Vec3,
    /// The emission texture.
    pub emission_texture: Option<Texture>,
    /// Ka of the classic models, which multiplies the base colour and the lights' ambient colours.
    pub ambient: Vec3,
    /// Kd of the classic models, which multiplies the base colour and the lights' diffuse colours.
    pub diffuse: Vec3,
    /// Ks of the classic models, and the reflectance of [`Workflow::SpecularGlossiness`].
    pub specular: Vec3,
    /// The specular colour texture.
    pub specular_texture: Option<Texture>,
    /// The exponent of the classic highlight.
    pub shininess: f32,
    /// What shows in the surface where it is shiny.
    pub reflects: Reflects,

    // The rest are glTF's material extensions. They apply under physically based shading with
    // `Workflow::MetallicRoughness`.
    /// The index of refraction of the dielectric: 1 or more, or 0, which stands for infinity.
    pub ior: f32,
    /// Scales the dielectric's reflection, from 0 to 1.
    pub specular_strength: f32,
    /// The texture for that.
    pub specular_strength_texture: Option<(Texture, Channel)>,
    /// Tints the dielectric's reflection where it is seen head-on.
    pub specular_color: Vec3,
    /// The texture for that.
    pub specular_color_texture: Option<Texture>,
    /// The strength of a clear layer over all else, from 0 to 1.
    pub clearcoat: f32,
    /// The texture for that.
    pub clearcoat_texture: Option<(Texture, Channel)>,
    /// The clearcoat's perceptual roughness.
    pub clearcoat_roughness: f32,
    /// The texture for that.
    pub clearcoat_roughness_texture: Option<(Texture, Channel)>,
    /// The clearcoat's own normal map or height map, which is read in the tangent frame of `relief`.
    pub clearcoat_relief: Option<Relief>,
    /// The colour of a layer of fibres, as on velvet. Black means none.
    pub sheen_color: Vec3,
    /// The texture for that.
    pub sheen_color_texture: Option<Texture>,
    /// The sheen's perceptual roughness.
    pub sheen_roughness: f32,
    /// The texture for that.
    pub sheen_roughness_texture: Option<(Texture, Channel)>,
    /// How much rougher the surface is in one direction, from 0 to 1.
    pub anisotropy: f32,
    /// Turns that direction from the tangent towards the bitangent, in degrees.
    pub anisotropy_rotation: f32,
    /// The direction in red and green, as in a normal map, and the strength in blue.
    pub anisotropy_texture: Option<Texture>,
    /// The strength of a thin film's interference colours, from 0 to 1.
    pub iridescence: f32,
    /// The texture for that.
    pub iridescence_texture: Option<(Texture, Channel)>,
    /// The film's index of refraction.
    pub iridescence_ior: f32,
    /// The film's thickness in nanometres where `iridescence_thickness_texture` is black.
    pub iridescence_thickness_min: f32,
    /// The same where that is white, or if there is none.
    pub iridescence_thickness_max: f32,
    /// Chooses between the two.
    pub iridescence_thickness_texture: Option<(Texture, Channel)>,
    /// The fraction of the light that enters the dielectric that passes through it.
    pub transmission: f32,
    /// The texture for that.
    pub transmission_texture: Option<(Texture, Channel)>,
    /// The thickness of the volume behind the surface, in the mesh's units. 0 is a thin wall, which bends no light.
    pub thickness: f32,
    /// The texture for that.
    pub thickness_texture: Option<(Texture, Channel)>,
    /// What white light becomes after `attenuation_distance` in the volume.
    pub attenuation_color: Vec3,
    /// In metres. With `None` the volume absorbs nothing.
    pub attenuation_distance: Option<f32>,
    /// How far the volume bends colours apart: 20 over its Abbe number.
    pub dispersion: f32,
}

impl Default for Material {
    /// White plastic.
    fn default() -> Self {
        Self {
            name: String::new(),
            shading: None,
            color: Vec4::ONE,
            color_texture: None,
            color_texture_in: None,
            opacity_texture: None,
            alpha: Alpha::Opaque,
            double_sided: false,
            relief: None,
            parallax: false,
            height_texture: None,
            height_depth: None,
            unshown_use: None,
            workflow: Workflow::MetallicRoughness,
            metallic: 0.0,
            metallic_texture: None,
            roughness: 0.5,
            roughness_texture: None,
            occlusion_strength: 1.0,
            occlusion_texture: None,
            emission: Vec3::ZERO,
            emission_texture: None,
            ambient: Vec3::splat(0.15),
            diffuse: Vec3::splat(0.85),
            specular: Vec3::splat(0.25),
            specular_texture: None,
            shininess: 32.0,
            reflects: Reflects::Environment,
            ior: Self::DEFAULT_IOR,
            specular_strength: 1.0,
            specular_strength_texture: None,
            specular_color: Vec3::ONE,
            specular_color_texture: None,
            clearcoat: 0.0,
            clearcoat_texture: None,
            clearcoat_roughness: 0.0,
            clearcoat_roughness_texture: None,
            clearcoat_relief: None,
            sheen_color: Vec3::ZERO,
            sheen_color_texture: None,
            sheen_roughness: 0.0,
            sheen_roughness_texture: None,
            anisotropy: 0.0,
            anisotropy_rotation: 0.0,
            anisotropy_texture: None,
            iridescence: 0.0,
            iridescence_texture: None,
            iridescence_ior: 1.3,
            iridescence_thickness_min: 100.0,
            iridescence_thickness_max: 400.0,
            iridescence_thickness_texture: None,
            transmission: 0.0,
            transmission_texture: None,
            thickness: 0.0,
            thickness_texture: None,
            attenuation_color: Vec3::ONE,
            attenuation_distance: None,
            dispersion: 0.0,
        }
    }
}

impl Material {
    /// The colour of a surface that is given none. On white, the lit side of a relief is lost.
    pub const BARE_COLOR: Vec4 = Vec4::new(0.5, 0.5, 0.5, 1.0);

    /// The index of refraction of glass and of most plastics.
    pub const DEFAULT_IOR: f32 = 1.5;

    /// Every texture of the material.
    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        let whole = [
            &self.color_texture,
            &self.emission_texture,
            &self.specular_texture,
            &self.specular_color_texture,
            &self.sheen_color_texture,
            &self.anisotropy_texture,
            &self.height_texture,
        ];
        let channels = [
            &self.opacity_texture,
            &self.metallic_texture,
            &self.roughness_texture,
            &self.occlusion_texture,
            &self.specular_strength_texture,
            &self.clearcoat_texture,
            &self.clearcoat_roughness_texture,
            &self.sheen_roughness_texture,
            &self.iridescence_texture,
            &self.iridescence_thickness_texture,
            &self.transmission_texture,
            &self.thickness_texture,
        ];
        let relief = self
            .relief
            .iter()
            .chain(&self.clearcoat_relief)
            .map(|relief| &relief.texture);
        relief
            .chain(whole.into_iter().flatten())
            .chain(channels.into_iter().flatten().map(|(texture, _)| texture))
    }
}
