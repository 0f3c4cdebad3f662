//! The command `tune`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::arguments::{self, Common, Style};
use super::commands::output;
use super::disk::Destination;
use super::{Output, remark};
use crate::assess::Assessment;
use crate::choice::Choice;
use crate::design::{Design, Document};
use crate::search::{self, Explained, Pick, Point, Report, Request};
use crate::time::WEEK;
use crate::words;

pub fn tune(options: &arguments::Tune, common: &Common) -> Result<Output, String> {
    let destination = options.out.as_deref().map(Destination::at).transpose()?;
    let (input, opened) = common.open_one(&options.policy)?;
    let document = opened.document;
    let mut design = options.load.applied_to(&document.design, common.now())?;
    lock(&mut design, &options.lock)?;
    let assessment = Assessment::of(&design, Ok(&design.run()?), common.now());
    if design.load.span().minutes() < WEEK {
        remark("warning: A policy that is tuned on less than a week has not met every kind of day.");
    }
    let request =
        Request { goal: options.goal, may_lower: options.allow_lower, ..Request::usual(common.now()) };
    let report = super::with_progress("Searching", |progress| search::tune(&design, request, progress))?;
    let tuned =
        Document { design: design.edited(&report.pick(options.pick).edits, request.now)?, ..document };
    if let Some(destination) = &destination {
        super::save_design(destination, &tuned, &input.files, options.keep_files)?;
    }
    let json = if options.format == Style::Json {
        assessment.added_to(as_json(&design, &report, options.pick, request)?)
    } else {
        Value::Null
    };
    Ok(output(
        options.format,
        json,
        [assessment.opening_lines(), as_lines(&design, &report, options.pick)].concat(),
        false,
    ))
}

fn lock(design: &mut Design, fields: &[String]) -> Result<(), String> {
    let places: Vec<_> = design.policy().knobs().into_iter().map(|knob| knob.place).collect();
    let known: BTreeSet<&str> = places.iter().map(|place| place.field.as_str()).collect();
    if fields.iter().any(|field| !known.contains(field.as_str())) {
        return Err(format!("--lock takes {} for this policy.", words::either(known)));
    }
    design.locks.extend(
        places.iter().filter(|place| fields.iter().any(|field| field == place.field.as_str())).cloned(),
    );
    Ok(())
}

fn as_lines(design: &Design, report: &Report, chosen: Pick) -> Vec<String> {
    let (mut lines, tariff) = (Vec::new(), design.tariff());
    let change_line = |change: &Explained| {
        format!("    {}: {} → {}. {}.", change.what, change.before, change.after, change.effect.words(tariff))
    };
    let picks = report.distinct_picks().into_iter().map(|(pick, names)| {
        let mark = if report.pick(pick).edits == report.pick(chosen).edits { " (recommended)" } else { "" };
        (format!("{names}{mark}"), report.pick(pick))
    });
    for (title, point) in [("Current".to_owned(), &report.current)].into_iter().chain(picks) {
        lines.push(format!("{title}: {} a month", point.whole.monthly_text(design.tariff())));
        let risks = point.risks.iter().map(|risk| risk.words(tariff));
        let remarks = [point.merit.clone()].into_iter().chain(risks).chain(point.obstacle.clone());
        lines.extend(remarks.filter(|remark| !remark.is_empty()).map(|remark| format!("  {remark}")));
        lines.push(format!(
            "  {}: {}",
            if design.rests_on_sample() { "The sample" } else { "Your load" },
            point.whole.line(design.tariff())
        ));
        lines.push(format!("  Its unseen days: {}", point.unseen.line(design.tariff())));
        for (scenario, summary) in design.scenarios().iter().zip(&point.scenarios) {
            lines.push(format!("  {}: overloaded {}", scenario.title(), summary.overload_text()));
        }
        if !point.changes.is_empty() {
            lines.push("  Each change, against this same pick without it:".to_owned());
        }
        lines.extend(point.changes.iter().map(change_line));
    }
    for proposal in &report.proposals {
        lines.push("Also worth a look:".to_owned());
        lines.extend(proposal.changes.iter().map(change_line));
        lines.extend(proposal.risks.iter().map(|risk| format!("  {}", risk.words(tariff))));
    }
    lines.push("Front:".to_owned());
    lines.extend(report.front.iter().map(|point| format!("  {}", point.whole.line(design.tariff()))));
    lines
}

fn as_json(design: &Design, report: &Report, chosen: Pick, request: Request) -> Result<Value, String> {
    let scored = |point: &Point| {
        let mut summary = json!(point.whole);
        summary["unseen"] = json!(point.unseen);
        summary["scenarios"] = design
            .scenarios()
            .iter()
            .zip(&point.scenarios)
            .map(|(scenario, summary)| json!({ "name": scenario.title(), "summary": summary }))
            .collect();
        let change = |change: &Explained| json!({ "field": change.what, "from": change.before, "to": change.after, "reason": change.effect.words(design.tariff()) });
        summary["changes"] = point.changes.iter().map(change).collect();
        summary["risks"] = point.risks.iter().map(|risk| risk.words(design.tariff())).collect();
        summary
    };
    let all = |points: &[Point]| points.iter().map(scored).collect::<Vec<Value>>();
    let picks = all(&report.picks);
    let tuned = design.edited(&report.pick(chosen).edits, request.now)?;
    let changes = design.policy().changes_to(tuned.policy()).into_iter();
    Ok(json!({
        "current": scored(&report.current),
        "recommended": picks[chosen as usize],
        "picks": Pick::ALL.iter().map(|pick| (pick.wire(), picks[*pick as usize].clone())).collect::<Value>(),
        "proposals": all(&report.proposals),
        "front": all(&report.front),
        "changes": changes.map(|change| json!({ "field": change.what, "from": change.before, "to": change.after })).collect::<Value>(),
        "obstacle": report.pick(chosen).obstacle,
    }))
}
