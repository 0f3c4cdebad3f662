//! Tells what else a change to the files would change: other environments, and other resources of the same one.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde_json::{Value, json};

use super::deployment::Deployment;
use super::environments::Environments;
use super::language;
use super::units::Units;
use crate::design::Origin;
use crate::source::files::{Files, Loaded, folder_of, is_within, join};
use crate::source::rewrite::plain;
use crate::source::{Environment, Scrutiny};
use crate::words;

pub struct Surroundings<'a> {
    origin: &'a Origin,
    /// The other environments that read files near its own, each with the paths of all that it reads.
    others: Vec<(Environment, Vec<String>)>,
    /// Those that cannot be read, each with the paths of all the code that it seems to use.
    unreadable: Vec<(String, Vec<String>)>,
}

impl<'a> Surroundings<'a> {
    pub fn of(files: &Files, origin: &'a Origin) -> Self {
        let store = files.store();
        let whole = store.top().and_then(|top| store.walk(&top).ok());
        let paths = whole.or_else(|| store.walk(&folder_around(&origin.paths)).ok()).unwrap_or_default();
        let (own, units) = (&origin.environment, Units::among(files, &paths));
        let own_folders: BTreeSet<&str> = origin.paths.iter().map(|path| folder_of(path)).collect();
        let is_itself = |other: &Environment| {
            let is_same_entry = other.entry == own.entry || other.entry == own.folder();
            is_same_entry && other.values_files.last() == own.values_files.last()
        };
        let mut surroundings = Self { origin, others: Vec::new(), unreadable: Vec::new() };
        for other in
            Environments::among(files, &units, &paths).all.into_iter().filter(|other| !is_itself(other))
        {
            let evaluation = language::evaluate(files, &other, Scrutiny::default()).ok();
            if evaluation.as_ref().is_none_or(|evaluation| !evaluation.faults.is_empty()) {
                let reached =
                    units.reached_from(&other.entry).into_iter().filter_map(|entry| units.0.get(entry));
                surroundings
                    .unreadable
                    .push((other.label(), reached.flat_map(|unit| unit.paths.clone()).collect()));
            }
            let needed = evaluation.into_iter().flat_map(|evaluation| evaluation.files);
            let needed: Vec<String> = needed.map(|id| files.get(id).path.clone()).collect();
            let is_near = |path: &String| {
                own_folders.contains(folder_of(path))
                    || own_folders.contains(folder_of(&real_path(files, path)))
            };
            if needed.iter().chain(&other.values_files).any(is_near) {
                surroundings.others.push((other, needed));
            }
        }
        surroundings
    }

    pub fn sharers(&self) -> Vec<(String, Vec<String>)> {
        let all = self
            .others
            .iter()
            .map(|(other, paths)| (other.label(), paths))
            .chain(self.unreadable.iter().map(|(label, paths)| (label.clone(), paths)));
        let shared = |paths: &Vec<String>| {
            paths.iter().filter(|path| self.origin.paths.contains(path)).cloned().collect::<Vec<_>>()
        };
        all.map(|(label, paths)| (label, shared(paths))).filter(|(_, paths)| !paths.is_empty()).collect()
    }

    /// By name. `own` is the environment as it is read now, and `address` that of the policy that is being edited.
    pub fn reached(&self, own: &Environment, address: &str, before: &Files, after: &Files) -> Vec<String> {
        let has_changed = |path: &String| {
            let [old, new] =
                [before, after].map(|files| files.open(path).ok().map(|loaded| loaded.file.text.clone()));
            old != new
        };
        let after = &with_links_following(before, after, self.others.iter().flat_map(|(_, paths)| paths));
        let differs = |other: &Environment| deployed(before, other, false) != deployed(after, other, false);
        let mut reached: Vec<String> =
            self.others.iter().filter(|(other, _)| differs(other)).map(|(other, _)| other.label()).collect();
        let unreadable = self
            .unreadable
            .iter()
            .filter(|(label, paths)| !reached.contains(label) && paths.iter().any(has_changed));
        reached.extend(
            unreadable.map(|(label, _)| format!("{label}, which cannot be read")).collect::<Vec<_>>(),
        );
        // Those whose own files are not at hand can only be told by the files that they share.
        let absent = self.origin.kept.iter().flat_map(|kept| &kept.sharers);
        let absent = absent.filter(|(label, _)| self.others.iter().all(|(other, _)| other.label() != *label));
        reached.extend(
            absent.filter(|(_, paths)| paths.iter().any(has_changed)).map(|(label, _)| label.clone()),
        );
        let [old, new] = [before, after].map(|files| deployed(files, own, self.origin.is_switched_off));
        let addresses: BTreeSet<&String> =
            old.keys().chain(new.keys()).filter(|other| *other != address).collect();
        let title = |address: &String| match old.get(address).or(new.get(address)) {
            Some((Some(name), _)) => words::quoted(name),
            _ => address.clone(),
        };
        reached.extend(addresses.into_iter().filter(|other| old.get(*other) != new.get(*other)).map(title));
        reached
    }
}

fn real_path(files: &Files, path: &str) -> String {
    files
        .open(path)
        .ok()
        .and_then(|loaded| Some(loaded.file.saved.as_ref()?.path()))
        .unwrap_or(path.to_owned())
}

/// A file that is a link changes with the file that it leads to, and the other way round.
fn with_links_following<'a>(before: &Files, after: &Files, paths: impl Iterator<Item = &'a String>) -> Files {
    let is_changed =
        |new: &Rc<Loaded>| before.open(&new.path).is_ok_and(|old| old.file.text != new.file.text);
    let changed: Vec<Rc<Loaded>> = after.opened().into_iter().filter(is_changed).collect();
    paths.fold(after.clone(), |files, path| {
        let twin = changed
            .iter()
            .find(|new| new.path != *path && real_path(before, &new.path) == real_path(before, path));
        match twin.zip(files.open(path).ok()) {
            Some((new, own)) => files.with_text(own.id, &new.file.text),
            None => files,
        }
    })
}

/// All that an environment deploys, by address. A policy comes with its name.
fn deployed(
    files: &Files,
    environment: &Environment,
    is_switched_on: bool,
) -> BTreeMap<String, (Option<String>, Value)> {
    let scrutiny = Scrutiny { has_others: true, is_switched_on, ..Scrutiny::default() };
    let Ok(deployment) = Deployment::read(files, environment, scrutiny) else { return BTreeMap::new() };
    let policies = deployment.declarations.iter().map(|own| {
        let put_back = own.policy.alibaba().map(|group| &group.put_back_by_apply);
        (own.address.clone(), (Some(own.policy.name()), json!([plain(&own.node), put_back])))
    });
    let others =
        deployment.evaluation.others.iter().map(|(address, node)| (address.clone(), (None, plain(node))));
    policies.chain(others).collect()
}

/// The nearest one that holds them all.
fn folder_around(paths: &[String]) -> String {
    let own: Vec<&String> =
        paths.iter().filter(|path| !path.starts_with(crate::source::files::HOME)).collect();
    let mut folder = own.first().map_or("", |path| folder_of(path)).to_owned();
    while !own.iter().all(|path| is_within(path, &folder)) && folder.len() < 1000 {
        folder = join(&folder, "..");
    }
    folder
}
