//! The figures above the charts. A click on one shows how it was worked out, and from what.

use leptos::prelude::*;

use super::verdict::reveal_input;
use crate::assess::{Assessment, Subject};
use crate::choice::Choice;
use crate::design::Outcome;
use crate::money::MONTH_HOURS;
use crate::numbers::typed;
use crate::sim::{Billing, Direction};
use crate::web::controls::{Control, div, link, list, live, live_text, nothing, row, shown_if, span};
use crate::web::editor::workload::badge;
use crate::web::memo::Memo;
use crate::web::state::App;
use crate::workload::Provenance;
use crate::{limits, words};

#[derive(Clone, Copy, PartialEq)]
enum Figure {
    Cost,
    Overload,
    Wait,
    AgainstFixed,
    Sizes,
    Actions,
}

pub fn tiles(app: App) -> AnyView {
    let traced = app.remembered.signal("traced figure", None::<Figure>);
    let is_real =
        Memo::new(move |_| app.outcome.with(Option::is_some) && !app.assessment.get().rests_on_sample());
    let of_run = move |draw: fn(App, &Outcome, RwSignal<Option<Figure>>) -> AnyView| {
        live(move || app.outcome.get().map_or_else(nothing, |outcome| draw(app, &outcome, traced)))
    };
    let totals = row![
        shown_if(is_real, move || row![of_run(cost), of_run(service), against_fixed(app, traced)]),
        shown_if(Memo::new(move |_| !is_real.get()), move || of_run(sizes)),
        of_run(actions),
        super::history::tile(app),
    ];
    let trace = live(move || {
        traced
            .get()
            .zip(app.outcome.get())
            .map_or_else(nothing, |(figure, outcome)| trace(figure, &outcome, &app.assessment.get()))
    });
    row![div("totals", totals), trace, caveats(app)]
}

fn tile(
    figure: Figure,
    traced: RwSignal<Option<Figure>>,
    class: &'static str,
    value: AnyView,
    note: AnyView,
) -> AnyView {
    let is_open = move || traced.get() == Some(figure);
    let toggle = move |_| traced.set(Some(figure).filter(|_| !is_open()));
    let button = view! { <button type="button" class=class title="Where this figure comes from" aria-expanded=move || is_open().to_string() on:click=toggle>{value}</button> };
    div("total", row![button, span("muted", note)])
}

fn cost(app: App, outcome: &Outcome, traced: RwSignal<Option<Figure>>) -> AnyView {
    let (summary, tariff) = (&outcome.summary, app.tariff());
    let (amount, lead) = match summary.monthly_cost {
        Some(_) => (tariff.words(summary.monthly_unit_hours), String::new()),
        None => (words::number(summary.monthly_unit_hours.round()), format!("{}-hours ", tariff.unit)),
    };
    let rough = if summary.has_whole_week { "" } else { ", roughly" };
    let events = if summary.event_unit_hours == 0.0 {
        String::new()
    } else {
        format!(", and {} once for events", tariff.words(summary.event_unit_hours))
    };
    tile(Figure::Cost, traced, "figure", row![amount], row![format!("{lead}a month{rough}{events}")])
}

fn service(app: App, outcome: &Outcome, traced: RwSignal<Option<Figure>>) -> AnyView {
    let summary = &outcome.summary;
    let length = match summary.measured_minutes {
        measured if measured < summary.minutes => {
            format!("the {} that have data", words::minutes(measured as i64))
        }
        _ => words::minutes(summary.minutes as i64),
    };
    let class = if summary.overloaded_minutes > Some(0) { "figure fail" } else { "figure" };
    let overload = tile(
        Figure::Overload,
        traced,
        class,
        row![summary.overload_text()],
        row![format!("overloaded in {length}")],
    );
    let wait = summary.wait_text().map(|wait| {
        let longest = outcome
            .trace
            .waits
            .iter()
            .enumerate()
            .filter(|(_, wait)| **wait > 0.0)
            .max_by(|a, b| a.1.total_cmp(b.1));
        let when =
            longest.map_or(String::new(), |(t, _)| format!(", on {}", app.zone().moment(outcome.time(t))));
        tile(Figure::Wait, traced, "figure", row![wait], row![format!("longest wait{when}")])
    });
    row![wait, overload]
}

fn against_fixed(app: App, traced: RwSignal<Option<Figure>>) -> AnyView {
    let bounds = app.results.run.bounds;
    let size = Memo::new(move |_| {
        let (chosen, highest) = app.read(|design| (design.compared_size, design.policy().extent().1));
        chosen.or(bounds.get().map(|bounds| bounds.fixed_size)).unwrap_or(highest)
    });
    let set_size = move |text: &str| {
        let size = if text.trim().is_empty() { None } else { Some(typed::whole_number(text)?) };
        if let Some(size) = size {
            app.read(|design| design.require_size(size as f64))?;
        }
        if size.is_some_and(|size| !(1..=limits::SIZE).contains(&size)) {
            return Err("Type 1 or more.".to_owned());
        }
        app.edit(|design| design.compared_size = size);
        Ok(())
    };
    let difference = live_text(move || {
        let Some(outcome) = app.outcome.get() else { return String::new() };
        let saving = ((1.0 - outcome.summary.monthly_unit_hours / (size.get().max(1) as f64 * MONTH_HOURS))
            * 100.0)
            .round();
        format!("{}% {}", words::number(saving.abs()), if saving < 0.0 { "more" } else { "less" })
    });
    let is_short = move || bounds.get().is_some_and(|bounds| size.get() < bounds.peak_units);
    let about = ("Fixed size to compare with", "Empty it for the smallest size that never overloads.");
    let note = row![
        "than a fixed ",
        Control::loose(about, move || size.get().to_string()).input(Vec::new(), set_size),
        live_text(move || if is_short() { ", itself too small" } else { "" }.to_owned()),
    ];
    tile(Figure::AgainstFixed, traced, "figure", difference, note)
}

fn sizes(_: App, outcome: &Outcome, traced: RwSignal<Option<Figure>>) -> AnyView {
    let (fewest, most) = crate::numbers::extremes(&outcome.trace.sizes).unwrap_or_default();
    let range = if fewest == most { most.to_string() } else { format!("{fewest} to {most}") };
    tile(
        Figure::Sizes,
        traced,
        "figure",
        row![range],
        row![format!("{}s", outcome.policy.unit()), badge(Provenance::Sample)],
    )
}

fn actions(app: App, outcome: &Outcome, traced: RwSignal<Option<Figure>>) -> AnyView {
    let (all, outs) = (
        outcome.summary.activities,
        outcome.trace.activities().filter(|event| event.direction == Direction::Out).count(),
    );
    let note = format!(
        "scale actions in {}: {outs} out, {} in",
        words::minutes(outcome.minutes() as i64),
        all - outs
    );
    let sample = app.assessment.get().rests_on_sample().then(|| badge(Provenance::Sample));
    tile(Figure::Actions, traced, "figure", row![words::number(all as f64)], row![note, sample])
}

fn method(figure: Figure, outcome: &Outcome) -> String {
    let (summary, unit) = (&outcome.summary, outcome.policy.unit());
    match figure {
        Figure::Cost => format!(
            "The run of {} takes {} {unit}-hours, {}. An ordinary month has 730 hours, its share of weekends and no one-off events, and takes {}.",
            words::minutes(summary.minutes as i64),
            words::number(summary.unit_hours),
            if outcome.usage.billing == Billing::HourlyPeak { "with each clock hour billed at its highest size" } else { "counted by the minute" },
            words::number(summary.monthly_unit_hours.round())
        ),
        Figure::Overload if !outcome.workload.demand_binds && summary.overloaded_minutes.is_some() => "The minutes in which the queue was slower or deeper than is tolerated.".to_owned(),
        Figure::Overload => format!("The minutes in which the traffic took more than {}% of what the running {unit}s can serve.", outcome.assumptions.overloaded_above),
        Figure::Wait => "The longest that a message stayed in the queue before it was taken, first in and first out. The queue starts empty.".to_owned(),
        Figure::AgainstFixed => "The month's cost against that of one size all month. Unless you type another, it is the smallest that is never overloaded on an ordinary day.".to_owned(),
        Figure::Sizes | Figure::Actions => "What the policy did, played minute by minute. The Activity tab lists each action with its reason.".to_owned(),
    }
}

fn trace(figure: Figure, outcome: &Outcome, assessment: &Assessment) -> AnyView {
    let bears = |subject: Subject| subject != Subject::Price || figure == Figure::Cost;
    let inputs = assessment.inputs.iter().filter(|input| bears(input.subject)).map(|input| {
        let subject = input.subject;
        div(
            "line",
            row![
                link(subject.words(), move || reveal_input(subject)),
                span("", row![format!("{}.", input.text), badge(input.provenance)])
            ],
        )
    });
    view! { <section class="card trace" aria-label="Where this figure comes from"><p>{method(figure, outcome)}</p>{list(inputs)}</section> }.into_any()
}

/// Those that the verdict has not told already.
fn caveats(app: App) -> AnyView {
    live(move || {
        let assessment = app.assessment.get();
        let reason = assessment.reason();
        let untold = assessment.caveats.iter().filter(|caveat| !reason.contains(&caveat.to_string()));
        list(untold.map(|caveat| {
            view! { <p class="caveat" data-caveat=caveat.code()>{caveat.to_string()}</p> }.into_any()
        }))
    })
}
