//! What lies over the canvas: the cursor, its readings, and what is lit.

use leptos::prelude::*;

use super::Cursor;
use crate::chart::{self, Plot, Stack, Subject};
use crate::web::controls::{list, nothing, row};
use crate::web::state::App;

pub fn patch(class: &'static str, (left, right): (f64, f64), (top, bottom): (f64, f64)) -> AnyView {
    let px = |length: f64| format!("{length}px");
    view! { <div class=class style:left=px(left) style:width=px(right - left) style:top=px(top) style:height=px(bottom - top)></div> }.into_any()
}

fn tag(class: &'static str, x: f64, y: f64, text: String) -> AnyView {
    view! { <div class=class style:left=format!("{x}px") style:top=format!("{y}px")>{text}</div> }.into_any()
}

pub fn overlay(app: App, cursor: Cursor, day: Option<(f64, usize)>, stack: &Stack, plot: &Plot) -> AnyView {
    let (axis, outcome, lit) = (&stack.axis, &plot.outcome, app.lit.get());
    let is_lit = |by: (u32, u32)| lit.is_some_and(|lit| lit == by || (lit.1 == 0 && lit.0 == by.0));
    let spots = stack.spots.iter().filter(|spot| is_lit(spot.by)).map(|spot| match spot.x {
        Some(x) => patch("glow round", (x - 8.0, x + 8.0), (spot.y - 8.0, spot.y + 8.0)),
        None => patch("glow", (axis.left, axis.right), (spot.y - 2.0, spot.y + 2.0)),
    });
    let lines = cursor.explanation.get().map(|explanation| explanation.lines).unwrap_or_default();
    let windows = lines.into_iter().filter(|line| lit.is_none() || is_lit(line.by)).filter_map(|line| {
        let (key, minutes) = line.window?;
        let scale = stack
            .panels
            .iter()
            .find(|panel| Some(panel.subject) == outcome.workload.track_of(&key).map(Subject::Metric))?
            .scale;
        Some(patch("window", (axis.x(minutes.start), axis.x(minutes.end)), (scale.top, scale.bottom)))
    });
    let line = |class, t: usize| {
        let x = axis.x(t);
        list(stack.upright_line(x).into_iter().map(|piece| patch(class, (x, x + 1.0), piece)))
    };
    let pointed = app.position.hover.get().or(cursor.explained.get()).filter(|t| axis.minutes.contains(t));
    let readouts = pointed.map_or_else(nothing, |t| {
        let readout = |panel: &chart::Panel| {
            tag("readout", axis.right, panel.scale.top - 21.0, plot.readout(panel.subject, t))
        };
        let values = stack.panels.iter().map(readout);
        let x = axis.x(t).clamp(60.0, (axis.right - 52.0).max(60.0));
        row![
            list(values),
            line("cursor", t),
            tag("when", x, stack.height - 19.0, app.zone().moment(outcome.time(t)))
        ]
    });
    let pinned = app
        .position
        .pinned
        .get()
        .filter(|t| axis.minutes.contains(t))
        .map_or_else(nothing, |t| line("cursor pinned", t));
    let day = day.map(|(x, t)| {
        tag("when", x.clamp(60.0, (axis.right - 52.0).max(60.0)), 4.0, app.zone().date(outcome.time(t)))
    });
    row![list(windows), list(spots), pinned, readouts, day]
}
