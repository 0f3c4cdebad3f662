//! Alibaba's engine: scheduled tasks go first and pass through cooldowns, then each alarm that is due asks.

mod alarm;

use std::ops::Range;

pub use alarm::State;
use alarm::{Proposal, Watcher};

use super::{Group, RuleKind, TaskAction};
use crate::finding::Id;
use crate::sim::shadow::{Production, RealAction, Shadow, Shadowing};
use crate::sim::{
    self, Assumptions, Direction, Event, Gauges, GroupCooldown, Log, Moment, Quorum, Run, Scaler, minutes_of,
};
use crate::time::{DAY, Span};
use crate::workload::Workload;

/// Why the size changed, or why a task that asked was refused.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Reason {
    Fired {
        rule: Id,
        value: f64,
        step: Option<usize>,
    },
    Scheduled,
    /// A scheduled task changed the bounds, and the size was already within them.
    BoundsSet,
    ToBound,
    NotEffective,
    Busy,
    Cooldown {
        until: usize,
    },
    AtBound {
        bound: i64,
    },
    /// Instances that are still warming up already cover what the rule asks for.
    WarmingUp {
        warming: i64,
    },
    NoStep {
        value: f64,
    },
    NoChange,
    NoRule,
    /// `other` is an index among all of the group's alarms.
    Quorum {
        other: usize,
    },
    OutInAlarm {
        other: usize,
    },
    /// A scheduled task stayed refused through its retry window.
    Expired,
    /// Another task was due in the same minute and was created later. `others` lost to it in the same way.
    Superseded {
        others: usize,
    },
    Rejected(Rejection),
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Rejection {
    NeedsDesired,
    DesiredIsOff,
    OutOfOrder,
}

/// What a run leaves besides its events.
#[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Journal {
    pub reasons: Vec<Reason>,
    /// For each of the group's alarms, the minutes at which its state changed.
    pub states: Vec<Vec<(usize, State)>>,
    pub cooldowns: Vec<Range<usize>>,
    pub warm_ups: Vec<Range<usize>>,
    /// From each minute on, the minimum and the maximum.
    pub bounds: Vec<(usize, i64, i64)>,
}

impl Journal {
    /// Hands its reasons and states over in parts, and returns the rest.
    pub fn in_pieces(self, size: usize, send: &mut dyn FnMut(Self)) -> Self {
        self.reasons.chunks(size).for_each(|part| send(Self { reasons: part.to_vec(), ..Self::default() }));
        self.states.into_iter().for_each(|states| send(Self { states: vec![states], ..Self::default() }));
        Self { reasons: Vec::new(), states: Vec::new(), ..self }
    }
}

pub fn simulate(
    group: &Group,
    workload: &Workload,
    assumptions: &Assumptions,
    initial: Option<i64>,
) -> Result<(sim::Trace, Journal), String> {
    let alarms = group.all_alarms(assumptions.scale_in_factor);
    let (mut engine, windows) = prepare(group, &alarms, workload, assumptions, initial)?;
    let size = initial.unwrap_or(group.desired.unwrap_or(0).clamp(engine.minimum, engine.maximum));
    let run = sim::run(&mut engine, &windows, workload, size, assumptions.delay());
    Ok(engine.finish(run))
}

pub fn shadow(
    group: &Group,
    workload: &Workload,
    assumptions: &Assumptions,
    production: &Production,
) -> Result<(sim::Trace, Journal, Shadow), String> {
    let alarms = group.all_alarms(assumptions.scale_in_factor);
    let (mut engine, windows) = prepare(group, &alarms, workload, assumptions, None)?;
    let (run, shadow) = sim::shadow::shadow(&mut engine, &windows, workload, production);
    let (trace, journal) = engine.finish(run);
    Ok((trace, journal, shadow))
}

fn prepare<'a>(
    group: &'a Group,
    alarms: &'a [super::Alarm],
    workload: &Workload,
    assumptions: &'a Assumptions,
    initial: Option<i64>,
) -> Result<(Engine<'a>, Vec<sim::WindowSpec>), String> {
    crate::finding::unresolved::require_none(&group.unresolved)?;
    group.require_schedule()?;
    let sizes: Vec<i64> = group.desired.into_iter().chain(initial).collect();
    sim::require_sizes("the group", group.minimum, group.maximum, &sizes)?;
    sim::require_windows(
        alarms.iter().flat_map(|alarm| &alarm.conditions).map(|condition| minutes_of(condition.period)),
    )?;
    let mut windows = Vec::new();
    let watchers = alarms
        .iter()
        .map(|alarm| Watcher::new(group, alarm, workload, assumptions, &mut windows))
        .collect::<Result<_, _>>()?;
    let mut engine = Engine {
        group,
        assumptions,
        watchers,
        due: Vec::new(),
        next_due: 0,
        minimum: group.minimum,
        maximum: group.maximum,
        cooldown_until: 0,
        warming: Vec::new(),
        journal: Journal::default(),
    };
    // Bounds set by tasks in the weeks before the run still hold when it starts.
    let with_lead_in = Span::new(workload.span.start - 35 * DAY, workload.span.end);
    let mut firings: Vec<(i64, usize)> = Vec::new();
    for (index, task) in group.tasks.iter().enumerate().filter(|(_, task)| task.enabled && group.active) {
        firings.extend(task.firings(with_lead_in).into_iter().map(|at| (at - workload.span.start, index)));
    }
    firings.sort_unstable();
    for (_, task) in firings.iter().filter(|(t, _)| *t < 0) {
        engine.set_bounds(&group.tasks[*task].action).ok();
    }
    engine.due =
        firings.into_iter().rev().filter(|(t, _)| *t >= 0).map(|(t, task)| (t as usize, task)).collect();
    engine.journal.bounds.push((0, engine.minimum, engine.maximum));
    Ok((engine, windows))
}

struct Engine<'a> {
    group: &'a Group,
    assumptions: &'a Assumptions,
    watchers: Box<[Watcher<'a>]>,
    /// Scheduled runs to come, the earliest last: the minute, and the task's index.
    due: Vec<(usize, usize)>,
    next_due: usize,
    minimum: i64,
    maximum: i64,
    cooldown_until: usize,
    /// Batches of new instances: until when they warm up, and how many they are.
    warming: Vec<(usize, i64)>,
    journal: Journal,
}

impl Scaler for Engine<'_> {
    type Reason = Reason;

    fn step(&mut self, now: &Moment, log: &mut Log<Reason>) -> Option<i64> {
        let mut any_asks = false;
        for watcher in &mut *self.watchers {
            any_asks |= watcher.observe(now);
        }
        if !self.group.active {
            return None;
        }
        let mut started = None;
        if now.t >= self.next_due {
            // New bounds may let through what was refused.
            self.watchers.iter_mut().for_each(|watcher| watcher.rests_at = None);
            started = self.run_scheduled(now, log);
            self.next_due = self.due.last().map_or(usize::MAX, |(at, _)| *at);
        }
        if started.is_none() && !now.busy && (now.size < self.minimum || now.size > self.maximum) {
            let to = now.size.clamp(self.minimum, self.maximum);
            started = Some(self.start(now, to, (0, 0), Reason::ToBound, None, log));
        }
        if any_asks { self.run_alarms(now, now.busy || started.is_some(), log).or(started) } else { started }
    }

    fn sleep(&self, size: i64, gauges: &mut Gauges) -> usize {
        let mut until = self.next_due;
        for watcher in &*self.watchers {
            until = until.min(watcher.sleep(size, gauges));
        }
        until
    }

    fn wake(&mut self, t: usize, log: &mut Log<Reason>) {
        for watcher in &mut *self.watchers {
            watcher.wake(t, log);
        }
    }
}

impl Shadowing for Engine<'_> {
    /// The end of the cooldown, and the batches that warm up.
    type Memory = (usize, Vec<(usize, i64)>);

    fn memory(&self) -> Self::Memory {
        (self.cooldown_until, self.warming.clone())
    }

    fn recall(&mut self, memory: Self::Memory) {
        (self.cooldown_until, self.warming) = memory;
    }

    fn follow(&mut self, action: &RealAction, own: Option<(usize, Self::Memory)>) {
        let Some((at, (cooldown_until, warming))) = own else {
            self.cooldown_until = action.serves + minutes_of(self.group.cooldown);
            return;
        };
        // Both count from the end of the activity, which is now production's.
        let moved = |until: usize| action.serves + until.saturating_sub(at + self.assumptions.delay());
        let batch = warming
            .last()
            .filter(|batch| !self.warming.contains(batch))
            .map(|(until, count)| (moved(*until), *count));
        self.cooldown_until = moved(cooldown_until);
        self.warming.retain(|(until, _)| action.at < *until);
        self.warming.extend(batch);
    }
}

impl<'a> Engine<'a> {
    fn finish(self, Run { trace, reasons }: Run<Reason>) -> (sim::Trace, Journal) {
        let states = self.watchers.into_iter().map(|watcher| watcher.history).collect();
        (trace, Journal { reasons, states, ..self.journal })
    }

    fn run_scheduled(&mut self, now: &Moment, log: &mut Log<Reason>) -> Option<i64> {
        while let Some(&(at, index)) = self.due.last().filter(|(at, _)| *at <= now.t) {
            let task = &self.group.tasks[index];
            let expired = now.t > at + (task.retry.clamp(0, 86_400) / 60) as usize;
            let losers = self.due.iter().rev().take_while(|(other, _)| *other == at).count() - 1;
            let superseded = losers > 0;
            if now.busy && !expired && !superseded {
                return None;
            }
            self.due.truncate(self.due.len() - losers.max(1));
            let rule = if let TaskAction::Run(rule) = &task.action { self.group.resolve(rule) } else { None };
            let outcome = match (&task.action, rule.and_then(|rule| rule.simple())) {
                _ if superseded => Err(Reason::Superseded { others: losers - 1 }),
                _ if expired => Err(Reason::Expired),
                (TaskAction::Run(_), None) => Err(Reason::NoRule),
                (_, Some(simple)) => Ok(simple.adjustment.apply(simple.value, simple.least, now.size, true)),
                (action, None) => self
                    .set_bounds(action)
                    .map(|desired| desired.unwrap_or(now.size))
                    .map_err(Reason::Rejected),
            };
            if self
                .journal
                .bounds
                .last()
                .is_none_or(|(_, least, most)| (*least, *most) != (self.minimum, self.maximum))
            {
                self.journal.bounds.push((now.t, self.minimum, self.maximum));
            }
            let reason = match outcome.map(|asked| (asked, asked.clamp(self.minimum, self.maximum))) {
                Ok((_, to)) if to != now.size => {
                    return Some(self.start(
                        now,
                        to,
                        (task.id, 0),
                        Reason::Scheduled,
                        rule.map(|rule| &rule.kind),
                        log,
                    ));
                }
                Ok((asked, bound)) if asked != bound => Reason::AtBound { bound },
                Ok(_) if rule.is_some() => Reason::NoChange,
                Ok(_) => Reason::BoundsSet,
                Err(reason) => reason,
            };
            let event = Event {
                at: now.t,
                until: now.t + 1,
                from: now.size,
                to: now.size,
                direction: Direction::None,
                by: (task.id, 0),
            };
            log.record(&mut { usize::MAX }, event, reason);
        }
        None
    }

    /// Returns the desired size that the task names.
    fn set_bounds(&mut self, action: &TaskAction) -> Result<Option<i64>, Rejection> {
        let TaskAction::Set { minimum, maximum, desired } = *action else { return Ok(None) };
        let (minimum, maximum) = (minimum.unwrap_or(self.minimum), maximum.unwrap_or(self.maximum));
        match (self.group.desired, desired) {
            (Some(_), None) => Err(Rejection::NeedsDesired),
            (None, Some(_)) => Err(Rejection::DesiredIsOff),
            _ if sim::require_sizes("", minimum, maximum, &[]).is_err()
                || desired.is_some_and(|size| size < minimum || size > maximum) =>
            {
                Err(Rejection::OutOfOrder)
            }
            _ => {
                (self.minimum, self.maximum) = (minimum, maximum);
                Ok(desired)
            }
        }
    }

    fn run_alarms(&mut self, now: &Moment, busy: bool, log: &mut Log<Reason>) -> Option<i64> {
        let mut winner: Option<(usize, Proposal)> = None;
        for index in 0..self.watchers.len() {
            if !self.watchers[index].asks {
                continue;
            }
            match self.hear(index, now, busy) {
                Ok(proposal) => {
                    self.watchers[index].asks = false;
                    winner = winner.filter(|(_, best)| best.to >= proposal.to).or(Some((index, proposal)));
                }
                Err(reason) => self.watchers[index].refuse(now, reason, log),
            }
        }
        let (index, Proposal { to, rule, step }) = winner?;
        let reason = Reason::Fired { rule: rule.id, value: self.watchers[index].value, step };
        Some(self.start(now, to, self.watchers[index].by, reason, Some(&rule.kind), log))
    }

    fn hear(&self, index: usize, now: &Moment, busy: bool) -> Result<Proposal<'a>, Reason> {
        let watcher = &self.watchers[index];
        if !watcher.effective {
            return Err(Reason::NotEffective);
        }
        if busy {
            return Err(Reason::Busy);
        }
        let warming = self
            .warming
            .iter()
            .filter(|(until, _)| now.t < *until)
            .map(|(_, count)| count)
            .sum::<i64>()
            .min(now.size);
        let mut proposal = watcher.propose(now.size, warming, self.assumptions)?;
        proposal.to = proposal.to.clamp(self.minimum, self.maximum);
        if proposal.to == now.size {
            return Err(Reason::AtBound { bound: now.size });
        }
        if proposal.to < now.size {
            let other = |test: &dyn Fn(&Watcher) -> bool| {
                (0..self.watchers.len()).find(|at| *at != index && test(&self.watchers[*at]))
            };
            if let Some(other) = other(&|watcher| {
                watcher.direction == Direction::Out && watcher.state == State::Alarm && watcher.effective
            }) {
                return Err(Reason::OutInAlarm { other });
            }
            let needs_all = self.assumptions.scale_in_quorum == Quorum::All;
            if let Some(other) = other(&|watcher| {
                needs_all
                    && watcher.direction == Direction::In
                    && watcher.state != State::Alarm
                    && watcher.enabled
            }) {
                return Err(Reason::Quorum { other });
            }
        }
        let held = self.assumptions.group_cooldown == GroupCooldown::AllRules
            || matches!(proposal.rule.kind, RuleKind::Simple(_));
        if held && now.t < self.cooldown_until {
            Err(Reason::Cooldown { until: self.cooldown_until })
        } else {
            Ok(proposal)
        }
    }

    fn start(
        &mut self,
        now: &Moment,
        to: i64,
        by: (Id, Id),
        reason: Reason,
        rule: Option<&RuleKind>,
        log: &mut Log<Reason>,
    ) -> i64 {
        let done = now.t + self.assumptions.delay();
        let (cooldown, warm_up) = match rule {
            Some(RuleKind::Simple(simple)) => (simple.cooldown, 0),
            Some(RuleKind::Steps(steps)) => (None, steps.warm_up),
            Some(RuleKind::Tracking(tracking)) => (None, tracking.warm_up),
            _ => (None, 0),
        };
        self.cooldown_until = done + minutes_of(cooldown.unwrap_or(self.group.cooldown));
        self.journal.cooldowns.push(done..self.cooldown_until);
        self.warming.retain(|(until, _)| now.t < *until);
        if to > now.size && warm_up > 0 {
            self.warming.push((done + minutes_of(warm_up), to - now.size));
            self.journal.warm_ups.push(done..done + minutes_of(warm_up));
        }
        let event = Event {
            at: now.t,
            until: now.t + 1,
            from: now.size,
            to,
            direction: Direction::of_change(to - now.size),
            by,
        };
        log.record(&mut { usize::MAX }, event, reason);
        to
    }
}

#[cfg(test)]
mod tests;
