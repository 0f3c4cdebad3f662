//! A sentence for each number of a designed policy. What it says of the neighbouring values comes from running them.

use serde::{Deserialize, Serialize};

use super::aim::Aim;
use super::bench::Role;
use super::descent::Search;
use super::designing::{Effort, Task, whole_units};
use super::space::{Candidate, Move, Space};
use crate::edit::floors::WeeklyFloor;
use crate::edit::knob::Kind;
use crate::money::MONTH_HOURS;
use crate::time::{self, HOUR};
use crate::words;

/// Beyond this, running each neighbour on the whole load would take too long.
const LONGEST_TRIED: usize = 10 * time::WEEK as usize;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    /// "Minimum 4".
    pub choice: String,
    pub why: String,
    /// Whether it is a window, a cooldown or the like, which a first reading can pass over.
    pub is_detail: bool,
}

impl Reason {
    pub fn sentence(&self) -> String {
        format!("{}. {}", self.choice, self.why)
    }
}

struct Explainer<'a> {
    task: &'a Task,
    search: Search<'a>,
    aim: Aim,
    chosen: &'a Candidate,
}

/// A first answer gets none, since it is about to be replaced.
pub(super) fn of(task: &Task, space: &Space, chosen: &Candidate, effort: Effort) -> Vec<Reason> {
    if effort == Effort::First {
        return Vec::new();
    }
    let excerpt = (task.whole.minutes() > LONGEST_TRIED).then(|| task.whole.seen(&task.design));
    let bench = excerpt.as_ref().unwrap_or(&task.whole);
    let explainer = Explainer { task, search: task.search(space, bench, 0), aim: task.aim(bench), chosen };
    let mut all = Vec::from_iter(space.knobs.is_empty().then(|| explainer.fixed_size()));
    let is_first_of_its_like = |knob: &usize| space.siblings(*knob)[0] == *knob;
    all.extend((0..space.knobs.len()).filter(is_first_of_its_like).filter_map(|knob| explainer.knob(knob)));
    // The steps of one rule are one line of the policy.
    all.dedup_by(|later, earlier| {
        let is_same = later.choice == earlier.choice;
        if is_same && !earlier.why.contains(&later.why) {
            earlier.why = format!("{} {}", earlier.why, later.why);
        }
        is_same
    });
    all.extend(chosen.floors.iter().enumerate().map(|(index, floor)| explainer.floor(index, floor)));
    all.extend(explainer.events());
    let made = explainer.search.made(chosen);
    let usual = made.iter().flat_map(|design| design.policy().usual_reasons());
    all.extend(usual.map(|(choice, why, is_detail)| Reason { choice, why, is_detail }));
    all.sort_by_key(|reason| reason.is_detail);
    all
}

impl Explainer<'_> {
    /// "3.4 instances with headroom".
    fn units(&self, need: f64) -> String {
        let design = &self.task.design;
        let headroom = if design.requirements().headroom > 0.0 { " with headroom" } else { "" };
        let amount = (need * 10.0).round() / 10.0;
        let plural = if amount == 1.0 { "" } else { "s" };
        format!("{} {}{plural}{headroom}", words::number(amount), design.policy().unit())
    }

    fn fixed_size(&self) -> Reason {
        let design = &self.search.space.design;
        let size = design.policy().extent().0;
        let why = match design.sku().filter(|sku| !sku.may_autoscale) {
            Some(sku) => format!("{} cannot autoscale.", sku.name),
            None if size == design.least() && self.task.needs.peak <= size as f64 => {
                "That is the least allowed, and it is enough.".to_owned()
            }
            None => "It needs no time to react.".to_owned(),
        };
        let choice = format!("A fixed {}", words::count(size, design.policy().unit()));
        Reason {
            choice,
            why: format!("The peak needs {}. {why}", self.units(self.task.needs.peak)),
            is_detail: false,
        }
    }

    /// What would come of `other`, as the end of a sentence. `None` if nothing that matters would.
    fn fate(&self, other: &Candidate) -> Option<String> {
        let (search, cases) = (&self.search, &self.search.bench.cases);
        let Some(other) = &search.without_flapping(other.clone()).filter(|other| other != self.chosen) else {
            return search.fault_of_rules(other).map(troubled_by);
        };
        let worse = |index: usize| {
            let goal = Some(self.aim.goals[index]?);
            let [own, then] = [self.chosen, other].map(|candidate| search.played(candidate, index));
            let (own, then) = (own?.service, then?.service);
            let is_required = cases[index].role != Role::Margin;
            (then.excess_over(goal) > own.excess_over(goal)).then_some((is_required, then, index))
        };
        let worst = (0..cases.len())
            .filter_map(worse)
            .max_by_key(|(is_required, then, _)| (*is_required, then.overload));
        if let Some((_, then, index)) = worst {
            let place = &cases[index].place;
            return Some(match self.task.design.tolerance().wait {
                Some(most) => format!(
                    "would let messages wait over {} {place}",
                    words::wait(most.max(then.wait.floor()))
                ),
                None => format!("would be overloaded for {} {place}", words::minutes(then.overload as i64)),
            });
        }
        let [own, then] = [self.chosen, other].map(|candidate| search.played(candidate, 0));
        let (own, then) = (own?.unit_hours, then?.unit_hours);
        if then > own * 1.005 {
            let hours = cases[0].counted.iter().map(std::ops::Range::len).sum::<usize>() as f64 / HOUR as f64;
            return Some(format!(
                "would cost about {} more a month",
                self.task.tariff.words(((then - own) * MONTH_HOURS / hours).round())
            ));
        }
        search.fault(other).filter(|_| then < own).map(troubled_by)
    }

    fn knob(&self, index: usize) -> Option<Reason> {
        let (space, needs, design) = (self.search.space, &self.task.needs, &self.task.design);
        let (knob, value) = (&space.knobs[index], space.value(self.chosen, index) as i64);
        let bare = |candidate: &Candidate| {
            space.realise(&Candidate { floors: Vec::new(), meets_events: false, ..candidate.clone() })
        };
        let (own, _) = bare(self.chosen)?;
        let neighbour = |by| {
            let other = space.moved(self.chosen, Move::Turn { knob: index, by, is_joint: true })?;
            let mut changes = own.policy().changes_to(bare(&other)?.0.policy());
            changes.sort_by_key(|change| {
                (!change.what.starts_with(&knob.owner), !change.what.ends_with(knob.name))
            });
            Some((changes.into_iter().next()?, other))
        };
        let neighbours: Vec<_> = [-1, 1].into_iter().filter_map(neighbour).collect();
        let (first, _) = neighbours.first()?;
        let what = first
            .what
            .trim_start_matches("Default")
            .trim_start_matches("Group")
            .trim_start_matches([',', ':', ' ']);
        let fact = match knob.kind {
            Kind::Minimum if value == design.requirements().floor && value > 1 => {
                Some("That is the least that you allow.".to_owned())
            }
            Kind::Minimum => Some(format!("The quiet hours need {}.", self.units(needs.quiet))),
            Kind::Maximum if value == design.usage().most => Some(format!(
                "The peak needs {}, and the resource can have no more than {value}.",
                self.units(needs.peak)
            )),
            Kind::Maximum if value > design.usage().sizes.at_least(whole_units(needs.peak)) => Some(format!(
                "The peak needs {}. The rest is a reserve, which costs nothing until it is used.",
                self.units(needs.peak)
            )),
            Kind::Maximum => Some(format!("The peak needs {}.", self.units(needs.peak))),
            Kind::OutThreshold => {
                let latency = (design.assumptions.lag() + design.assumptions.delay()) as i64;
                Some(format!(
                    "Capacity comes {} or more after the traffic, which can rise meanwhile.",
                    words::minutes(latency)
                ))
            }
            _ => None,
        };
        let fates = neighbours.iter().filter_map(|(change, other)| {
            Some(format!("{} {}.", words::capitalised(without_metric(&change.after)), self.fate(other)?))
        });
        let sentences: Vec<String> = fact.into_iter().chain(fates).collect();
        Some(Reason {
            choice: if what.contains('-') {
                format!("{what} {}", first.before)
            } else {
                words::capitalised(&format!("{what} {}", first.before))
            },
            why: if sentences.is_empty() {
                "It is a usual value, and the next ones gain little or nothing.".to_owned()
            } else {
                sentences.join(" ")
            },
            is_detail: !matches!(
                knob.kind,
                Kind::Minimum | Kind::Maximum | Kind::OutThreshold | Kind::InThreshold
            ),
        })
    }

    fn floor(&self, index: usize, floor: &WeeklyFloor) -> Reason {
        let (space, load) = (self.search.space, &self.search.bench.cases[0]);
        let clock = space.design.load.clock();
        let traffic =
            |units: f64| words::number(crate::numbers::significant(units * space.design.load.serves()));
        let fact = load.usual_rise(floor.window, &clock).map(|(from, to)| {
            format!(
                "On a usual day the traffic goes from {} to {} {} in that time.",
                traffic(from),
                traffic(to),
                space.design.traffic_measure()
            )
        });
        let others = [
            ("The rules alone", Move::Drop { floor: index }),
            ("One size less", Move::Resize { floor: index, is_up: false }),
            ("Starting 15 min later", Move::Stretch { floor: index, start: 15, end: 0 }),
        ];
        let fates = others.into_iter().filter_map(|(what, step)| {
            Some(format!("{what} {}.", self.fate(&space.moved(self.chosen, step)?)?))
        });
        Reason {
            choice: format!("At least {}, {} in {}", floor.size, floor.window, clock.city()),
            why: fact.into_iter().chain(fates).collect::<Vec<_>>().join(" "),
            is_detail: false,
        }
    }

    fn events(&self) -> Vec<Reason> {
        let moment = |wall| time::digits_of(wall).format("%-d %b %Y %H:%M");
        let reason = |event: &crate::edit::floors::DatedFloor| Reason {
            choice: format!(
                "At least {} from {} to {}",
                event.size,
                moment(event.wall.start),
                moment(event.wall.end)
            ),
            why: format!(
                "The event's peak needs {}. The capacity is there before it starts, and stays until it is over.",
                self.units(event.need)
            ),
            is_detail: false,
        };
        self.search.space.floors_of(self.chosen).dated.iter().map(reason).collect()
    }
}

fn troubled_by(code: &str) -> String {
    match code {
        "flapping" | "narrow-threshold-gap" => {
            "would flap: with one size less, the rest would be busy enough to scale out again".to_owned()
        }
        _ => format!("would bring the warning {}", words::quoted(code)),
    }
}

/// "at least 500" of "QueueDepth at least 500".
fn without_metric(value: &str) -> &str {
    value.find(" at ").map_or(value, |at| &value[at + 1..])
}
