use super::*;
use crate::azure::Action;
use crate::azure::scaler::action_result;
use crate::finding::Field as _;
use crate::sim::Rounding;

pub const CHECK: Check = Check {
    code: &Code {
        name: "size-not-on-ladder",
        severity: Severity::Error,
        explanation: "A Premium namespace has 1, 2, 4, 8 or 16 messaging units for each partition, and nothing in \
            between. Bounds must be on that ladder, and rules should move by the next allowed size.",
    },
    yields_to: &[],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    let sizes = setting.target.sizes();
    let Some(rungs) = sizes.rungs() else { return };
    let detail = format!("The sizes are {}.", words::all(rungs));
    if let Some(size) = setting.manual.filter(|size| !sizes.allows(*size)) {
        let finding =
            CHECK.code.at(Place::top(Field::Manual), format!("There is no size of {size} units."), &detail);
        found.push(finding.fix("Round it up", [Edit::Set(TOP, Value::ManualSize(sizes.at_least(size)))]));
    }
    for profile in setting.conditions() {
        let bounds = [profile.minimum, profile.maximum, profile.default];
        if let Some((field, size)) =
            Field::SIZES.into_iter().zip(bounds).find(|(_, size)| !sizes.allows(*size))
        {
            let round = profile.resizing(bounds.map(|size| sizes.at_least(size)));
            let headline = format!("The {} of {}, {size}, is not a size.", field.key(), profile.title());
            found.push(
                CHECK.code.at(profile.place(field), headline, &detail).fix("Round up to the ladder", round),
            );
        }
        for rule in profile.rules.iter().filter(|rule| rule.direction != Direction::None) {
            let sign = if rule.direction == Direction::Out { 1 } else { -1 };
            let result = |from| {
                action_result(rule.action, rule.value.clamp(0, 1 << 20), sign, from, sizes, Rounding::Up)
            };
            let mut moves = rungs
                .into_iter()
                .filter(|from| (profile.minimum..=profile.maximum).contains(from))
                .map(|from| (from, result(from)));
            if let Some((from, to)) =
                moves.find(|(_, to)| profile.minimum < *to && *to < profile.maximum && !sizes.allows(*to))
            {
                let headline = format!(
                    "From {from} units, going {} asks for {to}, which does not exist.",
                    rule.effect()
                );
                let by_rungs = [Value::Action(Action::NextSize), Value::Amount(1)]
                    .map(|value| profile.setting_rule(rule, value));
                found.push(
                    CHECK
                        .code
                        .at(profile.rule_place(rule, Field::Action), headline, &detail)
                        .fix("Move by one size", by_rungs),
                );
            }
        }
    }
}
