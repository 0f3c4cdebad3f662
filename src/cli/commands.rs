//! Each command, from its arguments to its output.

use serde_json::{Value, json};

use super::arguments::{self, Common, RunStyle, Style};
use super::{Output, printable, remark};
use crate::choice::Choice;
use crate::design::examples::Example;
use crate::design::{Design, Document, Edit};
use crate::finding::{Finding, Severity};
use crate::report::review::{Readers, ReviewDocument};
use crate::review::Review;
use crate::sim::Summary;
use crate::source::json::pretty;
use crate::time::{Span, Zone, rfc3339};
use crate::words;

pub fn output(style: Style, json: Value, lines: Vec<String>, failed: bool) -> Output {
    let text = if style == Style::Json { pretty(&json) } else { printable(&(lines.join("\n") + "\n")) };
    Output::text(text, failed)
}

pub fn schedule(options: &arguments::Schedule, common: &Common) -> Result<Output, String> {
    let timetable = common
        .open_one(&options.policy)?
        .1
        .document
        .design
        .policy()
        .timetable(Span::lasting(options.from, options.days))?;
    let clock = |at| options.zone.format(at, "%a %Y-%m-%d %H:%M");
    let mut lines = vec![format!("Times are in {}.", options.zone.name())];
    lines.extend(timetable.spans.iter().map(|entry| {
        format!(
            "{}  to  {}  {} ({})",
            clock(entry.when.start),
            clock(entry.when.end),
            entry.name,
            entry.effect
        )
    }));
    lines.extend(
        timetable
            .firings
            .iter()
            .map(|entry| format!("{}  {} runs ({})", clock(entry.when), entry.name, entry.effect)),
    );
    let json = json!({
        "spans": timetable.spans.iter().map(|entry| json!({ "start": rfc3339(entry.when.start), "end": rfc3339(entry.when.end), "name": entry.name })).collect::<Value>(),
        "firings": timetable.firings.iter().map(|entry| json!({ "time": rfc3339(entry.when), "name": entry.name })).collect::<Value>(),
    });
    Ok(output(options.format, json, lines, false))
}

pub fn summary_line(design: &Design, summary: &Summary) -> String {
    let cost = design.assumptions.currency.amount(summary.cost);
    let (hours, actions) = (words::number(summary.unit_hours), words::count(summary.activities, "action"));
    format!("{cost}, {hours} unit-hours, {actions}, overloaded: {}", summary.overload_text())
}

/// Each with its name.
pub fn scenarios_json(design: &Design, summaries: &[Summary]) -> Value {
    let named = design.scenarios().into_iter().zip(summaries);
    named.map(|(scenario, summary)| json!({ "name": scenario.title(), "summary": summary })).collect()
}

pub fn simulate(options: &arguments::Simulate, common: &Common) -> Result<Output, String> {
    let document = common.open_one(&options.policy)?.1.document;
    let mut design = options.load.applied_to(&document.design, common.now())?;
    if let Some(baseline) = &options.baseline {
        design.pin_baseline(&common.open_one(baseline)?.1.document.design)?;
    }
    let outcome = design.run()?;
    let review = Review::of(&design, Some(&outcome), common.now());
    let failed = review.verdicts.iter().any(|verdict| !verdict.passed);
    let explains_the_run = |finding: &&Finding<Edit>| {
        finding.severity == Severity::Error
            || ["metric-without-data", "load-saturated", "event-outside-run", "disabled"]
                .contains(&finding.code)
    };
    review.findings.iter().filter(explains_the_run).for_each(|finding| {
        remark(&format!("{}[{}]: {}", finding.severity.wire(), finding.code, finding.message()))
    });
    let style = match options.format {
        RunStyle::Csv => return Ok(Output::text(outcome.csv(), failed)),
        RunStyle::Markdown | RunStyle::Html => {
            let readers = Readers {
                now: common.now(),
                zones: options.zone.clone(),
                base: options.page.base.clone(),
                environment: document.environment(),
            };
            let document = ReviewDocument::of(&design, Ok(outcome.into()), &readers);
            return Ok(Output::text(
                if options.format == RunStyle::Html { document.html() } else { document.markdown() },
                failed,
            ));
        }
        RunStyle::Json => Style::Json,
        RunStyle::Text => Style::Text,
    };
    let activities = outcome.trace.events.iter().enumerate().filter(|(_, event)| event.is_activity()).map(
        |(index, event)| {
            let (time, reason) = (rfc3339(outcome.time(event.at)), outcome.describe(index, &Zone::utc()).0);
            (
                format!("{time}  {:>3} → {:<3}  {reason}", event.from, event.to),
                json!({ "time": time, "from": event.from, "to": event.to, "reason": reason }),
            )
        },
    );
    let (mut lines, activities): (Vec<String>, Vec<Value>) = activities.unzip();
    let scenarios = design.scenario_summaries()?;
    let incidents = crate::history::incidents::incidents(&outcome);
    let time = |t| rfc3339(outcome.time(t));
    let worst = incidents.iter().take(5);
    lines.extend(worst.map(|incident| {
        format!(
            "Incident from {} to {}: {}",
            time(incident.minutes.start),
            time(incident.minutes.end),
            incident.message
        )
    }));
    let incidents: Value = incidents
        .iter()
        .map(|incident| {
            let minutes: Value = incident.causes.iter().map(|(cause, count)| (cause.wire(), *count)).collect();
            let (start, end) = (time(incident.minutes.start), time(incident.minutes.end));
            json!({ "start": start, "end": end, "cause": incident.causes[0].0, "message": incident.message, "minutes": minutes })
        })
        .collect();
    lines.push(summary_line(&design, &outcome.summary));
    lines.push(format!(
        "That is over {}. A month costs {}.",
        words::minutes(outcome.minutes() as i64),
        outcome.monthly_text()
    ));
    for (scenario, summary) in design.scenarios().iter().zip(&scenarios) {
        lines.push(format!("  {}: {}", scenario.title(), summary_line(&design, summary)));
    }
    lines.extend(review.verdicts.iter().map(|verdict| {
        format!("{}  {}: {}", if verdict.passed { "pass" } else { "FAIL" }, verdict.promise, verdict.found)
    }));
    let expectations: Value = review
        .verdicts
        .iter()
        .map(
            |verdict| json!({ "promise": verdict.promise, "passed": verdict.passed, "found": verdict.found }),
        )
        .collect();
    Ok(output(
        style,
        json!({ "activities": activities, "summary": outcome.summary, "incidents": incidents, "scenarios": scenarios_json(&design, &scenarios), "expectations": expectations }),
        lines,
        failed,
    ))
}

pub fn link(options: &arguments::Link, common: &Common) -> Result<Output, String> {
    let design = common.open_one(&options.policy)?.1.document.design;
    let link = format!(
        "{}{}",
        options.page.base.split('#').next().unwrap_or_default(),
        design.fragment(options.with_webhooks)
    );
    if design.has_secrets() && !options.with_webhooks {
        remark(
            "note: Webhooks are left out, since their addresses often hold secrets. --with-webhooks keeps them.",
        );
    }
    if link.len() > crate::design::link::LONGEST_SAFE {
        remark(
            "note: The link is long enough for chat and e-mail programs to cut it. Share `export --to design` instead.",
        );
    }
    Ok(Output::text(link + "\n", false))
}

pub fn example(example: Example, common: &Common) -> Output {
    Output::text(Document::from(example.design(common.now())).to_file(), false)
}

pub fn benchmark() -> Result<Output, String> {
    let start = std::time::Instant::now();
    let resident = || {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let kilobytes = status.split_once("VmRSS:")?.1.split_whitespace().next()?;
        Some(kilobytes.parse::<f64>().ok()? * 1024.0)
    };
    Ok(Output::text(
        pretty(&crate::benchmark::run(&|| start.elapsed().as_secs_f64() * 1000.0, &resident)?),
        false,
    ))
}

pub fn completions(shell: clap_complete::Shell) -> Output {
    let mut bytes = Vec::new();
    clap_complete::generate(
        shell,
        &mut <arguments::Arguments as clap::CommandFactory>::command(),
        "scalewright",
        &mut bytes,
    );
    Output { bytes, status: 0, is_styled: false }
}
