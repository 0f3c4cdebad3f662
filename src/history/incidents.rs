//! A run's overload as incidents, with the time of each put down to its causes.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::choice::Choice;
use crate::design::Outcome;
use crate::sim::{Cause, Direction, Event};
use crate::words;

/// Overloaded minutes that are less far apart belong to one incident.
const GAP_MINUTES: usize = 15;
/// The wait after one step is the cooldown's doing. After this many that fall short, it is the step's.
const SHORT_STEPS: usize = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Incident {
    /// Of the run, from its first overloaded minute to its last.
    pub minutes: Range<usize>,
    /// The overloaded minutes that each cause has, the most first.
    pub causes: Vec<(Cause, usize)>,
    pub message: String,
}

impl Incident {
    pub fn overloaded(&self) -> usize {
        self.causes.iter().map(|(_, minutes)| minutes).sum()
    }
}

/// The worst first.
pub fn incidents(outcome: &Outcome) -> Vec<Incident> {
    let overloads = outcome.overloads();
    if overloads.is_empty() {
        return Vec::new();
    }
    let blame = Blame::of(outcome);
    let groups = overloads.chunk_by(|earlier, later| later.start + 1 - earlier.end < GAP_MINUTES);
    let mut all: Vec<Incident> = groups.map(|spans| blame.incident(spans)).collect();
    all.sort_by_key(|incident| std::cmp::Reverse(incident.overloaded()));
    all
}

struct Blame<'a> {
    outcome: &'a Outcome,
    /// For each minute, what the scaler itself says held it back.
    told: Vec<Option<Cause>>,
    ceilings: Vec<(usize, i64)>,
    outs: Vec<&'a Event>,
}

impl<'a> Blame<'a> {
    fn of(outcome: &'a Outcome) -> Self {
        let outs: Vec<&Event> =
            outcome.trace.activities().filter(|event| event.direction == Direction::Out).collect();
        let resizes =
            outs.iter().map(|event| (event.at..event.at + outcome.assumptions.delay(), Cause::Resizing));
        let mut told = vec![None; outcome.minutes()];
        for (minutes, cause) in outcome.hindrances().into_iter().chain(resizes) {
            told[minutes.start..minutes.end.min(outcome.minutes())].fill(Some(cause));
        }
        let ceilings = outcome.ceilings().into_iter().map(|(from, maximum, _)| (from, maximum)).collect();
        Self { outcome, told, ceilings, outs }
    }

    fn need(&self, t: usize) -> f32 {
        self.outcome.workload.demand.as_ref().map_or(0.0, |demand| demand[t])
    }

    /// `steps` are the scale-outs of the incident that fell short of the need that they were made for.
    fn cause(&self, t: usize, steps: &[&Event], highest: i64) -> Cause {
        let Outcome { trace, assumptions, .. } = self.outcome;
        // A policy that is switched off has no ceiling, and stays at the size that it has.
        let ceiling = self.ceilings[..self.ceilings.partition_point(|(from, _)| *from <= t)]
            .last()
            .map(|(_, maximum)| *maximum);
        let seen = t.saturating_sub(assumptions.lag() + 1);
        match (self.told[t], ceiling.filter(|ceiling| i64::from(trace.sizes[t]) < *ceiling)) {
            (Some(Cause::Resizing), _) => Cause::Resizing,
            (_, None) if ceiling.is_some_and(|ceiling| ceiling < highest) => Cause::Schedule,
            (_, None) => Cause::Maximum,
            (None | Some(Cause::Cooldown), _) if steps.partition_point(|step| step.at < t) >= SHORT_STEPS => {
                Cause::Step
            }
            (Some(cause), _) => cause,
            (None, _) if trace.values.iter().any(|values| values[seen].is_nan()) => Cause::MissingData,
            (None, _) => Cause::Noticing,
        }
    }

    fn incident(&self, spans: &[Range<usize>]) -> Incident {
        let minutes = spans[0].start..spans[spans.len() - 1].end;
        let before = |t: usize| self.outs.partition_point(|event| event.at < t);
        let outs = &self.outs[before(minutes.start)..before(minutes.end)];
        let steps: Vec<&Event> =
            outs.iter().copied().filter(|event| (event.to as f32) < self.need(event.at)).collect();
        let highest = self.ceilings.iter().map(|(_, maximum)| *maximum).max().unwrap_or(0);
        let mut causes: Vec<(Cause, usize)> = Cause::ALL.iter().map(|cause| (*cause, 0)).collect();
        for t in spans.iter().cloned().flatten() {
            causes[self.cause(t, &steps, highest) as usize].1 += 1;
        }
        causes.retain(|(_, count)| *count > 0);
        causes.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let message = [self.what_was_needed(&minutes), self.how_it_grew(outs), shares(&causes)].concat();
        Incident { minutes, causes, message }
    }

    fn what_was_needed(&self, minutes: &Range<usize>) -> String {
        let Outcome { trace, workload, policy, .. } = self.outcome;
        let running = trace.sizes[minutes.start];
        let ran = format!("{running} {} running", if running == 1 { "was" } else { "were" });
        let peak = minutes.clone().map(|t| self.need(t)).fold(0.0, f32::max);
        if !workload.demand_binds || peak <= running as f32 {
            return format!("The queue grew deeper than is tolerated while {ran}.");
        }
        let is_pinned = workload.pinned.get(minutes.clone()).is_some_and(|pinned| pinned.contains(&true));
        let needed = words::count((peak.ceil() as i64).min(crate::limits::SIZE), policy.unit());
        format!("The load needed {}{needed}, and {ran} at first.", if is_pinned { "at least " } else { "" })
    }

    fn how_it_grew(&self, outs: &[&Event]) -> String {
        let [first, _, .., last] = outs else { return String::new() };
        let every = words::minutes(((last.at - first.at) / (outs.len() - 1)) as i64);
        let step = first.to - first.from;
        if outs.iter().all(|event| event.to - event.from == step) {
            format!(" It grew by {step} every {every}.")
        } else {
            format!(" It grew in {} steps, one every {every}.", outs.len())
        }
    }
}

fn shares(causes: &[(Cause, usize)]) -> String {
    let total = words::number(causes.iter().map(|(_, count)| count).sum::<usize>() as f64);
    let share = |(index, (cause, count)): (usize, &(Cause, usize))| {
        format!(
            "{} {}to {}",
            words::number(*count as f64),
            if index == 0 { "went " } else { "" },
            cause.words()
        )
    };
    match causes {
        [(only, _)] => format!(" Its {total} min went to {}.", only.words()),
        _ => format!(" Of the {total} min, {}.", words::all(causes.iter().enumerate().map(share))),
    }
}
