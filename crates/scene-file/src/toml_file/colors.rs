//! Colours: written as people see them, and held as the numbers that lighting works on.

use glam::{Vec3, Vec4};
use tangentry_maps::{linear_to_srgb, srgb_to_linear};
use tangentry_scene::{Background, LightValues, color_from_hex};
use toml::Value;

use super::item::{Item, Parsed};
use super::keys::Codec;
use super::values::{broadcast, numbers};
use super::writer::Writer;

const RGB: &str = r##"a colour: "#ff8000", three numbers from 0 to 1, or one number for grey"##;

/// A colour may be brighter than white, but numbers above this were surely meant to run to 255.
const MAX_BRIGHTNESS: f32 = 16.0;

/// A colour, which has alpha only if the scene holds it.
pub struct Color;

impl Codec<Vec3> for Color {
    fn read(item: Item) -> Parsed<Vec3> {
        read_rgb(item, item.state.light_values.get()).ok_or_else(|| item.expected(RGB))
    }

    fn write(color: &Vec3, writer: &Writer) -> Value {
        write(color.extend(1.0), writer.light_values)
    }
}

impl Codec<Vec4> for Color {
    fn read(item: Item) -> Parsed<Vec4> {
        read(item, item.state.light_values.get()).ok_or_else(|| item.expected(RGB))
    }

    fn write(color: &Vec4, writer: &Writer) -> Value {
        write(*color, writer.light_values)
    }
}

/// A sky's colour. Like a sky's image it is held as linear light, which shading encodes if it works on gamma values.
pub struct LinearColor;

impl Codec<Vec3> for LinearColor {
    fn read(item: Item) -> Parsed<Vec3> {
        read_rgb(item, LightValues::Linear).ok_or_else(|| item.expected(RGB))
    }

    fn write(color: &Vec3, _: &Writer) -> Value {
        write(color.extend(1.0), LightValues::Linear)
    }
}

/// A colour that stays as it is written, or the name of another background.
pub struct BackgroundCodec;

impl Codec<Background> for BackgroundCodec {
    fn read(item: Item) -> Parsed<Background> {
        match (read_rgb(item, LightValues::Gamma), item.value().as_str()) {
            (Some(color), _) if color.max_element() <= 1.0 => Ok(Background::Color(color)),
            (_, Some("transparent")) => Ok(Background::Transparent),
            (_, Some("environment")) => Ok(Background::Environment),
            _ => Err(item.expected(format!(r#""environment", "transparent" or {RGB}"#))),
        }
    }

    fn write(background: &Background, _: &Writer) -> Value {
        match background {
            Background::Color(color) => write(color.extend(1.0), LightValues::Gamma),
            Background::Transparent => "transparent".into(),
            Background::Environment => "environment".into(),
        }
    }
}

fn read_rgb(item: Item, values: LightValues) -> Option<Vec3> {
    read(item, values).filter(|color| color.w == 1.0).map(Vec4::truncate)
}

fn read(item: Item, values: LightValues) -> Option<Vec4> {
    let written = match item.value().as_str() {
        Some(text) => color_from_hex(text)?,
        None => item
            .numbers()
            .map(Vec4::from)
            .or(broadcast(item).map(|rgb| Vec3::from(rgb).extend(1.0)))?,
    };
    let is_valid = written.min_element() >= 0.0 && written.max_element() <= MAX_BRIGHTNESS && written.w <= 1.0;
    is_valid.then(|| to_light_values(written, values))
}

/// The scene's numbers for a written colour.
fn to_light_values(written: Vec4, values: LightValues) -> Vec4 {
    match values {
        LightValues::Linear => written.truncate().map(srgb_to_linear).extend(written.w),
        LightValues::Gamma => written,
    }
}

/// The shortest spelling that is read back as `color`, or failing that the closest.
fn write(color: Vec4, values: LightValues) -> Value {
    let encoded = match values {
        LightValues::Linear => color.truncate().map(linear_to_srgb).extend(color.w),
        LightValues::Gamma => color,
    };
    let channels = if color.w == 1.0 { 3 } else { 4 };
    let quantized =
        |steps: f32| Some((encoded * steps).round() / steps).filter(|&short| to_light_values(short, values) == color);
    match (quantized(1000.0), quantized(255.0)) {
        (None, Some(bytes)) if bytes.max_element() <= 1.0 => {
            let bytes = bytes
                .to_array()
                .map(|channel| format!("{:02x}", (channel * 255.0).round() as u8));
            format!("#{}", bytes[..channels].concat()).into()
        }
        (short, _) => numbers(short.unwrap_or(encoded).to_array().into_iter().take(channels)),
    }
}
