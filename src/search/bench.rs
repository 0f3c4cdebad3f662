//! The runs that a candidate is tried on, and what one of them shows.

use std::ops::Range;
use std::sync::Arc;

use crate::design::{Design, Scenario};
use crate::finding::Id;
use crate::sim::{Assumption, Assumptions, Rounding, overloaded_spans};
use crate::time::{DAY, HOUR, Span, WEEK, Weekly, Zone};
use crate::words::quoted;
use crate::workload::{Change, Event, Workload, days};

/// A longer load is first searched on an excerpt.
const LONGEST_WHOLE: usize = 5 * WEEK as usize;
const EXCERPT: usize = 4 * WEEK as usize;
/// An excerpt starts at a size that has nothing to do with the day before, so its first hours do not count.
const SETTLING: usize = 3 * HOUR as usize;
/// Another week, so that a policy does not pass by the luck of its timing.
struct Margin {
    /// The share of the headroom that it uses.
    grown: f64,
    /// How many times as busy as that it is.
    busier: f64,
    later_minutes: i64,
    /// Whether it counts as overloaded a little before the units are full.
    is_strict: bool,
    place: &'static str,
}

const MARGINS: [Margin; 4] = [
    Margin {
        grown: 0.0,
        busier: 1.0,
        later_minutes: 5,
        is_strict: true,
        place: "in another week, with a tenth kept spare",
    },
    Margin {
        grown: 0.5,
        busier: 1.0,
        later_minutes: -5,
        is_strict: true,
        place: "in a busier week, with a tenth kept spare",
    },
    Margin {
        grown: 1.0,
        busier: 1.0,
        later_minutes: 10,
        is_strict: false,
        place: "in another week with the headroom used up",
    },
    Margin {
        grown: 1.0,
        busier: 1.05,
        later_minutes: -15,
        is_strict: false,
        place: "in a week that is a little earlier, and just past the headroom",
    },
];
const STRICT_USE: f32 = 0.9;

/// In those weeks, a message should wait no longer than this share of what is allowed.
const MARGIN_OF_WAIT: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Load,
    /// The days of the load that are held back, as a figure of their own.
    Unseen,
    Scenario(Id),
    /// A little more than is asked for. Bearing it is worth some money, since no other week is quite like this one.
    Margin,
}

impl Role {
    /// Of its overload, when a budget is spent on safety. What does happen counts as much as four things that might.
    pub fn weight(self) -> f64 {
        if self == Self::Load { 4.0 } else { 1.0 }
    }
}

#[derive(Clone)]
pub struct Case {
    pub role: Role,
    /// "on your load" or "in “Grown by 30%”".
    pub place: String,
    pub workload: Arc<Workload>,
    pub counted: Vec<Range<usize>>,
    initial: Option<i64>,
    /// Takes the place of the design's own.
    percent_rounding: Option<Rounding>,
    /// Its own, if it is a dated scenario.
    event: Option<Event>,
}

/// How well a policy serves in one case.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Service {
    pub overload: usize,
    /// In minutes. 0 without a queue.
    pub wait: f64,
}

#[derive(Clone, Debug)]
pub struct Played {
    pub unit_hours: f64,
    pub actions_a_day: f64,
    pub service: Service,
    /// Where it serves worst.
    pub trouble: Option<Range<usize>>,
}

/// The load comes first.
#[derive(Clone)]
pub struct Bench {
    pub cases: Vec<Case>,
    /// The share of the load's minutes that count.
    pub share: f64,
}

impl Case {
    fn whole(role: Role, place: String, workload: Arc<Workload>, design: &Design) -> Self {
        let counted = Vec::from_iter(Some(0..workload.minutes()));
        Self {
            role,
            place,
            workload,
            counted,
            initial: design.load.initial,
            percent_rounding: None,
            event: None,
        }
    }

    pub fn play(&self, design: &Design) -> Option<Played> {
        let percent_rounding = self.percent_rounding.unwrap_or(design.assumptions.percent_rounding);
        let assumptions = Assumptions { percent_rounding, ..design.assumptions };
        let (trace, _) = design.policy().play(&self.workload, &assumptions, self.initial).ok()?;
        let spans: Vec<Range<usize>> = self
            .counted
            .iter()
            .flat_map(|part| overloaded_spans(&trace, &self.workload, part.clone()))
            .collect();
        let mut slowest = (0.0, 0);
        for t in self.counted.iter().filter(|_| !trace.waits.is_empty()).cloned().flatten() {
            if trace.waits[t] > slowest.0 {
                slowest = (trace.waits[t], t);
            }
        }
        // To the hundredth of a minute, as a summary has it.
        let wait = (f64::from(slowest.0) * 100.0).round() / 100.0;
        let while_waiting = (wait > 0.0).then(|| slowest.1.saturating_sub(wait as usize)..slowest.1 + 1);
        Some(Played {
            unit_hours: match self.role {
                Role::Load => design.usage().unit_hours(&trace.sizes, &self.workload, &self.counted),
                _ => 0.0,
            },
            actions_a_day: trace.activities().count() as f64 * DAY as f64 / self.workload.minutes() as f64,
            service: Service { overload: spans.iter().map(Range::len).sum(), wait },
            trouble: spans.into_iter().rev().max_by_key(Range::len).or(while_waiting),
        })
    }

    /// The most units that one of these minutes needs.
    pub fn need(&self, minutes: Range<usize>) -> f64 {
        let demand = self.workload.demand.as_deref().unwrap_or_default();
        let within = &demand[minutes.start.min(demand.len())..minutes.end.min(demand.len())];
        within.iter().copied().fold(0.0, f32::max).into()
    }

    /// The units needed just before a weekly window and at its peak, on a middling one of its days.
    pub fn usual_rise(&self, window: Weekly, clock: &Zone) -> Option<(f64, f64)> {
        let run = self.workload.span;
        let days = window.occurrences(clock, run).into_iter().filter_map(|(span, _)| span.overlap(run));
        let rise = |span: Span| {
            let start = (span.start - run.start) as usize;
            (
                self.need(start.saturating_sub(15)..start + 1),
                self.need(start..start + span.minutes() as usize),
            )
        };
        let mut rises: Vec<(f64, f64)> = days.map(rise).collect();
        rises.sort_by(|a, b| (a.1 - a.0).total_cmp(&(b.1 - b.0)));
        rises.get(rises.len() / 2).copied()
    }

    pub fn is_dated(&self) -> bool {
        self.event.is_some()
    }

    /// Only `minutes` are played. Of those, the ones in `counted` count.
    fn cut_to(&self, minutes: Range<usize>, counted: &[Range<usize>]) -> Self {
        let first = if minutes.start > 0 { minutes.start + SETTLING } else { 0 };
        let within = counted.iter().map(|part| part.start.max(first)..part.end.min(minutes.end));
        let within = within.filter(|part| !part.is_empty());
        let is_all = minutes.len() == self.workload.minutes();
        Self {
            counted: within.map(|part| part.start - minutes.start..part.end - minutes.start).collect(),
            workload: if is_all { self.workload.clone() } else { Arc::new(self.workload.part(minutes)) },
            ..self.clone()
        }
    }
}

impl Bench {
    /// The load and its scenarios, with every minute counted.
    pub fn whole(design: &Design, scenarios: &[Scenario]) -> Result<Self, String> {
        let load = design.workload()?;
        if load.demand.is_none() {
            return Err("The load is a plain replay, so overload is unknown. Say at what capacity it was recorded, or how much one unit serves.".to_owned());
        }
        let mut cases = vec![Case::whole(Role::Load, "on your load".to_owned(), load, design)];
        for scenario in scenarios {
            let (place, workload) =
                (format!("in {}", quoted(&scenario.title())), design.in_scenario(scenario).workload()?);
            let event = if let Change::Event(event) = scenario.change { Some(event) } else { None };
            cases.push(Case { event, ..Case::whole(Role::Scenario(scenario.id), place, workload, design) });
        }
        Ok(Self { cases, share: 1.0 })
    }

    pub fn with_unseen(mut self, design: &Design) -> Self {
        let (place, counted) = ("on the unseen days".to_owned(), split(design, &self).unseen);
        self.cases.push(Case { role: Role::Unseen, place, counted, ..self.cases[0].clone() });
        self
    }

    /// `headroom` is in percent. These runs start as a new deployment does, at the policy's own size.
    pub fn with_margins(mut self, design: &Design, headroom: f64) -> Result<Self, String> {
        let mut other = design.clone();
        // An event starts on the stroke of the clock, and has its own lead.
        other.load.events.clear();
        for Margin { grown, busier, later_minutes: minutes, is_strict, place } in MARGINS {
            let percent = (100.0 + grown * headroom) * busier - 100.0;
            (other.load.seed, other.load.change) =
                (other.load.seed.wrapping_add(1000), Some(Change::Grown { percent }));
            let mut grown = Arc::unwrap_or_clone(other.workload()?);
            grown.queue.iter_mut().for_each(|queue| {
                queue.tolerated_wait = queue.tolerated_wait.map(|wait| wait * MARGIN_OF_WAIT)
            });
            // Whoever asks for no headroom has asked for nothing to be kept spare.
            if is_strict && headroom >= 10.0 && grown.queue.is_none() {
                grown.demand.iter_mut().flatten().for_each(|need| *need /= STRICT_USE);
            }
            let workload = Arc::new(grown.changed(Change::Shifted { minutes }, &design.load.clock()));
            self.cases.push(Case {
                initial: None,
                ..Case::whole(Role::Margin, place.to_owned(), workload, design)
            });
        }
        // Azure does not say how it rounds, and rounded down, 25% of 3 instances would never be added.
        if design.policy().assumptions().contains(&Assumption::PercentRounding)
            && design.policy().sizes().rungs().is_none()
        {
            let place = "if Azure rounds a percentage down".to_owned();
            self.cases.push(Case {
                role: Role::Margin,
                place,
                initial: None,
                percent_rounding: Some(Rounding::Down),
                ..self.cases[0].clone()
            });
        }
        Ok(self)
    }

    /// What a search may look at: two days in three, and of a long load only the weeks around its peak.
    pub fn seen(&self, design: &Design) -> Self {
        let (load, seen) = (&self.cases[0], split(design, self).seen);
        let (minutes, day) = (load.workload.minutes(), DAY as usize);
        let busiest = seen.iter().max_by(|a, b| load.need((*a).clone()).total_cmp(&load.need((*b).clone())));
        let excerpt = match busiest.filter(|_| minutes > LONGEST_WHOLE) {
            Some(busiest) => {
                let start = busiest.start.saturating_sub(EXCERPT / 2).min(minutes - EXCERPT) / day * day;
                start..start + EXCERPT
            }
            None => 0..minutes,
        };
        let cut = |case: &Case| match case
            .event
            .and_then(|event| event.within(case.workload.span, &design.load.clock()))
        {
            Some(event) => {
                let around = event.start.saturating_sub(day)..(event.end + day).min(case.workload.minutes());
                case.cut_to(around, &case.counted)
            }
            None if case.is_dated() => case.clone(),
            None => case.cut_to(excerpt.clone(), &seen),
        };
        let cases: Vec<Case> = self.cases.iter().filter(|case| case.role != Role::Unseen).map(cut).collect();
        let share = cases[0].counted.iter().map(Range::len).sum::<usize>() as f64 / minutes as f64;
        Self { cases, share }
    }

    /// The load from two days before `minutes`: once for its cost, and once with only those counted.
    pub fn around(&self, minutes: Range<usize>) -> Self {
        let start = minutes.start.saturating_sub(2 * DAY as usize);
        let days = self.cases[0].cut_to(start..minutes.end, &self.cases[0].counted);
        let counted = Vec::from_iter(Some(minutes.start - start..minutes.end - start));
        Self { cases: vec![days.clone(), Case { counted, ..days }], share: 0.0 }
    }

    pub fn minutes(&self) -> usize {
        self.cases[0].workload.minutes()
    }
}

pub fn split(design: &Design, bench: &Bench) -> days::Split {
    days::split(bench.minutes(), &design.load.event_minutes())
}
