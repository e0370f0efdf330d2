//! A model's own normal maps, from object space to tangent space or back, or from one engine to another.

use std::borrow::Cow;
use std::sync::Arc;

use tangentry_bake::{Basis, Layout, Options, Space, TextureSet, convert};
use tangentry_check::object_space_axes;
use tangentry_maps::adjust::exchange_axes;
use tangentry_maps::profile::Profile;
use tangentry_maps::{BitDepth, Green, Image, Target};
use tangentry_scene::glam::{Mat3, Mat4};
use tangentry_scene::{EngineFrames, MapUse, NormalSpace, Object, Relief, Scene, SourceFormat};

use super::BakeJob;
use super::from_engine::Origin;
use crate::{Error, memory};

/// How much better one reading of a map must agree with the mesh than the other to settle its space.
const CLEAR_LEAD: f32 = 0.1;

/// One normal map, with all that uses it.
pub(super) struct NormalMap<'a> {
    relief: &'a Relief,
    pub materials: Vec<usize>,
    /// At least one, and each has the map's UVs.
    pub objects: Vec<usize>,
}

/// The conversion of each normal map of a scene.
pub(super) struct Conversion<'a> {
    job: &'a BakeJob,
    scene: &'a Scene,
    /// The same scene as the target will have it.
    destination: &'a Scene,
    pub maps: Vec<NormalMap<'a>>,
    /// The job's options. Unless they state the space to convert to, the first map settles that.
    options: Options,
}

impl<'a> Conversion<'a> {
    pub fn new(
        job: &'a BakeJob,
        mut options: Options,
        scene: &'a Scene,
        destination: &'a Scene,
    ) -> Result<Self, Error> {
        if options.preset.is_some() || !options.maps.is_empty() || !job.cages.is_empty() {
            return Err(Error::NoHighMesh(job.low_names()));
        }
        let maps = normal_maps(scene);
        if maps.is_empty() {
            return Err(Error::NothingToBake(job.low_names()));
        }
        if job.from_engine.is_some() {
            options.space.get_or_insert(Space::Tangent);
        }
        Ok(Self {
            job,
            scene,
            destination,
            maps,
            options,
        })
    }

    pub fn texture_sets(&self) -> Vec<TextureSet> {
        let texture_set = |map: &NormalMap| TextureSet {
            material: Some(map.materials[0]),
            tile: None,
        };
        self.maps.iter().map(texture_set).collect()
    }

    /// The space of the results.
    pub fn space(&self) -> NormalSpace {
        self.options.normal_space()
    }

    /// Converts one map. `bit_depth` gives the result's depth for the map's own.
    pub fn convert(&mut self, index: usize, bit_depth: impl Fn(BitDepth) -> BitDepth) -> Result<Image, Error> {
        let relief = &self.maps[index].relief;
        let (image, declared) = relief.normals()?;
        let depth = bit_depth(image.depth());
        let working_depth = depth.max(image.depth());
        // The map at that depth, its conversion, and the triangle of each texel with the room to find that.
        let bytes = 2 * memory::image([image.width, image.height], working_depth.max(BitDepth::U16));
        let _memory = relief.texture.image.reserve(bytes + image.width * image.height * 8)?;
        let image = image.to_depth(working_depth);
        let stated = self.job.from.map(NormalSpace::from);
        let converted = match (self.job.from_engine, stated.unwrap_or(declared)) {
            (Some(engine), NormalSpace::Tangent(green)) => self.out_of_engine(&self.maps[index], &image, engine, green),
            _ => self.in_other_space(index, &image, declared)?,
        };
        Ok(converted.to_depth(depth).into_owned())
    }

    fn out_of_engine(&self, map: &NormalMap, image: &Image, engine: Target, mut green: Green) -> Image {
        let scene = self.scene;
        let origin = Origin { engine, scene };
        if self.job.from.is_none() {
            green = origin.green_of(map, green);
        }
        if self.space() == NormalSpace::Object {
            let spaces = [NormalSpace::Tangent(green), NormalSpace::Object];
            map.between_spaces(scene, image, spaces, &engine.profile())
        } else {
            origin.moved(map, image, green, self.destination, &self.options)
        }
    }

    /// The image with its axes exchanged for the mesh's own, if it is an object-space map on others.
    fn on_mesh_axes<'i>(&self, map: &NormalMap, image: &'i Image) -> Cow<'i, Image> {
        let mut image = Cow::Borrowed(image);
        let may_be_object = self
            .job
            .from
            .is_none_or(|from| NormalSpace::from(from) == NormalSpace::Object);
        if may_be_object
            && let Some(mesh_from_map) = object_space_axes(self.scene, map.relief, &image)
            && mesh_from_map != Mat3::IDENTITY
        {
            exchange_axes(image.to_mut(), mesh_from_map.to_cols_array_2d());
        }
        image
    }

    fn in_other_space(&mut self, index: usize, image: &Image, declared: NormalSpace) -> Result<Image, Error> {
        let map = &self.maps[index];
        let image = &*self.on_mesh_axes(map, image);
        let from = match self.job.from {
            Some(stated) => stated.into(),
            None => map.space(self.scene, image, declared, self.options.space),
        };
        let (other, scene) = if from == NormalSpace::Object {
            (Space::Tangent, self.destination)
        } else {
            (Space::Object, self.scene)
        };
        let space = *self.options.space.get_or_insert(other);
        if space != other {
            return Err(Error::AlreadyInSpace {
                image: map.relief.texture.image.name.clone(),
                space,
            });
        }
        Ok(map.between_spaces(scene, image, [from, self.space()], &self.options.profile()))
    }
}

fn normal_maps(scene: &Scene) -> Vec<NormalMap<'_>> {
    let mut maps = Vec::<NormalMap>::new();
    for relief in scene.materials.iter().flat_map(|material| &material.relief) {
        let is_same = |other: &Relief| Arc::ptr_eq(&other.texture.image, &relief.texture.image) && other == relief;
        if maps.iter().any(|map| is_same(map.relief)) {
            continue;
        }
        let has_it = |&material: &usize| scene.materials[material].relief.as_ref().is_some_and(is_same);
        let shows_it = |object: &Object| {
            !object.hidden && has_it(&object.material) && object.mesh.uv_set(relief.texture.uv_set).is_some()
        };
        let objects: Vec<_> = (0..scene.objects.len())
            .filter(|&object| shows_it(&scene.objects[object]))
            .collect();
        if !objects.is_empty() {
            maps.push(NormalMap {
                relief,
                materials: (0..scene.materials.len()).filter(has_it).collect(),
                objects,
            });
        }
    }
    maps
}

impl NormalMap<'_> {
    /// How its materials lay it, with green left to the [`Basis`].
    pub fn usage(&self) -> MapUse {
        MapUse {
            green: Green::Up,
            ..MapUse::new(self.relief, &Target::Gltf.profile(), SourceFormat::Other)
        }
    }

    /// Its triangles in the picture, with the frames that an engine gives them where `placement` puts each object.
    pub fn layout(&self, scene: &Scene, usage: MapUse, profile: &Profile, placement: fn(&Object) -> Mat4) -> Layout {
        let frames = |&index: &usize| {
            let object = &scene.objects[index];
            EngineFrames::of_mesh(&object.mesh, object.format, placement(object), usage, profile)
        };
        Layout::of_frames(self.objects.iter().filter_map(frames)).transformed(self.relief.texture.image_from_uv)
    }

    /// The map's space by its pixels. Where they cannot tell, as on a sheet that faces +Z, it is the one that is not
    /// `wanted`, or else the one that the model declares.
    fn space(&self, scene: &Scene, image: &Image, declared: NormalSpace, wanted: Option<Space>) -> NormalSpace {
        let layout = self.layout(scene, self.usage(), &Target::Gltf.profile(), |_| Mat4::IDENTITY);
        let [as_tangent, as_object] = layout.agreement(image);
        let is_object = match wanted {
            _ if (as_object - as_tangent).abs() > CLEAR_LEAD => as_object > as_tangent,
            Some(wanted) => wanted == Space::Tangent,
            None => declared == NormalSpace::Object,
        };
        match declared {
            _ if is_object => NormalSpace::Object,
            NormalSpace::Object => NormalSpace::Tangent(Green::Up),
            tangent => tangent,
        }
    }

    /// The map in the other space. A tangent-space map's strength is allowed for.
    fn between_spaces(&self, scene: &Scene, image: &Image, [from, to]: [NormalSpace; 2], profile: &Profile) -> Image {
        let layout = self.layout(scene, self.usage(), profile, |_| Mat4::IDENTITY);
        convert(image, Basis::new(&layout, from), Basis::new(&layout, to))
    }
}
