//! What a job will make, as the window shows it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{ColorImage, Context, TextureHandle, TextureOptions};
use glam::Vec4;
use tangentry_bake::{Map, Measures, Texels};
use tangentry_check::counted;
use tangentry_jobs::bake::{self, BakeJob};
use tangentry_jobs::map::{self, Drafts, MapJob};
use tangentry_jobs::reduce::{ReduceJob, reduce};
use tangentry_maps::{BitDepth, Edge, Green, Image, Resampler, Sampling, resize};
use tangentry_scene::{Alpha, ImageSource, Material, Object, Relief, Scene, Shading, Texture};
use tangentry_scene_file::ImagePreview;

use super::job::warnings_of;
use crate::Error;

/// The longer side of the flat picture, which is never shown larger.
const MAX_FLAT_SIDE: usize = 1024;
/// The side of the maps in the draft of a reduction.
const REDUCED_DRAFT_SIDE: usize = 256;

/// A blue through which the model shows.
const SHELL_COLOR: Vec4 = Vec4::new(0.15, 0.4, 1.0, 0.25);

/// What a job will make.
pub enum Preview {
    Map(MapPreview),
    Model(Box<ModelPreview>),
}

pub struct MapPreview {
    image: Arc<ImageSource>,
    green: Green,
    /// The map's own colours, which repeat.
    pub flat: TextureHandle,
}

pub struct ModelPreview {
    low: Scene,
    /// What it should look like, unless that is the scene that is open.
    pub high: Option<Scene>,
    /// The materials that show where rays missed, if any did.
    pub misses: Option<Vec<Material>>,
    shell: Vec<Object>,
    pub measures: Option<Measures>,
    /// How it went, in a sentence.
    pub summary: String,
}

/// What is shown of a bake's rays.
#[derive(Clone, Copy)]
pub struct BakeOverlays {
    /// The surface on which they start.
    pub shell: bool,
    /// Where they found nothing.
    pub misses: bool,
}

impl Default for BakeOverlays {
    fn default() -> Self {
        Self {
            shell: false,
            misses: true,
        }
    }
}

pub struct Finished {
    pub preview: Preview,
    pub warnings: Vec<String>,
    /// The files that it was made from, where the job names them.
    pub sources: Vec<PathBuf>,
}

impl ModelPreview {
    /// The result, with the camera, lights and settings of `scene`.
    pub fn in_place_of(&self, scene: &Scene, overlays: BakeOverlays) -> Scene {
        let mut shown = self.low.clone();
        if let Some(misses) = self.misses.as_ref().filter(|_| overlays.misses) {
            shown.materials = misses.clone();
        }
        if overlays.shell {
            let material = shown.materials.len();
            let shell = self.shell.iter().cloned();
            shown.objects.extend(shell.map(|object| Object { material, ..object }));
            shown.materials.push(Material {
                shading: Some(Shading::Lambert),
                color: SHELL_COLOR,
                alpha: Alpha::Blend,
                ..Material::default()
            });
        }
        shown.set_settings(scene.settings.clone());
        shown.camera = scene.camera;
        shown.lights = scene.lights.clone();
        shown.environment = scene.environment.clone();
        shown
    }
}

impl MapPreview {
    /// The scene of a loose image, with this map alone on its shape.
    pub fn on_shape(&self, scene: &Scene) -> Option<Scene> {
        let mut scene = scene.clone();
        let material = scene.materials.first_mut()?;
        let texture = Texture {
            image: self.image.clone(),
            ..material.textures().next()?.clone()
        };
        *material = Material {
            color: ImagePreview::COLOR,
            roughness: ImagePreview::ROUGHNESS,
            double_sided: material.double_sided,
            relief: Some(Relief {
                green: self.green,
                ..texture.into()
            }),
            ..Material::default()
        };
        Some(scene)
    }
}

/// The map of a draft, or without `drafts` the whole one.
pub fn of_map(
    window: &Context,
    input: &Path,
    mut job: MapJob,
    green: Green,
    drafts: Option<&Drafts>,
    context: &tangentry_io::Context,
) -> Result<Finished, Error> {
    // How a texture file is stored has no bearing on a map in memory.
    let storage = ["format", "mips", "mip-filter", "header", "zstd"];
    for mut field in job.fields() {
        if storage.contains(&field.declaration.name().as_str()) {
            field.clear();
        }
    }
    let (image, warnings) = match drafts {
        Some(drafts) => drafts.make(&job, input, context),
        None => map::run(&job, input, context),
    }
    .map(|(image, report)| (image, warnings_of(&report)))?;
    let preview = Preview::Map(MapPreview {
        flat: window.load_texture("flat", flat(&image), TextureOptions::LINEAR_REPEAT),
        image: ImageSource::from_pixels("the new map", image),
        green,
    });
    Ok(Finished {
        preview,
        warnings,
        sources: Vec::new(),
    })
}

fn flat(image: &Image) -> ColorImage {
    let shrink = image.width.max(image.height).div_ceil(MAX_FLAT_SIDE);
    let size = [image.width, image.height].map(|side| side.div_ceil(shrink));
    let colors = image.to_layout(3, BitDepth::U8);
    if shrink == 1 {
        return ColorImage::from_rgb(size, colors.bytes());
    }
    let sampling = Sampling {
        filter: Resampler::Triangle,
        edges: [Edge::Clamp; 2],
    };
    ColorImage::from_rgb(size, resize(&colors, None, size, sampling).bytes())
}

pub fn of_bake(job: &BakeJob, context: &tangentry_io::Context) -> Result<Finished, Error> {
    let (mut baked, report) = bake::preview(job, context)?;
    if !job.options.maps.contains(&Map::Color) {
        paint_like(
            &mut baked.high,
            baked.low.materials.first().unwrap_or(&Material::default()),
        );
    }
    let texels: Texels = report.sheets.iter().map(|sheet| sheet.texels).sum();
    let [width, height] = job.options.size;
    let missed = match texels.missed {
        0 => "no ray missed".into(),
        missed => format!("rays missed in {}", counted(missed as usize, "texel")),
    };
    let model = ModelPreview {
        low: baked.low,
        high: Some(baked.high),
        misses: (texels.missed + texels.inside_out > 0).then_some(baked.misses),
        shell: baked.shell,
        measures: report.measures,
        summary: format!("Baked at {width} x {height}; {missed}."),
    };
    Ok(Finished {
        preview: Preview::Model(model.into()),
        warnings: warnings_of(&report),
        sources: baked.sources,
    })
}

/// Leaves a high mesh nothing of its own but its relief. Its colours are often IDs, which would look like misses.
fn paint_like(high: &mut Scene, low: &Material) {
    for material in &mut high.materials {
        *material = Material {
            color: if low.color_texture.is_some() {
                ImagePreview::COLOR
            } else {
                low.color
            },
            roughness: low.roughness,
            double_sided: material.double_sided,
            relief: material.relief.take(),
            ..Material::default()
        };
    }
    for object in high.objects.iter_mut().filter(|object| !object.mesh.colors.is_empty()) {
        Arc::make_mut(&mut object.mesh).colors.clear();
    }
}

pub fn of_reduction(
    input: &Path,
    mut job: ReduceJob,
    is_draft: bool,
    context: &tangentry_io::Context,
) -> Result<Finished, Error> {
    job.options.lods.clear();
    if is_draft {
        job.options.size = job.options.size.min(REDUCED_DRAFT_SIDE);
    }
    let (mut scenes, report) = reduce(input, &job, context)?;
    let level = &report.levels[0];
    let model = ModelPreview {
        low: scenes.swap_remove(0),
        high: None,
        misses: None,
        shell: Vec::new(),
        measures: None,
        summary: format!(
            "{} from {}. With maps of {size} x {size}, the shading is {:.1}° from the original's.",
            counted(level.triangles, "triangle"),
            report.source_triangles,
            level.difference.degrees,
            size = level.size
        ),
    };
    Ok(Finished {
        preview: Preview::Model(model.into()),
        warnings: warnings_of(&report),
        sources: Vec::new(),
    })
}
