//! Dialogs. One is open at a time.

mod designs;
mod help;
mod metrics;
mod share;

use std::rc::Rc;

use leptos::prelude::*;

use super::controls::{button, div, file_picker, folder_picker, link, list, live, nothing, row, span};
use super::opening;
use super::state::{App, Dialog};
use crate::worker::jobs::{Held, Label, Upload};

pub fn host(app: App) -> AnyView {
    let element = NodeRef::<leptos::html::Dialog>::new();
    Effect::new(move || {
        let Some(element) = element.get() else { return };
        match app.dialog.with(Option::is_some) {
            true if !element.open() => drop(element.show_modal()),
            true => {}
            false => element.close(),
        }
    });
    let content = move || {
        let Some(dialog) = app.dialog.get() else { return nothing() };
        let (title, body) = untrack(|| match dialog {
            Dialog::Open => ("Open a policy", open(app)),
            Dialog::Choose(held, metrics, logs) => {
                let own = held.clone();
                let one = choose(
                    &held,
                    Rc::new(move |index| {
                        opening::choose(app, own.clone(), index, metrics.clone(), logs.clone())
                    }),
                );
                (
                    "Choose a setting",
                    row![one, link("Or survey them all in one table", move || opening::survey(app, &held))],
                )
            }
            Dialog::ChooseAlternative(held) => {
                let own = held.clone();
                (
                    "Choose the alternative",
                    choose(&held, Rc::new(move |index| opening::choose_alternative(app, own.clone(), index))),
                )
            }
            Dialog::Help(page) => ("Help", help::help(page)),
            Dialog::Share => ("Share this design", share::share(app)),
            Dialog::Designs => ("Designs saved in this browser", designs::designs(app)),
            Dialog::Metrics(file, logs) => ("Use my metrics", metrics::metrics(app, file, logs)),
        });
        view! { <div class="heading"><h2 id="dialog-title">{title}</h2>{button("button", "Close", move || app.dialog.set(None))}</div>{body}{errands_list(app)} }.into_any()
    };
    let closed = move |_| {
        if element.get_untracked().is_some_and(|dialog| !dialog.open()) {
            app.dialog.set(None);
        }
    };
    view! { <dialog node_ref=element aria-labelledby="dialog-title" on:close=closed>{live(content)}</dialog> }
        .into_any()
}

/// What the worker is doing for the user. While a dialog is open, the dialog shows that.
pub fn errands(app: App) -> AnyView {
    live(move || if app.dialog.with(Option::is_some) { nothing() } else { div("errands", errands_list(app)) })
}

fn errands_list(app: App) -> AnyView {
    let line = move |label: String| {
        div(
            "working",
            row![span("", format!("{label}…")), link("Cancel", move || app.errands.cancel(&label))],
        )
    };
    live(move || list(app.errands.labels().into_iter().map(line)))
}

fn paragraph(text: impl Into<String>) -> AnyView {
    view! { <p>{text.into()}</p> }.into_any()
}

fn problem(cause: RwSignal<Option<String>>) -> AnyView {
    live(move || {
        cause.get().map_or_else(nothing, |cause| {
            view! { <p class="callout error" role="alert">{cause}</p> }.into_any()
        })
    })
}

fn paste_area(label: &'static str, typed: impl Fn(String) + 'static) -> AnyView {
    view! { <textarea rows="4" spellcheck="false" aria-label=label placeholder=label on:input=move |event| typed(event_target_value(&event))></textarea> }.into_any()
}

fn open(app: App) -> AnyView {
    let (text, cause) = (RwSignal::new(String::new()), RwSignal::new(None));
    // The dialog may have been closed by the time that the worker answers.
    let complain = move |why: String| {
        if let Some(Some(why)) = cause.try_set(Some(why)) {
            app.complain(why);
        }
    };
    let take = move |files: Result<Vec<Upload>, String>| match files {
        Ok(files) => {
            cause.try_set(None);
            opening::open(app, files, Rc::new(complain));
        }
        Err(why) => complain(why),
    };
    row![
        paragraph(
            "Open a folder or a file of Terraform, Bicep or ARM, a setting's JSON from the portal, Alibaba Cloud's task JSON or replies, a design file, or a link. \
             A metrics file can come along. Nothing leaves your browser."
        ),
        div(
            "actions",
            row![
                file_picker("Choose files", true, take),
                folder_picker("Choose a folder", take),
                div("muted", row!["You can also drop or paste anywhere on the page."])
            ]
        ),
        paste_area("Or paste it here", move |typed| text.set(typed)),
        problem(cause),
        div(
            "actions",
            button("button primary", "Open pasted text", move || take(Ok(vec![Upload::pasted(
                &text.get_untracked()
            )])))
        ),
    ]
}

fn choose(held: &Held, take: Rc<dyn Fn(usize)>) -> AnyView {
    let option = |(index, label): (usize, Label)| {
        let take = take.clone();
        let open = move |_| take(index);
        let whereabouts = (!label.whereabouts.is_empty()).then(|| span("muted path", label.whereabouts));
        view! { <button type="button" class="button choice" on:click=open>{format!("{}. {}", index + 1, label.title)}{whereabouts}</button> }.into_any()
    };
    row![
        super::editor::unread(&held.unread),
        paragraph("The files hold more than one. Each keeps its own edits, and one patch has them all."),
        div("stack", list(held.labels.iter().cloned().enumerate().map(option)))
    ]
}
