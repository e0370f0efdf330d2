//! Decoding no more of an image than is needed.

use tangentry_io::Limits;

use super::{decode_halved, image_size};
use crate::{Error, Image};

/// One of an image's mip levels.
#[derive(Clone, Debug, PartialEq)]
pub struct Reduced {
    /// Each of its sides is the full one halved `level` times, rounded down and at least 1.
    pub image: Image,
    /// The mip level; 0 is the full image.
    pub level: u32,
    /// The width and height of the full image.
    pub full_size: [usize; 2],
}

/// Decodes the smallest mip level that the format makes cheap and whose longer side is at least `min_side`.
///
/// | Format | Gives |
/// |---|---|
/// | DDS, KTX2 | A stored level |
/// | JPEG | A quarter or an eighth of each side, as means of the stored values |
/// | HDR, EXR | Any level, as means. In those, NaN counts as 0 and infinity as the largest half float |
/// | Others | The full image |
///
/// Means are taken only where they divide both sides evenly. The limits apply to the full size.
pub fn decode_reduced(bytes: &[u8], name: &str, min_side: usize, limits: &Limits) -> Result<Reduced, Error> {
    let full_size = image_size(bytes, name)?;
    let longer = full_size[0].max(full_size[1]);
    let halvings_to = |side: usize| (longer / side.max(1)).max(1).ilog2();
    let image = decode_halved(bytes, name, halvings_to(min_side), limits)?;
    Ok(Reduced {
        level: halvings_to(image.width.max(image.height)),
        image,
        full_size,
    })
}

/// How often, up to `max` times, both sides can be halved with nothing left over.
pub(super) fn exact_halvings([width, height]: [usize; 2], max: u32) -> u32 {
    (width | height).trailing_zeros().min(max)
}

/// Makes each of `sums` that of an equal run of `values`.
pub(super) fn sum_runs(values: &[f32], sums: &mut [f32]) {
    #[inline(always)]
    fn of_length<const N: usize>(values: &[f32], sums: &mut [f32]) {
        for (sum, run) in sums.iter_mut().zip(values.as_chunks::<N>().0) {
            *sum = run.iter().sum();
        }
    }
    match values.len() / sums.len() {
        1 => sums.copy_from_slice(values),
        2 => of_length::<2>(values, sums),
        4 => of_length::<4>(values, sums),
        length => {
            for (sum, run) in sums.iter_mut().zip(values.chunks_exact(length)) {
                *sum = run.iter().sum();
            }
        }
    }
}
