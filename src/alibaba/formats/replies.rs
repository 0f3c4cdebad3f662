//! Running groups, from the Describe replies of a whole region or more.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::alibaba::Group;
use crate::source::json;

/// Only a reply has one of these. Task JSON has the same lists without them.
pub const KEYS: [&str; 9] = [
    "RequestId",
    "TotalCount",
    "ScalingRuleId",
    "AlarmTaskId",
    "ScheduledTaskId",
    "ScalingConfigurations",
    "ScalingInstances",
    "NotificationConfigurationModels",
    "TotalCapacity",
];
const GROUPS: &str = "ScalingGroups";
const RULES: &str = "ScalingRules";
const TASKS: &str = "ScheduledTasks";
const POLICY_LISTS: [&str; 5] = [GROUPS, RULES, "AlarmList", TASKS, "NotificationConfigurationModels"];

pub struct Described {
    pub group: Group,
    /// Empty if it is unknown.
    pub instance_type: String,
    pub instances: Vec<String>,
    /// Whether every page that may hold a part of it is there.
    pub is_whole: bool,
}

/// The groups and instances that metrics or a log are about, found without parsing them.
pub fn ids_in(text: &str) -> impl Iterator<Item = String> {
    let keys = ["instanceId", "ScalingGroupId"].into_iter().flat_map(|key| text.match_indices(key));
    keys.filter_map(|(at, key)| {
        let mut words =
            text[at + key.len()..].split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
        words.find(|word| !word.is_empty()).filter(|id| id.contains('-')).map(str::to_owned)
    })
}

/// One API version wraps each list in an object.
fn items<'a>(reply: &'a Value, list: &str) -> &'a [Value] {
    let list = &reply.get("body").unwrap_or(reply)[list];
    let list = list.as_object().and_then(|wrapper| wrapper.values().next()).unwrap_or(list);
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text<'a>(item: &'a Value, key: &str) -> &'a str {
    item[key].as_str().unwrap_or_default()
}

/// The second list has each file that could not be used in full, with the cause.
pub fn groups(files: &[(String, Vec<Value>)]) -> (Vec<Described>, Vec<(String, String)>) {
    let replies = || files.iter().flat_map(|(_, replies)| replies);
    let all = |list: &'static str| replies().flat_map(move |reply| items(reply, list));
    let owners: BTreeMap<&str, &str> =
        all(RULES).map(|rule| (text(rule, "ScalingRuleAri"), text(rule, "ScalingGroupId"))).collect();
    let mut parts: BTreeMap<&str, BTreeMap<&str, Vec<&Value>>> = BTreeMap::new();
    for list in POLICY_LISTS.into_iter().chain(["ScalingConfigurations", "ScalingInstances"]) {
        for item in all(list) {
            // A scheduled task that runs a rule names no group.
            let by_rule = item["ScheduledAction"]
                .as_str()
                .filter(|rule| !rule.is_empty())
                .and_then(|rule| owners.get(rule).copied());
            parts
                .entry(by_rule.unwrap_or(text(item, "ScalingGroupId")))
                .or_default()
                .entry(list)
                .or_default()
                .push(item);
        }
    }
    parts.remove("");
    let (mut faults, cut) = missing_pages(files);
    let mut groups = Vec::new();
    for (id, mut lists) in
        parts.into_iter().filter(|(_, lists)| lists.contains_key(GROUPS) || lists.contains_key(RULES))
    {
        let in_use = lists
            .remove("ScalingConfigurations")
            .unwrap_or_default()
            .into_iter()
            .find(|own| text(own, "LifecycleState") == "Active");
        let instance_type = in_use.and_then(|own| {
            own["InstanceType"].as_str().or_else(|| items(own, "InstanceTypes").first()?.as_str())
        });
        let instances = lists
            .remove("ScalingInstances")
            .unwrap_or_default()
            .into_iter()
            .map(|own| text(own, "InstanceId").to_owned());
        let read = json::parse(&json!(lists).to_string(), 0)
            .map_err(|error| error.to_string())
            .and_then(|node| super::read(&[node]));
        match read {
            Ok(mut read) => groups.push(Described {
                group: read.remove(0).0,
                instance_type: instance_type.unwrap_or_default().to_owned(),
                instances: instances.collect(),
                is_whole: !cut.contains(id) && !cut.contains(""),
            }),
            Err(cause) => faults.push((id.to_owned(), cause)),
        }
    }
    (groups, faults)
}

/// The files whose lists lack pages, and the groups that those pages may be of. An empty id stands for any.
fn missing_pages(files: &[(String, Vec<Value>)]) -> (Vec<(String, String)>, BTreeSet<&str>) {
    // The pages of one call have the same list and the same total, and are of one group or of a region.
    let mut calls: BTreeMap<(&str, u64, &str), (&String, usize)> = BTreeMap::new();
    for (file, replies) in files {
        for (reply, list) in replies.iter().flat_map(|reply| POLICY_LISTS.map(|list| (reply, list))) {
            let (listed, Some(total)) = (items(reply, list), reply["TotalCount"].as_u64()) else { continue };
            let Some(first) = listed.first().map(|item| text(item, "ScalingGroupId")) else { continue };
            let is_of_one = ![GROUPS, TASKS].contains(&list)
                && listed.iter().all(|item| text(item, "ScalingGroupId") == first);
            calls.entry((list, total, if is_of_one { first } else { "" })).or_insert((file, 0)).1 +=
                listed.len();
        }
    }
    let (mut faults, mut cut) = (Vec::new(), BTreeSet::new());
    for ((list, total, group), (file, _)) in &calls {
        let alike = calls.iter().filter(|((other, its_total, _), _)| (other, its_total) == (list, total));
        // One page of a region's list may happen to be of one group alone.
        let is_of_region = calls.contains_key(&(*list, *total, ""));
        let present: usize = alike
            .filter(|((.., other), _)| is_of_region || other == group)
            .map(|(_, (_, count))| count)
            .sum();
        if (present as u64) < *total {
            faults.push((
                (*file).clone(),
                format!("The replies hold {present} of {total} {list}. Fetch the other pages too."),
            ));
            cut.extend((*list != GROUPS).then_some(*group));
        }
    }
    (faults, cut)
}
