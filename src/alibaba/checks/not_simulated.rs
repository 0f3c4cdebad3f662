use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "not-simulated",
        severity: Severity::Note,
        explanation: "Predictive scaling and hybrid metrics rest on models that the vendors do not publish. They are kept \
            and exported as they are, and the preview runs without them.",
    },
    yields_to: &[],
    run,
};

fn run(group: &Group, _: &Context, found: &mut Findings) {
    for rule in group.rules.iter().filter(|rule| matches!(rule.kind, RuleKind::Kept(_))) {
        found.push(CHECK.code.at(
            Place::item(rule.id, Field::Name),
            format!("{} is kept and not simulated.", quoted(&rule.name)),
            "The preview runs without it.",
        ));
    }
}
