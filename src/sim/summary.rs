//! What a run cost and how well it served.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Trace, Usage};
use crate::money::MONTH_HOURS;
use crate::numbers::tidy;
use crate::time::HOUR;
use crate::workload::{Answer, Track, Workload};

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Summary {
    pub minutes: usize,
    /// Those for which the load has data.
    pub measured_minutes: usize,
    pub unit_hours: f64,
    /// Of an ordinary month: weekends in their share, and no one-off events.
    pub monthly_unit_hours: f64,
    /// Whether the month rests on both weekdays and weekends.
    pub has_whole_week: bool,
    /// What the run's one-off events and dated conditions add, once.
    pub event_unit_hours: f64,
    /// These three are the unit-hours above at the price, if there is one.
    pub cost: Option<f64>,
    pub monthly_cost: Option<f64>,
    pub event_cost: Option<f64>,
    /// `None` without a queue.
    pub longest_wait_minutes: Option<f64>,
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
        let mut summary = Self::over(trace, workload, usage, std::slice::from_ref(&(0..workload.minutes())));
        summary.set_month(usage.month(&trace.sizes, workload, summary.unit_hours), workload, usage);
        summary
    }

    fn set_month(&mut self, unit_hours: f64, workload: &Workload, usage: Usage) {
        (self.monthly_unit_hours, self.monthly_cost) = (tidy(unit_hours), usage.tariff.cost(unit_hours));
        self.has_whole_week = Usage::has_every_kind_of_day(workload);
    }

    /// Takes the month from the `sizes` of an `ordinary` run. If this one `has_events`, the difference is theirs.
    pub fn set_against(&mut self, sizes: &[i32], ordinary: &Workload, usage: Usage, has_events: bool) {
        let hours_of_first =
            |minutes: usize| usage.unit_hours(sizes, ordinary, std::slice::from_ref(&(0..minutes)));
        self.set_month(usage.month(sizes, ordinary, hours_of_first(sizes.len())), ordinary, usage);
        if has_events {
            self.event_unit_hours = tidy(self.unit_hours - hours_of_first(self.minutes));
            self.event_cost = usage.tariff.cost(self.event_unit_hours);
        }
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
        let unit_hours = usage.unit_hours(&trace.sizes, workload, parts);
        let minutes: usize = parts.iter().map(Range::len).sum();
        let monthly_unit_hours = unit_hours * MONTH_HOURS / hours(minutes.max(1));
        let waits = parts.iter().filter_map(|part| trace.waits.get(part.clone())).flatten();
        let longest_wait = waits.fold(0.0, |most, wait| if *wait > most { *wait } else { most });
        let longest_wait = (f64::from(longest_wait) * 100.0).round() / 100.0;
        let before = |t: usize| trace.events.partition_point(|event| event.at < t);
        let counted = || parts.iter().flat_map(|part| &trace.events[before(part.start)..before(part.end)]);
        let known = workload.demand.is_some();
        Self {
            unit_hours: tidy(unit_hours),
            minutes,
            measured_minutes: parts.iter().map(|part| workload.measured_minutes(part.clone())).sum(),
            monthly_unit_hours: tidy(monthly_unit_hours),
            has_whole_week: false,
            event_unit_hours: 0.0,
            cost: usage.tariff.cost(unit_hours),
            monthly_cost: usage.tariff.cost(monthly_unit_hours),
            event_cost: usage.tariff.cost(0.0),
            longest_wait_minutes: workload.queue.map(|_| longest_wait),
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

/// Waits are told to a hundredth of a minute.
const WAIT_ROUNDING: f64 = 0.005;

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

/// The stretches of `part` in which demand exceeded capacity, or a queue was deeper or slower than is tolerated.
pub fn overloaded_spans(trace: &Trace, workload: &Workload, part: Range<usize>) -> Vec<Range<usize>> {
    let demand = workload.demand.as_deref().filter(|_| workload.demand_binds).unwrap_or_default();
    let backlogs: Vec<(&[f64], f64)> = (workload.tracks.iter().zip(&trace.values))
        .filter_map(|(track, values)| match track.answer {
            Answer::Backlog { tolerated, .. } => Some((&values[..], tolerated?)),
            _ => None,
        })
        .collect();
    let tolerated_wait = workload.queue.and_then(|queue| queue.tolerated_wait);
    let (waits, longest) =
        tolerated_wait.map_or((&[][..], 0.0), |minutes| (&trace.waits[..], (minutes + WAIT_ROUNDING) as f32));
    let (sizes, mut spans) = (trace.sizes.as_slice(), Vec::<Range<usize>>::new());
    let has_queue = !(waits.is_empty() && backlogs.is_empty());
    let is_backed_up = |t: usize| {
        (t < waits.len() && waits[t] > longest) || backlogs.iter().any(|(depths, most)| depths[t] > *most)
    };
    let mut t = part.start;
    while t < part.end {
        if (t < demand.len() && demand[t] > sizes[t] as f32) || (has_queue && is_backed_up(t)) {
            match spans.last_mut() {
                Some(last) if last.end == t => last.end += 1,
                _ => spans.push(t..t + 1),
            }
        }
        t += 1;
    }
    spans
}

/// The two ends of the scale against which a policy is judged, for an ordinary month. They depend on the load alone.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Bounds {
    /// The fewest units that serve every minute, whether or not the resource has such a size.
    pub peak_units: i64,
    /// The smallest size that serves every minute, or the largest there is.
    pub fixed_size: i64,
    /// A month's unit-hours with exactly the needed size in every minute.
    pub foresight: f64,
}

impl Bounds {
    pub fn of(workload: &Workload, usage: Usage) -> Option<Self> {
        let workload = workload.ordinary.as_deref().unwrap_or(workload);
        let peak_units = Self::peak_units(workload)?;
        let fixed_size = usage.sizes.at_least(peak_units).min(usage.most);
        let needed = workload
            .demand
            .iter()
            .flatten()
            .map(|needed| usage.sizes.at_least(whole_units(*needed)).min(fixed_size) as i32);
        let needed: Vec<i32> = needed.collect();
        let unit_hours = usage.unit_hours(&needed, workload, std::slice::from_ref(&(0..needed.len())));
        Some(Self { peak_units, fixed_size, foresight: usage.month(&needed, workload, unit_hours) })
    }

    /// The smallest fixed number of units that is never overloaded, events included.
    pub fn peak_units(workload: &Workload) -> Option<i64> {
        let highest = |column: &[f32]| whole_units(column.iter().copied().fold(0.0, f32::max));
        let peak = highest(workload.demand.as_ref()?);
        let (mut low, mut high) =
            (if workload.demand_binds { peak } else { 1 }, peak.max(highest(&workload.traffic)));
        while low < high && workload.queue.is_some() {
            let middle = low.midpoint(high);
            (low, high) = if backs_up(workload, middle) { (middle + 1, high) } else { (low, middle) };
        }
        Some(low)
    }
}

fn whole_units(needed: f32) -> i64 {
    (needed.ceil() as i64).clamp(1, crate::limits::SIZE)
}

/// Whether a queue gets deeper or slower than is tolerated at one size.
fn backs_up(workload: &Workload, size: i64) -> bool {
    let overflows = |track: &Track| {
        let Answer::Backlog { tolerated: Some(tolerated), .. } = track.answer else { return false };
        let mut depth = 0.0;
        (0..workload.minutes()).any(|t| track.value(t, size as f64, &mut depth) > tolerated)
    };
    let is_slow = |tolerated: f64| {
        super::queue::waits(&workload.traffic, |_| size as i32)
            .iter()
            .any(|wait| f64::from(*wait) > tolerated + WAIT_ROUNDING)
    };
    workload.tracks.iter().any(overflows)
        || workload.queue.and_then(|queue| queue.tolerated_wait).is_some_and(is_slow)
}
