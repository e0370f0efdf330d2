//! The blend shapes of binary FBX, which a still reads only if they have a weight.

use tangentry_formats::{ReadOptions, Rigs, read_model};

use crate::support::*;

/// A name, its values as they are stored, and its children.
struct Record(&'static str, Vec<Vec<u8>>, Vec<Record>);

fn leaf(name: &'static str, value: Vec<u8>) -> Record {
    Record(name, vec![value], Vec::new())
}

fn text(text: &str) -> Vec<u8> {
    [b"S", &(text.len() as u32).to_le_bytes()[..], text.as_bytes()].concat()
}

fn id(number: i64) -> Vec<u8> {
    [b"L", &number.to_le_bytes()[..]].concat()
}

fn array(kind: u8, count: usize, is_deflated: bool, bytes: &[u8]) -> Vec<u8> {
    let header = [count as u32, is_deflated.into(), bytes.len() as u32].map(u32::to_le_bytes);
    [&[kind], header.as_flattened(), bytes].concat()
}

fn integers(values: &[i32]) -> Vec<u8> {
    array(b'i', values.len(), false, bytemuck::cast_slice(values))
}

fn doubles(values: &[f64]) -> Vec<u8> {
    array(b'd', values.len(), false, bytemuck::cast_slice(values))
}

fn object(name: &'static str, number: i64, class: &str, children: Vec<Record>) -> Record {
    Record(name, vec![id(number), text("Name\0\x01Kind"), text(class)], children)
}

fn channel(number: i64, percent: f64) -> Record {
    let percent = [b"D", &percent.to_le_bytes()[..]].concat();
    object(
        "Deformer",
        number,
        "BlendShapeChannel",
        vec![leaf("DeformPercent", percent)],
    )
}

/// A shape that moves the second vertex.
fn shape(number: i64, offset: Vec<u8>) -> Record {
    let arrays = vec![leaf("Indexes", integers(&[1])), leaf("Vertices", offset)];
    object("Geometry", number, "Shape", arrays)
}

/// Appends a list of records whose headers have numbers of `width` bytes.
fn append(file: &mut Vec<u8>, records: &[Record], width: usize) {
    for Record(name, values, children) in records {
        let start = file.len();
        for number in [0, values.len(), values.concat().len()] {
            file.extend(&(number as u64).to_le_bytes()[..width]);
        }
        file.push(name.len() as u8);
        file.extend(name.as_bytes());
        file.extend(values.concat());
        if !children.is_empty() {
            append(file, children, width);
        }
        let end = file.len() as u64;
        file[start..][..width].copy_from_slice(&end.to_le_bytes()[..width]);
    }
    file.extend(vec![0; 3 * width + 1]);
}

/// A triangle with two shapes. The first has no weight, and data that cannot be inflated.
fn file(version: u32) -> Vec<u8> {
    let triangle = vec![
        leaf("Vertices", doubles(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0])),
        leaf("PolygonVertexIndex", integers(&[0, 1, !2])),
    ];
    let objects = vec![
        object("Geometry", 1, "Mesh", triangle),
        object("Model", 2, "Mesh", Vec::new()),
        object("Deformer", 3, "BlendShape", Vec::new()),
        channel(4, 50.0),
        channel(5, 0.0),
        shape(6, array(b'd', 3, true, &[0xFF; 1000])),
        shape(7, doubles(&[0.0, 0.0, 4.0])),
    ];
    let links = [[2, 0], [1, 2], [3, 1], [4, 3], [5, 3], [7, 4], [6, 5]];
    let links = links.map(|[child, parent]| Record("C", vec![text("OO"), id(child), id(parent)], Vec::new()));
    let records = [
        Record("Objects", Vec::new(), objects),
        Record("Connections", Vec::new(), links.into()),
    ];
    let mut file = [b"Kaydara FBX Binary  \0\x1A\0", &version.to_le_bytes()[..]].concat();
    append(&mut file, &records, if version < 7500 { 4 } else { 8 });
    file
}

#[test]
fn a_still_applies_the_shapes_with_a_weight_and_never_inflates_the_others() {
    for version in [7400, 7500] {
        let folder = Folder::new();
        let path = folder.write("face.fbx", file(version));
        assert_eq!(read(&path).scene.objects[0].mesh.positions[1], [1.0, 0.0, 2.0]);

        let options = ReadOptions {
            rigs: Rigs::Read,
            ..ReadOptions::default()
        };
        let error = read_model(&path, &options, &Default::default()).unwrap_err();
        assert!(error.to_string().contains("DEFLATE"), "{error}");
    }
}

#[test]
fn a_file_with_shapes_that_is_cut_short_is_an_error() {
    let whole = file(7400);
    for length in (0..whole.len() - 13).step_by(7) {
        assert!(try_read("face.fbx", &whole[..length]).is_err(), "{length}");
    }
}
