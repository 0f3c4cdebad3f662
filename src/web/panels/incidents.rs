//! The incidents of the run, the worst first, with the edits that would have shortened the chosen one.

use leptos::prelude::*;

use crate::assess::incidents::Incident;
use crate::search::Remedy;
use crate::web::controls::{div, fold, heading, link, list, live, nothing, repeating_link, row, span};
use crate::web::memo::Memo;
use crate::web::state::App;
use crate::words;

pub fn card(app: App) -> AnyView {
    let (chosen, trials, remedies) = (app.results.incident, app.results.trials, app.results.remedies);
    let is_real = Memo::new(move |_| !app.assessment.get().rests_on_sample());
    let start = Memo::new(move |_| {
        app.outcome
            .get()
            .filter(|outcome| outcome.summary.overloaded_minutes > Some(0))
            .map(|outcome| outcome.time(0))
    });
    live(move || {
        let (Some(start), Some(answer)) = (start.get().filter(|_| is_real.get()), trials.latest()) else {
            return nothing();
        };
        let answer = match answer {
            Err(cause) => {
                return div("callout warning", row![format!("The incidents cannot be explained. {cause}")]);
            }
            Ok(answer) => answer,
        };
        let (incidents, count) = (&answer.0.incidents, &answer.1);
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
                app.pin(minute);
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
            match remedies.fresh() {
                None => div("line muted", row!["Trying edits…"]),
                Some(Ok(found)) if !found.is_empty() => offers(app, &found),
                Some(_) if incident.is_beyond_ceiling => nothing(),
                Some(_) => div(
                    "line muted",
                    row![
                        "No single edit shortens it without doing harm elsewhere. Tune tries several at once."
                    ]
                ),
            },
            (incidents.len() > 1).then(|| fold(shown, list(incidents.iter().enumerate().map(line)))),
        ];
        view! { <section class="card incidents" class:outdated=trials.is_working() aria-label="Incidents">{body}</section> }.into_any()
    })
}

fn offers(app: App, remedies: &[Remedy]) -> AnyView {
    list(remedies.iter().map(|remedy| {
        let edits = remedy.edits.clone();
        let effect = format!(
            " This incident would be {} shorter. Over the whole run it {}.",
            words::minutes(remedy.minutes_saved as i64),
            remedy.impact.words(app.tariff())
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
