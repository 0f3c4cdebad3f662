//! Brings in recorded metrics, showing what was understood before anything is used.

mod feeding;
mod reading;
mod series;
mod week;

use std::sync::Arc;

use leptos::prelude::*;

use super::{paragraph, paste_area, problem};
use crate::web::controls::{div, file_picker, fold, link, list, live, nothing, row, shown_if};
use crate::web::memo::{Memo, derived};
use crate::web::state::App;
use crate::web::worker::Remote;
use crate::worker::jobs::{ReadMetrics, Upload, WriteFetching};
use crate::workload::import::{Content, Form, Import, Options, Understood};

pub fn metrics(app: App, first: Option<Upload>, logs: Vec<Upload>) -> AnyView {
    let logs = RwSignal::new(logs);
    let (file, cause) = (RwSignal::new(first), RwSignal::new(None));
    let usual =
        move || Options { usual_zone: Some(untrack(|| app.zone()).name().to_owned()), ..Options::default() };
    let options = RwSignal::new(usual());
    // The last reading stays in view while other choices are tried, and is what Cancel goes back to.
    let last = RwSignal::new(None::<(Upload, Options, Form, _)>);
    let is_read = move || {
        last.with(|last| {
            last.as_ref().is_some_and(|(of, with, ..)| {
                file.with(|file| file.as_ref() == Some(of)) && *with == options.get()
            })
        })
    };
    let job = move || Some(ReadMetrics { file: file.get().filter(|_| !is_read())?, options: options.get() });
    let read = Remote::new(0, job, |job, Understood { form, result }| {
        let content = result.map(|content| match content {
            Content::Series(import) => (Some(Arc::new(import)), None),
            Content::Week(week) => (None, Some(week)),
        });
        (job.file.clone(), job.options.clone(), form, content)
    });
    Effect::new(move || {
        read.fresh().and_then(Result::ok).into_iter().for_each(|reading| last.set(Some(reading)))
    });
    let latest = derived(move |_| {
        let (of, with, form, content) = last.get()?;
        file.with(|file| file.as_ref() == Some(&of)).then_some((with, form, content))
    });
    let cancel = move || match latest.get_untracked() {
        Some((before, ..)) => options.set(before),
        None => file.set(None),
    };
    let form = Memo::new(move |_| latest.get().map(|(_, form, _)| form).unwrap_or_default());
    let error = Memo::new(move |_| latest.get()?.2.err());
    let import: Memo<Option<Arc<Import>>> = derived(move |_| latest.get()?.2.ok()?.0);
    let week = Memo::new(move |_| latest.get()?.2.ok()?.1);
    let is_reading = Memo::new(move |_| read.is_working());
    let feeding = feeding::Feeding::new(app, import, logs);

    let take = move |files: Result<Vec<Upload>, String>| {
        if cause.try_set(files.as_ref().err().cloned()).is_some() {
            return;
        }
        // What was said about one file says nothing about the next. Pasted text that is edited is the same file.
        let next = files.ok().and_then(|mut files| files.pop());
        let is_pasted =
            |upload: &Option<Upload>| upload.as_ref().is_some_and(|upload| upload.file_name.is_none());
        if !(is_pasted(&next) && file.with_untracked(is_pasted)) {
            options.set(usual());
            feeding.forget_columns();
        }
        file.set(next);
    };
    let pasted = move |text: String| {
        take(Ok(Vec::from_iter((!text.trim().is_empty()).then(|| Upload::pasted(&text)))))
    };
    let progress = shown_if(is_reading, move || {
        let bar =
            view! { <progress aria-label="Share that is read" value=move || read.progress.get()></progress> };
        div("working", row!["Reading…", bar, link("Cancel", cancel)])
    });
    let failure = live(move || match read.fresh() {
        Some(Err(why)) => div("callout error", row![why]),
        _ => nothing(),
    });
    let understood = row![
        reading::question(options, form, error),
        live(move || import.get().map_or_else(nothing, |import| summary(&import))),
        reading::fields(options, form),
        live(move || import.get().map_or_else(nothing, |import| series::shown(&import, &feeding.columns()))),
        shown_if(Memo::new(move |_| import.with(Option::is_some)), move || feeding.view(is_reading)),
        shown_if(Memo::new(move |_| week.with(Option::is_some)), move || week::form(app, week, is_reading)),
    ];
    let hint = div(
        "muted",
        row![
            "A monitor's JSON, CSV, TSV or a workbook, up to 64 MB and 400 days. Or a table of hours by weekdays."
        ],
    );
    row![
        command(app),
        div("actions", row![file_picker("Choose a file", false, take), hint]),
        paste_area("Or paste cells from a spreadsheet", pasted),
        history(app, logs, Memo::new(move |_| file.with(Option::is_some))),
        problem(cause),
        progress,
        failure,
        view! { <div class="understood" class:outdated=move || is_reading.get()>{understood}</div> },
    ]
}

fn command(app: App) -> AnyView {
    let job = move || {
        Some(WriteFetching {
            document: app.document.with(|document| document.without_load().design.into()),
            now: app.now,
        })
    };
    let written = Remote::new(0, job, |_, command| command);
    let command = live(move || match written.fresh() {
        Some(Ok(command)) => {
            let text = view! { <pre class="code wrapped">{command.clone()}</pre> };
            row![text, link("Copy the command", move || app.copy(command.clone(), "the command"))]
        }
        Some(Err(cause)) => div("callout error", row![cause]),
        None => div("working", row!["Writing…"]),
    });
    fold("The command that gets the data", command)
}

/// Logs wait for the metrics that are being read. If the design has its metrics already, they are taken at once.
fn history(app: App, logs: RwSignal<Vec<Upload>>, has_file: Memo<bool>) -> AnyView {
    let take = move |files: Result<Vec<Upload>, String>| match files {
        Ok(files) if files.is_empty() => {}
        Ok(files)
            if has_file.try_get_untracked() == Some(false)
                && app.document.with_untracked(|document| document.design.load.recording.is_some()) =>
        {
            app.dialog.set(None);
            app.take_history(files);
        }
        Ok(files) => {
            _ = logs.try_update(|logs| {
                logs.retain(|log| !files.contains(log));
                logs.extend(files);
            })
        }
        Err(cause) => app.complain(cause),
    };
    let state = live(move || match logs.with(|logs| crate::words::all(logs.iter().map(Upload::name))) {
        names if names.is_empty() => div(
            "muted",
            row![
                "Optional, to see how well the model predicts production. A capacity column in the metrics does that too."
            ],
        ),
        names => row![
            format!("{names} will be read with the metrics. "),
            link("Leave it out", move || logs.set(Vec::new()))
        ],
    });
    div("actions", row![file_picker("Add a run history", true, take), state])
}

fn summary(import: &Import) -> AnyView {
    let name = view! { <b>{import.recording.name.clone()}</b> };
    div("callout", row![name, ": ", import.extent(), list(import.remarks.iter().map(paragraph))])
}
