//! Holds a run to the promises that its design carries.

use serde::{Deserialize, Serialize};

use crate::design::{Design, Expectation, Outcome, Promise};
use crate::time::{DAY, Zone};
use crate::words;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// A promise that the run cannot test does not pass.
    pub passed: bool,
    pub promise: String,
    pub found: String,
}

/// One for each expectation. `outcome` is the run on the load itself. A scenario that is named is run here.
pub fn verdicts(design: &Design, outcome: &Outcome) -> Vec<Verdict> {
    let verdict = |expectation: &Expectation| {
        let own = judge(&expectation.promise, outcome);
        let Some(id) = expectation.scenario else { return own };
        let Some(scenario) = design.scenario(id) else {
            return Verdict { passed: false, found: "its scenario has been removed".to_owned(), ..own };
        };
        let verdict = match design.in_scenario(&scenario).run() {
            Ok(outcome) => judge(&expectation.promise, &outcome),
            Err(cause) => Verdict { passed: false, found: cause, ..own },
        };
        Verdict {
            promise: format!("{}, in {}", verdict.promise, words::quoted(&scenario.title())),
            ..verdict
        }
    };
    design.expectations.iter().map(verdict).collect()
}

pub fn judge(promise: &Promise, outcome: &Outcome) -> Verdict {
    let money = |value| outcome.assumptions.currency.amount(value);
    let verdict = |passed, promise, found| Verdict { passed, promise, found };
    match *promise {
        Promise::Overload { most_minutes } => {
            let minutes = outcome.summary.overloaded_minutes.map(|minutes| minutes as i64);
            let bound = if outcome.summary.pinned_minutes > 0 { "at least " } else { "" };
            let found = minutes
                .map_or("unknown, since the load does not say how much it needs".to_owned(), |minutes| {
                    format!("{bound}{}", words::count(minutes, "minute"))
                });
            verdict(
                minutes.is_some_and(|minutes| minutes <= most_minutes),
                format!("At most {}", words::count(most_minutes, "overloaded minute")),
                found,
            )
        }
        Promise::Cost { most } => verdict(
            outcome.summary.cost <= most,
            format!("Costs at most {}", money(most)),
            money(outcome.summary.cost),
        ),
        Promise::MonthlyCost { most } => verdict(
            outcome.summary.monthly_cost <= most,
            format!("Costs at most {} a month", money(most)),
            money(outcome.summary.monthly_cost),
        ),
        Promise::Actions { most_a_day } => {
            let days: Vec<i64> =
                outcome.trace.activities().map(|event| outcome.time(event.at).div_euclid(DAY)).collect();
            let busiest = days.chunk_by(|a, b| a == b).map(<[i64]>::len).max().unwrap_or(0) as i64;
            verdict(
                busiest <= most_a_day,
                format!("At most {} a day", words::count(most_a_day, "action")),
                format!("{busiest} on the busiest UTC day"),
            )
        }
        Promise::Size { at_least, units, window, ref zone } => {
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
