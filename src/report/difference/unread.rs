//! What has changed among the places that could not be read.

use std::collections::{BTreeSet, HashMap};

use super::{Checkout, Difference};
use crate::edit::outline::Change;
use crate::project::Opened;
use crate::project::coverage::{Facts, Hindrance, Unread, is_source, speaks_of_scaling};
use crate::source::files::folder_of;
use crate::words::without_addresses;

pub struct UnreadChange {
    /// As the new side has it, unless it is gone.
    pub place: Unread,
    /// Its arguments that differ. There may be none to show.
    pub changes: Vec<Change>,
}

/// What tells a place from the others, when its line has changed.
fn identity(unread: &Unread) -> (&[String], String) {
    let what = match &unread.reason {
        Hindrance::Call { address, .. } => address.clone(),
        Hindrance::Fault { .. } => unread.at.path.clone(),
        Hindrance::Unmodelled(kind) => format!("{} {kind:?}", unread.at.path),
        Hindrance::OtherCallers => String::new(),
    };
    (&unread.environments, what)
}

pub fn changes(old: &Checkout, new: &Checkout, differences: &[Difference]) -> Vec<UnreadChange> {
    let mut before: HashMap<_, &Unread> =
        old.unread.iter().map(|unread| (identity(unread), unread)).collect();
    let mut pairs: Vec<(Option<&Unread>, Option<&Unread>)> =
        new.unread.iter().map(|now| (before.remove(&identity(now)), Some(now))).collect();
    pairs.extend(
        old.unread.iter().filter(|was| before.contains_key(&identity(was))).map(|was| (Some(was), None)),
    );
    let mut all: Vec<UnreadChange> = Vec::new();
    for (was, now) in pairs {
        let Some(place) = now.or(was) else { continue };
        let changes = match (was, now) {
            (Some(was), Some(now)) if was.facts == now.facts && was.digest == now.digest => continue,
            (Some(was), Some(now)) => between(&was.facts, &now.facts),
            // Of a call that comes or goes, only what speaks of scaling is worth a row.
            _ => {
                let [was, now] =
                    [was, now].map(|side| side.map(|unread| unread.facts.clone()).unwrap_or_default());
                between(&was, &now)
                    .into_iter()
                    .filter(|change| speaks_of_scaling(&change.what) || is_source(&change.what))
                    .collect()
            }
        };
        // A library that came, went or differs with its defaults is listed among the settings.
        let is_listed =
            || differences.iter().any(|difference| folder_of(&difference.path) == folder_of(&place.at.path));
        if place.reason == Hindrance::OtherCallers && (was.is_none() || now.is_none() || is_listed()) {
            continue;
        }
        match all.iter_mut().find(|other| other.place.at == place.at && other.changes == changes) {
            Some(other) => other.place.environments.extend(place.environments.iter().cloned()),
            None => all.push(UnreadChange { place: place.clone(), changes }),
        }
    }
    all
}

/// A policy that reads the same may still differ, by a secret or by what only a deployment knows.
pub fn behind(old: &Opened, new: &Opened) -> Vec<Change> {
    let changed =
        new.behind.iter().filter(|(name, digest)| old.behind.get(*name).is_some_and(|was| was != *digest));
    let change = |(name, _)| Change {
        what: format!("what decides {name}"),
        before: "not shown".to_owned(),
        after: "changed".to_owned(),
    };
    changed.map(change).collect()
}

/// An unread module cannot say which of its arguments are secret, so text that may be one is not shown.
fn may_be_secret(name: &str, value: &str) -> bool {
    let name = name.to_lowercase();
    let is_named = ["pass", "pwd", "secret", "token", "key", "credential", "connection", "cert"]
        .iter()
        .any(|word| name.contains(word));
    let is_plain =
        value.parse::<bool>().is_ok() || value.parse::<f64>().is_ok_and(|number| number.abs() < 1e4);
    let is_opaque = value.contains('=') || value.split([' ', '/', '.', '_']).any(|word| word.len() >= 32);
    !is_plain && (is_named || (is_opaque && !crate::source::symbol::is_in(value)))
}

pub fn between(before: &Facts, after: &Facts) -> Vec<Change> {
    let names: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
    let shown = |facts: &Facts, name: &String| match facts.get(name) {
        // A module's source is kept without its credentials.
        Some(source) if is_source(name) => source.clone(),
        Some(value) if may_be_secret(name, value) => "not shown".to_owned(),
        Some(value) => without_addresses(value).replace('⟦', "‹").replace('⟧', "›"),
        None => "none".to_owned(),
    };
    let change =
        |name: &String| Change { what: name.clone(), before: shown(before, name), after: shown(after, name) };
    names.into_iter().filter(|name| before.get(*name) != after.get(*name)).map(change).collect()
}
