//! Gathering a document's bytes into one buffer, and the file around it.

use std::ops::Range;

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::builder::{GltfBuilder, Storage};
use super::json::{each, number, remove};
use crate::gltf::container::{data_uri, join, uri_of};
use crate::gltf::document::Document;
use crate::rope::Rope;
use crate::{Fault, Format, damaged};

/// The objects that name a range of a buffer.
const RANGES: [&str; 3] = [
    "bufferViews/*",
    "bufferViews/*/extensions/EXT_meshopt_compression",
    "bufferViews/*/extensions/KHR_meshopt_compression",
];

/// Metadata extensions align their views to this, and everything else to a divisor of it.
const ALIGNMENT: usize = 8;

/// Bytes of an old buffer, and where they start in the new one.
struct Run {
    buffer: usize,
    range: Range<usize>,
    start: usize,
}

fn range_of(object: &Value) -> Option<(usize, Range<usize>)> {
    let start = number(&object["byteOffset"]).unwrap_or(0);
    Some((
        number(&object["buffer"])?,
        start..start.saturating_add(number(&object["byteLength"])?),
    ))
}

impl GltfBuilder<'_> {
    /// The file. `source` is the document that the JSON came from, if any.
    pub fn finish(mut self, source: Option<&Document>, storage: Storage) -> Result<Rope, Fault> {
        let binary = self.merge_buffers(source)?;
        let buffer = &mut self.json["buffers"][0];
        buffer["byteLength"] = binary.len().into();
        let other_chunks = source.map_or(&[][..], |source| &source.chunks.others);
        if self.output.format == Format::Glb {
            remove(buffer, "uri");
            return join(self.json.to_string(), binary, other_chunks);
        }
        if !other_chunks.is_empty() {
            self.output
                .not_carried("the GLB's extra chunks", "only a .glb has a place for them");
        }
        buffer["uri"] = match storage {
            Storage::DataUri => data_uri("application/octet-stream", &binary.to_vec()).into(),
            _ => uri_of(&self.output.companion("", "bin", binary)).into(),
        };
        Ok(format!("{:#}\n", self.json).into())
    }

    /// Moves every range that is in use to buffer 0, and returns its bytes. Fallbacks, which hold none, follow it.
    fn merge_buffers(&mut self, source: Option<&Document>) -> Result<Rope, Fault> {
        let holds = |buffer| buffer == self.new_buffer || source.is_some_and(|source| source.holds(buffer));
        let absent = |buffer| damaged!("buffer {buffer} is used but absent");
        let mut ranges = Vec::new();
        for path in RANGES {
            each(&mut self.json, path, &mut |object| ranges.extend(range_of(object)));
        }
        ranges.sort_by_key(|(buffer, range)| (*buffer, range.start));
        let mut runs = Vec::<Run>::new();
        let mut fallbacks = IndexSet::new();
        for (buffer, range) in ranges {
            match runs.last_mut() {
                _ if !holds(buffer) => _ = fallbacks.insert(buffer),
                // Bytes that lie in several views are copied once.
                Some(run) if run.buffer == buffer && range.start <= run.range.end => {
                    run.range.end = run.range.end.max(range.end)
                }
                _ => runs.push(Run {
                    buffer,
                    range,
                    start: 0,
                }),
            }
        }
        let mut binary = Rope::default();
        for Run { buffer, range, start } in &mut runs {
            *start = binary.len() + range.start.wrapping_sub(binary.len()) % ALIGNMENT;
            binary.pad_to(*start);
            binary.append(match source {
                Some(source) if *buffer != self.new_buffer => {
                    source.shared_part(*buffer, range.start, range.len())?.into()
                }
                _ => self.new_bytes.slice(range.clone()).ok_or_else(|| absent(*buffer))?,
            });
        }
        for path in RANGES {
            each(&mut self.json, path, &mut |object| relocate(object, &runs, &fallbacks));
        }
        let old = self.json["buffers"].take();
        let first = (0..self.new_buffer).find(|&buffer| holds(buffer));
        let mut buffers = vec![first.map_or(json!({}), |buffer| old[buffer].clone())];
        for buffer in fallbacks {
            buffers.push(old.get(buffer).ok_or_else(|| absent(buffer))?.clone());
        }
        self.json["buffers"] = buffers.into();
        Ok(binary)
    }
}

fn relocate(object: &mut Value, runs: &[Run], fallbacks: &IndexSet<usize>) {
    let Some((buffer, range)) = range_of(object) else {
        return;
    };
    if let Some(index) = fallbacks.get_index_of(&buffer) {
        object["buffer"] = (index + 1).into();
    } else {
        let run = &runs[runs.partition_point(|run| (run.buffer, run.range.start) <= (buffer, range.start)) - 1];
        object["buffer"] = 0.into();
        let offset = run.start + range.start - run.range.start;
        if offset != range.start {
            object["byteOffset"] = offset.into();
        }
    }
}
