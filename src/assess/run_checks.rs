//! Findings that only a run can show.

use std::ops::Range;

use crate::design::{Design, Edit, Outcome};
use crate::edit::floors::{Floors, WeeklyFloor};
use crate::finding::{Code, Finding, Place, Severity, fields};
use crate::sim::{Direction, Event};
use crate::time::{DAY, Days, HOUR, Minute, TimeOfDay, Weekly, Zone};
use crate::words;
use crate::workload::Curve;

fields! {
/// What a finding on the run points at when no field of the policy is to blame.
Field { Schedule = "schedule", Load = "load" }
}

const STUCK_AT_MAXIMUM: Code = Code {
    name: "stuck-at-maximum",
    severity: Severity::Warning,
    explanation: "The load needs more than the maximum allows, so no threshold or step can prevent the overload.",
};

const OSCILLATES: Code = Code {
    name: "oscillates",
    severity: Severity::Warning,
    explanation: "At least three scale-ins, and a quarter of them all, are undone within half an hour. Widen the gap \
        between the thresholds, or make scale-in wait longer.",
};

const PREDICTABLE_PEAK: Code = Code {
    name: "predictable-peak",
    severity: Severity::Warning,
    explanation: "Overload starts at the same hour on at least three days, and on half of all days. Rules react only \
        after the load has come. A schedule can add capacity before it.",
};

const METRIC_WITHOUT_DATA: Code = Code {
    name: "metric-without-data",
    severity: Severity::Warning,
    explanation: "A rule watches a metric that the recording does not feed. The run treats it as missing data, which \
        holds back scale-in. Give it a column or a sample curve.",
};

const LOAD_SATURATED: Code = Code {
    name: "load-saturated",
    severity: Severity::Warning,
    explanation: "A recorded percentage is at 99.5 or more, so it cannot show how much more was asked for. Such a \
        minute counts as overloaded unless the run has more capacity than the recording had, and even then the real \
        need may be higher. Record traffic, such as requests or messages, to see it.",
};

const EVENT_OUTSIDE_RUN: Code = Code {
    name: "event-outside-run",
    severity: Severity::Warning,
    explanation: "A dated event of the load falls before or after the run, so it changes nothing. Move or lengthen the \
        run, or make the event a scenario, which goes to its date by itself.",
};

pub const CODES: &[&Code] = &[
    &STUCK_AT_MAXIMUM,
    &OSCILLATES,
    &PREDICTABLE_PEAK,
    &LOAD_SATURATED,
    &METRIC_WITHOUT_DATA,
    &EVENT_OUTSIDE_RUN,
    &crate::azure::checks::stale_window::CODE,
    &super::further_runs::ASSUMPTION_MATTERS,
];

/// A sample proves nothing, so it raises none about the policy.
pub fn all(design: &Design, outcome: &Outcome) -> Vec<Finding<Edit>> {
    if design.rests_on_sample() {
        return [without_data(design, outcome), events_outside(design)].concat();
    }
    let ceilings = outcome.ceilings();
    let ceiling_at = |t: usize| ceilings[..ceilings.partition_point(|(from, ..)| *from <= t)].last();
    let needed = |span: &Range<usize>| {
        let most = outcome
            .workload
            .demand
            .iter()
            .flat_map(|demand| &demand[span.clone()])
            .fold(0.0, |most: f32, units| most.max(*units));
        (most.ceil() as i64).min(crate::limits::SIZE)
    };
    let (mut capped, mut late) = (Vec::new(), Vec::new());
    for span in outcome.overloads() {
        match ceiling_at(span.start) {
            Some((_, maximum, place)) if needed(&span) > *maximum => {
                capped.push((span.len(), needed(&span), *maximum, place))
            }
            Some(_) => late.push((needed(&span), span)),
            None => {}
        }
    }
    let stuck = capped.iter().max_by_key(|(_, needed, ..)| *needed).map(|&(_, needed, maximum, place)| {
        let minutes = capped.iter().filter(|(.., other)| *other == place).map(|(minutes, ..)| minutes).sum();
        stuck_at_maximum(outcome, place, minutes, needed, maximum)
    });
    [stuck, oscillates(outcome), predictable_peak(design, outcome, &late), saturated(design, outcome)]
        .into_iter()
        .flatten()
        .chain(without_data(design, outcome))
        .chain(events_outside(design))
        .collect()
}

fn stuck_at_maximum(
    outcome: &Outcome,
    place: &Place,
    minutes: usize,
    needed: i64,
    maximum: i64,
) -> Finding<Edit> {
    let enough = outcome.usage.sizes.at_least(needed);
    let headline = format!(
        "The peak needs {}, and the maximum is {maximum}.",
        words::count(needed, outcome.policy.unit())
    );
    let detail =
        format!("No rule can cover it. Those peaks are overloaded for {}.", words::minutes(minutes as i64));
    let detail = if needed > outcome.usage.most {
        format!("{detail} {}", super::incidents::beyond_ceiling(outcome))
    } else {
        detail
    };
    let raise = outcome.policy.raising_maximum(place, maximum, enough);
    let possible = !raise.is_empty() && (needed..=outcome.usage.most.min(1000)).contains(&enough);
    STUCK_AT_MAXIMUM.at(place.clone(), headline, detail).fix_if(
        possible,
        format!("Raise it to {enough}"),
        raise,
    )
}

fn oscillates(outcome: &Outcome) -> Option<Finding<Edit>> {
    let activities: Vec<&Event> = outcome.trace.activities().collect();
    let soon = 30 + outcome.assumptions.delay();
    let undone: Vec<&Event> = activities
        .windows(2)
        .filter(|pair| {
            pair[0].direction == Direction::In
                && pair[1].direction == Direction::Out
                && pair[1].at - pair[0].at <= soon
        })
        .map(|pair| pair[0])
        .collect();
    let scale_ins = activities.iter().filter(|event| event.direction == Direction::In).count();
    let place =
        outcome.trigger_of(undone.first().filter(|_| undone.len() >= 3 && undone.len() * 4 >= scale_ins)?.by);
    let headline = format!(
        "{} of {} are undone within half an hour.",
        undone.len(),
        words::count(scale_ins, "scale-in")
    );
    Some(OSCILLATES.at(
        place,
        headline,
        format!("The first goes from {} to {} and straight back up.", undone[0].from, undone[0].to),
    ))
}

fn predictable_peak(
    design: &Design,
    outcome: &Outcome,
    overloads: &[(i64, Range<usize>)],
) -> Option<Finding<Edit>> {
    const LEAD: i64 = 30;
    let zone = Zone::or_utc(&design.load.zone);
    let starts: Vec<Minute> = overloads.iter().map(|(_, span)| zone.wall(outcome.time(span.start))).collect();
    let within_hour_of = |from: i64| {
        (0..starts.len()).filter(|at| (starts[*at] - from).rem_euclid(DAY) < HOUR).collect::<Vec<_>>()
    };
    let day_count = |group: &[usize]| group.chunk_by(|a, b| starts[*b] - starts[*a] < HOUR).count();
    let (from, group) = (0..DAY)
        .step_by(15)
        .map(|from| (from, within_hour_of(from)))
        .max_by_key(|(_, group)| day_count(group))?;
    let days = day_count(&group);
    if days < 3 || (days as i64) * 2 * DAY < outcome.minutes() as i64 {
        return None;
    }
    let size =
        outcome.usage.sizes.at_least(group.iter().map(|at| overloads[*at].0).max()?).min(outcome.usage.most);
    let lasts =
        group.iter().map(|at| (starts[*at] - from).rem_euclid(DAY) + overloads[*at].1.len() as i64).max()?;
    let on: Days =
        group.iter().map(|at| Days::day_at(starts[*at] - (starts[*at] - from).rem_euclid(DAY))).collect();
    let length = ((LEAD + lasts + 29) / 30 * 30 + 30).min(DAY - 30);
    let window =
        Weekly { days: on, start: TimeOfDay::from_minutes(from), length: Some(length as u16) }.shifted(-LEAD);
    let headline =
        format!("Overload starts around {} on {}.", TimeOfDay::from_minutes(from), words::count(days, "day"));
    let finding = PREDICTABLE_PEAK.at(
        Place::top(Field::Schedule),
        headline,
        "Rules react only after the load has come.",
    );
    let floors = Floors { zone, weekly: vec![WeeklyFloor { size, window }], dated: Vec::new() };
    let floor = design.policy().keeping(&floors, outcome.workload.span, outcome.time(0)).unwrap_or_default();
    Some(finding.fix_if(!floor.is_empty(), format!("Keep at least {size}, {window}"), floor))
}

fn saturated(design: &Design, outcome: &Outcome) -> Option<Finding<Edit>> {
    let longest = outcome.workload.pinned_spans().into_iter().rev().max_by_key(Range::len)?;
    let headline = format!(
        "The recording is pinned at 100% for {}.",
        words::count(outcome.summary.pinned_minutes, "minute")
    );
    let detail = format!(
        "The real need was higher than it can show, so the run understates it. The longest stretch starts on {}.",
        design.load.clock().moment(outcome.time(longest.start))
    );
    Some(LOAD_SATURATED.at(Place::top(Field::Load), headline, detail))
}

fn without_data(design: &Design, outcome: &Outcome) -> Vec<Finding<Edit>> {
    let guides = outcome.guides();
    let unfed = design.load.series.iter().filter(|series| {
        series.curve == Curve::Missing && guides.iter().any(|guide| guide.key.same(&series.key))
    });
    unfed
        .map(|series| {
            METRIC_WITHOUT_DATA.at(
                Place::top(Field::Load),
                format!("The load has no data for {}.", words::quoted(&series.key.metric)),
                "Its rules see missing data for the whole run.",
            )
        })
        .collect()
}

fn events_outside(design: &Design) -> Vec<Finding<Edit>> {
    let (run, clock) = (design.load.span(), design.load.clock());
    let is_a_scenario = |event: &crate::workload::Event| {
        design.scenarios().iter().any(|scenario| scenario.change == crate::workload::Change::Event(*event))
    };
    let outside = design
        .load
        .events
        .iter()
        .filter(|event| event.within(run, &clock).is_none() && !is_a_scenario(event));
    let finding = |event: &crate::workload::Event| {
        let detail = format!("It lasts from {} to {}.", clock.date(run.start), clock.date(run.end - 1));
        EVENT_OUTSIDE_RUN.at(
            Place::top(Field::Load),
            format!("The run does not reach the event {}.", event.words()),
            detail,
        )
    };
    outside.map(finding).collect()
}
