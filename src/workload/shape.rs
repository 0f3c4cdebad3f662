//! The sample curves. They use plain arithmetic alone, so that every machine gets the same digits.

use super::Load;
use crate::choice::choice;
use crate::time::{self, DAY, Days, HOUR, Span, WEEK, Zone};

choice! {
    Shape {
        BusinessWeek = "business-week" => "Business week",
        Spike = "spike" => "Sudden spike",
        Ramp = "ramp" => "Ramp up and down",
        NightlyBatch = "nightly-batch" => "Nightly batch",
        Sawtooth = "sawtooth" => "Sawtooth",
        Steady = "steady" => "Steady",
        Outage = "outage" => "Metrics outage",
        Drawn = "drawn" => "Drawn by hand",
        Week = "week" => "My week, by the hour",
    }
}

const DRAWN_POINTS: usize = 169;

/// Hours of the day and heights.
const WORKING_DAY: &[(f64, f64)] =
    &[(0.0, 0.0), (5.0, 0.01), (11.0, 1.0), (13.0, 0.8), (15.0, 0.88), (20.5, 0.06), (24.0, 0.0)];
const BATCH_NIGHT: &[(f64, f64)] =
    &[(0.0, 0.0), (1.0, 0.0), (1.25, 1.0), (3.5, 0.9), (4.0, 0.0), (24.0, 0.0)];

impl Shape {
    pub fn samples() -> impl Iterator<Item = Self> {
        <Self as crate::choice::Choice>::ALL
            .iter()
            .copied()
            .filter(|shape| !matches!(shape, Self::Drawn | Self::Week))
    }

    /// One height for each minute of the load, from 0 at its base to 1 at its peak.
    pub(super) fn heights(self, load: &Load) -> Vec<f64> {
        let span = load.span();
        let length = span.minutes();
        let over_run = |height: &dyn Fn(i64) -> f64| (0..length).map(height).collect();
        match self {
            Self::BusinessWeek | Self::Outage => weekly(load, WORKING_DAY, 0.2),
            Self::NightlyBatch => weekly(load, BATCH_NIGHT, 1.0),
            Self::Steady => over_run(&|_| 1.0),
            Self::Ramp => over_run(&|t| {
                (t as f64 / (0.6 * length as f64)).min((length - t) as f64 / (0.4 * length as f64))
            }),
            Self::Sawtooth => {
                let period = (length / 3).clamp(1, 6 * HOUR);
                over_run(&|t| (t % period + 1) as f64 / period as f64)
            }
            Self::Spike => {
                let period = spike_period(length);
                let later = load.spike_start() - span.start - period * 2 / 5;
                let (start, lasts) = ((period * 2 / 5) as f64, (period / 4).min(90) as f64);
                let points = [
                    (start, 0.0),
                    (start + 5.0, 1.0),
                    (start + 5.0 + lasts, 0.9),
                    (start + 6.0 + 1.5 * lasts, 0.0),
                ];
                over_run(&|t| eased(&points, (t - later).rem_euclid(period) as f64))
            }
            Self::Week => {
                let (lowest, highest) = crate::numbers::extremes(&load.week).unwrap_or_default();
                let height =
                    |value: &f64| if highest > lowest { (value - lowest) / (highest - lowest) } else { 1.0 };
                repeated(load, |minute| load.week.get((minute / HOUR) as usize).map_or(0.0, height))
            }
            Self::Drawn => over_run(&|t| {
                let position = t as f64 / length as f64 * load.drawn.len().saturating_sub(1) as f64;
                let point = |index: usize| load.drawn.get(index).copied().unwrap_or(0.0);
                let (left, right) = (point(position as usize), point(position as usize + 1));
                left + (right - left) * position.fract()
            }),
        }
    }

    /// The minutes, counted from the start, in which no metric is reported.
    pub(super) fn outage(self, length: usize) -> std::ops::Range<usize> {
        let (day, hour) = (DAY as usize, HOUR as usize);
        match self {
            Self::Outage if length >= 2 * day => day + 7 * hour..day + 11 * hour,
            Self::Outage => length / 3..length / 2,
            _ => 0..0,
        }
    }
}

/// The load's present shape as points to draw over.
pub(super) fn traced(load: &Load) -> Vec<f64> {
    let heights =
        load.shape.heights(&Load { minutes: load.minutes.clamp(1, time::YEAR + 35 * DAY), ..load.clone() });
    let point = |index| heights[index * (heights.len() - 1) / (DRAWN_POINTS - 1)];
    (0..DRAWN_POINTS).map(|index| (point(index) * 1000.0).round() / 1000.0).collect()
}

/// 55 hours, so that no daily schedule can foresee it.
fn spike_period(length: i64) -> i64 {
    length.clamp(1, 55 * HOUR)
}

impl Load {
    /// Of the spike that the user has placed, or else of the first.
    pub fn spike_start(&self) -> time::Minute {
        let span = self.span();
        let placed = self.spike.map(|start| Zone::or_utc(&self.zone).instant(time::minute_of(start)));
        placed
            .filter(|start| span.contains(*start))
            .unwrap_or(span.start + spike_period(span.minutes()) * 2 / 5)
    }
}

fn weekly(load: &Load, day: &[(f64, f64)], weekend_share: f64) -> Vec<f64> {
    repeated(load, |minute| {
        let share = if Days::WEEKEND.has(minute / DAY) { weekend_share } else { 1.0 };
        share * eased(day, (minute % DAY) as f64 / HOUR as f64)
    })
}

/// `height` gets the minute of the week on the load's clock.
fn repeated(load: &Load, height: impl Fn(i64) -> f64) -> Vec<f64> {
    let week: Vec<f64> = (0..WEEK).map(height).collect();
    let (zone, span) = (Zone::or_utc(&load.zone), load.span());
    let mut heights = Vec::with_capacity(span.minutes() as usize);
    let mut start = span.start;
    for end in zone.changes(span).into_iter().map(|(at, _)| at).chain([span.end]) {
        let wall = zone.wall(start);
        let from_here = week.iter().cycle().skip((wall - time::week_start(wall)) as usize);
        heights.extend(from_here.take(Span::new(start, end).minutes() as usize));
        start = end;
    }
    heights
}

/// A smooth line through the points, and 0 outside them.
fn eased(points: &[(f64, f64)], x: f64) -> f64 {
    points.windows(2).find(|pair| pair[0].0 <= x && x < pair[1].0).map_or(0.0, |pair| {
        let share = (x - pair[0].0) / (pair[1].0 - pair[0].0);
        pair[0].1 + (pair[1].1 - pair[0].1) * share * share * (3.0 - 2.0 * share)
    })
}

/// Multiplies by noise that wanders over some ten minutes and has a deviation of about `percent`.
pub(super) fn add_noise(values: &mut [f64], percent: f64, seed: u64) {
    let (mut random, mut wander) = (Random::new(seed), 0.0);
    for value in values {
        wander = 0.9 * wander + 1.51 * (random.share() - 0.5);
        *value = (*value * (1.0 + wander * percent / 100.0)).max(0.0);
    }
}

/// SplitMix64. Stored designs depend on its exact sequence, which a library would not promise.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// From 0 up to 1.
    pub fn share(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1u64 << 53) as f64
    }
}
