//! Reading and writing image files.

use std::path::Path;

use proptest::prelude::*;
use strum::VariantArray;
use tangentry_io::Limits;
use tangentry_maps::{Depth, Error, Format, Image, decode, encode, is_image_path};
use tangentry_testing::seeded;

use crate::{places, varied};

const DEPTHS: [Depth; 3] = [Depth::U8, Depth::U16, Depth::F32];

fn decode_as(bytes: &[u8], format: Format) -> Result<Image, Error> {
    decode(bytes, &format!("image.{}", format.extension()), &Limits::default())
}

#[test]
fn lossless_formats_return_what_they_were_given() {
    for &format in Format::VARIANTS.iter().filter(|format| !matches!(format, Format::Jpeg | Format::Hdr)) {
        for (channels, depth) in (1..=4).flat_map(|channels| DEPTHS.map(|depth| (channels, depth))) {
            let image = varied(37, 41, channels, depth);
            let read = decode_as(&encode(&image, format).unwrap(), format).unwrap();
            let stored = image.to_depth(format.nearest_depth(depth));
            let kept = if format.has_alpha() { 4 } else { 3 };
            assert_eq!(read.depth(), stored.depth(), "{format}");
            for (x, y) in places(&image) {
                assert_eq!(read.pixel(x, y)[..kept], stored.pixel(x, y)[..kept], "{format} {channels} {depth}");
            }
        }
    }
}

#[test]
fn lossy_formats_come_close() {
    let image = Image::from_fn(40, 24, Depth::U8, |x, y| [x as f32 / 40.0, y as f32 / 24.0, 0.8, 0.5]);
    for format in [Format::Jpeg, Format::Hdr] {
        let read = decode_as(&encode(&image, format).unwrap(), format).unwrap();
        for (x, y) in places(&image) {
            assert!((0..3).all(|channel| (read.pixel(x, y)[channel] - image.pixel(x, y)[channel]).abs() < 0.02));
        }
    }
}

#[test]
fn files_are_the_same_on_any_number_of_threads() {
    let image = varied(700, 500, 3, Depth::U16);
    for format in [Format::Png, Format::Exr] {
        let [one, five] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| encode(&image, format).unwrap())
        });
        assert!(one == five);
        assert!(*decode_as(&one, format).unwrap().to_depth(Depth::U16) == image);
    }
}

#[test]
fn a_truncated_file_is_an_error_or_still_whole() {
    for &format in Format::VARIANTS {
        let bytes = encode(&varied(19, 11, 3, Depth::U8), format).unwrap();
        let whole = decode_as(&bytes, format).unwrap();
        for length in 0..bytes.len() {
            if let Ok(image) = decode_as(&bytes[..length], format) {
                assert!(image == whole, "{format} cut to {length} of {} bytes", bytes.len());
            }
        }
    }
}

#[test]
fn limits_hold_in_every_format() {
    let limits = Limits { image_side: 18, ..Limits::default() };
    for &format in Format::VARIANTS {
        let bytes = encode(&varied(19, 11, 3, Depth::U8), format).unwrap();
        let error = decode(&bytes, "big.tga", &limits).unwrap_err();
        assert!(matches!(error, Error::OverLimit { .. }), "{format}: {error}");
    }
}

#[test]
fn a_git_lfs_pointer_is_named() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n";
    let error = decode(pointer, "brick.png", &Limits::default()).unwrap_err().to_string();
    assert!(error.contains("brick.png is a Git LFS pointer"), "{error}");
}

#[test]
fn the_extension_picks_the_format() {
    assert_eq!(Format::from_path(Path::new("a.b/c.JPEG")).unwrap(), Format::Jpeg);
    assert!(Format::from_path(Path::new("c.psd")).unwrap_err().to_string().contains(".png, .jpg"));
    assert!(is_image_path(Path::new("height.PGM")) && !is_image_path(Path::new("model.obj")));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn png_keeps_any_image(width in 1..70usize, height in 1..40usize, channels in 1..=4usize, depth in 0..2usize) {
        let image = varied(width, height, channels, DEPTHS[depth]);
        prop_assert!(decode_as(&encode(&image, Format::Png).unwrap(), Format::Png).unwrap() == image);
    }
}
