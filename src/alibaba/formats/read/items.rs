//! Reads single groups, rules, alarms, tasks and notifications. Absent fields take the API's defaults.

use serde_json::{Map, Value};

use super::listed;
use crate::alibaba::live::GUESSABLE;
use crate::alibaba::{
    Alarm, Condition, Effective, Field, Group, Notification, Repeat, Rule, RuleKind, RuleRef, Simple, Step,
    Steps, Task, TaskAction, Tracking,
};
use crate::choice::Choice;
use crate::finding::{Id, Place};
use crate::message::Expected;
use crate::source::json::{Fields, Node, Notes};
use crate::time::{self, Days};

const COMMON: &str = "RegionId ScalingGroupId OwnerId OwnerAccount ResourceOwnerAccount ResourceOwnerId";
const CONDITION: &str = "MetricName Period Statistics ComparisonOperator Threshold";
pub const GROUP_KEPT: &str = "GroupType VSwitchId VSwitchIds LaunchTemplateId LaunchTemplateVersion RemovalPolicies LoadBalancerIds \
    DBInstanceIds MultiAZPolicy HealthCheckType ScalingPolicy ResourceGroupId";
const RULE_KEPT: &str = "ScalingRuleType MetricName TargetValue PredictiveScalingMode PredictiveValueBehavior PredictiveValueBuffer \
    PredictiveTaskBufferTime InitialMaxSize MetricType HybridMonitorNamespace HybridMetrics EstimatedInstanceWarmup DisableScaleIn \
    ScaleOutEvaluationCount ScaleInEvaluationCount AlarmOptions AlarmDimensions";

/// Those of `keys` that have a value, with lists unwrapped.
fn kept(node: &Node, keys: &str) -> Map<String, Value> {
    fn plain(node: &Node) -> Value {
        match node.entries() {
            [wrapped] if wrapped.value.is_list() => plain(&wrapped.value),
            [_, ..] => node.entries().iter().map(|entry| (entry.key.clone(), plain(&entry.value))).collect(),
            [] if node.is_list() => node.items().iter().map(plain).collect(),
            [] => node.to_value(),
        }
    }
    let values = keys.split_whitespace().filter_map(|key| Some((key.to_owned(), plain(node.get(key)?))));
    values.filter(|(_, value)| value != "" && value.as_array().is_none_or(|list| !list.is_empty())).collect()
}

/// From the group itself, or from what a rule says of it. What a group that exists leaves out stays a guess.
pub fn group(node: &Node, group: &mut Group, notes: &Notes) {
    let fields = Fields::new(node, Place::default(), notes);
    let is_rule = fields.get("ScalingRuleId").or(fields.get("ScalingRuleName")).is_some();
    // A reply has dozens of keys about the instances, which are no mistakes.
    if fields.get("LifecycleState").is_none() && !is_rule {
        fields.allow_only(&format!("{COMMON} {GROUP_KEPT} ScalingGroupName MinSize MaxSize DesiredCapacity DefaultCooldown EnableDesiredCapacity"));
    }
    let exists = is_rule || fields.get("ScalingGroupId").is_some();
    if !exists {
        fields.require(&[("MinSize", Field::Minimum), ("MaxSize", Field::Maximum)]);
    }
    let keys = ["ScalingGroupName", "MinSize", "MaxSize", "DefaultCooldown"];
    let absent = GUESSABLE.into_iter().zip(keys).filter(|(_, key)| exists && fields.get(key).is_none());
    group.guessed = absent.map(|(field, _)| Place::top(field)).collect();
    group.name = fields.text("ScalingGroupName", Field::Name).unwrap_or_else(|| group.name.clone());
    group.minimum = fields.integer("MinSize", Field::Minimum).unwrap_or(group.minimum);
    group.maximum = fields.integer("MaxSize", Field::Maximum).unwrap_or(group.maximum);
    group.desired = fields
        .integer("DesiredCapacity", Field::Desired)
        .filter(|_| fields.boolean("EnableDesiredCapacity", Field::Desired) != Some(false));
    group.cooldown = fields.integer("DefaultCooldown", Field::Cooldown).unwrap_or(group.cooldown);
    group.active =
        fields.text("LifecycleState", Field::Active).is_none_or(|state| state.eq_ignore_ascii_case("active"));
    group.kept = kept(node, GROUP_KEPT);
}

pub fn rule(node: &Node, id: Id, notes: &Notes) -> Rule {
    let fields = Fields::new(node, Place::whole((id, 0)), notes);
    fields.allow_only(&format!(
        "{COMMON} {RULE_KEPT} ScalingRuleName ScalingRuleId ScalingRuleAri AdjustmentType AdjustmentValue \
         MinAdjustmentMagnitude Cooldown StepAdjustments Alarms MinSize MaxSize"
    ));
    let adjustment = || {
        fields.require(&[("AdjustmentType", Field::Adjustment)]);
        fields.choice("AdjustmentType", Field::Adjustment).unwrap_or_default()
    };
    let least = || fields.integer("MinAdjustmentMagnitude", Field::Least).filter(|least| *least != 0);
    let warm_up = || fields.integer("EstimatedInstanceWarmup", Field::WarmUp).unwrap_or(300);
    let hybrid = super::text(node, "MetricType").eq_ignore_ascii_case("hybrid");
    let kind = match fields.text("ScalingRuleType", Field::Kind).unwrap_or_default().to_lowercase().as_str() {
        "" | "simplescalingrule" => {
            fields.require(&[("AdjustmentValue", Field::Value)]);
            let value = fields.integer("AdjustmentValue", Field::Value).unwrap_or(1);
            RuleKind::Simple(Simple {
                adjustment: adjustment(),
                value,
                least: least(),
                cooldown: fields.integer("Cooldown", Field::Cooldown),
            })
        }
        "stepscalingrule" => {
            let steps = (1..)
                .zip(fields.list("StepAdjustments", Field::Steps))
                .map(|(part, node)| step(&Fields::new(node, Place::whole((id, part)), notes)));
            RuleKind::Steps(Steps {
                adjustment: adjustment(),
                least: least(),
                warm_up: warm_up(),
                steps: steps.collect(),
            })
        }
        "targettrackingscalingrule" if !hybrid => {
            RuleKind::Tracking(Tracking { warm_up: warm_up(), ..tracking(&fields) })
        }
        "targettrackingscalingrule" | "predictivescalingrule" => RuleKind::Kept(kept(node, RULE_KEPT)),
        _ => {
            fields.invalid(
                "ScalingRuleType",
                Field::Kind,
                Expected::one_of(&[
                    "SimpleScalingRule",
                    "StepScalingRule",
                    "TargetTrackingScalingRule",
                    "PredictiveScalingRule",
                ]),
            );
            RuleKind::Simple(Simple::default())
        }
    };
    let name =
        fields.text("ScalingRuleName", Field::Name).or_else(|| fields.text("ScalingRuleId", Field::Name));
    Rule { id, name: name.unwrap_or_else(|| format!("rule-{id}")), kind, set_aside: None }
}

fn step(fields: &Fields) -> Step {
    fields.allow_only("MetricIntervalLowerBound MetricIntervalUpperBound ScalingAdjustment");
    fields.require(&[("ScalingAdjustment", Field::Value)]);
    // The API's own stand-in for infinity is ±9.999999E18.
    let finite = |key| {
        fields
            .get(key)
            .and_then(Node::scalar)
            .and_then(|text| text.parse::<f64>().ok())
            .is_none_or(|number| number.abs() < 9e18)
    };
    let bound = |key, field| finite(key).then(|| fields.number(key, field)).flatten();
    let value = fields.integer("ScalingAdjustment", Field::Value).unwrap_or(1);
    Step {
        lower: bound("MetricIntervalLowerBound", Field::Lower),
        upper: bound("MetricIntervalUpperBound", Field::Upper),
        value,
    }
}

fn tracking(fields: &Fields) -> Tracking {
    fields.require(&[("MetricName", Field::Metric), ("TargetValue", Field::Target)]);
    let usual = Tracking::default();
    let mut tracking = Tracking {
        metric_type: fields.choice("MetricType", Field::MetricType).unwrap_or_default(),
        metric: fields.text("MetricName", Field::Metric).unwrap_or_default(),
        dimensions: dimensions(fields, "AlarmDimensions").0,
        target: fields.number("TargetValue", Field::Target).unwrap_or(usual.target),
        disable_scale_in: fields.boolean("DisableScaleIn", Field::DisableScaleIn).unwrap_or(false),
        period: fields
            .object("AlarmOptions", Field::Period)
            .integer("Period", Field::Period)
            .unwrap_or(usual.period),
        out_count: fields.integer("ScaleOutEvaluationCount", Field::OutCount).unwrap_or(usual.out_count),
        in_count: fields.integer("ScaleInEvaluationCount", Field::InCount).unwrap_or(usual.in_count),
        ..usual
    };
    for alarm in
        fields.get("Alarms").map_or(&[][..], listed).iter().filter(|alarm| alarm.get("Threshold").is_some())
    {
        let generated = condition(&Fields::new(alarm, Place::default(), &Notes::default()));
        observe(&mut tracking, &generated, alarm.get("EvaluationCount").and_then(Node::integer));
    }
    tracking
}

/// Takes from a generated alarm what the rule itself does not show.
pub fn observe(tracking: &mut Tracking, generated: &Condition, count: Option<i64>) {
    tracking.period = generated.period;
    let own = if generated.comparison.is_upward() { &mut tracking.out_count } else { &mut tracking.in_count };
    *own = count.unwrap_or(*own);
    if !generated.comparison.is_upward() && tracking.target > 0.0 {
        tracking.observed_factor = Some(generated.threshold / tracking.target);
    }
}

/// Without those that the service fills in. A reply also gives the application group as one.
fn dimensions(fields: &Fields, key: &str) -> (Vec<(String, String)>, Option<i64>) {
    let pair =
        |node: &Node| Some((node.get("DimensionKey")?.scalar()?, node.get("DimensionValue")?.scalar()?));
    let read = |node: &Node| {
        listed(node)
            .iter()
            .filter(|item| item.children().next().is_some())
            .map(pair)
            .collect::<Option<Vec<_>>>()
    };
    let mut pairs = fields
        .optional(key, Field::Dimensions, Expected::list_with_keys(&["DimensionKey", "DimensionValue"]), read)
        .unwrap_or_default();
    let application_group =
        pairs.iter().find(|(key, _)| key == "groupId").and_then(|(_, value)| value.parse().ok());
    pairs.retain(|(key, _)| !["userId", "user_id", "scaling_group", "groupId"].contains(&key.as_str()));
    (pairs, application_group)
}

fn condition(fields: &Fields) -> Condition {
    fields.require(&[("MetricName", Field::Metric), ("Threshold", Field::Threshold)]);
    Condition {
        metric: fields.text("MetricName", Field::Metric).unwrap_or_default(),
        period: fields.integer("Period", Field::Period).unwrap_or(300),
        statistic: fields.choice("Statistics", Field::Statistic).unwrap_or_default(),
        comparison: fields.choice("ComparisonOperator", Field::Comparison).unwrap_or_default(),
        threshold: fields.number("Threshold", Field::Threshold).unwrap_or(0.0),
    }
}

fn reference(text: &str) -> RuleRef {
    RuleRef::Absent(
        text.strip_prefix("{{ari:").and_then(|rest| rest.strip_suffix("}}")).unwrap_or(text).to_owned(),
    )
}

pub fn alarm(node: &Node, id: Id, notes: &Notes) -> Alarm {
    let fields = Fields::new(node, Place::whole((id, 0)), notes);
    fields.allow_only(&format!(
        "{COMMON} {CONDITION} Name Description MetricType EvaluationCount Effective Expressions ExpressionsLogicOperator \
         Dimensions GroupId AlarmActions AlarmTaskId State Enable HybridMetrics HybridMonitorNamespace PromQL"
    ));
    let expressions = fields.list("Expressions", Field::Conditions);
    let conditions = (1..)
        .zip(if expressions.is_empty() { std::slice::from_ref(node) } else { expressions })
        .map(|(part, node)| {
            let fields = Fields::new(node, Place::whole((id, part)), notes);
            if !expressions.is_empty() {
                fields.allow_only(CONDITION);
            }
            condition(&fields)
        });
    let (dimensions, application_group) = dimensions(&fields, "Dimensions");
    Alarm {
        id,
        name: fields.text("Name", Field::Name).unwrap_or_else(|| format!("task-{id}")),
        description: fields.text("Description", Field::Description).unwrap_or_default(),
        enabled: fields.boolean("Enable", Field::Enabled).unwrap_or(true),
        metric_type: fields.choice("MetricType", Field::MetricType).unwrap_or_default(),
        application_group: fields.integer("GroupId", Field::ApplicationGroup).or(application_group),
        dimensions,
        conditions: conditions.collect(),
        join: fields.choice("ExpressionsLogicOperator", Field::Join).unwrap_or_default(),
        count: fields.integer("EvaluationCount", Field::Count).unwrap_or(3),
        effective: Effective::typed(&fields.text("Effective", Field::Effective).unwrap_or_default()),
        rules: fields
            .list("AlarmActions", Field::Rules)
            .iter()
            .filter_map(Node::str)
            .map(reference)
            .collect(),
    }
}

pub fn task(node: &Node, id: Id, notes: &Notes) -> Task {
    let fields = Fields::new(node, Place::whole((id, 0)), notes);
    fields.allow_only(&format!(
        "{COMMON} ScheduledTaskName ScheduledTaskId Description ScheduledAction MinValue MaxValue DesiredCapacity LaunchTime \
         LaunchExpirationTime RecurrenceType RecurrenceValue RecurrenceEndTime TaskEnabled"
    ));
    fields.require(&[("LaunchTime", Field::Launch)]);
    // A value that is unknown is not an empty one.
    let filled =
        |key: &str| fields.get(key).and_then(crate::source::symbol::shown).filter(|text| !text.is_empty());
    let time = |key, field| {
        let read = |node: &Node| time::parse_instant(node.str()?).ok().map(time::digits_of);
        filled(key).and_then(|_| {
            fields.optional(key, field, Expected::TimeLike("2027-01-04T23:30Z".to_owned()), read)
        })
    };
    let size = |key, field| fields.integer(key, field);
    let set = || TaskAction::Set {
        minimum: size("MinValue", Field::Minimum),
        maximum: size("MaxValue", Field::Maximum),
        desired: size("DesiredCapacity", Field::Desired),
    };
    let repeat = filled("RecurrenceType").map_or(Some(Repeat::Once), |kind| {
        fields.require(&[("RecurrenceValue", Field::Repeat)]);
        fields.text("RecurrenceType", Field::Repeat)?;
        fields.optional("RecurrenceValue", Field::Repeat, Expected::Recurrence, |value| {
            repeat(&kind, &value.scalar()?)
        })
    });
    Task {
        id,
        name: fields.text("ScheduledTaskName", Field::Name).unwrap_or_else(|| format!("scheduled-{id}")),
        description: fields.text("Description", Field::Description).unwrap_or_default(),
        enabled: fields.boolean("TaskEnabled", Field::Enabled).unwrap_or(true),
        action: filled("ScheduledAction").map_or_else(set, |rule| TaskAction::Run(reference(&rule))),
        launch: time("LaunchTime", Field::Launch).unwrap_or_default(),
        repeat: repeat.unwrap_or(Repeat::Once),
        until: time("RecurrenceEndTime", Field::Until),
        retry: fields.integer("LaunchExpirationTime", Field::Retry).unwrap_or(600),
        zone: "UTC".to_owned(),
        first_day: None,
        set_aside: None,
        former_repeats: Vec::new(),
    }
}

fn repeat(kind: &str, value: &str) -> Option<Repeat> {
    let number = |digits: &str| digits.trim().parse::<i32>().ok().map(i64::from);
    // Here, unlike in cron, 0 is Sunday.
    let weekday = |digits| number(digits).filter(|day| (0..7).contains(day)).map(|day| day - 1);
    Some(match kind.to_lowercase().as_str() {
        "daily" => Repeat::Daily { every: number(value)? },
        "weekly" => Repeat::Weekly(value.split(',').map(weekday).collect::<Option<Days>>()?),
        "monthly" => value
            .split_once('-')
            .and_then(|(first, last)| Some(Repeat::Monthly { first: number(first)?, last: number(last)? }))?,
        "cron" => Repeat::Cron(value.to_owned()),
        _ => return None,
    })
}

pub fn notification(node: &Node, id: Id, notes: &Notes) -> Notification {
    let fields = Fields::new(node, Place::whole((id, 0)), notes);
    fields.allow_only(&format!("{COMMON} NotificationArn NotificationTypes TimeZone MessageEncoding"));
    fields.require(&[("NotificationArn", Field::Arn), ("NotificationTypes", Field::Events)]);
    let read = |node: &Node| {
        listed(node).iter().map(|item| Choice::parse(item.str()?).ok()).collect::<Option<Vec<_>>>()
    };
    let events = fields.optional(
        "NotificationTypes",
        Field::Events,
        Expected::ListLike("AUTOSCALING:SCALE_OUT_ERROR".to_owned()),
        read,
    );
    Notification {
        id,
        arn: fields.text("NotificationArn", Field::Arn).unwrap_or_default(),
        events: events.unwrap_or_default(),
        kept: kept(node, "TimeZone MessageEncoding"),
    }
}
