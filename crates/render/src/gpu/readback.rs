//! From a texture on the device to an image.

use half::slice::{HalfBitsSliceExt, HalfFloatSliceExt};
use rayon::prelude::*;
use tangentry_maps::{BitDepth, Image, Samples, linear_to_srgb, srgb_to_linear};
use wgpu::{BufferUsages, TextureFormat};

use super::device::Device;
use super::targets::Targets;

/// Fills `image` with the texture's premultiplied values: RGB or RGBA of 8 bits, or RGBA floats.
pub(super) fn read(
    device: &Device,
    targets: &mut Targets,
    texture: &wgpu::Texture,
    image: &mut Image,
) -> Result<(), String> {
    let width = texture.width() as usize;
    let height = texture.height() as usize;
    let texel_bytes = texture
        .format()
        .block_copy_size(None)
        .expect("a colour format has a size");
    let row_bytes = width * texel_bytes as usize;
    let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
    let buffer = targets
        .readback
        .take()
        .filter(|buffer| buffer.size() == (stride * height) as u64);
    let buffer =
        buffer.unwrap_or_else(|| device.blank_buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST, stride * height));

    let mut encoder = device.wgpu.create_command_encoder(&Default::default());
    let layout = wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(stride as u32),
        rows_per_image: None,
    };
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout,
        },
        texture.size(),
    );
    device.queue.submit([encoder.finish()]);
    device.check()?;
    buffer.map_async(wgpu::MapMode::Read, .., |_| ());
    device.wait()?;

    let mapped = buffer.get_mapped_range(..).map_err(|error| error.to_string())?;
    let is_half = texture.format() == TextureFormat::Rgba16Float;
    let image_row = width * image.pixel_bytes();
    image
        .bytes_mut()
        .par_chunks_mut(image_row)
        .zip(mapped.par_chunks(stride))
        .with_min_len(32)
        .for_each(|(to, from)| {
            if is_half {
                let bits: &[u16] = bytemuck::cast_slice(&from[..row_bytes]);
                bits.reinterpret_cast::<half::f16>()
                    .convert_to_f32_slice(bytemuck::cast_slice_mut(to));
            } else if to.len() < row_bytes {
                for (rgb, &[r, g, b, _]) in to.as_chunks_mut().0.iter_mut().zip(from.as_chunks().0) {
                    *rgb = [r, g, b];
                }
            } else {
                to.copy_from_slice(&from[..row_bytes]);
            }
        });
    drop(mapped);
    buffer.unmap();
    targets.readback = Some(buffer);
    Ok(())
}

/// Adds one round's floats to those of the rounds before.
pub(super) fn add(sum: &mut Image, round: &Image) {
    if let (Samples::F32(sum), Samples::F32(round)) = (&mut sum.samples, &round.samples) {
        sum.par_iter_mut()
            .zip(round)
            .with_min_len(1 << 14)
            .for_each(|(sum, value)| *sum += value);
    }
}

/// Fills `image` with the mean of `rounds` premultiplied pictures, no longer premultiplied.
pub(super) fn finish(sum: &Image, rounds: usize, is_srgb: bool, image: &mut Image) {
    let is_encoded = sum.depth() == BitDepth::U8;
    image.change_rows(|y, row| {
        sum.read_row(y, row);
        let [colors @ .., alphas] = row;
        for (value, &alpha) in colors.iter_mut().flat_map(|channel| channel.iter_mut().zip(&*alphas)) {
            *value = match (is_srgb, is_encoded) {
                _ if alpha == 0.0 => 0.0,
                (true, true) if alpha == 1.0 => *value,
                (true, true) => linear_to_srgb(srgb_to_linear(*value) / alpha),
                (true, false) => linear_to_srgb(*value / alpha),
                (false, _) => *value / alpha,
            };
        }
        alphas.iter_mut().for_each(|alpha| *alpha /= rounds as f32);
    });
}
