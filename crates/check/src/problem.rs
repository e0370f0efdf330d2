//! What the rules say, as data. `wording` makes sentences of it.

use tangentry_maps::evidence::{BlueFault, Kind};
use tangentry_maps::{Curve, Green, Packing, Target};
use tangentry_scene::UnshownUse;

use crate::code::Code;
use crate::mesh::Defect;
use crate::options::{Flipped, Turned};
use crate::statistics::EvidenceSource;
use crate::subject::{BrokenLink, Expectation};

/// What is wrong. Several problems may share a [`Code`].
#[derive(Clone, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Problem {
    /// The map holds the other convention than is expected.
    WrongConvention(Expectation),
    /// One axis points the wrong way, perhaps only once a negative strength is applied.
    AxisFlipped {
        channel: Flipped,
        with_negative_strength: bool,
    },
    /// The material's strength is negative, and nothing shows whether the map needs that.
    NegativeStrength,
    /// Red holds y, and green x.
    RedAndGreenExchanged,
    /// The picture was turned by a quarter with its UVs, but not its vectors.
    VectorsNotTurned,
    /// The picture was turned by a quarter, and its UVs were not.
    PictureTurned,
    /// So many UV islands have an axis flipped against the rest.
    IslandsFlipped(usize),
    /// So many UV islands have their axes exchanged or turned.
    IslandsTurned(usize),
    /// A layer of relief holds this convention, and the rest the other.
    MixedLayers(Green),
    /// The relief within these left, top, right and bottom texels holds `green`, and the rest the other.
    MixedPlaces { green: Green, bounds: [usize; 4] },
    /// The name states another convention than the pixels hold. If the pixels are right, `better_name` suits them.
    Misnamed { held: Green, better_name: Option<String> },
    /// A colour curve was applied to the vectors.
    ColorCurve(Curve),
    /// The image holds no vectors.
    NotNormals(Kind),
    /// The map is in object space, and perhaps in a material that reads it in tangent space.
    ObjectSpace { is_in_material: bool },
    /// z is stored wrongly.
    Blue(BlueFault),
    /// A tone curve has moved the red and green of flat to this value, from 0 to 1.
    BiasedFlat(f32),
    /// The vectors are not of unit length, perhaps only because the map was shrunk.
    NotUnitLength { was_shrunk: bool },
    /// The vectors are packed otherwise than in RGB, or else alpha holds other data. The engine may misread that.
    Packed { packing: Packing, is_misread: bool },
    /// The import settings in the file of this name take the map for sRGB colour.
    ImportedAsColor(String),
    /// The import settings in the file of this name make new normals from the map's brightness.
    ImportedAsHeights(String),
    /// The map's file tells the GPU to apply the sRGB curve.
    TaggedSrgb,
    /// No tangents are stored.
    MissingTangents,
    /// The stored tangents of so many triangles make no frame.
    BadTangents { triangles: usize, defects: Vec<Defect> },
    /// The stored tangents oppose the UVs on this fraction of the surface.
    InvertedTangents { fraction: f32, effect: InversionEffect },
    /// The stored tangents differ from MikkTSpace on this fraction of the map.
    OtherTangents { fraction: f32, fit: TangentFit },
    /// So many objects lack this UV set.
    MissingUvs { uv_set: usize, objects: usize },
    /// This fraction of the surface has no area in the UV layout.
    CollapsedUvs(f32),
    /// Hard edges are baked round inside a UV island.
    HardEdgeWithoutSeam,
    /// The background starts at the islands' borders.
    ThinPadding,
    /// These engines draw the map otherwise than it was meant, the worst by so many degrees on average.
    EnginesDiffer {
        difference: EngineDifference,
        engines: Vec<Target>,
        degrees: f32,
    },
    /// A model's reference leads nowhere, or to another kind of file.
    BrokenLink(BrokenLink),
    /// A file cannot be read, as its error describes.
    Unreadable(String),
    /// There was nothing to judge.
    NothingExamined(Unexamined),
}

/// What engines treat differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineDifference {
    /// A node's negative scale.
    Mirroring,
    /// A node's uneven scale.
    UnevenScale,
    /// A texture transform that rotates or flips the map.
    TextureTransform,
    /// A map on another UV set than the first.
    UvSet,
    /// A material's strength.
    Strength,
    /// A mesh without tangents.
    NoTangents,
    /// The frames between vertices.
    Frames {
        /// The engine whose frames the map fits, or `Gltf` if it shows no other.
        baked_for: Target,
    },
}

/// What a fault has to be read with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Circumstance {
    /// The target generates its own.
    TangentsUnread(Target),
    /// They are judged against UVs that a texture transform rotates or flips.
    TurnedTexture,
    /// Another fault undoes it in the target.
    Cancelled(Target),
    /// Inverted tangents undo it on other parts of the surface.
    PartlyCancelled,
}

/// What tangents that oppose the UVs do to the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InversionEffect {
    /// They light a right map wrongly.
    Harms,
    /// The map is flipped in the same way.
    Cancels,
    /// The map shows no convention.
    Unknown,
}

/// Which tangents a map was made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TangentFit {
    /// The difference cannot be seen.
    Either,
    /// MikkTSpace's.
    MikkTSpace,
    /// The stored ones.
    Stored,
    /// Nothing shows.
    Unknown,
}

/// Why there was nothing to judge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unexamined {
    /// The image holds no vectors.
    OtherKind(Kind),
    /// Nothing shows that the image is meant as a normal map.
    Unidentified,
    /// Its engine imports it as something else, or changes its channels.
    ImportedAsOther,
    /// It cannot be decoded, and nothing says that it is a normal map.
    UnreadablePicture,
    /// No visible mesh has a normal map.
    NoMappedMesh,
    /// The file is several images.
    NotSingle(tangentry_maps::TextureKind),
    /// The model is empty.
    NoTriangles,
    /// The folder holds no image or model.
    EmptyFolder,
}

/// What the evidence left open, and was taken for granted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Assumption {
    /// That the flipped channel is green.
    Green,
    /// That red and green are not both flipped as well.
    NotInverted,
    /// That normals which end so many degrees off will do.
    Inexact(f32),
}

/// Why a problem that could have a repair has none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Obstacle {
    /// One of red and green is flipped, and nothing shows which, or this source disagrees with the odds.
    UnknownChannel(Option<EvidenceSource>),
    /// The problem itself is in doubt.
    Doubt(Doubt),
    /// Nothing shows which way the picture was turned.
    UnknownTurn,
    /// Nothing shows how to turn the islands back.
    UnknownIslandAxes,
    /// Islands that share texels would need different ones. The best repair is `error` degrees off.
    SharedTexels { way: Turned, error: f32 },
    /// The depth of the heights was not given.
    UnknownDepth,
    /// The map does not fit its mesh, or no one map can.
    NotConvertible,
    /// The vectors also lean to one side, which normalising would make permanent.
    Lopsided,
    /// The repair would spoil this.
    Unshown(UnshownUse),
    /// The map is a clearcoat's, which a model's edits do not reach.
    Clearcoat,
    /// Nothing says that the image is used as a normal map.
    Unidentified,
    /// The same map in the expected convention lies beside it.
    HasTwin,
    /// The repair would overwrite other data in the image.
    WouldLoseData,
    /// A material needs the same image imported as colour.
    UsedAsColor,
    /// Some of the relief has the expected convention already.
    PartlyRight,
    /// A project's material gives the map a negative strength, under which a flip would leave it inside out.
    Negated,
    /// It was taken out of a model that is not examined, whose tangents may make up for the fault.
    Extracted,
    /// The repaired map was not judged better.
    Unproved,
    /// The repair would make the model worse in this engine.
    Harms(Target),
}

/// Why a fault that the curl shows may be none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Doubt {
    /// This source shows the map to be right as it is.
    Acquitted(EvidenceSource),
    /// It is a rare one or only weakly shown, and no second source agrees.
    Unseconded,
    /// Only the corners of the relief show it, and a finer or fainter layer may hold those.
    CornersAlone,
}

impl Problem {
    /// The name by which scripts know it.
    pub fn code(&self) -> Code {
        match self {
            Self::AxisFlipped {
                channel: Flipped::Red, ..
            } => Code::RedFlipped,
            Self::WrongConvention(_) | Self::AxisFlipped { .. } | Self::NegativeStrength => Code::GreenFlipped,
            Self::RedAndGreenExchanged
            | Self::Blue(BlueFault::InRed)
            | Self::VectorsNotTurned
            | Self::PictureTurned
            | Self::IslandsTurned(_) => Code::AxesSwapped,
            Self::IslandsFlipped(_) | Self::MixedLayers(_) | Self::MixedPlaces { .. } => Code::MixedGreen,
            Self::Misnamed { .. } => Code::NameContradictsPixels,
            Self::ColorCurve(Curve::SrgbEncoded) => Code::SrgbEncoded,
            Self::ColorCurve(Curve::SrgbDecoded) => Code::SrgbDecoded,
            Self::NotNormals(_) => Code::NotANormalMap,
            Self::ObjectSpace { .. } => Code::ObjectSpace,
            Self::Blue(BlueFault::Flipped) | Self::NotUnitLength { .. } => Code::NotNormalized,
            Self::Blue(BlueFault::ZeroToOne) => Code::BlueRange,
            Self::BiasedFlat(_) => Code::BiasedFlat,
            Self::Packed { .. } => Code::PackedChannels,
            Self::ImportedAsColor(_) => Code::ImportedAsColor,
            Self::ImportedAsHeights(_) => Code::ImportedAsHeights,
            Self::TaggedSrgb => Code::TaggedSrgb,
            Self::MissingTangents => Code::MissingTangents,
            Self::BadTangents { .. } => Code::BadTangents,
            Self::InvertedTangents { .. } => Code::TangentsInverted,
            Self::OtherTangents { .. } => Code::TangentsNotMikktspace,
            Self::MissingUvs { .. } => Code::MissingUvs,
            Self::CollapsedUvs(_) => Code::CollapsedUvs,
            Self::HardEdgeWithoutSeam => Code::HardEdgeWithoutSeam,
            Self::ThinPadding => Code::ThinPadding,
            Self::EnginesDiffer { .. } => Code::EnginesDiffer,
            Self::BrokenLink(link) if !link.is_wrong_kind => Code::MissingTexture,
            Self::BrokenLink(_) | Self::Unreadable(_) => Code::Unreadable,
            Self::NothingExamined(_) => Code::NoNormalMap,
        }
    }
}
