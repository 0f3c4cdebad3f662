use super::{Check, Findings, rules};
use crate::azure::{Field, Setting, Value};
use crate::finding::{Code, Context, Severity};
use crate::numbers;
use crate::sim::Direction;

pub const CHECK: Check = Check {
    code: &Code {
        name: "threshold-is-fraction",
        severity: Severity::Warning,
        explanation: "A percentage runs from 0 to 100, so a scale-out threshold of 0.7 means 0.7%. Even an idle resource is above \
            that, and the rule takes it to its maximum.",
    },
    yields_to: &[],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for (profile, rule) in rules(setting).filter(|(_, rule)| rule.is_plain() && !rule.divided) {
        let is_upward = rule.direction == Direction::Out && rule.operator.side() == Direction::Out;
        if !is_upward
            || !setting.watched_by(rule).nature.is_percent()
            || rule.threshold <= 0.0
            || rule.threshold >= 1.0
        {
            continue;
        }
        let percent = numbers::tidy(rule.threshold * 100.0);
        let headline = format!("The rule on {} is always true.", setting.trigger(rule));
        let finding = CHECK.code.at(
            profile.rule_place(rule, Field::Threshold),
            headline,
            "The metric runs from 0 to 100.",
        );
        found.push(
            finding.fix(format!("Use {percent}%"), [profile.setting_rule(rule, Value::Threshold(percent))]),
        );
    }
}
