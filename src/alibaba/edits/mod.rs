//! Every change that can be made to a group.

mod alarm;
mod floors;
mod items;
mod parameters;
mod rule;
mod task;

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};

use super::{
    Adjustment, Asked, Comparison, Effective, Field, Frequency, Group, Join, MetricType, NotificationType,
    Repeat, Statistic, Step, TaskAction,
};
use crate::edit::{Applied, Refusal, values};
use crate::finding::unresolved::{self, Unresolved};
use crate::finding::{Id, Ids, TOP};
use crate::sim::Direction;
use crate::time::{Days, Minute, TimeOfDay, Weekly};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Set(Ids, Value),
    Add(New),
    /// A copy of a task, with copies of the rules that it runs.
    Duplicate(Id),
    /// An item, with the rules that only it ran. Or one step or condition.
    Remove(Ids),
    /// Makes an alarm run a rule that exists.
    Link {
        alarm: Id,
        rule: Id,
    },
    /// Makes an alarm stop running a rule, which goes if nothing else runs it.
    Unlink {
        alarm: Id,
        rule: Id,
    },
    /// Gives a task a copy of its own of a rule that it shares.
    Unshare {
        task: Id,
        rule: Id,
    },
    /// Moves the edge at which a step starts to the metric's value `to`, leaving every band at least `narrowest`
    /// wide. The edge on the threshold moves the threshold.
    MoveEdge {
        alarm: Id,
        step: Ids,
        to: f64,
        narrowest: f64,
    },
    /// Goes on without a part that the input lacks.
    Accept(Unresolved),
    /// Takes the values that differ between two readings of its files.
    FollowParameters {
        before: Box<Group>,
        after: Box<Group>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum New {
    Tracking,
    /// A task on CPU with a rule of its own.
    Alarm {
        direction: Direction,
        with_steps: bool,
    },
    /// The task that scales in on the metric that this one scales out on.
    Partner {
        of: Id,
    },
    /// The same task with the same rules, for another period.
    Period {
        of: Id,
        effective: Effective,
    },
    Condition {
        alarm: Id,
    },
    /// A rule that adds or removes one instance, as suits the alarm.
    Rule {
        alarm: Id,
    },
    /// The same, in place of the rules that the alarm names and the design lacks.
    MissingRule {
        alarm: Id,
    },
    /// Splits the outermost band, `width` beyond its inner edge.
    Step {
        rule: Id,
        width: f64,
    },
    Task {
        name: String,
        action: TaskAction,
        when: Weekly,
        zone: String,
    },
    Once {
        name: String,
        action: TaskAction,
        at: Minute,
        zone: String,
    },
    /// A task that repeats as another does, some minutes after it.
    Sequel {
        of: Id,
        minutes: i64,
        action: TaskAction,
    },
    /// Two tasks that run once: one raises the minimum, and one puts it back.
    Campaign(Campaign),
    Notification,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Campaign {
    pub minimum: i64,
    /// On the clock of the zone, as is the end.
    pub start: NaiveDateTime,
    pub end: NaiveDateTime,
    pub zone: String,
}

values! {
    /// Of the group or of any item.
    Name(String) => Name;
    Description(String) => Description;
    Enabled(bool) => Enabled;

    GroupId(String) => GroupId;
    Region(String) => Region;
    Minimum(i64) => Minimum;
    Maximum(i64) => Maximum;
    Desired(Option<i64>) => Desired;
    Cooldown(i64) => Cooldown;
    Active(bool) => Active;
    VSwitches(Vec<String>) => VSwitches;
    PutBackByApply(Vec<String>) => Lifecycle;

    /// Whether a rule is a step rule or a simple one. What it was before is set aside.
    Stepped(bool) => Kind;
    Adjustment(Adjustment) => Adjustment;
    /// Of a simple rule or of a step.
    Change(i64) => Value;
    Least(Option<i64>) => Least;
    OwnCooldown(Option<i64>) => Cooldown;
    WarmUp(i64) => WarmUp;
    /// New bounds for the steps that there are.
    Steps(Vec<Step>) => Steps;
    /// As an offset from the threshold. The step on the other side of the edge follows.
    Lower(f64) => Lower;
    Upper(f64) => Upper;
    Target(f64) => Target;
    DisableScaleIn(bool) => DisableScaleIn;
    OutCount(i64) => OutCount;
    InCount(i64) => InCount;

    MetricType(MetricType) => MetricType;
    ApplicationGroup(Option<i64>) => ApplicationGroup;
    Dimensions(Vec<(String, String)>) => Dimensions;
    Join(Join) => Join;
    Count(i64) => Count;
    Effective(Effective) => Effective;
    Metric(String) => Metric;
    Period(i64) => Period;
    Statistic(Statistic) => Statistic;
    Comparison(Comparison) => Comparison;
    Threshold(f64) => Threshold;

    /// Whether a scheduled task runs a rule or sets the group's sizes. What it did before is set aside.
    RunsRule(bool) => Action;
    Action(TaskAction) => Action, Minimum, Maximum, Desired;
    TaskMinimum(Option<i64>) => Minimum;
    TaskMaximum(Option<i64>) => Maximum;
    Frequency(Frequency) => Repeat;
    Repeat(Repeat) => Repeat;
    /// On the task's own clock, as are the next two.
    Days(Days) => Repeat;
    Time(TimeOfDay) => Launch;
    FirstRun(NaiveDateTime) => Launch;
    /// Moves every run by this many minutes.
    Later(i64) => Launch;
    Zone(String) => Zone;
    Until(Option<NaiveDateTime>) => Until;
    Retry(i64) => Retry;

    Arn(String) => Arn;
    Events(Vec<NotificationType>) => Events;
}

impl Edit {
    /// Sets a field of an item itself.
    pub fn on(item: Id, value: Value) -> Self {
        Self::Set((item, 0), value)
    }
}

impl Group {
    /// May leave the group half changed if it refuses. [`crate::design::Design::apply`] works on a copy.
    pub fn apply(&mut self, edit: Edit, now: Minute) -> Result<Applied, Refusal> {
        self.last_id = self.next_id() - 1;
        let mut applied = Applied::default();
        match edit {
            Edit::Set(ids, value) => {
                if let ((alarm, 1), Value::Threshold(threshold)) = (ids, &value) {
                    applied.remarks.extend(self.remark_on_threshold(alarm, *threshold));
                }
                self.set(ids, value, now)?;
            }
            Edit::Add(new) => applied.focus = self.add(new, now)?,
            Edit::Duplicate(id) => applied = self.duplicate(id)?,
            Edit::Remove((id, 0)) => self.remove(id),
            Edit::Remove(ids) => {
                self.remove_part(ids)?;
                self.unresolved.retain_mut(|entry| entry.place.outlives(ids));
                applied.removed_part = Some(ids);
            }
            Edit::Link { alarm, rule } => self.link(alarm, rule)?,
            Edit::Unlink { alarm, rule } => self.unlink(alarm, rule)?,
            Edit::Unshare { task, rule } => self.unshare(task, rule)?,
            Edit::MoveEdge { alarm, step, to, narrowest } => {
                self.move_band_edge(alarm, step, to, narrowest)?
            }
            Edit::FollowParameters { before, after } => applied = self.follow_parameters(&before, &after)?,
            Edit::Accept(entry) => self.unresolved.retain(|other| other.blocks() || *other != entry),
        }
        self.forget_the_gone();
        Ok(applied)
    }

    fn set(&mut self, ids: Ids, value: Value, now: Minute) -> Result<(), Refusal> {
        let (id, filled) = (ids.0, value.fields());
        if ids == TOP {
            self.set_own(value)?;
        } else if self.rule(id).is_some() {
            self.set_on_rule(ids, value)?;
        } else if self.alarm(id).is_some() {
            self.set_on_alarm(ids, value)?;
        } else if self.task(id).is_some() {
            self.set_on_task(id, value, now)?;
        } else {
            let notification =
                self.notifications.iter_mut().find(|other| other.id == id).ok_or(Refusal::Gone)?;
            match value {
                Value::Arn(arn) => notification.arn = arn,
                Value::Events(events) => notification.events = events,
                _ => return Err(Refusal::Inapplicable),
            }
        }
        unresolved::resolve(&mut self.unresolved, ids, filled);
        self.guessed.retain(|place| place.ids() != ids || !place.field.is_any(filled));
        Ok(())
    }

    fn set_own(&mut self, value: Value) -> Result<(), Refusal> {
        match value {
            Value::Name(name) => self.name = name,
            Value::GroupId(id) => self.id = id.trim().to_owned(),
            Value::Region(region) => self.region = region.trim().to_owned(),
            Value::Minimum(size) => self.minimum = size,
            Value::Maximum(size) => self.maximum = size,
            Value::Desired(size) => self.desired = size,
            Value::Cooldown(cooldown) => self.cooldown = cooldown,
            Value::Active(active) => self.active = active,
            Value::PutBackByApply(sizes) => self.put_back_by_apply = sizes,
            Value::VSwitches(ids) => self.set_vswitches(ids),
            _ => return Err(Refusal::Inapplicable),
        }
        Ok(())
    }

    /// The edits that give the group these minimum and maximum sizes, with its desired size between them.
    pub fn resizing(&self, minimum: i64, maximum: i64) -> Vec<Edit> {
        let desired = self.desired.map(|size| size.min(maximum).max(minimum));
        let values = [
            (self.minimum != minimum).then_some(Value::Minimum(minimum)),
            (self.maximum != maximum).then_some(Value::Maximum(maximum)),
            (self.desired != desired).then_some(Value::Desired(desired)),
        ];
        values.into_iter().flatten().map(|value| Edit::Set(TOP, value)).collect()
    }

    /// None if the `old` maximum is a guess, or if a scheduled task and not the group sets it.
    pub fn raising_maximum(&self, old: i64, new: i64) -> Option<Edit> {
        (self.maximum == old && !self.guesses(Field::Maximum)).then_some(Edit::Set(TOP, Value::Maximum(new)))
    }

    /// Makes an alarm effective during a window, in `zone` or else on the clock that it has.
    pub fn with_window(&self, alarm: Id, window: Weekly, zone: Option<&str>, now: Minute) -> Option<Edit> {
        let own = self.alarm(alarm)?.effective.zone();
        let asked = Asked::new(window, zone.unwrap_or(own.name()), now);
        Some(Edit::on(alarm, Value::Effective(Effective::from_asked(asked))))
    }

    /// For an edit that works out sizes from the group's own.
    fn require_bounds(&self) -> Result<(), Refusal> {
        if self.guesses_bounds() { Err(Refusal::Guessed) } else { Ok(()) }
    }

    /// For an edit that works out new values from an item's own, which must not be stand-ins.
    fn require_known(&self, id: Id) -> Result<(), Refusal> {
        let is_open =
            |entry: &Unresolved| entry.blocks() && entry.place.item == id && entry.place.field != Field::Kind;
        if self.unresolved.iter().any(is_open) { Err(Refusal::Unresolved) } else { Ok(()) }
    }
}

impl Edit {
    /// Moves a line of the charts to `to`, leaving a band at least `narrowest` wide.
    pub fn dragging(grip: &crate::sim::overlay::Grip, to: f64, narrowest: f64) -> Self {
        match grip.task {
            Some(alarm) => Self::MoveEdge { alarm, step: grip.place.ids(), to, narrowest },
            None if grip.place.field == super::Field::Target => {
                Self::Set(grip.place.ids(), Value::Target(to))
            }
            None => Self::Set(grip.place.ids(), Value::Threshold(to)),
        }
    }
}
