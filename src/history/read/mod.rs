//! Makes a history of the clouds' logs, of a capacity column, or of both, and gives it to a design.

mod entries;

use std::sync::Arc;

use entries::Entry;
pub use entries::looks_like_history;

use crate::choice::Choice;
use crate::design::history::{Action, History};
use crate::design::{Design, Policy};
use crate::load::import::DateOrder;
use crate::load::{Curve, RecordedAt, Recording, Response, matching, reader};
use crate::sim::shadow::Origin;
use crate::time::{Minute, Span, Zone};
use crate::words::{self, quoted};

/// What `az monitor activity-log list` gives unless it is told otherwise.
const DEFAULT_EVENTS: usize = 50;
/// An outcome that has no id belongs to the last action, if that is no older.
const LONGEST_RESIZE: i64 = 60;
const SIZE_COLUMN: &str = "Size, from the run history";

impl Design {
    /// `logs` are names with their texts. Without any, the recording's capacity column is the history.
    /// Returns what the user should know.
    pub fn take_history(&mut self, logs: &[(String, String)]) -> Result<Vec<String>, String> {
        let recording =
            self.load.recording.clone().ok_or(
                "A run history needs the metrics of the same days. Open those first, or both together.",
            )?;
        let capacity =
            self.capacity_column().and_then(|column| of_capacity(self.policy(), &recording, column));
        let mut remarks = Vec::new();
        let mut history = match (logs, &capacity) {
            ([], None) => return Err("There is no run history. Give the cloud's log of actions, or metrics with a capacity column such as ObservedCapacity.".to_owned()),
            ([], Some(capacity)) => capacity.clone(),
            _ => of_logs(self, logs, recording.span(), &mut remarks)?,
        };
        if let Some(capacity) = capacity.as_ref().filter(|_| !logs.is_empty()) {
            add_capacity(&mut history, capacity);
        } else if !logs.is_empty() {
            history.blind = silent_ends(&history);
        }
        add_unlogged(&mut history);
        if self.history.is_some() {
            remarks.push(
                "It replaces the history that was open, and is judged for the policy as it is now."
                    .to_owned(),
            );
        }
        if recording.interval > 120 {
            remarks.push(format!(
                "The metrics come only every {}, so few actions can agree to the minute.",
                words::duration(recording.interval.into())
            ));
        }
        if capacity.is_none() {
            remarks.extend(self.share_by(&history, &recording));
        }
        self.history = Some(Arc::new(history));
        Ok(remarks)
    }

    fn capacity_column(&self) -> Option<usize> {
        let columns = &self.load.recording.as_ref()?.columns;
        let named = self.load.series.iter().find_map(|series| match series.response {
            Response::Shared { recorded_at: RecordedAt::Column(column), .. } => Some(column),
            _ => None,
        });
        let is_spare_size = |column: &usize| {
            matching::names_a_size(&columns[*column].name) && !self.load.recorded_columns().contains(column)
        };
        named
            .or_else(|| (0..columns.len()).find(is_spare_size))
            .filter(|column| columns.get(*column).is_some_and(|column| column.name != SIZE_COLUMN))
    }

    /// Makes the recorded shares answer the sizes that they really had. Returns what the user should know.
    fn share_by(&mut self, history: &History, recording: &Recording) -> Option<String> {
        let (run, watched) = (recording.span(), self.policy().watched());
        let sizes = history.known_sizes(run, self.assumptions.delay() as i64);
        let unknown = sizes.iter().filter(|size| size.is_nan()).count();
        // A longer gap would make the cost and the overload of the whole run wrong.
        let is_enough = unknown * 10 <= sizes.len();
        let size = |at: Minute| sizes[(at - run.start) as usize].into();
        let (recording, column) = recording.with_column(SIZE_COLUMN, recording.times().map(size).collect());
        let mut is_affected = false;
        for series in
            self.load.series.iter_mut().filter(|series| matches!(series.curve, Curve::Recorded { .. }))
        {
            let is_shared =
                watched.iter().any(|metric| metric.key.same(&series.key) && metric.nature.is_shared());
            let idle = match series.response {
                Response::Shared { idle, serves: None, .. } => idle,
                Response::Fixed { serves: None } if is_shared => 0.0,
                _ => continue,
            };
            let by_history = Response::Shared { idle, recorded_at: RecordedAt::Column(column), serves: None };
            series.response = if is_enough { by_history } else { Response::Fixed { serves: None } };
            is_affected = true;
        }
        if is_affected && is_enough {
            self.load.recording = Some(Arc::new(recording));
        }
        let blind =
            format!("The log does not show the size for {} of the metrics", words::minutes(unknown as i64));
        is_affected.then(|| match unknown {
            0 => "The metrics count as recorded at the sizes that the history gives.".to_owned(),
            _ if is_enough => format!("{blind}. The run has no data there."),
            _ => format!("{blind}, so they are replayed as they were, and overload is unknown. A longer log or a capacity column would show it."),
        })
    }
}

/// A log does not say when it begins or ends. An end that is silent for far longer than any pause in it is not believed.
fn silent_ends(history: &History) -> Vec<(Minute, Minute)> {
    let times: Vec<Minute> = history.actions.iter().map(|action| action.at).collect();
    let longest_pause = times.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or(0);
    let ends = [
        times.first().map(|first| (history.covers.0, *first)),
        times.last().map(|last| (*last, history.covers.1)),
    ];
    ends.into_iter()
        .flatten()
        .filter(|(from, to)| to - from > (2 * longest_pause).max(crate::time::DAY))
        .collect()
}

fn of_capacity(policy: &Policy, recording: &Recording, column: usize) -> Option<History> {
    let values = recording.times().zip(recording.columns[column].values.iter().copied());
    let known: Vec<(Minute, f64)> =
        values.filter(|(_, size)| (0.0..=crate::limits::SIZE as f64).contains(size)).collect();
    // An average is fractional in the minute of a resize.
    let whole: Vec<(Minute, i64)> =
        known.iter().filter(|(_, size)| size.fract() == 0.0).map(|(at, size)| (*at, *size as i64)).collect();
    let change = |pair: &[(Minute, i64)]| {
        let at = known[known.partition_point(|(at, _)| *at <= pair[0].0)].0;
        Action {
            at,
            took: None,
            from: pair[0].1,
            to: pair[1].1,
            origin: Origin::Scaler,
            under_other_policy: false,
        }
    };
    Some(History {
        policy: policy.clone(),
        actions: whole.windows(2).filter(|pair| pair[0].1 != pair[1].1).map(change).collect(),
        has_decisions: false,
        blind: Vec::new(),
        covers: (whole.first()?.0, whole.last()?.0 + 1),
        first_size: whole.first()?.1,
    })
}

fn of_logs(
    design: &Design,
    logs: &[(String, String)],
    run: Span,
    remarks: &mut Vec<String>,
) -> Result<History, String> {
    let (mut timed, mut items, mut total, mut is_cut) = (Vec::new(), 0, 0, false);
    for (name, text) in logs {
        let named = |cause: String| format!("{name}: {cause}");
        let log = entries::read(text).map_err(named)?;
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
    require_one_resource(design.policy(), timed.iter().map(|(_, entry): &(i64, Entry)| entry))?;
    if is_cut {
        remarks.push(format!("The log has just {DEFAULT_EVENTS} events, which is where the command stops unless you give it --max-events. It looks cut short."));
    } else if total > items {
        remarks.push(format!("The reply holds {items} of {total} activities. Fetch the other pages too, and open them all together."));
    }
    timed.sort_by_key(|(seconds, entry): &(i64, Entry)| (*seconds, entry.origin.is_none()));
    timed.dedup_by(|later, earlier| later == earlier);
    let actions = paired(design.policy(), &timed);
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

/// The capacity shows when each logged action served, and the changes that no log has.
fn add_capacity(history: &mut History, capacity: &History) {
    let mut by_hand = Vec::new();
    let mut is_seen = vec![false; history.actions.len()];
    for change in capacity.actions.iter().filter(|change| change.at >= history.covers.0) {
        let is_its_cause = |index: &usize| {
            let action = &history.actions[*index];
            let is_near = (-2..=LONGEST_RESIZE).contains(&(change.at - action.at));
            // A resize may pass through the sizes between its ends.
            let is_within =
                |size: i64| (action.from.min(action.to)..=action.from.max(action.to)).contains(&size);
            let goes_its_way = (action.to > action.from) == (change.to > change.from)
                && is_within(change.from)
                && is_within(change.to);
            is_near && action.resizes() && !is_seen[*index] && goes_its_way
        };
        let logged_size = history
            .actions
            .iter()
            .rfind(|action| action.resizes() && action.at <= change.at)
            .map(|action| (action.at, action.to));
        let is_latest = |at: Minute| by_hand.last().is_none_or(|last: &Action| last.at < at);
        match (0..history.actions.len()).find(is_its_cause) {
            Some(index) if history.actions[index].to == change.to => {
                let action = &mut history.actions[index];
                (action.took, is_seen[index]) = (action.took.or(Some((change.at - action.at).max(0))), true);
            }
            Some(_) => {}
            // Across a gap in the metrics, the capacity shows late what the log has already.
            None if logged_size.is_some_and(|(at, size)| size == change.to && is_latest(at)) => {}
            None => by_hand.push(Action { origin: Origin::ByHand, took: Some(0), ..change.clone() }),
        }
    }
    history.actions.extend(by_hand);
    history.actions.sort_by_key(|action| action.at);
    history.first_size = history.actions.first().map_or(history.first_size, |first| first.from);
}

/// Where one action starts from another size than the last one left. Its time is unknown, so it is put just after that one.
fn add_unlogged(history: &mut History) {
    let mut unlogged = Vec::new();
    let resizes: Vec<&Action> = history.actions.iter().filter(|action| action.resizes()).collect();
    for pair in resizes.windows(2).filter(|pair| pair[0].to != pair[1].from) {
        let at = (pair[0].at + pair[0].took.unwrap_or(0).max(crate::sim::shadow::TOLERANCE as i64) + 1)
            .min(pair[1].at - 1)
            .max(pair[0].at);
        history.blind.push((at, pair[1].at));
        unlogged.push(Action {
            at,
            took: Some(0),
            from: pair[0].to,
            to: pair[1].from,
            origin: Origin::Unlogged,
            under_other_policy: false,
        });
    }
    history.actions.extend(unlogged);
    history.actions.sort_by_key(|action| action.at);
}
