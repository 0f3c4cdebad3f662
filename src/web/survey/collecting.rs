//! The two steps to a survey: the script that collects, and the drop.

use leptos::prelude::*;

use crate::choice::Choice;
use crate::estate::Cloud;
use crate::web::controls::{button, div, link, list, live, row, span};
use crate::web::state::App;
use crate::web::worker::Remote;
use crate::worker::jobs::WriteCollector;

pub fn steps(app: App) -> AnyView {
    let cloud = RwSignal::new(Cloud::Azure);
    let script = Remote::new(0, move || Some(WriteCollector { cloud: cloud.get() }), |_, script| script);
    let choice = move |own: &'static Cloud| {
        view! { <button type="button" aria-pressed=move || (cloud.get() == *own).to_string() on:click=move |_| cloud.set(*own)>{own.words()}</button> }.into_any()
    };
    let text = live(move || match script.fresh() {
        Some(Ok(script)) => {
            let shown = view! { <pre class="code" tabindex="0" role="group" aria-label="The script">{script.clone()}</pre> };
            row![
                div(
                    "actions spaced",
                    button("button primary", "Copy the script", move || app
                        .copy(script.clone(), "the script"))
                ),
                shown
            ]
        }
        Some(Err(cause)) => div("callout error", row![cause]),
        None => div("working", row!["Writing…"]),
    });
    view! {
        <h2>"Which of your settings needs a look first?"</h2>
        <p class="muted">"Collect them all with one script, and see them in one table. Nothing leaves your browser. "{link("Try a made-up estate", move || app.survey_sample())}</p>
        <section class="card question" aria-label="Collect">
            <h2>{span("step-number", "1")}"Paste this into Cloud Shell. It only reads, and leaves one archive."</h2>
            <div class="segments" role="group" aria-label="Cloud">{list(Cloud::ALL.iter().map(choice))}</div>
            {text}
        </section>
        <section class="card question" aria-label="Drop">
            <h2>{span("step-number", "2")}"Drop the archive here. Add your repository, to see where production differs from it."</h2>
            {div("actions", super::pickers("Choose the archive", "Choose a repository"))}
        </section>
    }
    .into_any()
}
