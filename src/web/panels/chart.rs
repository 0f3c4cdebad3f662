//! The stacked charts on a canvas. The cursor and highlights lie over it, so moving them never redraws a series.

use std::ops::Range;
use std::sync::Arc;

use leptos::html::{Canvas, Div};
use leptos::prelude::*;
use plotters_canvas::CanvasBackend;
use wasm_bindgen::prelude::*;

use crate::chart::{self, Palette, Plot, Stack, Subject, View};
use crate::design::{Design, Outcome};
use crate::sim::overlay::Explanation;
use crate::web::controls::{div, link, list, live, nothing, row, serial, span, when};
use crate::web::host;
use crate::web::memo::{Memo, derived};
use crate::web::state::App;
use crate::worker::jobs::WriteCsv;

const SHORTEST_VIEW: usize = 20;

#[derive(Clone, Copy)]
pub struct Cursor {
    hover: RwSignal<Option<usize>>,
    /// The pinned minute, or else the one under the pointer, or else the first activity.
    pub explained: Memo<Option<usize>>,
    pub explanation: Memo<Option<Explanation>>,
    zoom: RwSignal<Option<Range<usize>>>,
    design: Memo<Option<Design>>,
    shown: Memo<Option<Arc<Outcome>>>,
}

impl Cursor {
    /// `design` is the one whose run is `shown`.
    pub fn new(app: App, design: Memo<Option<Design>>, shown: Memo<Option<Arc<Outcome>>>) -> Self {
        let hover = RwSignal::new(None);
        let explained = Memo::new(move |_| {
            let outcome = shown.get()?;
            let first = || {
                outcome
                    .trace
                    .activities()
                    .find(|it| it.direction == crate::sim::Direction::Out)
                    .or(outcome.trace.events.first())
                    .map(|it| it.at)
            };
            Some(
                app.pinned
                    .get()
                    .or_else(|| hover.get())
                    .or_else(first)
                    .unwrap_or(0)
                    .min(outcome.minutes() - 1),
            )
        });
        let explanation = Memo::new(move |_| Some(shown.get()?.explain(explained.get()?, &app.zone())));
        Self { hover, explained, explanation, zoom: RwSignal::new(None), design, shown }
    }

    /// To the next or previous action or refusal.
    pub fn step(self, app: App, forward: bool) {
        let (Some(outcome), Some(t)) = (self.shown.get_untracked(), self.explained.get_untracked()) else {
            return;
        };
        let mut starts = outcome.trace.events.iter().map(|event| event.at);
        self.pin(
            app,
            if forward { starts.find(|at| *at > t) } else { starts.rfind(|at| *at < t) }.unwrap_or(t),
            outcome.minutes(),
        );
    }

    /// The view follows if the minute is outside it.
    fn pin(self, app: App, t: usize, minutes: usize) {
        app.pinned.set(Some(t.min(minutes - 1)));
        if let Some(view) = self.zoom.get_untracked().filter(|view| !view.contains(&t)) {
            self.look_at(t, view.len(), minutes);
        }
    }

    fn look_at(self, middle: usize, length: usize, minutes: usize) {
        let length = length.max(SHORTEST_VIEW).min(minutes);
        let start = middle.saturating_sub(length / 2).min(minutes - length);
        self.zoom.set((length < minutes).then_some(start..start + length));
    }
}

fn watch_width(area: NodeRef<Div>) -> RwSignal<f64> {
    let width = RwSignal::new(0.0);
    Effect::new(move || {
        let Some(element) = area.get() else { return };
        let measure = move || {
            _ = area.try_get_untracked().flatten().map(|it| width.try_set(f64::from(it.client_width())))
        };
        measure();
        web_sys::ResizeObserver::new(Closure::<dyn Fn()>::new(measure).into_js_value().unchecked_ref())
            .iter()
            .for_each(|it| it.observe(&element));
    });
    width
}

fn watch_palette() -> RwSignal<Palette> {
    let query = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
    let read = |query: &Option<web_sys::MediaQueryList>| {
        if query.as_ref().is_some_and(|it| it.matches()) { Palette::Dark } else { Palette::Light }
    };
    let (palette, watched) = (RwSignal::new(read(&query)), query.clone());
    let changed = Closure::<dyn Fn()>::new(move || _ = palette.try_set(read(&watched))).into_js_value();
    query.inspect(|it| it.set_onchange(Some(changed.unchecked_ref())));
    palette
}

/// `options` go in its footer.
pub fn chart(
    app: App,
    plot: Memo<Option<Arc<Plot>>>,
    cursor: Cursor,
    drawing: RwSignal<bool>,
    options: AnyView,
) -> AnyView {
    let (area, canvas) = (NodeRef::<Div>::new(), NodeRef::<Canvas>::new());
    let (width, palette, zone) = (watch_width(area), watch_palette(), Memo::new(move |_| app.zone()));
    let stack = derived(move |_| {
        let plot = plot.get().filter(|_| width.get() > 0.0)?;
        let minutes = cursor
            .zoom
            .get()
            .filter(|view| view.end <= plot.outcome.minutes())
            .unwrap_or(0..plot.outcome.minutes());
        let room = window().inner_height().ok().and_then(|it| it.as_f64()).unwrap_or(900.0) - 470.0;
        let height = if plot.metrics.is_empty() { 230.0 } else { room.max(380.0) };
        Some(Arc::new(Stack::of(
            &plot,
            &View {
                minutes,
                zone: zone.get(),
                width: width.get(),
                height,
                ratio: window().device_pixel_ratio(),
            },
        )))
    });
    Effect::new(move || {
        let (Some(canvas), Some(stack)) = (canvas.get(), stack.get()) else { return };
        let ratio = stack.axis.ratio;
        let size = ((width.get_untracked() * ratio).round() as u32, (stack.height * ratio).round() as u32);
        // Setting a size, even the same one, makes the browser allocate the pixels again.
        if size != (canvas.width(), canvas.height()) {
            canvas.set_width(size.0);
            canvas.set_height(size.1);
        }
        CanvasBackend::with_canvas_object(canvas)
            .and_then(|mut backend| chart::paint(&stack.marks, &mut backend, palette.get(), ratio).ok());
    });

    let (drag, gesture) = (RwSignal::new(None::<(f64, f64)>), serial());
    let strokes = StoredValue::new(Vec::<(f64, f64)>::new());
    let point = move |event: &web_sys::MouseEvent| {
        let corner = area.get_untracked()?.get_bounding_client_rect();
        Some((
            f64::from(event.client_x()) - corner.left(),
            f64::from(event.client_y()) - corner.top(),
            stack.get_untracked()?,
        ))
    };
    // The scale is the one at the start of the stroke: the drawn curve may rescale the chart under the pointer.
    let stroke_scale = StoredValue::new(None);
    let draw = move |x: f64, y: f64, stack: &Stack| {
        let (Some(scale), Some(outcome)) = (stroke_scale.get_value(), cursor.shown.get_untracked()) else {
            return;
        };
        strokes.update_value(|it| {
            it.push((
                stack.axis.minute_at(x) as f64 / outcome.minutes() as f64,
                chart::scale::Scale::value_at(&scale, y),
            ))
        });
        let points = strokes.get_value();
        app.in_gesture(gesture, || {
            app.edit(|design| points.windows(2).for_each(|pair| design.load.draw(pair[0], pair[1])))
        });
    };
    let pressed = move |event: web_sys::PointerEvent| {
        let Some((x, y, stack)) = point(&event).filter(|_| event.button() == 0) else { return };
        area.get_untracked().and_then(|it| it.set_pointer_capture(event.pointer_id()).ok());
        if drawing.get_untracked() {
            stroke_scale.set_value(stack.panels.last().map(|panel| panel.scale));
            draw(x, y, &stack);
        } else {
            drag.set(Some((x, x)));
        }
    };
    let moved = move |event: web_sys::PointerEvent| {
        let Some((x, y, stack)) = point(&event) else { return };
        cursor.hover.set(Some(stack.axis.minute_at(x)));
        if app.lit.get_untracked() != stack.spot_at(x, y) {
            app.lit.set(stack.spot_at(x, y));
        }
        drag.update(|drag| drag.iter_mut().for_each(|(_, to)| *to = x));
        draw(x, y, &stack);
    };
    let released = move |_| {
        stroke_scale.set_value(None);
        strokes.set_value(Vec::new());
        app.end_gesture();
        let (Some((from, to)), Some(stack), Some(outcome)) =
            (drag.try_update(Option::take).flatten(), stack.get_untracked(), cursor.shown.get_untracked())
        else {
            return;
        };
        let (first, last) = (stack.axis.minute_at(from.min(to)), stack.axis.minute_at(from.max(to)));
        if (from - to).abs() < 5.0 {
            // A click beside an activity means that activity: a pixel can be many minutes wide.
            let near = outcome
                .trace
                .activities()
                .map(|event| event.at)
                .find(|at| (stack.axis.x(*at) - to).abs() < 3.0 && stack.axis.minutes.contains(at));
            app.pinned.set(Some(near.unwrap_or(first)));
        } else {
            cursor.look_at(first.midpoint(last), last - first, outcome.minutes());
        }
    };
    let left = move |_| {
        cursor.hover.set(None);
        app.lit.set(None);
    };
    let key = move |event: web_sys::KeyboardEvent| {
        let (Some(t), Some(stack), Some(minutes)) =
            (cursor.explained.get(), stack.get(), cursor.shown.get().map(|it| it.minutes()))
        else {
            return;
        };
        match (event.key().as_str(), event.shift_key()) {
            ("ArrowRight", true) => cursor.pin(app, t + 1, minutes),
            ("ArrowLeft", true) => cursor.pin(app, t.saturating_sub(1), minutes),
            (key @ ("ArrowRight" | "ArrowLeft"), _) => cursor.step(app, key == "ArrowRight"),
            ("+" | "=", _) => cursor.look_at(t, stack.axis.minutes.len() / 2, minutes),
            ("-", _) => cursor.look_at(t, stack.axis.minutes.len() * 2, minutes),
            ("Escape", _) => (app.pinned.set(None), cursor.zoom.set(None)).1,
            _ => return,
        }
        event.prevent_default();
    };
    let selection = live(move || {
        drag.get().map_or_else(nothing, |(from, to)| {
            patch("selection", (from.min(to), from.max(to)), (0.0, 2000.0))
        })
    });
    let summary = move || plot.get().map(|plot| plot.summary(&zone.get())).unwrap_or_default();
    view! {
        <div class="chart" class:drawing=drawing node_ref=area tabindex="0" role="group" hidden=move || plot.with(Option::is_none)
            aria-label="Charts. Arrow keys step from event to event, and with Shift by the minute. Plus and minus zoom."
            on:pointerdown=pressed on:pointermove=moved on:pointerup=released on:pointercancel=released on:pointerleave=left on:keydown=key
            on:dblclick=move |_| (cursor.zoom.set(None), app.pinned.set(None)).1>
            <canvas node_ref=canvas role="img" aria-label=summary style:height=move || format!("{}px", stack.get().map_or(0.0, |it| it.height))></canvas>
            <div aria-hidden="true">{live(move || stack.get().zip(plot.get()).map_or_else(nothing, |(stack, plot)| overlay(app, cursor, &stack, &plot)))}{selection}</div>
        </div>
        {footer(app, cursor, canvas, options)}
    }
    .into_any()
}

fn patch(class: &'static str, (left, right): (f64, f64), (top, bottom): (f64, f64)) -> AnyView {
    let px = |length: f64| format!("{length}px");
    view! { <div class=class style:left=px(left) style:width=px(right - left) style:top=px(top) style:height=px(bottom - top)></div> }.into_any()
}

fn tag(class: &'static str, x: f64, y: f64, text: String) -> AnyView {
    view! { <div class=class style:left=format!("{x}px") style:top=format!("{y}px")>{text}</div> }.into_any()
}

fn overlay(app: App, cursor: Cursor, stack: &Stack, plot: &Plot) -> AnyView {
    let (axis, outcome, lit) = (&stack.axis, &plot.outcome, app.lit.get());
    let is_lit = |by: (u32, u32)| lit.is_some_and(|lit| lit == by || (lit.1 == 0 && lit.0 == by.0));
    let spots = stack.spots.iter().filter(|spot| is_lit(spot.by)).map(|spot| match spot.x {
        Some(x) => patch("glow round", (x - 8.0, x + 8.0), (spot.y - 8.0, spot.y + 8.0)),
        None => patch("glow", (axis.left, axis.right), (spot.y - 2.0, spot.y + 2.0)),
    });
    let lines = cursor.explanation.get().map(|it| it.lines).unwrap_or_default();
    let windows = lines.into_iter().filter(|line| lit.is_none() || is_lit(line.by)).filter_map(|line| {
        let (key, minutes) = line.window?;
        let scale = stack
            .panels
            .iter()
            .find(|panel| Some(panel.subject) == outcome.workload.track_of(&key).map(Subject::Metric))?
            .scale;
        Some(patch("window", (axis.x(minutes.start), axis.x(minutes.end)), (scale.top, scale.bottom)))
    });
    let line = |class, t: usize| patch(class, (axis.x(t), axis.x(t) + 1.0), (0.0, stack.height - 22.0));
    let pointed = cursor.hover.get().or(cursor.explained.get()).filter(|t| axis.minutes.contains(t));
    let readouts = pointed.map_or_else(nothing, |t| {
        let readout = |panel: &chart::Panel| {
            tag("readout", axis.right, panel.scale.top - 21.0, plot.readout(panel.subject, t))
        };
        let values = stack.panels.iter().map(readout);
        let x = axis.x(t).clamp(60.0, (axis.right - 52.0).max(60.0));
        row![
            list(values),
            line("cursor", t),
            tag("when", x, stack.height - 22.0, app.zone().moment(outcome.time(t)))
        ]
    });
    let pinned = app
        .pinned
        .get()
        .filter(|t| axis.minutes.contains(t))
        .map_or_else(nothing, |t| line("cursor pinned", t));
    row![list(windows), list(spots), pinned, readouts]
}

fn footer(app: App, cursor: Cursor, canvas: NodeRef<Canvas>, options: AnyView) -> AnyView {
    let name = move |ending| app.document.with_untracked(|it| format!("{}.{ending}", it.design.file_stem()));
    let hint = when(
        Memo::new(move |_| (cursor.zoom.with(Option::is_some), app.pinned.with(Option::is_some))),
        move |(zoomed, pinned)| {
            row![
                (!zoomed && !pinned).then(|| span("muted", "Click to pin a minute. Drag to zoom.")),
                if zoomed { link("Reset zoom", move || cursor.zoom.set(None)) } else { nothing() },
                if pinned { link("Unpin", move || app.pinned.set(None)) } else { nothing() },
            ]
        },
    );
    let picture = link("Save as PNG", move || {
        canvas.get_untracked().iter().for_each(|it| host::download_picture(&name("png"), it))
    });
    let data = link("Data as CSV", move || {
        let Some(design) = cursor.design.get_untracked() else { return };
        let job = WriteCsv { document: design.into() };
        let name = name("csv");
        app.errands.run("Writing the table", &job, move |result| match result {
            Ok(bytes) => host::download(&name, &bytes),
            Err(cause) => app.complain(cause),
        });
    });
    div("chart-footer", row![div("actions", hint), div("actions", row![options, picture, data])])
}
