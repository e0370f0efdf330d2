//! The sentences for what engines differ on.

use tangentry_io::options::option;
use tangentry_maps::Target;

use super::problems::Words;
use crate::problem::{Circumstance, EngineDifference};

const LIT_WRONGLY: &str = "there, the relief is lit from the wrong side";
const APPLY_SCALE: &str = "Apply the scale to the mesh before exporting.";

pub(super) fn engines_differ(difference: EngineDifference, engines: &[Target], degrees: f32) -> Words {
    let is_only_blender = engines == [Target::Blender];
    let (cause, symptom, advice) = match difference {
        EngineDifference::Mirroring => ("a negative scale flips green".into(), LIT_WRONGLY, APPLY_SCALE.into()),
        EngineDifference::UnevenScale => (
            "an uneven scale changes the relief's slopes".into(),
            "there, the relief is flatter or steeper along the stretch than in other engines",
            APPLY_SCALE.into(),
        ),
        EngineDifference::TextureTransform => (
            "the texture transform turns or flips the picture but not its normals".into(),
            LIT_WRONGLY,
            if is_only_blender {
                "Blender reads no tangents, so turn the UVs in place of the texture.".into()
            } else {
                "Store tangents that follow the picture, which every engine but Blender reads.".into()
            },
        ),
        EngineDifference::UvSet => (
            "tangents are made for the first UV set, and not for the map's,".into(),
            LIT_WRONGLY,
            "Store tangents for the map's UV set.".into(),
        ),
        EngineDifference::Strength => (
            "the material's strength does not act as glTF specifies".into(),
            "there, the relief is stronger or weaker than in other engines",
            format!(
                "Put the strength into the map with `tangentry map convert` and {}, and set the material's to 1.",
                option("strength")
            ),
        ),
        EngineDifference::NoTangents => (
            "no tangents are stored, so frames are formed from derivatives".into(),
            "there, smooth areas look dented or faceted, and UV seams show",
            "Store MikkTSpace tangents.".into(),
        ),
        EngineDifference::Frames { baked_for } => {
            let origin = match baked_for {
                Target::Gltf => "per-pixel MikkTSpace",
                engine => engine.profile().name,
            };
            let target = match engines {
                [engine] => option("target").set_to(*engine),
                _ => option("target"),
            };
            (
                format!("the map suits {origin}, but frames are interpolated otherwise"),
                "there, flat faces look dented",
                format!(
                    "Give the mesh hard edges or weighted normals and bake again, which suits every engine, or make a map \
                     for one engine with {target}."
                ),
            )
        }
    };
    Words {
        message: format!("{cause} in {}, by {degrees:.0}° on average", names(engines)),
        symptom,
        advice,
    }
}

/// Such as "three.js, Godot and Bevy".
fn names(engines: &[Target]) -> String {
    let names: Vec<_> = engines.iter().map(|engine| engine.profile().name).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

impl Words {
    /// The words for a fault, as a circumstance changes them.
    pub fn under(mut self, circumstance: Option<Circumstance>, is_harmless: bool) -> Self {
        match circumstance {
            None => {}
            Some(Circumstance::TurnedTexture) => {
                self.message += ", once the texture transform has turned or flipped the UVs"
            }
            Some(Circumstance::Cancelled(engine)) => {
                self.message += &format!("; in {}, two flips cancel", engine.profile().name);
                self.symptom = "";
                self.advice.clear();
            }
            Some(Circumstance::PartlyCancelled) => {
                self.advice += " Generate the tangents again too, since some of them make up for it now."
            }
            Some(Circumstance::TangentsUnread(engine)) => {
                self.message += &format!("; {} does not read them", engine.profile().name);
                self.symptom = if is_harmless {
                    ""
                } else {
                    "the relief is lit from the wrong side, or UV seams show"
                };
            }
        }
        self
    }
}
