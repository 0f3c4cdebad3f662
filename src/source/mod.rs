//! Files on their way in and out: their text, the languages that they are in, and changes to them. It knows no cloud.

mod allowance;
pub mod bicep;
mod budget;
pub mod colours;
mod environment;
mod evaluation;
mod file;
pub mod files;
pub mod hcl;
pub mod json;
mod ledger;
pub mod lineage;
mod patch;
pub mod rewrite;
pub mod shell;
pub mod symbol;
pub mod terraform;
pub mod yaml;

pub use budget::{Budget, MOST_COPIES};
pub use environment::{Environment, Language};
pub use evaluation::{Call, Declared, Evaluation, Glance, Input, Obstacle, Scrutiny};
pub use file::{Encoding, File, Saved, decode};
pub use ledger::Ledger;
pub use patch::{diff, patch};

/// The text of an export, with what the user should know before deploying it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Written {
    pub text: String,
    pub notes: Vec<String>,
    pub effects: Vec<crate::message::Effect>,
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
