use super::*;
use crate::alibaba::{MetricType, catalogue};

pub const CHECK: Check = Check {
    code: &Code {
        name: "custom-metric-incomplete",
        severity: Severity::Error,
        explanation: "A custom metric is found by its CloudMonitor application group, its name and its dimensions. Some \
            system metrics need a dimension too. Without them the task is refused or never gets data.",
    },
    yields_to: &[],
    run,
};

fn run(group: &Group, _: &Context, found: &mut Findings) {
    for alarm in group
        .all_alarms(0.0)
        .iter()
        .filter(|alarm| group.alarm(alarm.id).is_some() || alarm.conditions[0].comparison.is_upward())
    {
        let lacks = |field, what: &str| {
            CHECK.code.at(
                Place::item(alarm.id, field),
                format!("{} lacks {what}.", quoted(group.name_of(alarm.id))),
                "",
            )
        };
        let (id, custom, own) =
            (alarm.id, alarm.metric_type == MetricType::Custom, group.alarm(alarm.id).is_some());
        let required = alarm
            .conditions
            .iter()
            .filter(|_| !custom)
            .filter_map(|condition| catalogue::required_dimension(&condition.metric));
        let absent = required
            .filter(|(key, _)| (*key == "rulePool") != own)
            .find(|(key, _)| !alarm.dimensions.iter().any(|(other, _)| other == key));
        found.extend(match absent {
            _ if custom && own && alarm.application_group.is_none() => {
                Some(lacks(Field::ApplicationGroup, "the id of its CloudMonitor application group"))
            }
            _ if custom && alarm.conditions.iter().any(|condition| condition.metric.trim().is_empty()) => {
                Some(lacks(Field::MetricType, "the name of its metric"))
            }
            _ if alarm.dimensions.iter().any(|(key, value)| key.is_empty() || value.is_empty()) => {
                Some(lacks(Field::Dimensions, "the key or the value of a dimension"))
            }
            Some((key, usual)) => {
                let added = (key.to_owned(), usual.to_owned());
                let add =
                    set(id, Value::Dimensions(alarm.dimensions.iter().cloned().chain([added]).collect()));
                Some(lacks(Field::Dimensions, &format!("the dimension “{key}”")).fix_if(
                    !usual.is_empty(),
                    format!("Add {key} = {usual}"),
                    add,
                ))
            }
            None => None,
        });
    }
}
