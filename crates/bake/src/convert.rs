//! A normal map from one space, or one set of tangents, to another.

use glam::{Vec2, Vec3};
use tangentry_lanes::{Scalar, V3};
use tangentry_maps::Image;
use tangentry_scene::NormalSpace;
use tangentry_shading::Frame;

use crate::owners::{Owners, Repeat};
use crate::vectors::{texel_signs, to_channel};
use crate::{Layout, pad};

/// What the vectors of a normal map are measured against.
#[derive(Clone, Copy, Debug)]
pub struct Basis<'a> {
    /// The triangles, with their tangents.
    pub layout: &'a Layout,
    /// Object space, or those tangents.
    pub space: NormalSpace,
}

impl<'a> Basis<'a> {
    /// A layout's own frames, or its object space.
    pub fn new(layout: &'a Layout, space: NormalSpace) -> Self {
        Self { layout, space }
    }

    /// The frame at a point of the picture, in one repeat of a face.
    fn frame(&self, repeat: &Repeat, point: Vec2) -> Frame<Scalar> {
        if self.space == NormalSpace::Object {
            return Frame::axes(Scalar(0.0));
        }
        let face = &self.layout.faces[repeat.face];
        let weights = face.weights((point + repeat.origin).to_array().map(Scalar));
        self.layout.decoder(repeat.face).frame(&face.frames, weights)
    }

    fn decode(&self, repeat: &Repeat, point: Vec2, texel: Vec3) -> V3<Scalar> {
        let frame = self.frame(repeat, point);
        let texel = (texel * texel_signs(self.space)).to_array().into();
        match self.space {
            NormalSpace::Tangent(_) => self.layout.decoder(repeat.face).normal(frame, texel),
            NormalSpace::Object => frame.decode(texel),
        }
    }

    /// The texel for a normal, at a strength of 1.
    fn encode(&self, repeat: &Repeat, point: Vec2, normal: V3<Scalar>) -> Vec3 {
        Vec3::from_array(self.frame(repeat, point).encode(normal).into()) * texel_signs(self.space)
    }
}

/// The map that gives the same normals under `to` as `map` gives under `from`.
///
/// `map` holds x, y and z in its first three channels. The result has its size, depth and alpha, and is padded
/// throughout. Two layouts must be of the same triangles in the same order; only their frames and the cuts through
/// their quads may differ.
///
/// ```
/// use tangentry_bake::{Basis, Layout, convert};
/// use tangentry_maps::{BitDepth, Green, Image};
/// use tangentry_scene::{NormalSpace, Shape};
///
/// let layout = Layout::new([&Shape::Sphere.mesh()], 0);
/// let flat = Image::from_fn(64, 64, BitDepth::U16, |_, _| [0.5, 0.5, 1.0]);
/// let tangent = Basis::new(&layout, NormalSpace::Tangent(Green::Up));
/// let in_object_space = convert(&flat, tangent, Basis::new(&layout, NormalSpace::Object));
/// assert!(in_object_space.pixel(32, 0)[1] > 0.99, "the top row points up");
/// ```
///
/// # Panics
/// If the layouts differ in their number of triangles.
pub fn convert(map: &Image, from: Basis, to: Basis) -> Image {
    assert_eq!(
        from.layout.faces.len(),
        to.layout.faces.len(),
        "both layouts must be of the same triangles"
    );
    let size = [map.width, map.height];
    let depth = map.depth();
    let owners = Owners::new(&from.layout.faces, size);
    let is_cut_alike = (from.layout.faces.iter().zip(&to.layout.faces)).all(|(old, new)| old.uvs == new.uvs);
    let recut = (!is_cut_alike).then(|| Owners::new(&to.layout.faces, size));
    let mut converted = Image::from_rows(map.width, map.height, 3, depth, |y, row| {
        map.read_row(y, row);
        let owned = (0..map.width).filter_map(|x| Some((x, owners.of(y * map.width + x)?)));
        for (x, repeat) in owned {
            let new_repeat = recut.as_ref().and_then(|owners| owners.of(y * map.width + x));
            let point = (Vec2::new(x as f32, y as f32) + 0.5) / Vec2::from(size.map(|side| side as f32));
            let normal = from.decode(repeat, point, Vec3::new(row[0][x], row[1][x], row[2][x]) * 2.0 - 1.0);
            let texel = to.encode(new_repeat.unwrap_or(repeat), point, normal);
            for axis in 0..3 {
                row[axis][x] = to_channel(texel[axis], depth);
            }
        }
    });
    pad(&mut converted, &owners.coverage(), None);
    if map.has_alpha() {
        with_alpha_of(map, &converted)
    } else {
        converted
    }
}

fn with_alpha_of(source: &Image, colors: &Image) -> Image {
    Image::from_rows(source.width, source.height, 4, source.depth(), |y, row| {
        source.read_row(y, row);
        let alpha = std::mem::take(&mut row[3]);
        colors.read_row(y, row);
        row[3] = alpha;
    })
}
