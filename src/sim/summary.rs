//! What a run cost and how well it served.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Trace;
use crate::load::{Answer, Workload};
use crate::money::MONTH_HOURS;
use crate::numbers::tidy;
use crate::time::{HOUR, Span};

/// The sizes that a resource can have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sizes {
    Whole,
    /// 1, 2, 4, 8 and 16 times the first rung.
    Ladder {
        first: i64,
    },
}

impl Sizes {
    pub fn rungs(self) -> Option<[i64; 5]> {
        match self {
            Self::Whole => None,
            Self::Ladder { first } => Some([1, 2, 4, 8, 16].map(|factor| first * factor)),
        }
    }

    pub fn allows(self, size: i64) -> bool {
        self.rungs().is_none_or(|rungs| rungs.contains(&size))
    }

    /// The next size up, or `size` itself at the top.
    pub fn above(self, size: i64) -> i64 {
        self.rungs().map_or(size + 1, |rungs| rungs.into_iter().find(|rung| *rung > size).unwrap_or(size))
    }

    /// The next size down, or `size` itself at the bottom.
    pub fn below(self, size: i64) -> i64 {
        match self.rungs() {
            None => (size - 1).max(0),
            Some(rungs) => rungs.into_iter().rfind(|rung| *rung < size).unwrap_or(size),
        }
    }

    /// The smallest size of at least `size`, or the top of the ladder.
    pub fn at_least(self, size: i64) -> i64 {
        self.rungs().map_or(size, |rungs| rungs.into_iter().find(|rung| *rung >= size).unwrap_or(rungs[4]))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Billing {
    PerMinute,
    /// Each clock hour at its highest size, in full.
    HourlyPeak,
}

impl Billing {
    /// `first_minute` is when `sizes` begins, on the UTC line.
    fn unit_hours(self, sizes: &[i32], first_minute: i64) -> f64 {
        match self {
            Self::PerMinute => sizes.iter().map(|size| i64::from(*size)).sum::<i64>() as f64 / HOUR as f64,
            Self::HourlyPeak => {
                let (part_hour, rest) =
                    sizes.split_at(sizes.len().min((-first_minute).rem_euclid(HOUR) as usize));
                let hours = [part_hour].into_iter().chain(rest.chunks(HOUR as usize));
                hours
                    .map(|hour| hour.iter().fold(0, |most, size| if *size > most { *size } else { most }))
                    .map(f64::from)
                    .sum()
            }
        }
    }
}

/// How a resource is sized and paid for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Usage {
    pub sizes: Sizes,
    pub billing: Billing,
    pub price: f64,
}

impl Usage {
    pub fn unit_hours(self, trace: &Trace, workload: &Workload, parts: &[Range<usize>]) -> f64 {
        let billed = |part: &Range<usize>| {
            self.billing.unit_hours(&trace.sizes[part.clone()], workload.span.start + part.start as i64)
        };
        parts.iter().map(billed).sum()
    }

    /// Of staying at one size for a whole run.
    pub fn fixed_cost(self, size: i64, run: Span) -> f64 {
        let hours = match self.billing {
            Billing::PerMinute => run.minutes() as f64 / HOUR as f64,
            Billing::HourlyPeak => ((run.end - 1).div_euclid(HOUR) - run.start.div_euclid(HOUR) + 1) as f64,
        };
        size as f64 * hours * self.price
    }
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Summary {
    pub unit_hours: f64,
    pub cost: f64,
    /// The cost, stretched or shrunk to a month.
    pub monthly_cost: f64,
    /// How long each size served.
    pub hours_at_size: BTreeMap<i32, f64>,
    /// Unknown when the load does not say how many units it needs.
    pub overloaded_minutes: Option<usize>,
    /// Minutes in which the recording was at its top, so that the overload may be larger.
    pub pinned_minutes: usize,
    /// Capacity that ran without being needed.
    pub idle_unit_hours: Option<f64>,
    pub activities: usize,
    pub refused_scale_ins: usize,
}

impl Summary {
    pub fn of(trace: &Trace, workload: &Workload, usage: Usage) -> Self {
        Self::over(trace, workload, usage, std::slice::from_ref(&(0..workload.minutes())))
    }

    /// Counts only the given stretches of the run.
    pub fn over(trace: &Trace, workload: &Workload, usage: Usage, parts: &[Range<usize>]) -> Self {
        let (mut minutes_at_size, mut idle_minutes) = (BTreeMap::<i32, usize>::new(), 0.0);
        for part in parts {
            let sizes = &trace.sizes[part.clone()];
            for stretch in sizes.chunk_by(|a, b| a == b) {
                *minutes_at_size.entry(stretch[0]).or_default() += stretch.len();
            }
            idle_minutes +=
                workload.demand.as_ref().map_or(0.0, |demand| spare(sizes, &demand[part.clone()]));
        }
        let hours = |minutes: usize| minutes as f64 / HOUR as f64;
        let unit_hours = usage.unit_hours(trace, workload, parts);
        let cost = unit_hours * usage.price;
        let before = |t: usize| trace.events.partition_point(|event| event.at < t);
        let counted = || parts.iter().flat_map(|part| &trace.events[before(part.start)..before(part.end)]);
        let known = workload.demand.is_some();
        Self {
            unit_hours: tidy(unit_hours),
            cost: tidy(cost),
            monthly_cost: tidy(cost * MONTH_HOURS / hours(minutes_at_size.values().sum::<usize>().max(1))),
            hours_at_size: minutes_at_size
                .into_iter()
                .map(|(size, minutes)| (size, tidy(hours(minutes))))
                .collect(),
            overloaded_minutes: known.then(|| overloaded_minutes(trace, workload, parts)),
            pinned_minutes: parts
                .iter()
                .filter_map(|part| workload.pinned.get(part.clone()))
                .flatten()
                .filter(|is_pinned| **is_pinned)
                .count(),
            idle_unit_hours: known.then_some(tidy(idle_minutes / HOUR as f64)),
            activities: counted().filter(|event| event.is_activity()).count(),
            refused_scale_ins: counted()
                .filter(|event| !event.is_activity() && event.direction == super::Direction::In)
                .count(),
        }
    }
}

/// Unit-minutes that were not needed.
fn spare(sizes: &[i32], demand: &[f32]) -> f64 {
    let (mut sum, mut t) = (0.0, 0);
    while t < sizes.len() {
        let spare = sizes[t] as f32 - demand[t];
        sum += if spare > 0.0 { spare as f64 } else { 0.0 };
        t += 1;
    }
    sum
}

pub fn overloaded_minutes(trace: &Trace, workload: &Workload, parts: &[Range<usize>]) -> usize {
    parts.iter().flat_map(|part| overloaded_spans(trace, workload, part.clone())).map(|span| span.len()).sum()
}

/// The stretches of `part` in which demand exceeded capacity or a backlog was deeper than tolerated.
pub fn overloaded_spans(trace: &Trace, workload: &Workload, part: Range<usize>) -> Vec<Range<usize>> {
    let demand = workload.demand.as_deref().filter(|_| workload.demand_binds).unwrap_or_default();
    let backlogs: Vec<(&[f64], f64)> = (workload.tracks.iter().zip(&trace.values))
        .filter_map(|(track, values)| match track.answer {
            Answer::Backlog { tolerated, .. } => Some((&values[..], tolerated)),
            _ => None,
        })
        .collect();
    let mut spans: Vec<Range<usize>> = Vec::new();
    for t in part {
        let short = t < demand.len() && demand[t] > trace.sizes.as_slice()[t] as f32;
        if short || (!backlogs.is_empty() && backlogs.iter().any(|(depths, most)| depths[t] > *most)) {
            match spans.last_mut() {
                Some(last) if last.end == t => last.end += 1,
                _ => spans.push(t..t + 1),
            }
        }
    }
    spans
}

/// The two ends of the scale against which a policy is judged. They depend on the load alone.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Bounds {
    /// The fewest units that serve every minute, whether or not the resource has such a size.
    pub peak_units: i64,
    /// The smallest size that serves every minute, or the largest there is.
    pub fixed_size: i64,
    pub fixed_cost: f64,
    /// With exactly the needed size in every minute.
    pub foresight_cost: f64,
}

impl Bounds {
    pub fn of(workload: &Workload, usage: Usage) -> Option<Self> {
        let demand = workload.demand.as_ref()?;
        let units = |needed: f32| (needed.ceil() as i64).clamp(1, crate::limits::SIZE);
        let peak = units(demand.iter().copied().fold(0.0, f32::max));
        let peak_units = (workload.tracks.iter())
            .filter_map(|track| draining_size(track, workload.minutes()))
            .fold(if workload.demand_binds { peak } else { 1 }, i64::max);
        let fixed_size = usage.sizes.at_least(peak_units);
        let cost = |sizes: &[i32]| usage.billing.unit_hours(sizes, workload.span.start) * usage.price;
        let needed = demand.iter().map(|needed| usage.sizes.at_least(units(*needed)).min(fixed_size) as i32);
        let foresight_cost = cost(&needed.collect::<Vec<_>>());
        Some(Self {
            peak_units,
            fixed_size,
            fixed_cost: usage.fixed_cost(fixed_size, workload.span),
            foresight_cost,
        })
    }
}

/// The smallest fixed size that keeps a backlog within its tolerated depth.
fn draining_size(track: &crate::load::Track, minutes: usize) -> Option<i64> {
    let Answer::Backlog { drain, tolerated } = track.answer else { return None };
    let overflows = |size: i64| {
        let mut depth = 0.0;
        (0..minutes).any(|t| track.value(t, size as f64, &mut depth) > tolerated)
    };
    let keeps_up = (track.work.iter().copied().fold(0.0, f64::max) / drain).ceil() as i64;
    let (mut low, mut high) = (1, keeps_up.clamp(1, crate::limits::SIZE));
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if overflows(middle) { (middle + 1, high) } else { (low, middle) };
    }
    Some(low)
}
