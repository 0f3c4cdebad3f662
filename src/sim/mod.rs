//! The minute loop. It knows loads and sizes, and nothing about either cloud.
//!
//! The page runs it on every key and is compiled for size, which leaves iterator adapters and `Vec` indexing
//! as calls. Code that runs for every minute therefore indexes slices in plain loops, and is inlined by hand.

mod assumptions;
pub mod comparison;
mod gauges;
pub mod overlay;
mod queue;
pub mod shadow;
mod story;
mod summary;
mod usage;
mod window;

use std::ops::Range;

pub use crate::workload::Statistic;
pub use assumptions::{
    Assumption, Assumptions, CooldownOwner, GroupCooldown, QueueLength, Quorum, Rounding, StepRounding,
};
pub use gauges::Gauges;
pub use story::{Cause, Played, Story};
pub use summary::{Bounds, Summary, overloaded_minutes, overloaded_spans};
pub use usage::{Billing, Sizes, Usage};
pub use window::{Aggregation, Reading, Window, WindowSpec};

use crate::choice::choice;
use crate::finding::Id;
use crate::workload::{Track, Workload};

#[cfg(test)]
use crate::testing::may_sleep;

choice! {
    Direction {
        Out = "Increase" => "scale out",
        In = "Decrease" => "scale in",
        None = "None" => "no direction",
    }
}

impl Direction {
    #[inline(always)]
    pub fn of_change(change: i64) -> Self {
        match change {
            1.. => Self::Out,
            0 => Self::None,
            _ => Self::In,
        }
    }
}

/// What a policy gives its engine to do.
pub struct Demands {
    /// Conditions, rules and tasks in all.
    pub items: usize,
    /// Windows to keep up and rules to judge, in a minute in which the scaler is awake.
    pub watchers: usize,
    /// Scheduled tasks that may run every hour.
    pub hourly_tasks: usize,
}

/// What a scaler can see at the start of a minute.
pub struct Moment<'a> {
    /// Minutes since the run began.
    pub t: usize,
    /// The capacity that serves now.
    pub size: i64,
    /// Whether an earlier activity has yet to finish.
    pub busy: bool,
    /// One for each of the run's windows.
    pub readings: &'a [Reading],
}

pub trait Scaler {
    type Reason;

    /// Runs at the start of each minute in which it is awake. Returns the new size if it starts an activity.
    fn step(&mut self, now: &Moment, log: &mut Log<Self::Reason>) -> Option<i64>;

    /// Called after a step that left no activity under way. Names the thresholds that must wake it, and returns
    /// the minute until which it would otherwise decide just as it has.
    fn sleep(&self, size: i64, gauges: &mut Gauges) -> usize;

    /// Brings the log and its own counts up to minute `t`, as if it had been awake.
    fn wake(&mut self, t: usize, log: &mut Log<Self::Reason>);
}

/// An activity, or a stretch of minutes in which one was refused for one reason.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Event {
    pub at: usize,
    /// The first minute after it.
    pub until: usize,
    pub from: i64,
    pub to: i64,
    /// Which way it went, or wanted to go.
    pub direction: Direction,
    /// The item and part of the policy that asked.
    pub by: (Id, Id),
}

impl Event {
    pub fn is_activity(&self) -> bool {
        self.from != self.to
    }
}

/// Events in time order, each with its reason at the same index.
pub struct Log<R> {
    events: Vec<Event>,
    reasons: Vec<R>,
}

impl<R> Log<R> {
    /// Makes the event at `index` last until `until`, if there is one.
    #[inline(always)]
    pub fn prolong(&mut self, index: usize, until: usize) {
        if index < self.events.len() {
            self.events.as_mut_slice()[index].until = until;
        }
    }

    /// Adds an event. If it repeats the refusal at `previous` without a break, that one is made longer.
    pub fn record(&mut self, previous: &mut usize, event: Event, reason: R) {
        if let Some(last) = self.events.get_mut(*previous)
            && last.until >= event.at
            && !event.is_activity()
            && (last.from, last.to, last.by) == (event.from, event.to, event.by)
            && std::mem::discriminant(&self.reasons[*previous]) == std::mem::discriminant(&reason)
        {
            last.until = event.until;
            return;
        }
        *previous = self.events.len();
        self.events.push(event);
        self.reasons.push(reason);
    }
}

/// The columns of a run, and its events.
#[derive(Debug, Default)]
pub struct Trace {
    /// The capacity that served each minute.
    pub sizes: Vec<i32>,
    /// For each track of the workload, each minute's value. NaN is missing data.
    pub values: Vec<Vec<f64>>,
    pub events: Vec<Event>,
    /// The longest wait in each minute, in minutes. Empty without a queue.
    pub waits: Vec<f32>,
}

impl Trace {
    pub fn activities(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.events.iter().filter(|event| event.is_activity())
    }
}

pub struct Run<R> {
    pub trace: Trace,
    /// One for each event.
    pub reasons: Vec<R>,
}

/// Most minutes change nothing, so the scaler sleeps through them. The result is as if it ran in every one.
pub fn run<S: Scaler>(
    scaler: &mut S,
    windows: &[WindowSpec],
    workload: &Workload,
    initial: i64,
    resize_delay: usize,
) -> Run<S::Reason> {
    let minutes = workload.minutes();
    let values = workload.tracks.iter().map(|_| vec![0.0; minutes]).collect();
    let mut trace = Trace { sizes: vec![0; minutes], values, ..Trace::default() };
    let mut log = Log { events: Vec::new(), reasons: Vec::new() };
    let (mut gauges, mut backlogs) = (Gauges::new(windows, workload), vec![0.0; workload.tracks.len()]);
    let (mut t, mut size, mut coming, mut serves_at) = (0, initial, initial, 0);
    while t < minutes {
        if t == serves_at {
            size = coming;
        }
        let mut wakes_at = t + 1;
        let now = Moment { t, size, busy: t < serves_at, readings: gauges.readings() };
        if let Some(to) = scaler.step(&now, &mut log) {
            (coming, serves_at) = (to, t + resize_delay);
            if resize_delay == 0 {
                size = to;
            }
        } else if t >= serves_at && may_sleep() {
            gauges.forget_thresholds();
            wakes_at = scaler.sleep(size, &mut gauges).clamp(t + 1, minutes);
        }
        let woken = serve(t..wakes_at, size, &workload.tracks, &mut backlogs, &mut trace, &mut gauges);
        if woken > t + 1 {
            scaler.wake(woken, &mut log);
        }
        t = woken;
    }
    trace.events = log.events;
    if workload.queue.is_some() {
        trace.waits = queue::waits(&workload.traffic, |t| trace.sizes[t]);
    }
    Run { trace, reasons: log.reasons }
}

/// In minutes. Most sleeps are short, and the rest of a stretch is work lost.
const FIRST_STRETCH: usize = 16;
const LONGEST_STRETCH: usize = 256;

/// Serves `minutes` at one size, or fewer if a gauge wakes the scaler. Returns the first minute not served.
// On its own, so that the loop shares its registers with nothing else.
#[inline(never)]
fn serve(
    minutes: Range<usize>,
    size: i64,
    tracks: &[Track],
    backlogs: &mut [f64],
    trace: &mut Trace,
    gauges: &mut Gauges,
) -> usize {
    let (mut t, units, mut stretch) = (minutes.start, size as f64, FIRST_STRETCH);
    loop {
        trace.sizes.as_mut_slice()[t] = size as i32;
        let mut index = 0;
        while index < tracks.len() {
            trace.values.as_mut_slice()[index].as_mut_slice()[t] =
                tracks[index].value(t, units, &mut backlogs[index]);
            index += 1;
        }
        t += 1;
        if !gauges.advance(t, trace) || t == minutes.end {
            return t;
        }
        if gauges.can_skip() {
            // A stretch is served in one go. What lies past the first minute that may wake the scaler is served again.
            let ahead = t..(t + stretch).min(minutes.end - 1);
            trace.sizes[ahead.clone()].fill(size as i32);
            for (index, track) in tracks.iter().enumerate() {
                track.fill(&mut trace.values[index][ahead.clone()], t, units, backlogs[index]);
            }
            t = gauges.skip(ahead.clone(), trace);
            for (index, track) in tracks.iter().enumerate() {
                track.carry(&trace.values[index][ahead.start..t], ahead.start, units, &mut backlogs[index]);
            }
            stretch = (2 * stretch).min(LONGEST_STRETCH);
        }
    }
}

#[cfg(not(test))]
fn may_sleep() -> bool {
    true
}

/// A documented duration as minutes of the run. Past any run's length, all are alike.
pub fn minutes_of(seconds: i64) -> usize {
    crate::time::duration::in_minutes(seconds).clamp(0, 1_000_000) as usize
}

/// Refuses windows, given by their minutes, that would take too much time or memory.
pub fn require_windows(lengths: impl Iterator<Item = usize> + Clone) -> Result<(), String> {
    const LONGEST: usize = 7 * crate::time::DAY as usize;
    if lengths.clone().count() > crate::limits::ITEMS {
        Err(format!("A run can judge at most {} different windows.", crate::limits::ITEMS))
    } else if lengths.max() > Some(LONGEST) {
        Err("A window or period of more than 7 days cannot be run.".to_owned())
    } else {
        Ok(())
    }
}

/// Refuses sizes that no run could make sense of.
pub fn require_sizes(owner: &str, minimum: i64, maximum: i64, others: &[i64]) -> Result<(), String> {
    let range = 0..=crate::limits::SIZE;
    if ![minimum, maximum].iter().chain(others).all(|size| range.contains(size)) {
        Err(format!("The sizes of {owner} must be from 0 to {}.", range.end()))
    } else if minimum > maximum {
        Err(format!("The minimum of {owner} is above its maximum."))
    } else {
        Ok(())
    }
}
