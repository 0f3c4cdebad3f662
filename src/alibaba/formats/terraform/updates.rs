//! What the alicloud provider does with a change to each argument, and so how an edit must be written to take effect.
//! The facts are from the provider's source.

use serde_json::Value;

use super::{ALARM_TYPE, GROUP_TYPE, NOTIFICATION_TYPE, OLDER_TASK_TYPE, RULE_TYPE, TASK_TYPE};
use crate::alibaba::effective::ALWAYS;
use crate::message::{Effect, Irreplaceable, Undeployable};
use crate::words::quoted;

/// What comes of a new value, or of deleting the argument.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Applied,
    /// The provider deletes the resource and creates it again.
    Replaces,
    /// It is never sent, or the old value is kept.
    Ignored,
    SentAsZero,
}
use Fate::*;

/// Arguments of a type, with the fate of a change and that of a deletion. All others are applied either way.
const FACTS: &[(&str, &str, Fate, Fate)] = &[
    (GROUP_TYPE, "desired_capacity", Applied, SentAsZero),
    (GROUP_TYPE, "removal_policies health_check_type scaling_policy", Applied, Ignored),
    (GROUP_TYPE, "multi_az_policy group_type", Ignored, Ignored),
    (RULE_TYPE, "scaling_rule_type alarm_dimension", Replaces, Replaces),
    (RULE_TYPE, "cooldown min_adjustment_magnitude", Applied, SentAsZero),
    (RULE_TYPE, "metric_type hybrid_monitor_namespace hybrid_metrics", Ignored, Ignored),
    (RULE_TYPE, "scaling_rule_name estimated_instance_warmup initial_max_size", Applied, Ignored),
    (RULE_TYPE, "predictive_scaling_mode predictive_value_behavior", Applied, Ignored),
    (RULE_TYPE, "predictive_value_buffer predictive_task_buffer_time", Applied, Ignored),
    (ALARM_TYPE, "metric_type", Replaces, Replaces),
    (ALARM_TYPE, "name effective dimensions expressions cloud_monitor_group_id", Applied, Ignored),
    (ALARM_TYPE, "metric_name period statistics comparison_operator threshold", Applied, Ignored),
    (TASK_TYPE, "min_value max_value desired_capacity", Applied, SentAsZero),
    (TASK_TYPE, "recurrence_type recurrence_value recurrence_end_time", Applied, Ignored),
    (TASK_TYPE, "description scaling_group_id scheduled_action", Applied, Ignored),
    (NOTIFICATION_TYPE, "notification_arn", Replaces, Replaces),
    (NOTIFICATION_TYPE, "time_zone", Applied, Ignored),
    (NOTIFICATION_TYPE, "message_encoding", Ignored, Ignored),
];
const NEVER_SENT_FOR_STEPS: [&str; 2] = ["adjustment_type", "estimated_instance_warmup"];
pub(super) const SIZES: [&str; 3] = ["desired_capacity", "min_size", "max_size"];

/// What an apply will do.
#[derive(Default)]
pub struct Update {
    pub effects: Vec<Effect>,
    pub replacements: Vec<Replacement>,
    /// The group's sizes that the edit itself sets.
    pub sizes: Vec<&'static str>,
}

/// A resource that must get a new address for its edit to take effect.
pub struct Replacement {
    pub address: String,
    pub name: String,
    pub argument: String,
}

impl Replacement {
    pub fn refusal(&self, why: Irreplaceable) -> Undeployable {
        Undeployable::NotSent { name: self.name.clone(), argument: self.argument.clone(), why }
    }
}

/// Its type and its label, without any index.
pub fn type_and_label(address: &str) -> (&str, &str) {
    let own = &address[address.find(".alicloud_ess_").map_or(0, |at| at + 1)..];
    let (kind, rest) = own.split_once('.').unwrap_or_default();
    (kind, rest.split('[').next().unwrap_or_default())
}

fn kind_at(address: &str) -> &str {
    Some(type_and_label(address).0).filter(|kind| *kind != OLDER_TASK_TYPE).unwrap_or(TASK_TYPE)
}

fn name_of(address: &str, arguments: &Value) -> String {
    let keys = ["scaling_group_name", "scaling_rule_name", "name", "scheduled_task_name"];
    keys.iter().find_map(|key| arguments[key].as_str()).unwrap_or(address).to_owned()
}

fn fate(kind: &str, argument: &str, new: &Value) -> Fate {
    if new["scaling_rule_type"] == "StepScalingRule" && NEVER_SENT_FOR_STEPS.contains(&argument) {
        return Ignored;
    }
    let fact =
        FACTS.iter().find(|(own, names, ..)| *own == kind && names.split(' ').any(|name| name == argument));
    fact.map_or(Applied, |(_, _, changed, deleted)| if new[argument].is_null() { *deleted } else { *changed })
}

/// Both trees have each resource's arguments by its address. Where a deletion would not take effect and a value says
/// the same, `goal` gets that value. `cooldown` is the group's, if it is known.
pub fn update(now: &Value, goal: &mut Value, cooldown: Option<i64>) -> Result<Update, Undeployable> {
    let gone = now.as_object().into_iter().flatten().filter(|(address, _)| goal.get(address).is_none());
    let deleted: Vec<String> = gone.map(|(address, old)| quoted(&name_of(address, old))).collect();
    let (mut update, mut created, mut updated, mut recreated) = (Update::default(), vec![], vec![], vec![]);
    for (address, new) in
        goal.as_object_mut().into_iter().flatten().filter(|(address, new)| now[*address] != **new)
    {
        let (kind, name, old) = (kind_at(address), name_of(address, new), &now[address]);
        require_few_decimals(&name, new)?;
        let is_same_kind = old["scaling_rule_type"] == new["scaling_rule_type"];
        for (argument, same) in
            [("effective", Some(Value::from(ALWAYS))), ("cooldown", cooldown.map(Value::from))]
        {
            if let Some(same) =
                same.filter(|_| is_same_kind && !old[argument].is_null() && new[argument].is_null())
            {
                new[argument] = same;
            }
        }
        let keys =
            [old, &*new].into_iter().filter_map(Value::as_object).flat_map(|arguments| arguments.keys());
        let changes: Vec<(&String, Fate)> =
            keys.filter(|key| old[*key] != new[*key]).map(|key| (key, fate(kind, key, new))).collect();
        let lost = changes.iter().find(|(_, fate)| matches!(fate, Ignored | SentAsZero));
        if old.is_null() || changes.iter().any(|(_, fate)| *fate == Replaces) {
            require_creatable(&name, new)?;
            if old.is_null() { &mut created } else { &mut recreated }.push(quoted(&name));
        } else if let Some((argument, fate)) = lost {
            let replacement = Replacement { address: address.clone(), name, argument: (*argument).clone() };
            match kind {
                GROUP_TYPE if *fate == SentAsZero => {
                    return Err(Undeployable::SentAsZero(replacement.argument));
                }
                GROUP_TYPE | NOTIFICATION_TYPE => return Err(replacement.refusal(Irreplaceable::Collides)),
                _ => require_creatable(&replacement.name, new)?,
            }
            update.replacements.push(replacement);
        } else if !changes.is_empty() {
            update
                .sizes
                .extend(SIZES.into_iter().filter(|size| kind == GROUP_TYPE && old[size] != new[size]));
            updated.push(quoted(&name));
        }
    }
    let kinds = [
        (Effect::Updates as fn(_) -> _, updated),
        (Effect::Creates, created),
        (Effect::Deletes, deleted),
        (Effect::ProviderReplaces, recreated),
    ];
    update.effects.extend(
        kinds.into_iter().filter(|(_, names)| !names.is_empty()).map(|(effect, names)| effect(names)),
    );
    if !update.replacements.is_empty() {
        let (names, addresses) =
            update.replacements.iter().map(|own| (quoted(&own.name), own.address.clone())).unzip();
        update.effects.push(Effect::Replaces { names, addresses });
    }
    Ok(update)
}

/// The provider leaves a false or a zero out of the call that creates a resource.
fn require_creatable(name: &str, arguments: &Value) -> Result<(), Undeployable> {
    if arguments["task_enabled"] == false {
        return Err(Undeployable::CreatedEnabled(name.to_owned()));
    }
    match ["cooldown", "launch_expiration_time"].into_iter().find(|argument| arguments[argument] == 0) {
        Some(argument) => {
            Err(Undeployable::ZeroDropped { name: name.to_owned(), argument: argument.to_owned() })
        }
        None => Ok(()),
    }
}

fn require_few_decimals(name: &str, arguments: &Value) -> Result<(), Undeployable> {
    let steps = arguments["step_adjustment"].as_array().into_iter().flatten().filter_map(Value::as_object);
    let mut numbers = steps.flat_map(|step| step.values()).filter_map(Value::as_f64);
    match numbers.any(|number| format!("{number:.3}").parse() != Ok(number)) {
        true => Err(Undeployable::Rounded(name.to_owned())),
        false => Ok(()),
    }
}
