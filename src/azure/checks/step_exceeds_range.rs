use super::*;
use crate::azure::Action;

pub const CHECK: Check = Check {
    code: &Code {
        name: "step-exceeds-range",
        severity: Severity::Error,
        explanation: "Azure refuses a rule that changes the count by more than the maximum minus the minimum \
            (`InvalidActionValue`).",
    },
    yields_to: &["size-not-on-ladder"],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for profile in ranged(setting) {
        let room = profile.maximum - profile.minimum;
        for rule in
            profile.rules.iter().filter(|rule| rule.action == Action::ChangeCount && rule.value > room)
        {
            let headline = format!(
                "A step of {} does not fit between {} and {}.",
                rule.value, profile.minimum, profile.maximum
            );
            let finding = CHECK.code.at(
                profile.rule_place(rule, Field::Value),
                headline,
                format!("The largest step is {room}."),
            );
            found.push(
                finding.fix(format!("Make it {room}"), [profile.setting_rule(rule, Value::Amount(room))]),
            );
        }
    }
}
