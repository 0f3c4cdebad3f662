//! The command `simulate`.

use serde_json::{Value, json};

use super::arguments::{Common, RunStyle, Simulate, Style};
use super::commands::output;
use super::{Output, remark};
use crate::assess::incidents::Incident;
use crate::assess::{Assessment, Tried};
use crate::choice::Choice;
use crate::design::Outcome;
use crate::finding::Severity;
use crate::report::review::{Readers, ReviewDocument};
use crate::time::{Zone, rfc3339};

const INCIDENTS_IN_TEXT: usize = 5;
/// Findings that explain what the run shows. `check` gives the others.
const EXPLAINING: [&str; 4] = ["metric-without-data", "load-saturated", "event-outside-run", "disabled"];

pub fn simulate(options: &Simulate, common: &Common) -> Result<Output, String> {
    let document = common.open_one(&options.policy)?.1.document;
    let mut design = options.load.applied_to(&document.design, common.now())?;
    if let Some(baseline) = &options.baseline {
        design.alternatives.truncate(crate::limits::ALTERNATIVES - 1);
        design
            .add_alternative("Baseline", &common.open_one(baseline)?.1.document.design)?
            .inspect(|own| remark(&format!("note: {own}")));
    }
    let outcome = design.run()?;
    let assessment = Assessment::of(&design, Ok(&outcome), common.now());
    for finding in &assessment.findings {
        if finding.severity == Severity::Error || EXPLAINING.contains(&finding.code) {
            remark(&format!("{}[{}]: {}", finding.severity.wire(), finding.code, finding.message()));
        }
    }
    let failed = assessment.falls_short();
    Ok(match options.format {
        RunStyle::Text => output(Style::Text, Value::Null, as_lines(&assessment, &outcome), failed),
        RunStyle::Json => output(Style::Json, as_json(&assessment, &outcome), Vec::new(), failed),
        RunStyle::Csv => {
            assessment.opening_lines().iter().for_each(|line| remark(line));
            Output::text(outcome.csv(), failed)
        }
        RunStyle::Markdown | RunStyle::Html => {
            let readers = Readers {
                now: common.now(),
                zones: options.zone.clone(),
                base: options.page.base.clone(),
                environment: document.environment(),
            };
            let review = ReviewDocument::of(&design, Ok(outcome.into()), &assessment, &readers);
            Output::text(
                if options.format == RunStyle::Html { review.html() } else { review.markdown() },
                failed,
            )
        }
    })
}

/// Each with its time, its sizes and its reason.
fn activities(outcome: &Outcome) -> impl Iterator<Item = (String, i64, i64, String)> {
    let events = outcome.trace.events.iter().enumerate().filter(|(_, event)| event.is_activity());
    events.map(|(index, event)| {
        (rfc3339(outcome.time(event.at)), event.from, event.to, outcome.describe(index, &Zone::utc()).0)
    })
}

fn ends(incident: &Incident, outcome: &Outcome) -> [String; 2] {
    [incident.minutes.start, incident.minutes.end].map(|t| rfc3339(outcome.time(t)))
}

fn as_lines(assessment: &Assessment, outcome: &Outcome) -> Vec<String> {
    let mut lines = assessment.opening_lines();
    lines.extend(
        activities(outcome).map(|(time, from, to, reason)| format!("{time}  {from:>3} → {to:<3}  {reason}")),
    );
    let incidents = assessment.incidents.iter().filter(|_| !assessment.rests_on_sample());
    lines.extend(incidents.take(INCIDENTS_IN_TEXT).map(|incident| {
        let [start, end] = ends(incident, outcome);
        format!("Incident from {start} to {end}: {}", incident.message)
    }));
    lines.extend(assessment.result_lines());
    lines
}

fn as_json(assessment: &Assessment, outcome: &Outcome) -> Value {
    let incident = |incident: &Incident| {
        let minutes: Value = incident.causes.iter().map(|(cause, count)| (cause.wire(), *count)).collect();
        let [start, end] = ends(incident, outcome);
        json!({ "start": start, "end": end, "cause": incident.causes[0].0, "message": incident.message, "minutes": minutes })
    };
    assessment.added_to(json!({
        "activities": activities(outcome).map(|(time, from, to, reason)| json!({ "time": time, "from": from, "to": to, "reason": reason })).collect::<Value>(),
        "summary": outcome.summary,
        "incidents": assessment.incidents.iter().map(incident).collect::<Value>(),
        "scenarios": Tried::all_json(&assessment.scenarios),
    }))
}
