//! Reads groups from a template, by giving its resources the shape of task JSON.

use super::evaluate::Template;
use super::*;
use crate::alibaba::Group;
use crate::alibaba::formats::read::GROUP_KEPT;
use crate::finding::unresolved::{Cause, Unresolved};
use crate::message::Gap;
use crate::source::json::{Entry, Kind, Node, Origins};
use crate::source::symbol;
use crate::source::terraform::names::with_key;

const SIZES: &str = "MinSize MaxSize DesiredCapacity DefaultCooldown";
/// The kinds of resource, the lists that they go into, and the keys of their names.
const LISTS: [(&str, &str, &str); 4] = [
    (GROUP, "ScalingGroups", "ScalingGroupName"),
    (RULE, "ScalingRules", "ScalingRuleName"),
    (ALARM, "Alarms", "Name"),
    (TASK, "ScheduledTasks", "ScheduledTaskName"),
];

struct Resource<'a> {
    label: &'a str,
    kind: &'a str,
    properties: Node,
    /// Why it is not sure to be deployed once.
    doubt: Option<Gap>,
}

impl Resource<'_> {
    /// The label of the resource that a property refers to, or else what the property says.
    fn target_of(&self, key: &str) -> Option<String> {
        let said = symbol::shown(self.properties.get(key)?)?;
        let label = said.strip_prefix('‹').and_then(|inner| inner.split(['.', '›']).next());
        Some(label.unwrap_or(&said).to_owned())
    }
}

pub fn is_template(root: &Node) -> bool {
    root.get("ROSTemplateFormatVersion").is_some()
}

/// `typed` are values for its parameters.
pub fn read(root: &Node, typed: &[(String, String)]) -> Result<Vec<(Group, Origins)>, String> {
    let template = Template::new(root, typed);
    let declared = root.member("Resources").map_or(&[][..], Node::entries);
    let all: Vec<Resource> = declared.iter().filter_map(|entry| resource(entry, &template)).collect();
    crate::alibaba::formats::read::require_few(all.len())?;
    let group_of = |own: &Resource| {
        let rule = || all.iter().find(|rule| Some(rule.label) == own.target_of("ScheduledAction").as_deref());
        let by_rule = || rule()?.target_of("ScalingGroupId");
        if own.kind == GROUP {
            own.label.to_owned()
        } else {
            own.target_of("ScalingGroupId").or_else(by_rule).unwrap_or_default()
        }
    };
    let mut groups: Vec<(String, Vec<&Resource>)> = Vec::new();
    for own in all.iter().filter(|own| LISTS.iter().any(|(kind, ..)| *kind == own.kind)) {
        let name = group_of(own);
        match groups.iter_mut().find(|(other, _)| *other == name) {
            Some((_, members)) => members.push(own),
            None => groups.push((name, vec![own])),
        }
    }
    groups.iter().map(|(name, members)| one_group(name, members, &all)).collect()
}

fn resource<'a>(entry: &'a Entry, template: &Template) -> Option<Resource<'a>> {
    let kind = entry.value.member("Type")?.str()?.strip_prefix(PREFIX)?;
    let condition = entry.value.member("Condition").and_then(Node::str);
    let count = entry.value.member("Count").map_or(Some(1), |count| template.value(count).integer());
    let holds = condition.map_or(Some(true), |name| template.condition(name));
    if holds == Some(false) || count == Some(0) {
        return None;
    }
    let source_name = condition.filter(|_| holds.is_none()).or((count != Some(1)).then_some("Count"));
    let doubt =
        source_name.map(|name| Gap::Doubtful { what: entry.key.clone(), source_name: name.to_owned() });
    Some(Resource {
        label: &entry.key,
        kind,
        properties: template.value(entry.value.member("Properties")?),
        doubt,
    })
}

fn one_group(name: &str, members: &[&Resource], all: &[Resource]) -> Result<(Group, Origins), String> {
    let list = |(kind, key, name_key): (&str, &'static str, &str)| {
        (key, Node::list(members.iter().filter(|own| own.kind == kind).map(|own| parameters(own, name_key))))
    };
    let inline = members.iter().find_map(|own| own.properties.get("NotificationConfigurations"));
    let is_off = |switch: &&Resource| {
        switch.kind == ALARM_SWITCH && switch.properties.get("Enable").and_then(Node::boolean) != Some(true)
    };
    let alarm_of = |switch: &Resource| {
        let alarm =
            members.iter().find(|alarm| Some(alarm.label) == switch.target_of("AlarmTaskId").as_deref())?;
        parameters(alarm, "Name").get("Name").cloned()
    };
    let more = [
        (
            "NotificationConfigurations",
            inline.filter(|list| list.is_list()).cloned().unwrap_or(Node::list([])),
        ),
        ("DisabledAlarms", Node::list(all.iter().filter(is_off).filter_map(alarm_of))),
    ];
    let document = Node::object(LISTS.map(list).into_iter().chain(more));
    let (mut group, origins) =
        crate::alibaba::formats::read(&[document])?.into_iter().next().ok_or("The group cannot be read.")?;
    if name.starts_with("asg-") {
        name.clone_into(&mut group.id);
    }
    for entry in &mut group.unresolved {
        if let Cause::Part { what: Gap::NoGroup { is_code, .. } } = &mut entry.cause {
            *is_code = true;
        }
    }
    group.unresolved.extend(members.iter().filter_map(|own| own.doubt.clone()).map(Unresolved::gap));
    Ok((group, origins))
}

/// One resource as an item of task JSON.
fn parameters(resource: &Resource, name_key: &str) -> Node {
    let is_among = |names: &str, key: &str| names.split_whitespace().any(|name| name == key);
    // A group has dozens of further properties, about its instances.
    let is_of_group = |key: &str| key == name_key || is_among(SIZES, key) || is_among(GROUP_KEPT, key);
    let parameter = |entry: &Entry| {
        let key = RENAMED
            .iter()
            .find(|(_, own)| *own == entry.key)
            .map_or(entry.key.as_str(), |(in_api, _)| in_api);
        let is_unknown = symbol::worst_cause(std::slice::from_ref(&entry.value), true).is_some()
            || symbol::is_in(&entry.value.to_value().to_string());
        // What only names something may be unknown.
        let is_needless = is_unknown
            && ([name_key, "Description"].contains(&key)
                || (resource.kind == GROUP && !is_among(SIZES, key)));
        let is_wanted = key != "ScalingGroupId" && (resource.kind != GROUP || is_of_group(key));
        (is_wanted && !is_needless && !entry.value.is_null())
            .then(|| Entry { key: key.to_owned(), ..entry.clone() })
    };
    let mut node = resource
        .properties
        .holding(Kind::Object(resource.properties.entries().iter().filter_map(parameter).collect()));
    if node.get(name_key).is_none() {
        node = with_key(&node, name_key, Node::text(resource.label));
    }
    if resource.kind == RULE {
        node = with_key(&node, "ScalingRuleAri", Node::text(format!("‹{}.ScalingRuleAri›", resource.label)));
    }
    node
}
