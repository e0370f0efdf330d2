//! A normal map with the UV layout over it.

use std::collections::HashSet;
use std::sync::Arc;

use eframe::egui::{ColorImage, Rect};
use glam::{Affine2, Vec2, Vec3};
use tangentry_maps::{BitDepth, Image};
use tangentry_scene::{Scene, Texture};

use super::highlight::TINT;
use super::probe::texel_at;
use super::{Highlight, colors};
use crate::Error;

/// A rotated grid within a pixel.
const SAMPLES: [[f32; 2]; 4] = [[0.125, 0.375], [0.625, 0.125], [0.875, 0.625], [0.375, 0.875]];

/// A picture of part of one material's map.
#[derive(Clone)]
pub struct MapRequest {
    pub scene: Arc<Scene>,
    pub material: usize,
    pub highlight: Option<Arc<Highlight>>,
    pub layout: bool,
    /// What is in view, with the image as the unit square.
    pub region: Rect,
    /// In pixels.
    pub size: [usize; 2],
}

impl PartialEq for MapRequest {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.scene, &other.scene)
            && self.material == other.material
            && self.highlight == other.highlight
            && self.layout == other.layout
            && self.region == other.region
            && self.size == other.size
    }
}

impl MapRequest {
    /// The picture, and the size of the map.
    pub fn draw(&self, texture: &Texture) -> Result<(ColorImage, [usize; 2]), Error> {
        let image = texture.image.image()?;
        let [width, height] = self.size;
        let step = Vec2::new(self.region.width() / width as f32, self.region.height() / height as f32);
        let image_from_pixel =
            Affine2::from_scale_angle_translation(step, 0.0, Vec2::new(self.region.min.x, self.region.min.y));
        let [edges, marked] = self.trace(texture, image_from_pixel.inverse() * texture.image_from_uv);

        let picture = Image::from_fn(width, height, BitDepth::U8, |x, y| {
            let sample = |offset: [f32; 2]| {
                let point = image_from_pixel.transform_point2(Vec2::new(x as f32, y as f32) + Vec2::from(offset));
                let [column, row] = texel_at(&image, texture.sampler.wrapped(point));
                let is_inside = point.min_element() >= 0.0 && point.max_element() < 1.0;
                let color = Vec3::from_slice(&image.pixel(column, row));
                if is_inside { color } else { color * 0.12 + 0.05 }
            };
            let map = SAMPLES.map(sample).iter().sum::<Vec3>();
            let at = y * width + x;
            (map / 4.0)
                .lerp(Vec3::ONE, 0.5 * edges.coverage[at])
                .lerp(TINT, marked.coverage[at])
                .extend(1.0)
                .to_array()
        });
        Ok((colors::for_window(&picture), [image.width, image.height]))
    }

    /// The edges of every triangle that has the material, and of those among them that are highlighted.
    fn trace(&self, texture: &Texture, pixel_from_uv: Affine2) -> [Lines; 2] {
        let mut edges = Lines::new(self.size);
        let mut marked = Lines::new(self.size);
        let mut seen = HashSet::new();
        for (index, object) in self.scene.objects.iter().enumerate() {
            let Some(uvs) = object.mesh.uv_set(texture.uv_set) else {
                continue;
            };
            if object.hidden || object.material != self.material || !seen.insert(Arc::as_ptr(&object.mesh)) {
                continue;
            }
            let corners = |triangle: &[u32; 3]| {
                triangle.map(|vertex| pixel_from_uv.transform_point2(uvs[vertex as usize].into()))
            };
            let triangles = object.mesh.triangles();
            if self.layout {
                for triangle in triangles {
                    edges.add_triangle(corners(triangle));
                }
            }
            if let Some(highlight) = &self.highlight {
                for triangle in highlight.triangles_of(index) {
                    marked.add_triangle(corners(&triangles[triangle as usize]));
                }
            }
        }
        [edges, marked]
    }
}

/// How much of each pixel is covered by smooth lines one pixel wide.
struct Lines {
    size: [usize; 2],
    coverage: Vec<f32>,
}

impl Lines {
    fn new(size: [usize; 2]) -> Self {
        Self {
            size,
            coverage: vec![0.0; size[0] * size[1]],
        }
    }

    fn add_triangle(&mut self, [a, b, c]: [Vec2; 3]) {
        self.add(a, b);
        self.add(b, c);
        self.add(c, a);
    }

    /// Walks the line's longer axis within the picture, and divides each step between the two nearest pixels.
    fn add(&mut self, from: Vec2, to: Vec2) {
        let span = to - from;
        let (along, across) = if span.x.abs() >= span.y.abs() { (0, 1) } else { (1, 0) };
        let [first, last] = [from.min(to), from.max(to)].map(|end| (end[along].round() as usize).min(self.size[along]));
        for step in first..last {
            let offset = from[across] + (step as f32 + 0.5 - from[along]) * span[across] / span[along] - 0.5;
            let low = offset.floor();
            let fraction = offset - low;
            for (position, coverage) in [(low, 1.0 - fraction), (low + 1.0, fraction)] {
                if (0.0..self.size[across] as f32).contains(&position) {
                    let (x, y) = if along == 0 {
                        (step, position as usize)
                    } else {
                        (position as usize, step)
                    };
                    let pixel = &mut self.coverage[y * self.size[0] + x];
                    *pixel = pixel.max(coverage);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::{Color32, pos2};
    use tangentry_scene::{ImageSource, Object, Shape};

    use super::*;

    #[test]
    fn the_map_is_upright_and_the_layout_lies_on_its_uvs() {
        let map = Image::from_fn(2, 2, BitDepth::U8, |x, y| [x as f32, y as f32, 0.0]);
        let scene = Scene {
            objects: vec![Object::new(Shape::Quad.mesh(), 0)],
            ..Scene::default()
        };
        let region = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        let request = MapRequest {
            scene: scene.into(),
            material: 0,
            highlight: None,
            layout: true,
            region,
            size: [16, 16],
        };
        let (picture, size) = request.draw(&ImageSource::from_pixels("map", map).into()).unwrap();
        assert_eq!(
            (size, picture[(12, 4)], picture[(4, 12)]),
            ([2, 2], Color32::RED, Color32::GREEN)
        );
        assert_eq!(picture[(4, 4)], Color32::from_gray(128), "the quad's diagonal");
    }

    #[test]
    fn lines_far_outside_the_picture_are_clipped() {
        let mut lines = Lines::new([4, 4]);
        lines.add(Vec2::new(-1e30, 1e30), Vec2::new(f32::NAN, f32::INFINITY));
        lines.add(Vec2::new(-1e6, 1.5), Vec2::new(1e6, 1.5));
        assert_eq!(lines.coverage, [[0.0; 4], [1.0; 4], [0.0; 4], [0.0; 4]].concat());
    }
}
