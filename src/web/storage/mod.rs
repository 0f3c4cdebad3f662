//! The designs that are saved in this browser, and which of them the page opens on.

mod parts;

use leptos::prelude::window;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::host::{self, Record};
use super::worker;
use crate::design::examples::Example;
use crate::design::{Design, Document, link};
use crate::source::json;
use crate::words::quoted;
use crate::worker::jobs::ReadDesign;

pub const NO_STORAGE: &str = "This browser is not saving your work: its storage is full or turned off. Download the design file from Export to keep it.";

/// The page reads a design of this many bytes in a moment. The worker reads longer ones.
const SHORT: usize = 300_000;

pub struct First {
    pub document: Document,
    pub id: Option<String>,
    /// What the user should be told.
    pub remarks: Vec<String>,
    /// Why a link or a saved design could not be opened.
    pub problem: Option<String>,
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
    /// As in its origin, or empty.
    pub project: String,
    pub environment: String,
}

impl Entry {
    pub fn unopened(&self, cause: &str) -> String {
        format!(
            "{} cannot be opened. {cause} It is kept, and can be downloaded under Designs.",
            quoted(&self.name)
        )
    }
}

/// The newest first.
pub async fn entries() -> Result<Vec<Entry>, String> {
    let text = host::list().await.ok().and_then(|list| list.as_string()).ok_or(NO_STORAGE)?;
    json::typed(&text)
}

async fn record_of(id: &str, to_edit: bool) -> Result<Record, String> {
    host::load(id, to_edit).await.map(JsCast::unchecked_into).map_err(|_| NO_STORAGE.to_owned())
}

/// As it is stored, for a design that cannot be opened.
pub async fn text_of(id: &str) -> Result<String, String> {
    Ok(record_of(id, false).await?.text())
}

async fn read(text: &str) -> Result<Document, String> {
    if text.len() <= SHORT {
        Document::from_json(text)
    } else {
        worker::ask(ReadDesign { text: text.to_owned() }).await
    }
}

pub async fn document_of(id: &str, to_edit: bool) -> Result<Document, String> {
    let record = record_of(id, to_edit).await?;
    let document = match record.marks() {
        Some(marks) => parts::read(&record, marks).and_then(Document::from_parts),
        None => read(&record.text()).await,
    }?;
    // Version 1 kept the parts inside. If there is no room to set them apart, its record stays as it is.
    let has_parts = document.design.load.recording.is_some() || document.origin.is_some();
    if to_edit && has_parts && record.marks().is_none() {
        store(id, &document).await.ok();
    }
    Ok(document)
}

/// What the list of designs knows of one: its name, its project and its environment.
fn headings(document: &Document) -> Vec<String> {
    let project = document.origin.as_ref().map(|origin| origin.project.clone());
    vec![
        document.design.name.clone(),
        project.unwrap_or_default(),
        document.environment().unwrap_or_default(),
    ]
}

/// For the next page in this tab to store.
pub fn leave_behind(id: &str, document: &Document) {
    let parts = document.parts();
    host::leave_behind(id, headings(document), &parts.json, parts::marks(&parts));
}

/// Returns the id that it was saved under.
pub async fn store(id: &str, document: &Document) -> Result<String, String> {
    let mut parts = document.parts();
    let (text, marks) = (std::mem::take(&mut parts.json), parts::marks(&parts));
    let content_of =
        Closure::<dyn Fn(String) -> js_sys::Array>::new(move |part: String| parts::content(&parts, &part));
    let stored_as = host::save(id, headings(document), &text, marks, content_of.as_ref()).await;
    stored_as.ok().and_then(|id| id.as_string()).ok_or(NO_STORAGE.to_owned())
}

/// The page has no anchors, so anything after the `#` is meant as a link.
pub fn fragment() -> Option<String> {
    window().location().hash().ok().filter(|fragment| !fragment.is_empty())
}

/// With what the receiver should be told.
pub async fn linked(fragment: &str) -> Result<(Design, Vec<String>), String> {
    let unpacked = link::unpacked(fragment).ok_or(link::DAMAGED)??;
    let linked = unpacked.linked(read(&unpacked.json).await?.design);
    let remarks = linked.remarks().iter().map(ToString::to_string).collect();
    Ok((linked.design, remarks))
}

/// A link, or else this tab's design, or else the one saved last, or else the example.
pub async fn first_document() -> First {
    let saved = entries().await;
    let example = Example::Recommended.design(host::now()).into();
    let mut first =
        First { document: example, id: None, remarks: Vec::new(), problem: None, has_storage: saved.is_ok() };
    if let Some(fragment) = fragment() {
        match linked(&fragment).await {
            Ok((design, remarks)) => return First { document: design.into(), remarks, ..first },
            Err(cause) => first.problem = Some(cause),
        }
    }
    let saved: Vec<Entry> = saved.into_iter().flatten().filter(|entry| !entry.deleted).collect();
    let current = host::current();
    let newest = saved.first().filter(|_| current.as_deref() != Some(""));
    if let Some(entry) = saved.iter().find(|entry| Some(&entry.id) == current.as_ref()).or(newest) {
        match document_of(&entry.id, true).await {
            Ok(document) => (first.document, first.id) = (document, Some(entry.id.clone())),
            Err(cause) => {
                first.problem = Some(
                    first.problem.into_iter().chain([entry.unopened(&cause)]).collect::<Vec<_>>().join(" "),
                )
            }
        }
    }
    first
}
