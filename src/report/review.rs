//! The review document: what a board needs to approve a policy.

use std::sync::Arc;

use super::markup::{self, Block, Item};
use crate::chart::{Plot, Stack, View};
use crate::choice::Choice;
use crate::design::{Design, Edit, Outcome};
use crate::finding::{Finding, Severity};
use crate::history::{calibrate, incidents::incidents};
use crate::review::{self, Review};
use crate::sim::{Assumption, Summary};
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
    pub fn of(design: &Design, outcome: Result<Arc<Outcome>, String>, readers: &Readers) -> Self {
        let review = Review::of(design, outcome.as_deref().ok(), readers.now);
        let made = format!(
            "{}{}. Simulated by Scalewright on {}.",
            design.policy().kind_in_words(),
            readers.environment.as_ref().map_or_else(String::new, |label| format!(", read from {label}")),
            Zone::utc().date(readers.now)
        );
        let mut blocks = vec![Block::Heading(1, design.name.clone()), Block::Aside(made)];
        blocks.push(match &outcome {
            Ok(outcome) => verdict(design, outcome, &review),
            Err(cause) => Block::List(vec![Item::new("The policy cannot run", cause).bad_if(true)]),
        });
        blocks.extend(policy(design, readers));
        if let Ok(outcome) = &outcome {
            let baseline = design.as_baseline().map(|baseline| (baseline.run().map(Arc::new), baseline));
            blocks.extend(run(design, outcome, baseline.as_ref().and_then(|(run, _)| run.clone().ok())));
            blocks.extend(scenarios(design, outcome));
            blocks.extend(worst_incidents(design, outcome));
            blocks
                .extend(baseline.iter().flat_map(|(run, baseline)| against(baseline, run, design, outcome)));
        }
        blocks.extend(findings(design, outcome.as_deref().ok(), review, readers.now));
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

fn verdict(design: &Design, outcome: &Outcome, review: &Review) -> Block {
    let price = format!("{} {}", design.assumptions.price, design.assumptions.currency.wire());
    let failing = review.verdicts.iter().filter(|verdict| !verdict.passed).count();
    let expectations = match review.verdicts.len() {
        0 => "none are stated".to_owned(),
        all if failing == 0 => format!("{all} of {all} pass"),
        all => format!("{failing} of {all} fail"),
    };
    let errors = match review.count(Severity::Error) {
        0 => String::new(),
        count => format!(". The policy has {}, and the cloud would refuse it", words::count(count, "error")),
    };
    Block::List(vec![
        Item::new("Cost for a month", format!("{}, at {price} for a unit-hour", outcome.monthly_text())),
        Item::new("Overloaded", format!("{} in {}", outcome.summary.overload_text(), design.load_in_words()))
            .bad_if(outcome.summary.overloaded_minutes > Some(0)),
        Item::new("Expectations", format!("{expectations}{errors}"))
            .bad_if(failing > 0 || !errors.is_empty()),
    ])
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
    for passage in policy.passages() {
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

fn run(design: &Design, outcome: &Arc<Outcome>, baseline: Option<Arc<Outcome>>) -> Vec<Block> {
    let (zone, summary) = (Zone::or_utc(design.load.clock()), &outcome.summary);
    let actual = design
        .history
        .as_ref()
        .map(|history| history.known_sizes(outcome.workload.span, design.assumptions.delay() as i64));
    let plot = Plot::new(outcome.clone(), baseline).with_actual(actual);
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
    let totals = format!(
        "From {} in {}. The run costs {}, for {} unit-hours and {}.{sizes}",
        zone.format(outcome.time(0), "%a %-d %b %Y %H:%M"),
        zone.city(),
        design.assumptions.currency.amount(summary.cost),
        words::number(summary.unit_hours),
        words::count(summary.activities, "action"),
    );
    vec![
        heading("The run"),
        Block::Figure(Stack::of(&plot, &view).svg(CHART_WIDTH, &plot.summary(&zone))),
        Block::Aside(totals),
    ]
}

fn totals_row(name: &str, design: &Design, summary: Result<&Summary, &String>) -> Vec<String> {
    match summary {
        Ok(summary) => cells([
            name,
            &design.assumptions.currency.amount(summary.monthly_cost),
            &summary.overload_text(),
            &summary.activities.to_string(),
        ]),
        Err(cause) => cells([name, "", cause, ""]),
    }
}

fn scenarios(design: &Design, outcome: &Outcome) -> Vec<Block> {
    let mut rows = vec![
        cells(["Scenario", "A month", "Overloaded", "Actions"]),
        totals_row("The load as it is", design, Ok(&outcome.summary)),
    ];
    for scenario in design.scenarios() {
        let summary = design.in_scenario(&scenario).run().map(|outcome| outcome.summary);
        rows.push(totals_row(&scenario.title(), design, summary.as_ref()));
    }
    vec![heading("Scenarios"), Block::Table(rows)]
}

fn worst_incidents(design: &Design, outcome: &Outcome) -> Vec<Block> {
    let (all, zone) = (incidents(outcome), Zone::or_utc(design.load.clock()));
    let title = match all.len() {
        0 => return Vec::new(),
        1..=WORST_INCIDENTS => "Incidents".to_owned(),
        count => format!("The worst of {count} incidents"),
    };
    let items = all
        .iter()
        .take(WORST_INCIDENTS)
        .map(|incident| Item::new(&zone.moment(outcome.time(incident.minutes.start)), &incident.message));
    vec![heading(&title), Block::List(items.collect())]
}

fn against(
    baseline: &Design,
    its_run: &Result<Arc<Outcome>, String>,
    design: &Design,
    outcome: &Outcome,
) -> Vec<Block> {
    let totals = vec![
        cells(["Policy", "A month", "Overloaded", "Actions"]),
        totals_row("Baseline", design, its_run.as_ref().map(|run| &run.summary)),
        totals_row("This one", design, Ok(&outcome.summary)),
    ];
    let changes = baseline.policy().changes_to(design.policy());
    let fields = changes.iter().map(|change| cells([&change.what, &change.before, &change.after]));
    let changed = if changes.is_empty() {
        Block::Paragraph("No field differs.".to_owned())
    } else {
        Block::Table([cells(["Field", "Baseline", "This one"])].into_iter().chain(fields).collect())
    };
    vec![heading("Against the baseline"), Block::Table(totals), changed]
}

fn findings(design: &Design, outcome: Option<&Outcome>, mut review: Review, now: Minute) -> Vec<Block> {
    let disputed = outcome
        .map_or(Vec::new(), |outcome| review::of_further_runs(design, &outcome.workload, &outcome.summary));
    review.add(design, disputed.clone());
    let mut dismissed = design.policy().check(&design.context(now));
    dismissed.extend(outcome.into_iter().flat_map(|outcome| review::of_run(design, outcome)).chain(disputed));
    dismissed.retain(|finding| !review.findings.contains(finding));
    let item = |lead: &str, finding: &Finding<Edit>| Item {
        code: finding.code,
        ..Item::new(lead, finding.message())
    };
    let verdicts = review.verdicts.iter().map(|verdict| {
        Item::new(
            if verdict.passed { "Passes" } else { "Fails" },
            format!("{} ({})", verdict.promise, verdict.found),
        )
        .bad_if(!verdict.passed)
    });
    let open = review.findings.iter().map(|finding| {
        item(&words::capitalised(finding.severity.words()), finding)
            .bad_if(finding.severity == Severity::Error)
    });
    let mut items: Vec<Item> =
        verdicts.chain(open).chain(dismissed.iter().map(|finding| item("Dismissed", finding))).collect();
    if review.findings.is_empty() {
        items.push(Item::new(
            "",
            match outcome.filter(|outcome| outcome.summary.overloaded_minutes > Some(0)) {
                Some(outcome) => format!(
                    "No open findings, but the run is overloaded for {}.",
                    outcome.summary.overload_text()
                ),
                None => "No open findings.".to_owned(),
            },
        ));
    }
    vec![
        heading(if review.verdicts.is_empty() { "Findings" } else { "Expectations and findings" }),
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
            "With these assumptions the model agrees with {} of production's {}, for the policy as it was when the history was opened.{}",
            found.matched_before,
            words::count(found.actual, "action"),
            if found.is_evidence { "" } else { " That is too little to count as evidence." }
        ),
    };
    vec![
        heading("Assumptions, and agreement with production"),
        Block::Aside(all.map(stated).collect::<Vec<_>>().join(" ")),
        Block::Paragraph(agreement),
    ]
}
