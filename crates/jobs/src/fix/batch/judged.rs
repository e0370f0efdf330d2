//! One user of a batch, opened and checked.

use std::path::Path;
use std::sync::Arc;

use tangentry_check::{Authority, Container, Edit, Expectation, Finding, Report, Severity, Subject};
use tangentry_io::Context;
use tangentry_maps::names::green_of;
use tangentry_maps::{Green, Image};
use tangentry_scene::{ImageSource, Relief};

use super::users::Role;
use crate::check::CheckJob;
use crate::check::subject::{self, check_within_memory};
use crate::fix::Obstacle;
use crate::fix::settings::NewSettings;
use crate::{Error, Input};

pub(super) struct Judged<'a> {
    pub subject: Subject,
    pub report: Report,
    job: &'a CheckJob,
}

impl<'a> Judged<'a> {
    pub fn new(path: &Path, role: Role, job: &'a CheckJob, context: &Context) -> Result<Self, Error> {
        let mut subject = subject::open(&Input::from(path), job, context)?;
        subject.is_found_in_folder = role != Role::Named;
        let report = check_within_memory(&subject, &job.options)?;
        Ok(Self { subject, report, job })
    }

    /// Whether it is an image on its own.
    pub fn is_loose(&self) -> bool {
        self.subject.container == Container::Loose
    }

    /// The use of the map that an edit is for.
    pub fn relief(&self, edit: &Edit) -> &Relief {
        let material = &self.subject.scene.materials[edit.materials()[0]];
        material.relief.as_ref().expect("an edit is for the materials of a map")
    }

    /// The map that an edit is for.
    pub fn source(&self, edit: &Edit) -> &Arc<ImageSource> {
        &self.relief(edit).texture.image
    }

    /// The convention that the map holds after an edit.
    pub fn green(&self, edit: &Edit) -> Green {
        self.subject.expectation(self.relief(edit), &self.job.options).green
    }

    /// The image file whose pixels or import settings an edit changes.
    pub fn changed_file(&self, edit: &Edit) -> Option<&Path> {
        self.source(edit)
            .path()
            .filter(|_| edit.changes_pixels() || edit.changes_import())
    }

    /// The part of an edit that is made in the map's import settings.
    pub fn new_settings(&self, edit: &Edit) -> Option<NewSettings> {
        NewSettings::of(edit, self.relief(edit), &self.subject, self.job)
    }

    /// Whether an edit changes the model's own file.
    pub fn changes_model(&self, edit: &Edit) -> bool {
        let is_embedded = self.source(edit).path().is_none();
        (is_embedded && edit.changes_pixels())
            || edit.makes_strength_positive()
            || !edit.objects_with_new_tangents().is_empty()
    }

    /// The map after an edit.
    pub fn repainted(&self, edit: &Edit) -> Result<Image, Error> {
        Ok(edit.repainted(self.source(edit), &self.subject.scene)?)
    }

    /// The findings that an edit repairs.
    pub fn repaired_by(&self, edit: &Edit) -> impl Iterator<Item = &Finding> {
        self.report
            .findings
            .iter()
            .filter(|finding| finding.fixable && concerns(finding, edit))
    }

    /// Refuses an edit that would leave a map's file at odds with its name or its import settings, which others
    /// than this user go by.
    pub fn check_convention(&self, edit: &Edit) -> Result<(), Obstacle> {
        let source = self.source(edit);
        let held = self.subject.expectation(self.relief(edit), &self.job.options);
        if held.by.is_none() {
            return Ok(());
        }
        let settings = self.subject.surroundings.import_settings(source);
        let imported = Expectation::new(Container::Loose, None, &settings, Green::Up);
        if let Some(Authority::ImportSettings(file)) = imported.by
            && imported.green != held.green
        {
            return Err(Obstacle::ImportSettings(file));
        }
        match green_of(&source.name) {
            Some(named) if named != held.green => Err(Obstacle::Name(named)),
            _ => Ok(()),
        }
    }

    /// The check of an image on its own, once its file holds these pixels.
    pub fn check_replaced(mut self, image: Image) -> Report {
        if let Some(relief) = &mut self.subject.scene.materials[0].relief {
            relief.texture.image = relief.texture.image.with_pixels(image);
        }
        self.subject.check(&self.job.options)
    }

    /// Refuses an edit unless it still does its work once a lossy encoding has made its map into `stored`. Otherwise
    /// each run would encode the map again.
    pub fn check_stored(&self, edit: &Edit, stored: &Arc<ImageSource>) -> Result<(), Obstacle> {
        let mut subject = self.subject.clone();
        edit.apply(&mut subject.scene).map_err(Obstacle::from_error)?;
        for &material in edit.materials() {
            if let Some(relief) = &mut subject.scene.materials[material].relief {
                relief.texture.image = stored.clone();
            }
        }
        let was_left = |code| {
            let mut faults = self.report.findings.iter().filter(|old| old.severity > Severity::Note);
            faults.any(|old| old.code == code && !old.fixable && concerns(old, edit))
        };
        let mut after = subject.check(&self.job.options);
        // The settings on the disk are still the old ones.
        after.findings.retain(|finding| !finding.code.is_of_import_settings());
        let mut faults = after
            .findings
            .iter()
            .filter(|new| new.severity > Severity::Note && concerns(new, edit));
        match faults.find(|new| new.fixable || !was_left(new.code)) {
            Some(fault) => Err(Obstacle::EncodingSpoils(fault.code)),
            None => Ok(()),
        }
    }
}

fn concerns(finding: &Finding, edit: &Edit) -> bool {
    let materials = &finding.place.materials;
    // An image on its own has no materials to name.
    let is_loose_map = materials.is_empty() && finding.place.image.is_some();
    is_loose_map
        || materials
            .iter()
            .any(|material| edit.materials().contains(&material.index))
}
