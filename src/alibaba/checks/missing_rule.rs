use super::*;
use crate::alibaba::RuleRef;

pub const CHECK: Check = Check {
    code: &Code {
        name: "missing-rule",
        severity: Severity::Error,
        explanation: "A task names a rule that is not in the design, or names none, so it can change nothing. It is a warning \
            when the rule is named by an ARI, since it may exist in the account: add the reply of `DescribeScalingRules`.",
    },
    yields_to: &["rule-of-other-group"],
    run,
};

fn run(group: &Group, _: &Context, found: &mut Findings) {
    let absent = |id, field, name: &str, reference: &RuleRef| {
        let rule = if let RuleRef::Absent(rule) = reference { rule.as_str() } else { "" };
        let finding = CHECK.code.at(
            Place::item(id, field),
            format!("{} runs a rule that is not here.", quoted(name)),
            format!("It names {}.", quoted(rule)),
        );
        if rule.starts_with("ari:") { finding.graded(Severity::Warning) } else { finding }
    };
    for alarm in &group.alarms {
        let finding = match alarm.rules.iter().find(|rule| group.resolve(rule).is_none()) {
            Some(reference) => absent(alarm.id, Field::Rules, &alarm.name, reference),
            None if alarm.rules.is_empty() => CHECK.code.at(
                Place::item(alarm.id, Field::Rules),
                format!("{} runs no rule.", quoted(&alarm.name)),
                "",
            ),
            None => continue,
        };
        let label =
            if group.direction_of(alarm) == Direction::In { "Make it remove 1" } else { "Make it add 1" };
        found.push(finding.fix(label, [Edit::Add(New::MissingRule { alarm: alarm.id })]));
    }
    for task in &group.tasks {
        if let TaskAction::Run(rule) = &task.action
            && group.resolve(rule).is_none()
        {
            found.push(absent(task.id, Field::Action, &task.name, rule));
        }
    }
}
