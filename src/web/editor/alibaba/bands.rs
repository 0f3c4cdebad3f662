//! The editor of a step rule: its strip of bands, a probe, and a line for each step, all in absolute values.

use leptos::prelude::*;

use super::rule::change;
use super::strip::Strip;
use crate::alibaba::{Adjustment, Condition, Edit, Group, New, Step, Steps, Value};
use crate::finding::Id;
use crate::numbers::{self, typed};
use crate::sim::StepRounding;
use crate::web::controls::{
    Control, Part, div, each, editable, link, live, live_text, remove_button, row, shown_if, span, when,
};
use crate::web::memo::Memo;
use crate::words;

const ONE_KIND: &str = "A rule has one kind of change, so all of its steps are percentages. For “2 instances, then 50%”, make the first step 1%, \
and set Minimum step to 2 under the three dots.";

pub fn editor(group: Part<Group>, alarm: Id, steps: Part<Steps>, condition: Memo<Condition>) -> AnyView {
    let metric =
        group.memo(move |group| group.alarm(alarm).cloned().unwrap_or_default().watched(&condition.get()));
    let strip = Strip::new(group, alarm, steps, condition, metric);
    let line = move |index: Id| {
        let step =
            steps.part((steps.ids.0, index + 1), move |steps| steps.steps.get(index as usize).copied())?;
        Some(step_line(steps, step, condition, strip))
    };
    let add =
        move || group.app.apply([Edit::Add(New::Step { rule: steps.ids.0, width: strip.top.get() / 10.0 })]);
    let heads = live(move || {
        let is_upward = condition.get().comparison.is_upward();
        let (from, to) = if is_upward { ("from", "to under") } else { ("down from", "to above") };
        row![
            span("", format!("{} {from}", words::capitalised(&metric.get().label))),
            span("", to),
            span("", "Change"),
            span("time", "Time"),
            span("", "")
        ]
    });
    row![
        strip.view(),
        div("conversion", live_text(move || strip.in_traffic())),
        probe(group, steps, condition, Signal::derive(move || metric.get().label)),
        div("steps", row![div("step head", heads), each(strip.in_order, line)]),
        shown_if(
            steps.memo(|steps| steps.adjustment == Adjustment::Percent
                && steps.steps.len() > 1
                && steps.least.is_none()),
            || div("conversion", row![ONE_KIND])
        ),
        link("+ Add step", add),
    ]
}

fn step_line(steps: Part<Steps>, step: Part<Step>, condition: Memo<Condition>, strip: Strip) -> AnyView {
    let upward = move || condition.with(|condition| condition.comparison.is_upward());
    let absolute = move |offset: f64| {
        if offset.is_finite() {
            numbers::tidy(condition.get().threshold + offset).to_string()
        } else {
            "no limit".to_owned()
        }
    };
    let outer_edge = move |step: &Step| step.outer_edge(upward());
    let outer = move |(is_open, _): (bool, bool)| {
        if is_open {
            return span("muted", "no limit");
        }
        let edge = step.field(outer_edge, if upward() { Value::Upper } else { Value::Lower });
        let parse = move |text: &str| {
            let (threshold, (low, high)) =
                (condition.get().threshold, steps.with(|steps| steps.room_around(edge.get())));
            let offset = numbers::tidy(typed::number(typed::without(strip.unit(), text))? - threshold);
            let limits = [("above", low), ("below", high)]
                .into_iter()
                .filter(|(_, limit)| limit.is_finite())
                .map(|(side, limit)| format!("{side} {}", absolute(limit)));
            if low < offset && offset < high {
                Ok(offset)
            } else {
                Err(format!("Type a number {}.", words::all(limits)))
            }
        };
        edge.typed(
            ("Band edge", "In the metric's own values. It is exported as an offset from the threshold."),
            Vec::new(),
            Box::new(move |offset| absolute(*offset)),
            Box::new(parse),
        )
    };
    div(
        "step",
        row![
            span("", live_text(move || absolute(step.with(|step| step.inner_edge(upward()))))),
            span("", when(step.memo(move |step| (outer_edge(step).is_infinite(), upward())), outer)),
            span("", change(editable!(step.value, Value::Change), steps.memo(|steps| steps.adjustment))),
            span("time", live_text(move || strip.time_in(step.ids.1 - 1))),
            remove_button("this step", move || step.app.apply([Edit::Remove(step.ids)])),
        ],
    )
}

/// "From 10 instances, CPU 75 gives 13."
fn probe(
    group: Part<Group>,
    steps: Part<Steps>,
    condition: Memo<Condition>,
    label: Signal<String>,
) -> AnyView {
    let first = condition.get_untracked();
    let (size, value) = (
        RwSignal::new(10.0_f64),
        RwSignal::new(numbers::tidy(first.threshold * if first.comparison.is_upward() { 1.25 } else { 0.8 })),
    );
    let number = |about, signal: RwSignal<f64>| {
        Control::loose(about, move || signal.get().to_string()).input(Vec::new(), move |text| {
            signal.set(typed::number(text)?);
            Ok(())
        })
    };
    let result = move || {
        let to_nearest = group.app.read(|design| design.assumptions.step_rounding == StepRounding::Nearest);
        let asked = steps.with(|steps| {
            steps.probe(&condition.get(), value.get(), size.get().clamp(0.0, 1e6) as i64, to_nearest)
        });
        group.with(|group| asked.min(group.maximum).max(group.minimum)).to_string()
    };
    div(
        "sentence probe",
        row![
            "From ",
            number(("Probe size", "Try a size, to see what the rule does from there."), size),
            live_text(move || format!(" instances, {} at ", label.get())),
            number(("Probe value", "Try a value of the metric."), value),
            " gives ",
            view! { <output aria-label="Probe result">{result}</output> },
        ],
    )
}
