//! Series as lines: through each column's extremes, or as a range and a mean where that would be a solid block.

use std::ops::Range;

use super::scale::Scale;
use super::{Ink, Mark, Stack, Text};
use crate::time::DAY;

/// From this many minutes to a pixel, a day's rise and fall can no longer be seen as a line.
const DENSE_MINUTES: f64 = 40.0;
/// In pixels. A narrower day is drawn as one value.
const NARROWEST_DAY: f64 = 12.0;

type Points = Vec<(f64, f64)>;
/// The minutes behind a stretch of the width, and their values unless all are missing.
pub type Column = (Range<usize>, Option<Spread>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub low: f64,
    pub high: f64,
    pub mean: f64,
}

impl Spread {
    /// `None` if all are missing.
    pub fn of<T: Copy + Into<f64>>(values: &[T]) -> Option<Self> {
        let (mut low, mut high, mut sum, mut count) = (f64::INFINITY, f64::NEG_INFINITY, 0.0, 0);
        for value in values {
            let value: f64 = (*value).into();
            if value < low {
                low = value;
            }
            if value > high {
                high = value;
            }
            if !value.is_nan() {
                sum += value;
                count += 1;
            }
        }
        (count > 0).then(|| Self { low, high, mean: sum / f64::from(count) })
    }
}

impl Stack {
    fn minutes_a_pixel(&self) -> f64 {
        self.axis.minutes.len() as f64 / (self.axis.right - self.axis.left)
    }

    pub(super) fn is_dense(&self) -> bool {
        self.minutes_a_pixel() >= DENSE_MINUTES
    }

    pub(super) fn columns_by(&self, spread: impl Fn(Range<usize>) -> Option<Spread>) -> Vec<Column> {
        let column = |minutes: Range<usize>| (minutes.clone(), spread(minutes));
        if !self.is_dense() {
            return self.axis.columns().map(column).collect();
        }
        let day = DAY as usize;
        let length = if DAY as f64 / self.minutes_a_pixel() < NARROWEST_DAY { day } else { day / 8 };
        let view = &self.axis.minutes;
        view.clone().step_by(length).map(|start| column(start..view.end.min(start + length))).collect()
    }

    pub(super) fn columns_of<T: Copy + Into<f64>>(&self, values: &[T]) -> Vec<Column> {
        self.columns_by(|minutes| Spread::of(&values[minutes]))
    }

    /// A stepped line through each column's extremes, broken where data is missing.
    pub(super) fn strokes(&self, columns: &[Column], scale: &Scale) -> Vec<Points> {
        let stroke = |run: &[Column]| {
            let mut points = Points::new();
            for (minutes, spread) in run.iter().filter_map(|(minutes, spread)| Some((minutes, (*spread)?))) {
                let (left, right) = (self.axis.x(minutes.start), self.axis.x(minutes.end));
                let (low, high) = (scale.y(spread.low), scale.y(spread.high));
                let from_low = points.last().is_none_or(|(_, y)| (y - low).abs() <= (y - high).abs());
                let (first, second) = if from_low { (low, high) } else { (high, low) };
                match &mut points[..] {
                    [.., before, last] if before.1 == last.1 && last.1 == low && low == high => {
                        last.0 = right
                    }
                    // A column of several minutes is one pixel wide, so it needs no level stretch.
                    _ if minutes.len() > 1 && low != high => points.extend([(left, first), (left, second)]),
                    _ => points.extend([(left, first), (right, second)]),
                }
            }
            points
        };
        columns.split(|(_, spread)| spread.is_none()).filter(|run| !run.is_empty()).map(stroke).collect()
    }

    fn strokes_at(&self, columns: &[Column], scale: &Scale, level: fn(Spread) -> f64) -> Vec<Points> {
        self.strokes(&levelled(columns, level), scale)
    }

    pub(super) fn means_if_dense(&self, columns: &[Column]) -> Vec<Column> {
        if self.is_dense() { levelled(columns, |spread| spread.mean) } else { columns.to_vec() }
    }

    pub(super) fn line(&mut self, columns: &[Column], scale: &Scale, ink: Ink, width: f64) {
        if self.is_dense() {
            let (highs, lows) = (
                self.strokes_at(columns, scale, |spread| spread.high),
                self.strokes_at(columns, scale, |spread| spread.low),
            );
            for (high, low) in highs.into_iter().zip(lows) {
                self.marks.push(Mark::Area {
                    points: high.into_iter().chain(low.into_iter().rev()).collect(),
                    ink,
                    alpha: 0.16,
                });
            }
        }
        let width = if self.is_dense() { 1.0 } else { width };
        let lines = self.strokes(&self.means_if_dense(columns), scale);
        self.marks.extend(lines.into_iter().map(|points| Mark::Line { points, ink, width }));
    }

    pub(super) fn fill_under(&mut self, strokes: Vec<Points>, scale: &Scale, ink: Ink, alpha: f64) {
        for mut points in strokes {
            points.extend([(points[points.len() - 1].0, scale.bottom), (points[0].0, scale.bottom)]);
            self.marks.push(Mark::Area { points, ink, alpha });
        }
    }

    /// With its gaps shaded.
    pub(super) fn curve(&mut self, columns: &[Column], scale: &Scale) {
        self.line(columns, scale, Ink::Curve, 1.0);
        self.gaps(columns, scale);
    }

    pub(super) fn gaps(&mut self, columns: &[Column], scale: &Scale) {
        let missing =
            columns.iter().filter(|(_, spread)| spread.is_none()).map(|(minutes, _)| minutes.clone());
        for gap in self.visible(missing) {
            self.band(gap.clone(), (scale.top, scale.bottom), Ink::Muted, 0.12);
            let (left, right) = (self.axis.x(gap.start), self.axis.x(gap.end));
            if right - left > 50.0 {
                self.text(
                    (left.midpoint(right), scale.top.midpoint(scale.bottom)),
                    "no data",
                    Ink::Muted,
                    Text::Centre,
                );
            }
        }
    }

    /// A little above its place, so that a line which agrees with it stays in sight.
    pub(super) fn dotted(&mut self, points: &[(f64, f64)]) {
        const SPACING: f64 = 5.0;
        let mut to_next_dot = 0.0;
        for pair in points.windows(2) {
            let (across, down) = (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1);
            let length = across.abs() + down.abs();
            while to_next_dot < length {
                let (x, y) = (
                    pair[0].0 + across * to_next_dot / length,
                    pair[0].1 + down * to_next_dot / length - 3.0,
                );
                self.marks.push(Mark::Box {
                    from: (x - 1.0, y - 1.0),
                    to: (x + 1.0, y + 1.0),
                    ink: Ink::Text,
                    alpha: 1.0,
                });
                to_next_dot += SPACING;
            }
            to_next_dot -= length;
        }
    }
}

fn levelled(columns: &[Column], level: fn(Spread) -> f64) -> Vec<Column> {
    let flat = |value: f64| Spread { low: value, high: value, mean: value };
    columns.iter().map(|(minutes, spread)| (minutes.clone(), spread.map(level).map(flat))).collect()
}
