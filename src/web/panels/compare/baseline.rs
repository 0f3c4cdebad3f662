//! The policy's totals beside those of a pinned baseline, and the fields that differ.

use leptos::prelude::*;

use crate::design::Outcome;
use crate::money::MONTH_HOURS;
use crate::sim::Summary;
use crate::web::controls::{
    button, cells, div, file_picker, folder_picker, heading, link, live, nothing, row, table, titles, when,
};
use crate::web::memo::Memo;
use crate::web::opening;
use crate::web::panels::baseline_beside;
use crate::web::state::{App, Attempt};
use crate::{numbers, words};

pub fn section(app: App) -> AnyView {
    let pin = when(Memo::new(move |_| app.played_baseline.with(Option::is_some)), move |is_pinned| {
        let pin = move || app.edit(|design| drop(design.pin_baseline(&design.clone())));
        let open = move |files: Result<_, String>| match files {
            Ok(files) => opening::open_baseline(app, files),
            Err(cause) => app.complain(cause),
        };
        let clear =
            is_pinned.then(|| link("Clear baseline", move || app.edit(|design| design.baseline = None)));
        div(
            "actions",
            row![
                clear,
                file_picker("Open as baseline", true, open),
                folder_picker("Baseline from a folder", open),
                button("button", "Pin as baseline", pin)
            ],
        )
    });
    let state = live(move || match app.baseline_run.attempt.get() {
        Attempt::Working => div("working", row!["Running the baseline…"]),
        Attempt::Waiting(seconds) => {
            let run =
                button("button", "Run the baseline", move || app.results.allowed_seconds.set(2.0 * seconds));
            div("callout warning", row!["The baseline's run is a long one. ", run])
        }
        Attempt::Failed(cause) => div("callout warning", row![format!("The baseline cannot run. {cause}")]),
        Attempt::Idle | Attempt::Done(_) => nothing(),
    });
    // These figures are the current policy's, so they give way to a preview.
    let figures = live(move || match app.outcome.get().filter(|_| app.previewed().is_none()) {
        Some(outcome) => figures(app, baseline_beside(app, &outcome).as_deref(), &outcome),
        None => nothing(),
    });
    row![heading("Compare with a baseline", pin), state, figures]
}

fn figures(app: App, before: Option<&Outcome>, after: &Outcome) -> AnyView {
    type Measure<'a> = (&'static str, fn(&Summary) -> Option<f64>, &'a dyn Fn(f64) -> String);
    let money = |unit_hours| app.money(unit_hours);
    let measures: [Measure; 6] = [
        ("Cost a month", |summary| Some(summary.monthly_unit_hours), &money),
        ("Unit-hours", |summary| Some(summary.unit_hours), &words::number),
        (
            "Overloaded minutes",
            |summary| summary.overloaded_minutes.map(|minutes| minutes as f64),
            &words::number,
        ),
        ("Idle unit-hours", |summary| summary.idle_unit_hours, &words::number),
        ("Actions", |summary| Some(summary.activities as f64), &words::number),
        ("Refused scale-ins", |summary| Some(summary.refused_scale_ins as f64), &words::number),
    ];
    let line = |name: &str, value: &dyn Fn(&Measure) -> Option<String>| {
        let values = measures.iter().map(|measure| value(measure).unwrap_or("unknown".to_owned()));
        cells([name.to_owned()].into_iter().chain(values))
    };
    let of = |name, outcome: &Outcome| line(name, &|(_, read, show)| read(&outcome.summary).map(show));
    let mut rows = vec![of("Current", after)];
    if let Some(before) = before {
        rows.insert(0, of("Baseline", before));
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
        || div("hint", row!["Pin the policy as a baseline and keep editing, to see what each edit changes. Or open another version of it as the baseline."]),
        |before| {
            let changes: Vec<_> = before
                .policy
                .changes_to(&after.policy)
                .into_iter()
                .map(|change| cells([change.what, change.before, change.after]))
                .collect();
            if changes.is_empty() {
                div("hint", row!["No field differs yet."])
            } else {
                table("Changed fields", titles(&["Field", "Baseline", "Current"]), changes)
            }
        },
    );
    let scale = app.results.run.bounds.get().map_or_else(nothing, |bounds| {
        let (own, fixed) = (after.summary.monthly_unit_hours, bounds.fixed_size as f64 * MONTH_HOURS);
        let share = ((own - bounds.foresight) / (fixed - bounds.foresight).max(1e-9)).clamp(0.0, 1.0);
        view! {
            <div class="cost-scale">
                <span>"Perfect foresight "<b>{money(bounds.foresight)}</b></span>
                <div><span style:left=format!("{}%", share * 100.0)>{money(own)}</span></div>
                <span>{format!("Best fixed size, {} ", bounds.fixed_size)}<b>{money(fixed)}</b></span>
            </div>
        }
        .into_any()
    });
    row![
        div(
            "numbers",
            table(
                "Comparison",
                ["Policy"]
                    .into_iter()
                    .chain(measures.iter().map(|measure| measure.0))
                    .map(str::to_owned)
                    .collect(),
                rows
            )
        ),
        div(
            "hint",
            row![format!(
                "Costs are for a month, and the rest for the run of {}.",
                words::minutes(after.minutes() as i64)
            )]
        ),
        scale,
        changed
    ]
}
