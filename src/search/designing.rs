//! From a brief to a policy. Reasoning gives the structure and the first numbers, and the search refines them.

use serde::{Deserialize, Serialize};

use super::aim::{self, Aim, Rank};
use super::bench::{Bench, Role, Service};
use super::descent::{Faults, Ranked, Search};
use super::needs::{self, Needs};
use super::obstacle;
use super::reasons::{self, Reason};
use super::space::{Candidate, Move, Space};
use crate::assess::{self, Verdict};
use crate::design::{Design, Expectation, Policy, Promise, Scenario};
use crate::edit::floors::{Outset, QueueTerms};
use crate::edit::knob::Kind;
use crate::money::{MONTH_HOURS, Tariff};
use crate::sim::Summary;
use crate::time::Minute;
use crate::words;
use crate::workload::Change;

/// In minutes played: for the first look at each structure, and for refining the best of them.
const SCOUTING: usize = 12_000_000;
const REFINING: usize = 36_000_000;
/// How many times over the whole load may be played to mend what the unseen days show.
const MENDING_RUNS: usize = 500;
/// Rules must save this share of a fixed size's cost to be worth having.
const RULES_WORTH: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Effort {
    /// A policy that passes, at once.
    First,
    Final,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// The answer, and then others to weigh against it.
    pub proposals: Vec<Proposal>,
    /// The smallest fixed size that bears the same headroom, if there is one.
    pub fixed_size: Option<i64>,
    /// Whether the answer, found on two days in three, held on the others as it was.
    pub held_unseen: bool,
    /// Whether it does without the margins that are not in the brief, for the budget's sake.
    pub is_tight: bool,
    /// Why the brief cannot be met, and the least change that would do.
    pub obstacle: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    pub name: String,
    pub policy: Policy,
    has_weekly_floor: bool,
    /// The size at which its run starts, if not the policy's own.
    pub initial: Option<i64>,
    pub reasons: Vec<Reason>,
    pub verdict: Verdict,
    pub headline: String,
    pub summary: Summary,
    /// In the order of the design's scenarios.
    pub scenarios: Vec<Summary>,
}

impl Answer {
    /// What a proposal saves and what its events add, and how far it was proved. `design` is the one that it makes.
    pub fn remarks(&self, index: usize, design: &Design) -> Vec<String> {
        let (proposal, tariff, mut remarks) = (&self.proposals[index], design.tariff(), Vec::new());
        if let Some(size) = self.fixed_size {
            let saving =
                (100.0 * (1.0 - proposal.summary.monthly_unit_hours / (size as f64 * MONTH_HOURS))).round();
            let fixed = words::count(size, design.policy().unit());
            remarks.extend((saving >= 1.0).then(|| {
                format!(
                    "That is {saving}% less than the fixed {fixed} that the same requirements would take."
                )
            }));
        }
        let is_own_event = |scenario: &Scenario| matches!(scenario.change, Change::Event(event) if design.load.events.contains(&event));
        let elsewhere = design
            .scenarios()
            .into_iter()
            .zip(&proposal.scenarios)
            .filter(|(scenario, _)| is_own_event(scenario));
        let events = proposal.summary.event_unit_hours
            + elsewhere.map(|(_, summary)| summary.event_unit_hours).sum::<f64>();
        remarks.extend((events > 0.0).then(|| format!("Events add {}, once.", tariff.words(events))));
        let (lowest, highest) = proposal.policy.extent();
        if index == 0 && lowest < highest && self.obstacle.is_none() && !proposal.reasons.is_empty() {
            remarks.push(match self.held_unseen {
                true => "It was designed on two thirds of the days, and passed on the rest.".to_owned(),
                false => "The days that were held back needed more, so it was fitted to all days, and none is left to test it on.".to_owned(),
            });
        }
        remarks.extend(
            (index == 0 && self.is_tight)
                .then(|| "For the budget's sake, it keeps nothing spare beyond your headroom.".to_owned()),
        );
        if design.load.recording.is_some() && design.load.zone == "UTC" && proposal.has_weekly_floor {
            remarks.push("Its schedule is in UTC. If your users' clocks change in summer, give their time zone, or it will be an hour off.".to_owned());
        }
        remarks
    }
}

impl Proposal {
    /// The ordinary design that it makes of its brief.
    pub fn design(&self, brief: &Design, now: Minute) -> Design {
        let mut design = brief.as_tested(now).with_policy(self.policy.clone());
        design.load.initial = self.initial;
        design
    }
}

/// A brief made ready for searching.
pub(super) struct Task {
    /// With the brief's scenarios and expectations, and some policy.
    pub design: Design,
    pub needs: Needs,
    pub whole: Bench,
    /// For the reasons. A sample is given no money.
    pub tariff: Tariff,
    /// What even a fixed size cannot avoid.
    tolerated: Faults,
    keeps: Vec<Expectation>,
    pub now: Minute,
}

/// `progress` is told the share that is done.
pub fn design(
    brief: &Design,
    effort: Effort,
    now: Minute,
    progress: &mut dyn FnMut(f64),
) -> Result<Answer, String> {
    let careful = answer(brief, Task::of(brief, true, now)?, effort, progress)?;
    let (budget, cost) =
        (brief.requirements().budget, |answer: &Answer| answer.proposals[0].summary.monthly_cost);
    if budget.is_none() || cost(&careful) <= budget {
        return Ok(careful);
    }
    // The budget was asked for, and the margins were not.
    let tight = answer(brief, Task::of(brief, false, now)?, effort, &mut |_| ())?;
    Ok(if cost(&tight) < cost(&careful) { Answer { is_tight: true, ..tight } } else { careful })
}

fn answer(
    brief: &Design,
    (task, fixed_size): (Task, i64),
    effort: Effort,
    progress: &mut dyn FnMut(f64),
) -> Result<Answer, String> {
    let now = task.now;
    let fixed = task.fixed(fixed_size);
    // One size more may be worth its price for the margin.
    let roomier = task.fixed(task.design.policy().sizes().above(fixed_size).min(task.design.usage().most));
    let structures = task.structures();
    let seen = task.whole.seen(&task.design);
    let mut found = task.scouted(&structures, &seen, effort, progress);
    found.sort_by(|a, b| by_rank(a.1.rank, b.1.rank));
    found.truncate(2);
    if effort == Effort::Final {
        for (done, (space, best)) in found.iter_mut().enumerate() {
            let (search, aim) = (task.search(space, &seen, REFINING >> done), task.aim(&seen));
            *best = search.polished(search.descended(best.clone(), &aim, true), &aim);
            progress(0.7 + 0.15 * done as f64);
        }
    }
    let aim = task.aim(&task.whole);
    let mut finalists: Vec<(&Space, Ranked, bool)> = Vec::new();
    for (space, best) in found {
        finalists
            .extend(task.proved(space, best.candidate, effort).map(|(proved, held)| (space, proved, held)));
    }
    finalists.sort_by(|a, b| by_rank(a.1.rank, b.1.rank));
    let played = |space: &Space, candidate: &Candidate| {
        task.search(space, &task.whole, 0).played(candidate, 0).map(|load| load.unit_hours)
    };
    let sizes = [&fixed, &roomier].into_iter().filter_map(|space| {
        Some((space, task.search(space, &task.whole, 0).ranked(space.start(), &aim, None)?, false))
    });
    let as_fixed =
        sizes.min_by(|a, b| by_rank(a.1.rank, b.1.rank)).ok_or("No policy can be run on this traffic.")?;
    let is_worth_having = |(space, ruled, _): &(&Space, Ranked, bool)| {
        let fixed_cost = played(as_fixed.0, &as_fixed.1.candidate).map(|hours| hours * (1.0 - RULES_WORTH));
        let is_as_sound = Rank { merit: 0.0, ..ruled.rank } <= Rank { merit: 0.0, ..as_fixed.1.rank };
        is_as_sound && played(space, &ruled.candidate) < fixed_cost
    };
    let (space, best, held_unseen) = finalists.into_iter().next().filter(is_worth_having).unwrap_or(as_fixed);
    let mut proposals = vec![task.proposal(brief, "This policy", space, &best.candidate, effort)?];
    if effort == Effort::Final {
        if let Some(safer) = task.safer(space, &best) {
            proposals.push(task.proposal(
                brief,
                "Safer: also an hour early or late",
                space,
                &safer,
                effort,
            )?);
        }
        let size = words::count(fixed_size, task.design.policy().unit());
        let is_raised = task.needs.events.iter().any(|event| event.size > fixed_size);
        let name = format!("A fixed {size}{}", if is_raised { ", more for events" } else { "" });
        proposals.push(task.proposal(brief, &name, &fixed, &fixed.start(), effort)?);
        proposals.dedup_by(|later, earlier| later.policy == earlier.policy);
    }
    let fixed_holds = task
        .search(&fixed, &task.whole, 0)
        .rank_by_runs(&fixed.start(), &aim, |_| false)
        .is_some_and(Rank::holds);
    let obstacle = obstacle::of(&task, space, &best, &proposals[0].design(brief, now), effort);
    Ok(Answer {
        proposals,
        fixed_size: fixed_holds.then_some(fixed_size),
        held_unseen,
        is_tight: false,
        obstacle,
    })
}

impl Task {
    /// With the smallest fixed size that serves as well as any.
    fn of(brief: &Design, has_margins: bool, now: Minute) -> Result<(Self, i64), String> {
        brief.require_sound_brief()?;
        let mut design = brief.as_tested(now);
        // A sample raises no findings, and the answer must not change when it is confirmed.
        design.load.confirm();
        let whole = Bench::whole(&design, &design.scenarios())?;
        let needs = Needs::of(&design, &whole);
        if design.policy().starts_at_its_minimum() && design.load.initial.is_none() {
            design.load.initial = Some(whole_units(needs.opening).clamp(design.least(), design.usage().most));
        }
        let mut whole = Bench::whole(&design, &design.scenarios())?;
        if has_margins {
            whole = whole.with_margins(&design, design.requirements().headroom)?;
        }
        let tariff =
            Tariff { price: design.tariff().price.filter(|_| !brief.rests_on_sample()), ..design.tariff() };
        let mut task =
            Self { tariff, design, needs, whole, tolerated: Faults::default(), keeps: Vec::new(), now };
        let size = task.smallest_fixed_size();
        let space = task.fixed(size);
        let (fixed, _) = space.realise(&space.start()).ok_or("No fixed size can be run on this traffic.")?;
        task.tolerated = Faults::of(&fixed, &task.whole, now);
        let outcome = fixed.run_on(&task.whole.cases[0].workload)?;
        let can_be_kept = |expectation: &&Expectation| {
            matches!(expectation.promise, Promise::Size { .. } | Promise::Actions { .. })
                && !expectation.is_floor()
                && assess::judge(&fixed, expectation, Ok(&outcome)).status != Verdict::Fail
        };
        task.keeps = task.design.expectations.iter().filter(can_be_kept).cloned().collect();
        Ok((task, size))
    }

    pub fn search<'a>(&self, space: &'a Space, bench: &'a Bench, work: usize) -> Search<'a> {
        let search = Search::new(space, bench, self.tolerated.clone());
        search.allow(work);
        search
    }

    pub fn aim(&self, bench: &Bench) -> Aim {
        let goals = aim::goals(&self.design, bench, None);
        let is_burst = |id| {
            self.design.scenario(id).is_some_and(|scenario| matches!(scenario.change, Change::Burst { .. }))
        };
        let burst =
            bench.cases.iter().position(|case| matches!(case.role, Role::Scenario(id) if is_burst(id)));
        Aim {
            caps: vec![None; goals.len()],
            goals,
            burst,
            budget: None,
            may_lower: true,
            keeps: self.keeps.clone(),
            worthwhile: 0.004,
        }
    }

    pub fn fixed(&self, size: i64) -> Space {
        let mut design = self.design.with_policy(self.design.policy().fixed_at(size));
        design.load.initial = None;
        let events = self.needs.events.iter().filter(|event| event.size > size);
        let events =
            events.map(|event| crate::edit::floors::DatedFloor { maximum: event.size, ..*event }).collect();
        Space::of_fixed_size(design, events, self.now)
    }

    fn smallest_fixed_size(&self) -> i64 {
        let (usage, aim) = (self.design.usage(), self.aim(&self.whole));
        let shortfall = |size: i64| {
            let space = self.fixed(usage.sizes.at_least(size));
            let rank = self.search(&space, &self.whole, 0).rank_by_runs(&space.start(), &aim, |_| false);
            rank.map_or(f64::INFINITY, Rank::shortfall)
        };
        let (mut low, mut high) =
            (self.design.least(), whole_units(self.needs.peak).clamp(self.design.least(), usage.most));
        let least_shortfall = shortfall(high);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) =
                if shortfall(middle) > least_shortfall { (middle + 1, high) } else { (low, middle) };
        }
        usage.sizes.at_least(low)
    }

    /// One for each way of scaling that suits the resource.
    fn structures(&self) -> Vec<Space> {
        let (design, usage, least) = (&self.design, self.design.usage(), self.design.least());
        let size = |need: f64| usage.sizes.round(whole_units(need)).clamp(least, usage.most);
        let (minimum, maximum) = (size(self.needs.quiet), needs::room_above(design, size(self.needs.peak)));
        if minimum >= maximum || design.sku().is_some_and(|sku| !sku.may_autoscale) {
            return Vec::new();
        }
        let outset = Outset {
            minimum,
            maximum,
            default: size(self.needs.typical.max(self.needs.opening) * 1.1).min(maximum),
            latency: (design.assumptions.lag() + design.assumptions.delay()) as i64,
            queue: design.load.is_queue.then(|| QueueTerms {
                serves: design.load.serves(),
                wait: design.tolerance().wait.unwrap_or(1.0),
            }),
        };
        let events: Vec<_> = self.needs.events.iter().filter(|event| event.size > minimum).copied().collect();
        let space = |policy| Space::from_scratch(design.with_policy(policy), events.clone(), least, self.now);
        design.policy().starters(&outset).into_iter().map(space).collect()
    }

    /// The best that a short search finds in each structure, from thrifty and from cautious thresholds.
    fn scouted<'a>(
        &self,
        structures: &'a [Space],
        seen: &Bench,
        effort: Effort,
        progress: &mut dyn FnMut(f64),
    ) -> Vec<(&'a Space, Ranked)> {
        let (aim, notches) = (self.aim(seen), if effort == Effort::Final { &[0, 2, -3][..] } else { &[0] });
        let mut found = Vec::new();
        for (done, space) in structures.iter().enumerate() {
            let search = self.search(space, seen, 0);
            let scouted = notches.iter().filter_map(|by| {
                let turn = |from: Candidate, knob| {
                    space.moved(&from, Move::Turn { knob, by: *by, is_joint: false }).unwrap_or(from)
                };
                let seed =
                    search.without_flapping(space.of_kind(Kind::OutThreshold).fold(space.start(), turn))?;
                search
                    .allow(if effort == Effort::Final { SCOUTING } else { SCOUTING / 3 } / structures.len());
                search.best_from([seed], &aim)
            });
            found.extend(scouted.collect::<Vec<_>>().into_iter().map(|best| (space, best)));
            progress(0.5 * (done + 1) as f64 / structures.len() as f64);
        }
        found
    }

    /// Holds a candidate against all days, and mends it if it fails there. Also says whether it held as it was.
    fn proved(&self, space: &Space, candidate: Candidate, effort: Effort) -> Option<(Ranked, bool)> {
        let work = if effort == Effort::Final {
            (MENDING_RUNS * self.whole.minutes()).max(REFINING / 2) / 2
        } else {
            SCOUTING / 3
        };
        let (search, aim) = (self.search(space, &self.whole, work), self.aim(&self.whole));
        match search.ranked(candidate.clone(), &aim, None) {
            Some(ranked) if ranked.rank.holds() => Some((ranked, true)),
            _ => {
                let mended = search.descended(search.best_from([candidate], &aim)?, &aim, true);
                Some((if effort == Effort::Final { search.polished(mended, &aim) } else { mended }, false))
            }
        }
    }

    /// The cheapest change of the answer that also bears the traffic coming an hour early or late.
    fn safer(&self, space: &Space, best: &Ranked) -> Option<Candidate> {
        let (search, mut aim) = (self.search(space, &self.whole, SCOUTING), self.aim(&self.whole));
        let is_shifted = |id| {
            self.design.scenario(id).is_some_and(|scenario| matches!(scenario.change, Change::Shifted { .. }))
        };
        for (index, case) in self.whole.cases.iter().enumerate() {
            if matches!(case.role, Role::Scenario(id) if is_shifted(id)) {
                aim.goals[index] = aim.goals[0].or(Some(Service::default()));
            }
        }
        let rank = search.rank_by_runs(&best.candidate, &aim, |_| false)?;
        let safer = (best.rank.holds() && !rank.holds())
            .then(|| search.best_from([best.candidate.clone()], &aim))??;
        safer.rank.holds().then_some(safer.candidate)
    }

    fn proposal(
        &self,
        brief: &Design,
        name: &str,
        space: &Space,
        candidate: &Candidate,
        effort: Effort,
    ) -> Result<Proposal, String> {
        let (made, _) = space.realise(candidate).ok_or("The policy cannot be made.")?;
        let initial =
            made.load.initial.filter(|size| *size > made.policy().extent().0 || brief.load.initial.is_some());
        let mut proposal = Proposal {
            name: name.to_owned(),
            policy: made.policy().clone(),
            initial,
            has_weekly_floor: !candidate.floors.is_empty(),
            reasons: reasons::of(self, space, candidate, effort),
            verdict: Verdict::Untested,
            headline: String::new(),
            summary: Summary::default(),
            scenarios: Vec::new(),
        };
        let design = proposal.design(brief, self.now);
        let outcome = design.run()?;
        let findings = assess::findings(&design, Some(&outcome), self.now);
        let assessment = assess::Assessment::from_parts(
            &design,
            Ok(&outcome),
            findings,
            assess::Trials::of_scenarios(&design)?,
        );
        (proposal.verdict, proposal.headline, proposal.summary) =
            (assessment.verdict, assessment.headline(), outcome.summary);
        proposal.scenarios = assessment.scenarios.into_iter().map(|tried| tried.summary).collect();
        Ok(proposal)
    }
}

fn by_rank(one: Rank, other: Rank) -> std::cmp::Ordering {
    one.partial_cmp(&other).unwrap_or(std::cmp::Ordering::Equal)
}

pub(super) fn whole_units(need: f64) -> i64 {
    (need.ceil() as i64).clamp(1, crate::limits::SIZE)
}
