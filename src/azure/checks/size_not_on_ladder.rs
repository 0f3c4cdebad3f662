use super::*;
use crate::azure::Action;
use crate::azure::scaler::action_result;
use crate::sim::Rounding;

pub const CHECK: Check<Setting> = Check {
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
            CHECK.code.at(Place::top("manual"), format!("There is no size of {size} units."), &detail);
        found
            .push(finding.fix("Round it up", move |it: &mut Setting| it.manual = Some(sizes.at_least(size))));
    }
    for profile in setting.conditions() {
        let bounds =
            [("minimum", profile.minimum), ("maximum", profile.maximum), ("default", profile.default)];
        if let Some((field, size)) = bounds.into_iter().find(|(_, size)| !sizes.allows(*size)) {
            let round = edit(profile, move |it| {
                [&mut it.minimum, &mut it.maximum, &mut it.default]
                    .into_iter()
                    .for_each(|size| *size = sizes.at_least(*size))
            });
            let headline = format!("The {field} of {}, {size}, is not a size.", profile.title());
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
                let by_rungs = edit_rule(profile, rule, |it| (it.action, it.value) = (Action::NextSize, 1));
                found.push(
                    CHECK
                        .code
                        .at(profile.rule_place(rule, "action"), headline, &detail)
                        .fix("Move by one size", by_rungs),
                );
            }
        }
    }
}
