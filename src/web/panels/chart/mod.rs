//! The stacked charts on a canvas. The cursor and highlights lie over it, so moving them never redraws a series.

mod cursor;
mod footer;
mod handles;
mod overlay;
mod pointer;

use std::sync::Arc;

pub use cursor::Cursor;
use leptos::html::{Canvas, Div};
use leptos::prelude::*;
use overlay::{overlay, patch};
use plotters_canvas::CanvasBackend;
use pointer::Pointer;
use wasm_bindgen::prelude::*;

use crate::chart::{self, Palette, Plot, Stack, View};
use crate::web::controls::{live, nothing};
use crate::web::memo::{Memo, derived};
use crate::web::state::App;

/// `options` go in its footer.
pub fn chart(
    app: App,
    plot: Memo<Option<Arc<Plot>>>,
    cursor: Cursor,
    drawing: RwSignal<bool>,
    options: AnyView,
) -> AnyView {
    let (area, canvas) = (NodeRef::<Div>::new(), NodeRef::<Canvas>::new());
    let (width, palette) = (watch_width(area), watch_palette());
    let stack = derived(move |_| {
        let plot = plot.get().filter(|_| width.get() > 0.0)?;
        let minutes = app
            .position
            .zoom
            .get()
            .filter(|view| view.end <= plot.outcome.minutes())
            .unwrap_or(0..plot.outcome.minutes());
        let room = window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(900.0) - 470.0;
        let height = if plot.metrics.is_empty() { 260.0 } else { room.max(380.0) };
        Some(Arc::new(Stack::of(
            &plot,
            &View {
                minutes,
                zone: app.zone(),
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

    let pointer = Pointer::new(app, cursor, area, stack, drawing);
    let left = move |_| {
        app.position.hover.set(None);
        app.lit.set(None);
        pointer.day.set(None);
    };
    let key = move |event: web_sys::KeyboardEvent| {
        let (Some(t), Some(stack), Some(minutes)) =
            (cursor.explained.get(), stack.get(), cursor.shown.get().map(|outcome| outcome.minutes()))
        else {
            return;
        };
        match (event.key().as_str(), event.shift_key()) {
            ("ArrowRight", true) => app.position.pin(t + 1, minutes),
            ("ArrowLeft", true) => app.position.pin(t.saturating_sub(1), minutes),
            (key @ ("ArrowRight" | "ArrowLeft"), _) => cursor.step(app, key == "ArrowRight"),
            ("+" | "=", _) => app.position.look_at(t, stack.axis.minutes.len() / 2, minutes),
            ("-", _) => app.position.look_at(t, stack.axis.minutes.len() * 2, minutes),
            ("PageDown", _) => cursor.show_day(app, t, 1),
            ("PageUp", _) => cursor.show_day(app, t, -1),
            ("Escape", _) if pointer.cancel() => {}
            ("Escape", _) => app.position.reset(),
            _ => return,
        }
        event.prevent_default();
    };
    let selection = live(move || {
        pointer.selection().map_or_else(nothing, |across| patch("selection", across, (0.0, 2000.0)))
    });
    let summary = move || plot.get().map(|plot| plot.summary(&app.zone())).unwrap_or_default();
    view! {
        <div class="chart" class:drawing=drawing node_ref=area tabindex="0" role="group" hidden=move || plot.with(Option::is_none)
            style:cursor=move || pointer.shape.get()
            aria-label="Charts. Arrow keys step from event to event, and with Shift by the minute. Plus and minus zoom. Page Up and Page Down go by the day."
            on:pointerdown=move |event| pointer.press(&event, None) on:pointermove=move |event| pointer.travel(&event)
            on:pointerup=move |_| pointer.release() on:pointercancel=move |_| _ = pointer.cancel() on:pointerleave=left on:keydown=key
            on:dblclick=move |_| app.position.reset()>
            <canvas node_ref=canvas role="img" aria-label=summary style:height=move || format!("{}px", stack.get().map_or(0.0, |stack| stack.height))></canvas>
            <div aria-hidden="true">{live(move || stack.get().zip(plot.get()).map_or_else(nothing, |(stack, plot)| overlay(app, cursor, pointer.day.get(), &stack, &plot)))}{selection}</div>
            {handles::handles(app, stack, pointer)}
        </div>
        {footer::footer(app, cursor, canvas, drawing, options)}
    }
    .into_any()
}

fn watch_width(area: NodeRef<Div>) -> RwSignal<f64> {
    let width = RwSignal::new(0.0);
    Effect::new(move || {
        let Some(element) = area.get() else { return };
        let measure = move || {
            _ = area.try_get_untracked().flatten().map(|area| width.try_set(f64::from(area.client_width())))
        };
        measure();
        web_sys::ResizeObserver::new(Closure::<dyn Fn()>::new(measure).into_js_value().unchecked_ref())
            .iter()
            .for_each(|observer| observer.observe(&element));
    });
    width
}

fn watch_palette() -> RwSignal<Palette> {
    let query = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
    let read = |query: &Option<web_sys::MediaQueryList>| {
        if query.as_ref().is_some_and(|query| query.matches()) { Palette::Dark } else { Palette::Light }
    };
    let (palette, watched) = (RwSignal::new(read(&query)), query.clone());
    let changed = Closure::<dyn Fn()>::new(move || _ = palette.try_set(read(&watched))).into_js_value();
    query.inspect(|query| query.set_onchange(Some(changed.unchecked_ref())));
    palette
}
