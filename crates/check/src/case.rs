//! What the rules judge: one map, the materials that read it in the same way, and their meshes.

use glam::{Mat2, Vec2, Vec3};
use tangentry_maps::evidence::{BlueFault, Survey, is_normalised_black};
use tangentry_maps::{Image, Packing};
use tangentry_scene::{Scene, TangentRecipe, Texture};

use crate::axes::Axes;
use crate::collect::mean;
use crate::edit::{Edit, Step};
use crate::mesh::{Layout, MappedMesh, Probe, Texels, degrees, scattered_points};
use crate::options::CheckOptions;
use crate::place::{Patch, Place};
use crate::subject::{Container, Expectation, ImportSettings, Subject};
use crate::thresholds::{SINGLE_LAYER, STRONG_BEND, TILING_LAYERS, VISIBLE_TILT};
use crate::uses::MapUse;
use crate::visibility::Visibility;

/// A texel whose x and y are this far outside the unit disc, squared, is background.
pub(crate) const OUTSIDE_DISC: f32 = 1.3;

/// An image on its own has no meshes, layout or probes.
pub(crate) struct Case<'a> {
    pub subject: &'a Subject,
    pub scene: &'a Scene,
    pub options: &'a CheckOptions,
    pub map: &'a MapUse<'a>,
    /// The map and its materials.
    pub place: Place,
    pub settings: &'a [ImportSettings],
    pub expectation: &'a Expectation,
    /// Whether the materials' strength is negative.
    pub is_negated: bool,
    pub survey: Survey,
    /// The pixels as they are stored.
    pub stored: &'a Image,
    /// The pixels as the survey restores them.
    pub texels: Texels<'a>,
    pub meshes: &'a [MappedMesh],
    pub layout: Option<&'a Layout>,
    pub probes: Vec<Probe<'a>>,
}

impl Case<'_> {
    pub fn name(&self) -> &str {
        self.place.image.as_deref().unwrap_or_default()
    }

    pub fn is_loose(&self) -> bool {
        self.subject.container == Container::Loose
    }

    /// Whether it was met in a folder of a project in which no material takes it for a normal map.
    pub fn is_unused_in_folder(&self) -> bool {
        let is_unused = || {
            self.subject
                .surroundings
                .is_never_used_as_normal_map(&self.map.relief.texture.image)
        };
        self.is_loose() && self.subject.is_found_in_folder && is_unused()
    }

    /// What the materials do to a stored vector before the tangents are applied.
    pub fn material_axes(&self) -> Axes {
        let green = Axes::of_green(self.expectation.green);
        if self.is_negated { -green } else { green }
    }

    /// Whether the map may have been made for these meshes. One that tiles owes nothing to their edges or faces.
    pub fn may_be_baked(&self) -> bool {
        self.layout.is_some_and(|layout| layout.layers < TILING_LAYERS)
    }

    /// Whether the map may be a bake that mostly undoes the bend of the mesh's normals. That is no relief on a plane,
    /// so its curl can favour the wrong reading.
    pub fn bends_strongly(&self) -> bool {
        let bend = |probe: &Probe| degrees(probe.frames.own.normal(), probe.mapped.face_normal(probe.triangle));
        self.may_be_baked() && mean(self.probes.iter().map(bend)).is_some_and(|bend| bend >= STRONG_BEND)
    }

    /// Whether the map can be expressed in other frames. All meshes must show it now and place it alike, unturned,
    /// and blue must be free.
    pub fn can_reframe(&self) -> bool {
        let Some(first) = self.meshes.first() else { return false };
        let placing = |texture: &Texture| (texture.uv_set, texture.image_from_uv);
        let is_alike = |mapped: &MappedMesh| {
            let is_shown = mapped
                .objects
                .iter()
                .all(|&object| self.scene.objects[object].material == mapped.material);
            is_shown && placing(&mapped.texture) == placing(&first.texture)
        };
        self.meshes.iter().all(is_alike)
            && TangentRecipe::of_texture(&first.texture)
                .image_from_uv
                .abs_diff_eq(Mat2::IDENTITY, 1e-3)
            && self.survey.packing != Packing::PackedBlue
    }

    /// Whether it can be expressed in any frames at all, for which each texel must lie at one place of one mesh.
    pub fn can_convert(&self) -> bool {
        self.can_reframe() && self.layout.is_some_and(|layout| layout.layers < SINGLE_LAYER)
    }

    /// One more than the largest number of a region. An image on its own is region 1.
    pub fn region_count(&self) -> usize {
        self.layout.map_or(2, Layout::region_count)
    }

    /// The region of the texel at an index.
    pub fn region_at(&self, index: usize) -> usize {
        self.layout.map_or(1, |layout| layout.regions[index] as usize)
    }

    /// The region that most of a triangle's island lies in.
    pub fn region_of(&self, mapped: &MappedMesh, triangle: usize) -> usize {
        self.layout
            .map_or(1, |layout| layout.of_island[mapped.island(triangle) as usize] as usize)
    }

    /// An edit of this map and its materials. It first undoes what the survey found, as far as the steps need that.
    pub fn edit(&self, steps: impl IntoIterator<Item = Step>) -> Edit {
        let mut steps: Vec<_> = steps.into_iter().collect();
        if steps.iter().any(Step::changes_pixels) {
            let needs_z = steps
                .iter()
                .any(|step| step.changes_pixels() && !matches!(step, Step::Swizzle(_)));
            let blue_fault = self
                .survey
                .blue_fault
                .filter(|&fault| needs_z || fault == BlueFault::InRed);
            steps.extend(blue_fault.map(Step::RestoreBlue));
            steps.extend(self.survey.curve.map(Step::UndoCurve));
        }
        self.edit_of_stored(steps)
    }

    /// An edit of these steps alone.
    pub fn edit_of_stored(&self, steps: Vec<Step>) -> Edit {
        let materials = self.place.materials.iter().map(|material| material.index).collect();
        Edit::new(materials, self.survey.packing, self.expectation.green, steps)
    }

    /// The restored texels after one step.
    pub fn previewed(&self, step: Step) -> Image {
        self.edit_of_stored(vec![step])
            .repaint(self.texels.image.clone(), self.scene)
    }

    /// The `chosen` triangles, and their fraction of the surface.
    pub fn part(&self, chosen: impl Fn(&MappedMesh, usize) -> bool) -> (Place, f32) {
        let mut place = Place {
            image: self.place.image.clone(),
            ..Place::default()
        };
        let mut area = 0.0;
        let mut whole_area = 0.0;
        let mut materials = Vec::new();
        for mapped in self.meshes {
            let triangles: Vec<_> = (0..mapped.areas.len())
                .filter(|&triangle| chosen(mapped, triangle))
                .collect();
            whole_area += mapped.areas.iter().map(|&area| f64::from(area)).sum::<f64>();
            area += triangles
                .iter()
                .map(|&triangle| f64::from(mapped.areas[triangle]))
                .sum::<f64>();
            if !triangles.is_empty() {
                place
                    .islands
                    .extend(triangles.iter().map(|&triangle| mapped.island(triangle)));
                materials.push(mapped.material);
                let triangles = triangles.into_iter().map(|triangle| triangle as u32).collect();
                place.patches.push(Patch {
                    objects: mapped.objects.clone(),
                    triangles,
                });
            }
        }
        materials.sort_unstable();
        place.materials = self.place.materials.clone();
        place
            .materials
            .retain(|material| materials.binary_search(&material.index).is_ok());
        place.islands.sort_unstable();
        place.islands.dedup();
        if self
            .layout
            .is_some_and(|layout| layout.of_island.len() == place.islands.len())
        {
            place.islands.clear();
        }
        (place, (area / whole_area.max(f64::MIN_POSITIVE)) as f32)
    }

    /// The indices of evenly spread texels that are in use, each with its probe if there is a mesh.
    pub fn samples(&self) -> Vec<(usize, Option<&Probe<'_>>)> {
        if !self.probes.is_empty() {
            return self
                .probes
                .iter()
                .map(|probe| (probe.texel_index(Vec2::ZERO), Some(probe)))
                .collect();
        }
        let indices = scattered_points(self.texels).map(|point| self.texels.index_at(point));
        let is_normal = |&index: &usize| {
            let vector = self.texels.vector(index);
            vector.truncate().length_squared() < OUTSIDE_DISC && !is_normalised_black(vector.into())
        };
        indices.filter(is_normal).map(|index| (index, None)).collect()
    }

    /// How far normals move if they are `seen` as that says, given a texel's index and probe, in place of its vector.
    pub fn visibility(&self, seen: impl Fn(usize, Option<&Probe>) -> Vec3) -> Visibility {
        let strength = self.map.strength();
        let scale = Vec3::new(strength, strength, 1.0);
        let angle = |(index, probe)| degrees(self.texels.vector(index) * scale, seen(index, probe) * scale);
        Visibility::of(self.samples().into_iter().map(angle).collect())
    }

    /// Whether the map tilts enough to be seen on the `chosen` triangles.
    pub fn shows_relief(&self, chosen: impl Fn(&MappedMesh, usize) -> bool) -> bool {
        let probes = self.probes.iter().filter(|probe| chosen(probe.mapped, probe.triangle));
        let tilts = probes.map(|probe| degrees(self.texels.vector(probe.texel_index(Vec2::ZERO)), Vec3::Z));
        mean(tilts).unwrap_or(self.survey.mean_tilt) > VISIBLE_TILT
    }
}
