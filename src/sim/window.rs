//! A rule's view of a metric, kept up to date in constant time however long the window is.
//!
//! Values are summed as whole ticks, so that adding and removing them leaves no residue: a constant 75 stays 75.

use std::ops::Range;

use super::Trace;
use crate::choice::choice;
use crate::numbers::round_even;
use crate::workload::{Statistic, Workload};

choice! {
    /// How the grains within the window are merged.
    Aggregation {
        Average = "Average" => "average",
        Minimum = "Minimum" => "minimum",
        Maximum = "Maximum" => "maximum",
        Total = "Total" => "total",
        Count = "Count" => "count of",
        Last = "Last" => "latest",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Reading {
    /// The first window does not yet lie inside the run.
    Waiting,
    Missing,
    Value(f64),
}

/// Lengths are in minutes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WindowSpec {
    pub track: usize,
    pub grain: usize,
    pub statistic: Statistic,
    /// Whether each instance reports its own sample, which a sum or a count then adds up.
    pub per_instance: bool,
    pub length: usize,
    pub aggregation: Aggregation,
    pub lag: usize,
}

impl WindowSpec {
    /// Its index in `all`, to which it is added if it is new. Rules that see the same share one window.
    pub fn share(self, all: &mut Vec<Self>) -> usize {
        all.iter().position(|other| *other == self).unwrap_or_else(|| {
            all.push(self);
            all.len() - 1
        })
    }
}

pub struct Window {
    spec: WindowSpec,
    ticks_per_unit: f64,
    /// Whether each sample is a grain as it stands, which is the usual case.
    plain: bool,
    /// Minutes until the open grain closes. Grains are aligned to the UTC clock.
    grain_left: usize,
    grain_value: i64,
    grain_samples: i64,
    /// A ring of closed grains: the minute after each, and its value. For a minimum or maximum it holds
    /// only those that could yet become the extreme.
    ring: Box<[(usize, i64)]>,
    oldest: usize,
    next: usize,
    sum: i64,
}

impl Window {
    /// A window that will first be advanced to minute `t`.
    pub fn new(spec: WindowSpec, workload: &Workload, t: usize) -> Self {
        let spec = WindowSpec { grain: spec.grain.max(1), ..spec };
        let first_sample = workload.span.start + t.saturating_sub(spec.lag + 1) as i64;
        // At most 10^12 ticks a sample, so that 400 days of them fit in 63 bits.
        let mut ticks_per_unit = 1e8;
        let bound = workload.tracks[spec.track].bound.max(crate::limits::SIZE as f64 / 1e4);
        while bound * ticks_per_unit > 1e12 {
            ticks_per_unit /= 10.0;
        }
        let grains = spec.length.min(workload.minutes()) / spec.grain + 2;
        Self {
            spec,
            ticks_per_unit,
            plain: spec.grain == 1 && !matches!(spec.statistic, Statistic::Sum | Statistic::Count),
            grain_left: spec.grain - first_sample.rem_euclid(spec.grain as i64) as usize,
            grain_value: 0,
            grain_samples: 0,
            ring: vec![(0, 0); grains.next_power_of_two()].into(),
            oldest: 0,
            next: 0,
            sum: 0,
        }
    }

    /// What the window held at minute `t` of a finished run.
    pub fn recall(spec: WindowSpec, workload: &Workload, trace: &Trace, t: usize) -> Reading {
        let first = t.saturating_sub(spec.length + spec.grain);
        let mut window = Self::new(spec, workload, first);
        (first..=t).map(|t| window.advance(t, trace)).last().unwrap_or(Reading::Waiting)
    }

    /// Takes in the sample that becomes visible at minute `t`. Call it for every minute in turn.
    #[inline(always)]
    pub fn advance(&mut self, t: usize, past: &Trace) -> Reading {
        if t <= self.spec.lag {
            return Reading::Waiting;
        }
        let end = t - self.spec.lag;
        let value = past.values.as_slice()[self.spec.track].as_slice()[end - 1];
        if !self.plain {
            self.gather(value, past.sizes.as_slice()[end - 1], end);
        } else if !value.is_nan() {
            self.push(end, round_even(value * self.ticks_per_unit) as i64);
        }
        self.drop_expired(end);
        let mask = self.ring.len() - 1;
        if end < self.spec.length {
            return Reading::Waiting;
        }
        let grains = (self.next - self.oldest) as f64;
        Reading::Value(match self.spec.aggregation {
            _ if self.oldest == self.next => return Reading::Missing,
            Aggregation::Average => self.sum as f64 / (grains * self.unit()),
            Aggregation::Total => self.sum as f64 / self.unit(),
            Aggregation::Count => grains,
            Aggregation::Last => self.ring[(self.next - 1) & mask].1 as f64 / self.unit(),
            Aggregation::Minimum | Aggregation::Maximum => {
                self.ring[self.oldest & mask].1 as f64 / self.unit()
            }
        })
    }

    #[inline(always)]
    fn drop_expired(&mut self, end: usize) {
        let mask = self.ring.len() - 1;
        while self.oldest != self.next && self.ring[self.oldest & mask].0 + self.spec.length <= end {
            self.sum = self.sum.wrapping_sub(self.ring[self.oldest & mask].1);
            self.oldest += 1;
        }
    }

    /// Whether it can tell from the samples ahead, without taking them in, for how long its reading stays in a range.
    /// It must have a reading.
    #[inline(always)]
    pub(super) fn can_look_ahead(&self) -> bool {
        self.plain
            && match self.spec.aggregation {
                Aggregation::Average => self.next - self.oldest == self.spec.length,
                Aggregation::Minimum | Aggregation::Maximum => true,
                Aggregation::Total | Aggregation::Count | Aggregation::Last => false,
            }
    }

    /// For a window that stands at the start of `minutes`: the last minute, up to their end, until which no sample
    /// is missing and its reading is certainly between two values.
    pub(super) fn last_between(&self, low: f64, high: f64, minutes: Range<usize>, past: &Trace) -> usize {
        // Rounding to ticks moves a reading by less than one tick, and a few inexact additions by less than another.
        let slack = 2.0 / self.ticks_per_unit;
        let (low, high) = (low + slack, high - slack);
        let values = &past.values[self.spec.track][..minutes.end - self.spec.lag];
        let first = minutes.start - self.spec.lag;
        let passed = match self.spec.aggregation {
            Aggregation::Maximum => self.extreme_between(1.0, (low, high), values, first),
            Aggregation::Minimum => self.extreme_between(-1.0, (-high, -low), values, first),
            _ => self.average_between((low, high), values, first),
        };
        minutes.start + passed
    }

    /// How many of the values from `first` on leave it in the range.
    fn average_between(&self, (low, high): (f64, f64), values: &[f64], first: usize) -> usize {
        let (length, coming) = (self.spec.length, &values[first..]);
        let going = &values[first - length..][..coming.len()];
        let (low, high) = (low * length as f64, high * length as f64);
        let (mut sum, mut passed) = (self.sum as f64 / self.ticks_per_unit, 0);
        while passed < coming.len() {
            sum += coming[passed] - going[passed];
            if !(low < sum && sum < high) {
                break;
            }
            passed += 1;
        }
        passed
    }

    /// The same for the maximum of the values times `sign`. None may reach `high`, and one must always be above `low`.
    fn extreme_between(&self, sign: f64, (low, high): (f64, f64), values: &[f64], first: usize) -> usize {
        let mut held = (self.oldest..self.next).map(|index| self.ring[index & (self.ring.len() - 1)]);
        let newest_above = held.rfind(|(_, ticks)| sign * *ticks as f64 / self.ticks_per_unit > low);
        let mut falls_at = newest_above.map_or(0, |(end, _)| end + self.spec.length);
        let mut index = first;
        while index < values.len() {
            let value = sign * values[index];
            if value > low {
                falls_at = index + 1 + self.spec.length;
            }
            if !(value < high && index + 1 < falls_at) {
                break;
            }
            index += 1;
        }
        index - first
    }

    /// Moves it from the start of `minutes` to their end. No sample in them may be missing.
    pub(super) fn skip(&mut self, minutes: Range<usize>, past: &Trace) {
        let (values, last) = (&past.values[self.spec.track][..], minutes.end - self.spec.lag);
        self.drop_expired(last);
        let mut end = last - minutes.len().min(self.spec.length);
        while end < last {
            self.push(end + 1, round_even(values[end] * self.ticks_per_unit) as i64);
            end += 1;
        }
    }

    #[inline(always)]
    fn unit(&self) -> f64 {
        if matches!(self.spec.statistic, Statistic::Count) { 1.0 } else { self.ticks_per_unit }
    }

    fn gather(&mut self, value: f64, size: i32, end: usize) {
        if !value.is_nan() {
            self.add_sample(value, size);
        }
        self.grain_left -= 1;
        if self.grain_left == 0 {
            self.close_grain(end);
        }
    }

    fn add_sample(&mut self, value: f64, size: i32) {
        let reporters = if self.spec.per_instance { size } else { 1 };
        let ticks = |value: f64| round_even(value * self.ticks_per_unit) as i64;
        let (held, first) = (self.grain_value, self.grain_samples == 0);
        self.grain_value = match self.spec.statistic {
            Statistic::Average => held + ticks(value),
            Statistic::Sum => held.wrapping_add(ticks(value * f64::from(reporters))),
            Statistic::Count => held + i64::from(reporters),
            Statistic::Min if first || ticks(value) < held => ticks(value),
            Statistic::Max if first || ticks(value) > held => ticks(value),
            Statistic::Min | Statistic::Max => held,
        };
        self.grain_samples += 1;
    }

    fn close_grain(&mut self, end: usize) {
        let (mut value, samples) = (self.grain_value, self.grain_samples);
        (self.grain_left, self.grain_value, self.grain_samples) = (self.spec.grain, 0, 0);
        if samples == 0 {
            return;
        }
        if samples > 1 && matches!(self.spec.statistic, Statistic::Average) {
            value = (2 * value + samples).div_euclid(2 * samples);
        }
        self.push(end, value);
    }

    #[inline(always)]
    fn push(&mut self, end: usize, value: i64) {
        let mask = self.ring.len() - 1;
        let sign = match self.spec.aggregation {
            Aggregation::Maximum => 1,
            Aggregation::Minimum => -1,
            _ => 0,
        };
        while sign != 0
            && self.oldest != self.next
            && sign * self.ring[(self.next - 1) & mask].1 <= sign * value
        {
            self.next -= 1;
        }
        self.ring[self.next & mask] = (end, value);
        self.next += 1;
        self.sum = self.sum.wrapping_add(value);
    }
}
