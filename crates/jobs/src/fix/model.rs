//! Fixing a model, and keeping all else that its file holds.

use std::collections::HashMap;
use std::sync::Arc;

use tangentry_check::{Container, Edit, Expectation, Subject};
use tangentry_formats::{Edits, Format, Model, ReliefEdit, TangentEdit, check_output_format};
use tangentry_io::batch::map_within_memory;
use tangentry_io::identity;
use tangentry_maps::profile::StoredTangents;
use tangentry_maps::{Green, Target, is_grey, is_image_path};
use tangentry_projects::apply_materials;
use tangentry_scene::{ImageSource, Scene, SourceFormat};
use tangentry_tangents::Method;

use super::file::{FileFix, Fixed, converted};
use super::store::{self, Growth, Replacement};
use crate::check::subject::{self, container_of};
use crate::writer::{Writer, write_files};
use crate::{Error, JobReport};

/// One map as some materials need it.
struct WantedMap<'a> {
    source: &'a ImageSource,
    repaint: Option<&'a Edit>,
    /// The convention that it holds, and the one that the output needs.
    held: Green,
    needed: Green,
}

impl FileFix<'_> {
    pub(super) fn model(self) -> Result<JobReport<Fixed>, Error> {
        let mut model = Model::open(self.input, &self.job.read, self.context)?;
        // A model that is written again in its own format keeps its own materials.
        let is_gltf = |path| container_of(path) == Container::Gltf;
        let is_rewritten =
            Format::of(self.input) == Format::of(self.output) || (is_gltf(self.input) && is_gltf(self.output));
        if !is_rewritten {
            let read = self.job.read_options(self.input, &self.context.files);
            apply_materials(&mut model.loaded, self.input, &read, self.context)?;
        }
        write_files(&model.loaded.files, self.context, |writer| {
            self.repair_model(&model, writer)
        })
    }

    fn repair_model(self, model: &Model, writer: &mut Writer) -> Result<JobReport<Fixed>, Error> {
        writer.outputs.claim_named(self.output)?;
        let subject = subject::of_model(self.input, model.loaded.scene.clone(), &model.loaded.warnings);
        let subject = subject::in_project(subject, self.job, self.context);
        let before = subject.check(self.options);
        let mut fixed = self.start(&before, writer)?;
        let repairs = before.edits();
        if is_image_path(self.output) {
            let repaired = before.repaired(&subject.scene)?;
            return self.only_map(&subject.scene, &repairs, repaired, fixed, writer);
        }
        let mut growth = Growth::default();
        let edits = self.edits(model, &subject, &repairs, &mut fixed, &mut growth)?;
        if edits.reliefs.is_empty() && edits.tangents.is_empty() && self.can_copy(model) {
            self.copy(&mut fixed, writer)?;
        } else if Format::of(self.input) == Format::of(self.output) && check_output_format(self.output).is_err() {
            return Err(Error::Unwritable(self.input.into()));
        } else {
            growth.measure(self.input, &edits);
            let written = writer.add_model(self.output, model, &edits)?;
            fixed.warnings.extend(store::model_warnings(written.warnings));
        }
        drop(edits);
        self.check_output(&mut fixed, writer)?;
        if !self.is_dry_run && Format::of(self.input) == Format::of(self.output) {
            fixed.warnings.extend(growth.warning(self.output));
        }
        Ok(fixed)
    }

    /// Whether the input's own bytes mean the same at the output's path.
    fn can_copy(self, model: &Model) -> bool {
        let links_hold =
            model.loaded.files.len() == 1 || identity(self.input).parent() == identity(self.output).parent();
        Format::of(self.input) == Format::of(self.output) && links_hold && !self.job.read.changes_materials()
    }

    /// The edits of the file that make the `repairs`, with each map as the output's format expects it.
    fn edits(
        self,
        model: &Model,
        subject: &Subject,
        repairs: &[Edit],
        fixed: &mut JobReport<Fixed>,
        growth: &mut Growth,
    ) -> Result<Edits, Error> {
        let repair_of: HashMap<_, _> = repairs
            .iter()
            .flat_map(|repair| repair.materials().iter().map(move |&material| (material, repair)))
            .collect();
        let mut edits = Edits::default();
        let mut wanted = Vec::new();
        let mut indices = HashMap::new();
        let mut uses = Vec::new();
        // Import settings do not follow a map into a GLB, or into another folder.
        let keeps_links = container_of(self.output) != Container::Gltf || self.can_copy(model);
        for (material, own) in subject.scene.materials.iter().enumerate() {
            let Some(old) = &own.relief else { continue };
            let repair = repair_of.get(&material).copied();
            let repaint = repair.filter(|repair| repair.changes_pixels());
            let source = &old.texture.image;
            let held = subject.expectation(old, self.options).green;
            let mut settings = subject.surroundings.import_settings(source);
            if !keeps_links || repaint.is_some() {
                settings.clear();
            }
            let needed = Expectation::new(container_of(self.output), self.options.target, &settings, Green::Up).green;
            let key = (Arc::as_ptr(source), repaint.map(std::ptr::from_ref), held);
            let index = *indices.entry(key).or_insert_with(|| {
                wanted.push(WantedMap {
                    source,
                    repaint,
                    held,
                    needed,
                });
                wanted.len() - 1
            });
            let strength = repair
                .filter(|repair| repair.makes_strength_positive())
                .map(|_| old.strength.abs());
            uses.push((material, index, strength));
        }
        // Each is encoded as soon as it is repaired, so that their pixels are never all in memory.
        let mut images = Vec::new();
        for replacement in map_within_memory(&wanted, |map| self.replacement(map, &subject.scene)) {
            images.push(replacement?.map(|new| new.accept(&mut fixed.warnings, growth)));
        }
        for (material, index, strength) in uses {
            let image = images[index].clone();
            if image.is_some() || strength.is_some() {
                edits.reliefs.push(ReliefEdit {
                    material,
                    image,
                    strength,
                });
            }
        }
        let objects = repairs.iter().flat_map(Edit::objects_with_new_tangents);
        edits.tangents = objects
            .copied()
            .chain(self.with_dropped_tangents(subject))
            .map(|object| (object, TangentEdit::Regenerate(Method::MikkTSpace)))
            .collect();
        Ok(edits)
    }

    /// The objects whose tangents the target drops from the input, but would read from the output.
    fn with_dropped_tangents(self, subject: &Subject) -> Vec<usize> {
        let scene = &subject.scene;
        let target = self.options.target.or(subject.project_target);
        let drops = |target: Target| target.profile().stored_tangents == StoredTangents::DroppedFromFbx;
        let is_dropped = |&index: &usize| {
            let object = &scene.objects[index];
            object.format == SourceFormat::Fbx && object.mesh.has_tangents()
        };
        if target.is_some_and(drops) && container_of(self.output) == Container::Gltf {
            (0..scene.objects.len()).filter(is_dropped).collect()
        } else {
            Vec::new()
        }
    }

    /// Writes the model's one map by itself, to be put in the old one's place.
    fn only_map(
        self,
        original: &Scene,
        repairs: &[Edit],
        repaired: Scene,
        mut fixed: JobReport<Fixed>,
        writer: &mut Writer,
    ) -> Result<JobReport<Fixed>, Error> {
        let refuse = |problem| {
            Err(Error::NotOneImage {
                input: self.input.into(),
                problem,
            })
        };
        let mut maps = repaired
            .materials
            .iter()
            .filter_map(|material| Some(&material.relief.as_ref()?.texture.image));
        let Some(first) = maps.next() else {
            return refuse("has no normal map");
        };
        if maps.any(|map| map != first) {
            return refuse("has several normal maps");
        }
        if repairs
            .iter()
            .any(|repair| repair.makes_strength_positive() || !repair.objects_with_new_tangents().is_empty())
        {
            return refuse("needs new tangents or a new strength");
        }
        let old = original.materials.iter().find_map(|material| material.relief.as_ref());
        self.write_image(
            old.map_or(first, |relief| &relief.texture.image),
            &*first.image()?,
            &mut fixed,
            writer,
        )?;
        fixed.after = subject::of_model(self.input, repaired, &[]).check(self.options);
        fixed.after.path = self.output.into();
        Ok(fixed)
    }

    /// The image to store for a map, or `None` if the old one serves.
    fn replacement(self, map: &WantedMap, scene: &Scene) -> Result<Option<Replacement>, Error> {
        let &WantedMap {
            source: old,
            repaint,
            held,
            needed,
        } = map;
        let repaired = repaint.map(|edit| edit.repainted(old, scene)).transpose()?;
        let to_convert = || old.image_once().ok().map(Arc::unwrap_or_clone);
        let mut warnings = Vec::new();
        let image = match repaired.or_else(|| (held != needed).then(to_convert)?) {
            Some(image) if held != needed && !is_grey(&image) => converted(image, &old.name, needed, &mut warnings),
            Some(image) if repaint.is_some() => image,
            _ => return Ok(None),
        };
        let mut new = Replacement::new(old, &image, needed, self.allows_lossy, self.context)?;
        if old.path().is_none() && identity(self.input) == identity(self.output) {
            store::check_complete(&new.warnings, self.input)?;
        }
        new.warnings.splice(..0, warnings);
        Ok(Some(new))
    }
}
