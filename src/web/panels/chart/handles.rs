//! The handles of thresholds and band edges, which the pointer or the arrow keys move.

use std::sync::Arc;

use leptos::prelude::*;

use super::pointer::Pointer;
use crate::chart::{Handle, Stack};
use crate::design::Design;
use crate::finding::Place;
use crate::sim::Direction;
use crate::sim::overlay::Grip;
use crate::web::memo::Memo;
use crate::web::state::{App, Hand};

const HELP: &str = "Drag it, or press the up and down arrows. With Shift it moves five steps.";

pub fn handles(app: App, stack: Memo<Option<Arc<Stack>>>, pointer: Pointer) -> AnyView {
    let all = Memo::new(move |_| stack.get().map_or(Vec::new(), |stack| stack.handles.clone()));
    let places =
        move || all.with(|all| all.iter().map(|handle| handle.grips[0].place.clone()).collect::<Vec<_>>());
    view! { <For each=places key=Place::clone children=move |place| knob(app, all, place, pointer) /> }
        .into_any()
}

fn knob(app: App, all: Memo<Vec<Handle>>, place: Place, pointer: Pointer) -> AnyView {
    let handle =
        Memo::new(move |_| all.with(|all| all.iter().find(|handle| handle.grips[0].place == place).cloned()));
    let read = move |part: fn(&Handle) -> String| move || handle.with(|handle| handle.as_ref().map(part));
    // While the keys are on it, it stays the same lines, even as it passes others.
    let (hand, held) = (Hand::default(), StoredValue::new(None::<Handle>));
    let key = move |event: web_sys::KeyboardEvent| {
        let steps = match event.key().as_str() {
            "ArrowUp" | "ArrowRight" => 1.0,
            "ArrowDown" | "ArrowLeft" => -1.0,
            "PageUp" => 10.0,
            "PageDown" => -10.0,
            _ => return,
        };
        event.prevent_default();
        event.stop_propagation();
        let Some(own) = held.get_value().or(handle.get_untracked()) else { return };
        held.set_value(Some(own.clone()));
        // The chart may be of an older run, so the value is taken from the design.
        let Some(now) =
            untrack(|| app.read(|design| present_grips(design, &own))).first().map(|grip| grip.at)
        else {
            return;
        };
        let to = now + steps * own.step() * if event.shift_key() { 5.0 } else { 1.0 };
        app.in_gesture(hand, move || move_to(app, &own, to));
    };
    let pressed = move |event: web_sys::PointerEvent| {
        event.stop_propagation();
        pointer.press(&event, handle.get_untracked());
    };
    let left = move |_| {
        held.try_set_value(None);
        app.end_gesture();
        app.help.set("");
    };
    view! {
        <span role="slider" tabindex="0" aria-orientation="vertical" title=read(|handle| format!("{}: {}", handle.name, handle.text))
            class=read(|handle| format!("knob {}", if handle.direction == Direction::In { "in" } else { "out" }))
            aria-label=read(|handle| handle.name.clone()) aria-valuetext=read(|handle| handle.text.clone())
            aria-valuenow=read(|handle| handle.grips[0].at.to_string())
            aria-valuemin=read(|handle| handle.scale.low.to_string()) aria-valuemax=read(|handle| handle.scale.high.to_string())
            style:left=read(|handle| format!("{}px", handle.at.0)) style:top=read(|handle| format!("{}px", handle.at.1))
            on:keydown=key on:pointerdown=pressed on:focus=move |_| app.help.set(HELP) on:blur=left on:dblclick=|event| event.stop_propagation()>
        </span>
    }
    .into_any()
}

fn present_grips(design: &Design, handle: &Handle) -> Vec<Grip> {
    let grips = design.policy().guides(&design.assumptions).into_iter().filter_map(|guide| guide.grip);
    grips
        .filter(|grip| handle.grips.iter().any(|own| (&own.place, own.task) == (&grip.place, grip.task)))
        .collect()
}

pub fn move_to(app: App, handle: &Handle, value: f64) {
    let edits = |design: &Design| {
        let edit = |grip: &Grip| design.policy().dragging(grip, handle.bounded(value), handle.step());
        present_grips(design, handle).iter().map(edit).collect::<Vec<_>>()
    };
    app.apply(app.read(edits));
}
