//! The incidents of the run, the worst first, with the edits that would have shortened the chosen one.

use std::sync::Arc;

use leptos::prelude::*;

use crate::history::incidents::Incident;
use crate::tune::Remedy;
use crate::web::controls::{div, fold, heading, link, list, live, nothing, repeating_link, row, span};
use crate::web::state::App;
use crate::web::worker::Remote;
use crate::words;
use crate::worker::jobs::Explain;

/// The remedies need many runs, so they wait until the typing has paused.
const PAUSE_MILLISECONDS: u32 = 300;

pub fn card(app: App) -> AnyView {
    let chosen = app.remembered.signal("incident", 0);
    let job = move || {
        app.results.run.outcome().filter(|outcome| outcome.summary.overloaded_minutes > Some(0))?;
        let mut design = app.results.simulated.get()?;
        design.locks = app.read(|design| design.locks.clone());
        Some(Explain { document: design.into(), chosen: chosen.get(), now: app.now })
    };
    let explained = Remote::new(PAUSE_MILLISECONDS, job, |job, answer| {
        (job.document.design.load.span().start, Arc::new(answer.0))
    });
    live(move || {
        let (start, answer) = match explained.latest() {
            None => return nothing(),
            Some(Err(cause)) => {
                return div("callout warning", row![format!("The incidents cannot be explained. {cause}")]);
            }
            Some(Ok(latest)) => latest,
        };
        let (incidents, count, remedies) = &*answer;
        let index = Some(chosen.get()).filter(|index| *index < incidents.len()).unwrap_or(0);
        let Some(incident) = incidents.get(index) else { return nothing() };
        let when = |incident: &Incident| {
            let [first, last] = [incident.minutes.start, incident.minutes.end].map(|t| start + t as i64);
            let end = if last - first < crate::time::DAY {
                app.zone().clock(last)
            } else {
                app.zone().moment(last)
            };
            format!("{} to {end}", app.zone().moment(first))
        };
        let choose = |index: usize| {
            let index = index % incidents.len();
            let minute = incidents[index].minutes.start;
            move || {
                chosen.set(index);
                app.pinned.set(Some(minute));
            }
        };
        let steps = (incidents.len() > 1).then(|| {
            row![
                repeating_link("‹ Previous", choose(index + incidents.len() - 1)),
                repeating_link("Next ›", choose(index + 1))
            ]
        });
        let line = |(index, incident): (usize, &Incident)| {
            let cause = crate::choice::Choice::words(incident.causes[0].0);
            div(
                "line",
                row![
                    link(when(incident), choose(index)),
                    span("muted", format!("{} min, mostly {cause}", incident.overloaded()))
                ],
            )
        };
        let shown = if *count > incidents.len() {
            format!("The worst {} of {count}", incidents.len())
        } else {
            format!("All {count}, the worst first")
        };
        let body = row![
            heading(format!("Incident, {}", when(incident)), row![steps]),
            div("line", row![incident.message.clone()]),
            if explained.is_working() {
                div("line muted", row!["Trying edits…"])
            } else {
                offers(app, remedies)
            },
            (incidents.len() > 1).then(|| fold(shown, list(incidents.iter().enumerate().map(line)))),
        ];
        view! { <section class="card incidents" class:outdated=explained.is_working() aria-label="Incidents">{body}</section> }.into_any()
    })
}

fn offers(app: App, remedies: &[Remedy]) -> AnyView {
    if remedies.is_empty() {
        return div(
            "line muted",
            row!["No single edit shortens it without doing harm elsewhere. Tune tries several at once."],
        );
    }
    list(remedies.iter().map(|remedy| {
        let (edits, way) = (remedy.edits.clone(), if remedy.monthly_cost < 0.0 { "less" } else { "more" });
        let effect = format!(
            " {} less, {} a month {way}",
            words::minutes(remedy.minutes_saved as i64),
            app.money(remedy.monthly_cost.abs())
        );
        div(
            "line remedy",
            div(
                "",
                row![link(remedy.label.clone(), move || app.apply(edits.clone())), span("muted", effect)],
            ),
        )
    }))
}
