//! Reads task JSON and the replies of the Describe calls, in either API version, alone or together.

mod items;

pub(super) use items::GROUP_KEPT;

use super::tasks::GROUP_ID;
use crate::alibaba::{Field, Group, Live, RuleKind, RuleRef, TaskAction};
use crate::finding::{Id, Place};
use crate::limits;
use crate::message::{Gap, Guess};
use crate::source::json::{Node, Notes, Origins};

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
    require_few(items.len())?;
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
    let all_documents = || {
        documents.iter().flat_map(|document| {
            if document.is_list() { document.items() } else { std::slice::from_ref(document) }
        })
    };
    // Scheduled tasks are described for a whole region. One that runs none of these rules is another group's.
    let rule_count = items.iter().filter(|(sort, _)| *sort == Sort::Rule).count() as i64;
    let has_every_rule =
        total_count(all_documents(), "ScalingRules").is_some_and(|total| total <= rule_count);
    let is_foreign = |node: &Node| {
        has_every_rule && text(node, "ScheduledAction").starts_with("ari:") && group_of(node).is_empty()
    };
    let groups = ids.iter().map(|id| {
        let notes = Notes::default();
        let own: Vec<(Sort, &Node)> = items
            .iter()
            .copied()
            .filter(|(_, node)| [id.as_str(), ""].contains(&group_of(node).as_str()) && !is_foreign(node))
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
        for (_, task) in items.iter().filter(|(_, node)| is_foreign(node)) {
            notes.missing_part(Gap::TaskOfOtherGroup(text(task, "ScheduledTaskName").to_owned()));
        }
        group.unresolved = notes.unresolved.into_inner();
        (group, notes.origins.into_inner())
    });
    Ok(groups.collect())
}

pub(super) fn require_few(items: usize) -> Result<(), String> {
    let most = 4 * limits::ITEMS;
    match items > most {
        true => Err(format!(
            "The input holds more than {most} rules and tasks. Describe one scaling group at a time."
        )),
        false => Ok(()),
    }
}

/// How many items the replies with this list say that there are.
fn total_count<'a>(documents: impl Iterator<Item = &'a Node>, list: &str) -> Option<i64> {
    documents
        .filter(|reply| reply.get(list).is_some())
        .filter_map(|reply| reply.get("TotalCount")?.integer())
        .max()
}

fn note_pages<'a>(documents: impl Iterator<Item = &'a Node> + Clone, items: &[(Sort, &Node)], notes: &Notes) {
    for (key, sort, what) in LISTS.iter().filter(|(.., what)| !what.is_empty()) {
        let total = total_count(documents.clone(), key).unwrap_or(0);
        let present = items.iter().filter(|(other, _)| other == sort).count() as i64;
        if present < total {
            notes.missing_part(Gap::OnePage { present, total, list: (*what).to_owned() });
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
        Group { id: id.to_owned(), region: region.unwrap_or_default().to_owned(), ..Group::guess() };
    // A rule in a reply repeats its group's bounds.
    if let Some(node) = of(Sort::Group).next().or(of(Sort::Rule).find(|rule| rule.get("MaxSize").is_some())) {
        items::group(node, &mut group, notes);
    }
    note_guesses(&group, notes);
    let mut live = Live {
        group: id.to_owned(),
        name: group.name.clone(),
        minimum: group.minimum,
        maximum: group.maximum,
        desired: group.desired,
        vswitches: group.vswitches(),
        items: Vec::new(),
        as_read: None,
    };
    let mut remember = |item: Id, node: &Node, key: &str| {
        live.items.extend(Some(text(node, key)).filter(|id| !id.is_empty()).map(|id| (item, id.to_owned())));
    };
    let mut references: Vec<(String, Id)> = Vec::new();
    for node in of(Sort::Rule) {
        let rule = items::rule(node, group.next_id(), notes);
        let names = [text(node, "ScalingRuleAri"), text(node, "ScalingRuleId"), &rule.name];
        references
            .extend(names.into_iter().filter(|name| !name.is_empty()).map(|name| (name.to_owned(), rule.id)));
        remember(rule.id, node, "ScalingRuleId");
        let shows_period = node.get("AlarmOptions").is_some()
            || node
                .get("Alarms")
                .is_some_and(|alarms| listed(alarms).iter().any(|alarm| alarm.get("Period").is_some()));
        if rule.tracking().is_some() && node.get("ScalingRuleId").is_some() && !shows_period {
            group.guessed.push(Place::item(rule.id, Field::Period));
        }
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
            notes.missing_part(Gap::HybridMetric(text(node, "Name").to_owned()));
            continue;
        }
        let mut alarm = items::alarm(node, group.next_id(), notes);
        alarm.rules.iter_mut().for_each(link);
        // The service generates the alarms of a target tracking rule, so they fold into it.
        let generator = group
            .rules
            .iter_mut()
            .find(|rule| alarm.name.starts_with("TargetTracking") && alarm.rules == [RuleRef::Rule(rule.id)]);
        match generator.map(|rule| (rule.id, &mut rule.kind)) {
            Some((rule, RuleKind::Tracking(tracking))) => {
                alarm
                    .conditions
                    .iter()
                    .for_each(|condition| items::observe(tracking, condition, Some(alarm.count)));
                group.guessed.retain(|place| place.item != rule);
            }
            Some((_, RuleKind::Kept(_))) => {}
            _ => {
                remember(alarm.id, node, "AlarmTaskId");
                group.alarms.push(alarm);
            }
        }
    }
    for node in of(Sort::Task) {
        let mut task = items::task(node, group.next_id(), notes);
        if let TaskAction::Run(rule) = &mut task.action {
            link(rule);
        }
        remember(task.id, node, "ScheduledTaskId");
        group.tasks.push(task);
    }
    for node in of(Sort::Notification) {
        remember(group.next_id(), node, "NotificationArn");
        group.notifications.push(items::notification(node, group.next_id(), notes));
    }
    // Task JSON says what is wanted, and only a reply says what exists.
    let keys = ["LifecycleState", "ScalingRuleId", "AlarmTaskId", "ScheduledTaskId"];
    let is_reply = all.iter().any(|(_, node)| keys.iter().any(|key| node.get(key).is_some()));
    live.as_read = Some(Box::new(group.clone()));
    group.live = (is_reply && !id.is_empty()).then_some(live);
    note_absent_lists(&group, notes);
    group
}

fn note_guesses(group: &Group, notes: &Notes) {
    let guesses = [
        (Field::Minimum, Guess::Minimum(group.minimum)),
        (Field::Maximum, Guess::Maximum(group.maximum)),
        (Field::Cooldown, Guess::Cooldown(group.cooldown)),
    ];
    let guesses: Vec<Guess> =
        guesses.into_iter().filter(|(field, _)| group.guesses(*field)).map(|(_, guess)| guess).collect();
    if !guesses.is_empty() {
        notes.missing_part(Gap::NoGroup { guesses, is_code: false });
    }
}

fn note_absent_lists(group: &Group, notes: &Notes) {
    let id = &group.id;
    if group.rules.is_empty() && group.alarms.is_empty() && !id.is_empty() {
        notes.missing_part(Gap::NoRules);
    } else if group.alarms.is_empty()
        && group.tasks.is_empty()
        && !id.is_empty()
        && group.rules.iter().all(|rule| rule.tracking().is_none())
    {
        notes.missing_part(Gap::NoTasks);
    }
}

#[cfg(test)]
mod tests;
