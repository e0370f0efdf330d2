//! The panels, and the input that they take.

mod bake;
mod browser;
mod captions;
mod clipboard;
mod controls;
mod export;
mod findings;
mod help;
mod keys;
mod labels;
pub mod logo;
mod make;
mod map_view;
mod materials;
mod missing;
mod notices;
mod option_controls;
mod overlays;
mod probe;
mod purpose;
mod questions;
mod settings;
mod status_bar;
mod system_dialog;
pub mod theme;
mod timeline;
mod toolbar;
mod viewport;
mod widgets;

use std::sync::Arc;

use eframe::egui::{CentralPanel, Frame, Margin, Panel, ScrollArea, Ui};

pub use browser::Browser;
pub use labels::{SPELLING, label};
pub use map_view::MapView;
pub use notices::Notices;
pub use purpose::Purpose;
pub use system_dialog::SystemDialog;

use crate::Viewer;
use crate::action::Action;
use crate::picture::Highlight;
use crate::task::wake;

const PANEL_WIDTH: f32 = 316.0;

/// A page of the side panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    View,
    Materials,
    Findings,
    Make,
    Bake,
}

/// The parts of the window that can be put away.
#[derive(Default)]
pub struct Shown {
    pub panel: bool,
    pub probe: bool,
    pub map: bool,
    pub help: bool,
    pub is_offer_declined: bool,
    /// Whether the user is being asked about unsaved changes.
    pub closing: bool,
    /// Whether they have given those up.
    pub may_close: bool,
    /// Whether the last frame ended with a text field or a menu taking the keys.
    pub keys_taken: bool,
}

impl Viewer {
    /// Takes one frame's input and lays out the whole window.
    pub fn ui(&mut self, ui: &mut Ui) {
        self.poll_finished_work();
        let dropped: Vec<_> = ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
        if !dropped.is_empty() {
            self.actions.push(Action::Drop(dropped));
        }
        self.read_keys(ui);

        let bar = |margin| Frame::NONE.inner_margin(Margin::symmetric(12, margin));
        Panel::top("toolbar").frame(bar(8)).show(ui, |ui| self.toolbar(ui));
        Panel::bottom("status").frame(bar(2)).show(ui, |ui| self.status_bar(ui));
        if self.shown.panel {
            let panel = Panel::right("side").frame(Frame::NONE).resizable(false);
            panel.exact_size(PANEL_WIDTH).show(ui, |ui| self.side_panel(ui));
        }
        if self.shown.map || self.shows_flat_map() {
            let width = ui.available_width();
            let panel = Panel::right("map").frame(Frame::NONE).default_size(0.45 * width);
            panel.size_range(0.2 * width..=0.8 * width).show(ui, |ui| {
                if self.shows_flat_map() {
                    self.flat_map(ui)
                } else {
                    self.map_view(ui)
                }
            });
        }
        self.timeline_panel(ui);
        CentralPanel::no_frame().show(ui, |ui| self.viewport(ui));
        self.dialogs(ui);

        for action in std::mem::take(&mut self.actions) {
            self.perform(action);
            wake(ui);
        }
        self.record_history();
        self.update_preview();
        self.shown.keys_taken = keys::are_taken(ui);
    }

    fn side_panel(&mut self, ui: &mut Ui) {
        let alert = self.headline().map(|(_, color)| color);
        let tabs = [
            (Tab::View, "View", None),
            (Tab::Materials, "Materials", None),
            (Tab::Findings, "Findings", alert),
            (Tab::Make, "Make", None),
            (Tab::Bake, "Bake", None),
        ];
        widgets::tabs(ui, &mut self.tab, &tabs);
        self.export_panel(ui);
        ScrollArea::vertical()
            .id_salt(self.tab as u8)
            .auto_shrink(false)
            .show(ui, |ui| {
                Frame::NONE
                    .inner_margin(Margin {
                        left: 14,
                        right: 14,
                        top: 0,
                        bottom: 10,
                    })
                    .show(ui, |ui| match self.tab {
                        Tab::View => self.view_tab(ui),
                        Tab::Materials => self.materials_tab(ui),
                        Tab::Findings => self.findings_tab(ui),
                        Tab::Make => self.make_tab(ui),
                        Tab::Bake => self.bake_tab(ui),
                    })
            });
    }

    /// The triangles of the picked finding, while the list is in view.
    pub(crate) fn highlight(&self) -> Option<Arc<Highlight>> {
        let is_shown = self.shown.panel && self.tab == Tab::Findings;
        let (_, highlight) = self.findings.picked.as_ref()?;
        is_shown.then(|| highlight.clone())
    }

    /// Whether the user has a dialog to answer.
    pub(crate) fn has_dialog(&self) -> bool {
        self.browser.is_some()
            || self.system_dialog.is_some()
            || self.work.exports.blocked.is_some()
            || self.shown.closing
    }

    fn dialogs(&mut self, ui: &Ui) {
        self.await_system_dialog(ui);
        self.ask_to_replace(ui);
        self.ask_before_closing(ui);
        if self.shown.help {
            self.shown.help = help::show(ui);
        }
        if let Some(browser) = &mut self.browser
            && !browser.show(ui, &mut self.actions)
        {
            self.browser = None;
        }
    }
}
