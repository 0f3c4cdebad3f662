//! The same search, started from the present policy. Each pick keeps its definition on every figure that is shown.

mod describe;

use serde::{Deserialize, Serialize};

use super::aim::{self, Aim, Budget};
use super::bench::{Bench, Role, Service};
use super::descent::{Faults, Ranked, Search};
use super::needs::Needs;
use super::report::{Pick, Report};
use super::space::{Candidate, Space};
use crate::assess::{self, Assessment, Trials};
use crate::design::{Design, Expectation, Promise};
use crate::edit::floors::WeeklyFloor;
use crate::finding::Severity;
use crate::time::Minute;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// The most overloaded minutes on the load itself. `None` for what is expected, or else no more than now.
    pub goal: Option<usize>,
    /// Whether Safer and Balanced too may lower a minimum or a maximum.
    pub may_lower: bool,
    /// For each pick, in minutes played.
    pub work: usize,
    pub now: Minute,
}

impl Request {
    pub fn usual(now: Minute) -> Self {
        Self { goal: None, may_lower: false, work: 40_000_000, now }
    }
}

/// How many times over a long load may be played to mend what its other days show.
const MENDING_RUNS: usize = 250;

/// The work for each setting of a survey, which has hundreds.
const SURVEYING: usize = 24_000_000;

struct Tuner<'a> {
    request: Request,
    seen: Search<'a>,
    whole: Search<'a>,
    /// The expectations that pass now, other than those on overload and waits.
    keeps: Vec<Expectation>,
}

/// `progress` is told the share that is done.
pub fn tune(design: &Design, request: Request, progress: &mut dyn FnMut(f64)) -> Result<Report, String> {
    with_tuner(design, request, |tuner| tuner.report(&tuner.picks(progress)?))
}

/// The Balanced pick alone, with its totals. `None` if nothing beats the present policy.
pub fn improve(design: &Design, now: Minute) -> Option<(Design, crate::sim::Summary)> {
    let found = with_tuner(design, Request { work: SURVEYING, ..Request::usual(now) }, |tuner| {
        let best = tuner.best(&|search| tuner.balanced(search), tuner.seeds(), tuner.current())?;
        let better = tuner.whole.space.realise(&best).filter(|_| best != tuner.current())?.0;
        let summary = better.run_on(&tuner.whole.bench.cases[0].workload).ok()?.summary;
        Some((better, summary))
    });
    found.ok()
}

fn with_tuner<T>(
    design: &Design,
    request: Request,
    work: impl FnOnce(&Tuner) -> Option<T>,
) -> Result<T, String> {
    let findings = design.policy().check(&design.context(request.now));
    if let Some(error) = findings.iter().find(|finding| finding.severity == Severity::Error) {
        return Err(format!(
            "Mend the policy's errors first, so that the results can be deployed. {}",
            error.message()
        ));
    }
    let whole = Bench::whole(design, &design.scenarios())?.with_unseen(design);
    let (seen, outcome) = (whole.seen(design), design.run_on(&whole.cases[0].workload)?);
    let space = Space::around(design.clone(), Needs::of(design, &whole).events, request.now);
    let search = |bench| Search::new(&space, bench, Faults::of(design, bench, request.now));
    let verdicts =
        Assessment::from_parts(design, Ok(&outcome), Vec::new(), Trials::of_scenarios(design)?).expectations;
    let is_kept = |(expectation, judgement): &(&Expectation, assess::Judgement)| {
        judgement.passed() && !matches!(expectation.promise, Promise::Overload { .. } | Promise::Wait { .. })
    };
    let keeps =
        design.expectations.iter().zip(verdicts).filter(is_kept).map(|(own, _)| own.clone()).collect();
    let tuner = Tuner { request, seen: search(&seen), whole: search(&whole), keeps };
    work(&tuner).ok_or("The policy cannot be run.".to_owned())
}

impl Tuner<'_> {
    fn current(&self) -> Candidate {
        self.whole.space.start()
    }

    /// In the order of [`Pick`].
    fn picks(&self, progress: &mut dyn FnMut(f64)) -> Option<[Candidate; 3]> {
        let mut balanced = self.best(&|search| self.balanced(search), self.seeds(), self.current())?;
        progress(0.35);
        let seeds = vec![balanced.clone(), self.current()];
        let mut cheapest = self.best(&|search| self.cheapest(search), seeds.clone(), balanced.clone())?;
        progress(0.55);
        let mut safer = self.best(
            &|search| self.safer(search, &[&balanced, &cheapest]),
            seeds.clone(),
            balanced.clone(),
        )?;
        // Cheapest may happen to serve one scenario better than anything that Safer is allowed to be.
        if !self.is_as_safe(&safer, &cheapest) {
            safer = self.best(&|search| self.safer(search, &[&balanced]), seeds, balanced.clone())?;
        }
        // A saving that is too small to seek may come with Safer all the same.
        if self.month(&safer)? < self.month(&balanced)? && self.is_as_safe(&safer, &balanced) {
            balanced = safer.clone();
        }
        if !self.is_as_safe(&safer, &cheapest) || self.month(&cheapest)? > self.month(&balanced)? {
            cheapest = balanced.clone();
        }
        progress(0.9);
        Some([safer, balanced, cheapest])
    }

    /// The present policy, and the same with what its events and its failing promises of a size ask for.
    fn seeds(&self) -> Vec<Candidate> {
        let design = &self.whole.space.design;
        let asked = design.expectations.iter().filter(|own| !self.keeps.contains(own)).filter_map(|own| {
            match &own.promise {
                Promise::Size { at_least: true, units, window, zone } if *zone == design.load.zone => {
                    let length = window.length.map(|length| length.saturating_add(15));
                    Some(WeeklyFloor {
                        size: *units,
                        window: crate::time::Weekly { length, ..window.shifted(-15) },
                    })
                }
                _ => None,
            }
        });
        let sized = Candidate { floors: asked.collect(), ..self.current() };
        let start = if self.whole.made(&sized).is_some() { sized } else { self.current() };
        let mut seeds =
            vec![start.clone(), Candidate { meets_events: !self.whole.space.events.is_empty(), ..start }];
        seeds.dedup();
        seeds
    }

    /// Searches the seen days, and then holds the result against all. `fallback` is taken if nothing beats it there.
    fn best(
        &self,
        aim_on: &dyn Fn(&Search) -> Option<Aim>,
        seeds: Vec<Candidate>,
        fallback: Candidate,
    ) -> Option<Candidate> {
        let (seen, whole, work) = (&self.seen, &self.whole, self.request.work);
        let (aim, real_aim) = (aim_on(seen)?, aim_on(whole)?);
        seen.allow(work);
        let found =
            seen.best_from(seeds, &aim).map(|found| seen.polished(seen.descended(found, &aim, true), &aim));
        let found = found.map_or(fallback.clone(), |found| found.candidate);
        whole.allow(if whole.bench.minutes() > seen.bench.minutes() {
            MENDING_RUNS * whole.bench.minutes()
        } else {
            work / 2
        });
        let proved = match whole.ranked(found.clone(), &real_aim, None) {
            Some(ranked) if ranked.rank.holds() => Some(ranked),
            _ => whole
                .best_from([found, fallback.clone()], &real_aim)
                .map(|mended| whole.polished(mended, &real_aim)),
        };
        // Changes that need each other pass one by one, and may still be worth nothing together.
        let mut to_beat = whole.ranked(fallback.clone(), &real_aim, None)?.rank;
        to_beat.merit = if real_aim.budget.is_some() {
            to_beat.merit.floor()
        } else {
            to_beat.merit * (1.0 - real_aim.worthwhile)
        };
        let is_sound = |proved: &Ranked| !proved.rank.is_faulty && proved.rank.over_caps == 0.0;
        // The run may be cheaper and its ordinary month dearer, and the month is what is shown.
        let is_gain = |proved: &Ranked| {
            let is_no_dearer = self.month(&proved.candidate) <= self.month(&fallback);
            proved.rank < to_beat
                && (real_aim.budget.is_some()
                    || proved.rank.shortfall() < to_beat.shortfall()
                    || is_no_dearer)
        };
        Some(
            proved
                .filter(|proved| is_sound(proved) && is_gain(proved))
                .map_or(fallback, |proved| proved.candidate),
        )
    }

    /// The cheapest that meets the expectations, and is nowhere worse than now unless an expectation allows that.
    fn balanced(&self, search: &Search) -> Option<Aim> {
        let mut goals = aim::goals(&search.space.design, search.bench, self.request.goal);
        let now = search.services(&self.current())?;
        let caps = now.into_iter().zip(&goals).map(|(now, goal)| Some(now.relaxed_by(*goal))).collect();
        let unseen = search.bench.cases.iter().position(|case| case.role == Role::Unseen);
        unseen.into_iter().for_each(|index| goals[index] = None);
        Some(Aim {
            caps,
            goals,
            burst: None,
            budget: None,
            may_lower: self.request.may_lower,
            keeps: self.keeps.clone(),
            worthwhile: 0.01,
        })
    }

    /// The same on the load alone.
    fn cheapest(&self, search: &Search) -> Option<Aim> {
        let mut aim = Aim { may_lower: true, keeps: Vec::new(), ..self.balanced(search)? };
        aim.caps[1..].fill(None);
        aim.goals[1..].fill(None);
        Some(aim)
    }

    /// The least overload for no more money than now or than Balanced, and nowhere worse than the other `picks`.
    fn safer(&self, search: &Search, picks: &[&Candidate]) -> Option<Aim> {
        let mut caps = vec![Service::ANY; search.bench.cases.len()];
        for pick in picks {
            caps = caps.into_iter().zip(search.services(pick)?).map(|(cap, own)| cap.stricter(own)).collect();
        }
        let [now, balanced] =
            [&self.current(), picks[0]].map(|own| search.played(own, 0).zip(self.month(own)));
        let (now, balanced) = (now?, balanced?);
        let budget =
            Budget { run: now.0.unit_hours.max(balanced.0.unit_hours), month: now.1.max(balanced.1) };
        let caps: Vec<Option<Service>> = caps.into_iter().map(Some).collect();
        Some(Aim { goals: vec![None; caps.len()], caps, budget: Some(budget), ..self.balanced(search)? })
    }

    /// In unit-hours.
    fn month(&self, candidate: &Candidate) -> Option<f64> {
        Some(
            self.whole
                .made(candidate)?
                .run_on(&self.whole.bench.cases[0].workload)
                .ok()?
                .summary
                .monthly_unit_hours,
        )
    }

    fn is_as_safe(&self, one: &Candidate, other: &Candidate) -> bool {
        let both = self.whole.services(one).zip(self.whole.services(other));
        both.is_some_and(|(own, its)| {
            own.into_iter().zip(its).all(|(own, its)| own.excess_over(Some(its)) == 0.0)
        })
    }

    fn tried(&self) -> usize {
        self.seen.tried().len() + self.whole.tried().len()
    }

    fn pick_aim(&self, pick: Pick) -> Option<Aim> {
        if pick == Pick::Cheapest { self.cheapest(&self.whole) } else { self.balanced(&self.whole) }
    }
}
