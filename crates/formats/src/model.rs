//! A model file that can be written again with changes.

use std::path::{Path, PathBuf};

use glam::Vec4;
use tangentry_io::{Context, Outputs, Resolver, Staged, identity, is_lfs_pointer};
use tangentry_maps::Green;
use tangentry_scene::{ImageSource, Scene};

use crate::image_file::with_green_flipped;
use crate::remainder::Remainder;
use crate::{
    Edits, Error, Fault, Format, Loaded, MapEdit, MaterialValue, Output, ReadOptions, Reader, ReliefEdit, Written,
    damaged, gltf, obj, ply, stl, write,
};

/// What a rewrite needs beyond the scene.
enum Original {
    /// The document, and the primitive that each object came from.
    Gltf(Box<gltf::Document>, Vec<gltf::PrimitiveId>),
    Obj(Vec<obj::Library>),
    Other,
}

/// A model that has been read, with what it takes to write it again.
///
/// ```no_run
/// use tangentry_formats::{Edits, Model, ReadOptions, ReliefEdit};
/// use tangentry_io::{Outputs, Overwrite, Staged};
///
/// let model = Model::open("crate.glb", &ReadOptions::default(), &Default::default())?;
/// let softer = ReliefEdit { material: 0, strength: Some(0.5), ..ReliefEdit::default() };
/// let edits = Edits { reliefs: vec![softer], ..Edits::default() };
///
/// let mut outputs = Outputs::new(Overwrite::default(), &model.loaded.files);
/// let mut staged = Staged::default();
/// outputs.claim_named("softer.glb".as_ref())?;
/// model.stage(&edits, "softer.glb".as_ref(), &mut outputs, &mut staged)?;
/// staged.commit()?;
/// # Ok::<(), tangentry_formats::Error>(())
/// ```
pub struct Model {
    /// The scene, warnings and files, as [`read_model`](crate::read_model) gives them.
    pub loaded: Loaded,
    pub(crate) path: PathBuf,
    options: ReadOptions,
    pub(crate) context: Context,
    original: Original,
    remainder: Remainder,
    /// The scene as the file has it, if UDIM tiles have split its materials and objects.
    untiled: Option<Scene>,
}

impl Model {
    /// Reads a glTF, GLB, OBJ, FBX, PLY or STL file.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions, context: &Context) -> Result<Self, Error> {
        Self::open_with(path.as_ref(), options, context, |_| {})
    }

    /// The same, given the colour of the surfaces that have no material.
    pub fn open_with_bare_color(
        path: &Path,
        options: &ReadOptions,
        context: &Context,
        color: Vec4,
    ) -> Result<Self, Error> {
        Self::open_with(path, options, context, |reader| reader.bare_color = color)
    }

    /// The same for a job that draws no material, so that no extension for images or materials can stop it.
    pub fn open_geometry(path: impl AsRef<Path>, options: &ReadOptions, context: &Context) -> Result<Self, Error> {
        Self::open_with(path.as_ref(), options, context, |reader| reader.needs_materials = false)
    }

    fn open_with(
        path: &Path,
        options: &ReadOptions,
        context: &Context,
        set_up: impl FnOnce(&mut Reader),
    ) -> Result<Self, Error> {
        // A file that is not there is reported as such, whatever its extension.
        context.files.require(path)?;
        let format = Format::of(path).ok_or_else(|| Fault::UnknownFormat.at(path))?;
        let options = &options.with_matches(path, context)?;
        let bytes = context.files.read(path)?;
        let mut reader = Reader::new(path, options, context)?;
        reader.reserve_for(format, &bytes).map_err(|fault| fault.at(path))?;
        set_up(&mut reader);
        let (scene, original) = parse(format, bytes, &mut reader).map_err(|fault| fault.at(path))?;
        let remainder = std::mem::take(&mut reader.remainder);
        let (loaded, untiled) = reader.finish_model(scene)?;
        Ok(Self {
            loaded,
            path: path.into(),
            options: options.clone(),
            context: context.clone(),
            original,
            remainder,
            untiled,
        })
    }

    /// A scene that was put together from `sources`. Writing it is a conversion of them all.
    pub fn merged(scene: Scene, sources: &[Self], context: &Context) -> Self {
        let mut remainder = Remainder::default();
        for source in sources {
            remainder.append(source.remainder());
        }
        Self {
            loaded: Loaded {
                scene,
                ..Loaded::default()
            },
            path: PathBuf::new(),
            options: ReadOptions::default(),
            context: context.clone(),
            original: Original::Other,
            remainder,
            untiled: None,
        }
    }

    /// The scene with a material and an object for each that the file has, and not for each UDIM tile of them.
    pub fn untiled_scene(&self) -> &Scene {
        self.untiled.as_ref().unwrap_or(&self.loaded.scene)
    }

    /// Stages the model with `edits`, and with the changes of the options that it was read with, as the GLB,
    /// glTF or OBJ file `path`. The caller has claimed that path; the files that go with it are claimed here, and
    /// never replace one that the model refers to.
    ///
    /// glTF or GLB to either keeps everything else, and so does OBJ to OBJ, which gets a new material library.
    /// Any other pair is a conversion of the scene, whose warnings name what it loses. So is a change to a material or
    /// object of a model with UDIM tiles. So is an image that the options put in any slot but those of a
    /// [`MapEdit`]. A conversion never replaces an input.
    ///
    /// # Panics
    ///
    /// If an edit names a material or object that the scene lacks.
    pub fn stage(
        &self,
        edits: &Edits,
        path: &Path,
        outputs: &mut Outputs,
        staged: &mut Staged,
    ) -> Result<Written, Error> {
        outputs.protect(&self.loaded.files);
        let mut output = Output::new(path, outputs)?;
        let given_maps = self.given_maps();
        let edits = Edits {
            reliefs: [self.overrides(edits)?, edits.reliefs.clone()].concat(),
            maps: given_maps.iter().flatten().chain(&edits.maps).cloned().collect(),
            ..edits.clone()
        };
        output.compresses = edits.compress;
        if output.compresses && cfg!(not(feature = "meshopt")) {
            output.not_carried("compression", "this build lacks the feature `meshopt`");
        }
        let to_obj = output.format == Format::Obj;
        let edits_tangents = edits.all_tangents.is_some() || !edits.tangents.is_empty();
        obj::not_in_obj([(to_obj && edits_tangents, "tangents")], &mut output);
        let can_rewrite = given_maps.is_some() && (self.untiled.is_none() || !edits.are_particular());
        let model = match &self.original {
            Original::Gltf(document, primitives) if can_rewrite && !to_obj => {
                gltf::rewrite(self, document, primitives, &edits, &mut output)?
            }
            Original::Obj(libraries) if can_rewrite && to_obj && edits.omitted.is_empty() => {
                self.loaded.require_links(|slot| slot.is_none())?;
                obj::rewrite(self, libraries, &edits, &mut output)?.into()
            }
            _ if outputs.inputs().contains(&identity(path)) => return Err(Error::ConversionInPlace(path.into())),
            _ => {
                self.loaded.require_links(|_| true)?;
                self.remainder().convert(&mut output);
                write::export(&edits.applied_to(&self.loaded.scene, &mut output), &mut output)?
            }
        };
        self.context.progress.check()?;
        output.stage(&model, outputs, staged)
    }

    fn remainder(&self) -> Remainder {
        let mut remainder = match &self.original {
            Original::Gltf(document, primitives) => gltf::remainder(document, primitives),
            _ => self.remainder.clone(),
        };
        remainder.note_warnings(&self.loaded.warnings);
        if self.untiled.is_some() {
            remainder.note("UDIM links (each tile has a material of its own)");
        }
        remainder
    }

    /// Finds the files that the model refers to, as they were found when it was read.
    pub(crate) fn resolver(&self) -> Resolver {
        self.options.resolver(&self.path, &self.context.files)
    }

    /// What the options set in the material of this index.
    fn settings_of(&self, index: usize) -> impl Iterator<Item = &MaterialValue> {
        let name = &self.loaded.scene.materials[index].name;
        let settings = self.options.settings.iter();
        settings
            .filter(move |setting| setting.is_for(index, name))
            .map(|setting| &setting.value)
    }

    /// The options' other images as edits, or `None` if one is in a slot that no edit can fill.
    fn given_maps(&self) -> Option<Vec<MapEdit>> {
        let mut maps = Vec::new();
        for (index, material) in self.loaded.scene.materials.iter().enumerate() {
            for value in self.settings_of(index) {
                if let MaterialValue::Texture(slot, _) = value {
                    maps.push(MapEdit {
                        material: index,
                        slot: slot.editable()?,
                        texture: slot.texture_of(material)?.clone(),
                    });
                }
            }
        }
        Some(maps)
    }

    /// The options' changes to normal maps as edits, green up, but for the images that `edits` replace again.
    fn overrides(&self, edits: &Edits) -> Result<Vec<ReliefEdit>, Error> {
        let mut overrides = Vec::new();
        for (index, material) in self.loaded.scene.materials.iter().enumerate() {
            let Some(relief) = &material.relief else { continue };
            let is_given = self.options.normal_map(index, &material.name).is_some()
                || self
                    .settings_of(index)
                    .any(|value| *value == MaterialValue::Green(Green::Down));
            let is_replaced = |edit: &ReliefEdit| edit.material == index && edit.image.is_some();
            let image = match relief.green {
                _ if !is_given || edits.reliefs.iter().any(is_replaced) => None,
                Green::Up => Some(relief.texture.image.clone()),
                Green::Down => Some(ImageSource::from_pixels(
                    "normal",
                    with_green_flipped(&relief.normals()?.0),
                )),
            };
            let sets_strength = self
                .settings_of(index)
                .any(|value| matches!(value, MaterialValue::Strength(_)));
            if image.is_some() || sets_strength {
                overrides.push(ReliefEdit {
                    material: index,
                    image,
                    strength: sets_strength.then_some(relief.strength),
                });
            }
        }
        Ok(overrides)
    }
}

fn parse(format: Format, bytes: Vec<u8>, reader: &mut Reader) -> Result<(Scene, Original), Fault> {
    Ok(match format {
        _ if bytes.is_empty() => return Err(damaged!("there is nothing in it")),
        _ if is_lfs_pointer(&bytes) => return Err(Fault::LfsPointer),
        Format::Gltf | Format::Glb => {
            let document = gltf::Document::new(bytes, reader)?;
            let (scene, primitives) = gltf::scene(&document, reader)?;
            (scene, Original::Gltf(Box::new(document), primitives))
        }
        Format::Obj => {
            let (scene, libraries) = obj::scene(bytes, reader)?;
            (scene, Original::Obj(libraries))
        }
        #[cfg(feature = "fbx")]
        Format::Fbx => (crate::fbx::scene(bytes, reader)?, Original::Other),
        #[cfg(not(feature = "fbx"))]
        Format::Fbx => return Err(Fault::NotBuiltIn("fbx")),
        Format::Ply => (ply::scene(bytes, reader)?, Original::Other),
        Format::Stl => (stl::scene(bytes, reader)?, Original::Other),
    })
}
