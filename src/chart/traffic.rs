//! The charts of the traffic, against what the running units can serve, and of a queue's wait.

use super::curves::{Column, Spread};
use super::{Ink, Mark, Plot, Stack, Subject};

fn highest(columns: &[Column]) -> f64 {
    columns.iter().filter_map(|(_, spread)| *spread).fold(0.0, |most, spread| spread.high.max(most))
}

fn scaled(mut columns: Vec<Column>, factor: f64) -> Vec<Column> {
    for spread in columns.iter_mut().filter_map(|(_, spread)| spread.as_mut()) {
        *spread = Spread { low: spread.low * factor, high: spread.high * factor, mean: spread.mean * factor };
    }
    columns
}

impl Stack {
    pub(super) fn traffic(&mut self, plot: &Plot, measure: &str, serves: f64, height: f64) {
        let mut traffic = scaled(self.columns_of(&plot.outcome.workload.traffic), serves);
        traffic
            .iter_mut()
            .filter_map(|(_, spread)| spread.as_mut())
            .for_each(|spread| spread.low = spread.high);
        let served = scaled(self.columns_of(&plot.outcome.trace.sizes), serves);
        let top = highest(&traffic).max(highest(&served)).clamp(serves, crate::limits::NUMBER);
        let (scale, ticks) = self.linear(height, (0.0, top), 0.0);
        let key = format!("{measure} · blue: what the running {}s can serve", plot.outcome.policy.unit());
        self.frame(("Traffic", &key), Subject::Traffic, scale, &ticks);
        self.fill_under(self.strokes(&traffic, &scale), &scale, Ink::Muted, 0.3);
        self.gaps(&traffic, &scale);
        self.overload_bands(plot, &scale);
        self.line(&served, &scale, Ink::Accent, 2.0);
    }

    pub(super) fn wait(&mut self, plot: &Plot, height: f64) {
        let waits = self.columns_of(&plot.outcome.trace.waits);
        let tolerated = plot.outcome.workload.queue.and_then(|queue| queue.tolerated_wait);
        let (scale, ticks) =
            self.linear(height, (0.0, highest(&waits).max(tolerated.unwrap_or(1.0) * 1.15)), 0.0);
        let key =
            if tolerated.is_some() { "minutes · red line: the most that is expected" } else { "minutes" };
        self.frame(("Longest wait", key), Subject::Wait, scale, &ticks);
        if let Some(y) = tolerated.map(|minutes| scale.y(minutes)) {
            self.marks.push(Mark::Line {
                points: vec![(self.axis.left, y), (self.axis.right, y)],
                ink: Ink::Bad,
                width: 1.0,
            });
        }
        self.curve(&waits, &scale);
    }
}
