//! Decoding at a reduced size, and reading a size alone.

use std::io::Cursor;

use exr::prelude::{Blocks, Compression, LineOrder, SpecificChannels, Vec2, WritableImage, f16};
use tangentry_io::Limits;
use tangentry_maps::{BitDepth, Encoding, Format, Image, Reduced, Sampling, Storage};
use tangentry_maps::{decode, decode_reduced, encode, encode_texture, image_size, mips, resize};

use crate::{hill_normals, noise, places, varied};

fn reduced(bytes: &[u8], min_side: usize) -> Reduced {
    decode_reduced(bytes, "image.tga", min_side, &Limits::default()).unwrap()
}

fn whole(bytes: &[u8]) -> Image {
    decode(bytes, "image.tga", &Limits::default()).unwrap()
}

fn assert_is_box_filtered(small: &Image, full: &Image, tolerance: f32) {
    let expected = resize(full, None, [small.width, small.height], Sampling::default());
    for (x, y) in places(small) {
        for (found, expected) in small.pixel(x, y).into_iter().zip(expected.pixel(x, y)) {
            assert!(
                (found - expected).abs() <= tolerance,
                "{found} for {expected} at {x}, {y}"
            );
        }
    }
}

#[test]
fn every_format_gives_its_size_from_its_header() {
    for format in Format::writable() {
        let bytes = encode(&varied(96, 70, 3, BitDepth::U8), format).unwrap();
        let start = if format == Format::Tiff { &bytes } else { &bytes[..700] };
        assert_eq!(image_size(start, "image.tga").unwrap(), [96, 70], "{format}");
        assert!(image_size(&bytes[..6], "image.tga").is_err(), "{format}");
    }
}

#[test]
fn each_format_gives_the_level_that_it_makes_cheap() {
    let image = hill_normals(192, 80, BitDepth::U8);
    for format in Format::writable() {
        let bytes = encode(&image, format).unwrap();
        let (levels, tolerance) = match format {
            Format::Hdr | Format::Exr => ([0, 0, 1, 2, 3, 4], 1e-6),
            Format::Jpeg => ([0, 0, 0, 2, 3, 3], 2.5 / 255.0),
            _ => ([0; 6], 0.0),
        };
        for (min_side, level) in [1000, 97, 96, 40, 24, 0].into_iter().zip(levels) {
            let small = reduced(&bytes, min_side);
            assert_eq!((small.level, small.full_size), (level, [192, 80]), "{format}");
            assert_eq!([small.image.width, small.image.height], [192 >> level, 80 >> level]);
            assert_is_box_filtered(&small.image, &whole(&bytes), tolerance);
        }
        let odd = encode(&varied(64, 33, 3, BitDepth::U8), format).unwrap();
        assert_eq!(reduced(&odd, 1).level, 0, "{format}");
    }
}

#[test]
fn a_texture_gives_its_stored_level() {
    let image = hill_normals(100, 12, BitDepth::U8);
    let smaller = mips(&image, None, Sampling::default());
    let levels: Vec<_> = std::iter::once(&image).chain(&smaller[..5]).collect();
    for (format, zstd) in [(Format::Dds, false), (Format::Ktx2, false), (Format::Ktx2, true)] {
        let storage = Storage {
            encoding: Some(Encoding::Bc5),
            zstd,
            ..Storage::default()
        };
        let bytes = encode_texture(&levels, None, format, &storage).unwrap();
        for (min_side, level) in [(51, 0), (50, 1), (12, 3), (1, 5)] {
            let small = reduced(&bytes, min_side);
            let alone = encode_texture(&[levels[level]], None, format, &storage).unwrap();
            assert!(small.level == level as u32 && small.image == whole(&alone), "{format}");
        }
        if format == Format::Dds {
            assert!(reduced(&bytes[..bytes.len() - 1], 1).image == whole(&bytes));
        }
    }
}

#[test]
fn an_exr_is_averaged_whatever_its_blocks() {
    let value =
        |x: usize, y: usize, channel: usize| f16::from_f32((x + y) as f32 / 64.0 + noise(x * y + channel) / 64.0);
    let full = Image::from_fn(48, 80, BitDepth::F32, |x, y| {
        [0, 1, 2].map(|channel| value(x, y, channel).into())
    });
    let cases = [
        (Compression::ZIP1, Blocks::ScanLines, 3),
        (Compression::ZIP16, Blocks::ScanLines, 3),
        (Compression::PIZ, Blocks::ScanLines, 3),
        (Compression::ZIP16, Blocks::Tiles(Vec2(20, 7)), 2),
    ];
    for (compression, blocks, level) in cases {
        let pixels = SpecificChannels::rgb(|Vec2(x, y)| (value(x, y, 0), value(x, y, 1), value(x, y, 2)));
        let encoding = exr::prelude::Encoding {
            compression,
            blocks,
            line_order: LineOrder::Increasing,
        };
        let mut file = Cursor::new(Vec::new());
        let foreign = exr::prelude::Image::from_encoded_channels((48, 80), encoding, pixels);
        foreign.write().to_buffered(&mut file).unwrap();
        assert!(whole(file.get_ref()) == full, "{compression}");
        let small = reduced(file.get_ref(), 10);
        assert_eq!(small.level, level);
        assert_is_box_filtered(&small.image, &full, 1e-5);
    }
}

#[test]
fn a_value_that_is_not_finite_does_not_swamp_its_mean() {
    let sky = Image::from_fn(2, 2, BitDepth::F32, |x, y| {
        [[[f32::NAN, f32::INFINITY], [2.0, 6.0]][y][x]]
    });
    let small = reduced(&encode(&sky, Format::Exr).unwrap(), 1);
    assert_eq!(small.image.floats(), [(65504.0 + 8.0) / 4.0]);
}
