//! Which deployments a tree of files stands for: each module that nothing calls, with each file of values for it.

use std::collections::{BTreeMap, BTreeSet};

use super::names_a_policy;
use crate::azure::formats::bicep;
use crate::source::files::{self, Files, folder_of, is_within, name_of};
use crate::source::{Environment, terraform};

/// A Terraform folder or a Bicep file.
#[derive(Default)]
struct Unit {
    names_a_policy: bool,
    calls: Vec<String>,
}

/// With `alone`, modules that others call count too.
pub fn environments(files: &Files, paths: &[String], alone: bool) -> Vec<Environment> {
    let units = units(files, paths);
    let leading: BTreeSet<&String> = units.keys().filter(|entry| leads_to_policy(entry, &units)).collect();
    let roots = if alone {
        leading.iter().copied().filter(|entry| units[*entry].names_a_policy).collect()
    } else {
        roots(&leading, &units)
    };
    let mut values: BTreeMap<String, Vec<&String>> =
        roots.iter().map(|root| ((*root).clone(), Vec::new())).collect();
    let mut inputs = Inputs { files, known: BTreeMap::new() };
    for path in paths {
        let owners = if path.ends_with(".bicepparam") {
            // Such a file makes a deployment even of a module that others call.
            template_of(files, path).into_iter().filter(|template| leading.contains(template)).collect()
        } else if terraform::is_values_file(path) {
            terraform_owners(path, &roots, &units, &mut inputs)
        } else {
            bicep_owners(path, &roots, &mut inputs)
        };
        owners.into_iter().for_each(|owner| values.entry(owner).or_default().push(path));
    }
    let mut all = Vec::new();
    for (entry, paths) in values {
        let with =
            |values_files: Vec<String>| Environment { entry: entry.clone(), values_files, typed: Vec::new() };
        all.extend(paths.into_iter().map(|path| with(vec![path.clone()])));
        all.extend(roots.contains(&&entry).then(|| with(Vec::new())));
    }
    all
}

/// The Bicep file that a `.bicepparam` file is for.
pub fn template_of(files: &Files, path: &str) -> Option<String> {
    let program = files.open(path).ok()?.bicep().ok()?;
    program
        .using()
        .filter(|template| template.ends_with(".bicep"))
        .map(|template| files::join(folder_of(path), template))
}

/// Those beside the entry, or among `neighbours`, of an environment that was given none.
pub fn unused_values_files(files: &Files, environment: &Environment, neighbours: &[String]) -> Vec<String> {
    let beside = if neighbours.is_empty() { files.list(environment.folder()) } else { neighbours.to_vec() };
    let is_for_it =
        |other: &Environment| other.entry == environment.entry || other.entry == environment.folder();
    let others = environments(files, &beside, false).into_iter().filter(is_for_it);
    others.flat_map(|other| other.values_files).filter(|_| environment.values_files.is_empty()).collect()
}

fn units(files: &Files, paths: &[String]) -> BTreeMap<String, Unit> {
    let mut units: BTreeMap<String, Unit> = BTreeMap::new();
    for path in paths {
        let (entry, calls) = if path.ends_with(".bicep") {
            (path.as_str(), bicep::called_files(files, path))
        } else if terraform::is_code(path.trim_end_matches(".json")) {
            (folder_of(path), terraform::called_folders(files, path))
        } else {
            continue;
        };
        let unit = units.entry(entry.to_owned()).or_default();
        unit.names_a_policy |= files.open(path).is_ok_and(|loaded| names_a_policy(&loaded));
        unit.calls.extend(calls);
    }
    units
}

/// Itself, and all that it calls, however indirectly.
fn reached_from<'a>(entry: &'a String, units: &'a BTreeMap<String, Unit>) -> BTreeSet<&'a String> {
    let (mut reached, mut open) = (BTreeSet::new(), vec![entry]);
    while let Some(next) = open.pop() {
        if reached.insert(next) {
            open.extend(units.get(next).into_iter().flat_map(|unit| &unit.calls));
        }
    }
    reached
}

/// A module outside the tree may hold one too.
fn leads_to_policy(entry: &String, units: &BTreeMap<String, Unit>) -> bool {
    reached_from(entry, units)
        .into_iter()
        .any(|reached| units.get(reached).is_none_or(|unit| unit.names_a_policy))
}

fn roots<'a>(leading: &BTreeSet<&'a String>, units: &'a BTreeMap<String, Unit>) -> Vec<&'a String> {
    let called: BTreeSet<&String> = units.values().flat_map(|unit| &unit.calls).collect();
    let mut roots: Vec<&String> = leading.iter().copied().filter(|entry| !called.contains(entry)).collect();
    let mut reached: BTreeSet<&String> = roots.iter().flat_map(|root| reached_from(root, units)).collect();
    // What is left calls itself in a circle, which reading it will tell.
    for entry in leading {
        if !reached.contains(entry) {
            roots.push(entry);
            reached.extend(reached_from(entry, units));
        }
    }
    roots
}

/// The names of the variables or parameters of each root.
struct Inputs<'a> {
    files: &'a Files,
    known: BTreeMap<String, BTreeSet<String>>,
}

impl Inputs<'_> {
    /// How many of `names` it declares.
    fn declared(&mut self, root: &str, names: &[String]) -> usize {
        let read = || -> BTreeSet<String> {
            if root.ends_with(".bicep") {
                let program = self.files.open(root).and_then(|loaded| loaded.bicep());
                return program
                    .iter()
                    .flat_map(|program| program.parameters())
                    .map(|parameter| parameter.name.to_lowercase())
                    .collect();
            }
            let paths = self.files.list(root).into_iter().filter(|path| terraform::is_code(path));
            let bodies: Vec<_> = paths.filter_map(|path| self.files.open(&path).ok()?.hcl().ok()).collect();
            bodies
                .iter()
                .flat_map(|body| body.blocks_of("variable"))
                .map(|variable| variable.label(0).to_lowercase())
                .collect()
        };
        let own = self.known.entry(root.to_owned()).or_insert_with(read);
        names.iter().filter(|name| own.contains(&name.to_lowercase())).count()
    }
}

/// The module that it lies in or under. Failing that, the nearest roots that declare most of what it sets.
fn terraform_owners(
    path: &str,
    roots: &[&String],
    units: &BTreeMap<String, Unit>,
    inputs: &mut Inputs,
) -> Vec<String> {
    if terraform::is_automatic(path) && units.contains_key(folder_of(path)) {
        return Vec::new();
    }
    let around = units.keys().filter(|folder| is_within(path, folder)).max_by_key(|folder| folder.len());
    let candidates: Vec<&String> = roots
        .iter()
        .copied()
        .filter(|root| !root.ends_with(".bicep") && around.is_none_or(|around| around == *root))
        .collect();
    if candidates.is_empty() {
        return Vec::new();
    }
    match inputs.files.open(path).and_then(|loaded| terraform::names_in(&loaded)) {
        Ok(names) => nearest(
            path,
            candidates.into_iter().filter(|root| 2 * inputs.declared(root, &names) >= names.len()),
        ),
        // Reading the environment will say what is wrong with it.
        Err(_) => Vec::from_iter(around.cloned()),
    }
}

/// The nearest roots that declare all that a JSON parameters file sets.
fn bicep_owners(path: &str, roots: &[&String], inputs: &mut Inputs) -> Vec<String> {
    let candidates: Vec<&String> = roots.iter().copied().filter(|root| root.ends_with(".bicep")).collect();
    if candidates.is_empty() || !path.ends_with(".json") {
        return Vec::new();
    }
    let loaded = inputs.files.open(path).ok().filter(|loaded| {
        loaded.file.text.contains("\"parameters\"") && !loaded.file.text.contains("deploymentTemplate")
    });
    let names = loaded.and_then(|loaded| bicep::names_in(&loaded).ok()).unwrap_or_default();
    let mut owners = nearest(
        path,
        candidates
            .into_iter()
            .filter(|root| !names.is_empty() && inputs.declared(root, &names) == names.len()),
    );
    let stem = |path: &str| name_of(path).split('.').next().unwrap_or_default().to_owned();
    if owners.iter().any(|owner| stem(owner) == stem(path)) {
        owners.retain(|owner| stem(owner) == stem(path));
    }
    owners
}

fn nearest<'a>(path: &str, roots: impl Iterator<Item = &'a String>) -> Vec<String> {
    let nearness =
        |root: &String| root.split('/').zip(path.split('/')).take_while(|(one, other)| one == other).count();
    let roots: Vec<&String> = roots.collect();
    let best = roots.iter().map(|root| nearness(root)).max();
    roots.into_iter().filter(|root| Some(nearness(root)) == best).cloned().collect()
}
