//! The camera and the environment.

use tangentry_scene::{Camera, Environment, Projection, Sky};
use toml::Value;

use super::colors::LinearColor;
use super::item::{Item, Parsed};
use super::keys::{Codec, Keys, keys};
use super::links;
use super::values::{
    Direction, FieldOfView, Margin, Name, NonNegative, Number, Optional, Point, Positive, Switch, number,
};
use super::writer::Writer;

pub const ENVIRONMENT: Keys<Environment> =
    keys! { sky: SkyCodec, intensity: NonNegative, light: Switch, rotation: Number, anchor: Name };

const CAMERA: Keys<Camera> = keys! {
    eye: Optional<Point>,
    target: Optional<Point>,
    up: Direction,
    azimuth: Number,
    elevation: Number,
    margin: Margin,
    fit: Name;
    "fov", "ortho"
};

/// The camera's table.
pub struct CameraTable;

impl Codec<Camera> for CameraTable {
    fn read(item: Item) -> Parsed<Camera> {
        let table = CAMERA.table(item)?;
        let mut camera = CAMERA.read(table, Camera::default())?;
        if let Some(fov) = FieldOfView::get(table, "fov")? {
            table.refuse(&["ortho"], "and `fov` are two different projections; keep one")?;
            camera.projection = Projection::Perspective { fov };
        } else if let Some(height) = Positive::get(table, "ortho")? {
            camera.projection = Projection::Orthographic { height };
        }
        if camera.eye.is_some() && camera.eye == camera.target {
            table.refuse(&["eye"], "is the same point as `target`; move one of them")?;
        }
        Ok(camera)
    }

    fn write(camera: &Camera, writer: &Writer) -> Value {
        let projection = match camera.projection {
            Projection::Perspective { fov } => ("fov", number(fov)),
            Projection::Orthographic { height } => ("ortho", number(height)),
        };
        CAMERA.write(vec![projection], camera, &Camera::default(), writer)
    }
}

/// `"studio"`, a colour, a path, or the paths of six faces.
struct SkyCodec;

impl Codec<Sky> for SkyCodec {
    fn read(item: Item) -> Parsed<Sky> {
        match (item.value().as_str(), item.elements()) {
            (Some("studio"), _) => Ok(Sky::Studio),
            (Some(path), _) if !path.starts_with('#') => links::sky(item),
            (_, Ok(faces)) if faces.iter().any(|face| face.value().is_str()) => {
                let faces = item.list(links::image)?.try_into();
                faces
                    .map(Sky::Faces)
                    .map_err(|_| item.expected("six faces: +X, -X, +Y, -Y, +Z and -Z"))
            }
            _ => LinearColor::read(item).map(Sky::Uniform),
        }
    }

    fn write(sky: &Sky, writer: &Writer) -> Value {
        match sky {
            Sky::Studio => "studio".into(),
            Sky::Uniform(color) => LinearColor::write(color, writer),
            Sky::Image(image) => writer.image(image),
            Sky::Faces(faces) => Value::Array(faces.iter().map(|face| writer.image(face)).collect()),
        }
    }
}
