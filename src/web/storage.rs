//! Autosave, and which design the page opens on.

use std::time::Duration;

use leptos::prelude::*;
use serde::Deserialize;
use wasm_bindgen_futures::spawn_local;

use super::host;
use super::state::App;
use crate::design::examples::Example;
use crate::design::{Design, Document};

const NO_STORAGE: &str = "This browser is not saving your work: its storage is full or turned off. Download the design file from Export to keep it.";

pub struct First {
    pub document: Document,
    pub id: Option<String>,
    pub problem: Option<String>,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct Entry {
    pub id: String,
    pub name: String,
    /// In milliseconds since 1970.
    pub updated: f64,
}

pub async fn entries() -> Result<Vec<Entry>, String> {
    let text = host::list().await.ok().and_then(|list| list.as_string()).ok_or(NO_STORAGE)?;
    crate::json::typed(&text)
}

pub async fn text_of(id: &str, to_edit: bool) -> Result<String, String> {
    host::load(id, to_edit).await.ok().and_then(|text| text.as_string()).ok_or(NO_STORAGE.to_owned())
}

pub async fn document_of(entry: &Entry, to_edit: bool) -> Result<Document, String> {
    let kept = |cause| {
        format!(
            "{} cannot be opened. {cause} It is kept, and can be downloaded under Designs.",
            crate::words::quoted(&entry.name)
        )
    };
    Document::from_json(&text_of(&entry.id, to_edit).await?).map_err(kept)
}

pub async fn store(id: &str, document: &Document) -> Result<String, String> {
    host::save(id, &document.design.name, &document.to_json())
        .await
        .ok()
        .and_then(|id| id.as_string())
        .ok_or(NO_STORAGE.to_owned())
}

pub fn linked_design() -> Option<Result<Design, String>> {
    Design::from_link(&window().location().hash().ok()?)
}

/// A link, or else this tab's design, or else the one saved last, or else the example.
pub async fn first_document() -> First {
    let (linked, saved) = (linked_design(), entries().await);
    let problem = linked.clone().and_then(Result::err).or(saved.clone().err());
    if let Some(Ok(design)) = linked {
        return First { document: design.into(), id: None, problem };
    }
    let (saved, current) = (saved.unwrap_or_default(), host::current());
    let example =
        |problem| First { document: Example::Recommended.design(host::now()).into(), id: None, problem };
    let newest = saved.first().filter(|_| current.as_deref() != Some(""));
    let Some(entry) = saved.iter().find(|entry| Some(&entry.id) == current.as_ref()).or(newest) else {
        return example(problem);
    };
    match document_of(entry, true).await {
        Ok(document) => First { document, id: Some(entry.id.clone()), problem },
        Err(cause) => example(problem.or(Some(cause))),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    /// An example or a link, which is saved once it is edited.
    Untouched,
    Saving,
    Saved,
    Failed,
}

#[derive(Clone, Copy)]
pub struct Saving {
    pub id: RwSignal<Option<String>>,
    pub status: RwSignal<Status>,
    timer: StoredValue<Option<TimeoutHandle>>,
}

impl Saving {
    pub fn new(id: Option<String>) -> Self {
        id.iter().for_each(|id| host::set_current(Some(id.clone())));
        let status = RwSignal::new(if id.is_some() { Status::Saved } else { Status::Untouched });
        Self { id: RwSignal::new(id), status, timer: StoredValue::new(None) }
    }

    /// Waits a moment, so that the repaint comes first and an edit that crashes the page is not kept.
    pub fn soon(self, app: App) {
        self.status.set(Status::Saving);
        self.timer.get_value().inspect(|timer| timer.clear());
        self.timer
            .set_value(set_timeout_with_handle(move || self.flush(app), Duration::from_millis(120)).ok());
    }

    pub fn flush(self, app: App) {
        let Some(timer) = self.timer.try_update_value(Option::take).flatten() else { return };
        timer.clear();
        let (id, document) =
            (self.id.get_untracked().unwrap_or_else(host::new_id), app.document.get_untracked());
        self.remember(Some(id.clone()));
        spawn_local(async move {
            let stored = store(&id, &document).await;
            let still_open = self.id.get_untracked().as_ref() == Some(&id);
            match stored {
                Err(cause) => {
                    self.status.set(Status::Failed);
                    app.complain(cause);
                }
                Ok(stored_as) if still_open => {
                    self.status.set(if self.timer.get_value().is_some() {
                        Status::Saving
                    } else {
                        Status::Saved
                    });
                    if stored_as != id {
                        self.remember(Some(stored_as));
                        app.complain("Another tab has changed this design, so this tab now saves its own copy. Both are under Designs.");
                    }
                }
                Ok(_) => {}
            }
        });
    }

    pub fn switch(self, app: App, id: Option<String>) {
        self.flush(app);
        self.status.set(if id.is_some() { Status::Saved } else { Status::Untouched });
        self.remember(id);
    }

    fn remember(self, id: Option<String>) {
        if id.is_none() || id != self.id.get_untracked() {
            host::set_current(id.clone());
            self.id.set(id);
        }
    }
}
