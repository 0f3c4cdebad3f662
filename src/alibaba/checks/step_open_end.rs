use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "step-open-end",
        severity: Severity::Error,
        explanation: "The step furthest from the threshold must have no outer limit, or the worst breaches would match \
            nothing. The service refuses such a rule (`NoNullUpperBound`, `NoNullLowerBound`).",
    },
    yields_to: &["step-bounds-look-absolute", "step-overlap"],
    run,
};

fn run(group: &Group, _: &Context, found: &mut Findings) {
    for (rule, steps) in step_rules(group) {
        let bands = steps.bands(0.0);
        let top = bands
            .last()
            .filter(|band| band.high > 0.0 && band.high.is_finite())
            .map(|band| (band.step, band.high, true));
        let bottom = bands
            .first()
            .filter(|band| band.low < 0.0 && band.low.is_finite())
            .map(|band| (band.step, band.low, false));
        for (step, edge, upward) in top.into_iter().chain(bottom) {
            let headline = format!(
                "No step of {} covers values {} {}.",
                quoted(&rule.name),
                if upward { "from" } else { "down from" },
                absolute(group, rule, edge)
            );
            let open = reshaping(rule, steps, |steps| {
                let step = &mut steps[step];
                let (outer, inner) = if upward {
                    (&mut step.upper, &mut step.lower)
                } else {
                    (&mut step.lower, &mut step.upper)
                };
                *outer = None;
                inner.get_or_insert(0.0);
            });
            let place =
                Place::new((rule.id, step as Id + 1), if upward { Field::Upper } else { Field::Lower });
            found.push(
                CHECK
                    .code
                    .at(place, headline, "The outermost step must have no limit.")
                    .fix("Remove its limit", open),
            );
        }
    }
}
