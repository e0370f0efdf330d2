//! A document's animations, cameras and lights (`KHR_lights_punctual`).
//!
//! Their JSON is parsed here and only on demand, so a job that has no use for them neither waits for them nor
//! stumbles over them.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat4, Quat, Vec3, Vec4};
use tangentry_scene::rig::{
    Clip, Interpolation, Joint, Keyframes, ModelCamera, ModelLight, Node, Property, Rig, ScaleInheritance,
};
use tangentry_scene::{Falloff, Light, LightKind, Projection};

use super::json::{objects, parse_leniently};
use super::nodes::Tree;
use super::{Document, schema};
use crate::{Fault, Reader, Warning, damaged, item};

objects! {
    struct RigRoot { animations: Vec<Animation>, cameras: Vec<Camera>, nodes: Vec<Carrier>, extensions: Extensions }
    struct Animation { name: String, channels: Vec<Channel>, samplers: Vec<Sampler> }
    struct Channel { sampler: usize, target: Target }
    struct Target { node: Option<usize>, path: String }
    struct Sampler { input: usize, output: usize, interpolation: Option<String> }
    struct Carrier { camera: Option<usize>, extensions: Extensions }
    struct Camera { name: String, perspective: Option<Perspective>, orthographic: Option<Orthographic> }
    struct Perspective { yfov: f32 }
    struct Orthographic { ymag: f32 }
    struct Extensions {
        #[serde(rename = "KHR_lights_punctual")]
        punctual: Punctual,
    }
    struct Punctual { lights: Vec<PunctualLight>, light: Option<usize> }
    struct PunctualLight {
        #[serde(rename = "type")]
        kind: String,
        color: Option<[f32; 3]>,
        intensity: Option<f32>,
        spot: Spot,
    }
    struct Spot { inner_cone_angle: f32, outer_cone_angle: Option<f32> }
}

/// A document's rig, and what ties its meshes to that.
pub struct DocumentRig {
    pub rig: Arc<Rig>,
    /// For each node, the index of its first morph weight in the rig.
    pub first_weights: Vec<usize>,
}

/// `None` if the document has no animation, camera or light.
pub fn read(document: &Document, tree: &Tree, reader: &mut Reader) -> Result<Option<DocumentRig>, Fault> {
    let json: RigRoot = parse_leniently(document.json_text())?;
    let root = &document.root;
    let mut rig = Rig::default();
    let mut first_weights = Vec::new();
    for node in &root.nodes {
        rig.nodes.push(rig_node(node));
        first_weights.push(rig.weights.len());
        if let Some(mesh) = node.mesh.and_then(|mesh| root.meshes.get(mesh)) {
            let count = target_count(mesh);
            document.expand(count * size_of::<f32>())?;
            let defaults = node.weights.as_ref().unwrap_or(&mesh.weights).iter().copied();
            rig.weights.extend(defaults.chain(std::iter::repeat(0.0)).take(count));
        }
    }
    for &(node, parent) in &tree.order {
        rig.nodes[node].parent = parent;
        rig.order.push(node);
    }

    let mut tracks = TrackReader {
        document,
        first_weights: &first_weights,
        arrays: HashMap::new(),
    };
    for (index, animation) in json.animations.iter().enumerate() {
        let clip = tracks.clip(animation, reader).map_err(|fault| match fault {
            Fault::Damaged(cause) => damaged!("in animation {index}, {cause}"),
            other => other,
        })?;
        for (property, _) in &clip.tracks {
            if let Property::Translation(node) | Property::Rotation(node) | Property::Scale(node) = *property {
                rig.nodes[node].matrix = None;
            }
        }
        rig.clips.push(clip);
    }
    add_cameras_and_lights(&json, root, tree, &mut rig)?;
    Ok(rig.finish().map(|rig| DocumentRig { rig, first_weights }))
}

fn target_count(mesh: &schema::Mesh) -> usize {
    let counts = mesh.primitives.iter().map(|primitive| primitive.targets.len());
    counts.max().unwrap_or(0)
}

fn rig_node(node: &schema::Node) -> Node {
    let matrix = node.matrix.as_ref().map(Mat4::from_cols_array);
    // glTF forbids animating a node that has a matrix, but some exporters do, and engines take the matrix apart.
    let (scale, rotation, translation) = match matrix {
        Some(matrix) => matrix.to_scale_rotation_translation(),
        None => (
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, Quat::from_array),
            node.translation.into(),
        ),
    };
    Node {
        parent: None,
        translation,
        rotation: Vec4::from(rotation)
            .try_normalize()
            .map_or(Quat::IDENTITY, Quat::from_vec4),
        scale,
        matrix,
        inherits: ScaleInheritance::Matrix,
    }
}

struct TrackReader<'a> {
    document: &'a Document,
    first_weights: &'a [usize],
    /// The numbers of each accessor that has been read. Many samplers share their times.
    arrays: HashMap<usize, Arc<[f32]>>,
}

impl TrackReader<'_> {
    fn clip(&mut self, animation: &Animation, reader: &mut Reader) -> Result<Clip, Fault> {
        let root = &self.document.root;
        let mut tracks = Vec::new();
        for Channel { sampler, target } in &animation.channels {
            let Some(node) = target.node else {
                if target.path == "pointer" {
                    let name = "KHR_animation_pointer".into();
                    reader.warn(Warning::IgnoredExtension { name });
                }
                continue;
            };
            let mesh = item(&root.nodes, node, "node")?.mesh;
            let targets = mesh.and_then(|mesh| root.meshes.get(mesh)).map_or(0, target_count);
            let (property, width) = match target.path.as_str() {
                "translation" => (Property::Translation(node), 3),
                "rotation" => (Property::Rotation(node), 4),
                "scale" => (Property::Scale(node), 3),
                "weights" if targets > 0 => (Property::Weights(self.first_weights[node]), targets),
                _ => continue,
            };
            let keyframes = self.keyframes(item(&animation.samplers, *sampler, "sampler")?)?;
            let keyframes = keyframes.filter(|keyframes| keyframes.width() == width);
            let mismatch = || {
                damaged!(
                    "the times and values for the {} of node {node} do not match",
                    target.path
                )
            };
            tracks.push((property, keyframes.ok_or_else(mismatch)?));
        }
        Ok(Clip {
            name: animation.name.clone(),
            seconds: tracks.iter().map(|(_, keyframes)| keyframes.end()).fold(0.0, f32::max),
            tracks,
        })
    }

    fn keyframes(&mut self, sampler: &Sampler) -> Result<Option<Keyframes>, Fault> {
        let interpolation = match sampler.interpolation.as_deref() {
            None | Some("LINEAR") => Interpolation::Linear,
            Some("STEP") => Interpolation::Step,
            Some("CUBICSPLINE") => Interpolation::CubicSpline,
            Some(other) => return Err(damaged!("{other:?} is not an interpolation")),
        };
        let times = self.array(sampler.input)?;
        Ok(Keyframes::new(times, self.array(sampler.output)?, interpolation))
    }

    fn array(&mut self, index: usize) -> Result<Arc<[f32]>, Fault> {
        if let Some(known) = self.arrays.get(&index) {
            return Ok(known.clone());
        }
        let accessor = self.document.accessor(index)?;
        let width = accessor.element_type.width;
        self.document.expand(accessor.count * width * size_of::<f32>())?;
        let numbers = match width {
            1 => accessor.floats::<1>(None).into_flattened(),
            3 => accessor.floats::<3>(None).into_flattened(),
            4 => accessor.floats::<4>(None).into_flattened(),
            _ => return Err(damaged!("accessor {index} has {width} numbers for each keyframe")),
        };
        if !numbers.iter().all(|number| number.is_finite()) {
            return Err(damaged!("accessor {index} has a keyframe that is not a finite number"));
        }
        Ok(self.arrays.entry(index).or_insert(numbers.into()).clone())
    }
}

/// Adds those on the nodes of the default scene. Cameras keep the order of the file's list.
fn add_cameras_and_lights(json: &RigRoot, root: &schema::Root, tree: &Tree, rig: &mut Rig) -> Result<(), Fault> {
    let mut cameras = Vec::new();
    for &(node, hidden) in &tree.shown {
        let carrier = item(&json.nodes, node, "node")?;
        let joint = Joint {
            node,
            node_from_local: Mat4::IDENTITY,
        };
        if let Some(index) = carrier.camera {
            cameras.push((index, joint));
        }
        if let Some(index) = carrier.extensions.punctual.light.filter(|_| !hidden) {
            let light = light(item(&json.extensions.punctual.lights, index, "light")?)?;
            rig.lights.push(ModelLight { joint, light });
        }
    }
    cameras.sort_by_key(|&(index, _)| index);
    for (index, joint) in cameras {
        let camera = item(&json.cameras, index, "camera")?;
        let projection = match (&camera.perspective, &camera.orthographic) {
            (Some(Perspective { yfov }), _) => Projection::Perspective { fov: yfov.to_degrees() },
            (None, Some(Orthographic { ymag })) => Projection::Orthographic {
                height: 2.0 * ymag.abs(),
            },
            (None, None) => return Err(damaged!("camera {index} has no projection")),
        };
        let node_name = &root.nodes[joint.node].name;
        rig.cameras.push(ModelCamera {
            name: if node_name.is_empty() { &camera.name } else { node_name }.clone(),
            joint,
            projection,
        });
    }
    Ok(())
}

fn light(source: &PunctualLight) -> Result<Light, Fault> {
    /// The extension's default.
    const OUTER_DEGREES: f32 = 45.0;
    let position = Vec3::ZERO;
    let direction = Vec3::NEG_Z;
    let kind = match source.kind.as_str() {
        "directional" => LightKind::Directional { direction },
        "point" => LightKind::Point { position },
        "spot" => LightKind::Spot {
            position,
            direction,
            inner_angle: source.spot.inner_cone_angle.to_degrees(),
            outer_angle: source.spot.outer_cone_angle.map_or(OUTER_DEGREES, f32::to_degrees),
        },
        other => return Err(damaged!("{other:?} is not a type of light")),
    };
    let color = source.color.map_or(Vec3::ONE, Vec3::from);
    Ok(Light {
        diffuse: color,
        specular: color,
        intensity: source.intensity.unwrap_or(1.0),
        falloff: if source.kind == "directional" {
            Falloff::None
        } else {
            Falloff::InverseSquare
        },
        ..kind.into()
    })
}
