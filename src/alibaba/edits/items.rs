//! Adding, copying and removing a group's items.

use super::New;
use crate::alibaba::formats::tasks::{ACCOUNT, REGION};
use crate::alibaba::task::FormerAction;
use crate::alibaba::{
    Alarm, Field, Group, Notification, NotificationType, Rule, RuleKind, RuleRef, Task, TaskAction, Tracking,
};
use crate::edit::{Applied, Refusal};
use crate::finding::{Id, Ids, Place};
use crate::time::Minute;

impl Group {
    /// Returns the field to go to next.
    pub(super) fn add(&mut self, new: New, now: Minute) -> Result<Option<Place>, Refusal> {
        if matches!(new, New::Task { .. } | New::Once { .. } | New::Sequel { .. } | New::Campaign(_)) {
            self.require_bounds()?;
        }
        let added = match new {
            New::Tracking => self.add_rule("track-cpu", RuleKind::Tracking(Tracking::default())),
            New::Alarm { direction, with_steps } => self.add_cpu_alarm(direction, with_steps),
            New::Partner { of } => {
                self.require_known(of)?;
                self.add_partner(of).ok_or(Refusal::Gone)?
            }
            New::Period { of, effective } => {
                self.require_known(of)?;
                self.add_alarm(Alarm { effective, ..self.alarm(of).cloned().ok_or(Refusal::Gone)? })
            }
            New::Task { name, action, when, zone } => self.add_task(&name, action, when, &zone, now),
            New::Once { name, action, at, zone } => self.push_task(Task::once(&name, action, at, &zone)),
            New::Sequel { of, minutes, action } => {
                self.require_known(of)?;
                self.add_sequel(of, minutes, action)?
            }
            New::Campaign(campaign) => self.add_campaign(&campaign, now)?,
            New::Condition { alarm } => return self.add_condition(alarm).map(Some),
            New::Rule { alarm } => self.add_rule_to(alarm)?,
            New::MissingRule { alarm } => {
                self.alarm_mut(alarm)?.rules.retain(|rule| matches!(rule, RuleRef::Rule(_)));
                self.add_rule_to(alarm)?
            }
            New::Step { rule, width } => return self.add_step(rule, width).map(|()| None),
            New::Notification => return Ok(Some(Place::item(self.add_notification(), Field::Arn))),
        };
        Ok(Some(Place::item(added, Field::Name)))
    }

    pub fn add_rule(&mut self, name: &str, kind: RuleKind) -> Id {
        let id = self.next_id();
        self.rules.push(Rule { id, name: self.free_name(name), kind, set_aside: None });
        id
    }

    /// Adds `alarm` under a new id and a free name.
    pub fn add_alarm(&mut self, alarm: Alarm) -> Id {
        let id = self.next_id();
        self.alarms.push(Alarm { id, name: self.free_name(&alarm.name), ..alarm });
        id
    }

    /// Adds `task` under a new id and a free name.
    pub fn push_task(&mut self, task: Task) -> Id {
        let id = self.next_id();
        self.tasks.push(Task { id, name: self.free_name(&task.name), set_aside: None, ..task });
        id
    }

    pub fn add_notification(&mut self) -> Id {
        let (id, arn) = (self.next_id(), format!("acs:ess:{REGION}:{ACCOUNT}:cloudmonitor"));
        self.notifications.push(Notification {
            id,
            arn,
            events: NotificationType::FAILURES.into(),
            ..Default::default()
        });
        id
    }

    pub(super) fn duplicate(&mut self, id: Id) -> Result<Applied, Refusal> {
        let copy = match (self.alarm(id).cloned(), self.task(id).cloned()) {
            (Some(alarm), _) => self.add_alarm(alarm),
            (_, Some(task)) => self.push_task(task),
            (None, None) => return Err(Refusal::Gone),
        };
        self.inherit_open(copy, id);
        let rules: Vec<Id> = self
            .rules
            .iter()
            .map(|rule| rule.id)
            .filter(|rule| self.runners(*rule).contains(&copy))
            .collect();
        for rule in rules {
            self.unshare(copy, rule)?;
        }
        Ok(Applied::focusing(Place::item(copy, Field::Name)))
    }

    pub(super) fn unshare(&mut self, runner: Id, rule: Id) -> Result<(), Refusal> {
        let shared = self.rule(rule).cloned().ok_or(Refusal::Gone)?;
        let runners = self.runners(rule);
        if runners.len() < 2 || !runners.contains(&runner) {
            return Err(Refusal::Inapplicable);
        }
        let copy = self.add_rule(&shared.name, shared.kind);
        self.inherit_open(copy, rule);
        if let Ok(alarm) = self.alarm_mut(runner) {
            alarm
                .rules
                .iter_mut()
                .filter(|old| **old == RuleRef::Rule(rule))
                .for_each(|old| *old = RuleRef::Rule(copy));
        } else {
            self.task_mut(runner)?.action = TaskAction::Run(RuleRef::Rule(copy));
        }
        Ok(())
    }

    fn inherit_open(&mut self, copy: Id, original: Id) {
        let open = self.unresolved.iter().filter(|entry| entry.blocks() && entry.place.item == original);
        let inherited: Vec<_> = open.map(|entry| entry.moved_to((copy, entry.place.part))).collect();
        self.unresolved.extend(inherited);
    }

    /// The alarms and scheduled tasks that run a rule.
    pub fn runners(&self, rule: Id) -> Vec<Id> {
        let reference = RuleRef::Rule(rule);
        let alarms =
            self.alarms.iter().filter(|alarm| alarm.rules.contains(&reference)).map(|alarm| alarm.id);
        let action = TaskAction::Run(reference.clone());
        alarms.chain(self.tasks.iter().filter(|task| task.action == action).map(|task| task.id)).collect()
    }

    /// Makes a change, and then removes the rules that it left with no task to run them.
    pub(super) fn dropping_orphans<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let can_be_orphaned = |rule: &&Rule| rule.tracking().is_none() && !self.runners(rule.id).is_empty();
        let used: Vec<Id> = self.rules.iter().filter(can_be_orphaned).map(|rule| rule.id).collect();
        let result = change(self);
        let orphans: Vec<Id> = used.into_iter().filter(|rule| self.runners(*rule).is_empty()).collect();
        self.rules.retain(|rule| !orphans.contains(&rule.id));
        result
    }

    pub(super) fn remove(&mut self, id: Id) {
        let gone = TaskAction::Run(RuleRef::Absent(self.name_of(id).to_owned()));
        self.dropping_orphans(|group| {
            group.alarms.retain(|alarm| alarm.id != id);
            group.tasks.retain(|task| task.id != id);
        });
        self.notifications.retain(|notification| notification.id != id);
        self.rules.retain(|rule| rule.id != id);
        for alarm in &mut self.alarms {
            alarm.rules.retain(|rule| *rule != RuleRef::Rule(id));
        }
        for task in self.tasks.iter_mut().filter(|task| task.action == TaskAction::Run(RuleRef::Rule(id))) {
            task.action = gone.clone();
        }
    }

    pub(super) fn remove_part(&mut self, (item, part): Ids) -> Result<(), Refusal> {
        let (index, upward) = (part as usize - 1, self.is_upward(item));
        if let Ok(alarm) = self.alarm_mut(item) {
            // Steps hang on the first condition, so that one stays.
            if !(1..alarm.conditions.len()).contains(&index) {
                return Err(Refusal::Inapplicable);
            }
            alarm.conditions.remove(index);
            return Ok(());
        }
        self.step((item, part))?;
        self.steps_mut(item)?.remove_step(index, upward);
        Ok(())
    }

    /// Steps and rules that are set aside count, since they can come back.
    pub fn has(&self, (item, part): Ids) -> bool {
        let steps_in =
            |kind: &RuleKind| if let RuleKind::Steps(steps) = kind { steps.steps.len() } else { 0 };
        let is_set_aside =
            |task: &Task| matches!(&task.set_aside, Some(FormerAction::OwnRule(rule)) if rule.id == item);
        let parts = match (self.rule(item), self.alarm(item)) {
            (Some(rule), _) => steps_in(&rule.kind).max(rule.set_aside.as_ref().map_or(0, steps_in)),
            (_, Some(alarm)) => alarm.conditions.len(),
            _ if item == 0 || self.ids().any(|id| id == item) || self.tasks.iter().any(is_set_aside) => 0,
            _ => return false,
        };
        part as usize <= parts
    }

    /// Forgets what was known about items and parts that are gone.
    pub fn forget_the_gone(&mut self) {
        let mut unresolved = std::mem::take(&mut self.unresolved);
        unresolved.retain(|entry| self.has(entry.place.ids()));
        self.unresolved = unresolved;
        let mut guessed = std::mem::take(&mut self.guessed);
        guessed.retain(|place| self.has(place.ids()));
        self.guessed = guessed;
    }
}
