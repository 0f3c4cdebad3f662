//! A load worked out minute by minute, ready for any number of runs.

use std::ops::Range;
use std::sync::Arc;

use super::SeriesKey;
use crate::limits;
use crate::time::Span;

#[derive(Clone, Debug)]
pub struct Workload {
    pub span: Span,
    pub tracks: Vec<Track>,
    /// The units that each minute needs, if any series says so. NaN where that is unknown.
    pub demand: Option<Vec<f32>>,
    /// False when demand is only the rate that keeps a backlog level: then its depth or the wait decides overload.
    pub demand_binds: bool,
    /// For each minute, whether a recorded percentage was at its top. Empty if none ever was.
    pub pinned: Vec<bool>,
    /// The traffic of each minute, in fully busy units. Empty if that is unknown.
    pub traffic: Vec<f32>,
    /// Set if the traffic waits until a unit takes it.
    pub queue: Option<Queue>,
    /// The Saturdays and Sundays, on the load's clock.
    pub weekends: Vec<Range<usize>>,
    /// Whether a one-off event falls within it.
    pub has_events: bool,
    /// The same start without events, for at least a week where the shape allows. `None` if this is that already.
    pub ordinary: Option<Arc<Workload>>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Queue {
    /// In minutes. A longer wait counts as overload.
    pub tolerated_wait: Option<f64>,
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
    Shared {
        idle: f64,
    },
    Fixed,
    Backlog {
        drain: f64,
        tolerated: Option<f64>,
    },
    /// How busy the consumers of a queue are. They stay fully busy for as long as a backlog lasts.
    Consuming {
        idle: f64,
        drain: f64,
    },
    /// What is left of each unit's `whole`.
    Spare {
        whole: f64,
    },
}

/// Unlike `f64::min` it keeps missing data missing, and in WebAssembly it needs no library call.
#[inline(always)]
fn at_most(value: f64, most: f64) -> f64 {
    if value > most { most } else { value }
}

impl Track {
    /// The value in minute `t` at `size` units. `backlog` carries the queue from minute to minute.
    #[inline(always)]
    pub fn value(&self, t: usize, size: f64, backlog: &mut f64) -> f64 {
        let work = self.work.as_slice()[t];
        match self.answer {
            Answer::Fixed => work,
            Answer::Consuming { .. } if work.is_nan() => work,
            Answer::Consuming { idle, drain } => {
                let taken = at_most(*backlog + work, size * drain);
                *backlog += work - taken;
                if size == 0.0 { f64::NAN } else { at_most(idle + taken / size, self.ceiling) }
            }
            Answer::Shared { .. } | Answer::Spare { .. } if size == 0.0 => f64::NAN,
            Answer::Spare { whole } => {
                let left = whole - work / size;
                if left < 0.0 { 0.0 } else { left }
            }
            Answer::Shared { idle } => at_most(idle + work / size, self.ceiling),
            Answer::Backlog { .. } if work.is_nan() => work,
            Answer::Backlog { drain, .. } => {
                let depth = *backlog + work - size * drain;
                *backlog = if depth > 0.0 { depth } else { 0.0 };
                *backlog
            }
        }
    }

    /// The values from minute `first` on, all at one size.
    pub fn fill(&self, values: &mut [f64], first: usize, size: f64, mut backlog: f64) {
        let (work, ceiling) = (&self.work[first..first + values.len()], self.ceiling);
        match self.answer {
            Answer::Shared { .. } if size == 0.0 => values.fill(f64::NAN),
            Answer::Shared { idle } => {
                let mut t = 0;
                while t < values.len() {
                    values[t] = at_most(idle + work[t] / size, ceiling);
                    t += 1;
                }
            }
            Answer::Spare { .. } | Answer::Backlog { .. } | Answer::Consuming { .. } => {
                let mut t = 0;
                while t < values.len() {
                    values[t] = self.value(first + t, size, &mut backlog);
                    t += 1;
                }
            }
            Answer::Fixed => values.copy_from_slice(work),
        }
    }

    /// Brings `backlog` to the end of `values`, which were filled from minute `first` on.
    pub fn carry(&self, values: &[f64], first: usize, size: f64, backlog: &mut f64) {
        match self.answer {
            Answer::Backlog { .. } => {
                *backlog = *values.iter().rfind(|depth| !depth.is_nan()).unwrap_or(backlog)
            }
            Answer::Consuming { .. } => {
                (first..first + values.len()).for_each(|t| _ = self.value(t, size, backlog))
            }
            Answer::Shared { .. } | Answer::Fixed | Answer::Spare { .. } => {}
        }
    }

    /// Whether each unit reports a value of its own.
    pub fn is_per_unit(&self) -> bool {
        matches!(self.answer, Answer::Shared { .. } | Answer::Consuming { .. } | Answer::Spare { .. })
    }

    pub(super) fn measure(&mut self) {
        let sizes = self.work.iter().filter(|work| !work.is_nan()).map(|work| work.abs());
        self.bound = match self.answer {
            Answer::Shared { idle } => sizes.fold(0.0, f64::max) + idle.abs(),
            Answer::Fixed => sizes.fold(0.0, f64::max),
            Answer::Backlog { .. } => sizes.sum(),
            Answer::Consuming { idle, drain } => (idle.abs() + drain) * limits::SIZE as f64 / 100.0,
            Answer::Spare { whole } => whole * 100.0,
        };
    }
}

impl Workload {
    /// Metrics alone, which say nothing of demand.
    pub fn of_tracks(span: Span, tracks: Vec<Track>) -> Self {
        Self {
            span,
            tracks,
            demand: None,
            demand_binds: false,
            pinned: Vec::new(),
            traffic: Vec::new(),
            queue: None,
            weekends: Vec::new(),
            has_events: false,
            ordinary: None,
        }
    }

    /// The minutes in which its demand is known, or for a replay any of its metrics.
    pub fn measured_minutes(&self, part: Range<usize>) -> usize {
        match &self.demand {
            Some(demand) => demand[part].iter().filter(|units| !units.is_nan()).count(),
            None => part.filter(|t| self.tracks.iter().any(|track| !track.work[*t].is_nan())).count(),
        }
    }

    fn in_units(&mut self) -> impl Iterator<Item = &mut Vec<f32>> {
        self.demand.iter_mut().chain([&mut self.traffic]).filter(|column| !column.is_empty())
    }

    pub fn pinned_spans(&self) -> Vec<Range<usize>> {
        let mut start = 0;
        let stretches = self.pinned.chunk_by(|a, b| a == b).map(|stretch| {
            start += stretch.len();
            (stretch[0], start - stretch.len()..start)
        });
        stretches.filter(|(is_pinned, _)| *is_pinned).map(|(_, span)| span).collect()
    }

    /// `None` if the traffic is unknown.
    pub fn busiest_minute(&self) -> Option<usize> {
        let (traffic, mut busiest, mut most) = (self.traffic.as_slice(), None, 0.0);
        let mut t = 0;
        while t < traffic.len() {
            if traffic[t] > most {
                (busiest, most) = (Some(t), traffic[t]);
            }
            t += 1;
        }
        busiest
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
        for column in self.in_units() {
            column[minutes.clone()]
                .iter_mut()
                .zip(&factors)
                .for_each(|(units, factor)| *units = (f64::from(*units) * factor) as f32);
        }
    }

    /// Makes everything `later` minutes later. What falls off the end comes first.
    pub(super) fn rotate(&mut self, later: i64) {
        let turn = later.rem_euclid(self.span.minutes()) as usize;
        self.tracks.iter_mut().for_each(|track| track.work.rotate_right(turn));
        self.in_units().for_each(|column| column.rotate_right(turn));
        if !self.pinned.is_empty() {
            self.pinned.rotate_right(turn);
        }
    }

    pub fn part(&self, minutes: Range<usize>) -> Self {
        let cut = |track: &Track| Track {
            key: track.key.clone(),
            work: track.work[minutes.clone()].to_vec(),
            ..*track
        };
        let span = Span::lasting(self.span.start + minutes.start as i64, minutes.len() as i64);
        Self {
            traffic: self.traffic.get(minutes.clone()).unwrap_or_default().to_vec(),
            queue: self.queue,
            demand: self.demand.as_ref().map(|demand| demand[minutes.clone()].to_vec()),
            demand_binds: self.demand_binds,
            has_events: self.has_events,
            pinned: self.pinned.get(minutes.clone()).unwrap_or_default().to_vec(),
            ..Self::of_tracks(span, self.tracks.iter().map(cut).collect())
        }
    }
}
