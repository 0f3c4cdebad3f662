//! Puts an Azure run into words and overlays.

use super::scaler::{Plan, Reason};
use super::{Action, Profile, Rule, Setting};
use crate::choice::Choice;
use crate::finding::Id;
use crate::sim::overlay::{self, Clock, Explanation, Guide, Lane, Line, Segment};
use crate::sim::{Assumptions, Direction, Event, Moment, Reading, Trace, Window};
use crate::words;
use crate::workload::Workload;

impl Setting {
    /// "average CPU over 10 min".
    pub fn measure(&self, rule: &Rule) -> String {
        let each = if rule.divided { format!(" per {}", self.target.kind.unit()) } else { String::new() };
        let label = self.watched_by(rule).label;
        format!("{} {label}{each} over {}", rule.aggregation.words(), words::duration(rule.window))
    }

    /// "CPU above 75%".
    pub fn trigger(&self, rule: &Rule) -> String {
        let metric = self.watched_by(rule);
        format!("{} {} {}", metric.label, rule.operator.words(), metric.amount(rule.threshold))
    }

    fn seen(&self, rule: &Rule, reading: Reading) -> String {
        let verdict = overlay::verdict(reading, rule.operator, rule.threshold, &self.watched_by(rule));
        format!("{} {verdict}", self.measure(rule))
    }

    /// Why an event happened, or why nothing did, in a sentence or two.
    pub fn describe(&self, event: &Event, reason: Reason, clock: &Clock) -> String {
        let profile = self.profile(event.by.0);
        let title = profile.map(Profile::title).unwrap_or_default();
        let with_rule = |id: Id, words: &dyn Fn(&Rule) -> String| {
            profile.and_then(|profile| profile.rule(id)).map(words).unwrap_or_default()
        };
        let fired = |value| {
            words::capitalised(&with_rule(event.by.1, &|rule| self.seen(rule, Reading::Value(value))))
        };
        let asking = words::capitalised(&with_rule(event.by.1, &|rule| {
            let metric = self.watched_by(rule);
            format!("{} was {} {}", metric.label, rule.operator.words(), metric.amount(rule.threshold))
        }));
        let flaps = |blocker, size, projected| {
            with_rule(blocker, &|rule| {
                let metric = self.watched_by(rule);
                let value = metric.with_unit(&words::number_beside(projected, rule.threshold));
                format!("at {size}, {} would be {value} and scale out again", metric.label)
            })
        };
        let bound =
            if (event.direction == Direction::Out) == event.is_activity() { "minimum" } else { "maximum" };
        let unread = with_rule(event.by.1, &|rule| self.watched_by(rule).label);
        match reason {
            Reason::Off if self.manual.is_some() => "The size is set by hand.".to_owned(),
            Reason::Off => "Autoscale is not enabled.".to_owned(),
            Reason::NoProfile => "No condition applies, so nothing scales.".to_owned(),
            Reason::Busy => "The last resize was still under way.".to_owned(),
            Reason::Steady => "The rules did not call for a change.".to_owned(),
            Reason::ToBound => format!("The {bound} of {title} is {}.", event.to),
            Reason::ToDefault => {
                format!("There was no data for {unread}, so it went to the default of {title}.")
            }
            Reason::Fired { value } => format!("{}.", fired(value)),
            Reason::FiredInPart { value, intended, blocker, projected } => {
                format!(
                    "{}. It stopped short to avoid flapping: {}.",
                    fired(value),
                    flaps(blocker, intended, projected)
                )
            }
            Reason::MetricMissing => {
                format!(
                    "There was no data for {unread}, so its rules could not scale out, and Azure never scales in without it."
                )
            }
            Reason::Cooldown { until } => {
                format!("{asking}, but the cooldown lasts until {}.", clock.at(until))
            }
            Reason::AtBound => format!("{asking}, but {} is the {bound} of {title}.", event.from),
            Reason::NoChange => format!("{asking}, but from {} its action changes nothing.", event.from),
            Reason::OtherRule { blocker, reading } => {
                format!(
                    "{asking}, but scale-in needs every rule: {}.",
                    with_rule(blocker, &|rule| self.seen(rule, reading))
                )
            }
            Reason::Flapping { intended, blocker, projected } => {
                format!("{asking}, but the scale-in would flap: {}.", flaps(blocker, intended, projected))
            }
            Reason::OffLadder { asked } => {
                format!("{title} asked for {asked} units, which is not a size on the ladder.")
            }
        }
    }

    /// Who would hear of an event. Azure reports scale actions only.
    pub fn notified(&self, event: &Event) -> Vec<String> {
        let emails =
            self.emails.iter().map(|address| format!("e-mail to {}", super::symbolic::readable(address)));
        let webhooks = self.webhooks.iter().map(|webhook| match webhook.host() {
            Some(host) => format!("webhook to {host}"),
            None => "webhook".to_owned(),
        });
        emails.chain(webhooks).filter(|_| event.is_activity()).collect()
    }

    /// Decides minute `t` again from the run's columns, with the code that decided it the first time.
    pub fn explain(
        &self,
        workload: &Workload,
        assumptions: &Assumptions,
        trace: &Trace,
        t: usize,
        clock: &Clock,
    ) -> Explanation {
        let Ok(plan) = Plan::new(self, workload, assumptions) else { return Explanation::default() };

        let now = trace.events[trace.events.partition_point(|event| event.at < t)..]
            .first()
            .filter(|event| event.at == t);
        let size = now.map_or(i64::from(trace.sizes[t]), |event| event.from);
        let mut event =
            Event { at: t, until: t + 1, from: size, to: size, direction: Direction::None, by: (0, 0) };
        let Some(index) = plan.index_at(t).filter(|_| self.is_on()) else {
            let reason = if self.is_on() { Reason::NoProfile } else { Reason::Off };
            return Explanation { outcome: self.describe(&event, reason, clock), ..Default::default() };
        };
        let (profile, planned) = (&self.profiles[index], &plan.profiles[index]);
        let readings: Vec<Reading> =
            plan.windows.iter().map(|spec| Window::recall(*spec, workload, trace, t)).collect();
        let previous = trace.activities().rfind(|event| event.at < t);
        let last = previous.map(|event| {
            (event.at, plan.index_at(event.at).and_then(|index| plan.profiles[index].cooldown_of(event.by.1)))
        });
        let busy = previous.is_some_and(|event| t < event.at + assumptions.delay());
        let decision = plan.decide(planned, &Moment { t, size, busy, readings: &readings }, last);
        (event.to, event.direction, event.by) =
            (decision.to, decision.direction, (profile.id, decision.rule));

        let lines = planned.outs.iter().chain(&planned.ins).filter_map(|planned| {
            let (rule, spec) = (profile.rule(planned.id)?, plan.windows[planned.window]);
            let reading = planned.read(&readings, size);
            Some(Line {
                by: (self.shown_as(profile).id, rule.id),
                direction: rule.direction,
                met: matches!(reading, Reading::Value(value) if rule.operator.holds(value, rule.threshold)),
                text: format!("{}.", words::capitalised(&self.seen(rule, reading))),
                window: Some((
                    rule.key(),
                    t.saturating_sub(spec.lag + spec.length)..t.saturating_sub(spec.lag),
                )),
            })
        });
        Explanation {
            context: format!("{} was in force ({}).", profile.title(), profile.range()),
            lines: lines.collect(),
            outcome: self.describe(&event, decision.reason, clock),
        }
    }

    pub fn guides(&self) -> Vec<Guide> {
        let of_condition = |profile: &Profile| -> Vec<Guide> {
            let drawn = profile.rules.iter().filter(|rule| rule.direction != Direction::None);
            let guide = |rule: &Rule| {
                let metric = self.watched_by(rule);
                // A threshold on a sum is drawn at the value per minute that reaches it.
                let per_minute = if rule.is_plain() {
                    String::new()
                } else {
                    format!(" in total ({} a minute)", words::number(metric.threshold))
                };
                let amount = format!("{}{per_minute}", metric.amount(rule.threshold));
                let test = (rule.operator, metric.threshold);
                let factor = if rule.is_plain() { 1.0 } else { rule.threshold / metric.threshold };
                Guide {
                    divided: rule.divided,
                    owner: super::symbolic::readable(&profile.name),
                    grip: factor.is_finite().then(|| overlay::Grip {
                        factor,
                        ..overlay::Grip::of(
                            profile.rule_place(rule, super::Field::Threshold),
                            metric.threshold,
                        )
                    }),
                    ..Guide::threshold(rule.key(), (profile.id, rule.id), rule.direction, test, &amount)
                }
            };
            drawn.map(guide).collect()
        };
        self.conditions().into_iter().flat_map(of_condition).collect()
    }

    pub fn lanes(&self, workload: &Workload) -> Vec<Lane> {
        let mut lane = Lane { title: String::new(), segments: Vec::new(), legend: Vec::new() };
        let offset = |at| (at - workload.span.start) as usize;
        for entry in
            self.timetable(workload.span).unwrap_or_default().spans.into_iter().filter(|_| self.is_on())
        {
            let label = (entry.name, entry.tone);
            let kind = lane.legend.iter().position(|other| *other == label).unwrap_or(lane.legend.len());
            lane.legend.extend((kind == lane.legend.len()).then_some(label));
            lane.segments.push(Segment { minutes: offset(entry.when.start)..offset(entry.when.end), kind });
        }
        if !self.is_on() {
            lane.legend.push(("Autoscale is off".to_owned(), overlay::Tone::Absent));
            lane.segments.push(Segment { minutes: 0..workload.minutes(), kind: 0 });
        }
        vec![lane]
    }
}

impl Rule {
    /// "up one size", "down by 2".
    pub fn effect(&self) -> String {
        let way = if self.direction == Direction::In { "down" } else { "up" };
        match self.action {
            Action::ChangeCount => format!("{way} by {}", self.value),
            Action::Percent => format!("{way} by {}%", self.value),
            Action::ExactCount => format!("{way} to {}", self.value),
            Action::NextSize => format!("{way} one size"),
        }
    }
}
