//! A scene's objects as draws, with all that they need loaded in parallel.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Mat4;
use rayon::prelude::*;
use tangentry_raster::Cull;
use tangentry_scene::{Background, Mesh, Object, Pass, Reflects, Shading};
use tangentry_shading::Slot;
use tangentry_shading::uniforms::{self, FrameMatrices};

use super::decodes::{Variants, decoder_of, import_of};
use super::material::{shading_of, texture_requests, usable};
use super::parallax::parallax;
use super::poses::posed_geometry;
use super::{Draw, Layer, MaterialPlan, Planner};
use crate::assets::{Assets, Geometry, Undrawable};
use crate::{Bounds, Error};

impl Draw {
    /// A draw of a mesh whose object-space box is `bounds`.
    pub(super) fn new(
        mesh: Arc<Mesh>,
        bounds: Bounds,
        (material, plan): (usize, &MaterialPlan),
        world_from_object: Mat4,
        matrices: FrameMatrices,
    ) -> Self {
        let uniforms = uniforms::Object {
            world_from_object: world_from_object.into(),
            matrices,
            has_colors: (!mesh.colors.is_empty()).into(),
            has_uvs: plan
                .uv_sets
                .map(|set| set.and_then(|set| mesh.uv_set(set)).is_some().into()),
            has_probe: false.into(),
        };
        let bounds = bounds.transformed(world_from_object);

        Self {
            mesh,
            material,
            uniforms,
            world_from_object,
            bounds,
            cull: Cull::None,
            probe: None,
            deferrable: false,
            object: None,
        }
    }
}

impl Planner<'_> {
    /// Adds the scene's materials, sky and visible objects. Returns the geometry of each draw.
    pub(super) fn add_objects(&mut self, assets: &mut Assets) -> Result<Vec<Arc<Geometry>>, Error> {
        let scene = self.scene;
        let settings = &self.scene.settings;
        let level = self.level;
        let mesh_poses = self.mesh_poses;
        let fault = |object: &Object, fault| Error::Object {
            object: object.name.clone(),
            fault,
        };
        let drawn = |(_, object): &(usize, &Object)| !object.hidden && !object.mesh.indices.is_empty();
        let objects: Vec<_> = scene.objects.iter().enumerate().filter(drawn).collect();
        // For each material in use, the format of the file that its objects came from.
        let mut formats = BTreeMap::new();
        for (_, object) in &objects {
            if object.material >= scene.materials.len() {
                return Err(fault(object, "has a material that the scene lacks"));
            }
            formats.insert(object.material, object.format);
        }

        let mut textures = Vec::new();
        for (&index, &format) in &formats {
            for request in texture_requests(&scene.materials[index], format, settings) {
                textures.push((index, request));
            }
        }
        let images: Vec<_> = textures
            .iter()
            .map(|(_, request)| (&request.texture.image, request.usage))
            .collect();
        let meshes: Vec<_> = objects
            .iter()
            .map(|(_, object)| {
                (
                    &object.mesh,
                    import_of(object, &scene.materials[object.material], settings),
                )
            })
            .collect();
        let uses = |shading| {
            settings.pass == Pass::Shaded
                && formats
                    .keys()
                    .any(|&index| shading_of(&scene.materials[index], settings) == shading)
        };
        let sky_light = scene.environment.light && uses(Shading::Pbr);
        let shows_sky =
            uses(Shading::Mirror) || settings.background == Background::Environment && !settings.pass.is_data();
        let sky_side = self.sky_side(shows_sky, assets);
        let sides = self.texture_sides(&textures, &objects, assets);

        let mut load_sky = || {
            let sky = (sky_light || shows_sky)
                .then(|| assets.sky.fetch(&scene.environment.sky, sky_side, level))
                .transpose()?;
            let light = sky.as_ref().filter(|_| sky_light).map(|sky| sky.light(level).clone());
            Ok::<_, Error>((sky.map(|sky| sky.sharp.clone()), light))
        };
        let mut load_meshes = || {
            let mut geometries = assets
                .meshes
                .fetch(&meshes, |mesh, import| Geometry::new(mesh, import).map(Arc::new));
            if !mesh_poses.is_empty() {
                let each = geometries.par_iter_mut().zip(&meshes).zip(&objects);
                each.for_each(|((geometry, &(mesh, import)), (index, _))| {
                    if let (Ok(at_rest), Some(pose)) = (&*geometry, mesh_poses.get(index)) {
                        *geometry = posed_geometry(mesh, at_rest, import, pose);
                    }
                });
            }
            geometries
        };
        let load_images = || assets.images.fetch(&images, &sides, level);
        let ((sky, geometries), images) = rayon::join(|| (load_sky(), load_meshes()), load_images);

        (self.plan.sky, self.plan.sky_light) = sky?;
        self.plan.materials = scene
            .materials
            .iter()
            .map(|material| MaterialPlan::new(material, settings))
            .collect();
        for ((index, request), decoded) in textures.iter().zip(images) {
            let Some(decoded) = usable(decoded, &mut self.plan.warnings)? else {
                continue;
            };
            let material = &scene.materials[*index];
            let plan = &mut self.plan.materials[*index];
            match plan.bind(material, settings, request, decoded.clone()) {
                Ok(()) if request.slot == Slot::Height => {
                    plan.uniforms.parallax = parallax(material, formats[index], settings, &decoded, assets)
                }
                Ok(()) => {}
                Err(warning) => self.plan.warnings.push(warning),
            }
        }
        let mut probes = 0;
        let mut variants = Variants::default();
        let add = |((index, object), geometry): ((usize, &Object), Result<Arc<Geometry>, _>)| {
            let geometry = geometry.map_err(|reason| match reason {
                Undrawable::Invalid(reason) => fault(object, reason),
                Undrawable::OverLimit(cause) => cause.into(),
            })?;
            let draw = self.draw_of(index, &geometry, &mut probes, &mut variants);
            self.plan.draws.push(draw);
            Ok(geometry)
        };
        objects.into_iter().zip(geometries).map(add).collect()
    }

    fn draw_of(&mut self, index: usize, geometry: &Geometry, probes: &mut usize, variants: &mut Variants) -> Draw {
        let object = &self.scene.objects[index];
        let settings = &self.scene.settings;
        let material = &self.scene.materials[object.material];
        let plan = &self.plan.materials[object.material];
        let mesh = geometry.changed.as_ref().unwrap_or(&object.mesh).clone();
        let world_from_object = Mat4::from_translation(-self.origin) * object.world_from_object_at(self.shot.time);
        let (decoder, clearcoat_decode) = decoder_of(object, (material, plan), settings, world_from_object);
        let variant = variants.index(
            &mut self.plan.materials,
            object.material,
            [decoder.decode, clearcoat_decode],
        );
        let plan = &self.plan.materials[variant];
        let mut draw = Draw::new(
            mesh,
            geometry.bounds,
            (variant, plan),
            world_from_object,
            decoder.matrices,
        );
        draw.object = Some(index);
        if !material.double_sided {
            draw.cull = if decoder.matrices.mirror < 0.0 {
                Cull::CounterClockwise
            } else {
                Cull::Clockwise
            };
        }
        let shading = shading_of(material, settings);
        let shiny = shading == Shading::Mirror || shading == Shading::Pbr && self.scene.environment.light;
        if material.reflects == Reflects::Scene && shiny && settings.pass == Pass::Shaded {
            draw.probe = Some(*probes);
            draw.uniforms.has_probe = true.into();
            *probes += 1;
        }
        let fits_g_buffer = !plan.uniforms.layered.is_on() && !plan.uniforms.parallax.on.is_on();
        draw.deferrable =
            plan.layer == Layer::Opaque && fits_g_buffer && shading == settings.shading && draw.probe.is_none();
        draw
    }
}
