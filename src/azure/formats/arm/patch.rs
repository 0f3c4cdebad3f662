//! Writes an edited setting back into the file that it came from, changing as little as it can.
//!
//! Every edit can be written where the setting has it, replacing any expression there. Where the value comes
//! from a parameter or variable, the edit is then tried at that source instead, and kept if reading the file
//! again gives the wanted setting and leaves every other resource as it was.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::find::{Candidate, Found, Resource};
use super::template::{in_template, outside_template};
use super::write::{Writer, respelt};
use super::{PARAMETERS_FILE, POLICY_FILE, Source, read};
use crate::azure::{Field, Setting};
use crate::finding::unresolved::{self, Unresolved};
use crate::source::json::splice::{self, Member, Splice};
use crate::source::json::{self, Location, Node};
use crate::source::rewrite::ID_KEY;
use crate::words::quoted;

pub struct Patched {
    pub source: Source,
    pub notes: Vec<String>,
}

/// Ways to make one edit, from the setting's own text to the deepest source.
struct Change {
    ways: Vec<Splice>,
    chosen: usize,
}

impl Source {
    pub fn patched(&self, wanted: &Setting) -> Result<Patched, String> {
        let found = self.find()?;
        let candidate = found.settings.get(self.setting).ok_or("The setting is not in its file.")?;
        let original = read::setting(candidate).setting;
        require_no_copied_stand_in(&original, wanted)?;
        let (before, after) = (tree(&original, &candidate.node), tree(wanted, &candidate.node));
        let mut notes = left_out(&original, wanted, &candidate.node);
        let mut differ = Differ { source: self, candidate, target: &original.target.id, edits: Vec::new() };
        differ.compare(Some(&before), &after, &candidate.node, &[]);
        let mut edits = differ.edits;
        if edits.is_empty() {
            return Ok(Patched { source: self.clone(), notes });
        }

        let (goal, surroundings) = (plain(&after), surroundings(&found, self.setting));
        let works = |edits: &[Change]| {
            self.applied(edits).find().is_ok_and(|again| {
                let setting = again
                    .settings
                    .get(self.setting)
                    .map(|candidate| plain(&tree(&read::setting(candidate).setting, &candidate.node)));
                setting.as_ref() == Some(&goal) && self::surroundings(&again, self.setting) == surroundings
            })
        };
        if !works(&edits) {
            return Err(
                "These edits cannot be written into the opened file without changing something else. \
                        Export a new template instead."
                    .to_owned(),
            );
        }
        let shared = shared_locations(&found, self.setting);
        for edit in &mut edits {
            let own = edit.ways.remove(0);
            edit.ways.retain(|way| !shared.contains(&way.at));
            edit.ways.insert(0, own);
        }
        let movable: Vec<usize> = (0..edits.len()).filter(|index| edits[*index].ways.len() > 1).collect();
        deepen(&mut edits, &movable, &works);
        // An edit inside a value that is being replaced whole is already made.
        let replaced: Vec<Splice> = edits.iter().map(|edit| edit.ways[edit.chosen].clone()).collect();
        for edit in &mut edits {
            edit.chosen = edit.ways.iter().position(|way| replaced.contains(way)).unwrap_or(edit.chosen);
            notes.extend(self.note_on(edit).filter(|note| !notes.contains(note)));
        }
        Ok(Patched { source: self.applied(&edits), notes })
    }

    fn file(&self, index: usize) -> &str {
        if index == POLICY_FILE { &self.text } else { self.parameters.as_deref().unwrap_or_default() }
    }

    fn applied(&self, edits: &[Change]) -> Self {
        let splices: Vec<&Splice> = edits.iter().map(|edit| &edit.ways[edit.chosen]).collect();
        let parameters =
            self.parameters.as_ref().map(|text| splice::apply(text, PARAMETERS_FILE, &splices).into());
        Self { text: splice::apply(&self.text, POLICY_FILE, &splices).into(), parameters, ..self.clone() }
    }

    fn note_on(&self, edit: &Change) -> Option<String> {
        let written =
            |way: &Splice| self.file(way.at.file)[way.at.range.clone()].trim_matches('"').to_owned();
        let (first, chosen) = (&edit.ways[0], &edit.ways[edit.chosen]);
        let place = self
            .line_of(&chosen.at)
            .map_or("in the parameters file".to_owned(), |line| format!("on line {line}"));
        let is_expression = self.file(chosen.at.file)[chosen.at.range.clone()].starts_with("\"[");
        if is_expression {
            Some(format!(
                "The expression {} {place} was replaced by its new value.",
                quoted(&written(chosen))
            ))
        } else {
            (edit.chosen > 0)
                .then(|| format!("{} was changed at its source, {place}.", quoted(&written(first))))
        }
    }
}

/// Moves each of `which` to the deepest way that works. Each try reads the whole file, so all are tried at once,
/// and a group is halved only if it fails.
fn deepen(edits: &mut [Change], which: &[usize], works: &dyn Fn(&[Change]) -> bool) {
    for index in which {
        edits[*index].chosen = edits[*index].ways.len() - 1;
    }
    match *which {
        [] => {}
        [only] => {
            while edits[only].chosen > 0 && !works(edits) {
                edits[only].chosen -= 1;
            }
        }
        _ if works(edits) => {}
        _ => {
            which.iter().for_each(|index| edits[*index].chosen = 0);
            let (first, second) = which.split_at(which.len() / 2);
            deepen(edits, first, works);
            deepen(edits, second, works);
        }
    }
}

/// What the other settings plainly take their values from, so that an edit there need not even be tried.
fn shared_locations(found: &Found, except: usize) -> HashSet<Location> {
    let others =
        found.settings.iter().enumerate().filter(|(index, other)| *index != except && other.in_template);
    let mut open: Vec<&Node> = others.map(|(_, other)| &other.node).collect();
    let mut shared = HashSet::new();
    while let Some(node) = open.pop() {
        if !node.via.is_empty() {
            shared.extend(node.via.iter().chain(&node.literal).cloned());
        }
        open.extend(node.children());
    }
    shared
}

/// A stand-in keeps its expression only where the file has it already.
pub fn require_no_copied_stand_in(original: &Setting, wanted: &Setting) -> Result<(), String> {
    let helpers = |setting: &Setting| -> Vec<_> {
        let helpers = setting.profiles.iter().filter(|profile| profile.is_helper());
        helpers.map(|helper| (helper.id, helper.schedule.clone())).collect()
    };
    let has_new_helpers = helpers(original) != helpers(wanted);
    let would_be_written = |entry: &&Unresolved| {
        let is_copied = entry.place.item != 0 && !unresolved::is_open(&original.unresolved, &entry.place);
        is_copied || (has_new_helpers && entry.place.field.is_any(&Field::OF_SCHEDULE))
    };
    unresolved::require_none(wanted.unresolved.iter().filter(would_be_written))
}

/// The setting in the shape that its file has.
fn tree(setting: &Setting, node: &Node) -> Value {
    let writer = Writer { setting, faithful: true };
    let mut tree = writer.envelope();
    match (node.get("properties"), writer.properties()) {
        _ if node.is_list() => return writer.profiles(),
        _ if node.get("capacity").is_some() && setting.profiles.len() == 1 => {
            return writer.profiles()[0].take();
        }
        _ if node.get("capacity").is_some() => return writer.profiles(),
        _ if holds_only_profiles(node) => return serde_json::json!({ "profiles": writer.profiles() }),
        (Some(_), properties) => tree["properties"] = properties,
        (None, properties) => {
            properties.as_object().into_iter().flatten().for_each(|(key, value)| tree[key] = value.clone())
        }
    }
    tree
}

fn holds_only_profiles(node: &Node) -> bool {
    node.is_list()
        || node.get("capacity").is_some()
        || (node.entries().len() == 1 && node.get("profiles").is_some())
}

/// Without the ids, which reading hands out afresh.
fn plain(tree: &Value) -> Value {
    respelt(tree, &mut str::to_owned)
}

fn surroundings(found: &Found, except: usize) -> Vec<Value> {
    let settings = found
        .settings
        .iter()
        .enumerate()
        .filter(|(index, candidate)| *index != except && candidate.in_template);
    settings
        .map(|(_, candidate)| candidate.node.to_value())
        .chain(found.others.iter().map(Resource::own))
        .collect()
}

/// Edits that the opened file has no place for.
pub(super) fn left_out(original: &Setting, wanted: &Setting, node: &Node) -> Vec<String> {
    let own = |setting: &Setting| {
        let crate::azure::Target { partitions, declared, capacity, queue, sku, .. } = setting.target.clone();
        (partitions, declared, capacity, queue, sku, setting.manual)
    };
    let rest = |setting: &Setting| Setting {
        profiles: Vec::new(),
        unresolved: Vec::new(),
        editing: Default::default(),
        ..setting.clone()
    };
    let note = if holds_only_profiles(node) && rest(original) != rest(wanted) {
        "This file holds only profiles, so the other edits are not in it. A new template has them all."
    } else if own(original) != own(wanted) {
        "Only the autoscale setting is rewritten. Changes to the scaled resource itself (size, tier, partitions, queue, \
         whether it is deployed) are not in this file. A new template has them."
    } else {
        return Vec::new();
    };
    vec![note.to_owned()]
}

struct Differ<'a> {
    source: &'a Source,
    candidate: &'a Candidate,
    target: &'a str,
    edits: Vec<Change>,
}

impl Differ<'_> {
    /// `outer` are the ways to make any edit within `node` by replacing an expression that encloses it.
    fn compare(&mut self, before: Option<&Value>, after: &Value, node: &Node, outer: &[Splice]) {
        if before == Some(after) {
            return;
        }
        let mut ways = outer.to_vec();
        ways.extend(node.via.iter().map(|at| self.replacement(at, after)));
        let members = match (before, after) {
            (Some(Value::Object(before)), Value::Object(after)) if node.is_object() => {
                Some(self.object(before, after, node, &ways))
            }
            (Some(Value::Array(before)), Value::Array(after))
                if before.len() == node.items().len() && node.is_list() =>
            {
                Some(self.list(before, after, node, &ways))
            }
            _ => None,
        };
        let own = match &members {
            Some(members) if unchanged(members, node) => return,
            Some(members) => node
                .literal
                .as_ref()
                .and_then(|at| Splice::rearrange(self.source.file(at.file), node, members)),
            None => node.literal.as_ref().map(|at| self.replacement(at, after)),
        };
        ways.extend(own);
        if !ways.is_empty() {
            self.edits.push(Change { ways, chosen: 0 });
        }
    }

    fn object(
        &mut self,
        before: &Map<String, Value>,
        after: &Map<String, Value>,
        node: &Node,
        ways: &[Splice],
    ) -> Vec<Member> {
        let dropped =
            |key: &str| before.keys().any(|old| json::same_key(old, key) && !after.contains_key(old));
        let kept = (0..node.entries().len()).filter(|index| !dropped(&node.entries()[*index].key));
        let mut members: Vec<Member> = kept.map(Member::Kept).collect();
        for (key, value) in
            after.iter().filter(|(key, value)| *key != ID_KEY && before.get(*key) != Some(value))
        {
            match node.entry(key) {
                Some(entry) => self.compare(before.get(key), value, &entry.value, ways),
                // The name inside `properties` is optional, and only repeats the resource's.
                None if key == "name"
                    && after.contains_key("profiles")
                    && self.candidate.node.get("name").is_some() => {}
                None => members.push(Member::New(Some(key.clone()), self.spelt(value, POLICY_FILE))),
            }
        }
        members
    }

    fn list(&mut self, before: &[Value], after: &[Value], node: &Node, ways: &[Splice]) -> Vec<Member> {
        let mut free: Vec<usize> = (0..before.len()).collect();
        let mut members = Vec::new();
        for (position, value) in after.iter().enumerate() {
            let matches = |index: &usize| match value.get(ID_KEY) {
                Some(id) => before[*index].get(ID_KEY) == Some(id),
                None if before.len() == after.len() => *index == position,
                None => before[*index] == *value,
            };
            // A file may list days in any order, so its items need not line up with the model's.
            let in_step = |index: &usize| {
                value.is_object() || node.items()[*index].to_value() == before[*index] || before.len() == 1
            };
            members.push(
                match free.iter().position(|index| matches(index) && in_step(index)).map(|at| free.remove(at))
                {
                    Some(index) => {
                        self.compare(Some(&before[index]), value, &node.items()[index], ways);
                        Member::Kept(index)
                    }
                    None => Member::New(None, self.spelt(value, POLICY_FILE)),
                },
            );
        }
        members
    }

    /// A number stays a number and a string a string, as the file has them.
    fn replacement(&self, at: &Location, value: &Value) -> Splice {
        let text = self.source.file(at.file);
        let old = &text[at.range.clone()];
        let value = match value {
            Value::String(digits) if old.parse::<f64>().is_ok() => {
                digits.parse::<i64>().map_or(value.clone(), Value::from)
            }
            Value::Number(_) | Value::Bool(_) if old.starts_with('"') && !old.starts_with("\"[") => {
                value.to_string().into()
            }
            _ => value.clone(),
        };
        Splice::replace(text, at, &self.spelt(&value, at.file))
    }

    fn spelt(&self, value: &Value, file: usize) -> Value {
        let raw = &self.candidate.raw;
        let written_target =
            raw.get("properties").unwrap_or(raw).get("targetResourceUri").and_then(Node::str);
        respelt(value, &mut |text| match written_target {
            Some(written) if text == self.target => written.to_owned(),
            _ if self.candidate.in_template && file == POLICY_FILE => in_template(text, str::to_owned),
            _ => outside_template(text),
        })
    }
}

fn unchanged(members: &[Member], node: &Node) -> bool {
    members.len() == node.children().count()
        && members
            .iter()
            .enumerate()
            .all(|(at, member)| matches!(member, Member::Kept(index) if *index == at))
}
