//! Tells what else a change to the files would change: other environments, and other resources of the same one.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::deployment::Deployment;
use super::environments::Environments;
use super::language;
use super::units::Units;
use crate::design::Origin;
use crate::source::files::{Files, folder_of, is_within, join};
use crate::source::rewrite::plain;
use crate::source::{Environment, Scrutiny};
use crate::words;

pub struct Surroundings<'a> {
    origin: &'a Origin,
    /// The other environments that read any of its files, each with the paths of those.
    others: Vec<(Environment, Vec<String>)>,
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
        let with_shared_paths = |other: Environment| {
            let needed = language::evaluate(files, &other, Scrutiny::default()).ok()?.files;
            let needed: Vec<String> = needed.into_iter().map(|id| files.get(id).path.clone()).collect();
            let is_near =
                needed.iter().chain(&other.values_files).any(|path| own_folders.contains(folder_of(path)));
            let shared = needed.into_iter().filter(|path| origin.paths.contains(path)).collect();
            is_near.then_some((other, shared))
        };
        let all = Environments::among(files, &units, &paths).all;
        Self {
            origin,
            others: all.into_iter().filter(|other| !is_itself(other)).filter_map(with_shared_paths).collect(),
        }
    }

    pub fn sharers(&self) -> Vec<(String, Vec<String>)> {
        self.others
            .iter()
            .filter(|(_, paths)| !paths.is_empty())
            .map(|(other, paths)| (other.label(), paths.clone()))
            .collect()
    }

    /// By name. `own` is the environment as it is read now, and `address` that of the policy that is being edited.
    pub fn reached(&self, own: &Environment, address: &str, before: &Files, after: &Files) -> Vec<String> {
        let has_changed = |path: &String| {
            let [old, new] =
                [before, after].map(|files| files.open(path).ok().map(|loaded| loaded.file.text.clone()));
            old != new
        };
        let differs = |other: &Environment| deployed(before, other, false) != deployed(after, other, false);
        let mut reached: Vec<String> =
            self.others.iter().filter(|(other, _)| differs(other)).map(|(other, _)| other.label()).collect();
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

/// All that an environment deploys, by address. A policy comes with its name.
fn deployed(
    files: &Files,
    environment: &Environment,
    is_switched_on: bool,
) -> BTreeMap<String, (Option<String>, Value)> {
    let scrutiny = Scrutiny { has_others: true, is_switched_on, ..Scrutiny::default() };
    let Ok(deployment) = Deployment::read(files, environment, scrutiny) else { return BTreeMap::new() };
    let policies =
        deployment.declarations.iter().map(|own| (&own.address, Some(own.policy.name()), &own.node));
    let others = deployment.evaluation.others.iter().map(|(address, node)| (address, None, node));
    policies.chain(others).map(|(address, name, node)| (address.clone(), (name, plain(node)))).collect()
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
