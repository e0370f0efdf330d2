//! The JSON text, as exporters write it.

use std::borrow::Cow;

use serde::Deserializer;
use serde::de::{DeserializeOwned, Visitor};
use serde_json::Value;

use crate::{Fault, damaged};

/// Declares JSON objects whose members all have defaults.
macro_rules! objects {
    ($(struct $name:ident { $($(#[$meta:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Default, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "an object", remote = "Self")]
        pub struct $name { $($(#[$meta])* pub $field: $kind),* }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
                Self::deserialize($crate::gltf::json::ObjectOnly(json))
            }
        }
    )*};
}
pub(super) use objects;

/// Serde would also take an array for a struct, and a rewrite relies on finding objects.
pub struct ObjectOnly<D>(pub D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for ObjectOnly<D> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_map(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

/// Parses the text, which some exporters start with a byte order mark or pad with zeros.
pub fn parse<T: DeserializeOwned>(text: &[u8]) -> Result<T, Fault> {
    // Checking alone is many times quicker than the lossy conversion.
    let text = str::from_utf8(text).map_or_else(|_| String::from_utf8_lossy(text), Cow::from);
    serde_json::from_str(text.trim_start_matches('\u{FEFF}').trim_end_matches('\0'))
        .map_err(|cause| damaged!("the JSON is not valid: {cause}"))
}

/// [`parse`], and if that fails [`parse_loose`], which takes several times the time and memory.
pub fn parse_leniently<T: DeserializeOwned>(text: &[u8]) -> Result<T, Fault> {
    parse(text).or_else(|_| parse_loose(parse(text)?))
}

/// Allows what [`normalise`] mends. A fault names the member that it lies in.
pub fn parse_loose<T: DeserializeOwned>(mut json: Value) -> Result<T, Fault> {
    normalise(&mut json);
    // Through text again, since a second deserializer for every type would add a sixth to this crate's code.
    serde_json::from_str(&format!("{json:#}")).map_err(|cause| locate(&json, &cause))
}

/// glTF lets an integer be written as `3.0`, and some exporters write `null` for what they leave out.
fn normalise(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(normalise),
        Value::Object(members) => members.retain(|_, member| {
            normalise(member);
            !member.is_null()
        }),
        Value::Number(number) => {
            if let Some(whole) = number.as_f64().filter(|&value| value == value as u32 as f64) {
                *json = (whole as u32).into();
            }
        }
        _ => {}
    }
}

/// Words a fault in the pretty-printed `json` with its path in place of its line.
fn locate(json: &Value, cause: &serde_json::Error) -> Fault {
    let path = path_of_line(json, &mut cause.line()).unwrap_or_default();
    let message = cause.to_string();
    let problem = match message.rsplit_once(" at line ") {
        // The syntax is sound, so the parser expected an array to end.
        _ if cause.is_syntax() => "the array is too long",
        Some((problem, _)) => problem,
        None => &message,
    };
    match path.strip_prefix('.') {
        Some(path) => damaged!("{path}: {problem}"),
        None => damaged!("{problem}"),
    }
}

/// Counts `line` down over the lines of the pretty-printed `json`, and returns the path at which it reaches zero.
fn path_of_line(json: &Value, line: &mut usize) -> Option<String> {
    let is_reached = |line: &mut usize| {
        *line = line.saturating_sub(1);
        (*line == 0).then(String::new)
    };
    if let Some(path) = is_reached(line) {
        return Some(path);
    }
    let inside = match json {
        Value::Array(items) if !items.is_empty() => {
            let mut items = items.iter().enumerate();
            items.find_map(|(index, item)| path_of_line(item, line).map(|rest| format!("[{index}]{rest}")))
        }
        Value::Object(members) if !members.is_empty() => {
            let mut members = members.iter();
            members.find_map(|(key, member)| path_of_line(member, line).map(|rest| format!(".{key}{rest}")))
        }
        _ => return None,
    };
    // The closing bracket has a line of its own.
    inside.or_else(|| is_reached(line))
}
