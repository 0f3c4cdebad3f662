//! A group with one thing taken away, for runs that show what that thing does.

use super::{Adjustment, Effective, Group, Repeat, RuleKind, Task, TaskAction};
use crate::sim::{Cause, Direction};
use crate::time::Span;

impl Group {
    pub fn is_predictive(&self) -> bool {
        self.active && self.rules.iter().any(|rule| matches!(rule.kind, RuleKind::Kept(_)))
    }

    /// One-off tasks that leave the bounds changed for good are part of an ordinary month.
    pub fn without_dates(&self, run: Span) -> Option<Self> {
        let mut once: Vec<&Task> =
            self.tasks.iter().filter(|task| task.enabled && task.repeat == Repeat::Once).collect();
        once.sort_by_key(|task| task.launch);
        let mut bounds = self.extent();
        for task in &once {
            if let TaskAction::Set { minimum, maximum, .. } = task.action {
                bounds = (minimum.unwrap_or(bounds.0), maximum.unwrap_or(bounds.1));
            }
        }
        if bounds != self.extent() || !once.iter().any(|task| run.contains(task.launch_minute())) {
            return None;
        }
        let mut lasting = self.clone();
        lasting.tasks.retain(|task| task.repeat != Repeat::Once);
        Some(lasting)
    }

    pub fn unhindered(&self, cause: Cause, size: i64) -> Self {
        let mut group = self.clone();
        match cause {
            Cause::FixedSize => {
                (group.minimum, group.maximum, group.desired) = (size, size.max(self.maximum), None)
            }
            Cause::Maximum => group.lift_maximum(size.max(self.maximum)),
            Cause::Schedule => {
                group.lift_maximum(self.maximum);
                group.alarms.iter_mut().for_each(|alarm| alarm.effective = Effective::default());
            }
            Cause::Cooldown => group.cooldown = 0,
            Cause::Noticing => {
                for alarm in
                    group.alarms.iter_mut().filter(|alarm| self.direction_of(alarm) == Direction::Out)
                {
                    alarm.count = 1;
                    alarm
                        .conditions
                        .iter_mut()
                        .for_each(|condition| condition.period = condition.period.min(60));
                }
            }
            _ => {}
        }
        for rule in &mut group.rules {
            match (&mut rule.kind, cause) {
                (RuleKind::Simple(simple), Cause::Step)
                    if simple.value > 0 && simple.adjustment != Adjustment::Total =>
                {
                    (simple.adjustment, simple.value) = (Adjustment::Quantity, self.maximum);
                }
                (RuleKind::Steps(steps), Cause::Step) if steps.steps.iter().all(|step| step.value >= 0) => {
                    steps.adjustment = Adjustment::Quantity;
                    steps.steps.iter_mut().for_each(|step| step.value = self.maximum);
                }
                (RuleKind::Simple(simple), Cause::Cooldown) => simple.cooldown = Some(0),
                (RuleKind::Steps(steps), Cause::Cooldown) => steps.warm_up = 0,
                (RuleKind::Tracking(tracking), Cause::Cooldown) => tracking.warm_up = 0,
                (RuleKind::Tracking(tracking), Cause::Noticing) => tracking.out_count = 1,
                _ => {}
            }
        }
        group
    }

    fn lift_maximum(&mut self, size: i64) {
        self.maximum = size;
        for task in &mut self.tasks {
            if let TaskAction::Set { maximum: Some(maximum), .. } = &mut task.action {
                *maximum = size.max(*maximum);
            }
        }
    }
}
