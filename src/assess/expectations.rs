//! Holds a run to the promises that its design carries.

use serde::{Deserialize, Serialize};

use super::{Caveat, Verdict, caveats};
use crate::design::{Design, Expectation, Outcome, Promise};
use crate::time::{DAY, Weekly, Zone};
use crate::words;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub status: Verdict,
    pub promise: String,
    pub found: String,
    /// What went wrong, as a headline. It is of use only if the promise fails.
    pub failure: String,
}

impl Judgement {
    pub fn passed(&self) -> bool {
        self.status == Verdict::Pass
    }
}

/// What a run shows about one promise.
struct Evidence {
    holds: bool,
    found: String,
    failure: String,
}

/// `run` is that of the expectation's scenario, or says why there is none.
pub fn judge(design: &Design, expectation: &Expectation, run: Result<&Outcome, &str>) -> Judgement {
    let scenario = expectation.scenario.and_then(|id| design.scenario(id));
    let place =
        scenario.map_or(String::new(), |scenario| format!(", in {}", words::quoted(&scenario.title())));
    let promise = format!("{}{place}", design.promise_in_words(&expectation.promise));
    let (outcome, evidence) =
        match run.and_then(|outcome| Ok((outcome, evidence(&expectation.promise, outcome)?))) {
            Ok(shown) => shown,
            Err(cause) => {
                return Judgement {
                    status: Verdict::Untested,
                    promise,
                    found: cause.to_owned(),
                    failure: String::new(),
                };
            }
        };
    let caveats = caveats(design, &outcome.summary);
    let doubt = caveats.iter().find_map(|caveat| caveat.voids(&expectation.promise));
    let (status, found) = match doubt {
        // What is seen to fail, fails. A sample shows nothing.
        _ if !evidence.holds && !caveats.iter().any(Caveat::is_sample) => (Verdict::Fail, evidence.found),
        Some(doubt) => (Verdict::Untested, format!("{}, but {doubt}", evidence.found)),
        None => (Verdict::Pass, evidence.found),
    };
    Judgement { status, promise, found, failure: format!("{}{place}", evidence.failure) }
}

impl Design {
    pub fn promise_in_words(&self, promise: &Promise) -> String {
        let money = |value| self.assumptions.currency.amount(value);
        match *promise {
            Promise::Size { at_least: true, units, window, .. } if window == Weekly::ALWAYS => {
                format!("Always at least {}", words::count(units, self.policy().unit()))
            }
            Promise::Overload { most_minutes } => {
                format!("At most {}", words::count(most_minutes, "overloaded minute"))
            }
            Promise::Wait { most_minutes } => format!("No message waits over {}", words::wait(most_minutes)),
            Promise::Cost { most } => format!("Costs at most {}", money(most)),
            Promise::MonthlyCost { most } => format!("Costs at most {} a month", money(most)),
            Promise::Actions { most_a_day } => {
                format!("At most {} a day", words::count(most_a_day, "action"))
            }
            Promise::Size { at_least, units, window, ref zone } => {
                let side = if at_least { "least" } else { "most" };
                format!("At {side} {}, {window} in {zone}", words::count(units, self.policy().unit()))
            }
        }
    }
}

/// The error says why the run cannot tell.
fn evidence(promise: &Promise, outcome: &Outcome) -> Result<Evidence, &'static str> {
    let (summary, money) = (&outcome.summary, |value| outcome.assumptions.currency.amount(value));
    let length = words::minutes(summary.minutes as i64);
    Ok(match *promise {
        Promise::Overload { most_minutes } => {
            let minutes =
                summary.overloaded_minutes.ok_or("unknown, since the load does not say how much it needs")?
                    as i64;
            let bound = if summary.pinned_minutes > 0 { "at least " } else { "" };
            Evidence {
                holds: minutes <= most_minutes,
                found: format!("{bound}{}", words::count(minutes, "minute")),
                failure: format!("Overloaded for {} in {length}", summary.overload_text()),
            }
        }
        Promise::Wait { most_minutes } => {
            let wait =
                summary.longest_wait_minutes.ok_or("unknown, since the traffic is not that of a queue")?;
            Evidence {
                holds: wait <= most_minutes,
                found: words::wait(wait),
                failure: format!("Messages wait up to {}", words::wait(wait)),
            }
        }
        Promise::Cost { most } => {
            let cost = summary.cost.ok_or("unknown, since no price is known")?;
            Evidence {
                holds: cost <= most,
                found: money(cost),
                failure: format!("Costs {} in {length}", money(cost)),
            }
        }
        Promise::MonthlyCost { most } => {
            let cost = summary.monthly_cost.ok_or("unknown, since no price is known")?;
            Evidence {
                holds: cost <= most,
                found: money(cost),
                failure: format!("Costs {} a month", money(cost)),
            }
        }
        Promise::Actions { most_a_day } => {
            let days: Vec<i64> =
                outcome.trace.activities().map(|event| outcome.time(event.at).div_euclid(DAY)).collect();
            let busiest = days.chunk_by(|a, b| a == b).map(<[i64]>::len).max().unwrap_or(0) as i64;
            Evidence {
                holds: busiest <= most_a_day,
                found: format!("{busiest} on the busiest UTC day"),
                failure: format!("Scales {busiest} times in a day"),
            }
        }
        Promise::Size { at_least, units, window, ref zone } => {
            size_within(outcome, at_least, units, window, zone)?
        }
    })
}

fn size_within(
    outcome: &Outcome,
    at_least: bool,
    units: i64,
    window: Weekly,
    zone: &str,
) -> Result<Evidence, &'static str> {
    let (clock, run) = (Zone::find(zone).ok_or("its time zone is not known")?, outcome.workload.span);
    let spans = window.occurrences(&clock, run).into_iter().filter_map(|(span, _)| span.overlap(run));
    let sizes = spans
        .flat_map(|span| span.start..span.end)
        .map(|at| (i64::from(outcome.trace.sizes[(at - run.start) as usize]), at));
    let (size, at) = sizes
        .min_by_key(|(size, _)| if at_least { *size } else { -size })
        .ok_or("the run does not reach that window")?;
    Ok(Evidence {
        holds: if at_least { size >= units } else { size <= units },
        found: format!("{size} on {}", clock.moment(at)),
        failure: format!("Runs {} on {}", words::count(size, outcome.policy.unit()), clock.moment(at)),
    })
}
