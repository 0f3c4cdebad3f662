//! The usual window: the average of samples by the minute. It keeps only their sum, since the run has the samples.

use super::{Reading, Ticks};

pub struct Mean {
    length: usize,
    ticks: Ticks,
    /// The first sample that it has taken in.
    first: usize,
    sum: i64,
    samples: i32,
}

impl Mean {
    pub fn new(length: usize, ticks: Ticks, first: usize) -> Self {
        Self { length, ticks, first, sum: 0, samples: 0 }
    }

    /// Takes in the value before `end`.
    #[inline(always)]
    pub fn advance(&mut self, values: &[f64], end: usize) -> Reading {
        self.count(values[end - 1], 1);
        if end > self.first + self.length {
            self.count(values[end - 1 - self.length], -1);
        } else if end < self.length {
            return Reading::Waiting;
        }
        if self.samples == 0 {
            return Reading::Missing;
        }
        Reading::Value(self.sum as f64 / (self.samples as f64 * self.ticks.per_unit))
    }

    #[inline(always)]
    fn count(&mut self, value: f64, times: i32) {
        if !value.is_nan() {
            self.sum = self.sum.wrapping_add(self.ticks.of(value).wrapping_mul(times as i64));
            self.samples += times;
        }
    }

    #[inline(always)]
    pub fn has_no_gap(&self) -> bool {
        self.samples as usize == self.length
    }

    /// How many of the values from `first` on leave it in the range.
    pub fn samples_between(&self, range: (f64, f64), values: &[f64], first: usize) -> usize {
        let coming = &values[first..];
        let going = &values[first - self.length..][..coming.len()];
        let (low, high) = self.ticks.safely_within(range);
        let (low, high) = (low * self.samples as f64, high * self.samples as f64);
        let (mut sum, mut passed) = (self.sum as f64 / self.ticks.per_unit, 0);
        while passed < coming.len() {
            sum += coming[passed] - going[passed];
            if !(low < sum && sum < high) {
                break;
            }
            passed += 1;
        }
        passed
    }

    /// Takes in the values from `first` on.
    pub fn skip(&mut self, values: &[f64], first: usize) {
        let replaced = (values.len() - first).min(self.length);
        let (coming, going) =
            (&values[values.len() - replaced..], &values[first - self.length..][..replaced]);
        let (mut sum, mut index) = (self.sum, 0);
        while index < replaced {
            sum = sum.wrapping_add(self.ticks.of(coming[index])).wrapping_sub(self.ticks.of(going[index]));
            index += 1;
        }
        self.sum = sum;
    }
}
