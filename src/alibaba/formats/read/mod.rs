//! Reads task JSON and the replies of the Describe calls, in either API version, alone or together.

mod items;

use super::tasks::GROUP_ID;
use crate::alibaba::{Group, RuleKind, RuleRef, TaskAction};
use crate::finding::Id;
use crate::source::json::{Node, Notes, Origins};
use crate::{limits, words};

/// The name of a group that the input does not name.
pub const UNNAMED: &str = "scaling-group";

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Group,
    Rule,
    Alarm,
    Task,
    Notification,
}

/// The keys under which lists stand, what their items are, and the call that returns them.
const LISTS: [(&str, Sort, &str); 8] = [
    ("ScalingGroup", Sort::Group, ""),
    ("ScalingGroups", Sort::Group, "scaling groups"),
    ("ScalingRules", Sort::Rule, "scaling rules"),
    ("Alarms", Sort::Alarm, ""),
    ("AlarmList", Sort::Alarm, "event-triggered tasks"),
    ("ScheduledTasks", Sort::Task, "scheduled tasks"),
    ("NotificationConfigurations", Sort::Notification, ""),
    ("NotificationConfigurationModels", Sort::Notification, ""),
];

pub fn is_alibaba(document: &Node) -> bool {
    !items_in(document).is_empty() || LISTS.iter().any(|(key, ..)| document.get(key).is_some())
}

/// The keys that only one sort of item has, for an item that stands alone.
fn sort_of(node: &Node) -> Option<Sort> {
    let has = |keys: &[&str]| keys.iter().any(|key| node.get(key).is_some());
    let signs: [(&[&str], Sort); 5] = [
        (&["LaunchTime"], Sort::Task),
        (&["ScalingRuleName", "ScalingRuleType", "AdjustmentType"], Sort::Rule),
        (&["AlarmActions", "ComparisonOperator", "Expressions"], Sort::Alarm),
        (&["NotificationArn"], Sort::Notification),
        (&["MaxSize"], Sort::Group),
    ];
    signs.into_iter().find(|(keys, _)| has(keys)).map(|(_, sort)| sort)
}

fn listed(node: &Node) -> &[Node] {
    match node.entries() {
        [wrapped] if wrapped.value.is_list() => wrapped.value.items(),
        _ if node.is_list() => node.items(),
        _ => std::slice::from_ref(node),
    }
}

fn items_in(document: &Node) -> Vec<(Sort, &Node)> {
    // The SDKs put a reply under `body`.
    let document = document.get("body").unwrap_or(document);
    if let Some(sort) = sort_of(document) {
        return vec![(sort, document)];
    }
    let lists = LISTS.iter().filter_map(|(key, sort, _)| Some((*sort, listed(document.get(key)?))));
    let own = lists.flat_map(|(sort, items)| items.iter().map(move |item| (sort, item)));
    own.chain(document.items().iter().flat_map(items_in)).collect()
}

fn text<'a>(node: &'a Node, key: &str) -> &'a str {
    node.get(key).and_then(Node::str).unwrap_or_default()
}

/// One group for each group id in the documents, each with where its fields stand.
pub fn read(documents: &[Node]) -> Result<Vec<(Group, Origins)>, String> {
    let mut items: Vec<(Sort, &Node)> = documents.iter().flat_map(items_in).collect();
    if items.len() > 4 * limits::ITEMS {
        return Err(format!(
            "The input holds more than {} rules and tasks. Describe one scaling group at a time.",
            4 * limits::ITEMS
        ));
    }
    // The same page pasted twice is one page.
    let mut seen = Vec::new();
    items.retain(|(_, node)| {
        let id = ["ScalingRuleId", "AlarmTaskId", "ScheduledTaskId"].map(|key| text(node, key)).concat();
        let is_new = id.is_empty() || !seen.contains(&id);
        seen.push(id);
        is_new
    });
    let group_of = |node: &Node| {
        let rule = items.iter().find(|(_, rule)| {
            Some(text(rule, "ScalingRuleAri")) == node.get("ScheduledAction").and_then(Node::str)
        });
        Some(text(rule.map_or(node, |(_, rule)| rule), "ScalingGroupId"))
            .filter(|id| *id != GROUP_ID)
            .unwrap_or_default()
            .to_owned()
    };
    let mut ids: Vec<String> = Vec::new();
    for id in items.iter().map(|(_, node)| group_of(node)).filter(|id| !id.is_empty()) {
        ids.extend((!ids.contains(&id)).then_some(id));
    }
    ids.extend(ids.is_empty().then(String::new));
    let all_documents =
        || documents.iter().flat_map(|it| if it.is_list() { it.items() } else { std::slice::from_ref(it) });
    let groups = ids.iter().map(|id| {
        let notes = Notes::default();
        let own: Vec<(Sort, &Node)> = items
            .iter()
            .copied()
            .filter(|(_, node)| [id.as_str(), ""].contains(&group_of(node).as_str()))
            .collect();
        let mut group = assemble(id, &own, &notes);
        for document in all_documents() {
            let disabled = document.get("DisabledAlarms").map_or(&[][..], Node::items);
            group.alarms.iter_mut().for_each(|alarm| {
                alarm.enabled &= !disabled.iter().any(|name| name.str() == Some(&alarm.name))
            });
            group.active &= document.get("InactiveGroup").and_then(Node::boolean) != Some(true);
        }
        note_pages(all_documents(), &items, &notes);
        group.unresolved = notes.unresolved.into_inner();
        (group, notes.origins.into_inner())
    });
    Ok(groups.collect())
}

fn note_pages<'a>(documents: impl Iterator<Item = &'a Node> + Clone, items: &[(Sort, &Node)], notes: &Notes) {
    for (key, sort, what) in LISTS.iter().filter(|(.., what)| !what.is_empty()) {
        let total = documents
            .clone()
            .filter(|it| it.get(key).is_some())
            .filter_map(|it| it.get("TotalCount")?.integer())
            .max()
            .unwrap_or(0);
        let present = items.iter().filter(|(other, _)| other == sort).count() as i64;
        if present < total {
            notes.missing_part(format!("This is one page of several: it holds {present} of {total} {what}. Describe them again with --pager."));
        }
    }
}

fn assemble(id: &str, all: &[(Sort, &Node)], notes: &Notes) -> Group {
    let of =
        |sort| all.iter().filter(move |(other, _)| *other == sort).map(|(_, node)| *node).take(limits::ITEMS);
    let region = all.iter().map(|(_, node)| text(node, "RegionId")).find(|region| !region.is_empty());
    let region =
        region.or_else(|| of(Sort::Rule).find_map(|rule| text(rule, "ScalingRuleAri").split(':').nth(3)));
    let mut group =
        Group { id: id.to_owned(), region: region.unwrap_or_default().to_owned(), ..Group::new(UNNAMED) };
    match of(Sort::Group).next() {
        Some(node) => items::group(node, &mut group, notes),
        None => {
            // A rule in a reply repeats its group's bounds.
            let size = |key| of(Sort::Rule).find_map(|rule| rule.get(key)?.integer());
            (group.minimum, group.maximum) = (size("MinSize").unwrap_or(1), size("MaxSize").unwrap_or(20));
            let assumed = format!("{} to {} instances and a cooldown of 5 min", group.minimum, group.maximum);
            notes.missing_part(format!("The scaling group is not in the input, so {assumed} are assumed. Add the reply of DescribeScalingGroups."));
        }
    }
    let mut references: Vec<(String, Id)> = Vec::new();
    for node in of(Sort::Rule) {
        let rule = items::rule(node, group.next_id(), notes);
        let names = [text(node, "ScalingRuleAri"), text(node, "ScalingRuleId"), &rule.name];
        references
            .extend(names.into_iter().filter(|name| !name.is_empty()).map(|name| (name.to_owned(), rule.id)));
        group.rules.push(rule);
    }
    let link = |reference: &mut RuleRef| {
        let RuleRef::Absent(text) = &*reference else { return };
        let found = references
            .iter()
            .find(|(name, _)| name == text || text.ends_with(&format!("scalingrule/{name}")));
        *reference = found.map_or(reference.clone(), |(_, id)| RuleRef::Rule(*id));
    };
    for node in of(Sort::Alarm) {
        if text(node, "MetricType").eq_ignore_ascii_case("hybrid") {
            notes.missing_part(format!("The task {} watches a hybrid metric, which cannot be created by this API, so it is left out.", words::quoted(text(node, "Name"))));
            continue;
        }
        let mut alarm = items::alarm(node, group.next_id(), notes);
        alarm.rules.iter_mut().for_each(link);
        // The service generates the alarms of a target tracking rule, so they fold into it.
        let generator = group
            .rules
            .iter_mut()
            .find(|rule| alarm.name.starts_with("TargetTracking") && alarm.rules == [RuleRef::Rule(rule.id)]);
        match generator.map(|rule| &mut rule.kind) {
            Some(RuleKind::Tracking(tracking)) => {
                alarm.conditions.iter().for_each(|it| items::observe(tracking, it))
            }
            Some(RuleKind::Kept(_)) => {}
            _ => group.alarms.push(alarm),
        }
    }
    for node in of(Sort::Task) {
        let mut task = items::task(node, group.next_id(), notes);
        if let TaskAction::Run(rule) = &mut task.action {
            link(rule);
        }
        group.tasks.push(task);
    }
    for node in of(Sort::Notification) {
        group.notifications.push(items::notification(node, group.next_id(), notes));
    }
    if group.rules.is_empty() && group.alarms.is_empty() && !id.is_empty() {
        notes.missing_part("The input holds no scaling rule and no event-triggered task. Add the replies of DescribeScalingRules and DescribeAlarms.".to_owned());
    } else if group.alarms.is_empty()
        && group.tasks.is_empty()
        && !id.is_empty()
        && group.rules.iter().all(|rule| rule.tracking().is_none())
    {
        notes.missing_part("The input holds rules and no task that runs them. Add the replies of DescribeAlarms and DescribeScheduledTasks.".to_owned());
    }
    group
}

#[cfg(test)]
mod tests;
