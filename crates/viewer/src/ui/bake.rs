//! The Bake tab: a high mesh onto a low one, or a dense mesh by itself to a light one.

use eframe::egui::{Slider, SliderClamping, Ui};
use tangentry_formats::{ReadOptions, is_model_path};
use tangentry_io::options::Options;

use super::Purpose;
use super::option_controls::{Controls, FileChange, advanced, file_row};
use super::widgets::{file_name, primary, section, slider_row, small_print, switch, toggle_button};
use crate::Viewer;
use crate::action::Action;
use crate::compare::Compare;
use crate::work::{ModelPreview, Recipe};

/// What has a control elsewhere, and what concerns only conversions.
const NOT_FOR_THE_WINDOW: [&str; 5] = ["high", "low", "target", "from", "from-engine"];

/// The end of a ray distance's slider, in radii of the model.
const MAX_DISTANCE: f32 = 0.3;
const TRIANGLES: std::ops::RangeInclusive<usize> = 100..=200_000;

impl Viewer {
    pub(super) fn bake_tab(&mut self, ui: &mut Ui) {
        ui.add_space(8.0);
        self.mesh_rows(ui);
        match (&self.work.recipe.high, &self.work.recipe.low) {
            (None, None) => return self.bake_introduction(ui),
            (None, Some(_)) => {
                return small_print(ui, "Now choose the high mesh. If one file holds both, choose it again.");
            }
            (Some(_), None) => small_print(ui, "With no low mesh, one is made: simplified, unwrapped and baked."),
            (Some(_), Some(_)) => {}
        }
        self.preview_problems(ui);
        if let Some(model) = self.work.previewer.model() {
            small_print(ui, &model.summary);
        }
        self.bake_buttons(ui);
        if self.work.recipe.low.is_some() {
            self.rays(ui);
        } else {
            self.budget(ui);
        }

        let mut untouched = Recipe {
            high: self.work.recipe.high.clone(),
            low: self.work.recipe.low.clone(),
            ..Recipe::default()
        };
        let mut controls = Controls::without_unmet(self.work.recipe.fields(), &untouched.fields());
        controls.leave_out(&NOT_FOR_THE_WINDOW);
        controls.leave_out(&["front", "rear", "triangles"]);
        for field in ReadOptions::default().fields() {
            controls.take(&field.declaration.name());
        }
        section(ui, "Maps");
        controls.show(ui, &["size", "maps"], &mut self.actions);
        advanced(ui, |ui| controls.show_rest(ui, &mut self.actions));
    }

    fn mesh_rows(&mut self, ui: &mut Ui) {
        let recipe = &mut self.work.recipe;
        let rows = [
            ("High mesh", &mut recipe.high, Purpose::High),
            ("Low mesh", &mut recipe.low, Purpose::Low),
        ];
        for (name, mesh, purpose) in rows {
            match file_row(ui, name, mesh.as_deref(), true) {
                Some(FileChange::Choose) => self.actions.push(Action::Browse(purpose)),
                Some(FileChange::Remove) => {
                    *mesh = None;
                    self.actions.push(Action::ShowMeshes);
                }
                None => {}
            }
        }
    }

    fn bake_introduction(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        ui.label("Choose or drop both meshes, to bake the detail of one onto the other.");
        ui.add_space(4.0);
        ui.label("A dense mesh by itself, such as a scan, is reduced to a light one that looks the same.");
        let input = &self.main.source().input;
        if self.main.document.is_none() || !is_model_path(input) {
            return;
        }
        section(ui, "The open model");
        small_print(ui, file_name(input));
        ui.horizontal_wrapped(|ui| {
            if ui.add(primary("Reduce it")).clicked() {
                self.actions.push(Action::Take(Purpose::High, input.clone()));
            }
            if ui
                .button("Bake onto it…")
                .on_hover_text("Choose its high mesh")
                .clicked()
            {
                self.actions.push(Action::Take(Purpose::Low, input.clone()));
                self.actions.push(Action::Browse(Purpose::High));
            }
        });
    }

    fn bake_buttons(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            let is_on = self.compare == Compare::High;
            let compare = toggle_button(ui, is_on, "Compare with high");
            if compare.on_hover_text("Split the picture with the high mesh").clicked() {
                let compare = if is_on { Compare::Off } else { Compare::High };
                self.actions.push(Action::Compare(compare));
            }
            let recipe = &mut self.work.recipe;
            if recipe.low.is_some() && ui.button("Swap").on_hover_text("Exchange the two meshes").clicked() {
                std::mem::swap(&mut recipe.high, &mut recipe.low);
                self.actions.push(Action::ShowMeshes);
            }
            if self.work.previewer.is_stopped() && ui.button("Try again").clicked() {
                self.work.previewer.restart();
            }
        });
    }

    fn rays(&mut self, ui: &mut Ui) {
        section(ui, "Rays");
        let previewer = &mut self.work.previewer;
        let found = previewer.model().and_then(|model| model.measures).unwrap_or_default();
        let radius = self
            .main
            .document
            .as_ref()
            .map_or(1.0, |document| document.bounds.radius());
        let bake = &mut self.work.recipe.bake;
        let has_cage = !bake.cages.is_empty();
        let options = &mut bake.options;
        if has_cage {
            options.front = None;
        } else {
            let help = "How far outside the low mesh rays start. It should just enclose the high mesh";
            let found = found.front.unwrap_or_default();
            if distance(ui, ["Front distance", help], &mut options.front, found, radius) {
                previewer.overlays.shell = true;
            }
        }
        let help = "How far inside the low mesh rays end";
        distance(ui, ["Rear distance", help], &mut options.rear, found.rear, radius);
        if options.front.or(options.rear).is_none() {
            small_print(ui, "These were found from the meshes.");
        } else if ui.button("Find them from the meshes").clicked() {
            options.front = None;
            options.rear = None;
        }
        let overlays = &mut previewer.overlays;
        switch(ui, &mut overlays.shell, "Show the shell", "").on_hover_text("The surface on which rays start");
        switch(ui, &mut overlays.misses, "Show the misses", "")
            .on_hover_text("Colour the places where rays found nothing");
        if overlays.misses && matches!(previewer.model(), Some(ModelPreview { misses: Some(_), .. })) {
            small_print(
                ui,
                "Red: rays missed, so try longer ones. Yellow: the high mesh is inside out.",
            );
        }
    }

    fn budget(&mut self, ui: &mut Ui) {
        section(ui, "Mesh");
        let options = &mut self.work.recipe.reduce.options;
        if options.error.is_some() {
            options.triangles = None;
            return small_print(ui, "“Surface error” decides how many triangles there are.");
        }
        let declared = Controls(options.fields())
            .take("triangles")
            .map(|field| field.declaration);
        let usual = declared.and_then(|declared| declared.by_default?.parse().ok());
        let before = options.triangles.or(usual).unwrap_or_default();
        let mut triangles = before;
        let slider = Slider::new(&mut triangles, TRIANGLES).logarithmic(true);
        slider_row(ui, "Triangles", slider.clamping(SliderClamping::Edits)).on_hover_text("The most in the result");
        if triangles != before {
            options.triangles = Some(triangles);
        }
    }
}

/// A slider that shows the distance that was `found` until it is moved. Returns whether it was.
fn distance(ui: &mut Ui, [name, help]: [&str; 2], stated: &mut Option<f32>, found: f32, radius: f32) -> bool {
    let before = stated.unwrap_or(found);
    let mut value = before;
    let slider = Slider::new(&mut value, 0.0..=MAX_DISTANCE * radius)
        .clamping(SliderClamping::Never)
        .custom_formatter(|value, _| tangentry_bake::rounded(value as f32).to_string());
    slider_row(ui, name, slider).on_hover_text(help);
    if value != before {
        *stated = Some(value.max(0.0));
    }
    value != before
}
