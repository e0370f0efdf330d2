//! The questions that come before a file is replaced or a change is lost.

use eframe::egui::{Button, Context, Id, Modal, Ui, ViewportCommand};

use super::widgets::{file_name, primary, right_aligned, small_print};
use super::{Tab, theme};
use crate::Viewer;
use crate::action::Action;

const QUESTION_WIDTH: f32 = 400.0;

impl Viewer {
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
                    let button = if index == 0 {
                        primary(answer)
                    } else {
                        Button::new(answer)
                    };
                    if ui.add(button).clicked() {
                        given = Some(answer);
                    }
                }
                given
            };
            ui.horizontal(|ui| right_aligned(ui, buttons)).inner
        });
    modal.inner.or(answers.last().copied().filter(|_| modal.should_close()))
}
