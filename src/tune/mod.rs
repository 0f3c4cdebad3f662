//! Searches for policies that cost less or overload less, by running them.
//!
//! The search is a seeded evolution of a cost-against-overload front. It scores candidates on two days in
//! three. The rest of the load is used only afterwards, to report on and to choose among the finalists.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::design::{Design, Edit, Outcome};
use crate::edit::knob::Knob;
use crate::finding::Severity;
use crate::load::{Random, Workload};
use crate::review::Review;
use crate::sim::{Bounds, Summary};
use crate::time::{DAY, Minute};
use crate::words;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Request {
    /// The most overloaded minutes allowed. `None` for no more than now.
    pub goal: Option<usize>,
    pub runs: usize,
    pub now: Minute,
}

pub const USUAL_RUNS: usize = 2000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub goal: usize,
    pub runs: usize,
    pub current: Point,
    /// From the cheapest to the least overloaded.
    pub front: Vec<Point>,
    /// The cheapest on the front that meets the goal, or else the nearest to it.
    pub recommended: usize,
    /// Why the goal is not met, if it is not.
    pub obstacle: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// From the current policy to this one.
    pub edits: Vec<Edit>,
    pub whole: Summary,
    pub unseen: Summary,
    /// The most overloaded minutes with the load an hour early or late, or a fifth smaller or larger.
    pub worst_varied: usize,
}

/// Each knob's value, as an index into its options.
type Choices = Vec<usize>;

struct Candidate {
    choices: Choices,
    seen: (f64, usize),
    whole: (f64, usize),
}

struct Search<'a> {
    design: &'a Design,
    workload: Arc<Workload>,
    knobs: Vec<Knob<Edit>>,
    seen_parts: Vec<Range<usize>>,
    /// The errors and warnings that the policy already has.
    tolerated: Vec<(&'static str, u32)>,
    now: Minute,
}

/// `progress` is told the number of runs so far.
pub fn tune(design: &Design, request: Request, progress: &mut dyn FnMut(usize)) -> Result<Report, String> {
    let knobs =
        design.policy().knobs().into_iter().filter(|knob| !design.locks.contains(&knob.place)).collect();
    Search::new(design, knobs, request.now)?.run(request, progress)
}

fn score(summary: Summary) -> (f64, usize) {
    (summary.unit_hours, summary.overloaded_minutes.unwrap_or(0))
}

fn at_least_as_good(one: (f64, usize), other: (f64, usize)) -> bool {
    one.0 <= other.0 && one.1 <= other.1
}

/// Every third day is unseen. A run too short for that holds back its last third.
fn split(minutes: usize) -> (Vec<Range<usize>>, Vec<Range<usize>>) {
    let block = if minutes >= 3 * DAY as usize { DAY as usize } else { minutes.div_ceil(3) };
    (0..minutes)
        .step_by(block)
        .map(|start| start..(start + block).min(minutes))
        .partition(|part| part.start / block % 3 != 2)
}

fn faults(design: &Design, outcome: &Outcome, now: Minute) -> Vec<(&'static str, u32)> {
    let findings = Review::of(design, Some(outcome), now).findings.into_iter();
    findings.filter(|it| it.severity != Severity::Note).map(|it| (it.code, it.place.item)).collect()
}

impl<'a> Search<'a> {
    fn new(design: &'a Design, knobs: Vec<Knob<Edit>>, now: Minute) -> Result<Self, String> {
        let outcome = design.run()?;
        if outcome.summary.overloaded_minutes.is_none() {
            return Err("The load is a plain replay, so overload is unknown. Say at what capacity it was recorded, or how much one unit serves.".to_owned());
        }
        if let Some(error) =
            Review::of(design, None, now).findings.iter().find(|it| it.severity == Severity::Error)
        {
            return Err(format!(
                "Mend the policy's errors first, so that the results can be deployed. {}",
                error.message()
            ));
        }
        let (seen_parts, tolerated) = (split(outcome.minutes()).0, faults(design, &outcome, now));
        Ok(Self { design, workload: outcome.workload, knobs, seen_parts, tolerated, now })
    }

    fn edits_for(&self, choices: &Choices) -> Vec<Edit> {
        let turned = self.knobs.iter().zip(choices).filter(|(knob, option)| **option != knob.current);
        turned.flat_map(|(knob, option)| (knob.edits)(knob.options[*option])).collect()
    }

    /// `None` if it cannot run, is no better than one in `rivals`, moves a locked field, or brings a new error or warning.
    fn try_out(&self, choices: Choices, rivals: &[(f64, usize)]) -> Option<Candidate> {
        let design = self.design.edited(&self.edits_for(&choices), self.now).ok()?;
        let outcome = design.run_on(&self.workload).ok()?;
        let seen = score(Summary::over(&outcome.trace, &self.workload, design.usage(), &self.seen_parts));
        // An equal is let in, so that the search can cross level ground.
        let beaten = rivals.iter().any(|rival| at_least_as_good(*rival, seen) && *rival != seen);
        let count =
            |all: &[(&str, u32)], fault: &(&str, u32)| all.iter().filter(|other| *other == fault).count();
        let sound = || {
            let faults = faults(&design, &outcome, self.now);
            faults.iter().all(|fault| count(&faults, fault) <= count(&self.tolerated, fault))
        };
        (!beaten && self.design.locks_broken_by(&design).is_empty() && sound()).then_some(Candidate {
            choices,
            seen,
            whole: score(outcome.summary),
        })
    }

    fn run(&self, request: Request, progress: &mut dyn FnMut(usize)) -> Result<Report, String> {
        let current: Choices = self.knobs.iter().map(|knob| knob.current).collect();
        let mut admitted = vec![self.try_out(current.clone(), &[]).ok_or("The policy cannot be run.")?];
        let goal = request.goal.unwrap_or(admitted[0].whole.1);
        let seen_share =
            self.seen_parts.iter().map(Range::len).sum::<usize>() as f64 / self.workload.minutes() as f64;
        let seen_goal = request.goal.map_or(admitted[0].seen.1, |goal| (goal as f64 * seen_share) as usize);
        let (mut front, mut tried) = (vec![0], HashSet::from([current.clone()]));
        let mut random = Random::new(u64::from(self.design.load.seed));
        for _ in 0..request.runs * 20 {
            if tried.len() >= request.runs || self.knobs.is_empty() {
                break;
            }
            // Half the effort goes to the goal, and half along the whole front.
            let nearest = front.iter().copied().min_by_key(|at: &usize| {
                (admitted[*at].seen.1.saturating_sub(seen_goal), admitted[*at].seen.0.to_bits())
            });
            let parent =
                nearest.filter(|_| random.share() < 0.5).unwrap_or_else(|| front[random.below(front.len())]);
            let choices = self.mutated(admitted[parent].choices.clone(), &mut random);
            if !tried.insert(choices.clone()) {
                continue;
            }
            progress(tried.len());
            let rivals: Vec<_> = front.iter().map(|at| admitted[*at].seen).collect();
            if let Some(candidate) = self.try_out(choices, &rivals) {
                front.retain(|at| !at_least_as_good(candidate.seen, admitted[*at].seen));
                front.push(admitted.len());
                admitted.push(candidate);
            }
        }
        self.report(admitted, &current, goal, tried.len())
    }

    fn mutated(&self, mut choices: Choices, random: &mut Random) -> Choices {
        for _ in 0..=random.below(3) {
            let knob = random.below(self.knobs.len());
            let (options, nudge) = (self.knobs[knob].options.len(), 1 + random.below(2));
            choices[knob] = match random.below(5) {
                0 => random.below(options),
                1 | 2 => choices[knob].saturating_sub(nudge),
                _ => (choices[knob] + nudge).min(options - 1),
            };
        }
        choices
    }

    /// Takes back each change that makes no difference to the score, so that a result says only what matters.
    fn simplified(&self, mut candidate: Candidate, current: &Choices) -> Candidate {
        for knob in 0..current.len() {
            if candidate.choices[knob] != current[knob] {
                let mut plainer = candidate.choices.clone();
                plainer[knob] = current[knob];
                candidate = self
                    .try_out(plainer, &[candidate.seen])
                    .filter(|it| (it.seen, it.whole) == (candidate.seen, candidate.whole))
                    .unwrap_or(candidate);
            }
        }
        candidate
    }

    fn report(
        &self,
        mut finalists: Vec<Candidate>,
        current: &Choices,
        goal: usize,
        runs: usize,
    ) -> Result<Report, String> {
        const MOST_POINTS: usize = 12;
        finalists.sort_by(|a, b| a.whole.0.total_cmp(&b.whole.0).then(a.whole.1.cmp(&b.whole.1)));
        finalists.dedup_by(|later, earlier| at_least_as_good(earlier.whole, later.whole));
        let last = finalists.len() - 1;
        let best = finalists.iter().position(|it| it.whole.1 <= goal).unwrap_or(last);
        let stride = finalists.len().div_ceil(MOST_POINTS);
        let shown: Vec<_> = finalists
            .into_iter()
            .enumerate()
            .filter(|(at, _)| *at == best || (last - at).is_multiple_of(stride))
            .collect();
        let recommended = shown.iter().position(|(at, _)| *at == best).unwrap_or(0);

        let varied = [(-60, 1.0), (60, 1.0), (0, 0.8), (0, 1.2)]
            .map(|(later, factor)| Arc::new(self.workload.varied(later, factor)));
        let point = |choices: &Choices| {
            let edits = self.edits_for(choices);
            let design = self.design.edited(&edits, self.now)?;
            let outcome = design.run_on(&self.workload)?;
            let unseen =
                Summary::over(&outcome.trace, &self.workload, design.usage(), &split(outcome.minutes()).1);
            let worst_varied = varied
                .iter()
                .filter_map(|load| design.run_on(load).ok()?.summary.overloaded_minutes)
                .max()
                .unwrap_or(0);
            Ok::<_, String>(Point { edits, whole: outcome.summary, unseen, worst_varied })
        };
        let front = shown
            .into_iter()
            .map(|(at, it)| point(&if at == best { self.simplified(it, current) } else { it }.choices));
        let front: Vec<Point> = front.collect::<Result<_, _>>()?;
        let obstacle =
            Some(&front[recommended]).filter(|it| score(it.whole).1 > goal).map(|it| self.obstacle(it, goal));
        Ok(Report { goal, runs, current: point(current)?, front, recommended, obstacle })
    }

    fn obstacle(&self, nearest: &Point, goal: usize) -> String {
        let peak = Bounds::of(&self.workload, self.design.usage()).map_or(0, |bounds| bounds.peak_units);
        let reachable = self
            .knobs
            .iter()
            .filter(|knob| knob.name == "maximum")
            .flat_map(|knob| &knob.options)
            .map(|size| *size as i64);
        let (reachable, needs) = (
            reachable.fold(self.design.policy().extent().1, i64::max),
            words::count(peak, self.design.policy().unit()),
        );
        let why = if peak > reachable {
            format!("The peak needs {needs}, and the maximum cannot go above {reachable}.")
        } else {
            let reaction =
                words::minutes((self.design.assumptions.lag() + self.design.assumptions.delay()) as i64);
            format!(
                "The peak needs {needs}, and load rises faster than rules can follow: capacity comes at least {reaction} late. A schedule or a higher minimum would cover it."
            )
        };
        format!(
            "No policy found has at most {}. The best has {}. {why}",
            words::count(goal, "overloaded minute"),
            score(nearest.whole).1
        )
    }
}

#[cfg(test)]
mod tests;
