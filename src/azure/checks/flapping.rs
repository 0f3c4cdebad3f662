use super::*;

pub const CHECK: Check = Check {
    code: &codes::FLAPPING,
    yields_to: &[
        "threshold-is-fraction",
        "total-of-percentages",
        "wrong-direction",
        "rules-overlap",
        "narrow-threshold-gap",
        "memory-blocks-scale-in",
        "divided-average",
        "dead-rule",
    ],
    run,
};

const STEPS_LISTED: usize = 4;

fn run(setting: &Setting, context: &Context, found: &mut Findings) {
    for profile in ranged(setting).filter(|profile| profile.rules_going(Direction::In).next().is_some()) {
        found.extend(
            pairs(profile)
                .iter()
                .filter(|pair| dead_rule::why_never_true(setting, profile, pair.out).is_none())
                .filter_map(|pair| of_pair(setting, profile, pair, context)),
        );
    }
}

fn of_pair(setting: &Setting, profile: &Profile, pair: &Pair, context: &Context) -> Option<Finding<Edit>> {
    let (sizes, metric) = (setting.target.sizes(), setting.watched_by(pair.out));
    let written = pair.into.map_or(pair.out.threshold, |rule| rule.threshold);
    let lowest = profile.minimum.clamp(1, crate::limits::SIZE);
    let steps = std::iter::successors(Some((lowest, sizes.above(lowest))), |(_, from)| {
        Some((*from, sizes.above(*from)))
    });
    let limits: Vec<(i64, i64, f64)> = steps
        .take_while(|(to, from)| to < from && *from <= profile.maximum.min(lowest + 1000))
        .map(|(to, from)| (from, to, numbers::tidy(pair.out.threshold * to as f64 / from as f64)))
        .take_while(|(.., real)| *real < written)
        .collect();
    let (&(_, _, strictest), &(highest, ..)) = limits.first().zip(limits.last())?;
    let listed = limits
        .iter()
        .take(STEPS_LISTED)
        .map(|(from, to, real)| format!("{from} to {to} at {}", metric.amount(*real)));
    let mut detail = format!("The real thresholds are: {}", listed.collect::<Vec<_>>().join("; "));
    let safe = round_below(strictest);
    let Some(into) = pair.into else {
        let headline = format!("The rule on {} can block scale-in.", setting.trigger(pair.out));
        let detail = format!(
            "No scale-in rule watches {}, but Azure projects it before each scale-in. {detail}.",
            metric.label
        );
        let rule = partner(setting, pair.out, safe);
        let finding = CHECK.code.at(pair.place.clone(), headline, detail);
        let finding = finding.fix_if(
            profile.rules.len() < MOST_RULES && safe > 0.0,
            "Add its scale-in rule",
            [adding(profile, rule)],
        );
        // A percentage such as memory often stays high at rest. A count seldom does.
        return Some(if metric.nature.is_percent() { finding } else { finding.graded(Severity::Note) });
    };
    if limits.len() <= STEPS_LISTED && highest < profile.maximum && sizes.rungs().is_none() {
        detail += &format!("; from {} upwards, {}", highest + 1, metric.amount(written));
    }
    let extra = highest - lowest;
    let cost = context.tariff.words(extra as f64 * crate::money::MONTH_HOURS);
    let detail = format!(
        "{detail}. Resting at {highest} keeps {} too many, at up to {cost} a month.",
        words::count(extra, setting.target.kind.unit())
    );
    let headline = format!("Scale-in on {} would flap, so Azure skips it.", setting.trigger(into));
    let finding = CHECK.code.at(pair.place.clone(), headline, detail);
    Some(finding.fix_if(
        safe > 0.0,
        format!("Scale in at {}", metric.amount(safe)),
        [profile.setting_rule(into, Value::Threshold(safe))],
    ))
}
