//! What fixing an image file and fixing a model file share.

use std::path::Path;

use serde::Serialize;
use tangentry_check::{CheckOptions, Finding, Report};
use tangentry_formats::ReadOptions;
use tangentry_io::{Context, Files, identity};
use tangentry_maps::adjust::{Axis, flip};
use tangentry_maps::evidence::Survey;
use tangentry_maps::{Green, Image};

use super::Obstacle;
use crate::check::{CheckJob, check};
use crate::writer::Writer;
use crate::{Error, JobReport, Warning};

/// What a fix did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fixed {
    /// The findings that were repaired, each with anything assumed.
    pub repaired: Vec<Finding>,
    /// Whether a file was written for it. None is in a dry run, or for what stays in place as it is.
    pub written: bool,
    /// Whether it only says what a fix would do.
    #[serde(skip)]
    pub is_dry_run: bool,
    /// The check of the result. After a dry run, that of the input without the findings that would be repaired.
    #[serde(flatten)]
    pub after: Report,
}

impl Fixed {
    pub(super) fn nothing(before: Report) -> Self {
        Self {
            repaired: Vec::new(),
            written: false,
            is_dry_run: false,
            after: before,
        }
    }

    /// Takes what was repaired out of `after`, which so far is the check of the input.
    pub(super) fn predict_after(&mut self) {
        let is_same = |a: &Finding, b: &Finding| {
            a.code == b.code && a.place.image == b.place.image && a.place.materials == b.place.materials
        };
        let is_repaired = |finding: &Finding| finding.fixable && self.repaired.iter().any(|it| is_same(it, finding));
        self.after.maps.retain(|map| {
            !self
                .repaired
                .iter()
                .any(|it| it.place.image.as_ref() == Some(&map.image))
        });
        self.after.findings.retain(|finding| !is_repaired(finding));
    }

    /// The report so far, given the check of the input.
    pub(super) fn report(input: &Path, before: &Report) -> JobReport<Self> {
        let fixable = before.findings.iter().filter(|finding| finding.fixable).cloned();
        let (of_settings, repaired): (Vec<_>, _) = fixable.partition(|finding| finding.code.is_of_import_settings());
        let not_repaired = |finding: Finding| Warning::NotRepaired {
            image: finding.place.image.unwrap_or_default(),
            reason: Obstacle::SettingsStay.to_string(),
        };
        JobReport::new(
            input,
            Self {
                repaired,
                written: false,
                is_dry_run: false,
                after: before.clone(),
            },
            of_settings.into_iter().map(not_repaired).collect(),
        )
    }
}

/// A fix from a file to files.
#[derive(Clone, Copy)]
pub(super) struct FileFix<'a> {
    pub input: &'a Path,
    pub output: &'a Path,
    pub job: &'a CheckJob,
    pub options: &'a CheckOptions,
    pub allows_lossy: bool,
    pub is_dry_run: bool,
    pub context: &'a Context,
}

impl FileFix<'_> {
    pub fn start(self, before: &Report, writer: &mut Writer) -> Result<JobReport<Fixed>, Error> {
        writer.is_dry_run = self.is_dry_run;
        self.context.progress.begin("repairing", 0)?;
        let mut fixed = Fixed::report(self.input, before);
        fixed.written = !self.is_dry_run;
        fixed.is_dry_run = self.is_dry_run;
        Ok(fixed)
    }

    pub fn copy(self, fixed: &mut Fixed, writer: &mut Writer) -> Result<(), Error> {
        if identity(self.input) == identity(self.output) {
            fixed.written = false;
            writer.keep(self.output);
        } else {
            writer.add(self.output, self.context.files.read(self.input)?);
        }
        Ok(())
    }

    /// Puts the output in place and checks it, with the normal maps that it has now.
    pub fn check_output(self, fixed: &mut Fixed, writer: &mut Writer) -> Result<(), Error> {
        if self.is_dry_run {
            fixed.predict_after();
            return Ok(());
        }
        writer.commit()?;
        let read = ReadOptions {
            // The output may link back to the textures of the input.
            roots: self.job.read.resolver(self.input, &Files::default()).roots(),
            ..self.job.read.with_own_materials()
        };
        let on_disk = Context {
            files: Files::default(),
            ..self.context.clone()
        };
        fixed.after = check(
            self.output,
            &CheckJob {
                read,
                ..self.job.clone()
            },
            &on_disk,
        )
        .details;
        Ok(())
    }
}

/// A map that holds one convention, in the other.
pub(super) fn converted(mut image: Image, name: &str, green: Green, warnings: &mut Vec<Warning>) -> Image {
    let packing = Survey::of(&image).packing;
    flip(&mut image, packing, Axis::Y);
    warnings.push(Warning::Converted {
        image: name.into(),
        green,
    });
    image
}
