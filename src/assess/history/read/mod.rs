//! Makes a history of the clouds' logs, of a capacity column, or of both, and gives it to a design.

mod entries;
mod logs;

use std::sync::Arc;

pub use entries::looks_like_history;

use crate::design::history::{Action, History};
use crate::design::{Design, Policy};
use crate::sim::shadow::Origin;
use crate::time::Minute;
use crate::words;
use crate::workload::{Curve, Nature, RecordedAt, Recording, Response, matching};

/// What `az monitor activity-log list` gives unless it is told otherwise.
const DEFAULT_EVENTS: usize = 50;
/// An outcome that has no id belongs to the last action, if that is no older.
const LONGEST_RESIZE: i64 = 60;
const SIZE_COLUMN: &str = "Size, from the run history";

/// Whether a log tells of any scale action. The error says why it cannot be read.
pub fn has_actions(log: &str) -> Result<bool, String> {
    Ok(!entries::read(log)?.entries.is_empty())
}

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
            _ => logs::of_logs(self, logs, recording.span(), &mut remarks)?,
        };
        if let Some(capacity) = capacity.as_ref().filter(|_| !logs.is_empty()) {
            add_capacity(&mut history, capacity);
        } else if !logs.is_empty() {
            history.blind = silent_ends(&history);
        }
        add_unlogged(&mut history);
        if self.history.is_some() {
            let way = if history.has_decisions { "is added to" } else { "replaces" };
            remarks.push(format!(
                "It {way} the history that was open, and is judged for the policy as it is now."
            ));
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
            Response::Shared { recorded_at: RecordedAt::Column(column), .. }
            | Response::Spare { recorded_at: RecordedAt::Column(column), .. } => Some(column),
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
            let is_shared = watched.iter().any(|metric| {
                metric.key.same(&series.key) && metric.nature.is_shared() && metric.nature != Nature::Spare
            });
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
