//! Terraform for the alicloud provider, in and out.

mod read;
mod tree;
mod updates;
mod write;

pub use read::{Addresses, DeclaredGroup, read};
pub(super) use tree::label;
pub use tree::{require_expressible_edits, tree};
pub use updates::{Replacement, type_and_label, update};
pub use write::write;

use crate::source::terraform::names::Name::{self, *};

const GROUP_TYPE: &str = "alicloud_ess_scaling_group";
const RULE_TYPE: &str = "alicloud_ess_scaling_rule";
const ALARM_TYPE: &str = "alicloud_ess_alarm";
const TASK_TYPE: &str = "alicloud_ess_scheduled_task";
const NOTIFICATION_TYPE: &str = "alicloud_ess_notification";
const OLDER_TASK_TYPE: &str = "alicloud_ess_schedule";
const TYPES: [&str; 5] = [GROUP_TYPE, RULE_TYPE, ALARM_TYPE, TASK_TYPE, NOTIFICATION_TYPE];

/// Whether a resource of this type is a group or one of its items.
pub fn is_of_group(kind: &str) -> bool {
    TYPES.contains(&kind) || kind == OLDER_TASK_TYPE
}

pub fn is_named_in(text: &str) -> bool {
    TYPES.iter().chain(&[OLDER_TASK_TYPE]).any(|kind| text.contains(kind))
}

/// What a file declares that changes how a group scales and is not modelled, each with the offset of its sign.
pub fn unmodelled_in(text: &str) -> impl Iterator<Item = (&'static str, usize)> {
    let signs = [
        ("\"alicloud_ess_suspend_process\"", "A suspended process is"),
        ("\"alicloud_ess_lifecycle_hook\"", "The wait of a lifecycle hook is"),
    ];
    signs.into_iter().filter_map(|(sign, what)| Some((what, text.find(sign)?)))
}

const GROUP: &[Name] = &[
    Plain("scaling_group_name", "ScalingGroupName"),
    Plain("min_size", "MinSize"),
    Plain("max_size", "MaxSize"),
    Plain("desired_capacity", "DesiredCapacity"),
    Plain("default_cooldown", "DefaultCooldown"),
    Plain("group_type", "GroupType"),
    Plain("launch_template_id", "LaunchTemplateId"),
    Plain("launch_template_version", "LaunchTemplateVersion"),
    Plain("removal_policies", "RemovalPolicies"),
    Plain("loadbalancer_ids", "LoadBalancerIds"),
    Plain("db_instance_ids", "DBInstanceIds"),
    Plain("multi_az_policy", "MultiAZPolicy"),
    Plain("health_check_type", "HealthCheckType"),
    Plain("scaling_policy", "ScalingPolicy"),
    Plain("resource_group_id", "ResourceGroupId"),
    Plain("vswitch_ids", "VSwitchIds"),
    Plain("vswitch_id", "VSwitchId"),
    Default("DefaultCooldown", "300"),
];
const RULE: &[Name] = &[
    Plain("scaling_rule_name", "ScalingRuleName"),
    Plain("scaling_rule_type", "ScalingRuleType"),
    Plain("adjustment_type", "AdjustmentType"),
    Plain("adjustment_value", "AdjustmentValue"),
    Plain("min_adjustment_magnitude", "MinAdjustmentMagnitude"),
    Plain("cooldown", "Cooldown"),
    Plain("estimated_instance_warmup", "EstimatedInstanceWarmup"),
    Plain("metric_type", "MetricType"),
    Plain("metric_name", "MetricName"),
    Plain("target_value", "TargetValue"),
    Plain("disable_scale_in", "DisableScaleIn"),
    Plain("scale_out_evaluation_count", "ScaleOutEvaluationCount"),
    Plain("scale_in_evaluation_count", "ScaleInEvaluationCount"),
    Plain("predictive_scaling_mode", "PredictiveScalingMode"),
    Plain("predictive_value_behavior", "PredictiveValueBehavior"),
    Plain("predictive_value_buffer", "PredictiveValueBuffer"),
    Plain("predictive_task_buffer_time", "PredictiveTaskBufferTime"),
    Plain("initial_max_size", "InitialMaxSize"),
    Plain("hybrid_monitor_namespace", "HybridMonitorNamespace"),
    Many("step_adjustment", "StepAdjustments", STEP),
    Many("alarm_dimension", "AlarmDimensions", DIMENSION),
    Many("hybrid_metrics", "HybridMetrics", HYBRID_METRIC),
    Plain("id", "ScalingRuleId"),
    Plain("ari", "ScalingRuleAri"),
    Ignored("scaling_group_id"),
];
const STEP: &[Name] = &[
    Plain("metric_interval_lower_bound", "MetricIntervalLowerBound"),
    Plain("metric_interval_upper_bound", "MetricIntervalUpperBound"),
    Plain("scaling_adjustment", "ScalingAdjustment"),
];
const DIMENSION: &[Name] =
    &[Plain("dimension_key", "DimensionKey"), Plain("dimension_value", "DimensionValue")];
const HYBRID_METRIC: &[Name] = &[
    Plain("id", "Id"),
    Plain("metric_name", "MetricName"),
    Plain("statistic", "Statistic"),
    Plain("expression", "Expression"),
    Many("dimensions", "Dimensions", DIMENSION),
];
const ALARM: &[Name] = &[
    Plain("name", "Name"),
    Plain("description", "Description"),
    Plain("metric_type", "MetricType"),
    Plain("cloud_monitor_group_id", "GroupId"),
    Plain("evaluation_count", "EvaluationCount"),
    Plain("effective", "Effective"),
    Plain("expressions_logic_operator", "ExpressionsLogicOperator"),
    Plain("metric_name", "MetricName"),
    Plain("period", "Period"),
    Plain("statistics", "Statistics"),
    Plain("comparison_operator", "ComparisonOperator"),
    Plain("threshold", "Threshold"),
    Many("expressions", "Expressions", CONDITION),
    Plain("dimensions", "Dimensions"),
    Plain("enable", "Enable"),
    Plain("alarm_actions", "AlarmActions"),
    Plain("id", "AlarmTaskId"),
    Ignored("state"),
    Ignored("scaling_group_id"),
];
const CONDITION: &[Name] = &[
    Plain("metric_name", "MetricName"),
    Plain("period", "Period"),
    Plain("statistics", "Statistics"),
    Plain("comparison_operator", "ComparisonOperator"),
    Plain("threshold", "Threshold"),
];
const TASK: &[Name] = &[
    Plain("scheduled_task_name", "ScheduledTaskName"),
    Plain("description", "Description"),
    Plain("min_value", "MinValue"),
    Plain("max_value", "MaxValue"),
    Plain("desired_capacity", "DesiredCapacity"),
    Plain("launch_time", "LaunchTime"),
    Plain("launch_expiration_time", "LaunchExpirationTime"),
    Plain("recurrence_type", "RecurrenceType"),
    Plain("recurrence_value", "RecurrenceValue"),
    Plain("recurrence_end_time", "RecurrenceEndTime"),
    Plain("task_enabled", "TaskEnabled"),
    Plain("scheduled_action", "ScheduledAction"),
    Plain("id", "ScheduledTaskId"),
    Ignored("scaling_group_id"),
];
const NOTIFICATION: &[Name] = &[
    Plain("notification_types", "NotificationTypes"),
    Plain("time_zone", "TimeZone"),
    Plain("message_encoding", "MessageEncoding"),
    Plain("notification_arn", "NotificationArn"),
    Ignored("id"),
    Ignored("scaling_group_id"),
];
