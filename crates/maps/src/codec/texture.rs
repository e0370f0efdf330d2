//! What DDS and KTX2 share: the choice of encoding, and files of several levels.

use std::io::{self, Write};

use ::dds::Format as Dds;
use tangentry_io::Limits;

use super::surface::{self, TexelFormat};
use super::{Fault, Format, check_size, dds, ktx2, reserve, unwritable};
use crate::{BitDepth, Error, Image, Packing};

tangentry_io::named! {
    /// How a GPU texture stores its texels.
    pub enum Encoding {
        /// x and y at 8 bits a texel: the usual choice for a normal map.
        Bc5,
        /// The same with signed values, in which flat is exact.
        #[strum(to_string = "bc5s", serialize = "bc5-signed")]
        Bc5s,
        /// BC3 with x in alpha and y in green, for old hardware.
        Dxt5nm,
        /// RGBA at 8 bits a texel, for a map with data in blue or alpha.
        Bc7,
        /// RGBA at 8 bits a texel, coarser than BC7, for engines that are too old for that.
        #[strum(to_string = "bc3", serialize = "dxt5")]
        Bc3,
        /// RGB at 4 bits a texel: the smallest, and the coarsest.
        #[strum(to_string = "bc1", serialize = "dxt1")]
        Bc1,
        /// One channel at 4 bits a texel.
        Bc4,
        /// Uncompressed RGBA, 8 bits a channel.
        Rgba8,
        /// Uncompressed RGBA, 16 bits a channel.
        Rgba16,
    }
}

impl Encoding {
    /// Whether it keeps x and y of a normal map and nothing else.
    pub fn holds_xy_only(self) -> bool {
        self.channels() == 2
    }

    /// How many of red, green, blue and alpha it keeps.
    pub fn channels(self) -> usize {
        match self {
            Self::Bc4 => 1,
            Self::Bc5 | Self::Bc5s | Self::Dxt5nm => 2,
            Self::Bc1 => 3,
            Self::Bc3 | Self::Bc7 | Self::Rgba8 | Self::Rgba16 => 4,
        }
    }

    /// Whether an image of this size fills its blocks, as the full-size level must in Direct3D 11 and WebGPU.
    pub fn has_whole_blocks(self, size: [usize; 2]) -> bool {
        matches!(self, Self::Rgba8 | Self::Rgba16) || size.iter().all(|side| side.is_multiple_of(4))
    }

    /// The uncompressed encoding nearest to `depth`.
    pub fn uncompressed(depth: BitDepth) -> Self {
        if depth == BitDepth::U8 {
            Self::Rgba8
        } else {
            Self::Rgba16
        }
    }

    pub(super) fn surface_format(self) -> Dds {
        match self {
            Self::Bc5 => Dds::BC5_UNORM,
            Self::Bc5s => Dds::BC5_SNORM,
            Self::Dxt5nm | Self::Bc3 => Dds::BC3_UNORM,
            Self::Bc1 => Dds::BC1_UNORM,
            Self::Bc7 => Dds::BC7_UNORM,
            Self::Bc4 => Dds::BC4_UNORM,
            Self::Rgba8 => Dds::R8G8B8A8_UNORM,
            Self::Rgba16 => Dds::R16G16B16A16_UNORM,
        }
    }
}

tangentry_io::named! {
    /// The header of a DDS file.
    pub enum DdsHeader {
        /// Direct3D 9's, which every reader knows. It cannot describe BC7.
        Legacy,
        /// With the extension of Direct3D 10.
        Dx10,
    }
}

/// How a GPU texture is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Storage {
    /// The encoding; without one, uncompressed at the image's depth.
    pub encoding: Option<Encoding>,
    /// The header of a DDS file; without one, legacy where the encoding allows.
    pub header: Option<DdsHeader>,
    /// Whether the levels of a KTX2 file are compressed with Zstandard.
    pub zstd: bool,
}

/// The bytes of a DDS or KTX2 file of `levels`: an image, then any of its [`mips`](crate::mips). `packing` is
/// that of a normal map, and `None` for other data.
pub fn encode_texture(
    levels: &[&Image],
    packing: Option<Packing>,
    format: Format,
    storage: &Storage,
) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    encode_to(levels, packing, format, storage, &mut bytes).map_err(|cause| unwritable(format, cause))?;
    Ok(bytes)
}

/// Writes the bytes that [`encode_texture`] gives.
pub fn encode_to(
    levels: &[&Image],
    packing: Option<Packing>,
    format: Format,
    storage: &Storage,
    file: &mut dyn Write,
) -> io::Result<()> {
    encode_with_keys(levels, packing, format, storage, Vec::new(), file)
}

/// `keys` are the key/value pairs of a KTX2 file, each as it is stored.
pub(super) fn encode_with_keys(
    levels: &[&Image],
    packing: Option<Packing>,
    format: Format,
    storage: &Storage,
    keys: Vec<Vec<u8>>,
    file: &mut dyn Write,
) -> io::Result<()> {
    let halves =
        |pair: &[&Image]| (pair[1].width, pair[1].height) == ((pair[0].width / 2).max(1), (pair[0].height / 2).max(1));
    let Some(top) = levels
        .first()
        .filter(|top| top.width * top.height > 0 && levels.windows(2).all(halves))
    else {
        return Err(io::Error::other(
            "it needs pixels, and each level must be half the size of the one before",
        ));
    };
    let encoding = storage.encoding.unwrap_or(Encoding::uncompressed(top.depth()));
    let packing = packing.or((encoding == Encoding::Dxt5nm).then_some(Packing::Rgb));
    // Mips add a third, and Zstandard a second copy.
    let length = surface::byte_length(encoding.surface_format(), top.width, top.height);
    let _memory = reserve(length / 3 * if storage.zstd { 8 } else { 4 }).map_err(io::Error::other)?;
    let surfaces = levels
        .iter()
        .map(|level| surface::encode(level, packing, encoding))
        .collect::<io::Result<_>>()?;
    let size = [top.width as u32, top.height as u32];
    match format {
        Format::Dds => dds::write(size, encoding, surfaces, storage.header, file),
        Format::Ktx2 => ktx2::write(size, encoding, surfaces, storage.zstd, keys, file),
        _ => Err(io::Error::other("only DDS and KTX2 hold GPU textures")),
    }
}

/// The size of a mip level.
pub(super) fn level_size(size: [usize; 2], level: u32) -> [usize; 2] {
    size.map(|side| (side >> level).max(1))
}

/// A GPU texture that is several images.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum TextureKind {
    #[error("a cube map")]
    CubeMap,
    #[error("a texture array")]
    Array,
    #[error("a volume texture")]
    Volume,
}

/// What the header of a GPU texture says.
#[derive(Clone)]
pub struct TextureHeader {
    pub(super) format: TexelFormat,
    pub(super) size: [u32; 2],
    /// Its levels, counting the full-size one.
    pub levels: u32,
    /// Whether they are compressed with Zstandard.
    pub zstd: bool,
    /// Whether it is tagged as sRGB colour, to which a GPU applies the curve as it samples.
    pub is_srgb: bool,
}

/// Decodes one image, or the six faces of a cube map, from the last level up to `max_level` that the file has.
pub(super) fn decode<const FACES: usize>(
    bytes: &[u8],
    format: Format,
    max_level: u32,
    limits: &Limits,
) -> Result<[Image; FACES], Fault> {
    let kind = if format == Format::Dds {
        dds::kind(bytes)
    } else {
        ktx2::kind(bytes)
    }?;
    match (kind, FACES) {
        (None, 1) | (Some(TextureKind::CubeMap), 6) => {}
        (Some(kind), _) => return Err(kind.into()),
        (None, _) => return Err("it is not a cube map".into()),
    }
    let header = TextureHeader::parse(bytes, format)?;
    let (width, height) = check_size(header.size[0].into(), header.size[1].into(), limits)?;
    if FACES > 1 && width != height {
        return Err("its faces are not square".into());
    }
    let decode = if format == Format::Dds {
        dds::decode
    } else {
        ktx2::decode
    };
    let level = max_level.min(header.levels - 1);
    // Some files promise mips that they lack.
    let faces = match decode(bytes, header.format, [width, height], level, FACES) {
        Err(_) if level > 0 => decode(bytes, header.format, [width, height], 0, FACES),
        faces => faces,
    }?;
    Ok(faces.try_into().expect("each face was decoded"))
}

impl TextureHeader {
    /// The header of a file, if it is a readable GPU texture.
    pub fn read(bytes: &[u8], format: Format) -> Option<Self> {
        Self::parse(bytes, format).ok()
    }

    pub(super) fn parse(bytes: &[u8], format: Format) -> Result<Self, Fault> {
        match format {
            Format::Dds => dds::read_header(bytes),
            Format::Ktx2 => ktx2::read_header(bytes),
            _ => Err("it is not a GPU texture".into()),
        }
    }

    /// The name of the encoding, such as `BC5_UNORM`.
    pub fn encoding(&self) -> String {
        format!("{}{}", self.format, if self.is_srgb { "_SRGB" } else { "" })
    }

    /// Whether it stores red and green alone.
    pub fn has_two_channels(&self) -> bool {
        self.format.has_two_channels()
    }

    /// Whether it is block-compressed.
    pub fn is_compressed(&self) -> bool {
        match self.format {
            TexelFormat::Dds(format) => matches!(format.into(), ::dds::PixelInfo::Block(_)),
            TexelFormat::Blocks(_) | TexelFormat::Etc1s => true,
            TexelFormat::Rgb16 | TexelFormat::Rgb16Float => false,
        }
    }
}
