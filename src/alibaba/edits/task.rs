//! Edits to scheduled tasks.

use super::{Campaign, Edit, New, Value};
use crate::alibaba::task::FormerAction;
use crate::alibaba::{Adjustment, Field, Group, Repeat, Rule, RuleKind, RuleRef, Simple, Task, TaskAction};
use crate::edit::Refusal;
use crate::finding::{Id, Place, unresolved};
use crate::time::{self, DAY, Days, Minute, TimeOfDay, Weekly, Zone};

impl Group {
    pub(super) fn task_mut(&mut self, id: Id) -> Result<&mut Task, Refusal> {
        self.tasks.iter_mut().find(|task| task.id == id).ok_or(Refusal::Gone)
    }

    pub(super) fn set_on_task(&mut self, id: Id, value: Value, now: Minute) -> Result<(), Refusal> {
        // A time of day alone does not say when a task with no launch time first runs.
        if matches!(value, Value::Time(_))
            && unresolved::is_open(&self.unresolved, &Place::item(id, Field::Launch))
        {
            self.task_mut(id)?.first_day = Some(time::digits_of(now + DAY).date());
        }
        match value {
            Value::RunsRule(runs_rule) => self.switch_action(id, runs_rule),
            Value::Action(action) => self.set_action(id, action),
            other => self.task_mut(id)?.set(other, now),
        }
    }

    fn set_action(&mut self, id: Id, action: TaskAction) -> Result<(), Refusal> {
        self.dropping_orphans(|group| group.task_mut(id).map(|task| task.action = action))
    }

    fn switch_action(&mut self, id: Id, runs_rule: bool) -> Result<(), Refusal> {
        self.require_known(id)?;
        let old = self.task_mut(id)?.action.clone();
        let former = match &old {
            _ if old.runs_rule() == runs_rule => return Ok(()),
            TaskAction::Run(RuleRef::Rule(rule)) if self.runners(*rule) == [id] => {
                self.require_known(*rule)?;
                FormerAction::OwnRule(Box::new(self.rule(*rule).cloned().ok_or(Refusal::Gone)?))
            }
            TaskAction::Run(_) | TaskAction::Set { .. } => FormerAction::Action(old),
        };
        let kept = self.task_mut(id)?.set_aside.replace(former);
        let action = match kept {
            Some(FormerAction::OwnRule(rule)) if runs_rule => {
                let reference = RuleRef::Rule(rule.id);
                self.rules.push(Rule { name: self.free_name(&rule.name), ..*rule });
                TaskAction::Run(reference)
            }
            Some(FormerAction::Action(action))
                if action.runs_rule() == runs_rule && self.can_run(&action) =>
            {
                action
            }
            _ if self.guesses_bounds() => return Err(Refusal::Guessed),
            _ if runs_rule => {
                let value = self.minimum.midpoint(self.maximum);
                let simple = Simple { adjustment: Adjustment::Total, value, ..Simple::default() };
                TaskAction::Run(RuleRef::Rule(self.add_rule("set-size", RuleKind::Simple(simple))))
            }
            _ => self.setting_minimum(self.minimum),
        };
        self.set_action(id, action)
    }

    fn can_run(&self, action: &TaskAction) -> bool {
        !matches!(action, TaskAction::Run(RuleRef::Rule(rule)) if self.rule(*rule).is_none())
    }

    /// Adds a task that repeats weekly at a local time, from tomorrow and for a year.
    pub fn add_task(&mut self, name: &str, action: TaskAction, when: Weekly, zone: &str, now: Minute) -> Id {
        let today = Zone::or_utc(zone).instant(now.div_euclid(DAY) * DAY + when.start.minutes());
        let mut task = Task::once(name, action, today - DAY, zone);
        task.set_repeat(Repeat::Weekly(when.days), now);
        self.push_task(task)
    }

    pub(super) fn add_sequel(&mut self, of: Id, minutes: i64, action: TaskAction) -> Result<Id, Refusal> {
        let mut sequel = self.task(of).cloned().ok_or(Refusal::Gone)?;
        sequel.name = format!("{}-end", sequel.name.chars().take(56).collect::<String>());
        sequel.action = action;
        sequel.shift(minutes);
        Ok(self.push_task(sequel))
    }

    pub(super) fn add_campaign(&mut self, campaign: &Campaign, now: Minute) -> Result<Id, Refusal> {
        let zone = Zone::or_utc(&campaign.zone);
        let [start, end] = [campaign.start, campaign.end].map(|wall| zone.instant(time::minute_of(wall)));
        if start <= now || end <= start {
            return Err(Refusal::NotAWindow);
        }
        if campaign.minimum <= self.minimum || campaign.minimum > self.maximum {
            return Err(Refusal::NotARaise);
        }
        let raise = Task::once("campaign", self.setting_minimum(campaign.minimum), start, &campaign.zone);
        let raise = self.push_task(raise);
        self.add_sequel(raise, end - start, self.releasing_from(campaign.minimum))?;
        Ok(raise)
    }

    /// Tomorrow evening, at halfway to the maximum.
    pub fn usual_campaign(&self, now: Minute) -> Campaign {
        let zone = self.usual_zone();
        let tomorrow = (Zone::or_utc(&zone).wall(now).div_euclid(DAY) + 1) * DAY;
        let [start, end] = [19, 23].map(|hour| time::digits_of(tomorrow + hour * time::HOUR));
        Campaign { minimum: (self.minimum + 1).midpoint(self.maximum), start, end, zone }
    }

    fn usual_zone(&self) -> String {
        self.tasks.last().map_or("Asia/Shanghai", |task| &task.zone).to_owned()
    }

    /// A task that raises the minimum halfway to the maximum on working days.
    pub fn usual_task(&self) -> Edit {
        Edit::Add(New::Task {
            name: "warm-up".to_owned(),
            action: self.setting_minimum(self.minimum.midpoint(self.maximum)),
            when: Weekly::starting(Days::WEEKDAYS, TimeOfDay::new(7, 30)),
            zone: self.usual_zone(),
        })
    }
}

impl Task {
    fn set(&mut self, value: Value, now: Minute) -> Result<(), Refusal> {
        match (value, &mut self.action) {
            (Value::Name(name), _) => self.name = name,
            (Value::Description(description), _) => self.description = description,
            (Value::Enabled(enabled), _) => self.enabled = enabled,
            (Value::Retry(retry), _) => self.retry = retry,
            (Value::Until(until), _) => self.until = until,
            (Value::TaskMinimum(size), TaskAction::Set { minimum, .. }) => *minimum = size,
            (Value::TaskMaximum(size), TaskAction::Set { maximum, .. }) => *maximum = size,
            (Value::Desired(size), TaskAction::Set { desired, .. }) => *desired = size,
            (Value::Frequency(frequency), _) => self.set_frequency(frequency, now),
            (Value::Repeat(repeat), _) => self.set_repeat(repeat, now),
            (Value::Days(days), _) => self.set_repeat(Repeat::Weekly(days), now),
            (Value::Time(time), _) => self.set_clock(time, &self.zone.clone(), now),
            (Value::Zone(zone), _) => self.set_clock(self.local_time(), &zone, now),
            (Value::FirstRun(first), _) => self.set_first_run(first),
            (Value::Later(minutes), _) => self.shift(minutes),
            _ => return Err(Refusal::Inapplicable),
        }
        Ok(())
    }
}
