//! A scaling group with its rules and event-triggered tasks (alarms). Durations are in seconds.

use serde::{Deserialize, Serialize};

use super::{Effective, Field, Live, Steps, Task, catalogue};
use crate::choice::{Choice, choice};
use crate::finding::unresolved::Unresolved;
use crate::finding::{Id, Place};
use crate::sim::Direction;
use crate::sim::comparison::Operator;
use crate::workload::{SeriesKey, Watched};
use crate::{names, numbers};

pub const PERIODS: [i64; 5] = [15, 60, 120, 300, 900];

/// Rules, alarms, scheduled tasks and notifications take their ids from one sequence.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    /// Empty until the group exists.
    pub id: String,
    pub region: String,
    pub minimum: i64,
    pub maximum: i64,
    pub desired: Option<i64>,
    pub cooldown: i64,
    pub active: bool,
    pub rules: Vec<Rule>,
    pub alarms: Vec<Alarm>,
    pub tasks: Vec<Task>,
    pub notifications: Vec<Notification>,
    /// Parameters of the group that do not bear on scaling, kept for export.
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub kept: serde_json::Map<String, serde_json::Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unresolved: Vec<Unresolved>,
    /// The rules of other groups that its tasks run, each by its ARI and with that group's name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules_elsewhere: Vec<(String, String)>,
    /// The sizes that its Terraform declares and does not ignore, by the provider's names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub put_back_by_apply: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub live: Option<Live>,
    /// Fields that the input did not give, whose values only serve the preview.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guessed: Vec<Place>,
    /// The highest id that was ever in use.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub last_id: Id,
}

fn is_zero(id: &Id) -> bool {
    *id == 0
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub id: Id,
    pub name: String,
    pub kind: RuleKind,
    /// What it was before its kind was switched, to come back when that is switched back. It is not deployed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub set_aside: Option<RuleKind>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RuleKind {
    Simple(Simple),
    Steps(Steps),
    Tracking(Tracking),
    /// A predictive or hybrid-metric rule: its parameters are kept and exported, and it is not simulated.
    Kept(serde_json::Map<String, serde_json::Value>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Simple {
    pub adjustment: Adjustment,
    pub value: i64,
    /// The fewest instances that a percentage moves.
    pub least: Option<i64>,
    /// `None` for the group's.
    pub cooldown: Option<i64>,
}

choice! {
    Adjustment {
        Quantity = "QuantityChangeInCapacity" => "by a number",
        Percent = "PercentChangeInCapacity" => "by a percentage",
        Total = "TotalCapacity" => "to a total",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tracking {
    pub metric_type: MetricType,
    pub metric: String,
    #[serde(default)]
    pub dimensions: Vec<(String, String)>,
    pub target: f64,
    pub warm_up: i64,
    pub disable_scale_in: bool,
    pub period: i64,
    pub out_count: i64,
    pub in_count: i64,
    /// The scale-in threshold as a share of the target, if a reply showed the service's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed_factor: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Alarm {
    pub id: Id,
    pub name: String,
    #[serde(default)]
    pub description: String,
    pub enabled: bool,
    pub metric_type: MetricType,
    /// The CloudMonitor application group of a custom metric.
    pub application_group: Option<i64>,
    #[serde(default)]
    pub dimensions: Vec<(String, String)>,
    pub conditions: Vec<Condition>,
    pub join: Join,
    /// "Trigger after": how many periods in a row must breach.
    pub count: i64,
    pub effective: Effective,
    pub rules: Vec<RuleRef>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub metric: String,
    pub period: i64,
    pub statistic: Statistic,
    pub comparison: Comparison,
    pub threshold: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RuleRef {
    Rule(Id),
    /// The ARI or name of a rule that is not in the design.
    Absent(String),
}

choice! { MetricType { System = "system" => "system", Custom = "custom" => "custom" } }
choice! { Join { All = "&&" => "and", Any = "||" => "or" } }
choice! {
    /// Across the group's instances, which the model takes to be identical.
    Statistic { Average = "Average" => "average", Minimum = "Minimum" => "minimum", Maximum = "Maximum" => "maximum" }
}
choice! {
    Comparison { AtLeast = ">=" => "at least", Above = ">" => "above", AtMost = "<=" => "at most", Below = "<" => "below" }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notification {
    pub id: Id,
    pub arn: String,
    pub events: Vec<NotificationType>,
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub kept: serde_json::Map<String, serde_json::Value>,
}

choice! {
    NotificationType {
        OutStarted = "AUTOSCALING:SCALE_OUT_START" => "scale-out started",
        OutDone = "AUTOSCALING:SCALE_OUT_SUCCESS" => "scale-out succeeded",
        OutFailed = "AUTOSCALING:SCALE_OUT_ERROR" => "scale-out failed",
        InStarted = "AUTOSCALING:SCALE_IN_START" => "scale-in started",
        InDone = "AUTOSCALING:SCALE_IN_SUCCESS" => "scale-in succeeded",
        InFailed = "AUTOSCALING:SCALE_IN_ERROR" => "scale-in failed",
        Rejected = "AUTOSCALING:SCALE_REJECT" => "activity rejected",
        TaskExpiring = "AUTOSCALING:SCHEDULE_TASK_EXPIRING" => "scheduled task expiring",
    }
}

impl NotificationType {
    pub const FAILURES: [Self; 3] = [Self::OutFailed, Self::InFailed, Self::Rejected];
}

impl Comparison {
    pub fn operator(self) -> Operator {
        match self {
            Self::AtLeast => Operator::AtLeast,
            Self::Above => Operator::Above,
            Self::AtMost => Operator::AtMost,
            Self::Below => Operator::Below,
        }
    }

    pub fn is_upward(self) -> bool {
        matches!(self, Self::AtLeast | Self::Above)
    }
}

impl Adjustment {
    /// "+3", "−20%" or "=10".
    pub fn label(self, value: i64) -> String {
        match self {
            Self::Quantity => format!("{value:+}"),
            Self::Percent => format!("{value:+}%"),
            Self::Total => format!("={value}"),
        }
        .replace('-', "−")
    }

    /// The size asked for from `size`, before the group's bounds. A percentage rounds to the nearest, or down.
    pub fn apply(self, value: i64, least: Option<i64>, size: i64, to_nearest: bool) -> i64 {
        const MOST_AT_ONCE: i64 = 1000;
        let value = value.clamp(-1_000_000, 1_000_000);
        let change = match self {
            Self::Quantity => value,
            Self::Total => value - size,
            Self::Percent => {
                value.signum()
                    * ((size * value.abs() + if to_nearest { 50 } else { 0 }) / 100).max(least.unwrap_or(0))
            }
        };
        size + change.clamp(-MOST_AT_ONCE, MOST_AT_ONCE)
    }
}

impl Default for Tracking {
    fn default() -> Self {
        Self {
            metric_type: MetricType::System,
            metric: catalogue::CPU.to_owned(),
            dimensions: Vec::new(),
            target: 60.0,
            warm_up: 300,
            disable_scale_in: false,
            period: 60,
            out_count: 3,
            in_count: 15,
            observed_factor: None,
        }
    }
}

impl RuleKind {
    /// Each change that it can make.
    pub fn adjustments(&self) -> Vec<(Adjustment, i64)> {
        match self {
            Self::Simple(simple) => vec![(simple.adjustment, simple.value)],
            Self::Steps(steps) => steps.steps.iter().map(|step| (steps.adjustment, step.value)).collect(),
            Self::Tracking(_) | Self::Kept(_) => Vec::new(),
        }
    }
}

impl Rule {
    pub fn steps(&self) -> Option<&Steps> {
        if let RuleKind::Steps(steps) = &self.kind { Some(steps) } else { None }
    }

    pub fn simple(&self) -> Option<&Simple> {
        if let RuleKind::Simple(simple) = &self.kind { Some(simple) } else { None }
    }

    pub fn tracking(&self) -> Option<&Tracking> {
        if let RuleKind::Tracking(tracking) = &self.kind { Some(tracking) } else { None }
    }

    pub fn adjustments(&self) -> Vec<(Adjustment, i64)> {
        self.kind.adjustments()
    }

    /// The alarms that the service creates for target tracking: scale-out, then scale-in. They have the rule's id.
    pub fn generated_alarms(&self, scale_in_factor: f64) -> Vec<Alarm> {
        let Some(tracking) = self.tracking() else { return Vec::new() };
        let alarm = |suffix, comparison, threshold, count| Alarm {
            id: self.id,
            name: format!("{} ({suffix})", self.name),
            enabled: true,
            metric_type: tracking.metric_type,
            dimensions: tracking.dimensions.clone(),
            conditions: vec![Condition {
                metric: tracking.metric.clone(),
                period: tracking.period,
                comparison,
                threshold,
                ..Default::default()
            }],
            count,
            rules: vec![RuleRef::Rule(self.id)],
            ..Alarm::default()
        };
        let low = numbers::tidy(tracking.target * tracking.observed_factor.unwrap_or(scale_in_factor));
        let scale_in =
            (!tracking.disable_scale_in).then(|| alarm("low", Comparison::Below, low, tracking.in_count));
        [alarm("high", Comparison::Above, tracking.target, tracking.out_count)]
            .into_iter()
            .chain(scale_in)
            .collect()
    }
}

impl Alarm {
    pub fn watched(&self, condition: &Condition) -> Watched {
        let dimensions = self
            .dimensions
            .iter()
            .map(|(key, value)| format!("{key}={value}"))
            .collect::<Vec<_>>()
            .join("; ");
        let known = catalogue::find(&condition.metric).filter(|_| self.metric_type == MetricType::System);
        let key = SeriesKey { dimensions, ..SeriesKey::of(&condition.metric) };
        let usual = Watched::new(key, known);
        let statistic = match condition.statistic {
            Statistic::Average => usual.statistic,
            Statistic::Minimum => crate::workload::Statistic::Min,
            Statistic::Maximum => crate::workload::Statistic::Max,
        };
        Watched { threshold: condition.threshold, statistic, ..usual }
    }

    /// "CPU at least 60%".
    pub fn trigger(&self) -> String {
        let one = |condition: &Condition| {
            let metric = self.watched(condition);
            format!(
                "{} {} {}",
                metric.label,
                condition.comparison.words(),
                metric.exactly(condition.threshold)
            )
        };
        self.conditions.iter().map(one).collect::<Vec<_>>().join(&format!(" {} ", self.join.words()))
    }

    /// It is judged as often as its shortest period closes.
    pub fn period(&self) -> i64 {
        self.conditions.iter().map(|condition| condition.period).min().unwrap_or(60)
    }

    /// Conditions are parts counted from 1.
    pub fn condition_place(&self, index: usize, field: Field) -> Place {
        Place::new((self.id, index as Id + 1), field)
    }
}

impl Group {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            region: "cn-hangzhou".to_owned(),
            minimum: 2,
            maximum: 20,
            cooldown: 300,
            active: true,
            ..Self::default()
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> {
        let named = self.rules.iter().map(|rule| rule.id).chain(self.alarms.iter().map(|alarm| alarm.id));
        named
            .chain(self.tasks.iter().map(|task| task.id))
            .chain(self.notifications.iter().map(|notification| notification.id))
    }

    pub fn next_id(&self) -> Id {
        self.ids().fold(self.last_id, Id::max) + 1
    }

    pub fn free_name(&self, wanted: &str) -> String {
        names::unused(wanted, "-", |name| self.ids().any(|id| self.name_of(id) == name))
    }

    pub fn name_of(&self, id: Id) -> &str {
        let rule = self.rule(id).map(|rule| &rule.name);
        let task = self.task(id).map(|task| &task.name);
        rule.or(self.alarm(id).map(|alarm| &alarm.name)).or(task).map_or("", String::as_str)
    }

    pub fn rule(&self, id: Id) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.id == id)
    }

    pub fn alarm(&self, id: Id) -> Option<&Alarm> {
        self.alarms.iter().find(|alarm| alarm.id == id)
    }

    pub fn task(&self, id: Id) -> Option<&Task> {
        self.tasks.iter().find(|task| task.id == id)
    }

    pub fn extent(&self) -> (i64, i64) {
        (self.minimum, self.maximum)
    }

    /// The first alarm that runs a rule, and the condition that its steps are offsets from.
    pub fn runner(&self, rule: Id) -> Option<(&Alarm, &Condition)> {
        let alarm = self.alarms.iter().find(|alarm| alarm.rules.contains(&RuleRef::Rule(rule)))?;
        Some((alarm, alarm.conditions.first()?))
    }

    pub fn resolve(&self, reference: &RuleRef) -> Option<&Rule> {
        if let RuleRef::Rule(id) = reference { self.rule(*id) } else { None }
    }

    pub fn rules_of<'a>(&'a self, alarm: &'a Alarm) -> impl Iterator<Item = &'a Rule> {
        alarm.rules.iter().filter_map(|reference| self.resolve(reference))
    }

    /// The user's alarms and the generated ones.
    pub fn all_alarms(&self, scale_in_factor: f64) -> Vec<Alarm> {
        self.rules
            .iter()
            .flat_map(|rule| rule.generated_alarms(scale_in_factor))
            .chain(self.alarms.iter().cloned())
            .collect()
    }

    /// By what its rules do, or else by which side of its threshold it watches.
    pub fn direction_of(&self, alarm: &Alarm) -> Direction {
        let changes = self
            .rules_of(alarm)
            .flat_map(Rule::adjustments)
            .filter(|(kind, value)| *kind != Adjustment::Total && *value != 0);
        let by_side = alarm
            .conditions
            .first()
            .map_or(Direction::None, |condition| condition.comparison.operator().side());
        changes.map(|(_, value)| value).max().map_or(by_side, Direction::of_change)
    }

    pub fn watched(&self) -> Vec<Watched> {
        let alarms = self.all_alarms(0.0);
        let all = Watched::merged(
            alarms.iter().flat_map(|alarm| alarm.conditions.iter().map(|condition| alarm.watched(condition))),
        );
        if all.is_empty() {
            vec![Watched::new(SeriesKey::of(catalogue::CPU), catalogue::find(catalogue::CPU))]
        } else {
            all
        }
    }
}
