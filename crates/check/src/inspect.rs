//! The ways in: a subject, a scene or an image.

use std::sync::Arc;

use tangentry_io::batch::map_within_memory;
use tangentry_maps::Image;
use tangentry_scene::{ImageData, ImageSource, Scene};

use crate::code::{Code, Severity};
use crate::diagnosis::Diagnosis;
use crate::examination::Examination;
use crate::options::CheckOptions;
use crate::orientation::odds_from_siblings;
use crate::problem::{Obstacle, Problem, Unexamined};
use crate::report::Report;
use crate::rules::{Outcome, links};
use crate::subject::{Container, Subject};
use crate::uses::{MapUse, Slot};

/// Checks the visible objects of a scene.
pub fn check_scene(scene: &Scene, options: &CheckOptions) -> Report {
    Subject::of_scene(scene.clone(), Container::Scene).check(options)
}

/// Checks an image on its own. `name` is its file name, or empty.
pub fn check_image(name: &str, image: impl Into<Arc<Image>>, options: &CheckOptions) -> Report {
    Subject::of_image(ImageSource::new(
        name,
        ImageData::Pixels(image.into()),
        Default::default(),
    ))
    .check(options)
}

impl Subject {
    /// Checks it.
    pub fn check(&self, options: &CheckOptions) -> Report {
        let options = &CheckOptions {
            target: options.target.or(self.project_target),
            ..options.clone()
        };
        let uses = self.uses();
        let alone = map_within_memory(&uses, |map| self.examine(map, options, 0.0));
        let odds: Vec<_> = alone.iter().map(|outcome| outcome.odds_for_green).collect();
        let with_siblings = |&index: &usize| {
            let own = odds[index]?;
            let others = odds.iter().enumerate().filter(|&(other, _)| other != index);
            let siblings = odds_from_siblings(others.filter_map(|(_, odds)| *odds));
            let is_open = |it: &Diagnosis| matches!(it.obstacle, Some(Obstacle::UnknownChannel(_)));
            let is_green = own >= 0.0 && !alone[index].diagnoses.iter().any(is_open);
            let is_unchanged = siblings == 0.0 || (is_green && siblings > 0.0);
            (!is_unchanged).then(|| self.examine(&uses[index], options, siblings))
        };
        let revised = map_within_memory(&Vec::from_iter(0..uses.len()), with_siblings);
        let outcomes = revised
            .into_iter()
            .zip(alone)
            .map(|(revised, alone)| revised.unwrap_or(alone));

        let mut diagnoses = links::broken(self);
        let mut maps = Vec::new();
        for outcome in outcomes {
            for diagnosis in outcome.diagnoses {
                if !diagnoses.iter().any(|known| is_same_fault_of_mesh(known, &diagnosis)) {
                    diagnoses.push(diagnosis);
                }
            }
            maps.extend(outcome.verdict.filter(|verdict| !maps.contains(verdict)));
        }
        let is_examined = !maps.is_empty() || diagnoses.iter().any(|diagnosis| diagnosis.place.image.is_some());
        if !is_examined && self.container != Container::Loose {
            diagnoses.push(Diagnosis::nothing_examined(Unexamined::NoMappedMesh));
        }
        Report {
            maps,
            relinked: self.relinked.clone(),
            ..Report::new(&self.path, diagnoses, options)
        }
    }

    /// The images that a check examines as its normal maps.
    pub fn normal_maps(&self) -> Vec<Arc<ImageSource>> {
        self.uses().iter().map(|map| map.relief.texture.image.clone()).collect()
    }

    fn uses(&self) -> Vec<MapUse<'_>> {
        if self.container != Container::Loose {
            return MapUse::all_in(&self.scene, &*self.surroundings);
        }
        let relief = self
            .scene
            .materials
            .first()
            .and_then(|material| material.relief.as_ref());
        Vec::from_iter(relief.map(|relief| MapUse {
            relief,
            slot: Slot::Base,
            users: Vec::new(),
        }))
    }

    fn examine(&self, map: &MapUse, options: &CheckOptions, siblings: f32) -> Outcome {
        Examination::new(self, map, options, siblings)
            .run()
            .unwrap_or_else(|error| {
                let diagnosis = Diagnosis::new(
                    Problem::Unreadable(error.to_string()),
                    Severity::Error,
                    map.place(&self.scene),
                );
                Outcome {
                    diagnoses: vec![diagnosis],
                    ..Outcome::default()
                }
            })
    }
}

/// Whether both are one fault of the same triangles, met under two of their maps.
fn is_same_fault_of_mesh(first: &Diagnosis, second: &Diagnosis) -> bool {
    let is_of_mesh = matches!(
        second.problem.code(),
        Code::MissingTangents | Code::BadTangents | Code::TangentsInverted | Code::MissingUvs | Code::CollapsedUvs
    );
    is_of_mesh && first.problem == second.problem && first.place.patches == second.place.patches
}
