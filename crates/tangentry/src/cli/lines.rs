//! Text for the terminal, in which a name can neither start a line nor send a command.

use std::fmt::{self, Display, Write};
use std::path::PathBuf;

/// Lines of output. A string is always one line: a line break inside it, as in a name from a file, is shown escaped.
#[derive(Default)]
pub struct Lines(Vec<String>);

impl Lines {
    pub fn push(&mut self, line: impl Into<String>) {
        self.0.push(line.into());
    }

    pub fn append(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<String> for Lines {
    fn from(line: String) -> Self {
        Self(vec![line])
    }
}

impl<T: Into<String>> FromIterator<T> for Lines {
    fn from_iter<I: IntoIterator<Item = T>>(lines: I) -> Self {
        Self(lines.into_iter().map(Into::into).collect())
    }
}

/// Each line with its end. The escapes are JSON's, so a line of JSON keeps its meaning.
impl Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for line in &self.0 {
            for character in line.chars() {
                match character {
                    '\n' => f.write_str("\\n")?,
                    _ if changes_layout(character) => write!(f, "\\u{:04x}", u32::from(character))?,
                    _ => f.write_char(character)?,
                }
            }
            f.write_char('\n')?;
        }
        Ok(())
    }
}

/// Control characters but the tab, Unicode's line and paragraph separators, and its overrides of direction.
fn changes_layout(character: char) -> bool {
    (character.is_control() && character != '\t')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Files with commas between them.
pub fn listed(files: &[PathBuf]) -> String {
    let names: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
    names.join(", ")
}
