//! Judging one map, and proving its repair by judging the result.

use std::borrow::Cow;
use std::sync::Arc;

use tangentry_maps::evidence::Survey;
use tangentry_maps::names::with_green;
use tangentry_maps::{Error, Image, Packing, Target};
use tangentry_scene::Scene;

use crate::axes::Axes;
use crate::case::Case;
use crate::code::{Certainty, Severity};
use crate::diagnosis::Diagnosis;
use crate::edit::Edit;
use crate::mesh::{Texels, probes};
use crate::options::CheckOptions;
use crate::problem::{Obstacle, Problem};
use crate::rules::engines::{self, Appearance};
use crate::rules::{Outcome, judge};
use crate::subject::{Expectation, ImportSettings, Subject};
use crate::thresholds::{FIT_LOSS, SEAM_GAP_GROWTH, SEAM_GAP_SLACK};
use crate::uses::{Geometry, MapUse};

/// One map of a subject, and all about it that no edit changes.
pub(crate) struct Examination<'a> {
    subject: &'a Subject,
    options: &'a CheckOptions,
    map: &'a MapUse<'a>,
    settings: Vec<ImportSettings>,
    expectation: Expectation,
    /// The log-odds for green over red from the model's other maps.
    siblings: f32,
}

/// What an edit may change.
#[derive(Clone, Copy)]
struct State<'a> {
    scene: &'a Scene,
    geometry: &'a Geometry,
    image: &'a Image,
    name: &'a str,
    settings: &'a [ImportSettings],
    is_negated: bool,
}

impl<'a> Examination<'a> {
    pub fn new(subject: &'a Subject, map: &'a MapUse<'a>, options: &'a CheckOptions, siblings: f32) -> Self {
        let settings = subject.surroundings.import_settings(&map.relief.texture.image);
        let expectation = Expectation::new(subject.container, options.target, &settings, map.relief.green);
        Self {
            subject,
            options,
            map,
            settings,
            expectation: expectation.or_named(subject.output_green),
            siblings,
        }
    }

    /// What the rules say of the map. Every edit that a fix would make is proved.
    pub fn run(&self) -> Result<Outcome, Error> {
        let scene = &self.subject.scene;
        let source = &self.map.relief.texture.image;
        let (image, geometry) = rayon::join(|| source.image_once(), || self.geometry(scene));
        let image: Arc<Image> = image?;
        let _memory = source.reserve(work_bytes(&image, !geometry.meshes.is_empty()))?;
        let geometry = geometry.on_image([image.width, image.height]);
        let is_negated = self.map.relief.strength < 0.0;
        Ok(self.judge_and_prove(State {
            scene,
            geometry: &geometry,
            image: &image,
            name: &source.name,
            settings: &self.settings,
            is_negated,
        }))
    }

    fn judge_and_prove(&self, state: State) -> Outcome {
        let mut outcome = self.judge(state);
        self.prove(state, &mut outcome);
        // A reading of the axes that its own repair does not bear out may be wrong.
        let is_unproved =
            |it: &&mut Diagnosis| it.obstacle == Some(Obstacle::Unproved) && it.problem.code().is_of_axes();
        for diagnosis in outcome.diagnoses.iter_mut().filter(is_unproved) {
            diagnosis.severity = diagnosis.severity.min(Severity::Warning);
            diagnosis.certainty = Certainty::Disputed;
        }
        outcome
    }

    fn judge(&self, state: State) -> Outcome {
        let State {
            scene,
            geometry,
            image,
            name,
            settings,
            is_negated,
        } = state;
        let survey = match &geometry.layout {
            Some(layout) => Survey::of_labelled(image, &layout.regions),
            None => Survey::of(image),
        };
        let survey = survey.named(name);
        let restored = survey.restored(image);
        let mut place = self.map.place(scene);
        place.image = Some(name.into());
        let case = Case {
            subject: self.subject,
            scene,
            options: self.options,
            map: self.map,
            place,
            settings,
            expectation: &self.expectation,
            is_negated,
            survey,
            stored: image,
            texels: Texels {
                image: &restored,
                packing: survey.packing,
            },
            meshes: &geometry.meshes,
            layout: geometry.layout.as_ref(),
            probes: probes(&geometry.meshes),
        };
        judge(&case, &geometry.without_uvs, self.siblings)
    }

    /// Keeps all the edits if together they pass, else those of the errors if they do, else none.
    fn prove(&self, state: State, outcome: &mut Outcome) {
        // The commonest repair is known to pass, so the map need not be copied and judged again.
        let is_flip_or_note =
            |it: &Diagnosis| matches!(it.problem, Problem::WrongConvention(_)) || self.severity(it) == Severity::Note;
        if outcome.is_symmetric && outcome.diagnoses.iter().all(is_flip_or_note) {
            return;
        }
        for least in [Severity::Warning, Severity::Error] {
            let Some(edit) = self.edit_of(outcome) else { return };
            // What the user states is not for the evidence to refuse.
            if outcome.is_stated {
                return;
            }
            let Some(obstacle) = self.obstacle_to(state, outcome, &edit) else {
                return;
            };
            let has_error = |it: &Diagnosis| self.is_fixable(it) && self.severity(it) == Severity::Error;
            let mut fixable = outcome.diagnoses.iter().filter(|it| self.is_fixable(it));
            let has_both = fixable.clone().any(has_error) && !fixable.all(has_error);
            for diagnosis in outcome.diagnoses.iter_mut().filter(|it| self.is_fixable(it)) {
                if self.severity(diagnosis) <= least || !has_both {
                    diagnosis.block(obstacle);
                }
            }
        }
    }

    /// There is none if the edit harms no engine, and leaves fewer faults, no new one, no evidence clearly worse, and
    /// nothing for a second fix.
    fn obstacle_to(&self, state: State, before: &Outcome, edit: &Edit) -> Option<Obstacle> {
        let mut scene = Cow::Borrowed(state.scene);
        let mut geometry = None;
        if !edit.objects_with_new_tangents().is_empty() {
            edit.give_tangents(scene.to_mut());
            geometry = Some(self.geometry(&scene).on_image([state.image.width, state.image.height]));
        }
        let image = edit
            .changes_pixels()
            .then(|| edit.repaint(state.image.clone(), state.scene));
        // A map that is held to a convention is named for it when it is written.
        let is_renamed = image.is_some() && self.expectation.by.is_some();
        let name = if is_renamed {
            with_green(state.name, self.expectation.green)
        } else {
            state.name.into()
        };
        let mut settings = state.settings.to_vec();
        if edit.changes_import() {
            settings = settings.iter().map(ImportSettings::as_normal_map).collect();
        }
        let edited = State {
            settings: &settings,
            scene: &scene,
            geometry: geometry.as_ref().unwrap_or(state.geometry),
            image: image.as_ref().unwrap_or(state.image),
            name: &name,
            is_negated: state.is_negated && !edit.makes_strength_positive(),
        };
        // Where the edit makes a map, or fits it to one engine, glTF's reading is no measure of what was right.
        if before.verdict.is_some()
            && !edit.changes_engine()
            && let Some(engine) = self.harmed_engine([state, edited])
        {
            return Some(Obstacle::Harms(engine));
        }
        let mut after = self.judge(edited);
        if after.verdict.is_none() || !self.has_fewer_faults(before, &after) || evidence_worsens(before, &after) {
            return Some(Obstacle::Unproved);
        }
        self.prove(edited, &mut after);
        self.edit_of(&after).map(|_| Obstacle::Unproved)
    }

    fn harmed_engine(&self, states: [State; 2]) -> Option<Target> {
        let audience = engines::audience(self.options.target, self.subject.container, &states[0].geometry.meshes);
        if audience.is_empty() {
            return None;
        }
        let appearances = states.map(|state| Appearance {
            meshes: &state.geometry.meshes,
            texels: Texels {
                image: state.image,
                packing: Packing::detect(state.image),
            },
            is_negated: state.is_negated,
        });
        engines::harmed_engine(
            states[0].scene,
            appearances,
            Axes::of_green(self.expectation.green),
            &audience,
        )
    }

    fn geometry(&self, scene: &Scene) -> Geometry {
        Geometry::new(scene, self.map, self.options.target.unwrap_or_default())
    }

    fn has_fewer_faults(&self, before: &Outcome, after: &Outcome) -> bool {
        let faults = |outcome: &Outcome| {
            let all = outcome
                .diagnoses
                .iter()
                .map(|it| (it.problem.code(), self.severity(it)));
            all.filter(|&(_, severity)| severity > Severity::Note)
                .collect::<Vec<_>>()
        };
        let (old, new) = (faults(before), faults(after));
        let was_there = |&(code, severity)| {
            old.iter()
                .any(|&(old_code, old_severity)| old_code == code && old_severity >= severity)
        };
        // Of an image that held no tangent-space map, nothing else was examined.
        before.verdict.is_none() && new.iter().all(|&(_, severity)| severity < Severity::Error)
            || new.len() < old.len() && new.iter().all(was_there)
    }

    /// What a fix would do.
    fn edit_of(&self, outcome: &Outcome) -> Option<Edit> {
        Edit::merged(
            outcome
                .diagnoses
                .iter()
                .filter(|it| self.is_fixable(it))
                .map(|it| &it.edit),
        )
        .pop()
    }

    fn is_fixable(&self, diagnosis: &Diagnosis) -> bool {
        !diagnosis.edit.is_empty() && self.severity(diagnosis) > Severity::Note
    }

    fn severity(&self, diagnosis: &Diagnosis) -> Severity {
        self.options.severity(diagnosis.problem.code(), diagnosis.severity)
    }
}

/// The memory for judging a map: a changed copy of it, and on a mesh two labels for each texel.
fn work_bytes(image: &Image, is_on_mesh: bool) -> usize {
    let labels = if is_on_mesh { 2 * size_of::<u32>() } else { 0 };
    image.width * image.height * (image.pixel_bytes() + labels)
}

fn evidence_worsens(before: &Outcome, after: &Outcome) -> bool {
    let opens_seams = before
        .seam_gap
        .zip(after.seam_gap)
        .is_some_and(|(old, new)| new > SEAM_GAP_GROWTH * old + SEAM_GAP_SLACK);
    let adds_curl = before
        .curl_fit
        .zip(after.curl_fit)
        .is_some_and(|(old, new)| new < old - FIT_LOSS);
    opens_seams || adds_curl
}
