//! Figures rest only on what was measured, given or listed, and every command tells the same ones.

#[path = "../common/mod.rs"]
pub mod common;
mod figures;
mod histories;
mod price_list;
mod queues;

use common::{Done, json, scalewright, scratch};
use serde_json::{Value, json};

const PLAN: &str = "/subscriptions/s/resourceGroups/shop/providers/Microsoft.Web/serverfarms/shop-plan";

/// From 2 to 10 instances of a plan, by one at a time, on a metric of `resource`.
fn setting(metric: &str, resource: &str, [out, into]: [(&str, f64); 2]) -> Value {
    let rule = |(operator, threshold): (&str, f64), direction: &str| {
        json!({
            "metricTrigger": {
                "metricName": metric, "metricResourceUri": resource, "timeGrain": "PT1M", "statistic": "Average",
                "timeWindow": "PT10M", "timeAggregation": "Average", "operator": operator, "threshold": threshold,
            },
            "scaleAction": { "direction": direction, "type": "ChangeCount", "value": "1", "cooldown": "PT15M" },
        })
    };
    let profile = json!({
        "name": "Always", "capacity": { "minimum": "2", "maximum": "10", "default": "2" },
        "rules": [rule(out, "Increase"), rule(into, "Decrease")],
    });
    json!({
        "type": "Microsoft.Insights/autoscalesettings", "name": "shop-scale", "location": "eastus",
        "properties": { "enabled": true, "targetResourceUri": PLAN, "profiles": [profile] },
    })
}

fn on_cpu() -> Value {
    setting("CpuPercentage", PLAN, [("GreaterThan", 70.0), ("LessThan", 30.0)])
}

/// A table with a row every `step` minutes from Monday 1 February 2027. A row for which `cells` gives nothing is left out.
fn table(
    name: &str,
    head: &str,
    minutes: usize,
    step: usize,
    cells: impl Fn(usize) -> Option<String>,
) -> String {
    let time = |t: usize| format!("2027-02-{:02}T{:02}:{:02}:00Z", 1 + t / 1440, t / 60 % 24, t % 60);
    let rows: String =
        (0..minutes).step_by(step).filter_map(|t| Some(format!("{},{}\n", time(t), cells(t)?))).collect();
    scratch(&format!("assessment/{name}"), format!("time,{head}\n{rows}"))
}

fn steady_week(name: &str) -> String {
    table(name, "CpuPercentage", 7 * 1440, 60, |_| Some("50".to_owned()))
}

fn run(command: &str, policy: &Value, flags: &[&str]) -> Done {
    scalewright(&[&[command, "-"], flags].concat(), policy.to_string())
}

fn simulated(policy: &Value, flags: &[&str]) -> Value {
    let done = run("simulate", policy, &[flags, &["--format", "json"]].concat());
    assert!(done.status < 2, "{}", done.err);
    json(&done.out)
}

fn expecting(policy: &Value, expectations: Value) -> Value {
    let mut design = json(&run("export", policy, &["--to", "design"]).out);
    design["expectations"] = expectations;
    design
}

fn caveats(result: &Value) -> Vec<&str> {
    result["caveats"].as_array().unwrap().iter().filter_map(|caveat| caveat["code"].as_str()).collect()
}
