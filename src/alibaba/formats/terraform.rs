//! The group as Terraform for the alicloud provider, made from the parameters of the task JSON.

use serde_json::Value;

use super::Selection;
use super::tasks::{self, ACCOUNT, REGION};
use crate::alibaba::{Alarm, Group, Notification, Repeat, Rule, RuleRef, Task};
use crate::finding::Id;
use crate::source::Written;
use crate::source::hcl::{self, Block};
use crate::words::quoted;

/// Effective periods came with this version.
const PROVIDER: &str = r#"terraform {
  required_providers {
    alicloud = {
      source  = "aliyun/alicloud"
      version = ">= 1.231.0"
    }
  }
}
"#;

/// Each argument of the provider, with its parameter in the API.
type Names = [(&'static str, &'static str)];

const GROUP: &Names = &[
    ("scaling_group_name", "ScalingGroupName"),
    ("min_size", "MinSize"),
    ("max_size", "MaxSize"),
    ("desired_capacity", "DesiredCapacity"),
    ("default_cooldown", "DefaultCooldown"),
    ("group_type", "GroupType"),
    ("launch_template_id", "LaunchTemplateId"),
    ("launch_template_version", "LaunchTemplateVersion"),
    ("removal_policies", "RemovalPolicies"),
    ("loadbalancer_ids", "LoadBalancerIds"),
    ("db_instance_ids", "DBInstanceIds"),
    ("multi_az_policy", "MultiAZPolicy"),
    ("health_check_type", "HealthCheckType"),
    ("scaling_policy", "ScalingPolicy"),
    ("resource_group_id", "ResourceGroupId"),
];
const RULE: &Names = &[
    ("scaling_rule_name", "ScalingRuleName"),
    ("scaling_rule_type", "ScalingRuleType"),
    ("adjustment_type", "AdjustmentType"),
    ("adjustment_value", "AdjustmentValue"),
    ("min_adjustment_magnitude", "MinAdjustmentMagnitude"),
    ("cooldown", "Cooldown"),
    ("estimated_instance_warmup", "EstimatedInstanceWarmup"),
    ("metric_type", "MetricType"),
    ("metric_name", "MetricName"),
    ("target_value", "TargetValue"),
    ("disable_scale_in", "DisableScaleIn"),
    ("scale_out_evaluation_count", "ScaleOutEvaluationCount"),
    ("scale_in_evaluation_count", "ScaleInEvaluationCount"),
    ("predictive_scaling_mode", "PredictiveScalingMode"),
    ("predictive_value_behavior", "PredictiveValueBehavior"),
    ("predictive_value_buffer", "PredictiveValueBuffer"),
    ("predictive_task_buffer_time", "PredictiveTaskBufferTime"),
    ("initial_max_size", "InitialMaxSize"),
    ("hybrid_monitor_namespace", "HybridMonitorNamespace"),
];
const STEP: &Names = &[
    ("metric_interval_lower_bound", "MetricIntervalLowerBound"),
    ("metric_interval_upper_bound", "MetricIntervalUpperBound"),
    ("scaling_adjustment", "ScalingAdjustment"),
];
const DIMENSION: &Names = &[("dimension_key", "DimensionKey"), ("dimension_value", "DimensionValue")];
const HYBRID_METRIC: &Names =
    &[("id", "Id"), ("metric_name", "MetricName"), ("statistic", "Statistic"), ("expression", "Expression")];
const ALARM: &Names = &[
    ("name", "Name"),
    ("description", "Description"),
    ("metric_type", "MetricType"),
    ("cloud_monitor_group_id", "GroupId"),
    ("evaluation_count", "EvaluationCount"),
    ("effective", "Effective"),
    ("expressions_logic_operator", "ExpressionsLogicOperator"),
];
const CONDITION: &Names = &[
    ("metric_name", "MetricName"),
    ("period", "Period"),
    ("statistics", "Statistics"),
    ("comparison_operator", "ComparisonOperator"),
    ("threshold", "Threshold"),
];
const TASK: &Names = &[
    ("scheduled_task_name", "ScheduledTaskName"),
    ("description", "Description"),
    ("min_value", "MinValue"),
    ("max_value", "MaxValue"),
    ("desired_capacity", "DesiredCapacity"),
    ("launch_time", "LaunchTime"),
    ("launch_expiration_time", "LaunchExpirationTime"),
    ("recurrence_type", "RecurrenceType"),
    ("recurrence_value", "RecurrenceValue"),
    ("recurrence_end_time", "RecurrenceEndTime"),
    ("task_enabled", "TaskEnabled"),
];
const NOTIFICATION: &Names = &[
    ("notification_types", "NotificationTypes"),
    ("time_zone", "TimeZone"),
    ("message_encoding", "MessageEncoding"),
];

pub fn write(group: &Group, only: Option<Id>) -> Result<Written, String> {
    let selection = group.select(only);
    selection.require_rules()?;
    let mut writer =
        Writer { group, group_id: String::new(), blocks: Vec::new(), notes: group.export_notes() };
    writer.provider(&selection);
    writer.own_group(only.is_none() && group.guessed_fields().is_empty());
    selection.rules.iter().for_each(|rule| writer.rule(rule));
    selection.alarms.iter().for_each(|alarm| writer.alarm(alarm));
    selection.tasks.iter().for_each(|task| writer.task(task));
    selection.notifications.iter().for_each(|notification| writer.notification(notification));
    let text = format!("{PROVIDER}\n{}", writer.blocks.join("\n"));
    Ok(Written { text, notes: writer.notes })
}

struct Writer<'a> {
    group: &'a Group,
    /// The expression for the group's id.
    group_id: String,
    blocks: Vec<String>,
    notes: Vec<String>,
}

fn expression(value: &Value) -> String {
    match value {
        Value::String(text) => hcl::quote(text),
        Value::Array(items) => hcl::list(items.iter().map(expression)),
        other => other.to_string(),
    }
}

fn block(head: &str, parameters: &Value, names: &Names) -> Block {
    let present = names.iter().filter(|(_, key)| !parameters[key].is_null());
    let values = present.map(|(name, key)| (*name, expression(&parameters[key]))).collect();
    Block { values, ..Block::new(head) }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

impl Writer<'_> {
    /// Returns the expression for it.
    fn variable(&mut self, name: &str, kind: &str) -> String {
        self.blocks.push(Block::new(format!("variable \"{name}\"")).with("type", kind).text());
        format!("var.{name}")
    }

    /// Made from the item's name, so that it stays the same when other items come and go.
    fn label(&self, id: Id) -> String {
        let plain = |id| {
            let name = self.group.name_of(id).replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
            if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("item{name}") }
        };
        let is_taken = self.group.ids().any(|other| other < id && plain(other) == plain(id));
        if is_taken { format!("{}_{id}", plain(id)) } else { plain(id) }
    }

    /// One that exists is imported, since creating it again would fail or double it.
    fn resource(&mut self, kind: &str, label: &str, body: Block, live_id: Option<&str>) {
        let head = format!("resource \"alicloud_ess_{kind}\" \"{label}\"");
        self.blocks.push(Block { head, ..body }.text());
        if let Some(id) = live_id {
            let import = Block::new("import").with("to", format!("alicloud_ess_{kind}.{label}"));
            self.blocks.push(import.with("id", hcl::quote(id)).text());
        }
    }

    fn item(&mut self, kind: &str, id: Id, body: Block) {
        self.resource(kind, &self.label(id), body, self.group.live_id(id));
    }

    fn ari(&self, rule: &RuleRef) -> String {
        match rule {
            RuleRef::Rule(id) => format!("alicloud_ess_scaling_rule.{}.ari", self.label(*id)),
            RuleRef::Absent(ari) => hcl::quote(ari),
        }
    }

    fn provider(&mut self, selection: &Selection) {
        let region = match self.group.region.as_str() {
            "" => self.variable("region", "string"),
            region => hcl::quote(region),
        };
        self.blocks.push(Block::new("provider \"alicloud\"").with("region", region).text());
        if selection.notifications.iter().any(|notification| notification.arn.contains(ACCOUNT)) {
            self.blocks.push("data \"alicloud_account\" \"current\" {}\n".to_owned());
        }
    }

    fn own_group(&mut self, is_declared: bool) {
        let group = self.group;
        let live_id = Some(group.id.as_str()).filter(|id| !id.is_empty());
        if !is_declared {
            self.group_id = live_id.map_or_else(|| self.variable("scaling_group_id", "string"), hcl::quote);
            self.notes.push(
                "The group itself is not declared here. It must exist, and none of its own settings change."
                    .to_owned(),
            );
            return;
        }
        let mut body = block("", &tasks::own_parameters(group), GROUP);
        let vswitches = match group.vswitches() {
            none if none.is_empty() => self.variable("vswitch_ids", "list(string)"),
            ids => expression(&ids.into()),
        };
        body.set("vswitch_ids", vswitches);
        // Otherwise each apply would undo what the tasks have done.
        let is_edited = group.live().is_some_and(|live| live.desired != group.desired);
        let mut moving = Vec::from_iter((!is_edited).then(|| "desired_capacity".to_owned()));
        if group.is_resized_on_schedule() {
            let live = group.live();
            moving
                .extend(live.is_none_or(|live| live.minimum == group.minimum).then(|| "min_size".to_owned()));
            moving
                .extend(live.is_none_or(|live| live.maximum == group.maximum).then(|| "max_size".to_owned()));
            self.notes.push("Scheduled tasks change the group's bounds, so Terraform ignores later changes to those that ignore_changes lists.".to_owned());
        }
        let mut lifecycle = Block::new("lifecycle").with("ignore_changes", hcl::list(moving));
        if live_id.is_some() {
            lifecycle.set("prevent_destroy", "true");
            self.notes.push("The group is imported. Settings that this design does not hold, such as tags and server groups, show in the plan as removed: add them to the file first.".to_owned());
        } else {
            self.notes.push("The group needs a scaling configuration before it can be enabled.".to_owned());
        }
        body.children.push(lifecycle);
        self.resource("scaling_group", "this", body, live_id);
        "alicloud_ess_scaling_group.this.id".clone_into(&mut self.group_id);
    }

    fn rule(&mut self, rule: &Rule) {
        let (parameters, name) = (tasks::rule(self.group, rule), quoted(&rule.name));
        let mut body = block("", &parameters, RULE).with("scaling_group_id", &self.group_id);
        body.children.extend(
            items(&parameters["StepAdjustments"]).iter().map(|step| block("step_adjustment", step, STEP)),
        );
        let dimensions = items(&parameters["AlarmDimensions"]);
        body.children.extend(dimensions.first().map(|first| block("alarm_dimension", first, DIMENSION)));
        for metric in items(&parameters["HybridMetrics"]) {
            let children = items(&metric["Dimensions"])
                .iter()
                .map(|pair| block("dimensions", pair, DIMENSION))
                .collect();
            body.children.push(Block { children, ..block("hybrid_metrics", metric, HYBRID_METRIC) });
        }
        if dimensions.len() > 1 {
            self.notes.push(format!("The provider takes one dimension for a rule, so {name} keeps only its first. Use the script to deploy them all."));
        }
        if let Some(period) = parameters["AlarmOptions"]["Period"].as_i64() {
            self.notes.push(format!("The provider has no argument for the period of {name}, so it is judged every 60 s and not every {period} s. Use the script to deploy that."));
        }
        self.item("scaling_rule", rule.id, body);
    }

    fn alarm(&mut self, alarm: &Alarm) {
        let parameters = tasks::alarm(self.group, alarm);
        let mut body = block("", &parameters, ALARM)
            .with("enable", alarm.enabled.to_string())
            .with("scaling_group_id", &self.group_id)
            .with("alarm_actions", hcl::list(alarm.rules.iter().map(|rule| self.ari(rule))));
        match &alarm.conditions[..] {
            // The provider refuses this period outside an expression.
            [only] if only.period == 15 => body.children.push(block("expressions", &parameters, CONDITION)),
            [_] => body.values.extend(block("", &parameters, CONDITION).values),
            _ => body.children.extend(
                items(&parameters["Expressions"])
                    .iter()
                    .map(|condition| block("expressions", condition, CONDITION)),
            ),
        }
        if !alarm.dimensions.is_empty() {
            let pairs = alarm
                .dimensions
                .iter()
                .map(|(key, value)| format!("{} = {}", hcl::quote(key), hcl::quote(value)));
            body.set("dimensions", format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", ")));
        }
        self.item("alarm", alarm.id, body);
    }

    fn task(&mut self, task: &Task) {
        let mut body = block("", &tasks::task(self.group, task), TASK);
        match task.action.rule() {
            Some(rule) => body.set("scheduled_action", self.ari(rule)),
            None => body.set("scaling_group_id", &self.group_id),
        }
        if task.repeat != Repeat::Once && task.until.is_none() {
            self.notes.push(format!(
                "The provider wants an end for a task that repeats, and {} has none.",
                quoted(&task.name)
            ));
        }
        self.item("scheduled_task", task.id, body);
    }

    fn notification(&mut self, notification: &Notification) {
        let parameters = tasks::notification(self.group, notification);
        let arn = expression(&parameters["NotificationArn"])
            .replace(REGION, "${var.region}")
            .replace(ACCOUNT, "${data.alicloud_account.current.id}");
        let body = block("", &parameters, NOTIFICATION)
            .with("notification_arn", arn)
            .with("scaling_group_id", &self.group_id);
        let is_live = self.group.live_id(notification.id) == Some(&notification.arn);
        let live_id = is_live.then(|| format!("{}:{}", self.group.id, notification.arn));
        self.resource("notification", &format!("notification_{}", notification.id), body, live_id.as_deref());
    }
}
