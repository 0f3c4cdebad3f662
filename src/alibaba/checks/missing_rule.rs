use super::*;
use crate::alibaba::{RuleRef, Simple};

pub const CHECK: Check<Group> = Check {
    code: &Code {
        name: "missing-rule",
        severity: Severity::Error,
        explanation: "A task names a rule that is not in the design, or names none, so it can change nothing. It is a warning \
            when the rule is named by an ARI, since it may exist in the account: add the reply of `DescribeScalingRules`.",
    },
    yields_to: &[],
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
            Some(reference) => absent(alarm.id, "rules", &alarm.name, reference),
            None if alarm.rules.is_empty() => CHECK.code.at(
                Place::item(alarm.id, "rules"),
                format!("{} runs no rule.", quoted(&alarm.name)),
                "",
            ),
            None => continue,
        };
        let (id, out) = (alarm.id, group.direction_of(alarm) != Direction::In);
        found.push(finding.fix(
            if out { "Make it add 1" } else { "Make it remove 1" },
            move |group: &mut Group| {
                let simple = Simple { value: if out { 1 } else { -1 }, ..Simple::default() };
                let rule = RuleRef::Rule(
                    group.add_rule(if out { "add-one" } else { "remove-one" }, RuleKind::Simple(simple)),
                );
                let known: Vec<RuleRef> = group.rules.iter().map(|rule| RuleRef::Rule(rule.id)).collect();
                group.edit_alarm(id, |alarm| {
                    alarm.rules.retain(|rule| known.contains(rule));
                    alarm.rules.push(rule);
                });
            },
        ));
    }
    for task in &group.tasks {
        if let TaskAction::Run(rule) = &task.action
            && group.resolve(rule).is_none()
        {
            found.push(absent(task.id, "action", &task.name, rule));
        }
    }
}
