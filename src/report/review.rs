//! The review document: what a board needs to approve a policy.

use std::collections::HashSet;
use std::sync::Arc;

use super::markup::{self, Block, Item};
use crate::assess::history::calibrate;
use crate::assess::incidents::Incident;
use crate::assess::{Assessment, Verdict};
use crate::chart::{Plot, Stack, View};
use crate::choice::Choice;
use crate::design::{Design, Edit, Outcome};
use crate::finding::{Finding, Severity};
use crate::money::Tariff;
use crate::sim::{Assumption, Billing, Summary};
use crate::time::{Minute, Zone};
use crate::words;

const CHART_WIDTH: f64 = 860.0;
const WORST_INCIDENTS: usize = 3;

/// Who the document is for.
pub struct Readers {
    pub now: Minute,
    /// Their clocks, beside those of the schedules and UTC.
    pub zones: Vec<Zone>,
    /// Where the page is hosted.
    pub base: String,
    /// What the policy was read from, with which values.
    pub environment: Option<String>,
}

pub struct ReviewDocument {
    title: String,
    blocks: Vec<Block>,
}

impl ReviewDocument {
    /// A design that cannot run gets a document that says why.
    pub fn of(
        design: &Design,
        outcome: Result<Arc<Outcome>, String>,
        assessment: &Assessment,
        readers: &Readers,
    ) -> Self {
        let made = format!(
            "{}{}. Simulated by Scalewright on {}.",
            design.policy().kind_in_words(),
            readers.environment.as_ref().map_or_else(String::new, |label| format!(", read from {label}")),
            Zone::utc().date(readers.now)
        );
        let mut blocks = vec![Block::Heading(1, design.name.clone()), Block::Aside(made)];
        blocks.extend(verdict(assessment));
        blocks.extend(policy(design, readers));
        if let Ok(outcome) = &outcome {
            let others: Vec<Other> =
                design.as_alternatives().map(|other| (other.run().map(Arc::new), other)).collect();
            blocks.extend(run(design, outcome, &others));
            blocks.extend(scenarios(assessment));
            blocks.extend(worst_incidents(design, outcome, assessment));
            blocks.extend(alternatives(design, outcome, &others));
        }
        blocks.extend(findings(assessment));
        blocks.extend(assumptions(design));
        let (address, lacks_recording) = design.short_link(&readers.base);
        let text = if lacks_recording {
            "Open this design, with a sample load in place of the recording"
        } else {
            "Open this design"
        };
        blocks.push(Block::Link { text: text.to_owned(), address });
        Self { title: design.name.clone(), blocks }
    }

    pub fn html(&self) -> String {
        markup::html(&self.title, &self.blocks)
    }

    pub fn markdown(&self) -> String {
        markup::markdown(&self.blocks)
    }
}

fn heading(text: &str) -> Block {
    Block::Heading(2, text.to_owned())
}

fn cells<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(str::to_owned).into()
}

/// The first page: the verdict, what it rests on, and its caveats.
fn verdict(assessment: &Assessment) -> Vec<Block> {
    let verdict = format!("{}. {}", assessment.headline(), assessment.reason());
    let mut items =
        vec![Item::new(assessment.verdict.words(), verdict).bad_if(assessment.verdict == Verdict::Fail)];
    if let Ok(summary) = &assessment.summary {
        let on = if assessment.rests_on_sample() { ", on the sample" } else { "" };
        items.push(Item::new("Cost for a month", format!("{}{on}", summary.monthly_text(assessment.tariff))));
        if summary.event_unit_hours != 0.0 {
            items.push(Item::new(
                "One-off events add",
                format!("{}{on}", assessment.tariff.words(summary.event_unit_hours)),
            ));
        }
        let overload =
            format!("{} in {}{on}", summary.overload_text(), words::minutes(summary.minutes as i64));
        items.push(
            Item::new("Overloaded", overload).bad_if(summary.overloaded_minutes > Some(0) && on.is_empty()),
        );
        items.extend(summary.wait_text().map(|wait| Item::new("Longest wait", format!("{wait}{on}"))));
    }
    let passing = assessment.expectations.iter().filter(|judgement| judgement.passed()).count();
    let expectations = match assessment.expectations.len() {
        0 => "none are stated".to_owned(),
        all => format!("{passing} of {all} pass"),
    };
    items.push(Item::new("Expectations", expectations).bad_if(assessment.falls_short()));
    let inputs = assessment.inputs.iter().map(|input| {
        Item::new(
            &format!("{} ({})", input.subject.words(), input.provenance.words()),
            format!("{}.", input.text),
        )
    });
    let caveats = assessment
        .caveats
        .iter()
        .map(|caveat| Item { code: caveat.code(), ..Item::new("Caveat", caveat.to_string()) });
    vec![Block::List(items), heading("What it rests on"), Block::List(inputs.chain(caveats).collect())]
}

fn policy(design: &Design, readers: &Readers) -> Vec<Block> {
    let policy = design.policy();
    let mut blocks = vec![heading("The policy")];
    if policy.unresolved().iter().any(|entry| entry.blocks()) {
        // Its sentences would show stand-ins as if they were its values.
        blocks.push(Block::Paragraph(
            "Some of its values are not known yet. The findings name them.".to_owned(),
        ));
        return blocks;
    }
    for passage in design.policy_as_assumed().passages(design.load.traffic.as_ref()) {
        blocks.push(Block::Heading(3, passage.heading));
        blocks.push(Block::List(passage.sentences.into_iter().map(|text| Item::new("", text)).collect()));
        blocks.extend(passage.tables.into_iter().map(Block::Table));
        blocks.extend(policy.climb(passage.item, &design.assumptions).map(Block::Aside));
    }
    let schedules = policy.schedules(readers.now);
    let mut zones: Vec<Zone> = Vec::new();
    for zone in schedules.iter().map(|own| own.zone.clone()).chain(readers.zones.clone()).chain([Zone::utc()])
    {
        zones.extend((!zones.contains(&zone)).then_some(zone));
    }
    if !schedules.is_empty() {
        blocks.push(Block::Heading(
            3,
            format!("The week on each clock, as of {}", Zone::utc().date(readers.now)),
        ));
        let line = |name: &String, cell: &dyn Fn(&Zone) -> String| {
            [name.clone()].into_iter().chain(zones.iter().map(cell)).collect()
        };
        let rows =
            schedules.iter().map(|own| line(&own.name, &|zone| own.pattern.read_in(zone, readers.now)));
        blocks.push(Block::Table(
            [line(&"Schedule".to_owned(), &Zone::city)].into_iter().chain(rows).collect(),
        ));
    }
    blocks
}

/// An alternative, with its run.
type Other = (Result<Arc<Outcome>, String>, Design);

fn run(design: &Design, outcome: &Arc<Outcome>, others: &[Other]) -> Vec<Block> {
    let (zone, summary) = (design.load.clock(), &outcome.summary);
    let actual = design
        .history
        .as_ref()
        .map(|history| history.known_sizes(outcome.workload.span, design.assumptions.delay() as i64));
    let plot = Plot::new(outcome.clone())
        .beside(
            "this one",
            others.iter().filter_map(|(run, other)| Some((other.name.clone(), run.clone().ok()?))).collect(),
        )
        .with_actual(actual)
        .with_traffic(design.traffic_measure(), design.load.serves());
    let view = View {
        minutes: 0..outcome.minutes(),
        zone: zone.clone(),
        width: CHART_WIDTH,
        height: 330.0,
        ratio: 1.0,
    };
    let hours =
        summary.hours_at_size.iter().map(|(size, hours)| format!("{} h at {size}", words::number(*hours)));
    let sizes = if summary.hours_at_size.len() <= 8 {
        format!(" It spent {}.", words::all(hours))
    } else {
        String::new()
    };
    let billing = match outcome.usage.billing {
        Billing::HourlyPeak => ", with each clock hour billed at its highest size",
        Billing::PerMinute => "",
    };
    let totals = format!(
        "From {}. All times are in {}. The run has {} and {} unit-hours{billing}.{sizes}",
        zone.format(outcome.time(0), "%a %-d %b %Y %H:%M"),
        zone.city(),
        words::count(summary.activities, "action"),
        words::number(summary.unit_hours),
    );
    vec![
        heading("The run"),
        Block::Figure(Stack::of(&plot, &view).svg(CHART_WIDTH, &plot.summary(&zone))),
        Block::Aside(totals),
    ]
}

fn totals_head(first: &str, summary: &Summary) -> Vec<String> {
    let mut head = cells([first, "A month", "Overloaded", "Actions"]);
    head.extend(summary.longest_wait_minutes.map(|_| "Longest wait".to_owned()));
    head
}

fn totals_row(name: &str, tariff: Tariff, summary: &Summary) -> Vec<String> {
    let mut row = cells([
        name,
        &tariff.words(summary.monthly_unit_hours),
        &summary.overload_text(),
        &summary.activities.to_string(),
    ]);
    row.extend(summary.wait_text());
    row
}

fn scenarios(assessment: &Assessment) -> Vec<Block> {
    let Ok(summary) = &assessment.summary else { return Vec::new() };
    let own = if assessment.rests_on_sample() { "The sample as it is" } else { "The load as it is" };
    let mut rows = vec![totals_head("Scenario", summary), totals_row(own, assessment.tariff, summary)];
    rows.extend(
        assessment.scenarios.iter().map(|tried| totals_row(&tried.name, assessment.tariff, &tried.summary)),
    );
    vec![heading("Scenarios"), Block::Table(rows)]
}

fn worst_incidents(design: &Design, outcome: &Outcome, assessment: &Assessment) -> Vec<Block> {
    let zone = design.load.clock();
    let title = match assessment.incidents.len() {
        count if count == 0 || assessment.rests_on_sample() => return Vec::new(),
        1..=WORST_INCIDENTS => "Incidents".to_owned(),
        count => format!("The worst of {count} incidents"),
    };
    let item = |incident: &Incident| {
        Item::new(
            &format!("{} in {}", zone.moment(outcome.time(incident.minutes.start)), zone.city()),
            &incident.message,
        )
    };
    vec![heading(&title), Block::List(assessment.incidents.iter().take(WORST_INCIDENTS).map(item).collect())]
}

fn alternatives(design: &Design, outcome: &Outcome, others: &[Other]) -> Vec<Block> {
    if others.is_empty() {
        return Vec::new();
    }
    let totals = |(run, other): &Other| match run {
        Ok(run) => totals_row(&other.name, run.usage.tariff, &run.summary),
        Err(cause) => cells([&other.name, "", cause, ""]),
    };
    let own = [
        totals_head("Policy", &outcome.summary),
        totals_row("This one", outcome.usage.tariff, &outcome.summary),
    ];
    let mut blocks = vec![
        heading("Alternatives"),
        Block::Aside("All are played on the same traffic, with the same assumptions.".to_owned()),
        Block::Table(own.into_iter().chain(others.iter().map(totals)).collect()),
    ];
    for (_, other) in others {
        let changes = other.policy().changes_to(design.policy());
        let fields = changes.iter().map(|change| cells([&change.what, &change.before, &change.after]));
        blocks.push(match changes.is_empty() {
            true => Block::Paragraph(format!("No field differs from {}.", words::quoted(&other.name))),
            false => {
                Block::Table([cells(["Field", &other.name, "This one"])].into_iter().chain(fields).collect())
            }
        });
    }
    blocks
}

fn findings(assessment: &Assessment) -> Vec<Block> {
    let item = |lead: &str, finding: &Finding<Edit>| Item {
        code: finding.code,
        ..Item::new(lead, finding.message())
    };
    let judgements = assessment.expectations.iter().map(|judgement| {
        Item::new(judgement.status.words(), format!("{} ({})", judgement.promise, judgement.found))
            .bad_if(!judgement.passed())
    });
    let open = assessment.findings.iter().map(|finding| {
        item(&words::capitalised(finding.severity.words()), finding)
            .bad_if(finding.severity == Severity::Error)
    });
    let mut items: Vec<Item> = judgements
        .chain(open)
        .chain(assessment.dismissed.iter().map(|finding| item("Dismissed", finding)))
        .collect();
    // Two conditions with the same rules have the same findings.
    let mut said = HashSet::new();
    items.retain(|item| said.insert((item.lead.clone(), item.text.clone())));
    if assessment.findings.is_empty() {
        let text = match assessment
            .summary
            .as_ref()
            .ok()
            .filter(|summary| summary.overloaded_minutes > Some(0) && !assessment.rests_on_sample())
        {
            Some(summary) => {
                format!("No open findings, but the run is overloaded for {}.", summary.overload_text())
            }
            None => "No open findings.".to_owned(),
        };
        items.push(Item::new("", text));
    }
    vec![
        heading(if assessment.expectations.is_empty() { "Findings" } else { "Expectations and findings" }),
        Block::List(items),
    ]
}

fn assumptions(design: &Design) -> Vec<Block> {
    let stated = |which: &Assumption| {
        let value = design.assumptions.get(*which);
        let reading = which
            .readings()
            .into_iter()
            .find(|(wire, _)| *wire == value)
            .map_or(value.clone(), |(_, words)| words.to_owned());
        format!("{}: {reading}{}.", which.words(), which.unit())
    };
    let all = design
        .policy()
        .assumptions()
        .iter()
        .filter(|which| ![Assumption::Price, Assumption::Currency].contains(which));
    let agreement = match design.as_it_ran().map(|ran| calibrate(&ran)) {
        None => "The model has not been held against this resource's run history.".to_owned(),
        Some(Err(cause)) => format!("The run history cannot be compared. {cause}"),
        Some(Ok(found)) => format!(
            "With these assumptions the agreement with production is {}. That is for the policy as it was when the history was opened.{}",
            found.words(false),
            if found.is_evidence { "" } else { " That is too little to count as evidence." }
        ),
    };
    vec![
        heading("Assumptions, and agreement with production"),
        Block::Aside(all.map(stated).collect::<Vec<_>>().join(" ")),
        Block::Paragraph(agreement),
    ]
}
