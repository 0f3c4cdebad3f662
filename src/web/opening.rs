//! Files and text on their way in, by picker, drop or paste.

use std::sync::Arc;

use leptos::prelude::*;

use super::state::{App, Dialog};
use crate::design::{self, Opened};
use crate::limits;
use crate::load::import;

pub type File = (String, Arc<[u8]>);

/// Reads the files, and hands them on unless one is past the largest limit.
pub fn read_files(list: Option<web_sys::FileList>, then: impl FnOnce(Result<Vec<File>, String>) + 'static) {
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
pub fn open(app: App, files: &[File]) -> Result<(), String> {
    let texts: Vec<_> = files.iter().map(|(_, bytes)| limits::decode(bytes)).collect();
    let texts: Vec<&str> = texts.iter().map(|text| &**text).collect();
    let current = app.document.get_untracked();
    if let [text] = texts[..]
        && text.len() <= limits::POLICY_BYTES
        && current.takes_as_parameters(text)
    {
        let give = |source: &mut crate::azure::arm::Source| {
            source.parameters = Some(text.into());
            Ok(())
        };
        app.replace(current.with_parameters(give, app.now)?);
        app.dialog.set(None);
        app.tell("The parameters were applied.");
        return Ok(());
    }
    match (design::open(&texts, &|_| Ok(()), app.now), files) {
        (_, []) => {}
        (Ok(mut opened), _) if opened.len() == 1 => adopt(app, opened.remove(0)),
        (Ok(several), _) => app.dialog.set(Some(Dialog::Choose(several))),
        (Err(_), [file]) if holds_metrics(file) => app.dialog.set(Some(Dialog::Metrics(Some(file.clone())))),
        (Err(cause), _) => return Err(cause),
    }
    Ok(())
}

fn holds_metrics((name, bytes): &File) -> bool {
    let is_table = [".csv", ".tsv", ".xlsx"].iter().any(|ending| name.to_lowercase().ends_with(ending));
    is_table || !matches!(import::read(name, bytes, &Default::default()), Err(import::Error::Unreadable(_)))
}

pub fn adopt(app: App, opened: Opened) {
    app.switch_to(opened.document, None);
    app.saving.soon(app);
}

pub fn pasted(text: &str) -> File {
    ("pasted text".to_owned(), text.as_bytes().into())
}
