//! Edits to event-triggered tasks, and how they reach into the steps that those run.

use super::Value;
use crate::alibaba::{
    Alarm, Comparison, Condition, Effective, Field, Group, Join, MetricType, RuleKind, RuleRef, Simple, Step,
    Steps, catalogue,
};
use crate::edit::Refusal;
use crate::finding::{Id, Ids, Place, unresolved};
use crate::numbers::{round_below, tidy};
use crate::sim::Direction;

impl Group {
    pub(super) fn alarm_mut(&mut self, id: Id) -> Result<&mut Alarm, Refusal> {
        self.alarms.iter_mut().find(|alarm| alarm.id == id).ok_or(Refusal::Gone)
    }

    pub(super) fn set_on_alarm(&mut self, (id, part): Ids, value: Value) -> Result<(), Refusal> {
        if part != 0 {
            return self.set_on_condition((id, part), value);
        }
        let alarm = self.alarm_mut(id)?;
        match value {
            Value::Name(name) => alarm.name = name,
            Value::Description(description) => alarm.description = description,
            Value::Enabled(enabled) => alarm.enabled = enabled,
            Value::ApplicationGroup(group) => alarm.application_group = group,
            Value::Dimensions(dimensions) => alarm.dimensions = dimensions,
            Value::Join(join) => alarm.join = join,
            Value::Count(count) => alarm.count = count,
            Value::Effective(effective) => alarm.effective = effective,
            Value::MetricType(kind) => {
                alarm.metric_type = kind;
                alarm.conditions.iter_mut().for_each(|condition| suit(&mut condition.metric, kind));
            }
            _ => return Err(Refusal::Inapplicable),
        }
        Ok(())
    }

    fn set_on_condition(&mut self, ids: Ids, value: Value) -> Result<(), Refusal> {
        let was_open = unresolved::is_open(&self.unresolved, &Place::new(ids, value.fields()[0]));
        let condition = self.alarm_mut(ids.0)?.conditions.get_mut(ids.1 as usize - 1).ok_or(Refusal::Gone)?;
        let old = condition.clone();
        match value {
            Value::Metric(metric) => condition.metric = metric,
            Value::Period(period) => condition.period = period,
            Value::Statistic(statistic) => condition.statistic = statistic,
            Value::Comparison(comparison) => condition.comparison = comparison,
            Value::Threshold(threshold) => condition.threshold = threshold,
            _ => return Err(Refusal::Inapplicable),
        }
        let new = condition.clone();
        if ids.1 == 1 && !was_open { self.carry_steps(ids.0, &old, &new) } else { Ok(()) }
    }

    /// Steps hang on the first condition. They change sides with it, and keep their outer edges where they can.
    /// Another task that shares them must not notice.
    fn carry_steps(&mut self, alarm: Id, old: &Condition, new: &Condition) -> Result<(), Refusal> {
        let changes_side = new.comparison.is_upward() != old.comparison.is_upward();
        let by = new.threshold - old.threshold;
        for rule in self.step_rules_of(alarm) {
            if changes_side && self.runners(rule).len() > 1 {
                self.unshare(alarm, rule)?;
            }
        }
        for rule in self.step_rules_of(alarm) {
            if changes_side {
                self.steps_mut(rule)?.mirror();
            } else if self.can_keep_edges(rule, by) {
                self.steps_mut(rule)?.keep_outer_edges(by);
            }
        }
        Ok(())
    }

    /// Whether the outer edges of a step rule can stay where they are while its threshold moves `by`.
    fn can_keep_edges(&self, rule: Id, by: f64) -> bool {
        let room = self.rule(rule).and_then(|rule| rule.steps()).map(|steps| steps.room_around(0.0));
        self.runners(rule).len() <= 1 && room.is_some_and(|(low, high)| low < by && by < high)
    }

    /// What to tell the user if this threshold would take the edges of its bands along.
    pub(super) fn remark_on_threshold(&self, alarm: Id, threshold: f64) -> Option<String> {
        let alarm = self.alarm(alarm)?;
        let by = threshold - alarm.conditions.first()?.threshold;
        let mut banded =
            self.rules_of(alarm).filter(|rule| rule.steps().is_some_and(|own| own.steps.len() > 1));
        (by != 0.0 && banded.any(|rule| !self.can_keep_edges(rule.id, by)))
            .then(|| "The edges of the bands moved with the threshold. Undo puts them back.".to_owned())
    }

    fn step_rules_of(&self, alarm: Id) -> Vec<Id> {
        let rules = self.alarm(alarm).into_iter().flat_map(|alarm| self.rules_of(alarm));
        rules.filter(|rule| rule.steps().is_some()).map(|rule| rule.id).collect()
    }

    pub(super) fn move_band_edge(
        &mut self,
        alarm: Id,
        step: Ids,
        to: f64,
        narrowest: f64,
    ) -> Result<(), Refusal> {
        self.require_known(alarm)?;
        let condition =
            self.alarm(alarm).and_then(|alarm| alarm.conditions.first().cloned()).ok_or(Refusal::Gone)?;
        let Step { lower, upper, .. } = self.step(step)?;
        let edge =
            if condition.comparison.is_upward() { lower } else { upper }.ok_or(Refusal::Inapplicable)?;
        let steps = self.steps_mut(step.0)?;
        let (low, high) = steps.room_around(edge);
        let offset = (to - condition.threshold).min(high - narrowest).max(low + narrowest);
        if edge == 0.0 {
            return self.set_on_condition((alarm, 1), Value::Threshold(tidy(condition.threshold + offset)));
        }
        steps.move_edge(edge, offset);
        Ok(())
    }

    /// A CPU task with a rule of its own: steps, or one instance more or fewer.
    pub fn add_cpu_alarm(&mut self, direction: Direction, with_steps: bool) -> Id {
        let out = direction == Direction::Out;
        let rule = if with_steps {
            let steps = Steps {
                steps: vec![Step::from_threshold(out, if out { 1 } else { -1 })],
                ..Steps::default()
            };
            self.add_rule(if out { "add-steps" } else { "remove-steps" }, RuleKind::Steps(steps))
        } else {
            self.add_rule_of_one(out)
        };
        let (name, comparison, threshold, count) = if out {
            ("cpu-high", Comparison::AtLeast, 60.0, 3)
        } else {
            ("cpu-low", Comparison::AtMost, 25.0, 15)
        };
        self.add_alarm(Alarm {
            name: name.to_owned(),
            enabled: true,
            conditions: vec![Condition { comparison, threshold, ..Condition::on_cpu() }],
            count,
            rules: vec![RuleRef::Rule(rule)],
            ..Alarm::default()
        })
    }

    fn add_rule_of_one(&mut self, adds: bool) -> Id {
        let (name, value) = if adds { ("add-one", 1) } else { ("remove-one", -1) };
        self.add_rule(name, RuleKind::Simple(Simple { value, ..Simple::default() }))
    }

    /// Adds the task that scales in on the metric that `out` scales out on.
    pub fn add_partner(&mut self, out: Id) -> Option<Id> {
        let out = self.alarm(out).cloned()?;
        let opposite = |condition: &Condition| {
            let (comparison, threshold) = if condition.comparison.is_upward() {
                (Comparison::AtMost, round_below(condition.threshold * 0.45))
            } else {
                (Comparison::AtLeast, condition.threshold * 2.0)
            };
            Condition { comparison, threshold, ..condition.clone() }
        };
        let rules = vec![RuleRef::Rule(self.add_rule_of_one(false))];
        Some(self.add_alarm(Alarm {
            name: format!("{}-low", out.name.trim_end_matches("-high")),
            conditions: out.conditions.iter().map(opposite).collect(),
            count: (900 / out.period().max(1)).max(3),
            rules,
            join: Join::All,
            effective: Effective::default(),
            description: String::new(),
            ..out
        }))
    }

    /// A copy of its last condition.
    pub(super) fn add_condition(&mut self, id: Id) -> Result<Place, Refusal> {
        unresolved::resolve(&mut self.unresolved, (id, 0), &[Field::Conditions]);
        self.require_known(id)?;
        let alarm = self.alarm_mut(id)?;
        alarm.conditions.push(alarm.conditions.last().cloned().unwrap_or_else(Condition::on_cpu));
        Ok(alarm.condition_place(alarm.conditions.len() - 1, Field::Metric))
    }

    pub(super) fn add_rule_to(&mut self, alarm: Id) -> Result<Id, Refusal> {
        let adds = self.direction_of(self.alarm(alarm).ok_or(Refusal::Gone)?) != Direction::In;
        let rule = self.add_rule_of_one(adds);
        self.link(alarm, rule).map(|()| rule)
    }

    pub(super) fn link(&mut self, alarm: Id, rule: Id) -> Result<(), Refusal> {
        self.rule(rule).ok_or(Refusal::Gone)?;
        unresolved::resolve(&mut self.unresolved, (alarm, 0), &[Field::Rules]);
        let rules = &mut self.alarm_mut(alarm)?.rules;
        if !rules.contains(&RuleRef::Rule(rule)) {
            rules.push(RuleRef::Rule(rule));
        }
        Ok(())
    }

    pub(super) fn unlink(&mut self, alarm: Id, rule: Id) -> Result<(), Refusal> {
        self.dropping_orphans(|group| {
            group.alarm_mut(alarm)?.rules.retain(|other| *other != RuleRef::Rule(rule));
            Ok(())
        })
    }
}

/// Keeps a metric's name if it can be of this kind, and otherwise starts from the usual one.
pub(super) fn suit(metric: &mut String, kind: MetricType) {
    match (kind, catalogue::find(metric)) {
        (MetricType::Custom, Some(_)) => catalogue::CUSTOM_SAMPLES[0].clone_into(metric),
        (MetricType::System, None) => catalogue::CPU.clone_into(metric),
        (MetricType::Custom, None) | (MetricType::System, Some(_)) => {}
    }
}

impl Condition {
    fn on_cpu() -> Self {
        Self { metric: catalogue::CPU.to_owned(), period: 60, ..Self::default() }
    }
}
