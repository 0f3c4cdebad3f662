//! Makes a document of each policy that was read, with the files that it needs and what it shares with others.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::reading::{Declaration, Reading, interest};
use super::{Configuration, Kept, KeptSharer};
use crate::design::Opened;
use crate::finding::Place;
use crate::finding::unresolved::Cause;
use crate::source::files::Files;
use crate::source::json::Node;
use crate::source::lineage::Mark;
use crate::source::rewrite::Sharer;
use crate::source::{Environment, terraform};
use crate::time::Minute;

const EXACT_WAY_IN: &str = "Some values cannot be worked out from the files. The exact way in is the output of \
    `terraform show -json`, for a plan or a state.";
const LONGEST_EXPRESSION: usize = 80;

/// The policies of `readings`. `peers` are further environments, which an edit may reach too.
pub fn opened(files: &Files, readings: &[Reading], peers: &[Reading], now: Minute) -> Vec<Opened> {
    let environments: Vec<Sharer> = readings.iter().chain(peers).map(as_sharer).collect();
    let mut all = Vec::new();
    for (reading, itself) in readings.iter().zip(&environments) {
        let policies =
            reading.declarations.iter().map(|declaration| (&declaration.address, &declaration.node));
        let resources = policies.chain(reading.evaluation.others.iter().map(|(name, node)| (name, node)));
        let resources: Vec<Sharer> = resources
            .map(|(name, node)| Sharer { name: name.clone(), is_environment: false, marks: node.marks() })
            .collect();
        for (declaration, own) in reading.declarations.iter().zip(&resources) {
            let others = environments.iter().filter(|other| other.name != itself.name);
            let others = others.chain(resources.iter().filter(|other| !std::ptr::eq(*other, own)));
            let configuration = Configuration {
                environment: reading.environment.clone(),
                address: declaration.address.clone(),
                is_switched_off: reading.is_switched_off,
                files: reading
                    .evaluation
                    .files
                    .iter()
                    .map(|id| files.get(*id))
                    .map(|loaded| (loaded.path.clone(), Kept::of(&loaded.path, &loaded.file)))
                    .collect(),
                sharers: others.filter_map(|other| kept_sharer(other, &own.marks, files)).collect(),
                origins: origins(declaration, files),
                remarks: Vec::new(),
                has_new_values: false,
            };
            all.push(one(reading, declaration, configuration, files, now));
        }
    }
    all
}

/// A plan or a state. It holds secrets, so nothing is kept of it but the policies.
pub fn from_shown_json(document: &Node, files: &Files, now: Minute) -> Result<Vec<Opened>, String> {
    let reading =
        Reading::evaluated(terraform::plan::evaluate(document, &interest()), &Environment::default())?;
    if reading.declarations.is_empty() {
        return Err("This plan or state holds no autoscale setting and no scaling group.".to_owned());
    }
    let opened = |declaration: Declaration| {
        let mut opened = Opened::new(declaration.name, declaration.policy, now).placed(
            &declaration.origins,
            files,
            Node::written,
        );
        opened.address = declaration.address;
        opened
    };
    Ok(reading.declarations.into_iter().map(opened).collect())
}

fn one(
    reading: &Reading,
    declaration: &Declaration,
    configuration: Configuration,
    files: &Files,
    now: Minute,
) -> Opened {
    let mut opened = Opened::new(declaration.name.clone(), declaration.policy.clone(), now).placed(
        &declaration.origins,
        files,
        Node::decided,
    );
    opened.address.clone_from(&declaration.address);
    opened.environment = reading.environment.label();
    opened.path = declaration.node.written().map_or_else(String::new, |at| files.get(at.file).path.clone());
    opened.remarks = reading.explanations();
    opened.remarks.extend(
        reading.evaluation.files.iter().filter_map(|id| files.get(*id).file.saved.as_ref()?.damage()),
    );
    let is_beyond_us = |cause: &Cause| match cause {
        Cause::Invalid { expected, .. } => expected.starts_with("an expression"),
        cause => matches!(cause, Cause::Deployment { .. }),
    };
    if !reading.environment.is_bicep()
        && declaration.policy.unresolved().iter().any(|entry| is_beyond_us(&entry.cause))
    {
        opened.remarks.push(EXACT_WAY_IN.to_owned());
    }
    opened.document.configuration = Some(Arc::new(configuration));
    opened
}

pub(super) fn as_sharer(reading: &Reading) -> Sharer {
    let policies = reading.declarations.iter().map(|declaration| &declaration.node);
    let nodes = policies.chain(reading.evaluation.others.iter().map(|(_, node)| node));
    Sharer {
        name: reading.environment.label(),
        is_environment: true,
        marks: nodes.flat_map(Node::marks).collect(),
    }
}

pub(super) fn kept_sharer(other: &Sharer, own: &HashSet<Mark>, files: &Files) -> Option<KeptSharer> {
    let shared = own
        .intersection(&other.marks)
        .map(|(file, offset, key)| (files.get(*file).path.clone(), *offset, key.clone()));
    let marks: Vec<_> = shared.collect::<BTreeSet<_>>().into_iter().collect();
    (!marks.is_empty()).then(|| KeptSharer {
        name: other.name.clone(),
        is_environment: other.is_environment,
        marks,
    })
}

pub(super) fn origins(declaration: &Declaration, files: &Files) -> Vec<(Place, String)> {
    let origin = |node: &Node| {
        let position = files.position(node.decided()?);
        let Some(used) = node.via.last() else { return Some(position) };
        let expression = files.text_at(used).split_whitespace().collect::<Vec<_>>().join(" ");
        let cut = if expression.len() > LONGEST_EXPRESSION { "…" } else { "" };
        Some(format!(
            "{}{cut}, {position}",
            &expression[..expression.floor_char_boundary(LONGEST_EXPRESSION)]
        ))
    };
    let fields = declaration.origins.iter().filter(|(place, _)| !place.field.as_str().is_empty());
    let mut all: Vec<(Place, String)> =
        fields.filter_map(|(place, node)| Some((place.clone(), origin(node)?))).collect();
    all.sort_by_key(|(place, _)| (place.ids(), place.field.to_string()));
    all
}
