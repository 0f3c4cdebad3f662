//! The modules of a tree of files, and which of them nothing else calls.

use std::collections::{BTreeMap, BTreeSet};

use super::language::INTEREST;
use super::standalone;
use crate::azure::formats::{arm, bicep};
use crate::source::files::{Files, folder_of};
use crate::source::{Environment, Glance, Language, terraform};

/// A Terraform folder, or a Terragrunt, Bicep or JSON file.
pub struct Unit {
    pub language: Language,
    pub glance: Glance,
    /// Its own files.
    pub paths: Vec<String>,
}

/// By entry.
pub struct Units(pub BTreeMap<String, Unit>);

pub fn is_json(path: &str) -> bool {
    let name = path.to_ascii_lowercase();
    name.ends_with(".json") || name.ends_with(".jsonc")
}

impl Units {
    pub fn among(files: &Files, paths: &[String]) -> Self {
        let mut units: BTreeMap<String, Unit> = BTreeMap::new();
        for path in paths {
            let Some((entry, language, glance)) = glance_at(files, path) else { continue };
            let new = || Unit { language, glance: Glance::default(), paths: Vec::new() };
            let unit = units.entry(entry.to_owned()).or_insert_with(new);
            unit.glance.add(glance);
            unit.paths.push(path.clone());
        }
        Self(units)
    }

    pub fn environment_of(&self, entry: &str) -> Environment {
        Environment::of(entry, self.0[entry].language)
    }

    /// Itself, and all that it calls, however indirectly.
    pub fn reached_from<'a>(&'a self, entry: &'a str) -> BTreeSet<&'a str> {
        let (mut reached, mut open) = (BTreeSet::new(), vec![entry]);
        while let Some(next) = open.pop() {
            if reached.insert(next) {
                open.extend(
                    self.0.get(next).into_iter().flat_map(|unit| &unit.glance.calls).map(String::as_str),
                );
            }
        }
        reached
    }

    /// Whether a policy is named in it, or in what it calls.
    pub fn leads_to_policy(&self, entry: &str) -> bool {
        self.reached_from(entry)
            .into_iter()
            .filter_map(|reached| self.0.get(reached))
            .any(|unit| unit.glance.names_a_policy)
    }

    /// A module outside the tree may hold one too.
    pub fn may_lead_to_policy(&self, entry: &str) -> bool {
        let may_hold = |unit: &Unit| unit.glance.names_a_policy || unit.glance.calls_elsewhere;
        self.reached_from(entry).into_iter().any(|reached| self.0.get(reached).is_none_or(may_hold))
    }

    pub fn roots(&self) -> BTreeSet<&str> {
        let called: BTreeSet<&String> = self.0.values().flat_map(|unit| &unit.glance.calls).collect();
        let mut roots: BTreeSet<&str> =
            self.0.keys().filter(|entry| !called.contains(entry)).map(String::as_str).collect();
        let mut reached: BTreeSet<&str> = roots.iter().flat_map(|root| self.reached_from(root)).collect();
        // What is left calls itself in a circle, which reading it will tell.
        for entry in self.0.keys() {
            if !reached.contains(entry.as_str()) {
                roots.insert(entry);
                reached.extend(self.reached_from(entry));
            }
        }
        roots
    }
}

/// The entry of the unit that a file is part of, if it is part of one.
fn glance_at<'a>(files: &Files, path: &'a str) -> Option<(&'a str, Language, Glance)> {
    match Language::of_code(path) {
        Some(Language::Terraform) => {
            let entry = if terraform::is_code(path) { folder_of(path) } else { path };
            Some((entry, Language::Terraform, terraform::glance(files, path, &INTEREST)))
        }
        Some(language) => Some((path, language, bicep::glance(files, path))),
        None if is_json(path) && !terraform::is_values_file(path) => {
            let loaded = files.open(path).ok()?;
            let own = standalone::may_hold_policy(&loaded.file.text)
                .then(|| Glance { names_a_policy: true, ..Glance::default() });
            Some((path, Language::Json, own.or_else(|| arm::glance(&loaded))?))
        }
        None => None,
    }
}
