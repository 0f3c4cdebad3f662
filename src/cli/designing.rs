//! The command `design`.

use serde_json::{Value, json};

use super::arguments::{self, Common};
use super::commands::output;
use super::disk::Destination;
use super::{Output, remark};
use crate::assess::{Assessment, Tried};
use crate::azure;
use crate::design::examples::Blank;
use crate::design::{Design, Document, Requirements};
use crate::search::{self, Answer, Effort};
use crate::sim::Bounds;
use crate::time::Minute;

pub fn design(options: &arguments::Design, common: &Common) -> Result<Output, String> {
    let (destination, now) = (options.out.as_deref().map(Destination::at).transpose()?, common.now());
    let brief = brief(options, now)?;
    let answer =
        super::with_progress("Designing", |progress| search::design(&brief, Effort::Final, now, progress))?;
    let design = answer.proposals[0].design(&brief, now);
    let outcome = design.run()?;
    let assessment = Assessment::of(&design, Ok(&outcome), now);
    for finding in &assessment.findings {
        remark(&format!(
            "{}[{}]: {}",
            crate::choice::Choice::wire(finding.severity),
            finding.code,
            finding.message()
        ));
    }
    if let Some(destination) = &destination {
        destination.save(&Document::from(design.clone()).to_file())?;
    }
    let reasons: Vec<String> = answer.proposals[0].reasons.iter().map(|reason| reason.sentence()).collect();
    let others =
        answer.proposals[1..].iter().map(|other| json!({ "name": other.name, "summary": other.summary }));
    let json = assessment.added_to(json!({
        "summary": assessment.summary.as_ref().ok(),
        "scenarios": Tried::all_json(&assessment.scenarios),
        "reasons": reasons,
        "obstacle": answer.obstacle,
        "held_on_unseen_days": answer.held_unseen,
        "fixed_size": answer.fixed_size,
        "foresight_unit_hours": Bounds::of(&outcome.workload, outcome.usage).map(|bounds| bounds.foresight),
        "alternatives": others.collect::<Value>(),
    }));
    let failed = answer.obstacle.is_some() || assessment.falls_short();
    Ok(output(options.format, json, as_lines(&answer, &assessment, &design, reasons), failed))
}

fn as_lines(answer: &Answer, assessment: &Assessment, design: &Design, reasons: Vec<String>) -> Vec<String> {
    let mut lines = assessment.opening_lines();
    lines.extend(answer.obstacle.iter().map(|obstacle| format!("The brief cannot be met. {obstacle}")));
    lines.push("The policy:".to_owned());
    lines.extend(reasons.iter().map(|reason| format!("  {reason}")));
    lines.extend(answer.remarks(0, design));
    lines.extend(assessment.result_lines());
    lines
}

fn brief(options: &arguments::Design, now: Minute) -> Result<Design, String> {
    let load = &options.load;
    let is_queue = load.queue || options.max_wait.is_some();
    let mut brief = Design::brief(options.scaled, is_queue, now);
    brief.set_requirements(Requirements::default());
    // Without the user's own terms, a shape is counted in units.
    if !is_queue && load.unit_serves.is_none() {
        brief.load.traffic = None;
    }
    if let Some(partitions) = options.partitions {
        if options.scaled != Blank::ServiceBus {
            return Err("Only a Service Bus namespace has partitions.".to_owned());
        }
        brief.apply([azure::Edit::Set((0, 0), azure::Value::Partitions(partitions))], now)?;
    }
    if let Some(name) = &options.name {
        brief.name_resource(name, now)?;
    }
    if let Some(queue) = &options.queue_name {
        brief.name_queue(queue, now)?;
    }
    options.zone.iter().for_each(|zone| brief.set_zone(zone.name()));
    let mut brief = load.applied_to(&brief, now)?;
    // A file may have brought a clock of its own.
    if let Some(zone) = options.zone.as_ref().filter(|zone| zone.name() != brief.load.zone) {
        brief.set_zone_keeping_times(zone);
    }
    for (span, _) in &load.event {
        let clock = brief.load.clock();
        if clock.wall(span.start) != span.start {
            let (start, end) = (clock.moment(span.start), clock.moment(span.end));
            remark(&format!(
                "note: In {} the event lasts from {start} to {end}. A time with no offset is read as UTC.",
                clock.city()
            ));
        }
    }
    brief.watch_what_a_search_may();
    if let Some(peak) = options.peak {
        let serves = brief.load.serves();
        (brief.load.base, brief.load.peak, brief.load.sample) =
            (options.low.unwrap_or(0.0) / serves, peak / serves, None);
    } else if load.metrics.is_none() && load.with.is_none() {
        remark(&format!("note: The traffic is {}. --low and --peak give your own.", brief.load_in_words()));
    }
    let given = brief.requirements();
    brief.set_requirements(Requirements {
        overload: options.max_overload.map_or(given.overload, i64::from),
        wait: options.max_wait.or(given.wait),
        headroom: options.headroom.unwrap_or(given.headroom),
        floor: options.floor.map_or(given.floor, i64::from),
        budget: options.budget.or(given.budget),
    });
    Ok(brief)
}
