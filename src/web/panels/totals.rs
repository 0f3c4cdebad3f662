//! The four tiles above the charts. The first holds the price, and the fixed size that the cost is set against.

use leptos::prelude::*;

use crate::choice::Choice;
use crate::design::Outcome;
use crate::money::Currency;
use crate::numbers::typed;
use crate::sim::{Assumption, Billing, Direction};
use crate::web::controls::{Control, Lens, div, field, live, live_text, nothing, row, shown_if, span};
use crate::web::memo::Memo;
use crate::web::state::App;
use crate::{limits, words};

pub fn tiles(app: App) -> AnyView {
    shown_if(Memo::new(move |_| app.outcome.with(Option::is_some)), move || {
        let others = live(move || {
            app.outcome.get().map_or_else(nothing, |outcome| {
                row![billed(&outcome), overload(app, &outcome), actions(&outcome)]
            })
        });
        div("totals", row![cost(app), others, super::history::tile(app)])
    })
}

fn tile(title: String, class: &'static str, value: String, note: String) -> AnyView {
    div("total", row![span("muted", title), span(class, value), span("muted", note)])
}

fn length(outcome: &Outcome) -> String {
    words::minutes(outcome.minutes() as i64)
}

fn cost(app: App) -> AnyView {
    let design = Lens::design();
    let assumptions = field!(design.assumptions);
    let of_run = move |text: fn(&Outcome) -> String| {
        live_text(move || app.outcome.get().map(|outcome| text(&outcome)).unwrap_or_default())
    };
    let set_price = move |text: &str| {
        let mut changed = assumptions.get();
        changed.set(Assumption::Price, text).map_err(|expected| format!("It must be {expected}."))?;
        assumptions.try_set(changed)
    };
    let about = ("Price", "Of one unit for one hour. Type your own: this is no quotation.");
    let price = assumptions
        .control(about, Box::new(|assumptions| assumptions.get(Assumption::Price)))
        .input(Vec::new(), set_price);
    let currencies = Currency::ALL.iter().map(|currency| (*currency, currency.wire().to_owned())).collect();
    let about = ("Currency", "Labels the price and the costs. Nothing is converted.");
    let currency =
        field!(assumptions.currency).pick(about, currencies, |currency| currency.wire().to_owned());
    let figure = of_run(|outcome| outcome.assumptions.currency.amount(outcome.summary.monthly_cost));
    let period = of_run(|outcome| match outcome.is_month_rough() {
        true => format!(" a month, roughly, from {}", length(outcome)),
        false => " a month".to_owned(),
    });
    div(
        "total cost",
        row![
            span(
                "muted",
                row![
                    "At ",
                    price,
                    " ",
                    currency,
                    of_run(|outcome| format!(" per {}-hour", outcome.policy.unit()))
                ]
            ),
            span("", row![span("figure", figure), span("muted", period)]),
            span("muted", against_fixed(app)),
        ],
    )
}

fn against_fixed(app: App) -> AnyView {
    let bounds = app.results.run.bounds;
    let size = Memo::new(move |_| {
        let (chosen, highest) = app.read(|design| (design.compared_size, design.policy().extent().1));
        chosen.or(bounds.get().map(|bounds| bounds.fixed_size)).unwrap_or(highest)
    });
    let set_size = move |text: &str| {
        let size = if text.trim().is_empty() { None } else { Some(typed::whole_number(text)?) };
        let sizes = app.read(|design| design.usage().sizes);
        if size.is_some_and(|size| !(1..=limits::SIZE).contains(&size) || !sizes.allows(size)) {
            return Err(sizes
                .rungs()
                .map_or("Type 1 or more.".to_owned(), |rungs| format!("Type {}.", words::either(rungs))));
        }
        app.edit(|design| design.compared_size = size);
        Ok(())
    };
    let difference = move || {
        let Some(outcome) = app.outcome.get() else { return String::new() };
        let fixed = outcome.usage().fixed_cost(size.get(), outcome.workload.span);
        let saving = if fixed > 0.0 { ((1.0 - outcome.summary.cost / fixed) * 100.0).round() } else { 0.0 };
        format!(
            "{}% {} than a fixed ",
            words::number(saving.abs()),
            if saving < 0.0 { "more" } else { "less" }
        )
    };
    let is_short = move || bounds.get().is_some_and(|bounds| size.get() < bounds.peak_units);
    let about = ("Fixed size to compare with", "Empty it for the smallest size that never overloads.");
    row![
        live_text(difference),
        Control::loose(about, move || size.get().to_string()).input(Vec::new(), set_size),
        live_text(move || if is_short() { ", itself too small" } else { "" }.to_owned()),
    ]
}

fn billed(outcome: &Outcome) -> AnyView {
    let billing = if outcome.usage().billing == Billing::HourlyPeak {
        "highest size in each hour"
    } else {
        "counted by the minute"
    };
    let note =
        format!("{} {}-hours, {billing}", words::number(outcome.summary.unit_hours), outcome.policy.unit());
    tile(
        format!("Cost of {}", length(outcome)),
        "figure",
        outcome.assumptions.currency.amount(outcome.summary.cost),
        note,
    )
}

fn overload(app: App, outcome: &Outcome) -> AnyView {
    let (summary, overloads) = (&outcome.summary, outcome.overloads());
    let pinned = words::minutes(summary.pinned_minutes as i64);
    let longest = overloads.iter().max_by_key(|span| span.len());
    let note = match (longest, summary.overloaded_minutes, summary.pinned_minutes) {
        (Some(span), ..) => format!("longest on {}", app.zone().moment(outcome.time(span.start))),
        (None, Some(_), 0) if !outcome.workload.demand_binds => "the queue never grew too long".to_owned(),
        (None, Some(_), 0) => "capacity always met demand".to_owned(),
        (None, Some(_), _) => format!("demand is unknown for {pinned}"),
        (None, None, 0) => "a replay does not show demand".to_owned(),
        (None, None, _) => format!("the recording was at its top for {pinned}"),
    };
    let class = if overloads.is_empty() { "figure" } else { "figure fail" };
    tile(format!("Overloaded in {}", length(outcome)), class, summary.overload_text(), note)
}

fn actions(outcome: &Outcome) -> AnyView {
    let (all, outs) = (
        outcome.summary.activities,
        outcome.trace.activities().filter(|event| event.direction == Direction::Out).count(),
    );
    tile(
        format!("Scale actions in {}", length(outcome)),
        "figure",
        words::number(all as f64),
        format!("{outs} out, {} in", all - outs),
    )
}
