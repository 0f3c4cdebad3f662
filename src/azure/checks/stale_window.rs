use super::*;
use crate::azure::Action;
use crate::azure::scaler::action_result;
use crate::sim::{Aggregation, Rounding};

/// Only a run can show harm, so this is no [`Check`].
pub const CODE: Code = Code {
    name: "stale-window",
    severity: Severity::Warning,
    explanation: "A scale action does not reset a rule's window. If the cooldown is shorter than the window plus the \
        metric's lag and the time a resize takes, the rule fires again on load that the last action already answered. \
        It is reported only where a longer cooldown makes the run cheaper, and no more overloaded.",
};

/// The conditions in which that can happen, each with the fix that is to be tried.
pub fn suspects(setting: &Setting, context: &Context) -> Findings {
    let mut found = Findings::new();
    let sizes = setting.target.sizes();
    let late = (context.metric_lag + context.resize_delay) * 60;
    let needed = move |rule: &Rule| {
        late + if rule.aggregation == Aggregation::Last { rule.grain } else { rule.window }
    };
    for profile in ranged(setting) {
        let first_step = |rule: &Rule| {
            action_result(
                rule.action,
                rule.value.clamp(0, 1 << 20),
                1,
                profile.minimum.clamp(0, 1 << 20),
                sizes,
                Rounding::Up,
            )
        };
        let can_repeat =
            |rule: &Rule| rule.action != Action::ExactCount && first_step(rule) < profile.maximum;
        let stale: Vec<&Rule> = profile
            .rules_going(Direction::Out)
            .filter(|rule| can_repeat(rule) && rule.cooldown < needed(rule))
            .collect();
        let Some(rule) = stale.first() else { continue };
        let headline = format!("Scale-out on {} can fire twice on one peak.", setting.trigger(rule));
        let detail = format!(
            "Its cooldown is {}, but its window takes {} to show the new capacity alone.",
            words::duration(rule.cooldown),
            words::duration(needed(rule))
        );
        let enough = move |rule: &Rule| ((needed(rule) + 299) / 300 * 300).min(7 * 86_400);
        let lengthen = stale.iter().map(|rule| profile.setting_rule(rule, Value::Cooldown(enough(rule))));
        let finding = CODE.at(profile.rule_place(rule, Field::Cooldown), headline, detail);
        found.push(finding.fix(format!("Cool down for {}", words::duration(enough(rule))), lengthen));
    }
    found
}
