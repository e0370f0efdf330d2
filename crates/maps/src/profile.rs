//! What each engine does with a normal map, with its default import settings and its standard material.
//!
//! docs/engines.md gives the source and the version for each value. M is an object's model matrix, and T, B and N
//! are the tangent, the bitangent and the normal.

use crate::Green;

tangentry_io::named! {
    /// An engine, or the glTF specification.
    #[derive(Default)]
    pub enum Target {
        /// The glTF specification and, where it is silent, what most engines do.
        #[default]
        Gltf,
        /// three.js.
        Three,
        /// Babylon.js.
        Babylon,
        /// Blender's Cycles.
        Blender,
        /// Godot 4.
        Godot,
        /// Unity's Universal Render Pipeline.
        Unity,
        /// Unity's built-in render pipeline.
        UnityBuiltin,
        /// Unreal Engine.
        Unreal,
        /// Bevy.
        Bevy,
        /// Filament.
        Filament,
    }
}

/// One engine's way from a mesh and a texel to a normal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// The product's name.
    pub name: &'static str,
    /// Which way green points in a map that is not part of a glTF file.
    pub green: Green,
    /// What becomes of a file's tangents.
    pub stored_tangents: StoredTangents,
    /// What takes their place where there are none.
    pub missing_tangents: MissingTangents,
    /// The UVs that this follows.
    pub tangent_uvs: TangentUvs,
    /// Whether it applies the rotation of a glTF's texture transform.
    pub rotates_textures: bool,
    /// How quads become triangles.
    pub quads: Quads,
    /// Where B is formed.
    pub bitangent: Bitangent,
    /// Whether T, B and N are each made of unit length after interpolation.
    pub renormalizes: bool,
    /// Where a texel's z comes from.
    pub z: TexelZ,
    /// What a material's strength does.
    pub strength: Strength,
    /// How the frame follows M. The ways differ only under uneven scale.
    pub frame_transform: FrameTransform,
    /// Whether an M that mirrors turns green upside down, because B is formed afterwards with the stored sign.
    pub mirroring_flips_green: bool,
}

/// What an engine does with the tangents in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoredTangents {
    /// It uses them.
    Used,
    /// It puts each at right angles to its normal first.
    Orthogonalized,
    /// It uses a glTF's and drops an FBX's.
    DroppedFromFbx,
    /// It never reads them.
    Ignored,
}

/// What an engine does for a mesh without tangents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissingTangents {
    /// It generates MikkTSpace's.
    MikkTSpace,
    /// It averages each triangle's tangent at its vertices.
    Averaged,
    /// It forms a frame in each pixel from the derivatives of the position and the UVs.
    Derivatives,
}

/// The UVs that an engine's own tangents follow. No engine turns a texel by the texture transform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TangentUvs {
    /// The normal map's set, after its texture transform.
    Transformed,
    /// The normal map's set as it is stored.
    Untransformed,
    /// The mesh's first set, whichever the map uses.
    FirstSet,
}

/// How an engine cuts quads. Unless it says otherwise, the cut is from the first corner to the third.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quads {
    /// After it has generated tangents for the whole quads.
    CutLast,
    /// Before it generates tangents.
    CutFirst,
    /// Likewise, and those of an FBX along the shorter diagonal.
    CutFirstShorterInFbx,
}

tangentry_io::named! {
    /// Where an engine forms the bitangent.
    pub enum Bitangent {
        /// From the interpolated normal and tangent, as Blender and Unreal do.
        PerPixel,
        /// At each vertex, to be interpolated, as three.js and Godot do.
        PerVertex,
    }
}

/// Where a texel's z comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TexelZ {
    /// The blue channel.
    Stored,
    /// From x and y as they are stored.
    Rebuilt,
    /// From x and y after the strength has scaled them.
    RebuiltAfterStrength,
}

/// What a material's strength does to a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    /// It scales x and y.
    ScalesXy,
    /// It blends from the flat texel, and on past the map's own.
    Blends,
    /// It blends up to 1, and scales x and y beyond that.
    BlendsThenScales,
    /// Nothing.
    Ignored,
}

/// How the tangent frame follows the model matrix M.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameTransform {
    /// T by M and N by its inverse transpose, each made of unit length. B is formed from those.
    Standard,
    /// T, B and N by the inverse transpose, each made of unit length.
    AsUnitNormals,
    /// T and N by the inverse transpose, at whatever length that gives them. B is formed from those.
    AsNormals,
    /// The texel is decoded in object space, and the result goes by M.
    ResultAsDirection,
    /// The texel is decoded in object space, and the result goes by the inverse transpose, as real relief would.
    ResultAsNormal,
}

const GLTF: Profile = Profile {
    name: "glTF",
    green: Green::Up,
    stored_tangents: StoredTangents::Used,
    missing_tangents: MissingTangents::MikkTSpace,
    tangent_uvs: TangentUvs::Transformed,
    rotates_textures: true,
    quads: Quads::CutLast,
    bitangent: Bitangent::PerPixel,
    renormalizes: false,
    z: TexelZ::Stored,
    strength: Strength::ScalesXy,
    frame_transform: FrameTransform::Standard,
    mirroring_flips_green: false,
};

const UNITY: Profile = Profile {
    name: "Unity URP",
    stored_tangents: StoredTangents::DroppedFromFbx,
    tangent_uvs: TangentUvs::FirstSet,
    quads: Quads::CutFirst,
    z: TexelZ::Rebuilt,
    ..GLTF
};

impl Target {
    /// What it does with a normal map.
    pub const fn profile(self) -> Profile {
        match self {
            Self::Gltf => GLTF,
            Self::Three => Profile {
                name: "three.js",
                stored_tangents: StoredTangents::DroppedFromFbx,
                missing_tangents: MissingTangents::Derivatives,
                bitangent: Bitangent::PerVertex,
                renormalizes: true,
                mirroring_flips_green: true,
                ..GLTF
            },
            Self::Babylon => Profile {
                name: "Babylon.js",
                missing_tangents: MissingTangents::Derivatives,
                bitangent: Bitangent::PerVertex,
                frame_transform: FrameTransform::ResultAsDirection,
                ..GLTF
            },
            Self::Blender => Profile {
                name: "Blender",
                stored_tangents: StoredTangents::Ignored,
                tangent_uvs: TangentUvs::Untransformed,
                strength: Strength::BlendsThenScales,
                frame_transform: FrameTransform::ResultAsNormal,
                ..GLTF
            },
            Self::Godot => Profile {
                name: "Godot",
                tangent_uvs: TangentUvs::FirstSet,
                rotates_textures: false,
                quads: Quads::CutFirstShorterInFbx,
                bitangent: Bitangent::PerVertex,
                z: TexelZ::Rebuilt,
                strength: Strength::Blends,
                frame_transform: FrameTransform::AsUnitNormals,
                ..GLTF
            },
            Self::Unity => UNITY,
            Self::UnityBuiltin => Profile {
                name: "Unity built-in",
                bitangent: Bitangent::PerVertex,
                z: TexelZ::RebuiltAfterStrength,
                ..UNITY
            },
            Self::Unreal => Profile {
                name: "Unreal",
                green: Green::Down,
                stored_tangents: StoredTangents::DroppedFromFbx,
                tangent_uvs: TangentUvs::FirstSet,
                quads: Quads::CutFirst,
                z: TexelZ::Rebuilt,
                ..GLTF
            },
            Self::Bevy => Profile {
                name: "Bevy",
                tangent_uvs: TangentUvs::FirstSet,
                strength: Strength::Ignored,
                ..GLTF
            },
            Self::Filament => Profile {
                name: "Filament",
                stored_tangents: StoredTangents::Orthogonalized,
                missing_tangents: MissingTangents::Averaged,
                tangent_uvs: TangentUvs::FirstSet,
                frame_transform: FrameTransform::AsNormals,
                mirroring_flips_green: true,
                ..GLTF
            },
        }
    }

    /// Which way green points in a loose image for this target. Inside a glTF file it points up for every target.
    pub fn green(self) -> Green {
        self.profile().green
    }
}
