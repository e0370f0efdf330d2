//! What a BC7 block can hold, from the BPTC chapter of the Khronos Data Format Specification 1.3.

/// How the end points of a line share their lowest bit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PBits {
    None,
    PerLine,
    PerEndpoint,
}

/// The precision of a line through colour space.
#[derive(Clone, Copy)]
pub(super) struct Precision {
    /// For each channel of an end point, not counting a p-bit.
    pub endpoint_bits: u32,
    pub p_bits: PBits,
    pub index_bits: u32,
}

impl Precision {
    const fn new(endpoint_bits: u32, p_bits: PBits, index_bits: u32) -> Self {
        Self {
            endpoint_bits,
            p_bits,
            index_bits,
        }
    }

    pub fn max_index(self) -> u32 {
        (1 << self.index_bits) - 1
    }
}

/// A way to spend the 128 bits.
#[derive(Clone, Copy)]
pub(super) struct Mode {
    pub number: u32,
    /// The groups of texels that each have a line of their own.
    pub subsets: usize,
    pub partition_bits: u32,
    /// The channels on that line. Alpha is 1 if it is on none.
    pub channels: usize,
    pub line: Precision,
    /// A further line for one channel, which a rotation chooses.
    pub scalar: Option<Precision>,
}

impl Mode {
    const fn partitioned(number: u32, subsets: usize, partition_bits: u32, channels: usize, line: Precision) -> Self {
        Self {
            number,
            subsets,
            partition_bits,
            channels,
            line,
            scalar: None,
        }
    }

    const fn dual_plane(number: u32, line: Precision, scalar: Precision) -> Self {
        Self {
            scalar: Some(scalar),
            ..Self::partitioned(number, 1, 0, 3, line)
        }
    }
}

pub(super) const MODE_0: Mode = Mode::partitioned(0, 3, 4, 3, Precision::new(4, PBits::PerEndpoint, 3));
pub(super) const MODE_1: Mode = Mode::partitioned(1, 2, 6, 3, Precision::new(6, PBits::PerLine, 3));
pub(super) const MODE_2: Mode = Mode::partitioned(2, 3, 6, 3, Precision::new(5, PBits::None, 2));
pub(super) const MODE_3: Mode = Mode::partitioned(3, 2, 6, 3, Precision::new(7, PBits::PerEndpoint, 2));
pub(super) const MODE_4: Mode =
    Mode::dual_plane(4, Precision::new(5, PBits::None, 2), Precision::new(6, PBits::None, 3));
/// Mode 4 with its index selection bit set.
pub(super) const MODE_4_SWAPPED: Mode =
    Mode::dual_plane(4, Precision::new(5, PBits::None, 3), Precision::new(6, PBits::None, 2));
pub(super) const MODE_5: Mode =
    Mode::dual_plane(5, Precision::new(7, PBits::None, 2), Precision::new(8, PBits::None, 2));
pub(super) const MODE_6: Mode = Mode::partitioned(6, 1, 0, 4, Precision::new(7, PBits::PerEndpoint, 4));
pub(super) const MODE_7: Mode = Mode::partitioned(7, 2, 6, 4, Precision::new(5, PBits::PerEndpoint, 2));

/// The channels in the order that a rotation stores them: it exchanges alpha with red, green or blue.
pub(super) const ROTATIONS: [[usize; 4]; 4] = [[0, 1, 2, 3], [3, 1, 2, 0], [0, 3, 2, 1], [0, 1, 3, 2]];

/// A division of the 16 texels into subsets.
#[derive(Clone, Copy)]
pub(super) struct Partition {
    /// Two bits for each texel.
    pub subsets: u32,
    /// A bit for each texel whose index is stored without its top bit. Each subset has one.
    anchors: u16,
}

impl Partition {
    pub fn new(subsets: usize, index: usize) -> Self {
        let (subsets, anchors) = match subsets {
            1 => (0, 1),
            2 => (SUBSETS_OF_TWO[index], ANCHORS_OF_TWO[index]),
            _ => (SUBSETS_OF_THREE[index], ANCHORS_OF_THREE[index]),
        };
        Self { subsets, anchors }
    }

    pub fn subset_of(self, texel: usize) -> usize {
        (self.subsets >> (2 * texel) & 3) as usize
    }

    pub fn is_anchor(self, texel: usize) -> bool {
        self.anchors >> texel & 1 == 1
    }

    pub fn anchor_of(self, subset: usize) -> usize {
        let second = (self.anchors - 1).trailing_zeros() as usize;
        match subset {
            0 => 0,
            _ if self.subset_of(second) == subset => second,
            _ => self.anchors.ilog2() as usize,
        }
    }

    /// The texels of subset 1 or 2.
    pub fn texels_of(self, subset: usize) -> impl Iterator<Item = usize> {
        let mut bits = self.subsets >> (subset - 1) & 0x5555_5555;
        std::iter::from_fn(move || {
            let texel = (bits != 0).then_some(bits.trailing_zeros() as usize / 2);
            bits &= bits.wrapping_sub(1);
            texel
        })
    }
}

#[rustfmt::skip]
const SUBSETS_OF_TWO: [u32; 64] = [
    0x50505050, 0x40404040, 0x54545454, 0x54505040, 0x50404000, 0x55545450, 0x55545040, 0x54504000,
    0x50400000, 0x55555450, 0x55544000, 0x54400000, 0x55555440, 0x55550000, 0x55555500, 0x55000000,
    0x55150100, 0x00004054, 0x15010000, 0x00405054, 0x00004050, 0x15050100, 0x05010000, 0x40505054,
    0x00404050, 0x05010100, 0x14141414, 0x05141450, 0x01155440, 0x00555500, 0x15014054, 0x05414150,
    0x44444444, 0x55005500, 0x11441144, 0x05055050, 0x05500550, 0x11114444, 0x41144114, 0x44111144,
    0x15055054, 0x01055040, 0x05041050, 0x05455150, 0x14414114, 0x50050550, 0x41411414, 0x00141400,
    0x00041504, 0x00105410, 0x10541000, 0x04150400, 0x50410514, 0x41051450, 0x05415014, 0x14054150,
    0x41050514, 0x41505014, 0x40011554, 0x54150140, 0x50505500, 0x00555050, 0x15151010, 0x54540404,
];

#[rustfmt::skip]
const ANCHORS_OF_TWO: [u16; 64] = [
    0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001,
    0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001,
    0x8001, 0x0005, 0x0101, 0x0005, 0x0005, 0x0101, 0x0101, 0x8001,
    0x0005, 0x0101, 0x0005, 0x0005, 0x0101, 0x0101, 0x0005, 0x0005,
    0x8001, 0x8001, 0x0041, 0x0101, 0x0005, 0x0101, 0x8001, 0x8001,
    0x0005, 0x0101, 0x0005, 0x0005, 0x0005, 0x8001, 0x8001, 0x0041,
    0x0041, 0x0005, 0x0041, 0x0101, 0x8001, 0x8001, 0x0005, 0x0005,
    0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x0005, 0x0005, 0x8001,
];

#[rustfmt::skip]
const SUBSETS_OF_THREE: [u32; 64] = [
    0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
    0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
    0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
    0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
    0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
    0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
    0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
    0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254,
];

#[rustfmt::skip]
const ANCHORS_OF_THREE: [u16; 64] = [
    0x8009, 0x0109, 0x8101, 0x8009, 0x8101, 0x8009, 0x8009, 0x8101,
    0x8101, 0x8101, 0x8041, 0x8041, 0x8041, 0x8021, 0x8009, 0x0109,
    0x8009, 0x0109, 0x8101, 0x8009, 0x8009, 0x0109, 0x8041, 0x0501,
    0x0029, 0x8101, 0x0141, 0x0441, 0x8101, 0x8021, 0x8401, 0x8101,
    0x8101, 0x8009, 0x8009, 0x0421, 0x0441, 0x0501, 0x0301, 0x8401,
    0x8041, 0x8009, 0x8101, 0x8021, 0x8009, 0x8041, 0x8041, 0x8101,
    0x8009, 0x8009, 0x8021, 0x8021, 0x8021, 0x8101, 0x8021, 0x8401,
    0x8021, 0x8401, 0x8101, 0xA001, 0x8009, 0x9001, 0x8009, 0x0109,
];
