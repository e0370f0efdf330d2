//! Choosing between a way to take x and y and its negative, which leave the same curl.

use tangentry_maps::evidence::Reading;

use super::witnesses::{Trial, Witness, Witnesses};
use super::{Court, Part, Sign};
use crate::axes::Axes;
use crate::mesh::Texels;
use crate::repair::turned_picture;
use crate::{Flipped, Turned};

const ALL: [Witness; 3] = [Witness::Seams, Witness::Facets, Witness::Occlusion];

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
        // An occlusion map is too weak a witness to accuse a map that nothing else does.
        let is_plain =
            part.axes == Axes::of_green(self.case.wanted.green) && part.axes == self.rendered[part.regions[0]];
        let witnesses = if is_plain { &ALL[..2] } else { &ALL[..] };
        let trial = Trial { regions: &part.regions, settled: &self.settled, axes: part.axes, rival: -part.axes };
        if let Some((axes, testimony)) = self.witnesses.choose(witnesses, trial) {
            (part.axes, part.sign) = (axes, Sign::Shown(testimony));
        }
    }

    /// For a map whose vectors are a quarter turn off its picture: the turn of the picture that fits the mesh
    /// better than any turn of the vectors, as when it was turned and the UVs were not. `whole` is changed to suit.
    pub(super) fn picture_turn(&self, whole: &mut Part) -> Option<Turned> {
        self.case.layout?;
        let (axes, texels) = (self.case.material_axes(), self.case.texels);
        let heard = [Turned::Left, Turned::Right].into_iter().filter_map(|turn| {
            let image = turned_picture(texels.image.clone(), turn);
            let regions: Vec<_> = (0..self.settled.len()).collect();
            let trial = Trial { regions: &regions, settled: &self.rendered, axes, rival: -axes };
            (image.width == texels.image.width).then_some(())?;
            let (chosen, testimony) =
                Witnesses::new(self.case, Texels { image: &image, ..texels }).choose(&ALL, trial)?;
            (chosen == axes).then_some((turn, testimony))
        });
        let (turn, testimony) = heard.max_by(|a, b| a.1.votes.score().total_cmp(&b.1.votes.score()))?;
        if matches!(whole.sign, Sign::Shown(own) if own.votes.score() >= testimony.votes.score()) {
            return None;
        }
        whole.sign = Sign::Shown(testimony);
        Some(turn)
    }
}
