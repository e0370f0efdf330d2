//! Image files to pixels.

use std::io::Cursor;
use std::path::Path;

use image::{ImageDecoder, ImageFormat, ImageReader};
use tangentry_io::Limits;

use crate::{Error, Image, Samples};

/// Reads an image file.
pub fn read(path: &Path, limits: &Limits) -> Result<Image, Error> {
    decode(&tangentry_io::read(path)?, &path.to_string_lossy(), limits)
}

/// Decodes the bytes of an image file. `name` appears in errors, and its extension identifies a format that
/// has no signature.
pub fn decode(bytes: &[u8], name: &str, limits: &Limits) -> Result<Image, Error> {
    let unreadable = |cause: image::ImageError| Error::Unreadable { name: name.into(), cause: cause.to_string() };
    let format = image::guess_format(bytes).or_else(|_| ImageFormat::from_path(name)).map_err(unreadable)?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    limits.check_image(width.into(), height.into()).map_err(|cause| Error::OverLimit { name: name.into(), cause })?;
    let (width, height, color) = (width as usize, height as usize, decoder.color_type());
    let channels = usize::from(color.channel_count());
    let count = width * height * channels;
    let mut samples = match color.bytes_per_pixel() / color.channel_count() {
        1 => Samples::U8(vec![0; count]),
        2 => Samples::U16(vec![0; count]),
        _ => Samples::F32(vec![0.0; count]),
    };
    let buffer = match &mut samples {
        Samples::U8(values) => values,
        Samples::U16(values) => bytemuck::cast_slice_mut(values),
        Samples::F32(values) => bytemuck::cast_slice_mut(values),
    };
    decoder.read_image(buffer).map_err(unreadable)?;
    Ok(Image { width, height, channels, samples })
}
