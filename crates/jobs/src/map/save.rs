//! Storing what a job made, without silently losing any of it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use tangentry_io::Context;
use tangentry_io::options::option;
use tangentry_maps::adjust::{range_if_clipped, scale_to_unit};
use tangentry_maps::height::HeightSource;
use tangentry_maps::{BitDepth, DdsHeader, Edge, Encoding, Format, Image, Packing, Resampler, Sampling, Storage};
use tangentry_maps::{Extras, TextureHeader, is_grey, mips, names, roughness_mips};

use super::MapReport;
use super::input::{MapInput, edges};
use crate::memory::{self, reserve_for};
use crate::writer::Writer;
use crate::{Error, JobReport, Warning};

/// The planes of a row.
const COLOR: Range<usize> = 0..3;
pub(super) const ALPHA: Range<usize> = 3..4;

tangentry_io::options! {
    /// How any result is stored.
    #[non_exhaustive]
    pub struct SavingOptions {
        /// Bits in each channel; 32 is float.
        #[option(heading("Storing"), value("BITS"), by_default("a normal map's own; 16 for heights, and 8 for the rest"))]
        bits: Option<BitDepth>,
        /// What filters find beyond the borders.
        #[option(by_default("wrap along each axis where the image tiles, else clamp"))]
        edge: Option<Edge>,
        /// The encoding of a DDS or KTX2 file.
        #[option(value("ENCODING"), by_default("uncompressed"))]
        format: Option<Encoding>,
        /// Give a DDS or KTX2 file every mip level. One that had them always gets them.
        mips: bool,
        /// The filter that makes mips.
        #[option(value("FILTER"), requires("mips"), by_default("box"))]
        mip_filter: Option<Resampler>,
        /// The header of a DDS file.
        #[option(by_default("legacy where the encoding allows"))]
        header: Option<DdsHeader>,
        /// Compress a KTX2 file with Zstandard.
        zstd: bool,
        /// Say what would be written, and write nothing.
        dry_run: bool,
    }
}

tangentry_io::options! {
    /// How a normal map is stored.
    #[non_exhaustive]
    pub struct NormalSavingOptions {
        /// What holds for any result.
        #[option(heading("Storing"))]
        any: SavingOptions,
        /// Allow data in blue or alpha to be dropped by a format that has no room for it, and a file to be replaced
        /// although something in it would be lost.
        drop_data: bool,
        /// A roughness map whose mips are to take up the variation that the normal map's mips lose.
        #[option(value("IMAGE"), requires("roughness-output"))]
        roughness: Option<PathBuf>,
        /// The part of that map that is roughness; glTF uses green.
        #[option(value("CHANNEL"), requires("roughness"))]
        roughness_channel: HeightSource = HeightSource::Green,
        /// The DDS or KTX2 file for the new roughness map.
        #[option(value("OUT"), requires("roughness"))]
        roughness_output: Option<PathBuf>,
    }
}

impl From<SavingOptions> for NormalSavingOptions {
    fn from(any: SavingOptions) -> Self {
        Self { any, ..Self::default() }
    }
}

/// What a job made of one input.
pub(super) struct Made {
    pub image: Image,
    /// Its packing, if it is a normal map.
    pub packing: Option<Packing>,
    /// Whether blue says more than x and y do.
    pub needs_blue: bool,
    /// The input's header, if it was a GPU texture and this is another form of it.
    pub was_texture: Option<TextureHeader>,
    /// The input's format, if these are its very pixels.
    pub unchanged: Option<Format>,
    /// What the input held besides pixels.
    pub extras: Extras,
    /// Whether the input's file is replaced.
    pub is_replaced: bool,
}

impl Made {
    /// A new image, which is a tangent-space map if it has a packing.
    pub fn new(image: Image, packing: Option<Packing>) -> Self {
        Self {
            image,
            packing,
            needs_blue: packing == Some(Packing::PackedBlue),
            was_texture: None,
            unchanged: None,
            extras: Extras::default(),
            is_replaced: false,
        }
    }

    /// Brings x, y and z to red, green and blue.
    pub fn unpack(&mut self) {
        if let Some(packing) = self.packing.filter(|&packing| packing != Packing::Rgb) {
            (self.image, self.packing) = (packing.unpack(&self.image).into_owned(), Some(Packing::Rgb));
        }
    }

    fn has_data_in_alpha(&self) -> bool {
        !self.packing.is_some_and(Packing::uses_alpha) && !self.image.is_opaque()
    }
}

impl SavingOptions {
    fn storage(&self) -> Storage {
        Storage {
            encoding: self.format,
            header: self.header,
            zstd: self.zstd,
        }
    }

    /// How many of red, green, blue and alpha a result keeps, in a file of `format` or in memory.
    pub(super) fn channels(&self, format: Option<Format>) -> usize {
        let own = 3 + usize::from(format.is_none_or(Format::has_alpha));
        self.format.map_or(own, Encoding::channels)
    }

    /// The depth to make a new image at: as asked, or else the nearest to `usual` that a file of `format` has.
    pub(super) fn bits_for(&self, format: Option<Format>, usual: BitDepth) -> BitDepth {
        // Block compression keeps more than 8 bits of a smooth slope.
        let is_deep = self.format.is_some_and(|encoding| encoding != Encoding::Rgba8);
        self.bits
            .unwrap_or(nearest_depth(format, if is_deep { BitDepth::U16 } else { usual }))
    }
}

/// Fits float heights into the range from 0 to 1, if they do not lie in it.
pub(super) fn scale_heights(image: &mut Image, planes: Range<usize>, report: &mut JobReport<MapReport>) {
    if let Some([min, max]) = range_if_clipped(image, planes.clone()) {
        scale_to_unit(image, planes, [min, max]);
        report.warnings.push(Warning::HeightsScaled { min, max });
    }
}

/// What a warning says is lost.
fn losses(warning: &Warning) -> Vec<String> {
    match warning {
        Warning::NotCarriedOver { what, .. } => what.clone(),
        Warning::DepthReduced { .. } | Warning::HeightsScaled { .. } | Warning::Clipped { .. } => {
            vec!["precision".into()]
        }
        Warning::Lossy { format } => vec![format!("detail, since {format} is lossy")],
        Warning::Decompressed { was } => vec![format!("its {was} compression ({} chooses one)", option("format"))],
        _ => Vec::new(),
    }
}

/// Memory holds every depth.
fn nearest_depth(format: Option<Format>, bits: BitDepth) -> BitDepth {
    format.map_or(bits, |format| format.nearest_depth(bits))
}

impl NormalSavingOptions {
    pub(super) fn needs_texture(&self) -> bool {
        self.any.mips || self.any.storage() != Storage::default() || self.roughness.is_some()
    }

    /// The format of a result when nothing names one.
    pub(super) fn usual_format(&self) -> Format {
        match (self.needs_texture(), self.any.zstd, self.any.bits) {
            (true, true, _) => Format::Ktx2,
            (true, false, _) => Format::Dds,
            (false, _, Some(BitDepth::F32)) => Format::Exr,
            (false, ..) => Format::Png,
        }
    }

    /// Refuses options that `format` cannot honour.
    pub(super) fn check_format(&self, format: Format) -> Result<(), Error> {
        let message = if self.needs_texture() && !format.is_texture() {
            format!("{format} has no GPU encodings or mips; write a .dds or .ktx2 file")
        } else if self.any.zstd && format != Format::Ktx2 {
            "only KTX2 has Zstandard compression; write a .ktx2 file".into()
        } else if self.any.header.is_some() && format != Format::Dds {
            "only DDS has a choice of header; write a .dds file".into()
        } else if let Some(bits) = self.any.bits.filter(|&bits| format.nearest_depth(bits) < bits) {
            format!("{format} cannot hold {bits} bits a channel; PNG holds 16, and TIFF and EXR hold 32")
        } else {
            return Ok(());
        };
        Err(Error::CannotStore(message))
    }

    /// Finishes a result that stays in memory.
    pub(super) fn keep(
        &self,
        mut made: Made,
        mut report: JobReport<MapReport>,
    ) -> Result<(Image, JobReport<MapReport>), Error> {
        if self.needs_texture() {
            return Err(Error::CannotStore(
                "GPU encodings and mips need an output, a .dds or .ktx2 file".into(),
            ));
        }
        self.fit(&mut made, &mut report)?;
        Ok((made.image, report))
    }

    pub(super) fn save(
        &self,
        mut made: Made,
        format: Format,
        report: &mut JobReport<MapReport>,
        writer: &mut Writer,
        context: &Context,
    ) -> Result<(), Error> {
        if made.unchanged == Some(format) && self.any.bits.is_none() && !self.needs_texture() {
            report.bits = made.image.depth();
            report.levels = made.was_texture.map_or(1, |was| was.levels as usize);
            if report.written {
                writer.add(&report.output, context.files.read(&report.input)?);
            }
        } else {
            self.refuse_loss(&made, format, &report.input)?;
            self.fit(&mut made, report)?;
            if let Some(was) = made
                .was_texture
                .as_ref()
                .filter(|was| was.is_compressed() && format.is_texture() && self.any.format.is_none())
            {
                report.warnings.push(Warning::Decompressed { was: was.encoding() });
            }
            let what = made.extras.lost_in(&made.image, format);
            if !what.is_empty() {
                report.warnings.push(Warning::NotCarriedOver { format, what });
            }
            if made.is_replaced {
                self.refuse_to_replace(&report.input, report.warnings.iter().flat_map(losses).collect(), &made)?;
            }
            if format.is_texture() {
                self.save_textures(&made, report, writer, context)?;
            } else if report.written {
                writer.add_with(&report.output, |file| made.extras.encode_to(&made.image, format, file))?;
            }
        }
        let named = names::green_of(&report.output.to_string_lossy());
        if let Some((name, pixels)) = named.zip(report.to).filter(|(name, pixels)| name != pixels) {
            report.warnings.push(Warning::OutputNameMisleads { name, pixels });
        }
        Ok(())
    }

    fn refuse_to_replace(&self, path: &Path, what: Vec<String>, made: &Made) -> Result<(), Error> {
        if what.is_empty() || self.drop_data {
            return Ok(());
        }
        Err(Error::WouldLose {
            path: path.into(),
            what,
            may_drop: made.packing.is_some(),
        })
    }

    fn refuse_loss(&self, made: &Made, format: Format, input: &Path) -> Result<(), Error> {
        let encoding = self.any.format;
        let is_xy = encoding.is_some_and(Encoding::holds_xy_only);
        let is_red = encoding == Some(Encoding::Bc4);
        let channels = match () {
            () if self.drop_data => return Ok(()),
            () if is_red && !is_grey(&made.image) => "green and blue",
            () if is_xy && made.needs_blue => "blue",
            () if self.any.channels(Some(format)) < 4 && made.has_data_in_alpha() => "alpha",
            () => return Ok(()),
        };
        let cause = encoding.map_or(format.to_string(), |encoding| encoding.to_string());
        Err(Error::WouldDropData {
            input: input.into(),
            channels,
            cause,
        })
    }

    /// Brings the image to a packing and depth that its format, if it is to have one, can hold.
    fn fit(&self, made: &mut Made, report: &mut JobReport<MapReport>) -> Result<(), Error> {
        let format = report.format;
        let own = made.image.depth();
        let bits = self.any.bits.unwrap_or(own.min(nearest_depth(format, own)));
        let can_keep_packing = match made.packing {
            Some(Packing::Signed) => bits == BitDepth::F32 && format != Some(Format::Hdr),
            // A GPU texture is swizzled for its encoding alone, or for the shader that reads this very file.
            Some(packing) if packing.uses_alpha() => {
                (made.was_texture.is_none() || made.is_replaced) && format.is_none_or(Format::has_alpha)
            }
            _ => true,
        };
        let size = [made.image.width, made.image.height];
        let mut copies = 0;
        if !can_keep_packing {
            copies += memory::image(size, own);
        }
        if bits != own {
            copies += memory::image(size, bits);
        }
        let _memory = reserve_for(&report.input, copies)?;
        if !can_keep_packing {
            made.unpack();
        }
        if bits < own {
            if made.packing.is_none() && is_grey(&made.image) {
                scale_heights(&mut made.image, COLOR, report);
            } else if let Some([min, max]) = range_if_clipped(&made.image, COLOR) {
                report.warnings.push(Warning::Clipped { min, max });
            }
            scale_heights(&mut made.image, ALPHA, report);
        }
        if bits != own {
            made.image = made.image.to_depth(bits).into_owned();
        }
        report.bits = nearest_depth(format, bits);
        let Some(format) = format else { return Ok(()) };
        if bits < own && self.any.bits.is_none() && self.any.format.is_none() {
            report.warnings.push(Warning::DepthReduced {
                from: own,
                to: bits,
                format,
            });
        }
        if matches!(format, Format::Jpeg | Format::Hdr) {
            report.warnings.push(Warning::Lossy { format });
        }
        Ok(())
    }

    fn save_textures(
        &self,
        made: &Made,
        report: &mut JobReport<MapReport>,
        writer: &mut Writer,
        context: &Context,
    ) -> Result<(), Error> {
        let Made {
            image,
            packing,
            was_texture,
            ..
        } = made;
        let _memory = reserve_for(&report.output, memory::texture(image))?;
        let sampling = Sampling {
            filter: self.any.mip_filter.unwrap_or_default(),
            edges: edges(image, self.any.edge),
        };
        let had_mips = was_texture.as_ref().is_some_and(|was| was.levels > 1);
        let has_mips = self.any.mips || self.roughness.is_some() || had_mips;
        let smaller = if has_mips {
            mips(image, *packing, sampling)
        } else {
            Vec::new()
        };
        let encoding = self.any.format.unwrap_or(Encoding::uncompressed(image.depth()));
        report.encoding = Some(encoding);
        report.levels = 1 + smaller.len();
        let (width, height) = (image.width, image.height);
        if !encoding.has_whole_blocks([width, height]) {
            report.warnings.push(Warning::PartialBlocks {
                width,
                height,
                encoding,
            });
        }
        let mut save = |path: &Path, levels: Vec<&Image>, packing, encoding, extras: &Extras| {
            let format = Format::from_path(path)?;
            self.check_format(format)?;
            if !report.written {
                return Ok(());
            }
            let storage = Storage {
                encoding,
                zstd: self.any.zstd || was_texture.as_ref().is_some_and(|was| was.zstd),
                ..self.any.storage()
            };
            writer.add_with(path, |file| {
                extras.encode_texture_to(&levels, packing, format, &storage, file)
            })
        };
        if let (Some(input), Some(output)) = (&self.roughness, &self.roughness_output) {
            let MapInput { image: map, extras, .. } = MapInput::open(input.into(), context)?;
            let extras = extras.for_derived_map();
            if context.files.identity(input) == context.files.identity(output) {
                let mut what = extras.lost_in(&map, Format::from_path(output)?);
                if !is_grey(&map) {
                    what.push("its other channels".into());
                }
                self.refuse_to_replace(input, what, made)?;
            }
            let levels = roughness_mips(
                image,
                packing.unwrap_or(Packing::Rgb),
                (&map, self.roughness_channel),
                sampling,
            );
            let is_compressed = !matches!(encoding, Encoding::Rgba8 | Encoding::Rgba16);
            save(
                output,
                levels.iter().collect(),
                None,
                is_compressed.then_some(Encoding::Bc4),
                &extras,
            )?;
        }
        save(
            &report.output,
            std::iter::once(image).chain(&smaller).collect(),
            *packing,
            Some(encoding),
            &made.extras,
        )
    }
}
