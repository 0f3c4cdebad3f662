use super::*;
use crate::workload::Nature;

pub const CHECK: Check = Check {
    code: &Code {
        name: "poor-tracking-metric",
        severity: Severity::Warning,
        explanation: "Target tracking assumes that twice the instances halve the metric. Total requests and latency do \
            not behave so, and the group runs to its maximum or its minimum. Track a value per instance.",
    },
    yields_to: &["unknown-metric"],
    run,
};

fn run(group: &Group, _: &Context, found: &mut Findings) {
    for rule in &group.rules {
        let Some(alarm) = rule.generated_alarms(0.0).into_iter().next() else { continue };
        let metric = alarm.watched(&alarm.conditions[0]);
        if matches!(metric.nature, Nature::Total | Nature::Latency | Nature::Queue) {
            let headline =
                format!("{} does not fall in proportion as instances are added.", quoted(&metric.label));
            let detail = format!(
                "Above {}, the group keeps growing towards {}.",
                metric.amount(metric.threshold),
                group.maximum
            );
            found.push(CHECK.code.at(Place::item(rule.id, Field::Metric), headline, detail));
        }
    }
}
