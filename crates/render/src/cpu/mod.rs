//! The CPU back end.
//!
//! Each pass projects and bins its triangles, and then works through its tiles in parallel (`tile`): it finds the
//! nearest triangle at each sample, lists what is visible (`fragments`), shades that in SIMD lanes (`interpolate`,
//! `samples`, `shade`), and turns the tile's samples into pixels (`canvas`).

mod canvas;
mod context;
mod fragments;
mod inputs;
mod interpolate;
mod known_flags;
mod pair;
mod plain;
mod samples;
mod shade;
mod tile;
mod transpose;

use glam::Vec3;
use rayon::prelude::*;
use tangentry_io::{OverLimit, memory};
use tangentry_lanes::{SimdLevel, dispatch};
use tangentry_maps::Image;
use tangentry_raster::{Bins, TILE, TriangleBatch, Viewport, sample_pattern};
use tangentry_scene::Wrap;

use crate::plan::{Pass, Plan, Target, TransmittedScene};
use crate::texture::{MipChain, TexelFormat};
use inputs::{Drawn, PassInputs};
use tile::Worker;

/// Tiles in one parallel task, side by side.
const SPAN: usize = 8;

/// The format of what shows through transmissive surfaces.
const TRANSMITTED: TexelFormat = TexelFormat::Linear16;

/// Draws the plan, into `spare` if that fits.
pub(crate) fn run(plan: &Plan, level: SimdLevel, spare: Option<Image>) -> Result<Image, OverLimit> {
    let words = |pass: &Pass, drawn: &Drawn| {
        let pixel_words = if pass.target == Target::Transmitted {
            TRANSMITTED.words()
        } else {
            1
        };
        let mut words = vec![0_u32; pass.size[0] * pass.size[1] * pixel_words];
        PassInputs { plan, pass, drawn }.draw(bytemuck::cast_slice_mut(&mut words), level)?;
        Ok::<_, OverLimit>(words)
    };
    let (shadows, faces) = plan.maps();

    let mut drawn = Drawn {
        shadow_side: shadows.first().map_or(0, |pass| pass.size[0]),
        ..Drawn::default()
    };
    drawn.shadows = shadows
        .par_iter()
        .map(|pass| words(pass, &drawn))
        .collect::<Result<_, _>>()?;
    for passes in faces.chunks(6) {
        let Target::Probe { probe, .. } = passes[0].target else {
            continue;
        };
        let side = passes[0].size[0];
        let faces: Vec<_> = passes
            .par_iter()
            .map(|pass| words(pass, &drawn))
            .collect::<Result<_, _>>()?;
        let mut cube = MipChain::new(TexelFormat::Rgb9e5, [side; 2], 6, [Wrap::Clamp; 2], 1);
        cube.fill_level(0, |face, y, row| row.copy_from_slice(&faces[face][y * side..][..side]));
        drawn.probes.insert(probe, cube);
    }
    if let Some(TransmittedScene { pass, levels }) = &plan.transmitted {
        let words = words(pass, &drawn)?;
        let mut scene = MipChain::new(TRANSMITTED, pass.size, 1, [Wrap::Clamp; 2], *levels);
        scene.fill_level(0, |_, y, row| row.copy_from_slice(&words[y * row.len()..][..row.len()]));
        scene.fill_mips(level);
        drawn.transmitted = Some(scene);
    }

    let pass = plan.picture();
    let mut image = pass.blank_picture(spare);
    let drawn = &drawn;
    PassInputs { plan, pass, drawn }.draw(image.bytes_mut(), level)?;
    Ok(image)
}

/// The depths of a shadow pass that is not among the plan's own, row by row.
pub(crate) fn depths(plan: &Plan, pass: &Pass, level: SimdLevel) -> Result<Vec<f32>, OverLimit> {
    let mut depths = vec![0.0; pass.size[0] * pass.size[1]];
    let drawn = &Drawn::default();
    PassInputs { plan, pass, drawn }.draw(bytemuck::cast_slice_mut(&mut depths), level)?;
    Ok(depths)
}

/// The pass's triangles in the picture. A triangle's group is its draw's index in the pass.
pub(crate) fn project(plan: &Plan, pass: &Pass, viewport: &Viewport) -> Result<Vec<TriangleBatch>, OverLimit> {
    let draws = pass.draws.par_iter().enumerate();
    let batches = draws.map(|(group, &draw)| {
        let draw = &plan.draws[draw];
        let clip_from_object = (pass.clip_from_world.as_dmat4() * draw.world_from_object.as_dmat4()).as_mat4();
        let to_clip = |&position: &[f32; 3]| clip_from_object * Vec3::from(position).extend(1.0);
        viewport.try_project(
            &draw.mesh.positions,
            to_clip,
            draw.mesh.triangles(),
            pass.cull(draw),
            group as u32,
            |bytes| memory::reserve(bytes).map(drop),
        )
    });
    let batches = batches.collect::<Result<Vec<_>, _>>()?;
    Ok(batches.into_iter().flatten().collect())
}

impl PassInputs<'_> {
    /// Fills the pass's target, whose pixels lie row by row.
    fn draw(self, target: &mut [u8], level: SimdLevel) -> Result<(), OverLimit> {
        let [width, height] = self.pass.size;
        let viewport = Viewport::new(self.pass.size, sample_pattern(self.pass.samples), level);
        let batches = project(self.plan, self.pass, &viewport)?;
        let memory = memory::reserve(Bins::bytes_for(&batches))?;
        let bins = Bins::new(&viewport, &batches);
        drop(memory);

        let pixel_bytes = target.len() / (width * height);
        let spans_across = width.div_ceil(SPAN * TILE);
        let mut spans: Vec<Vec<&mut [u8]>> = (0..spans_across * height.div_ceil(TILE))
            .map(|_| Vec::with_capacity(TILE))
            .collect();
        for (y, row) in target.chunks_mut(width * pixel_bytes).enumerate() {
            let parts = row.chunks_mut(SPAN * TILE * pixel_bytes);
            for (span, part) in spans[y / TILE * spans_across..].iter_mut().zip(parts) {
                span.push(part);
            }
        }
        // Threads take spans from a queue, each with one set of scratch buffers.
        let spans = std::sync::Mutex::new(spans.into_iter().enumerate());
        let next = || spans.lock().expect("taking a span cannot panic").next();
        let work = || {
            dispatch!(level, simd => {
                let mut worker = None;
                while let Some((span, mut rows)) = next() {
                    let worker = worker.get_or_insert_with(|| Worker::new(simd, self, viewport.samples()));
                    let first = span % spans_across * SPAN;
                    let row = span / spans_across;
                    for column in first..(first + SPAN).min(viewport.tiles()[0]) {
                        let mut out = canvas::Rows {
                            rows: &mut rows,
                            start: (column - first) * TILE * pixel_bytes,
                        };
                        worker.draw(simd, [column * TILE, row * TILE], bins.tile(column, row), &mut out);
                    }
                }
            });
        };
        (0..rayon::current_num_threads())
            .into_par_iter()
            .with_max_len(1)
            .for_each(|_| with_enough_stack(work));
        Ok(())
    }
}

/// Unoptimised, as in the debug build of a crate that depends on this one, the inlined shaders take about 4 MiB of
/// stack, which is more than a thread has by default.
fn with_enough_stack(work: impl FnOnce() + Send) {
    if !cfg!(debug_assertions) {
        return work();
    }
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(16 << 20)
            .spawn_scoped(scope, work)
            .expect("a thread can be started");
    });
}
