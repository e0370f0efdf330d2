//! One thing that a check says.

use serde::Serialize;
use tangentry_maps::{Error, Target};
use tangentry_scene::Scene;

use crate::code::{Certainty, Code, Severity};
use crate::diagnosis::Diagnosis;
use crate::edit::Edit;
use crate::options::{CheckOptions, Flipped, Turned};
use crate::place::Place;
use crate::problem::{Assumption, Obstacle, Problem};
use crate::statistics::Statistics;
use crate::wording::{self, Words};

/// One thing that is wrong.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Its kind.
    pub code: Code,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong, as data.
    #[serde(skip)]
    pub problem: Problem,
    /// What is wrong, in words.
    pub message: String,
    /// What that looks like; empty if it does not show.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub symptom: &'static str,
    /// Whether a fix with the same options repairs it, as judging the result has proved. A note is never repaired.
    pub fixable: bool,
    /// The engines that it shows in, if it is a difference between engines.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub engines: Vec<Target>,
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// How sure it is.
    pub certainty: Certainty,
    /// The same as [a number](Certainty::confidence).
    pub confidence: f32,
    /// The numbers that show it.
    pub statistics: Statistics,
    /// The same in words.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub evidence: String,
    /// What the evidence left open, and was taken for granted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assumed: Option<String>,
    /// What to do about it, unless the message says.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub advice: String,
    /// Whether a baseline accepts it, so that it fails nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub accepted: bool,
    /// What the evidence left open, if the options can settle it.
    #[serde(skip)]
    pub question: Option<Question>,
    #[serde(skip)]
    pub(crate) edit: Edit,
}

/// A fault that has two readings, between which the files do not decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Either green or red is flipped.
    Channel,
    /// The picture was turned either left or right.
    Turn,
}

impl Question {
    /// The options with each answer in turn: green and red, or left and right.
    pub fn answers(self, options: &CheckOptions) -> [CheckOptions; 2] {
        let mut answers = [options.clone(), options.clone()];
        let [first, second] = &mut answers;
        match self {
            Self::Channel => (first.flipped, second.flipped) = (Some(Flipped::Green), Some(Flipped::Red)),
            Self::Turn => (first.turned, second.turned) = (Some(Turned::Left), Some(Turned::Right)),
        }
        answers
    }
}

impl Finding {
    /// Words a diagnosis, and lets `deny` and `allow` have their say.
    pub(crate) fn new(diagnosis: Diagnosis, options: &CheckOptions) -> Self {
        let code = diagnosis.problem.code();
        let severity = options.severity(code, diagnosis.severity);
        let Words {
            message,
            symptom,
            advice,
        } = Words::of(&diagnosis.problem).under(diagnosis.circumstance, diagnosis.severity == Severity::Note);
        let engines = match &diagnosis.problem {
            Problem::EnginesDiffer { engines, .. } => engines.clone(),
            _ => Vec::new(),
        };
        let question = match (&diagnosis.obstacle, &diagnosis.assumption) {
            (Some(Obstacle::UnknownChannel(_)), _) | (_, Some(Assumption::Green)) => Some(Question::Channel),
            (Some(Obstacle::UnknownTurn), _) => Some(Question::Turn),
            _ => None,
        };
        let message = match diagnosis.obstacle {
            Some(Obstacle::UnknownChannel(_)) => wording::either_channel(&message),
            _ => message,
        };
        Self {
            question,
            code,
            severity,
            problem: diagnosis.problem,
            message,
            symptom: if diagnosis.is_faint { wording::FAINT } else { symptom },
            fixable: severity > Severity::Note && !diagnosis.edit.is_empty(),
            engines,
            place: diagnosis.place,
            certainty: diagnosis.certainty,
            confidence: diagnosis.certainty.confidence(),
            evidence: wording::evidence(&diagnosis.statistics),
            statistics: diagnosis.statistics,
            assumed: diagnosis.assumption.map(wording::assumed),
            advice: wording::advice(advice, diagnosis.obstacle),
            accepted: false,
            edit: diagnosis.edit,
        }
    }

    /// The advice, and that a fix follows it if one does.
    pub fn what_to_do(&self) -> String {
        self.advice.clone() + if self.fixable { wording::FIXABLE } else { "" }
    }

    /// What a report prints under the message, as labels and words.
    pub fn details(&self) -> impl Iterator<Item = (&'static str, String)> {
        self.verbose_details().filter(|(label, _)| *label != "why")
    }

    /// The [`Finding::details`] with the statistics.
    pub fn verbose_details(&self) -> impl Iterator<Item = (&'static str, String)> {
        let all = [
            ("where", self.place.to_string()),
            ("looks", self.symptom.into()),
            ("why", self.evidence.clone()),
            ("assumed", self.assumed.clone().unwrap_or_default()),
            ("fix", self.what_to_do()),
        ];
        all.into_iter().filter(|(_, words)| !words.is_empty())
    }

    /// Whether it is an error that no baseline accepts.
    pub fn fails(&self) -> bool {
        self.severity == Severity::Error && !self.accepted
    }

    /// The scene that was checked, with this finding repaired if it can be.
    pub fn repaired(&self, scene: &Scene) -> Result<Scene, Error> {
        let mut scene = scene.clone();
        self.edit.apply(&mut scene)?;
        Ok(scene)
    }
}
