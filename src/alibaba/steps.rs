//! Step rules. The service stores bounds as offsets from the alarm's threshold; people think in absolute bands.

use serde::{Deserialize, Serialize};

use super::{Adjustment, Condition};
use crate::numbers::tidy;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Steps {
    pub adjustment: Adjustment,
    /// The fewest instances that a percentage moves.
    pub least: Option<i64>,
    pub warm_up: i64,
    pub steps: Vec<Step>,
}

/// A missing bound is infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub lower: Option<f64>,
    pub upper: Option<f64>,
    pub value: i64,
}

/// A step in the metric's own values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    /// Its index among the steps.
    pub step: usize,
    pub low: f64,
    pub high: f64,
    pub value: i64,
}

impl Default for Steps {
    fn default() -> Self {
        Self { adjustment: Adjustment::Quantity, least: None, warm_up: 300, steps: Vec::new() }
    }
}

impl Step {
    /// The one step that takes every breach, above the threshold or below it.
    pub fn from_threshold(upward: bool, value: i64) -> Self {
        Self { lower: upward.then_some(0.0), upper: (!upward).then_some(0.0), value }
    }

    /// The same band on the other side of the threshold.
    pub fn mirrored(self) -> Self {
        let flip = |bound: Option<f64>| bound.map(|bound| 0.0 - bound);
        Self { lower: flip(self.upper), upper: flip(self.lower), ..self }
    }

    pub fn low(&self) -> f64 {
        self.lower.unwrap_or(f64::NEG_INFINITY)
    }

    pub fn high(&self) -> f64 {
        self.upper.unwrap_or(f64::INFINITY)
    }

    pub fn outer_edge(&self, is_upward: bool) -> f64 {
        self.inner_edge(!is_upward)
    }

    /// The edge that faces the threshold.
    pub fn inner_edge(&self, is_upward: bool) -> f64 {
        if is_upward { self.low() } else { self.high() }
    }
}

impl Steps {
    /// The step for a value this far from the threshold. Each includes its end nearer the threshold.
    pub fn step_for(&self, offset: f64, upward: bool) -> Option<usize> {
        let offset = tidy(offset);
        let holds = |step: &Step| {
            if upward {
                step.low() <= offset && offset < step.high()
            } else {
                step.low() < offset && offset <= step.high()
            }
        };
        self.steps.iter().position(holds)
    }

    /// From the lowest values to the highest.
    pub fn bands(&self, threshold: f64) -> Vec<Band> {
        let band = |(index, step): (usize, &Step)| Band {
            step: index,
            low: tidy(threshold + step.low()),
            high: tidy(threshold + step.high()),
            value: step.value,
        };
        let mut bands: Vec<Band> = self.steps.iter().enumerate().map(band).collect();
        bands.sort_by(|a, b| a.low.total_cmp(&b.low));
        bands
    }

    /// The size that one breach gives from `size`, before the group's bounds.
    pub fn probe(&self, condition: &Condition, value: f64, size: i64, to_nearest: bool) -> i64 {
        let breached = condition.comparison.operator().holds(value, condition.threshold);
        let step =
            self.step_for(value - condition.threshold, condition.comparison.is_upward()).filter(|_| breached);
        step.map_or(size, |step| self.adjustment.apply(self.steps[step].value, self.least, size, to_nearest))
    }

    /// The values between which an edge can move without closing a band, as offsets.
    pub fn room_around(&self, edge: f64) -> (f64, f64) {
        let edges = || self.steps.iter().flat_map(|step| [step.low(), step.high()]);
        let below = edges().filter(|other| *other < edge).fold(f64::NEG_INFINITY, f64::max);
        (below, edges().filter(|other| *other > edge).fold(f64::INFINITY, f64::min))
    }

    /// Moves an edge for the steps on both sides of it, so that no gap opens.
    pub fn move_edge(&mut self, from: f64, to: f64) {
        let bounds = self.steps.iter_mut().flat_map(|step| [&mut step.lower, &mut step.upper]);
        bounds
            .filter(|bound| bound.is_some_and(|offset| tidy(offset) == tidy(from)))
            .for_each(|bound| *bound = Some(tidy(to)));
    }

    /// For when the threshold moves by `by`: the edge on it follows, and the others keep their absolute values.
    pub fn keep_outer_edges(&mut self, by: f64) {
        let bounds = self.steps.iter_mut().flat_map(|step| [&mut step.lower, &mut step.upper]).flatten();
        bounds.filter(|bound| **bound != 0.0).for_each(|bound| *bound = tidy(*bound - by));
    }

    /// Splits the outermost band, `width` beyond its inner edge, and gives the new one a larger change.
    pub fn add_step(&mut self, upward: bool, width: f64) {
        if !upward {
            self.mirror();
        }
        let outermost = self.steps.iter_mut().max_by(|a, b| a.low().total_cmp(&b.low()));
        let (edge, value) = outermost.map_or((0.0, 1), |last| {
            (*last.upper.get_or_insert(tidy(last.lower.unwrap_or(0.0) + width)), last.value)
        });
        let more = if self.adjustment == Adjustment::Percent { 10 } else { 2 };
        let value = if self.steps.is_empty() { value } else { value + more * if value < 0 { -1 } else { 1 } };
        self.steps.push(Step { lower: Some(edge), upper: None, value });
        if !upward {
            self.mirror();
        }
    }

    /// The neighbour nearer the threshold takes over the band, or else the one further out.
    pub fn remove_step(&mut self, index: usize, upward: bool) {
        if index >= self.steps.len() {
            return;
        }
        let gone = self.steps.remove(index);
        let below = self.steps.iter().position(|step| step.upper.is_some() && step.upper == gone.lower);
        let above = self.steps.iter().position(|step| step.lower.is_some() && step.lower == gone.upper);
        match (below, above) {
            (Some(below), above) if upward || above.is_none() => self.steps[below].upper = gone.upper,
            (_, Some(above)) => self.steps[above].lower = gone.lower,
            _ => {}
        }
    }

    /// The same steps on the other side of the threshold, changing the size the other way.
    pub fn mirror(&mut self) {
        let sign = if self.adjustment == Adjustment::Total { 1 } else { -1 };
        for step in &mut self.steps {
            *step = Step { value: sign * step.value, ..step.mirrored() };
        }
    }
}
