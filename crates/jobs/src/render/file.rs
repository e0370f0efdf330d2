//! One input to a picture file, or to a sequence of them.

use std::path::Path;

use tangentry_io::Context;
use tangentry_maps::{Animation, encode_to};
use tangentry_render::Renderer;

use super::frames::Drawing;
use super::output::{Output, PixelEncoding};
use super::{RenderOptions, Rendered};
use crate::writer::write_files;
use crate::{Error, Input, JobReport};

/// Draws as [`render`](super::render) does, to a file whose extension picks the format.
pub fn render_file(
    input: impl Into<Input>,
    output: impl AsRef<Path>,
    options: &RenderOptions,
    context: &Context,
) -> Result<JobReport<Rendered>, Error> {
    let named = output.as_ref();
    options.check_within(&context.limits)?;
    let output_of = |frames| Output::new(named, &named.file_name().unwrap_or_default().to_string_lossy(), frames);
    let output = output_of(options.frame_count())?;
    let mut drawing = Drawing::open(input.into(), options, options.overrides.sky(context)?.as_ref(), context)?;
    drawing.fit_frames_to(&output);
    let output = output_of(drawing.frames)?;
    let mut renderer = drawing.renderer()?;
    draw_to_files(drawing, &mut renderer, &output, named, options, context)
}

/// Each frame of a sequence appears as soon as it is whole. `named` is the path that the user gave.
pub(super) fn draw_to_files(
    drawing: Drawing,
    renderer: &mut Renderer,
    output: &Output,
    named: &Path,
    options: &RenderOptions,
    context: &Context,
) -> Result<JobReport<Rendered>, Error> {
    write_files(drawing.opened.files.clone(), context, |writer| {
        for path in &output.paths {
            writer.outputs.claim(path, path == named)?;
        }
        let encoding = PixelEncoding::of_file(&drawing.opened.scene.settings, output, options.range)?;
        let mut animation = output
            .animation
            .map(|format| Animation::new(format, options.fps))
            .transpose()?;
        let mut report = drawing.draw(renderer, encoding, &context.progress, |index, image| {
            if let Some(animation) = &mut animation {
                animation.push(&image)?;
            } else {
                writer.add_with(&output.paths[index], |file| encode_to(&image, output.format, file))?;
                writer.commit()?;
            }
            Ok(Some(image))
        })?;
        if let Some(animation) = animation {
            writer.add(&output.paths[0], animation.finish()?);
        }
        report.outputs = output.paths.clone();
        Ok(report)
    })
}
