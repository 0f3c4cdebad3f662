//! What a run cost and how well it served.

use std::ops::Range;

use super::Trace;
use crate::load::{Answer, Workload};
use crate::time::HOUR;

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

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Summary {
    pub unit_hours: f64,
    pub cost: f64,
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
        let (mut unit_hours, mut overloaded, mut idle_minutes) = (0.0, 0, 0.0);
        for part in parts {
            let sizes = &trace.sizes[part.clone()];
            unit_hours += usage.billing.unit_hours(sizes, workload.span.start + part.start as i64);
            overloaded +=
                overloaded_spans(trace, workload, part.clone()).iter().map(Range::len).sum::<usize>();
            idle_minutes +=
                workload.demand.as_ref().map_or(0.0, |demand| spare(sizes, &demand[part.clone()]));
        }
        let counted =
            || trace.events.iter().filter(|event| parts.iter().any(|part| part.contains(&event.at)));
        let known = workload.demand.is_some();
        Self {
            unit_hours: crate::numbers::tidy(unit_hours),
            cost: crate::numbers::tidy(unit_hours * usage.price),
            overloaded_minutes: known.then_some(overloaded),
            pinned_minutes: parts
                .iter()
                .filter_map(|part| workload.pinned.get(part.clone()))
                .flatten()
                .filter(|is_pinned| **is_pinned)
                .count(),
            idle_unit_hours: known.then_some(crate::numbers::tidy(idle_minutes / HOUR as f64)),
            activities: counted().filter(|event| event.is_activity()).count(),
            refused_scale_ins: counted()
                .filter(|it| !it.is_activity() && it.direction == super::Direction::In)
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
            fixed_cost: cost(&vec![fixed_size as i32; demand.len()]),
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
