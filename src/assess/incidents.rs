//! A run's overload as incidents, with the time of each put down to its causes.
//!
//! The scaler's log names a suspect for each minute. A suspect counts as a cause only if the incident is shorter in a
//! run without it. The minutes of the others go to the cause whose removal helps most.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::choice::Choice;
use crate::design::{Design, Outcome};
use crate::sim::{Bounds, Cause, CooldownOwner, Direction, Event, overloaded_spans};
use crate::words;
use crate::workload::Shape;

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
    /// Whether it needed more than the resource can have, so that no policy helps.
    pub is_beyond_ceiling: bool,
}

impl Incident {
    pub fn overloaded(&self) -> usize {
        self.causes.iter().map(|(_, minutes)| minutes).sum()
    }
}

/// The worst first.
pub fn incidents(design: &Design, outcome: &Outcome) -> Vec<Incident> {
    let overloads = outcome.overloads();
    if overloads.is_empty() {
        return Vec::new();
    }
    let blame = Blame::of(outcome);
    let groups = overloads.chunk_by(|earlier, later| later.start + 1 - earlier.end < GAP_MINUTES);
    let mut all: Vec<Incident> = groups.map(|spans| blame.incident(spans)).collect();
    let suspects = Cause::ALL
        .iter()
        .filter(|cause| all.iter().any(|incident| incident.causes.iter().any(|(own, _)| own == *cause)));
    let proofs: Vec<(Cause, Vec<Range<usize>>)> =
        suspects.filter_map(|cause| Some((*cause, overloads_without(*cause, design, outcome)?))).collect();
    all.iter_mut().for_each(|incident| incident.prove(&proofs));
    all.sort_by_key(|incident| std::cmp::Reverse(incident.overloaded()));
    all
}

/// The overloaded stretches of a run in which `cause` is removed. `None` if it cannot be, as a gap in a recording.
fn overloads_without(cause: Cause, design: &Design, outcome: &Outcome) -> Option<Vec<Range<usize>>> {
    let (mut assumptions, mut workload) = (design.assumptions, outcome.workload.clone());
    match cause {
        Cause::Noticing => assumptions.metric_lag = 0,
        Cause::Resizing => assumptions.resize_delay = 0,
        Cause::Cooldown => assumptions.cooldown_owner = CooldownOwner::Candidate,
        Cause::MissingData if design.load.recording.is_none() && design.load.shape == Shape::Outage => {
            let mut reported = design.clone();
            reported.load.shape = Shape::BusinessWeek;
            workload = reported.workload().ok().filter(|reported| reported.span == workload.span)?;
        }
        Cause::MissingData => return None,
        Cause::Step | Cause::Maximum | Cause::Schedule | Cause::FixedSize => {}
    }
    let needed = Bounds::peak_units(&workload)?;
    // Rules stop short of the need unless there is room above it.
    let size = outcome
        .usage
        .sizes
        .at_least(if cause == Cause::Maximum { 2 * needed } else { needed })
        .min(crate::limits::SIZE);
    let initial = design.load.initial.filter(|_| cause != Cause::FixedSize);
    let (trace, _) = design.policy().unhindered(cause, size).play(&workload, &assumptions, initial).ok()?;
    Some(overloaded_spans(&trace, &workload, 0..workload.minutes()))
}

impl Incident {
    fn prove(&mut self, proofs: &[(Cause, Vec<Range<usize>>)]) {
        let total = self.overloaded();
        let saved_without = |cause: Cause| {
            let (_, spans) = proofs.iter().find(|(own, _)| *own == cause)?;
            let from_here = &spans[spans.partition_point(|span| span.end <= self.minutes.start)..];
            let within = from_here.iter().take_while(|span| span.start < self.minutes.end);
            let left: usize =
                within.map(|span| span.end.min(self.minutes.end) - span.start.max(self.minutes.start)).sum();
            Some(total.saturating_sub(left))
        };
        let is_certain = |cause: Cause| self.is_beyond_ceiling && cause == Cause::Maximum;
        let (mut proved, cleared): (Vec<_>, Vec<_>) = self
            .causes
            .iter()
            .copied()
            .partition(|(cause, _)| is_certain(*cause) || saved_without(*cause) != Some(0));
        let Some(strongest) =
            proved.iter_mut().max_by_key(|(cause, _)| (is_certain(*cause), saved_without(*cause)))
        else {
            self.message +=
                &format!("{} Removing any one of these alone does not shorten it.", shares(&self.causes));
            return;
        };
        strongest.1 += cleared.iter().map(|(_, minutes)| minutes).sum::<usize>();
        proved.sort_by_key(|(_, minutes)| std::cmp::Reverse(*minutes));
        let lead = proved[0].0;
        let proof = match saved_without(lead).filter(|saved| *saved > 0) {
            Some(saved) if saved == total => format!(" Without {}, it would not happen.", lead.removal()),
            Some(saved) => {
                format!(" Without {}, it would be {} shorter.", lead.removal(), words::minutes(saved as i64))
            }
            None => String::new(),
        };
        self.message += &format!("{}{proof}", shares(&proved));
        self.causes = proved;
    }
}

impl Cause {
    /// Why the worst overload came about, as a sentence.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Noticing => "The rules notice the traffic too late.",
            Self::Cooldown => "The rules have to wait for their cooldown.",
            Self::Resizing => "The traffic rises faster than new capacity starts.",
            Self::Step => "Each step adds too little.",
            Self::Maximum => "The traffic needs more than the maximum.",
            Self::Schedule => "A schedule keeps it too small.",
            Self::MissingData => "The rules have no data to act on.",
            Self::FixedSize => "Its fixed size is too small.",
        }
    }

    /// What a run lacks that has this cause removed.
    fn removal(self) -> &'static str {
        match self {
            Self::Noticing => "the metric's lag and the rules' windows",
            Self::Cooldown => "the cooldown",
            Self::Resizing => "the time that a resize takes",
            Self::Step => "a limit on the step",
            Self::Maximum => "the maximum",
            Self::Schedule => "that schedule's limit",
            Self::MissingData => "the gap in the data",
            Self::FixedSize => "that limit",
        }
    }
}

/// What to do when the load needs more than the resource can have.
pub(super) fn beyond_ceiling(outcome: &Outcome) -> String {
    let most = words::count(outcome.usage.most, outcome.policy.unit());
    match outcome.usage.sizes.rungs() {
        Some([4, ..]) => format!("A namespace can have at most {most}, so only a second one helps."),
        Some(_) => format!("This namespace can have at most {most}, so only more partitions help."),
        None => format!("It can have at most {most}, so only a larger size of instance helps."),
    }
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
        if !self.outcome.policy.is_on() {
            return Cause::FixedSize;
        }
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
        // A pinned recording hides the need, but shows that a step fell short: it is still pinned when that serves.
        let is_pinned = |t: usize| {
            self.outcome.workload.pinned.get(t) == Some(&true) && spans.iter().any(|span| span.contains(&t))
        };
        let fell_short = |event: &&Event| {
            (event.to as f32) < self.need(event.at) || is_pinned(event.at + self.outcome.assumptions.delay())
        };
        let steps: Vec<&Event> = outs.iter().copied().filter(fell_short).collect();
        let highest = self.ceilings.iter().map(|(_, maximum)| *maximum).max().unwrap_or(0);
        let mut causes: Vec<(Cause, usize)> = Cause::ALL.iter().map(|cause| (*cause, 0)).collect();
        for t in spans.iter().cloned().flatten() {
            causes[self.cause(t, &steps, highest) as usize].1 += 1;
        }
        causes.retain(|(_, count)| *count > 0);
        causes.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let most = self.outcome.usage.most;
        let is_beyond_ceiling = minutes
            .clone()
            .any(|t| self.need(t) > most as f32 && i64::from(self.outcome.trace.sizes[t]) >= most);
        let advice =
            if is_beyond_ceiling { format!(" {}", beyond_ceiling(self.outcome)) } else { String::new() };
        let message = [self.what_was_needed(&minutes), self.how_it_grew(outs), advice].concat();
        Incident { minutes, causes, message, is_beyond_ceiling }
    }

    fn what_was_needed(&self, minutes: &Range<usize>) -> String {
        let Outcome { trace, workload, policy, .. } = self.outcome;
        let running = trace.sizes[minutes.start];
        let ran = format!("{running} {} running", if running == 1 { "was" } else { "were" });
        let peak = minutes.clone().map(|t| self.need(t)).fold(0.0, f32::max);
        if let Some(waits) = trace.waits.get(minutes.clone()) {
            let longest = words::wait(waits.iter().copied().fold(0.0, f32::max).into());
            return format!("The queue backed up while {ran}, and messages waited up to {longest}.");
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
