//! The files of a configuration, changed to say an edited policy.

use serde_json::Value;

use super::Configuration;
use crate::design::Policy;
use crate::finding::unresolved::Unresolved;
use crate::finding::{Id, Place};
use crate::source::files::{Files, folder_of};
use crate::source::rewrite::{Rewriting, Sharer, Snapshot};
use crate::source::{Changed, symbol};
use crate::words;

impl Configuration {
    /// The files that change, and what the user should know.
    pub fn changed_to(&self, wanted: &Policy) -> Result<(Vec<Changed>, Vec<String>), String> {
        let files = self.opened_files()?;
        let (reading, index) = self.read(&files)?;
        let original = &reading.declarations[index];
        require_no_edited_stand_in(&original.policy, wanted)?;
        let mut notes = original.left_out(wanted)?;
        let read = |files: &Files| {
            let (mut reading, index) = self.read(files)?;
            let declaration = reading.declarations.swap_remove(index);
            Ok(Snapshot { tree: declaration.tree_of(&declaration.policy)?, node: declaration.node })
        };
        let rewriting = Rewriting { read: &read, goal: &original.tree_of(wanted)?, sharers: self.sharers() };
        let (rewritten, said) = rewriting.of(&files)?;
        let pairs = self.files.iter().enumerate().map(|(id, (path, kept))| Changed {
            before: kept.at(path),
            after: rewritten.get(id).file.text.to_string(),
        });
        let changed: Vec<Changed> = pairs.filter(|file| *file.before.text != file.after).collect();
        notes.extend(said);
        notes.extend(reading.evaluation.cautions.iter().filter(|_| !changed.is_empty()).cloned());
        notes.extend(self.reach_of(&changed, &notes));
        if !self.environment.typed.is_empty() {
            let names = words::all(self.environment.typed.iter().map(|(name, _)| name));
            notes.push(format!(
                "What you typed for {names} is not in the patch. Give it again when you deploy."
            ));
        }
        Ok((changed, notes.iter().map(|note| symbol::readable(note)).collect()))
    }

    fn sharers(&self) -> Vec<Sharer> {
        let mark = |(path, offset, key): &(String, usize, String)| {
            Some((self.paths().position(|kept| kept == path)?, *offset, key.clone()))
        };
        let sharers = self.sharers.iter().map(|kept| Sharer {
            name: kept.name.clone(),
            is_environment: kept.is_environment,
            marks: kept.marks.iter().filter_map(mark).collect(),
        });
        sharers.collect()
    }

    /// A module may have callers among files that were never opened.
    fn reach_of(&self, changed: &[Changed], notes: &[String]) -> Option<String> {
        let environment = &self.environment;
        let is_own = |path: &String| {
            let is_entry = if environment.is_bicep() {
                *path == environment.entry
            } else {
                folder_of(path) == environment.folder()
            };
            environment.values_files.contains(path) || (is_entry && !self.has_new_values)
        };
        let is_told = |path: &String| {
            !self.has_new_values
                && notes.iter().any(|note| note.starts_with("Other environments") && note.contains(path))
        };
        let modules: Vec<String> =
            changed.iter().filter_map(Changed::path).filter(|path| !is_own(path) && !is_told(path)).collect();
        (!modules.is_empty()).then(|| {
            format!(
                "The patch changes {}. Any other deployment that reads the changed text changes too.",
                words::all(modules)
            )
        })
    }
}

/// A program may change a field in the design file, and leave it listed as unresolved. That edit must not get lost.
fn require_no_edited_stand_in(original: &Policy, wanted: &Policy) -> Result<(), String> {
    let open = wanted.unresolved().iter().filter(|entry| entry.blocks() && original.is_open(&entry.place));
    let stored = |policy: &Policy| {
        serde_json::json!(policy)
            .as_object()
            .and_then(|cloud| cloud.values().next().cloned())
            .unwrap_or_default()
    };
    let (before, after) = (stored(original), stored(wanted));
    for Unresolved { place, key, .. } in open {
        if stored_field(&before, place)
            .zip(stored_field(&after, place))
            .is_some_and(|(before, after)| before != after)
        {
            return Err(format!(
                "{} has a new value, but is still listed under `unresolved`. Take it out of that list.",
                words::quoted(key)
            ));
        }
    }
    Ok(())
}

fn stored_field<'a>(policy: &'a Value, place: &Place) -> Option<&'a Value> {
    let with_id = |holder: &'a Value, id: Id| {
        holder.as_object()?.values().filter_map(Value::as_array).flatten().find(|item| item["id"] == id)
    };
    let item = if place.item == 0 { policy } else { with_id(policy, place.item)? };
    let part = if place.part == 0 {
        item
    } else {
        with_id(item, place.part).or(item["conditions"].get(place.part as usize - 1))?
    };
    part.get(place.field.as_str())
}
