//! A seeded sample of policies in which `check` finds no error.

use serde_json::{Value, json};

use crate::common::scalewright;

const SAMPLE: usize = 8;

/// Each with a name.
pub fn of(cloud: &str) -> Vec<(String, String)> {
    let draw = |seed| {
        let mut dice = Dice(fastrand::Rng::with_seed(seed));
        let policy = if cloud == "azure" { dice.template() } else { dice.tasks() };
        (format!("seed-{seed}"), policy.to_string())
    };
    let is_valid = |(_, policy): &(String, String)| scalewright(&["check", "-"], policy).status == 0;
    let sample: Vec<_> = (0..200).map(draw).filter(is_valid).take(SAMPLE).collect();
    assert_eq!(sample.len(), SAMPLE);
    sample
}

struct Dice(fastrand::Rng);

impl Dice {
    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.0.usize(..options.len())]
    }

    fn several(&mut self, most: usize, mut make: impl FnMut(&mut Self, usize) -> Value) -> Vec<Value> {
        (0..self.0.usize(1..=most)).map(|index| make(self, index)).collect()
    }

    fn template(&mut self) -> Value {
        let (kind, metric) = self.pick(&[
            ("Microsoft.ServiceBus/namespaces", "NamespaceCpuUsage"),
            ("Microsoft.ServiceBus/namespaces", "ActiveMessages"),
            ("Microsoft.Web/serverfarms", "HttpQueueLength"),
            ("Microsoft.Compute/virtualMachineScaleSets", "Percentage CPU"),
        ]);
        let (id, is_bus) = (format!("[resourceId('{kind}', 'sampled')]"), kind.contains("ServiceBus"));
        let partitions = self.pick(&[1, 2, 4]);
        let profiles = self.several(3, |dice, index| {
            let mut sizes = [(); 3].map(|()| partitions * dice.pick(&[1, 2, 4, 8, 16]));
            sizes.sort_unstable();
            let capacity = json!({"minimum": sizes[0], "default": sizes[1], "maximum": sizes[2]});
            let rules = dice.several(3, |dice, _| dice.rule(&id, metric, is_bus));
            let mut profile =
                json!({"name": format!("Profile {index}"), "capacity": capacity, "rules": rules});
            let zone = dice.pick(&[
                "UTC",
                "Tokyo Standard Time",
                "Pacific Standard Time",
                "E. Europe Standard Time",
            ]);
            if index == 1 {
                let schedule = json!({"timeZone": zone, "days": ["Sunday", dice.pick(&["Monday", "Friday"])],
                    "hours": [dice.0.u8(..24)], "minutes": [dice.0.u8(..60)]});
                profile["recurrence"] = json!({"frequency": "Week", "schedule": schedule});
            } else if index == 2 {
                profile["fixedDate"] =
                    json!({"timeZone": zone, "start": "2027-03-01T08:00:00Z", "end": "2027-03-09T23:59:00Z"});
            }
            profile
        });
        let properties = json!({"enabled": self.0.bool(), "targetResourceUri": id, "profiles": profiles});
        let mut resources = vec![
            json!({"type": "Microsoft.Insights/autoscalesettings", "name": "sampled", "properties": properties}),
        ];
        if is_bus {
            let sku = json!({"name": "Premium", "capacity": partitions * self.pick(&[1, 8, 16])});
            resources.push(json!({"type": kind, "name": "sampled", "sku": sku, "properties": {"premiumMessagingPartitions": partitions}}));
            resources.push(json!({"type": format!("{kind}/queues"), "name": "sampled/orders"}));
        }
        json!({ "resources": resources })
    }

    fn rule(&mut self, id: &str, metric: &str, is_bus: bool) -> Value {
        let (operator, direction) = self.pick(&[
            ("GreaterThan", "Increase"),
            ("GreaterThanOrEqual", "Increase"),
            ("LessThan", "Decrease"),
        ]);
        let trigger = json!({"metricName": metric, "metricResourceUri": id, "timeGrain": self.pick(&["PT1M", "PT5M"]),
            "statistic": self.pick(&["Average", "Min", "Max", "Sum"]), "timeWindow": self.pick(&["PT5M", "PT90M", "PT12H"]),
            "timeAggregation": self.pick(&["Average", "Maximum", "Total", "Last"]), "operator": operator,
            "threshold": f64::from(self.0.u16(10..990)) / 10.0, "dividePerInstance": self.0.bool()});
        let action = if is_bus {
            "ServiceAllowedNextValue"
        } else {
            self.pick(&["ChangeCount", "PercentChangeCount"])
        };
        let cooldown = self.pick(&["PT1M", "PT61M", "PT36H", "P7D"]);
        json!({"metricTrigger": trigger, "scaleAction": {"direction": direction, "type": action, "value": 1, "cooldown": cooldown}})
    }

    fn tasks(&mut self) -> Value {
        let edge = f64::from(self.0.u8(1..200)) / 10.0;
        let steps = json!([{"MetricIntervalLowerBound": 0, "MetricIntervalUpperBound": edge, "ScalingAdjustment": 1},
            {"MetricIntervalLowerBound": edge, "ScalingAdjustment": self.0.u8(2..90)}]);
        let adjustment = self.pick(&["QuantityChangeInCapacity", "PercentChangeInCapacity", "TotalCapacity"]);
        let rules = json!([
            {"ScalingRuleName": "1.simple", "AdjustmentType": adjustment, "AdjustmentValue": self.0.i8(-20..20), "Cooldown": self.0.u8(..)},
            {"ScalingRuleName": "1_simple", "ScalingRuleType": "StepScalingRule", "AdjustmentType": adjustment, "StepAdjustments": steps},
            {"ScalingRuleName": "跟踪", "ScalingRuleType": "TargetTrackingScalingRule", "MetricName": "CpuUtilization",
                "TargetValue": 40.0 + edge, "AlarmOptions": {"Period": self.pick(&[60, 300])}},
        ]);
        let alarms = self.several(3, |dice, index| {
            let conditions = dice.several(2, |dice, _| {
                json!({"MetricName": dice.pick(&["MemoryUtilization", "LoadAverage"]), "Period": dice.pick(&[15, 60, 900]), "Threshold": dice.0.u8(1..70)})
            });
            json!({"Name": format!("task-{index}"), "Expressions": conditions, "Effective": dice.pick(&["", "TZ=+00 * * 1-9 * * ?"]),
                "AlarmActions": [dice.pick(&["{{ari:1.simple}}", "{{ari:1_simple}}"])]})
        });
        let (repeat, value) =
            self.pick(&[("Daily", "2"), ("Weekly", "0,3"), ("Monthly", "1-5"), ("Cron", "0 9 ? * 6L")]);
        let task = json!({"ScheduledTaskName": "planned", "ScheduledAction": "{{ari:1.simple}}", "LaunchTime": "2027-01-04T09:00Z",
            "RecurrenceType": repeat, "RecurrenceValue": value, "RecurrenceEndTime": "2027-06-01T00:00Z"});
        let group =
            json!({"ScalingGroupName": "sampled", "MinSize": self.0.u8(..5), "MaxSize": self.0.u8(20..)});
        json!({"ScalingGroup": group, "ScalingRules": rules, "Alarms": alarms, "ScheduledTasks": [task]})
    }
}
