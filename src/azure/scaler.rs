//! One run of Azure's autoscale engine: choose the profile, enforce its bounds, read the rules, and decide.

use super::{Action, Kind, Profile, Rule, Setting, schedule};
use crate::finding::Id;
use crate::load::{Answer, Workload};
use crate::sim::comparison::Operator;
use crate::sim::{
    self, Assumptions, CooldownOwner, Direction, Event, Log, Moment, Reading, Rounding, Run, Scaler, Sizes,
    Window, WindowSpec, minutes_of,
};
use crate::unresolved;
use crate::words::tidy;

/// Why the size changed, or did not. Values are as the rule saw them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Off,
    NoProfile,
    Busy,
    Steady,
    ToBound,
    ToDefault,
    Fired {
        value: f64,
    },
    /// The intended size would have flapped on `blocker`, so a larger one was taken.
    FiredInPart {
        value: f64,
        intended: i64,
        blocker: Id,
        projected: f64,
    },
    MetricMissing,
    Cooldown {
        until: usize,
    },
    AtBound,
    /// The action, after rounding, leaves the size as it is.
    NoChange,
    OtherRule {
        blocker: Id,
        reading: Reading,
    },
    Flapping {
        intended: i64,
        blocker: Id,
        projected: f64,
    },
    OffLadder {
        asked: i64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decision {
    pub to: i64,
    pub direction: Direction,
    pub rule: Id,
    pub reason: Reason,
}

/// When the last activity was decided, and the cooldown of the rule behind it if there was one.
pub type LastAction = Option<(usize, Option<usize>)>;

/// A setting prepared for a load: no text, and no lookups left to do.
pub struct Plan {
    pub(super) profiles: Vec<PlannedProfile>,
    /// Where each span of the schedule ends, and the profile in force during it.
    pub(super) spans: Vec<(usize, Option<usize>)>,
    pub(super) windows: Vec<WindowSpec>,
    on: bool,
    sizes: Sizes,
    assumptions: Assumptions,
}

pub(super) struct PlannedProfile {
    id: Id,
    minimum: i64,
    maximum: i64,
    default: i64,
    pub outs: Vec<PlannedRule>,
    pub ins: Vec<PlannedRule>,
}

pub(super) struct PlannedRule {
    pub id: Id,
    pub window: usize,
    divided: bool,
    operator: Operator,
    threshold: f64,
    action: Action,
    value: i64,
    pub cooldown: usize,
}

pub fn simulate(
    setting: &Setting,
    workload: &Workload,
    assumptions: &Assumptions,
    initial: Option<i64>,
) -> Result<Run<Reason>, String> {
    let plan = Plan::new(setting, workload, assumptions)?;
    let first = plan.profile_at(0).or(plan.profiles.first());
    let by_default = first.map_or(1, |profile| profile.default.clamp(profile.minimum, profile.maximum));
    let declared = setting.target.capacity.filter(|_| !setting.is_on());
    let size =
        setting.manual.or(initial).unwrap_or_else(|| plan.sizes.at_least(declared.unwrap_or(by_default)));
    sim::require_sizes("the start", 0, 0, &[size])?;
    if !plan.sizes.allows(size) {
        return Err(format!("A namespace cannot start at {size} units: that size is not on its ladder."));
    }
    let mut engine = Engine {
        windows: plan.windows.iter().map(|spec| Window::new(*spec, workload, 0)).collect(),
        readings: vec![Reading::Waiting; plan.windows.len()],
        plan: &plan,
        span: 0,
        last_action: None,
        last_event: usize::MAX,
    };
    Ok(sim::run(&mut engine, workload, size, assumptions.delay()))
}

struct Engine<'a> {
    plan: &'a Plan,
    windows: Vec<Window>,
    readings: Vec<Reading>,
    span: usize,
    last_action: LastAction,
    last_event: usize,
}

impl Scaler for Engine<'_> {
    type Reason = Reason;

    #[inline(always)]
    fn step(&mut self, now: &Moment, log: &mut Log<Reason>) -> Option<i64> {
        for (window, reading) in self.windows.iter_mut().zip(&mut self.readings) {
            *reading = window.advance(now.t, now.past);
        }
        if now.t == self.plan.spans[self.span].0 {
            self.span += 1;
        }
        let profile = &self.plan.profiles[self.plan.spans[self.span].1?];
        let Decision { to, direction, rule, reason } =
            self.plan.decide(profile, &self.readings, now, self.last_action);
        if matches!(reason, Reason::Off | Reason::Busy | Reason::Steady) {
            return None;
        }
        let event =
            Event { at: now.t, until: now.t + 1, from: now.size, to, direction, by: (profile.id, rule) };
        log.record(&mut self.last_event, event, reason);
        if to == now.size {
            return None;
        }
        self.last_action = Some((now.t, profile.cooldown_of(rule)));
        Some(to)
    }
}

impl Plan {
    pub fn new(setting: &Setting, workload: &Workload, assumptions: &Assumptions) -> Result<Self, String> {
        unresolved::require_none(&setting.unresolved)?;
        setting.require_schedule()?;
        let mut windows = Vec::new();
        let mut plan_rule = |rule: &Rule| {
            let track =
                workload.track_of(&rule.key()).ok_or("The load has no series for a rule's metric.")?;
            let has_instances = setting.target.kind != Kind::ServiceBus;
            let spec = WindowSpec {
                track,
                grain: minutes_of(rule.grain).max(1),
                statistic: rule.statistic,
                per_instance: has_instances && matches!(workload.tracks[track].answer, Answer::Shared { .. }),
                length: minutes_of(rule.window),
                aggregation: rule.aggregation,
                lag: assumptions.lag(),
            };
            let window = windows.iter().position(|other| *other == spec).unwrap_or_else(|| {
                windows.push(spec);
                windows.len() - 1
            });
            let Rule { id, divided, operator, threshold, action, value, .. } = *rule;
            let (value, cooldown) = (value.clamp(0, 1_000_000), minutes_of(rule.cooldown));
            Ok::<_, String>(PlannedRule { id, window, divided, operator, threshold, action, value, cooldown })
        };
        let mut profiles = Vec::new();
        for profile in &setting.profiles {
            let Profile { id, minimum, maximum, default, .. } = *profile;
            sim::require_sizes(&profile.title(), minimum, maximum, &[default])?;
            let mut going = |way| profile.rules_going(way).map(&mut plan_rule).collect::<Result<Vec<_>, _>>();
            profiles.push(PlannedProfile {
                id,
                minimum,
                maximum,
                default,
                outs: going(Direction::Out)?,
                ins: going(Direction::In)?,
            });
        }
        if windows.len() > crate::limits::ITEMS {
            return Err(format!("A run can hold at most {} different windows.", crate::limits::ITEMS));
        }
        let spans = schedule::resolve(setting, workload.span).into_iter();
        let spans = spans.map(|(span, index)| ((span.end - workload.span.start) as usize, index)).collect();
        Ok(Self {
            profiles,
            spans,
            windows,
            on: setting.is_on(),
            sizes: setting.target.sizes(),
            assumptions: *assumptions,
        })
    }

    pub(super) fn index_at(&self, t: usize) -> Option<usize> {
        self.spans.iter().find(|(end, _)| t < *end)?.1
    }

    fn profile_at(&self, t: usize) -> Option<&PlannedProfile> {
        self.index_at(t).map(|index| &self.profiles[index])
    }

    #[inline(always)]
    pub(super) fn decide(
        &self,
        profile: &PlannedProfile,
        readings: &[Reading],
        now: &Moment,
        last: LastAction,
    ) -> Decision {
        let stay = |reason| Decision { to: now.size, direction: Direction::None, rule: 0, reason };
        if !self.on || now.busy {
            return stay(if self.on { Reason::Busy } else { Reason::Off });
        }
        let case = Case { plan: self, profile, readings, t: now.t, size: now.size, last };
        if now.size < profile.minimum || now.size > profile.maximum {
            return case.go(now.size, 0, Reason::ToBound);
        }
        // One pass settles the usual minute, in which no rule is true and no data is missing.
        let (mut any_out, mut any_in, mut missing) = (false, false, None);
        for rule in &profile.outs {
            any_out |= rule.is_true(readings, now.size, &mut missing);
        }
        for rule in &profile.ins {
            any_in |= rule.is_true(readings, now.size, &mut missing);
        }
        match missing {
            Some(rule) if now.size < profile.default.min(profile.maximum) => {
                case.go(profile.default, rule, Reason::ToDefault)
            }
            _ if any_out => case.scale_out(),
            Some(rule) => Decision { rule, ..stay(Reason::MetricMissing) },
            None if any_in => case.scale_in(),
            None => stay(Reason::Steady),
        }
    }
}

impl PlannedProfile {
    pub(super) fn cooldown_of(&self, rule: Id) -> Option<usize> {
        self.outs.iter().chain(&self.ins).find(|it| it.id == rule).map(|rule| rule.cooldown)
    }
}

impl PlannedRule {
    #[inline(always)]
    pub(super) fn read(&self, readings: &[Reading], size: i64) -> Reading {
        match readings[self.window] {
            Reading::Value(value) if self.divided => Reading::Value(value / size.max(1) as f64),
            reading => reading,
        }
    }

    #[inline(always)]
    fn value_if_true(&self, readings: &[Reading], size: i64) -> Option<f64> {
        match self.read(readings, size) {
            Reading::Value(value) if self.operator.holds(value, self.threshold) => Some(value),
            _ => None,
        }
    }

    #[inline(always)]
    fn is_true(&self, readings: &[Reading], size: i64, missing: &mut Option<Id>) -> bool {
        if matches!(readings[self.window], Reading::Missing) {
            *missing = Some(self.id);
        }
        self.value_if_true(readings, size).is_some()
    }
}

/// One minute's facts, once some rule is true.
struct Case<'a> {
    plan: &'a Plan,
    profile: &'a PlannedProfile,
    readings: &'a [Reading],
    t: usize,
    size: i64,
    last: LastAction,
}

impl Case<'_> {
    /// Any true rule that has cooled down will do, and the largest result wins.
    #[inline(always)]
    fn scale_out(&self) -> Decision {
        let mut best: Option<(i64, Id, f64)> = None;
        let mut soonest = (usize::MAX, 0);
        for rule in &self.profile.outs {
            let Some(value) = rule.value_if_true(self.readings, self.size) else { continue };
            if self.size == self.profile.maximum {
                return self.hold(Direction::Out, rule.id, Reason::AtBound);
            }
            match (self.ready_at(rule), self.result(rule, 1)) {
                (until, _) if until > self.t => soonest = soonest.min((until, rule.id)),
                (_, to) if best.is_none_or(|(most, ..)| to > most) => best = Some((to, rule.id, value)),
                _ => {}
            }
        }
        match best {
            Some((to, rule, value)) if to > self.size => self.go(to, rule, Reason::Fired { value }),
            Some((_, rule, _)) if soonest.0 == usize::MAX => {
                self.hold(Direction::Out, rule, Reason::NoChange)
            }
            _ => self.hold(Direction::Out, soonest.1, Reason::Cooldown { until: soonest.0 }),
        }
    }

    /// Every rule must be true and have cooled down, and again the largest result wins.
    #[inline(always)]
    fn scale_in(&self) -> Decision {
        let (mut asking, mut blocking) = (None, None);
        for rule in &self.profile.ins {
            match rule.value_if_true(self.readings, self.size) {
                Some(_) => asking = asking.or(Some(rule.id)),
                None => blocking = blocking.or(Some(rule)),
            }
        }
        let hold = |rule, reason| self.hold(Direction::In, rule, reason);
        if self.size == self.profile.minimum {
            // Resting at the minimum is no refusal worth listing until every rule asks for less.
            return hold(
                asking.unwrap_or(0),
                if blocking.is_some() { Reason::Steady } else { Reason::AtBound },
            );
        }
        if let Some(blocker) = blocking {
            let reading = blocker.read(self.readings, self.size);
            return hold(asking.unwrap_or(0), Reason::OtherRule { blocker: blocker.id, reading });
        }
        let (mut latest, mut winner) = ((0, 0), (i64::MIN, &self.profile.ins[0]));
        for rule in &self.profile.ins {
            latest = latest.max((self.ready_at(rule), rule.id));
            winner = Some((self.result(rule, -1), rule)).filter(|(to, _)| *to > winner.0).unwrap_or(winner);
        }
        let (intended, rule) = (winner.0.max(self.profile.minimum), winner.1);
        if latest.0 > self.t {
            hold(latest.1, Reason::Cooldown { until: latest.0 })
        } else if intended >= self.size {
            hold(rule.id, Reason::NoChange)
        } else {
            self.avoid_flapping(rule, intended)
        }
    }

    fn avoid_flapping(&self, rule: &PlannedRule, intended: i64) -> Decision {
        let value = rule.value_if_true(self.readings, self.size).unwrap_or(f64::NAN);
        let Some((blocker, projected)) = self.would_scale_out_at(intended) else {
            return self.go(intended, rule.id, Reason::Fired { value });
        };
        let sizes = self.plan.sizes;
        let mut to = sizes.above(intended);
        // If even the smallest step would flap, so would every larger one.
        if self.would_scale_out_at(sizes.below(self.size)).is_none() {
            while to < self.size {
                if self.would_scale_out_at(to).is_none() {
                    return self.go(to, rule.id, Reason::FiredInPart { value, intended, blocker, projected });
                }
                to = sizes.above(to);
            }
        }
        self.hold(Direction::In, rule.id, Reason::Flapping { intended, blocker, projected })
    }

    fn would_scale_out_at(&self, smaller: i64) -> Option<(Id, f64)> {
        self.profile.outs.iter().find_map(|rule| {
            let Reading::Value(value) = rule.read(self.readings, self.size) else { return None };
            let projected = tidy(value * self.size as f64 / smaller.max(1) as f64);
            rule.operator.holds(projected, rule.threshold).then_some((rule.id, projected))
        })
    }

    #[inline(always)]
    fn ready_at(&self, rule: &PlannedRule) -> usize {
        match (self.last, self.plan.assumptions.cooldown_owner) {
            (None, _) => 0,
            (Some((at, Some(its_cooldown))), CooldownOwner::LastFired) => at + its_cooldown,
            (Some((at, _)), _) => at + rule.cooldown,
        }
    }

    fn result(&self, rule: &PlannedRule, sign: i64) -> i64 {
        action_result(
            rule.action,
            rule.value,
            sign,
            self.size,
            self.plan.sizes,
            self.plan.assumptions.percent_rounding,
        )
    }

    #[inline(always)]
    fn hold(&self, direction: Direction, rule: Id, reason: Reason) -> Decision {
        Decision { to: self.size, direction, rule, reason }
    }

    fn go(&self, wanted: i64, rule: Id, reason: Reason) -> Decision {
        let to = wanted.clamp(self.profile.minimum, self.profile.maximum);
        let direction = Direction::of_change(to - self.size);
        if self.plan.sizes.allows(to) {
            Decision { to, direction, rule, reason }
        } else {
            self.hold(direction, rule, Reason::OffLadder { asked: to })
        }
    }
}

/// The size that an action asks for from `size`, before the bounds. `sign` is 1 for out and −1 for in.
pub fn action_result(
    action: Action,
    value: i64,
    sign: i64,
    size: i64,
    sizes: Sizes,
    rounding: Rounding,
) -> i64 {
    match action {
        Action::ChangeCount => size + sign * value,
        Action::ExactCount => value,
        Action::NextSize if sign > 0 => sizes.above(size),
        Action::NextSize => sizes.below(size),
        Action::Percent => {
            let towards = match rounding {
                Rounding::Up => 99,
                Rounding::Nearest => 50,
                Rounding::Down => 0,
            };
            (size * (100 + sign * value) + towards).div_euclid(100)
        }
    }
}

#[cfg(test)]
mod reference;
#[cfg(test)]
mod tests;
