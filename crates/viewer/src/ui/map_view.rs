//! The picked material's map, with its UV layout, beside the scene.

use eframe::egui::emath::RectTransform;
use eframe::egui::{
    Align2, Color32, ColorImage, Pos2, Rect, Response, Stroke, TextureHandle, TextureOptions, Ui, Vec2, vec2,
};
use tangentry_scene::{Relief, Texture};

use super::widgets::{UNIT_SQUARE, anchored, canvas, caption, chip, one_line, pixels, toggle_button};
use super::{controls, theme};
use crate::picture::MapRequest;
use crate::task::Task;
use crate::{Error, Viewer};

/// The fraction of the panel that the whole map fills, which leaves its edges in view.
const FILL: f32 = 0.94;

pub struct MapView {
    /// The point of the map that is in the middle.
    center: Pos2,
    /// 1 where the whole map fits.
    zoom: f32,
    layout: bool,
    requested: Option<MapRequest>,
    drawing: Option<Task<(ColorImage, [usize; 2])>>,
    drawn: Option<Drawn>,
}

struct Drawn {
    texture: TextureHandle,
    region: Rect,
    map_size: [usize; 2],
}

impl Default for MapView {
    fn default() -> Self {
        Self {
            center: UNIT_SQUARE.center(),
            zoom: 1.0,
            layout: true,
            requested: None,
            drawing: None,
            drawn: None,
        }
    }
}

impl MapView {
    pub fn is_drawing(&self) -> bool {
        self.drawing.is_some()
    }

    /// The part of the map that fills `area`.
    fn region(&self, area: Rect) -> Rect {
        let aspect = self
            .drawn
            .as_ref()
            .map_or(1.0, |drawn| drawn.map_size[0] as f32 / drawn.map_size[1] as f32);
        let map = vec2(aspect, 1.0);
        let points = map * (area.size() / map).min_elem() * FILL * self.zoom;
        Rect::from_center_size(self.center, area.size() / points)
    }

    fn steer(&mut self, ui: &Ui, response: &Response) {
        let map_from_screen = RectTransform::from_to(response.rect, self.region(response.rect));
        self.center -= response.drag_delta() * map_from_screen.scale();
        if let Some((pointer, factor)) = response.hover_pos().zip(controls::zoom(ui)) {
            let fixed = map_from_screen * pointer;
            let zoom = (self.zoom * factor).clamp(0.1, 500.0);
            self.center = fixed + (self.center - fixed) * self.zoom / zoom;
            self.zoom = zoom;
        }
        if response.double_clicked() {
            self.center = UNIT_SQUARE.center();
            self.zoom = 1.0;
        }
    }

    pub fn take_drawn(&mut self, ctx: &eframe::egui::Context) -> Result<(), Error> {
        if let Some((result, request)) = Task::take_finished(&mut self.drawing).zip(self.requested.as_ref()) {
            self.drawn = None;
            let (image, map_size) = result?;
            let texture = ctx.load_texture("map", image, TextureOptions::LINEAR);
            self.drawn = Some(Drawn {
                texture,
                region: request.region,
                map_size,
            });
        }
        Ok(())
    }

    fn request(&mut self, ui: &Ui, request: MapRequest, texture: Texture) {
        if !self.is_drawing() && self.requested.as_ref() != Some(&request) {
            self.requested = Some(request.clone());
            self.drawing = Some(Task::spawn(ui, move |_| request.draw(&texture)));
        }
    }
}

impl Viewer {
    pub(super) fn map_view(&mut self, ui: &mut Ui) {
        let response = canvas(ui, "The map");
        let area = response.rect;
        let Some(document) = self.main.document.as_ref().filter(|_| area.size().min_elem() >= 1.0) else {
            return;
        };

        let material = document.pristine.materials.get(self.material);
        let Some(Relief { texture, .. }) = material.and_then(|material| material.relief.as_ref()) else {
            return chip(
                ui,
                area,
                Align2::CENTER_CENTER,
                "no map",
                "This material has no normal map",
            );
        };

        let highlight = self.highlight();
        let view = &mut self.map;
        view.steer(ui, &response);
        let region = view.region(area);
        let request = MapRequest {
            scene: document.pristine.clone(),
            material: self.material,
            highlight,
            layout: view.layout,
            region,
            size: pixels(ui, area),
        };
        view.request(ui, request, texture.clone());

        let Some(drawn) = &view.drawn else { return };
        let painter = ui.painter_at(area);
        let screen_from_map = RectTransform::from_to(region, area);
        painter.image(
            drawn.texture.id(),
            screen_from_map.transform_rect(drawn.region),
            UNIT_SQUARE,
            Color32::WHITE,
        );
        if let Some(reading) = self.screen.reading()
            && reading.point.side == 0
            && reading.material == self.material
            && let Some(texel) = reading.texel
        {
            let at = screen_from_map * Vec2::from(texel.point.to_array()).to_pos2();
            painter.circle_stroke(at, 7.0, Stroke::new(4.0, Color32::BLACK));
            painter.circle_stroke(at, 7.0, Stroke::new(2.0, theme::WARNING));
        }
        let [width, height] = drawn.map_size;
        let details = format!("{}, {width} x {height}", texture.image.name);
        anchored(ui, area, Align2::LEFT_TOP, "map name", theme::card(), |ui| {
            one_line(ui, document.material_label(self.material).unwrap_or_default());
            one_line(ui, caption(details).weak());
        });
        anchored(ui, area, Align2::LEFT_BOTTOM, "map layout", Default::default(), |ui| {
            if toggle_button(ui, view.layout, "UV layout").clicked() {
                view.layout = !view.layout;
            }
        });
    }
}
