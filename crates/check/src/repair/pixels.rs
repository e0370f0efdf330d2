//! The steps that change a map's pixels.

use glam::{Mat3, Vec3};
use tangentry_bake::{Basis, Layout, convert, pad};
use tangentry_maps::adjust::{self, Axis};
use tangentry_maps::height::{ToNormals, to_normals};
use tangentry_maps::{Depth, Edge, Image};
use tangentry_scene::{Mesh, NormalSpace, Scene};

use super::{Repair, Step, turned_picture};

impl Repair {
    /// `image` after every step, where `scene` has the meshes that wear it.
    pub(super) fn repaint(&self, mut image: Image, scene: &Scene) -> Image {
        let (packing, tangent) = (self.packing, NormalSpace::Tangent(self.green));
        for step in &self.steps {
            match step {
                Step::Uncurve(curve) => adjust::undo_curve(&mut image, *curve),
                Step::FlipBlue => adjust::flip(&mut image, packing, Axis::Z),
                Step::FromHeights(depth) => image = self.normals_of(&image, *depth),
                Step::FromObjectSpace(axes) => {
                    let (layout, normals) =
                        (self.layout(scene, Mesh::clone), exchanged(packing.unpack(&image).into_owned(), *axes));
                    image = convert(&normals, Basis::new(&layout, NormalSpace::Object), Basis::new(&layout, tangent));
                }
                Step::TurnPicture(turn) => image = turned_picture(image, *turn),
                Step::Turn(turns) => turns.apply(&mut image, packing),
                Step::Normalize => adjust::normalize(&mut image, packing),
                Step::ToMikkTSpace => {
                    let bare = |mesh: &Mesh| Mesh { tangents: Vec::new(), ..mesh.clone() };
                    let (stored, generated) = (self.layout(scene, Mesh::clone), self.layout(scene, bare));
                    image =
                        convert(&packing.unpack(&image), Basis::new(&stored, tangent), Basis::new(&generated, tangent));
                }
                Step::Pad(kept) => pad(&mut image, kept, None),
                Step::Tangents(_) | Step::PositiveStrength => {}
            }
        }
        image
    }

    fn normals_of(&self, heights: &Image, depth: f32) -> Image {
        let edges = tangentry_maps::evidence::tiles(heights).map(|tiles| if tiles { Edge::Wrap } else { Edge::Clamp });
        let bits = heights.depth().min(Depth::U16);
        to_normals(heights, &ToNormals { depth, edges, bits, green: self.green, ..ToNormals::default() })
    }

    /// The layout of the visible meshes that wear the map, each as `prepare` makes it.
    fn layout(&self, scene: &Scene, prepare: impl Fn(&Mesh) -> Mesh) -> Layout {
        let wearers = scene.visible().filter(|object| self.materials.contains(&object.material));
        let meshes = crate::inspect::gathered(wearers, |object| std::sync::Arc::as_ptr(&object.mesh));
        let meshes: Vec<_> = meshes.iter().map(|instances| prepare(&instances[0].mesh)).collect();
        let texture = scene.materials[self.materials[0]].relief.as_ref().map(|relief| &relief.texture);
        let (uv_set, image_from_uv) =
            texture.map(|texture| (texture.uv_set, texture.image_from_uv)).unwrap_or_default();
        Layout::new(&meshes, uv_set).transformed(image_from_uv)
    }
}

fn exchanged(mut normals: Image, axes: Mat3) -> Image {
    normals.change_rows(|_, [r, g, b, _]| {
        for ((r, g), b) in r.iter_mut().zip(g).zip(b) {
            [*r, *g, *b] = (axes * (Vec3::new(*r, *g, *b) - 0.5) + 0.5).to_array();
        }
    });
    normals
}
