//! One setting, with where its evidence lies. It holds none of that evidence, so it stays small.

use serde::{Deserialize, Serialize};

use super::doubt::Doubt;
use crate::design::Document;

/// A file that the user has given, or that lies in a folder that they have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub path: String,
    /// The folder that it came with. It is empty for a file that was given by itself.
    pub root: String,
}

/// An input, or a member of one that is an archive.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Entry {
    pub input: usize,
    pub member: Option<usize>,
    /// For messages. That of a member starts with its archive's.
    pub name: String,
}

#[derive(Clone, PartialEq)]
#[cfg_attr(any(feature = "web", feature = "worker"), derive(Serialize, Deserialize))]
pub struct Lead {
    /// The policy as production has it, if a reply describes it, and otherwise as the code has it.
    pub document: Document,
    pub is_running: bool,
    pub code: Option<Code>,
    pub(super) metrics: Vec<Entry>,
    pub(super) logs: Vec<Entry>,
    /// Of an Alibaba group. `None` if all of its files are known to be about this group alone.
    pub(super) instances: Option<Vec<String>>,
    pub(super) doubts: Vec<Doubt>,
}

/// The same setting in a repository.
#[derive(Clone, PartialEq)]
#[cfg_attr(any(feature = "web", feature = "worker"), derive(Serialize, Deserialize))]
pub struct Code {
    pub document: Document,
    /// Its place among the projects that were surveyed.
    pub project: usize,
    pub environment: String,
}
