//! Skies held in one image, told apart by their proportions.

use std::sync::Arc;

use tangentry_io::memory;
use tangentry_maps::{Error, Image, Samples};

use super::{CubeMap, FaceSource, SkyError, panorama};

/// Faces side by side in a grid of squares.
struct Layout {
    columns: usize,
    rows: usize,
    /// The column and row of each face.
    cells: [(usize, usize); 6],
    /// The face that is stored rotated by 180 degrees.
    rotated: Option<usize>,
}

const LAYOUTS: [Layout; 4] = [
    Layout {
        columns: 6,
        rows: 1,
        cells: [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (5, 0)],
        rotated: None,
    },
    Layout {
        columns: 1,
        rows: 6,
        cells: [(0, 0), (0, 1), (0, 2), (0, 3), (0, 4), (0, 5)],
        rotated: None,
    },
    Layout {
        columns: 4,
        rows: 3,
        cells: [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (3, 1)],
        rotated: None,
    },
    Layout {
        columns: 3,
        rows: 4,
        cells: [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (1, 3)],
        rotated: Some(5),
    },
];

fn is_panorama([width, height]: [usize; 2]) -> bool {
    height > 0 && width.abs_diff(2 * height) <= height / 50
}

/// How many mip levels of a sky's image can go and leave faces of at least `min_side`. None can from faces that lie side
/// by side, which would bleed into each other.
pub(super) fn spare_levels(size: [usize; 2], min_side: usize) -> u32 {
    if is_panorama(size) {
        crate::spare_levels(panorama::face_side(size[0]), min_side)
    } else {
        0
    }
}

pub(super) fn faces_of(image: Arc<Image>, name: &str) -> Result<FaceSource, SkyError> {
    let Image { width, height, .. } = *image;
    if is_panorama([width, height]) {
        return Ok(FaceSource::Panorama(image));
    }
    // Resizing may have left a pixel or two over, which is dropped.
    let side_in = |layout: &Layout| {
        let (across, down) = (width * layout.rows, height * layout.columns);
        let fits = |&side: &usize| side > 0 && side == height / layout.rows && across.abs_diff(down) <= across / 20;
        Some(width / layout.columns).filter(fits)
    };
    let Some((layout, side)) = LAYOUTS.iter().find_map(|layout| Some((layout, side_in(layout)?))) else {
        return Err(SkyError::Layout {
            name: name.into(),
            width,
            height,
        });
    };
    let _memory = memory::reserve(image.bytes().len()).map_err(|cause| Error::OverLimit {
        name: name.into(),
        cause,
    })?;
    let cube = CubeMap::from_faces(side, |face| Arc::new(cut_face(&image, layout, side, face)));
    Ok(FaceSource::Cube(cube))
}

fn cut_face(image: &Image, layout: &Layout, side: usize, face: usize) -> Image {
    let (column, row) = layout.cells[face];
    let (left, top) = (column * image.width / layout.columns, row * image.height / layout.rows);
    let starts = (top..top + side).map(|y| (y * image.width + left) * image.channels);
    let (channels, rotated) = (image.channels, layout.rotated == Some(face));
    let samples = match &image.samples {
        Samples::U8(values) => Samples::U8(copy_rows(values, starts, channels, rotated)),
        Samples::U16(values) => Samples::U16(copy_rows(values, starts, channels, rotated)),
        Samples::F32(values) => Samples::F32(copy_rows(values, starts, channels, rotated)),
    };
    Image {
        width: side,
        height: side,
        channels,
        samples,
    }
}

/// Copies the square whose rows begin at `starts`.
fn copy_rows<T: Copy>(
    values: &[T],
    starts: impl ExactSizeIterator<Item = usize>,
    channels: usize,
    rotated: bool,
) -> Vec<T> {
    let length = starts.len() * channels;
    let mut square = starts
        .map(|start| &values[start..start + length])
        .collect::<Vec<_>>()
        .concat();
    if rotated {
        square.reverse();
        square.chunks_exact_mut(channels).for_each(<[T]>::reverse);
    }
    square
}
