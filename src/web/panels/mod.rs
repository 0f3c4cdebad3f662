//! The right column: one panel for each tab.

mod activity;
mod chart;
mod compare;
mod export;
mod findings;
mod load;
mod preview;
mod schedule;
mod tune;
mod week_grid;

use std::sync::Arc;

use leptos::prelude::*;

use super::controls::{div, live, nothing, row};
use super::state::{App, Tab};
use crate::design::Outcome;

pub fn panel(app: App, tab: Tab) -> AnyView {
    match tab {
        Tab::Preview => preview::panel(app),
        Tab::Schedule => schedule::panel(app),
        Tab::Activity => activity::panel(app),
        Tab::Compare => compare::panel(app),
        Tab::Export => export::panel(app),
    }
}

/// The baseline's run, if it covers the same minutes as `outcome`, which may be an older one.
fn baseline_beside(app: App, outcome: &Outcome) -> Option<Arc<Outcome>> {
    app.baseline_run.get()?.ok().filter(|baseline| baseline.workload.span == outcome.workload.span)
}

/// Says why the design cannot be run, and that what is shown is older.
fn obstacle(app: App) -> AnyView {
    live(move || {
        app.obstacle.get().map_or_else(nothing, |why| {
            let shown = if app.outcome.with(Option::is_some) {
                " This is the last result that could be worked out."
            } else {
                ""
            };
            div("callout warning", row![format!("The policy cannot run yet. {why}{shown}")])
        })
    })
}
