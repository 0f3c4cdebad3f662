use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "late-memory-scale-out",
        severity: Severity::Warning,
        explanation: "Memory can fill quickly, and Service Bus metrics arrive 5 to 10 minutes late. Microsoft \
            advises scaling out at 60%.",
    },
    yields_to: &["dead-rule"],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for profile in on_ladder(setting) {
        for Pair { out, .. } in pairs(profile)
            .iter()
            .filter(|pair| is_memory(setting, pair.out) && pair.out.is_plain() && pair.out.threshold > 60.0)
        {
            let headline = format!("Scale-out waits for {}.", setting.trigger(out));
            let finding = CHECK.code.at(
                profile.rule_place(out, Field::Threshold),
                headline,
                "Memory fills faster than late metrics can show.",
            );
            found.push(finding.fix("Scale out at 60%", [profile.setting_rule(out, Value::Threshold(60.0))]));
        }
    }
}
