//! What a file's name says about its role and its convention. It is a hint: the pixels outrank it.

use std::ops::Range;

use crate::Green;

/// Each convention's spellings, longest first, with the other convention's counterpart.
const WORDS: [(&str, Green, &str); 5] = [
    ("OpenGL", Green::Up, "DirectX"),
    ("DirectX", Green::Down, "OpenGL"),
    ("OGL", Green::Up, "DX"),
    ("GL", Green::Up, "DX"),
    ("DX", Green::Down, "GL"),
];

/// Words for a normal map, in lower case.
const NORMAL_WORDS: [&str; 15] = [
    "normal",
    "normals",
    "normalmap",
    "nor",
    "norm",
    "nrm",
    "nrml",
    "nmap",
    "nml",
    "nm",
    "n",
    "ddn",
    "ddna",
    "msn",
    "tsn",
];

/// Words that put a normal map in object space.
const OBJECT_SPACE_WORDS: [&str; 5] = ["objectspace", "worldspace", "modelspace", "os", "ws"];

/// Words that end in "normal" and name no normal map.
const OTHER_NORMAL_PREFIXES: [&str; 4] = ["ab", "para", "sub", "super"];

/// The convention that a file name states, as in `_NormalGL`, `_nor_dx` or `_Normal_OpenGL`. Folders do not count.
pub fn green_of(name: &str) -> Option<Green> {
    let mut greens = mentions(name).into_iter().map(|(_, green, _)| green);
    greens.next().filter(|&first| greens.all(|green| green == first))
}

/// `name` with any convention that it states changed to `green`, in the same style.
pub fn with_green(name: &str, green: Green) -> String {
    let mut renamed = name.to_owned();
    for (range, _, counterpart) in mentions(name)
        .into_iter()
        .rev()
        .filter(|&(_, stated, _)| stated != green)
    {
        let word = &name[range.clone()];
        let styled = match word {
            _ if word == word.to_lowercase() => counterpart.to_lowercase(),
            _ if word == word.to_uppercase() => counterpart.to_uppercase(),
            _ => counterpart.to_owned(),
        };
        renamed.replace_range(range, &styled);
    }
    renamed
}

/// `name` with no word for a convention, nor the separator before one.
pub fn without_green(name: &str) -> String {
    let mut plain = name.to_owned();
    for (range, ..) in mentions(name).into_iter().rev() {
        let start = name[..range.start].trim_end_matches(['_', '-', ' ']).len();
        plain.replace_range(start..range.end, "");
    }
    plain
}

/// Whether a file name calls its image a normal map.
pub fn says_normal_map(name: &str) -> bool {
    normal_word(name).is_some()
}

/// Whether a file name calls its image a normal map in object space, as Skyrim's `_msn` does.
pub fn says_object_space(name: &str) -> bool {
    let Some(word) = normal_word(name) else { return false };
    let is_marked = |start| OBJECT_SPACE_WORDS.iter().any(|marker| is_word_at(name, start, marker));
    let mut beside = word
        .start
        .saturating_sub("objectspace_".len())
        .max(file_name_start(name))..=word.end + 1;
    name[word].eq_ignore_ascii_case("msn") || beside.any(is_marked)
}

/// The last word for a normal map in a file name. A lone `n` counts only as a suffix, which a number or a size may
/// follow: it is also north, negative and a letter of a font.
fn normal_word(name: &str) -> Option<Range<usize>> {
    let is_suffix = |start: usize| {
        let rest = name[start + 1..].split('.').next().unwrap_or_default();
        let is_number = |part: &str| {
            part.trim_end_matches(['k', 'K'])
                .bytes()
                .all(|byte| byte.is_ascii_digit())
        };
        let is_convention = |part: &str| WORDS.iter().any(|(word, ..)| word.eq_ignore_ascii_case(part));
        start > file_name_start(name)
            && rest
                .split(['_', '-', ' '])
                .all(|part| is_number(part) || is_convention(part))
    };
    // The long words are plain even where they are run together with another, as in `tilenormal1`.
    let ends_word = |start: usize, word: &str| {
        let before = &name.as_bytes()[..start];
        let follows = |prefix: &&str| {
            let from = start.saturating_sub(prefix.len());
            before[from..].eq_ignore_ascii_case(prefix.as_bytes())
        };
        word.starts_with("normal")
            && name.get(start..).is_some_and(|rest| is_word_at(rest, 0, word))
            && !OTHER_NORMAL_PREFIXES.iter().any(follows)
    };
    let word_at = |start| {
        NORMAL_WORDS
            .iter()
            .filter(|&&word| is_word_at(name, start, word) || ends_word(start, word))
            .filter(|&&word| word != "n" || is_suffix(start))
            .map(|word| word.len())
            .max()
    };
    (file_name_start(name)..name.len())
        .rev()
        .find_map(|start| Some(start..start + word_at(start)?))
}

fn file_name_start(name: &str) -> usize {
    name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)
}

fn mentions(name: &str) -> Vec<(Range<usize>, Green, &'static str)> {
    let (mut found, mut start) = (Vec::new(), file_name_start(name));
    while start < name.len() {
        let word = WORDS.iter().find(|(word, ..)| is_word_at(name, start, word));
        found.extend(word.map(|&(word, green, counterpart)| (start..start + word.len(), green, counterpart)));
        start += word.map_or(1, |(word, ..)| word.len());
    }
    found
}

/// Whether `word` stands at `start` in any letter case, and is not part of a longer word.
fn is_word_at(name: &str, start: usize, word: &str) -> bool {
    let (bytes, end) = (name.as_bytes(), start + word.len());
    let is_letter = |at: usize| {
        bytes
            .get(at)
            .is_some_and(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
    };
    let is_lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
    let is_break = |at: usize| {
        let starts_capitalised = || bytes[at].is_ascii_uppercase() && (is_lower(at - 1) || is_lower(at + 1));
        at == 0 || !is_letter(at - 1) || !is_letter(at) || starts_capitalised()
    };
    let follows_normal = || start >= 6 && bytes[start - 6..start].eq_ignore_ascii_case(b"normal");
    bytes
        .get(start..end)
        .is_some_and(|found| found.eq_ignore_ascii_case(word.as_bytes()))
        && (is_break(start) || follows_normal())
        && is_break(end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_names_are_read_and_renamed() {
        for (opengl, directx) in [
            ("Bricks102_1K-JPG_NormalGL.jpg", "Bricks102_1K-JPG_NormalDX.jpg"),
            ("dx/red_bricks_nor_gl_1k.png", "dx/red_bricks_nor_dx_1k.png"),
            ("Crate_Normal_OpenGL.tga", "Crate_Normal_DirectX.tga"),
            ("mur_été-normalgl.png", "mur_été-normaldx.png"),
            ("T_WALL_OPENGL_N.PNG", "T_WALL_DIRECTX_N.PNG"),
        ] {
            assert_eq!(
                (green_of(opengl), green_of(directx)),
                (Some(Green::Up), Some(Green::Down)),
                "{opengl}"
            );
            assert_eq!(
                (&*with_green(directx, Green::Up), &*with_green(opengl, Green::Down)),
                (opengl, directx)
            );
            assert_eq!(with_green(opengl, Green::Up), opengl);
        }
    }

    #[test]
    fn a_convention_is_taken_out_with_its_separator() {
        for (name, plain) in [
            ("a_NormalDX.png", "a_Normal.png"),
            ("a_nor_gl_1k.jpg", "a_nor_1k.jpg"),
            ("a.png", "a.png"),
        ] {
            assert_eq!(without_green(name), plain);
        }
    }

    #[test]
    fn a_lone_n_counts_only_as_a_suffix() {
        for name in [
            "wall_n.png",
            "T_Wall_N_2k.tga",
            "reactor-25-n.dds",
            "wall_n_dx.png",
            "wall_n2.png",
            "lion_ddn.tga",
        ] {
            assert!(says_normal_map(name), "{name}");
        }
        for name in [
            "n.png",
            "sky_n_x.png",
            "rock_n_roll.png",
            "N_logo.png",
            "opengl_logo.png",
        ] {
            assert!(!says_normal_map(name), "{name}");
        }
    }

    #[test]
    fn object_space_is_read_beside_the_word_for_a_normal_map() {
        for name in [
            "femalehead_msn.dds",
            "rock_normal_os.png",
            "rock_ObjectSpace_Normal.png",
            "a_ws_nrm.tga",
        ] {
            assert!(says_object_space(name), "{name}");
        }
        for name in [
            "os_logo.png",
            "mac_os_desk_top_plastic_normal.png",
            "rock_normal.png",
            "moss_normal.png",
        ] {
            assert!(!says_object_space(name), "{name}");
        }
    }

    #[test]
    fn parts_of_other_words_say_nothing() {
        for name in [
            "GLASS_normal.png",
            "Glass_n.png",
            "angle.png",
            "rock_dxt5.dds",
            "gl\\a.png",
            "a_gl_to_dx.png",
        ] {
            assert_eq!(green_of(name), None, "{name}");
        }
        assert!(
            ["WallNormal.png", "wall_n.png", "wall-nrm2.tga", "tilenormal1.png"]
                .into_iter()
                .all(says_normal_map)
        );
        assert!(
            !["north_albedo.png", "normal/stone.png", "abnormal.png", "Paranormal.png"]
                .into_iter()
                .any(says_normal_map)
        );
    }
}
