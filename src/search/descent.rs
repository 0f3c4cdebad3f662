//! Improves a candidate move by move, until no move helps or its share of the work is spent.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::aim::{Aim, BURST_WORTH, Rank, margin_penalty};
use super::bench::{Bench, Played, Role, Service};
use super::space::{Candidate, Move, Space};
use crate::assess;
use crate::design::{Design, Edit};
use crate::edit::floors::WeeklyFloor;
use crate::edit::knob::Kind;
use crate::finding::{Finding, Id, Severity};

/// Making a candidate and setting up its run take about as long as playing this many minutes.
const SETUP_MINUTES: usize = 4000;
/// What a scheduled minimum must earn, as a share of the cost, to be worth reading.
const FLOOR_WORTH: f64 = 0.025;
/// The same for one more action each day.
const ACTION_WORTH: f64 = 0.001;
/// A floor is for traffic that rises by this factor or more. Elsewhere it would only cover for the luck of a day.
const NOTABLE_RISE: f64 = 1.3;
/// How far a scale-in threshold is lowered so that it does not flap.
const MOST_NOTCHES: usize = 5;

#[derive(Clone, Debug)]
pub struct Ranked {
    pub candidate: Candidate,
    pub rank: Rank,
}

/// Errors and warnings, each by its code and the item that it is on.
#[derive(Clone, Default)]
pub struct Faults(Vec<(&'static str, Id)>);

impl Faults {
    pub fn among(findings: Vec<Finding<Edit>>) -> Self {
        let grave = findings.into_iter().filter(|finding| finding.severity != Severity::Note);
        Self(grave.map(|finding| (finding.code, finding.place.item)).collect())
    }

    /// The code of one that `before` lacks. An item that is new may share those that were there.
    pub fn beyond(&self, before: &Self, is_new: impl Fn(Id) -> bool) -> Option<&'static str> {
        let count = |all: &Self, fault| all.0.iter().filter(|other| *other == fault).count();
        let is_inherited =
            |(code, item): &(&str, Id)| is_new(*item) && before.0.iter().any(|(other, _)| other == code);
        let mut new =
            self.0.iter().filter(|fault| count(self, *fault) > count(before, *fault) && !is_inherited(fault));
        new.next().map(|(code, _)| *code)
    }

    /// Of the policy and of its run on the bench's load.
    pub fn of(design: &Design, bench: &Bench, now: crate::time::Minute) -> Self {
        let outcome = design.run_on(&bench.cases[0].workload).ok();
        Self::among(assess::warnings(design, outcome.as_ref(), now))
    }
}

/// One space on one bench. It remembers every run, so that several aims can share them.
pub struct Search<'a> {
    pub space: &'a Space,
    pub bench: &'a Bench,
    /// Those that the starting point has too.
    tolerated: Faults,
    /// The minutes that may still be played.
    work: Cell<usize>,
    runs: RefCell<HashMap<Candidate, Vec<Option<Played>>>>,
    faults_of_rules: RefCell<HashMap<Vec<usize>, Option<&'static str>>>,
    last_made: RefCell<Option<(Candidate, Rc<Design>)>>,
}

impl<'a> Search<'a> {
    pub fn new(space: &'a Space, bench: &'a Bench, tolerated: Faults) -> Self {
        let (work, runs, faults_of_rules, last_made) = Default::default();
        Self { space, bench, tolerated, work, runs, faults_of_rules, last_made }
    }

    /// Work is counted in minutes played, and not in time, so that every machine finds the same.
    pub fn allow(&self, minutes: usize) {
        self.work.set(minutes);
    }

    pub fn is_spent(&self) -> bool {
        self.work.get() == 0
    }

    fn spend(&self, minutes: usize) {
        self.work.set(self.work.get().saturating_sub(minutes + SETUP_MINUTES));
    }

    /// Every candidate whose load has been run, with that run.
    pub fn tried(&self) -> Vec<(Candidate, Played)> {
        let runs = self.runs.borrow();
        runs.iter().filter_map(|(candidate, played)| Some((candidate.clone(), played[0].clone()?))).collect()
    }

    pub fn made(&self, candidate: &Candidate) -> Option<Rc<Design>> {
        let mut last = self.last_made.borrow_mut();
        if last.as_ref().is_none_or(|(other, _)| other != candidate) {
            *last = Some((candidate.clone(), Rc::new(self.space.realise(candidate)?.0)));
        }
        last.as_ref().map(|(_, design)| design.clone())
    }

    pub fn played(&self, candidate: &Candidate, case: usize) -> Option<Played> {
        if let Some(known) = self.runs.borrow().get(candidate).and_then(|all| all[case].clone()) {
            return Some(known);
        }
        let design = self.made(candidate)?;
        let played = self.bench.cases[case].play(&design)?;
        self.spend(self.bench.cases[case].workload.minutes());
        let mut runs = self.runs.borrow_mut();
        runs.entry(candidate.clone()).or_insert_with(|| vec![None; self.bench.cases.len()])[case] =
            Some(played.clone());
        Some(played)
    }

    /// For each case.
    pub fn services(&self, candidate: &Candidate) -> Option<Vec<Service>> {
        (0..self.bench.cases.len()).map(|case| Some(self.played(candidate, case)?.service)).collect()
    }

    /// Its rank by its runs alone. `None` as soon as `is_hopeless` says so of the runs that have been made.
    pub fn rank_by_runs(
        &self,
        candidate: &Candidate,
        aim: &Aim,
        is_hopeless: impl Fn(Rank) -> bool,
    ) -> Option<Rank> {
        if !aim.may_lower && self.space.lowers(candidate) {
            return None;
        }
        if self.space.is_from_scratch()
            && !candidate.floors.iter().all(|floor| self.is_ahead_of_a_rise(floor))
        {
            return None;
        }
        let Played { unit_hours, actions_a_day, .. } = self.played(candidate, 0)?;
        let bother = FLOOR_WORTH * candidate.floors.len() as f64 + ACTION_WORTH * actions_a_day;
        let mut rank = Rank { merit: unit_hours * (1.0 + bother), ..Rank::default() };
        if let Some(budget) = aim.budget {
            // The cost only breaks ties, so it stays below one minute.
            (rank.over_caps, rank.merit) =
                ((unit_hours - budget.run).max(0.0), rank.merit / (rank.merit + budget.run));
        }
        for (index, case) in self.bench.cases.iter().enumerate() {
            let (cap, goal) = (aim.caps[index], aim.goals[index]);
            if cap.is_none() && goal.is_none() {
                continue;
            }
            if is_hopeless(rank) {
                return None;
            }
            let service = self.played(candidate, index)?.service;
            if case.role == Role::Margin {
                rank.merit *= 1.0 + margin_penalty(service.excess_over(goal));
                continue;
            }
            rank.over_caps += service.excess_over(cap);
            rank.over_goals += service.excess_over(goal);
            if aim.budget.is_some() && case.role != Role::Unseen {
                rank.merit += case.role.weight() * (service.overload as f64 + service.wait);
            }
        }
        if let Some(burst) = aim.burst.filter(|_| !is_hopeless(rank)) {
            rank.merit *= 1.0 + BURST_WORTH * self.played(candidate, burst)?.service.overload.min(100) as f64;
        }
        Some(rank).filter(|rank| !is_hopeless(*rank))
    }

    fn is_ahead_of_a_rise(&self, floor: &WeeklyFloor) -> bool {
        let rise = self.bench.cases[0].usual_rise(floor.window, &self.space.design.load.clock());
        rise.is_some_and(|(from, to)| to >= NOTABLE_RISE * from)
    }

    /// The code of a new error or warning in its rules and bounds, which needs no run.
    pub fn fault_of_rules(&self, candidate: &Candidate) -> Option<&'static str> {
        let work_out = || {
            let bare =
                Candidate { choices: candidate.choices.clone(), floors: Vec::new(), meets_events: false };
            let Some((design, _)) = self.space.realise(&bare) else { return Some("invalid-value") };
            self.new_among(&Faults::among(design.policy().check(&design.context(self.space.now))))
        };
        *self.faults_of_rules.borrow_mut().entry(candidate.choices.clone()).or_insert_with(work_out)
    }

    /// The code of any new error or warning.
    pub fn fault(&self, candidate: &Candidate) -> Option<&'static str> {
        let Some(design) = self.made(candidate) else { return Some("invalid-value") };
        self.spend(3 * self.bench.minutes());
        self.new_among(&Faults::of(&design, self.bench, self.space.now))
    }

    fn new_among(&self, faults: &Faults) -> Option<&'static str> {
        let is_new = |item| self.space.is_from_scratch() || !self.space.design.policy().has((item, 0));
        faults.beyond(&self.tolerated, is_new)
    }

    /// Whether it moves a locked field, breaks a promise that is kept, or is over the month's budget.
    pub fn breaks_a_promise(&self, candidate: &Candidate, aim: &Aim) -> bool {
        let Some(design) = self.made(candidate) else { return true };
        let is_whole = self.bench.share == 1.0;
        let run_of = |role: Role| {
            let case = self.bench.cases.iter().find(|case| case.role == role)?;
            self.spend(case.workload.minutes());
            design.run_on(&case.workload).ok()
        };
        let is_kept = |expectation: &crate::design::Expectation| {
            let outcome = run_of(expectation.scenario.map_or(Role::Load, Role::Scenario));
            outcome.is_none_or(|outcome| {
                assess::judge(&design, expectation, Ok(&outcome)).status != assess::Verdict::Fail
            })
        };
        let is_over_budget = |budget: super::aim::Budget| {
            run_of(Role::Load).is_none_or(|outcome| outcome.summary.monthly_unit_hours > budget.month)
        };
        !self.space.design.locks_broken_by(&design).is_empty()
            || !aim.keeps.iter().all(is_kept)
            || aim.budget.filter(|_| is_whole).is_some_and(is_over_budget)
    }

    /// `None` unless it is better than `rival`.
    pub fn ranked(&self, candidate: Candidate, aim: &Aim, rival: Option<Rank>) -> Option<Ranked> {
        let mut rank = self.rank_by_runs(&candidate, aim, |rank| rival.is_some_and(|rival| rank >= rival))?;
        rank.is_faulty = self.fault(&candidate).is_some() || self.breaks_a_promise(&candidate, aim);
        rival.is_none_or(|rival| rank < rival).then_some(Ranked { candidate, rank })
    }

    /// With its scale-in thresholds lowered as far as it takes to bring no warning. `None` if that does not help.
    pub fn without_flapping(&self, mut candidate: Candidate) -> Option<Candidate> {
        for _ in 0..=MOST_NOTCHES {
            if self.fault_of_rules(&candidate).is_none() {
                return Some(candidate);
            }
            for knob in self.space.of_kind(Kind::InThreshold) {
                candidate.choices[knob] = candidate.choices[knob].saturating_sub(1);
            }
        }
        None
    }

    /// Repairs each seed, and improves the best of them.
    pub fn best_from(&self, seeds: impl IntoIterator<Item = Candidate>, aim: &Aim) -> Option<Ranked> {
        let mut best: Option<Ranked> = None;
        for seed in seeds {
            let repaired = self.repaired(seed.clone(), aim, None);
            for candidate in [seed, repaired] {
                best = self.ranked(candidate, aim, best.as_ref().map(|best| best.rank)).or(best);
            }
        }
        Some(self.descended(best?, aim, false))
    }

    /// With `is_bold`, a move that saves money and overloads is repaired, and not given up at once.
    pub fn descended(&self, mut best: Ranked, aim: &Aim, is_bold: bool) -> Ranked {
        loop {
            let before = best.rank;
            for step in self.space.moves(&best.candidate) {
                while let Some(better) = self.better_by(step, &best, aim, false) {
                    best = better;
                }
            }
            for cover in self.covers_of_worst(&best.candidate, aim) {
                best = self.ranked(cover, aim, Some(best.rank)).unwrap_or(best);
            }
            if is_bold && best.rank == before {
                for step in self.space.moves(&best.candidate) {
                    best = self.better_by(step, &best, aim, true).unwrap_or(best);
                }
            }
            if best.rank == before || self.is_spent() {
                return best;
            }
        }
    }

    fn better_by(&self, step: Move, best: &Ranked, aim: &Aim, is_bold: bool) -> Option<Ranked> {
        let moved = self.space.moved(&best.candidate, step).filter(|_| !self.is_spent())?;
        let mut moved = self.without_flapping(moved).filter(|moved| *moved != best.candidate)?;
        if is_bold {
            moved = self.repaired(moved, aim, Some(best.rank).filter(|rank| rank.holds()));
        }
        self.ranked(moved, aim, Some(best.rank))
    }

    /// Takes back each change that earns little money and no safety.
    pub fn polished(&self, mut best: Ranked, aim: &Aim) -> Ranked {
        for knob in self.space.turned(&best.candidate) {
            let mut plainer = best.candidate.clone();
            let knobs = if self.space.is_from_scratch() { self.space.siblings(knob) } else { vec![knob] };
            knobs.into_iter().for_each(|knob| plainer.choices[knob] = self.space.knobs[knob].current);
            // With a budget, only the fraction of the merit is money.
            let slack =
                if aim.budget.is_some() { aim.worthwhile / 4.0 } else { aim.worthwhile * best.rank.merit };
            let good_enough = Rank { merit: best.rank.merit + slack, ..best.rank };
            best = self.ranked(self.space.tidied(plainer), aim, Some(good_enough)).unwrap_or(best);
        }
        best
    }
}
