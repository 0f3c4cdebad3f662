use super::{Check, Findings, set};
use crate::alibaba::{Field, Group, Task, TaskAction, Value};
use crate::finding::{Code, Context, Place, Severity};
use crate::words::quoted;

pub const CHECK: Check = Check {
    code: &Code {
        name: "old-bound-restored",
        severity: Severity::Warning,
        explanation: "A scheduled task overwrites the group's bounds for good. The task that ends a campaign or a cap still has a \
            lower bound than the group has now, so the group's own is lost once that task has run.",
    },
    yields_to: &["expired-schedule", "disabled"],
    run,
};

fn run(group: &Group, _: &Context, found: &mut Findings) {
    if group.guesses_bounds() {
        return;
    }
    let bounds = |task: &Task| match task.action {
        TaskAction::Set { minimum, maximum, .. } if task.enabled => (minimum, maximum),
        _ => (None, None),
    };
    let minimums: Vec<(&Task, i64)> =
        group.tasks.iter().filter_map(|task| Some((task, bounds(task).0?))).collect();
    let maximums: Vec<(&Task, i64)> =
        group.tasks.iter().filter_map(|task| Some((task, bounds(task).1?))).collect();
    // A campaign ends by lowering the minimum again, and a cap by raising the maximum again.
    let ends = [
        (minimums.iter().min_by_key(|(_, size)| *size), &minimums, group.minimum, Field::Minimum, "minimum"),
        (maximums.iter().max_by_key(|(_, size)| *size), &maximums, group.maximum, Field::Maximum, "maximum"),
    ];
    for (end, all, own, field, name) in ends {
        let Some((task, size)) = end.filter(|(_, size)| *size < own && all.len() > 1) else { continue };
        // A cap lowers the minimum with the maximum, and means to.
        let is_meant = all.iter().any(|(_, other)| *other == own)
            || (field == Field::Minimum && bounds(task).1.is_some_and(|cap| cap < group.maximum));
        if is_meant {
            continue;
        }
        let headline =
            format!("{} leaves the {name} at {size}, and the group's is {own}.", quoted(&task.name));
        let value = if field == Field::Minimum {
            Value::TaskMinimum(Some(own))
        } else {
            Value::TaskMaximum(Some(own))
        };
        let finding =
            CHECK.code.at(Place::item(task.id, field), headline, format!("No task ever puts {own} back."));
        found.push(finding.fix(format!("Put back {own}"), set(task.id, value)));
    }
}
