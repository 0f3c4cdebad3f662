//! A rule's view of a metric, kept up to date in constant time however long the window is.

mod grains;
mod mean;
mod ticks;

use std::ops::Range;

use grains::Grains;
use mean::Mean;
use ticks::Ticks;

use super::Trace;
use crate::choice::choice;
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
    /// Whether each sample is a grain as it stands, which is the usual case.
    fn is_plain(&self) -> bool {
        self.grain == 1 && !matches!(self.statistic, Statistic::Sum | Statistic::Count)
    }

    /// Its index in `all`, to which it is added if it is new. Rules that see the same share one window.
    pub fn share(self, all: &mut Vec<Self>) -> usize {
        all.iter().position(|other| *other == self).unwrap_or_else(|| {
            all.push(self);
            all.len() - 1
        })
    }
}

pub struct Window {
    track: usize,
    lag: usize,
    held: Held,
}

enum Held {
    Mean(Mean),
    Grains(Grains),
}

impl Window {
    /// A window that will first be advanced to minute `t`.
    pub fn new(spec: WindowSpec, workload: &Workload, t: usize) -> Self {
        let spec = WindowSpec { grain: spec.grain.max(1), ..spec };
        let (first_sample, ticks) =
            (t.saturating_sub(spec.lag + 1), Ticks::up_to(workload.tracks[spec.track].bound));
        let held = if spec.is_plain() && spec.aggregation == Aggregation::Average {
            Held::Mean(Mean::new(spec.length, ticks, first_sample))
        } else {
            Held::Grains(Grains::new(spec, ticks, workload, first_sample))
        };
        Self { track: spec.track, lag: spec.lag, held }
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
        if t <= self.lag {
            return Reading::Waiting;
        }
        let (end, values) = (t - self.lag, past.values.as_slice()[self.track].as_slice());
        match &mut self.held {
            Held::Mean(mean) => mean.advance(values, end),
            Held::Grains(grains) => grains.advance(values[end - 1], past, end),
        }
    }

    /// Whether it can tell from the samples ahead, without taking them in, for how long its reading stays in a range.
    /// It must have a reading.
    #[inline(always)]
    pub(super) fn can_look_ahead(&self) -> bool {
        match &self.held {
            Held::Mean(mean) => mean.has_no_gap(),
            Held::Grains(grains) => grains.is_extreme_of_samples(),
        }
    }

    /// For a window that stands at the start of `minutes`: the last minute, up to their end, until which no sample
    /// is missing and its reading is certainly between two values.
    pub(super) fn last_between(&self, range: (f64, f64), minutes: Range<usize>, past: &Trace) -> usize {
        let (values, first) = self.samples(&minutes, past);
        let passed = match &self.held {
            Held::Mean(mean) => mean.samples_between(range, values, first),
            Held::Grains(grains) => grains.samples_between(range, values, first),
        };
        minutes.start + passed
    }

    /// Moves it from the start of `minutes` to their end. No sample in them may be missing.
    pub(super) fn skip(&mut self, minutes: Range<usize>, past: &Trace) {
        let (values, first) = self.samples(&minutes, past);
        match &mut self.held {
            Held::Mean(mean) => mean.skip(values, first),
            Held::Grains(grains) => grains.skip(values, first),
        }
    }

    /// All that it has seen by the end of `minutes`, and the first of those that it has not seen at their start.
    #[inline(always)]
    fn samples<'a>(&self, minutes: &Range<usize>, past: &'a Trace) -> (&'a [f64], usize) {
        (&past.values.as_slice()[self.track].as_slice()[..minutes.end - self.lag], minutes.start - self.lag)
    }
}
