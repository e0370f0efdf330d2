//! The probe: arrows at the pointer, and a card of numbers.

use eframe::egui::{Align2, Color32, Grid, Painter, Pos2, Rect, RichText, Sense, Stroke, Ui, Vec2, emath, vec2};
use glam::Vec3;
use tangentry_scene::{Camera, degrees_between};

use super::theme::{self, AXES, TEXT, WEAK};
use super::widgets::{anchored, caption, chip, one_line};
use crate::camera::OrbitCamera;
use crate::picture::ProbeResult;

/// The length in points of a unit vector that lies across the view.
const ARROW: f32 = 64.0;

pub fn show(ui: &mut Ui, area: Rect, camera: &Camera, reading: Option<&ProbeResult>) {
    let Some(reading) = reading else {
        return chip(
            ui,
            area,
            Align2::LEFT_BOTTOM,
            "no probe",
            "Point at a surface to probe it",
        );
    };
    let surface = reading.surface;
    let vectors = [
        ("T", surface.tangent, AXES[0]),
        ("B", surface.bitangent, AXES[1]),
        ("N", surface.geometry_normal, AXES[2]),
        ("normal", surface.normal, Color32::WHITE),
    ];
    let [x, y] = reading
        .point
        .pixel
        .map(|pixel| (pixel as f32 + 0.5) / ui.pixels_per_point());
    let origin = area.min + vec2(x, y);
    let view_from_world = OrbitCamera::of(*camera).world_from_view().transpose();
    for (_, vector, color) in vectors {
        let seen = view_from_world * vector;
        arrow(&ui.painter_at(area), origin, vec2(seen.x, -seen.y) * ARROW, color);
    }

    let is_in_the_way = x < 340.0 && area.height() - y < 280.0;
    let corner = if is_in_the_way {
        Align2::LEFT_TOP
    } else {
        Align2::LEFT_BOTTOM
    };
    anchored(ui, area, corner, "probe", theme::card().inner_margin(12), |ui| {
        ui.set_width(236.0);
        ui.spacing_mut().interact_size.y = 16.0;
        one_line(ui, &reading.material_label);
        Grid::new("numbers")
            .min_row_height(16.0)
            .spacing([10.0, 2.0])
            .show(ui, |ui| {
                line(
                    ui,
                    "UV",
                    WEAK,
                    format!("{:7.4} {:7.4}", surface.uv.x, surface.uv.y),
                    None,
                );
                if let Some(texel) = reading.texel {
                    let [column, row] = texel.position;
                    let [red, green, blue, _] = texel.value.map(|value| value * texel.full_scale);
                    let decimals = if texel.full_scale > 1.0 { 0 } else { 3 };
                    let [r, g, b, _] = texel.value.map(|value| (value * 255.0).round() as u8);
                    line(ui, "texel", WEAK, format!("{column:7} {row:7}"), None);
                    let value = format!("{red:7.decimals$} {green:7.decimals$} {blue:7.decimals$}");
                    line(ui, "RGB", WEAK, value, Some(Color32::from_rgb(r, g, b)));
                }
                for (name, vector, color) in vectors {
                    // Adding zero takes the sign off a negative one.
                    let Vec3 { x, y, z } = (vector * 1e3).round() / 1e3 + 0.0;
                    line(ui, name, color, format!("{x:7.3} {y:7.3} {z:7.3}"), None);
                }
            });
        ui.label(caption(remark(reading)).weak());
    });
}

fn remark(reading: &ProbeResult) -> String {
    let surface = reading.surface;
    let tilt = degrees_between(surface.geometry_normal, surface.normal);
    let is_mirrored = surface.geometry_normal.cross(surface.tangent).dot(surface.bitangent) < 0.0;
    let frame = if is_mirrored { ", left-handed" } else { "" };
    format!("Tilted {tilt:.1}°, triangle {}{frame}", surface.triangle)
}

fn line(ui: &mut Ui, name: &str, color: Color32, numbers: String, sample_color: Option<Color32>) {
    ui.label(caption(name).color(color));
    ui.horizontal(|ui| {
        ui.label(RichText::new(numbers).monospace().color(TEXT));
        if let Some(color) = sample_color {
            let (square, _) = ui.allocate_exact_size(Vec2::splat(12.0), Sense::hover());
            ui.painter().rect_filled(square, 3, color);
        }
    });
    ui.end_row();
}

fn arrow(painter: &Painter, origin: Pos2, span: Vec2, color: Color32) {
    let tip = origin + span;
    let barb = span.normalized() * span.length().min(9.0);
    let barbs = [0.45, -0.45].map(|angle| tip - emath::Rot2::from_angle(angle) * barb);
    for stroke in [
        Stroke::new(4.5, Color32::from_black_alpha(150)),
        Stroke::new(2.0, color),
    ] {
        for end in [origin, barbs[0], barbs[1]] {
            painter.line_segment([end, tip], stroke);
        }
    }
}
