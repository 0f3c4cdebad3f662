//! Holds a run to the promises that its design carries.

use crate::design::{Expectation, Outcome};
use crate::time::{DAY, Zone};
use crate::words;

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// A promise that the run cannot test does not pass.
    pub passed: bool,
    pub promise: String,
    pub found: String,
}

pub fn judge(expectation: &Expectation, outcome: &Outcome) -> Verdict {
    let verdict = |passed, promise, found| Verdict { passed, promise, found };
    match *expectation {
        Expectation::Overload { most_minutes } => {
            let minutes = outcome.summary.overloaded_minutes.map(|minutes| minutes as i64);
            let bound = if outcome.summary.pinned_minutes > 0 { "at least " } else { "" };
            let found = minutes
                .map_or("unknown, since the load does not say how much it needs".to_owned(), |minutes| {
                    format!("{bound}{}", words::count(minutes, "minute"))
                });
            verdict(
                minutes.is_some_and(|it| it <= most_minutes),
                format!("At most {}", words::count(most_minutes, "overloaded minute")),
                found,
            )
        }
        Expectation::Cost { most } => verdict(
            outcome.summary.cost <= most,
            format!("Costs at most {}", words::money(most)),
            words::money(outcome.summary.cost),
        ),
        Expectation::Actions { most_a_day } => {
            let days: Vec<i64> =
                outcome.trace.activities().map(|event| outcome.time(event.at).div_euclid(DAY)).collect();
            let busiest = days.chunk_by(|a, b| a == b).map(<[i64]>::len).max().unwrap_or(0) as i64;
            verdict(
                busiest <= most_a_day,
                format!("At most {} a day", words::count(most_a_day, "action")),
                format!("{busiest} on the busiest UTC day"),
            )
        }
        Expectation::Size { at_least, units, window, ref zone } => {
            let (clock, run) = (Zone::find(zone), outcome.workload.span);
            let promise = format!(
                "At {} {}, {window} in {zone}",
                if at_least { "least" } else { "most" },
                words::count(units, outcome.policy.unit())
            );
            let spans = clock
                .iter()
                .flat_map(|clock| window.occurrences(clock, run))
                .filter_map(|(span, _)| span.overlap(run));
            let sizes = spans
                .flat_map(|span| span.start..span.end)
                .map(|at| (i64::from(outcome.trace.sizes[(at - run.start) as usize]), at));
            match sizes.min_by_key(|(size, _)| if at_least { *size } else { -size }) {
                Some((size, at)) => verdict(
                    if at_least { size >= units } else { size <= units },
                    promise,
                    format!("{size} on {}", Zone::or_utc(zone).moment(at)),
                ),
                None => verdict(false, promise, "the run does not reach that window".to_owned()),
            }
        }
    }
}
