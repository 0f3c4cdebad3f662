//! What either cloud hands to the charts and panels about a run, already in words.

use std::ops::Range;

use super::comparison::Operator;
use super::{Direction, Reading};
use crate::choice::Choice;
use crate::finding::{Id, Place};
use crate::time::{Minute, Span, Zone};
use crate::words;
use crate::workload::{SeriesKey, Watched};

/// A threshold, or one band of a step rule, on a metric's chart.
#[derive(Clone, Debug, PartialEq)]
pub struct Guide {
    pub key: SeriesKey,
    pub by: (Id, Id),
    pub direction: Direction,
    /// The dashed line, if this is a threshold.
    pub line: Option<f64>,
    /// The shaded values. Either end may be infinite.
    pub band: (f64, f64),
    /// From 0 to 1: larger steps are shaded darker.
    pub strength: f64,
    pub label: String,
    /// Whether the threshold applies to the value divided by the capacity.
    pub divided: bool,
    pub grip: Option<Grip>,
    /// The name of its Azure condition.
    pub owner: String,
}

/// What dragging a threshold, or the inner edge of a band, changes.
#[derive(Clone, Debug, PartialEq)]
pub struct Grip {
    pub place: Place,
    /// Where it is drawn, in the metric's values.
    pub at: f64,
    /// The field's value for each 1 that is drawn. A threshold on a sum is drawn per minute.
    pub factor: f64,
    /// For a band's edge, the task whose threshold it is counted from.
    pub task: Option<Id>,
}

impl Grip {
    pub fn of(place: Place, at: f64) -> Self {
        Self { place, at, factor: 1.0, task: None }
    }
}

impl Guide {
    pub fn threshold(
        key: SeriesKey,
        by: (Id, Id),
        direction: Direction,
        test: (Operator, f64),
        amount: &str,
    ) -> Self {
        let (operator, threshold) = test;
        let band = match operator.side() {
            Direction::Out => (threshold, f64::INFINITY),
            Direction::In => (f64::NEG_INFINITY, threshold),
            Direction::None => (threshold, threshold),
        };
        let way = if direction == Direction::In { "▼ in" } else { "▲ out" };
        let label = format!("{way} {} {amount}", operator.words());
        Self {
            key,
            by,
            direction,
            line: Some(threshold),
            band,
            strength: 0.0,
            label,
            divided: false,
            grip: None,
            owner: String::new(),
        }
    }
}

/// A strip above the charts that shows what was in force.
#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    pub title: String,
    pub segments: Vec<Segment>,
    pub legend: Vec<(String, Tone)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    pub minutes: Range<usize>,
    /// An index into the lane's legend.
    pub kind: usize,
}

/// A colour by its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Quiet,
    /// Drawn hatched.
    Absent,
    Out,
    In,
    /// The nth of the colours that tell conditions apart.
    Series(usize),
}

/// What the scaler saw and did in one minute.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explanation {
    pub context: String,
    pub lines: Vec<Line>,
    pub outcome: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub by: (Id, Id),
    pub direction: Direction,
    pub met: bool,
    pub text: String,
    /// The samples that it was judged on.
    pub window: Option<(SeriesKey, Range<usize>)>,
}

/// "was 26.9%, not below 25%".
pub fn verdict(reading: Reading, operator: Operator, threshold: f64, metric: &Watched) -> String {
    match reading {
        Reading::Waiting => "has no full window yet".to_owned(),
        Reading::Missing => "has no data".to_owned(),
        Reading::Value(value) => {
            let not = if operator.holds(value, threshold) { "" } else { "not " };
            let value = metric.with_unit(&words::number_beside(value, threshold));
            format!("was {value}, {not}{} {}", operator.words(), metric.amount(threshold))
        }
    }
}

/// Turns minutes of a run into clock times.
pub struct Clock<'a> {
    pub start: Minute,
    pub zone: &'a Zone,
}

impl Clock<'_> {
    pub fn at(&self, t: usize) -> String {
        self.zone.clock(self.start + t as i64)
    }
}

/// What a policy's schedules do over a stretch of time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timetable {
    pub spans: Vec<Entry<Span>>,
    pub firings: Vec<Entry<Minute>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry<When> {
    pub when: When,
    pub item: Id,
    pub name: String,
    /// What it does, in a few words.
    pub effect: String,
    pub tone: Tone,
    /// Spans in different rows can overlap.
    pub row: usize,
}

/// A schedule in a form that can be read on another clock.
#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    Weekly(Vec<crate::time::Weekly>, Zone),
    Dates(Span),
    /// Anything else, known by its coming times.
    Times(Vec<Minute>),
}

impl Pattern {
    /// The schedule on `zone`'s clock, with the offsets that hold at `at`.
    pub fn read_in(&self, zone: &Zone, at: Minute) -> String {
        match self {
            Self::Weekly(windows, own) => {
                let shift = zone.offset_at(at) - own.offset_at(at);
                let shown = windows.iter().take(4).map(|window| window.shifted(shift).to_string());
                shown.chain((windows.len() > 4).then(|| "…".to_owned())).collect::<Vec<_>>().join(", ")
            }
            Self::Dates(span) => {
                format!("{} to {}", zone.moment(span.start), zone.format(span.end, "%a %-d %b %Y %H:%M"))
            }
            Self::Times(times) if times.is_empty() => "never again".to_owned(),
            Self::Times(times) => times.iter().map(|time| zone.moment(*time)).collect::<Vec<_>>().join(", "),
        }
    }

    /// The next clock change within a year that alters how it reads in `zone`.
    pub fn next_move(&self, zone: &Zone, after: Minute) -> Option<Move> {
        let Self::Weekly(_, own) = self else { return None };
        let year = Span::lasting(after, crate::time::YEAR);
        let shift = |at| zone.offset_at(at) - own.offset_at(at);
        let moves = [own, zone].into_iter().flat_map(|changing| {
            let changes = changing.changes(year).into_iter();
            changes.map(|(at, _)| Move { at, by: shift(at) - shift(at - 1), changing: changing.clone() })
        });
        moves.filter(|moved| moved.by != 0).min_by_key(|moved| moved.at)
    }
}

pub struct Move {
    pub at: Minute,
    /// Minutes by which the schedule then reads later.
    pub by: i64,
    /// The zone whose clocks change. The change is known by its date there.
    pub changing: Zone,
}

/// One schedule of a policy.
#[derive(Clone, Debug, PartialEq)]
pub struct Scheduled {
    pub item: Id,
    pub name: String,
    /// The clock that its author thinks in.
    pub zone: Zone,
    pub pattern: Pattern,
    /// From when it applies until it has run out. `None` while it is disabled.
    pub life: Option<Span>,
}
