//! Puts an Alibaba run into words and overlays.

use std::ops::Range;

use super::scaler::{Journal, Reason, Rejection, State};
use super::{Alarm, Field, Group, NotificationType};
use crate::choice::Choice;
use crate::finding::{Id, Place};
use crate::sim::overlay::{self, Clock, Explanation, Grip, Guide, Lane, Line, Segment, Tone};
use crate::sim::{Assumptions, Direction, Event, Trace, Window};
use crate::words;
use crate::workload::Workload;

impl Group {
    /// A generated alarm is part 1 or 2 of its rule.
    fn marker(&self, alarm: &Alarm) -> (Id, Id) {
        let generated = self.rule(alarm.id).is_some();
        (alarm.id, if generated { 1 + Id::from(self.direction_of(alarm) == Direction::In) } else { 0 })
    }

    /// Why an event happened, in a sentence.
    pub fn describe(
        &self,
        event: &Event,
        reason: Reason,
        assumptions: &Assumptions,
        clock: &Clock,
    ) -> String {
        let alarms = self.all_alarms(assumptions.scale_in_factor);
        let alarm = alarms.iter().find(|alarm| self.marker(alarm) == event.by);
        let name = alarm.map_or(self.name_of(event.by.0), |alarm| &alarm.name);
        let reading = |value| {
            let metric = alarm.and_then(|alarm| Some(alarm.watched(alarm.conditions.first()?)));
            metric.map(|metric| format!("{} at {}", metric.label, metric.amount(value))).unwrap_or_default()
        };
        let asked = if alarm.is_some() { format!("{name} was in alarm") } else { format!("{name} was due") };
        let other = |index: usize| alarms.get(index).map_or("", |alarm| &alarm.name);
        let effect = self
            .tasks
            .iter()
            .find(|task| task.id == event.by.0)
            .map(|task| self.effect_of(task))
            .unwrap_or_default();
        match reason {
            Reason::Fired { rule, value, step } => {
                let rule = self.rule(rule);
                let changes = rule.map(|rule| rule.adjustments()).unwrap_or_default();
                let target = rule
                    .and_then(|rule| rule.tracking())
                    .map(|tracking| format!("target {}", words::number(tracking.target)));
                let what = target
                    .or(changes.get(step.unwrap_or(0)).map(|(kind, value)| kind.label(*value)))
                    .unwrap_or_default();
                format!(
                    "{asked} with {}, and ran {} ({what}).",
                    reading(value),
                    rule.map_or("", |rule| &rule.name)
                )
            }
            Reason::Scheduled => format!("The scheduled task {name} ran ({effect})."),
            Reason::BoundsSet => {
                format!("The scheduled task {name} ran ({effect}), and the size already fitted.")
            }
            Reason::ToBound => "The size was outside the group's minimum and maximum.".to_owned(),
            Reason::NotEffective => format!("{asked}, but outside its effective period."),
            Reason::Busy => format!("{asked}, but another activity was under way."),
            Reason::Cooldown { until } => {
                format!("{asked}, but the cooldown lasts until {}.", clock.at(until))
            }
            Reason::AtBound { bound } => {
                let which = [(Direction::Out, "maximum"), (Direction::In, "minimum")]
                    .iter()
                    .find(|(direction, _)| *direction == event.direction)
                    .map_or("limit", |(_, name)| name);
                format!("{asked}, but {bound} is the group's {which}.")
            }
            Reason::WarmingUp { warming } => format!(
                "{asked}, but its change is covered by {} still warming up.",
                words::count(warming, "instance")
            ),
            Reason::NoStep { value } => format!("{asked}, but no step covers {}.", reading(value)),
            Reason::NoChange => format!("{asked}, but from {} its rule changes nothing.", event.from),
            Reason::NoRule => format!("{asked}, but it has no rule that it can run."),
            Reason::Quorum { other: index } => format!(
                "{asked}, but scale-in needs every scale-in task, and {} was not in alarm.",
                other(index)
            ),
            Reason::OutInAlarm { other: index } => {
                format!("{asked}, but so was {}, and scale-out wins.", other(index))
            }
            Reason::Expired => format!("{asked}, but the group stayed busy through its retry window."),
            Reason::Superseded { others: 0 } => {
                format!("{asked}, but a newer task was due in the same minute.")
            }
            Reason::Superseded { others } => {
                let others = crate::words::count(others, "other task");
                format!("{asked}, but a newer task was due in the same minute. It overrode {others} too.")
            }
            Reason::Rejected(Rejection::NeedsDesired) => {
                format!("{name} was rejected: the group has a desired size, so the task must set one too.")
            }
            Reason::Rejected(Rejection::DesiredIsOff) => {
                format!("{name} was rejected: it sets a desired size, and the group has none.")
            }
            Reason::Rejected(Rejection::OutOfOrder) => {
                format!("{name} was rejected: its sizes do not fit the group's bounds.")
            }
        }
    }

    /// The notifications that an event would have sent.
    pub fn notified(&self, event: &Event, reason: Reason) -> Vec<String> {
        let notices: &[NotificationType] = match (reason, event.direction) {
            (_, Direction::Out) if event.is_activity() => {
                &[NotificationType::OutStarted, NotificationType::OutDone]
            }
            _ if event.is_activity() => &[NotificationType::InStarted, NotificationType::InDone],
            (
                Reason::Busy
                | Reason::Cooldown { .. }
                | Reason::AtBound { .. }
                | Reason::Rejected(_)
                | Reason::Expired,
                _,
            ) => &[NotificationType::Rejected],
            _ => &[],
        };
        let sent = self.notifications.iter().flat_map(|to| {
            notices.iter().filter(|notice| to.events.contains(notice)).map(move |notice| (to, notice))
        });
        sent.map(|(to, notice)| {
            format!("“{}” to {}", notice.words(), to.arn.rsplit(':').next().unwrap_or_default())
        })
        .collect()
    }

    pub fn explain(
        &self,
        workload: &Workload,
        assumptions: &Assumptions,
        (trace, journal): (&Trace, &Journal),
        t: usize,
        clock: &Clock,
    ) -> Explanation {
        let mut lines = Vec::new();
        for (alarm, states) in self.all_alarms(assumptions.scale_in_factor).iter().zip(&journal.states) {
            let state = states[states.partition_point(|(at, _)| *at <= t) - 1].1;
            let standing = match state {
                _ if !alarm.enabled => "is disabled".to_owned(),
                State::Alarm => "is in alarm".to_owned(),
                State::Ok => {
                    format!("is not in alarm, which takes {} in a row", words::count(alarm.count, "period"))
                }
                State::InsufficientData => "has insufficient data".to_owned(),
            };
            lines.extend(alarm.conditions.iter().filter_map(|condition| {
                let (spec, metric) =
                    (condition.window(alarm, workload, assumptions)?, alarm.watched(condition));
                let verdict = overlay::verdict(
                    Window::recall(spec, workload, trace, t),
                    condition.comparison.operator(),
                    condition.threshold,
                    &metric,
                );
                let seen = t.saturating_sub(spec.lag);
                let end = seen.saturating_sub(
                    (workload.span.start + seen as i64).rem_euclid(spec.grain as i64) as usize,
                );
                let periods =
                    crate::sim::minutes_of(condition.period.saturating_mul(alarm.count.clamp(1, 10_000)))
                        .max(1);
                Some(Line {
                    by: self.marker(alarm),
                    direction: self.direction_of(alarm),
                    met: state == State::Alarm,
                    text: format!(
                        "{} {standing}: {} over {} {verdict}.",
                        alarm.name,
                        metric.label,
                        words::duration(condition.period)
                    ),
                    window: Some((metric.key, end.saturating_sub(periods)..end)),
                })
            }));
        }
        let (_, minimum, maximum) = journal.bounds[journal.bounds.partition_point(|(at, ..)| *at <= t) - 1];
        let lasting = |spans: &[Range<usize>], what| {
            spans
                .iter()
                .rfind(|span| span.contains(&t))
                .map(|span| format!(" {what} until {}.", clock.at(span.end)))
        };
        let waits: String = [lasting(&journal.cooldowns, "Cooldown"), lasting(&journal.warm_ups, "Warm-up")]
            .into_iter()
            .flatten()
            .collect();
        let current = trace
            .events
            .iter()
            .zip(&journal.reasons)
            .take_while(|(event, _)| event.at <= t)
            .filter(|(event, _)| t < event.until);
        let outcome = current
            .map(|(event, reason)| self.describe(event, *reason, assumptions, clock))
            .collect::<Vec<_>>()
            .join(" ");
        let quiet = if self.active {
            "No task asked for a change."
        } else {
            "The group is not active, so nothing runs."
        };
        Explanation {
            context: format!("The group kept {minimum} to {maximum}.{waits}"),
            lines,
            outcome: if outcome.is_empty() { quiet.to_owned() } else { outcome },
        }
    }

    pub fn guides(&self, assumptions: &Assumptions) -> Vec<Guide> {
        let mut guides = Vec::new();
        for alarm in self.all_alarms(assumptions.scale_in_factor).iter().filter(|alarm| alarm.enabled) {
            for (index, condition) in alarm.conditions.iter().enumerate() {
                let (metric, test) =
                    (alarm.watched(condition), (condition.comparison.operator(), condition.threshold));
                let mut line = Guide::threshold(
                    metric.key.clone(),
                    self.marker(alarm),
                    self.direction_of(alarm),
                    test,
                    &metric.amount(test.1),
                );
                // The service works out where target tracking scales in, so only its target can be moved.
                line.grip = match self.rule(alarm.id) {
                    Some(_) => condition.comparison.is_upward().then(|| Place::item(alarm.id, Field::Target)),
                    None => Some(alarm.condition_place(index, Field::Threshold)),
                }
                .map(|place| Grip::of(place, condition.threshold));
                let stepping = self.rules_of(alarm).find_map(|rule| Some((rule.id, rule.steps()?)));
                if let Some((rule, steps)) = stepping.filter(|_| index == 0) {
                    let grip = |band: &super::Band| {
                        let edge = if condition.comparison.is_upward() { band.low } else { band.high };
                        Grip {
                            task: Some(alarm.id),
                            ..Grip::of(Place::whole((rule, band.step as Id + 1)), edge)
                        }
                    };
                    let bands = steps.bands(condition.threshold);
                    // As a band's edge, the threshold stops at the next one, and does not push it along.
                    line.grip =
                        bands.iter().map(grip).find(|grip| grip.at == condition.threshold).or(line.grip);
                    let largest = steps.steps.iter().map(|step| step.value.abs()).max().unwrap_or(1).max(1);
                    guides.extend(bands.iter().map(|band| {
                        Guide {
                            line: None,
                            band: (band.low.max(line.band.0), band.high.min(line.band.1)),
                            strength: band.value.abs() as f64 / largest as f64,
                            label: steps.adjustment.label(band.value),
                            grip: Some(grip(band))
                                .filter(|grip| grip.at.is_finite() && grip.at != condition.threshold),
                            ..line.clone()
                        }
                    }));
                    line.band = (test.1, test.1);
                }
                guides.push(line);
            }
        }
        guides
    }

    pub fn lanes(&self, minutes: usize, assumptions: &Assumptions, journal: &Journal) -> Vec<Lane> {
        /// More would push the charts off the screen.
        const MOST_LANES: usize = 16;
        let legend = |entries: &[(&str, Tone)]| {
            entries.iter().map(|(name, tone)| ((*name).to_owned(), *tone)).collect()
        };
        let alarms = self.all_alarms(assumptions.scale_in_factor);
        let of_alarm = |(alarm, states): (&Alarm, &Vec<(usize, State)>)| {
            let ends = states.iter().skip(1).map(|(at, _)| *at).chain([minutes]);
            let segments = states
                .iter()
                .zip(ends)
                .map(|((at, state), end)| Segment { minutes: *at..end, kind: *state as usize });
            let tone = if self.direction_of(alarm) == Direction::In { Tone::In } else { Tone::Out };
            Lane {
                title: alarm.name.clone(),
                segments: segments.collect(),
                legend: legend(&[("OK", Tone::Quiet), ("Alarm", tone), ("No data", Tone::Absent)]),
            }
        };
        let waits = [&journal.cooldowns, &journal.warm_ups].into_iter().enumerate();
        let segments = waits
            .flat_map(|(kind, spans)| spans.iter().map(move |span| Segment { minutes: span.clone(), kind }))
            .collect();
        let waiting = Lane {
            title: match alarms.len().saturating_sub(MOST_LANES) {
                0 => "Waiting".to_owned(),
                hidden => {
                    format!("Waiting (the lanes of {} more are not drawn)", words::count(hidden, "task"))
                }
            },
            segments,
            legend: legend(&[("Cooldown", Tone::Series(0)), ("Warm-up", Tone::Series(1))]),
        };
        alarms.iter().zip(&journal.states).take(MOST_LANES).map(of_alarm).chain([waiting]).collect()
    }
}
