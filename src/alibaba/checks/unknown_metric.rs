use super::*;
use crate::alibaba::{MetricType, catalogue};

pub const CHECK: Check = Check { code: &codes::UNKNOWN_METRIC, yields_to: &[], run };

fn run(group: &Group, _: &Context, found: &mut Findings) {
    for alarm in group.alarms.iter().filter(|alarm| alarm.metric_type == MetricType::System) {
        for (index, condition) in alarm
            .conditions
            .iter()
            .enumerate()
            .filter(|(_, condition)| catalogue::find(&condition.metric).is_none())
        {
            let (finding, near) = unknown(
                alarm.condition_place(index, Field::Metric),
                &condition.metric,
                "system metric",
                |_| true,
            );
            let rename = [Edit::Set((alarm.id, index as Id + 1), Value::Metric(near.to_owned()))];
            found.push(finding.fix_if(!near.is_empty(), format!("Use {near}"), rename));
        }
    }
    for (rule, tracking) in group.rules.iter().filter_map(|rule| Some((rule.id, rule.tracking()?))) {
        if tracking.metric_type == MetricType::System && !catalogue::can_be_tracked(&tracking.metric) {
            let (finding, near) = unknown(
                Place::item(rule, Field::Metric),
                &tracking.metric,
                "metric that can be tracked",
                catalogue::can_be_tracked,
            );
            let free = !group
                .rules
                .iter()
                .any(|other| other.tracking().is_some_and(|tracking| tracking.metric == near));
            found.push(finding.fix_if(
                !near.is_empty() && free,
                format!("Use {near}"),
                set(rule, Value::Metric(near.to_owned())),
            ));
        }
    }
}

fn unknown(
    place: Place,
    metric: &str,
    what: &str,
    allowed: fn(&str) -> bool,
) -> (Finding<Edit>, &'static str) {
    let near = names::nearest(
        metric,
        catalogue::METRICS.iter().map(|known| known.name).filter(|name| allowed(name)),
    );
    let detail = near.map_or("For a metric of your own, make it a custom one.".to_owned(), |near| {
        format!("Did you mean “{near}”?")
    });
    (CHECK.code.at(place, format!("{} is not a {what}.", quoted(metric)), detail), near.unwrap_or_default())
}
