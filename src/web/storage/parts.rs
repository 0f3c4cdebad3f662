//! Recordings and sources, which are stored apart from their design and written only when they change.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use js_sys::{Array, Float64Array};
use wasm_bindgen::JsCast;

use crate::design::Parts;
use crate::load::Recording;
use crate::web::host::{self, Record};

const DAMAGED: &str = "Its recording or its template is missing from storage.";

/// A name for each part that is in memory. A part never changes, so storage has it if it has its mark.
struct Marks<T: ?Sized>(Vec<(Weak<T>, String)>);

thread_local! {
    static RECORDINGS: RefCell<Marks<Recording>> = const { RefCell::new(Marks(Vec::new())) };
    static SOURCES: RefCell<Marks<str>> = const { RefCell::new(Marks(Vec::new())) };
}

impl<T: ?Sized> Marks<T> {
    /// Empty for no part. One that has no mark yet gets `new`.
    fn of(&mut self, part: Option<&Arc<T>>, new: String) -> String {
        self.0.retain(|(known, _)| known.strong_count() > 0);
        let Some(part) = part.map(Arc::downgrade) else { return String::new() };
        if let Some((_, mark)) = self.0.iter().find(|(known, _)| known.ptr_eq(&part)) {
            return mark.clone();
        }
        self.0.push((part, new.clone()));
        new
    }
}

fn marked(parts: &Parts, [recording, source]: [String; 2]) -> Vec<String> {
    vec![
        RECORDINGS.with_borrow_mut(|marks| marks.of(parts.recording.as_ref(), recording)),
        SOURCES.with_borrow_mut(|marks| marks.of(parts.source_text.as_ref(), source)),
    ]
}

pub fn marks(parts: &Parts) -> Vec<String> {
    marked(parts, [host::new_id(), host::new_id()])
}

pub fn content(parts: &Parts, part: &str) -> Array {
    let content = Array::new();
    match (part, &parts.recording, &parts.source_text) {
        ("recording", Some(recording), _) => {
            let frame = serde_json::to_string(&recording.emptied()).expect("a recording has no maps");
            content.push(&frame.into());
            for column in &recording.columns {
                content.push(&Float64Array::from(&column.values[..]));
            }
        }
        ("source", _, Some(text)) => _ = content.push(&text[..].into()),
        _ => {}
    }
    content
}

pub fn read(record: &Record, marks: Vec<String>) -> Result<Parts, String> {
    let marks: [String; 2] = marks.try_into().map_err(|_| DAMAGED)?;
    let mut parts = Parts { json: record.text(), recording: None, source_text: None };
    if !marks[0].is_empty() {
        parts.recording = Some(Arc::new(record.recording().and_then(recording_from).ok_or(DAMAGED)?));
    }
    if !marks[1].is_empty() {
        let text = record.source().and_then(|content| content.get(0).as_string());
        parts.source_text = Some(text.ok_or(DAMAGED)?.into());
    }
    marked(&parts, marks);
    Ok(parts)
}

fn recording_from(content: Array) -> Option<Recording> {
    let mut recording: Recording = serde_json::from_str(&content.get(0).as_string()?).ok()?;
    for (index, column) in (1..).zip(&mut recording.columns) {
        column.values = content.get(index).dyn_into::<Float64Array>().ok()?.to_vec().into();
    }
    Some(recording)
}
