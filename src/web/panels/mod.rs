//! The right column: one panel for each tab.

mod activity;
pub mod chart;
mod compare;
mod export;
mod findings;
mod history;
mod incidents;
mod preview;
mod review_document;
mod schedule;
mod totals;
pub mod verdict;
mod week_grid;

pub use compare::overload;
use leptos::prelude::*;

use super::controls::{button, div, link, live, nothing, row};
use super::state::{App, Attempt, SECONDS_UNASKED, Tab};

pub fn panel(app: App, tab: Tab) -> AnyView {
    match tab {
        Tab::Preview => preview::panel(app),
        Tab::Schedule => schedule::panel(app),
        Tab::Activity => activity::panel(app),
        Tab::Compare => compare::panel(app),
        Tab::Export => export::panel(app),
    }
}

/// Says why there is no run of the design as it stands, and that what is shown is older.
fn obstacle(app: App) -> AnyView {
    let allowed = app.results.allowed_seconds;
    live(move || {
        let older = |words| if app.outcome.with(Option::is_some) { words } else { "" };
        match app.results.run.attempt.get() {
            Attempt::Idle | Attempt::Done(_) => nothing(),
            Attempt::Failed(why) => {
                let shown = older(" This is the last result that could be worked out.");
                div("callout warning", row![format!("The policy cannot run yet. {why}{shown}")])
            }
            Attempt::Working => {
                let words = format!("Running…{}", older(" What is shown is from before your last change."));
                div("errands", div("working", row![words, link("Cancel", move || allowed.set(0.0))]))
            }
            Attempt::Waiting(seconds) => {
                let shown = older(" What is shown is from before your last change.");
                let length = crate::words::count(seconds.ceil() as usize, "second");
                // With room to spare, so that a small edit does not ask again.
                let run =
                    button("button", "Run it", move || allowed.set((2.0 * seconds).max(SECONDS_UNASKED)));
                div("callout warning", row![format!("This run may take about {length}.{shown} "), run])
            }
        }
    })
}
