//! What a policy is played against. A `Load` describes the traffic and how each metric follows from it, and is stored.
//! A `Workload` is a load worked out minute by minute.

mod build;
mod change;
pub mod days;
pub mod feed;
mod heading;
pub mod import;
pub mod matching;
mod measuring;
mod metric;
#[cfg(feature = "metric-files")]
pub mod reader;
mod recording;
mod series;
mod shape;
mod track;
mod traffic;

use std::sync::Arc;

pub use build::Tolerance;
pub use change::{Change, Event};
use chrono::NaiveDateTime;
pub use metric::{Metric, Nature, SeriesKey, Statistic, Watched};
pub use recording::Recording;
use serde::{Deserialize, Serialize};
pub use series::{Curve, RecordedAt, Response, Series};
pub use shape::Shape;
pub use track::{Answer, Queue, Track, Workload};
pub use traffic::{Provenance, Traffic};

use crate::time::{self, Minute, Span, WEEK, Zone};

/// A curve of demand in units, and the series that rules can watch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Load {
    /// The base and the peak that were made up for it. It is a sample until either is changed, or the shape is chosen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sample: Option<(f64, f64)>,
    /// Whether the user has picked the shape, though perhaps not the base and the peak.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_chosen: bool,
    pub shape: Shape,
    pub base: f64,
    pub peak: f64,
    /// In percent of the curve.
    pub noise: f64,
    pub seed: u32,
    /// The one clock of the load: its working day, its events and the times that are shown.
    pub zone: String,
    /// On that clock.
    pub start: NaiveDateTime,
    pub minutes: i64,
    /// For [`Shape::Drawn`]: heights from base (0) to peak (1), evenly spaced over the run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drawn: Vec<f64>,
    pub series: Vec<Series>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recording: Option<Arc<Recording>>,
    /// Moves the recording later, so that it meets dated schedules on the same weekdays.
    #[serde(default)]
    pub shift_weeks: i64,
    /// The size before the first minute, if not the policy's own default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub initial: Option<i64>,
    /// The user's own terms for `base` and `peak`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub traffic: Option<Traffic>,
    /// Whether the traffic waits in a queue until a unit takes it. It is then counted in messages a minute.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_queue: bool,
    /// For [`Shape::Week`]: a value for each hour from Monday's midnight. The lowest is the base, and the highest the peak.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub week: Vec<f64>,
    /// For [`Shape::Spike`]: when one starts, on the load's clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spike: Option<NaiveDateTime>,
    /// In percent a year, from the start of the sample or from when the recording was made.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub growth: f64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
    /// Set only while a scenario is run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
}

fn is_zero(number: &f64) -> bool {
    *number == 0.0
}

impl Load {
    /// A business week from the Monday after `now`.
    pub fn sample(base: f64, peak: f64, zone: &str, now: Minute) -> Self {
        Self {
            sample: Some((base, peak)),
            is_chosen: false,
            shape: Shape::BusinessWeek,
            base,
            peak,
            noise: 5.0,
            seed: 1,
            zone: zone.to_owned(),
            start: time::digits_of(time::week_start(now) + WEEK),
            minutes: WEEK,
            drawn: Vec::new(),
            series: Vec::new(),
            recording: None,
            shift_weeks: 0,
            initial: None,
            traffic: None,
            is_queue: false,
            week: Vec::new(),
            spike: None,
            growth: 0.0,
            events: Vec::new(),
            change: None,
        }
    }

    pub fn span(&self) -> Span {
        match &self.recording {
            Some(recording) => {
                Span::lasting(recording.span().start + self.shift_minutes(), recording.span().minutes())
            }
            None => {
                Span::lasting(Zone::or_utc(&self.zone).instant(time::minute_of(self.start)), self.minutes)
            }
        }
    }

    pub fn clock(&self) -> Zone {
        Zone::or_utc(&self.zone)
    }

    /// The traffic moves with the clock, unless it was recorded with times that say when they were.
    pub fn set_zone(&mut self, zone: &str) {
        zone.clone_into(&mut self.zone);
        if let Some(recording) = self.recording.as_ref().filter(|recording| recording.is_local) {
            self.recording = Some(Arc::new(recording.read_in(&self.clock())));
        }
    }

    /// The columns of the recording that feed a metric, or give the size that it was recorded at.
    pub fn recorded_columns(&self) -> Vec<usize> {
        let mut columns = Vec::from_iter(self.traffic_column());
        for series in &self.series {
            if let Curve::Recorded { column, .. } = series.curve {
                columns.push(column);
            }
            if let Response::Shared { recorded_at: RecordedAt::Column(column), .. }
            | Response::Spare { recorded_at: RecordedAt::Column(column), .. } = series.response
            {
                columns.push(column);
            }
        }
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    fn shift_minutes(&self) -> i64 {
        self.shift_weeks.clamp(-50_000, 50_000) * WEEK
    }

    /// Gives each watched metric a series, and drops the generated ones that nothing watches.
    /// A series that exists is left alone. `memory` is that of one unit in bytes, if its size is known.
    pub fn fit(&mut self, watched: &[Watched], memory: Option<f64>) {
        self.series.retain(|series| {
            matches!(series.curve, Curve::Recorded { .. })
                || watched.iter().any(|metric| metric.key.same(&series.key))
        });
        for metric in watched {
            if !self.series.iter().any(|series| series.key.same(&metric.key)) {
                let mut series = Series::following(metric, self, memory);
                if self.recording.is_some() && self.traffic_column().is_none() {
                    (series.curve, series.is_sample) = (Curve::Missing, false);
                }
                self.series.push(series);
            }
        }
    }

    /// Takes those of another load's series that it lacks. A queue's depth is left for [`Self::fit`], as it follows from this load.
    pub fn borrow_series(&mut self, series: &[Series]) {
        let lacking: Vec<Series> = series
            .iter()
            .filter(|other| self.series.iter().all(|own| !own.key.same(&other.key)))
            .cloned()
            .collect();
        let is_of_the_queue = |series: &Series| {
            self.is_queue
                && matches!(
                    (series.curve, series.response),
                    (Curve::Follows { .. }, Response::Backlog { .. })
                )
        };
        let borrowed: Vec<Series> = lacking.into_iter().filter(|series| !is_of_the_queue(series)).collect();
        self.series.extend(borrowed);
    }

    /// A shape that the user has chosen, in place of any recording.
    pub fn use_shape(&mut self, shape: Shape) {
        if self.recording.take().is_some() {
            self.series.clear();
            self.shift_weeks = 0;
            self.traffic.iter_mut().for_each(|traffic| traffic.column = None);
        }
        self.is_chosen = true;
        self.sample.take_if(|_| matches!(shape, Shape::Drawn | Shape::Week));
        if shape == Shape::Drawn && self.drawn.is_empty() {
            self.drawn = shape::traced(self);
        }
        self.shape = shape;
    }

    /// A week that repeats, with a value for each hour. One unit `serves` so much of it.
    pub fn use_week(&mut self, week: Vec<f64>, serves: f64) {
        self.use_shape(Shape::Week);
        let (lowest, highest) = crate::numbers::extremes(&week).unwrap_or_default();
        (self.base, self.peak, self.noise, self.week) = (lowest / serves, highest / serves, 0.0, week);
        self.set_traffic(Traffic::given("as in the table", serves));
        self.minutes = self.minutes.max(WEEK);
    }

    /// The minutes of the run that its events cover.
    pub fn event_minutes(&self) -> Vec<std::ops::Range<usize>> {
        let (run, clock) = (self.span(), self.clock());
        self.events.iter().filter_map(|event| event.within(run, &clock)).collect()
    }

    /// Sets the drawn curve along a straight stroke. Each end is a share of the run and a demand in units.
    pub fn draw(&mut self, from: (f64, f64), to: (f64, f64)) {
        self.use_shape(Shape::Drawn);
        let mut units: Vec<f64> =
            self.drawn.iter().map(|share| self.base + share * (self.peak - self.base)).collect();
        let (left, right) = if from.0 <= to.0 { (from, to) } else { (to, from) };
        let index = |share: f64| (share.clamp(0.0, 1.0) * (self.drawn.len() - 1) as f64).round() as usize;
        let (first, last) = (index(left.0), index(right.0));
        for (step, value) in units[first..=last].iter_mut().enumerate() {
            *value = (left.1 + (right.1 - left.1) * step as f64 / (last - first).max(1) as f64).max(0.0);
        }
        self.base = 0.0;
        self.peak = (units.iter().copied().fold(0.1, f64::max) * 10.0).ceil() / 10.0;
        self.drawn = units.iter().map(|value| (value / self.peak * 1000.0).round() / 1000.0).collect();
    }

    /// Makes every metric ignore capacity.
    pub fn replay(&mut self) {
        self.is_queue = false;
        for series in &mut self.series {
            series.response = Response::Fixed { serves: None };
        }
    }
}
