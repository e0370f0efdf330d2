//! Reading and writing image files.

use std::path::Path;

use proptest::prelude::*;

use tangentry_io::Limits;
use tangentry_maps::{BitDepth, Error, Format, Image, decode, encode, is_image_path};
use tangentry_testing::seeded;

use crate::{noise, places, varied};

const DEPTHS: [BitDepth; 3] = [BitDepth::U8, BitDepth::U16, BitDepth::F32];

fn decode_as(bytes: &[u8], format: Format) -> Result<Image, Error> {
    decode(bytes, &format!("image.{}", format.extension()), &Limits::default())
}

#[test]
fn lossless_formats_return_what_they_were_given() {
    for format in Format::writable().filter(|format| !matches!(format, Format::Jpeg | Format::Hdr)) {
        for (channels, depth) in (1..=4).flat_map(|channels| DEPTHS.map(|depth| (channels, depth))) {
            let image = varied(37, 41, channels, depth);
            let read = decode_as(&encode(&image, format).unwrap(), format).unwrap();
            let stored = image.to_depth(format.nearest_depth(depth));
            let kept = if format.has_alpha() { 4 } else { 3 };
            assert_eq!(read.depth(), stored.depth(), "{format}");
            for (x, y) in places(&image) {
                assert_eq!(
                    read.pixel(x, y)[..kept],
                    stored.pixel(x, y)[..kept],
                    "{format} {channels} {depth}"
                );
            }
        }
    }
}

#[test]
fn lossy_formats_come_close() {
    let image = Image::from_fn(40, 24, BitDepth::U8, |x, y| {
        [x as f32 / 40.0, y as f32 / 24.0, 0.8, 0.5]
    });
    for format in [Format::Jpeg, Format::Hdr] {
        let read = decode_as(&encode(&image, format).unwrap(), format).unwrap();
        for (x, y) in places(&image) {
            assert!((0..3).all(|channel| (read.pixel(x, y)[channel] - image.pixel(x, y)[channel]).abs() < 0.02));
        }
    }
}

#[test]
fn files_are_the_same_on_any_number_of_threads() {
    let image = varied(700, 500, 3, BitDepth::U16);
    for format in [Format::Png, Format::Exr] {
        let [one, five] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| encode(&image, format).unwrap())
        });
        assert!(one == five);
        assert!(*decode_as(&one, format).unwrap().to_depth(BitDepth::U16) == image);
    }
}

#[test]
fn a_truncated_file_is_an_error_or_still_whole() {
    for format in Format::writable() {
        let bytes = encode(&varied(19, 11, 3, BitDepth::U8), format).unwrap();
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
    let limits = Limits {
        max_side: 18,
        ..Limits::default()
    };
    for format in Format::writable() {
        let bytes = encode(&varied(19, 11, 3, BitDepth::U8), format).unwrap();
        let error = decode(&bytes, "big.tga", &limits).unwrap_err();
        assert!(matches!(error, Error::OverLimit { .. }), "{format}: {error}");
    }
}

#[test]
fn a_git_lfs_pointer_is_named() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n";
    let error = decode(pointer, "brick.png", &Limits::default())
        .unwrap_err()
        .to_string();
    assert!(error.contains("brick.png is a Git LFS pointer"), "{error}");
}

#[test]
fn the_extension_picks_the_format() {
    assert_eq!(Format::from_path(Path::new("a.b/c.JPEG")).unwrap(), Format::Jpeg);
    assert!(
        Format::from_path(Path::new("c.psd"))
            .unwrap_err()
            .to_string()
            .contains(".png, .jpg")
    );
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

/// A PNG of two pixels from the `png` crate's own encoder.
fn foreign_png(
    color: png::ColorType,
    bits: png::BitDepth,
    data: &[u8],
    describe: impl FnOnce(&mut png::Info),
) -> Vec<u8> {
    let (mut bytes, mut info) = (Vec::new(), png::Info::with_size(2, 1));
    (info.color_type, info.bit_depth) = (color, bits);
    describe(&mut info);
    png::Encoder::with_info(&mut bytes, info)
        .unwrap()
        .write_header()
        .unwrap()
        .write_image_data(data)
        .unwrap();
    bytes
}

#[test]
fn a_png_gives_its_stored_values() {
    use png::{BitDepth, ColorType};
    const RGB: [u8; 6] = [128, 64, 255, 10, 20, 30];
    let stored = |bytes: Vec<u8>| decode_as(&bytes, Format::Png).unwrap().bytes().to_vec();
    let rgb = |describe: fn(&mut png::Info)| stored(foreign_png(ColorType::Rgb, BitDepth::Eight, &RGB, describe));
    assert_eq!(rgb(|info| info.source_gamma = Some(png::ScaledFloat::new(1.0))), RGB);
    assert_eq!(rgb(|info| info.icc_profile = Some(vec![7; 200].into())), RGB);
    assert_eq!(
        rgb(|info| info.trns = Some(vec![0, 10, 0, 20, 0, 30].into())),
        [128, 64, 255, 255, 10, 20, 30, 0]
    );
    let indexed = foreign_png(ColorType::Indexed, BitDepth::Four, &[0x10], |info| {
        (info.palette, info.trns) = (Some(RGB.to_vec().into()), Some(vec![0].into()));
    });
    assert_eq!(stored(indexed), [10, 20, 30, 255, 128, 64, 255, 0]);
    let clear = [128, 64, 255, 0, 10, 20, 30, 100];
    assert_eq!(
        stored(foreign_png(ColorType::Rgba, BitDepth::Eight, &clear, |_| {})),
        clear
    );
}

#[test]
fn any_mix_of_png_filters_reads_as_in_the_png_crate() {
    use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
    let layouts = [Grayscale, GrayscaleAlpha, Rgb, Rgba].map(|color| [(color, 1), (color, 2)]);
    // The widest is inflated in several pieces.
    for ((color, bytes), [width, height]) in layouts
        .concat()
        .into_iter()
        .flat_map(|layout| [[1, 40], [5, 3], [64, 32], [1500, 70]].map(|size| (layout, size)))
    {
        let line = 1 + width * color.samples() * bytes;
        // Small residuals make the ties that Paeth must break in the right order.
        let byte = |at: usize| match at % line {
            0 => (noise(at) * 5.0) as u8,
            _ if (at / line / 20).is_multiple_of(2) => ((noise(at) * 5.0) as u8).wrapping_sub(2),
            _ => (noise(at) * 256.0) as u8,
        };
        let filtered: Vec<_> = (0..line * height).map(byte).collect();
        let stream = sirocco::compress(sirocco::Format::Zlib, sirocco::deflate::Level::DEFAULT, &filtered);
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
        encoder.set_color(color);
        encoder.set_depth(png::BitDepth::from_u8(8 * bytes as u8).unwrap());
        let mut writer = encoder.write_header().unwrap();
        for data in [&stream[..1], &[]].into_iter().chain(stream[1..].chunks(1000)) {
            writer.write_chunk(png::chunk::IDAT, data).unwrap();
        }
        drop(writer);

        let mut expected = vec![0; (line - 1) * height];
        let mut reader = png::Decoder::new(std::io::Cursor::new(&file)).read_info().unwrap();
        reader.next_frame(&mut expected).unwrap();
        if cfg!(target_endian = "little") {
            expected.chunks_mut(bytes).for_each(<[u8]>::reverse);
        }
        let image = decode_as(&file, Format::Png).unwrap();
        assert!(
            image.bytes() == expected,
            "{color:?} of {bytes} bytes at {width}x{height}"
        );

        let in_last_chunk = file.len() - 17;
        file[in_last_chunk] ^= 1;
        assert!(
            decode_as(&file, Format::Png)
                .unwrap_err()
                .to_string()
                .contains("checksum")
        );
    }
}

#[test]
fn both_kinds_of_radiance_run_read_as_in_the_image_crate() {
    let header = b"#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 260\n";
    let old = [&header[..], &[9, 80, 200, 130, 1, 1, 1, 2, 1, 1, 1, 1, 7, 7, 7, 0]].concat();
    let new = encode(&varied(300, 30, 3, BitDepth::F32), Format::Hdr).unwrap();
    for file in [old, new] {
        let ours = decode_as(&file, Format::Hdr).unwrap();
        let mut expected = vec![0; ours.bytes().len()];
        let decoder = image::codecs::hdr::HdrDecoder::with_strictness(&file[..], false).unwrap();
        image::ImageDecoder::read_image(decoder, &mut expected).unwrap();
        assert!(ours.bytes() == expected);
    }
}

#[test]
fn a_small_file_that_claims_a_huge_size_is_refused() {
    // 60 is unlikely to appear in a header as anything but a side.
    let sides: [(&[u8], &[u8]); 4] = [
        (b"\0\0\0\x3C", b"\0\0\x40\0"),
        (b"\x3C\0", b"\0\x40"),
        (b"\x3B\0\0\0", b"\xFF\x3F\0\0"),
        (b"60", b"16384"),
    ];
    let image = Image::new(60, 60, 3, BitDepth::U8);
    for format in Format::writable().filter(|format| !matches!(format, Format::Webp | Format::Jpeg)) {
        let mut bytes = encode(&image, format).unwrap();
        let (old, new) = sides[match format {
            Format::Png => 0,
            Format::Exr => 2,
            Format::Ppm | Format::Hdr => 3,
            _ => 1,
        }];
        while let Some(at) = bytes.windows(old.len()).position(|window| window == old) {
            bytes.splice(at..at + old.len(), new.iter().copied());
        }
        if format == Format::Png {
            let crc = crc32fast::hash(&bytes[12..29]);
            bytes[29..33].copy_from_slice(&crc.to_be_bytes());
        }
        let small = Limits {
            max_side: 16383,
            ..Limits::default()
        };
        let claims_it = matches!(decode(&bytes, "a.tga", &small), Err(Error::OverLimit { .. }));
        // These two also state how many strips they have, and are refused for that first.
        assert!(claims_it || matches!(format, Format::Tiff | Format::Exr), "{format}");
        assert!(
            matches!(decode_as(&bytes, format), Err(Error::Unreadable { .. })),
            "{format}"
        );
    }
    let mut jpeg = encode(&image, Format::Jpeg).unwrap();
    let at = jpeg.windows(4).position(|window| window == b"\0\x3C\0\x3C").unwrap();
    jpeg[at..at + 4].copy_from_slice(b"\x3F\0\x3F\0");
    assert!(matches!(decode_as(&jpeg, Format::Jpeg), Err(Error::Unreadable { .. })));
}
