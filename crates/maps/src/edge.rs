//! What lies beyond an image's border.

tangentry_io::named! {
    /// What a filter finds beyond the border of an image.
    #[derive(Default)]
    pub enum Edge {
        /// The opposite side: the image tiles.
        #[default]
        Wrap,
        /// Nothing: the image ends there.
        Clamp,
        /// The image again, mirrored.
        Mirror,
    }
}

impl Edge {
    /// The index within `0..size` that stands for `index`.
    pub fn index(self, index: isize, size: usize) -> usize {
        let size = size as isize;
        (match self {
            Self::Wrap => index.rem_euclid(size),
            Self::Clamp => index.clamp(0, size - 1),
            Self::Mirror => index.rem_euclid(2 * size).min((-1 - index).rem_euclid(2 * size)),
        }) as usize
    }
}
