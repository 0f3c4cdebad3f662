use super::*;
use crate::alibaba::{Adjustment, Repeat};
use crate::time::HOUR;

pub const CHECK: Check = Check {
    code: &Code {
        name: "schedule-undone",
        severity: Severity::Warning,
        explanation: "Instances added ahead of a peak lower the metric, which sets off the scale-in task before the load \
            arrives. Raise the minimum instead, and lower it again with a second task.",
    },
    yields_to: &["expired-schedule", "disabled"],
    run,
};

/// How long the fix keeps the minimum raised.
const HOLD: i64 = 4 * HOUR;

fn run(group: &Group, context: &Context, found: &mut Findings) {
    let alarms = group.all_alarms(0.0);
    for task in &group.tasks {
        let size = match &task.action {
            TaskAction::Set { minimum, desired, .. } => {
                desired.filter(|size| minimum.is_none_or(|minimum| minimum < *size))
            }
            TaskAction::Run(rule) => group
                .resolve(rule)
                .and_then(Rule::simple)
                .filter(|simple| simple.adjustment != Adjustment::Percent)
                .map(|simple| simple.adjustment.apply(simple.value, None, group.minimum, true)),
        };
        let Some(size) = size.map(|size| size.min(group.maximum)).filter(|size| *size > group.minimum) else {
            continue;
        };
        let Some(&next) = task.firings(Span::lasting(context.now, YEAR)).first() else { continue };
        let acts_soon = |alarm: &&Alarm| {
            alarm.effective.parse().is_ok_and(|cron| !cron.spans(Span::lasting(next, HOUR)).is_empty())
        };
        let Some(into) = alarms
            .iter()
            .filter(|alarm| alarm.enabled && group.direction_of(alarm) == Direction::In)
            .find(acts_soon)
        else {
            continue;
        };
        let headline = format!(
            "{} can undo {} before the load arrives.",
            quoted(group.name_of(into.id)),
            quoted(&task.name)
        );
        let (id, detail) =
            (task.id, format!("Nothing keeps the size at {size} while the group is still idle."));
        let finding = CHECK.code.at(Place::item(id, Field::Action), headline, detail);
        let simple_clock = matches!(task.repeat, Repeat::Once | Repeat::Daily { .. } | Repeat::Weekly(_));
        let instead = [
            Edit::on(id, Value::Action(group.setting_minimum(size))),
            Edit::Add(New::Sequel { of: id, minutes: HOLD, action: group.releasing_from(size) }),
        ];
        found.push(finding.fix_if(
            simple_clock && !group.guesses_bounds(),
            format!("Raise the minimum to {size} for 4 h instead"),
            instead,
        ));
    }
}
