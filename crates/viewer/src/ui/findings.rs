//! The Findings tab.

use eframe::egui::{Button, Color32, Frame, Label, RichText, Role, Sense, Stroke, Ui, UiBuilder, WidgetInfo};
use tangentry_check::{Finding, MapVerdict, Question, Severity, counted};
use tangentry_io::options::Options;

use super::labels::in_window_terms;
use super::option_controls::{Controls, advanced};
use super::widgets::{caption, one_line, primary, right_aligned, section, sentence, small_print};
use super::{label, theme};
use crate::Viewer;
use crate::action::Action;
use crate::compare::Compare;

fn color_of(severity: Severity) -> Color32 {
    match severity {
        Severity::Error => theme::ERROR,
        Severity::Warning => theme::WARNING,
        Severity::Note => theme::WEAK,
    }
}

impl Viewer {
    /// How many findings there are of the worst severity, if that is above a note, and its colour.
    pub(super) fn headline(&self) -> Option<(String, Color32)> {
        let report = self.findings.report.as_ref()?;
        let worst = report.findings.iter().map(|finding| finding.severity).max()?;
        (worst > Severity::Note).then(|| (counted(report.count(worst), &worst.to_string()), color_of(worst)))
    }

    pub(super) fn findings_tab(&mut self, ui: &mut Ui) {
        if self.main.document.is_none() {
            return;
        }
        ui.add_space(8.0);
        let mut options = self.findings.options.clone();
        let mut controls = Controls(options.fields());
        controls.show(ui, &["target"], &mut self.actions);
        ui.add_space(6.0);
        let answer = self.findings_list(ui);
        controls.leave_out(&["deny", "allow"]);
        advanced(ui, |ui| controls.show_rest(ui, &mut self.actions));
        if let Some((question, index)) = answer {
            options = question.answers(&options)[index].clone();
            self.actions.push(Action::Compare(Compare::Fix));
        }
        if options.values() != self.findings.options.values() {
            self.findings.options = options;
            crate::task::wake(ui);
        }
    }

    /// Returns a question that the user has answered, and the index of the answer.
    fn findings_list(&mut self, ui: &mut Ui) -> Option<(Question, usize)> {
        let Some(report) = self.findings.report.clone() else {
            small_print(ui, "Checking…");
            return None;
        };
        if self.headline().is_none() && !report.maps.is_empty() {
            ui.colored_label(theme::AXES[1], "No errors or warnings");
        }
        if self.findings.is_fixable() {
            self.preview_button(ui);
        }
        let mut answer = None;
        for (index, finding) in report.findings.iter().enumerate() {
            let is_picked = matches!(self.findings.picked, Some((picked, _)) if picked == index);
            ui.add_space(2.0);
            if card(ui, index, finding, is_picked) {
                self.findings.picked = None;
                if !is_picked {
                    self.actions.push(Action::ShowFinding(index));
                }
            }
            if let Some(question) = finding.question {
                answer = answer.or(self.question(ui, index, question).map(|answer| (question, answer)));
            }
        }
        if !report.maps.is_empty() {
            section(ui, "What the pixels say");
            for map in &report.maps {
                verdict(ui, map);
            }
        }
        answer
    }

    /// Offers both readings of a finding, and returns the index of the one that the user takes.
    fn question(&mut self, ui: &mut Ui, finding: usize, question: Question) -> Option<usize> {
        if self.compare != Compare::Readings || self.findings.question != Some(question) {
            let button = ui.button("Show both readings");
            if button
                .on_hover_text("The files do not decide this. Split the picture between two repairs")
                .clicked()
            {
                self.actions
                    .extend([Action::ShowFinding(finding), Action::Ask(question)]);
            }
            return None;
        }
        small_print(
            ui,
            "On which side do bumps stand out? Hold Shift and drag to move the light.",
        );
        let buttons = |ui: &mut Ui| ["On the left", "On the right"].map(|name| ui.add(primary(name)).clicked());
        ui.horizontal(buttons).inner.iter().position(|&is_clicked| is_clicked)
    }

    fn preview_button(&mut self, ui: &mut Ui) {
        let is_shown = self.compare == Compare::Fix;
        let button = if is_shown {
            Button::new("End the preview")
        } else {
            primary("Preview the fix")
        };
        if ui.add(button).clicked() {
            self.actions
                .push(Action::Compare(if is_shown { Compare::Off } else { Compare::Fix }));
        }
    }
}

/// Returns whether it was clicked. A picked one gives its evidence and advice too.
fn card(ui: &mut Ui, index: usize, finding: &Finding, is_picked: bool) -> bool {
    let color = color_of(finding.severity);
    let card = ui.scope_builder(UiBuilder::new().id_salt(index).sense(Sense::click()), |ui| {
        let fill = if ui.response().hovered() {
            theme::LINE
        } else {
            theme::RAISED
        };
        let stroke = Stroke::new(1.0, if is_picked { color } else { fill });
        Frame::NONE
            .fill(fill)
            .stroke(stroke)
            .corner_radius(7)
            .inner_margin(9)
            .show(ui, |ui| {
                ui.spacing_mut().interact_size.y = 16.0;
                ui.horizontal(|ui| {
                    ui.label(RichText::new(label(&finding.code.to_string())).color(color));
                    let tag = format!("{}{}", finding.severity, if finding.fixable { ", fixable" } else { "" });
                    right_aligned(ui, |ui| ui.label(RichText::new(tag).small().weak()));
                });
                ui.add(Label::new(RichText::new(sentence(&finding.message)).size(13.0)).wrap());
                let place = finding.place.to_string();
                if is_picked {
                    details(ui, finding, &place);
                } else if !place.is_empty() {
                    ui.add(
                        Label::new(caption(place).weak())
                            .truncate()
                            .show_tooltip_when_elided(false),
                    );
                }
            });
    });
    card.response
        .widget_info(|| WidgetInfo::selected(Role::Button, true, is_picked, finding.code));
    card.response.clicked()
}

fn details(ui: &mut Ui, finding: &Finding, place: &str) {
    let assumed = finding.assumed.as_deref().unwrap_or_default();
    let parts = [
        ("Where", place),
        ("Looks like", finding.symptom),
        ("Assumed", assumed),
        ("What to do", &in_window_terms(&finding.what_to_do())),
    ];
    for (name, text) in parts.into_iter().filter(|(_, text)| !text.is_empty()) {
        small_print(ui, format!("{name}: {text}"));
    }
}

fn verdict(ui: &mut Ui, map: &MapVerdict) {
    one_line(ui, caption(&map.image));
    let verdict = map.green.map(|green| tangentry_check::convention(green).to_owned());
    small_print(ui, verdict.unwrap_or("No verdict on green".into()));
}
