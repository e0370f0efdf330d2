//! Repairing the files that share maps. All are judged before any changes, and their results appear together.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tangentry_check::{Code, Container, Edit, Report};
use tangentry_formats::{Edits, Model, ReliefEdit, TangentEdit};
use tangentry_io::{Context, Outputs};
use tangentry_maps::{Image, decode};
use tangentry_scene::ImageSource;
use tangentry_tangents::Method;

use super::destination::Destination;
use super::judged::Judged;
use super::users::{Role, User};
use super::wishes::Wishes;
use crate::check::subject::is_stray_file;
use crate::fix::store::{self, Growth, Replacement};
use crate::fix::{FixJob, Fixed, Obstacle};
use crate::writer::{Writer, write_files};
use crate::{Error, JobReport, Outcome, Skip, Warning};

const NO_INPUTS: [&Path; 0] = [];

/// What the groups of a batch have in common.
pub(super) struct Fixer<'a> {
    pub job: &'a FixJob,
    pub destination: &'a Destination,
    pub reserved: &'a HashMap<PathBuf, Obstacle>,
    pub context: &'a Context,
}

/// The maps of a group, by their keys.
#[derive(Default)]
struct Maps<'a> {
    wishes: Wishes<'a>,
    /// What came of the first user's attempt to replace each.
    replaced: HashMap<PathBuf, Result<(), Obstacle>>,
    /// Those that got new import settings, although their pixels could not be replaced.
    reimported: HashSet<PathBuf>,
}

/// A user on its way through the repair.
struct Member<'a> {
    user: &'a User,
    fixed: JobReport<Fixed>,
    growth: Growth,
    /// Whether `fixed` has the check of the result already.
    is_checked: bool,
}

impl Member<'_> {
    fn has_fixable(&self) -> bool {
        self.fixed.after.findings.iter().any(|finding| finding.fixable)
    }
}

impl Fixer<'_> {
    pub fn fix_group(&self, users: &[User]) -> Vec<Outcome<Fixed>> {
        let mut maps = Maps::default();
        let mut outcomes = Vec::new();
        let mut members = Vec::new();
        // Most groups have one user, which is then opened once. Those of a larger one might not fit in memory together.
        let mut lone = None;
        for user in users {
            let judged = self.judge(&user.path, user.role).and_then(|judged| {
                let is_allowed = |edit: &Edit| self.check_allowed(user, &judged, edit).is_ok();
                maps.wishes.note(user, &judged, self.destination, is_allowed)?;
                Ok(judged)
            });
            match judged {
                Ok(_) if user.role == Role::Bystander => {}
                Ok(judged) => {
                    let mut before = judged.report.clone();
                    before.shrink();
                    let fixed = JobReport::new(&user.path, Fixed::nothing(before), Vec::new());
                    members.push(Member {
                        user,
                        fixed,
                        growth: Growth::default(),
                        is_checked: false,
                    });
                    lone = (users.len() == 1).then_some(judged);
                }
                Err(error) => {
                    maps.wishes.freeze(user);
                    if user.role != Role::Bystander {
                        outcomes.push(self.unjudged(user, error));
                    }
                }
            }
        }
        let written = write_files(NO_INPUTS, self.context, |writer| {
            writer.is_dry_run = self.job.dry_run;
            for member in members.iter_mut().filter(|member| member.has_fixable()) {
                let judged = lone
                    .take()
                    .map_or_else(|| self.judge(&member.user.path, member.user.role), Ok)?;
                self.repair(member, judged, &mut maps, writer)?;
            }
            Ok(JobReport::new("", (), Vec::new()))
        });
        let finish = |member: Member| Outcome::of(&member.user.path, self.finish(member, written.as_ref().err()));
        outcomes.extend(members.into_iter().map(finish));
        outcomes
    }

    fn judge(&self, path: &Path, role: Role) -> Result<Judged<'_>, Error> {
        Judged::new(path, role, &self.job.check, self.context)
    }

    /// The outcome of a user that could not be judged. As in a check, a stray file fails nothing.
    fn unjudged(&self, user: &User, error: Error) -> Outcome<Fixed> {
        let input = user.path.clone();
        if error.texture_kind().is_some() {
            Outcome::Skipped {
                input,
                reason: Skip::NotSingle,
            }
        } else if user.role == Role::FoundInFolder && is_stray_file(&input, self.context) {
            Outcome::Skipped {
                input,
                reason: Skip::NotANormalMap,
            }
        } else {
            Outcome::Failed { input, error }
        }
    }

    /// Refuses an edit for any reason that needs no other user's verdict.
    fn check_allowed(&self, user: &User, judged: &Judged, edit: &Edit) -> Result<(), Obstacle> {
        if edit.makes_strength_positive() && judged.subject.project_target.is_some() {
            return Err(Obstacle::InEngine);
        }
        if judged.changes_model(edit) {
            if user.role == Role::Bystander {
                return Err(Obstacle::Excluded);
            }
            if judged.subject.container != Container::Gltf {
                return Err(Obstacle::UnwritableModel);
            }
            self.check_writable(&user.path)?;
        }
        if let Some(file) = judged.changed_file(edit) {
            if let Some(obstacle) = self.reserved.get(&self.destination.key(file)) {
                return Err(obstacle.clone());
            }
            if self.destination.is_in_place()
                && judged
                    .repaired_by(edit)
                    .any(|finding| finding.code == Code::NotANormalMap)
            {
                return Err(Obstacle::Heights);
            }
            if judged.relief(edit).has_other_encoding {
                return Err(Obstacle::OtherEncoding);
            }
            let imports = || judged.subject.surroundings.import_settings(judged.source(edit));
            if judged.changes_model(edit) && imports().iter().any(|it| it.is_extracted) {
                return Err(Obstacle::Extracted);
            }
            if judged.subject.surroundings.is_used_as_color(judged.source(edit)) {
                return Err(Obstacle::UsedAsColor);
            }
            let settings = judged.new_settings(edit);
            match &settings {
                Some(settings) => self.check_writable(&settings.file)?,
                None if edit.changes_import() => return Err(Obstacle::InEngine),
                None => {}
            }
            if !settings.is_some_and(|settings| settings.spares_pixels) {
                judged.check_convention(edit)?;
                self.check_writable(file)?;
            }
        }
        Ok(())
    }

    fn check_writable(&self, file: &Path) -> Result<(), Obstacle> {
        let mut outputs = Outputs::new(self.context.overwrite, NO_INPUTS);
        outputs.claim_named(&self.output(file)).map_err(Obstacle::from_error)
    }

    fn output(&self, file: &Path) -> PathBuf {
        self.destination
            .of(file)
            .expect("a model with a link out of the mirror is in no group")
    }

    /// Makes each of a user's edits whole or not at all, but for a wrong import type.
    fn repair(&self, member: &mut Member, judged: Judged, maps: &mut Maps, writer: &mut Writer) -> Result<(), Error> {
        let Member {
            user,
            fixed,
            growth,
            is_checked,
        } = member;
        let mut edits = Edits::default();
        let mut loose_pixels = None;
        for edit in judged.report.edits() {
            let mut embedded = None;
            let made = self.check_allowed(user, &judged, &edit).and_then(|()| {
                if let Some(file) = judged.changed_file(&edit) {
                    let pixels = self.replace_map(file, &judged, &edit, fixed, maps, writer)?;
                    loose_pixels = pixels.filter(|_| judged.is_loose());
                } else if edit.changes_pixels() {
                    embedded = Some(self.embed_map(&judged, &edit, fixed, growth)?);
                }
                Ok(())
            });
            match made {
                Ok(()) => {
                    add_model_edits(&mut edits, &edit, embedded, &judged);
                    fixed.repaired.extend(judged.repaired_by(&edit).cloned());
                }
                Err(obstacle) => {
                    fixed.warnings.push(Warning::NotRepaired {
                        image: judged.source(&edit).name.clone(),
                        reason: obstacle.to_string(),
                    });
                    self.repair_import_alone(&judged, &edit, fixed, maps, writer);
                }
            }
        }
        if let Some(pixels) = loose_pixels {
            fixed.after = Report {
                path: self.output(&user.path),
                ..judged.check_replaced(pixels)
            };
            *is_checked = true;
            return Ok(());
        }
        drop(judged);
        if edits.reliefs.is_empty() && edits.tangents.is_empty() {
            return Ok(());
        }
        // A mirror's model is written from its copy, whose links lead to the other copies.
        let output = self.output(&user.path);
        let model = Model::open(
            if self.job.dry_run { &user.path } else { &output },
            &self.job.check.read,
            self.context,
        )?;
        growth.measure(&output, &edits);
        writer.outputs.claim_named(&output)?;
        let written = writer.add_model(&output, &model, &edits)?;
        fixed.files.extend(written.files);
        fixed.warnings.extend(store::model_warnings(written.warnings));
        Ok(())
    }

    /// Where only the writing of a map failed, as for a JPEG, corrects the type that it is imported as.
    fn repair_import_alone(
        &self,
        judged: &Judged,
        edit: &Edit,
        fixed: &mut JobReport<Fixed>,
        maps: &mut Maps,
        writer: &mut Writer,
    ) {
        let Some(file) = judged.changed_file(edit).filter(|_| edit.changes_import()) else {
            return;
        };
        let key = self.destination.key(file);
        let was_refused = maps.replaced.get(&key).is_some_and(Result::is_err);
        let Some(settings) = judged.new_settings(edit).filter(|it| was_refused && !it.spares_pixels) else {
            return;
        };
        if maps.reimported.insert(key) {
            let output = self.output(&settings.file);
            writer.add(&output, settings.bytes);
            fixed.files.push(output);
        }
        let of_settings = judged.repaired_by(edit).filter(|it| it.code.is_of_import_settings());
        fixed.repaired.extend(of_settings.cloned());
    }

    /// Replaces a map's file, if all its users want that. The first to do so gets the pixels that it then holds.
    fn replace_map(
        &self,
        file: &Path,
        judged: &Judged,
        edit: &Edit,
        fixed: &mut JobReport<Fixed>,
        maps: &mut Maps,
        writer: &mut Writer,
    ) -> Result<Option<Image>, Obstacle> {
        let key = self.destination.key(file);
        maps.wishes.check_unanimous(&key, &judged.subject.path)?;
        if let Some(earlier) = maps.replaced.get(&key) {
            return earlier.clone().map(|()| None);
        }
        let written = self.write_map_or_settings(file, judged, edit, fixed, writer);
        maps.replaced
            .insert(key, written.as_ref().map(drop).map_err(Obstacle::clone));
        written
    }

    /// The map's new pixels, if those alone have changed.
    fn write_map_or_settings(
        &self,
        file: &Path,
        judged: &Judged,
        edit: &Edit,
        fixed: &mut JobReport<Fixed>,
        writer: &mut Writer,
    ) -> Result<Option<Image>, Obstacle> {
        let Some(settings) = judged.new_settings(edit) else {
            return self.write_map(file, judged, edit, fixed, writer).map(Some);
        };
        if !settings.spares_pixels {
            self.write_map(file, judged, edit, fixed, writer)?;
        }
        let output = self.output(&settings.file);
        writer.add(&output, settings.bytes);
        fixed.files.push(output);
        Ok(None)
    }

    fn write_map(
        &self,
        file: &Path,
        judged: &Judged,
        edit: &Edit,
        fixed: &mut JobReport<Fixed>,
        writer: &mut Writer,
    ) -> Result<Image, Obstacle> {
        let mut image = judged.repainted(edit).map_err(Obstacle::from_error)?;
        let stored = store::replacement(file, &image, self.job.lossy, self.context).map_err(Obstacle::from_error)?;
        if stored.is_lossy {
            image =
                decode(&stored.bytes, &file.to_string_lossy(), &self.context.limits).map_err(Obstacle::from_error)?;
            judged.check_stored(edit, &judged.source(edit).with_pixels(image.clone()))?;
        }
        let output = self.output(file);
        writer
            .add_with(&output, |file| file.write_all(&stored.bytes))
            .map_err(Obstacle::from_error)?;
        fixed.files.push(output);
        fixed.warnings.extend(stored.warnings);
        Ok(image)
    }

    fn embed_map(
        &self,
        judged: &Judged,
        edit: &Edit,
        fixed: &mut JobReport<Fixed>,
        growth: &mut Growth,
    ) -> Result<Arc<ImageSource>, Obstacle> {
        let old = judged.source(edit);
        let image = judged.repainted(edit).map_err(Obstacle::from_error)?;
        let held = judged.green(edit);
        let new = Replacement::new(old, &image, held, self.job.lossy, self.context).map_err(Obstacle::from_error)?;
        if self.destination.is_in_place() {
            store::check_complete(&new.warnings, &judged.subject.path).map_err(Obstacle::from_error)?;
        }
        if new.is_lossy {
            judged.check_stored(edit, &new.source)?;
        }
        Ok(new.accept(&mut fixed.warnings, growth))
    }

    /// Checks a member's result, given how the group's files failed to be written.
    fn finish(&self, member: Member, failure: Option<&Error>) -> Result<JobReport<Fixed>, Error> {
        if let Some(error) = failure.filter(|_| member.has_fixable() || member.is_checked) {
            return Err(Error::bad_output(
                &member.user.path,
                format!("was not repaired: {error}"),
            ));
        }
        let Member {
            user,
            mut fixed,
            growth,
            is_checked,
        } = member;
        let output = self.output(&user.path);
        fixed.is_dry_run = self.job.dry_run;
        if !is_checked && !fixed.repaired.is_empty() {
            if self.job.dry_run {
                fixed.predict_after();
            } else {
                fixed.warnings.extend(growth.warning(&output));
                fixed.after = self.judge(&output, user.role)?.report;
            }
        }
        fixed.after.shrink();
        // What is left was refused, and a warning says why.
        for finding in &mut fixed.after.findings {
            finding.fixable = false;
        }
        if !self.destination.is_in_place() && !fixed.files.contains(&output) {
            fixed.files.push(output);
        }
        // A map that was repaired for this member may be among the files of another.
        let is_untouched = fixed.files.is_empty() && fixed.repaired.is_empty();
        fixed.written = !self.job.dry_run && !is_untouched;
        Ok(fixed)
    }
}

/// Adds the part of an edit that is made in the model's own file.
fn add_model_edits(edits: &mut Edits, edit: &Edit, image: Option<Arc<ImageSource>>, judged: &Judged) {
    for &material in edit.materials() {
        let relief = judged.subject.scene.materials[material].relief.as_ref();
        let strength = relief
            .filter(|_| edit.makes_strength_positive())
            .map(|relief| relief.strength.abs());
        if image.is_some() || strength.is_some() {
            edits.reliefs.push(ReliefEdit {
                material,
                image: image.clone(),
                strength,
            });
        }
    }
    for &object in edit.objects_with_new_tangents() {
        edits
            .tangents
            .push((object, TangentEdit::Regenerate(Method::MikkTSpace)));
    }
}
