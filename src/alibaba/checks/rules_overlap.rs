use super::*;
use crate::sim::comparison::common_value;

pub const CHECK: Check = Check { code: &codes::RULES_OVERLAP, yields_to: &["dead-rule"], run };

fn run(group: &Group, _: &Context, found: &mut Findings) {
    for (out, high, into, low) in opposed(group) {
        let Some(value) = common_value(
            &[high, low].map(|condition| (condition.comparison.operator(), condition.threshold)),
            f64::INFINITY,
        ) else {
            continue;
        };
        let headline = format!(
            "At {}, both {} and {} are in alarm.",
            out.watched(high).amount(value),
            quoted(&out.name),
            quoted(&into.name)
        );
        let lower = numbers::round_below(high.threshold / 2.0);
        let usual = high.comparison.is_upward() && !low.comparison.is_upward() && lower > 0.0;
        let finding = CHECK.code.at(
            into.condition_place(0, Field::Threshold),
            headline,
            "The documents do not say which wins. The preview scales out.",
        );
        found.push(finding.fix_if(
            usual,
            format!("Scale in at {}", words::number(lower)),
            [Edit::Set((into.id, 1), Value::Threshold(lower))],
        ));
    }
}
