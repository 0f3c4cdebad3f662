//! Scores a policy on the days that the search may see, and says which of two scores serves an aim better.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::space::Choices;
use super::{Pick, Request};
use crate::design::{Design, Outcome};
use crate::finding::{Finding, Id, Severity};
use crate::sim;
use crate::time::HOUR;
use crate::workload::{Change, Workload};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidate {
    pub choices: Choices,
    pub score: Score,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Score {
    /// On the load itself.
    pub unit_minutes: u64,
    /// Minutes on the load, and then in each scenario that has been run so far.
    pub overloads: Vec<usize>,
    pub lowers: bool,
    pub breaks_expectation: bool,
    pub changes: usize,
}

impl Score {
    pub fn total_overload(&self) -> usize {
        self.overloads.iter().sum()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    Pick(Pick),
    /// For the front. An overloaded minute weighs as much as `weight` quarters of a minute's cost.
    Trade {
        weight: u64,
    },
}

/// Lower is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// How far it is from what the aim requires, the gravest first.
    pub shortfall: [u64; 3],
    merit: [u64; 3],
}

/// The load or one scenario, with the minutes that count.
pub struct Case {
    pub scenario: Option<Id>,
    pub workload: Arc<Workload>,
    counted: Vec<Range<usize>>,
}

/// The load and its scenarios over one stretch of time, with what the current policy does there.
pub struct Bench {
    pub cases: Vec<Case>,
    pub current: Score,
    /// For the load itself.
    allowed: usize,
    may_lower: bool,
    minutes: usize,
    /// How many have been made for candidates.
    pub runs: Cell<usize>,
}

pub enum Rejection {
    Hopeless,
    /// It cannot be made or run, or it moves a locked field.
    Invalid,
    /// With the code of the error or warning that it would bring.
    Fault(&'static str),
}

impl Bench {
    /// `workload` holds nothing of the unseen days.
    pub fn new(
        design: &Design,
        workload: Workload,
        seen: &[Range<usize>],
        request: Request,
    ) -> Result<Self, String> {
        let (clock, length) = (design.load.clock(), workload.minutes());
        let seen: Vec<_> = seen
            .iter()
            .filter(|part| part.start < length)
            .map(|part| part.start..part.end.min(length))
            .collect();
        let in_scenario = |scenario: crate::design::Scenario| Case {
            scenario: Some(scenario.id),
            workload: Arc::new(workload.clone().changed(scenario.change, &clock)),
            // An event must count on whichever day it falls.
            counted: if matches!(scenario.change, Change::Event(_)) {
                Vec::from_iter(Some(0..length))
            } else {
                seen.clone()
            },
        };
        let mut cases: Vec<Case> = design.scenarios().into_iter().map(in_scenario).collect();
        let minutes = seen.iter().map(Range::len).sum();
        cases.insert(0, Case { scenario: None, workload: Arc::new(workload), counted: seen });
        let mut current = Score::default();
        for case in &cases {
            case.add_to(&mut current, design)?;
        }
        let share = minutes as f64 / design.load.span().minutes() as f64;
        let allowed = request.goal.map_or(current.overloads[0], |goal| (goal as f64 * share) as usize);
        Ok(Self { cases, current, allowed, may_lower: request.may_lower, minutes, runs: Cell::new(0) })
    }

    /// Goes on until the score holds `count` cases, and gives up as soon as it can no longer beat `rival`.
    pub fn add_cases(
        &self,
        score: &mut Score,
        design: &Design,
        count: usize,
        rival: Option<(Aim, Rank)>,
    ) -> Result<(), Rejection> {
        loop {
            if rival.is_some_and(|(aim, rival)| self.rank(aim, score) > rival) {
                return Err(Rejection::Hopeless);
            }
            let Some(case) = self.cases[..count].get(score.overloads.len()) else { return Ok(()) };
            case.add_to(score, design).map_err(|_| Rejection::Invalid)?;
            self.runs.set(self.runs.get() + 1);
        }
    }

    /// Scenarios that have not been run yet count as free of overload, so a rank can only get worse.
    pub fn rank(&self, aim: Aim, score: &Score) -> Rank {
        let on_load = score.overloads.first().copied().unwrap_or(0);
        let over_goal = on_load.saturating_sub(self.allowed) as u64;
        let scenarios = score.overloads.iter().zip(&self.current.overloads).skip(1);
        let over_now = scenarios.map(|(own, now)| own.saturating_sub(*now) as u64).sum();
        let is_barred = u64::from(score.breaks_expectation || (score.lowers && !self.may_lower));
        let (cost, overload, changes) =
            (score.unit_minutes, score.total_overload() as u64, score.changes as u64);
        let (shortfall, merit) = match aim {
            Aim::Pick(Pick::Balanced) => ([is_barred, over_now, over_goal], [cost, overload, changes]),
            Aim::Pick(Pick::Safer) => (
                [is_barred, cost.saturating_sub(self.current.unit_minutes), over_goal],
                [overload, cost, changes],
            ),
            Aim::Pick(Pick::Cheapest) => ([0, 0, over_goal], [cost, on_load as u64, changes]),
            Aim::Trade { weight } => {
                let penalty = on_load as u64 * weight * self.current.unit_minutes / (4 * self.minutes as u64);
                ([0; 3], [cost + penalty, 0, changes])
            }
        };
        Rank { shortfall, merit }
    }
}

impl Case {
    fn add_to(&self, score: &mut Score, design: &Design) -> Result<(), String> {
        let (trace, _) = design.policy().play(&self.workload, &design.assumptions, design.load.initial)?;
        if self.scenario.is_none() {
            let unit_hours = design.usage().unit_hours(&trace.sizes, &self.workload, &self.counted);
            score.unit_minutes = (unit_hours * HOUR as f64).round() as u64;
        }
        score.overloads.push(sim::overloaded_minutes(&trace, &self.workload, &self.counted));
        Ok(())
    }

    pub fn run(&self, design: &Design) -> Result<Outcome, String> {
        design.run_on(&self.workload)
    }
}

/// Errors and warnings, each by its code and the item that it is on.
pub struct Faults(Vec<(&'static str, Id)>);

impl Faults {
    pub fn among<E>(findings: Vec<Finding<E>>) -> Self {
        let grave = findings.into_iter().filter(|finding| finding.severity != Severity::Note);
        Self(grave.map(|finding| (finding.code, finding.place.item)).collect())
    }

    /// The code of one that `before` lacks. A new condition may share those of the one that it copies.
    pub fn beyond(&self, before: &Self, is_new: impl Fn(Id) -> bool) -> Option<&'static str> {
        let count = |all: &Self, fault| all.0.iter().filter(|other| *other == fault).count();
        let is_inherited =
            |(code, item): &(&str, Id)| is_new(*item) && before.0.iter().any(|(other, _)| other == code);
        let mut new =
            self.0.iter().filter(|fault| count(self, *fault) > count(before, *fault) && !is_inherited(fault));
        new.next().map(|(code, _)| *code)
    }
}
