//! Stacked charts on one time axis, as a list of marks that any plotters backend can paint.
//! Lengths are in CSS pixels.

mod paint;
mod panels;
pub mod scale;

use std::ops::Range;
use std::sync::Arc;

pub use paint::{Ink, Mark, Palette, Text, paint};
use scale::{Axis, Scale};

use crate::design::Outcome;
use crate::finding::Id;
use crate::load::Watched;
use crate::sim::overlay::{Guide, Lane};
use crate::time::Zone;

/// All that is drawn of a run, whatever part of it is in view.
pub struct Plot {
    pub outcome: Arc<Outcome>,
    /// Each metric with the index of its track.
    pub metrics: Vec<(Watched, usize)>,
    guides: Vec<Guide>,
    lanes: Vec<Lane>,
    overloads: Vec<Range<usize>>,
    baseline: Option<Arc<Outcome>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub minutes: Range<usize>,
    pub zone: Zone,
    pub width: f64,
    /// Wished for. Many lanes or metrics make the stack taller.
    pub height: f64,
    /// Device pixels to a CSS pixel.
    pub ratio: f64,
}

pub struct Stack {
    pub marks: Vec<Mark>,
    pub height: f64,
    pub axis: Axis,
    pub panels: Vec<Panel>,
    /// Thresholds and activities, for lighting up and for hit tests.
    pub spots: Vec<Spot>,
}

pub struct Panel {
    /// `None` for the capacity.
    pub track: Option<usize>,
    pub scale: Scale,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub by: (Id, Id),
    /// `None` for a line across the whole panel.
    pub x: Option<f64>,
    pub y: f64,
}

const LEFT: f64 = 44.0;
const RIGHT: f64 = 8.0;
const LANE: f64 = 20.0;
const TITLE: f64 = 28.0;
const TIME_LABELS: f64 = 26.0;

impl Plot {
    pub fn new(outcome: Arc<Outcome>, baseline: Option<Arc<Outcome>>) -> Self {
        let with_track =
            |metric: Watched| outcome.workload.track_of(&metric.key).map(|track| (metric, track));
        let metrics = outcome.policy.watched().into_iter().filter_map(with_track).collect();
        let baseline = baseline.filter(|it| it.minutes() == outcome.minutes());
        Self {
            metrics,
            guides: outcome.guides(),
            lanes: outcome.lanes(),
            overloads: outcome.overloads(),
            baseline,
            outcome,
        }
    }

    /// Without lanes and metrics.
    pub fn capacity_only(self) -> Self {
        Self { metrics: Vec::new(), lanes: Vec::new(), ..self }
    }

    pub fn capacity_title(&self) -> &'static str {
        if self.outcome.usage().sizes.rungs().is_some() { "Messaging units" } else { "Instances" }
    }

    /// What the charts show, for those who cannot see them.
    pub fn summary(&self, zone: &Zone) -> String {
        let Outcome { trace, summary, .. } = &*self.outcome;
        let extent = |values: &mut dyn Iterator<Item = f64>| {
            values.fold((f64::NAN, f64::NAN), |(low, high), it| (it.min(low), it.max(high)))
        };
        let (fewest, most) =
            extent(&mut trace.activities().map(|it| it.to as f64).chain([f64::from(trace.sizes[0])]));
        let metrics = self.metrics.iter().map(|(metric, track)| {
            match extent(&mut trace.values[*track].iter().copied()) {
                (low, _) if low.is_nan() => format!(" There is no data for {}.", metric.label),
                (low, high) => format!(
                    " {} ranges from {} to {}.",
                    crate::words::capitalised(&metric.label),
                    metric.amount(low),
                    metric.amount(high)
                ),
            }
        });
        format!(
            "From {} to {}, {} range from {fewest} to {most}, with {}. Overloaded: {}.{}",
            zone.moment(self.outcome.time(0)),
            zone.moment(self.outcome.time(trace.sizes.len())),
            self.capacity_title().to_lowercase(),
            crate::words::count(summary.activities, "scale action"),
            summary.overload_text(),
            metrics.collect::<String>()
        )
    }
}

impl Stack {
    pub fn of(plot: &Plot, view: &View) -> Self {
        let axis = Axis {
            minutes: view.minutes.clone(),
            left: LEFT,
            right: (view.width - RIGHT).max(LEFT + 1.0),
            ratio: view.ratio,
        };
        let mut stack = Self { marks: Vec::new(), height: 0.0, axis, panels: Vec::new(), spots: Vec::new() };
        plot.lanes.iter().for_each(|lane| stack.lane(lane));
        let shares = plot.metrics.len() as f64 + 1.5;
        let room = view.height - stack.height - TIME_LABELS - TITLE * (plot.metrics.len() + 1) as f64;
        let metric_height = (room / shares).clamp(72.0, 190.0).round();
        for (metric, track) in &plot.metrics {
            stack.metric(plot, metric, *track, metric_height);
        }
        stack.capacity(plot, (metric_height * 1.5).round());
        stack.time_labels(plot.outcome.time(0), &view.zone);
        stack
    }

    /// The rule or task whose activity or threshold is under the pointer.
    pub fn spot_at(&self, x: f64, y: f64) -> Option<(Id, Id)> {
        let distance = |spot: &Spot| {
            spot.x
                .map_or(3.0, |it| (it - x).abs())
                .max((spot.y - y).abs() * if spot.x.is_some() { 1.0 } else { 2.0 })
        };
        self.spots
            .iter()
            .filter(|spot| distance(spot) <= 7.0)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .map(|spot| spot.by)
    }
}
