//! Twelve briefs, each with the policy that reasoning alone gave for it before the search was built. The references are
//! model-written. Shapes have 5% noise, so their real peak is about 15% above the stated one.

use serde_json::{Value, json};

pub struct Brief {
    pub name: &'static str,
    pub flags: &'static str,
    /// A public series, of which the first two weeks are the traffic.
    pub series: Option<&'static str>,
    pub reference: Value,
}

const NAMESPACE: (&str, &str) = ("Microsoft.ServiceBus/namespaces", "NamespaceCpuUsage");
const PLAN: (&str, &str) = ("Microsoft.Web/serverfarms", "CpuPercentage");
const SCALE_SET: (&str, &str) = ("Microsoft.Compute/virtualMachineScaleSets", "Percentage CPU");
const PROVIDERS: &str = "/subscriptions/s/resourceGroups/g/providers";
const EVERY_DAY: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

pub fn all() -> Vec<Brief> {
    let brief = |name, flags, reference| Brief { name, flags, series: None, reference };
    let recorded = |name, flags, series, reference| Brief { name, flags, series: Some(series), reference };
    // Out at 70%, and in below half of that, with memory rules as Microsoft advises.
    let ladder = || {
        let rules = |metric| {
            let (out, into) = if metric == NAMESPACE.1 { (70.0, 30.0) } else { (60.0, 25.0) };
            [rule(metric, out, "next", 5, 15), rule(metric, -into, "next", 20, 35)]
        };
        [rules(NAMESPACE.1), rules("NamespaceMemoryUsage")].concat()
    };
    let batch = vec![rule(PLAN.1, 70.0, "2", 5, 15), rule(PLAN.1, -45.0, "2", 15, 10)];
    let taxi = vec![rule(SCALE_SET.1, 60.0, "30%", 5, 10), rule(SCALE_SET.1, -40.0, "1", 15, 10)];
    let mut on_queue =
        [rule("ActiveMessageCount", 100.0, "2", 5, 10), rule("ActiveMessageCount", -50.0, "1", 15, 10)];
    for own in &mut on_queue {
        own["metricTrigger"]["metricResourceUri"] = format!("{PROVIDERS}/{}/n/queues/q", NAMESPACE.0).into();
    }
    let consumers =
        [on_queue.to_vec(), vec![rule(PLAN.1, 75.0, "2", 5, 15), rule(PLAN.1, -45.0, "1", 15, 10)]].concat();
    vec![
        brief(
            "Service Bus, office hours",
            "--for service-bus --load business-week --low 800 --peak 5400 --unit-serves 2000",
            setting(NAMESPACE, vec![profile("Default", [1, 8], &ladder())]),
        ),
        brief(
            "Service Bus, 2 partitions, a sale day",
            "--for service-bus --partitions 2 --load business-week --low 2000 --peak 12000 --unit-serves 2000 --event 2027-01-15/2027-01-16=3",
            setting(
                NAMESPACE,
                vec![profile("Default", [2, 16], &ladder()), sale(profile("Sale", [32, 32], &[]))],
            ),
        ),
        // The batch needs 6 × 1.25 × 1.15, within 15 minutes.
        brief(
            "Plan, nightly batch, a sale day",
            "--for app-service --sku P1v3 --load nightly-batch --low 100 --peak 600 --unit-serves 100 --event 2027-01-15/2027-01-16=3",
            setting(
                PLAN,
                vec![
                    weekly(profile("Batch", [9, 12], &batch), &EVERY_DAY, (0, 30)),
                    weekly(profile("Default", [2, 12], &batch), &EVERY_DAY, (4, 15)),
                    sale(profile("Sale", [27, 30], &batch)),
                ],
            ),
        ),
        brief(
            "Scale set, office hours",
            "--for scale-set --sku Standard_D2s_v5 --load business-week --low 200 --peak 2000 --unit-serves 100",
            setting(
                SCALE_SET,
                vec![profile(
                    "Default",
                    [3, 36],
                    &[rule(SCALE_SET.1, 70.0, "25%", 5, 10), rule(SCALE_SET.1, -50.0, "2", 15, 10)],
                )],
            ),
        ),
        brief(
            "Scale set, steady",
            "--for scale-set --sku Standard_D2s_v5 --load steady --peak 450 --unit-serves 100",
            setting(SCALE_SET, vec![profile("Default", [7, 7], &[])]),
        ),
        // No schedule foresees these spikes, and no rule is as fast.
        brief(
            "Scale set, sudden spikes",
            "--for scale-set --sku Standard_D2s_v5 --load spike --low 100 --peak 500 --unit-serves 100",
            setting(SCALE_SET, vec![profile("Default", [8, 8], &[])]),
        ),
        brief(
            "Alibaba, office hours",
            "--for alibaba --load business-week --low 200 --peak 1600 --unit-serves 100",
            group([3, 30], None),
        ),
        brief(
            "Alibaba, nightly batch",
            "--for alibaba --zone Asia/Shanghai --load nightly-batch --low 100 --peak 800 --unit-serves 100",
            group([2, 16], Some(12)),
        ),
        brief(
            "Plan, a queue with a 5-minute wait",
            "--for app-service --sku P1v3 --queue --max-wait 5 --load business-week --low 200 --peak 3000 --unit-serves 300",
            setting(PLAN, vec![profile("Default", [2, 16], &consumers)]),
        ),
        // Rides come in half-hour steps of up to 70%, most steeply on weekday mornings.
        recorded(
            "Scale set, taxi rides",
            "--for scale-set --sku Standard_D2s_v5 --unit-serves 2000",
            "nab-nyc-taxi-weekly-demand.csv",
            setting(
                SCALE_SET,
                vec![
                    weekly(profile("Morning", [14, 25], &taxi), &EVERY_DAY[..5], (5, 0)),
                    weekly(profile("Default", [8, 25], &taxi), &EVERY_DAY[..5], (10, 0)),
                ],
            ),
        ),
        recorded(
            "Scale set, bursty requests, 60 min allowed",
            "--for scale-set --sku Standard_D2s_v5 --unit-serves 60 --max-overload 60",
            "nab-elb-request-count.csv",
            setting(SCALE_SET, vec![profile("Default", [7, 7], &[])]),
        ),
        brief(
            "Service Bus, more than 16 units",
            "--for service-bus --load business-week --low 4000 --peak 36000 --unit-serves 2000",
            setting(NAMESPACE, vec![profile("Default", [4, 16], &ladder())]),
        ),
    ]
}

/// A negative threshold scales in below it. `step` is a count, a percentage or `next`. Times are in minutes.
fn rule(metric: &str, threshold: f64, step: &str, window: u32, cooldown: u32) -> Value {
    let (operator, direction) =
        if threshold > 0.0 { ("GreaterThan", "Increase") } else { ("LessThan", "Decrease") };
    let (kind, value) = match step.strip_suffix('%') {
        Some(percent) => ("PercentChangeCount", percent),
        None if step == "next" => ("ServiceAllowedNextValue", "1"),
        None => ("ChangeCount", step),
    };
    json!({
        "metricTrigger": { "metricName": metric, "timeGrain": "PT1M", "statistic": "Average", "timeWindow": format!("PT{window}M"),
            "timeAggregation": "Average", "operator": operator, "threshold": threshold.abs() },
        "scaleAction": { "direction": direction, "type": kind, "value": value, "cooldown": format!("PT{cooldown}M") },
    })
}

fn profile(name: &str, [minimum, maximum]: [u32; 2], rules: &[Value]) -> Value {
    json!({ "name": name, "capacity": { "minimum": minimum, "maximum": maximum, "default": minimum }, "rules": rules })
}

fn weekly(mut profile: Value, days: &[&str], (hour, minute): (u32, u32)) -> Value {
    profile["recurrence"] = json!({ "frequency": "Week", "schedule": { "timeZone": "UTC", "days": days, "hours": [hour], "minutes": [minute] } });
    profile
}

fn sale(mut profile: Value) -> Value {
    profile["fixedDate"] =
        json!({ "timeZone": "UTC", "start": "2027-01-14T23:30:00", "end": "2027-01-16T00:30:00" });
    profile
}

fn setting((kind, _): (&str, &str), mut profiles: Vec<Value>) -> Value {
    let target = format!("{PROVIDERS}/{kind}/reference");
    for rule in profiles.iter_mut().flat_map(|profile| profile["rules"].as_array_mut().unwrap()) {
        let resource = &mut rule["metricTrigger"]["metricResourceUri"];
        *resource = resource.as_str().unwrap_or(&target).into();
    }
    json!({ "name": "reference", "type": "Microsoft.Insights/autoscaleSettings", "location": "westeurope",
        "properties": { "enabled": true, "targetResourceUri": target, "profiles": profiles } })
}

/// Target tracking at 65%, with `floor` from 00:30 to 04:15 in Shanghai.
fn group([minimum, maximum]: [u32; 2], floor: Option<u32>) -> Value {
    let task = |name: &str, size: u32, time: &str| {
        json!({ "ScheduledTaskName": name, "MinValue": size, "LaunchTime": format!("2027-01-02T{time}Z"), "RecurrenceType": "Daily",
            "RecurrenceValue": "1", "RecurrenceEndTime": "2027-12-01T00:00Z" })
    };
    let tasks = floor
        .map_or(Vec::new(), |floor| vec![task("batch", floor, "16:30"), task("batch-end", minimum, "20:15")]);
    json!({
        "ScalingGroups": [{ "ScalingGroupName": "reference", "MinSize": minimum, "MaxSize": maximum, "DefaultCooldown": 300 }],
        "ScalingRules": [{ "ScalingRuleName": "track", "ScalingRuleType": "TargetTrackingScalingRule", "MetricName": "CpuUtilization", "TargetValue": 65 }],
        "ScheduledTasks": tasks,
    })
}
