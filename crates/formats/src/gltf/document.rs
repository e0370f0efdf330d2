//! A glTF document with its buffers loaded.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytes::Bytes;
use draco_gltf::meshopt::{MeshoptFilter, MeshoptMode, decode_buffer_view};
use tangentry_io::Link;

use super::container::{self, Chunks};
use super::layers::LAYERS;
use super::schema::{Buffer, Meshopt, Root};
use crate::link_kind::is_buffer;
use crate::{Fault, Reader, Warning, damaged, item};

/// Whether an extension is honoured, or does not bear on the picture.
pub fn is_supported(extension: &str) -> bool {
    SUPPORTED.contains(&extension) || LAYERS.iter().any(|(name, _)| *name == extension)
}

/// Such extensions, but for those of [`LAYERS`].
const SUPPORTED: [&str; 16] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MSFT_lod",
    "MSFT_texture_dds",
];

/// What the names of the extensions for materials and images have in them.
const MATERIAL_WORDS: [&str; 6] = ["_material", "_texture", "_image", "_technique", "_packing_", "_shader"];

/// No meshopt stream grows by more than this when it is decoded.
const MAX_EXPANSION: usize = 1024;

/// The bytes that a document of any size may expand to.
const BASE_EXPANSION: usize = 64 << 20;

/// Bytes that are worked out when first needed.
pub type Lazy = OnceLock<Result<Vec<u8>, Fault>>;

pub struct Document {
    pub root: Root,
    pub file: Bytes,
    pub chunks: Chunks,
    /// The bytes of all the files that make up the document.
    pub size: usize,
    is_mostly_images: bool,
    buffers: Vec<Bytes>,
    decoded_views: Vec<Lazy>,
    pub dense_accessors: Vec<Lazy>,
    expanded: AtomicUsize,
}

impl Document {
    pub fn new(file: Vec<u8>, reader: &mut Reader) -> Result<Self, Fault> {
        let chunks = container::split(&file)?;
        let root = container::parse_root(&file[chunks.json.clone()])?;
        check_extensions(&root, reader)?;
        let file = Bytes::from(file);
        let mut binary = chunks.binary.clone().map(|range| file.slice(range));
        let mut files = HashMap::new();
        let load = |buffer| load_buffer(buffer, &mut binary, &mut files, reader);
        let buffers = root.buffers.iter().map(load).collect::<Result<_, _>>()?;
        let size = file.len() + files.values().map(Bytes::len).sum::<usize>();
        let image_views = root
            .images
            .iter()
            .filter_map(|image| root.buffer_views.get(image.buffer_view?));
        let image_bytes = image_views.map(|view| view.byte_length).fold(0, usize::saturating_add);
        Ok(Self {
            size,
            is_mostly_images: image_bytes > size / 2,
            buffers,
            decoded_views: vec![Lazy::new(); root.buffer_views.len()],
            dense_accessors: vec![Lazy::new(); root.accessors.len()],
            expanded: AtomicUsize::new(0),
            root,
            file,
            chunks,
        })
    }

    pub fn json_text(&self) -> &[u8] {
        &self.file[self.chunks.json.clone()]
    }

    /// Whether a buffer has bytes, as a fallback for compressed data does not.
    pub fn holds(&self, buffer: usize) -> bool {
        self.buffers.get(buffer).is_some_and(|bytes| !bytes.is_empty())
    }

    /// Part of a buffer.
    fn part(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8], Fault> {
        let bytes = item(&self.buffers, buffer, "buffer")?;
        let part = bytes.get(offset..offset.saturating_add(length));
        part.ok_or_else(|| damaged!("a view runs past the {} bytes of buffer {buffer}", bytes.len()))
    }

    /// The same, which keeps its whole file in memory.
    pub fn shared_part(&self, buffer: usize, offset: usize, length: usize) -> Result<Bytes, Fault> {
        let part = self.part(buffer, offset, length)?;
        Ok(self.buffers[buffer].slice_ref(part))
    }

    /// The bytes of an image's buffer view, to outlive the document. They are copied unless images fill most of it.
    pub fn image_view(&self, index: usize) -> Result<Bytes, Fault> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        if self.is_mostly_images && view.extensions.meshopt.is_none() {
            self.shared_part(view.buffer, view.byte_offset, view.byte_length)
        } else {
            self.view(index).map(Bytes::copy_from_slice)
        }
    }

    /// The bytes of a buffer view, decompressed.
    pub fn view(&self, index: usize) -> Result<&[u8], Fault> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        match &view.extensions.meshopt {
            None => self.part(view.buffer, view.byte_offset, view.byte_length),
            Some(meshopt) => force(&self.decoded_views[index], || self.decode_meshopt(meshopt)),
        }
    }

    fn decode_meshopt(&self, view: &Meshopt) -> Result<Vec<u8>, Fault> {
        let source = self.part(view.buffer, view.byte_offset, view.byte_length)?;
        let length = view.count.saturating_mul(view.byte_stride);
        if length / MAX_EXPANSION > source.len() {
            return Err(damaged!(
                "{} bytes of meshopt data claim to hold {length}",
                source.len()
            ));
        }
        self.expand(length)?;
        let mut bytes = vec![0; length];
        let mut decode = || {
            let filter = MeshoptFilter::from_name(view.filter.as_deref().unwrap_or("NONE"))?;
            let mode = MeshoptMode::from_name(&view.mode)?;
            decode_buffer_view(&mut bytes, source, mode, filter, view.count, view.byte_stride)
        };
        decode().map_err(|cause| damaged!("{cause}"))?;
        Ok(bytes)
    }

    /// Accounts for memory that is about to be filled from the buffers. Views may overlap without end, so this
    /// is what keeps memory in proportion to the files.
    pub fn expand(&self, bytes: usize) -> Result<(), Fault> {
        let allowed = self.size.saturating_mul(MAX_EXPANSION).saturating_add(BASE_EXPANSION);
        if bytes > allowed || self.expanded.fetch_add(bytes, Relaxed) > allowed - bytes {
            return Err(damaged!("its {} bytes claim to hold over {allowed}", self.size));
        }
        Ok(tangentry_io::memory::reserve(bytes).map(drop)?)
    }
}

pub fn force(lazy: &Lazy, fill: impl FnOnce() -> Result<Vec<u8>, Fault>) -> Result<&[u8], Fault> {
    lazy.get_or_init(fill).as_deref().map_err(Fault::clone)
}

fn check_extensions(root: &Root, reader: &mut Reader) -> Result<(), Fault> {
    let unsupported = |name: &&String| !is_supported(name);
    let is_needed = |name: &&String| reader.needs_materials || !MATERIAL_WORDS.iter().any(|word| name.contains(word));
    if let Some(name) = root.extensions_required.iter().filter(unsupported).find(is_needed) {
        return Err(Fault::RequiredExtension(name.clone()));
    }
    let changes_looks = |name: &&String| name.contains("_materials_") || name.contains("_technique");
    for name in root.extensions_used.iter().filter(unsupported).filter(changes_looks) {
        reader.warn(Warning::IgnoredExtension { name: name.clone() });
    }
    Ok(())
}

fn load_buffer(
    buffer: &Buffer,
    binary_chunk: &mut Option<Bytes>,
    files: &mut HashMap<PathBuf, Bytes>,
    reader: &mut Reader,
) -> Result<Bytes, Fault> {
    // What a fallback holds comes from the compressed views instead.
    if buffer.extensions.meshopt.fallback {
        return Ok(Bytes::default());
    }
    let Some(uri) = &buffer.uri else {
        return Ok(binary_chunk.take().unwrap_or_default());
    };
    if let Some(data) = container::data_of(uri) {
        return data.map(Bytes::from);
    }
    let reference = container::path_of(uri, reader.path, &reader.context.files);
    let fault = |problem: &str| Fault::Buffer {
        reference: reference.clone(),
        problem: problem.into(),
    };
    let missing = || fault("is missing; put it beside the model");
    let link = reader.follow(reader.folder(), &reference, is_buffer);
    let is_namesake = matches!(link, Link::ByName(_));
    let path = match link {
        Link::Direct(path) | Link::ByName(path) => reader.context.files.identity(&path),
        Link::WrongKind => {
            return Err(fault(
                "is not a regular file whose name ends in .bin, so it is not read",
            ));
        }
        Link::Outside(root) => {
            return Err(Fault::OutsideProject { reference, root });
        }
        Link::Dead => return Err(missing()),
    };
    if !files.contains_key(&path) {
        let bytes = reader
            .context
            .files
            .read(&path)
            .map_err(|cause| fault(&format!("is unreadable: {cause}")))?;
        files.insert(path.clone(), bytes.into());
    }
    let file = &files[&path];
    if tangentry_io::is_lfs_pointer(file) {
        return Err(fault("is a Git LFS pointer; run `git lfs pull`"));
    } else if is_namesake && file.len().div_ceil(4) != buffer.byte_length.div_ceil(4) {
        // Many models call their buffer `scene.bin`, so only its length shows that this one belongs here.
        return Err(missing());
    } else if file.len() < buffer.byte_length {
        return Err(fault(&format!(
            "is cut short at {} of {} bytes; copy it again",
            file.len(),
            buffer.byte_length
        )));
    }
    Ok(file.slice(..buffer.byte_length))
}
