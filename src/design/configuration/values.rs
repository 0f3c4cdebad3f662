//! Giving further values to a configuration that is open.

use std::sync::Arc;

use super::opening::{as_sharer, kept_sharer, origins};
use super::{Configuration, Kept};
use crate::azure::formats::bicep;
use crate::design::{Document, Policy};
use crate::finding::unresolved::Cause;
use crate::source::files::{self, Files};
use crate::source::{File, terraform};
use crate::time::Minute;
use crate::words::quoted;

impl Configuration {
    /// Those that the policy waits for and those that were typed, each with its text.
    pub fn asked_values(&self, policy: &Policy) -> Vec<(String, String)> {
        let mut all = self.environment.typed.clone();
        for entry in policy.unresolved() {
            match &entry.cause {
                Cause::Parameter { name } if all.iter().all(|(other, _)| other != name) => {
                    all.push((name.clone(), String::new()))
                }
                _ => {}
            }
        }
        all
    }

    /// Empty text takes the value away.
    pub fn type_value(&mut self, name: &str, text: &str) -> Result<(), String> {
        if !text.is_empty() && !self.files.values().any(|kept| kept.text.contains(name)) {
            return Err(format!("The policy reads no variable {}.", quoted(name)));
        }
        self.environment.typed.retain(|(other, _)| other != name);
        self.environment.typed.extend((!text.is_empty()).then(|| (name.to_owned(), text.to_owned())));
        Ok(())
    }

    /// In place of those that it has. Each is given with its path.
    pub fn take_values_files(&mut self, given: &[(String, File)]) {
        for old in std::mem::take(&mut self.environment.values_files) {
            self.files.remove(&old);
        }
        for (path, file) in given {
            self.files.insert(path.clone(), Kept { real_path: None, ..Kept::of(path, file) });
            self.environment.values_files.push(path.clone());
        }
    }

    /// Where a file that comes without its folder is taken to lie, if it holds values in this language.
    pub fn place_for(&self, file: &File) -> Option<String> {
        let name = &file.saved.as_ref()?.name;
        let is_parameters = || {
            bicep::names_in(&Files::new(std::collections::BTreeMap::new()).add(name, file.clone())).is_ok()
        };
        let fits = if self.environment.is_bicep() {
            name.ends_with(".bicepparam") || is_parameters()
        } else {
            terraform::is_values_file(name)
        };
        let namesake = self.environment.values_files.iter().find(|path| files::name_of(path) == name);
        fits.then(|| namesake.cloned().unwrap_or_else(|| files::join(self.environment.folder(), name)))
    }
}

impl Document {
    /// For a file that came without its folder, and is taken to lie at `path`.
    pub fn take_values_file(&mut self, path: &str, file: &File, now: Minute) -> Result<Vec<String>, String> {
        let take = |configuration: &mut Configuration| {
            configuration.take_values_files(&[(path.to_owned(), file.clone())]);
            Ok(())
        };
        let mut remarks = self.change_values(take, now)?;
        remarks
            .insert(0, format!("The values now come from that file. A patch takes its path to be {path}."));
        Ok(remarks)
    }

    /// The fields that come from the changed values follow, and nothing else changes. Returns what the user should know.
    pub fn change_values(
        &mut self,
        change: impl FnOnce(&mut Configuration) -> Result<(), String>,
        now: Minute,
    ) -> Result<Vec<String>, String> {
        let mut configuration =
            Configuration::clone(self.configuration.as_ref().ok_or("The design has no files.")?);
        let old_files = configuration.opened_files()?;
        let (before, old_index) = configuration.read(&old_files)?;
        change(&mut configuration)?;
        configuration.has_new_values = true;
        if configuration.environment.values_files != before.environment.values_files {
            let (left, label) = (as_sharer(&before), configuration.environment.label());
            configuration.sharers.extend(kept_sharer(&left, &left.marks, &old_files));
            configuration.sharers.retain(|sharer| sharer.name != label);
        }
        let files = configuration.opened_files()?;
        // The new values may switch the setting on, or off.
        let read_as =
            |is_switched_off| Configuration { is_switched_off, ..configuration.clone() }.read(&files);
        let (after, index) = read_as(false).or_else(|cause| read_as(true).or(Err(cause)))?;
        let declaration = &after.declarations[index];
        let remarks = self.follow(&before.declarations[old_index].policy, &declaration.policy, now)?;
        if self.design.name == before.declarations[old_index].name {
            self.design.name.clone_from(&declaration.name);
        }
        configuration.is_switched_off = after.is_switched_off;
        configuration.address.clone_from(&declaration.address);
        configuration.remarks.retain(|remark| after.explanations().contains(remark));
        configuration.origins = origins(declaration, &files);
        self.configuration = Some(Arc::new(configuration));
        Ok(remarks)
    }
}
