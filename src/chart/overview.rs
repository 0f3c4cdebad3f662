//! A long run at a glance: a bar for each day's mean size, and a dot under each day with an incident.

use std::ops::Range;

use super::curves::Spread;
use super::scale::Axis;
use super::{Ink, Mark, Plot, Stack, Text};
use crate::time::{DAY, Zone};

/// A shorter run shows its days well enough in the charts themselves.
const FEWEST_DAYS: usize = 10;
const BAR_HEIGHT: f64 = 24.0;
const HEIGHT: f64 = 40.0;

pub struct Overview {
    /// Of the whole run.
    axis: Axis,
    /// On the clock that is shown.
    days: Vec<Range<usize>>,
    /// The first minute of each overload.
    incidents: Vec<usize>,
}

impl Overview {
    /// `None` outside it. Where days are too narrow to aim at, one with an incident nearby is taken.
    pub fn day_at(&self, x: f64, y: f64) -> Option<Range<usize>> {
        let distance = |t: &usize| (self.axis.x(*t) - x).abs();
        let is_narrow = self.axis.x(DAY as usize) - self.axis.x(0) < 6.0;
        let near = self
            .incidents
            .iter()
            .filter(|t| is_narrow && distance(t) <= 3.0)
            .min_by(|one, other| distance(one).total_cmp(&distance(other)));
        let minute = near.copied().unwrap_or_else(|| self.axis.minute_at(x));
        self.days.iter().find(|day| y < HEIGHT && day.contains(&minute)).cloned()
    }
}

impl Stack {
    pub(super) fn overview(&mut self, plot: &Plot, zone: &Zone) {
        let (minutes, start) = (plot.outcome.minutes(), plot.outcome.time(0));
        if minutes < FEWEST_DAYS * DAY as usize {
            return;
        }
        let midnights =
            (zone.wall(start).div_euclid(DAY)..).map(|day| (zone.instant(day * DAY) - start).max(0) as usize);
        let edges: Vec<usize> = midnights.take_while(|t| *t < minutes).chain([minutes]).collect();
        let days: Vec<Range<usize>> = edges.windows(2).map(|pair| pair[0]..pair[1]).collect();
        let means: Vec<f64> = days
            .iter()
            .map(|day| Spread::of(&plot.outcome.trace.sizes[day.clone()]).map_or(0.0, |spread| spread.mean))
            .collect();
        let highest = means.iter().copied().fold(1.0, f64::max);
        let (axis, floor) = (Axis { minutes: 0..minutes, ..self.axis.clone() }, 3.0 + BAR_HEIGHT);
        self.text((axis.left - 8.0, floor - 6.0), "Days", Ink::Muted, Text::Right);
        for (day, mean) in days.iter().zip(means) {
            let (left, right) = (axis.x(day.start), axis.x(day.end));
            let gap = if right - left > 5.0 { 1.0 } else { 0.0 };
            let top = floor - (BAR_HEIGHT * mean / highest).max(1.0);
            self.marks.push(Mark::Box {
                from: (left + gap, top),
                to: (right - gap, floor),
                ink: Ink::Accent,
                alpha: 0.3,
            });
            let next = plot.overloads.partition_point(|span| span.end <= day.start);
            if plot.overloads.get(next).is_some_and(|span| span.start < day.end) {
                let (x, reach) = (left.midpoint(right), ((right - left) / 2.0).clamp(1.0, 2.5));
                self.marks.push(Mark::Box {
                    from: (x - reach, floor + 3.0),
                    to: (x + reach, floor + 8.0),
                    ink: Ink::Bad,
                    alpha: 1.0,
                });
            }
        }
        if self.axis.minutes.len() < minutes {
            let (left, right) = (axis.x(self.axis.minutes.start) - 1.0, axis.x(self.axis.minutes.end) + 1.0);
            let points =
                vec![(left, 1.0), (right, 1.0), (right, floor + 10.0), (left, floor + 10.0), (left, 1.0)];
            self.marks.push(Mark::Line { points, ink: Ink::Accent, width: 2.0 });
        }
        self.height += HEIGHT;
        self.overview =
            Some(Overview { axis, days, incidents: plot.overloads.iter().map(|span| span.start).collect() });
    }
}
