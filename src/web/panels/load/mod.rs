//! The load above the charts. Its growth and events, each metric's curve and the assumptions fold out below it.

mod assumptions;
mod curves;
pub mod events;
mod sample;

use leptos::prelude::*;

use crate::load::Shape;
use crate::web::controls::{Control, Lens, Options, div, field, link, live_text, nothing, row, span, when};
use crate::web::memo::Memo;
use crate::web::state::{App, Dialog};
use crate::words;

#[derive(Clone, Copy, PartialEq)]
enum Sheet {
    Events,
    Curves,
    Assumptions,
}

pub fn bar(app: App, drawing: RwSignal<bool>) -> AnyView {
    let design = Lens::design();
    let (load, open) = (field!(design.load), app.remembered.signal("sheet", None));
    let toggle = |label: &'static str, sheet: Sheet| {
        let is_open = move || open.get() == Some(sheet);
        let flip = move |_| open.set(Some(sheet).filter(|_| !is_open()));
        let place = format!("0.0.{}", label.to_lowercase().replace(' ', "_"));
        view! { <button type="button" class="link" data-place=place aria-expanded=move || is_open().to_string() on:click=flip>{label}</button> }
    };
    let recorded = load.memo(|load| load.recording.as_ref().map(|recording| recording.name.clone()));
    let source = when(recorded, move |recorded| match recorded {
        Some(name) => row!["Load ", view! { <b>{name}</b> }],
        None => sample::sentence(load, drawing),
    });
    let back = when(recorded, move |recorded| {
        recorded.map_or_else(nothing, |_| {
            link("Back to a sample load", move || load.update(|load| load.use_sample(Shape::BusinessWeek)))
        })
    });
    // They change the run, so they are never out of sight.
    let changes = live_text(move || {
        load.with(|load| {
            let growth =
                (load.growth != 0.0).then(|| format!("{}% growth a year", words::number(load.growth)));
            let events = (!load.events.is_empty()).then(|| words::count(load.events.len(), "event"));
            let all = words::all(growth.into_iter().chain(events));
            if all.is_empty() { all } else { format!(", with {all}") }
        })
    });
    let links = row![
        back,
        link("Use my metrics", move || app.dialog.set(Some(Dialog::Metrics(None, Vec::new())))),
        toggle("Growth and events", Sheet::Events),
        toggle("Curves", Sheet::Curves),
        toggle("Assumptions", Sheet::Assumptions)
    ];
    let folded = when(Memo::new(move |_| open.get()), move |open| match open {
        Some(Sheet::Events) => div("card sheet", events::sheet(load)),
        Some(Sheet::Curves) => div("card sheet", curves::sheet(load)),
        Some(Sheet::Assumptions) => div("card sheet", assumptions::sheet(app, field!(design.assumptions))),
        None => nothing(),
    });
    row![
        div("sentence", row![source, " in ", axis_zone(app), span("", changes)]),
        div("bar", row![div("sentence", sample::capacity(load)), div("actions", links)]),
        folded
    ]
}

pub fn axis_zone(app: App) -> AnyView {
    let options = Signal::derive(move || {
        let mut zones = app.zones.get();
        zones.extend(Some(app.zone()).filter(|zone| !zones.contains(zone)));
        zones.iter().map(|zone| (zone.name().to_owned(), zone.city())).collect::<Options>()
    });
    let about = ("Time zone shown", "The clock that times are shown on. Add more zones on the Schedule tab.");
    Control::loose(about, move || app.zone().name().to_owned())
        .select(options, Box::new(move |name| app.chosen_zone.set(Some(name.to_owned()))))
}
