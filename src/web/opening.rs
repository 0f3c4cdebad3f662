//! Files and text on their way in, by picker, drop or paste.

use std::rc::Rc;
use std::sync::Arc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::state::{App, Dialog, OPENING};
use super::{host, storage};
use crate::design::Document;
use crate::finding::unresolved;
use crate::worker::jobs::{Choose, Found, Held, Open, Opening, Upload};

const ALTERNATIVE: &str = "Opening the alternative";

/// Is told why nothing could be opened.
pub type Complaint = Rc<dyn Fn(String)>;

/// Takes a policy, further files for the open one, metrics, or metrics with either of the others. On failure the
/// open design is untouched.
pub fn open(app: App, files: Vec<Upload>, complain: Complaint) {
    if !files.is_empty() {
        app.errands.change_in_turn(OPENING, move || read(app, files, complain));
    }
}

fn read(app: App, files: Vec<Upload>, complain: Complaint) {
    let sent = app.basis();
    let (current, held) = (sent.origin.is_some().then(|| sent.clone()), app.project.held.get_untracked());
    let job = Open { files: files.clone(), current, held, project: host::new_id(), now: app.now };
    app.errands.work(&job, move |result| {
        let Opening { policy, metrics, logs } = match result {
            Ok(opening) => opening,
            Err(cause) => return complain(cause),
        };
        let metrics = metrics.map(|index| files[index].clone());
        let logs: Vec<Upload> = logs.into_iter().map(|index| files[index].clone()).collect();
        match policy {
            Found::Nothing => {}
            Found::Design(document, remarks, held) => show(app, document, remarks, held),
            Found::Values(changed, remarks, held) => {
                held.into_iter().for_each(|held| app.project.hold(held));
                if !app.take_changed(&sent, changed) {
                    return read(app, files, complain);
                }
                app.tell_all(&remarks);
            }
            Found::Files(held) => {
                app.tell(format!(
                    "The files are open, with {} in them.",
                    crate::words::count(held.labels.len(), "setting")
                ));
                app.project.hold(held);
            }
            Found::Several(held) => return app.dialog.set(Some(Dialog::Choose(held, metrics, logs))),
        }
        take_metrics(app, metrics, logs);
    });
}

pub fn open_or_complain(app: App, files: Result<Vec<Upload>, String>) {
    match files {
        Ok(files) => open(app, files, Rc::new(move |cause| app.complain(cause))),
        Err(cause) => app.complain(cause),
    }
}

/// An environment that was open before comes back with its edits.
fn show(app: App, document: Document, remarks: Vec<String>, held: Option<Arc<Held>>) {
    held.into_iter().for_each(|held| app.project.hold(held));
    match document.origin.as_ref().and_then(|origin| app.project.sibling(&origin.project, &origin.key())) {
        Some(sibling) => go_to(app, sibling.id, sibling.document),
        None => app.adopt(document, remarks),
    }
}

/// To another design of the project. Storage is asked again, since another tab may have changed it.
pub fn go_to(app: App, id: String, known: Document) {
    spawn_local(async move {
        let stored = storage::document_of(&id, true).await;
        app.switch_to(stored.unwrap_or(known), Some(id));
    });
}

/// One of the policies in files that are held, by its place among their labels.
pub fn choose(app: App, held: Arc<Held>, index: usize, metrics: Option<Upload>, logs: Vec<Upload>) {
    let job = move || Choose { held, index, now: app.now };
    app.errands.run(OPENING, job, move |result| match result {
        Ok(Found::Design(document, remarks, held)) => {
            show(app, document, remarks, held);
            take_metrics(app, metrics, logs);
        }
        Ok(_) => {}
        Err(cause) => {
            close_own_dialog(app);
            app.complain(cause);
        }
    });
}

/// Any other dialog was opened while the files were being read, and stays.
fn close_own_dialog(app: App) {
    let is_own = |dialog: &mut Dialog| {
        matches!(dialog, Dialog::Open | Dialog::Choose(..) | Dialog::ChooseAlternative(_))
    };
    app.dialog.maybe_update(|dialog| dialog.take_if(is_own).is_some());
}

fn take_metrics(app: App, metrics: Option<Upload>, logs: Vec<Upload>) {
    let has_recording = app.document.with_untracked(|document| document.design.load.recording.is_some());
    // Metrics and their logs may be dropped one after the other.
    let (metrics, logs) = match app.dialog.get_untracked() {
        Some(Dialog::Metrics(waiting, waiting_logs)) if metrics.is_some() || !logs.is_empty() => {
            (metrics.or(waiting), [waiting_logs, logs].concat())
        }
        _ => (metrics, logs),
    };
    match metrics {
        None if logs.is_empty() => close_own_dialog(app),
        None if has_recording => {
            app.dialog.set(None);
            app.take_history(logs);
        }
        metrics => app.dialog.set(Some(Dialog::Metrics(metrics, logs))),
    }
}

/// The policy in the files becomes an alternative of the open design.
pub fn open_alternative(app: App, files: Vec<Upload>) {
    if files.is_empty() {
        return;
    }
    let job = Open { files, current: None, held: None, project: String::new(), now: app.now };
    app.errands.change_in_turn(ALTERNATIVE, move || {
        app.errands.work(&job, move |result| take_alternative(app, result.map(|opening| opening.policy)));
    });
}

pub fn choose_alternative(app: App, held: Arc<Held>, index: usize) {
    app.errands.change_in_turn(ALTERNATIVE, move || {
        app.errands.work(&Choose { held, index, now: app.now }, move |result| take_alternative(app, result));
    });
}

fn take_alternative(app: App, found: Result<Found, String>) {
    close_own_dialog(app);
    match found {
        Ok(Found::Design(opened, remarks, held)) => {
            let mut document = app.basis();
            let whole = unresolved::require_none(opened.design.policy().unresolved()).map_err(String::from);
            match whole.and_then(|()| document.design.add_alternative(&opened.design.name, &opened.design)) {
                Ok(remark) => {
                    app.replace_basis(document);
                    app.tell_all(&Vec::from_iter(remark.map(|remark| remark.to_string())));
                }
                Err(cause) => return app.complain(format!("That cannot be an alternative. {cause}")),
            }
            app.remark(&held.map_or(remarks, |held| [&held.unread[..], &held.remarks].concat()));
        }
        Ok(Found::Several(held)) => app.dialog.set(Some(Dialog::ChooseAlternative(held))),
        Ok(Found::Nothing | Found::Values(..) | Found::Files(_)) => {
            app.complain("That file holds no policy.")
        }
        Err(cause) => app.complain(cause),
    }
}

pub fn survey(app: App, held: &Held) {
    let input = |(path, file): (&String, &crate::source::File)| {
        (crate::estate::Input { path: path.clone(), root: held.project.clone() }, host::blob_of(&file.text))
    };
    app.add_to_survey(held.files.iter().map(input).collect());
}
