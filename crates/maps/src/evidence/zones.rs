//! Where in a map something is, roughly.

/// The zones along each side of a map.
const SIDE: usize = 8;
pub(super) const ZONE_COUNT: usize = SIDE * SIDE;

/// Some of the 8 by 8 zones of a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Zones(u64);

impl Zones {
    /// The one that holds a texel of a map of this size.
    pub(super) fn at(texel: [usize; 2], size: [usize; 2]) -> Self {
        Self::numbered(Self::index_at(texel, size))
    }

    /// Its index, row by row.
    pub(super) fn index_at(texel: [usize; 2], size: [usize; 2]) -> usize {
        let [column, row] = [0, 1].map(|axis| (texel[axis] * SIDE / size[axis]).min(SIDE - 1));
        row * SIDE + column
    }

    /// The one with this index.
    pub(super) fn numbered(index: usize) -> Self {
        Self(1 << index)
    }

    pub(super) fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    /// The fraction of the map that they cover.
    pub(super) fn fraction(self) -> f32 {
        self.0.count_ones() as f32 / ZONE_COUNT as f32
    }

    pub(super) fn are_most(self) -> bool {
        self.0.count_ones() as usize > SIDE * SIDE / 2
    }

    /// Whether they hold a texel of a map of this size.
    pub fn contains(self, texel: [usize; 2], size: [usize; 2]) -> bool {
        self.0 & Self::at(texel, size).0 != 0
    }

    /// The column and row of each.
    pub fn positions(self) -> impl Iterator<Item = [usize; 2]> {
        (0..SIDE * SIDE)
            .filter(move |bit| self.0 >> bit & 1 == 1)
            .map(|bit| [bit % SIDE, bit / SIDE])
    }

    /// Their left, top, right and bottom in a map of this size.
    pub fn bounds(self, size: [usize; 2]) -> [usize; 4] {
        let along = |axis: usize| self.positions().map(move |position| position[axis]);
        let [left, top] = [0, 1].map(|axis| along(axis).min().unwrap_or(0) * size[axis] / SIDE);
        let [right, bottom] = [0, 1].map(|axis| along(axis).max().map_or(0, |last| last + 1) * size[axis] / SIDE);
        [left, top, right, bottom]
    }
}
