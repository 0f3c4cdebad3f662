//! Dialogs. One is open at a time.

mod designs;
mod metrics;
mod share;

use leptos::prelude::*;

use super::controls::{button, div, file_picker, list, live, nothing, row};
use super::opening;
use super::state::{App, Dialog};
use crate::design::Opened;
use crate::words;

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
            Dialog::Choose(several) => ("Choose a setting", choose(app, several)),
            Dialog::Share => ("Share this design", share::share(app)),
            Dialog::Designs => ("Designs saved in this browser", designs::designs(app)),
            Dialog::Metrics(file) => ("Use my metrics", metrics::metrics(app, file)),
        });
        view! { <div class="heading"><h2 id="dialog-title">{title}</h2>{button("button", "Close", move || app.dialog.set(None))}</div>{body} }.into_any()
    };
    let closed = move |_| {
        if element.get_untracked().is_some_and(|it| !it.open()) {
            app.dialog.set(None);
        }
    };
    view! { <dialog node_ref=element aria-labelledby="dialog-title" on:close=closed>{live(content)}</dialog> }
        .into_any()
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
    view! { <textarea rows="6" spellcheck="false" aria-label=label placeholder=label on:input=move |event| typed(event_target_value(&event))></textarea> }.into_any()
}

fn open(app: App) -> AnyView {
    let (text, cause) = (RwSignal::new(String::new()), RwSignal::new(None));
    let take = move |files: Result<Vec<opening::Upload>, String>| {
        drop(cause.try_set(files.and_then(|files| opening::open(app, &files)).err()))
    };
    row![
        paragraph(
            "Azure: an ARM template (with its parameters file, if it has one), the portal's JSON, or the output of az monitor autoscale show. \
             Alibaba Cloud: task JSON, or the replies of the Describe calls, several at once. Or a design file or link. Nothing leaves your browser."
        ),
        div(
            "actions",
            row![
                file_picker("Choose files", true, take),
                div("muted", row!["You can also drop or paste anywhere on the page."])
            ]
        ),
        paste_area("Or paste it here", move |typed| text.set(typed)),
        problem(cause),
        div(
            "actions",
            button("button primary", "Open pasted text", move || take(Ok(vec![opening::pasted(
                &text.get_untracked()
            )])))
        ),
    ]
}

fn choose(app: App, several: Vec<Opened>) -> AnyView {
    let option = |(number, opened): (usize, Opened)| {
        let (lowest, highest) = opened.document.design.policy().extent();
        let label = format!(
            "{number}. {} ({lowest} to {})",
            opened.name,
            words::count(highest, opened.document.design.policy().unit())
        );
        button("button", label, move || app.adopt(opened.document.clone(), &opened.remarks))
    };
    row![
        paragraph("The input holds more than one. An opened template keeps the others as they are."),
        div("stack", list((1..).zip(several).map(option)))
    ]
}
