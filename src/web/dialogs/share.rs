//! The link to a design, or its file if the link would be too long.

use leptos::prelude::*;

use super::paragraph;
use crate::design::Document;
use crate::design::link::LONGEST_SAFE;
use crate::web::controls::{Control, button, div, link, row};
use crate::web::host;
use crate::web::memo::Memo;
use crate::web::state::App;
use crate::words;

pub fn share(app: App) -> AnyView {
    let (design, with_secrets) = (StoredValue::new(app.read(Clone::clone)), RwSignal::new(false));
    let location = window().location();
    let base =
        format!("{}{}", location.origin().unwrap_or_default(), location.pathname().unwrap_or_default());
    let address = Memo::new(move |_| {
        format!("{base}{}", design.with_value(|design| design.fragment(with_secrets.get())))
    });
    let length = address.with(String::len);
    let is_too_long = length > LONGEST_SAFE;
    let has_copied = StoredValue::new(false);
    let copy = move || {
        has_copied.set_value(true);
        app.copy(address.get_untracked(), "the link");
    };
    // Like the link, it leaves out the opened template, which holds the webhooks too.
    let download = move || {
        let design = if with_secrets.get_untracked() {
            design.get_value()
        } else {
            design.get_value().without_secrets()
        };
        host::save_file(&Document::from(design).design_file());
    };
    let choose = move |on: bool| {
        with_secrets.set(on);
        if has_copied.get_value() {
            copy();
        }
    };
    let secrets = design.get_value().has_secrets().then(|| {
        let about = ("Include webhooks", "Anyone with the link or the file can then read their addresses.");
        let why = "Webhook addresses often hold secrets, so sharing leaves the webhooks out unless you include them.";
        row![div("callout", row![why]), Control::loose(about, move || with_secrets.get().to_string()).checkbox(Box::new(choose))]
    });
    let shown = if is_too_long {
        let count = words::count(length, "character");
        div(
            "callout warning",
            row![format!(
                "The link has {count}, and chat and e-mail programs may cut it. Share the design file instead."
            )],
        )
    } else {
        copy();
        view! { <textarea rows="4" readonly aria-label="Link" prop:value=move || address.get()></textarea> }
            .into_any()
    };
    let actions = row![
        button(if is_too_long { "button" } else { "button primary" }, "Copy link", copy),
        link("Download the design file", download)
    ];
    row![
        paragraph(
            "The link holds the policy, the load and the assumptions, and never the template around them. It all stands after the #, which browsers do not send to any server."
        ),
        shown,
        secrets,
        div("actions", actions),
    ]
}
