use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "short-scale-in-cooldown",
        severity: Severity::Warning,
        explanation: "Messaging units are billed by the hour, so scaling in soon after scaling out saves nothing and \
            risks another resize. Microsoft advises a scale-in cooldown of more than 30 minutes.",
    },
    yields_to: &[],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for profile in on_ladder(setting) {
        // Every scale-in rule must have cooled down, so the longest governs.
        let longest = profile.rules_going(Direction::In).max_by_key(|rule| rule.cooldown);
        let Some(rule) = longest.filter(|rule| rule.cooldown <= 30 * 60) else { continue };
        let headline = format!("Scale-in can follow a resize after {}.", words::duration(rule.cooldown));
        let lengthen = profile
            .rules_going(Direction::In)
            .map(|rule| profile.setting_rule(rule, Value::Cooldown(45 * 60)));
        let finding = CHECK.code.at(
            profile.rule_place(rule, Field::Cooldown),
            headline,
            "Billing is hourly, so that saves nothing.",
        );
        found.push(finding.fix("Wait 45 min", lengthen));
    }
}
