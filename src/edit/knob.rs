//! A field that tuning may change, with the round values that it may take.

use crate::finding::Place;
use crate::numbers::tidy;
use crate::sim::{Direction, Sizes};
use crate::workload::{Nature, Watched};

/// What a knob is, as far as a search treats it differently.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Plain,
    Minimum,
    Maximum,
    /// The time at which a minimum rises.
    Start,
    /// The time at which it falls again.
    End,
    OutThreshold,
    InThreshold,
    MemoryThreshold,
    BandEdge,
    /// A switch that adds a rule.
    MissingRule,
}

impl Kind {
    pub fn is_size(self) -> bool {
        matches!(self, Self::Minimum | Self::Maximum)
    }

    pub fn of_threshold(direction: Direction, metric: &Watched) -> Self {
        match direction {
            _ if metric.nature == Nature::Memory => Self::MemoryThreshold,
            Direction::In => Self::InThreshold,
            _ => Self::OutThreshold,
        }
    }
}

/// The round numbers of units that one action may add or remove.
pub const COUNTS: [i64; 12] = [1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50];

/// `E` is the type of the edits that turn it.
pub struct Knob<E> {
    pub place: Place,
    /// The condition, rule or task that it belongs to.
    pub owner: String,
    pub name: &'static str,
    /// In order, with the present value among them.
    pub options: Vec<f64>,
    pub current: usize,
    pub kind: Kind,
    pub edits: Box<dyn Fn(f64) -> Vec<E>>,
}

impl<E: 'static> Knob<E> {
    pub fn value(&self) -> f64 {
        self.options[self.current]
    }

    /// Whether an option lowers a minimum or a maximum, at least for a while.
    pub fn lowers(&self, option: usize) -> bool {
        match self.kind {
            Kind::Minimum | Kind::Maximum | Kind::End => option < self.current,
            Kind::Start => option > self.current,
            _ => false,
        }
    }

    /// Drops the options outside a range, but for the present value.
    pub fn keep_within(&mut self, least: i64, most: i64) {
        let value = self.value();
        self.options.retain(|option| *option == value || (least as f64..=most as f64).contains(option));
        self.current = self.options.partition_point(|option| *option < value);
    }

    /// The same knob, with a cloud's edits turned into a design's.
    pub fn widened<Wide: From<E>>(self) -> Knob<Wide> {
        let Self { place, owner, name, options, current, kind, edits } = self;
        let edits = Box::new(move |value| edits(value).into_iter().map(Wide::from).collect());
        Knob { place, owner, name, options, current, kind, edits }
    }
}

/// Collects a policy's knobs, owner by owner.
pub struct Knobs<E> {
    pub owner: String,
    pub all: Vec<Knob<E>>,
}

impl<E> Knobs<E> {
    pub fn new() -> Self {
        Self { owner: String::new(), all: Vec::new() }
    }

    /// Leaves out a field that has no other option than its present `value`.
    pub fn add(
        &mut self,
        (place, name): (Place, &'static str),
        value: f64,
        mut options: Vec<f64>,
        edits: impl Fn(f64) -> Vec<E> + 'static,
    ) {
        options.push(value);
        options.sort_by(f64::total_cmp);
        options.dedup();
        let current = options.iter().position(|option| *option == value).unwrap_or(0);
        if options.len() > 1 {
            self.all.push(Knob {
                place,
                owner: self.owner.clone(),
                name,
                options,
                current,
                kind: Kind::Plain,
                edits: Box::new(edits),
            });
        }
    }

    /// Says what kind the knob at `place` is.
    pub fn mark(&mut self, place: &Place, kind: Kind) {
        if let Some(knob) = self.all.iter_mut().rfind(|knob| knob.place == *place) {
            knob.kind = kind;
        }
    }

    /// For a whole number that one edit sets.
    pub fn add_whole(
        &mut self,
        field: (Place, &'static str),
        value: i64,
        options: Vec<f64>,
        edit: impl Fn(i64) -> E + 'static,
    ) {
        self.add(field, value as f64, options, move |value| vec![edit(value as i64)]);
    }
}

pub fn whole(values: impl IntoIterator<Item = i64>) -> Vec<f64> {
    values.into_iter().map(|value| value as f64).collect()
}

pub fn seconds(minutes: &[i64]) -> Vec<f64> {
    whole(minutes.iter().map(|minutes| minutes * 60))
}

/// The minutes at which a schedule may start in place of `minute`: up to two hours before, or one after.
pub fn starts_near(minute: i64) -> Vec<f64> {
    whole([-120, -60, -45, -30, -15, 15, 30, 60].map(|later| minute + later))
}

/// The rungs of a ladder, or else round sizes up to twice the `highest` maximum.
pub fn sizes(sizes: Sizes, highest: i64) -> Vec<f64> {
    let round = std::iter::successors(Some(1), |size| Some(sizes.round(size + 1)));
    match sizes.rungs() {
        Some(rungs) => whole(rungs),
        None => whole(round.take_while(|size| *size <= highest.saturating_mul(2).min(1000))),
    }
}

/// Those of `options` that are no larger than the present value. Tuning never makes scaling out slower to notice.
pub fn no_longer(mut options: Vec<f64>, current: i64) -> Vec<f64> {
    options.retain(|option| *option <= current as f64);
    options
}

/// Fives for a percentage, as far as leaves headroom. Otherwise 1, 1.5, 2, 3, 4, 5, 6 and 8 times a power of ten,
/// near the present value.
pub fn thresholds(current: f64, percent: bool, direction: Direction) -> Vec<f64> {
    if percent {
        let highest = if direction == Direction::In { 55 } else { 75 };
        return whole((10..=highest).step_by(5));
    }
    round_amounts().filter(|value| (current / 4.0..=current * 2.0).contains(value)).collect()
}

/// The largest round amount that is no more than `amount`.
pub fn round_amount(amount: f64) -> f64 {
    round_amounts().take_while(|round| *round <= amount).last().unwrap_or(amount)
}

fn round_amounts() -> impl Iterator<Item = f64> {
    let powers = std::iter::successors(Some(0.001), |power| Some(power * 10.0)).take(16);
    powers.flat_map(|power| [1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0].map(|digit| tidy(digit * power)))
}

/// Changes of size with the sign of `current`. They are at most three times as large, and those that scale in stay small.
pub fn steps(percent: bool, current: i64, direction: Direction) -> Vec<f64> {
    let sizes: &[i64] = match (percent, direction) {
        (true, Direction::In) => &[10, 20, 25, 30],
        (true, _) => &[10, 20, 25, 30, 50, 75, 100],
        (false, Direction::In) => &[1, 2, 3],
        (false, _) => &COUNTS,
    };
    let near = sizes.iter().filter(|size| **size <= current.abs().saturating_mul(3));
    whole(near.map(|size| size * current.signum()))
}
