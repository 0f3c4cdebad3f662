//! The table of a survey, with its filters and its order.

use std::sync::Arc;

use leptos::prelude::*;

use crate::assess::Verdict;
use crate::choice::Choice;
use crate::estate::Row;
use crate::finding::{Id, Severity};
use crate::web::controls::{Control, button, div, each, link, list, live, nothing, row, span};
use crate::web::editor::mark_of;
use crate::web::memo::Memo;
use crate::web::state::App;
use crate::words;

type Filter = (&'static str, fn(&Row) -> bool);

const FILTERS: [Filter; 4] = [
    ("All", |_| true),
    ("Need attention", Row::needs_attention),
    ("Differ from the code", |row| !row.drift.is_empty()),
    ("Not judged", |row| !row.is_judged()),
];

/// Each title, with the figure by which it sorts, the highest first. The first two sort by name and by attention.
type Column = (&'static str, fn(&Row) -> Option<f64>);

const COLUMNS: [Column; 8] = [
    ("Setting", |_| None),
    ("What matters most", |_| None),
    ("Size over time", |row| {
        row.figures.as_ref()?.outline.iter().map(|size| f64::from(*size)).reduce(f64::max)
    }),
    ("A month", |row| row.summary()?.monthly_cost),
    ("At maximum", |row| row.figures.as_ref()?.hours_at_maximum),
    ("Overloaded", |row| Some(row.summary()?.overloaded_minutes? as f64)),
    ("Model agrees", |row| row.figures.as_ref()?.agreement),
    ("A proved change", |row| row.improvement.as_ref().map(|_| row.saving().unwrap_or(0.0))),
];
const BY_NAME: usize = 0;
const BY_ATTENTION: usize = 1;

pub fn table(app: App) -> AnyView {
    let rows = app.survey.rows;
    let (filter, sought) = (RwSignal::new(0), RwSignal::new(String::new()));
    // The column, and whether its order is turned round.
    let order = RwSignal::new((BY_ATTENTION, false));
    let listed = Memo::new(move |_| {
        rows.with(|rows| listed(rows, FILTERS[filter.get()].1, &sought.get().to_lowercase(), order.get()))
    });
    let chip = move |(index, (label, passes)): (usize, Filter)| {
        let count = move || rows.with(|rows| rows.iter().flatten().filter(|row| passes(row)).count());
        view! { <button type="button" class="button" aria-pressed=move || (filter.get() == index).to_string() on:click=move |_| filter.set(index)>{label}" "{count}</button> }.into_any()
    };
    let search = Control::loose(
        ("Find a setting", "A part of its name, its kind or its resource group."),
        move || sought.get(),
    )
    .input(Vec::new(), move |text| {
        sought.set(text.to_owned());
        Ok(())
    });
    let title = move |(index, (title, _)): (usize, Column)| {
        let sorting = move || match order.get() {
            (column, is_turned) if column == index => {
                Some(if (index == BY_NAME) != is_turned { "ascending" } else { "descending" })
            }
            _ => None,
        };
        view! { <th scope="col" aria-sort=sorting><button type="button" data-repeats on:click=move |_| order.update(|order| *order = (index, *order == (index, false)))>{title}</button></th> }.into_any()
    };
    let line = move |index: Id| {
        let row = Memo::new(move |_| rows.with(|rows| rows.get(index as usize).cloned().flatten()));
        Some(view! { <tr>{live(move || row.get().map_or_else(nothing, |row| cells(app, index as usize, &row)))}</tr> }.into_any())
    };
    view! {
        <div class="bar">{div("actions chips", list(FILTERS.into_iter().enumerate().map(chip)))}{div("sentence", row!["Filter by name: ", search])}</div>
        <div class="scroll estate" tabindex="0" role="group" aria-label="Settings">
            <table><thead><tr>{list(COLUMNS.into_iter().enumerate().map(title))}</tr></thead><tbody>{each(listed, line)}</tbody></table>
        </div>
    }
    .into_any()
}

fn listed(
    rows: &[Option<Arc<Row>>],
    passes: fn(&Row) -> bool,
    sought: &str,
    (column, is_turned): (usize, bool),
) -> Vec<Id> {
    let is_sought = |row: &Row| format!("{} {}", row.name, row.about).to_lowercase().contains(sought.trim());
    let mut shown: Vec<(Id, &Row)> = (0..)
        .zip(rows)
        .filter_map(|(index, row)| Some((index, row.as_deref()?)))
        .filter(|(_, row)| passes(row) && is_sought(row))
        .collect();
    let figure = COLUMNS[column].1;
    shown.sort_by(|(_, one), (_, other)| {
        let order = match (column, figure(one), figure(other)) {
            (BY_NAME, ..) => one.name.to_lowercase().cmp(&other.name.to_lowercase()),
            (BY_ATTENTION, ..) => one.attention().cmp(&other.attention()),
            (_, Some(one), Some(other)) => other.total_cmp(&one),
            // Rows without the figure come last in either direction.
            (_, one, other) => return other.is_some().cmp(&one.is_some()),
        };
        if is_turned { order.reverse() } else { order }
    });
    shown.into_iter().map(|(index, _)| index).collect()
}

fn cells(app: App, index: usize, row: &Row) -> AnyView {
    let (class, mark, meaning) = match row.verdict {
        Verdict::Pass if row.needs_attention() => ("attend", "!", "Needs attention"),
        verdict => (verdict.wire(), mark_of(verdict), verdict.words()),
    };
    let mark = view! { <span class=format!("sign {class}") role="img" aria-label=meaning>{mark}</span> };
    let is_edited = app.survey.edited.with_untracked(|edited| edited.contains_key(&index));
    let name = row![
        button("headline", row.name.clone(), move || app.open_row(index, false)),
        is_edited.then(|| span("badge", "edited")),
        div("conversion", row![row.about.clone()])
    ];
    let [month, hours, overload, agreement] = row.figures_in_words();
    let change = match &row.improvement {
        Some(improvement) => row![
            link(row.improvement_in_words(), move || app.open_row(index, true)),
            (!improvement.is_confirmed).then(|| span("badge sample", "unconfirmed"))
        ],
        None if row.awaits_search => span("muted", "Searching…"),
        None => nothing(),
    };
    let all = [
        div("named", row![mark, div("", name)]),
        row![row.gist(), details(row)],
        outline(row),
        row![month],
        row![hours],
        span(if row.ran_short() { "fail" } else { "" }, overload),
        span("muted", agreement),
        change,
    ];
    list(
        all.into_iter()
            .zip(COLUMNS)
            .map(|(cell, (title, _))| view! { <td data-title=title>{cell}</td> }.into_any()),
    )
}

/// The further concerns, and behind a fold the findings, the drift and the caveats.
fn details(row: &Row) -> AnyView {
    let further: Vec<String> = row.concerns.iter().skip(1).map(ToString::to_string).collect();
    let grave = row.findings.iter().filter(|finding| finding.severity != Severity::Note).count();
    let counts =
        [(grave, "finding"), (row.drift.len(), "difference"), (row.further_caveats().count(), "caveat")];
    let counted: Vec<String> = counts
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, noun)| words::count(count, noun))
        .collect();
    let label = if counted.is_empty() { "The change".to_owned() } else { counted.join(", ") };
    let lines = row.details();
    let has_lines = !lines.is_empty();
    let lines =
        list(lines.into_iter().map(|(label, text)| div("", row![view! { <b>{label}": "</b> }, text])));
    let fold =
        has_lines.then(|| view! { <details class="plain"><summary>{label}</summary>{lines}</details> });
    div("conversion", row![further.join(" "), fold])
}

fn outline(row: &Row) -> AnyView {
    let Some(sizes) = row.figures.as_ref().map(|figures| &figures.outline) else { return nothing() };
    let highest = sizes.iter().copied().fold(1.0, f32::max);
    let steps: String = sizes
        .iter()
        .zip(1..)
        .map(|(size, right)| format!("V{}H{right}", (24.0 - 22.0 * size / highest).round()))
        .collect();
    let label = format!("Production's size, which reached {highest}");
    view! { <svg role="img" aria-label=label viewBox=format!("0 0 {} 24", sizes.len()) preserveAspectRatio="none"><path d=format!("M0 25{steps}V25")></path></svg> }.into_any()
}
