//! The parts of a policy that a search adds or starts from, in terms that suit either cloud.

use crate::time::{DAY, Span, WEEK, Weekly, Zone};

/// Two floors keep this far apart, so that the end of one cannot undo the start of the next when the clocks change.
const GAP: i64 = 75;

/// A minimum that holds during a weekly window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WeeklyFloor {
    pub size: i64,
    pub window: Weekly,
}

/// A minimum that holds once, around an event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DatedFloor {
    /// The units that the event's peak needs.
    pub need: f64,
    pub size: i64,
    pub maximum: i64,
    /// In the digits of the floors' clock.
    pub wall: Span,
}

pub struct Floors {
    pub zone: Zone,
    pub weekly: Vec<WeeklyFloor>,
    pub dated: Vec<DatedFloor>,
}

impl Floors {
    /// Whether two weekly ones overlap, or nearly.
    pub fn are_crowded(&self) -> bool {
        let spans = |floor: &WeeklyFloor| {
            let Weekly { days, start, length } = floor.window;
            days.iter().map(move |day| (day * DAY + start.minutes(), length.map_or(DAY, i64::from) + GAP))
        };
        let all: Vec<(i64, i64)> = self.weekly.iter().flat_map(spans).collect();
        let starts_within =
            |one: usize, other: usize| (all[other].0 - all[one].0).rem_euclid(WEEK) < all[one].1;
        self.weekly.len() > 1
            && (0..all.len()).any(|one| (0..all.len()).any(|other| one != other && starts_within(one, other)))
    }
}

/// What the traffic says of a new policy before any run.
#[derive(Clone, Copy)]
pub struct Outset {
    pub minimum: i64,
    pub maximum: i64,
    /// For when a metric cannot be read.
    pub default: i64,
    /// The metric's lag and the time that a resize takes, in minutes.
    pub latency: i64,
    pub queue: Option<QueueTerms>,
}

#[derive(Clone, Copy)]
pub struct QueueTerms {
    /// The messages that one unit works off in a minute.
    pub serves: f64,
    /// The longest wait that is allowed, in minutes.
    pub wait: f64,
}

impl Outset {
    /// A round step that crosses the range in about `steps` actions.
    pub fn step(self, steps: i64) -> i64 {
        let wanted = (self.maximum - self.minimum) / steps;
        super::knob::COUNTS.into_iter().rfind(|count| *count <= wanted).unwrap_or(1)
    }

    /// The highest round scale-in threshold from which one unit less stays under `out`.
    pub fn scale_in_below(self, out: f64) -> f64 {
        crate::numbers::round_below(out * self.minimum as f64 / (self.minimum + 1) as f64).min(45.0)
    }
}

impl QueueTerms {
    /// A round depth for each unit, at which a fifth of the allowed wait is used up.
    pub fn alarming_depth(self) -> f64 {
        super::knob::round_amount((self.serves * self.wait / 5.0).max(4.0))
    }
}
