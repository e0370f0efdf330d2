//! See, check, fix and make normal maps.
//!
//! | To | In memory | From files to files |
//! |---|---|---|
//! | Draw a model, a scene or an image | [`render::render`] | [`render::render_file`], [`render::render_folder`] |
//! | Find faults | [`check::check`] | [`check::check_paths`] |
//! | Repair them | [`check::fix`] | [`check::fix_file`], [`check::fix_paths`] |
//! | Bake | [`bake::bake`] | [`bake::bake_files`] |
//! | Simplify, unwrap and bake | [`reduce::reduce`] | [`reduce::reduce_file`] |
//! | Convert, derive and blend maps | [`maps::jobs::run`] | [`maps::jobs::run_file`], [`maps::jobs::run_files`] |
//! | Generate tangents | [`tangents::generate`] | [`formats::add_tangents`] |
//!
//! A job takes its [`Input`], its options and a [`Context`], which holds the limits, says what may be replaced and where
//! files are read from, and lets another thread watch and cancel. It returns a [`JobReport`] or an [`Error`], never
//! prints, and runs on rayon's current thread pool. The `examples` folder has a program for each job.
//!
//! This plants a fault in a demo, finds it and repairs it:
//!
//! ```
//! use tangentry::Context;
//! use tangentry::check::{CheckJob, Code, fix};
//! use tangentry::maps::Green;
//!
//! let context = Context::default();
//! let mut scene = tangentry::formats::open("demo:cube", &Default::default(), &context)?.scene;
//! for relief in scene.materials.iter_mut().filter_map(|material| material.relief.as_mut()) {
//!     relief.green = Green::Down;
//! }
//! let (_repaired, report) = fix(scene, &CheckJob::default(), &context)?;
//! assert_eq!(report.repaired[0].code, Code::GreenFlipped);
//! assert!(!report.after.fails());
//! # Ok::<(), tangentry::Error>(())
//! ```
//!
//! Unoptimised, the SIMD code is far slower. To keep a debug build quick, put this in your manifest:
//!
//! ```toml
//! [profile.dev.package."*"]
//! opt-level = 2
//! ```
//!
//! Every feature is on by default. A library user turns them off, and chooses among `fbx`, `draco`, `gpu` and
//! `meshopt`, which reducing needs. `cli` is the command, and `viewer` its window.

#[cfg(feature = "cli")]
pub mod cli;

pub use tangentry_io::batch::{Exclude, Selection};
pub use tangentry_io::{Context, Files, Limits, Overwrite, Progress, Stage};
pub use tangentry_jobs::{Error, Input, JobReport, Outcome, Skip, Warning};

/// Maps of a high mesh's detail for a low mesh.
pub mod bake {
    pub use tangentry_bake::{BakedTextureSet, Bitangent, Map, Matching, Measures, Options, Space, Texels, TextureSet};
    pub use tangentry_bake::{Basis, IdSource, Layout, Preset, Suffixes, UpAxis, convert, pad};
    pub use tangentry_jobs::bake::{BakeJob, BakeReport, MapSpace, TextureSetReport, bake, bake_files};
}

/// Finding faults in normal maps, and repairing them.
pub mod check {
    pub use tangentry_check::{Certainty, EngineDifference, EvidenceSource, SourceVotes};
    pub use tangentry_check::{CheckOptions, Flipped, Selector, Turned, check_image, check_scene};
    pub use tangentry_check::{Code, Edit, Finding, MapVerdict, Place, Problem, Report, Severity, Statistics};
    pub use tangentry_jobs::annotations::{Sarif, workflow_commands};
    pub use tangentry_jobs::check::{CheckBatch, CheckJob, Summary, check, check_paths};
    pub use tangentry_jobs::fix::{FixBatch, FixJob, Fixed, fix, fix_file, fix_paths};
}

/// Reading and writing models and scene files.
pub mod formats {
    pub use tangentry_formats::{
        Edits, MapEdit, MapSlot, Model, ReliefEdit, TangentEdit, Written, stage_scene, write_scene,
    };
    pub use tangentry_formats::{
        ListedImage, Loaded, MaterialSetting, MaterialValue, NormalMapOverride, ReadOptions, Rigs, Slot, read_model,
    };
    pub use tangentry_io::{Outputs, Staged};
    pub use tangentry_jobs::tangents::{TangentMethod, TangentOptions, TangentReport, add_tangents};
    pub use tangentry_scene_file::{OpenOptions, Opened, open};
}

/// Images: reading, writing, and the operations on normal and height maps.
pub mod maps {
    pub use tangentry_maps::{Animation, AnimationFormat, Extras, TextureKind};
    pub use tangentry_maps::{BitDepth, Curve, Edge, Green, Image, Packing, Samples, Target, profile};
    pub use tangentry_maps::{DdsHeader, Encoding, Format, Storage, decode, encode, encode_texture, read, write};
    pub use tangentry_maps::{
        Detail, Resampler, Sampling, adjust, blend, evidence, height, mips, orient, resize, seamless,
    };
    pub use tangentry_maps::{Reduced, decode_reduced, image_size};

    /// The tools of `tangentry map`.
    pub mod jobs {
        pub use tangentry_jobs::map::{AxisPair, BlendOptions, ConvertOptions, Repeats, UndoCurve};
        pub use tangentry_jobs::map::{Basis, Convention, MapInfo, MapReport};
        pub use tangentry_jobs::map::{ChannelSource, PackOptions, PackPreset, pack, pack_file};
        pub use tangentry_jobs::map::{FromHeightOptions, FromPhotoOptions, ShadeOptions, ToHeightOptions};
        pub use tangentry_jobs::map::{MapJob, info, info_files, run, run_file, run_files};
        pub use tangentry_jobs::map::{NormalSavingOptions, ReadingOptions, SavingOptions, StatedGreen};
        pub use tangentry_jobs::map::{SeamlessOptions, TuningOptions};
    }
}

/// A dense model to a light one that looks the same.
pub mod reduce {
    pub use tangentry_jobs::reduce::{ReduceJob, ReduceReport, reduce, reduce_file};
    pub use tangentry_reduce::{Atlas, Difference, Options, Statistics, unwrap};
}

/// Pictures of models, scenes and images. A [`Renderer`](render::Renderer) keeps a scene's mips and tangents between
/// frames.
pub mod render {
    pub use tangentry_jobs::render::{Colors, Overrides, RenderOptions, Rendered, render, render_file, render_folder};
    pub use tangentry_render::{Backend, Picture, Precision, Renderer, Shot, Workload, frame};
}

/// A scene as plain data, in glTF's conventions.
pub mod scene {
    pub use tangentry_scene::{Alpha, Material, NormalSpace, Reflects, Relief, ReliefKind, Workflow};
    pub use tangentry_scene::{Anchor, Camera, Environment, Fit, Projection, Sky};
    pub use tangentry_scene::{
        Background, LightValues, LightingSpace, Pass, Settings, SettingsOverrides, Shading, ToneMap,
    };
    pub use tangentry_scene::{Channel, Filter, ImageData, ImageSource, Sampler, Texture, Wrap};
    pub use tangentry_scene::{Disagreement, EngineFrames, EngineNormals, MapUse, SourceFormat, SurfaceSamples};
    pub use tangentry_scene::{Falloff, Light, LightKind, Projector, ProjectorMode};
    pub use tangentry_scene::{Mesh, Object, Scene, Shape, Spin, Variant, glam, rig};
}

/// MikkTSpace tangents of slices.
pub mod tangents {
    pub use tangentry_tangents::{Attribute, Geometry, Method, UvOrigin, VertexTangents, generate};
}
