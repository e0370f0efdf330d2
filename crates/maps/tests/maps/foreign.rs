//! Files as other programs write them, built here from their specifications.

use proptest::prelude::*;
use tangentry_io::Limits;
use tangentry_maps::{BitDepth, Error, Extras, Format, Image, Samples, TextureKind, decode, decode_cube_map, encode};
use tangentry_testing::seeded;

use crate::varied;

fn try_read(bytes: &[u8]) -> Result<Image, Error> {
    decode(bytes, "file.tga", &Limits::default())
}

fn read(bytes: &[u8]) -> Image {
    try_read(bytes).unwrap()
}

fn refusal(bytes: &[u8]) -> String {
    try_read(bytes).unwrap_err().to_string()
}

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// A little-endian TIFF of one strip. `tags` replace those of an 8-bit RGB image.
fn tiff([width, height]: [u32; 2], tags: &[(u16, u32)], strip: &[u8]) -> Vec<u8> {
    let length = strip.len() as u32;
    let mut fields = std::collections::BTreeMap::from([
        (256, width),
        (257, height),
        (258, 8),
        (262, 2),
        (273, 8),
        (277, 3),
        (279, length),
    ]);
    fields.extend(tags.iter().copied());
    let mut file = [
        b"II*\0",
        &words(&[8 + length])[..],
        strip,
        &(fields.len() as u16).to_le_bytes(),
    ]
    .concat();
    for (tag, value) in fields {
        let kind = if value > 0xFFFF { 4 } else { 3 };
        file.extend(words(&[u32::from(tag) | kind << 16, 1, value]));
    }
    [file, vec![0; 4]].concat()
}

/// A KTX2 file of one level. `model` is the colour model of its description.
fn ktx2(
    format: u32,
    model: u32,
    [width, height, depth, layers, faces]: [u32; 5],
    keys: &[&str],
    level: &[u8],
) -> Vec<u8> {
    let description = words(&[
        44,
        0,
        2 | 40 << 16,
        model | 1 << 16,
        0x0303,
        16,
        0,
        127 << 16,
        0,
        0,
        u32::MAX,
    ]);
    let mut pairs = Vec::new();
    for key in keys {
        pairs.extend([&words(&[key.len() as u32])[..], key.as_bytes()].concat());
        pairs.resize(pairs.len().next_multiple_of(4), 0);
    }
    let [keys_length, length] = [pairs.len(), level.len()].map(|length| length as u32);
    let header = words(&[format, 1, width, height, depth, layers, faces, 1, 0]);
    let index = words(&[
        104,
        44,
        148,
        keys_length,
        0,
        0,
        0,
        0,
        148 + keys_length,
        0,
        length,
        0,
        length,
        0,
    ]);
    [
        b"\xABKTX 20\xBB\r\n\x1A\n",
        &header[..],
        &index,
        &description,
        &pairs,
        level,
    ]
    .concat()
}

fn flat_ktx2(format: u32, [width, height]: [u32; 2], keys: &[&str], level: &[u8]) -> Vec<u8> {
    ktx2(format, 1, [width, height, 0, 0, 1], keys, level)
}

const VK_R8: u32 = 9;
const VK_RGBA8: u32 = 37;

/// A DDS file of 4 by 4 texels with the legacy header.
fn dds(four_cc: &[u8; 4], levels: u32, caps2: u32, data: &[u8]) -> Vec<u8> {
    let format = words(&[32, 4, u32::from_le_bytes(*four_cc), 0, 0, 0, 0, 0]);
    [
        b"DDS ",
        &words(&[124, 0x2_1007, 4, 4, 0, 0, levels])[..],
        &[0; 44],
        &format,
        &words(&[0x40_1008, caps2, 0, 0, 0]),
        data,
    ]
    .concat()
}

/// A PSD of 2 by 1 pixels. `pixels` starts with the number of its compression.
fn psd([channels, bits, mode]: [u8; 3], layer_count: i16, pixels: &[u8]) -> Vec<u8> {
    let header = [0, channels, 0, 0, 0, 1, 0, 0, 0, 2, 0, bits, 0, mode];
    [
        &b"8BPS\0\x01\0\0\0\0\0\0"[..],
        &header,
        &[0; 8],
        &[0, 0, 0, 6, 0, 0, 0, 2],
        &layer_count.to_be_bytes(),
        pixels,
    ]
    .concat()
}

#[test]
fn the_unused_bits_of_a_dds_are_no_alpha() {
    for (bits, masks, texel, expected) in [
        (32, [0xff, 0xff00, 0xff_0000], &[10, 20, 30, 0][..], [10, 20, 30, 255]),
        (16, [0x7c00, 0x3e0, 0x1f], &[0x00, 0x7c], [255, 0, 0, 255]),
    ] {
        let mut file = dds(&[0; 4], 1, 0, &texel.repeat(16));
        file[80..104].copy_from_slice(&words(&[0x40, 0, bits, masks[0], masks[1], masks[2]]));
        assert_eq!(read(&file).bytes(), expected.repeat(16));
    }
}

#[test]
fn a_tiffs_extra_channel_is_alpha_with_or_without_the_predictor() {
    let plain = tiff([2, 1], &[(277, 4), (338, 0)], &[10, 20, 30, 200, 11, 22, 33, 204]);
    let predicted = tiff([2, 1], &[(277, 4), (338, 0), (317, 2)], &[10, 20, 30, 200, 1, 2, 3, 4]);
    for file in [plain, predicted] {
        assert_eq!(read(&file).bytes(), [10, 20, 30, 200, 11, 22, 33, 204]);
    }
}

#[test]
fn each_tiff_orientation_is_read_upright_and_kept() {
    // The picture 1 2 3 over 4 5 6, as the specification has each code store it.
    let stored = [
        [1, 2, 3, 4, 5, 6],
        [3, 2, 1, 6, 5, 4],
        [6, 5, 4, 3, 2, 1],
        [4, 5, 6, 1, 2, 3],
        [1, 4, 2, 5, 3, 6],
        [3, 6, 2, 5, 1, 4],
        [6, 3, 5, 2, 4, 1],
        [4, 1, 5, 2, 6, 3],
    ];
    for (code, strip) in (1..).zip(stored) {
        let file = tiff(
            if code < 5 { [3, 2] } else { [2, 3] },
            &[(262, 1), (277, 1), (274, code)],
            &strip,
        );
        let image = read(&file);
        assert_eq!((image.width, image.bytes()), (3, &[1, 2, 3, 4, 5, 6][..]), "{code}");
        for format in [Format::Tiff, Format::Png] {
            assert_eq!(read(&rewritten(&file, format)), image, "{code} as {format}");
        }
    }
}

fn rewritten(file: &[u8], format: Format) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    Extras::read(file, "file.tga")
        .encode_to(&read(file), format, &mut bytes)
        .unwrap();
    bytes.into_inner()
}

#[test]
fn a_tiff_may_be_compressed_with_zstandard_or_jpeg() {
    let differences = [10, 20, 30, 1, 2, 3];
    let frame = ruzstd::encoding::compress_to_vec(&differences[..], ruzstd::encoding::CompressionLevel::Fastest);
    assert_eq!(
        read(&tiff([2, 1], &[(259, 50000), (317, 2)], &frame)).bytes(),
        [10, 20, 30, 11, 22, 33]
    );

    let color = Image::from_fn(16, 16, BitDepth::U8, |_, _| [0.2, 0.6, 0.9]);
    let image = read(&tiff(
        [16, 16],
        &[(259, 7), (262, 6)],
        &encode(&color, Format::Jpeg).unwrap(),
    ));
    assert!(
        image
            .bytes()
            .iter()
            .zip(color.bytes())
            .all(|(read, &wanted)| read.abs_diff(wanted) <= 2)
    );
}

#[test]
fn ktx2_orientation_and_swizzle_are_applied() {
    for (orientation, upright) in [
        ("rd", [1, 2, 3, 4]),
        ("ru", [3, 4, 1, 2]),
        ("ld", [2, 1, 4, 3]),
        ("lu", [4, 3, 2, 1]),
    ] {
        let key = format!("KTXorientation\0{orientation}\0");
        let file = flat_ktx2(VK_R8, [2, 2], &[&key], &[1, 2, 3, 4]);
        assert_eq!(read(&file).bytes(), upright);
        // Readers that ignore the key see the same rows as before.
        let copy = rewritten(&file, Format::Ktx2);
        assert_eq!(
            copy[copy.len() - 16..].iter().step_by(4).collect::<Vec<_>>(),
            [&1, &2, &3, &4]
        );
        assert_eq!(read(&copy).to_layout(1, BitDepth::U8).bytes(), upright);
    }
    for (swizzle, texel) in [
        ("ag01", &[4, 2, 0][..]),
        ("bgra", &[3, 2, 1, 4]),
        ("1rrg", &[255, 1, 1, 2]),
    ] {
        let file = flat_ktx2(VK_RGBA8, [1, 1], &[&format!("KTXswizzle\0{swizzle}\0")], &[1, 2, 3, 4]);
        assert_eq!(read(&file).bytes(), texel);
    }
}

#[test]
fn deep_ktx2_formats_keep_their_values() {
    assert_eq!(
        read(&flat_ktx2(84, [1, 1], &[], &[1, 2, 3, 4, 5, 6])).samples,
        Samples::U16(vec![0x201, 0x403, 0x605])
    );
    assert_eq!(
        read(&flat_ktx2(90, [1, 1], &[], &[0, 0x38, 0, 0xBC, 0, 0x40])).samples,
        Samples::F32(vec![0.5, -1.0, 2.0])
    );
    let [x, y, z, _] = read(&flat_ktx2(103, [1, 1], &[], &words(&[0.8, 0.5].map(f32::to_bits)))).pixel(0, 0);
    assert!((x, y) == (0.8, 0.5) && (z - 0.9).abs() < 1e-6);
}

#[test]
fn a_ktx2_description_of_huge_blocks_is_refused() {
    const BLOCK_WIDTH: usize = 104 + 16;
    let mut file = flat_ktx2(37, [1, 1], &[], &[0; 4]);
    file[BLOCK_WIDTH] = u8::MAX;
    assert!(refusal(&file).contains("damaged"));
    assert!(
        !Extras::read(&file, "a.ktx2")
            .lost_in(&Image::new(1, 1, 3, BitDepth::U8), Format::Png)
            .is_empty()
    );
}

#[test]
fn etc2_and_uastc_blocks_have_their_colours() {
    // Individual mode, with the colour 0x88, 0x44, 0xCC, and 2 added to each channel by the first table.
    let etc2 = read(&flat_ktx2(147, [3, 2], &[], &[0x88, 0x44, 0xCC, 0, 0, 0, 0, 0]));
    assert_eq!(etc2.bytes(), [0x8A, 0x46, 0xCE].repeat(6));
    let solid = (0x17_u128 | 218 << 5 | 128 << 13 | 200 << 21 | 255 << 29).to_le_bytes();
    assert_eq!(
        read(&ktx2(0, 166, [4, 4, 0, 0, 1], &[], &solid)).bytes(),
        [218, 128, 200].repeat(16)
    );
    assert!(refusal(&ktx2(0, 169, [4, 4, 0, 0, 1], &[], &solid)).contains("XUASTC"));
}

#[test]
fn eac_keeps_eleven_bits_signed_or_not() {
    // A multiplier of 0 adds the modifier itself, which index 0 of the first table has as -3.
    let block = [100, 0, 0, 0, 0, 0, 0, 0];
    let first = |format, level: &[u8]| read(&flat_ktx2(format, [4, 4], &[], level)).pixel(0, 0);
    assert!((first(153, &block)[0] - 801.0 / 2047.0).abs() < 1e-5);
    assert!((2.0 * first(154, &block)[0] - 1.0 - 797.0 / 1023.0).abs() < 3e-5);
    let [x, y, z, _] = first(156, &[block, [0; 8]].concat()).map(|value| 2.0 * value - 1.0);
    assert!((x * x + y * y + z * z - 1.0).abs() < 1e-3 && y.abs() < 0.01);
}

#[test]
fn a2xy_is_bc5() {
    let block: Vec<u8> = (100..116).collect();
    assert_eq!(read(&dds(b"A2XY", 1, 0, &block)), read(&dds(b"BC5U", 1, 0, &block)));
}

#[test]
fn several_images_are_a_typed_error_and_a_cube_map_has_its_faces() {
    let kind = |file: &[u8]| match try_read(file) {
        Err(Error::NotSingle { kind, .. }) => kind,
        other => panic!("{other:?}"),
    };
    let faces = [10, 20, 30, 40, 50, 60];
    assert_eq!(kind(&ktx2(VK_R8, 1, [1, 1, 6, 0, 1], &[], &faces)), TextureKind::Volume);
    assert_eq!(kind(&ktx2(VK_R8, 1, [1, 1, 0, 6, 1], &[], &faces)), TextureKind::Array);
    // In DDS each face is followed by its two mips.
    let blocks = faces.map(|value| [[value, 0, 0, 0, 0, 0, 0, 0], [0; 8], [0; 8]]);
    for cube in [
        ktx2(VK_R8, 1, [1, 1, 0, 0, 6], &[], &faces),
        dds(b"BC4U", 3, 0xFE00, blocks.as_flattened().as_flattened()),
    ] {
        assert_eq!(kind(&cube), TextureKind::CubeMap);
        let decoded = decode_cube_map(&cube, "sky", &Limits::default()).unwrap();
        assert_eq!(decoded.map(|face| face.bytes()[0]), faces);
    }
}

#[test]
fn a_psds_merged_image_is_read() {
    assert_eq!(
        read(&psd([3, 8, 3], 0, &[0, 0, 1, 2, 3, 4, 5, 6])).bytes(),
        [1, 3, 5, 2, 4, 6]
    );
    assert_eq!(
        read(&psd([1, 16, 1], 0, &[0, 1, 0, 5, 3, 1, 2, 3, 4])).samples,
        Samples::U16(vec![0x102, 0x304])
    );
    assert_eq!(
        read(&psd([1, 32, 1], 0, &[0, 0, 0x3F, 0, 0, 0, 0x40, 0, 0, 0])).samples,
        Samples::F32(vec![0.5, 2.0])
    );

    let five_runs = psd(
        [5, 8, 3],
        2,
        &[
            0, 1, 0, 2, 0, 2, 0, 2, 0, 2, 0, 2, 255, 1, 255, 2, 255, 3, 255, 4, 255, 5,
        ],
    );
    let image = read(&five_runs);
    assert_eq!(image.bytes(), [1, 2, 3, 4].repeat(2));
    assert_eq!(
        Extras::read(&five_runs, "").lost_in(&image, Format::Png),
        ["layers", "further channels"]
    );

    // Black at a fifth of full opacity is stored as it looks over white.
    assert_eq!(
        read(&psd([2, 8, 1], -1, &[0, 0, 204, 7, 51, 255])).bytes(),
        [0, 51, 7, 255]
    );
    assert!(refusal(&psd([4, 8, 4], 0, &[0; 10])).contains("CMYK"));
}

#[test]
fn no_run_of_a_tga_crosses_a_row() {
    let file = encode(&Image::new(200, 3, 3, BitDepth::U8), Format::Tga).unwrap();
    let mut packets = &file[18..];
    for _ in 0..3 {
        let mut pixels = 0;
        while pixels < 200 {
            let count = usize::from(packets[0] & 127) + 1;
            packets = &packets[1 + if packets[0] < 128 { 3 * count } else { 3 }..];
            pixels += count;
        }
        assert_eq!(pixels, 200);
    }
    assert!(packets.is_empty());
}

#[test]
fn photoshops_segment_is_named_only_for_what_a_person_put_there() {
    let image = Image::new(8, 8, 3, BitDepth::U8);
    let plain = encode(&image, Format::Jpeg).unwrap();
    let lost = |id: u16, data: &[u8]| {
        let resource = [
            b"8BIM",
            &id.to_be_bytes()[..],
            &[0, 0],
            &(data.len() as u32).to_be_bytes(),
            data,
        ]
        .concat();
        let length = (16 + resource.len() as u16).to_be_bytes();
        let segment = [&[0xFF, 0xED][..], &length, b"Photoshop 3.0\0", &resource].concat();
        let extras = Extras::read(&[&plain[..2], &segment, &plain[2..]].concat(), "");
        let mut again = std::io::Cursor::new(Vec::new());
        extras.encode_to(&image, Format::Jpeg, &mut again).unwrap();
        assert!(again.get_ref().windows(segment.len()).any(|window| window == segment));
        extras.lost_in(&image, Format::Png).concat()
    };
    let version = b"\x1C\x01\x5A\0\x03\x1B%G\x1C\x02\0\0\x02\0\x04";
    assert_eq!(lost(1005, &[0; 16]), "");
    assert_eq!(lost(1028, version), "");
    let credited = [&version[..], b"\x1C\x02\x74\0\x03CC0"].concat();
    assert_eq!(lost(1028, &credited), "the IPTC caption and credits");
    assert_eq!(lost(2000, &[0; 26]), "Photoshop's paths");
}

#[test]
fn a_header_that_claims_more_than_its_file_holds_is_refused() {
    const SIDE: u32 = 16384;
    let mut photoshop = psd([3, 32, 3], 0, &[0; 50]);
    photoshop[14..22].copy_from_slice(&[SIDE.to_be_bytes(); 2].concat());
    let mut direct_draw = dds(b"DXT1", 1, 0, &[0; 50]);
    direct_draw[12..20].copy_from_slice(&words(&[SIDE; 2]));
    let hdr = |rows: &[u8]| {
        [
            b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16384 +X 16384\n",
            rows,
            &[9; 50],
        ]
        .concat()
    };
    let mut files = vec![
        photoshop,
        direct_draw,
        hdr(&[2, 2, 64, 0]),
        hdr(&[]),
        b"P6 16384 16384 65535 x".into(),
    ];
    files.push([&[0, 0, 10][..], &[0; 9], &[0, 64, 0, 64, 32, 8], &[0; 50]].concat());
    files.extend([1, 5, 8, 32773, 50000].map(|compression| tiff([SIDE; 2], &[(259, compression)], &[0; 50])));
    files.extend([VK_RGBA8, 84, 147].map(|format| flat_ktx2(format, [SIDE; 2], &[], &[0; 50])));
    for file in files {
        assert!(
            refusal(&file).contains("ends before its pixels"),
            "{}",
            file.escape_ascii()
        );
    }
}

#[test]
fn a_copyright_goes_from_any_format_to_any_that_holds_one() {
    let image = varied(9, 40, 3, BitDepth::U8);
    let first = [&b"P6\n# Copyright: CC0 by nobody\n9 40 255\n"[..], image.bytes()].concat();
    let holds_text = |format: &Format| !matches!(format, Format::Bmp | Format::Dds);
    for from in Format::writable().filter(holds_text) {
        let source = rewritten(&first, from);
        for to in Format::writable() {
            let file = rewritten(&source, to);
            let is_kept = file.windows(13).any(|text| text == b"CC0 by nobody");
            let lost = Extras::read(&source, "file.tga").lost_in(&image, to);
            assert_eq!(is_kept, lost.is_empty(), "{from} to {to}: {lost:?}");
            assert!(is_kept || !holds_text(&to), "{from} to {to}");
            assert!(
                read(&file) == read(&encode(&read(&source), to).unwrap()),
                "{from} to {to}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    /// The alpha of ETC2 is EAC rounded to 8 bits, and another crate decodes it.
    #[test]
    fn eac_agrees_with_the_alpha_of_etc2(mut block: [u8; 8]) {
        block[1] = block[1].max(16);
        let red = read(&flat_ktx2(153, [4, 4], &[], &block));
        let alpha = read(&flat_ktx2(151, [4, 4], &[], &[block, [0; 8]].concat()));
        for texel in 0..16 {
            let [x, y] = [texel % 4, texel / 4];
            prop_assert!((red.pixel(x, y)[0] - alpha.pixel(x, y)[3]).abs() < 0.6 / 255.0);
        }
    }
}
