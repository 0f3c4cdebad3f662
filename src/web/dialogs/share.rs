//! The link to a design, or its file if the link would be too long.

use leptos::prelude::*;

use super::paragraph;
use crate::design::Design;
use crate::design::link::LONGEST_SAFE;
use crate::web::controls::{Control, button, div, link, live, row, shown_if};
use crate::web::host;
use crate::web::memo::Memo;
use crate::web::state::{App, WRITING};
use crate::web::worker::Remote;
use crate::words;
use crate::worker::jobs::Link;

pub fn share(app: App) -> AnyView {
    let (design, with_secrets) = (Memo::new(move |_| app.read(Clone::clone)), RwSignal::new(false));
    // A link is made only when it can hold every change.
    let is_whole = Memo::new(move |_| !app.errands.is_changing());
    let job = move || {
        is_whole.get().then(|| Link { document: design.get().into(), with_secrets: with_secrets.get() })
    };
    let address = Remote::new(0, job, |_, fragment| host::address() + &fragment);
    // Some browsers allow copying only right at a click. The button is there for them.
    Effect::new(move || {
        let Some(Ok(address)) = address.fresh() else { return };
        if address.len() <= LONGEST_SAFE {
            wasm_bindgen_futures::spawn_local(async move {
                if host::copy(&address).await.is_ok() {
                    app.tell("Copied the link.");
                }
            });
        }
    });
    // Like the link, it leaves out the opened template, which holds the webhooks too.
    let download = move || {
        let includes = with_secrets.get_untracked();
        app.errands.in_turn(WRITING, move || {
            let whole = app.read(Clone::clone);
            app.download_design(if includes { whole } else { whole.without_secrets() }.into());
        });
    };
    let secrets = shown_if(Memo::new(move |_| design.with(Design::has_secrets)), move || {
        let about = ("Include webhooks", "Anyone with the link or the file can then read their addresses.");
        let why = "Webhook addresses often hold secrets, so sharing leaves the webhooks out unless you include them.";
        let include = Control::loose(about, move || with_secrets.get().to_string());
        row![div("callout", row![why]), include.checkbox(Box::new(move |on| with_secrets.set(on)))]
    });
    let shown = live(move || match address.fresh() {
        None => div("working", row!["Making the link…"]),
        Some(Err(cause)) => div("callout error", row![cause]),
        Some(Ok(address)) if address.len() > LONGEST_SAFE => {
            let count = words::count(address.len(), "character");
            let advice = "and chat and e-mail programs may cut it. Share the design file instead.";
            div("callout warning", row![format!("The link has {count}, {advice}")])
        }
        Some(Ok(address)) => {
            view! { <textarea rows="4" readonly aria-label="Link" prop:value=address></textarea> }.into_any()
        }
    });
    let copy = live(move || {
        let Some(Ok(address)) = address.fresh() else { return ().into_any() };
        let class = if address.len() > LONGEST_SAFE { "button" } else { "button primary" };
        button(class, "Copy link", move || app.copy(address.clone(), "the link"))
    });
    row![
        paragraph(
            "The link holds the policy, the load and the assumptions, and never the files around them or a run history. It all stands after the #, which browsers do not send to any server."
        ),
        shown,
        secrets,
        div("actions", row![copy, link("Download the design file", download)]),
    ]
}
