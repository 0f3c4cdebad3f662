use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "step-gap",
        severity: Severity::Error,
        explanation: "Each step must start where the one before it ends. The service refuses a hole between them \
            (`InvalidStepAdjustments.Gap`).",
    },
    yields_to: &["step-overlap"],
    run,
};

fn run(group: &Group, _: &Context, found: &mut Findings) {
    for (rule, steps) in step_rules(group) {
        for pair in steps.bands(0.0).windows(2).filter(|pair| pair[0].high < pair[1].low) {
            let (below, edge) = (pair[0].step, steps.steps[pair[1].step].lower);
            let headline = format!(
                "No step of {} covers {} to {}.",
                quoted(&rule.name),
                absolute(group, rule, pair[0].high),
                absolute(group, rule, pair[1].low)
            );
            let finding = CHECK.code.at(Place::new((rule.id, below as Id + 1), Field::Upper), headline, "");
            found.push(
                finding.fix("Close the gap", reshaping(rule, steps, |steps| steps[below].upper = edge)),
            );
        }
    }
}
