//! Each command, from its arguments to its output.

use serde_json::{Value, json};

use super::arguments::{self, Common, RunStyle, Style};
use super::policies::Input;
use super::{Output, printable, remark};
use crate::choice::Choice;
use crate::design::examples::Example;
use crate::design::{Design, Document, Edit, Format, Opened};
use crate::finding::{Finding, Severity};
use crate::review::{self, Review};
use crate::sim::Summary;
use crate::source::json::pretty;
use crate::time::{Span, Zone, rfc3339};
use crate::words;

pub fn output(style: Style, json: Value, lines: Vec<String>, failed: bool) -> Output {
    let text = if style == Style::Json { pretty(&json) } else { printable(&(lines.join("\n") + "\n")) };
    Output::text(text, failed)
}

/// As a line for people and as JSON.
fn report(input: &Input, opened: &Opened, finding: &Finding<Edit>) -> (String, Value) {
    let at = opened.position_of(&finding.place);
    let file = [at.map_or("", |at| &at.path), &opened.path, &input.name]
        .into_iter()
        .find(|path| !path.is_empty())
        .unwrap_or_default();
    let line = at.map(|at| at.line);
    let position = line.map_or(file.to_owned(), |line| format!("{file}:{line}"));
    let which = if input.settings.len() > 1 { format!("{}: ", opened.name) } else { String::new() };
    let (severity, message) = (finding.severity.wire(), finding.message());
    let fixes: Vec<&str> = finding.fixes.iter().map(|fix| fix.label.as_str()).collect();
    let help: String = fixes.iter().map(|fix| format!("\n    fix: {fix}")).collect();
    let path = opened.document.design.policy().path_of(&finding.place);
    let json = json!({ "code": finding.code, "severity": severity, "message": message, "path": path, "file": file, "line": line, "setting": opened.name, "fixes": fixes });
    (format!("{position}: {severity}[{}]: {which}{message}{help}", finding.code), json)
}

pub fn check(options: &arguments::Check, common: &Common) -> Result<Output, String> {
    let (mut reports, mut failed) = (Vec::new(), false);
    let mut total = Review::default();
    let inputs = options.policies.iter().map(|policy| common.open(policy)).collect::<Result<Vec<_>, _>>()?;
    for (index, input) in inputs.iter().enumerate() {
        for opened in &input.settings {
            let design = &opened.document.design;
            let outcome = opened.has_own_load.then(|| design.run().ok()).flatten();
            let mut review = Review::of(design, outcome.as_ref(), common.now());
            outcome.iter().for_each(|outcome| {
                review.add(design, review::disputed_assumptions(design, &outcome.workload, &outcome.summary))
            });
            let others =
                inputs.iter().enumerate().filter(|(other, _)| *other != index).flat_map(|(_, input)| {
                    input.settings.iter().map(|opened| (input.name.as_str(), &opened.document.design))
                });
            review.add(design, review::conflicts(design, others));
            for finding in
                review.findings.into_iter().filter(|it| !options.allow.iter().any(|code| code == it.code))
            {
                let denied = |code: &String| {
                    code == finding.code || (code == "warnings" && finding.severity == Severity::Warning)
                };
                failed |= finding.severity == Severity::Error || options.deny.iter().any(denied);
                reports.push(report(input, opened, &finding));
                total.findings.push(finding);
            }
        }
    }
    let (mut lines, findings): (Vec<String>, Vec<Value>) = reports.into_iter().unzip();
    lines.push(format!(
        "{}.",
        Severity::ALL
            .iter()
            .map(|it| words::count(total.count(*it), it.words()))
            .collect::<Vec<_>>()
            .join(", ")
    ));
    Ok(output(options.format, json!({ "findings": findings }), lines, failed))
}

pub fn schedule(options: &arguments::Schedule, common: &Common) -> Result<Output, String> {
    let timetable = common
        .open(&options.policy)?
        .only()?
        .document
        .design
        .policy()
        .timetable(Span::lasting(options.from, options.days))?;
    let clock = |at| options.zone.format(at, "%a %Y-%m-%d %H:%M");
    let mut lines = vec![format!("Times are in {}.", options.zone.name())];
    lines.extend(timetable.spans.iter().map(|it| {
        format!("{}  to  {}  {} ({})", clock(it.when.start), clock(it.when.end), it.name, it.effect)
    }));
    lines.extend(
        timetable.firings.iter().map(|it| format!("{}  {} runs ({})", clock(it.when), it.name, it.effect)),
    );
    let json = json!({
        "spans": timetable.spans.iter().map(|it| json!({ "start": rfc3339(it.when.start), "end": rfc3339(it.when.end), "name": it.name })).collect::<Value>(),
        "firings": timetable.firings.iter().map(|it| json!({ "time": rfc3339(it.when), "name": it.name })).collect::<Value>(),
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
    let design =
        options.load.applied_to(&common.open(&options.policy)?.only()?.document.design, common.now())?;
    let outcome = design.run()?;
    let review = Review::of(&design, Some(&outcome), common.now());
    let failed = review.verdicts.iter().any(|verdict| !verdict.passed);
    let explains_the_run = |it: &&Finding<Edit>| {
        it.severity == Severity::Error
            || ["metric-without-data", "load-saturated", "event-outside-run", "disabled"].contains(&it.code)
    };
    review
        .findings
        .iter()
        .filter(explains_the_run)
        .for_each(|it| remark(&format!("{}[{}]: {}", it.severity.wire(), it.code, it.message())));
    let style = match options.format {
        RunStyle::Csv => return Ok(Output::text(outcome.csv(), failed)),
        RunStyle::Markdown => return Ok(Output::text(review.markdown(&design, Some(&outcome)), failed)),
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
    lines.extend(
        review
            .verdicts
            .iter()
            .map(|it| format!("{}  {}: {}", if it.passed { "pass" } else { "FAIL" }, it.promise, it.found)),
    );
    let expectations: Value = review
        .verdicts
        .iter()
        .map(|it| json!({ "promise": it.promise, "passed": it.passed, "found": it.found }))
        .collect();
    Ok(output(
        style,
        json!({ "activities": activities, "summary": outcome.summary, "incidents": incidents, "scenarios": scenarios_json(&design, &scenarios), "expectations": expectations }),
        lines,
        failed,
    ))
}

pub fn export(options: &arguments::Export, common: &Common) -> Result<Output, String> {
    let keeps_sources = [Format::Patch.wire(), Format::Design.wire()].contains(&options.to.as_str());
    let input =
        if keeps_sources { common.open_to_edit(&options.policy)? } else { common.open(&options.policy)? };
    let format = Format::parse(&options.to).unwrap_or_else(|_| input.settings[0].document.arm_format());
    // The whole file comes back, so it does not matter which of its settings is meant.
    let chosen =
        if format == Format::OpenedFile { &input.settings[..] } else { std::slice::from_ref(input.only()?) };
    let mut failed = false;
    for opened in chosen {
        for error in Review::of(&opened.document.design, None, common.now())
            .findings
            .iter()
            .filter(|it| it.severity == Severity::Error)
        {
            remark(&report(&input, opened, error).0);
            failed = true;
        }
    }
    let document = &chosen[0].document;
    match document.export(format, None) {
        Ok(export) => {
            export.notes.iter().for_each(|note| remark(&format!("note: {note}")));
            Ok(Output { bytes: export.bytes(), failed })
        }
        Err(cause) if failed && document.formats().contains(&format) => {
            remark(&format!("Nothing was written. {cause}"));
            Ok(Output::text(String::new(), failed))
        }
        Err(cause) => Err(cause),
    }
}

pub fn link(options: &arguments::Link, common: &Common) -> Result<Output, String> {
    let design = common.open(&options.policy)?.only()?.document.design.clone();
    let link = format!(
        "{}{}",
        options.base.split('#').next().unwrap_or_default(),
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
    Ok(Output::text(pretty(&crate::benchmark::run(&|| start.elapsed().as_secs_f64() * 1000.0)?), false))
}
