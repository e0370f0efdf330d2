//! Finding the other textures of a normal map's material by their names. A wrong match costs little: an unrelated
//! picture casts as many votes each way.

use std::path::{Path, PathBuf};

use tangentry_check::Companion;
use tangentry_maps::is_image_path;
use tangentry_maps::names::says_normal_map;

// What stands for the word for a normal map in a companion's name, the likeliest first.

const COLOR_WORDS: &[&str] = &[
    "basecolor",
    "basecolour",
    "albedo",
    "albedotransparency",
    "diffuse",
    "color",
    "colour",
    "base",
    "diff",
    "dif",
    "col",
    "alb",
    "bca",
    "bc",
    "d",
    "c",
    "a",
    "texture",
    "tex",
    "",
];
const HEIGHT_WORDS: &[&str] = &["height", "displacement", "disp", "h", "bump"];
const OCCLUSION_WORDS: &[&str] = &["ambientocclusion", "occlusion", "ao", "mixedao", "occ"];

/// How the words for any other role begin.
const OTHER_ROLES: &[&str] = &[
    "rough", "metal", "spec", "gloss", "smooth", "emi", "mask", "opac", "alpha", "refl", "depth", "orm", "arm", "rma",
    "id", "ambient",
];

/// What may follow the word for a normal map as a part of it, in this order.
const QUALIFIERS: [&str; 6] = ["map", "opengl", "directx", "ogl", "gl", "dx"];

/// The most pictures that are tried where no name matches. A folder with more holds many materials.
const MAX_NEARBY_PICTURES: usize = 6;

/// The names of a folder's images.
pub(super) struct Images {
    /// Each after the letters and digits of its stem, in order.
    sorted: Vec<(String, PathBuf)>,
    /// Those that may be colour textures, or none if they are many.
    pub pictures: Vec<PathBuf>,
}

impl Images {
    pub fn among<'a>(names: impl Iterator<Item = &'a PathBuf>) -> Self {
        let names = names.filter(|name| is_image_path(name));
        let mut sorted: Vec<_> = names.map(|name| (words_of(name).concat(), name.clone())).collect();
        sorted.sort();
        let pictures = sorted.iter().map(|(_, name)| name).filter(|name| may_be_color(name));
        let mut pictures: Vec<_> = pictures.take(MAX_NEARBY_PICTURES + 1).cloned().collect();
        if pictures.len() > MAX_NEARBY_PICTURES {
            pictures.clear();
        }
        Self { sorted, pictures }
    }

    /// Those whose letters begin with `start`, each with the rest of them.
    fn starting_with(&self, start: &str) -> impl Iterator<Item = (&str, &PathBuf)> {
        let first = self.sorted.partition_point(|(letters, _)| letters.as_str() < start);
        let from_first = self.sorted[first..].iter();
        from_first.map_while(move |(letters, name)| Some((letters.strip_prefix(start)?, name)))
    }
}

/// Those of `images` that would be a companion of `normal_map`, the likeliest first: `wood.jpg` for
/// `WoodNormalMap.png`, and `wall_disp_1k.jpg` for `wall_nor_gl_1k.png`.
pub(super) fn companions(normal_map: &Path, companion: Companion, images: &Images) -> Vec<PathBuf> {
    let words = words_of(normal_map);
    let role = words.iter().rposition(|word| says_normal_map(&format!("_{word}")));
    let Some(role) = role.or_else(|| words.iter().rposition(|word| word == "bump")) else {
        return Vec::new();
    };
    let own_word = &words[role];
    let run_together = own_word.find("normal").map_or("", |start| &own_word[..start]);
    let before = words[..role].concat() + run_together;
    let rest = words[role + 1..].concat();
    let after = QUALIFIERS.iter().fold(&rest[..], |rest, qualifier| {
        rest.strip_prefix(qualifier).unwrap_or(rest)
    });
    let mut named_alike = Vec::new();
    for (word, name) in images.starting_with(&before) {
        if name.file_name() != normal_map.file_name() {
            let word = word.strip_suffix(after).unwrap_or(word);
            named_alike.push((word.strip_suffix("map").unwrap_or(word), name));
        }
    }
    named_alike.sort_by_key(|&(_, name)| name);

    let known_words = match companion {
        Companion::Color => COLOR_WORDS,
        Companion::Height => HEIGHT_WORDS,
        Companion::Occlusion => OCCLUSION_WORDS,
    };
    let with_word = |known: &&str| Vec::from_iter(named_alike.iter().filter(|(word, _)| word == known));
    let mut found: Vec<_> = known_words.iter().flat_map(with_word).collect();
    if found.is_empty() && companion == Companion::Color {
        // The one picture of a set that has no role in its name, as `Door_Wood.png` beside `Door_Normal.png`.
        found.extend(named_alike.iter().filter(|(word, name)| !names_role(word, name)));
        if found.len() > 1 {
            found.clear();
        }
    }
    found.into_iter().map(|(_, name)| name.to_path_buf()).collect()
}

/// Whether a file, with this `word` in place of that for a normal map, is named as anything but a colour texture.
fn names_role(word: &str, name: &Path) -> bool {
    word.len() == 1
        || HEIGHT_WORDS.iter().chain(OCCLUSION_WORDS).any(|&role| role == word)
        || OTHER_ROLES.iter().any(|role| word.starts_with(role))
        || says_normal_map(&name.to_string_lossy())
}

/// Whether a name ends in a word for a colour texture, or has no word for another role.
fn may_be_color(name: &Path) -> bool {
    let mut words = words_of(name);
    words.retain(|word| word.starts_with(char::is_alphabetic));
    let Some((last, others)) = words.split_last() else {
        return true;
    };
    let has_other_role = names_role(last, name) || others.iter().any(|word| word.len() > 1 && names_role(word, name));
    !says_normal_map(&name.to_string_lossy()) && (COLOR_WORDS.contains(&&**last) || !has_other_role)
}

/// The words and numbers of a file's stem, in lower case.
fn words_of(path: &Path) -> Vec<String> {
    let mut spaced = String::new();
    let mut last = ' ';
    for letter in path.file_stem().unwrap_or_default().to_string_lossy().chars() {
        if (last.is_lowercase() && letter.is_uppercase()) || last.is_numeric() != letter.is_numeric() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
        last = letter;
    }
    let words = spaced.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use Companion::*;

    fn first(normal_map: &str, companion: Companion, others: &[&str]) -> Option<PathBuf> {
        let names: Vec<_> = others.iter().chain([&normal_map]).map(PathBuf::from).collect();
        companions(normal_map.as_ref(), companion, &Images::among(names.iter()))
            .into_iter()
            .next()
    }

    #[test]
    fn companions_differ_in_the_word_for_their_role_alone() {
        for (normal_map, companion, name) in [
            (
                "Bricks102_1K-JPG_NormalDX.jpg",
                Height,
                "Bricks102_1K-JPG_Displacement.jpg",
            ),
            ("red_bricks_nor_gl_1k.jpg", Height, "red_bricks_disp_1k.png"),
            ("Crate.001_Normal_OpenGL.TGA", Occlusion, "Crate.001_Mixed_AO.TGA"),
            ("T_WALL_N.png", Height, "T_WALL_H.png"),
            ("NormalMap.png", Height, "DisplacementMap.png"),
            ("BrickBump.tga", Color, "Brick.tga"),
            ("tilenormal1.png", Color, "tile1.png"),
        ] {
            let found = first(normal_map, companion, &["other.png", name, "zebra_height.png"]);
            assert_eq!(found, Some(name.into()), "{normal_map}");
        }
        assert_eq!(first("stone.png", Height, &["stone_height.png"]), None);
    }

    #[test]
    fn nearby_pictures_name_no_other_role_and_are_few() {
        let pictures = |names: &[&str]| Images::among(Vec::from_iter(names.iter().map(PathBuf::from)).iter()).pictures;
        let colors = ["Gun_D_baseColor.png", "metal_d.png", "wall2.png"];
        let others = [
            "normal.png",
            "wall_rough_2k.png",
            "wall_s.png",
            "wall_AO.png",
            "wall.txt",
        ];
        assert_eq!(pictures(&[&others[..], &colors].concat()), colors.map(PathBuf::from));
        assert!(pictures(&["wall.png"; MAX_NEARBY_PICTURES + 1]).is_empty());
    }

    #[test]
    fn the_one_picture_without_a_role_is_the_colour_texture() {
        let set = ["Door_Metallic.png", "Door_AO.png", "Door_Wood.png", "Door_Paint.png"];
        assert_eq!(first("Door_Normal.png", Color, &set[..3]), Some("Door_Wood.png".into()));
        assert_eq!(first("Door_Normal.png", Color, &set[..2]), None);
        assert_eq!(first("Door_Normal.png", Color, &set), None);
    }
}
