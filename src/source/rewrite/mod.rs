//! Writes an edited policy back into its files, in any language, changing as little as it can.
//!
//! The policy as it was read and as it is wanted are compared, in the shape of their language. Each difference has
//! several ways to be made, from a values file to the resource itself. One is tried, the files are read again, and
//! it is kept if nothing but differences went away and nothing else that is deployed changed. In the end the files
//! must read as the wanted policy.

mod amendment;
mod layout;
mod resources;
mod spelling;
mod ways;

use amendment::Amendment;
pub use amendment::{ByHand, changed_fields, plain, without_ids};
pub use resources::{ignoring, relabelled};
use serde_json::Value;
use ways::Way;

use super::files::Files;
use super::json::{Location, Node};
use super::lineage::Vacancy;
use crate::message::{Expected, Remark};
use crate::words;

/// Marks which item of a list an object is, so that a move can be told from an edit.
pub const ID_KEY: &str = "$id";

/// An item that is added as a copy of its neighbour gets its own values in a later round, and its lists in yet another.
const MOST_ROUNDS: usize = 4;
/// Each reads the files once.
const MOST_TRIES: usize = 3000;
const MOST_TOLD: usize = 5;

/// A policy as its files give it.
pub struct Snapshot {
    /// Its resource, worked out.
    pub node: Node,
    /// The model's account of the same, in the same shape.
    pub tree: Value,
}

/// Gives the JSON string that a file, by its id, has for a text.
pub type JsonSpelling<'a> = &'a dyn Fn(usize, &str) -> String;

pub struct Rewriting<'a> {
    pub read: &'a dyn Fn(&Files) -> Option<Snapshot>,
    /// Like the tree of a snapshot.
    pub goal: &'a Value,
    /// The other environments and resources that differ between two states of the files.
    pub reach: &'a dyn Fn(&Files, &Files) -> Vec<String>,
    pub json_spelling: JsonSpelling<'a>,
}

pub struct Rewritten {
    pub files: Files,
    pub remarks: Vec<Remark>,
    pub shared: Vec<Shared>,
}

/// An edit that could be made only in text that others read too.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, thiserror::Error)]
#[error("The edit of {field} is in {path}, so it also changes {}.", words::all(.others))]
pub struct Shared {
    pub field: String,
    pub path: String,
    pub others: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unwritable {
    #[error("The files do not allow {found}. It must be {expected}.")]
    Forbidden { found: String, expected: Expected },
    #[error(
        "The files are too indirect to be changed from here. By hand: {}{}",
        .0.iter().take(MOST_TOLD).map(ByHand::to_string).collect::<Vec<_>>().join(" "),
        if .0.len() > MOST_TOLD { format!(" There are {} more.", .0.len() - MOST_TOLD) } else { String::new() }
    )]
    Indirect(Vec<ByHand>),
    #[error("There are too many edits to write back. Export a new file instead.")]
    TooMany,
    #[error(
        "These edits cannot be written into the files so that they read as this policy. Export a new file instead."
    )]
    Unreached,
}

/// The first of two outcomes, unless only the second works or reaches nobody else.
pub fn better(
    first: Result<Rewritten, Unwritable>,
    second: impl FnOnce() -> Result<Rewritten, Unwritable>,
) -> Result<Rewritten, Unwritable> {
    match first {
        Ok(own) if own.shared.is_empty() => Ok(own),
        Ok(shared) => Ok(second().ok().filter(|other| other.shared.is_empty()).unwrap_or(shared)),
        Err(refusal) => second().or(Err(refusal)),
    }
}

/// The files with a value in a values file: at `written` if the file has one there, and otherwise at `opening`.
pub fn with_value(
    files: &Files,
    opening: &Vacancy,
    written: Option<&Location>,
    value: &Value,
) -> Option<Files> {
    let way = ways::given(opening, written, value, files)?;
    Some(files.with_text(way.at.file, &way.text))
}

impl Rewriting<'_> {
    pub fn of(&self, files: &Files) -> Result<Rewritten, Unwritable> {
        // The items of a loop may be unable to say what a new one needs. A plain block beside the loop can.
        better(self.attempt(files, true), || self.attempt(files, false))
    }

    fn attempt(&self, original: &Files, may_copy: bool) -> Result<Rewritten, Unwritable> {
        let done = Rewritten { files: original.clone(), remarks: Vec::new(), shared: Vec::new() };
        let snapshot = (self.read)(&done.files).ok_or(Unwritable::Unreached)?;
        let mut work = Work { rewriting: self, done, snapshot, may_copy, tries: 0 };
        let goal = without_ids(self.goal);
        for round in 0..MOST_ROUNDS {
            let before = without_ids(&work.snapshot.tree);
            if before == goal {
                return Ok(work.done);
            }
            let (before, goal) = if round == 0 { (&work.snapshot.tree, self.goal) } else { (&before, &goal) };
            work.make(amendment::between(before, goal, &work.snapshot.node))?;
        }
        Err(Unwritable::Unreached)
    }
}

struct Work<'a> {
    rewriting: &'a Rewriting<'a>,
    done: Rewritten,
    snapshot: Snapshot,
    may_copy: bool,
    tries: usize,
}

/// A way that works, with what comes of it.
struct Trial {
    way: Way,
    files: Files,
    snapshot: Snapshot,
    /// For each of the pending amendments.
    is_made: Vec<bool>,
    reached: Vec<String>,
}

impl Work<'_> {
    fn make(&mut self, mut pending: Vec<Amendment>) -> Result<(), Unwritable> {
        let mut by_hand = Vec::new();
        while !pending.is_empty() {
            let Some(trial) = self.best_trial(&pending)? else {
                by_hand.push(pending.remove(0).by_hand(&self.snapshot.node, &self.done.files));
                continue;
            };
            if !trial.reached.is_empty() {
                let path = trial.files.get(trial.way.at.file).path.clone();
                self.done.shared.push(Shared { field: pending[0].field(), path, others: trial.reached });
            }
            let mut is_made = trial.is_made.into_iter();
            pending.retain(|_| is_made.next() == Some(false));
            self.done.remarks.extend(trial.way.remark.filter(|remark| !self.done.remarks.contains(remark)));
            (self.done.files, self.snapshot) = (trial.files, trial.snapshot);
        }
        by_hand.dedup();
        match by_hand {
            none if none.is_empty() => Ok(()),
            _ if self.tries >= MOST_TRIES => Err(Unwritable::TooMany),
            some => Err(Unwritable::Indirect(some)),
        }
    }

    /// For the first of the amendments: the most specific way among those that reach the fewest others.
    fn best_trial(&mut self, pending: &[Amendment]) -> Result<Option<Trial>, Unwritable> {
        let files = &self.done.files;
        let mut ways =
            ways::of(&pending[0], &self.snapshot.node, files, self.rewriting.json_spelling, self.may_copy);
        ways.retain(|way| !files.is_downloaded(&files.get(way.at.file).path));
        let mut best: Option<Trial> = None;
        for way in ways {
            match self.try_out(way, pending)? {
                Some(trial) if trial.reached.is_empty() => return Ok(Some(trial)),
                Some(trial) if best.as_ref().is_none_or(|best| trial.reached.len() < best.reached.len()) => {
                    best = Some(trial)
                }
                _ => {}
            }
        }
        Ok(best)
    }

    /// A way works if it makes the first amendment, perhaps with others, and changes nothing else in the policy.
    /// A value that the files themselves forbid is an error, since any later way would only get round their rule.
    fn try_out(&mut self, way: Way, pending: &[Amendment]) -> Result<Option<Trial>, Unwritable> {
        self.tries += 1;
        let files = self.done.files.with_text(way.at.file, &way.text);
        let Some(snapshot) = (self.tries < MOST_TRIES).then(|| (self.rewriting.read)(&files)).flatten()
        else {
            return Ok(None);
        };
        if let Some((found, expected)) = pending[0].forbidden_in(&snapshot.node) {
            return Err(Unwritable::Forbidden { found, expected });
        }
        let (mut old, mut new) = (plain(&self.snapshot.node), plain(&snapshot.node));
        let is_made: Vec<bool> = pending.iter().map(|amendment| amendment.is_made(&old, &new)).collect();
        for (amendment, _) in pending.iter().zip(&is_made).filter(|(_, is_made)| **is_made) {
            amendment.blank(&mut old);
            amendment.blank(&mut new);
        }
        if !is_made[0] || old != new {
            return Ok(None);
        }
        let reached = (self.rewriting.reach)(&self.done.files, &files);
        Ok(Some(Trial { way, files, snapshot, is_made, reached }))
    }
}
