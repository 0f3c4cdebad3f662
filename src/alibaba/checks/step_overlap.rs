use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "step-overlap",
        severity: Severity::Error,
        explanation: "No value may fall in two steps, so only one can be open at each end. The service refuses such a \
            rule (`InvalidStepAdjustments.Overlap`).",
    },
    yields_to: &[],
    run,
};

fn run(group: &Group, _: &Context, found: &mut Findings) {
    for (rule, steps) in step_rules(group) {
        for pair in steps.bands(0.0).windows(2).filter(|pair| pair[0].high > pair[1].low) {
            let (below, above, edge) = (pair[0].step, pair[1].step, steps.steps[pair[1].step].lower);
            let outer =
                if pair[0].high > pair[1].high { steps.steps[below].upper } else { steps.steps[above].upper };
            let from = if pair[1].low.is_finite() {
                format!("from {}", absolute(group, rule, pair[1].low))
            } else {
                "at the lowest values".to_owned()
            };
            let finding = CHECK.code.at(
                Place::new((rule.id, below as Id + 1), Field::Upper),
                format!("Two steps of {} both apply {from}.", quoted(&rule.name)),
                "",
            );
            let trim =
                reshaping(rule, steps, |steps| (steps[below].upper, steps[above].upper) = (edge, outer));
            found.push(finding.fix_if(pair[0].low < pair[1].low, "End one where the next starts", trim));
        }
    }
}
