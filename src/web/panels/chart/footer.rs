//! The line under the charts: what the pointer does, going to a date, and saving them.

use leptos::html::Canvas;
use leptos::prelude::*;

use super::Cursor;
use crate::time::{self, DAY};
use crate::web::controls::{Control, Entered, div, link, row, shown_if, span, when};
use crate::web::host;
use crate::web::memo::Memo;
use crate::web::state::App;
use crate::worker::jobs::WriteCsv;

pub fn footer(
    app: App,
    cursor: Cursor,
    canvas: NodeRef<Canvas>,
    is_drawing: RwSignal<bool>,
    options: AnyView,
) -> AnyView {
    let name = move |ending| {
        app.document.with_untracked(|document| format!("{}.{ending}", document.design.file_stem()))
    };
    let state = Memo::new(move |_| {
        (app.position.zoom.with(Option::is_some), app.position.pinned.with(Option::is_some), is_drawing.get())
    });
    let hint = when(state, move |(is_zoomed, is_pinned, is_drawing)| {
        let words = if is_drawing {
            "Drag on the first chart to draw the traffic."
        } else {
            "Click to pin a minute, and drag across to zoom."
        };
        row![
            (is_drawing || (!is_zoomed && !is_pinned)).then(|| span("muted", words)),
            is_zoomed.then(|| link("Reset zoom", move || app.position.zoom.set(None))),
            is_pinned.then(|| link("Unpin", move || app.position.pinned.set(None))),
        ]
    });
    let is_long =
        Memo::new(move |_| cursor.shown.get().is_some_and(|outcome| outcome.minutes() > 7 * DAY as usize));
    let picture = link("Save as PNG", move || {
        canvas.get_untracked().iter().for_each(|canvas| host::download_picture(&name("png"), canvas))
    });
    let data = link("Data as CSV", move || {
        let Some(design) = cursor.design.get_untracked() else { return };
        let job = move || WriteCsv { document: design.into() };
        let name = name("csv");
        app.errands.run("Writing the table", job, move |result| match result {
            Ok(bytes) => host::download(&name, &bytes),
            Err(cause) => app.complain(cause),
        });
    });
    div(
        "chart-footer",
        row![
            div(
                "actions",
                row![hint, shown_if(is_long, move || row![go_to(app, cursor), busiest_day(app, cursor)])]
            ),
            div("actions", row![options, picture, data])
        ],
    )
}

fn go_to(app: App, cursor: Cursor) -> AnyView {
    let go = move |text: String| {
        let (Some(outcome), zone) =
            (cursor.shown.get_untracked().filter(|_| !text.trim().is_empty()), untrack(|| app.zone()))
        else {
            return;
        };
        let run = outcome.workload.span;
        let Some(wall) = time::parse_day_near(&text, run, &zone) else {
            return app.tell("Type a date such as 26 Nov, 2027-11-26 or 26 Nov 09:00.");
        };
        let midnight = wall - wall.rem_euclid(DAY);
        if time::Span::new(zone.instant(midnight), zone.instant(midnight + DAY)).overlap(run).is_none() {
            return app.tell(format!(
                "The run lasts from {} to {}.",
                zone.date(run.start),
                zone.date(run.end - 1)
            ));
        }
        let t = (zone.instant(wall).clamp(run.start, run.end - 1) - run.start) as usize;
        cursor.show_day(app, t, 0);
        if wall != midnight {
            app.position.pin(t, outcome.minutes());
        }
    };
    let first_in_view = move || {
        let (view, outcome) = (app.position.zoom.get()?, cursor.shown.get()?);
        Some(app.zone().format(outcome.time(view.start), "%-d %b %Y"))
    };
    let control = Control::loose(
        ("Go to a date", "Such as 26 Nov or 2027-11-26. With a time, that minute is pinned."),
        move || first_in_view().unwrap_or_default(),
    );
    let hear = move |entered| {
        if let Entered::Done(text, _) = entered {
            go(text);
        }
    };
    view! { <span>"Go to "{control.input_on_leaving(Vec::new(), Box::new(hear))}</span> }.into_any()
}

fn busiest_day(app: App, cursor: Cursor) -> AnyView {
    let busiest = Memo::new(move |_| {
        let outcome = cursor.shown.get()?;
        let t = outcome.workload.busiest_minute()?;
        Some((t, app.zone().format(outcome.time(t), "%a %-d %b")))
    });
    when(busiest, move |busiest| {
        row![busiest.map(|(t, day)| link(format!("Busiest: {day}"), move || cursor.show_day(app, t, 0)))]
    })
}
