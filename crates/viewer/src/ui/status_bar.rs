//! The line below the picture.

use eframe::egui::{Align, Button, Layout, Ui};
use tangentry_check::counted;

use super::widgets::{caption, one_line, right_aligned};
use super::{Tab, theme};
use crate::Viewer;
use crate::action::Action;
use crate::files::Document;

impl Viewer {
    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 16.0;
            right_aligned(ui, |ui| {
                ui.label(caption(&self.screen.statistics.backend).weak());
                if let Some(seconds) = self.screen.interval {
                    ui.label(caption(format!("{:.0} fps", seconds.recip())).weak());
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.status(ui));
            });
        });
    }

    fn status(&mut self, ui: &mut Ui) {
        let document = self.main.document.as_ref();
        if let Some(document) = document {
            one_line(ui, caption(document.source.name()));
            if !document.warnings.is_empty() {
                let problems = counted(document.warnings.len(), "problem");
                let text = caption(problems + " in reading it").color(theme::WARNING);
                ui.label(text).on_hover_text(document.warnings.join("\n"));
            }
        }
        if let Some((headline, color)) = self.headline() {
            let link = Button::new(caption(headline).color(color)).frame(false);
            if ui.add(link).on_hover_text("Show the findings").clicked() {
                self.actions.push(Action::Tab(Tab::Findings));
            }
        }
        if !self.notices.done.is_empty() {
            one_line(ui, caption(&self.notices.done).color(theme::ACCENT));
        }
        // The Make tab shows the map that it makes, and not the image as it is.
        if let Some(document) = document.filter(|_| self.tab != Tab::Make) {
            one_line(ui, caption(summary(document)).weak());
        }
    }
}

fn summary(document: &Document) -> String {
    if let Some(preview) = &document.opened.preview {
        return preview.to_string();
    }
    let materials = counted(document.opened.scene.materials.len(), "material");
    format!("{}, {materials}", counted(document.triangles, "triangle"))
}
