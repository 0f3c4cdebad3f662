//! The Activity tab: every action and refusal, like the portal's run history.

use leptos::prelude::*;

use super::load::axis_zone;
use super::obstacle;
use crate::design::Outcome;
use crate::time::Zone;
use crate::web::controls::{Control, div, link, live, nothing, row, span, table, titles};
use crate::web::editor::arrow;
use crate::web::state::{App, Tab};
use crate::words;

const PAGE: usize = 150;

pub fn panel(app: App) -> AnyView {
    let (refusals, shown) = (RwSignal::new(true), RwSignal::new(PAGE));
    let filter = Control::loose(
        ("Show refusals", "Times when a rule or task asked for a change and did not get it."),
        move || refusals.get().to_string(),
    );
    let history = live(move || {
        let Some(outcome) = app.outcome.get() else { return nothing() };
        let (zone, with_refusals, summary) = (app.zone(), refusals.get(), &outcome.summary);
        let listed: Vec<usize> = (0..outcome.trace.events.len())
            .filter(|index| with_refusals || outcome.trace.events[*index].is_activity())
            .collect();
        let rows = listed.iter().take(shown.get()).map(|index| line(app, &outcome, *index, &zone)).collect();
        let refused = outcome.trace.events.len() - summary.activities;
        row![
            div(
                "hint",
                row![format!(
                    "{} and {}, of which {} held back a scale-in.",
                    words::count(summary.activities, "action"),
                    words::count(refused, "refusal"),
                    summary.refused_scale_ins
                )]
            ),
            table("Run history", titles(&["Time", "Size", "Reason", "Would notify"]), rows),
            if listed.len() > shown.get() {
                link(format!("Show more ({} left)", listed.len() - shown.get()), move || {
                    shown.update(|it| *it += PAGE)
                })
            } else {
                nothing()
            },
        ]
    });
    row![
        div(
            "bar",
            row![
                div("sentence", row!["Times in ", axis_zone(app)]),
                filter.checkbox(Box::new(move |on| refusals.set(on)))
            ]
        ),
        obstacle(app),
        div("history", history)
    ]
}

fn line(app: App, outcome: &Outcome, index: usize, zone: &Zone) -> Vec<AnyView> {
    let (event, (reason, notified)) = (outcome.trace.events[index], outcome.describe(index, zone));
    let show = move || {
        app.pinned.set(Some(event.at));
        app.tab.set(Tab::Preview);
    };
    let size = match event.is_activity() {
        true => row![arrow(event.direction), view! { <b>{format!(" {} → {}", event.from, event.to)}</b> }],
        false => span(
            "muted",
            format!("held at {} for {}", event.from, words::minutes((event.until - event.at) as i64)),
        ),
    };
    vec![
        link(zone.moment(outcome.time(event.at)), show),
        size,
        reason.into_any(),
        span("muted", notified.join(", ")),
    ]
}
