//! Every change that can be made to a setting.

mod condition;
mod parameters;
mod resource;
mod rule;

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};

use super::Dates;
use super::{Action, Dimension, Field, Kind, PredictiveMode, Role, Rule, Schedule, Setting, Webhook};
use crate::choice::choice;
use crate::edit::{Applied, Refusal, values};
use crate::finding::unresolved::{self, Unresolved};
use crate::finding::{Id, Ids, Place};
use crate::sim::comparison::Operator;
use crate::sim::{Aggregation, Direction, Statistic};
use crate::time::{Days, Minute, TimeOfDay, Weekly};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Set(Ids, Value),
    /// A weekly condition that scales as the default does. With a `floor`, it keeps that and shares the default's rules.
    AddWindow {
        name: String,
        window: Weekly,
        zone: String,
        floor: Option<i64>,
    },
    /// A dated condition that shares the default's rules.
    AddDates {
        name: String,
        dates: Dates,
        minimum: i64,
        maximum: i64,
    },
    /// Whether a condition has the default's rules. One that stops sharing keeps a copy.
    ShareRules {
        condition: Id,
        shares: bool,
    },
    AddRule {
        condition: Id,
        rule: Rule,
    },
    Duplicate(Ids),
    Remove(Ids),
    /// Swaps a condition with the one `by` places further on.
    Move {
        condition: Id,
        by: isize,
    },
    /// Gives a copy that has drifted the sizes and rules of its condition again.
    Realign {
        copy: Id,
    },
    /// Widens `heir` to the maximum of `donor` and, if it has no rules, gives it the donor's.
    TakeRules {
        heir: Id,
        donor: Id,
    },
    /// Works out afresh the profiles that end the weekly conditions.
    RewriteEnds,
    /// Goes on without a part that the input lacks.
    Accept(Unresolved),
    /// The opened file read `before` and `after` its parameters changed. Fields that come from them follow.
    FollowParameters {
        before: Box<Setting>,
        after: Box<Setting>,
    },
}

choice! {
    Scaling {
        Automatic = "automatic" => "custom autoscale",
        Manual = "manual" => "manual scale",
        Off = "off" => "nothing (autoscale off)",
    }
}

choice! {
    ScheduleKind {
        Weekly = "weekly" => "Repeat on days",
        Dates = "dates" => "Run between dates",
        None = "none" => "No schedule",
    }
}

values! {
    /// Of the setting or of a condition.
    Name(String) => Name;

    Location(String) => Location;
    Tags(Vec<(String, String)>) => Tags;
    Scaling(Scaling) => Enabled;
    ManualSize(i64) => Manual;
    /// A name, a resource id, or an address that holds either.
    TargetName(String) => Target;
    TargetId(String) => Target;
    /// Whether the target is only a guess.
    Assumed(bool) => Target;
    Kind(Kind) => Kind;
    /// Empty for the one that is deployed to.
    Subscription(String) => Subscription;
    /// Empty for the one that is deployed to.
    ResourceGroup(String) => ResourceGroup;
    Partitions(i64) => Partitions;
    Sku(String) => Declared;
    Queue(String) => Queue;
    Emails(Vec<String>) => Emails;
    Administrators(bool) => Administrators;
    Webhooks(Vec<Webhook>) => Webhooks;
    Predictive(PredictiveMode) => Predictive;
    LookAhead(Option<i64>) => LookAhead;

    /// Whether a condition holds one size. Its range and its rules are set aside meanwhile.
    Holds(bool) => Mode;
    Size(i64) => Minimum, Maximum, Default;
    /// A minimum that moves the other sizes out of its way.
    Floor(i64) => Minimum;
    Minimum(i64) => Minimum;
    Maximum(i64) => Maximum;
    DefaultSize(i64) => Default;
    Role(Role) => Mode;
    ScheduleKind(ScheduleKind) => Schedule, Zone, Days, Start, End;
    Weekly(Weekly) => Start, End, Days;
    Days(Days) => Days;
    StartTime(TimeOfDay) => Start;
    EndTime(Option<TimeOfDay>) => End;
    StartDate(NaiveDateTime) => Start;
    EndDate(NaiveDateTime) => End;
    Zone(String) => Zone;

    Metric(String) => Metric;
    Namespace(String) => Namespace;
    Resource(String) => Resource;
    ResourceLocation(String) => ResourceLocation;
    Grain(i64) => Grain;
    Statistic(Statistic) => Statistic;
    Window(i64) => Window;
    Aggregation(Aggregation) => Aggregation;
    Operator(Operator) => Operator;
    Threshold(f64) => Threshold;
    Dimensions(Vec<Dimension>) => Dimensions;
    Divided(bool) => Divided;
    Direction(Direction) => Direction;
    Action(Action) => Action;
    Amount(i64) => Value;
    Cooldown(i64) => Cooldown;
}

impl Setting {
    /// May leave the setting half changed if it refuses. [`crate::design::Design::apply`] works on a copy.
    pub fn apply(&mut self, edit: Edit, now: Minute) -> Result<Applied, Refusal> {
        self.editing.last_id = self.next_id() - 1;
        let mut applied = Applied::default();
        match self.redirected(edit) {
            Edit::Set((0, _), value) => {
                unresolved::resolve(&mut self.unresolved, (0, 0), value.fields());
                applied = self.set_own(value)?;
            }
            Edit::Set((condition, 0), value) => self.set_on_condition(condition, value, now)?,
            Edit::Set(ids, value) => self.set_on_rule(ids, value)?,
            Edit::AddWindow { name, window, zone, floor } => {
                let id = self.add_window(&name, window, &zone);
                if let Some(floor) = floor {
                    self.set_on_condition(id, Value::Floor(floor), now)?;
                    self.set_sharing(id, self.can_share_rules(id))?;
                }
                applied.focus = Some(Place::item(id, Field::Name));
            }
            Edit::AddDates { name, dates, minimum, maximum } => {
                let like = self.default_condition().cloned().ok_or(Refusal::Gone)?;
                let id = self.add_condition(&name, &like, Schedule::Dates(dates));
                self.set_on_condition(id, Value::Maximum(maximum), now)?;
                self.set_on_condition(id, Value::Floor(minimum), now)?;
                self.set_sharing(id, self.can_share_rules(id))?;
            }
            Edit::ShareRules { condition, shares } => self.set_sharing(condition, shares)?,
            Edit::AddRule { condition, rule } => applied = self.add_rule(condition, rule, None)?,
            Edit::Duplicate((condition, 0)) => applied = self.duplicate_condition(condition)?,
            Edit::Duplicate(ids) => applied = self.add_rule(ids.0, self.rule(ids)?.clone(), Some(ids))?,
            Edit::Remove((condition, 0)) => self.remove_condition(condition),
            Edit::Remove((condition, rule)) => {
                self.edit(condition, |profile| profile.rules.retain(|other| other.id != rule));
            }
            Edit::Move { condition, by } => self.move_condition(condition, by),
            Edit::Realign { copy } => {
                let condition = self.condition_of(self.profile(copy).ok_or(Refusal::Gone)?).clone();
                self.scale_like(copy, &condition);
            }
            Edit::TakeRules { heir, donor } => self.take_rules(heir, donor)?,
            Edit::RewriteEnds => self.rebuild_helpers(),
            Edit::Accept(entry) => self.unresolved.retain(|other| other.blocks() || *other != entry),
            Edit::FollowParameters { before, after } => {
                applied = self.follow_parameters(&before, &after, now)?
            }
        }
        self.spread_shared_rules();
        self.forget_the_gone();
        Ok(applied)
    }

    pub fn scaling(&self) -> Scaling {
        match (self.manual, self.enabled) {
            (Some(_), _) => Scaling::Manual,
            (None, Some(true)) => Scaling::Automatic,
            (None, _) => Scaling::Off,
        }
    }
}

impl Schedule {
    pub fn kind(&self) -> ScheduleKind {
        match self {
            Self::None => ScheduleKind::None,
            Self::Weekly(_) => ScheduleKind::Weekly,
            Self::Dates(_) => ScheduleKind::Dates,
        }
    }
}
