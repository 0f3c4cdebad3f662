//! The Compare and tune tab: the policy beside a baseline, against every sample load, and the search.

use std::sync::Arc;

use leptos::prelude::*;

use super::chart::{self, Cursor};
use super::{baseline_beside, obstacle, tune};
use crate::chart::Plot;
use crate::design::Outcome;
use crate::load::Shape;
use crate::numbers;
use crate::sim::Summary;
use crate::web::controls::{button, cells, div, heading, link, live, nothing, row, table, titles, when};
use crate::web::memo::{Memo, derived};
use crate::web::state::{App, Attempt, Runner};
use crate::web::worker::Remote;
use crate::words;
use crate::worker::jobs::TrySamples;

pub fn panel(app: App) -> AnyView {
    let previewed = Memo::new(move |_| app.tuning.previewed(app).map(|design| design.as_simulated()));
    let tuned = Runner::new(previewed, app.results.allowed_seconds);
    // While a tuned policy is previewed, it is set against the present one.
    let pair = derived(move |_| {
        let current = app.outcome.get()?;
        Some(match tuned.outcome() {
            Some(tuned) => (Some(current), tuned, ["Current", "Tuned"]),
            None => (baseline_beside(app, &current), current, ["Baseline", "Current"]),
        })
    });
    let no_baseline = live(move || match (tuned.attempt.get(), app.baseline_run.attempt.get()) {
        (Attempt::Working, _) => div("working", row!["Running the tuned policy…"]),
        (Attempt::Failed(cause), _) => {
            div("callout warning", row![format!("The tuned policy cannot run. {cause}")])
        }
        (_, Attempt::Working) => div("working", row!["Running the baseline…"]),
        (_, Attempt::Waiting(seconds)) => {
            let run =
                button("button", "Run the baseline", move || app.results.allowed_seconds.set(2.0 * seconds));
            div("callout warning", row!["The baseline's run is a long one. ", run])
        }
        (_, Attempt::Failed(cause)) => {
            div("callout warning", row![format!("The baseline cannot run. {cause}")])
        }
        _ => nothing(),
    });
    let plot = derived(move |_| {
        pair.get().map(|(before, after, _)| Arc::new(Plot::new(after, before).capacity_only()))
    });
    let pin = when(Memo::new(move |_| app.baseline.with(Option::is_some)), move |pinned| {
        let pin = move || app.baseline.set(Some(app.document.get_untracked().design));
        row![
            if pinned { link("Clear baseline", move || app.baseline.set(None)) } else { nothing() },
            button("button", "Pin as baseline", pin)
        ]
    });
    row![
        obstacle(app),
        heading("Compare", pin),
        no_baseline,
        chart::chart(app, plot, Cursor::new(app), RwSignal::new(false), nothing()),
        live(move || pair.get().map_or_else(nothing, |(before, after, names)| figures(
            app,
            before.as_deref(),
            &after,
            names
        ))),
        tune::section(app),
        heading("Against every sample load", nothing()),
        against_samples(app),
    ]
}

fn figures(app: App, before: Option<&Outcome>, after: &Outcome, names: [&str; 2]) -> AnyView {
    type Measure = (&'static str, fn(&Summary) -> Option<f64>, fn(f64) -> String);
    let measures: [Measure; 6] = [
        ("Cost", |it| Some(it.cost), words::money),
        ("Unit-hours", |it| Some(it.unit_hours), words::number),
        ("Overloaded minutes", |it| it.overloaded_minutes.map(|it| it as f64), words::number),
        ("Idle unit-hours", |it| it.idle_unit_hours, words::number),
        ("Actions", |it| Some(it.activities as f64), words::number),
        ("Refused scale-ins", |it| Some(it.refused_scale_ins as f64), words::number),
    ];
    let line = |name: &str, value: &dyn Fn(&Measure) -> Option<String>| {
        cells(
            [name.to_owned()]
                .into_iter()
                .chain(measures.iter().map(|it| value(it).unwrap_or("unknown".to_owned()))),
        )
    };
    let of = |name, outcome: &Outcome| line(name, &|(_, read, show)| read(&outcome.summary).map(show));
    let mut rows = vec![of(names[1], after)];
    if let Some(before) = before {
        rows.insert(0, of(names[0], before));
        rows.push(line("Difference", &|(_, read, show)| {
            let change = numbers::tidy(read(&after.summary)? - read(&before.summary)?);
            Some(if change == 0.0 {
                "none".to_owned()
            } else {
                format!("{}{}", if change < 0.0 { "−" } else { "+" }, show(change.abs()))
            })
        }));
    }
    let changed = before.map_or_else(
        || div("hint", row!["Pin the policy as a baseline and keep editing, to see what each edit changes."]),
        |before| {
            let changes: Vec<_> = before
                .policy
                .changes_to(&after.policy)
                .into_iter()
                .map(|it| cells([it.what, it.before, it.after]))
                .collect();
            if changes.is_empty() {
                div("hint", row!["No field differs yet."])
            } else {
                table("Changed fields", titles(&["Field", names[0], names[1]]), changes)
            }
        },
    );
    let scale = app.results.run.bounds.get().map_or_else(nothing, |bounds| {
        let share = ((after.summary.cost - bounds.foresight_cost) / (bounds.fixed_cost - bounds.foresight_cost).max(1e-9)).clamp(0.0, 1.0);
        view! {
            <div class="cost-scale">
                <span>"Perfect foresight "<b>{words::money(bounds.foresight_cost)}</b></span>
                <div><span style:left=format!("{}%", share * 100.0)>{words::money(after.summary.cost)}</span></div>
                <span>{format!("Best fixed size, {} ", bounds.fixed_size)}<b>{words::money(bounds.fixed_cost)}</b></span>
            </div>
        }
        .into_any()
    });
    row![
        div(
            "numbers",
            table(
                "Comparison",
                ["Policy"].into_iter().chain(measures.iter().map(|it| it.0)).map(str::to_owned).collect(),
                rows
            )
        ),
        scale,
        changed
    ]
}

fn against_samples(app: App) -> AnyView {
    let job = move || {
        let mut design = app.results.simulated.get()?;
        design.load.use_sample(Shape::BusinessWeek);
        Some(TrySamples { document: design.into() })
    };
    let samples = Remote::new(0, job, |_, runs| runs);
    let line = |(name, summary): (String, Summary)| {
        cells([name, words::money(summary.cost), summary.overload_text(), summary.activities.to_string()])
    };
    let shown = live(move || match samples.latest() {
        None => div("working", row!["Running…"]),
        Some(Err(cause)) => div("callout warning", row![cause]),
        Some(Ok(runs)) => {
            let head = titles(&["Load", "Cost", "Overloaded", "Actions"]);
            table("Sample loads", head, runs.into_iter().map(line).collect())
        }
    });
    view! { <div class="numbers" class:outdated=move || samples.is_working()>{shown}</div> }.into_any()
}
