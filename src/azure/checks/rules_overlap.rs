use super::*;
use crate::sim::comparison::common_value;

pub const CHECK: Check = Check {
    code: &codes::RULES_OVERLAP,
    yields_to: &["threshold-is-fraction", "total-of-percentages", "dead-rule"],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for profile in ranged(setting) {
        for into in profile.rules_going(Direction::In) {
            // Scale-in needs all of its rules, so they are tested together.
            let alike: Vec<&Rule> =
                profile.rules_going(Direction::In).filter(|other| other.measures_like(into)).collect();
            let both = |out: &Rule| {
                common_value(
                    &alike
                        .iter()
                        .chain([&out])
                        .map(|rule| (rule.operator, rule.threshold))
                        .collect::<Vec<_>>(),
                    f64::INFINITY,
                )
            };
            let mut outs = profile
                .rules_going(Direction::Out)
                .filter(|out| out.measures_like(into) && alike[0].id == into.id);
            let Some((out, value)) = outs.find_map(|out| Some((out, both(out)?))) else { continue };
            let headline =
                format!("At {}, both scale-out and scale-in apply.", setting.watched_by(out).amount(value));
            let detail = format!(
                "It scales out on {} and in on {}. Scale-out wins.",
                setting.trigger(out),
                setting.trigger(into)
            );
            let lower = round_below(out.threshold / 2.0);
            let usual =
                out.operator.side() == Direction::Out && into.operator.side() == Direction::In && lower > 0.0;
            let finding = CHECK.code.at(profile.rule_place(into, Field::Threshold), headline, detail);
            found.push(finding.fix_if(
                usual,
                format!("Scale in at {}", words::number(lower)),
                [profile.setting_rule(into, Value::Threshold(lower))],
            ));
        }
    }
}
