//! The values that the user gives, and the names in values files that nothing declares.

use std::collections::{BTreeMap, HashSet};

use super::language::{declared_names, given_names, takes_values_from};
use crate::message::{Fault, Position, Trouble};
use crate::source::files::Files;
use crate::source::{Environment, Language, terraform};
use crate::{names, words};

#[derive(Clone, Default)]
pub struct Given {
    /// They take the place of those that a search finds, for each module that they fit.
    pub values_files: Vec<String>,
    pub typed: Vec<(String, String)>,
}

impl Given {
    pub fn is_empty(&self) -> bool {
        self.values_files.is_empty() && self.typed.is_empty()
    }

    /// Each environment takes what its entry declares. What none of them takes is an error, since a misspelt name
    /// would leave a default in force, unsaid.
    pub fn applied_to(
        &self,
        files: &Files,
        mut environments: Vec<Environment>,
    ) -> Result<Vec<Environment>, Fault> {
        if self.is_empty() {
            return Ok(environments);
        }
        let (mut taken, mut all_declared) = (HashSet::new(), Vec::new());
        for environment in &mut environments {
            let (language, declared) = (environment.language(), declared_names(files, environment));
            let mut fitting = Vec::new();
            for path in &self.values_files {
                fitting.extend(fits(files, language, path, &declared)?.then(|| path.clone()));
            }
            taken.extend(fitting.iter().cloned());
            if !fitting.is_empty() {
                environment.values_files = fitting;
            }
            let is_declared =
                |(name, _): &&(String, String)| declared.iter().any(|own| language.same_name(own, name));
            environment.typed.extend(self.typed.iter().filter(is_declared).cloned());
            taken.extend(self.typed.iter().filter(is_declared).map(|(name, _)| name.clone()));
            all_declared.extend(declared);
        }
        if let Some(path) = self.values_files.iter().find(|path| !taken.contains(*path)) {
            return Err(Trouble::FitsNothing.in_file(path));
        }
        if let Some((name, _)) = self.typed.iter().find(|(name, _)| !taken.contains(name)) {
            let near = names::nearest(name, all_declared.iter().map(String::as_str)).map(str::to_owned);
            return Err(Trouble::Undeclared { name: name.clone(), near }.into());
        }
        environments.dedup();
        Ok(environments)
    }
}

/// Whether a file sets nothing, or something that is declared, if perhaps misspelt.
fn fits(files: &Files, language: Language, path: &str, declared: &[String]) -> Result<bool, Fault> {
    let loaded = files.open(path)?;
    let is_of_terraform = terraform::is_values_file(path);
    let is_parameters = !is_of_terraform && loaded.json().is_ok_and(|file| file.get("parameters").is_some());
    if !takes_values_from(language, path) || (language == Language::Terraform && is_parameters) {
        return Ok(false);
    }
    let given = given_names(language, &loaded)?;
    let is_meant =
        |(name, _): &(String, usize)| names::nearest(name, declared.iter().map(String::as_str)).is_some();
    Ok(given.is_empty() || given.iter().any(is_meant))
}

/// Names that a values file sets in vain.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("Nothing declares {}, so the value is not used.{}", listed(.names), words::suggestion(.near))]
pub struct Stray {
    pub at: Position,
    pub names: Vec<String>,
    pub near: Option<String>,
}

fn listed(names: &[String]) -> String {
    const MOST: usize = 6;
    let more = (names.len() > MOST).then(|| format!("{} more", names.len() - MOST));
    words::either(names.iter().take(MOST).map(|name| words::quoted(name)).chain(more))
}

/// `uses` are values files, each with an environment that reads it. A name is stray if none of those declares it.
pub fn strays<'a>(files: &Files, uses: impl IntoIterator<Item = (String, &'a Environment)>) -> Vec<Stray> {
    let mut readers: BTreeMap<String, (Language, Vec<String>)> = BTreeMap::new();
    for (path, environment) in uses {
        readers
            .entry(path)
            .or_insert((environment.language(), Vec::new()))
            .1
            .extend(declared_names(files, environment));
    }
    let mut all = Vec::new();
    for (path, (language, declared)) in readers {
        let Ok(loaded) = files.open(&path) else { continue };
        let given = given_names(language, &loaded).unwrap_or_default();
        let is_given = |name: &str| given.iter().any(|(other, _)| language.same_name(other, name));
        // Those that resemble nothing are most likely left over, and are told together.
        let mut left_over: Option<Stray> = None;
        for (name, offset) in
            given.iter().filter(|(name, _)| !declared.iter().any(|own| language.same_name(own, name)))
        {
            let unset = declared.iter().map(String::as_str).filter(|own| !is_given(own));
            let at = Position { path: path.clone(), line: Some(loaded.line_at(*offset)) };
            match names::nearest(name, unset) {
                Some(near) => all.push(Stray { at, names: vec![name.clone()], near: Some(near.to_owned()) }),
                None => left_over
                    .get_or_insert(Stray { at, names: Vec::new(), near: None })
                    .names
                    .push(name.clone()),
            }
        }
        all.extend(left_over);
    }
    all
}
