use super::*;

pub const CHECK: Check = Check {
    code: &codes::NEVER_SCALES_IN,
    yields_to: &[
        "threshold-is-fraction",
        "total-of-percentages",
        "dead-rule",
        "wrong-direction",
        "default-unreachable",
        "expired-schedule",
    ],
    run,
};

fn run(setting: &Setting, context: &Context, found: &mut Findings) {
    for profile in ranged(setting).filter(|profile| profile.rules_going(Direction::In).next().is_none()) {
        let Some(out) = profile.rules_going(Direction::Out).next() else { continue };
        let idle = profile.maximum - profile.minimum;
        let detail = format!(
            "After one peak, up to {} can sit idle, at {} a month.",
            words::count(idle, setting.target.kind.unit()),
            context.tariff.words(idle as f64 * crate::money::MONTH_HOURS)
        );
        let rule = partner(setting, out, round_below(out.threshold * 0.4));
        let possible =
            out.operator.side() == Direction::Out && out.threshold > 0.0 && profile.rules.len() < MOST_RULES;
        let finding =
            CHECK.code.at(profile.place(Field::Rules), format!("{} can only grow.", profile.title()), detail);
        let finding = finding.fix_if(possible, "Add a scale-in rule", [adding(profile, rule)]);
        // Another condition may be what brings it back down.
        let shrinks_later = |other: &Profile| {
            other.maximum < profile.maximum || other.rules_going(Direction::In).next().is_some()
        };
        let relieved = setting.profiles.iter().any(|other| other.dates().is_none() && shrinks_later(other));
        found.push(if relieved { finding.graded(Severity::Note) } else { finding });
    }
}
