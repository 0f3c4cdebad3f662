use super::*;
use crate::alibaba::Repeat;
use crate::time::{DAY, HOUR};

pub const CHECK: Check = Check {
    code: &Code {
        name: "minimum-never-released",
        severity: Severity::Warning,
        explanation: "A scheduled task overwrites the group's minimum for good. Unless a later task lowers it again, \
            the extra instances run, and are billed, from then on.",
    },
    yields_to: &["expired-schedule", "disabled"],
    run,
};

/// How long the fix keeps the minimum raised.
const HOLD: i64 = 4 * HOUR;

fn minimum_of(task: &Task) -> Option<i64> {
    if let TaskAction::Set { minimum, .. } = task.action { minimum.filter(|_| task.enabled) } else { None }
}

fn run(group: &Group, context: &Context, found: &mut Findings) {
    for task in group.tasks.iter().filter(|_| !group.guesses(Field::Minimum)) {
        let Some(raised) = minimum_of(task).filter(|minimum| *minimum > group.minimum) else { continue };
        let runs = task.firings(Span::lasting(context.now, YEAR));
        // Two tasks that repeat until the same day may end between the last raise and its release.
        let Some(&late_run) = runs.iter().rev().nth(1).or(runs.first()) else { continue };
        let releases = |other: &Task| {
            minimum_of(other).is_some_and(|minimum| minimum < raised)
                && !other.firings(Span::lasting(late_run + 1, YEAR + 31 * DAY)).is_empty()
        };
        if group.tasks.iter().any(releases) {
            continue;
        }
        let headline =
            format!("{} raises the minimum to {raised}, and no later task lowers it.", quoted(&task.name));
        let detail = format!("The group never goes back to {}.", group.minimum);
        let release = New::Sequel { of: task.id, minutes: HOLD, action: group.releasing_from(raised) };
        let can_shift = matches!(task.repeat, Repeat::Once | Repeat::Daily { .. } | Repeat::Weekly(_));
        found.push(CHECK.code.at(Place::item(task.id, Field::Minimum), headline, detail).fix_if(
            can_shift && !group.guesses_bounds(),
            format!("Lower it to {} after 4 h", group.minimum),
            [Edit::Add(release)],
        ));
    }
}
