//! An FBX file's takes, skins, blend shapes, cameras and lights.
//!
//! FBX animates Euler angles about pivots, in layers, along Bézier curves. ufbx bakes that to linear keyframes.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat3, Mat4, Quat, Vec3};
use tangentry_scene::rig::{
    Attribute, Clip, Deformer, Influences, Interpolation, Joint, Keyframes, ModelCamera, ModelLight, MorphTarget,
    Mount, Node, Property, Rig, Rigging, ScaleInheritance, Skin,
};
use tangentry_scene::{Falloff, Light, LightKind, Projection};

use super::load::allocator;
use super::{matrix, vector};
use crate::{Fault, Reader, damaged};

/// Keyframes in a second of a curve that is not straight. A file that is already sampled keeps its own.
const BAKED_KEYS_PER_SECOND: f64 = 60.0;
/// Between two of the file's keyframes: enough for that rate over ten seconds.
const MAX_BAKED_SEGMENTS: usize = 600;

/// A file's rig, and what ties its meshes to that.
pub struct FileRig {
    rig: Arc<Rig>,
    /// For each mesh, the index of its first morph weight in the rig.
    first_weights: Vec<usize>,
    deformers: HashMap<u32, Arc<Deformer>>,
}

/// The blend channels of a mesh, in the order of its morph targets. Each in-between shape is a target of its own.
fn blend_channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|blend| &blend.channels)
}

fn index_of(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

fn quaternion(value: ufbx::Quat) -> Quat {
    let xyzw = glam::DVec4::new(value.x, value.y, value.z, value.w).as_vec4();
    xyzw.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

impl FileRig {
    /// `None` if the file has no animation, camera or light. `file_bytes` bounds the memory for baking.
    pub fn read(source: &ufbx::Scene, file_bytes: usize, reader: &Reader) -> Result<Option<Self>, Fault> {
        let mut rig = Rig {
            nodes: source.nodes.iter().map(|node| rig_node(node)).collect(),
            // ufbx lists parents before their children.
            order: (0..source.nodes.len()).collect(),
            ..Rig::default()
        };
        let mut first_weights = Vec::new();
        let mut channels = Vec::new();
        for mesh in &source.meshes {
            first_weights.push(rig.weights.len());
            for channel in blend_channels(mesh) {
                channels.push((rig.weights.len(), channel));
                let defaults = channel.keyframes.iter().map(|shape| shape.effective_weight as f32);
                rig.weights.extend(defaults);
            }
        }
        for stack in &source.anim_stacks {
            reader.context.progress.check()?;
            let clip = clip(source, stack, &channels, file_bytes)?;
            // Most exporters write a take whether or not anything is animated.
            if !clip.tracks.is_empty() {
                rig.clips.push(clip);
            }
        }
        let metres_per_unit = vector(source.root_node.local_transform.scale).abs().max_element();
        for node in &source.nodes {
            let camera = node.camera.as_deref();
            rig.cameras
                .extend(camera.map(|camera| model_camera(node, camera, metres_per_unit)));
            let light = node.light.as_deref().filter(|light| light.cast_light && node.visible);
            rig.lights.extend(light.map(|light| model_light(node, light)));
        }
        Ok(rig.finish().map(|rig| Self {
            rig,
            first_weights,
            deformers: HashMap::new(),
        }))
    }

    /// How the rig moves the objects of a node.
    pub fn rigging(&mut self, node: &ufbx::Node, mesh: &ufbx::Mesh) -> Arc<Rigging> {
        let joint = Joint {
            node: index_of(node),
            node_from_local: matrix(&node.geometry_to_node),
        };
        let id = mesh.element.typed_id;
        let bends = super::mesh::is_deformed(mesh) && !self.rig.clips.is_empty();
        let known = self.deformers.entry(id);
        Arc::new(Rigging {
            mount: Mount {
                rig: self.rig.clone(),
                world_from_model: Mat4::IDENTITY,
                joint,
            },
            deformer: bends.then(|| known.or_insert_with(|| Arc::new(deformer(mesh, joint))).clone()),
            first_weight: self.first_weights[id as usize],
        })
    }
}

fn rig_node(node: &ufbx::Node) -> Node {
    let local = &node.local_transform;
    Node {
        parent: node.parent.as_deref().map(index_of),
        translation: vector(local.translation),
        rotation: quaternion(local.rotation),
        scale: vector(local.scale),
        matrix: None,
        inherits: match node.inherit_mode {
            ufbx::InheritMode::Normal => ScaleInheritance::Matrix,
            _ => ScaleInheritance::Compensated(node.inherit_scale_node.as_deref().map(index_of)),
        },
    }
}

/// `channels` are the blend channels, each with the index of its first weight in the rig.
fn clip(
    source: &ufbx::Scene,
    stack: &ufbx::AnimStack,
    channels: &[(usize, &ufbx::BlendChannel)],
    file_bytes: usize,
) -> Result<Clip, Fault> {
    let name = stack.element.name.to_string();
    let options = ufbx::BakeOpts {
        temp_allocator: allocator(file_bytes),
        result_allocator: allocator(file_bytes),
        trim_start_time: true,
        resample_rate: BAKED_KEYS_PER_SECOND,
        max_keyframe_segments: MAX_BAKED_SEGMENTS,
        ..Default::default()
    };
    let baked = ufbx::bake_anim(source, &stack.anim, options)
        .map_err(|error| damaged!("the take {name:?} cannot be read ({})", &*error.description))?;

    let mut tracks = Vec::new();
    let mut add = |property, keyframes: Option<Keyframes>| tracks.extend(keyframes.map(|keys| (property, keys)));
    let vectors = |keys: &[ufbx::BakedVec3]| linear(keys.iter().map(|key| (key.time, vector(key.value).to_array())));
    for baked in baked.nodes.iter() {
        let node = baked.typed_id as usize;
        let rotations = baked.rotation_keys.iter();
        let rotations = rotations.map(|key| (key.time, quaternion(key.value).to_array()));
        add(Property::Translation(node), vectors(&baked.translation_keys));
        add(Property::Rotation(node), linear(rotations));
        add(Property::Scale(node), vectors(&baked.scale_keys));
    }
    let mut percentages = HashMap::new();
    for element in baked.elements.iter() {
        let property = element.props.iter().find(|property| &*property.name == "DeformPercent");
        percentages.extend(property.map(|property| (element.element_id, &property.keys)));
    }
    for &(first_weight, channel) in channels {
        if let Some(keys) = percentages.get(&channel.element.element_id) {
            add(Property::Weights(first_weight), shape_weights(channel, keys));
        }
    }

    let last_key = tracks.iter().map(|(_, keys)| keys.end()).fold(0.0, f32::max);
    let stated = baked.playback_duration as f32;
    Ok(Clip {
        name,
        seconds: if stated > 0.0 { stated } else { last_key },
        tracks,
    })
}

fn linear<V: IntoIterator<Item = f32>>(keys: impl Iterator<Item = (f64, V)>) -> Option<Keyframes> {
    let mut times = Vec::new();
    let mut values = Vec::new();
    for (time, value) in keys {
        times.push(time as f32);
        values.extend(value);
    }
    Keyframes::new(times.into(), values.into(), Interpolation::Linear)
}

/// The weight of each shape of a channel, from keyframes of the channel's own weight in percent.
fn shape_weights(channel: &ufbx::BlendChannel, percentages: &[ufbx::BakedVec3]) -> Option<Keyframes> {
    // The channel's weights at which each shape is reached in full, and 0, at which the mesh has none of them.
    let mut stops: Vec<_> = channel.keyframes.iter().map(|shape| shape.target_weight).collect();
    stops.push(0.0);
    let mut order: Vec<usize> = (0..stops.len()).collect();
    order.sort_by(|&a, &b| stops[a].total_cmp(&stops[b]));

    let mut keys: Vec<_> = percentages.iter().map(|key| (key.time, key.value.x / 100.0)).collect();
    // The shapes' weights turn a corner wherever the channel passes a stop.
    let mut corners = Vec::new();
    for (&(start, from), &(end, to)) in keys.iter().zip(keys.iter().skip(1)) {
        for &stop in stops.iter().filter(|&&stop| (from - stop) * (to - stop) < 0.0) {
            corners.push((start + (end - start) * (stop - from) / (to - from), stop));
        }
    }
    keys.extend(corners);
    keys.sort_by(|a, b| a.0.total_cmp(&b.0));

    let weights_at = |weight: f64| {
        let mut weights = vec![0.0; stops.len()];
        // Beyond the outer stops, the nearest two are extrapolated.
        let mut spans = order.windows(2).filter(|pair| stops[pair[0]] < stops[pair[1]]);
        let last = spans.clone().next_back();
        if let Some(&[below, above]) = spans.find(|pair| weight <= stops[pair[1]]).or(last) {
            let fraction = ((weight - stops[below]) / (stops[above] - stops[below])) as f32;
            weights[below] = 1.0 - fraction;
            weights[above] = fraction;
        }
        weights.pop();
        weights
    };
    linear(keys.into_iter().map(|(time, weight)| (time, weights_at(weight))))
}

/// What bends a mesh whose geometry is at `origin`. It counts the mesh's control points.
fn deformer(mesh: &ufbx::Mesh, origin: Joint) -> Deformer {
    let target = |shape: &ufbx::BlendShape| {
        let offsets = |offsets: &[ufbx::Vec3]| {
            let points = shape.offset_vertices.iter().copied();
            points
                .zip(offsets.iter().map(|&offset| vector(offset).extend(0.0)))
                .collect()
        };
        MorphTarget(vec![
            (Attribute::Position, offsets(&shape.position_offsets)),
            (Attribute::Normal, offsets(&shape.normal_offsets)),
        ])
    };
    let shapes = blend_channels(mesh).flat_map(|channel| channel.keyframes.iter());
    let mut deformer = Deformer {
        vertex_count: mesh.vertices.len(),
        targets: shapes.map(|keyframe| target(&keyframe.shape)).collect(),
        ..Deformer::default()
    };
    if let Some(skin) = mesh.skin_deformers.first() {
        let joint = |cluster: &ufbx::SkinCluster| {
            cluster.bone_node.as_deref().map_or(origin, |bone| Joint {
                node: index_of(bone),
                node_from_local: matrix(&cluster.geometry_to_bone),
            })
        };
        let joints = skin.clusters.iter().map(|cluster| joint(cluster)).collect();
        deformer.skin = Some(Arc::new(Skin { origin, joints }));
        deformer.influences = influences(skin);
    }
    deformer
}

fn influences(skin: &ufbx::SkinDeformer) -> Influences {
    let mut influences = Influences::default();
    for vertex in skin.vertices.iter() {
        let weights = skin.weights.iter().skip(vertex.weight_begin as usize);
        let weights = weights.take(vertex.num_weights as usize);
        let with_bones = weights.filter(|weight| skin.clusters[weight.cluster_index as usize].bone_node.is_some());
        influences.push(with_bones.map(|weight| (weight.cluster_index, weight.weight as f32)));
    }
    influences
}

fn model_camera(node: &ufbx::Node, camera: &ufbx::Camera, metres_per_unit: f32) -> ModelCamera {
    // An FBX camera looks along +X, with +Y up.
    let node_from_camera = Mat3::from_cols(Vec3::Z, Vec3::Y, Vec3::NEG_X);
    ModelCamera {
        name: node.element.name.to_string(),
        joint: Joint {
            node: index_of(node),
            node_from_local: Mat4::from_mat3(node_from_camera),
        },
        projection: match camera.projection_mode {
            ufbx::ProjectionMode::Perspective => Projection::Perspective {
                fov: camera.field_of_view_deg.y as f32,
            },
            ufbx::ProjectionMode::Orthographic => Projection::Orthographic {
                height: camera.orthographic_size.y as f32 * metres_per_unit,
            },
        },
    }
}

fn model_light(node: &ufbx::Node, source: &ufbx::Light) -> ModelLight {
    let position = Vec3::ZERO;
    let direction = Vec3::NEG_Z;
    let kind = match source.type_ {
        ufbx::LightType::Directional => LightKind::Directional { direction },
        // FBX states the angle across the whole cone.
        ufbx::LightType::Spot => LightKind::Spot {
            position,
            direction,
            inner_angle: source.inner_angle as f32 / 2.0,
            outer_angle: source.outer_angle as f32 / 2.0,
        },
        ufbx::LightType::Point | ufbx::LightType::Area | ufbx::LightType::Volume => LightKind::Point { position },
    };
    let decays = source.decay != ufbx::LightDecay::None && source.type_ != ufbx::LightType::Directional;
    let aim = Quat::from_rotation_arc(direction, vector(source.local_direction).normalize_or(Vec3::NEG_Y));
    ModelLight {
        joint: Joint {
            node: index_of(node),
            node_from_local: Mat4::from_quat(aim),
        },
        light: Light {
            diffuse: vector(source.color),
            specular: vector(source.color),
            intensity: source.intensity as f32,
            falloff: if decays { Falloff::InverseSquare } else { Falloff::None },
            ..kind.into()
        },
    }
}
