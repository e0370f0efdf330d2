//! The picture of the scene, and the divider of the split view.

use eframe::egui::emath::GuiRounding;
use eframe::egui::{
    Align2, Color32, CursorIcon, Pos2, Rect, Response, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2,
};

use tangentry_check::Question;
use tangentry_maps::Green;
use tangentry_scene::Pass;

use super::controls::{Gesture, steer};
use super::{Tab, overlays, probe, theme, widgets};
use crate::Viewer;
use crate::compare::Compare;
use crate::files::Document;
use crate::picture::{Motion, ProbePoint, legend};
use crate::task::wake;

impl Viewer {
    pub(super) fn viewport(&mut self, ui: &mut Ui) {
        let response = widgets::canvas(ui, "The scene");
        let area = response.rect;
        let mut gesture = Gesture::None;
        if let Some(document) = self.main.document.as_mut().filter(|_| area.size().min_elem() >= 1.0) {
            self.size = widgets::pixels(ui, area);
            document.fit(self.size, self.time);
            gesture = steer(ui, &response, document);
            self.request_picture(ui, gesture);
        }
        self.paint_picture(ui, area);
        self.probe(ui, &response, gesture);
        if gesture == Gesture::Light {
            overlays::light(ui, &response);
        }
        if let Some(pass) = self.scene().map(|scene| scene.settings.pass)
            && let Some(legend) = legend(pass)
        {
            // The heat map holds its scale in the bottom right corner.
            let corner = if pass == Pass::Difference {
                Align2::CENTER_TOP
            } else {
                Align2::RIGHT_BOTTOM
            };
            widgets::chip(
                ui,
                area,
                corner,
                "legend",
                &format!("{}: {legend}", super::label(&pass.to_string())),
            );
        }
        self.overlays(ui, area);
    }

    fn request_picture(&mut self, ui: &Ui, gesture: Gesture) {
        let is_playing = !self.paused && !self.has_dialog() && self.main.document.iter().any(Document::moves);
        if is_playing && ui.current_pass_index() == 0 {
            // The next picture wakes the window, so the scene goes on at the rate that it can be drawn.
            self.time += ui.input(|input| input.unstable_dt.min(0.25));
        }
        let is_dragging = gesture != Gesture::None || ui.dragged_id().is_some();
        let motion = if is_dragging {
            Motion::Dragging
        } else if is_playing {
            Motion::Playing
        } else {
            Motion::Still
        };
        let Some(request) = self.request() else { return };
        self.screen.update(request, motion);
        if self.screen.has_answer()
            && self.work.previewer.model().is_some()
            && let Some(started) = self.work.started.take()
        {
            self.screen.statistics.first_preview_seconds = Some(started.elapsed().as_secs_f32());
        }
        if !self.screen.outcomes.is_empty() || self.is_check_due() {
            wake(ui);
        }
    }

    fn paint_picture(&mut self, ui: &mut Ui, area: Rect) {
        let textures: Vec<_> = self.screen.textures.iter().map(|texture| texture.id()).collect();
        if textures.len() == 2 {
            self.drag_divider(ui, area);
        }
        let x = area
            .lerp_inside([self.divider, 0.0])
            .x
            .round_to_pixels(ui.pixels_per_point());
        let (left, right) = area.split_left_right_at_x(x);

        let paint = |texture, part| {
            ui.painter_at(part)
                .image(texture, area, widgets::UNIT_SQUARE, Color32::WHITE)
        };
        match textures[..] {
            [only] => drop(paint(only, area)),
            [first, second] => {
                paint(first, left);
                paint(second, right);
                paint_divider(ui, area, x);
                let [first, second] = self.side_names();
                widgets::chip(ui, left, Align2::RIGHT_TOP, "left", &first);
                widgets::chip(ui, right, Align2::LEFT_TOP, "right", &second);
            }
            _ => drop(ui.painter().rect_filled(area, 0, theme::SUNKEN)),
        }
    }

    fn drag_divider(&mut self, ui: &Ui, area: Rect) {
        let grip = Rect::from_center_size(area.lerp_inside([self.divider, 0.5]), vec2(22.0, area.height()));
        let response = ui.interact(grip.intersect(area), ui.scope_id().with("divider"), Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, "Divider"));
        if let Some(pointer) = response
            .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal)
            .interact_pointer_pos()
        {
            self.divider = ((pointer.x - area.left()) / area.width()).clamp(0.01, 0.99);
        }
    }

    fn side_names(&self) -> [String; 2] {
        let own_green = |green| {
            self.scene().is_some_and(|scene| {
                let mut reliefs = scene.materials.iter().flat_map(|material| &material.relief);
                reliefs.all(|relief| relief.green == green)
            })
        };
        let up = "Green up (OpenGL)";
        let down = "Green down (DirectX)";
        let names = match (self.compare, &self.other) {
            (Compare::File, Some((path, _))) => {
                return [self.main.source().name(), widgets::file_name(path)];
            }
            (Compare::Green, _) if own_green(Green::Up) => [up, down],
            (Compare::Green, _) if own_green(Green::Down) => [down, up],
            (Compare::Green, _) => ["Green as it is", "Green flipped"],
            (Compare::Fix, _) => ["As it is", "Fixed"],
            (Compare::High, _) if self.work.previewer.model().is_some() => ["Low mesh, baked", "High mesh"],
            (Compare::Readings, _) if self.findings.question == Some(Question::Turn) => {
                ["If it was turned left", "If it was turned right"]
            }
            (Compare::Readings, _) => ["If green was flipped", "If red was flipped"],
            (Compare::Mapping, _) => ["Normal map on", "Normal map off"],
            _ => self.scene().map_or([""; 2], |scene| {
                let settings = &scene.settings;
                [settings.engine, settings.versus.unwrap_or_default()].map(|engine| engine.profile().name)
            }),
        };
        names.map(Into::into)
    }

    /// Shows what is under the pointer, and picks its material on a double click.
    fn probe(&mut self, ui: &mut Ui, response: &Response, gesture: Gesture) {
        let area = response.rect;
        let point_at = |pointer: Pos2| {
            let pixel = (pointer - area.min) * ui.pixels_per_point();
            let is_right = self.screen.textures.len() == 2 && pointer.x - area.left() > self.divider * area.width();
            ProbePoint {
                side: is_right.into(),
                pixel: [pixel.x as usize, pixel.y as usize],
            }
        };
        let pointer = response.hover_pos().filter(|_| gesture == Gesture::None);
        if response.double_clicked() {
            self.picking = pointer.map(point_at);
        }
        let is_wanted = self.shown.probe || self.shown.map;
        self.screen
            .probe(self.picking.or(pointer.filter(|_| is_wanted).map(point_at)));
        if let Some((point, reading)) = &self.screen.probed
            && Some(*point) == self.picking
        {
            self.picking = None;
            if let Some(reading) = reading {
                self.material = reading.material;
                self.tab = Tab::Materials;
                self.shown.panel = true;
            }
            wake(ui);
        }
        if let Some(scene) = self.scene().filter(|_| self.shown.probe && gesture == Gesture::None) {
            probe::show(ui, area, &scene.camera, self.screen.reading());
        }
    }
}

fn paint_divider(ui: &Ui, area: Rect, x: f32) {
    let painter = ui.painter_at(area);
    let middle = pos2(x, area.center().y);
    painter.vline(x, area.y_range(), Stroke::new(2.0, Color32::WHITE));
    painter.circle(middle, 13.0, theme::PANEL, Stroke::new(2.0, Color32::WHITE));
    for way in [-1.0, 1.0] {
        let corners = [vec2(2.5, -4.5), vec2(8.0, 0.0), vec2(2.5, 4.5)].map(|corner| middle + corner * way);
        painter.add(Shape::convex_polygon(corners.into(), Color32::WHITE, Stroke::NONE));
    }
}
