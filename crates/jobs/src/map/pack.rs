//! Packing grey maps into the channels of one texture.

use std::path::Path;

use tangentry_io::Context;
use tangentry_io::options::{Form, OptionValue, Options, Value, option};
use tangentry_maps::height::HeightSource;
use tangentry_maps::{BitDepth, Format, Image, Resampler, Sampling, resize};

use super::input::{MapInput, edges};
use super::save::Made;
use super::{MapReport, NormalSavingOptions, SavingOptions};
use crate::memory::{self, reserve_for};
use crate::writer::write_files;
use crate::{Error, Input, JobReport};

/// What fills one channel.
#[derive(Clone, Debug)]
pub enum ChannelSource {
    /// One value, from 0 to 1.
    Constant(f32),
    /// A part of each pixel of an image.
    Map {
        /// The image.
        input: Input,
        /// The part.
        channel: HeightSource,
        /// Whether black and white are exchanged.
        invert: bool,
    },
}

impl ChannelSource {
    fn inverted(mut self) -> Self {
        match &mut self {
            Self::Constant(value) => *value = 1.0 - *value,
            Self::Map { invert, .. } => *invert = !*invert,
        }
        self
    }

    fn input(&self) -> Option<&Input> {
        match self {
            Self::Constant(_) => None,
            Self::Map { input, .. } => Some(input),
        }
    }
}

impl OptionValue for ChannelSource {
    const FORM: Form = Form::path("FILE[:CHANNEL][:invert]");

    /// Words are taken from the end, so a path may hold colons of its own.
    fn parse(value: &Value) -> Result<Self, String> {
        let expected = "a file, as FILE[:CHANNEL][:invert], or a number from 0 to 1";
        if let Ok(number) = f32::parse(value) {
            let constant = (0.0..=1.0).contains(&number).then_some(Self::Constant(number));
            return constant.ok_or(expected.into());
        }
        let text = value.to_string();
        let inverted = text
            .rsplit_once(':')
            .filter(|(_, word)| word.eq_ignore_ascii_case("invert"));
        let rest = inverted.map_or(&*text, |(rest, _)| rest);
        let named = rest
            .rsplit_once(':')
            .and_then(|(file, word)| Some((file, channel_named(word)?)));
        let (file, channel) = named.unwrap_or((rest, HeightSource::Luminance));
        // A path that is no Unicode stays as it was given.
        let file = if file == text { value.clone() } else { file.into() };
        Ok(Self::Map {
            input: Input::parse(&file).map_err(|_| expected)?,
            channel,
            invert: inverted.is_some(),
        })
    }

    fn to_value(&self) -> Value {
        match self {
            Self::Constant(value) => value.to_value(),
            Self::Map { input, channel, invert } => {
                let last = if *invert { ":invert" } else { "" };
                format!("{}:{channel}{last}", input.name().display()).into()
            }
        }
    }
}

fn channel_named(word: &str) -> Option<HeightSource> {
    let name = match &*word.to_ascii_lowercase() {
        "r" => "red",
        "g" => "green",
        "b" => "blue",
        "a" => "alpha",
        _ => word,
    };
    HeightSource::parse(&name.into()).ok()
}

tangentry_io::named! {
    /// An engine's arrangement of occlusion, roughness and metalness.
    pub enum PackPreset {
        /// glTF and Unreal: occlusion in red, roughness in green and metalness in blue.
        Orm,
        /// Unity's mask map: metalness in red, occlusion in green, a white detail mask in blue and smoothness in alpha.
        UnityMask,
    }
}

tangentry_io::options! {
    /// What goes in each channel of a packed texture.
    #[non_exhaustive]
    pub struct PackOptions {
        /// What goes in red: a file, or a number from 0 to 1.
        #[option(by_default("the preset's, or 0"))]
        red: Option<ChannelSource>,
        /// What goes in green.
        green: Option<ChannelSource>,
        /// What goes in blue.
        blue: Option<ChannelSource>,
        /// What goes in alpha.
        #[option(by_default("the preset's, or no alpha"))]
        alpha: Option<ChannelSource>,
        /// The size of the result.
        #[option(by_default("that of the largest input"))]
        size: Option<[usize; 2]>,
        /// Place the three maps below as an engine reads them.
        #[option(heading("Presets"))]
        preset: Option<PackPreset>,
        /// The ambient occlusion.
        #[option(requires("preset"), aliases(&["ao"]), by_default("1"))]
        occlusion: Option<ChannelSource>,
        /// The roughness. For a gloss or smoothness map, add :invert.
        #[option(requires("preset"), by_default("1"))]
        roughness: Option<ChannelSource>,
        /// The metalness.
        #[option(requires("preset"), aliases(&["metallic"]), by_default("0"))]
        metalness: Option<ChannelSource>,
        /// How the result is stored.
        saving: SavingOptions,
    }
}

/// Packs channels, and returns the texture.
pub fn pack(options: &PackOptions, context: &Context) -> Result<(Image, JobReport<MapReport>), Error> {
    let saving = NormalSavingOptions::from(options.saving.clone());
    let (made, report) = options.make(MapReport::default(), context)?;
    saving.keep(made, report)
}

/// Packs channels, and writes the texture in the format that the extension of `output` names.
pub fn pack_file(
    options: &PackOptions,
    output: impl AsRef<Path>,
    context: &Context,
) -> Result<JobReport<MapReport>, Error> {
    let output = output.as_ref();
    let format = Format::from_path(output)?;
    let saving = NormalSavingOptions::from(options.saving.clone());
    saving.check_format(format)?;
    let sources = options.sources();
    let last = sources.iter().rposition(Option::is_some).unwrap_or_default();
    if last >= options.saving.channels(Some(format)) {
        let holder = options.saving.format.map_or(format.to_string(), |it| it.to_string());
        let channel = ["red", "green", "blue", "alpha"][last];
        return Err(Error::CannotStore(format!("{holder} has no room for {channel}")));
    }
    let files = sources.iter().flatten().filter_map(|source| source.input()?.path());
    write_files(files, context, |writer| {
        writer.outputs.claim_named(output)?;
        let (made, mut report) = options.make(MapReport::for_file(output, format, &options.saving), context)?;
        saving.save(made, format, &mut report, writer, context)?;
        Ok(report)
    })
}

/// The distinct images that `sources` name, and the index of each source's.
fn open_each_once(
    sources: &[Option<ChannelSource>; 4],
    context: &Context,
) -> Result<(Vec<MapInput>, [Option<usize>; 4]), Error> {
    let mut maps = Vec::<MapInput>::new();
    let mut map_of = [None; 4];
    for (source, slot) in sources.iter().zip(&mut map_of) {
        let Some(ChannelSource::Map { input, channel, .. }) = source else {
            continue;
        };
        let opened = maps.iter().position(|map| input.path() == Some(&map.name));
        let index = opened.unwrap_or(maps.len());
        if opened.is_none() {
            maps.push(MapInput::open(input.clone(), context)?);
        }
        if *channel == HeightSource::Alpha && !maps[index].image.has_alpha() {
            return Err(Error::NoHeightInAlpha(input.name().into()));
        }
        *slot = Some(index);
    }
    Ok((maps, map_of))
}

impl PackOptions {
    /// What fills red, green, blue and alpha.
    fn sources(&self) -> [Option<ChannelSource>; 4] {
        let or = |source: &Option<ChannelSource>, value| source.clone().unwrap_or(ChannelSource::Constant(value));
        let occlusion = or(&self.occlusion, 1.0);
        let roughness = or(&self.roughness, 1.0);
        let metalness = or(&self.metalness, 0.0);
        let mut sources = match self.preset {
            None => Default::default(),
            Some(PackPreset::Orm) => [Some(occlusion), Some(roughness), Some(metalness), None],
            Some(PackPreset::UnityMask) => {
                [metalness, occlusion, ChannelSource::Constant(1.0), roughness.inverted()].map(Some)
            }
        };
        for (source, stated) in sources
            .iter_mut()
            .zip([&self.red, &self.green, &self.blue, &self.alpha])
        {
            *source = stated.clone().or(source.take());
        }
        sources
    }

    fn make(&self, details: MapReport, context: &Context) -> Result<(Made, JobReport<MapReport>), Error> {
        self.check()?;
        let sources = self.sources();
        let (maps, map_of) = open_each_once(&sources, context)?;
        let images = || maps.iter().map(|map| &map.image);
        let largest = images().max_by_key(|image| image.width * image.height);
        let Some(size @ [width, height]) = self.size.or(largest.map(|image| [image.width, image.height])) else {
            let message = format!("no channel names an image; give one, or {}", option("size"));
            return Err(Error::CannotStore(message));
        };
        context.limits.check_image(width as u64, height as u64)?;
        let deepest = images().map(Image::depth).max().unwrap_or(BitDepth::U8);
        let depth = deepest.max(self.saving.bits.unwrap_or(deepest));

        // The result has the metadata of the file that it replaces, or else of the first.
        let is_output = |map: &&MapInput| {
            map.format.is_some() && context.files.identity(&map.name) == context.files.identity(&details.output)
        };
        let replaced = maps.iter().find(is_output);
        let main = replaced.or(maps.first());
        let name = main.map_or(details.output.clone(), |map| map.name.clone());
        let own = largest.map_or(size, |image| [image.width, image.height]);
        let floats = memory::image(size, BitDepth::F32) + memory::image(own, BitDepth::F32) / 4;
        let _memory = reserve_for(&name, floats + memory::image(size, depth))?;

        let plane = |index: usize| match (&sources[index], map_of[index]) {
            (Some(ChannelSource::Map { channel, .. }), Some(map)) => Some(self.plane(&maps[map].image, *channel, size)),
            _ => None,
        };
        let planes = [0, 1, 2, 3].map(plane);
        let channels = match self.saving.channels(details.format) {
            1 => 1,
            _ => 3 + usize::from(sources[3].is_some()),
        };
        let image = Image::from_rows(width, height, channels, depth, |y, row| {
            for ((values, source), plane) in row.iter_mut().zip(&sources).zip(&planes) {
                if let Some(plane) = plane {
                    values.copy_from_slice(&plane.floats()[y * width..][..width]);
                }
                match source {
                    Some(ChannelSource::Constant(value)) => values.fill(*value),
                    Some(ChannelSource::Map { invert: true, .. }) => {
                        values.iter_mut().for_each(|value| *value = 1.0 - *value);
                    }
                    _ => {}
                }
            }
        });
        let made = Made {
            extras: main.map(|map| map.extras.clone().for_derived_map()).unwrap_or_default(),
            was_texture: replaced.and_then(|map| map.texture.clone()),
            is_replaced: replaced.is_some(),
            ..Made::new(image, None)
        };
        Ok((made, JobReport::new(name, MapReport { size, ..details }, Vec::new())))
    }

    /// One channel of an image as floats, stretched to `size`.
    fn plane(&self, image: &Image, channel: HeightSource, size: [usize; 2]) -> Image {
        let plane = channel.heights(image);
        if size == [image.width, image.height] {
            return plane;
        }
        let sampling = Sampling {
            filter: Resampler::Triangle,
            edges: edges(image, self.saving.edge),
        };
        resize(&plane, None, size, sampling)
    }
}
