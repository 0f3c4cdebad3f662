//! Reports on what a search chose, now with the unseen days: how it fares, why each change is there, what it risks.

use std::sync::Arc;

use super::judge::{Aim, Candidate, Rejection};
use super::search::Search;
use super::space::{Choices, Gene};
use super::{Explained, Pick, Point, Report};
use crate::assess::{self, Assessment, Trials};
use crate::design::{Design, Edit};
use crate::edit::knob::Kind;
use crate::edit::outline;
use crate::sim::{Bounds, Summary};
use crate::words::{self, quoted};
use crate::workload::Workload;

const NOTABLY_DEARER: f64 = 1.1;
const MOST_FRONT_POINTS: usize = 10;
/// How many lesser candidates are tried when the best breaks an expectation on the unseen days.
const MOST_FALLBACKS: usize = 12;

fn overload(summary: &Summary) -> usize {
    summary.overloaded_minutes.unwrap_or(0)
}

/// The first change gets the reason.
fn explained(changes: Vec<outline::Change>, reason: String) -> Vec<Explained> {
    let reasons = [reason].into_iter().chain(std::iter::repeat("Follows from the change above".to_owned()));
    let line = |(outline::Change { what, before, after }, reason)| Explained { what, before, after, reason };
    changes.into_iter().zip(reasons).map(line).collect()
}

impl Point {
    /// On the load, and then in each scenario.
    fn overloads(&self) -> Vec<usize> {
        [&self.whole].into_iter().chain(&self.scenarios).map(overload).collect()
    }
}

/// The whole load and its scenarios, with the current policy's results on them.
struct Reality<'a> {
    search: &'a Search<'a>,
    /// The load, and then each scenario.
    workloads: Vec<Arc<Workload>>,
    /// "on your load", and then "in “Grown by 30%”" and so on.
    places: Vec<String>,
    now: Point,
}

impl<'a> Reality<'a> {
    fn new(search: &'a Search<'a>) -> Result<Self, String> {
        let design = search.design;
        let (mut workloads, mut places) = (vec![design.workload()?], vec!["on your load".to_owned()]);
        for scenario in design.scenarios() {
            workloads.push(design.in_scenario(&scenario).workload()?);
            places.push(format!("in {}", quoted(&scenario.title())));
        }
        let mut reality = Self { search, workloads, places, now: Point::default() };
        reality.now = reality.measure(design, Vec::new())?;
        Ok(reality)
    }

    fn money(&self, amount: f64) -> String {
        self.search.design.tariff().words(amount)
    }

    fn measure(&self, design: &Design, edits: Vec<Edit>) -> Result<Point, String> {
        let outcome = design.run_on(&self.workloads[0])?;
        let scenarios = self.workloads[1..].iter().map(|workload| Ok(design.run_on(workload)?.summary));
        Ok(Point {
            edits,
            unseen: Summary::over(
                &outcome.trace,
                &outcome.workload,
                design.usage(),
                &self.search.split.unseen,
            ),
            scenarios: scenarios.collect::<Result<_, String>>()?,
            verdicts: Assessment::from_parts(design, Ok(&outcome), Vec::new(), Trials::of_scenarios(design)?)
                .expectations,
            whole: outcome.summary,
            ..Point::default()
        })
    }

    fn point(&self, choices: &Choices) -> Result<Point, String> {
        let (design, edits) = self.search.space.realise(choices).ok_or("A result cannot be applied.")?;
        let mut point = self.measure(&design, edits)?;
        point.risks = self.risks(&point);
        Ok(point)
    }

    /// The expectations that pass now and would not then, in words.
    fn broken(&self, point: &Point) -> Vec<String> {
        let pairs = self.now.verdicts.iter().zip(&point.verdicts);
        pairs
            .filter(|(now, then)| now.passed() && !then.passed())
            .map(|(_, then)| format!("Breaks an expectation. {}: {}.", then.promise, then.found))
            .collect()
    }

    fn risks(&self, point: &Point) -> Vec<String> {
        let length = |minutes: usize| words::minutes(minutes as i64);
        let mut risks = self.broken(point);
        let (then, now) = (point.overloads(), self.now.overloads());
        let worse: Vec<usize> = (0..then.len()).filter(|case| then[*case] > now[*case]).collect();
        if let Some(&case) = worse.iter().rev().max_by_key(|case| then[**case] - now[**case]) {
            let (then, now, place) = (length(then[case]), length(now[case]), &self.places[case]);
            let others = worse.iter().filter(|other| **other != case).map(|other| &self.places[*other]);
            let others = if worse.len() > 1 {
                format!(" It is also worse {}.", words::all(others))
            } else {
                String::new()
            };
            risks.push(format!("Overloaded for {then} {place}, against {now} now.{others}"));
        }
        risks.extend(self.dearer_in_a_scenario(point));
        let (then, now) = (&point.unseen, &self.now.unseen);
        if overload(then) > overload(now) {
            let (then, now) = (length(overload(then)), length(overload(now)));
            risks.push(format!("Does worse on the unseen days: overloaded for {then}, against {now} now."));
        }
        if then.unit_hours > now.unit_hours && self.search.request.goal.is_none() {
            risks.push(format!(
                "Costs more on the unseen days: {}, against {} now.",
                self.money(then.unit_hours),
                self.money(now.unit_hours)
            ));
        }
        risks
    }

    /// A policy that is cheap on the load itself may run away when that changes.
    fn dearer_in_a_scenario(&self, point: &Point) -> Option<String> {
        let ratio = |then: &Summary, now: &Summary| then.unit_hours / now.unit_hours.max(f64::MIN_POSITIVE);
        let ratios = point.scenarios.iter().zip(&self.now.scenarios).map(|(then, now)| ratio(then, now));
        let (index, highest) = ratios.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let [then, now] =
            [point, &self.now].map(|point| self.money(point.scenarios[index].monthly_unit_hours));
        let is_notable = highest > NOTABLY_DEARER * ratio(&point.whole, &self.now.whole).max(1.0);
        is_notable.then(|| format!("Costs {then} a month {}, against {now} now.", self.places[index + 1]))
    }

    /// What going from `without` to `with` saves, costs and prevents.
    fn effect(&self, without: &Point, with: &Point) -> Option<String> {
        let saving = without.whole.monthly_unit_hours - with.whole.monthly_unit_hours;
        let money = match saving {
            0.005.. => Some(format!("saves {} a month", self.money(saving))),
            ..-0.005 => Some(format!("costs {} a month", self.money(-saving))),
            _ => None,
        };
        let (before, after) = (without.overloads(), with.overloads());
        let gain = |case: &usize| before[*case].saturating_sub(after[*case]);
        let helped = (0..before.len()).rev().filter(|case| gain(case) > 0).max_by_key(gain);
        let safety = helped.map(|case| {
            format!("avoids {} of overload {}", words::minutes(gain(&case) as i64), self.places[case])
        });
        let parts: Vec<String> = money.into_iter().chain(safety).collect();
        (!parts.is_empty()).then(|| words::capitalised(&parts.join(", and ")))
    }

    fn reason(&self, choices: &Choices, gene: usize, with: &Point) -> String {
        let plainer = self.search.space.without(choices, gene);
        match (self.search.try_out(plainer.clone(), [None; 2]), self.point(&plainer)) {
            (Err(Rejection::Fault(code)), without) => {
                let effect = without.ok().and_then(|without| self.effect(&without, with));
                let needed = format!("Without it the other changes would bring the warning {}", quoted(code));
                effect.map_or(needed.clone(), |effect| format!("{effect}. {needed}"))
            }
            (_, Ok(without)) if self.broken(&without).len() > self.broken(with).len() => {
                "Keeps an expectation".to_owned()
            }
            (_, Ok(without)) => {
                self.effect(&without, with).unwrap_or("Helps only on the days that were searched".to_owned())
            }
            (_, Err(_)) => "The other changes need it".to_owned(),
        }
    }

    /// The lines for one gene. A knob can move a second field, as a minimum moves the default size.
    fn explain(&self, choices: &Choices, gene: usize, reason: String) -> Vec<Explained> {
        let (space, design) = (&self.search.space, self.search.design);
        let addition = |what: &str, after: String| Explained {
            what: what.to_owned(),
            before: "none".to_owned(),
            after,
            reason: reason.clone(),
        };
        let knob = match space.gene(gene) {
            Gene::Floor => {
                return vec![addition(
                    "A scheduled minimum",
                    space.floors[choices[gene] - 1].words(design.policy().unit()),
                )];
            }
            Gene::MissingRule(fix) => return vec![addition("A way to scale in", fix.label.to_lowercase())],
            Gene::Knob(knob) => knob,
        };
        // Each line starts from where the lines above it end, since two knobs can share a field.
        let with_first = |genes: usize| {
            let partial = [&choices[..genes], &space.current()[genes..]].concat();
            space.realise(&partial).map_or(design.clone(), |(design, _)| design)
        };
        let mut changes = with_first(gene).policy().changes_to(with_first(gene + 1).policy());
        changes.sort_by_key(|change| !change.what.starts_with(&knob.owner));
        explained(changes, reason)
    }

    fn merit(&self, pick: Pick, point: &Point) -> String {
        let total = |point: &Point| point.overloads().iter().sum::<usize>() as f64;
        let (then, now) = (point.overloads(), self.now.overloads());
        match pick {
            Pick::Safer if point.edits.is_empty() => "Nothing safer was found for the same money.".to_owned(),
            Pick::Balanced if point.edits.is_empty() => {
                "Nothing cheaper is as safe, as far as the search could find.".to_owned()
            }
            Pick::Cheapest if point.edits.is_empty() => "Nothing cheaper was found.".to_owned(),
            _ if total(point) == 0.0 && total(&self.now) > 0.0 => {
                "No overload on your load or in any scenario.".to_owned()
            }
            Pick::Safer if total(point) < total(&self.now) => {
                let share = (100.0 * (1.0 - total(point) / total(&self.now))).floor().max(1.0);
                format!("{share}% less overload, over the load and all scenarios.")
            }
            _ if then.iter().zip(&now).all(|(then, now)| then <= now) => {
                "No worse than now in any scenario.".to_owned()
            }
            _ => String::new(),
        }
    }

    fn obstacle(&self, point: &Point) -> Option<String> {
        let (design, goal) = (self.search.design, self.search.request.goal?);
        if overload(&point.whole) <= goal {
            return None;
        }
        let peak = Bounds::of(&self.workloads[0], design.usage()).map_or(0, |bounds| bounds.peak_units);
        let maximums = self.search.space.knobs.iter().filter(|knob| knob.kind == Kind::Maximum);
        let reachable = maximums
            .flat_map(|knob| &knob.options)
            .map(|size| *size as i64)
            .fold(design.policy().extent().1, i64::max);
        let needs = words::count(peak, design.policy().unit());
        let why = if peak > reachable {
            format!("The peak needs {needs}, and the maximum cannot go above {reachable}.")
        } else {
            let reaction = words::minutes((design.assumptions.lag() + design.assumptions.delay()) as i64);
            format!(
                "The peak needs {needs}, and capacity comes at least {reaction} after the load. A schedule or a higher minimum would cover it."
            )
        };
        let most = words::count(goal, "overloaded minute");
        Some(format!("It misses the goal of at most {most}, with {}. {why}", overload(&point.whole)))
    }

    /// The scheduled minimum that prevents the most overload for its cost.
    fn proposed_floor(&self) -> Option<Point> {
        let (search, now) = (self.search, &self.search.bench.current);
        let gene = search.space.current().len() - 1;
        let with_floor = |option: usize| {
            let mut choices = search.space.current();
            choices[gene] = option;
            search
                .try_out(choices, [None; 2])
                .ok()
                .filter(|candidate| candidate.score.overloads[0] * 2 < now.overloads[0])
        };
        let worth = |candidate: &Candidate| {
            let extra =
                candidate.score.unit_minutes.saturating_sub(now.unit_minutes) + now.unit_minutes / 100;
            (now.overloads[0] - candidate.score.overloads[0]) as f64 / extra.max(1) as f64
        };
        let options = if now.overloads[0] > 0 { search.space.floors.len() } else { 0 };
        let best = (1..=options).filter_map(with_floor).max_by(|a, b| worth(a).total_cmp(&worth(b)))?;
        let point = self.point(&best.choices).ok()?;
        Some(Point { changes: self.explain(&best.choices, gene, self.effect(&self.now, &point)?), ..point })
    }

    /// A higher maximum, if that is what overloads the load or a scenario.
    fn proposed_maximum(&self) -> Option<Point> {
        let (design, now) = (self.search.design, self.search.request.now);
        let raising = self.search.bench.cases.iter().find_map(|case| {
            let findings = assess::of_run(design, &case.run(design).ok()?);
            findings.into_iter().find(|finding| finding.code == "stuck-at-maximum")?.fixes.into_iter().next()
        })?;
        let raised = design
            .edited(&raising.edits, now)
            .ok()
            .filter(|raised| design.locks_broken_by(raised).is_empty())?;
        let mut point = self.measure(&raised, raising.edits).ok()?;
        if point.overloads().iter().sum::<usize>() >= self.now.overloads().iter().sum() {
            return None;
        }
        point.changes =
            explained(design.policy().changes_to(raised.policy()), self.effect(&self.now, &point)?);
        Some(point)
    }
}

impl Search<'_> {
    pub fn describe_pick(
        &self,
        pick: Pick,
        polished: &[Candidate],
        found: &[Candidate],
    ) -> Result<Point, String> {
        let reality = Reality::new(self)?;
        let rank = |candidate: &Candidate| self.bench.rank(Aim::Pick(pick), &candidate.score);
        // Another pick's policy may serve this aim better, but its changes must be worth it for this aim too.
        let best = self.best(Aim::Pick(pick), polished);
        let best =
            if best.choices == polished[pick as usize].choices { best } else { self.polish(pick, best) };
        let mut lesser: Vec<&Candidate> =
            found.iter().filter(|candidate| rank(candidate) < rank(&self.current())).collect();
        lesser.sort_by_key(|candidate| rank(candidate));
        let spread = lesser.iter().step_by(lesser.len().div_ceil(MOST_FALLBACKS).max(1));
        let fallbacks = spread.map(|candidate| self.polish(pick, (*candidate).clone()));
        // The one way in which the unseen days count: only Cheapest may break an expectation.
        for Candidate { choices, .. } in [best].into_iter().chain(fallbacks).chain([self.current()]) {
            let mut point = reality.point(&choices)?;
            if pick == Pick::Cheapest || reality.broken(&point).is_empty() {
                let explained =
                    |gene| reality.explain(&choices, gene, reality.reason(&choices, gene, &point));
                point.changes = self.space.changed(&choices).into_iter().flat_map(explained).collect();
                (point.merit, point.obstacle) = (reality.merit(pick, &point), reality.obstacle(&point));
                return Ok(point);
            }
        }
        Err("The policy cannot be run.".to_owned())
    }

    /// A report without its picks.
    pub fn describe_rest(&self, polished: &[Candidate], found: &[Candidate]) -> Result<Report, String> {
        let reality = Reality::new(self)?;
        let current = self.current();
        let mut front: Vec<&Candidate> = polished.iter().chain(found).chain([&current]).collect();
        front.sort_by_key(|candidate| {
            (candidate.score.unit_minutes, candidate.score.overloads[0], candidate.score.changes)
        });
        front.dedup_by(|later, earlier| earlier.score.overloads[0] <= later.score.overloads[0]);
        let spread = front.iter().rev().step_by(front.len().div_ceil(MOST_FRONT_POINTS));
        let mut front: Vec<Point> =
            spread.map(|candidate| reality.point(&candidate.choices)).collect::<Result<_, _>>()?;
        front.sort_by(|a, b| {
            a.whole
                .unit_hours
                .total_cmp(&b.whole.unit_hours)
                .then(overload(&a.whole).cmp(&overload(&b.whole)))
        });
        front.dedup_by(|later, earlier| overload(&earlier.whole) <= overload(&later.whole));
        let mut proposals: Vec<Point> =
            reality.proposed_floor().into_iter().chain(reality.proposed_maximum()).collect();
        for proposal in &mut proposals {
            proposal.risks = reality.broken(proposal);
        }
        Ok(Report { current: reality.now.clone(), front, proposals, ..Report::default() })
    }
}
