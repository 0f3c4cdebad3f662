//! The screen of a survey: how to collect an estate, and then its table.

mod collecting;
mod table;

use leptos::prelude::*;

use super::controls::{button, div, file_picker, fold, folder_picker, link, list, live, nothing, row, when};
use super::host;
use super::memo::{Memo, derived};
use super::panels::verdict;
use super::state::App;
use crate::estate::{Estate, Row};
use crate::worker::jobs::WriteSurvey;

pub fn screen(app: App) -> AnyView {
    let has_rows = Memo::new(move |_| app.survey.rows.with(|rows| !rows.is_empty()));
    let body = when(has_rows, move |has_rows| if has_rows { surveyed(app) } else { collecting::steps(app) });
    view! { <section class="survey" aria-label="Survey">{body}</section> }.into_any()
}

fn estate(app: App) -> Estate {
    let rows = app.survey.rows.with(|rows| rows.iter().flatten().map(|row| Row::clone(row)).collect());
    app.survey.unread.with(|unread| Estate::of(rows, unread))
}

/// What is still to be done, in words. `None` once the table is whole.
fn progress(app: App) -> Option<String> {
    app.survey.rows.with(|rows| {
        let (judged, searching) =
            (rows.iter().flatten().count(), rows.iter().flatten().filter(|row| row.awaits_search).count());
        if judged < rows.len() {
            Some(format!("So far {judged} of {} have been read.", rows.len()))
        } else {
            (searching > 0).then(|| {
                format!(
                    "Still looking for a better policy for {}.",
                    crate::words::count(searching, "setting")
                )
            })
        }
    })
}

/// For the top bar.
pub fn ways_out(app: App) -> AnyView {
    let save = move |class, label, is_csv: bool| {
        let write = move |_| {
            let job = move || WriteSurvey { estate: estate(app) };
            app.errands.run("Writing", job, move |result| match result {
                // Without the mark, Excel would not read it as UTF-8.
                Ok((csv, _)) if is_csv => host::download("survey.csv", format!("\u{feff}{csv}").as_bytes()),
                Ok((_, html)) => host::download("survey.html", html.as_bytes()),
                Err(cause) => app.complain(cause),
            });
        };
        let is_unready = move || app.survey.rows.with(|rows| rows.is_empty() || rows.contains(&None));
        view! { <button type="button" class=class disabled=is_unready on:click=write>{label}</button> }
    };
    row![
        button("quiet", "Close", move || app.survey.is_shown.set(false)),
        save("button", "CSV", true),
        save("button primary", "Report", false)
    ]
}

fn surveyed(app: App) -> AnyView {
    let whole = derived(move |_| estate(app));
    let lead = live(move || {
        let sample = app.survey.is_sample.get().then(|| "This estate is made up.".to_owned());
        whole.with(|estate| {
            let reason: Vec<String> =
                sample.into_iter().chain(progress(app)).chain([estate.footing()]).collect();
            let headline = if estate.rows.is_empty() {
                "Reading the first settings…".to_owned()
            } else {
                estate.headline()
            };
            verdict::words(estate.verdict(), headline, reason.join(" "))
        })
    });
    let unread = Memo::new(move |_| {
        whole.with(|estate| estate.unread.iter().map(|unread| unread.words()).collect::<Vec<_>>())
    });
    let unread = when(unread, |lines| {
        let label = format!("{} could not be read", crate::words::count(lines.len(), "thing"));
        if lines.is_empty() {
            nothing()
        } else {
            div("unread", fold(label, list(lines.into_iter().map(|line| div("line", row![line])))))
        }
    });
    let more = row![
        pickers("Add an archive or replies", "Add a repository"),
        link("Start again", move || app.survey.clear())
    ];
    row![
        view! { <section class="judged" aria-label="Verdict" aria-busy=move || progress(app).is_some().to_string()>{lead}</section> },
        unread,
        table::table(app),
        div("actions spaced", more),
    ]
}

/// While the survey is shown, whatever is picked goes to it.
fn pickers(files: &'static str, folder: &'static str) -> AnyView {
    let app = App::get();
    let refused =
        move |result: Result<_, String>| result.err().into_iter().for_each(|cause| app.complain(cause));
    row![file_picker(files, true, refused), folder_picker(folder, refused)]
}
