//! Offers to complete a model: the textures that lie beside it, and the folder of those that it cannot find.

use eframe::egui::{Align2, Label, Rect, Stroke, Ui};
use tangentry_check::counted;
use tangentry_formats::{LooseTexture, Warning};

use super::widgets::{anchored, file_name, primary, small_print};
use super::{Purpose, Tab, label, theme};
use crate::Viewer;
use crate::action::Action;

const OFFER_WIDTH: f32 = 420.0;
/// The most loose textures that are listed.
const MAX_LISTED: usize = 4;

impl Viewer {
    /// Lays the offer over the picture, until it is taken or declined. The Materials tab keeps it.
    pub(super) fn offer(&mut self, ui: &mut Ui, area: Rect) {
        let is_elsewhere = self.shown.panel && matches!(self.tab, Tab::Materials | Tab::Bake);
        if self.shown.is_offer_declined || is_elsewhere || self.notices.error.is_some() || !self.has_offer() {
            return;
        }
        let frame = theme::card().stroke(Stroke::new(1.0, theme::ACCENT)).inner_margin(12);
        anchored(ui, area, Align2::CENTER_TOP, "offer", frame, |ui| {
            ui.set_max_width(ui.available_width().min(OFFER_WIDTH));
            self.offer_contents(ui, true);
        });
    }

    pub(super) fn has_offer(&self) -> bool {
        let document = self.main.document.as_ref().filter(|_| self.main.progress().is_none());
        document.is_some_and(|document| !document.loose.is_empty() || document.opened.warnings.iter().any(is_missing))
    }

    pub(super) fn offer_contents(&mut self, ui: &mut Ui, can_decline: bool) {
        let Some(document) = &self.main.document else { return };
        let missing: Vec<_> = document
            .opened
            .warnings
            .iter()
            .filter(|warning| is_missing(warning))
            .collect();
        let outside = missing.iter().find_map(|warning| match warning {
            Warning::MissingTexture { root, .. } | Warning::MissingMaterialLibrary { root, .. } => root.as_ref(),
            _ => None,
        });
        if !document.loose.is_empty() {
            ui.add(Label::new("There are textures beside this model that it does not use.").wrap());
            list_loose(ui, &document.loose, document.pristine.materials.len() > 1);
        }
        if !missing.is_empty() {
            let text = format!(
                "The model links to {} that cannot be read.",
                counted(missing.len(), "file")
            );
            let details = Vec::from_iter(missing.iter().map(ToString::to_string)).join("\n");
            ui.add(Label::new(text).wrap()).on_hover_text(details);
        }
        if let Some(root) = outside {
            small_print(
                ui,
                format!("It links into {}, outside its own project.", root.display()),
            );
        }
        ui.horizontal(|ui| {
            if !document.loose.is_empty() && ui.add(primary("Use them")).clicked() {
                self.actions.push(Action::UseLooseTextures);
            }
            if let Some(root) = outside {
                if ui.button("Allow the folder").clicked() {
                    self.actions.push(Action::Allow(root.clone()));
                }
            } else if !missing.is_empty() && ui.button("Locate the folder…").clicked() {
                self.actions.push(Action::Browse(Purpose::TextureFolder));
            }
            if can_decline && ui.button("Not now").clicked() {
                self.shown.is_offer_declined = true;
            }
        });
    }
}

fn is_missing(warning: &Warning) -> bool {
    matches!(
        warning,
        Warning::MissingTexture { .. } | Warning::MissingMaterialLibrary { .. }
    )
}

fn list_loose(ui: &mut Ui, loose: &[LooseTexture], names_materials: bool) {
    for LooseTexture { material, slot, image } in loose.iter().take(MAX_LISTED) {
        let owner = if names_materials {
            format!(" of {material}")
        } else {
            String::new()
        };
        let slot = label(&slot.to_string()).to_lowercase();
        small_print(ui, format!("{} as the {slot} map{owner}", file_name(image)));
    }
    if loose.len() > MAX_LISTED {
        small_print(ui, format!("and {} more", loose.len() - MAX_LISTED));
    }
}
