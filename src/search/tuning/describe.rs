//! Reports on what tuning chose: how it fares, why each change is there, and what it risks.

use super::Tuner;
use crate::assess::{Assessment, Trials};
use crate::choice::Choice;
use crate::edit::knob::Kind;
use crate::search::aim::Aim;
use crate::search::bench::{Played, Role, Service, split};
use crate::search::designing::whole_units;
use crate::search::report::{Effect, Explained, Pick, Point, Report, Risk};
use crate::search::space::Candidate;
use crate::sim::Summary;
use crate::{time, words};

const NOTABLY_DEARER: f64 = 1.1;
const MOST_FRONT_POINTS: usize = 8;
const MOST_PROPOSALS: usize = 2;

fn overload(summary: &Summary) -> usize {
    summary.overloaded_minutes.unwrap_or(0)
}

impl Point {
    /// In the order of the bench's cases.
    fn summaries(&self) -> impl Iterator<Item = &Summary> {
        [&self.whole].into_iter().chain(&self.scenarios).chain([&self.unseen])
    }

    fn total_overload(&self) -> usize {
        [&self.whole].into_iter().chain(&self.scenarios).map(overload).sum()
    }
}

impl Tuner<'_> {
    pub(super) fn report(&self, picks: &[Candidate; 3]) -> Option<Report> {
        let (tried, current) = (self.tried(), self.measured(&self.current())?);
        let mut described = Vec::new();
        for (pick, candidate) in Pick::ALL.iter().zip(picks) {
            let point = self.explained(candidate, &current)?;
            let obstacle = self.obstacle(*pick, candidate);
            described.push(Point { merit: merit(*pick, &point, &current), obstacle, ..point });
        }
        let (front, proposals) = (self.front(picks), self.proposals(&current, &described));
        Some(Report { tried, current, picks: described, front, proposals })
    }

    fn measured(&self, candidate: &Candidate) -> Option<Point> {
        let (bench, (design, edits)) = (self.whole.bench, self.whole.space.realise(candidate)?);
        let outcome = design.run_on(&bench.cases[0].workload).ok()?;
        let scenarios = bench.cases.iter().filter(|case| matches!(case.role, Role::Scenario(_)));
        let trials = Trials::of_runs(&design, scenarios.map(|case| design.run_on(&case.workload))).ok()?;
        let assessment = Assessment::from_parts(&design, Ok(&outcome), Vec::new(), trials);
        Some(Point {
            edits,
            unseen: Summary::over(
                &outcome.trace,
                &outcome.workload,
                design.usage(),
                &split(&design, bench).unseen,
            ),
            scenarios: assessment.scenarios.into_iter().map(|tried| tried.summary).collect(),
            verdicts: assessment.expectations,
            whole: outcome.summary,
            ..Point::default()
        })
    }

    fn explained(&self, candidate: &Candidate, now: &Point) -> Option<Point> {
        let point = self.measured(candidate)?;
        Some(Point { changes: self.changes(candidate), risks: self.risks(&point, now), ..point })
    }

    fn place(&self, case: usize) -> String {
        self.whole.bench.cases[case].place.clone()
    }

    fn risks(&self, point: &Point, now: &Point) -> Vec<Risk> {
        let broken =
            now.verdicts.iter().zip(&point.verdicts).filter(|(now, then)| now.passed() && !then.passed());
        let mut risks: Vec<Risk> = broken.map(|(_, then)| Risk::Breaks(then.clone())).collect();
        let pairs: Vec<(&Summary, &Summary)> = point.summaries().zip(now.summaries()).collect();
        let mut worse: Vec<usize> =
            (0..pairs.len()).filter(|case| overload(pairs[*case].0) > overload(pairs[*case].1)).collect();
        worse.sort_by_key(|case| std::cmp::Reverse(overload(pairs[*case].0) - overload(pairs[*case].1)));
        if let [worst, ref others @ ..] = worse[..] {
            let others = others.iter().map(|case| self.place(*case)).collect();
            risks.push(Risk::Overload {
                place: self.place(worst),
                then: overload(pairs[worst].0),
                now: overload(pairs[worst].1),
                others,
            });
        }
        let waits = pairs.iter().enumerate().filter_map(|(case, (then, now))| {
            Some((case, then.longest_wait_minutes?, now.longest_wait_minutes?))
        });
        let slowest =
            waits.filter(|(_, then, now)| then > now).max_by(|a, b| (a.1 - a.2).total_cmp(&(b.1 - b.2)));
        risks.extend(slowest.map(|(case, then, now)| Risk::Wait { place: self.place(case), then, now }));
        // A policy that is cheap on the load itself may run away when that changes.
        let ratio = |case: usize| pairs[case].0.unit_hours / pairs[case].1.unit_hours.max(f64::MIN_POSITIVE);
        let dearest = (1..pairs.len()).max_by(|a, b| ratio(*a).total_cmp(&ratio(*b)));
        risks.extend(dearest.filter(|case| ratio(*case) > NOTABLY_DEARER * ratio(0).max(1.0)).map(|case| {
            Risk::Dearer {
                place: self.place(case),
                then: pairs[case].0.monthly_unit_hours,
                now: pairs[case].1.monthly_unit_hours,
            }
        }));
        risks
    }

    /// What going from `without` to `with` costs or saves, prevents and harms.
    fn effect(&self, without: &Candidate, with: &Candidate) -> Effect {
        if let Some(code) = self.whole.fault_of_rules(without) {
            return Effect::Prevents(code.to_owned());
        }
        let figures = |candidate| self.whole.services(candidate).zip(self.month(candidate));
        let Some(((before, was), (after, is))) = figures(without).zip(figures(with)) else {
            return Effect::IsNeeded;
        };
        let most = |from: &[Service], to: &[Service]| {
            let drops =
                from.iter().zip(to).map(|(from, to)| from.overload.saturating_sub(to.overload)).enumerate();
            let (case, minutes) = drops.rev().max_by_key(|(_, minutes)| *minutes)?;
            (minutes > 0).then(|| (minutes, self.place(case)))
        };
        Effect::Measured { monthly: is - was, avoids: most(&before, &after), adds: most(&after, &before) }
    }

    fn changes(&self, candidate: &Candidate) -> Vec<Explained> {
        let (space, mut lines) = (self.whole.space, Vec::new());
        let addition = |what: &str, after: String, without: Candidate| Explained {
            what: what.to_owned(),
            before: "none".to_owned(),
            after,
            effect: self.effect(&without, candidate),
        };
        // Each line starts from where the lines above it end, since two knobs can share a field.
        let mut so_far = self.current();
        for index in space.turned(candidate) {
            let (knob, mut without, before) =
                (&space.knobs[index], candidate.clone(), self.whole.made(&so_far));
            (without.choices[index], so_far.choices[index]) = (knob.current, candidate.choices[index]);
            if knob.kind == Kind::MissingRule {
                lines.push(addition("A way to scale in", knob.owner.to_lowercase(), without));
                continue;
            }
            let Some((before, after)) = before.zip(self.whole.made(&so_far)) else { continue };
            let mut changes = before.policy().changes_to(after.policy());
            changes.sort_by_key(|change| !change.what.starts_with(&knob.owner));
            let effects =
                [self.effect(&without, candidate)].into_iter().chain(std::iter::repeat(Effect::Follows));
            lines.extend(changes.into_iter().zip(effects).map(|(change, effect)| Explained {
                what: change.what,
                before: change.before,
                after: change.after,
                effect,
            }));
        }
        let (floors, unit) = (space.floors_of(candidate), space.design.policy().unit());
        for (index, floor) in floors.weekly.iter().enumerate() {
            let mut without = candidate.clone();
            without.floors.remove(index);
            let after =
                format!("{}, {} in {}", words::count(floor.size, unit), floor.window, floors.zone.city());
            lines.push(addition("A scheduled minimum", after, without));
        }
        if !floors.dated.is_empty() {
            let each = floors.dated.iter().map(|event| {
                format!(
                    "{} from {}",
                    words::count(event.size, unit),
                    time::day_text(time::digits_of(event.wall.start))
                )
            });
            lines.push(addition(
                "A minimum for each event",
                words::all(each),
                Candidate { meets_events: false, ..candidate.clone() },
            ));
        }
        lines
    }

    fn obstacle(&self, pick: Pick, candidate: &Candidate) -> Option<String> {
        let (design, cases, goals) =
            (&self.whole.space.design, &self.whole.bench.cases, self.pick_aim(pick)?.goals);
        let services = self.whole.services(candidate)?;
        let case = (0..cases.len()).find(|case| services[*case].excess_over(goals[*case]) > 0.0)?;
        let (goal, found, place) = (goals[case]?, services[case], &cases[case].place);
        let missed = if found.wait > goal.wait {
            format!(
                "It misses the goal of a wait of at most {} {place}, with {}.",
                words::wait(goal.wait),
                words::wait(found.wait)
            )
        } else {
            format!(
                "It misses the goal of at most {} {place}, with {}.",
                words::count(goal.overload, "overloaded minute"),
                found.overload
            )
        };
        let peak = whole_units(cases[case].need(0..cases[case].workload.minutes()));
        let space = self.whole.space;
        let maximums = space.of_kind(Kind::Maximum).flat_map(|knob| &space.knobs[knob].options);
        let reachable = maximums.map(|size| *size as i64).fold(design.policy().extent().1, i64::max);
        let needs = words::count(peak, design.policy().unit());
        Some(if peak > reachable {
            format!("{missed} The peak needs {needs}, and the maximum cannot go above {reachable}.")
        } else {
            let reaction = words::minutes((design.assumptions.lag() + design.assumptions.delay()) as i64);
            format!(
                "{missed} The peak needs {needs}, and capacity comes at least {reaction} after the load. A higher minimum would cover it."
            )
        })
    }

    /// Ways to cover the worst overload that halve it, and that no pick has taken.
    fn proposals(&self, now: &Point, picks: &[Point]) -> Vec<Point> {
        let (search, current) = (&self.whole, self.current());
        let troubled = search.bench.cases.iter().enumerate().find_map(|(index, case)| {
            let played = search.played(&current, index).filter(|played| played.service.overload > 0)?;
            Some((index, played.service.overload, search.covers(&current, case, played.trouble?)))
        });
        let Some((case, minutes, mut covers)) = troubled else { return Vec::new() };
        let helps = |cover: &Candidate| {
            search.played(cover, case).is_some_and(|then| then.service.overload * 2 <= minutes)
        };
        covers.retain(|cover| {
            helps(cover) && search.fault(cover).is_none() && !search.breaks_a_promise(cover, &Aim::default())
        });
        covers.sort_by_key(|cover| search.played(cover, 0).map(|load| load.unit_hours as u64));
        let is_picked = |point: &Point| {
            let first = point.changes.first().map(|change| &change.what);
            picks.iter().flat_map(|pick| &pick.changes).any(|change| Some(&change.what) == first)
        };
        let mut points: Vec<Point> = covers
            .iter()
            .filter_map(|cover| self.explained(cover, now))
            .filter(|point| !is_picked(point))
            .collect();
        points.dedup_by(|a, b| {
            a.changes.first().map(|own| &own.what) == b.changes.first().map(|own| &own.what)
        });
        points.truncate(MOST_PROPOSALS);
        points
    }

    /// Of all that were tried, those for which nothing is both cheaper and less overloaded.
    fn front(&self, picks: &[Candidate]) -> Vec<Point> {
        let mut tried = self.seen.tried();
        let order = |(candidate, played): &(Candidate, Played)| {
            ((played.unit_hours * 60.0) as u64, played.service.overload, format!("{candidate:?}"))
        };
        tried.sort_by_cached_key(order);
        tried.dedup_by(|later, earlier| earlier.1.service.overload <= later.1.service.overload);
        let spread = tried.iter().rev().step_by(tried.len().div_ceil(MOST_FRONT_POINTS).max(1));
        let sound =
            spread.map(|(candidate, _)| candidate).filter(|candidate| self.whole.fault(candidate).is_none());
        let mut front: Vec<Point> =
            picks.iter().chain(sound).filter_map(|candidate| self.measured(candidate)).collect();
        front.sort_by(|a, b| {
            a.whole
                .unit_hours
                .total_cmp(&b.whole.unit_hours)
                .then(overload(&a.whole).cmp(&overload(&b.whole)))
        });
        front.dedup_by(|later, earlier| overload(&earlier.whole) <= overload(&later.whole));
        front
    }
}

fn merit(pick: Pick, point: &Point, now: &Point) -> String {
    let (then, before) = (point.total_overload() as f64, now.total_overload() as f64);
    let passes = |point: &Point| {
        !point.verdicts.is_empty() && point.verdicts.iter().all(|judgement| judgement.passed())
    };
    match pick {
        Pick::Safer if point.edits.is_empty() => "Nothing safer was found for the same money.".to_owned(),
        Pick::Balanced if point.edits.is_empty() => {
            "Nothing cheaper is as safe, as far as the search could find.".to_owned()
        }
        Pick::Cheapest if point.edits.is_empty() => "Nothing cheaper was found.".to_owned(),
        _ if passes(point) && !passes(now) => "Meets every expectation.".to_owned(),
        _ if then == 0.0 && before > 0.0 => "No overload on your load or in any scenario.".to_owned(),
        Pick::Safer if then < before => format!(
            "{}% less overload, over the load and all scenarios.",
            (100.0 * (1.0 - then / before)).floor().max(1.0)
        ),
        _ if point.summaries().zip(now.summaries()).all(|(then, now)| overload(then) <= overload(now)) => {
            "No more overload than now in any scenario.".to_owned()
        }
        _ => String::new(),
    }
}
