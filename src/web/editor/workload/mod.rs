//! The one panel for what the policy is played against: the traffic, what a unit serves and costs, and events.

mod assumptions;
pub mod capacity;
mod curves;
pub mod events;
pub mod price;
pub mod traffic;

use leptos::prelude::*;

use crate::assess::Subject;
use crate::choice::Choice;
use crate::design::Design;
use crate::web::controls::{Lens, div, field, fold, heading, link, live, nothing, row};
use crate::web::memo::Memo;
use crate::web::state::Dialog;
use crate::workload::Provenance;

pub fn section(design: Lens<Design>) -> AnyView {
    let (app, load) = (design.app, field!(design.load));
    let body = row![
        input(Subject::Traffic, traffic::sentence(design)),
        input(Subject::Capacity, capacity::sentence(design)),
        input(Subject::Price, price::sentence(design)),
        events::lines(load),
        fold("How each metric follows the traffic", div("fold", curves::sheet(design))),
        fold("Assumptions", div("fold", assumptions::sheet(app, field!(design.assumptions)))),
    ];
    let metrics = link("Use my metrics", move || app.dialog.set(Some(Dialog::Metrics(None, Vec::new()))));
    row![heading("Workload", metrics), super::card("Workload".into(), body)]
}

/// A line that a figure of the results can lead back to.
fn input(subject: Subject, sentence: AnyView) -> AnyView {
    view! { <div class="sentence input" tabindex="-1" data-input=subject.wire()>{sentence}</div> }.into_any()
}

pub fn badge(provenance: Provenance) -> AnyView {
    view! { " "<span class=format!("badge {}", provenance.wire())>{provenance.words()}</span> }.into_any()
}

fn live_badge(provenance: Memo<Option<Provenance>>) -> AnyView {
    live(move || provenance.get().map_or_else(nothing, badge))
}
