//! Files and text on their way in, by picker, drop or paste.

use std::rc::Rc;
use std::sync::Arc;

use leptos::prelude::*;

use super::state::{App, Dialog};
use crate::limits;
use crate::worker::jobs::{Found, Open, Opening, Upload};

/// Is told why nothing could be opened.
pub type Complaint = Rc<dyn Fn(String)>;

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
            let bytes = Arc::new(js_sys::Uint8Array::new(&buffer).to_vec().into());
            read.push(Upload { file_name: Some(file.name()), bytes });
        }
        Ok(read)
    };
    wasm_bindgen_futures::spawn_local(async move { then(read.await) });
}

/// Takes a policy, parameters for the open template, metrics, or metrics with either of the others.
/// `choice` picks one of several settings. On failure the open design is untouched.
pub fn open(app: App, files: Vec<Upload>, choice: Option<usize>, complain: Complaint) {
    if files.is_empty() {
        return;
    }
    let sent = app.document.get_untracked();
    let current = sent.source.is_some().then(|| sent.clone());
    let job = Open { files: files.clone(), choice, current, now: app.now };
    app.errands.run("Opening", &job, move |result| {
        let Opening { policy, metrics, logs } = match result {
            Ok(opening) => opening,
            Err(cause) => return complain(cause),
        };
        match policy {
            Found::Nothing => {}
            Found::Design(document, remarks) => app.adopt(document, &remarks),
            Found::Parameters(changed, remarks) => {
                if !app.take_changed(&sent, changed, &remarks) {
                    return open(app, files, choice, complain);
                }
            }
            Found::Several(labels) => return app.dialog.set(Some(Dialog::Choose(files, labels))),
        }
        let logs: Vec<Upload> = logs.into_iter().map(|index| files[index].clone()).collect();
        let has_recording = app.document.with_untracked(|document| document.design.load.recording.is_some());
        let metrics = metrics.map(|index| files[index].clone());
        // Metrics and their logs may be dropped one after the other.
        let (metrics, logs) = match app.dialog.get_untracked() {
            Some(Dialog::Metrics(waiting, waiting_logs)) if metrics.is_some() || !logs.is_empty() => {
                (metrics.or(waiting), [waiting_logs, logs].concat())
            }
            _ => (metrics, logs),
        };
        match metrics {
            None if logs.is_empty() => app.dialog.set(None),
            None if has_recording => {
                app.dialog.set(None);
                app.take_history(logs);
            }
            metrics => app.dialog.set(Some(Dialog::Metrics(metrics, logs))),
        }
    });
}

pub fn open_or_complain(app: App, files: Result<Vec<Upload>, String>) {
    match files {
        Ok(files) => open(app, files, None, Rc::new(move |cause| app.complain(cause))),
        Err(cause) => app.complain(cause),
    }
}
