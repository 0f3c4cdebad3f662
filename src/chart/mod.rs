//! Stacked charts on one time axis, as a list of marks that any plotters backend can paint.
//! Lengths are in CSS pixels.

mod curves;
mod guides;
pub mod labels;
mod overview;
mod paint;
mod panels;
pub mod scale;
pub mod svg;
mod traffic;

use std::ops::Range;
use std::sync::Arc;

pub use guides::Handle;
pub use paint::{Ink, Mark, Palette, Text, paint};
use scale::{Axis, Scale};

use crate::design::Outcome;
use crate::finding::Id;
use crate::numbers::extremes;
use crate::sim::overlay::{Guide, Lane};
use crate::time::Zone;
use crate::words;
use crate::workload::{Recording, Watched};

/// All that is drawn of a run, whatever part of it is in view.
pub struct Plot {
    pub outcome: Arc<Outcome>,
    /// Each metric with the index of its track.
    pub metrics: Vec<(Watched, usize)>,
    guides: Vec<Guide>,
    lanes: Vec<Lane>,
    overloads: Vec<Range<usize>>,
    pinned: Vec<Range<usize>>,
    raw: Arc<Vec<Raw>>,
    /// The size that production had in each minute, or NaN. Empty without a history.
    actual: Vec<f32>,
    /// Other policies on the same workload, each with its name.
    others: Vec<(String, Arc<Outcome>)>,
    /// What the traffic is counted in, and how much of it fills one unit. `None` leaves its chart out.
    traffic: Option<(String, f64)>,
    shows_capacity: bool,
    /// Of the run itself.
    name: String,
}

/// A series as it was recorded, minute by minute.
pub struct Raw {
    name: String,
    values: Vec<f32>,
}

impl Raw {
    pub fn of(recording: &Recording, columns: &[usize]) -> Vec<Self> {
        let raw = |column: &usize| {
            let name = recording.columns.get(*column)?.name.clone();
            Some(Self {
                name,
                values: recording.by_minute(*column).into_iter().map(|value| value as f32).collect(),
            })
        };
        columns.iter().filter_map(raw).collect()
    }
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
    pub handles: Vec<Handle>,
    /// Those that stand inside a panel.
    labels: Vec<guides::Frame>,
    pub overview: Option<overview::Overview>,
}

pub struct Panel {
    pub subject: Subject,
    pub scale: Scale,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// With the index of its track.
    Metric(usize),
    Raw(usize),
    Traffic,
    Wait,
    Capacity,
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
/// The axis's labels, and below them the time at the cursor.
pub const TIME_LABELS: f64 = 42.0;

impl Plot {
    pub fn new(outcome: Arc<Outcome>) -> Self {
        let with_track =
            |metric: Watched| outcome.workload.track_of(&metric.key).map(|track| (metric, track));
        let metrics = outcome.policy.watched().into_iter().filter_map(with_track).collect();

        Self {
            metrics,
            guides: outcome.guides(),
            lanes: outcome.lanes(),
            overloads: outcome.overloads(),
            pinned: outcome.workload.pinned_spans(),
            raw: Arc::default(),
            actual: Vec::new(),
            name: "running".to_owned(),
            shows_capacity: true,
            traffic: None,
            others: Vec::new(),
            outcome,
        }
    }

    /// The run may be an older one, of another length. The recording is then left out.
    pub fn with_raw(self, raw: Arc<Vec<Raw>>) -> Self {
        if raw.iter().all(|series| series.values.len() == self.outcome.minutes()) {
            Self { raw, ..self }
        } else {
            self
        }
    }

    /// With the traffic as the first chart, if the run knows it.
    pub fn with_traffic(self, measure: String, serves: f64) -> Self {
        Self {
            traffic: Some((measure, serves)).filter(|_| !self.outcome.workload.traffic.is_empty()),
            ..self
        }
    }

    /// For a sample, on which overload means nothing.
    pub fn without_overloads(self) -> Self {
        Self { overloads: Vec::new(), ..self }
    }

    /// How much traffic fills one unit.
    pub fn serves(&self) -> f64 {
        self.traffic.as_ref().map_or(1.0, |(_, serves)| *serves)
    }

    fn shows_wait(&self) -> bool {
        self.traffic.is_some() && !self.outcome.trace.waits.is_empty()
    }

    pub fn with_actual(self, actual: Option<Vec<f32>>) -> Self {
        Self { actual: actual.filter(|sizes| extremes(sizes).is_some()).unwrap_or_default(), ..self }
    }

    /// What a panel shows in minute `t`.
    pub fn readout(&self, subject: Subject, t: usize) -> String {
        let Outcome { trace, workload, .. } = &*self.outcome;
        let known = |value: f64| Some(value).filter(|value| !value.is_nan());
        let text = match subject {
            Subject::Raw(index) => known(self.raw[index].values[t].into()).map(words::number),
            Subject::Traffic => known(workload.traffic[t].into()).map(|units| {
                let rate = units * self.serves();
                format!(
                    "{}, with room for {}",
                    words::number(if rate < 100.0 { rate } else { rate.round() }),
                    words::number(f64::from(trace.sizes[t]) * self.serves())
                )
            }),
            Subject::Wait => known(trace.waits[t].into()).map(words::wait),
            Subject::Metric(track) => {
                self.metrics.iter().find(|(_, own)| *own == track).and_then(|(metric, _)| {
                    let sharers = if metric.divided { f64::from(trace.sizes[t].max(1)) } else { 1.0 };
                    known(trace.values[track][t] / sharers).map(|value| metric.amount(value))
                })
            }
            Subject::Capacity => {
                let needed = workload.demand.as_ref().and_then(|demand| known(demand[t].into()));
                let purpose = if workload.demand_binds { "needed" } else { "to keep up" };
                let bound = if workload.pinned.get(t) == Some(&true) { "at least " } else { "" };
                let needed = needed.map(|units| format!(", {bound}{} {purpose}", words::number(units)));
                let actual = self
                    .actual
                    .get(t)
                    .and_then(|size| known((*size).into()))
                    .map(|size| format!(", {size} in production"));
                Some(format!(
                    "{} running{}{}{}",
                    trace.sizes[t],
                    needed.filter(|_| self.others.is_empty()).unwrap_or_default(),
                    self.others
                        .iter()
                        .map(|(name, other)| format!(", {name}: {}", other.trace.sizes[t]))
                        .collect::<String>(),
                    actual.unwrap_or_default()
                ))
            }
        };
        text.unwrap_or("no data".to_owned())
    }

    /// With the sizes of other policies. `name` is the run's own.
    pub fn beside(self, name: &str, mut others: Vec<(String, Arc<Outcome>)>) -> Self {
        others.retain(|(_, other)| other.workload.span == self.outcome.workload.span);
        if others.is_empty() { self } else { Self { name: name.to_owned(), others, ..self } }
    }

    /// The chart of the traffic shows the capacity too, in the traffic's terms.
    pub fn without_capacity(self) -> Self {
        Self { shows_capacity: self.traffic.is_none(), ..self }
    }

    pub fn without_metrics(self) -> Self {
        Self { metrics: Vec::new(), lanes: Vec::new(), ..self }
    }

    pub fn capacity_title(&self) -> &'static str {
        if self.outcome.usage.sizes.rungs().is_some() { "Messaging units" } else { "Instances" }
    }

    /// What the charts show, for those who cannot see them.
    pub fn summary(&self, zone: &Zone) -> String {
        let Outcome { trace, summary, .. } = &*self.outcome;
        let (fewest, most) = extremes(&trace.sizes).unwrap_or_default();
        let metrics = self.metrics.iter().map(|(metric, track)| match extremes(&trace.values[*track]) {
            None => format!(" There is no data for {}.", metric.label),
            Some((low, high)) => {
                let (low, high) = (metric.amount(low), metric.amount(high));
                format!(" {} ranges from {low} to {high}.", words::capitalised(&metric.label))
            }
        });
        format!(
            "From {} to {}, {} range from {fewest} to {most}, with {}. Overloaded: {}.{}",
            zone.moment(self.outcome.time(0)),
            zone.moment(self.outcome.time(trace.sizes.len())),
            self.capacity_title().to_lowercase(),
            words::count(summary.activities, "scale action"),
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
        let mut stack = Self {
            marks: Vec::new(),
            height: 0.0,
            axis,
            panels: Vec::new(),
            spots: Vec::new(),
            handles: Vec::new(),
            labels: Vec::new(),
            overview: None,
        };
        stack.overview(plot, &view.zone);
        plot.lanes.iter().for_each(|lane| stack.lane(lane));
        let curves = plot.metrics.len()
            + plot.raw.len()
            + usize::from(plot.traffic.is_some())
            + usize::from(plot.shows_wait());
        let shares = curves as f64 + if plot.shows_capacity { 1.5 } else { 0.4 };
        let room = view.height
            - stack.height
            - TIME_LABELS
            - TITLE * (curves + usize::from(plot.shows_capacity)) as f64;
        let metric_height = (room / shares).clamp(66.0, 190.0).round();
        if let Some((measure, serves)) = &plot.traffic {
            stack.traffic(plot, measure, *serves, (metric_height * 1.4).round());
        }
        if plot.shows_wait() {
            stack.wait(plot, metric_height);
        }
        for index in 0..plot.raw.len() {
            stack.raw(plot, index, metric_height);
        }
        for (metric, track) in &plot.metrics {
            stack.metric(plot, metric, *track, metric_height);
        }
        if plot.shows_capacity {
            stack.capacity(plot, (metric_height * if plot.traffic.is_some() { 1.1 } else { 1.5 }).round());
        }
        stack.time_labels(plot.outcome.time(0), &view.zone);
        stack
    }

    /// The rule or task whose activity or threshold is under the pointer.
    pub fn spot_at(&self, x: f64, y: f64) -> Option<(Id, Id)> {
        let distance = |spot: &Spot| {
            spot.x
                .map_or(3.0, |own| (own - x).abs())
                .max((spot.y - y).abs() * if spot.x.is_some() { 1.0 } else { 2.0 })
        };
        self.spots
            .iter()
            .filter(|spot| distance(spot) <= 7.0)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .map(|spot| spot.by)
    }
}

#[cfg(test)]
mod tests;
