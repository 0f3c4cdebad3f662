//! The files that a group is read from and written to.

pub mod console;
mod read;
pub mod replies;
pub mod ros;
pub mod script;
pub mod tasks;
pub mod terraform;

pub use read::{UNNAMED, is_alibaba, read};

use super::{Alarm, Group, Notification, Rule, RuleRef, Task};
use crate::finding::{Field as _, Id};
use crate::message::{Effect, Undeployable};
use crate::words::{self, quoted};

/// Whether a text has a key of task JSON or of a Describe reply.
pub fn is_named_in(text: &str) -> bool {
    const KEYS: [&str; 5] =
        ["\"ScalingRules\"", "\"ScheduledTasks\"", "\"ScalingGroups\"", "\"AlarmList\"", "ALIYUN::ESS::"];
    KEYS.iter().any(|key| text.contains(key))
}

/// The items that an export holds.
struct Selection<'a> {
    rules: Vec<&'a Rule>,
    alarms: Vec<&'a Alarm>,
    tasks: Vec<&'a Task>,
    notifications: Vec<&'a Notification>,
}

impl Selection<'_> {
    fn holds_task(&self, id: Id) -> bool {
        self.alarms.iter().any(|alarm| alarm.id == id) || self.tasks.iter().any(|task| task.id == id)
    }

    /// The ARIs or names of the rules that its tasks run and that the design lacks.
    fn absent_rules(&self) -> impl Iterator<Item = &str> {
        let of_tasks = self.tasks.iter().filter_map(|task| task.action.rule());
        self.alarms.iter().flat_map(|alarm| &alarm.rules).chain(of_tasks).filter_map(|rule| match rule {
            RuleRef::Absent(name) => Some(name.as_str()),
            RuleRef::Rule(_) => None,
        })
    }

    /// For an export that runs as it is, and so can hold no placeholder.
    fn require_rules(&self) -> Result<(), String> {
        let absent = self.absent_rules().find(|name| !name.starts_with("ari:"));
        absent.map_or(Ok(()), |name| {
            Err(format!("A task runs the rule {}, which is not in the design.", quoted(name)))
        })
    }
}

impl Group {
    /// With `only`, just that item and the rules that it runs.
    fn select(&self, only: Option<Id>) -> Selection<'_> {
        let wanted = |id| only.is_none_or(|only| only == id);
        let is_run = |rule| self.runners(rule).into_iter().any(wanted);
        Selection {
            rules: self.rules.iter().filter(|rule| wanted(rule.id) || is_run(rule.id)).collect(),
            alarms: self.alarms.iter().filter(|alarm| wanted(alarm.id)).collect(),
            tasks: self.tasks.iter().filter(|task| wanted(task.id)).collect(),
            notifications: self.notifications.iter().filter(|notification| wanted(notification.id)).collect(),
        }
    }

    /// For an export that has no way to refer to what only a deployment knows.
    pub fn require_known_names(&self, only: Option<Id>) -> Result<(), String> {
        let text = tasks::tree(self, only).to_string().replace("{{ari:", "");
        let unknown = text.split('"').find(|text| {
            crate::source::symbol::is_in(text) && !self.alarms.iter().any(|alarm| alarm.description == *text)
        });
        unknown.map_or(Ok(()), |name| {
            Err(format!(
                "Only a deployment knows {}. Type a name in its place, or export the patch.",
                quoted(name.trim_end_matches('}'))
            ))
        })
    }

    /// Its name, or its id where the input gives no name.
    pub fn title(&self) -> String {
        if self.name == UNNAMED && !self.id.is_empty() { self.id.clone() } else { self.name.clone() }
    }

    /// "minimum and maximum", or nothing.
    pub fn guesses_in_words(&self) -> Option<String> {
        let fields = self.guessed_fields();
        (!fields.is_empty()).then(|| words::all(fields.iter().map(|field| field.key())))
    }

    /// Whether an export declares the group itself, and does not only add to it.
    fn is_declared(&self, only: Option<Id>) -> bool {
        only.is_none() && self.guessed_fields().is_empty()
    }

    /// Of an export that only creates.
    fn effect_of_creating(&self, only: Option<Id>) -> Effect {
        if self.is_declared(only) && self.id.is_empty() { Effect::CreatesGroup } else { Effect::AddsToGroup }
    }

    /// What an export of the whole group does to the sizes that were edited, if any were.
    fn effect_on_sizes(&self, only: Option<Id>) -> Option<Effect> {
        let edited: Vec<String> = self.edited_sizes().into_iter().map(str::to_owned).collect();
        (only.is_none() && !edited.is_empty()).then_some(Effect::SetsGroup(edited))
    }

    /// For an export that has no way to enable or disable a group.
    fn require_unswitched(&self, only: Option<Id>) -> Result<(), Undeployable> {
        if only.is_none() && self.is_switched() { Err(Undeployable::GroupSwitch) } else { Ok(()) }
    }

    /// What holds for every export of it.
    fn export_notes(&self) -> Vec<String> {
        let mut notes =
            Vec::from_iter(self.guesses_in_words().map(|fields| {
                format!("Left out, since the design only guesses them: the group's {fields}.")
            }));
        notes.extend(self.rules.iter().filter(|rule| self.guesses_period(rule)).map(|rule| {
            format!("The period of {} is left out, since the replies do not show it. Describe the rules with --ShowAlarmRules true.", quoted(&rule.name))
        }));
        if !self.notifications.is_empty() {
            notes.push(
                "Finish routing the notifications to e-mail, SMS or a webhook in CloudMonitor.".to_owned(),
            );
        }
        if self.rules.iter().filter_map(Rule::tracking).any(|tracking| tracking.observed_factor.is_some()) {
            notes.push(
                "The service sets target tracking's scale-in threshold itself, so the one that was read is left out."
                    .to_owned(),
            );
        }
        notes
    }
}
