//! The list of saved designs.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{paragraph, problem};
use crate::time::Zone;
use crate::web::controls::{div, link, live, row, span, table, titles};
use crate::web::host;
use crate::web::state::App;
use crate::web::storage::{self, Entry};

#[derive(Clone, Copy)]
enum Action {
    List,
    Open,
    Duplicate,
    Download,
    Delete,
}

pub fn designs(app: App) -> AnyView {
    let (entries, cause, doomed) =
        (RwSignal::new(None::<Vec<Entry>>), RwSignal::new(None), RwSignal::new(None::<String>));
    let act = move |action: Action, entry: Option<Entry>| {
        spawn_local(async move {
            let done = if let Some(entry) = entry { perform(app, action, &entry).await } else { Ok(()) };
            let listed = storage::entries().await;
            cause.try_set(done.err().or(listed.clone().err()));
            entries.try_set(listed.ok());
        });
    };
    app.saving.flush(app);
    act(Action::List, None);
    let zone = Zone::or_utc(&host::viewer_zone());
    let line = move |entry: Entry| {
        let on = |label, action| {
            let entry = entry.clone();
            link(label, move || act(action, Some(entry.clone())))
        };
        let (id, is_open) = (entry.id.clone(), app.saving.id.get().as_ref() == Some(&entry.id));
        let delete = if doomed.get().as_ref() == Some(&id) {
            on("Delete for good", Action::Delete)
        } else {
            link("Delete", move || doomed.set(Some(id.clone())))
        };
        vec![
            row![
                on(entry.name.as_str(), Action::Open),
                span("muted", if is_open { " open now" } else { "" })
            ],
            zone.moment((entry.updated / 60_000.0) as i64).into_any(),
            div(
                "actions",
                row![on("Duplicate", Action::Duplicate), on("Download", Action::Download), delete],
            ),
        ]
    };
    let listing = live(move || match entries.get() {
        Some(entries) if !entries.is_empty() => table(
            "Saved designs",
            titles(&["Name", "Changed", "Actions"]),
            entries.into_iter().map(&line).collect(),
        ),
        _ => paragraph("Nothing is saved yet. A design is saved as soon as you edit it."),
    });
    row![
        problem(cause),
        listing,
        div("muted", row!["To rename a design, open it and type over its name in the top bar."])
    ]
}

async fn perform(app: App, action: Action, entry: &Entry) -> Result<(), String> {
    match action {
        Action::List => {}
        Action::Open => app.switch_to(storage::document_of(entry, true).await?, Some(entry.id.clone())),
        // The stored text as it is, so that even one that cannot be opened is not lost.
        Action::Download => host::download(
            &format!("{}.scalewright.json", entry.name),
            &storage::text_of(&entry.id, false).await?,
        ),
        Action::Duplicate => {
            let mut copy = storage::document_of(entry, false).await?;
            copy.design.name += " (copy)";
            storage::store(&host::new_id(), &copy).await?;
        }
        Action::Delete => {
            if app.saving.id.get_untracked().as_ref() == Some(&entry.id) {
                app.saving.switch(app, None);
            }
            host::remove(&entry.id).await.map_err(|_| "It could not be deleted.")?;
        }
    }
    Ok(())
}
