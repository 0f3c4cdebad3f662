//! Files and text on their way in, by picker, drop or paste.

use std::sync::Arc;

use leptos::prelude::*;

use super::state::{App, Dialog};
use crate::design;
use crate::limits;
use crate::load::import;
use crate::source::File;

const PASTED: &str = "pasted text";

/// The name and the bytes of a file.
pub type Upload = (String, Arc<[u8]>);

/// Reads the files, and hands them on unless one is past the largest limit.
pub fn read_files(list: Option<web_sys::FileList>, then: impl FnOnce(Result<Vec<Upload>, String>) + 'static) {
    let files: Vec<web_sys::File> =
        list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).collect();
    let read = async move {
        let mut read = Vec::new();
        for file in files {
            limits::within(file.size() as usize, limits::METRICS_BYTES, "file")?;
            let buffer = wasm_bindgen_futures::JsFuture::from(file.array_buffer())
                .await
                .map_err(|_| format!("{} cannot be read.", file.name()))?;
            read.push((file.name(), js_sys::Uint8Array::new(&buffer).to_vec().into()));
        }
        Ok(read)
    };
    wasm_bindgen_futures::spawn_local(async move { then(read.await) });
}

/// Takes policies, parameters for the open template, or metrics. On failure the open design is untouched.
pub fn open(app: App, files: &[Upload]) -> Result<(), String> {
    let read = |(name, bytes): &Upload| match name.as_str() {
        PASTED => File::pasted(&String::from_utf8_lossy(bytes)),
        _ => File::read(name, bytes),
    };
    let texts: Vec<File> = files.iter().map(read).collect();
    let mut current = app.document.get_untracked();
    if let [file] = &texts[..]
        && current.takes_as_parameters(&file.text)
    {
        let remarks = current.take_parameters_file(file.clone(), app.now)?;
        app.replace(current);
        app.dialog.set(None);
        app.tell_all(&remarks);
        return Ok(());
    }
    match (design::open(&texts, &|_| Ok(()), app.now), files) {
        (_, []) => {}
        (Ok(mut opened), _) if opened.len() == 1 => {
            let opened = opened.remove(0);
            app.adopt(opened.document, &opened.remarks);
        }
        (Ok(several), _) => app.dialog.set(Some(Dialog::Choose(several))),
        (Err(_), [file]) if holds_metrics(file) => app.dialog.set(Some(Dialog::Metrics(Some(file.clone())))),
        (Err(cause), _) => return Err(cause),
    }
    Ok(())
}

fn holds_metrics((name, bytes): &Upload) -> bool {
    let is_table = [".csv", ".tsv", ".xlsx"].iter().any(|ending| name.to_lowercase().ends_with(ending));
    is_table || !matches!(import::read(name, bytes, &Default::default()), Err(import::Error::Unreadable(_)))
}

pub fn open_or_complain(app: App, files: Result<Vec<Upload>, String>) {
    if let Err(cause) = files.and_then(|files| open(app, &files)) {
        app.complain(cause);
    }
}

pub fn pasted(text: &str) -> Upload {
    (PASTED.to_owned(), text.as_bytes().into())
}
