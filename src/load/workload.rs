//! A load worked out minute by minute, ready for any number of runs.

use std::ops::Range;

use super::{Curve, Load, RecordedAt, Response, Series, SeriesKey, shape};
use crate::limits;
use crate::time::{DAY, Span, Zone};

/// From here up a recorded percentage no longer shows how much was asked for.
const PINNED: f64 = 99.5;

#[derive(Clone, Debug)]
pub struct Workload {
    pub span: Span,
    pub tracks: Vec<Track>,
    /// The units that each minute needs, if any series says so. NaN where that is unknown.
    pub demand: Option<Vec<f32>>,
    /// False when demand is only the rate that keeps a backlog level: then its depth decides overload.
    pub demand_binds: bool,
    /// For each minute, whether a recorded percentage was at its top. Empty if none ever was.
    pub pinned: Vec<bool>,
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
    /// Whether more traffic raises it. A level that the user has stated, such as a cache's memory, stays.
    pub grows: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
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

    /// The values from minute `first` on, all at one size. Not for a backlog.
    pub fn fill(&self, values: &mut [f64], first: usize, size: f64) {
        let (work, ceiling) = (&self.work[first..first + values.len()], self.ceiling);
        match self.answer {
            Answer::Shared { .. } if size == 0.0 => values.fill(f64::NAN),
            Answer::Shared { idle } => {
                let mut t = 0;
                while t < values.len() {
                    let value = idle + work[t] / size;
                    values[t] = if value > ceiling { ceiling } else { value };
                    t += 1;
                }
            }
            Answer::Fixed | Answer::Backlog { .. } => values.copy_from_slice(work),
        }
    }

    fn measure(&mut self) {
        let sizes = self.work.iter().filter(|work| !work.is_nan()).map(|work| work.abs());
        self.bound = match self.answer {
            Answer::Shared { idle } => sizes.fold(0.0, f64::max) + idle.abs(),
            Answer::Fixed => sizes.fold(0.0, f64::max),
            Answer::Backlog { .. } => sizes.sum(),
        };
    }
}

impl Workload {
    /// A minute is overloaded when it takes more than `overloaded_above` percent of what the units can do.
    pub fn build(load: &Load, overloaded_above: f64) -> Result<Self, String> {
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
        let (units, units_are_known) = units(load)?;
        let (mut demand, mut keeping_up) = (None, None);
        if load.series.is_empty() && units_are_known {
            raise(&mut demand, &units, overloaded_above / 100.0);
        }
        let (mut tracks, mut pinned) = (Vec::new(), Vec::new());
        for (index, series) in load.series.iter().enumerate() {
            let (mut track, fills_a_unit) = track(load, series, &units, index as u64 + 1, overloaded_above)?;
            let shows_demand = match series.curve {
                Curve::Missing => false,
                Curve::Follows { .. } => units_are_known,
                Curve::Own { .. } | Curve::Recorded { .. } => true,
            };
            if let Some(per_unit) = fills_a_unit.filter(|_| shows_demand) {
                let queued = matches!(track.answer, Answer::Backlog { .. });
                raise(if queued { &mut keeping_up } else { &mut demand }, &track.work, per_unit);
            }
            pin(load, series, &mut pinned, &mut demand);
            if load.recording.is_none() {
                track.work[load.shape.outage(units.len())].fill(f64::NAN);
            }
            // A percentage that shares nothing out is still a percentage. A recording is left as it is.
            if track.answer == Answer::Fixed && !matches!(series.curve, Curve::Recorded { .. }) {
                let ceiling = track.ceiling;
                track.work.iter_mut().filter(|work| **work > ceiling).for_each(|work| *work = ceiling);
            }
            track.measure();
            tracks.push(track);
        }
        let mut workload =
            Self { span, tracks, demand_binds: demand.is_some(), demand: demand.or(keeping_up), pinned };
        let clock = Zone::or_utc(load.clock());
        if load.growth != 0.0 {
            workload.grow(load.growth, load.recording.as_ref().map_or(0, |_| load.shift_minutes()));
        }
        for event in load.events.iter().take(limits::ITEMS) {
            workload.add_event(*event, &clock);
        }
        Ok(match load.change {
            Some(change) => workload.changed(change, &clock),
            None => workload,
        })
    }

    pub fn pinned_spans(&self) -> Vec<Range<usize>> {
        let mut start = 0;
        let stretches = self.pinned.chunk_by(|a, b| a == b).map(|stretch| {
            start += stretch.len();
            (stretch[0], start - stretch.len()..start)
        });
        stretches.filter(|(is_pinned, _)| *is_pinned).map(|(_, span)| span).collect()
    }

    pub fn minutes(&self) -> usize {
        self.span.minutes() as usize
    }

    pub fn track_of(&self, key: &SeriesKey) -> Option<usize> {
        self.tracks.iter().position(|track| track.key.same(key))
    }

    /// Multiplies the traffic of each of the `minutes`, in order, by what `factor` gives for it.
    pub(super) fn scale(&mut self, minutes: Range<usize>, factor: impl FnMut(usize) -> f64) {
        let factors: Vec<f64> = minutes.clone().map(factor).map(|factor| factor.clamp(0.0, 1e6)).collect();
        for track in self.tracks.iter_mut().filter(|track| track.grows) {
            let most = if track.answer == Answer::Fixed {
                track.ceiling.min(limits::NUMBER)
            } else {
                limits::NUMBER
            };
            for (work, factor) in track.work[minutes.clone()].iter_mut().zip(&factors) {
                *work = (*work * factor).clamp(-limits::NUMBER, most.max(*work));
            }
            track.measure();
        }
        if let Some(demand) = &mut self.demand {
            demand[minutes]
                .iter_mut()
                .zip(factors)
                .for_each(|(units, factor)| *units = (f64::from(*units) * factor) as f32);
        }
    }

    /// Makes everything `later` minutes later. What falls off the end comes first.
    pub(super) fn rotate(&mut self, later: i64) {
        let turn = later.rem_euclid(self.span.minutes()) as usize;
        self.tracks.iter_mut().for_each(|track| track.work.rotate_right(turn));
        self.demand.iter_mut().for_each(|demand| demand.rotate_right(turn));
        if !self.pinned.is_empty() {
            self.pinned.rotate_right(turn);
        }
    }

    /// Puts in place of each part the minutes just before it, so that nothing of it is left.
    pub fn hide(&mut self, parts: &[Range<usize>]) {
        for part in parts {
            let before = part.start - part.len().max((DAY as usize).min(part.start));
            let source = before..before + part.len();
            self.tracks.iter_mut().for_each(|track| track.work.copy_within(source.clone(), part.start));
            self.demand.iter_mut().for_each(|demand| demand.copy_within(source.clone(), part.start));
            if !self.pinned.is_empty() {
                self.pinned.copy_within(source, part.start);
            }
        }
        self.tracks.iter_mut().for_each(Track::measure);
    }

    pub fn part(&self, minutes: Range<usize>) -> Self {
        let cut = |track: &Track| Track {
            key: track.key.clone(),
            work: track.work[minutes.clone()].to_vec(),
            ..*track
        };
        Self {
            span: Span::lasting(self.span.start + minutes.start as i64, minutes.len() as i64),
            tracks: self.tracks.iter().map(cut).collect(),
            demand: self.demand.as_ref().map(|demand| demand[minutes.clone()].to_vec()),
            demand_binds: self.demand_binds,
            pinned: self.pinned.get(minutes).unwrap_or_default().to_vec(),
        }
    }
}

/// What a metric that follows the load follows, and whether that is truly in units.
/// A plain replay does not show demand, so its first series stands in, at the height of the load's peak.
fn units(load: &Load) -> Result<(Vec<f64>, bool), String> {
    if load.recording.is_none() {
        return Ok((generated(load, load.shape, load.base, load.peak, 0), true));
    }
    let unknown = vec![f64::NAN; load.span().minutes() as usize];
    let (mut demand, mut first) = (None, None);
    if load.series.iter().any(|series| matches!(series.curve, Curve::Follows { .. })) {
        for series in load.series.iter().filter(|series| matches!(series.curve, Curve::Recorded { .. })) {
            let (track, fills_a_unit) = track(load, series, &unknown, 0, 100.0)?;
            if let Some(per_unit) = fills_a_unit {
                raise(&mut demand, &track.work, per_unit);
            }
            first = first.or(Some(track.work));
        }
    }
    Ok(match (demand, first) {
        (Some(demand), _) => (demand.into_iter().map(f64::from).collect(), true),
        (None, Some(work)) => {
            let highest = work.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
            (work.into_iter().map(|value| value / highest * load.peak).collect(), false)
        }
        (None, None) => (unknown, false),
    })
}

/// Marks the minutes in which a recorded percentage was at its top. They needed more than the size that they had.
fn pin(load: &Load, series: &Series, pinned: &mut Vec<bool>, demand: &mut Option<Vec<f32>>) {
    let (Some(recording), Curve::Recorded { column, .. }) = (&load.recording, series.curve) else { return };
    let is_traffic = matches!(series.response, Response::Utilisation { .. });
    if !series.percent || is_traffic || super::heading::is_about_spare(&series.key.metric) {
        return;
    }
    let values = recording.by_minute(column);
    let sizes = match series.response {
        Response::Shared { recorded_at, .. } => recorded_sizes(load, recorded_at),
        _ => Vec::new(),
    };
    for t in (0..values.len()).filter(|t| values[*t] >= PINNED) {
        pinned.resize(values.len(), false);
        pinned[t] = true;
        if let (Some(demand), Some(size)) = (demand.as_mut(), sizes.get(t)) {
            demand[t] = demand[t].max((*size as f32).next_up());
        }
    }
}

fn recorded_sizes(load: &Load, recorded_at: RecordedAt) -> Vec<f64> {
    let minutes = load.span().minutes() as usize;
    match (recorded_at, &load.recording) {
        (RecordedAt::Size(size), _) => vec![size; minutes],
        (RecordedAt::Column(column), Some(recording)) => recording.by_minute(column),
        (RecordedAt::Column(_), None) => vec![f64::NAN; minutes],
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
fn track(
    load: &Load,
    series: &Series,
    units: &[f64],
    stream: u64,
    overloaded_above: f64,
) -> Result<(Track, Option<f64>), String> {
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
        (Curve::Recorded { total: true, column }, Some(recording)) => {
            60.0 / f64::from(recording.interval_of(column))
        }
        _ => 1.0,
    };
    let mut scale = spread;
    let usable = |serves: f64| serves * spread * (overloaded_above / 100.0);
    let (answer, fills_a_unit) = match series.response {
        Response::Shared { idle, recorded_at, serves } => {
            if !matches!(series.curve, Curve::Follows { .. }) {
                let sizes = recorded_sizes(load, recorded_at);
                work.iter_mut().zip(sizes).for_each(|(value, size)| *value = (*value - idle) * size);
                work.iter_mut().filter(|value| **value < 0.0).for_each(|value| *value = 0.0);
            }
            let room = if series.percent { Some(overloaded_above - idle) } else { serves.map(usable) };
            (Answer::Shared { idle: idle * spread }, room)
        }
        Response::Utilisation { serves } => {
            scale = 100.0 / serves;
            (Answer::Shared { idle: 0.0 }, Some(if serves > 0.0 { overloaded_above } else { 0.0 }))
        }
        Response::Fixed { serves } => (Answer::Fixed, serves.map(usable)),
        Response::Backlog { drain, tolerated } => (Answer::Backlog { drain, tolerated }, Some(drain)),
    };
    if fills_a_unit.is_some_and(|amount| amount <= 0.0) {
        let metric = crate::words::quoted(&series.key.metric);
        return Err(format!(
            "In the load for {metric}, one unit must serve more than nothing before it is overloaded."
        ));
    }
    work.iter_mut().for_each(|value| *value = (*value * scale).clamp(-limits::NUMBER, limits::NUMBER));
    let ceiling = if series.percent { 100.0 } else { f64::INFINITY };
    let is_stated_level =
        series.percent && answer == Answer::Fixed && matches!(series.curve, Curve::Own { .. });
    Ok((
        Track { key: series.key.clone(), work, answer, ceiling, bound: 0.0, grows: !is_stated_level },
        fills_a_unit,
    ))
}

fn raise(demand: &mut Option<Vec<f32>>, work: &[f64], per_unit: f64) {
    let demand = demand.get_or_insert_with(|| vec![f32::NAN; work.len()]);
    demand.iter_mut().zip(work).for_each(|(units, work)| *units = units.max((work / per_unit) as f32));
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::load::Recording;
    use crate::load::recording::Column;

    #[test]
    fn beside_a_recording_a_metric_that_follows_the_load_follows_the_recording() {
        let series = |metric, curve, size| Series {
            key: SeriesKey::of(metric),
            percent: true,
            curve,
            response: Response::Shared { idle: 0.0, recorded_at: RecordedAt::Size(size), serves: None },
        };
        let mut load = Load::sample(1.0, 9.0, "UTC", 0);
        load.recording = Some(Arc::new(Recording {
            name: String::new(),
            start: load.start,
            clock: None,
            interval: 60,
            steps: vec![0, 1],
            columns: vec![Column { name: String::new(), interval: None, values: vec![25.0, 75.0].into() }],
        }));
        load.series = vec![
            series("cpu", Curve::Recorded { column: 0, total: false }, 4.0),
            series("memory", Curve::Follows { per_unit: 10.0 }, 1.0),
        ];
        // 25% and 75% of four units are one unit and three.
        assert_eq!(Workload::build(&load, 100.0).unwrap().tracks[1].work, [10.0, 30.0]);
    }
}
