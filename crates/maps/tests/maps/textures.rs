//! DDS and KTX2.

use std::process::Command;

use strum::VariantArray;
use tangentry_io::Limits;
use tangentry_maps::evidence::{Kind, Survey};
use tangentry_maps::{BitDepth, DdsHeader, Encoding, Format, Image, Packing, Sampling, Storage};
use tangentry_maps::{decode, encode_texture, mips, read};

use crate::{angles, hill_normals, noise, places, varied};

fn with_mips(map: &Image, format: Format, storage: Storage) -> Vec<u8> {
    let smaller = mips(map, Some(Packing::Rgb), Sampling::default());
    let levels: Vec<_> = std::iter::once(map).chain(&smaller).collect();
    encode_texture(&levels, Some(Packing::Rgb), format, &storage).unwrap()
}

fn stored_as(encoding: Encoding) -> Storage {
    Storage {
        encoding: Some(encoding),
        ..Storage::default()
    }
}

fn decoded(bytes: &[u8]) -> Image {
    decode(bytes, "texture", &Limits::default()).unwrap()
}

#[test]
fn every_encoding_keeps_a_map_of_any_size_in_both_containers() {
    let whole = hill_normals(256, 256, BitDepth::U8);
    for (width, height) in [(64, 32), (67, 125), (1, 1), (2, 7)] {
        let map = Image::from_fn(width, height, BitDepth::U8, |x, y| whole.pixel(x, y))
            .to_layout(3, BitDepth::U8)
            .into_owned();
        for &encoding in Encoding::VARIANTS.iter().filter(|&&encoding| encoding != Encoding::Bc4) {
            let storage = stored_as(encoding);
            let image = decoded(&with_mips(&map, Format::Dds, storage));
            let error = angles(&Packing::detect(&image).unpack(&image), &map).0;
            let allowed = if encoding.holds_xy_only() && encoding != Encoding::Dxt5nm {
                0.7
            } else {
                2.0
            };
            assert!(error < allowed, "{encoding} at {width}x{height}: {error}");
            assert!(
                decoded(&with_mips(
                    &map,
                    Format::Dds,
                    Storage {
                        header: Some(DdsHeader::Dx10),
                        ..storage
                    }
                )) == image
            );
            assert!(decoded(&with_mips(&map, Format::Ktx2, storage)) == image);
            assert!(decoded(&with_mips(&map, Format::Ktx2, Storage { zstd: true, ..storage })) == image);
        }
    }
}

#[test]
fn bc4_is_exact_on_narrow_ranges_and_within_a_step_on_noise() {
    let error = |image: &Image| {
        let read = decoded(&encode_texture(&[image], None, Format::Dds, &stored_as(Encoding::Bc4)).unwrap());
        read.bytes()
            .iter()
            .zip(image.bytes())
            .map(|(a, b)| a.abs_diff(*b))
            .max()
            .unwrap()
    };
    let narrow = |x: usize, y: usize| (x / 4 + (x * 3 + y) % (1 + y / 4)).min(255) as f32 / 255.0;
    assert_eq!(error(&Image::from_fn(1024, 32, BitDepth::U8, |x, y| [narrow(x, y)])), 0);
    assert!(error(&varied(90, 60, 1, BitDepth::U8)) <= 255 / 7);
}

fn as_bc7(image: &Image) -> Vec<u8> {
    encode_texture(&[image], None, Format::Dds, &stored_as(Encoding::Bc7)).unwrap()
}

#[test]
fn bc7_keeps_any_solid_colour_exactly() {
    let image = Image::from_fn(1024, 4, BitDepth::U8, |x, _| {
        [1, 3, 5, 7].map(|stride| (x / 4 * stride % 256) as f32 / 255.0)
    });
    assert!(decoded(&as_bc7(&image)) == image);
}

/// The `dds` crate's encoder is the yardstick, and `texture2ddecoder` a second decoder.
#[test]
fn bc7_uses_every_mode_and_is_as_close_as_another_encoder() {
    const SIDE: usize = 64;
    let cells = |x: usize, y: usize| [0, 1, 2, 3].map(|channel| noise(((x + y / 2) / 3 * 99 + y / 5) * 4 + channel));
    let images = [
        hill_normals(SIDE, SIDE, BitDepth::U8),
        varied(SIDE, SIDE, 3, BitDepth::U8),
        varied(SIDE, SIDE, 4, BitDepth::U8),
        Image::from_fn(SIDE, SIDE, BitDepth::U8, cells),
        Image::from_fn(SIDE, SIDE, BitDepth::U8, cells)
            .to_layout(3, BitDepth::U8)
            .into_owned(),
    ];
    let mut modes = std::collections::BTreeSet::new();
    for image in images {
        let rgba = image.to_layout(4, BitDepth::U8);
        let decode_blocks = |blocks: &[u8]| {
            let mut texels = vec![0; SIDE * SIDE];
            texture2ddecoder::decode_bc7(blocks, SIDE, SIDE, &mut texels).unwrap();
            let texels = texels.into_iter().map(u32::to_le_bytes);
            texels.flat_map(|[b, g, r, a]| [r, g, b, a]).collect::<Vec<_>>()
        };
        let error = |blocks: &[u8]| {
            let pairs = decode_blocks(blocks).into_iter().zip(rgba.bytes());
            pairs
                .map(|(a, &b)| f64::from(a.abs_diff(b)).powi(2))
                .sum::<f64>()
                .sqrt()
        };
        let file = as_bc7(&image);
        let ours = &file[file.len() - SIDE * SIDE..];
        modes.extend(ours.iter().step_by(16).map(|byte| byte.trailing_zeros()));
        assert!(decode_blocks(ours) == decoded(&file).bytes());
        assert!(image.has_alpha() || decoded(&file).is_opaque());

        let size = dds::Size::new(SIDE as u32, SIDE as u32);
        let view = dds::ImageView::new(rgba.bytes(), size, dds::ColorFormat::RGBA_U8).unwrap();
        let mut theirs = Vec::new();
        dds::encode(&mut theirs, view, dds::Format::BC7_UNORM, None, &Default::default()).unwrap();
        assert!(
            error(ours) < 1.05 * error(&theirs),
            "{} against {}",
            error(ours),
            error(&theirs)
        );
    }
    assert!(modes.into_iter().eq(0..8));
}

#[test]
fn headers_and_levels_are_laid_out_as_specified() {
    let map = hill_normals(20, 12, BitDepth::U8);
    let blocks = [5 * 3, 3 * 2, 2, 1, 1];
    let dds = with_mips(&map, Format::Dds, stored_as(Encoding::Bc5));
    assert_eq!(
        (&dds[84..88], dds[28], dds.len()),
        (&b"ATI2"[..], 5, 128 + 16 * blocks.iter().sum::<usize>())
    );
    let bytes = with_mips(&map, Format::Ktx2, stored_as(Encoding::Bc5));
    let ktx2 = ktx2::Reader::new(&bytes).unwrap();
    assert_eq!(
        ktx2.levels().map(|level| level.data.len() / 16).collect::<Vec<_>>(),
        blocks
    );
    assert_eq!(
        ktx2.levels().flat_map(|level| level.data).copied().collect::<Vec<_>>(),
        dds[128..]
    );
    assert_eq!(ktx2.transfer_function(), Some(ktx2::TransferFunction::Linear));
    let legacy = Storage {
        header: Some(DdsHeader::Legacy),
        ..stored_as(Encoding::Bc7)
    };
    assert!(encode_texture(&[&map], None, Format::Dds, &legacy).is_err());
}

#[test]
fn nvdecompress_reads_our_dds() {
    let Some(program) = tangentry_testing::program("nvdecompress") else {
        return;
    };
    let (folder, map) = (tempfile::tempdir().unwrap(), hill_normals(130, 66, BitDepth::U8));
    for encoding in [Encoding::Bc5, Encoding::Dxt5nm, Encoding::Rgba8] {
        let (path, bytes) = (
            folder.path().join("map.dds"),
            with_mips(&map, Format::Dds, stored_as(encoding)),
        );
        std::fs::write(&path, &bytes).unwrap();
        assert!(Command::new(&program).arg(&path).output().unwrap().status.success());
        let (theirs, ours) = (
            read(path.with_extension("tga"), &Limits::default()).unwrap(),
            decoded(&bytes),
        );
        for channel in Packing::detect(&ours).xy_channels() {
            let gap = |(x, y)| (theirs.pixel(x, y)[channel] - ours.pixel(x, y)[channel]).abs();
            assert!(places(&ours).all(|place| gap(place) < 1.5 / 255.0), "{encoding}");
        }
    }
}

/// The texel at (77, 100) and the mean red and green, as Pillow, Blender and the `zstd` command read them.
const OTHER_TOOLS_FILES: [(&str, [f32; 4]); 6] = [
    ("AnisotropyBarnLamp_normalbump.ktx2", [127.0, 127.0, 126.95, 127.02]),
    ("SphereMat_normal.DDS", [134.0, 128.0, 126.88, 126.89]),
    ("aerial_rocks_02_nor_dx_1k.exr", [122.40, 170.58, 131.50, 125.64]),
    ("body_normal.tga", [123.0, 130.0, 125.71, 124.89]),
    ("cat_n.dds", [2.0, 141.0, 51.65, 51.23]),
    ("normalMap.dds", [122.0, 81.0, 126.67, 126.61]),
];

#[test]
fn other_tools_files_read_as_other_readers_have_them() {
    let Some(corpus) = tangentry_testing::corpus() else {
        return;
    };
    for (name, expected) in OTHER_TOOLS_FILES {
        let image = read(corpus.join("formats").join(name), &Limits::default()).unwrap();
        let sum = |channel: usize| {
            places(&image)
                .map(|(x, y)| f64::from(image.pixel(x, y)[channel]))
                .sum::<f64>()
        };
        let ([r, g, ..], count) = (image.pixel(77, 100), (image.width * image.height) as f32);
        let found = [r, g, sum(0) as f32 / count, sum(1) as f32 / count].map(|value| value * 255.0);
        // Pillow rounds BC5 down, where we round to the nearest.
        assert!(
            found
                .iter()
                .zip(expected)
                .all(|(found, expected)| (found - expected).abs() < 1.01),
            "{name}: {found:?}"
        );
        assert_eq!(Survey::of(&image).kind, Kind::Tangent, "{name}");
    }
}
