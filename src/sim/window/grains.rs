//! Any other window: samples are gathered into grains, and those are merged.

use super::{Aggregation, Reading, Ticks, WindowSpec};
use crate::numbers::round_even;
use crate::sim::Trace;
use crate::workload::{Statistic, Workload};

pub struct Grains {
    spec: WindowSpec,
    ticks: Ticks,
    is_plain: bool,
    /// 1 for a maximum, −1 for a minimum, and otherwise 0.
    sign: i64,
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

impl Grains {
    pub fn new(spec: WindowSpec, ticks: Ticks, workload: &Workload, first_sample: usize) -> Self {
        let into_grain = (workload.span.start + first_sample as i64).rem_euclid(spec.grain as i64) as usize;
        let grains = spec.length.min(workload.minutes()) / spec.grain + 2;
        Self {
            spec,
            ticks,
            is_plain: spec.is_plain(),
            sign: match spec.aggregation {
                Aggregation::Maximum => 1,
                Aggregation::Minimum => -1,
                _ => 0,
            },
            grain_left: spec.grain - into_grain,
            grain_value: 0,
            grain_samples: 0,
            ring: vec![(0, 0); grains.next_power_of_two()].into(),
            oldest: 0,
            next: 0,
            sum: 0,
        }
    }

    /// Takes in the value of the minute before `end`.
    #[inline(always)]
    pub fn advance(&mut self, value: f64, past: &Trace, end: usize) -> Reading {
        if !self.is_plain {
            self.gather(value, past.sizes.as_slice()[end - 1], end);
        } else if !value.is_nan() {
            self.push(end, self.ticks.of(value));
        }
        self.drop_expired(end);
        if end < self.spec.length {
            return Reading::Waiting;
        }
        let grains = (self.next - self.oldest) as i32 as f64;
        let unit = if matches!(self.spec.statistic, Statistic::Count) { 1.0 } else { self.ticks.per_unit };
        Reading::Value(match self.spec.aggregation {
            _ if self.oldest == self.next => return Reading::Missing,
            Aggregation::Average => self.sum as f64 / (grains * unit),
            Aggregation::Total => self.sum as f64 / unit,
            Aggregation::Count => grains,
            Aggregation::Last => self.at(self.next - 1).1 as f64 / unit,
            Aggregation::Minimum | Aggregation::Maximum => self.at(self.oldest).1 as f64 / unit,
        })
    }

    #[inline(always)]
    pub fn is_extreme_of_samples(&self) -> bool {
        self.is_plain && self.sign != 0
    }

    /// How many of the values from `first` on leave the extreme in the range. A minimum is the maximum of the
    /// values with their signs turned. None of them may reach the top, and one must always be above the bottom.
    pub fn samples_between(&self, range: (f64, f64), values: &[f64], first: usize) -> usize {
        let (sign, (low, high)) = (self.sign as f64, self.ticks.safely_within(range));
        let (low, high) = if self.sign > 0 { (low, high) } else { (-high, -low) };
        let mut held = (self.oldest..self.next).map(|index| self.at(index));
        let newest_above = held.rfind(|(_, ticks)| sign * *ticks as f64 / self.ticks.per_unit > low);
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

    /// Takes in the values from `first` on.
    pub fn skip(&mut self, values: &[f64], first: usize) {
        self.drop_expired(values.len());
        let mut index = first.max(values.len().saturating_sub(self.spec.length));
        while index < values.len() {
            self.push(index + 1, self.ticks.of(values[index]));
            index += 1;
        }
    }

    #[inline(always)]
    fn at(&self, index: usize) -> (usize, i64) {
        self.ring[index & (self.ring.len() - 1)]
    }

    #[inline(always)]
    fn drop_expired(&mut self, end: usize) {
        while self.oldest != self.next && self.at(self.oldest).0 + self.spec.length <= end {
            self.sum = self.sum.wrapping_sub(self.at(self.oldest).1);
            self.oldest += 1;
        }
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
        let (held, first, ticks) = (self.grain_value, self.grain_samples == 0, self.ticks.of(value));
        self.grain_value = match self.spec.statistic {
            Statistic::Average => held + ticks,
            // The sum of very many instances may be more than `Ticks::of` can take.
            Statistic::Sum => {
                held.wrapping_add(round_even(value * f64::from(reporters) * self.ticks.per_unit) as i64)
            }
            Statistic::Count => held + i64::from(reporters),
            Statistic::Min if first || ticks < held => ticks,
            Statistic::Max if first || ticks > held => ticks,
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
        let sign = self.sign;
        while sign != 0 && self.oldest != self.next && sign * self.at(self.next - 1).1 <= sign * value {
            self.next -= 1;
        }
        self.ring[self.next & (self.ring.len() - 1)] = (end, value);
        self.next += 1;
        self.sum = self.sum.wrapping_add(value);
    }
}
