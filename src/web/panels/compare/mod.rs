//! The Compare and tune tab: the search and its picks, the scenarios, and the policy beside a baseline.

mod baseline;
mod front;
mod locks;
mod scenarios;
mod tune;

use std::sync::Arc;

use leptos::prelude::*;

use super::chart::{self, Cursor};
use super::obstacle;
use crate::chart::Plot;
use crate::design::Design;
use crate::finding::Id;
use crate::web::controls::{div, live, nothing, row};
use crate::web::memo::{Memo, derived};
use crate::web::state::{App, Attempt, Runner};

pub fn panel(app: App) -> AnyView {
    let selected = app.remembered.signal("scenario", None::<Id>);
    row![
        obstacle(app),
        tune::controls(app),
        tune::picks(app),
        scenarios::section(app, selected),
        run(app, selected),
        tune::changes(app),
        tune::proposals(app),
        front::folded(app),
        baseline::section(app),
    ]
}

/// The previewed policy beside the current one, or else the current one beside the baseline, in the selected scenario.
fn run(app: App, selected: RwSignal<Option<Id>>) -> AnyView {
    let scenario = Memo::new(move |_| app.read(|design| design.scenario(selected.get()?)));
    let tuned =
        Memo::new(move |_| app.results.simulated.get()?.edited(&app.previewed()?.edits, app.now).ok());
    let in_scenario =
        move |design: Design| scenario.get().map_or(design.clone(), |scenario| design.in_scenario(&scenario));
    let own = Memo::new(move |_| tuned.get().or_else(|| app.results.simulated.get()).map(in_scenario));
    let other = Memo::new(move |_| {
        if tuned.with(Option::is_some) { app.results.simulated.get() } else { app.played_baseline.get() }
            .map(in_scenario)
    });
    let (own_run, other_run) = (attempt(app, own), attempt(app, other));
    let done = |attempt| if let Attempt::Done(outcome) = attempt { Some(outcome) } else { None };
    let shown = derived(move |_| done(own_run.get()));
    let plot = derived(move |_| {
        let names = if tuned.with(Option::is_some) {
            [app.tuning.chosen_name(), "now".to_owned()]
        } else {
            ["now", "baseline"].map(str::to_owned)
        };
        Some(Arc::new(Plot::new(shown.get()?, done(other_run.get())).capacity_only(names)))
    });
    let caption = live(move || {
        let title =
            view! { <b>{scenario.get().map_or("Your load".to_owned(), |scenario| scenario.title())}</b> };
        let state = match (own_run.get(), other_run.get()) {
            (Attempt::Working, _) | (_, Attempt::Working) => div("working", row!["Running…"]),
            _ => nothing(),
        };
        div("caption", row![title, " Click a row above to see that scenario.", state])
    });
    row![caption, chart::chart(app, plot, Cursor::new(app, own, shown), RwSignal::new(false), nothing())]
}

/// Takes the run that the page has already, if it is of the same design.
fn attempt(app: App, design: Memo<Option<Design>>) -> Memo<Attempt> {
    let known = [(app.results.simulated, app.results.run), (app.played_baseline, app.baseline_run)];
    let same = Memo::new(move |_| {
        design.with(|design| known.iter().position(|(other, _)| other.with(|other| other == design)))
    });
    let own = Runner::new(
        Memo::new(move |_| design.get().filter(|_| same.get().is_none())),
        app.results.allowed_seconds,
    );
    derived(move |_| same.get().map_or(own, |index| known[index].1).attempt.get())
}
