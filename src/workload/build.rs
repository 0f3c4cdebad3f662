//! Works a load out, minute by minute.

use std::sync::Arc;

use super::{
    Answer, Change, Curve, Event, Load, Queue, RecordedAt, Response, Series, Track, Workload, shape,
};
use crate::limits;
use crate::time::{DAY, Days, TimeOfDay, Weekly};

/// From here up a recorded percentage no longer shows how much was asked for.
const PINNED: f64 = 99.5;

/// What counts as overload.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    /// In percent of what the units can do.
    pub used: f64,
    /// For a queue, in minutes.
    pub wait: Option<f64>,
}

impl Workload {
    pub fn build(load: &Load, tolerance: Tolerance) -> Result<Self, String> {
        let mut workload = Self::played(load, tolerance)?;
        let ordinary = load.ordinary();
        if ordinary != *load {
            workload.ordinary = Some(Arc::new(Self::played(&ordinary, tolerance)?));
        }
        Ok(workload)
    }

    /// With its growth, its events and its scenario's change.
    fn played(load: &Load, tolerance: Tolerance) -> Result<Self, String> {
        if !(1..=limits::RUN_DAYS * DAY).contains(&load.span().minutes()) {
            return Err(format!("A run lasts from 1 minute to {} days.", limits::RUN_DAYS));
        }
        if load.series.len() > limits::SERIES {
            return Err(format!("A run can hold at most {} different metrics.", limits::SERIES));
        }
        if load.recording.is_none() && (load.base < 0.0 || load.peak < 0.0) {
            return Err("A load cannot be negative.".to_owned());
        }
        if load.serves() <= 0.0 {
            return Err("One unit must serve more than nothing.".to_owned());
        }
        let (curves, span) = load.placed();
        let mut workload = Self { span, ..Self::of_curves(&curves, tolerance)? };
        let clock = load.clock();
        if load.growth != 0.0 {
            let shifted = if load.recording.is_some() { load.shift_minutes() } else { 0 };
            workload.grow(load.growth, shifted + span.start - load.span().start);
        }
        // A scenario at the very time of an event is that event, and not a second one on top of it.
        let is_replaced =
            |event: &Event| matches!(load.change, Some(Change::Event(own)) if own.is_at_the_time_of(event));
        for event in load.events.iter().take(limits::ITEMS).filter(|event| !is_replaced(event)) {
            workload.add_event(*event, &clock);
        }
        let weekends = Weekly { days: Days::WEEKEND, start: TimeOfDay::new(0, 0), length: Some(DAY as u16) };
        let within = weekends.occurrences(&clock, span).into_iter().filter_map(|(day, _)| day.overlap(span));
        workload.weekends =
            within.map(|day| (day.start - span.start) as usize..(day.end - span.start) as usize).collect();
        Ok(match load.change {
            Some(change) => workload.changed(change, &clock),
            None => workload,
        })
    }

    fn of_curves(load: &Load, tolerance: Tolerance) -> Result<Self, String> {
        let (units, units_are_known) = units(load)?;
        let (mut demand, mut keeping_up) = (None, None);
        if units_are_known && !load.is_queue && load.series.is_empty() {
            raise(&mut demand, &units, tolerance.used / 100.0);
        }
        let (mut tracks, mut pinned) = (Vec::new(), Vec::new());
        for (index, series) in load.series.iter().enumerate() {
            let (mut track, fills_a_unit) = track(load, series, &units, index as u64 + 1, tolerance.used)?;
            let shows_demand = match series.curve {
                Curve::Missing => false,
                // Consumers are no busier for a longer queue, so their metrics say nothing more.
                Curve::Follows { .. } => {
                    units_are_known && (!load.is_queue || matches!(track.answer, Answer::Backlog { .. }))
                }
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
        if units_are_known && load.is_queue && keeping_up.is_none() {
            raise(&mut keeping_up, &units, 1.0);
        }
        let traffic = match (&keeping_up, &demand) {
            (Some(arrivals), _) => arrivals.clone(),
            (None, Some(_)) if units_are_known => units.iter().map(|units| *units as f32).collect(),
            (None, Some(demand)) => {
                demand.iter().map(|units| units * (tolerance.used / 100.0) as f32).collect()
            }
            (None, None) => Vec::new(),
        };
        let has_depth_limit =
            tracks.iter().any(|track| matches!(track.answer, Answer::Backlog { tolerated: Some(_), .. }));
        let queue = keeping_up.is_some().then_some(Queue { tolerated_wait: tolerance.wait });
        let may_back_up = queue.is_some() && (has_depth_limit || tolerance.wait.is_some());
        let demand_binds = demand.is_some() || (queue.is_some() && !may_back_up);
        if let Some(arrivals) = keeping_up.as_ref().filter(|_| !may_back_up) {
            demand
                .iter_mut()
                .flatten()
                .zip(arrivals)
                .for_each(|(units, arriving)| *units = units.max(*arriving));
        }
        Ok(Self {
            traffic,
            queue,
            demand_binds,
            demand: demand.or(keeping_up),
            pinned,
            ..Self::of_tracks(load.span(), tracks)
        })
    }
}

/// What a metric that follows the load follows, and whether that is truly in units.
/// A plain replay does not show demand, so its first series stands in, at the height of the load's peak.
fn units(load: &Load) -> Result<(Vec<f64>, bool), String> {
    if load.recording.is_none() {
        return Ok((generated(load, load.shape, load.base, load.peak, 0), true));
    }
    if let Some((recording, column)) = load.recording.as_ref().zip(load.traffic_column()) {
        let in_units = |traffic: f64| if traffic < 0.0 { 0.0 } else { traffic / load.serves() };
        return Ok((recording.by_minute(column).into_iter().map(in_units).collect(), true));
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
        Response::Shared { idle, .. }
            if load.is_queue && series.percent && matches!(series.curve, Curve::Follows { .. }) =>
        {
            let Curve::Follows { per_unit } = series.curve else { unreachable!("the guard has matched it") };
            (Answer::Consuming { idle, drain: per_unit }, None)
        }
        Response::Spare { whole, recorded_at } => {
            if !matches!(series.curve, Curve::Follows { .. }) {
                let sizes = recorded_sizes(load, recorded_at);
                work.iter_mut().zip(sizes).for_each(|(value, size)| *value = (whole - *value) * size);
                work.iter_mut().filter(|value| **value < 0.0).for_each(|value| *value = 0.0);
            }
            (Answer::Spare { whole }, Some(whole * overloaded_above / 100.0))
        }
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
    use crate::workload::SeriesKey;
    use std::sync::Arc;

    use super::*;
    use crate::workload::Recording;
    use crate::workload::recording::Column;

    #[test]
    fn beside_a_recording_a_metric_that_follows_the_load_follows_the_recording() {
        let series = |metric, curve, size| Series {
            key: SeriesKey::of(metric),
            percent: true,
            is_sample: false,
            curve,
            response: Response::Shared { idle: 0.0, recorded_at: RecordedAt::Size(size), serves: None },
        };
        let mut load = Load::sample(1.0, 9.0, "UTC", 0);
        load.recording = Some(Arc::new(Recording {
            name: String::new(),
            start: load.start,
            clock: None,
            is_local: false,
            interval: 60,
            steps: vec![0, 1],
            columns: vec![Column { name: String::new(), interval: None, values: vec![25.0, 75.0].into() }],
        }));
        load.series = vec![
            series("cpu", Curve::Recorded { column: 0, total: false }, 4.0),
            series("memory", Curve::Follows { per_unit: 10.0 }, 1.0),
        ];
        // 25% and 75% of four units are one unit and three.
        assert_eq!(
            Workload::build(&load, Tolerance { used: 100.0, wait: None }).unwrap().tracks[1].work,
            [10.0, 30.0]
        );
    }
}
