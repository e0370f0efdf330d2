//! Tests of checking and fixing, on fresh bakes with planted faults and on other people's models.

mod atlases;
mod batches;
mod conversion;
mod corpus;
mod disguises;
mod files;
mod identity;
mod images;
mod mixed;
mod never_worse;
mod pictures;
mod planted;
mod planting;
mod signs;
mod storage;
mod together;
mod unshown;
mod weighing;

use std::sync::LazyLock;

use tangentry_check::{CheckOptions, Code, Report, Severity, check_scene};
use tangentry_maps::height::{ToNormals, to_normals};
use tangentry_maps::{BitDepth, Image};
use tangentry_scene::Scene;

use planting::bakes::{Body, Recipe};

static CRATE: LazyLock<Scene> = LazyLock::new(|| Recipe::new(Body::Crate).bake());
static BALL: LazyLock<Scene> = LazyLock::new(|| {
    Recipe {
        occlusion: true,
        ..Recipe::new(Body::Ball)
    }
    .bake()
});

fn check(scene: &Scene) -> Report {
    check_scene(scene, &CheckOptions::default())
}

/// The codes and severities of the errors and warnings.
fn faults(report: &Report) -> Vec<(Code, Severity)> {
    let findings = report
        .findings
        .iter()
        .filter(|finding| finding.severity > Severity::Note);
    findings.map(|finding| (finding.code, finding.severity)).collect()
}

fn heights(field: impl Fn(f32, f32) -> f32 + Sync) -> Image {
    Image::from_fn(256, 256, BitDepth::U16, |x, y| [field(x as f32, y as f32)])
}

fn hill_heights() -> Image {
    let wave = |at: f32, periods: f32| (at * periods * std::f32::consts::TAU / 256.0).sin();
    heights(|x, y| 0.5 + 0.3 * wave(x, 7.0) * wave(y, 5.0) + 0.2 * wave(x + 2.0 * y, 3.0) * wave(x - y, 6.0))
}

/// A green-up map that tiles.
fn hills() -> Image {
    to_normals(
        &hill_heights(),
        &ToNormals {
            depth: 0.03,
            bits: BitDepth::U8,
            ..ToNormals::default()
        },
    )
}

/// Asserts that the scene has exactly these faults, and that repairing them gives `original`'s normals and no more.
#[track_caller]
fn assert_repaired(scene: &Scene, expected: &[(Code, Severity)], original: &Scene) -> Scene {
    let report = check(scene);
    assert_eq!(
        faults(&report),
        expected,
        "{:#?}",
        report.findings.iter().map(|it| &it.message).collect::<Vec<_>>()
    );
    let repaired = report.repaired(scene).unwrap();
    let degrees = planting::mean_degrees(
        &planting::normal_pass(original, 128),
        &planting::normal_pass(&repaired, 128),
    );
    assert!(degrees < 1.0, "{expected:?} leaves {degrees} degrees");
    assert_eq!(faults(&check(&repaired)), []);
    repaired
}
