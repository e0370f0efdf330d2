//! Changes to make to a model as it is written again.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use tangentry_maps::{Green, Target};
use tangentry_scene::{
    Channel, ImageSource, Material, Mesh, MeshImport, Relief, ReliefKind, Scene, SourceFormat, TangentRecipe, Texture,
};
use tangentry_tangents::Method;

use crate::classic::deactivate_colors_under_texture;
use crate::retangent::NewTangents;
use crate::{Format, Output};

/// Changes to a [`Model`](crate::Model). Materials and objects are named by their indices in its scene.
#[derive(Clone, Debug, Default)]
pub struct Edits {
    /// Changes to normal maps, made in order.
    pub reliefs: Vec<ReliefEdit>,
    /// New maps, put in after those changes.
    pub maps: Vec<MapEdit>,
    /// Changes to the tangents of single objects. Instances of one mesh change together.
    pub tangents: Vec<(usize, TangentEdit)>,
    /// A change to the tangents of every other mesh, including those that no scene shows.
    pub all_tangents: Option<TangentEdit>,
    /// Whether an OBJ gets the very triangles and normals that the scene has, as a glTF always does.
    pub triangulate: bool,
    /// Objects to leave out, with the materials that only they use.
    pub omitted: Vec<usize>,
    /// Whether a conversion to glTF stores its geometry with `EXT_meshopt_compression`. It needs the feature `meshopt`.
    pub compress: bool,
    /// Objects whose meshes `all_tangents` leaves as they are.
    pub keep_tangents: Vec<usize>,
    /// The engine whose own tangents new ones are to be.
    pub target: Target,
    /// A UV set for new tangents to follow, in place of each normal map's picture.
    pub tangent_uv_set: Option<usize>,
}

/// A change to one material's normal slot. Other users of its old image keep that.
#[derive(Clone, Debug, Default)]
pub struct ReliefEdit {
    /// The material.
    pub material: usize,
    /// A tangent-space map to replace the old one, with its UV set, transform and sampler. Its pixels are written as
    /// they are; one that is not a file yet is embedded, or saved beside the output under a name made from its own.
    pub image: Option<Arc<ImageSource>>,
    /// A new strength: glTF's `normalTexture.scale`, or MTL's `-bm`.
    pub strength: Option<f32>,
}

/// A new map for one slot of a material. Nothing of the old one stays, neither its transform nor its strength.
#[derive(Clone, Debug)]
pub struct MapEdit {
    /// The material.
    pub material: usize,
    /// The slot.
    pub slot: MapSlot,
    /// The map.
    pub texture: Texture,
}

/// A slot that a [`MapEdit`] can fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapSlot {
    /// A green-up tangent-space map.
    Normal,
    /// Ambient occlusion in the red channel.
    Occlusion,
    /// The whole base colour, so the material's own becomes white, and vertex colours become inactive.
    Color,
}

impl MapEdit {
    /// Makes the change to a scene.
    pub(crate) fn apply(&self, scene: &mut Scene) {
        let material = &mut scene.materials[self.material];
        let texture = self.texture.clone();
        match self.slot {
            MapSlot::Normal => material.relief = Some(texture.into()),
            MapSlot::Occlusion => {
                material.occlusion_texture = Some((texture, Channel::Red));
                material.occlusion_strength = 1.0;
            }
            MapSlot::Color => {
                material.color_texture = Some(texture);
                material.color = glam::Vec3::ONE.extend(material.color.w);
                for object in &mut scene.objects {
                    if object.material == self.material && !object.mesh.colors.is_empty() {
                        deactivate_colors_under_texture(Arc::make_mut(&mut object.mesh), material);
                    }
                }
            }
        }
    }
}

/// A change to a mesh's tangents. New ones follow its normal map's picture, or else its first UV set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TangentEdit {
    /// Generates them if none are stored.
    AddMissing(Method),
    /// Generates them in any case.
    Regenerate(Method),
}

impl ReliefEdit {
    /// The material's relief after this change.
    pub(crate) fn applied_to(&self, material: &Material) -> Option<Relief> {
        let mut relief = match &self.image {
            Some(image) => with_normal_map(material, image.clone()),
            None => material.relief.clone()?,
        };
        relief.strength = self.strength.unwrap_or(relief.strength);
        Some(relief)
    }
}

/// The material's relief with another image. A map that it never had is mapped as its colour texture is.
pub fn with_normal_map(material: &Material, image: Arc<ImageSource>) -> Relief {
    let mut relief = match (&material.relief, &material.color_texture) {
        (Some(relief), _) => relief.clone(),
        (None, Some(color)) => color.clone().into(),
        (None, None) => Texture::from(image.clone()).into(),
    };
    relief.texture.image = image;
    relief.kind = ReliefKind::Tangent;
    relief.green = Green::Up;
    relief.has_other_encoding = false;
    relief
}

impl Edits {
    /// A scene with the changes made.
    pub(crate) fn applied_to(&self, scene: &Scene, output: &mut Output) -> Scene {
        let mut scene = scene.clone();
        self.apply_to_materials(&mut scene);
        let omitted: HashSet<_> = self.omitted.iter().collect();
        if output.format != Format::Obj {
            self.edit_tangents(&mut scene, &omitted, output);
        } else if self.triangulate {
            for object in scene.objects.iter_mut().filter(|object| !object.mesh.quads.is_empty()) {
                Arc::make_mut(&mut object.mesh).quads.clear();
            }
        }
        if !omitted.is_empty() {
            let mut used = IndexSet::new();
            for (index, mut object) in std::mem::take(&mut scene.objects).into_iter().enumerate() {
                if !omitted.contains(&index) {
                    object.material = used.insert_full(object.material).0;
                    scene.objects.push(object);
                }
            }
            scene.materials = used.iter().map(|&material| scene.materials[material].clone()).collect();
        }
        scene
    }

    /// Whether they name a material or an object.
    pub(crate) fn are_particular(&self) -> bool {
        !(self.reliefs.is_empty() && self.maps.is_empty() && self.tangents.is_empty() && self.omitted.is_empty())
    }

    /// Makes the changes to maps, but not those to tangents.
    fn apply_to_materials(&self, scene: &mut Scene) {
        for edit in &self.reliefs {
            let material = &mut scene.materials[edit.material];
            material.relief = edit.applied_to(material);
        }
        for edit in &self.maps {
            edit.apply(scene);
        }
    }

    /// What becomes of the tangents of each mesh that is named, by a key that `mesh_of` finds for an object.
    pub(crate) fn named_tangents<K: Hash + Eq>(&self, mesh_of: impl Fn(usize) -> K) -> HashMap<K, Option<TangentEdit>> {
        let kept = self.keep_tangents.iter().map(|&object| (mesh_of(object), None));
        let edited = self
            .tangents
            .iter()
            .map(|&(object, edit)| (mesh_of(object), Some(edit)));
        kept.chain(edited).collect()
    }

    /// What new tangents are to follow on a mesh whose normal map, if it has one, lies as `normal_map` says.
    pub(crate) fn recipe(&self, normal_map: Option<TangentRecipe>) -> TangentRecipe {
        let asked = self.tangent_uv_set.map(TangentRecipe::plain);
        asked.or(normal_map).unwrap_or(TangentRecipe::plain(0))
    }

    /// What the target does with a mesh.
    pub(crate) fn import(&self, mesh: &Mesh, format: SourceFormat, recipe: TangentRecipe) -> MeshImport {
        MeshImport::new(&self.target.profile(), mesh, format, recipe)
    }

    fn edit_tangents(
        &self,
        Scene { objects, materials, .. }: &mut Scene,
        omitted: &HashSet<&usize>,
        output: &mut Output,
    ) {
        let named = self.named_tangents(|object| Arc::as_ptr(&objects[object].mesh));
        // Objects with one mesh and one recipe go on using one mesh.
        let mut groups = IndexMap::new();
        for (index, object) in objects.iter_mut().enumerate() {
            let mesh = Arc::as_ptr(&object.mesh);
            if let Some(edit) = named.get(&mesh).copied().unwrap_or(self.all_tangents)
                && !omitted.contains(&index)
            {
                let relief = materials[object.material].relief.as_ref();
                let recipe = self.recipe(relief.map(|relief| TangentRecipe::of_texture(&relief.texture)));
                let import = self.import(&object.mesh, object.format, recipe);
                let key = (mesh.addr(), recipe.key(), edit);
                let (_, users) = groups.entry(key).or_insert((import, Vec::new()));
                users.push(object);
            }
        }
        let generated: Vec<_> = Vec::from_iter(groups)
            .into_par_iter()
            .map(|((.., edit), (import, mut users))| {
                if let Cow::Owned(cut) = import.cut(&users[0].mesh) {
                    let cut = Arc::new(cut);
                    for user in &mut users {
                        user.mesh = cut.clone();
                    }
                }
                (NewTangents::new(&users[0].mesh, import, edit), users)
            })
            .collect();
        for (new, users) in generated {
            let first = &users[0];
            output.note_tangents(
                &new,
                &first.mesh,
                &first.name,
                materials[first.material].relief.is_some(),
            );
            if let Ok(new) = new {
                let mesh = Arc::new(new.applied_to(&first.mesh));
                for user in users {
                    user.mesh = mesh.clone();
                }
            }
        }
    }
}
