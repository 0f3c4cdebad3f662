//! The Alternatives tab: the search and its picks, the scenarios, and other policies beside this one.

mod alternatives;
mod locks;
mod scenarios;
mod tune;

use std::sync::Arc;

use leptos::prelude::*;
pub use scenarios::overload;

use super::chart::{self, Cursor};
use super::obstacle;
use crate::chart::Plot;
use crate::design::Design;
use crate::finding::Id;
use crate::limits;
use crate::web::controls::{div, live, nothing, row};
use crate::web::memo::{Memo, derived};
use crate::web::state::{App, Runner};

pub fn panel(app: App) -> AnyView {
    let selected = app.remembered.signal("scenario", None::<Id>);
    row![
        obstacle(app),
        tune::controls(app),
        tune::picks(app),
        tune::changes(app),
        scenarios::section(app, selected),
        run(app, selected),
        tune::proposals(app),
        alternatives::section(app),
    ]
}

/// The previewed pick, or else the present policy, beside all the others in the selected scenario.
fn run(app: App, selected: RwSignal<Option<Id>>) -> AnyView {
    let scenario = Memo::new(move |_| app.read(|design| design.scenario(selected.get()?)));
    let tuned =
        Memo::new(move |_| app.results.simulated.get()?.edited(&app.previewed()?.edits, app.now).ok());
    let played = move |design: Memo<Option<Design>>| {
        let in_scenario = move |design: Design| {
            scenario.get().map_or(design.clone(), |scenario| design.in_scenario(&scenario))
        };
        let design = Memo::new(move |_| design.get().map(in_scenario));
        // The open design has its run already.
        let is_open = Memo::new(move |_| design.with(|own| app.results.simulated.with(|open| own == open)));
        let other = Runner::new(
            Memo::new(move |_| design.get().filter(|_| !is_open.get())),
            app.results.allowed_seconds,
        );
        (design, move || if is_open.get() { app.results.run } else { other })
    };
    let (own, own_run) = played(Memo::new(move |_| tuned.get().or_else(|| app.results.simulated.get())));
    let (_, now_run) =
        played(Memo::new(move |_| tuned.with(Option::is_some).then(|| app.results.simulated.get())?));
    let alternative = move |index: usize| {
        let name = Memo::new(move |_| app.read(|design| Some(design.alternatives.get(index)?.name.clone())));
        (
            name,
            played(Memo::new(move |_| app.read(|design| Some(design.as_alternative(index)?.as_simulated()))))
                .1,
        )
    };
    let others: [_; limits::ALTERNATIVES] = std::array::from_fn(alternative);
    let shown = derived(move |_| own_run().outcome());
    let plot = derived(move |_| {
        let named = others.iter().filter_map(|(name, run)| name.get().zip(run().outcome()));
        let all = named.chain(now_run().outcome().map(|now| ("Now".to_owned(), now))).collect();
        let name = if tuned.with(Option::is_some) { app.tuning.chosen_name() } else { "now" };
        Some(Arc::new(Plot::new(shown.get()?).without_metrics().beside(name, all)))
    });
    let caption = live(move || {
        let title =
            view! { <b>{scenario.get().map_or("Your load".to_owned(), |scenario| scenario.title())}</b> };
        let is_working = own_run().is_working() || others.iter().any(|(_, run)| run().is_working());
        div(
            "caption",
            row![
                title,
                " Click a row above to see that scenario.",
                is_working.then(|| div("working", row!["Running…"]))
            ],
        )
    });
    row![caption, chart::chart(app, plot, Cursor::new(app, own, shown), RwSignal::new(false), nothing())]
}
