//! One run of Azure's autoscale engine: choose the profile, enforce its bounds, read the rules, and decide.

mod rules;

use rules::Case;
pub use rules::action_result;

use super::{Action, Kind, Profile, Rule, Setting, schedule};
use crate::finding::{Id, unresolved};
use crate::sim::comparison::Operator;
use crate::sim::shadow::{Production, RealAction, Shadow, Shadowing};
use crate::sim::{
    self, Assumptions, Direction, Event, Gauges, Log, Moment, Reading, Run, Scaler, Sizes, WindowSpec,
    minutes_of,
};
use crate::workload::Workload;

/// Why the size changed, or did not. Values are as the rule saw them.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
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
    Ok(sim::run(&mut Engine::new(&plan), &plan.windows, workload, size, assumptions.delay()))
}

pub fn shadow(
    setting: &Setting,
    workload: &Workload,
    assumptions: &Assumptions,
    production: &Production,
) -> Result<(Run<Reason>, Shadow), String> {
    let plan = Plan::new(setting, workload, assumptions)?;
    Ok(sim::shadow::shadow(&mut Engine::new(&plan), &plan.windows, workload, production))
}

struct Engine<'a> {
    plan: &'a Plan,
    spans: std::slice::Iter<'a, (usize, Option<usize>)>,
    span_end: usize,
    profile: Option<&'a PlannedProfile>,
    /// Until this minute the last decision stands, for as long as the rules' verdicts stay the same.
    settled_until: usize,
    last_action: LastAction,
    last_event: usize,
}

impl<'a> Engine<'a> {
    fn new(plan: &'a Plan) -> Self {
        let spans = plan.spans.iter();
        Self {
            plan,
            spans,
            span_end: 0,
            profile: None,
            settled_until: 0,
            last_action: None,
            last_event: usize::MAX,
        }
    }
}

impl Shadowing for Engine<'_> {
    type Memory = LastAction;

    fn memory(&self) -> LastAction {
        self.last_action
    }

    fn recall(&mut self, memory: LastAction) {
        self.last_action = memory;
    }

    fn follow(&mut self, action: &RealAction, own: Option<(usize, LastAction)>) {
        self.last_action = Some((action.at, own.and_then(|(_, memory)| memory?.1)));
    }
}

impl Scaler for Engine<'_> {
    type Reason = Reason;

    fn step(&mut self, now: &Moment, log: &mut Log<Reason>) -> Option<i64> {
        if now.t == self.span_end
            && let Some((end, index)) = self.spans.next()
        {
            (self.span_end, self.profile) = (*end, index.map(|index| &self.plan.profiles[index]));
        }
        let Some(profile) = self.profile else {
            (self.settled_until, self.last_event) = (usize::MAX, usize::MAX);
            return None;
        };
        let Decision { to, direction, rule, reason } = self.plan.decide(profile, now, self.last_action);
        self.settled_until = match reason {
            Reason::Off
            | Reason::Steady
            | Reason::AtBound
            | Reason::OtherRule { .. }
            | Reason::MetricMissing => usize::MAX,
            Reason::Cooldown { until } => until,
            _ => 0,
        };
        if matches!(reason, Reason::Off | Reason::Busy | Reason::Steady) {
            self.last_event = usize::MAX;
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

    fn sleep(&self, size: i64, gauges: &mut Gauges) -> usize {
        let Some(profile) = self.profile else { return self.span_end };
        for rules in [&profile.outs, &profile.ins] {
            for rule in rules.as_slice() {
                gauges.wake_at(
                    rule.window,
                    rule.threshold * if rule.divided { size.max(1) as f64 } else { 1.0 },
                );
            }
        }
        self.settled_until.min(self.span_end)
    }

    fn wake(&mut self, t: usize, log: &mut Log<Reason>) {
        log.prolong(self.last_event, t);
    }
}

impl Plan {
    pub fn new(setting: &Setting, workload: &Workload, assumptions: &Assumptions) -> Result<Self, String> {
        if setting.manual.is_some() {
            // Its conditions are out of sight and do nothing, so no fault of theirs may stop the run.
            let (sizes, assumptions) = (setting.target.sizes(), *assumptions);
            return Ok(Self {
                profiles: Vec::new(),
                spans: vec![(workload.minutes(), None)],
                windows: Vec::new(),
                on: false,
                sizes,
                assumptions,
            });
        }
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
                per_instance: has_instances && workload.tracks[track].is_per_unit(),
                length: minutes_of(rule.window),
                aggregation: rule.aggregation,
                lag: assumptions.lag(),
            };
            let window = spec.share(&mut windows);
            let Rule { id, operator, threshold, action, value, .. } = *rule;
            let divided = rule.is_per_instance(assumptions);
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
        sim::require_windows(windows.iter().map(|window| window.length))?;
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

    pub(super) fn decide(&self, profile: &PlannedProfile, now: &Moment, last: LastAction) -> Decision {
        let readings = now.readings;
        let stay = |reason| Decision { to: now.size, direction: Direction::None, rule: 0, reason };
        if !self.on || now.busy {
            return stay(if self.on { Reason::Busy } else { Reason::Off });
        }
        let case = Case { plan: self, profile, readings, t: now.t, size: now.size, last };
        if now.size < profile.minimum || now.size > profile.maximum {
            return case.go(now.size, 0, Reason::ToBound);
        }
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
        self.outs.iter().chain(&self.ins).find(|own| own.id == rule).map(|rule| rule.cooldown)
    }
}

impl PlannedRule {
    pub(super) fn read(&self, readings: &[Reading], size: i64) -> Reading {
        match readings[self.window] {
            Reading::Value(value) if self.divided => Reading::Value(value / size.max(1) as f64),
            reading => reading,
        }
    }

    fn value_if_true(&self, readings: &[Reading], size: i64) -> Option<f64> {
        match self.read(readings, size) {
            Reading::Value(value) if self.operator.holds(value, self.threshold) => Some(value),
            _ => None,
        }
    }

    fn is_true(&self, readings: &[Reading], size: i64, missing: &mut Option<Id>) -> bool {
        if matches!(readings[self.window], Reading::Missing) {
            *missing = Some(self.id);
        }
        self.value_if_true(readings, size).is_some()
    }
}

#[cfg(test)]
mod reference;
#[cfg(test)]
mod tests;
