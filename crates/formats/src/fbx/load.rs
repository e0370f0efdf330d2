//! Running ufbx on a file.

use tangentry_io::Context;

use super::{shapes, threads};
use crate::{Fault, Rigs, damaged};

/// Arrays are deflated, so without a bound a small file could ask for a thousand times its size.
const MAX_EXPANSION: usize = 128;
/// The bytes that any file may take beyond that.
const BASE_MEMORY: usize = 256 << 20;
/// Blend shapes that are a smaller part of a file than one in this many do not repay a second reading of the rest.
const MIN_SHAPE_PART: usize = 4;

/// How much of a file is read.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// Its objects and their properties, without any array.
    Outline,
    Still,
    Animated,
}

pub fn allocator(file_bytes: usize) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts {
        memory_limit: file_bytes.saturating_mul(MAX_EXPANSION).saturating_add(BASE_MEMORY),
        ..Default::default()
    }
}

pub fn load(mut file: Vec<u8>, rigs: Rigs, context: &Context) -> Result<ufbx::SceneRoot, Fault> {
    match rigs {
        Rigs::Read => parse(&file, Content::Animated, context),
        Rigs::Skip => {
            empty_idle_shapes(&mut file, context)?;
            parse(&file, Content::Still, context)
        }
    }
}

/// Empties the blend shapes that have no weight in the default pose.
fn empty_idle_shapes(file: &mut [u8], context: &Context) -> Result<(), Fault> {
    let shapes = shapes::shapes(file);
    if shapes.iter().map(|shape| shape.byte_count).sum::<usize>() <= file.len() / MIN_SHAPE_PART {
        return Ok(());
    }
    let outline = parse(file, Content::Outline, context)?;
    // ufbx numbers them in the file's order, but leaves out those that are incomplete.
    if outline.blend_shapes.len() != shapes.len() {
        return Ok(());
    }
    let mut is_idle = vec![true; shapes.len()];
    for channel in &outline.blend_channels {
        // The weights at which in-between shapes are reached are an array, which the outline lacks.
        if channel.weight != 0.0 {
            for keyframe in channel.keyframes.iter() {
                is_idle[keyframe.shape.element.typed_id as usize] = false;
            }
        }
    }
    for (shape, is_idle) in shapes.iter().zip(is_idle) {
        if is_idle {
            shape.empty(file);
        }
    }
    Ok(())
}

fn parse(file: &[u8], content: Content, context: &Context) -> Result<ufbx::SceneRoot, Fault> {
    let Context { limits, progress, .. } = context;
    let carry_on = |_: &ufbx::Progress| match progress.check() {
        Ok(()) => ufbx::ProgressResult::Continue,
        Err(_) => ufbx::ProgressResult::Cancel,
    };
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(file.len()),
        result_allocator: allocator(file.len()),
        thread_opts: threads::options(),
        // On threads, an array of text that is shorter than it claims would be read differently.
        force_single_thread_ascii_parsing: true,
        file_format: ufbx::FileFormat::Fbx,
        ignore_all_content: content == Content::Outline,
        ignore_animation: content != Content::Animated,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        // Exporters write -1 for a corner that a layer leaves out.
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        node_depth_limit: limits.max_depth.clamp(1, i32::MAX as u64) as u32,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        progress_cb: ufbx::ProgressCb::Ref(&carry_on),
        ..Default::default()
    };
    let text = file.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(file);
    ufbx::load_memory(text, options).or_else(|error| {
        progress.check()?;
        if error.type_ == ufbx::ErrorType::NodeDepthLimit {
            limits.check_node_depth(limits.max_depth.saturating_add(1))?;
        }
        Err(match &*error.description {
            "Failed to load" => damaged!("the FBX data is cut short or inconsistent"),
            cause => damaged!("the FBX data cannot be read ({cause})"),
        })
    })
}
