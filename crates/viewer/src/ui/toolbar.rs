//! The toolbar above the picture.

use eframe::egui::{Button, RichText, Ui, Vec2};
use tangentry_scene_file::demos;

use super::Purpose;
use super::keys::Binding;
use super::widgets::{caption, file_name, right_aligned, sentence, toggle_button};
use crate::Viewer;
use crate::action::Action;
use crate::compare::Compare;
use crate::files::Document;

/// The toolbar's width below which the split views become a menu.
const WIDE: f32 = 1150.0;
/// That from which it has room for the name and for captions too.
const VERY_WIDE: f32 = 1450.0;

const COMPARISONS: [(Compare, &str, &str); 3] = [
    (
        Compare::Mapping,
        "Map on | off",
        "Split the picture: with normal maps, and without (C)",
    ),
    (
        Compare::Green,
        "Green up | down",
        "Split the picture: green as it is, and flipped (C)",
    ),
    (
        Compare::File,
        "Two files…",
        "Split the picture with another model, or with another normal map",
    ),
];

impl Viewer {
    pub(super) fn toolbar(&mut self, ui: &mut Ui) {
        let is_wide = ui.available_width() >= WIDE;
        // A clip has its button on the timeline.
        let spins = |document: &Document| document.moves() && document.clip().is_none();
        let moves = self.main.document.as_ref().is_some_and(spins);
        let has_captions = ui.available_width() >= VERY_WIDE;
        ui.horizontal(|ui| {
            if has_captions {
                ui.image((self.logo.id(), Vec2::splat(22.0)));
                ui.label(RichText::new("Tangentry").size(17.0));
                ui.add_space(12.0);
            }
            self.button(ui, "Open…", false, Action::Browse(Purpose::Open));
            ui.menu_button("File", |ui| self.file_menu(ui));
            ui.menu_button("Edit", |ui| self.edit_menu(ui));
            ui.menu_button("Demos", |ui| self.demo_menu(ui));
            if is_wide {
                ui.add_space(18.0);
                if has_captions {
                    ui.weak("Compare");
                }
                self.comparisons(ui);
                ui.add_space(18.0);
                if has_captions {
                    ui.weak("Inspect");
                }
            } else {
                ui.menu_button("Compare", |ui| self.comparisons(ui));
            }
            self.button(ui, "Probe", self.shown.probe, Action::Probe);
            self.button(ui, "UV map", self.shown.map, Action::Map);
            right_aligned(ui, |ui| {
                self.button(ui, "Panel", self.shown.panel, Action::Panel);
                self.button(ui, "Help", self.shown.help, Action::Help);
                if moves {
                    self.button(ui, if self.paused { "Play" } else { "Pause" }, false, Action::Pause);
                }
            });
        });
    }

    pub(super) fn button(&mut self, ui: &mut Ui, name: &str, on: bool, action: Action) {
        let mut response = toggle_button(ui, on, name);
        if let Some(binding) = Binding::of(&action) {
            response = response.on_hover_text(format!("{} ({})", binding.help, binding.name()));
        }
        if response.clicked() {
            self.actions.push(action);
        }
    }

    fn comparisons(&mut self, ui: &mut Ui) {
        for (compare, name, help) in COMPARISONS {
            let is_on = self.compare == compare;
            if toggle_button(ui, is_on, name).on_hover_text(help).clicked() {
                self.actions
                    .push(Action::Compare(if is_on { Compare::Off } else { compare }));
            }
        }
        let has_two_engines = self.scene().is_some_and(|scene| scene.settings.versus.is_some());
        if toggle_button(ui, has_two_engines && self.compare == Compare::Off, "Two engines")
            .on_hover_text("Split the picture between the engines that the View tab names")
            .clicked()
        {
            self.actions.push(Action::TwoEngines);
        }
    }

    fn demo_menu(&mut self, ui: &mut Ui) {
        for demo in demos::ALL {
            if ui.button(sentence(demo.name)).on_hover_text(demo.summary()).clicked() {
                self.actions.push(Action::Take(
                    Purpose::Open,
                    format!("{}{}", demos::PREFIX, demo.name).into(),
                ));
            }
        }
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        let has_document = self.main.document.is_some();
        self.menu_entry(ui, "Export…", self.job().is_some(), Action::Export { as_glb: false });
        self.menu_entry(
            ui,
            "Save a scene file…",
            has_document,
            Action::Browse(Purpose::SaveScene),
        );
        self.menu_entry(ui, "Save a screenshot", has_document, Action::Screenshot);
        if !self.recent.files.is_empty() {
            ui.separator();
            ui.label(caption("Recent files").weak());
        }
        for file in &self.recent.files {
            if ui
                .button(file_name(file))
                .on_hover_text(file.to_string_lossy())
                .clicked()
            {
                self.actions.push(Action::Take(Purpose::Open, file.clone()));
            }
        }
        ui.separator();
        self.menu_entry(ui, "Quit", true, Action::Quit);
    }

    fn edit_menu(&mut self, ui: &mut Ui) {
        self.menu_entry(ui, "Undo", self.history.can_undo(), Action::Undo);
        self.menu_entry(ui, "Redo", self.history.can_redo(), Action::Redo);
    }

    fn menu_entry(&mut self, ui: &mut Ui, name: &str, is_enabled: bool, action: Action) {
        let button = Button::new(name).shortcut_text(Binding::of(&action).map(Binding::name).unwrap_or_default());
        if ui.add_enabled(is_enabled, button).clicked() {
            self.actions.push(action);
        }
    }
}
