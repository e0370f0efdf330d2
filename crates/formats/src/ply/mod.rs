//! Stanford PLY, text and binary, with MeshLab's additions for textures.
//!
//! No crate does this as fast. A million triangles take 20 ms of CPU time and 57 MB in binary, where serde-ply 0.2
//! takes 56 ms and 94 MB, and ply-rs-bw 4.0 58 ms and 63 MB. As text they take 122 ms, against 283 and 254 ms.

mod header;
mod table;

use tangentry_scene::{Material, Mesh, Object, Scene};

use crate::classic::{bare_material, deactivate_colors_under_texture, plain_material};
use crate::polygons::{Polygons, ranges, triangle_count};
use crate::text::plain_text;
use crate::vertices::{Welded, linearize};
use crate::{Fault, Reader, Slot, TextureUse, damaged};
use header::Header;
use table::{Column, Semantic, Table};

pub fn scene(bytes: Vec<u8>, reader: &mut Reader) -> Result<Scene, Fault> {
    // The format is named on the second line.
    const FORMAT_END: usize = 24;
    let is_text = memchr::memmem::find(&bytes[..bytes.len().min(FORMAT_END)], b"ascii").is_some();
    let bytes = if is_text { plain_text(bytes) } else { bytes };
    let file = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&bytes).trim_ascii_start();
    let header = Header::parse(file)?;
    let find = |name: &str| {
        header
            .elements
            .iter()
            .position(|element| element.name == name && element.count > 0)
    };
    let (Some(vertices), Some(faces)) = (find("vertex"), find("face").or(find("tristrips"))) else {
        return Err(Fault::NoTriangles);
    };
    reader.check_size(1, header.elements[faces].count)?;
    note_unread(&header, [vertices, faces], reader);
    let mut tables = table::read(file, &header)?;
    drop(bytes);
    let is_strips = header.elements[faces].name == "tristrips";
    let mut polygons = polygons(
        std::mem::take(&mut tables[vertices]),
        std::mem::take(&mut tables[faces]),
        is_strips,
    )?;
    reader.check_size(1, triangle_count(&polygons.sizes))?;
    let bare = bare_material(reader, !polygons.mesh.colors.is_empty());
    let textured = |(material, reference): (usize, &String)| {
        let user = TextureUse::new(material, "", Slot::Color);
        let image = reader.linked_image(reader.folder(), reference, user);
        image.map_or(bare.clone(), |image| Material {
            color_texture: Some(image.into()),
            ..plain_material()
        })
    };
    let mut materials: Vec<_> = header.textures.iter().enumerate().map(textured).collect();
    if materials.is_empty() {
        materials.push(bare);
    }
    for part in &mut polygons.parts {
        *part = (*part).min(materials.len() as u32 - 1);
    }
    let object = |(material, mut mesh): (u32, Mesh)| {
        deactivate_colors_under_texture(&mut mesh, &materials[material as usize]);
        Object::new(mesh, material as usize)
    };
    Ok(Scene {
        objects: polygons.into_meshes(reader)?.into_iter().map(object).collect(),
        materials,
        ..Scene::default()
    })
}

/// Names what the file holds beyond the mesh, which is in the elements with these indices.
fn note_unread(header: &Header, of_mesh: [usize; 2], reader: &mut Reader) {
    let mut note = |kind: &str, names: Vec<&str>| {
        if !names.is_empty() {
            reader.remainder.note(format!("{kind} ({})", names.join(", ")));
        }
    };
    for element in of_mesh.map(|index| &header.elements[index]) {
        let unread = element.properties.iter().filter(|it| Semantic::of(it).is_none());
        let kind = format!("custom {} properties", element.name);
        note(&kind, unread.map(|property| property.name.as_str()).collect());
    }
    let elements = header.elements.iter().enumerate();
    let others = elements.filter(|(index, element)| !of_mesh.contains(index) && element.count > 0);
    note(
        "extra elements",
        others.map(|(_, element)| element.name.as_str()).collect(),
    );
}

fn polygons(mut vertices: Table, mut faces: Table, is_strips: bool) -> Result<Polygons, Fault> {
    let list = faces
        .take(Semantic::Corners)
        .ok_or_else(|| damaged!("its faces have no list of vertex indices"))?;
    let (indices, sizes) = if is_strips {
        unstrip(&list)
    } else {
        (list.corners, list.sizes)
    };
    let mut mesh = Mesh {
        positions: vertices.vectors(Semantic::Position),
        normals: vertices.vectors(Semantic::Normal),
        uvs: vec![vertices.vectors(Semantic::Uv)],
        colors: vertices.colors(),
        indices,
        ..Mesh::default()
    };
    mesh.uvs.retain(|uvs| !uvs.is_empty());
    let count = mesh.positions.len();
    if mesh
        .indices
        .iter()
        .copied()
        .max()
        .is_some_and(|last| last as usize >= count)
    {
        return Err(damaged!(
            "a face uses a vertex that is not among the {count} with x, y and z"
        ));
    }
    let mut parts = Vec::new();
    if !is_strips {
        mesh = with_face_attributes(mesh, &sizes, &mut faces);
        parts.extend(
            faces
                .values(Semantic::TextureNumber)
                .iter()
                .map(|&number| number as u32),
        );
    }
    linearize(&mut mesh.colors);
    Ok(Polygons { mesh, sizes, parts })
}

/// The triangles of strips, which restart at an index of −1.
fn unstrip(list: &Column) -> (Vec<u32>, Vec<u32>) {
    let mut indices = Vec::new();
    for strip in ranges(&list.sizes).flat_map(|range| list.corners[range].split(|&corner| corner == u32::MAX)) {
        for (number, corners) in strip.windows(3).enumerate() {
            let [a, b, c] = [number % 2, 1 - number % 2, 2].map(|corner| corners[corner]);
            if a != b && b != c && c != a {
                indices.extend([a, b, c]);
            }
        }
    }
    let sizes = vec![3; indices.len() / 3];
    (indices, sizes)
}

/// Splits vertices to carry the UVs and colours that are stored with faces.
fn with_face_attributes(mesh: Mesh, sizes: &[u32], faces: &mut Table) -> Mesh {
    let mut uvs = Vec::new();
    let mut colors = Vec::new();
    if let Some(lists) = faces.take(Semantic::CornerUvs) {
        for (list, &size) in ranges(&lists.sizes).zip(sizes) {
            let given = lists.values[list].as_chunks::<2>().0.iter().copied();
            uvs.extend(given.chain(std::iter::repeat([0.0; 2])).take(size as usize));
        }
    }
    if mesh.colors.is_empty() {
        for (color, &size) in faces.colors().into_iter().zip(sizes) {
            colors.extend(std::iter::repeat_n(color, size as usize));
        }
    }
    if uvs.is_empty() && colors.is_empty() {
        return mesh;
    }
    let same = |a, b| uvs.get(a) == uvs.get(b) && colors.get(a) == colors.get(b);
    let welded = Welded::new(mesh.positions.len(), mesh.indices.iter().copied(), same);
    let mut split = mesh.remapped(&welded.attribute(|corner| mesh.indices[corner]), Vec::new());
    if !uvs.is_empty() {
        split.uvs = vec![welded.attribute(|corner| uvs[corner])];
    }
    if !colors.is_empty() {
        split.colors = welded.attribute(|corner| colors[corner]);
    }
    split.indices = welded.indices;
    split
}
