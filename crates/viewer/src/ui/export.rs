//! The foot of the side panel, where a tab's job is exported, and the questions that go with saving.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Button, Context, FontId, Frame, Id, Label, Margin, Modal, Panel, RichText, Ui, ViewportCommand};
use tangentry_formats::is_model_path;
use tangentry_io::{extension, unused_path};

use super::labels::in_window_terms;
use super::widgets::{caption, choice, file_name, primary, right_aligned, sentence, small_print};
use super::{Tab, clipboard, theme};
use crate::Viewer;
use crate::action::Action;
use crate::work::{Export, Job};

/// The most lines of a command or of a summary that are shown. The tooltip has the rest.
const MAX_LINES: usize = 3;
/// The most warnings that are shown, each in full. A tooltip has the rest.
const MAX_WARNINGS: usize = 2;
const QUESTION_WIDTH: f32 = 400.0;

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
        if glb_name.is_some_and(|name| {
            ui.button(name)
                .on_hover_text("One file with the mesh and its maps")
                .clicked()
        }) {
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
                self.notices
                    .report(clipboard::copy(&line.to_string()).map(|()| "Copied the command line".into()));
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

    /// Asks before a job replaces a file that the user did not name.
    pub(super) fn ask_to_replace(&mut self, ctx: &Context) {
        let Some((_, file)) = &self.work.exports.blocked else {
            return;
        };
        let text = format!(
            "{} exists. Replace it, and any other file of this export?",
            file_name(file)
        );
        let answer = ask(ctx, "Replace the files?", &text, &["Replace", "Cancel"]);
        if let Some((mut export, _)) = self.work.exports.blocked.take_if(|_| answer.is_some())
            && answer == Some("Replace")
        {
            export.overwrite.force = true;
            self.export(export);
        }
    }

    /// Keeps the window open while there are changes that the user has neither saved nor given up.
    pub(super) fn ask_before_closing(&mut self, ctx: &Context) {
        let is_asked = ctx.input(|input| input.viewport().close_requested());
        // An export that is under way is waited for.
        if is_asked && !self.shown.may_close && self.work.exports.progress().is_none() && self.unsaved().is_some() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.shown.closing = true;
        }
        let Some(tab) = self.shown.closing.then(|| self.unsaved()).flatten() else {
            self.shown.closing = false;
            return;
        };
        let text = match tab {
            Tab::Make => "The map that you have tuned has not been exported.",
            Tab::Bake => "The bake has not been exported.",
            _ => "Your changes to the materials have not been saved.",
        };
        let answer = ask(ctx, "Close without saving?", text, &["Save…", "Discard", "Cancel"]);
        self.shown.closing = answer.is_none();
        match answer {
            Some("Save…") => self
                .actions
                .extend([Action::Tab(tab), Action::Export { as_glb: false }]),
            Some("Discard") => {
                self.shown.may_close = true;
                self.actions.push(Action::Quit);
            }
            _ => {}
        }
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

fn few_lines(ui: &mut Ui, text: &str, font: FontId, color: eframe::egui::Color32) {
    let mut job = LayoutJob::simple(text.into(), font, color, ui.available_width());
    job.wrap.max_rows = MAX_LINES;
    ui.add(Label::new(job).wrap());
}

/// Returns the answer once there is one. The first is the usual one, and Esc gives the last.
pub fn ask<'a>(ctx: &Context, title: &str, text: &str, answers: &[&'a str]) -> Option<&'a str> {
    let modal = Modal::new(Id::unique("question"))
        .frame(theme::dialog())
        .show(ctx, |ui| {
            ui.set_width(QUESTION_WIDTH);
            ui.heading(title);
            small_print(ui, text);
            ui.add_space(10.0);
            let buttons = |ui: &mut Ui| {
                let mut given = None;
                for (index, &answer) in answers.iter().enumerate() {
                    if ui
                        .add(if index == 0 {
                            primary(answer)
                        } else {
                            Button::new(answer)
                        })
                        .clicked()
                    {
                        given = Some(answer);
                    }
                }
                given
            };
            ui.horizontal(|ui| right_aligned(ui, buttons)).inner
        });
    modal.inner.or(answers.last().copied().filter(|_| modal.should_close()))
}
