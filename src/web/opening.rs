//! Files and text on their way in, by picker, drop or paste.

use std::rc::Rc;

use leptos::prelude::*;

use super::state::{App, Choices, Dialog, Left};
use crate::finding::unresolved;
use crate::worker::jobs::{Found, Open, Opening, Upload};

/// Is told why nothing could be opened.
pub type Complaint = Rc<dyn Fn(String)>;

/// Takes a policy, parameters for the open template, metrics, or metrics with either of the others.
/// `choice` picks one of several settings. On failure the open design is untouched.
pub fn open(app: App, files: Vec<Upload>, choice: Option<usize>, complain: Complaint) {
    open_beside(app, files, choice, complain, Vec::new());
}

/// Goes to another of the settings that were found. One that was open before comes back with its edits.
pub fn switch(app: App, chosen: usize) {
    let Some(mut choices) = app.choices.get_untracked().filter(|choices| choices.chosen != chosen) else {
        return;
    };
    app.saving.flush();
    choices.left.retain(|left| left.index != choices.chosen);
    choices.left.push(Left {
        index: choices.chosen,
        document: app.document.get_untracked(),
        id: app.saving.id.get_untracked(),
    });
    match choices.left.iter().find(|left| left.index == chosen).cloned() {
        Some(left) => {
            app.switch_to(left.document, left.id);
            app.choices.set(Some(Choices { chosen, ..choices }));
        }
        None => open_beside(
            app,
            choices.files,
            Some(chosen),
            Rc::new(move |cause| app.complain(cause)),
            choices.left,
        ),
    }
}

fn open_beside(app: App, files: Vec<Upload>, choice: Option<usize>, complain: Complaint, left: Vec<Left>) {
    if files.is_empty() {
        return;
    }
    let sent = app.document.get_untracked();
    let current =
        (choice.is_none() && (sent.source.is_some() || sent.configuration.is_some())).then(|| sent.clone());
    let job = Open { files: files.clone(), choice, current, now: app.now };
    app.errands.run("Opening", &job, move |result| {
        let Opening { policy, metrics, logs } = match result {
            Ok(opening) => opening,
            Err(cause) => return complain(cause),
        };
        match policy {
            Found::Nothing => {}
            Found::Design(document, remarks, labels) => {
                app.adopt(document, &remarks);
                let is_policy =
                    |(index, _): &(usize, Upload)| metrics != Some(*index) && !logs.contains(index);
                let files =
                    files.iter().cloned().enumerate().filter(is_policy).map(|(_, file)| file).collect();
                app.choices.set(Some(Choices { files, labels, chosen: choice.unwrap_or(0), left }));
            }
            Found::Parameters(changed, remarks) => {
                if !app.take_changed(&sent, changed, &remarks) {
                    return open(app, files, choice, complain);
                }
                // It is no longer the environment that was chosen.
                app.choices.set(None);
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

/// The policy in the files becomes the baseline of the open design.
pub fn open_baseline(app: App, files: Vec<Upload>, choice: Option<usize>) {
    if files.is_empty() {
        return;
    }
    let job = Open { files: files.clone(), choice, current: None, now: app.now };
    app.errands.run("Opening the baseline", &job, move |result| {
        app.dialog.set(None);
        match result.map(|opening| opening.policy) {
            Ok(Found::Design(opened, remarks, _)) => {
                let mut document = app.document.get_untracked();
                let whole = unresolved::require_none(opened.design.policy().unresolved());
                match whole.and_then(|()| document.design.pin_baseline(&opened.design)) {
                    Ok(()) => app.replace(document),
                    Err(cause) => return app.complain(format!("That cannot be the baseline. {cause}")),
                }
                app.warn(
                    &[remarks, opened.configuration.map(|files| files.remarks.clone()).unwrap_or_default()]
                        .concat(),
                );
            }
            Ok(Found::Several(labels)) => app.dialog.set(Some(Dialog::ChooseBaseline(files, labels))),
            Ok(Found::Nothing | Found::Parameters(..)) => app.complain("That file holds no policy."),
            Err(cause) => app.complain(cause),
        }
    });
}
