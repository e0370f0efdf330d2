//! Choosing between a way to take x and y and its negative, which leave the same curl.

use tangentry_maps::evidence::Reading;

use super::witnesses::{Testimony, Trial, Witness, Witnesses};
use super::{Court, Part, Sign};
use crate::axes::Axes;
use crate::mesh::Texels;
use crate::repair::turned_picture;
use crate::{Flipped, Turned};

const ALL: [Witness; 3] = [Witness::Seams, Witness::Facets, Witness::Occlusion];

/// How many times more support than the other it takes to turn the vectors of a map, and to move its picture.
const OUTWEIGHS: (f32, f32) = (1.25, 1.6);

impl Court<'_> {
    /// The likelier sign of a region's reading, before any witness is heard.
    pub(super) fn likelier(&self, reading: Reading, region: usize) -> (Axes, Sign) {
        let (wanted, rendered) = (Axes::of_green(self.case.wanted.green), self.rendered[region]);
        let options = self.case.options;
        let fault = match (Axes::of_reading(reading) * wanted).reading() {
            Reading::AsIs if self.case.is_negated => return (-wanted, Sign::Open),
            Reading::AsIs => Axes::SAME,
            Reading::Flipped if rendered.reading() == reading => return (rendered, Sign::Assumed),
            Reading::Flipped if options.flipped == Flipped::Red => Axes::FLIP_RED,
            Reading::Flipped => Axes::FLIP_GREEN,
            Reading::Swapped => Axes::SWAP,
            Reading::Turned => match options.turned {
                Some(Turned::Left) => Axes::LEFT,
                Some(Turned::Right) => -Axes::LEFT,
                None => return (Axes::LEFT * wanted, Sign::Open),
            },
        };
        // Vectors are turned with the picture once green is up; the other faults are of the stored channels.
        let axes = if fault.reading() == Reading::Turned { fault * wanted } else { wanted * fault };
        (axes, Sign::Assumed)
    }

    /// Lets the witnesses confirm or overturn a part's sign.
    pub(super) fn choose_sign(&self, part: &mut Part) {
        let is_plain =
            part.axes == Axes::of_green(self.case.wanted.green) && part.axes == self.rendered[part.regions[0]];
        let trial = Trial::within(&part.regions, part.axes, -part.axes);
        // It takes more to accuse a map that nothing else does than to choose between two faults.
        let chosen = match is_plain {
            true => self.witnesses.choose(&ALL[..2], trial, Testimony::is_decisive),
            false => self.witnesses.choose(&ALL, trial, Testimony::is_clear),
        };
        if let Some((axes, testimony)) = chosen {
            (part.axes, part.sign) = (axes, Sign::Shown(testimony));
        }
    }

    /// For a map whose vectors are a quarter turn off its picture: the turn of the picture that fits the mesh better
    /// than a turn of the vectors, as when it was turned and the UVs were not. The sign of `main` is changed to suit.
    pub(super) fn picture_turn(&self, main: &mut Part) -> Option<Turned> {
        let (axes, texels) = (self.case.material_axes(), self.case.texels);
        self.case.layout.filter(|_| texels.image.width == texels.image.height)?;
        let regions: Vec<_> = (0..self.settled.len()).collect();
        let [left, right] = [Turned::Left, Turned::Right].map(|turn| {
            let image = turned_picture(texels.image.clone(), turn);
            let witnesses = Witnesses::new(self.case, Texels { image: &image, ..texels });
            let chosen = witnesses.choose(&ALL, Trial::within(&regions, axes, -axes), Testimony::is_clear);
            (support(&witnesses, &regions, axes), turn, chosen.filter(|(chosen, _)| *chosen == axes))
        });
        let ((picture, turn, shown), (other, ..)) = if left.0 > right.0 { (left, right) } else { (right, left) };
        let ((_, testimony), vectors) = (shown?, support(&self.witnesses, &regions, main.axes));
        if picture > OUTWEIGHS.1 * vectors.max(other) {
            main.sign = Sign::Shown(testimony);
            return Some(turn);
        }
        // A symmetrical layout fits in more ways than one, and only the user knows which is right.
        if vectors < OUTWEIGHS.0 * picture {
            (main.axes, main.sign) = self.likelier(Reading::Turned, main.regions[0]);
        }
        None
    }
}

/// The standard errors by which `axes` beats each other way to read the regions, summed over every witness.
fn support(witnesses: &Witnesses, regions: &[usize], axes: Axes) -> f32 {
    let trials = Axes::all().map(|rival| Trial::within(regions, axes, rival));
    trials.flat_map(|trial| ALL.map(|witness| witnesses.hear(witness, trial).votes.score())).sum()
}
