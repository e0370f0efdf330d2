//! The directories of tagged fields that TIFF files and EXIF data are made of (TIFF 6.0, section 2, and BigTIFF).
//!
//! The `tiff` crate reads only directories that describe an image, and cannot copy those nested in them.

use super::bytes::Bytes;

pub(super) const BYTE: u16 = 1;
pub(super) const ASCII: u16 = 2;
const SHORT: u16 = 3;
const LONG: u16 = 4;
const RATIONAL: u16 = 5;
pub(super) const UNDEFINED: u16 = 7;
/// The tags that point to the EXIF, GPS and interoperability directories.
pub(super) const POINTERS: [u16; 3] = [34665, 34853, 40965];

/// A tag and its values.
#[derive(Clone, Debug)]
pub(super) struct Field {
    pub tag: u16,
    pub kind: u16,
    /// Little-endian.
    pub data: Vec<u8>,
    /// The directory that it points to.
    children: Vec<Field>,
}

/// The bytes in one number of a type, and the numbers in one value.
fn sizes(kind: u16) -> Option<(usize, usize)> {
    Some(match kind {
        BYTE | ASCII | 6 | UNDEFINED => (1, 1),
        SHORT | 8 => (2, 1),
        LONG | 9 | 11 | 13 => (4, 1),
        RATIONAL | 10 => (4, 2),
        12 | 16..=18 => (8, 1),
        _ => return None,
    })
}

/// Converts numbers of `size` bytes between little-endian and the order of a file.
fn reordered(data: &[u8], size: usize, is_big_endian: bool) -> Vec<u8> {
    let mut data = data.to_vec();
    if is_big_endian {
        data.chunks_exact_mut(size).for_each(<[u8]>::reverse);
    }
    data
}

impl Field {
    pub fn new(tag: u16, kind: u16, data: impl Into<Vec<u8>>) -> Self {
        Self {
            tag,
            kind,
            data: data.into(),
            children: Vec::new(),
        }
    }

    pub fn shorts(tag: u16, values: &[u16]) -> Self {
        let data = values.iter().flat_map(|value| value.to_le_bytes());
        Self::new(tag, SHORT, Vec::from_iter(data))
    }

    pub fn longs(tag: u16, values: &[u32]) -> Self {
        let data = values.iter().flat_map(|value| value.to_le_bytes());
        Self::new(tag, LONG, Vec::from_iter(data))
    }

    pub fn rational(tag: u16, numerator: u32, denominator: u32) -> Self {
        Self {
            kind: RATIONAL,
            ..Self::longs(tag, &[numerator, denominator])
        }
    }

    /// Its unsigned integers. A rational is two.
    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        let mut bytes = Bytes::little_endian(&self.data);
        std::iter::from_fn(move || bytes.number(sizes(self.kind)?.0))
    }
}

/// The first directory of a file.
#[derive(Clone, Debug, Default)]
pub(super) struct Directory {
    pub fields: Vec<Field>,
    pub is_big_endian: bool,
    /// Whether another follows it.
    pub has_next: bool,
}

struct Reader<'a> {
    file: Bytes<'a>,
    is_big_endian: bool,
    /// The bytes in an offset or a count: 4, or 8 in BigTIFF.
    offset_size: usize,
    /// Bytes that may still be copied. Without it, fields that overlap could take any amount of memory.
    budget: usize,
}

impl Reader<'_> {
    fn directory(&mut self, offset: usize, depth: usize) -> Option<Directory> {
        /// The interoperability directory lies in the EXIF one.
        const MAX_DEPTH: usize = 2;
        let mut bytes = self.file.after(offset)?;
        let mut fields = Vec::new();
        for _ in 0..bytes.number(if self.offset_size == 8 { 8 } else { 2 })? {
            let entry = bytes.take(4 + 2 * self.offset_size)?;
            self.budget = self.budget.checked_sub(entry.len())?;
            // Readers pass over a field of an unknown type, or whose values are missing.
            let Some(mut field) = self.field(Bytes::new(entry, self.is_big_endian)) else {
                continue;
            };
            if POINTERS.contains(&field.tag) && depth < MAX_DEPTH {
                let nested = field
                    .numbers()
                    .next()
                    .and_then(|offset| self.directory(offset, depth + 1));
                field.children = nested.unwrap_or_default().fields;
            }
            fields.push(field);
        }
        let has_next = bytes.number(self.offset_size).is_some_and(|next| next != 0);
        Some(Directory {
            fields,
            is_big_endian: self.is_big_endian,
            has_next,
        })
    }

    fn field(&mut self, mut entry: Bytes) -> Option<Field> {
        let tag = entry.number(2)? as u16;
        let kind = entry.number(2)? as u16;
        let (size, numbers) = sizes(kind)?;
        let length = entry.number(self.offset_size)?.checked_mul(size * numbers)?;
        let data = if length <= self.offset_size {
            entry.take(length)?
        } else {
            self.file.after(entry.number(self.offset_size)?)?.take(length)?
        };
        self.budget = self.budget.checked_sub(length)?;
        Some(Field::new(tag, kind, reordered(data, size, self.is_big_endian)))
    }
}

impl Directory {
    pub fn read(file: &[u8]) -> Option<Self> {
        const BIG_TIFF: usize = 43;
        let is_big_endian = file.starts_with(b"MM");
        let bytes = Bytes::new(file, is_big_endian);
        let offset_size = if bytes.after(2)?.number(2)? == BIG_TIFF { 8 } else { 4 };
        let mut reader = Reader {
            file: bytes,
            is_big_endian,
            offset_size,
            budget: 2 * file.len(),
        };
        reader.directory(bytes.after(offset_size)?.number(offset_size)?, 0)
    }

    pub fn get(&self, tag: u16) -> Option<&Field> {
        self.fields.iter().find(|field| field.tag == tag)
    }

    /// The unsigned integers of a field, or none.
    pub fn numbers(&self, tag: u16) -> impl Iterator<Item = usize> {
        self.get(tag).into_iter().flat_map(Field::numbers)
    }

    pub fn number(&self, tag: u16) -> Option<usize> {
        self.numbers(tag).next()
    }

    /// Adds a field, or replaces the one of its tag.
    pub fn set(&mut self, field: Field) {
        self.fields.retain(|old| old.tag != field.tag);
        self.fields.push(field);
    }

    /// The start of a file in its byte order.
    pub fn header(&self) -> Vec<u8> {
        if self.is_big_endian {
            b"MM\0*\0\0\0\0"
        } else {
            b"II*\0\0\0\0\0"
        }
        .into()
    }

    /// Appends it to a file of its byte order, as that file's only directory. `None` past 4 GiB.
    pub fn append_to(&self, mut file: Vec<u8>) -> Option<Vec<u8>> {
        let offset = self.append_fields(&self.fields, &mut file)?;
        file[4..8].copy_from_slice(&reordered(&offset.to_le_bytes(), 4, self.is_big_endian));
        Some(file)
    }

    /// Appends the values and then the entries, and returns where those start.
    fn append_fields(&self, fields: &[Field], file: &mut Vec<u8>) -> Option<u32> {
        let ordered = |number: usize, size: usize| reordered(&number.to_le_bytes()[..size], size, self.is_big_endian);
        let mut sorted: Vec<_> = fields.iter().collect();
        sorted.sort_by_key(|field| field.tag);
        let mut entries = ordered(u16::try_from(fields.len()).ok()?.into(), 2);
        for mut field in sorted {
            let pointer;
            if POINTERS.contains(&field.tag) {
                pointer = Field::longs(field.tag, &[self.append_fields(&field.children, file)?]);
                field = &pointer;
            }
            let (size, numbers) = sizes(field.kind)?;
            let mut value = reordered(&field.data, size, self.is_big_endian);
            if value.len() > 4 {
                value = ordered(append_aligned(file, &value)? as usize, 4);
            }
            value.resize(4, 0);
            let count = field.data.len() / (size * numbers);
            entries.extend(
                [
                    ordered(field.tag.into(), 2),
                    ordered(field.kind.into(), 2),
                    ordered(count, 4),
                    value,
                ]
                .concat(),
            );
        }
        entries.extend([0; 4]);
        append_aligned(file, &entries)
    }
}

/// Appends `data` at an even offset, and returns that.
fn append_aligned(file: &mut Vec<u8>, data: &[u8]) -> Option<u32> {
    let offset = file.len().next_multiple_of(2);
    file.resize(offset, 0);
    file.extend(data);
    offset.try_into().ok()
}
