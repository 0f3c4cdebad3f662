use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "dead-letters-counted",
        severity: Severity::Warning,
        explanation: "`MessageCount` and `Messages` include dead letters, which no amount of capacity drains. A few \
            hundred of them keep the value above the scale-in threshold for good.",
    },
    yields_to: &[],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for (profile, rule) in rules(setting) {
        let kind = setting.kind_watched_by(rule);
        let on_storage = rule.resource.to_lowercase().contains("microsoft.storage");
        let active = match rule.metric.to_lowercase().as_str() {
            "messagecount" if !on_storage => "ActiveMessageCount",
            "messages" if kind == Kind::ServiceBus => "ActiveMessages",
            _ => continue,
        };
        let detail = format!(
            "Scaling never removes those, so they can hold the value above {}.",
            words::number(rule.threshold)
        );
        let finding = CHECK.code.at(
            profile.rule_place(rule, Field::Metric),
            format!("{} includes dead letters.", rule.metric),
            detail,
        );
        found.push(
            finding
                .fix(format!("Use {active}"), [profile.setting_rule(rule, Value::Metric(active.to_owned()))]),
        );
    }
}
