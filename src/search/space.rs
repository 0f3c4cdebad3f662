//! What a search may change in one policy: its fields that are not locked, and the minimums that it keeps on a schedule.

use crate::design::{Design, Edit};
use crate::edit::floors::{DatedFloor, Floors, WeeklyFloor};
use crate::edit::knob::{Kind, Knob};
use crate::finding::codes;
use crate::time::{DAY, Days, Minute, Weekly};

/// More would be hard to read, and would begin to fit the noise.
const MOST_FLOORS: usize = 3;
/// A shorter one would have to know to the minute when the peak comes.
pub const SHORTEST_FLOOR: i64 = 120;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Candidate {
    /// For each knob, the index of its option.
    pub choices: Vec<usize>,
    pub floors: Vec<WeeklyFloor>,
    /// Whether each event has a minimum of its own.
    pub meets_events: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    /// With `is_joint`, the same field of the other rules turns too.
    Turn {
        knob: usize,
        by: isize,
        is_joint: bool,
    },
    Resize {
        floor: usize,
        is_up: bool,
    },
    /// Moves a floor's start and its end later by so many minutes.
    Stretch {
        floor: usize,
        start: i64,
        end: i64,
    },
    OnDays {
        floor: usize,
        days: Days,
    },
    Drop {
        floor: usize,
    },
}

pub struct Space {
    /// With the policy that the search starts from.
    pub design: Design,
    pub knobs: Vec<Knob<Edit>>,
    pub events: Vec<DatedFloor>,
    /// The highest minimum that a schedule may keep. 0 if it may keep none.
    highest_floor: i64,
    /// In a new policy, rules that are alike stay alike.
    is_from_scratch: bool,
    pub now: Minute,
}

impl Space {
    /// For a policy that somebody has written.
    pub fn around(design: Design, mut events: Vec<DatedFloor>, now: Minute) -> Self {
        let (locked, mut knobs): (Vec<_>, Vec<_>) =
            design.policy().knobs().into_iter().partition(|knob| design.locks.contains(&knob.place));
        let mut highest_floor = design.usage().most;
        knobs
            .iter_mut()
            .filter(|knob| knob.kind.is_size())
            .for_each(|knob| knob.keep_within(0, highest_floor));
        // A threshold is not fitted to a curve that nobody has measured.
        let has_made_up_series = design.load.series.iter().any(|series| series.is_sample);
        knobs.retain(|knob| !(knob.kind == Kind::MemoryThreshold && has_made_up_series));
        knobs.extend(missing_rules(&design, now));
        // A new condition or task must not get around a lock.
        for knob in locked {
            match knob.kind {
                Kind::Minimum => highest_floor = 0,
                Kind::Maximum => highest_floor = highest_floor.min(knob.value() as i64),
                _ => {}
            }
        }
        events.retain(|event| event.size <= highest_floor);
        events.iter_mut().for_each(|event| event.maximum = event.maximum.min(highest_floor));
        Self { design, knobs, events, highest_floor, is_from_scratch: false, now }
    }

    /// For a new policy, which never goes below `least`.
    pub fn from_scratch(design: Design, events: Vec<DatedFloor>, least: i64, now: Minute) -> Self {
        let mut space = Self { is_from_scratch: true, ..Self::around(design, events, now) };
        let most = space.highest_floor;
        space.knobs.retain(|knob| knob.kind != Kind::BandEdge);
        space
            .knobs
            .iter_mut()
            .filter(|knob| knob.kind.is_size())
            .for_each(|knob| knob.keep_within(least, most));
        space
    }

    /// For one size, which only events may change.
    pub fn of_fixed_size(design: Design, events: Vec<DatedFloor>, now: Minute) -> Self {
        Self { design, knobs: Vec::new(), events, highest_floor: 0, is_from_scratch: true, now }
    }

    pub fn is_from_scratch(&self) -> bool {
        self.is_from_scratch
    }

    pub fn start(&self) -> Candidate {
        let choices = self.knobs.iter().map(|knob| knob.current).collect();
        Candidate { choices, floors: Vec::new(), meets_events: self.is_from_scratch }
    }

    /// The knobs that a candidate has turned.
    pub fn turned(&self, candidate: &Candidate) -> Vec<usize> {
        (0..self.knobs.len()).filter(|knob| candidate.choices[*knob] != self.knobs[*knob].current).collect()
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = usize> {
        (0..self.knobs.len()).filter(move |knob| self.knobs[*knob].kind == kind)
    }

    pub fn value(&self, candidate: &Candidate, knob: usize) -> f64 {
        self.knobs[knob].options[candidate.choices[knob]]
    }

    pub fn lowers(&self, candidate: &Candidate) -> bool {
        self.knobs.iter().zip(&candidate.choices).any(|(knob, option)| knob.lowers(*option))
    }

    /// The floors come last, so that they share the turned rules and fall back to the turned minimum.
    pub fn realise(&self, candidate: &Candidate) -> Option<(Design, Vec<Edit>)> {
        let turning = |knob: usize| (self.knobs[knob].edits)(self.value(candidate, knob));
        let mut edits: Vec<Edit> = self.turned(candidate).into_iter().flat_map(turning).collect();
        let design = self.design.edited(&edits, self.now).ok()?;
        let floors = self.floors_of(candidate);
        if floors.weekly.is_empty() && floors.dated.is_empty() {
            return Some((design, edits));
        }
        let (lowest, highest) = design.policy().extent();
        let is_of_use =
            |floor: &WeeklyFloor| floor.size > lowest && floor.size <= highest.min(self.highest_floor);
        if !floors.weekly.iter().all(is_of_use) || floors.are_crowded() {
            return None;
        }
        let adding = design.policy().keeping(&floors, design.load.span(), self.now)?;
        let design = design.edited(&adding, self.now).ok()?;
        edits.extend(adding);
        Some((design, edits))
    }

    pub fn floors_of(&self, candidate: &Candidate) -> Floors {
        let dated = if candidate.meets_events { self.events.clone() } else { Vec::new() };
        Floors { zone: self.design.load.clock(), weekly: candidate.floors.clone(), dated }
    }

    pub fn has_room_for_a_floor(&self, candidate: &Candidate) -> bool {
        self.highest_floor > 0 && candidate.floors.len() < MOST_FLOORS
    }

    pub fn moves(&self, candidate: &Candidate) -> Vec<Move> {
        let mut moves = Vec::new();
        for knob in 0..self.knobs.len() {
            let siblings = self.siblings(knob);
            let ways = [
                (true, siblings.len() > 1 && siblings[0] == knob),
                (false, siblings.len() == 1 || !self.is_from_scratch),
            ];
            for (is_joint, _) in ways.into_iter().filter(|(_, is_tried)| *is_tried) {
                moves.extend([1, -1, 2, -2].map(|by| Move::Turn { knob, by, is_joint }));
            }
        }
        for floor in 0..candidate.floors.len() {
            moves.push(Move::Drop { floor });
            moves.extend([false, true].map(|is_up| Move::Resize { floor, is_up }));
            let stretches = [(15, 0), (-15, 0), (60, 0), (0, -30), (0, 30), (0, -120), (0, 120)];
            moves.extend(stretches.map(|(start, end)| Move::Stretch { floor, start, end }));
            moves.extend([Days::WEEKDAYS, Days::EVERY].map(|days| Move::OnDays { floor, days }));
        }
        moves
    }

    /// `None` if the move leads nowhere.
    pub fn moved(&self, from: &Candidate, step: Move) -> Option<Candidate> {
        let (mut to, sizes) = (from.clone(), self.design.policy().sizes());
        match step {
            Move::Turn { knob, by, is_joint } => {
                let option = from.choices[knob].checked_add_signed(by)?;
                self.knobs[knob].options.get(option)?;
                let knobs = if is_joint { self.siblings(knob) } else { vec![knob] };
                knobs.into_iter().for_each(|knob| to.choices[knob] = option);
            }
            Move::Resize { floor, is_up } => {
                let size = &mut to.floors.get_mut(floor)?.size;
                *size = if is_up { sizes.round(*size + 1) } else { sizes.round_below(*size) };
            }
            Move::Stretch { floor, start, end } => {
                let window = &mut to.floors.get_mut(floor)?.window;
                let length = Some(i64::from(window.length?) + end - start)
                    .filter(|length| (SHORTEST_FLOOR..DAY - SHORTEST_FLOOR).contains(length))?;
                *window = Weekly { length: Some(length as u16), ..window.shifted(start) };
            }
            Move::OnDays { floor, days } => to.floors.get_mut(floor)?.window.days = days,
            Move::Drop { floor } => {
                to.floors.get(floor)?;
                to.floors.remove(floor);
            }
        }
        Some(self.tidied(to)).filter(|to| to != from)
    }

    /// Without the floors that a raised minimum has made idle.
    pub fn tidied(&self, mut candidate: Candidate) -> Candidate {
        let minimums = self.of_kind(Kind::Minimum).map(|knob| self.value(&candidate, knob) as i64);
        let lowest = minimums.min().unwrap_or(0);
        candidate.floors.retain(|floor| floor.size > lowest);
        candidate
    }

    /// The same field with the same value in other rules. Scale-in waits for every rule, so one alone may gain nothing.
    pub fn siblings(&self, knob: usize) -> Vec<usize> {
        let likeness = |knob: usize| {
            let own = &self.knobs[knob];
            (&own.place.field, &own.options, own.current, own.kind)
        };
        (0..self.knobs.len()).filter(|other| likeness(*other) == likeness(knob)).collect()
    }
}

/// For each place that can only grow, a switch that adds a scale-in rule.
fn missing_rules(design: &Design, now: Minute) -> Vec<Knob<Edit>> {
    let findings = design.policy().check(&design.context(now)).into_iter();
    let can_only_grow = findings.filter(|finding| finding.code == codes::NEVER_SCALES_IN.name);
    let switches = can_only_grow.filter_map(|finding| {
        let fix = finding.fixes.into_iter().next()?;
        Some(Knob {
            place: finding.place,
            owner: fix.label,
            name: "rule",
            options: vec![0.0, 1.0],
            current: 0,
            kind: Kind::MissingRule,
            edits: Box::new(move |_| fix.edits.clone()),
        })
    });
    switches.collect()
}
