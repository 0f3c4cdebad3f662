//! The Preview tab: the load, the totals, the charts, and why the scaler did what it did.

use std::sync::Arc;

use leptos::prelude::*;

use super::chart::{self, Cursor};
use super::{baseline_beside, findings, load, obstacle};
use crate::chart::{Plot, Raw};
use crate::design::Outcome;
use crate::sim::{Billing, Direction};
use crate::web::controls::{
    Control, div, heading, list, live, live_text, nothing, repeating_link, row, shown_if, span,
};
use crate::web::editor::arrow;
use crate::web::memo::{Memo, derived};
use crate::web::state::App;
use crate::words;

pub fn panel(app: App) -> AnyView {
    let shows_recording = RwSignal::new(false);
    let recording = Memo::new(move |_| app.read(|design| design.load.recording.clone()));
    let used = Memo::new(move |_| app.read(|design| design.load.recorded_columns()));
    let raw = derived(move |_| {
        let recording = recording.get().filter(|_| shows_recording.get());
        Arc::new(recording.map_or(Vec::new(), |recording| Raw::of(&recording, &used.get())))
    });
    let plot = derived(move |_| {
        let outcome = app.outcome.get()?;
        let baseline = baseline_beside(app, &outcome);
        Some(Arc::new(Plot::new(outcome, baseline).with_raw(raw.get())))
    });
    let options = shown_if(Memo::new(move |_| recording.with(Option::is_some)), move || {
        let about = (
            "Show the recording",
            "The values as they stand in the file. The other curves answer the size in the run.",
        );
        Control::loose(about, move || shows_recording.get().to_string())
            .checkbox(Box::new(move |on| shows_recording.set(on)))
    });
    let (cursor, drawing) = (Cursor::new(app), RwSignal::new(false));
    row![
        load::bar(app, drawing),
        obstacle(app),
        live(move || app.outcome.get().map_or_else(nothing, |outcome| totals(app, &outcome))),
        chart::chart(app, plot, cursor, drawing, options),
        div("pair", row![why(app, cursor), findings::card(app)]),
        div(
            "hint",
            row![
                "The run is a model built from the vendor's documentation. It has not been compared with a live account."
            ]
        ),
    ]
}

fn totals(app: App, outcome: &Outcome) -> AnyView {
    let (summary, unit, zone) = (outcome.summary, outcome.policy.unit(), app.zone());
    let total = |title: String, value: String, class, note: String| {
        div("total", row![span("muted", title), span(class, value), span("muted", note)])
    };
    let against_fixed = app.results.run.bounds.get().filter(|bounds| bounds.fixed_cost > 0.0).map_or(
        String::new(),
        |bounds| {
            let saving = ((1.0 - summary.cost / bounds.fixed_cost) * 100.0).round();
            let short = if bounds.fixed_size < bounds.peak_units { ", itself too small" } else { "" };
            format!(
                "{}% {} than a fixed {}{short}",
                saving.abs(),
                if saving < 0.0 { "more" } else { "less" },
                bounds.fixed_size
            )
        },
    );
    let overloads = outcome.overloads();
    let longest = overloads
        .iter()
        .max_by_key(|span| span.len())
        .map(|span| format!("longest on {}", zone.moment(outcome.time(span.start))));
    let pinned = words::minutes(summary.pinned_minutes as i64);
    let no_overload = match (summary.overloaded_minutes, summary.pinned_minutes) {
        (Some(_), 0) => "capacity always met demand".to_owned(),
        (Some(_), _) => format!("demand is unknown for {pinned}"),
        (None, 0) => "a replay does not show demand".to_owned(),
        (None, _) => format!("the recording was at its top for {pinned}"),
    };
    let outs = outcome.trace.activities().filter(|event| event.direction == Direction::Out).count();
    let billing = if outcome.usage().billing == Billing::HourlyPeak {
        "highest size in each hour"
    } else {
        "counted by the minute"
    };
    div(
        "totals",
        row![
            total(
                format!("Cost at {} per {unit}-hour", words::money(outcome.assumptions.price)),
                words::money(summary.cost),
                "figure",
                against_fixed
            ),
            total(
                format!("{}-hours billed", words::capitalised(unit)),
                words::number(summary.unit_hours),
                "figure",
                billing.to_owned()
            ),
            total(
                "Overloaded".to_owned(),
                summary.overload_text(),
                if overloads.is_empty() { "figure" } else { "figure fail" },
                longest.unwrap_or(no_overload)
            ),
            total(
                "Scale actions".to_owned(),
                words::number(summary.activities as f64),
                "figure",
                format!("{outs} out, {} in", summary.activities - outs)
            ),
        ],
    )
}

fn why(app: App, cursor: Cursor) -> AnyView {
    let title = live_text(move || {
        let (Some(outcome), Some(t)) = (app.outcome.get(), cursor.explained.get()) else {
            return "Why, and why not".to_owned();
        };
        let change = outcome
            .trace
            .activities()
            .find(|event| event.at == t)
            .map(|event| format!("went from {} to {}", event.from, event.to));
        format!(
            "{}: {}",
            app.zone().moment(outcome.time(t)),
            change.unwrap_or(format!("stayed at {}", outcome.trace.sizes[t]))
        )
    });
    let body = live(move || {
        let (Some(outcome), Some(t), Some(why)) =
            (app.outcome.get(), cursor.explained.get(), cursor.explanation.get())
        else {
            return nothing();
        };
        let repeats_a_line = why.lines.iter().any(|line| line.text == why.outcome);
        let lines = why.lines.into_iter().map(|line| {
            let by = line.by;
            view! {
                <div class="line" class:met=line.met on:pointerenter=move |_| app.lit.set(Some(by)) on:pointerleave=move |_| app.lit.set(None)>
                    {arrow(line.direction)}<span>{line.text}</span>
                </div>
            }
            .into_any()
        });
        let next = outcome
            .trace
            .activities()
            .find(|event| event.at > t)
            .map(|it| format!(" Next: to {} on {}.", it.to, app.zone().moment(outcome.time(it.at))));
        let context = format!(
            "{} Rules see data {} old.{}",
            why.context,
            words::minutes(outcome.assumptions.metric_lag),
            next.unwrap_or_default()
        );
        row![
            (!repeats_a_line).then(|| div("line outcome", row![why.outcome])),
            list(lines),
            div("line muted", row![context])
        ]
    });
    let steps = row![
        repeating_link("‹ Previous", move || cursor.step(app, false)),
        repeating_link("Next ›", move || cursor.step(app, true))
    ];
    view! { <section class="card why" aria-label="Why, and why not">{heading(title, steps)}{body}</section> }
        .into_any()
}
