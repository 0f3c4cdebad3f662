//! Makes the actions of one resource of the clouds' logs.

use std::collections::HashSet;

use super::entries::{self, Entry};
use super::{DEFAULT_EVENTS, LONGEST_RESIZE};
use crate::choice::Choice;
use crate::design::history::{Action, History};
use crate::design::{Design, Policy};
use crate::sim::shadow::Origin;
use crate::time::{Span, Zone};
use crate::words::{self, quoted};
use crate::workload::import::DateOrder;
use crate::workload::reader;

/// The actions of the logs that the design has already are kept, so that pages add up.
pub fn of_logs(
    design: &Design,
    logs: &[(String, String)],
    run: Span,
    remarks: &mut Vec<String>,
) -> Result<History, String> {
    let (mut timed, mut items, mut total, mut is_cut) = (Vec::new(), 0, 0, false);
    for (name, text) in logs {
        let named = |cause: String| format!("{name}: {cause}");
        let log = entries::read(text).map_err(named)?;
        if !log.sizeless_lines.is_empty() {
            let lines = if log.sizeless_lines.len() == 1 { "line" } else { "lines" };
            remarks.push(format!(
                "{name}: The action on {lines} {} lacks the size before or after it, and was left out.",
                words::all(log.sizeless_lines.iter().take(10))
            ));
        }
        is_cut |= log.items == DEFAULT_EVENTS && log.entries.iter().all(|entry| !entry.is_alibaba);
        (items, total) = (items + log.items, total.max(log.total.unwrap_or(0)));
        let own = of_resource(design.policy(), log.entries).map_err(named)?;
        let is_local = text
            .lines()
            .take(20)
            .any(|line| line.contains("TimeGenerated [") && !line.contains("TimeGenerated [UTC]"));
        if is_local {
            return Err(named("Its times are on a local clock. Export it with times in UTC.".to_owned()));
        }
        timed.extend(with_times(own, run).map_err(named)?);
    }
    let earlier =
        design.history.iter().filter(|history| history.has_decisions).flat_map(|history| &history.actions);
    // What was worked out from gaps or from a capacity column is worked out again.
    let earlier: Vec<&Action> = earlier
        .filter(|action| {
            action.origin != Origin::Unlogged
                && (action.origin != Origin::ByHand || design.policy().alibaba().is_some())
        })
        .collect();
    items += earlier.len();
    require_one_resource(design.policy(), timed.iter().map(|(_, entry): &(i64, Entry)| entry))?;
    if is_cut {
        remarks.push(format!("The log has just {DEFAULT_EVENTS} events, which is where the command stops unless you give it --max-events. It looks cut short."));
    } else if total > items {
        remarks.push(format!("The reply holds {items} of {total} activities. Fetch the other pages too, and open them all together."));
    }
    timed.sort_by_key(|(seconds, entry): &(i64, Entry)| (*seconds, entry.origin.is_none()));
    timed.dedup_by(|later, earlier| later == earlier);
    let mut actions = paired(design.policy(), &timed);
    let known: HashSet<_> = actions.iter().map(|action| (action.at, action.from, action.to)).collect();
    actions.extend(
        earlier.into_iter().filter(|action| !known.contains(&(action.at, action.from, action.to))).cloned(),
    );
    actions.sort_by_key(|action| action.at);
    let (Some(first), Some(last)) = (actions.first(), actions.last()) else {
        return Err("The run history holds no scale action.".to_owned());
    };
    if !actions.iter().any(|action| run.contains(action.at)) {
        let clock = Zone::utc();
        let days = |from, to| {
            format!("{} to {}", clock.format(from, "%-d %b %Y %H:%M"), clock.format(to, "%-d %b %Y %H:%M"))
        };
        return Err(format!(
            "The run history does not overlap the metrics. Its actions are from {}, and the metrics from {}, in UTC.",
            days(first.at, last.at),
            days(run.start, run.end)
        ));
    }
    let start = if is_cut || total > items { first.at } else { run.start.min(first.at) };
    Ok(History {
        policy: design.policy().clone(),
        has_decisions: true,
        blind: Vec::new(),
        covers: (start, run.end.max(last.at + 1)),
        first_size: first.from,
        actions,
    })
}

/// Leaves out the entries of other resources.
fn of_resource(policy: &Policy, mut entries: Vec<Entry>) -> Result<Vec<Entry>, String> {
    if entries.iter().any(|entry| entry.is_alibaba != policy.alibaba().is_some()) {
        return Err("It is a history of the other cloud.".to_owned());
    }
    let name = |id: &str| id.trim_end_matches('/').rsplit('/').next().unwrap_or_default().to_lowercase();
    let own = match policy {
        Policy::Azure(setting) => Some(setting.target.name())
            .filter(|name| !setting.target.is_guessed() && !crate::azure::symbolic::is_symbolic(name)),
        Policy::Alibaba(group) => Some(group.id.as_str()),
    };
    let mut found: Vec<String> =
        entries.iter().map(|entry| name(&entry.resource)).filter(|name| !name.is_empty()).collect();
    found.sort();
    found.dedup();
    let group = policy.azure().and_then(|setting| setting.known_scope("resourceGroups"));
    let is_in_group = |entry: &Entry| {
        let id = entry.resource.to_lowercase();
        group.is_none_or(|group| {
            !id.contains("/resourcegroups/")
                || id.contains(&format!("/resourcegroups/{}/", group.to_lowercase()))
        })
    };
    if let Some(other) =
        entries.iter().find(|entry| !entry.resource.is_empty()).filter(|_| !entries.iter().any(is_in_group))
    {
        return Err(format!(
            "It is the history of another resource: {} is not in the policy's resource group.",
            other.resource
        ));
    }
    let listed = || words::all(found.iter().take(5).map(|name| quoted(name)));
    match own.map(name).filter(|own| !own.is_empty()) {
        Some(own) if !found.is_empty() && !found.contains(&own) => {
            return Err(format!(
                "It is the history of another resource: {}, where the policy scales {}.",
                listed(),
                quoted(&own)
            ));
        }
        Some(own) => entries.retain(|entry| {
            entry.resource.is_empty() || (name(&entry.resource) == own && is_in_group(entry))
        }),
        None => {}
    }
    Ok(entries)
}

fn require_one_resource<'a>(policy: &Policy, entries: impl Iterator<Item = &'a Entry>) -> Result<(), String> {
    let named = entries.filter(|entry| !entry.resource.is_empty());
    let ids: std::collections::BTreeSet<String> =
        named.map(|entry| entry.resource.trim_end_matches('/').to_lowercase()).collect();
    let what = if policy.azure().is_some() { "the whole id of its resource" } else { "the id of its group" };
    match ids.len() {
        0 | 1 => Ok(()),
        _ => Err(format!(
            "The run history is of several resources: {}. Give the policy {what}.",
            words::all(ids.iter().take(5))
        )),
    }
}

/// With seconds since 1970. Of the orders in which the dates make sense, it takes the one that meets the metrics.
fn with_times(entries: Vec<Entry>, run: Span) -> Result<Vec<(i64, Entry)>, String> {
    let read = |entry: &Entry, order: DateOrder| reader::instant(&entry.time, order, &Zone::utc());
    let in_order =
        |order: &DateOrder| entries.iter().map(|entry| read(entry, *order)).collect::<Option<Vec<i64>>>();
    let mut readings: Vec<Vec<i64>> = DateOrder::ALL.iter().filter_map(in_order).collect();
    let meeting =
        |times: &Vec<i64>| times.iter().filter(|seconds| run.contains(seconds.div_euclid(60))).count();
    readings.sort_by_key(|times| std::cmp::Reverse(meeting(times)));
    readings.dedup();
    match &readings[..] {
        [] => {
            let odd = entries.iter().find(|entry| DateOrder::ALL.iter().all(|order| read(entry, *order).is_none()));
            Err(odd.map_or("Its dates are not all in one order.".to_owned(), |entry| format!("{} is not a time.", quoted(&entry.time))))
        }
        [best, next, ..] if meeting(best) > 0 && meeting(best) == meeting(next) => {
            Err("Its dates meet the metrics in more than one order. Export it as JSON, or with dates like 2027-01-04.".to_owned())
        }
        [best, ..] => Ok(best.iter().copied().zip(entries).collect()),
    }
}

/// One resize gives two events in Azure's logs: the decision, and its outcome.
fn paired(policy: &Policy, timed: &[(i64, Entry)]) -> Vec<Action> {
    let mut actions: Vec<(i64, &Entry, Action)> = Vec::new();
    let minutes = |seconds: i64| ((seconds + 30).div_euclid(60)).max(0);
    for (seconds, entry) in timed {
        let shares_id = |other: &Entry| entry.ids.iter().any(|id| !id.is_empty() && other.ids.contains(id));
        let recent = actions.partition_point(|(start, ..)| seconds - start > LONGEST_RESIZE * 60);
        let open = |(_, _, action): &&mut (i64, &Entry, Action)| action.origin != Origin::HeldBack;
        let fits = |other: &Entry| entry.sizes.is_none_or(|sizes| other.sizes == Some(sizes));
        let has_own = actions[recent..]
            .iter()
            .any(|(_, other, action)| action.origin != Origin::HeldBack && shares_id(other) && fits(other));
        let is_outcome =
            entry.origin.is_none() || (has_own && entry.origin == Some(Origin::Scaler) && !entry.is_alibaba);
        if is_outcome {
            let mut earlier = actions[recent..].iter_mut().filter(open);
            if let Some((start, _, action)) = earlier.rfind(|(_, other, action)| {
                fits(other) && if has_own { shares_id(other) } else { action.took.is_none() }
            }) {
                action.took = Some(minutes(seconds - *start));
                action.origin = if entry.has_failed { Origin::Failed } else { action.origin };
            }
        } else if let Some((origin, (from, to))) = entry.origin.zip(entry.sizes) {
            let origin = if entry.has_failed && origin != Origin::HeldBack { Origin::Failed } else { origin };
            let end =
                entry.end.as_ref().and_then(|end| reader::instant(end, DateOrder::default(), &Zone::utc()));
            let under_other_policy =
                entry.profile.as_ref().is_some_and(|profile| !has_profile(policy, profile));
            let action = Action {
                at: seconds.div_euclid(60),
                took: end.map(|end| minutes(end - seconds)),
                from,
                to,
                origin,
                under_other_policy,
            };
            if from != to || !action.resizes() {
                actions.push((*seconds, entry, action));
            }
        }
    }
    actions.into_iter().map(|(.., action)| action).collect()
}

fn has_profile(policy: &Policy, (minimum, maximum, thresholds): &(i64, i64, Vec<f64>)) -> bool {
    let sorted = |mut thresholds: Vec<f64>| {
        thresholds.sort_by(f64::total_cmp);
        thresholds
    };
    policy.azure().into_iter().flat_map(|setting| &setting.profiles).any(|profile| {
        let own = sorted(profile.rules.iter().map(|rule| rule.threshold).collect());
        (profile.minimum, profile.maximum) == (*minimum, *maximum) && own == sorted(thresholds.clone())
    })
}
