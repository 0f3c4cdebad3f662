//! Terraform for the azurerm provider, in and out.

mod read;
mod write;

pub use read::{TARGET_ARGUMENTS, azapi_tree, computed, is_setting, read, tree};
pub use write::{inexpressible, write};

use crate::source::terraform::names::Name::{self, *};

pub const SETTING_TYPE: &str = "azurerm_monitor_autoscale_setting";
/// A resource of any type, whose `body` has ARM's own keys.
pub const AZAPI_TYPE: &str = "azapi_resource";

const SETTING: &[Name] = &[
    Plain("name", "name"),
    Plain("location", "location"),
    Plain("tags", "tags"),
    Ignored("id"),
    Ignored("resource_group_name"),
    Ignored("timeouts"),
    Plain("target_resource_id", "properties.targetResourceUri"),
    Plain("enabled", "properties.enabled"),
    Default("properties.enabled", "true"),
    Many("profile", "properties.profiles", PROFILE),
    Many("notification", "properties.notifications", NOTIFICATION),
    One(
        "predictive",
        "properties.predictiveAutoscalePolicy",
        &[Plain("scale_mode", "scaleMode"), Plain("look_ahead_time", "scaleLookAheadTime")],
    ),
];
const PROFILE: &[Name] = &[
    Plain("name", "name"),
    One(
        "capacity",
        "capacity",
        &[Digits("minimum", "minimum"), Digits("maximum", "maximum"), Digits("default", "default")],
    ),
    Many(
        "rule",
        "rules",
        &[One("metric_trigger", "metricTrigger", TRIGGER), One("scale_action", "scaleAction", ACTION)],
    ),
    One("recurrence", "recurrence", RECURRENCE),
    One(
        "fixed_date",
        "fixedDate",
        &[Plain("timezone", "timeZone"), Plain("start", "start"), Plain("end", "end")],
    ),
];
const TRIGGER: &[Name] = &[
    Plain("metric_name", "metricName"),
    Plain("metric_namespace", "metricNamespace"),
    Plain("metric_resource_id", "metricResourceUri"),
    Plain("time_grain", "timeGrain"),
    Plain("statistic", "statistic"),
    Plain("time_window", "timeWindow"),
    Plain("time_aggregation", "timeAggregation"),
    Plain("operator", "operator"),
    Plain("threshold", "threshold"),
    Plain("divide_by_instance_count", "dividePerInstance"),
    Many(
        "dimensions",
        "dimensions",
        &[Plain("name", "DimensionName"), Plain("operator", "Operator"), Plain("values", "Values")],
    ),
];
const ACTION: &[Name] = &[
    Plain("direction", "direction"),
    Plain("type", "type"),
    Plain("cooldown", "cooldown"),
    Digits("value", "value"),
];
const RECURRENCE: &[Name] = &[
    Default("frequency", "Week"),
    Plain("timezone", "schedule.timeZone"),
    Default("schedule.timeZone", "UTC"),
    Plain("days", "schedule.days"),
    Plain("hours", "schedule.hours"),
    Plain("minutes", "schedule.minutes"),
];
const NOTIFICATION: &[Name] = &[
    Default("operation", "Scale"),
    One("email", "email", EMAIL),
    Many("webhook", "webhooks", &[Plain("service_uri", "serviceUri"), Plain("properties", "properties")]),
];
const EMAIL: &[Name] = &[
    Plain("custom_emails", "customEmails"),
    Plain("send_to_subscription_administrator", "sendToSubscriptionAdministrator"),
    Plain("send_to_subscription_co_administrator", "sendToSubscriptionCoAdministrators"),
];
