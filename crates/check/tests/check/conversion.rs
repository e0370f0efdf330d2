//! The baker's conversion reads an object-space map as the checker does.

use tangentry_check::{Code, Severity};
use tangentry_io::Context;
use tangentry_jobs::bake::{BakeJob, bake_files};
use tangentry_maps::read;

use crate::BALL;
use crate::pictures::recoloured;
use crate::planting::faults::Fault;
use crate::planting::{map, mean_degrees, normal_pass, with_map};

#[test]
fn an_object_space_map_whose_z_was_rebuilt_is_named_and_left_alone() {
    let object_space = map(&Fault::ObjectSpace.plant(&BALL));
    let rebuilt = recoloured(&object_space, |[x, y, z, _]| [x, 1.0 - z, 0.5 + (y - 0.5).abs()]);
    let report = crate::check(&with_map(&BALL, "map.png", rebuilt));
    assert_eq!(crate::faults(&report), [(Code::ObjectSpace, Severity::Error)]);
    assert!(report.edits().is_empty());
}

#[test]
fn an_object_space_map_is_converted_on_whatever_axes_it_has() {
    let object_space = map(&Fault::ObjectSpace.plant(&BALL));
    let z_up = recoloured(&object_space, |[x, y, z, _]| [x, 1.0 - z, y]);
    let left_handed = recoloured(&object_space, |[x, y, z, _]| [x, z, y]);
    for image in [z_up, left_handed] {
        let folder = tempfile::tempdir().unwrap();
        let output = folder.path().join("tangent.png");
        let mut job = BakeJob::default();
        job.low = vec![with_map(&BALL, "map.png", image).into()];
        bake_files(&job, &output, &Context::default()).unwrap();
        let converted = with_map(&BALL, "map.png", read(&output, &Default::default()).unwrap());
        let degrees = mean_degrees(&normal_pass(&BALL, 128), &normal_pass(&converted, 128));
        assert!(degrees < 1.0, "{degrees}");
    }
}
