//! Every window of a run, and the readings for which a sleeping scaler need not be woken.

use std::ops::Range;

use super::{Reading, Trace, Window, WindowSpec};
use crate::workload::Workload;

pub struct Gauges {
    gauges: Box<[Gauge]>,
    readings: Box<[Reading]>,
}

struct Gauge {
    window: Window,
    /// A reading strictly between these two changes no verdict.
    above: f64,
    below: f64,
}

impl Gauges {
    pub(super) fn new(specs: &[WindowSpec], workload: &Workload) -> Self {
        let gauge =
            |spec: &WindowSpec| Gauge { window: Window::new(*spec, workload, 0), above: 0.0, below: 0.0 };
        Self {
            gauges: specs.iter().map(gauge).collect(),
            readings: vec![Reading::Waiting; specs.len()].into(),
        }
    }

    #[inline(always)]
    pub fn readings(&self) -> &[Reading] {
        &self.readings
    }

    /// Moves every window to minute `t`, and says whether the scaler may sleep on.
    #[inline(always)]
    pub(super) fn advance(&mut self, t: usize, past: &Trace) -> bool {
        let (mut calm, mut index) = (true, 0);
        while index < self.gauges.len() {
            let gauge = &mut self.gauges[index];
            let reading = gauge.window.advance(t, past);
            calm &= matches!(reading, Reading::Value(value) if gauge.above < value && value < gauge.below);
            self.readings[index] = reading;
            index += 1;
        }
        calm
    }

    #[inline(always)]
    pub(super) fn can_skip(&self) -> bool {
        self.gauges.iter().all(|gauge| gauge.window.can_look_ahead())
    }

    /// Moves every window over as many of `minutes` as are certain to be calm, and returns the minute reached.
    /// The readings are out of date until the next [`Self::advance`].
    pub(super) fn skip(&mut self, minutes: Range<usize>, past: &Trace) -> usize {
        let mut calm = minutes;
        for gauge in &*self.gauges {
            calm.end = gauge.window.last_between((gauge.above, gauge.below), calm.clone(), past);
        }
        for gauge in &mut *self.gauges {
            gauge.window.skip(calm.clone(), past);
        }
        calm.end
    }

    pub(super) fn forget_thresholds(&mut self) {
        for gauge in &mut *self.gauges {
            (gauge.above, gauge.below) = (f64::NEG_INFINITY, f64::INFINITY);
        }
    }

    /// Wakes the scaler when the reading of `window` comes to `threshold`, or has no value.
    #[inline(always)]
    pub fn wake_at(&mut self, window: usize, threshold: f64) {
        let gauge = &mut self.gauges[window];
        // A rule may divide its reading first, so near its threshold only the rule itself can tell.
        let margin = threshold.abs() * 1e-9;
        match self.readings[window] {
            Reading::Value(value) if value > threshold + margin => {
                gauge.above = gauge.above.max(threshold + margin)
            }
            Reading::Value(value) if value < threshold - margin => {
                gauge.below = gauge.below.min(threshold - margin)
            }
            _ => gauge.above = f64::INFINITY,
        }
    }
}
