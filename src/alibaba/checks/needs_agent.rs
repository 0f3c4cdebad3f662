use super::*;
use crate::alibaba::{MetricType, catalogue};

pub const CHECK: Check = Check {
    code: &Code {
        name: "needs-agent",
        severity: Severity::Note,
        explanation: "Memory, load, packet, TCP and GPU metrics come from the CloudMonitor agent. On an image without it, \
            the task has insufficient data for ever.",
    },
    yields_to: &[],
    run,
};

fn run(group: &Group, _: &Context, found: &mut Findings) {
    let mut reported: Vec<String> = Vec::new();
    for alarm in group.all_alarms(0.0).iter().filter(|alarm| alarm.metric_type == MetricType::System) {
        for (index, condition) in alarm.conditions.iter().enumerate() {
            if catalogue::needs_agent(&condition.metric) && !reported.contains(&condition.metric) {
                reported.push(condition.metric.clone());
                let place = if group.alarm(alarm.id).is_some() {
                    alarm.condition_place(index, Field::Metric)
                } else {
                    Place::item(alarm.id, Field::Metric)
                };
                found.push(CHECK.code.at(
                    place,
                    format!("{} needs the CloudMonitor agent.", condition.metric),
                    "Install it in the group's image.",
                ));
            }
        }
    }
}
