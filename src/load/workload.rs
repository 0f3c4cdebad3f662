//! A load worked out minute by minute, ready for any number of runs.

use super::{Curve, Load, RecordedAt, Response, Series, SeriesKey, shape};
use crate::limits;
use crate::time::{DAY, Span};

#[derive(Clone, Debug)]
pub struct Workload {
    pub span: Span,
    pub tracks: Vec<Track>,
    /// The units that each minute needs, if any series says so. NaN where that is unknown.
    pub demand: Option<Vec<f32>>,
    /// False when demand is only the rate that keeps a backlog level: then its depth decides overload.
    pub demand_binds: bool,
}

#[derive(Clone, Debug)]
pub struct Track {
    pub key: SeriesKey,
    /// What the units share, the fixed value, or the arrivals. NaN where nothing is reported.
    pub work: Vec<f64>,
    pub answer: Answer,
    /// 100 for a percentage, otherwise infinite.
    pub ceiling: f64,
    /// No value can be larger than this.
    pub bound: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Shared { idle: f64 },
    Fixed,
    Backlog { drain: f64, tolerated: f64 },
}

impl Track {
    /// The value in minute `t` at `size` units. `backlog` carries the queue from minute to minute.
    #[inline(always)]
    pub fn value(&self, t: usize, size: f64, backlog: &mut f64) -> f64 {
        let work = self.work.as_slice()[t];
        match self.answer {
            Answer::Fixed => work,
            Answer::Shared { .. } if size == 0.0 => f64::NAN,
            Answer::Shared { idle } => {
                let value = idle + work / size;
                if value > self.ceiling { self.ceiling } else { value }
            }
            Answer::Backlog { .. } if work.is_nan() => work,
            Answer::Backlog { drain, .. } => {
                let depth = *backlog + work - size * drain;
                *backlog = if depth > 0.0 { depth } else { 0.0 };
                *backlog
            }
        }
    }

    fn measured(mut self) -> Self {
        let sizes = self.work.iter().filter(|work| !work.is_nan()).map(|work| work.abs());
        self.bound = match self.answer {
            Answer::Shared { idle } => sizes.fold(0.0, f64::max) + idle.abs(),
            Answer::Fixed => sizes.fold(0.0, f64::max),
            Answer::Backlog { .. } => sizes.sum(),
        };
        self
    }
}

impl Workload {
    pub fn build(load: &Load) -> Result<Self, String> {
        let span = load.span();
        if !(1..=limits::RUN_DAYS * DAY).contains(&span.minutes()) {
            return Err(format!("A run lasts from 1 minute to {} days.", limits::RUN_DAYS));
        }
        if load.series.len() > limits::SERIES {
            return Err(format!("A run can hold at most {} different metrics.", limits::SERIES));
        }
        if load.recording.is_none() && (load.base < 0.0 || load.peak < 0.0) {
            return Err("A load cannot be negative.".to_owned());
        }
        let units = generated(load, load.shape, load.base, load.peak, 0);
        let (mut demand, mut keeping_up) = (None, None);
        if load.series.is_empty() {
            raise(&mut demand, &units, 1.0);
        }
        let mut tracks = Vec::new();
        for (index, series) in load.series.iter().enumerate() {
            let (mut track, fills_a_unit) = track(load, series, &units, index as u64 + 1)?;
            if let Some(per_unit) = fills_a_unit.filter(|_| series.curve != Curve::Missing) {
                let queued = matches!(track.answer, Answer::Backlog { .. });
                raise(if queued { &mut keeping_up } else { &mut demand }, &track.work, per_unit);
            }
            if load.recording.is_none() {
                track.work[load.shape.outage(units.len())].fill(f64::NAN);
            }
            // A percentage that shares nothing out is still a percentage. A recording is left as it is.
            if track.answer == Answer::Fixed && !matches!(series.curve, Curve::Recorded { .. }) {
                let ceiling = track.ceiling;
                track.work.iter_mut().filter(|work| **work > ceiling).for_each(|work| *work = ceiling);
            }
            tracks.push(track.measured());
        }
        Ok(Self { span, tracks, demand_binds: demand.is_some(), demand: demand.or(keeping_up) })
    }

    pub fn minutes(&self) -> usize {
        self.span.minutes() as usize
    }

    pub fn track_of(&self, key: &SeriesKey) -> Option<usize> {
        self.tracks.iter().position(|track| track.key.same(key))
    }

    /// The same load `later` minutes later (wrapping around) and `factor` times as large.
    pub fn varied(&self, later: i64, factor: f64) -> Self {
        let turn = later.rem_euclid(self.span.minutes()) as usize;
        let mut copy = self.clone();
        for track in &mut copy.tracks {
            track.work.rotate_right(turn);
            // A fixed percentage, such as a cache's memory, does not grow with traffic.
            if track.answer != Answer::Fixed || track.ceiling.is_infinite() {
                track.work.iter_mut().for_each(|work| *work *= factor);
                track.bound *= factor.max(1.0);
            }
        }
        if let Some(demand) = &mut copy.demand {
            demand.rotate_right(turn);
            demand.iter_mut().for_each(|units| *units *= factor as f32);
        }
        copy
    }
}

fn generated(load: &Load, shape: shape::Shape, base: f64, peak: f64, stream: u64) -> Vec<f64> {
    let mut values = shape.heights(load);
    values.iter_mut().for_each(|height| *height = base + *height * (peak - base));
    // A level that the user states, such as "memory stays at 58", is kept exact.
    let noise = if stream > 0 && shape == shape::Shape::Steady { 0.0 } else { load.noise };
    shape::add_noise(&mut values, noise, u64::from(load.seed) + (stream << 32));
    values
}

/// The track, and how much of its work fills one unit if that is known.
fn track(load: &Load, series: &Series, units: &[f64], stream: u64) -> Result<(Track, Option<f64>), String> {
    let recorded = |column| match &load.recording {
        Some(recording) => recording.by_minute(column),
        None => vec![f64::NAN; units.len()],
    };
    let mut work = match series.curve {
        Curve::Follows { per_unit } => units.iter().map(|units| units * per_unit).collect(),
        Curve::Own { shape, base, peak } => generated(load, shape, base, peak, stream),
        Curve::Recorded { column, .. } => recorded(column),
        Curve::Missing => vec![f64::NAN; units.len()],
    };
    let spread = match (series.curve, &load.recording) {
        (Curve::Recorded { total: true, .. }, Some(recording)) => 60.0 / f64::from(recording.interval.max(1)),
        _ => 1.0,
    };
    let mut scale = spread;
    let (answer, fills_a_unit) = match series.response {
        Response::Shared { idle, recorded_at, serves } => {
            if !matches!(series.curve, Curve::Follows { .. }) {
                let sizes = match recorded_at {
                    RecordedAt::Size(size) => vec![size; work.len()],
                    RecordedAt::Column(column) => recorded(column),
                };
                work.iter_mut().zip(sizes).for_each(|(value, size)| *value = (*value - idle) * size);
                work.iter_mut().filter(|value| **value < 0.0).for_each(|value| *value = 0.0);
            }
            let room = if series.percent { Some(100.0 - idle) } else { serves.map(|serves| serves * spread) };
            (Answer::Shared { idle: idle * spread }, room)
        }
        Response::Utilisation { serves } => {
            scale = 100.0 / serves;
            (Answer::Shared { idle: 0.0 }, Some(if serves > 0.0 { 100.0 } else { 0.0 }))
        }
        Response::Fixed { serves } => (Answer::Fixed, serves.map(|serves| serves * spread)),
        Response::Backlog { drain, tolerated } => (Answer::Backlog { drain, tolerated }, Some(drain)),
    };
    if fills_a_unit.is_some_and(|amount| amount <= 0.0) {
        let metric = crate::words::quoted(&series.key.metric);
        return Err(format!("In the load for {metric}, one unit must serve more than nothing."));
    }
    work.iter_mut().for_each(|value| *value = (*value * scale).clamp(-limits::NUMBER, limits::NUMBER));
    let ceiling = if series.percent { 100.0 } else { f64::INFINITY };
    Ok((Track { key: series.key.clone(), work, answer, ceiling, bound: 0.0 }, fills_a_unit))
}

fn raise(demand: &mut Option<Vec<f32>>, work: &[f64], per_unit: f64) {
    let demand = demand.get_or_insert_with(|| vec![f32::NAN; work.len()]);
    demand.iter_mut().zip(work).for_each(|(units, work)| *units = units.max((work / per_unit) as f32));
}
