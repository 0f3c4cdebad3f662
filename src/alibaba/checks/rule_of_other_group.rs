use super::*;
use crate::alibaba::RuleRef;

pub const CHECK: Check = Check {
    code: &Code {
        name: "rule-of-other-group",
        severity: Severity::Warning,
        explanation: "A task watches one group and runs a rule of another. The service allows that, but it is often a \
            slip, and the preview shows no action for it.",
    },
    yields_to: &[],
    run,
};

fn run(group: &Group, _: &Context, found: &mut Findings) {
    for alarm in &group.alarms {
        let is_run = |(ari, _): &&(String, String)| alarm.rules.contains(&RuleRef::Absent(ari.clone()));
        if let Some((_, other)) = group.rules_elsewhere.iter().find(is_run) {
            let headline = format!(
                "{} watches {}, and its rule resizes {}.",
                quoted(&alarm.name),
                quoted(&group.title()),
                quoted(other)
            );
            found.push(CHECK.code.at(
                Place::item(alarm.id, Field::Rules),
                headline,
                "The service allows that. Make sure that it is meant.",
            ));
        }
    }
}
