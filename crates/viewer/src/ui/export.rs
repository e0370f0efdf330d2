//! The foot of the side panel, where a tab's job is exported.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Button, Color32, FontId, Frame, Label, Margin, Panel, RichText, Ui};
use tangentry_formats::is_model_path;
use tangentry_io::{extension, unused_path};

use super::labels::in_window_terms;
use super::widgets::{caption, choice, primary, right_aligned, sentence};
use super::{Tab, clipboard, theme};
use crate::Viewer;
use crate::action::Action;
use crate::work::{Export, Job};

/// The most lines of a command or of a summary that are shown. The tooltip has the rest.
const MAX_LINES: usize = 3;
/// The most warnings that are shown, each in full. A tooltip has the rest.
const MAX_WARNINGS: usize = 2;

impl Viewer {
    pub(super) fn export_panel(&mut self, ui: &mut Ui) {
        let Some(job) = self.job().filter(|_| self.tab != Tab::View) else {
            return;
        };
        let frame = Frame::NONE.inner_margin(Margin::symmetric(14, 8));
        Panel::bottom("export").frame(frame).show(ui, |ui| {
            if !matches!(job, Job::Fix(..)) {
                let engine = choice(ui, "Engine", &mut self.work.recipe.engine);
                engine.on_hover_text("Where the result will be used. That decides which way green points");
            }
            let is_free = self.work.exports.progress().is_none();
            ui.horizontal(|ui| ui.add_enabled_ui(is_free, |ui| self.export_buttons(ui, &job)));
            self.last_export(ui, job);
        });
    }

    fn export_buttons(&mut self, ui: &mut Ui, job: &Job) {
        let is_repair = self.findings.is_fixable();
        let (name, glb_name) = match job {
            Job::Map(..) => ("Export the map…", None),
            Job::Bake(_) => ("Export the maps…", Some("As a model…")),
            Job::Reduce(..) => ("Export the model…", None),
            Job::Fix(input, _) => {
                let is_model = is_model_path(input);
                let name = if is_repair || !is_model {
                    "Save the fix…"
                } else {
                    "Save the model…"
                };
                let is_glb = extension(&job.suggested_output(false)) == "glb";
                (name, (is_model && !is_glb).then_some("Save as GLB…"))
            }
        };
        let help = match job {
            Job::Fix(..) => "Write a new file with your changes, and with each fixable finding repaired (Ctrl+E)",
            _ => "Write the result at full quality (Ctrl+E)",
        };
        if ui.add(primary(name)).on_hover_text(help).clicked() {
            self.actions.push(Action::Export { as_glb: false });
        }
        let glb_help = "One file with the mesh and its maps";
        if let Some(name) = glb_name
            && ui.button(name).on_hover_text(glb_help).clicked()
        {
            self.actions.push(Action::Export { as_glb: true });
        }
    }

    /// What became of the job if it has been exported as it stands, and its command line.
    fn last_export(&mut self, ui: &mut Ui, job: Job) {
        let last = self.work.exports.last.as_ref();
        let line = match last.filter(|(export, _)| export.job.command_line() == job.command_line()) {
            Some((export, written)) => {
                few_lines(ui, &written.summary, FontId::proportional(12.5), theme::AXES[1]);
                warning_list(ui, &written.warnings);
                export.command_line()
            }
            None => {
                let output = unused_path(&job.suggested_output(false));
                Export::new(job, output, self.main.wanted.limits).command_line()
            }
        };
        ui.horizontal(|ui| {
            ui.label(RichText::new("The same on the command line").small().weak());
            if right_aligned(ui, |ui| ui.add(Button::new("Copy").small())).clicked() {
                let copied = clipboard::copy(&line.to_string());
                self.notices.report(copied.map(|()| "Copied the command line".into()));
            }
        });
        few_lines(ui, &line.to_string(), FontId::monospace(10.5), theme::WEAK);
    }

    /// Why there is no preview, or what its job warns of.
    pub(super) fn preview_problems(&self, ui: &mut Ui) {
        let previewer = &self.work.previewer;
        if let Some(error) = &previewer.error {
            ui.add(Label::new(caption(error).color(theme::ERROR)).wrap());
        }
        // A draft's warnings come and go, and would move the slider that is being dragged.
        let id = ui.scope_id().with("warnings");
        if ui.dragged_id().is_none() {
            ui.data_mut(|data| data.insert_temp(id, previewer.warnings.clone()));
        }
        let warnings: Vec<String> = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        ui.scope(|ui| warning_list(ui, &warnings));
    }
}

fn warning_list(ui: &mut Ui, warnings: &[String]) {
    let warnings = Vec::from_iter(warnings.iter().map(|warning| sentence(&in_window_terms(warning))));
    let (shown, rest) = warnings.split_at(warnings.len().min(MAX_WARNINGS));
    for warning in shown {
        ui.add(Label::new(caption(warning).color(theme::WARNING)).wrap());
    }
    if !rest.is_empty() {
        let more = caption(format!("and {} more", rest.len())).color(theme::WARNING);
        ui.label(more).on_hover_text(rest.join("\n"));
    }
}

fn few_lines(ui: &mut Ui, text: &str, font: FontId, color: Color32) {
    let mut job = LayoutJob::simple(text.into(), font, color, ui.available_width());
    job.wrap.max_rows = MAX_LINES;
    ui.add(Label::new(job).wrap());
}
