//! The sentences that qualify a finding: its evidence, what was assumed, and why it has no repair.

use tangentry_io::options::option;
use tangentry_scene::UnshownUse;

use super::lists::percent;
use crate::options::{Flipped, Turned};
use crate::problem::{Assumption, Doubt, Obstacle};
use crate::statistics::{EvidenceSource, SourceVotes, Statistics};

/// What follows the advice of a fixable finding.
pub(crate) const FIXABLE: &str = " `tangentry fix` does that.";

/// The symptom of what cannot be seen.
pub(crate) const FAINT: &str = "too faint to see";

/// The `likelier` message of two, where it is only sure that one channel is flipped.
pub(crate) fn either_channel(likelier: &str) -> String {
    format!("green or red is flipped; it may be that {likelier}")
}

/// The `usual` advice for a problem, as an obstacle to its repair changes it.
pub(crate) fn advice(usual: String, obstacle: Option<Obstacle>) -> String {
    let Some(obstacle) = obstacle else { return usual };
    let turned = |way: Turned| option("turned").set_to(way);
    match obstacle {
        Obstacle::UnknownChannel(source) => format!(
            "{} Try each under a moving light, and say which makes bumps stand out: {} or {}.",
            source.map_or(
                "Either green or red is flipped, and too little shows which.".into(),
                |source| {
                    format!(
                        "Either green is flipped, as is usual, or red, as {} suggest.",
                        source_name(source)
                    )
                }
            ),
            option("flipped").set_to(Flipped::Green),
            option("flipped").set_to(Flipped::Red)
        ),
        Obstacle::Doubt(Doubt::CornersAlone) => format!(
            "Only the corners of its relief show that. Look at it under a moving light, and confirm with {}.",
            option("flipped").set_to(Flipped::Green)
        ),
        Obstacle::Negated => "A material gives it a negative strength, which does not turn DirectX into OpenGL and \
                              would leave the repaired relief inside out. Make the strength positive first."
            .into(),
        Obstacle::Doubt(Doubt::Acquitted(source)) => {
            format!(
                "The pixels suggest that, but {} fit the map as it is. Look at it under a moving light.",
                source_name(source)
            )
        }
        Obstacle::Doubt(Doubt::Unseconded) => {
            "The pixels only hint at that, and nothing else shows it. Look at it under a moving light.".into()
        }
        Obstacle::Clearcoat => format!("{usual} It is a clearcoat's map, so give `tangentry fix` the image itself."),
        Obstacle::Unidentified => format!("{usual} `tangentry fix` does not, since it may be no normal map."),
        Obstacle::UsedAsColor => {
            "A material uses the same image as a colour, so import a copy of it as a normal map.".into()
        }
        Obstacle::Extracted => {
            "It was extracted from a model, whose tangents may make up for that. Check it with the model.".into()
        }
        Obstacle::HasTwin => "Use the file beside it that is named for the other convention.".into(),
        Obstacle::WouldLoseData => format!("{usual} `tangentry fix` does not, since the other data would be lost."),
        Obstacle::PartlyRight => format!(
            "Some details are right as they are, and a flip would spoil them. Flip the wrong layer in the program \
             that made the map, or flip it all with {}.",
            option("flipped").set_to(Flipped::Green)
        ),
        Obstacle::Unproved => format!("{usual} `tangentry fix` does not, since its result was not clearly better."),
        Obstacle::Harms(engine) => format!(
            "It suits {} as it is, and the repair would make it worse there. To repair it for another engine, name that \
             with {}.",
            engine.profile().name,
            option("target")
        ),
        Obstacle::UnknownTurn => format!(
            "Nothing shows which way it was turned. Say so with {} or {}, or exchange the axes with `tangentry map convert`.",
            turned(Turned::Left),
            turned(Turned::Right)
        ),
        Obstacle::UnknownIslandAxes => "Nothing shows how to turn them back, so bake those islands again.".into(),
        Obstacle::SharedTexels { way, error } => format!(
            "Islands share texels, so no one map suits their new tangents. Turn the UVs and pictures back, or bake \
             again. With {}, `tangentry fix` comes within {error:.1}°.",
            turned(way)
        ),
        Obstacle::UnknownDepth => format!(
            "If it holds heights, give `tangentry fix` their depth with {}.",
            option("depth")
        ),
        Obstacle::NotConvertible => "Bake it again in tangent space.".into(),
        Obstacle::Lopsided => "They also lean to one side, as under a colour curve. Export the map again.".into(),
        Obstacle::Unshown(unshown) => format!("{usual} `tangentry fix` does not, since {}.", other_user(unshown)),
    }
}

fn other_user(unshown: UnshownUse) -> &'static str {
    match unshown {
        UnshownUse::Clearcoat => "a clearcoat normal map uses the same tangents",
        UnshownUse::Anisotropy => "the material's anisotropy uses the same tangents",
        UnshownUse::Variant => "another material variant uses the same tangents",
        UnshownUse::Mesh => "a mesh that is hidden, or in another scene or variant, uses the same material",
    }
}

pub(crate) fn assumed(assumption: Assumption) -> String {
    match assumption {
        Assumption::Green => format!(
            "green is the flipped channel, as it nearly always is; {} blames red",
            option("flipped").set_to(Flipped::Red)
        ),
        Assumption::NotInverted => "red and green are not both flipped as well".into(),
        Assumption::Inexact(error) => format!("normals that end {error:.1}° off will do"),
    }
}

/// The statistics as clauses; empty without any.
pub(crate) fn evidence(statistics: &Statistics) -> String {
    let Statistics {
        curl_z_score,
        dissent,
        votes,
        mean_angle,
        peak_angle,
        fraction,
        length_range,
        mean_cosine,
    } = statistics;
    let curl = curl_z_score
        .filter(|&score| score >= 1.0)
        .map(|score| format!("its slopes form a surface better that way, by {score:.0} standard errors"));
    let measures = [
        dissent.map(|dissent| format!("{} of the telling relief disagrees", percent(dissent))),
        mean_angle.map(|angle| format!("normals are {angle:.1}° off on average")),
        peak_angle.map(|angle| format!("a hundredth of them {angle:.0}° or more")),
        fraction.map(|fraction| format!("{} is affected", percent(fraction))),
        length_range.map(|[short, long]| format!("four fifths of the lengths are from {short:.2} to {long:.2}")),
        mean_cosine
            .map(|cosine| format!("its texels follow the mesh's own normals, with a mean cosine of {cosine:.2}")),
    ];
    let clauses = curl
        .into_iter()
        .chain(votes.iter().map(vote))
        .chain(measures.into_iter().flatten());
    clauses.collect::<Vec<_>>().join("; ")
}

fn vote(
    &SourceVotes {
        source,
        votes_for,
        votes_against,
    }: &SourceVotes,
) -> String {
    format!(
        "{} give {votes_for:.0} votes for and {votes_against:.0} against",
        source_name(source)
    )
}

fn source_name(source: EvidenceSource) -> &'static str {
    match source {
        EvidenceSource::Seams => "the UV seams",
        EvidenceSource::Bevels => "the bevelled edges",
        EvidenceSource::Facets => "the mesh's flat faces",
        EvidenceSource::Occlusion => "the shadows in the occlusion map",
        EvidenceSource::Heights => "the heights beside it",
        EvidenceSource::Color => "the shades of the colour texture",
    }
}
