use super::*;
use crate::azure::Action;

pub const CHECK: Check = Check {
    code: &Code {
        name: "exact-count-outside",
        severity: Severity::Warning,
        explanation: "A rule asks for an exact count that its condition's bounds do not allow. Azure holds the size \
            within the bounds, so the rule does less than it says.",
    },
    yields_to: &["dead-rule", "size-not-on-ladder"],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for profile in ranged(setting) {
        for rule in profile.rules.iter().filter(|rule| rule.action == Action::ExactCount) {
            let held = rule.value.clamp(profile.minimum, profile.maximum);
            if held == rule.value {
                continue;
            }
            let bound = if held < rule.value { "maximum" } else { "minimum" };
            let headline = format!("The rule on {} asks for exactly {}.", setting.trigger(rule), rule.value);
            let finding = CHECK.code.at(
                profile.rule_place(rule, Field::Value),
                headline,
                format!("The {bound} holds it at {held}."),
            );
            found.push(
                finding.fix(format!("Make it {held}"), [profile.setting_rule(rule, Value::Amount(held))]),
            );
        }
    }
}
