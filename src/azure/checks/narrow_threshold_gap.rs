use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "narrow-threshold-gap",
        severity: Severity::Warning,
        explanation: "Each step down the ladder halves the units and so doubles the load on them. Unless the scale-in \
            threshold is under half the scale-out one, Azure expects a scale-out to follow and skips the scale-in.",
    },
    yields_to: &[
        "threshold-is-fraction",
        "total-of-percentages",
        "rules-overlap",
        "dead-rule",
        "divided-average",
    ],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for profile in on_ladder(setting) {
        for Pair { out, into, place } in pairs(profile) {
            let half = out.threshold / 2.0;
            let Some(into) = into.filter(|into| into.threshold >= half && half > 0.0) else { continue };
            let (metric, lower) = (setting.watched_by(out), round_below(half));
            let headline = format!(
                "Scale-in on {} is not under half of {}.",
                setting.trigger(into),
                metric.amount(out.threshold)
            );
            let detail = format!(
                "Halving the units doubles the value, so the real threshold at every size is {}.",
                metric.amount(half)
            );
            let finding = CHECK.code.at(place, headline, detail);
            found.push(finding.fix(
                format!("Scale in at {}", metric.amount(lower)),
                [profile.setting_rule(into, Value::Threshold(lower))],
            ));
        }
    }
}
