//! The files of a model that is being written, gathered before any reaches the disk.

use std::collections::{HashMap, HashSet};
use std::ops::RangeFrom;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use tangentry_io::{Outputs, Staged, file_name, identity, plain_name, real_folder_of, way_to};

use crate::rope::Rope;
use crate::{Error, Format, Warning, check_output_format};

/// What was done to tangents, counted in meshes. A glTF primitive is one mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct TangentCounts {
    /// Meshes that gained tangents.
    pub added: usize,
    /// Meshes whose stored tangents were replaced.
    pub replaced: usize,
    /// Meshes whose stored tangents stay.
    pub kept: usize,
    /// Meshes that can have none.
    pub without_uvs: usize,
    /// Vertices that were copied, because their corners need different tangents.
    pub added_vertices: usize,
}

/// What a writer made.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Written {
    /// The buffers, images and material library that were made, and last the model.
    #[serde(serialize_with = "tangentry_io::lossy_paths")]
    pub files: Vec<PathBuf>,
    /// What was done to tangents.
    pub tangents: TangentCounts,
    /// What could not be written as it was.
    pub warnings: Vec<Warning>,
}

pub struct Output {
    pub path: PathBuf,
    pub format: Format,
    pub tangents: TangentCounts,
    /// The notices of the models that are converted.
    pub copyrights: Vec<String>,
    /// Whether a new glTF document gets meshopt geometry.
    pub compresses: bool,
    warnings: IndexSet<Warning>,
    /// What is not carried over, by the reason.
    losses: IndexMap<String, IndexSet<String>>,
    /// The output's folder, resolved.
    folder: PathBuf,
    inputs: HashSet<PathBuf>,
    /// In lower case, since many disks fold it.
    names: HashSet<String>,
    /// For each name that has been asked for, the numbers that it has not been tried with.
    numbers: HashMap<String, RangeFrom<u64>>,
    companions: Vec<(PathBuf, Rope)>,
}

impl Output {
    /// Starts a model at `path`. No companion will replace one of the inputs that `outputs` protects, which other models may use.
    pub fn new(path: &Path, outputs: &Outputs) -> Result<Self, Error> {
        Ok(Self {
            path: path.into(),
            format: check_output_format(path)?,
            tangents: TangentCounts::default(),
            copyrights: Vec::new(),
            compresses: false,
            warnings: IndexSet::new(),
            losses: IndexMap::new(),
            folder: real_folder_of(path),
            inputs: outputs.inputs().clone(),
            names: HashSet::new(),
            numbers: HashMap::new(),
            companions: Vec::new(),
        })
    }

    pub fn warn(&mut self, warning: Warning) {
        self.warnings.insert(warning);
    }

    /// Names something that the new file lacks. Things that are lost for one reason make one warning.
    pub fn not_carried(&mut self, what: impl ToString, reason: impl ToString) {
        self.losses
            .entry(reason.to_string())
            .or_default()
            .insert(what.to_string());
    }

    pub fn filled_in(&mut self, what: &'static str, with: &'static str) {
        self.warn(Warning::FilledIn { what, with });
    }

    /// Whether the model is written into the folder that holds `file`.
    pub fn is_beside(&self, file: &Path) -> bool {
        self.folder == real_folder_of(file)
    }

    /// The path of a file from the output's folder, with forward slashes.
    pub fn reference_to(&self, file: &Path) -> String {
        way_to(file, &self.folder)
            .to_string_lossy()
            .replace(MAIN_SEPARATOR, "/")
    }

    /// The same for a relative reference in the folder `from` that leads nowhere. Others stay as they are.
    pub fn dead_reference(&self, from: &Path, reference: &str) -> Option<String> {
        let is_relative = !reference.starts_with(['/', '\\']) && !reference.contains(':') && !reference.is_empty();
        let has_moved = identity(&from.join(".")) != self.folder;
        (is_relative && has_moved).then(|| self.reference_to(&from.join(reference.replace('\\', "/"))))
    }

    /// Adds a file beside the model and returns its name, which is made from the model's and from `label`.
    pub fn companion(&mut self, label: &str, extension: &str, bytes: impl Into<Rope>) -> String {
        let model = plain_name(&self.path.file_stem().unwrap_or_default().to_string_lossy());
        let mut label = PathBuf::from(file_name(label));
        if tangentry_maps::is_image_path(&label) {
            label.set_extension("");
        }
        let stem = match plain_name(&label.to_string_lossy()) {
            label if label.starts_with(&model) => label,
            label if label.is_empty() => model,
            label => format!("{model}_{label}"),
        };
        let numbered = |number| match number {
            1 => format!("{stem}.{extension}"),
            _ => format!("{stem}-{number}.{extension}"),
        };
        let is_free = |name: &String| {
            self.names.insert(name.to_lowercase()) && !self.inputs.contains(&identity(&self.folder.join(name)))
        };
        let numbers = self.numbers.entry(numbered(1)).or_insert(1..);
        let name = numbers
            .map(numbered)
            .find(is_free)
            .expect("there are more numbers than files");
        self.companions.push((self.path.with_file_name(&name), bytes.into()));
        name
    }

    /// Claims and stages the companions, and last stages the model. A file that would not change is left alone.
    pub fn stage(self, model: &Rope, outputs: &mut Outputs, staged: &mut Staged) -> Result<Written, Error> {
        let mut files = Vec::new();
        for (path, bytes) in self.companions {
            if !bytes.is_in(&path) {
                outputs.claim_derived(&path)?;
                bytes.stage(&path, staged)?;
            }
            files.push(path);
        }
        if !model.is_in(&self.path) {
            model.stage(&self.path, staged)?;
        }
        files.push(self.path);
        let losses = self.losses.into_iter().map(|(reason, things)| Warning::NotCarried {
            what: Vec::from_iter(things).join(", "),
            reason,
        });
        Ok(Written {
            files,
            tangents: self.tangents,
            warnings: losses.chain(self.warnings).collect(),
        })
    }
}
