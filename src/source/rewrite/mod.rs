//! Writes an edited policy back into Terraform or Bicep, changing as little as it can.
//!
//! The policy as it was read and as it is wanted are compared, in the shape of their language. Each difference has
//! several ways to be made, from a values file to the resource itself. One is tried, the files are read again, and
//! it is kept if nothing but differences went away. In the end the files must read as the wanted policy.

mod layout;
mod spelling;
mod steps;
mod ways;

use std::collections::HashSet;

use serde_json::Value;
use steps::{Step, plain};
use ways::Way;

use super::files::Files;
use super::json::Node;
use super::lineage::Mark;
use crate::words;

/// Marks which item of a list an object is, so that a move can be told from an edit.
pub const ID_KEY: &str = "$id";

/// An item that is added as a copy of its neighbour gets its own values in a later round, and its lists in yet another.
const MOST_ROUNDS: usize = 4;
/// Each reads the files once.
const MOST_TRIES: usize = 3000;

/// A policy as its files give it.
pub struct Snapshot {
    /// Its resource, worked out.
    pub node: Node,
    /// The model's account of the same, in the same shape.
    pub tree: Value,
}

/// Another resource or environment that reads some of the policy's text.
#[derive(Clone)]
pub struct Sharer {
    pub name: String,
    pub is_environment: bool,
    pub marks: HashSet<Mark>,
}

pub struct Rewriting<'a> {
    pub read: &'a dyn Fn(&Files) -> Result<Snapshot, String>,
    /// Like the tree of a snapshot.
    pub goal: &'a Value,
    pub sharers: Vec<Sharer>,
}

impl Rewriting<'_> {
    /// The changed files, and what the user should know.
    pub fn of(&self, files: &Files) -> Result<(Files, Vec<String>), String> {
        // The items of a loop may be unable to say what a new one needs. A plain block beside the loop can.
        self.attempt(files, true).or_else(|refusal| self.attempt(files, false).or(Err(refusal)))
    }

    fn attempt(&self, original: &Files, may_copy: bool) -> Result<(Files, Vec<String>), String> {
        let snapshot = (self.read)(original)?;
        let mut work = Work {
            read: self.read,
            files: original.clone(),
            snapshot,
            sharers: self.sharers.clone(),
            notes: Vec::new(),
            may_copy,
            tries: 0,
        };
        let goal = steps::without_ids(self.goal);
        for round in 0..MOST_ROUNDS {
            let before = steps::without_ids(&work.snapshot.tree);
            if before == goal {
                return Ok((work.files, work.notes));
            }
            let (before, goal) = if round == 0 { (&work.snapshot.tree, self.goal) } else { (&before, &goal) };
            work.take(steps::between(before, goal, &work.snapshot.node))?;
        }
        Err("These edits cannot be written into the files so that they read as this policy. Export a new file instead.".to_owned())
    }
}

struct Work<'a> {
    read: &'a dyn Fn(&Files) -> Result<Snapshot, String>,
    files: Files,
    snapshot: Snapshot,
    sharers: Vec<Sharer>,
    notes: Vec<String>,
    may_copy: bool,
    tries: usize,
}

impl Work<'_> {
    fn take(&mut self, mut pending: Vec<Step>) -> Result<(), String> {
        let mut by_hand = Vec::new();
        while !pending.is_empty() {
            let mut ways = ways::of(&pending[0], &self.snapshot.node, &self.files, self.may_copy);
            // The sort is stable, so the most specific of those that reach the fewest others comes first.
            ways.sort_by_key(|way| {
                let sharers = self.sharers_of(way);
                (sharers.iter().filter(|sharer| sharer.is_environment).count(), sharers.len())
            });
            let mut outcomes = ways.iter().map(|way| self.try_out(way, &mut pending));
            if outcomes.find(|outcome| *outcome != Ok(false)).transpose()?.is_none() {
                by_hand.push(pending.remove(0).by_hand(&self.snapshot.node, &self.files));
            }
        }
        by_hand.dedup();
        match by_hand.len() {
            0 => Ok(()),
            _ if self.tries >= MOST_TRIES => {
                Err("There are too many edits to write back. Export a new file instead.".to_owned())
            }
            count => {
                let rest = if count > 5 { format!(" There are {} more.", count - 5) } else { String::new() };
                Err(format!(
                    "The files are too indirect to be changed from here. By hand: {}{rest}",
                    by_hand[..count.min(5)].join(" ")
                ))
            }
        }
    }

    fn sharers_of(&self, way: &Way) -> Vec<&Sharer> {
        self.sharers
            .iter()
            .filter(|sharer| sharer.marks.contains(&way.mark) && !(sharer.is_environment && way.is_private))
            .collect()
    }

    /// Keeps the way if it takes the first of the steps. It may take others with it, and must change nothing else.
    /// A value that the files themselves forbid is an error, since any later way would only get round their rule.
    fn try_out(&mut self, way: &Way, pending: &mut Vec<Step>) -> Result<bool, String> {
        self.tries += 1;
        let files = self.files.with_text(way.at.file, &way.text);
        let Some(Ok(snapshot)) = (self.tries < MOST_TRIES).then(|| (self.read)(&files)) else {
            return Ok(false);
        };
        if let Some(refusal) = pending[0].forbidden_in(&snapshot.node) {
            return Err(refusal);
        }
        let (old, new) = (plain(&self.snapshot.node), plain(&snapshot.node));
        let is_taken: Vec<bool> = pending.iter().map(|step| step.is_taken(&old, &new)).collect();
        let rest_of = |mut value: Value| {
            pending
                .iter()
                .zip(&is_taken)
                .filter(|(_, is_taken)| **is_taken)
                .for_each(|(step, _)| step.blank(&mut value));
            value
        };
        if !is_taken[0] || rest_of(old) != rest_of(new) {
            return Ok(false);
        }
        let mut is_taken = is_taken.into_iter();
        pending.retain(|_| is_taken.next() == Some(false));
        self.note(way);
        self.move_marks(way);
        (self.files, self.snapshot) = (files, snapshot);
        Ok(true)
    }

    fn note(&mut self, way: &Way) {
        let (environments, others): (Vec<&Sharer>, Vec<&Sharer>) =
            self.sharers_of(way).into_iter().partition(|sharer| sharer.is_environment);
        let names = |sharers: &[&Sharer]| {
            words::all(sharers.iter().take(8).map(|sharer| words::quoted(&sharer.name)))
        };
        let path = &self.files.get(way.at.file).path;
        let mut notes = Vec::from_iter(way.note.clone());
        if !environments.is_empty() {
            notes.push(format!(
                "Other environments change too, since they share the text in {path}: {}.",
                names(&environments)
            ));
        }
        if !others.is_empty() {
            notes.push(format!("The change in {path} also reaches {}.", names(&others)));
        }
        notes.retain(|note| !self.notes.contains(note));
        self.notes.extend(notes);
    }

    fn move_marks(&mut self, way: &Way) {
        let (old, new) = (self.files.get(way.at.file).file.text.clone(), &way.text);
        let unchanged = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
        let moved = |(file, offset, key): Mark| {
            let is_after = file == way.at.file && offset > unchanged;
            (file, if is_after { (offset + new.len()).saturating_sub(old.len()) } else { offset }, key)
        };
        for sharer in &mut self.sharers {
            sharer.marks = sharer.marks.drain().map(moved).collect();
        }
    }
}
