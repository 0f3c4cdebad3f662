//! The trade between cost and overload on the load itself, as a chart and a table.

use leptos::prelude::*;

use crate::tune::{Point, Report};
use crate::web::controls::{cells, div, fold, link, live, nothing, row, table, titles};
use crate::web::host;
use crate::web::state::{App, Chosen};
use crate::words;

pub fn folded(app: App) -> AnyView {
    live(move || {
        let Some(report) = app.tuning.report.get() else { return nothing() };
        untrack(|| fold("Cost against overload, for other policies that were found", front(app, &report)))
    })
}

fn front(app: App, report: &Report) -> AnyView {
    let chosen = app.tuning.chosen;
    let line = |first: AnyView, point: &Point| {
        let worst = point.scenarios.iter().max_by_key(|summary| summary.overloaded_minutes);
        let figures = [
            app.money(point.whole.monthly_unit_hours),
            point.whole.overload_text(),
            worst.map(|worst| worst.overload_text()).unwrap_or_default(),
        ];
        [first].into_iter().chain(cells(figures)).collect::<Vec<_>>()
    };
    let option = |(index, point): (usize, &Point)| {
        let own = Chosen::Front(index);
        let radio = view! { <input type="radio" name="front" prop:checked=move || chosen.get() == own on:change=move |_| chosen.set(own) /> };
        line(
            view! { <label class="check">{radio}{format!("Option {}", index + 1)}</label> }.into_any(),
            point,
        )
    };
    let rows =
        [line(row!["Now"], &report.current)].into_iter().chain(report.front.iter().enumerate().map(option));
    let save_picture = move || {
        let stem = app.document.with_untracked(|document| document.design.file_stem());
        host::download_drawing(&format!("{stem}-tuning.png"), ".front svg");
    };
    let head = titles(&["Policy", "Cost a month", "Overloaded", "In the worst scenario"]);
    let plot = div("plot", row![scatter(app, report), link("Save this chart as PNG", save_picture)]);
    let method = format!(
        "{} were tried. These pay no heed to scenarios or expectations.",
        words::count(report.tried, "candidate")
    );
    row![
        div("front", row![plot, div("numbers", table("Policies found", head, rows.collect()))]),
        div("hint", row![method])
    ]
}

/// Cost across and overload up. The table beside it holds the same points for the keyboard.
fn scatter(app: App, report: &Report) -> AnyView {
    let chosen = app.tuning.chosen;
    let values =
        |point: &Point| (point.whole.monthly_unit_hours, point.whole.overloaded_minutes.unwrap_or(0) as f64);
    let all: Vec<(f64, f64)> = report.front.iter().chain([&report.current]).map(values).collect();
    let (cheapest, dearest) =
        crate::numbers::extremes(&all.iter().map(|(cost, _)| *cost).collect::<Vec<_>>()).unwrap_or_default();
    let worst = all.iter().map(|(_, overload)| *overload).fold(1.0, f64::max);
    // A square root, since the few minutes near the goal matter more than the thousands far from it.
    let place = |(cost, overload): (f64, f64)| {
        (
            50.0 + 220.0 * (cost - cheapest) / (dearest - cheapest).max(1e-9),
            170.0 - 145.0 * (overload / worst).sqrt(),
        )
    };
    let dots = report.front.iter().enumerate().map(|(index, point)| {
        let (x, y) = place(values(point));
        view! { <circle cx=x cy=y r="6" class:chosen=move || chosen.get() == Chosen::Front(index) on:click=move |_| chosen.set(Chosen::Front(index)) /> }
    });
    let line = report.front.iter().enumerate().map(|(index, point)| {
        let (x, y) = place(values(point));
        format!("{}{x} {y}", if index == 0 { 'M' } else { 'L' })
    });
    let (x, y) = place(values(&report.current));
    let label = |x: f64, y: f64, anchor: &'static str, text: String| view! { <text x=x y=y text-anchor=anchor>{text}</text> };
    view! {
        <svg viewBox="0 0 300 205" role="img" aria-label="Cost against overload for each policy in the table, with the current one marked">
            <path class="axes" d="M42 18V178H290" />
            {[
                label(4.0, 11.0, "start", "Overloaded minutes".to_owned()),
                label(37.0, 29.0, "end", crate::chart::scale::short(worst)),
                label(37.0, 174.0, "end", "0".to_owned()),
                label(50.0, 195.0, "middle", app.money(cheapest)),
                label(160.0, 195.0, "middle", "Cost a month".to_owned()),
                label(270.0, 195.0, "middle", app.money(dearest)),
                label(x, y - 11.0, "middle", "Current".to_owned()),
            ]}
            <path class="line" d={line.collect::<String>()} />
            {dots.collect_view()}
            <path class="current" d=format!("M{x} {}l7 7l-7 7l-7 -7z", y - 7.0) />
        </svg>
    }
    .into_any()
}
