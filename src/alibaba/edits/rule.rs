//! Edits to scaling rules and their steps.

use super::Value;
use super::alarm::suit;
use crate::alibaba::{Adjustment, Field, Group, Rule, RuleKind, Simple, Step, Steps, Tracking};
use crate::edit::Refusal;
use crate::finding::{Id, Ids, unresolved};

impl Group {
    fn rule_mut(&mut self, id: Id) -> Result<&mut Rule, Refusal> {
        self.rules.iter_mut().find(|rule| rule.id == id).ok_or(Refusal::Gone)
    }

    pub(super) fn steps_mut(&mut self, rule: Id) -> Result<&mut Steps, Refusal> {
        match &mut self.rule_mut(rule)?.kind {
            RuleKind::Steps(steps) => Ok(steps),
            RuleKind::Simple(_) | RuleKind::Tracking(_) | RuleKind::Kept(_) => Err(Refusal::Inapplicable),
        }
    }

    pub(super) fn step(&self, (rule, part): Ids) -> Result<Step, Refusal> {
        let steps = self.rule(rule).and_then(Rule::steps).ok_or(Refusal::Gone)?;
        steps.steps.get((part as usize).wrapping_sub(1)).copied().ok_or(Refusal::Gone)
    }

    /// Whether a rule's steps lie above the threshold.
    pub fn is_upward(&self, rule: Id) -> bool {
        self.runner(rule).is_none_or(|(_, condition)| condition.comparison.is_upward())
    }

    pub(super) fn add_step(&mut self, rule: Id, width: f64) -> Result<(), Refusal> {
        unresolved::resolve(&mut self.unresolved, (rule, 0), &[Field::Steps]);
        self.require_known(rule)?;
        let upward = self.is_upward(rule);
        self.steps_mut(rule)?.add_step(upward, width);
        Ok(())
    }

    pub(super) fn set_on_rule(&mut self, (id, part): Ids, value: Value) -> Result<(), Refusal> {
        if part != 0 {
            return self.set_on_step((id, part), value);
        }
        if let Value::Stepped(stepped) = value {
            return self.set_stepped(id, stepped);
        }
        let rule = self.rule_mut(id)?;
        match (value, &mut rule.kind) {
            (Value::Name(name), _) => rule.name = name,
            (value, RuleKind::Simple(simple)) => simple.set(value)?,
            (value, RuleKind::Steps(steps)) => steps.set(value)?,
            (value, RuleKind::Tracking(tracking)) => tracking.set(value)?,
            (_, RuleKind::Kept(_)) => return Err(Refusal::Inapplicable),
        }
        Ok(())
    }

    fn set_on_step(&mut self, ids: Ids, value: Value) -> Result<(), Refusal> {
        let (old, index) = (self.step(ids)?, ids.1 as usize - 1);
        let steps = self.steps_mut(ids.0)?;
        let (from, to) = match value {
            Value::Change(change) => {
                steps.steps[index].value = change;
                return Ok(());
            }
            Value::Lower(to) => (*steps.steps[index].lower.get_or_insert(to), to),
            Value::Upper(to) => (*steps.steps[index].upper.get_or_insert(to), to),
            _ => return Err(Refusal::Inapplicable),
        };
        let (low, high) = steps.room_around(from);
        let is_outside = if matches!(value, Value::Lower(_)) { to >= old.high() } else { to <= old.low() };
        if to <= low || to >= high || is_outside {
            return Err(Refusal::ClosesABand);
        }
        steps.move_edge(from, to);
        Ok(())
    }

    fn set_stepped(&mut self, id: Id, stepped: bool) -> Result<(), Refusal> {
        self.require_known(id)?;
        let upward = self.is_upward(id);
        let rule = self.rule_mut(id)?;
        let (adjustment, value) = rule.adjustments().first().copied().unwrap_or((Adjustment::Quantity, 1));
        let fresh = match (&rule.kind, stepped) {
            (RuleKind::Simple(_), false) | (RuleKind::Steps(_), true) => return Ok(()),
            (RuleKind::Simple(simple), true) => {
                let steps = vec![Step::from_threshold(upward, value)];
                RuleKind::Steps(Steps { adjustment, least: simple.least, steps, ..Steps::default() })
            }
            (RuleKind::Steps(steps), false) => {
                RuleKind::Simple(Simple { adjustment, value, least: steps.least, cooldown: None })
            }
            (RuleKind::Tracking(_) | RuleKind::Kept(_), _) => return Err(Refusal::Inapplicable),
        };
        // What was set aside comes back only if it still goes the same way.
        let signs = |kind: &RuleKind| kind.adjustments().first().map(|(_, value)| value.signum());
        let mut kept = rule.set_aside.take().filter(|kept| signs(kept) == signs(&fresh));
        // The condition may have changed sides meanwhile.
        if let Some(RuleKind::Steps(steps)) = &mut kept
            && steps.steps.iter().all(|step| if upward { step.high() <= 0.0 } else { step.low() >= 0.0 })
        {
            steps.mirror();
        }
        rule.set_aside = Some(std::mem::replace(&mut rule.kind, kept.unwrap_or(fresh)));
        Ok(())
    }
}

impl Simple {
    fn set(&mut self, value: Value) -> Result<(), Refusal> {
        match value {
            Value::Adjustment(adjustment) => self.adjustment = adjustment,
            Value::Change(change) => self.value = change,
            Value::Least(least) => self.least = least,
            Value::OwnCooldown(cooldown) => self.cooldown = cooldown,
            _ => return Err(Refusal::Inapplicable),
        }
        Ok(())
    }
}

impl Steps {
    fn set(&mut self, value: Value) -> Result<(), Refusal> {
        match value {
            Value::Adjustment(adjustment) => self.adjustment = adjustment,
            Value::Least(least) => self.least = least,
            Value::WarmUp(warm_up) => self.warm_up = warm_up,
            Value::Steps(steps) if steps.len() == self.steps.len() => self.steps = steps,
            _ => return Err(Refusal::Inapplicable),
        }
        Ok(())
    }
}

impl Tracking {
    fn set(&mut self, value: Value) -> Result<(), Refusal> {
        match value {
            Value::MetricType(kind) => {
                self.metric_type = kind;
                suit(&mut self.metric, kind);
            }
            Value::Metric(metric) => self.metric = metric,
            Value::Dimensions(dimensions) => self.dimensions = dimensions,
            Value::Target(target) => self.target = target,
            Value::WarmUp(warm_up) => self.warm_up = warm_up,
            Value::DisableScaleIn(disabled) => self.disable_scale_in = disabled,
            Value::Period(period) => self.period = period,
            Value::OutCount(count) => self.out_count = count,
            Value::InCount(count) => self.in_count = count,
            _ => return Err(Refusal::Inapplicable),
        }
        Ok(())
    }
}
