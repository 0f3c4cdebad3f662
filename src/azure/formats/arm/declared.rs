//! Settings that any language has worked out into the shape of a template's resources, with what stands beside them.

use std::collections::HashMap;

use super::functions::symbolic as text_of;
use super::{FRAGMENT, read};
use crate::azure::symbolic::{self, GROUP};
use crate::azure::target::segments;
use crate::azure::{Rival, Setting};
use crate::source::Declared;
use crate::source::json::{Node, Origins};

/// The resources that settings may scale, by their type and name in lower case. A child resource, such as a queue,
/// is found under its parent's name.
#[derive(Default)]
pub struct Neighbours<'a>(HashMap<(String, String), &'a Node>);

impl<'a> Neighbours<'a> {
    fn of(targets: &'a [Declared]) -> Self {
        let mut all = HashMap::new();
        for target in targets {
            let name = target.node.get("name").and_then(text_of).unwrap_or_default().to_lowercase();
            let first = segments(&name).first().copied().unwrap_or_default().to_owned();
            all.entry((target.kind.to_lowercase(), first)).or_insert(&target.node);
        }
        Self(all)
    }

    pub fn find(&self, resource_type: &str, name: &str) -> Option<&'a Node> {
        self.0.get(&(resource_type.to_lowercase(), name.to_lowercase())).copied()
    }
}

/// One for each of `settings`. Each of `targets` has an ARM type for its kind.
pub fn read_declared(settings: &[Declared], targets: &[Declared]) -> Vec<(Setting, Origins)> {
    let neighbours = Neighbours::of(targets);
    let mut all: Vec<(Setting, Origins)> =
        settings.iter().map(|declared| read::setting(&declared.node, &neighbours)).collect();
    let claims: Vec<Option<String>> =
        settings.iter().zip(&all).map(|(declared, (setting, _))| claim(declared, setting)).collect();
    // Two names are enough for every setting of a target to find another than its own.
    let mut names: HashMap<&String, Vec<String>> = HashMap::new();
    for (claim, (setting, _)) in claims.iter().zip(&all) {
        let Some(known) = claim.as_ref().map(|claim| names.entry(claim).or_default()) else { continue };
        if known.len() < 2 && known.iter().all(|name| !name.eq_ignore_ascii_case(&setting.name)) {
            known.push(setting.name.clone());
        }
    }
    for ((claim, declared), (setting, _)) in claims.iter().zip(settings).zip(&mut all) {
        // One of the same name only replaces this setting.
        let rival = claim
            .as_ref()
            .and_then(|claim| names[claim].iter().find(|name| !name.eq_ignore_ascii_case(&setting.name)));
        setting.target.rival = rival.map(|name| Rival {
            name: symbolic::readable(name),
            target: setting.target.id.clone(),
            is_deployed: declared.kind != FRAGMENT,
        });
    }
    all
}

/// The resource that it scales. Settings under conditions that are not worked out may exclude each other, and so
/// claim nothing.
fn claim(declared: &Declared, setting: &Setting) -> Option<String> {
    let target = setting.target.identity().filter(|_| declared.doubt.is_none() && !setting.target.omitted)?;
    let destination = if setting.target.id.contains(GROUP) { &declared.destination } else { "" };
    Some(format!("{destination}{target}"))
}
