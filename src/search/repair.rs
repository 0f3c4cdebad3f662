//! Mends a candidate where it serves worst, as an architect would: a higher bound, or a minimum ahead of what repeats.

use std::ops::Range;

use super::aim::{Aim, Rank};
use super::bench::{Case, Role};
use super::descent::Search;
use super::space::{Candidate, Move, SHORTEST_FLOOR};
use crate::edit::floors::WeeklyFloor;
use crate::edit::knob::Kind;
use crate::time::{DAY, Days, HOUR, TimeOfDay, Weekly};

const MOST_REPAIRS: usize = 14;
/// A move that needs more than this to pay its way is given up.
const MOST_BOLD_REPAIRS: usize = 3;
/// A day has the same peak if it needs this share of it.
const ALIKE: f64 = 0.6;
/// A floor that is no further from an overload is stretched over it.
const NEAR: i64 = 4 * HOUR;

impl Search<'_> {
    /// Gives up once it can no longer beat `rival`.
    pub fn repaired(&self, mut candidate: Candidate, aim: &Aim, rival: Option<Rank>) -> Candidate {
        let is_too_dear = |rank: Rank| rival.is_some_and(|rival| rank.merit >= rival.merit);
        for _ in 0..if rival.is_some() { MOST_BOLD_REPAIRS } else { MOST_REPAIRS } {
            let Some(rank) = self.rank_by_runs(&candidate, aim, is_too_dear) else { break };
            if rank.shortfall() == 0.0 || self.is_spent() {
                break;
            }
            let cost = |candidate: &Candidate| {
                self.played(candidate, 0).map_or(f64::INFINITY, |load| load.unit_hours)
            };
            let before = cost(&candidate);
            let with_worth = |cover: Candidate| {
                let then = self.rank_by_runs(&cover, aim, |then| {
                    is_too_dear(then) || then.shortfall() >= rank.shortfall()
                })?;
                let added_floors = cover.floors.len().saturating_sub(candidate.floors.len()) as f64;
                let price = (cost(&cover) - before).max(0.0) + before * 0.005 * (1.0 + added_floors);
                Some(((rank.shortfall() - then.shortfall()) / price, cover))
            };
            let covers = self.covers_of_worst(&candidate, aim).into_iter().filter_map(with_worth);
            let Some((_, best)) = covers.rev().max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            candidate = best;
        }
        candidate
    }

    /// The ways to cover the worst overload of the case that falls shortest. The margin comes last.
    pub fn covers_of_worst(&self, candidate: &Candidate, aim: &Aim) -> Vec<Candidate> {
        let trouble = |index: usize| {
            let (cap, goal) = (aim.caps[index], aim.goals[index]);
            let played = cap.or(goal).and_then(|_| self.played(candidate, index))?;
            let mut excess = played.service.excess_over(cap).max(played.service.excess_over(goal));
            // Within a budget, any overload is worth a try.
            if aim.budget.is_some() {
                excess += self.bench.cases[index].role.weight() * played.service.overload as f64 / 1e6;
            }
            let is_required = self.bench.cases[index].role != Role::Margin;
            (excess > 0.0).then_some(((is_required, excess), index, played.trouble?))
        };
        let troubles = (0..self.bench.cases.len()).filter_map(trouble);
        let worst = troubles.max_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
        worst.map_or(Vec::new(), |(_, index, minutes)| {
            self.covers(candidate, &self.bench.cases[index], minutes)
        })
    }

    /// The ways to have enough capacity in some minutes of one case.
    pub fn covers(&self, candidate: &Candidate, case: &Case, minutes: Range<usize>) -> Vec<Candidate> {
        let (space, design) = (self.space, &self.space.design);
        // A queue is slow for a while after what backed it up.
        let waited = case.workload.queue.and_then(|queue| queue.tolerated_wait).unwrap_or(0.0) as usize;
        let minutes = minutes.start.saturating_sub(2 * waited)..minutes.end;
        let need = case.need(minutes.start..minutes.end + 15);
        let size = design.policy().sizes().round(need.ceil() as i64).min(design.usage().most);
        let raised = |from: &Candidate, knob: usize| {
            let (options, mut to) = (&space.knobs[knob].options, from.clone());
            let enough = options.partition_point(|option| *option < size as f64).min(options.len() - 1);
            to.choices[knob] = to.choices[knob].max(enough);
            space.tidied(to)
        };
        let roomy = space.of_kind(Kind::Maximum).fold(candidate.clone(), |roomy, knob| raised(&roomy, knob));
        let turned = |knob, by| space.moved(&roomy, Move::Turn { knob, by, is_joint: true });
        let mut covers = vec![roomy.clone()];
        covers.extend(
            (!space.events.is_empty()).then(|| Candidate { meets_events: true, ..candidate.clone() }),
        );
        covers.extend(self.floors_over(&roomy, case, &minutes, size));
        for knob in space.of_kind(Kind::Minimum) {
            covers.extend(turned(knob, 1).into_iter().chain([raised(&roomy, knob)]));
        }
        covers.extend(space.of_kind(Kind::OutThreshold).filter_map(|knob| turned(knob, -2)));
        let mut covers: Vec<Candidate> =
            covers.into_iter().filter_map(|cover| self.without_flapping(cover)).collect();
        covers.retain(|cover| cover != candidate);
        covers.dedup();
        covers
    }

    /// With a floor of `size` over these minutes on each such day: a new one, or one nearby that grows.
    fn floors_over(
        &self,
        from: &Candidate,
        case: &Case,
        minutes: &Range<usize>,
        size: i64,
    ) -> Vec<Candidate> {
        let design = &self.space.design;
        let wall = |t: usize| design.load.clock().wall(case.workload.span.start + t as i64);
        let start = (wall(minutes.start) - design.assumptions.delay() as i64 - 5).div_euclid(15) * 15;
        let end = ((wall(minutes.end) + 15).max(start + SHORTEST_FLOOR) + 29).div_euclid(30) * 30;
        let window = |days: Days, start: i64, end: i64| {
            let length = Some((end - start) as u16).filter(|_| (30..DAY - HOUR).contains(&(end - start)));
            length.map(|_| Weekly { days, start: TimeOfDay::from_minutes(start), length })
        };
        let (day, mut found) = (Days::day_at(start), Vec::new());
        for (index, floor) in from.floors.iter().enumerate().filter(|(_, floor)| floor.window.days.has(day)) {
            let own_start = start.div_euclid(DAY) * DAY + floor.window.start.minutes();
            let own_end = own_start + floor.window.length.map_or(0, i64::from);
            if start > own_end + NEAR || end < own_start - NEAR {
                continue;
            }
            let Some(window) = window(floor.window.days, start.min(own_start), end.max(own_end)) else {
                continue;
            };
            for size in [floor.size, floor.size.max(size)] {
                let mut grown = from.clone();
                grown.floors[index] = WeeklyFloor { size, window };
                found.push(grown);
            }
        }
        let is_busy = |day: &i64| {
            let needs = window(Days::only(*day), start, end)
                .map(|window| self.needs_in(case, window))
                .unwrap_or_default();
            needs.iter().any(|own| *own >= ALIKE * case.need(minutes.clone()))
        };
        // In many countries the working week is not Monday to Friday.
        let busy: Days = (0..7).filter(is_busy).collect();
        let is_working_week =
            busy.iter().count() >= 5 && busy.iter().filter(|day| !busy.has(day + 1)).count() == 1;
        let usual = if Days::WEEKDAYS.has(day) { Days::WEEKDAYS } else { Days::WEEKEND };
        let alike = if is_working_week && busy.has(day) { busy } else { usual };
        let windows = [Days::EVERY, alike].into_iter().filter_map(|days| window(days, start, end));
        for window in windows.filter(|_| self.space.has_room_for_a_floor(from)) {
            if self.repeats(case, window, case.need(minutes.clone())) {
                let mut added = from.clone();
                added.floors.push(WeeklyFloor { size, window });
                added.floors.sort_by_key(|floor| floor.window.start.minutes());
                found.push(added);
            }
        }
        found
    }

    /// The most units that each counted day needs within the window.
    fn needs_in(&self, case: &Case, window: Weekly) -> Vec<f64> {
        let (clock, run) = (self.space.design.load.clock(), case.workload.span);
        let days = window.occurrences(&clock, run).into_iter().filter_map(|(span, _)| span.overlap(run));
        days.map(|span| (span.start - run.start) as usize..(span.end - run.start) as usize)
            .filter(|day| case.counted.iter().any(|part| part.contains(&day.start)))
            .map(|day| case.need(day))
            .collect()
    }

    /// Whether most of the window's days have such a peak. One peak alone is chance, and no ground for a schedule.
    fn repeats(&self, case: &Case, window: Weekly, need: f64) -> bool {
        let (load, needs) = (&self.space.design.load, self.needs_in(case, window));
        let alike = needs.iter().filter(|own| **own >= ALIKE * need).count();
        alike * 2 > needs.len() && (alike >= 2 || (load.repeats_weekly() && !case.workload.has_events))
    }
}
