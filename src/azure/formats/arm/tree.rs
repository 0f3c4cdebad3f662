//! A setting in the shape that its file has, so that the two can be compared.

use serde_json::{Value, json};

use super::write::Writer;
use crate::azure::{Field, Setting, Target};
use crate::finding::unresolved::{self, Unresolved};
use crate::message::Remark;
use crate::source::json::Node;

/// The resource without what a file leaves out, and with the ids of its parts.
pub fn tree(setting: &Setting) -> Value {
    let writer = Writer { setting, faithful: true };
    let (mut tree, mut properties) = (writer.envelope(), writer.properties());
    // It is optional, and only repeats the resource's.
    properties.as_object_mut().map(|properties| properties.shift_remove("name"));
    tree["properties"] = properties;
    tree
}

/// A JSON file may hold no more than a list of profiles, or one profile.
fn is_profiles(node: &Node) -> bool {
    node.is_list() || node.get("capacity").is_some()
}

fn holds_only_profiles(node: &Node) -> bool {
    is_profiles(node) || (node.entries().len() == 1 && node.get("profiles").is_some())
}

/// A setting as JSON has it, in the shape of [`tree_like`].
pub fn as_rewritten(node: &Node) -> Node {
    if is_profiles(node) { Node::object([("profiles", node.clone())]) } else { node.clone() }
}

/// For JSON, which also comes as a reply or a fragment.
pub fn tree_like(node: &Node, setting: &Setting) -> Value {
    let writer = Writer { setting, faithful: true };
    if node.get("capacity").is_some() && setting.profiles.len() == 1 {
        return json!({ "profiles": writer.profiles()[0] });
    }
    if holds_only_profiles(node) {
        return json!({ "profiles": writer.profiles() });
    }
    if node.get("properties").is_none() {
        let parts = [writer.envelope(), writer.properties()];
        return parts
            .iter()
            .filter_map(Value::as_object)
            .flatten()
            .map(|(key, value)| (key, value.clone()))
            .collect();
    }
    let mut tree = tree(setting);
    if node.path(&["properties", "name"]).is_some() {
        tree["properties"]["name"] = setting.name.as_str().into();
        if node.get("name").is_none() {
            tree.as_object_mut().map(|members| members.shift_remove("name"));
        }
    }
    tree
}

/// Azure takes a rule's metric to be in the namespace of its resource's type, so a file need not say that.
pub fn without_usual_namespaces(setting: &Setting) -> Setting {
    let (mut plain, usual) = (setting.clone(), setting.target.resource_type());
    let rules = plain.profiles.iter_mut().flat_map(|profile| &mut profile.rules);
    for rule in rules.filter(|rule| rule.resource.is_empty() && rule.namespace.eq_ignore_ascii_case(&usual)) {
        rule.namespace.clear();
    }
    plain
}

/// Edits that the setting's own declaration has no place for.
pub fn left_out(original: &Setting, wanted: &Setting, node: &Node) -> Option<Remark> {
    let own = |setting: &Setting| {
        let Target { partitions, declared, capacity, queue, sku, .. } = setting.target.clone();
        (partitions, declared, capacity, queue, sku, setting.manual)
    };
    let rest = |setting: &Setting| Setting {
        profiles: Vec::new(),
        unresolved: Vec::new(),
        editing: Default::default(),
        ..setting.clone()
    };
    if holds_only_profiles(node) && rest(original) != rest(wanted) {
        return Some(Remark::OnlyProfiles);
    }
    (own(original) != own(wanted)).then_some(Remark::TargetLeftAlone)
}

/// A stand-in keeps its expression only where the file has it already.
pub fn require_no_copied_stand_in(original: &Setting, wanted: &Setting) -> Result<(), Box<Unresolved>> {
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
