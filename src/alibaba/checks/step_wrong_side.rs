use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "step-wrong-side",
        severity: Severity::Warning,
        explanation: "Step bounds are offsets from the threshold. A task that fires below its threshold sees only negative \
            offsets, so steps from 0 upwards never match. Its first step needs an upper bound of 0.",
    },
    yields_to: &["step-bounds-look-absolute"],
    run,
};

fn run(group: &Group, _: &Context, found: &mut Findings) {
    for (rule, steps) in step_rules(group) {
        let Some((alarm, condition)) = group.runner(rule.id) else { continue };
        let upward = condition.comparison.is_upward();
        let stranded = steps
            .steps
            .iter()
            .filter(|step| if upward { step.high() <= 0.0 } else { step.low() >= 0.0 })
            .count();
        if stranded < steps.steps.len() || stranded == 0 {
            continue;
        }
        let headline =
            format!("No step of {} matches any breach of {}.", quoted(&rule.name), alarm.trigger());
        let detail = if upward {
            "Its steps lie below the threshold. They need a lower bound of 0."
        } else {
            "Its steps lie above the threshold. They need an upper bound of 0."
        };
        let flip = reshaping(rule, steps, |steps| steps.iter_mut().for_each(|step| *step = step.mirrored()));
        found.push(
            CHECK
                .code
                .at(Place::item(rule.id, Field::Steps), headline, detail)
                .fix("Move them to the other side", flip),
        );
    }
}
