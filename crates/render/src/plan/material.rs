//! A scene's materials as uniforms and textures.

use std::sync::Arc;

use tangentry_scene::{
    Alpha, Channel, Filter, LightValues, Material, Pass, Relief, ReliefKind, Settings, Shading, SourceFormat, Texture,
    ToneMap, Workflow,
};
use tangentry_shading::{Slot, uniforms};

use super::layers::layers_of;
use super::parallax::heights_of;
use super::{Binding, Layer, MaterialPlan};
use crate::assets::{Decoded, ReliefUsage, Usage};
use crate::texture::{Curve, max_taps};
use crate::{Error, Warning};

/// In a data pass nothing blends: a blended surface is solid wherever it can be seen at all.
const MIN_VISIBLE_ALPHA: f32 = 0.01;

/// A texture that a picture needs.
pub(super) struct TextureRequest<'a> {
    pub slot: Slot,
    pub texture: &'a Texture,
    channel: Channel,
    pub usage: Usage,
}

pub(super) fn shading_of(material: &Material, settings: &Settings) -> Shading {
    material.shading.unwrap_or(settings.shading)
}

/// The curve of colour textures.
pub(super) fn color_curve(settings: &Settings, linear: Curve) -> Curve {
    if settings.light_values == LightValues::Gamma {
        Curve::Linear
    } else {
        linear
    }
}

/// The material's relief, if the picture shows it.
pub(super) fn relief_of<'a>(material: &'a Material, settings: &Settings) -> Option<&'a Relief> {
    let lit = settings.pass == Pass::Shaded && shading_of(material, settings) != Shading::Unlit;
    material
        .relief
        .as_ref()
        .filter(|_| settings.normal_mapping && (lit || settings.pass == Pass::Normal))
}

/// The clearcoat's relief, if the picture shows it.
pub(super) fn clearcoat_relief_of<'a>(material: &'a Material, settings: &Settings) -> Option<&'a Relief> {
    let relief = material.clearcoat_relief.as_ref()?;
    let is_coated = layers_of(material, settings)?.clearcoat.on.is_on();
    (is_coated && settings.normal_mapping && relief.kind != ReliefKind::Object).then_some(relief)
}

/// The relief that the material's tangents follow.
pub(super) fn main_relief(material: &Material) -> Option<&Relief> {
    material.relief.as_ref().or(material.clearcoat_relief.as_ref())
}

/// The UV set that the material's tangents follow.
pub(super) fn main_uv_set(material: &Material) -> usize {
    let texture = main_relief(material).map(|relief| &relief.texture);
    texture
        .or(material.anisotropy_texture.as_ref())
        .or(material.height_texture.as_ref())
        .map_or(0, |texture| texture.uv_set)
}

/// A list of the textures that a material needs.
#[derive(Default)]
struct Requests<'a>(Vec<TextureRequest<'a>>);

impl<'a> Requests<'a> {
    fn push(&mut self, slot: Slot, texture: &'a Texture, channel: Channel, curve: Curve, relief: Option<ReliefUsage>) {
        let wrap = texture.sampler.wrap;
        let usage = Usage { curve, wrap, relief };
        self.0.push(TextureRequest {
            slot,
            texture,
            channel,
            usage,
        });
    }

    /// All of a texture. Where one channel is wanted, that is alpha.
    fn whole(&mut self, slot: Slot, texture: &'a Option<Texture>, curve: Curve) {
        if let Some(texture) = texture {
            self.push(slot, texture, Channel::Alpha, curve, None);
        }
    }

    fn channel(&mut self, slot: Slot, texture: &'a Option<(Texture, Channel)>) {
        if let Some((texture, channel)) = texture {
            self.push(slot, texture, *channel, Curve::Linear, None);
        }
    }

    fn normals(&mut self, slot: Slot, relief: Option<&'a Relief>) {
        if let Some(relief) = relief {
            self.push(
                slot,
                &relief.texture,
                Channel::Red,
                Curve::Linear,
                Some(ReliefUsage::Normals(relief.kind)),
            );
        }
    }

    fn layers(&mut self, material: &'a Material, layers: &uniforms::Layers, settings: &Settings) {
        let color = color_curve(settings, Curve::Color);
        self.channel(Slot::SpecularStrength, &material.specular_strength_texture);
        self.whole(Slot::SpecularColor, &material.specular_color_texture, color);
        if layers.clearcoat.on.is_on() {
            self.channel(Slot::Clearcoat, &material.clearcoat_texture);
            self.channel(Slot::ClearcoatRoughness, &material.clearcoat_roughness_texture);
            self.normals(Slot::ClearcoatNormal, clearcoat_relief_of(material, settings));
        }
        if layers.sheen.on.is_on() {
            self.whole(Slot::SheenColor, &material.sheen_color_texture, color);
            self.channel(Slot::SheenRoughness, &material.sheen_roughness_texture);
        }
        if layers.anisotropy.on.is_on() {
            self.whole(Slot::Anisotropy, &material.anisotropy_texture, Curve::Linear);
        }
        if layers.iridescence.on.is_on() {
            self.channel(Slot::Iridescence, &material.iridescence_texture);
            self.channel(Slot::IridescenceThickness, &material.iridescence_thickness_texture);
        }
        if layers.transmission.on.is_on() {
            self.channel(Slot::Transmission, &material.transmission_texture);
        }
        if layers.transmission.volume.is_on() {
            self.channel(Slot::Thickness, &material.thickness_texture);
        }
    }
}

/// The textures that can change the picture. No other is decoded.
pub(super) fn texture_requests<'a>(
    material: &'a Material,
    format: SourceFormat,
    settings: &Settings,
) -> Vec<TextureRequest<'a>> {
    let shading = shading_of(material, settings);
    let shaded = settings.pass == Pass::Shaded;
    let lit = shaded && !matches!(shading, Shading::Unlit | Shading::Mirror);
    let pbr = shaded && shading == Shading::Pbr;
    let metal = pbr && material.workflow == Workflow::MetallicRoughness;
    let colored = settings.color_texture
        && material
            .color_texture_in
            .as_ref()
            .is_none_or(|models| models.contains(&shading))
        && (settings.pass == Pass::Color || shaded && shading != Shading::Mirror);
    let color = color_curve(settings, Curve::Color);

    let mut requests = Requests::default();
    requests.normals(Slot::Normal, relief_of(material, settings));
    if colored {
        requests.whole(Slot::Color, &material.color_texture, color);
    }
    if material.alpha != Alpha::Opaque {
        requests.channel(Slot::Opacity, &material.opacity_texture);
        // With its colours switched off, the colour texture still cuts the holes.
        if !colored && material.opacity_texture.is_none() {
            requests.whole(Slot::Opacity, &material.color_texture, Curve::Linear);
        }
    }
    if metal {
        requests.channel(Slot::Roughness, &material.roughness_texture);
        requests.channel(Slot::Metallic, &material.metallic_texture);
    }
    if lit {
        requests.channel(Slot::Occlusion, &material.occlusion_texture);
        requests.whole(
            Slot::Emission,
            &material.emission_texture,
            color_curve(settings, Curve::Light),
        );
    }
    if lit && !metal && shading != Shading::Lambert {
        requests.whole(Slot::Specular, &material.specular_texture, color);
    }
    if let Some(layers) = layers_of(material, settings) {
        requests.layers(material, &layers, settings);
    }
    if let Some((texture, usage)) = heights_of(material, format, settings) {
        requests.push(Slot::Height, texture, Channel::Red, Curve::Linear, Some(usage));
    }
    requests.0
}

/// The filter that a slot's texture gets in place of the wanted one.
fn filter_in(slot: Slot, wanted: Filter) -> Filter {
    use Slot::*;
    match (slot, wanted) {
        // A ray needs a surface without steps to meet.
        (Height, _) => Filter::Trilinear,
        (Color | Opacity | Normal | Roughness | Metallic | Occlusion | Emission | Specular | ClearcoatNormal, _) => {
            wanted
        }
        // Anisotropic filtering is a loop, and Mesa's software adapter takes minutes to compile one for every slot.
        (_, Filter::Anisotropic) => Filter::Trilinear,
        _ => wanted,
    }
}

/// The texture, or `None` with a warning if it is unreadable. One that is past the limits stops the job.
pub(super) fn usable(
    decoded: Result<Decoded, Arc<tangentry_maps::Error>>,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Decoded>, Error> {
    match decoded {
        Ok(decoded) => Ok(Some(decoded)),
        Err(error) if matches!(*error, tangentry_maps::Error::OverLimit { .. }) => Err(Error::Texture(error)),
        Err(error) => {
            let is_same = |known: &Warning| matches!(known, Warning::Texture(known) if Arc::ptr_eq(known, &error));
            if !warnings.iter().any(is_same) {
                warnings.push(Warning::Texture(error));
            }
            Ok(None)
        }
    }
}

impl MaterialPlan {
    /// The material without its textures.
    pub(super) fn new(material: &Material, settings: &Settings) -> Self {
        let shading = shading_of(material, settings);
        let (layer, cutoff) = match material.alpha {
            Alpha::Opaque => (Layer::Opaque, f32::MIN),
            Alpha::Mask(cutoff) => (Layer::Masked, cutoff),
            Alpha::Blend if settings.pass.is_data() => (Layer::Masked, MIN_VISIBLE_ALPHA),
            Alpha::Blend => (Layer::Blended, 0.0),
        };
        let relief = relief_of(material, settings);
        let layers = layers_of(material, settings);
        let uniforms = uniforms::Material {
            pbr: (shading == Shading::Pbr).into(),
            classic: matches!(shading, Shading::Phong | Shading::BlinnPhong | Shading::Lambert).into(),
            phong: (shading == Shading::Phong).into(),
            blinn: (shading == Shading::BlinnPhong).into(),
            mirror: (shading == Shading::Mirror).into(),
            exposed: true.into(),
            tone_mapped: (shading != Shading::Unlit || settings.tone_map == ToneMap::Neutral).into(),
            color: material.color.truncate(),
            alpha: material.color.w,
            blend: (layer == Layer::Blended).into(),
            cutoff,
            specular_glossiness: (material.workflow == Workflow::SpecularGlossiness).into(),
            metallic: material.metallic,
            roughness: material.roughness,
            occlusion: material.occlusion_strength,
            emission: material.emission,
            ambient: material.ambient,
            diffuse: material.diffuse,
            specular: material.specular,
            shininess: material.shininess,
            object_space: relief.is_some_and(|relief| relief.kind == ReliefKind::Object).into(),
            strength: relief.map_or(1.0, |relief| relief.strength),
            layered: layers.is_some().into(),
            layers: layers.unwrap_or_default(),
            ..Default::default()
        };
        Self {
            uniforms,
            layer,
            uv_sets: [Some(main_uv_set(material)), None, None],
            ..Self::default()
        }
    }

    /// Whether what lies behind it shows through it, other than by blending.
    pub(super) fn is_transmissive(&self) -> bool {
        self.uniforms.layers.transmission.on.is_on()
    }

    /// A shadow is all or nothing, so a surface that lets most light through everywhere casts none.
    pub(super) fn casts_shadows(&self) -> bool {
        let is_uniform = [Slot::Transmission, Slot::Metallic]
            .iter()
            .all(|&slot| self.textures[slot as usize].is_none());
        let transmitted = self.uniforms.layers.transmission.factor * (1.0 - self.uniforms.metallic);
        self.layer != Layer::Blended && !(is_uniform && transmitted > 0.5)
    }

    /// Binds a texture; [`Slot::Roughness`] must come before the slots that may share its sample.
    pub(super) fn bind(
        &mut self,
        material: &Material,
        settings: &Settings,
        request: &TextureRequest,
        decoded: Decoded,
    ) -> Result<(), Warning> {
        let TextureRequest {
            slot, texture, channel, ..
        } = *request;
        if slot == Slot::Height && Some(texture.uv_set) != self.uv_sets[0] {
            return Err(Warning::HeightUvSet(material.name.clone()));
        }
        let is_free_or_same = |set: &Option<usize>| set.is_none_or(|set| set == texture.uv_set);
        let Some(uv_set) = self.uv_sets.iter().position(is_free_or_same) else {
            return Err(Warning::UvSets {
                material: material.name.clone(),
                image: texture.image.name.clone(),
            });
        };
        self.uv_sets[uv_set] = Some(texture.uv_set);

        let binding = Binding {
            mip_chain: decoded.mip_chain,
            filter: filter_in(slot, settings.filter.unwrap_or(texture.sampler.filter)),
        };
        let mut lookup = uniforms::Lookup {
            image_from_uv: texture.image_from_uv.to_cols_array(),
            ..Default::default()
        };
        lookup.max_taps = max_taps(binding.filter);
        lookup.anisotropic = (binding.filter == Filter::Anisotropic).into();
        lookup.uv_set[uv_set] = true.into();
        lookup.channel[channel as usize] = 1.0;
        let packed = &self.uniforms.lookups[Slot::Roughness as usize];
        let same_texels =
            |other: &Binding| Arc::ptr_eq(&other.mip_chain, &binding.mip_chain) && other.filter == binding.filter;
        let is_shared = self.textures[Slot::Roughness as usize]
            .as_ref()
            .is_some_and(same_texels)
            && (packed.uv_set, packed.image_from_uv) == (lookup.uv_set, lookup.image_from_uv);
        lookup.shared = (is_shared || slot == Slot::Roughness).into();

        self.from_heights[slot as usize] = decoded.from_heights;
        self.uniforms.lookups[slot as usize] = lookup;
        self.textures[slot as usize] = Some(binding);
        Ok(())
    }
}
