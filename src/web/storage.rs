//! The designs that are saved in this browser, and which of them the page opens on.

use leptos::prelude::window;
use serde::Deserialize;

use super::host;
use crate::design::Document;
use crate::design::examples::Example;
use crate::design::link::{self, Linked};
use crate::source::json;
use crate::words::quoted;

pub const NO_STORAGE: &str = "This browser is not saving your work: its storage is full or turned off. Download the design file from Export to keep it.";

pub struct First {
    pub document: Document,
    pub id: Option<String>,
    /// What the user should be told.
    pub remarks: Vec<String>,
    pub has_storage: bool,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct Entry {
    pub id: String,
    pub name: String,
    /// In milliseconds since 1970.
    pub updated: f64,
    /// A deleted design is kept until it is deleted for good.
    pub deleted: bool,
}

/// The newest first.
pub async fn entries() -> Result<Vec<Entry>, String> {
    let text = host::list().await.ok().and_then(|list| list.as_string()).ok_or(NO_STORAGE)?;
    json::typed(&text)
}

pub async fn text_of(id: &str, to_edit: bool) -> Result<String, String> {
    host::load(id, to_edit).await.ok().and_then(|text| text.as_string()).ok_or(NO_STORAGE.to_owned())
}

pub async fn document_of(entry: &Entry, to_edit: bool) -> Result<Document, String> {
    Document::from_json(&text_of(&entry.id, to_edit).await?).map_err(|cause| {
        format!(
            "{} cannot be opened. {cause} It is kept, and can be downloaded under Designs.",
            quoted(&entry.name)
        )
    })
}

/// Returns the id that it was saved under.
pub async fn store(id: &str, document: &Document) -> Result<String, String> {
    let stored_as = host::save(id, &document.design.name, &document.to_json()).await;
    stored_as.ok().and_then(|id| id.as_string()).ok_or(NO_STORAGE.to_owned())
}

/// The page has no anchors, so anything after the `#` is meant as a link.
pub fn linked() -> Option<Result<Linked, String>> {
    let fragment = window().location().hash().ok().filter(|fragment| !fragment.is_empty())?;
    Some(link::read(&fragment).unwrap_or(Err(link::DAMAGED.to_owned())))
}

/// A link, or else this tab's design, or else the one saved last, or else the example.
pub async fn first_document() -> First {
    let saved = entries().await;
    let example = Example::Recommended.design(host::now()).into();
    let mut first = First { document: example, id: None, remarks: Vec::new(), has_storage: saved.is_ok() };
    match linked() {
        Some(Ok(Linked { design, remarks })) => return First { document: design.into(), remarks, ..first },
        Some(Err(cause)) => first.remarks.push(cause),
        None => {}
    }
    let saved: Vec<Entry> = saved.into_iter().flatten().filter(|entry| !entry.deleted).collect();
    let current = host::current();
    let newest = saved.first().filter(|_| current.as_deref() != Some(""));
    if let Some(entry) = saved.iter().find(|entry| Some(&entry.id) == current.as_ref()).or(newest) {
        match document_of(entry, true).await {
            Ok(document) => (first.document, first.id) = (document, Some(entry.id.clone())),
            Err(cause) => first.remarks.push(cause),
        }
    }
    first
}
