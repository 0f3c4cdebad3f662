//! One alarm during a run: its windows, its streak of breaches, its state, and what it asks for.

use super::Reason;
use crate::alibaba::{Alarm, Condition, Group, Join, Rule, RuleKind};
use crate::finding::Id;
use crate::numbers::tidy;
use crate::sim::comparison::Operator;
use crate::sim::{
    Aggregation, Assumptions, Direction, Event, Gauges, Log, Moment, Reading, Statistic, StepRounding,
    WindowSpec, minutes_of,
};
use crate::time::Span;
use crate::workload::Workload;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum State {
    Ok,
    Alarm,
    InsufficientData,
}

#[derive(Clone, Copy)]
pub struct Proposal<'a> {
    pub to: i64,
    pub rule: &'a Rule,
    pub step: Option<usize>,
}

pub struct Watcher<'a> {
    pub by: (Id, Id),
    pub direction: Direction,
    pub enabled: bool,
    pub state: State,
    pub history: Vec<(usize, State)>,
    /// Whether it is in alarm and has not had its attempt for this period.
    pub asks: bool,
    pub effective: bool,
    /// The first condition's value in the last period.
    pub value: f64,
    /// For each condition: its window, and the comparison.
    tests: Box<[(usize, Operator, f64)]>,
    /// Whether the conditions hold on the latest readings.
    breach: bool,
    needs_all: bool,
    rules: Vec<&'a Rule>,
    period: usize,
    /// A 15-second period is judged four times on its minute's value.
    looks: i64,
    next_look: usize,
    streak: i64,
    count: i64,
    /// The minutes at which `effective` flips, the earliest last.
    flips: Vec<usize>,
    next_flip: usize,
    /// Whether its rules ask for the same whatever the metric's value.
    only_simple: bool,
    /// The size at which it was last refused, if only another size or a schedule can end that refusal.
    pub rests_at: Option<i64>,
    last_refusal: usize,
    run_ends: usize,
}

impl Condition {
    /// Its latest period, as a window of one grain.
    pub fn window(
        &self,
        alarm: &Alarm,
        workload: &Workload,
        assumptions: &Assumptions,
    ) -> Option<WindowSpec> {
        let (track, period) = (workload.track_of(&alarm.watched(self).key)?, minutes_of(self.period).max(1));
        let (statistic, aggregation) = (Statistic::Average, Aggregation::Last);
        Some(WindowSpec {
            track,
            grain: period,
            statistic,
            per_instance: false,
            length: period,
            aggregation,
            lag: assumptions.lag(),
        })
    }
}

impl<'a> Watcher<'a> {
    pub fn new(
        group: &'a Group,
        alarm: &Alarm,
        workload: &Workload,
        assumptions: &Assumptions,
        windows: &mut Vec<WindowSpec>,
    ) -> Result<Self, String> {
        let test = |condition: &Condition| {
            let window = condition.window(alarm, workload, assumptions)?.share(windows);
            Some((window, condition.comparison.operator(), condition.threshold))
        };
        let tests = alarm
            .conditions
            .iter()
            .map(test)
            .collect::<Option<Box<[_]>>>()
            .ok_or("The load has no series for a task's metric.")?;
        let spans = alarm.effective.parse().map_err(|error| error.to_string())?.spans(workload.span);
        let edges = spans
            .iter()
            .flat_map(|Span { start, end }| [start, end])
            .map(|at| (at - workload.span.start) as usize);
        let (period, direction) = (minutes_of(alarm.period()).max(1), group.direction_of(alarm));
        let first_close = (-workload.span.start).rem_euclid(period as i64) as usize;
        let mut flips: Vec<usize> = edges.rev().collect();
        let enabled = alarm.enabled && !tests.is_empty();
        let generated = group.rule(alarm.id).is_some();
        Ok(Self {
            by: (alarm.id, if generated { 1 + Id::from(direction == Direction::In) } else { 0 }),
            direction,
            enabled,
            state: State::InsufficientData,
            history: vec![(0, State::InsufficientData)],
            asks: false,
            effective: false,
            value: f64::NAN,
            tests,
            breach: false,
            needs_all: alarm.join == Join::All,
            rules: alarm.rules.iter().filter_map(|rule| group.resolve(rule)).collect(),
            period,
            looks: (60 / alarm.period().max(1)).max(1),
            next_look: if enabled { first_close + assumptions.lag() } else { usize::MAX },
            streak: 0,
            count: alarm.count.max(1),
            next_flip: flips.pop().unwrap_or(usize::MAX),
            flips,
            only_simple: group.rules_of(alarm).all(|rule| rule.simple().is_some()),
            rests_at: None,
            last_refusal: usize::MAX,
            run_ends: workload.minutes(),
        })
    }

    /// Takes in the minute, judges a period if one has closed, and says whether it wants to act.
    #[inline(always)]
    pub fn observe(&mut self, now: &Moment) -> bool {
        if now.t == self.next_flip {
            (self.next_flip, self.effective) = (self.flips.pop().unwrap_or(usize::MAX), !self.effective);
            self.rests_at = None;
        }
        let (mut breached, mut unknown, mut first) = (0, 0, f64::NAN);
        let mut index = self.tests.len();
        while index > 0 {
            index -= 1;
            let (window, operator, threshold) = self.tests[index];
            first = if let Reading::Value(value) = now.readings[window] { value } else { f64::NAN };
            breached += usize::from(operator.holds(first, threshold));
            unknown += usize::from(first.is_nan());
        }
        self.breach = if self.needs_all { breached == self.tests.len() } else { breached > 0 };
        if now.t == self.next_look {
            self.next_look += self.period;
            self.value = first;
            self.streak = if self.breach { self.streak + self.looks } else { 0 };
            let state = match self.breach {
                true if self.streak >= self.count => State::Alarm,
                false if unknown > 0 => State::InsufficientData,
                _ => State::Ok,
            };
            if state as u8 != self.state as u8 {
                self.history.push((now.t, state));
                self.rests_at = None;
            }
            (self.state, self.asks) = (state, matches!(state, State::Alarm));
        }
        self.asks
    }

    /// The largest result of its rules, before the bounds. Steps and targets count from the warm instances.
    pub fn propose(
        &self,
        size: i64,
        warming: i64,
        assumptions: &Assumptions,
    ) -> Result<Proposal<'a>, Reason> {
        let (_, operator, threshold) = &self.tests[0];
        let mut best = Err(Reason::NoRule);
        for &rule in &self.rules {
            let (result, step): (&dyn Fn(i64) -> i64, _) = match &rule.kind {
                RuleKind::Simple(it) => (&|_| it.adjustment.apply(it.value, it.least, size, true), None),
                RuleKind::Tracking(it) => {
                    (&|from| tidy(from as f64 * self.value / it.target).ceil().clamp(0.0, 1e9) as i64, None)
                }
                RuleKind::Steps(it) => {
                    let Some(step) = it.step_for(self.value - threshold, operator.side() == Direction::Out)
                    else {
                        best = best.or(Err(Reason::NoStep { value: self.value }));
                        continue;
                    };
                    let to_nearest = assumptions.step_rounding == StepRounding::Nearest;
                    (
                        &move |from| it.adjustment.apply(it.steps[step].value, it.least, from, to_nearest),
                        Some(step),
                    )
                }
                RuleKind::Kept(_) => continue,
            };
            let plain = result(size);
            let to = if plain > size && warming > 0 { result(size - warming).max(size) } else { plain };
            if to == size {
                best = best.or(Err(if plain == size {
                    Reason::NoChange
                } else {
                    Reason::WarmingUp { warming }
                }));
            } else if !best.is_ok_and(|best: Proposal| best.to >= to) {
                best = Ok(Proposal { to, rule, step });
            }
        }
        best
    }

    /// The first minute at which it could do something new, while no reading meets a threshold.
    pub fn sleep(&self, size: i64, gauges: &mut Gauges) -> usize {
        for &(window, _, threshold) in &*self.tests {
            gauges.wake_at(window, threshold);
        }
        let until = match (self.state, self.breach) {
            _ if self.asks => 0,
            (State::Ok, false) => usize::MAX,
            (State::Ok, true) => {
                let quiet_looks = ((self.count - self.streak - 1) / self.looks).min(1 << 16) as usize;
                self.next_look + quiet_looks * self.period
            }
            (State::Alarm, true) if self.rests_at == Some(size) => usize::MAX,
            _ => self.next_look,
        };
        until.min(self.next_flip)
    }

    /// Counts the periods that closed while it slept, each with the same verdict and the same refusal.
    pub fn wake(&mut self, t: usize, log: &mut Log<Reason>) {
        if self.next_look >= t {
            return;
        }
        let closed = (t - self.next_look).div_ceil(self.period);
        self.next_look += closed * self.period;
        self.streak = if self.breach { self.streak + closed as i64 * self.looks } else { 0 };
        if self.state == State::Alarm {
            log.prolong(self.last_refusal, self.next_look.min(self.run_ends));
        }
    }

    /// After a busy spell or a cooldown it looks again at once. Otherwise it waits for its next period.
    pub fn refuse(&mut self, now: &Moment, reason: Reason, log: &mut Log<Reason>) {
        let lasts = match reason {
            Reason::AtBound { .. } => self.only_simple,
            _ => matches!(reason, Reason::NotEffective),
        };
        self.rests_at = lasts.then_some(now.size);
        self.asks = matches!(reason, Reason::Busy | Reason::Cooldown { .. });
        let until = if self.asks { now.t + 1 } else { self.next_look.min(self.run_ends) };
        let event =
            Event { at: now.t, until, from: now.size, to: now.size, direction: self.direction, by: self.by };
        log.record(&mut self.last_refusal, event, reason);
    }
}
