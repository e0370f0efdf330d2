//! How some regions of a map are to be read, and how that is known.

use tangentry_maps::Green;

use crate::axes::Axes;
use crate::statistics::{EvidenceSource, Statistics};

#[derive(Clone, Debug)]
pub(crate) struct Judgement {
    /// What turns the stored vectors into green-up ones.
    pub axes: Axes,
    pub sign: Sign,
    /// Whether the regions disagree with most of the map.
    pub is_outlier: bool,
    /// The votes for `axes`.
    pub statistics: Statistics,
}

/// What chose between a way to take x and y and its negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sign {
    /// The evidence.
    Shown,
    /// The user.
    Stated,
    /// The odds alone.
    Assumed,
    /// The odds, which lean too little for a repair.
    Likelier,
    /// This source and the odds disagree, and leave it the likelier by far, or else only just.
    Contested { source: EvidenceSource, is_likely: bool },
    /// Nothing: both are as likely.
    Open,
}

impl Sign {
    /// Whether a repair may rest on it.
    pub fn is_settled(self) -> bool {
        matches!(self, Self::Shown | Self::Stated | Self::Assumed)
    }
}

impl Judgement {
    /// Whether it is one of these, and not merely like one.
    pub fn is_among(&self, judgements: &[&Self]) -> bool {
        judgements.iter().any(|&other| std::ptr::eq(self, other))
    }

    /// Which way green points, if that is at least likely.
    pub fn likely_green(&self) -> Option<Green> {
        let is_open = matches!(self.sign, Sign::Open | Sign::Contested { is_likely: false, .. });
        self.green().filter(|_| !is_open)
    }

    /// Which way green points, unless the axes are exchanged.
    pub fn green(&self) -> Option<Green> {
        (!self.axes.swap).then_some(if self.axes.flip[1] { Green::Down } else { Green::Up })
    }
}
