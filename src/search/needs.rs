//! What the traffic needs, read off it before any policy is tried.

use super::aim::goals;
use super::bench::{Bench, Case, Role};
use crate::design::Design;
use crate::edit::floors::DatedFloor;
use crate::time::{self, HOUR, Span};
use crate::workload::{Change, Event};

/// A dated minimum starts this long before its event's capacity is due, and ends this long after the event.
const EVENT_LEAD: i64 = 30;
/// An event's traffic is only an estimate.
const EVENT_MARGIN: f64 = 1.03;

/// In units, in the busiest of the cases that must hold. All but `events` leave the events out.
pub struct Needs {
    pub quiet: f64,
    pub typical: f64,
    /// In the first hour of the run.
    pub opening: f64,
    pub peak: f64,
    pub events: Vec<DatedFloor>,
}

impl Needs {
    pub fn of(design: &Design, bench: &Bench) -> Self {
        let goals = goals(design, bench, None);
        let must_hold = |(case, goal): &(&Case, Option<_>)| {
            case.role != Role::Margin && (goal.is_some() || case.role == Role::Load || case.is_dated())
        };
        let cases: Vec<&Case> =
            bench.cases.iter().zip(goals).filter(must_hold).map(|(case, _)| case).collect();
        let eventful = design.load.event_minutes();
        let ordinary = |case: &&Case| {
            let minutes = case.workload.demand.iter().flatten().enumerate();
            let is_ordinary = |(t, units): &(usize, &f32)| {
                !units.is_nan() && !eventful.iter().any(|event| event.contains(t))
            };
            minutes.filter(is_ordinary).map(|(_, units)| *units).collect::<Vec<f32>>()
        };
        let highest = |needs: &Vec<f32>| needs.iter().copied().fold(0.0, f32::max);
        let undated = cases.iter().filter(|case| !case.is_dated());
        let mut needs =
            undated.map(ordinary).max_by(|a, b| highest(a).total_cmp(&highest(b))).unwrap_or_default();
        let opening = needs.iter().take(HOUR as usize).copied().fold(0.0, f32::max).into();
        needs.sort_unstable_by(f32::total_cmp);
        let at_share = |share: f64| {
            needs
                .get((needs.len().saturating_sub(1) as f64 * share) as usize)
                .map_or(0.0, |units| f64::from(*units))
        };
        // A dated scenario has the growth of its date on its other days too.
        let around_events =
            cases.iter().filter(|case| case.is_dated()).map(|case| outside_events(design, case));
        Self {
            quiet: at_share(0.05),
            typical: at_share(0.5),
            opening,
            peak: around_events.fold(at_share(1.0), f64::max),
            events: dated_floors(design, &cases),
        }
    }
}

/// Those of the load and of the scenarios that raise the traffic, in order.
fn events(design: &Design) -> Vec<Event> {
    let of_scenarios = design.scenarios().into_iter().filter_map(|scenario| match scenario.change {
        Change::Event(event) => Some(event),
        _ => None,
    });
    let mut all: Vec<Event> =
        design.load.events.iter().copied().chain(of_scenarios).filter(|event| event.factor > 1.0).collect();
    all.sort_by_key(|event| event.start);
    all
}

fn outside_events(design: &Design, case: &Case) -> f64 {
    let (mut from, mut most) = (0, 0.0_f64);
    for event in
        events(design).iter().filter_map(|event| event.within(case.workload.span, &design.load.clock()))
    {
        most = most.max(case.need(from.min(event.start)..event.start));
        from = from.max(event.end);
    }
    most.max(case.need(from..case.workload.minutes()))
}

/// One for each event that a case reaches. Events that run into each other share one.
fn dated_floors(design: &Design, cases: &[&Case]) -> Vec<DatedFloor> {
    let (clock, usage) = (design.load.clock(), design.usage());
    let mut floors: Vec<DatedFloor> = Vec::new();
    for event in events(design) {
        let needs =
            cases.iter().filter_map(|case| Some(case.need(event.within(case.workload.span, &clock)?)));
        let Some(need) = needs.reduce(f64::max) else { continue };
        let start = time::minute_of(event.start);
        let lead = (design.assumptions.delay() as i64 + 14) / 15 * 15 + EVENT_LEAD - 15;
        let wall = Span::new(start - lead, start + event.minutes + EVENT_LEAD);
        // On a ladder the margin would double the size.
        let margin = if usage.sizes.rungs().is_some() { 1.0 } else { EVENT_MARGIN };
        let size = usage.sizes.round((need * margin).ceil() as i64).min(usage.most);
        let floor = DatedFloor { need, size, maximum: room_above(design, size), wall };
        match floors.last_mut() {
            Some(last) if wall.start <= last.wall.end + EVENT_LEAD => {
                let wall = Span::new(last.wall.start, last.wall.end.max(wall.end));
                *last = DatedFloor { wall, ..if last.need > need { *last } else { floor } };
            }
            _ => floors.push(floor),
        }
    }
    floors
}

/// A maximum that leaves the rules room above `size`: a quarter more, or the next rung.
pub fn room_above(design: &Design, size: i64) -> i64 {
    let usage = design.usage();
    usage.sizes.round(size + (size / 4).max(1)).min(usage.most)
}
