use super::*;
use crate::alibaba::Effective;

pub const CHECK: Check = Check {
    code: &Code {
        name: "grows-only-part-time",
        severity: Severity::Warning,
        explanation: "Outside the scale-out tasks' effective periods, a scale-in task still runs. The group can then shrink \
            and not grow back, however high the load goes.",
    },
    yields_to: &[],
    run,
};

fn run(group: &Group, context: &Context, found: &mut Findings) {
    if group.rules.iter().any(|rule| rule.tracking().is_some())
        || going(group, Direction::Out).any(|alarm| alarm.effective.is_always())
    {
        return;
    }
    let range = Span::lasting(context.now, WEEK + time::DAY);
    let covered = |direction| {
        let mut minutes = vec![false; range.minutes() as usize];
        for span in going(group, direction)
            .filter_map(|alarm| alarm.effective.parse().ok())
            .flat_map(|cron| cron.spans(range))
        {
            minutes[(span.start - range.start) as usize..(span.end - range.start) as usize].fill(true);
        }
        minutes
    };
    let exposed: Vec<bool> = covered(Direction::In)
        .iter()
        .zip(covered(Direction::Out))
        .map(|(shrinks, grows)| *shrinks && !grows)
        .collect();
    let (Some(out), Some(into)) = (
        going(group, Direction::Out).find(|alarm| alarm.effective.parse().is_ok()),
        going(group, Direction::In).next(),
    ) else {
        return;
    };
    let starts = (1..exposed.len()).find(|at| exposed[*at] && !exposed[at - 1]);
    let Some(start) = starts.or(exposed[0].then_some(0)) else { return };
    let end = (start..exposed.len()).find(|at| !exposed[*at]).unwrap_or(exposed.len());
    let zone = out.effective.zone();
    let clock = |at: usize| {
        zone.format(range.start + at as i64, if end - start < 1440 { "%H:%M" } else { "%-d %b %H:%M" })
    };
    let headline = format!("From {} to {} the group can shrink but not grow.", clock(start), clock(end));
    let detail = format!(
        "In {} time, {} is effective then, and {} is not.",
        zone.city(),
        quoted(&into.name),
        quoted(&out.name)
    );
    let always = set(out.id, Value::Effective(Effective::default()));
    found.push(
        CHECK
            .code
            .at(Place::item(out.id, Field::Effective), headline, detail)
            .fix(format!("Make {} always effective", out.name), always),
    );
}
