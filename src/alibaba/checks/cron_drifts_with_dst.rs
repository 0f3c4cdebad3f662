use super::*;
use crate::alibaba::{Asked, Effective, Repeat};
use crate::time::{Minute, Weekly};

pub const CHECK: Check = Check {
    code: &Code {
        name: "cron-drifts-with-dst",
        severity: Severity::Warning,
        explanation: "Alibaba's schedules keep a fixed offset from UTC. Where the clocks change, a schedule that is right in \
            winter is an hour off in summer. Widen a period to cover both, or end a task at the change and add another.",
    },
    yields_to: &[],
    run,
};

/// The first stretch of `range` in which the zone is not at `offset`, and by how many minutes it is ahead.
fn drift(zone: &Zone, offset: i64, range: Span) -> Option<(Span, i64)> {
    let mut edges = [range.start].into_iter().chain(zone.changes(range).into_iter().map(|(at, _)| at));
    let start = edges.find(|at| zone.offset_at(*at) != offset)?;
    Some((Span::new(start, edges.next().unwrap_or(range.end)), zone.offset_at(start) - offset))
}

fn finding(place: Place, name: &str, zone: &Zone, (span, ahead): (Span, i64)) -> Finding<Edit> {
    let off = format!("{} {}", words::minutes(ahead.abs()), if ahead > 0 { "late" } else { "early" });
    let headline = format!(
        "{} runs {off} in {} from {} to {}.",
        quoted(name),
        zone.city(),
        zone.date(span.start),
        zone.date(span.end)
    );
    CHECK.code.at(place, headline, "Its schedule keeps a fixed offset, and the local clocks change.")
}

fn run(group: &Group, context: &Context, found: &mut Findings) {
    for (alarm, asked) in
        group.alarms.iter().filter_map(|alarm| Some((alarm, alarm.effective.asked.as_ref()?)))
    {
        let zone = Zone::or_utc(&asked.zone);
        let Some((span, ahead)) = drift(&zone, asked.offset, Span::lasting(context.now, YEAR)) else {
            continue;
        };
        let in_utc = asked.window.shifted(-asked.offset - ahead.max(0));
        let length = in_utc.length.map(|length| length.saturating_add(ahead.unsigned_abs() as u16).min(1440));
        let both = Effective::from_asked(Asked::new(Weekly { length, ..in_utc }, "UTC", 0));
        let finding = finding(Place::item(alarm.id, Field::Effective), &alarm.name, &zone, (span, ahead));
        found.push(finding.fix("Widen it to cover both", set(alarm.id, Value::Effective(both))));
    }
    for task in group.tasks.iter().filter(|task| !matches!(task.repeat, Repeat::Once | Repeat::Cron(_))) {
        let (zone, start) = (Zone::or_utc(&task.zone), task.launch_minute().max(context.now));
        let life = Span::new(start, task.until.map_or(start + YEAR, time::minute_of).min(start + YEAR));
        let Some((span, ahead)) = drift(&zone, task.offset(), life).filter(|(span, _)| span.minutes() > 0)
        else {
            continue;
        };
        let change: Minute = span.start;
        let finding = finding(Place::item(task.id, Field::Zone), &task.name, &zone, (span, ahead));
        let end_it = set(task.id, Value::Until(Some(time::digits_of(change - 1))));
        found.push(finding.fix_if(
            change > start + 1,
            format!("End it on {}, to renew then", zone.date(change)),
            end_it,
        ));
    }
}
