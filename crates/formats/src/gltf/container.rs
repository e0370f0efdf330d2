//! The GLB container, the version of a document and the URIs in it.

use std::ops::Range;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;
use tangentry_io::{Files, folder_of};

use super::json;
use super::schema::Root;
use crate::rope::Rope;
use crate::{Fault, damaged};

/// The signature, the version and the length of the file.
const HEADER_BYTES: usize = 12;
/// The length and the type of a chunk.
const CHUNK_HEADER_BYTES: usize = 8;

/// Where the parts of a file lie.
#[derive(Default)]
pub struct Chunks {
    pub json: Range<usize>,
    pub binary: Option<Range<usize>>,
    /// The bytes of chunks of other types, with their headers.
    pub others: Vec<u8>,
}

/// Splits a GLB into its chunks. Anything else is taken for JSON, whatever its extension.
pub fn split(bytes: &[u8]) -> Result<Chunks, Fault> {
    let mut chunks = Chunks::default();
    if !bytes.starts_with(b"glTF") {
        chunks.json = 0..bytes.len();
        return Ok(chunks);
    }
    let cut_short = || damaged!("the GLB is cut short at {} bytes", bytes.len());
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(cut_short)?;
        Ok::<_, Fault>(u32::from_le_bytes(*word) as usize)
    };
    if word(4)? != 2 {
        return Err(other_version(&word(4)?.to_string()));
    }
    let length = word(8)?;
    let mut at = HEADER_BYTES;
    while let start = at + CHUNK_HEADER_BYTES
        && start <= length
    {
        let end = start.saturating_add(word(at)?);
        let chunk = bytes.get(at..end).ok_or_else(cut_short)?;
        match &chunk[4..CHUNK_HEADER_BYTES] {
            b"JSON" if chunks.json.start == 0 => chunks.json = start..end,
            b"BIN\0" if chunks.binary.is_none() => chunks.binary = Some(start..end),
            _ => chunks.others.extend(chunk),
        }
        at = end;
    }
    if chunks.json.start == 0 {
        return Err(damaged!("the GLB has no JSON chunk"));
    }
    Ok(chunks)
}

/// A GLB of these chunks. `others` come with their headers.
pub fn join(mut json: String, mut binary: Rope, others: &[u8]) -> Result<Rope, Fault> {
    json += &" ".repeat(json.len().next_multiple_of(4) - json.len());
    binary.pad_to(binary.len().next_multiple_of(4));
    let length = HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + json.len() + binary.len() + others.len();
    let too_long = |_| Fault::Unsupported("a GLB holds at most 4 GiB; write .gltf instead".into());
    let length = u32::try_from(length).map_err(too_long)?;
    let mut file = Rope::from([*b"glTF", 2_u32.to_le_bytes(), length.to_le_bytes()].concat());
    for (kind, data) in [(*b"JSON", json.into()), (*b"BIN\0", binary)] {
        file.push([(data.len() as u32).to_le_bytes(), kind].concat());
        file.append(data);
    }
    file.push(others.to_vec());
    Ok(file)
}

fn other_version(version: &str) -> Fault {
    Fault::Unsupported(format!("this is glTF {version}; export it as glTF 2.0"))
}

/// Picks out of the JSON text what is read.
pub fn parse_root(text: &[u8]) -> Result<Root, Fault> {
    // A tree of values takes several times the time and memory, so only a loose or faulty document gets one.
    if let Ok(root) = json::parse::<Root>(text)
        && root.asset.version.starts_with('2')
    {
        return Ok(root);
    }
    let json: Value = json::parse(text)?;
    match &json["asset"]["version"] {
        Value::String(version) if version.starts_with('2') => {}
        Value::String(version) => return Err(other_version(version)),
        Value::Null => return Err(damaged!("asset.version is missing")),
        version => return Err(other_version(&version.to_string())),
    }
    json::parse_loose(json)
}

/// The bytes of a `data:` URI, or `None` for a URI of another kind.
pub fn data_of(uri: &str) -> Option<Result<Vec<u8>, Fault>> {
    let (header, data) = uri.strip_prefix("data:")?.split_once(',').unwrap_or_default();
    Some(if header.ends_with(";base64") {
        STANDARD_PAD_INDIFFERENT
            .decode(data)
            .map_err(|cause| damaged!("a data URI is not valid base64: {cause}"))
    } else {
        Ok(percent_decode_str(data).collect())
    })
}

/// The path that a URI in the file `model` spells. Some exporters forget to escape, so a file of the very name wins.
pub fn path_of(uri: &str, model: &Path, files: &Files) -> String {
    let decoded = percent_decode_str(uri).decode_utf8_lossy();
    let is_relative = !uri.starts_with(['/', '\\']);
    if decoded != uri && is_relative && files.is_file(&folder_of(model).join(uri)) {
        uri.into()
    } else {
        decoded.into()
    }
}

/// The URI of a relative path with forward slashes.
pub fn uri_of(path: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_')
        .remove(b'~');
    utf8_percent_encode(path, ESCAPED).to_string()
}

pub fn data_uri(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", STANDARD_PAD_INDIFFERENT.encode(bytes))
}
