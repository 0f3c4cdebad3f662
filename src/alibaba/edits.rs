//! Adding to a group, changing its items, and removing them.

use super::group::Comparison;
use super::{
    Alarm, Condition, Effective, Event, Group, Join, Notification, Rule, RuleKind, RuleRef, Simple, Step,
    Steps, Task, TaskAction, catalogue,
};
use crate::finding::Id;
use crate::sim::Direction;
use crate::words;

impl Group {
    pub fn add_rule(&mut self, name: &str, kind: RuleKind) -> Id {
        let id = self.next_id();
        self.rules.push(Rule { id, name: self.free_name(name), kind });
        id
    }

    /// Adds `alarm` under a new id and a free name.
    pub fn add_alarm(&mut self, alarm: Alarm) -> Id {
        let id = self.next_id();
        self.alarms.push(Alarm { id, name: self.free_name(&alarm.name), ..alarm });
        id
    }

    /// A CPU task with a rule of its own: steps or one more instance going out, one fewer going in.
    pub fn add_cpu_alarm(&mut self, direction: Direction, with_steps: bool) -> Id {
        let out = direction == Direction::Out;
        let rule = if with_steps {
            let steps = vec![Step { lower: Some(0.0), upper: None, value: 1 }];
            self.add_rule("add-steps", RuleKind::Steps(Steps { steps, ..Steps::default() }))
        } else {
            let simple = Simple { value: if out { 1 } else { -1 }, ..Simple::default() };
            self.add_rule(if out { "add-one" } else { "remove-one" }, RuleKind::Simple(simple))
        };
        let (name, comparison, threshold, count) = if out {
            ("cpu-high", Comparison::AtLeast, 60.0, 3)
        } else {
            ("cpu-low", Comparison::AtMost, 25.0, 15)
        };
        let condition = Condition {
            metric: catalogue::CPU.to_owned(),
            period: 60,
            comparison,
            threshold,
            ..Default::default()
        };
        self.add_alarm(Alarm {
            name: name.to_owned(),
            enabled: true,
            conditions: vec![condition],
            count,
            rules: vec![RuleRef::Rule(rule)],
            ..Alarm::default()
        })
    }

    /// Adds the task that scales in on the metric that `out` scales out on.
    pub fn add_partner(&mut self, out: Id) {
        let Some(out) = self.alarm(out).cloned() else { return };
        let id = self.add_cpu_alarm(Direction::In, false);
        let name = format!("{}-low", out.name.trim_end_matches("-high"));
        let name = if name == self.name_of(id) { name } else { self.free_name(&name) };
        self.edit_alarm(id, |alarm| {
            let opposite = |it: &Condition| match it.comparison.is_upward() {
                true => Condition {
                    comparison: Comparison::AtMost,
                    threshold: words::round_below(it.threshold * 0.45),
                    ..it.clone()
                },
                false => {
                    Condition { comparison: Comparison::AtLeast, threshold: it.threshold * 2.0, ..it.clone() }
                }
            };
            let conditions = out.conditions.iter().map(opposite).collect();
            let (count, rules) = ((900 / out.period().max(1)).max(3), alarm.rules.clone());
            *alarm = Alarm {
                id,
                name,
                conditions,
                count,
                rules,
                join: Join::All,
                effective: Effective::default(),
                description: String::new(),
                ..out
            };
        });
    }

    pub fn add_notification(&mut self) {
        let arn = format!("acs:ess:{}:{}:cloudmonitor", super::tasks::REGION, super::tasks::ACCOUNT);
        self.notifications.push(Notification {
            id: self.next_id(),
            arn,
            events: Event::FAILURES.into(),
            ..Default::default()
        });
    }

    pub fn edit_alarm(&mut self, id: Id, change: impl FnOnce(&mut Alarm)) {
        self.alarms.iter_mut().find(|alarm| alarm.id == id).map(change);
    }

    pub fn edit_rule(&mut self, id: Id, change: impl FnOnce(&mut Rule)) {
        self.rules.iter_mut().find(|rule| rule.id == id).map(change);
    }

    pub fn edit_task(&mut self, id: Id, change: impl FnOnce(&mut Task)) {
        self.tasks.iter_mut().find(|task| task.id == id).map(change);
    }

    pub fn is_used(&self, rule: Id) -> bool {
        let reference = RuleRef::Rule(rule);
        self.alarms.iter().any(|it| it.rules.contains(&reference))
            || self.tasks.iter().any(|it| it.action == TaskAction::Run(reference.clone()))
    }

    /// Removes an item of any kind, and with it the rules that only it ran.
    pub fn remove(&mut self, id: Id) {
        let used: Vec<Id> =
            self.rules.iter().map(|rule| rule.id).filter(|rule| self.is_used(*rule)).collect();
        let gone = RuleRef::Absent(self.name_of(id).to_owned());
        self.alarms.retain(|alarm| alarm.id != id);
        self.tasks.retain(|task| task.id != id);
        self.notifications.retain(|notification| notification.id != id);
        let orphans: Vec<Id> = used.into_iter().filter(|rule| !self.is_used(*rule)).collect();
        self.rules.retain(|rule| rule.id != id && !orphans.contains(&rule.id));
        self.alarms.iter_mut().for_each(|alarm| alarm.rules.retain(|it| *it != RuleRef::Rule(id)));
        for task in self.tasks.iter_mut().filter(|task| task.action == TaskAction::Run(RuleRef::Rule(id))) {
            task.action = TaskAction::Run(gone.clone());
        }
    }

    /// Forgets notes on items that are gone.
    pub fn drop_stale_notes(&mut self) {
        let ids: Vec<Id> = self.ids().collect();
        self.unresolved.retain(|it| it.place.item == 0 || ids.contains(&it.place.item));
    }
}
