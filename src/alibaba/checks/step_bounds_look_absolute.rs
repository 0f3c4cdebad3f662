use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "step-bounds-look-absolute",
        severity: Severity::Warning,
        explanation: "The console shows step bounds as values of the metric, but the API takes offsets from the threshold. \
            With a threshold of 65, bounds of 65 to 80 mean 130 to 145.",
    },
    yields_to: &[],
    run,
};

fn run(group: &Group, _: &Context, found: &mut Findings) {
    for (rule, steps) in step_rules(group) {
        let Some((alarm, condition)) = group.runner(rule.id) else { continue };
        let (threshold, bands, upward) =
            (condition.threshold, steps.bands(0.0), condition.comparison.is_upward());
        let Some(nearest) = (if upward { bands.first() } else { bands.last() }) else { continue };
        let inner = if upward { nearest.low } else { nearest.high };
        let out_of_reach =
            upward && alarm.watched(condition).unit == "%" && inner >= threshold && threshold + inner > 100.0;
        if threshold <= 0.0 || !(inner == threshold || out_of_reach) {
            continue;
        }
        let ends = |offset: f64| {
            [nearest.low, nearest.high]
                .into_iter()
                .filter(|end| end.is_finite())
                .map(|end| words::number(end + offset))
                .collect::<Vec<_>>()
                .join(" to ")
        };
        let headline = format!(
            "The bounds {} of {} mean {} {}.",
            ends(0.0),
            quoted(&rule.name),
            alarm.watched(condition).label,
            ends(threshold)
        );
        let detail = format!(
            "Bounds are offsets from the threshold, {}. For {} write {}.",
            words::number(threshold),
            ends(0.0),
            ends(-threshold)
        );
        let subtract = reshaping(rule, steps, |steps| {
            for bound in steps.iter_mut().flat_map(|step| [&mut step.lower, &mut step.upper]).flatten() {
                *bound = numbers::tidy(*bound - threshold);
            }
            // The service also wants the outermost step open.
            if upward {
                steps[bands[bands.len() - 1].step].upper = None;
            } else {
                steps[bands[0].step].lower = None;
            }
        });
        found.push(
            CHECK
                .code
                .at(Place::item(rule.id, Field::Steps), headline, detail)
                .fix("Subtract the threshold", subtract),
        );
    }
}
