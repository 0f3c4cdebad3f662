//! The Preview tab: the totals, the charts, and why the scaler did what it did.

use std::sync::Arc;

use leptos::prelude::*;

use super::chart::{self, Cursor};
use super::{findings, history, incidents, obstacle, totals};
use crate::chart::{Plot, Raw};
use crate::web::controls::{
    Control, div, heading, link, list, live, live_text, nothing, repeating_link, row, shown_if,
};
use crate::web::editor::arrow;
use crate::web::memo::{Memo, derived};
use crate::web::state::App;
use crate::words;

pub fn panel(app: App) -> AnyView {
    let shows_recording = app.remembered.signal("shows recording", false);
    let recording = Memo::new(move |_| app.read(|design| design.load.recording.clone()));
    let used = Memo::new(move |_| app.read(|design| design.load.recorded_columns()));
    let raw = derived(move |_| {
        let recording = recording.get().filter(|_| shows_recording.get());
        Arc::new(recording.map_or(Vec::new(), |recording| Raw::of(&recording, &used.get())))
    });
    let history = Memo::new(move |_| app.read(|design| design.history.clone()));
    let terms = Memo::new(move |_| {
        let is_sample = app.assessment.get().rests_on_sample();
        app.read(|design| {
            (
                format!("{}{}", design.traffic_measure(), if is_sample { ", a sample" } else { "" }),
                design.load.serves(),
                is_sample,
            )
        })
    });
    let plot = derived(move |_| {
        let outcome = app.outcome.get()?;

        let delay = outcome.assumptions.delay() as i64;
        let actual = history.get().map(|history| history.known_sizes(outcome.workload.span, delay));
        let (measure, serves, is_sample) = terms.get();
        let plot = Plot::new(outcome).with_raw(raw.get()).with_actual(actual).with_traffic(measure, serves);
        Some(Arc::new(if is_sample { plot.without_overloads() } else { plot }))
    });
    let options = shown_if(Memo::new(move |_| recording.with(Option::is_some)), move || {
        let about = (
            "Show the recording",
            "The values as they stand in the file. The other curves answer the size in the run.",
        );
        Control::loose(about, move || shows_recording.get().to_string())
            .checkbox(Box::new(move |on| shows_recording.set(on)))
    });
    let (cursor, drawing) = (Cursor::new(app, app.results.simulated, app.outcome), app.is_drawing);
    let can_draw = Memo::new(move |_| recording.with(Option::is_none) && !drawing.get());
    let draw = move || {
        app.edit(|design| design.load.use_shape(crate::workload::Shape::Drawn));
        drawing.set(true);
    };
    let options = row![options, shown_if(can_draw, move || link("Draw the traffic", draw))];
    row![
        obstacle(app),
        totals::tiles(app),
        chart::chart(app, plot, cursor, drawing, options),
        div("pair", row![incidents::card(app), history::cards(app)]),
        div("pair", row![why(app, cursor), findings::card(app)]),
        history::notice(app),
    ]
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
        let next =
            outcome.trace.activities().find(|event| event.at > t).map(|next| {
                format!(" Next: to {} on {}.", next.to, app.zone().moment(outcome.time(next.at)))
            });
        let lag = words::minutes(outcome.assumptions.metric_lag);
        let context = outcome
            .policy
            .is_on()
            .then(|| format!("{} Rules see data {lag} old.{}", why.context, next.unwrap_or_default()));
        let delay = outcome.assumptions.delay();
        let under_way = outcome
            .trace
            .activities()
            .find(|event| event.at == t || (event.at..event.at + delay).contains(&t));
        let serving = under_way.map(|event| {
            let (size, when) = (
                words::count(event.to, outcome.policy.unit()),
                app.zone().clock(outcome.time(event.at + delay)),
            );
            format!("The new size of {size} serves from {when}. Until then it is {}.", event.from)
        });
        row![
            serving.map(|text| div("line", row![text])),
            (!repeats_a_line).then(|| div("line outcome", row![why.outcome])),
            list(lines),
            context.map(|context| div("line muted", row![context]))
        ]
    });
    let steps = row![
        repeating_link("‹ Previous", move || cursor.step(app, false)),
        repeating_link("Next ›", move || cursor.step(app, true))
    ];
    view! { <section class="card why" aria-label="Why, and why not">{heading(title, steps)}{body}</section> }
        .into_any()
}
