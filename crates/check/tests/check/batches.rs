//! Folders, excludes, baselines and the page.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use serde_json::json;
use tangentry_check::{CheckOptions, Code, Report, Selector};
use tangentry_io::Context;
use tangentry_io::options::{Options, Value};
use tangentry_jobs::check::{CheckBatch, Summary, check_paths};
use tangentry_maps::{Target, write};

use crate::files::saved;
use crate::planting::faults::{Fault, islands, plant_in_island};
use crate::planting::on_disk::check_path;
use crate::planting::{map, with_map};
use crate::{BALL, CRATE, hills};
use tangentry_maps::Image;

pub fn run(folder: &Path, options: &CheckOptions, batch: &CheckBatch) -> (Summary, Vec<Report>) {
    let mut batch = batch.clone();
    batch.job.options = options.clone();
    let mut reports = Vec::new();
    let summary = check_paths(&[folder.into()], &batch, &Context::default(), |report| {
        reports.push(report.details)
    });
    (summary.unwrap().details, reports)
}

pub fn with(option: &str, value: impl AsRef<OsStr>) -> CheckBatch {
    let mut batch = CheckBatch::default();
    batch.set(option, &Value::Text(value.as_ref().into())).unwrap();
    batch
}

fn fill(folder: &Path) {
    write(folder.join("a.png"), &hills()).unwrap();
    fs::write(folder.join("b.glb"), "glTF").unwrap();
    fs::write(folder.join("notes.txt"), "").unwrap();
    saved(&Fault::Green.plant(&CRATE), folder.join("props/old/c.GLB"));
    saved(&Fault::InvertedBoth.plant(&CRATE), folder.join("props/d.glb"));
}

#[test]
fn a_broken_file_stops_nothing_and_flags_set_what_fails() {
    let folder = tempfile::tempdir().unwrap();
    fill(folder.path());
    let (summary, reports) = run(folder.path(), &CheckOptions::default(), &CheckBatch::default());
    let names: Vec<_> = reports.iter().map(|report| report.path.file_name().unwrap()).collect();
    assert_eq!(names, ["a.png", "b.glb", "d.glb", "c.GLB"]);
    assert_eq!(
        summary,
        Summary {
            files: 4,
            maps: 3,
            errors: 2,
            warnings: 1,
            unreadable: 1,
            ..Summary::default()
        }
    );

    let allow = [Code::Unreadable, Code::GreenFlipped].map(Selector::Code).into();
    let (summary, _) = run(
        folder.path(),
        &CheckOptions {
            allow,
            deny: vec![Selector::Warnings],
            ..CheckOptions::default()
        },
        &CheckBatch::default(),
    );
    assert_eq!(
        summary,
        Summary {
            files: 4,
            maps: 3,
            errors: 1,
            notes: 2,
            ..Summary::default()
        }
    );
    for (pattern, left) in [
        ("old", 3),
        ("props/", 2),
        ("*.glb", 1),
        ("props/*.glb", 3),
        ("props\\**\\c.*", 3),
        ("rop", 4),
    ] {
        let batch = with("exclude", pattern);
        assert_eq!(
            run(folder.path(), &CheckOptions::default(), &batch).0.files,
            left,
            "{pattern}"
        );
    }
}

#[test]
fn a_folder_above_the_one_searched_excludes_nothing() {
    let root = tempfile::tempdir().unwrap();
    let assets = root.path().join("build/assets");
    ["a.png", "build/b.png"]
        .iter()
        .for_each(|name| write(assets.join(name), &hills()).unwrap());
    let batch = with("exclude", "build");
    let (_, reports) = run(&assets, &CheckOptions::default(), &batch);
    assert_eq!(
        Vec::from_iter(reports.into_iter().map(|report| report.path)),
        [assets.join("a.png")]
    );
}

#[test]
fn the_textures_of_a_gltf_are_not_held_to_the_target() {
    let folder = tempfile::tempdir().unwrap();
    let named = with_map(&CRATE, "normal.png", Image::clone(&map(&CRATE)));
    saved(&named, folder.path().join("a b/crate 1.gltf"));
    write(folder.path().join("loose_n.png"), &hills()).unwrap();
    let failing = |batch: &CheckBatch| {
        let options = CheckOptions {
            target: Some(Target::Unreal),
            ..CheckOptions::default()
        };
        let reports = run(&folder.path().join("a b/.."), &options, batch)
            .1
            .into_iter()
            .filter(Report::fails);
        Vec::from_iter(reports.map(|report| report.path.file_name().unwrap().to_owned()))
    };
    assert_eq!(failing(&CheckBatch::default()), ["loose_n.png"]);
    assert_eq!(failing(&with("exclude", "*.gltf")).len(), 2);
}

#[test]
fn an_absolute_pattern_excludes_however_the_folder_is_spelled() {
    let folder = tempfile::tempdir().unwrap();
    ["a.png", "old/b.png", "old/c.png"]
        .iter()
        .for_each(|name| write(folder.path().join(name), &hills()).unwrap());
    for searched in [folder.path().into(), folder.path().join("old/..")] {
        for (pattern, left) in [("old", 1), ("old/", 1), ("**/b.*", 2), ("b.png", 3), ("", 0)] {
            let pattern = format!("{}/{pattern}", folder.path().display());
            let batch = with("exclude", &pattern);
            assert_eq!(
                run(&searched, &CheckOptions::default(), &batch).0.files,
                left,
                "{pattern}"
            );
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn paths_that_are_not_utf_8_can_be_accepted_and_excluded() {
    use std::os::unix::ffi::OsStrExt;

    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join(OsStr::from_bytes(b"d\xE9cor"));
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join(OsStr::from_bytes(b"caf\xE9.glb")), "glTF").unwrap();
    let file = folder.join("accepted.jsonl");
    run(&folder, &CheckOptions::default(), &with("write-baseline", &file));
    assert!(fs::read_to_string(&file).unwrap().starts_with(r#"{"path":"caf"#));
    let batch = with("baseline", &file);
    assert_eq!(
        run(&folder, &CheckOptions::default(), &batch).0,
        Summary {
            files: 1,
            accepted: 1,
            ..Summary::default()
        }
    );
    let batch = with("exclude", "*.glb");
    assert_eq!(run(&folder, &CheckOptions::default(), &batch).0.unreadable, 0);
}

#[test]
fn a_damaged_picture_fails_a_folder_and_a_misnamed_file_does_not() {
    for (name, bytes, unreadable) in [
        ("sky.hdr", &b"#?RADIANCE\n\n-Y 64 +X 64\n"[..], 1),
        ("sky.tga", &[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 64, 0, 64, 0, 24, 0], 1),
        ("sky.hdr", b"a note to myself", 0),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
        let (summary, _) = run(folder.path(), &CheckOptions::default(), &CheckBatch::default());
        assert_eq!(summary.unreadable, unreadable, "{name}");
    }
}

#[test]
fn an_empty_folder_does_not_pass_for_health() {
    let (_, reports) = run(
        tempfile::tempdir().unwrap().path(),
        &CheckOptions::default(),
        &CheckBatch::default(),
    );
    assert_eq!(reports[0].findings[0].code, Code::NoNormalMap);
}

#[test]
fn a_baseline_moves_with_its_folder_and_accepts_only_what_it_lists() {
    let root = tempfile::tempdir().unwrap();
    let (first, second) = (root.path().join("first"), root.path().join("second"));
    fill(&first);
    run(
        &first,
        &CheckOptions::default(),
        &with("write-baseline", first.join("ci/accepted.jsonl")),
    );
    fs::rename(first, &second).unwrap();

    let file = second.join("ci/accepted.jsonl");
    let text = fs::read_to_string(&file).unwrap();
    assert!(text.starts_with(r#"{"path":"../b.glb","code":"unreadable""#), "{text}");
    fs::write(
        &file,
        format!("\u{FEFF}{}", text.replace('\n', "\r\n\r\n").replace('/', "\\\\")),
    )
    .unwrap();
    let batch = with("baseline", &file);
    assert_eq!(
        run(&second, &CheckOptions::default(), &batch).0,
        Summary {
            files: 4,
            maps: 3,
            accepted: 3,
            ..Summary::default()
        }
    );

    // The accepted warning has become an error of the same code.
    saved(&Fault::InvertedTangents.plant(&CRATE), second.join("props/d.glb"));
    assert_eq!(run(&second, &CheckOptions::default(), &batch).0.errors, 1);
    let refused = check_paths(&[], &with("baseline", second.join("b.glb")), &Context::default(), drop);
    assert!(refused.unwrap_err().to_string().contains("not a baseline"));
}

#[test]
fn a_baseline_of_the_first_release_still_accepts_its_findings_and_milder_ones() {
    let folder = tempfile::tempdir().unwrap();
    fill(folder.path());
    let file = folder.path().join("accepted.jsonl");
    let image = |model| {
        check_path(&folder.path().join(model), &CheckOptions::default()).maps[0]
            .image
            .clone()
    };
    let lines = [
        json!({"path": "b.glb", "code": "unreadable", "severity": "error"}),
        json!({"path": "props/old/c.GLB", "code": "green-flipped", "severity": "error", "image": image("props/old/c.GLB")}),
        json!({"path": "props/d.glb", "code": "tangents-inverted", "severity": "error", "image": image("props/d.glb")}),
    ];
    fs::write(&file, lines.map(|line| format!("{line}\n")).concat()).unwrap();
    let (summary, _) = run(folder.path(), &CheckOptions::default(), &with("baseline", &file));
    assert_eq!((summary.accepted, summary.errors, summary.warnings), (3, 0, 0));
}

#[test]
fn the_page_stands_alone_puts_the_worst_first_and_keeps_names_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let mut island = plant_in_island(&BALL, &islands(&BALL)[3], false);
    island.materials[0].name = "<script>\"&".into();
    saved(&Fault::InvertedBoth.plant(&CRATE), folder.path().join("a-warning.glb"));
    saved(&island, folder.path().join("b&error.glb"));
    saved(&CRATE, folder.path().join("0-fine.glb"));
    let page = folder.path().join("report.html");
    run(folder.path(), &CheckOptions::default(), &with("html", &page));
    let html = fs::read_to_string(page).unwrap();
    assert!(
        ["b&amp;error.glb", "a-warning.glb", "0-fine.glb"]
            .map(|name| html.find(name).unwrap())
            .is_sorted()
    );
    assert!(html.contains("&lt;script&gt;&quot;&amp;") && html.matches("<script").count() == 1);
    assert_eq!(
        [" src=", " src=\"data:image/jpeg", "href=", "href=\"#"].map(|text| html.matches(text).count()),
        [8, 8, 2, 2]
    );
    assert!(html.contains("faulty texels outlined") && html.contains("After the fix"));
}
