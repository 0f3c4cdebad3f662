//! The list of saved designs.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{paragraph, problem};
use crate::design::Document;
use crate::time::Zone;
use crate::web::controls::{div, heading, link, live, nothing, row, span, table, titles};
use crate::web::host;
use crate::web::state::App;
use crate::web::storage::{self, Entry};

#[derive(Clone, Copy)]
enum Action {
    Open,
    Duplicate,
    Download,
    Delete,
    Restore,
    DeleteForGood,
}

#[derive(Clone, Copy)]
struct Listing {
    app: App,
    entries: RwSignal<Option<Vec<Entry>>>,
    cause: RwSignal<Option<String>>,
}

pub fn designs(app: App) -> AnyView {
    let listing = Listing { app, entries: RwSignal::new(None), cause: RwSignal::new(None) };
    app.saving.flush();
    spawn_local(listing.refresh());
    let tables = live(move || {
        let Some(entries) = listing.entries.get() else { return nothing() };
        let lines = |deleted: bool| -> Vec<_> {
            let listed = entries.iter().filter(|entry| entry.deleted == deleted);
            listed.map(|entry| listing.line(entry, label(entry, &entries))).collect()
        };
        let (saved, deleted, head) = (lines(false), lines(true), || titles(&["Name", "Changed", "Actions"]));
        row![
            if saved.is_empty() {
                paragraph("Nothing is saved yet. A design is saved as soon as you edit it.")
            } else {
                table("Saved designs", head(), saved)
            },
            (!deleted.is_empty())
                .then(|| row![heading("Deleted", nothing()), table("Deleted designs", head(), deleted)])
        ]
    });
    row![
        problem(listing.cause),
        tables,
        div("muted", row!["To rename a design, open it and type over its name in the top bar."])
    ]
}

/// Designs of one name are numbered in the order in which they were made, which their ids follow.
fn label(entry: &Entry, all: &[Entry]) -> String {
    let name = Some(entry.name.trim()).filter(|name| !name.is_empty()).unwrap_or("Untitled");
    match all
        .iter()
        .filter(|other| {
            other.name.trim() == entry.name.trim()
                && other.environment == entry.environment
                && other.id < entry.id
        })
        .count()
    {
        0 => name.to_owned(),
        earlier => format!("{name} ({})", earlier + 1),
    }
}

impl Listing {
    /// What could not be saved is listed too, so that it can be opened again.
    async fn refresh(self) {
        let mut entries = storage::entries().await.unwrap_or_default();
        for unsaved in self.app.saving.unsaved.get_untracked() {
            entries.retain(|entry| entry.id != unsaved.id);
            let environment = unsaved.document.environment().unwrap_or_default();
            let name = unsaved.document.design.name;
            entries.insert(
                0,
                Entry {
                    id: unsaved.id,
                    name,
                    updated: unsaved.updated,
                    deleted: false,
                    project: String::new(),
                    environment,
                },
            );
        }
        self.entries.try_set(Some(entries));
    }

    fn line(self, entry: &Entry, label: String) -> Vec<AnyView> {
        let on = |label: &str, action: Action| {
            let entry = entry.clone();
            link(label, move || spawn_local(self.act(action, entry.clone())))
        };
        let saving = self.app.saving;
        let is_unsaved = saving.is_failing.get() && saving.in_memory(&entry.id).is_some();
        let state = [(saving.id.get().as_ref() == Some(&entry.id), " open now"), (is_unsaved, " not saved")];
        let state: String =
            state.into_iter().filter(|(applies, _)| *applies).map(|(_, words)| words).collect();
        let for_good = || on("Delete for good", Action::DeleteForGood);
        let (name, actions) = if entry.deleted {
            (span("muted", label), row![on("Restore", Action::Restore), for_good()])
        } else {
            // Full storage has no room even to mark a design as deleted.
            let delete = if saving.is_failing.get() { for_good() } else { on("Delete", Action::Delete) };
            (
                on(&label, Action::Open),
                row![on("Duplicate", Action::Duplicate), on("Download", Action::Download), delete],
            )
        };
        let changed = Zone::or_utc(&host::viewer_zone()).moment((entry.updated / 60_000.0) as i64);
        let environment =
            (!entry.environment.is_empty()).then(|| div("muted path", row![entry.environment.clone()]));
        vec![row![name, span("muted", state), environment], changed.into_any(), div("actions", actions)]
    }

    async fn act(self, action: Action, entry: Entry) {
        let done = self.perform(action, &entry).await;
        self.cause.try_set(done.err());
        self.refresh().await;
    }

    async fn document_of(self, entry: &Entry, to_edit: bool) -> Result<Document, String> {
        // Another tab may have changed what storage has of the design that is open here.
        let is_open = !to_edit && self.app.saving.id.get_untracked().as_ref() == Some(&entry.id);
        match self.app.saving.in_memory(&entry.id) {
            _ if is_open => Ok(self.app.document.get_untracked()),
            Some(document) => Ok(document),
            None => storage::document_of(&entry.id, to_edit).await.map_err(|cause| entry.unopened(&cause)),
        }
    }

    async fn perform(self, action: Action, entry: &Entry) -> Result<(), String> {
        let (app, id) = (self.app, entry.id.as_str());
        match action {
            Action::Open => app.switch_to(self.document_of(entry, true).await?, Some(id.to_owned())),
            Action::Download => match self.document_of(entry, false).await {
                Ok(document) => app.download_design(document),
                // The stored text as it is, so that even one that cannot be opened is not lost.
                Err(_) => host::download(
                    &format!("{}.scalewright.json", label(entry, &[])),
                    storage::text_of(id).await?.as_bytes(),
                ),
            },
            Action::Duplicate => {
                let mut copy = self.document_of(entry, false).await?;
                copy.design.name += " (copy)";
                storage::store(&host::new_id(), &copy).await?;
            }
            Action::Restore => {
                host::mark_deleted(id, false).await.map_err(|_| "It could not be restored.")?;
                if app.saving.deleted.get_value().as_deref() == Some(id) {
                    app.saving.open(Some(id.to_owned()));
                }
            }
            Action::Delete | Action::DeleteForGood => {
                let done = match action {
                    Action::Delete => host::mark_deleted(id, true).await,
                    _ => host::remove(id).await,
                };
                done.map_err(|_| "It could not be deleted.")?;
                app.saving.forget(id);
                if app.saving.id.get_untracked().as_deref() == Some(id) {
                    app.saving.open(None);
                    app.saving.deleted.set_value(Some(id.to_owned()));
                }
            }
        }
        Ok(())
    }
}
