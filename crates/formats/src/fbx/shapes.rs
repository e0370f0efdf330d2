//! Empties blend shapes in a binary file before ufbx reads it, since it has no option to pass over them.
//!
//! A face rig's shapes can be nine tenths of its file, and a still needs only those with a weight by default.
//! The layout is that of Blender's "FBX binary file format specification", 2013.

use std::ops::Range;

/// With the zero that marks a little-endian file.
const SIGNATURE: &[u8] = b"Kaydara FBX Binary  \0\x1A\0";
/// From this version on, the numbers in a record's header have 64 bits.
const WIDE_VERSION: u32 = 7500;
/// The last value of a geometry record that is a blend shape: a string of five bytes.
const SHAPE_CLASS: &[u8] = b"S\x05\0\0\0Shape";
/// After the letter of its type, an array has its length, its encoding and the length of its bytes.
const ARRAY_HEADER: Range<usize> = 1..13;

/// Where one blend shape lies in a file.
pub struct Shape {
    /// The start of each of its arrays.
    arrays: Vec<usize>,
    pub byte_count: usize,
}

impl Shape {
    /// Leaves it without offsets. Nothing moves, as a record's header says where the next one starts.
    pub fn empty(&self, file: &mut [u8]) {
        for &start in &self.arrays {
            file[start..][ARRAY_HEADER].fill(0);
        }
    }
}

/// The blend shapes of a file, in order. A text file has none, and a damaged one may lack some.
pub fn shapes(file: &[u8]) -> Vec<Shape> {
    let Some(&version) = file.strip_prefix(SIGNATURE).and_then(<[u8]>::first_chunk) else {
        return Vec::new();
    };
    let is_wide = u32::from_le_bytes(version) >= WIDE_VERSION;
    let records = |range| Records { file, is_wide, range };
    let top = records(SIGNATURE.len() + version.len()..file.len());
    let mut shapes = Vec::new();
    for objects in top.filter(|record| record.name == b"Objects") {
        for object in records(objects.children) {
            if object.name == b"Geometry" && file[object.values].ends_with(SHAPE_CLASS) {
                let arrays = records(object.children.clone()).filter(|child| child.is_offset_array(file));
                shapes.push(Shape {
                    arrays: arrays.map(|array| array.values.start).collect(),
                    byte_count: object.children.len(),
                });
            }
        }
    }
    shapes
}

struct Record<'a> {
    name: &'a [u8],
    values: Range<usize>,
    children: Range<usize>,
}

impl Record<'_> {
    fn is_offset_array(&self, file: &[u8]) -> bool {
        matches!(self.name, b"Indexes" | b"Vertices" | b"Normals")
            && self.values.len() >= ARRAY_HEADER.end
            && matches!(file[self.values.start], b'i' | b'l' | b'f' | b'd')
    }
}

/// The records in a range of a file, up to the empty one that ends a list or the first that does not fit.
struct Records<'a> {
    file: &'a [u8],
    is_wide: bool,
    range: Range<usize>,
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Record<'a>> {
        let mut rest = self.file.get(self.range.clone())?;
        let mut number = || {
            let bytes = rest.split_off(..if self.is_wide { 8 } else { 4 })?;
            usize::try_from(bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))).ok()
        };
        let end = number()?;
        let _value_count = number()?;
        let value_bytes = number()?;
        let name_bytes = *rest.split_off_first()?;
        let name = rest.split_off(..usize::from(name_bytes))?;
        let values_start = self.range.end - rest.len();
        let values = values_start..values_start.checked_add(value_bytes)?;
        if !(values.end..=self.range.end).contains(&end) {
            return None;
        }
        self.range.start = end;
        Some(Record {
            name,
            children: values.end..end,
            values,
        })
    }
}
