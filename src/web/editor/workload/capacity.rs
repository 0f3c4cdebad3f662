//! How much of the traffic one unit serves, and the ways to find that out.

use leptos::prelude::*;

use super::live_badge;
use super::traffic::{rate, unit};
use crate::assess::Subject;
use crate::azure::sizes::Entity;
use crate::design::Design;
use crate::web::controls::{Lens, button, div, field, link, live, live_text, nothing, row, shown_if, when};
use crate::web::memo::Memo;
use crate::workload::{Load, Provenance, Traffic};
use crate::{numbers, words};

#[derive(Clone, Copy, PartialEq)]
enum Aid {
    Measurement,
    Listed,
}

pub fn sentence(design: Lens<Design>) -> AnyView {
    let load = field!(design.load);
    let has_traffic = load.memo(|load| load.traffic.is_some());
    let known =
        when(has_traffic, move |has_traffic| if has_traffic { served(design) } else { recorded(design) });
    let is_namespace = design.memo(|design| design.policy().sizes().rungs().is_some());
    // A brief asks that in its first question.
    let may_queue = Memo::new(move |_| {
        !design.with(|design| design.is_brief)
            && load.with(|load| {
                load.is_queue
                    || (!is_namespace.get() && (load.recording.is_none() || load.traffic_column().is_some()))
            })
    });
    let about = (
        "Queue",
        "Traffic that waits in a queue is not lost when the units are busy, and has a longest wait.",
    );
    let queue = shown_if(may_queue, move || {
        div(
            "",
            row![
                "The traffic ",
                load.map(|load| load.is_queue, Load::set_queue).either(
                    about,
                    "is served as it comes",
                    "waits in a queue"
                )
            ],
        )
    });
    row![known, queue]
}

/// For a recording of the metrics themselves, which is changed by opening it again.
fn recorded(design: Lens<Design>) -> AnyView {
    let input =
        design.memo(|design| design.inputs().into_iter().find(|input| input.subject == Subject::Capacity));
    live(move || input.get().map_or_else(nothing, |input| row![input.text, super::badge(input.provenance)]))
}

fn served(design: Lens<Design>) -> AnyView {
    let (load, aid) = (field!(design.load), RwSignal::new(None));
    let toggle = move |wanted: Aid| {
        move || aid.update(|open| *open = Some(wanted).filter(|wanted| *open != Some(*wanted)))
    };
    let serves = load.map(Load::serves, |load, serves| load.set_serves(serves, Provenance::Given));
    let about =
        ("One unit serves", "The traffic that keeps one unit fully busy, in the same terms as the traffic.");
    let is_namespace =
        design.memo(|design| design.policy().sizes().rungs().is_some() && design.load.recording.is_none());
    let open = when(Memo::new(move |_| aid.get()), move |open| match open {
        Some(Aid::Measurement) => measurement(load, aid),
        Some(Aid::Listed) => listed(design, aid),
        None => nothing(),
    });
    row![
        live_text(move || format!(
            "One {} {} ",
            unit(load),
            if load.with(|load| load.is_queue) { "works off" } else { "serves" }
        )),
        rate(serves, about, false),
        live_text(move || if load.with(|load| load.is_queue) { " a minute" } else { "" }.to_owned()),
        live_badge(load.memo(|load| Some(load.traffic.as_ref()?.source()))),
        " ",
        link("Work it out", toggle(Aid::Measurement)),
        shown_if(is_namespace, move || row![" · ", link("Microsoft's figures", toggle(Aid::Listed))]),
        open,
    ]
}

fn listed(design: Lens<Design>, aid: RwSignal<Option<Aid>>) -> AnyView {
    let (entity, kilobytes) = (Lens::local(Entity::Queue), Lens::local(1.0));
    let figure = move || entity.get().throughput(kilobytes.get());
    let take = move || {
        design.update(|design| {
            design.load.set_serves(figure().messages_a_second, Provenance::Listed);
            design
                .load
                .traffic
                .iter_mut()
                .for_each(|traffic| Traffic::OF_A_NAMESPACE.clone_into(&mut traffic.measure));
        });
        aid.set(None);
    };
    let partitions = live_text(move || {
        match design.with(|design| design.policy().sizes().rungs()) {
        Some([first, .., last]) if first > 1 => format!(" With {first} partitions the namespace has from {first} to {last} units, shared evenly among them."),
        _ => " With one partition a namespace has at most 16 units. Partitions multiply that, and are fixed when it is created.".to_owned(),
    }
    });
    let sentence = row![
        "Messages of ",
        rate(kilobytes, ("Message size", "The usual size of a message, in KB."), false),
        " KB to ",
        entity
            .choose(("Kind of entity", "Each subscription of a topic gets its own copy, which takes more.")),
        " ",
        live(move || button(
            "button",
            format!("Use {} a second", words::number(figure().messages_a_second)),
            take
        )),
    ];
    div("aid", row![sentence, div("conversion", row![live_text(move || figure().source), partitions])])
}

fn measurement(load: Lens<Load>, aid: RwSignal<Option<Aid>>) -> AnyView {
    let (traffic, units, percent) = (Lens::local(3000.0), Lens::local(4.0), Lens::local(40.0));
    let worked_out = move || numbers::tidy(traffic.get() / (units.get() * percent.get() / 100.0));
    let first_serial = crate::web::controls::serial();
    let is_usable = move || {
        (1.0..99.5).contains(&percent.get()) && !load.app.editing.has_untaken_text_after(first_serial)
    };
    let take = move |_| {
        load.update(|load| load.set_serves(worked_out(), Provenance::Measured));
        aid.set(None);
    };
    let result = move || match percent.get() {
        ..1.0 => "Near 0% it does not show".to_owned(),
        ..99.5 => format!("Use {}", words::number(worked_out())),
        _ => "At 100% it does not show".to_owned(),
    };
    div(
        "aid",
        row![
            "With traffic of ",
            rate(traffic, ("Measured traffic", "In the same terms as the traffic above."), false),
            ", ",
            rate(units, ("Measured size", "How many were running then."), false),
            format!(" {}s ran at ", unit(load)),
            percent.amount_of("%", ("Measured CPU", "Their average CPU then.")),
            " % CPU ",
            view! { <button type="button" class="button" disabled=move || !is_usable() on:click=take>{result}</button> },
        ],
    )
}
