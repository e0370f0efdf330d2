//! Fixing an image on its own.

use std::path::Path;
use std::sync::Arc;

use tangentry_check::{Container, Expectation, Report};
use tangentry_io::identity;
use tangentry_maps::names::green_of;
use tangentry_maps::{Format, Green, Image, Sampling, Storage, mips};
use tangentry_scene::ImageSource;

use super::file::{FileFix, Fixed, converted};
use super::store;
use crate::check::import::{import_settings, project_target};
use crate::check::subject;
use crate::writer::{Writer, write_files};
use crate::{Error, JobReport, Warning};

impl FileFix<'_> {
    pub(super) fn image(self) -> Result<JobReport<Fixed>, Error> {
        write_files([self.input], self.context, |writer| self.repair_image(writer))
    }

    fn repair_image(self, writer: &mut Writer) -> Result<JobReport<Fixed>, Error> {
        let format = Format::from_path(self.output)?;
        writer.outputs.claim_named(self.output)?;
        let source = ImageSource::from_file(self.input, self.context);
        let image = source.image()?;
        let output_green = green_of(&self.output.to_string_lossy());
        let mut subject = subject::in_project(subject::of_image(self.input, source), self.job, self.context);
        subject.output_green = output_green;
        let before = subject.check(self.options);
        // With no other owner left, the pixels are changed where they are.
        drop(subject);
        let mut fixed = self.start(&before, writer)?;

        // The engine's import settings for the input do not follow it to a new name.
        let held = self.expectation_at(self.input);
        let needed = self.expectation_at(self.output).or_named(output_green);
        let has_moved = held.by.is_some() && held.green != needed.green;
        if fixed.repaired.is_empty() && Format::from_path(self.input).is_ok_and(|own| own == format) {
            self.copy(&mut fixed, writer)?;
            if has_moved {
                fixed.warnings.push(Warning::NeedsImportSetting);
                fixed.after = Report {
                    path: self.output.into(),
                    ..before
                };
                return Ok(fixed);
            }
        } else {
            let mut image = before.repaired_image(Arc::unwrap_or_clone(image));
            if has_moved && !before.maps.is_empty() {
                image = converted(image, &before.maps[0].image, needed.green, &mut fixed.warnings);
            }
            self.write_image(
                &ImageSource::from_file(self.input, self.context),
                &image,
                &mut fixed,
                writer,
            )?;
        }
        self.check_output(&mut fixed, writer)?;
        Ok(fixed)
    }

    fn expectation_at(self, path: &Path) -> Expectation {
        let files = &self.context.files;
        if self.job.read.ignore_project {
            return Expectation::new(Container::Loose, self.options.target, &[], Green::Up);
        }
        let target = self.options.target.or_else(|| project_target(path, files));
        Expectation::new(Container::Loose, target, &import_settings(files, path), Green::Up)
    }

    /// Writes the output, which is the `old` map with other pixels, unless its format would lose part of them.
    pub(super) fn write_image(
        self,
        old: &ImageSource,
        image: &Image,
        fixed: &mut JobReport<Fixed>,
        writer: &mut Writer,
    ) -> Result<(), Error> {
        let format = Format::from_path(self.output)?;
        let name = self.output.to_string_lossy();
        let stored = match old.path() {
            Some(path) if identity(path) == identity(self.output) => {
                Some(store::replacement(path, image, self.allows_lossy, self.context)?)
            }
            // A new file keeps the old one's encoding only if that costs nothing, or the cost is accepted.
            Some(path) if format.is_texture() && Format::from_path(path).is_ok_and(|own| own == format) => {
                store::replacement(path, image, self.allows_lossy, self.context)
                    .ok()
                    .filter(|stored| self.allows_lossy || !stored.is_lossy)
            }
            _ => None,
        };
        if let Some(stored) = stored {
            fixed.warnings.extend(stored.warnings);
            writer.add(self.output, stored.bytes);
            return Ok(());
        }

        store::check_format(image, format, self.output, self.allows_lossy)?;
        let (_, extras) = store::extras_of(old)?;
        fixed
            .warnings
            .extend(store::lost_metadata(image, format, &extras, &name));
        if store::is_lossy(format) {
            fixed.warnings.push(Warning::Recompressed {
                image: name.into(),
                encoding: format.to_string(),
            });
        }
        if !format.is_texture() {
            return writer.add_with(self.output, |file| extras.encode_to(image, format, file));
        }
        let packing = store::packing_of(image);
        let smaller = mips(image, packing, Sampling::default());
        let levels: Vec<_> = std::iter::once(image).chain(&smaller).collect();
        fixed.warnings.push(Warning::Uncompressed);
        writer.add_with(self.output, |file| {
            extras.encode_texture_to(&levels, packing, format, &Storage::default(), file)
        })
    }
}
