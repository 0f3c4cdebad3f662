//! Improves a candidate step by step. Nothing here can see the unseen days.

use std::collections::HashSet;

use super::judge::{Aim, Bench, Candidate, Faults, Rank, Rejection, Score};
use super::space::{Choices, Space};
use super::{Pick, Request, rhythm};
use crate::assess;
use crate::design::{Design, Expectation};
use crate::finding::Severity;
use crate::time::WEEK;
use crate::workload::Random;
use crate::workload::days::{self, Split};

/// A long load is first tried on this much of it, where most candidates already show that they are hopeless.
const TRIAL_MINUTES: usize = WEEK as usize;
/// The minutes of one series that an explorer may run on the whole of a long load.
const WORK: usize = 28_000_000;
/// A change must earn this share of the cost, or some safety.
const WORTHWHILE: f64 = 0.01;

pub struct Search<'a> {
    pub design: &'a Design,
    pub request: Request,
    pub space: Space<'a>,
    pub split: Split,
    pub bench: Bench,
    trial: Option<Bench>,
    faults_of_policy: Faults,
    faults_of_run: Faults,
    /// Those that the current policy keeps.
    kept: Vec<&'a Expectation>,
}

impl<'a> Search<'a> {
    pub fn new(design: &'a Design, request: Request) -> Result<Self, String> {
        let findings = design.policy().check(&design.context(request.now));
        if let Some(error) = findings.iter().find(|finding| finding.severity == Severity::Error) {
            return Err(format!(
                "Mend the policy's errors first, so that the results can be deployed. {}",
                error.message()
            ));
        }
        let mut workload = std::sync::Arc::unwrap_or_clone(design.workload()?);
        if workload.demand.is_none() {
            return Err("The load is a plain replay, so overload is unknown. Say at what capacity it was recorded, or how much one unit serves.".to_owned());
        }
        let split = days::split(workload.minutes(), &design.load.event_minutes());
        workload.hide(&split.unseen);
        let space = Space::new(design, rhythm::floors(design, &workload, &split.seen), request.now);
        let opening = (workload.minutes() > 3 * TRIAL_MINUTES).then(|| workload.part(0..TRIAL_MINUTES));
        let trial = opening.map(|opening| Bench::new(design, opening, &split.seen, request)).transpose()?;
        let bench = Bench::new(design, workload, &split.seen, request)?;
        let faults_of_run = Faults::among(assess::of_run(design, &bench.cases[0].run(design)?));
        let kept =
            design.expectations.iter().filter(|expectation| keeps(&bench, design, expectation)).collect();
        let faults_of_policy = Faults::among(findings);
        Ok(Self { design, request, space, split, bench, trial, faults_of_policy, faults_of_run, kept })
    }

    pub fn current(&self) -> Candidate {
        Candidate { choices: self.space.current(), score: self.bench.current.clone() }
    }

    pub fn best(&self, aim: Aim, found: &[Candidate]) -> Candidate {
        let all = [self.current()].into_iter().chain(found.iter().cloned());
        all.min_by_key(|candidate| self.bench.rank(aim, &candidate.score))
            .expect("the current policy is among them")
    }

    fn blank_score(&self, choices: &Choices) -> Score {
        Score {
            lowers: self.space.lowers(choices),
            changes: self.space.changed(choices).len(),
            ..Score::default()
        }
    }

    fn rank_in_trial(&self, aim: Aim, choices: &Choices) -> Option<(Aim, Rank)> {
        let (trial, mut score) = (self.trial.as_ref()?, self.blank_score(choices));
        trial.add_cases(&mut score, &self.space.realise(choices)?.0, trial.cases.len(), None).ok()?;
        Some((aim, trial.rank(aim, &score)))
    }

    /// `rivals` are the ranks to beat in the trial and on the whole load. What takes the least time comes first.
    pub fn try_out(
        &self,
        choices: Choices,
        rivals: [Option<(Aim, Rank)>; 2],
    ) -> Result<Candidate, Rejection> {
        let (design, _) = self.space.realise(&choices).ok_or(Rejection::Invalid)?;
        let (mut score, mut in_trial) = (self.blank_score(&choices), self.blank_score(&choices));
        let trial = self.trial.as_ref().filter(|_| rivals[0].is_some());
        match trial {
            Some(trial) => trial.add_cases(&mut in_trial, &design, 1, rivals[0])?,
            None => self.bench.add_cases(&mut score, &design, 1, rivals[1])?,
        }
        if !self.design.locks_broken_by(&design).is_empty() {
            return Err(Rejection::Invalid);
        }
        let is_new = |item| !self.design.policy().has((item, 0));
        let faults = Faults::among(design.policy().check(&design.context(self.request.now)));
        if let Some(code) = faults.beyond(&self.faults_of_policy, is_new) {
            return Err(Rejection::Fault(code));
        }
        if let Some(trial) = trial {
            trial.add_cases(&mut in_trial, &design, trial.cases.len(), rivals[0])?;
        }
        self.bench.add_cases(&mut score, &design, self.bench.cases.len(), rivals[1])?;
        let outcome = self.bench.cases[0].run(&design).map_err(|_| Rejection::Invalid)?;
        if let Some(code) =
            Faults::among(assess::of_run(&design, &outcome)).beyond(&self.faults_of_run, is_new)
        {
            return Err(Rejection::Fault(code));
        }
        score.breaks_expectation =
            !self.kept.iter().all(|expectation| keeps(&self.bench, &design, expectation));
        Ok(Candidate { choices, score })
    }

    /// Returns each improvement on `best`, and how many candidates it tried.
    pub fn explore(
        &self,
        aim: Aim,
        mut best: Candidate,
        found: &[Candidate],
        tries: usize,
        seed: u64,
    ) -> (Vec<Candidate>, usize) {
        let mut random = Random::new((u64::from(self.design.load.seed) << 8) + seed);
        let mut ranked: Vec<&Candidate> = found.iter().collect();
        ranked.sort_by_key(|candidate| self.bench.rank(aim, &candidate.score));
        let others: Vec<&Choices> = ranked.iter().take(30).map(|candidate| &candidate.choices).collect();
        let workload = &self.bench.cases[0].workload;
        let most_runs = WORK / (workload.minutes() * workload.tracks.len().max(1));
        let mut to_beat_in_trial = self.rank_in_trial(aim, &best.choices);
        let (mut tried, mut improvements) = (HashSet::from([best.choices.clone()]), Vec::new());
        for _ in 0..tries * 10 {
            if tried.len() > tries || self.bench.runs.get() > most_runs {
                break;
            }
            let choices = self.space.mutated(best.choices.clone(), &others, &mut random);
            if !tried.insert(choices.clone()) {
                continue;
            }
            let to_beat = self.bench.rank(aim, &best.score);
            let Ok(candidate) = self.try_out(choices, [to_beat_in_trial, Some((aim, to_beat))]) else {
                continue;
            };
            if self.bench.rank(aim, &candidate.score) <= to_beat {
                to_beat_in_trial = self.rank_in_trial(aim, &candidate.choices);
                improvements.push(candidate.clone());
                best = candidate;
            }
        }
        (improvements, tried.len() - 1)
    }

    /// Takes back each change that earns less than a hundredth of the cost and no safety.
    pub fn polish(&self, pick: Pick, mut best: Candidate) -> Candidate {
        let shortfall = |score: &Score| self.bench.rank(Aim::Pick(pick), score).shortfall;
        let overload =
            |score: &Score| if pick == Pick::Cheapest { score.overloads[0] } else { score.total_overload() };
        let least_saving = WORTHWHILE * self.bench.current.unit_minutes as f64;
        loop {
            let changes = self.space.changed(&best.choices);
            for gene in &changes {
                let Ok(plainer) = self.try_out(self.space.without(&best.choices, *gene), [None; 2]) else {
                    continue;
                };
                let saving = plainer.score.unit_minutes as f64 - best.score.unit_minutes as f64;
                let is_as_safe = overload(&plainer.score) <= overload(&best.score)
                    && shortfall(&plainer.score) <= shortfall(&best.score);
                if is_as_safe && saving < least_saving {
                    best = plainer;
                }
            }
            if best.score.changes == changes.len() {
                break;
            }
        }
        // Changes that need each other pass one by one, and may still be worth nothing together.
        let now = &self.bench.current;
        let saving = now.unit_minutes as f64 - best.score.unit_minutes as f64;
        let gains_safety = shortfall(&best.score) < shortfall(now)
            || (pick == Pick::Safer && overload(&best.score) < overload(now));
        if saving < least_saving && !gains_safety { self.current() } else { best }
    }
}

fn keeps(bench: &Bench, design: &Design, expectation: &Expectation) -> bool {
    let case = bench.cases.iter().find(|case| case.scenario == expectation.scenario);
    let outcome = case.and_then(|case| case.run(design).ok());
    outcome.is_some_and(|outcome| assess::judge(design, expectation, Ok(&outcome)).passed())
}
