//! Which of production's actions the model would have taken too, and the likely cause of each difference.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::design::history::{Action, History};
use crate::design::{Design, Outcome};
use crate::sim::shadow::{Origin, Production, RealAction, Shadow, Wish};
use crate::sim::{Assumptions, Reading, Summary};
use crate::time::{Minute, Span, Zone};
use crate::words;
use crate::workload::{Curve, Response, Workload};

/// A wish and an action of the same sizes that are this close are taken for one, with its timing off.
const NEAR_MINUTES: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    /// Production did it, and the model would not have.
    Unexplained,
    /// The model would have, and production did not.
    NotTaken,
    /// It failed, was held back or is missing from the log, and so is not counted.
    Uncounted,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Miss {
    pub kind: Kind,
    pub time: Minute,
    pub from: i64,
    pub to: i64,
    /// What the model saw at that minute.
    pub saw: String,
    pub cause: String,
}

/// Fewer misses are better, then less error, then fewer wishes that production did not share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score {
    pub missed: usize,
    pub error_minutes: u64,
    /// Actions that only the model would take.
    pub not_taken: usize,
}

pub struct Comparison {
    /// With the policy that production had.
    design: Design,
    pub history: Arc<History>,
    workload: Arc<Workload>,
    pub run: Span,
}

pub fn is_counted(origin: Origin) -> bool {
    matches!(origin, Origin::Scaler | Origin::ByHand)
}

impl Comparison {
    pub fn new(design: &Design) -> Result<Self, String> {
        let mut design = design.as_it_ran().ok_or("The design has no run history.")?;
        let history = design.history.take().ok_or("The design has no run history.")?;
        if design.load.recording.is_none() {
            return Err("A run history needs the metrics of the same days. Open those too.".to_owned());
        }
        let run = design.load.span();
        if run.overlap(Span::new(history.covers.0, history.covers.1)).is_none() {
            return Err("The run history and the metrics are from different days.".to_owned());
        }
        // Production's rules saw the recorded values. Only traffic has to be shared out among its units.
        for series in
            design.load.series.iter_mut().filter(|series| matches!(series.curve, Curve::Recorded { .. }))
        {
            if matches!(
                series.response,
                Response::Shared { serves: None, .. } | Response::Backlog { .. } | Response::Spare { .. }
            ) {
                series.response = Response::Fixed { serves: None };
            }
        }
        Ok(Self { workload: design.workload()?, design, history, run })
    }

    /// The minutes from one row of the recording to the next.
    pub fn interval(&self) -> i64 {
        self.design
            .load
            .recording
            .as_ref()
            .map_or(1, |recording| crate::time::duration::in_minutes(recording.interval.into()))
    }

    pub fn actual(&self) -> usize {
        self.history.within(self.run).filter(|action| is_counted(action.origin)).count()
    }

    fn production(&self, assumptions: &Assumptions) -> Production {
        self.history.production(self.run, assumptions.delay() as i64)
    }

    /// Those that production did not share. One that it met late is that action's miss, and is not told twice.
    fn wishes<'a>(&self, shadow: &'a Shadow, production: &Production) -> Vec<&'a Wish> {
        let unmatched = production
            .actions
            .iter()
            .zip(&shadow.errors)
            .filter(|(action, error)| error.is_none() && action.origin == Origin::Scaler);
        let met_late: HashSet<usize> = unmatched
            .filter_map(|(action, _)| wish_behind(shadow, action))
            .map(|wish| wish.minutes.start)
            .collect();
        let covered = self.history.covers.0..self.history.covers.1;
        // One that is still open when the recording ends may have been met a minute later.
        let last_judged = self
            .workload
            .minutes()
            .saturating_sub(crate::sim::shadow::TOLERANCE + self.design.assumptions.delay() + 1);
        let is_judged = move |wish: &&Wish| {
            wish.minutes.start < last_judged
                && covered.contains(&(self.run.start + wish.minutes.start as i64))
        };
        shadow
            .not_taken
            .iter()
            .filter(is_judged)
            .filter(|wish| !met_late.contains(&wish.minutes.start))
            .collect()
    }

    pub fn score(&self, assumptions: &Assumptions) -> Result<Score, String> {
        let production = self.production(assumptions);
        let (.., shadow) = self.design.policy().shadow(&self.workload, assumptions, &production)?;
        let errors = || shadow.errors.iter().flatten();
        Ok(Score {
            missed: self.actual() - errors().count(),
            error_minutes: errors().map(|error| error.unsigned_abs()).sum(),
            not_taken: self.wishes(&shadow, &production).len(),
        })
    }

    /// In order of time.
    pub fn misses(&self, assumptions: &Assumptions) -> Result<Vec<Miss>, String> {
        let production = self.production(assumptions);
        let (trace, journal, shadow) =
            self.design.policy().shadow(&self.workload, assumptions, &production)?;
        let mut design = self.design.clone();
        design.assumptions = *assumptions;
        let outcome = design.outcome(self.workload.clone(), trace, journal, Summary::default());
        let teller = Teller {
            outcome: &outcome,
            shadow: &shadow,
            production: &production,
            history: &self.history,
            clock: design.load.clock(),
            interval: self.interval(),
        };
        let actions: Vec<&Action> = self.history.within(self.run).collect();
        let unmatched = (0..actions.len()).filter(|index| shadow.errors[*index].is_none());
        let mut misses: Vec<Miss> = unmatched.map(|index| teller.of_action(index, actions[index])).collect();
        misses
            .extend(self.wishes(&shadow, &production).into_iter().map(|wish| teller.of_wish(wish, &actions)));
        let held = self
            .history
            .actions
            .iter()
            .filter(|action| action.origin == Origin::HeldBack && self.run.contains(action.at));
        misses.extend(held.map(|action| Miss {
            kind: Kind::Uncounted,
            time: action.at,
            from: action.from,
            to: action.to,
            saw: teller.decision((action.at - self.run.start) as usize).unwrap_or_default(),
            cause: "Production held a scale-in back, to avoid flapping.".to_owned(),
        }));
        misses.sort_by_key(|miss| miss.time);
        Ok(misses)
    }
}

/// The model's wish to make the same move, shortly before production did.
fn wish_behind<'a>(shadow: &'a Shadow, action: &RealAction) -> Option<&'a Wish> {
    let earlier =
        &shadow.not_taken[..shadow.not_taken.partition_point(|wish| wish.minutes.start <= action.at)];
    let near = earlier.last().filter(|wish| action.at < wish.minutes.end + NEAR_MINUTES);
    near.filter(|wish| wish.from == action.from && (wish.to > wish.from) == (action.to > action.from))
}

/// Puts misses into words.
struct Teller<'a> {
    outcome: &'a Outcome,
    shadow: &'a Shadow,
    production: &'a Production,
    history: &'a History,
    clock: Zone,
    /// In minutes, of the recording.
    interval: i64,
}

const OTHER_POLICY: &str =
    "The policy has been edited since: the log shows other sizes or thresholds in force.";

impl Teller<'_> {
    /// What the model wanted or refused in minute `t`.
    fn decision(&self, t: usize) -> Option<String> {
        let events = &self.outcome.trace.events;
        let earlier = &events[..events.partition_point(|event| event.at <= t)];
        let index =
            (earlier.len().saturating_sub(50)..earlier.len()).rfind(|index| t < events[*index].until)?;
        Some(self.outcome.describe(index, &self.clock).0)
    }

    fn saw(&self, t: usize, readings: &[Reading]) -> String {
        let watched = self.outcome.policy.watched();
        let told = self.shadow.windows.iter().zip(readings).take(6).filter_map(|(window, reading)| {
            let metric = watched
                .iter()
                .find(|metric| metric.key.same(&self.outcome.workload.tracks[window.track].key))?;
            let value = if let Reading::Value(value) = reading {
                metric.amount(*value)
            } else {
                "no data".to_owned()
            };
            Some(format!("{value} for {} over {}", metric.label, words::minutes(window.length as i64)))
        });
        let told = words::all(told);
        let seen = (!told.is_empty()).then(|| format!("The rules saw {told}."));
        seen.into_iter().chain(self.decision(t)).collect::<Vec<_>>().join(" ")
    }

    fn has_gap(&self, readings: &[Reading]) -> bool {
        readings.iter().any(|reading| !matches!(reading, Reading::Value(_)))
    }

    fn of_action(&self, index: usize, action: &Action) -> Miss {
        let real = self.production.actions[index];
        let readings = self.shadow.readings.get(index).map_or(&[][..], Vec::as_slice);
        let wish = wish_behind(self.shadow, &real);
        let cause = match (real.origin, wish) {
            (Origin::ByHand, _) => "It was made by hand, or through the API.".to_owned(),
            (Origin::Failed, _) => "The action failed, so the size stayed.".to_owned(),
            (Origin::Unlogged, _) => "The size changed without an entry, some time between two actions. That is a change by hand, or a part that the log lacks.".to_owned(),
            _ if action.under_other_policy => OTHER_POLICY.to_owned(),
            _ if action.at <= self.history.covers.0 => "The log is cut here, so what came just before is unknown.".to_owned(),
            _ if self.has_gap(readings) => "The metrics have a gap there, or have only just begun.".to_owned(),
            (_, Some(wish)) if wish.to != real.to => format!("The model would have gone to {}. The step may have been edited since.", wish.to),
            _ if self.interval > crate::sim::shadow::TOLERANCE as i64 => format!("The metrics come only every {}, which is too coarse to time it to the minute.", words::minutes(self.interval)),
            (_, Some(wish)) => format!("The model would have done it {} sooner. The real lag may be longer.", words::minutes((real.at - wish.minutes.start) as i64)),
            (_, None) if self.history.has_decisions => "No rule of the model asked for it then. The lag, or a rule, may differ in production.".to_owned(),
            (_, None) => "No rule asked for it then. It may be a change by hand, or the lag may differ.".to_owned(),
        };
        let kind = if is_counted(real.origin) { Kind::Unexplained } else { Kind::Uncounted };
        Miss { kind, time: action.at, from: real.from, to: real.to, saw: self.saw(real.at, readings), cause }
    }

    fn of_wish(&self, wish: &Wish, actions: &[&Action]) -> Miss {
        let t = wish.minutes.start;
        let next =
            self.production.actions.iter().position(|action| action.at + crate::sim::shadow::TOLERANCE >= t);
        let near = next.filter(|index| self.production.actions[*index].at < wish.minutes.end + NEAR_MINUTES);
        let was_by_hand = |index: usize| matches!(actions[index].origin, Origin::ByHand | Origin::Unlogged);
        let cause = match near.map(|index| &self.production.actions[index]) {
            Some(action) if action.origin == Origin::Failed => {
                "Production tried it, and the action failed.".to_owned()
            }
            _ if next.is_some_and(|index| actions[index].under_other_policy) => OTHER_POLICY.to_owned(),
            _ if self.history.blind.iter().any(|(from, to)| (*from..*to).contains(&self.outcome.time(t))) => {
                "The log may not cover this time, and does not show the size.".to_owned()
            }
            _ if self.has_gap(&wish.readings) => {
                "The metrics have a gap there, which production may not have had.".to_owned()
            }
            _ if next.unwrap_or(actions.len()).checked_sub(1).is_some_and(was_by_hand) => {
                "It follows a change by hand, which may have started a cooldown.".to_owned()
            }
            Some(action) => format!(
                "Production went to {}, {} later.",
                action.to,
                words::minutes(action.at.saturating_sub(t) as i64)
            ),
            None => "Production stayed as it was. It may have seen other values than the recording has."
                .to_owned(),
        };
        Miss {
            kind: Kind::NotTaken,
            time: self.outcome.time(t),
            from: wish.from,
            to: wish.to,
            saw: self.saw(t, &wish.readings),
            cause,
        }
    }
}
