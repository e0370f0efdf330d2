//! The kinds of finding, and how much each matters.

use tangentry_maps::evidence::VERDICT_RELIABILITY;

tangentry_io::named! {
    /// How much a finding matters.
    pub enum Severity {
        /// Legal and common, or a statement of what was not examined.
        Note,
        /// It renders as intended now but is fragile, or it is slightly off.
        Warning,
        /// It renders wrongly now.
        Error,
    }
}

tangentry_io::named! {
    /// How sure a finding is.
    pub enum Certainty {
        /// Sources of evidence disagree.
        Disputed,
        /// The evidence shows a fault, and the odds say which.
        Likely,
        /// The evidence shows it.
        Shown,
        /// It was read or measured, not inferred.
        Measured,
    }
}

impl Certainty {
    /// A number to sort by. It is not calibrated, and is never printed.
    pub fn confidence(self) -> f32 {
        match self {
            Self::Disputed => 0.5,
            Self::Likely => 0.9,
            Self::Shown => VERDICT_RELIABILITY,
            Self::Measured => 1.0,
        }
    }
}

tangentry_io::named! {
    /// What is wrong. Scripts depend on these names.
    #[derive(strum::EnumMessage)]
    pub enum Code {
        /// Green points the wrong way, so the relief is lit from the wrong side.
        GreenFlipped,
        /// Red points the wrong way.
        RedFlipped,
        /// Red and green are exchanged, or the picture was turned without its vectors.
        AxesSwapped,
        /// Some UV islands disagree with the rest.
        MixedGreen,
        /// The file's name states one convention and its pixels hold the other.
        NameContradictsPixels,
        /// The vectors were encoded with the sRGB curve.
        SrgbEncoded,
        /// The vectors were decoded with the sRGB curve.
        SrgbDecoded,
        /// Height, colour or other data stands where a normal map should.
        NotANormalMap,
        /// An object-space map stands where tangent space is expected.
        ObjectSpace,
        /// The vectors' lengths are off by more than compression explains.
        NotNormalized,
        /// Blue holds z from 0 to 1, where it should run from -1 to 1.
        BlueRange,
        /// A tone curve has moved flat off (128, 128), so that every normal leans.
        BiasedFlat,
        /// The vectors are not in red, green and blue, or alpha holds other data.
        PackedChannels,
        /// Unity's Texture Type is not Normal map, so the vectors are read as sRGB colour.
        ImportedAsColor,
        /// Unity's Create from Grayscale is on for an image that holds normals already.
        ImportedAsHeights,
        /// A DDS or KTX2 file says that the vectors are sRGB colour.
        TaggedSrgb,
        /// A texture file is absent.
        MissingTexture,
        /// A file is broken, or is a Git LFS pointer.
        Unreadable,
        /// Nothing was examined.
        NoNormalMap,
        /// No tangents are stored.
        MissingTangents,
        /// Stored tangents are zero, not finite, along the normal, or of mixed w in a triangle.
        BadTangents,
        /// Stored tangents oppose the UVs.
        TangentsInverted,
        /// Stored tangents differ from MikkTSpace.
        TangentsNotMikktspace,
        /// A mesh lacks the UV set that its normal map needs.
        MissingUvs,
        /// Triangles have no area in the UV layout.
        CollapsedUvs,
        /// A baked edge is hard but the UVs are not cut along it.
        HardEdgeWithoutSeam,
        /// The background starts right at the islands' borders.
        ThinPadding,
        /// An engine draws the map otherwise than it was meant, or than other engines do.
        EnginesDiffer,
    }
}

impl Code {
    /// Whether only a change to an engine's import settings repairs it.
    pub fn is_of_import_settings(self) -> bool {
        matches!(self, Self::ImportedAsColor | Self::ImportedAsHeights)
    }

    /// Whether it says that some of a map's axes point the wrong way.
    pub(crate) fn is_of_axes(self) -> bool {
        use Code::{AxesSwapped, GreenFlipped, MixedGreen, RedFlipped, TangentsInverted};
        matches!(
            self,
            GreenFlipped | RedFlipped | AxesSwapped | MixedGreen | TangentsInverted
        )
    }

    /// What it means, in a sentence.
    pub fn description(self) -> &'static str {
        strum::EnumMessage::get_documentation(&self).unwrap_or_default()
    }
}
