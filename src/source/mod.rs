//! Files on their way in and out: their text, the languages that they are in, and changes to them. It knows no cloud.

mod file;
pub mod hcl;
pub mod json;
pub mod shell;

pub use file::{Encoding, File, Saved, decode};

/// The text of an export, with what the user should know before deploying it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Written {
    pub text: String,
    pub notes: Vec<String>,
}

/// Where the lines of a text start, for finding many of them without counting from the top each time.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(offset, _)| offset + 1).collect())
    }

    /// From 1.
    pub fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|start| *start <= offset) + 1
    }
}

/// The changed lines with two lines around them, as a unified diff.
pub fn diff(before: &str, after: &str) -> String {
    similar::TextDiff::from_lines(before, after).unified_diff().context_radius(2).to_string()
}
