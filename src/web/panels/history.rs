//! How the model agrees with the run history: a tile, the actions that differ, and the assumptions that fit better.

use leptos::prelude::*;

use crate::assess::history::{Calibration, Kind, Miss};
use crate::choice::Choice;
use crate::sim::Assumption;
use crate::web::controls::{div, heading, link, list, live, nothing, repeating_link, row, span};
use crate::web::host;
use crate::web::state::App;
use crate::words;

pub fn tile(app: App) -> AnyView {
    live(move || {
        let (figure, note) = match app.calibration.fresh() {
            None if !app.calibration.is_working() => return nothing(),
            None => ("…".to_owned(), nothing()),
            Some(Err(_)) => ("unknown".to_owned(), span("muted", "see below")),
            Some(Ok(calibration)) => {
                let note = if calibration.misses_before.is_empty() {
                    span("muted", "no action differs")
                } else {
                    link("See where they differ", || host::reveal(vec![".misses".to_owned()]))
                };
                (words::share(calibration.agreement_before()), note)
            }
        };
        div(
            "total agreement",
            row![span("figure", figure), span("muted", "agreement with what happened"), note],
        )
    })
}

/// Under the run: how far it has been compared with production.
pub fn notice(app: App) -> AnyView {
    live(move || {
        let compared = match app.calibration.fresh() {
            Some(Ok(calibration)) => format!("Its agreement with your run history is {}. That is for the policy as it was when you opened the history.", calibration.words(false)),
            _ => "It has not been compared with a live account. Open a run history with your metrics to compare it with yours.".to_owned(),
        };
        div("hint", row![format!("The run is a model built from the vendor's documentation. {compared}")])
    })
}

pub fn cards(app: App) -> AnyView {
    let chosen = app.remembered.signal("miss", 0);
    let remove = move || link("Remove the history", move || app.edit(|design| design.history = None));
    live(move || match app.calibration.fresh() {
        None => nothing(),
        Some(Err(cause)) => div("callout warning", row![format!("{cause} "), remove()]),
        Some(Ok(calibration)) => {
            let has_misses = !calibration.misses_before.is_empty();
            let fit = fit(app, &calibration, remove());
            row![has_misses.then(|| untrack(|| misses(app, calibration.misses_before.clone(), chosen))), fit]
        }
    })
}

fn misses(app: App, all: Vec<Miss>, chosen: RwSignal<usize>) -> AnyView {
    let (count, all) = (all.len(), StoredValue::new(all));
    let index = move || chosen.get().min(count - 1);
    let show = move || {
        let time = all.with_value(|all| all[index()].time);
        let run =
            app.outcome.get_untracked().map(|outcome| outcome.workload.span).filter(|run| run.contains(time));
        run.inspect(|run| app.pin((time - run.start) as usize));
    };
    let step = move |by: usize| {
        chosen.set((index() + by) % count);
        show();
    };
    let body = live(move || {
        let Miss { kind, time, from, to, saw, cause } = all.with_value(|all| all[index()].clone());
        let what = match kind {
            Kind::Unexplained => format!("production went from {from} to {to}"),
            Kind::NotTaken => format!("the model would have gone from {from} to {to}"),
            Kind::Uncounted => format!("at {from}, and not counted"),
        };
        row![
            div("line outcome", link(format!("{}: {what}", app.zone().moment(time)), show)),
            div("line", row![cause]),
            div("line muted", row![saw])
        ]
    });
    let title = move || format!("Where they differ, {} of {count}", index() + 1);
    let steps = row![
        repeating_link("‹ Previous", move || step(count - 1)),
        repeating_link("Next ›", move || step(1))
    ];
    view! { <section class="card misses" tabindex="-1" aria-label="Differences from the run history">{heading(title, steps)}{body}</section> }.into_any()
}

fn fit(app: App, calibration: &Calibration, remove: AnyView) -> AnyView {
    let (own, summary) = app.read(|design| (design.assumptions, calibration.anonymous_summary(design)));
    let (changes, fitted) = (calibration.changes(&own), calibration.fitted);
    let title = match changes.len() {
        _ if !calibration.is_evidence => "The history is no evidence for a fit".to_owned(),
        0 => "No other assumptions fit your history better".to_owned(),
        count => format!("The model fits your history better with {}", words::count(count, "change")),
    };
    let line = |which: &Assumption| {
        let unit = if which.readings().is_empty() { " min" } else { "" };
        let values = row![
            format!("{}{unit} → ", own.get(*which)),
            view! { <b>{format!("{}{unit}", fitted.get(*which))}</b> }
        ];
        div("line apart", row![span("", which.words()), span("", values)])
    };
    let lines = list(changes.iter().map(line));
    let offer = (!changes.is_empty()).then(|| {
        let apply = move || {
            app.edit(|design| {
                changes.iter().for_each(|which| _ = design.assumptions.set(*which, &fitted.get(*which)))
            })
        };
        let then = format!("Agreement is then {}.", calibration.words(true));
        div("line", row![link("Use these", apply), span("muted", then)])
    });
    let remarks = list(calibration.remarks.iter().map(|remark| div("line muted", row![remark.clone()])));
    let copy = link("Copy an anonymous summary", move || app.copy(summary.clone(), "the summary"));
    let body = row![heading(title, nothing()), lines, offer, remarks, div("line", row![copy, remove])];
    view! { <section class="card" aria-label="Fit to the run history">{body}</section> }.into_any()
}
