//! The review document, as one of the exports.

use leptos::prelude::*;

use crate::web::controls::{div, live, row};
use crate::web::host;
use crate::web::state::App;
use crate::web::worker::Remote;

const ABOUT: &str = "One HTML file for those who approve the policy: the verdict, the policy in sentences, the run as a \
    chart, scenarios, incidents, any alternatives, findings and assumptions. It has no script, and holds no \
    webhook address. Open it and print it to get a PDF. Its schedules are on the clocks of the Schedule tab.";

pub fn export(app: App) -> AnyView {
    let written = Remote::new(0, move || Some(app.review_job()), |_, written| written);
    let output = live(move || match written.fresh() {
        None => div("working", row!["Writing…"]),
        Some(Err(cause)) => div("callout warning", row![format!("This cannot be written yet. {cause}")]),
        Some(Ok((html, markdown))) => {
            let name = untrack(|| app.read(|design| format!("{}.review.html", design.file_stem())));
            let (label, copied) = (format!("Download {name}"), markdown.clone());
            view! {
                <div class="actions spaced">
                    <button type="button" class="button primary" on:click=move |_| host::download(&name, html.as_bytes())>{label}</button>
                    <button type="button" class="button" on:click=move |_| app.copy(copied.clone(), "the review as Markdown")>"Copy as Markdown"</button>
                </div>
                <pre class="code wrapped" tabindex="0" role="group" aria-label="The review as Markdown">{markdown}</pre>
            }
            .into_any()
        }
    });
    row![div("callout", row![ABOUT]), output]
}
