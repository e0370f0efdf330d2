//! `from-photo`, `seamless`, `pack`, tuning and sprites.

use std::f32::consts::TAU;

use tangentry::maps::evidence::tiles;
use tangentry::maps::{BitDepth, Image, Packing};
use tangentry_testing::degrees_between;

use super::{Folder, directx, hills, mean_angle, opengl};

const SIDE: usize = 512;

fn phase(cycles: f32, x: usize) -> f32 {
    TAU * cycles * (x as f32 + 0.5) / SIDE as f32
}

/// The amplitude of the wave in a map's slope across, which is positive for heights of `sin`.
fn slope_amplitude(map: &Image, cycles: f32) -> f32 {
    let part = |x: usize| {
        let [across, _, z] = Packing::Rgb.vector(map.pixel(x, 1));
        -across / z * phase(cycles, x).cos()
    };
    2.0 * (0..SIDE).map(part).sum::<f32>() / SIDE as f32
}

/// Waves across, each with an amplitude in its number of cycles.
fn waves(waves: &[(f32, f32)], x: usize) -> f32 {
    let wave = |&(cycles, amplitude): &(f32, f32)| amplitude * phase(cycles, x).sin();
    waves.iter().map(wave).sum()
}

#[test]
fn a_photograph_gives_one_slope_for_one_contrast_whatever_its_lighting() {
    let photo = |light: fn(f32) -> f32| {
        Image::from_fn(SIDE, 8, BitDepth::F32, |x, _| {
            [light(x as f32 / SIDE as f32) * waves(&[(20.0, 0.03), (60.0, 0.03)], x).exp()]
        })
    };
    let folder = Folder::with(&[
        ("even.exr", &photo(|_| 4.0)),
        ("lit.exr", &photo(|u| 4.0 * (1.5 * u).exp())),
    ]);
    let report = folder.succeed("from-photo even.exr -o even.png --bits 16");
    assert_eq!(report["estimated"], true);
    folder.succeed("from-photo lit.exr -o lit.png --bits 16");
    folder.succeed("from-photo even.exr -o inverted.png --bits 16 --invert --strength 2");
    let even = folder.image("even.png");
    for cycles in [20.0, 60.0] {
        let slope = slope_amplitude(&even, cycles);
        assert!((slope / (1.2 * 0.03) - 1.0).abs() < 0.12, "{cycles}: {slope}");
        assert!((slope_amplitude(&folder.image("inverted.png"), cycles) / slope + 2.0).abs() < 0.02);
    }
    assert!(mean_angle(&even, &folder.image("lit.png")) < 0.2);
}

#[test]
fn each_scale_has_its_own_gain_in_heights_and_in_normals() {
    let parts = [(2.0, 0.3), (36.0, 0.02), (200.0, 0.01)];
    let heights = Image::from_fn(SIDE, 4, BitDepth::U16, |x, _| [0.5 + waves(&parts, x)]);
    let folder = Folder::with(&[("h.png", &heights)]);
    folder.succeed("from-height h.png -o plain.png --bits 16 --edge wrap");
    let gains = |name: &str| {
        parts.map(|(cycles, _)| {
            slope_amplitude(&folder.image(name), cycles) / slope_amplitude(&folder.image("plain.png"), cycles)
        })
    };
    for (flags, expected) in [
        ("--large 2", [2.0, 1.0, 1.0]),
        ("--medium 2", [1.0, 2.0, 1.2]),
        ("--fine 0", [1.0, 1.0, 0.2]),
        ("--blur 8", [1.0, 0.0, 0.0]),
    ] {
        folder.succeed(&format!("from-height h.png -o a.png --bits 16 --edge wrap {flags}"));
        folder.succeed(&format!("convert plain.png -o b.png --edge wrap --packing rgb {flags}"));
        for found in [gains("a.png"), gains("b.png")] {
            let is_near = |(found, expected): (&f32, f32)| (found - expected).abs() < 0.13;
            assert!(found.iter().zip(expected).all(is_near), "{flags}: {found:?}");
        }
    }
}

#[test]
fn a_detail_layer_is_a_blend() {
    let folder = Folder::with(&[("h.png", &hills()), ("gl.png", &opengl()), ("dx.png", &directx())]);
    folder.succeed("from-height h.png -o base.png --strength 5");
    folder.succeed("blend base.png gl.png -o blended.png --tile 2 --strength 0.5");
    for job in ["from-height h.png --strength 5", "convert base.png"] {
        folder.succeed(&format!(
            "{job} -o a.png --detail dx.png --detail-tile 2 --detail-strength 0.5"
        ));
        assert!(
            mean_angle(&folder.image("a.png"), &folder.image("blended.png")) < 0.1,
            "{job}"
        );
    }
    folder.refuse("from-height h.png -o dx.png --detail dx.png", "--in-place");
}

#[test]
fn seamless_changes_only_the_borders_and_the_result_tiles() {
    let hills = hills();
    let cropped = |image: &Image| Image::from_fn(101, 90, BitDepth::U16, |x, y| image.pixel(x, y));
    let folder = Folder::with(&[("h.png", &cropped(&hills)), ("n.png", &cropped(&opengl()))]);
    assert_eq!(tiles(&folder.image("h.png")), [false; 2]);
    for job in [
        "seamless h.png",
        "seamless n.png",
        "convert n.png --seamless",
        "from-photo h.png --seamless",
        "from-height h.png --seamless",
    ] {
        folder.succeed(&format!("{job} -o out.png"));
        assert_eq!(tiles(&folder.image("out.png")), [true; 2], "{job}");
    }
    folder.succeed("seamless n.png -o out.png --overlap 0.2");
    let (before, after) = (folder.image("n.png"), folder.image("out.png"));
    for (x, y) in (0..101).flat_map(|x| (0..90).map(move |y| (x, y))) {
        if (21..80).contains(&x) && (18..72).contains(&y) {
            assert_eq!(before.pixel(x, y), after.pixel(x, y));
        }
        let length: f32 = Packing::Rgb.vector(after.pixel(x, y)).iter().map(|v| v * v).sum();
        assert!((length - 1.0).abs() < 0.02);
    }
}

/// A disc of radius 50 on a transparent black background.
fn sprite(inside: impl Fn(f32, f32) -> [f32; 3] + Sync) -> Image {
    Image::from_fn(128, 128, BitDepth::U8, |x, y| {
        let (x, y) = (x as f32 - 63.5, y as f32 - 63.5);
        let [r, g, b] = inside(x, y);
        if x.hypot(y) < 50.0 { [r, g, b, 1.0] } else { [0.0; 4] }
    })
}

#[test]
fn a_sprite_keeps_its_alpha_and_is_bevelled_from_its_outline() {
    let disc = sprite(|x, _| [0.5 + 0.2 * x.sin(); 3]);
    let folder = Folder::with(&[("disc.png", &disc), ("h.png", &hills())]);
    for job in ["from-height", "from-photo"] {
        folder.succeed(&format!("{job} disc.png -o a.png --bevel 10 --strength 0"));
        let map = folder.image("a.png");
        assert!((0..128).all(|x| map.pixel(x, 30)[3] == disc.pixel(x, 30)[3]));
        let off = |x, y, expected| degrees_between(Packing::Rgb.vector(map.pixel(x, y)), expected);
        assert!(off(64, 64, [0.0, 0.0, 1.0]) < 1.0);
        assert!(off(113, 64, [1.0, 0.0, 1.0]) < 5.0 && off(64, 14, [0.0, 1.0, 1.0]) < 5.0);
        folder.succeed(&format!("{job} disc.png -o a.dds --format bc5"));
    }
    folder.refuse("from-height h.png -o b.png --bevel 4", "no outline");
}

#[test]
fn a_resized_sprite_has_no_dark_rim_but_gloss_in_alpha_weighs_nothing() {
    let normals = opengl();
    let glossy = Image::from_fn(160, 160, BitDepth::U8, |x, y| {
        let [r, g, b, _] = normals.pixel(x, y);
        [r, g, b, (x % 2) as f32]
    });
    let folder = Folder::with(&[
        ("color.png", &sprite(|_, _| [0.8, 0.6, 0.2])),
        ("normal.png", &sprite(|_, _| [0.8, 0.5, 0.9])),
        ("glossy.png", &glossy),
        ("plain.png", &normals),
    ]);
    for (arguments, expected) in [
        ("color.png", [0.8, 0.6, 0.2]),
        ("normal.png --packing rgb", [0.8, 0.5, 0.9]),
    ] {
        folder.succeed(&format!("convert {arguments} -o small.png --size 30"));
        let small = folder.image("small.png");
        for pixel in (0..900)
            .map(|at| small.pixel(at % 30, at / 30))
            .filter(|pixel| pixel[3] > 0.05)
        {
            assert!(
                pixel.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.01),
                "{pixel:?}"
            );
        }
    }
    folder.succeed("convert glossy.png -o a.png --size 40");
    folder.succeed("convert plain.png -o b.png --size 40");
    assert_eq!(mean_angle(&folder.image("a.png"), &folder.image("b.png")), 0.0);
}

#[test]
fn bc3_keeps_alpha_and_bc1_refuses_to_drop_it() {
    let (normals, mask) = (opengl(), hills());
    let map = Image::from_fn(160, 160, BitDepth::U8, |x, y| {
        let [r, g, b, _] = normals.pixel(x, y);
        [r, g, b, mask.pixel(x, y)[0]]
    });
    let folder = Folder::with(&[("n.png", &map)]);
    folder.refuse("convert n.png -o a.dds --format bc1", "alpha");
    for (flags, tag) in [("dxt5", b"DXT5"), ("bc1 --drop-data", b"DXT1")] {
        for output in ["a.ktx2", "a.dds"] {
            folder.succeed(&format!("convert n.png -o {output} --mips --format {flags}"));
            let stored = folder.image(output);
            assert!(mean_angle(&stored, &map) < 4.0);
            let alpha = |x| if tag == b"DXT5" { map.pixel(x, 9)[3] } else { 1.0 };
            assert!((0..160).all(|x| (stored.pixel(x, 9)[3] - alpha(x)).abs() < 0.03));
        }
        assert_eq!(&folder.bytes("a.dds")[84..88], tag);
    }
}

#[test]
fn channels_are_packed_by_flag_or_preset() {
    let grey = |side, value: u8| Image::from_fn(side, side, BitDepth::U8, |_, _| [f32::from(value) / 255.0]);
    let color = Image::from_fn(4, 4, BitDepth::U8, |_, _| {
        [10.0, 20.0, 30.0, 40.0].map(|value| value / 255.0)
    });
    let folder = Folder::with(&[
        ("ao.png", &grey(8, 200)),
        ("rough.png", &grey(2, 55)),
        ("c.png", &color),
    ]);
    for (flags, expected) in [
        (
            "--red ao.png --green c.png:b:invert --blue 0.2 --alpha c.png:alpha",
            &[200, 225, 51, 40][..],
        ),
        ("--green ao.png", &[0, 200, 0]),
        ("--preset orm --occlusion ao.png --roughness rough.png", &[200, 55, 0]),
        (
            "--preset unity-mask --occlusion ao.png --roughness rough.png --metalness c.png:red",
            &[10, 200, 255, 200],
        ),
        (
            "--preset unity-mask --blue ao.png --roughness rough.png:invert",
            &[0, 255, 200, 55],
        ),
    ] {
        folder.succeed(&format!("pack -o out.png {flags}"));
        assert_eq!(folder.image("out.png").bytes(), expected.repeat(64), "{flags}");
    }
    folder.succeed("pack -o red.dds --format bc4 --red c.png:green");
    assert_eq!(folder.image("red.dds").bytes(), [20; 16]);
    folder.refuse("pack -o ao.png --red ao.png", "--in-place");
    folder.refuse(
        "pack -o a.jpg --preset unity-mask --occlusion ao.png",
        "no room for alpha",
    );
    folder.refuse("pack -o a.png --red 2", "from 0 to 1");
    folder.refuse("pack -o a.png --red 1", "--size");
    folder.refuse("pack -o a.png --red ao.png:alpha", "no alpha");
}
