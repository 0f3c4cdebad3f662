//! A step rule as bands on the metric's axis, in absolute values.

use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::rule::change;
use crate::alibaba::{Band, Condition, Edit, Group, New, Step, Steps, Value};
use crate::chart::scale::round_step;
use crate::finding::Id;
use crate::numbers;
use crate::numbers::typed;
use crate::sim::{Direction, StepRounding};
use crate::web::controls::{
    Control, Part, div, each, editable, link, list, live, live_text, remove_button, row, serial, span, when,
};
use crate::web::memo::Memo;
use crate::words;

/// The values that the strip covers, from 0, and the grid that a dragged edge snaps to.
#[derive(Clone, Copy, PartialEq)]
struct Strip {
    top: f64,
    snap: f64,
}

impl Strip {
    fn percent(self, value: f64) -> String {
        format!("{}%", (value / self.top).clamp(0.0, 1.0) * 100.0)
    }
}

pub fn editor(group: Part<Group>, alarm: Id, steps: Part<Steps>, condition: Memo<Condition>) -> AnyView {
    let metric = group.memo(move |it| it.alarm(alarm).cloned().unwrap_or_default().watched(&condition.get()));
    let bands = steps.memo(move |it| it.bands(condition.get().threshold));
    let dragging = RwSignal::new(false);
    let strip = Memo::new(move |last: Option<&Strip>| {
        let edges =
            bands.get().into_iter().flat_map(|band| [band.low, band.high]).filter(|edge| edge.is_finite());
        let top = if metric.get().unit == "%" {
            100.0
        } else {
            round_step(edges.fold(condition.get().threshold, f64::max) * 1.3)
        };
        // The scale must not move under the pointer.
        last.copied().filter(|_| dragging.get()).unwrap_or(Strip { top, snap: top / 100.0 })
    });
    let blocks = live(move || {
        let (strip, kind, all) = (strip.get(), steps.with(|it| it.adjustment), bands.get());
        let largest = all.iter().map(|band| band.value.abs()).max().unwrap_or(1).max(1) as f64;
        list(all.iter().map(|band: &Band| {
            let share = band.value.abs() as f64 / largest;
            view! {
                <div class="band" class:inward=band.value < 0 style:left=strip.percent(band.low) style:right=strip.percent(strip.top - band.high)
                    style:height=format!("{}px", 14.0 + 38.0 * share) style=("--share", share.to_string())><b>{kind.label(band.value)}</b></div>
            }
            .into_any()
        }))
    });
    let others = live(move || {
        let (strip, assumptions) = (strip.get(), group.app.read(|it| it.assumptions));
        let guides = group
            .with(|it| it.guides(&assumptions))
            .into_iter()
            .filter(|it| it.by.0 != alarm && it.key.same(&metric.get().key));
        list(guides.filter(|it| it.band.0 < it.band.1).map(|it| {
            view! {
                <div class="other-band" class:inward=it.direction == Direction::In title="Another task" style:left=strip.percent(it.band.0)
                    style:right=strip.percent(strip.top - it.band.1)>{group.with(|group| group.name_of(it.by.0).to_owned())}</div>
            }
            .into_any()
        }))
    });
    // Each edge belongs to the step that starts there, seen from the threshold.
    let upward = Memo::new(move |_| condition.get().comparison.is_upward());
    let in_order = Memo::new(move |_| {
        let order: Vec<Id> = bands.get().iter().map(|band| band.step as Id).collect();
        if upward.get() { order } else { order.into_iter().rev().collect() }
    });
    let handle =
        move |index: Id| Some(handle(group, alarm, steps, index as usize, (condition, strip, dragging)));
    let ends = live(move || row![span("end", "0"), span("end right", words::number(strip.get().top))]);
    let line = move |index: Id| {
        let step =
            steps.part((steps.ids.0, index + 1), move |steps| steps.steps.get(index as usize).copied())?;
        Some(step_line(steps, step, condition))
    };
    let add =
        move || group.app.apply([Edit::Add(New::Step { rule: steps.ids.0, width: strip.get().top / 10.0 })]);
    let heads = live(move || {
        let (from, to) = if upward.get() { ("from", "to under") } else { ("down from", "to above") };
        row![
            span("", format!("{} {from}", words::capitalised(&metric.get().label))),
            span("", to),
            span("", "Change"),
            span("", "")
        ]
    });
    row![
        div("strip", row![others, blocks, ends, each(in_order, handle)]),
        probe(group, steps, condition, Signal::derive(move || metric.get().label)),
        div("steps", row![div("step head", heads), each(in_order, line)]),
        link("+ Add step", add),
    ]
}

fn inner_edge(step: &Step, upward: bool) -> f64 {
    if upward { step.low() } else { step.high() }
}

fn handle(
    group: Part<Group>,
    alarm: Id,
    steps: Part<Steps>,
    index: usize,
    (condition, strip, dragging): (Memo<Condition>, Memo<Strip>, RwSignal<bool>),
) -> AnyView {
    let (rule, gesture) = (steps.ids.0, serial());
    let value = steps.memo(move |it| {
        condition.with(|at| {
            it.steps
                .get(index)
                .map_or(0.0, |step| numbers::tidy(at.threshold + inner_edge(step, at.comparison.is_upward())))
        })
    });
    let move_to = move |wanted: f64| {
        let Strip { top, snap } = strip.get_untracked();
        let to = numbers::tidy((wanted.clamp(0.0, top) / snap).round() * snap);
        group.app.apply([Edit::MoveEdge { alarm, step: (rule, index as Id + 1), to, narrowest: snap }]);
    };
    let pressed = move |event: web_sys::PointerEvent| {
        event_target::<web_sys::Element>(&event).set_pointer_capture(event.pointer_id()).ok();
        dragging.set(true);
    };
    let moved = move |event: web_sys::PointerEvent| {
        let area = event
            .current_target()
            .and_then(|it| it.unchecked_into::<web_sys::Element>().parent_element())
            .filter(|_| dragging.get_untracked());
        let Some(area) = area.map(|it| it.get_bounding_client_rect()) else { return };
        let wanted = (f64::from(event.client_x()) - area.left()) / area.width() * strip.get_untracked().top;
        group.app.in_gesture(gesture, || move_to(wanted));
    };
    let released = move |_| {
        dragging.set(false);
        group.app.end_gesture();
    };
    let key = move |event: web_sys::KeyboardEvent| {
        let keys = [
            ("ArrowRight", 1.0),
            ("ArrowUp", 1.0),
            ("ArrowLeft", -1.0),
            ("ArrowDown", -1.0),
            ("PageUp", 5.0),
            ("PageDown", -5.0),
        ];
        let Some((_, by)) = keys.iter().find(|(key, _)| *key == event.key()) else { return };
        event.prevent_default();
        move_to(value.get() + by * strip.get().snap);
    };
    view! {
        <div class="handle" role="slider" tabindex="0" aria-label=format!("Start of step {}", index + 1) title="Drag, or use the arrow keys"
            hidden=move || !value.get().is_finite() aria-valuemin="0" aria-valuemax=move || strip.get().top aria-valuenow=move || value.get()
            style:left=move || strip.get().percent(value.get()) data-value=move || words::number(value.get())
            on:pointerdown=pressed on:pointermove=moved on:lostpointercapture=released on:keydown=key></div>
    }
    .into_any()
}

fn step_line(steps: Part<Steps>, step: Part<Step>, condition: Memo<Condition>) -> AnyView {
    let upward = move || condition.with(|condition| condition.comparison.is_upward());
    let absolute = move |offset: f64| {
        if offset.is_finite() {
            numbers::tidy(condition.get().threshold + offset).to_string()
        } else {
            "no limit".to_owned()
        }
    };
    let outer_edge = move |it: &Step| if upward() { it.high() } else { it.low() };
    let outer = move |(is_open, _): (bool, bool)| {
        if is_open {
            return span("muted", "no limit");
        }
        let edge = step.field(outer_edge, if upward() { Value::Upper } else { Value::Lower });
        let parse = move |text: &str| {
            let (threshold, (low, high)) =
                (condition.get().threshold, steps.with(|it| it.room_around(edge.get())));
            let offset = numbers::tidy(typed::number(text)? - threshold);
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
            Box::new(move |it| absolute(*it)),
            Box::new(parse),
        )
    };
    div(
        "step",
        row![
            span("", live_text(move || absolute(step.with(|it| inner_edge(it, upward()))))),
            span("", when(step.memo(move |it| (outer_edge(it).is_infinite(), upward())), outer)),
            span("", change(editable!(step.value, Value::Change), steps.memo(|it| it.adjustment))),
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
        let to_nearest = group.app.read(|it| it.assumptions.step_rounding == StepRounding::Nearest);
        let asked = steps.with(|it| {
            it.probe(&condition.get(), value.get(), size.get().clamp(0.0, 1e6) as i64, to_nearest)
        });
        group.with(|it| asked.min(it.maximum).max(it.minimum)).to_string()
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
