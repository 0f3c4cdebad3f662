//! Recordings and kept files, which are stored apart from their design and written only when they change.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use js_sys::{Array, Float64Array};
use wasm_bindgen::JsCast;

use crate::design::Parts;
use crate::web::host::{self, Record};
use crate::workload::Recording;

const DAMAGED: &str = "Its recording or one of its files is missing from storage.";

thread_local! {
    /// A name for each recording that is in memory. One never changes, so storage has it if it has its mark.
    static RECORDINGS: RefCell<Vec<(Weak<Recording>, String)>> = const { RefCell::new(Vec::new()) };
}

/// Empty for none. One that has no mark yet gets `new`.
fn mark_of(recording: Option<&Arc<Recording>>, new: String) -> String {
    let Some(recording) = recording.map(Arc::downgrade) else { return String::new() };
    RECORDINGS.with_borrow_mut(|marks| {
        marks.retain(|(known, _)| known.strong_count() > 0);
        if let Some((_, mark)) = marks.iter().find(|(known, _)| known.ptr_eq(&recording)) {
            return mark.clone();
        }
        marks.push((recording, new.clone()));
        new
    })
}

pub fn marks(parts: &Parts) -> Vec<String> {
    let of_texts = parts.texts.iter().map(|text| format!("{:08x}", crate::checksum::of(text.as_bytes())));
    vec![mark_of(parts.recording.as_ref(), host::new_id()), of_texts.collect()]
}

pub fn content(parts: &Parts, part: &str) -> Array {
    let content = Array::new();
    match (part, &parts.recording) {
        ("recording", Some(recording)) => {
            let frame = serde_json::to_string(&recording.emptied()).expect("a recording has no maps");
            content.push(&frame.into());
            for column in &recording.columns {
                content.push(&Float64Array::from(&column.values[..]));
            }
        }
        ("source", _) => parts.texts.iter().for_each(|text| _ = content.push(&text[..].into())),
        _ => {}
    }
    content
}

pub fn read(record: &Record, marks: Vec<String>) -> Result<Parts, String> {
    let marks: [String; 2] = marks.try_into().map_err(|_| DAMAGED)?;
    let mut parts = Parts { json: record.text(), recording: None, texts: Vec::new() };
    if !marks[0].is_empty() {
        parts.recording = Some(Arc::new(record.recording().and_then(recording_from).ok_or(DAMAGED)?));
    }
    if !marks[1].is_empty() {
        let texts = record
            .source()
            .ok_or(DAMAGED)?
            .iter()
            .map(|text| text.as_string().map(Arc::from))
            .collect::<Option<_>>();
        parts.texts = texts.ok_or(DAMAGED)?;
    }
    mark_of(parts.recording.as_ref(), marks[0].clone());
    Ok(parts)
}

fn recording_from(content: Array) -> Option<Recording> {
    let mut recording: Recording = serde_json::from_str(&content.get(0).as_string()?).ok()?;
    for (index, column) in (1..).zip(&mut recording.columns) {
        column.values = content.get(index).dyn_into::<Float64Array>().ok()?.to_vec().into();
    }
    Some(recording)
}
