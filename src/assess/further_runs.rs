//! Findings that need the design to be run again, and so are kept apart from the checks that follow every edit.

use std::sync::Arc;

use crate::azure::checks::stale_window;
use crate::choice::Choice;
use crate::design::{Design, Edit, Outcome};
use crate::finding::{Code, Finding, Place, Severity};
use crate::sim::Summary;
use crate::words;
use crate::workload::Workload;

pub const ASSUMPTION_MATTERS: Code = Code {
    name: "assumption-matters",
    severity: Severity::Note,
    explanation: "The vendor's sources disagree or are silent on a behaviour, and the other reading changes this run's \
        overload, or its cost by at least 1% and one unit-hour. Make sure that the policy is acceptable under both.",
};

/// A difference in unit-hours must reach both to be worth a finding.
const NOTABLE_SHARE: f64 = 0.01;
const NOTABLE_AMOUNT: f64 = 1.0;

/// A sample proves nothing, so it raises none.
pub fn all(design: &Design, outcome: &Outcome) -> Vec<Finding<Edit>> {
    if design.rests_on_sample() {
        return Vec::new();
    }
    let (workload, was) = (&outcome.workload, &outcome.summary);
    [stale_windows(design, workload, was), disputed_assumptions(design, workload, was)].concat()
}

pub(super) fn stale_windows(design: &Design, workload: &Arc<Workload>, was: &Summary) -> Vec<Finding<Edit>> {
    let now = workload.span.start;
    let suspects =
        design.policy().azure().map(|setting| stale_window::suspects(setting, &design.context(now)));
    let proved = |suspect: Finding<Edit>| {
        let then = design.edited(&suspect.fixes.first()?.edits, now).ok()?.run_on(workload).ok()?.summary;
        let saved = was.unit_hours - then.unit_hours;
        // A plain replay cannot tell overload, so it proves nothing.
        let is_safe = then.overloaded_minutes? <= was.overloaded_minutes?;
        let detail =
            format!("{} In this run that wastes {} unit-hours.", suspect.detail, words::number(saved));
        (is_safe && saved > 0.0 && saved >= was.unit_hours * NOTABLE_SHARE)
            .then_some(Finding { detail, ..suspect })
    };
    suspects.into_iter().flatten().map(Finding::widened).filter_map(proved).collect()
}

fn disputed_assumptions(design: &Design, workload: &Arc<Workload>, was: &Summary) -> Vec<Finding<Edit>> {
    let matters = |which: &crate::sim::Assumption| {
        let mut others =
            which.readings().into_iter().filter(|(value, _)| *value != design.assumptions.get(*which));
        others.find_map(|(value, reading)| {
            let mut other = design.clone();
            other.assumptions.set(*which, value).ok()?;
            let then = other.run_on(workload).ok()?.summary;
            let costs_otherwise = (then.unit_hours - was.unit_hours).abs()
                >= (was.unit_hours * NOTABLE_SHARE).max(NOTABLE_AMOUNT);
            if !costs_otherwise && then.overloaded_minutes == was.overloaded_minutes {
                return None;
            }
            let overload =
                then.overloaded_minutes.zip(was.overloaded_minutes).filter(|(then, was)| then != was).map(
                    |(then, was)| {
                        format!(
                            ", with {} overloaded minutes instead of {}",
                            words::number(then as f64),
                            words::number(was as f64)
                        )
                    },
                );
            let detail = format!(
                "{}: if that is “{reading}”, the run costs {} instead of {}{}.",
                which.words(),
                design.tariff().words(then.unit_hours),
                design.tariff().words(was.unit_hours),
                overload.unwrap_or_default()
            );
            Some(ASSUMPTION_MATTERS.at(
                Place::top(*which),
                format!("This result depends on the assumption {}.", which.wire()),
                detail,
            ))
        })
    };
    design.policy().assumptions().iter().filter_map(matters).collect()
}
