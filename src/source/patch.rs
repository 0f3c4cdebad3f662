//! The difference between two texts.

use super::{File, Saved};

/// A file, and the text that it is to have.
pub struct Changed {
    pub before: File,
    pub after: String,
}

impl Changed {
    pub fn path(&self) -> Option<String> {
        self.before.saved.as_ref().map(Saved::path)
    }
}

/// The changed lines with two lines around them, as a unified diff.
pub fn diff(before: &str, after: &str) -> String {
    unified(before, after, 2)
}

/// For `git apply`. Empty if nothing changed.
pub fn patch(path: &str, before: &str, after: &str) -> String {
    if before == after {
        return String::new();
    }
    format!("--- {}\n+++ {}\n{}", heading("a", path), heading("b", path), unified(before, after, 3))
}

fn unified(before: &str, after: &str, context: usize) -> String {
    similar::TextDiff::from_lines(before, after).unified_diff().context_radius(context).to_string()
}

/// Git reads a quoted path as C does, and takes a tab for the end of one with spaces.
fn heading(side: &str, path: &str) -> String {
    let is_special = |c: char| c.is_ascii_control() || c == '"' || c == '\\';
    let escaped = |c: char| if is_special(c) { format!("\\{:03o}", u32::from(c)) } else { c.to_string() };
    if path.contains(is_special) {
        format!("\"{side}/{}\"", path.chars().map(escaped).collect::<String>())
    } else if path.contains(' ') {
        format!("{side}/{path}\t")
    } else {
        format!("{side}/{path}")
    }
}
