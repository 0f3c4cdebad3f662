use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "repeated-rule",
        severity: Severity::Warning,
        explanation: "A rule is the same as an earlier one of its condition. Azure takes one action however many rules \
            ask for it, so it adds nothing. It was often meant to watch something else.",
    },
    yields_to: &["dead-rule"],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for profile in setting.conditions() {
        for (index, rule) in profile.rules.iter().enumerate() {
            let is_twin = |earlier: &Rule| Rule { id: rule.id, ..earlier.clone() } == *rule;
            if profile.rules[..index].iter().any(is_twin) {
                let headline = format!("The rule on {} repeats an earlier one.", setting.trigger(rule));
                let finding =
                    CHECK.code.at(profile.rule_place(rule, Field::Metric), headline, "It adds nothing.");
                found.push(finding.fix("Remove it", [Edit::Remove((profile.id, rule.id))]));
            }
        }
    }
}
