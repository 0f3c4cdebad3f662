use super::*;
use crate::alibaba::Repeat;
use crate::alibaba::cron::Cron;

pub const CHECK: Check = Check {
    code: &Code {
        name: "schedule-skips-months",
        severity: Severity::Warning,
        explanation: "A task on day 29, 30 or 31 does not run in a month that has no such day. For the end of every \
            month, let it run on the last day.",
    },
    yields_to: &["dead-rule", "out-of-range", "expired-schedule"],
    run,
};

fn run(group: &Group, _: &Context, found: &mut Findings) {
    for task in &group.tasks {
        let day = match &task.repeat {
            Repeat::Monthly { first, .. } => Some(*first).filter(|first| *first > 28),
            Repeat::Cron(text) => Cron::task(text).ok().and_then(|cron| cron.day_that_months_lack()),
            Repeat::Once | Repeat::Daily { .. } | Repeat::Weekly(_) | Repeat::LastOfMonth => None,
        };
        let Some(day) = day else { continue };
        let headline = format!("{} does not run in months that have no day {day}.", quoted(&task.name));
        let finding = CHECK.code.at(Place::item(task.id, Field::Repeat), headline, "");
        let on_last_day = set(task.id, Value::Repeat(Repeat::LastOfMonth));
        found.push(finding.fix_if(task.repeat.is_monthly(), "Run on the last day", on_last_day));
    }
}
