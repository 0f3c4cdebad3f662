//! Dialogs. One is open at a time.

mod designs;
mod metrics;

use leptos::prelude::*;

use super::controls::{Control, button, div, file_picker, link, list, live, nothing, row};
use super::state::{App, Dialog};
use super::{host, opening};
use crate::design::stored::LONGEST_SAFE_LINK;
use crate::design::{Format, Opened};
use crate::web::memo::Memo;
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
            Dialog::Share => ("Share this design", share(app)),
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
    let take = move |files: Result<Vec<opening::File>, String>| {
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
        let (lowest, highest) = opened.document.design.policy.extent();
        let label = format!(
            "{number}. {} ({lowest} to {})",
            opened.name,
            words::count(highest, opened.document.design.policy.unit())
        );
        button("button", label, move || opening::adopt(app, opened.clone()))
    };
    row![
        paragraph("The input holds more than one. An opened template keeps the others as they are."),
        div("stack", list((1..).zip(several).map(option)))
    ]
}

fn share(app: App) -> AnyView {
    let (design, with_secrets) = (app.read(Clone::clone), RwSignal::new(false));
    let (has_secrets, location) = (design.has_secrets(), window().location());
    let base =
        format!("{}{}", location.origin().unwrap_or_default(), location.pathname().unwrap_or_default());
    let address = Memo::new(move |_| format!("{base}{}", design.fragment(with_secrets.get())));
    let too_long = address.with(String::len) > LONGEST_SAFE_LINK;
    let copy = move || app.copy(address.get_untracked(), "the link");
    let download = move || {
        app.document
            .with_untracked(|it| it.export(Format::Design, None))
            .iter()
            .for_each(|file| host::download(&file.file_name, &file.text))
    };
    let about = ("Include webhooks", "Anyone with the link can then read their addresses.");
    let secrets = row![
        div(
            "callout",
            row![
                "Webhook addresses often hold secrets, so the link leaves the webhooks out unless you include them."
            ]
        ),
        Control::loose(about, move || with_secrets.get().to_string())
            .checkbox(Box::new(move |on| with_secrets.set(on))),
    ];
    let length = format!(
        "The link has {}, and chat and e-mail programs may cut it. Share the design file instead.",
        words::count(address.with(String::len), "character")
    );
    if !too_long {
        copy();
    }
    row![
        paragraph(
            "The link holds the policy, the load and the assumptions, and never the template around them. It all stands after the #, which browsers do not send to any server."
        ),
        if too_long {
            div("callout warning", row![length])
        } else {
            view! { <textarea rows="4" readonly aria-label="Link" prop:value=move || address.get()></textarea> }.into_any()
        },
        if has_secrets { secrets } else { nothing() },
        div(
            "actions",
            row![
                button(if too_long { "button" } else { "button primary" }, "Copy link", copy),
                link("Download the design file", download)
            ]
        ),
    ]
}
