//! Work that the user asked for once, such as opening a file. It is shown while it lasts, and can be cancelled.

use std::cell::Cell;
use std::rc::Rc;

use leptos::prelude::*;

use super::{App, Hand};
use crate::design::Document;
use crate::export::Format;
use crate::message::Remark;
use crate::web::host;
use crate::web::worker::{self, Task};
use crate::worker::Job;
use crate::worker::jobs::{
    ForgetFiles, TakeHistory, TypeValue, Upload, Wishes, WriteExport, WriteReview, Writing,
};

/// The page writes this many recorded values in a moment.
const FEW_VALUES: usize = 100_000;

#[derive(Clone, Copy, Default)]
pub struct Errands(RwSignal<Vec<(String, Task)>>);

impl Errands {
    /// Takes the place of any errand with the same label.
    pub fn run<J: Job>(self, label: &str, job: &J, then: impl FnOnce(Result<J::Answer, String>) + 'static) {
        self.run_with(&js_sys::Array::new(), label, job, then);
    }

    /// With `files` attached to the job.
    pub fn run_with<J: Job>(
        self,
        files: &js_sys::Array,
        label: &str,
        job: &J,
        then: impl FnOnce(Result<J::Answer, String>) + 'static,
    ) {
        self.cancel(label);
        let own = label.to_owned();
        let done = move |result| {
            self.cancel(&own);
            then(result);
        };
        self.0.write().push((label.to_owned(), worker::start_with(files, job, |_| {}, done)));
    }

    pub fn cancel(self, label: &str) {
        self.0.write().retain(|(other, _)| other != label);
    }

    pub fn labels(self) -> Vec<String> {
        self.0.with(|all| all.iter().map(|(label, _)| label.clone()).collect())
    }

    pub(super) fn cancel_all(self) {
        self.0.write().clear();
    }
}

impl App {
    /// Needs no worker unless it is large, since it is the last way to keep work when all else fails.
    pub fn download_design(self, document: Document) {
        let kept = document.origin.as_ref().and_then(|origin| origin.kept.as_ref());
        self.remark(&Vec::from_iter(
            kept.map(|kept| Remark::HoldsFiles(kept.files.keys().cloned().collect()).to_string()),
        ));
        let recording = document.design.load.recording.as_ref();
        if recording.is_none_or(|recording| recording.steps.len() * recording.columns.len() <= FEW_VALUES) {
            return host::download(
                &document.file_name(Format::Design),
                document.to_indented_file().as_bytes(),
            );
        }
        let job = WriteExport { document, format: Some(Format::Design), wishes: Wishes::default() };
        self.errands.run("Writing the design file", &job, move |result| match result {
            Ok((_, Writing::Done(finished))) => host::save_file(&finished.export),
            Ok(_) => self.complain("The design file could not be written."),
            Err(cause) => self.complain(cause),
        });
    }

    pub fn review_job(self) -> WriteReview {
        let zones = self.zones.with(|zones| zones.iter().map(|zone| zone.name().to_owned()).collect());
        WriteReview {
            document: self.read(Clone::clone).into(),
            zones,
            base: host::address(),
            environment: self.document.with(Document::environment),
            now: self.now,
        }
    }

    /// Without logs, the recording's capacity column is the history.
    pub fn take_history(self, logs: Vec<Upload>) {
        let sent = self.basis();
        let job = TakeHistory { document: sent.clone(), logs: logs.clone() };
        self.errands.run("Reading the run history", &job, move |result| match result {
            Ok((changed, remarks)) if self.take_changed(&sent, changed.clone(), &[]) => self.remark(&remarks),
            Ok(_) => self.take_history(logs),
            Err(cause) => self.complain(cause),
        });
    }

    fn typing_job(self, document: Document, name: &str, text: &str) -> TypeValue {
        TypeValue {
            document,
            held: self.project.held.get_untracked(),
            name: name.to_owned(),
            text: text.to_owned(),
            now: self.now,
        }
    }

    /// Shows a value that is still being typed, as a part of the gesture.
    pub fn preview_value(self, hand: Hand, name: String, text: String) {
        // The step owns the job, so no answer can come after the step has been dropped.
        let task = Cell::new(None);
        let step = move || {
            let show = move |result: Result<(Document, Vec<String>), String>| {
                self.afresh(|| result.into_iter().for_each(|(changed, _)| self.replace(changed)));
            };
            task.set(Some(worker::start(&self.typing_job(self.basis(), &name, &text), |_| {}, show)));
        };
        self.take_step(hand, Rc::new(step));
    }

    /// `refuse` is told why the value was not taken.
    pub fn give_value(self, name: String, text: String, refuse: impl FnOnce(String) + 'static) {
        let sent = self.basis();
        self.errands.run(
            &format!("Applying {name}"),
            &self.typing_job(sent.clone(), &name, &text),
            move |result| match result {
                Ok((changed, remarks)) => {
                    if !self.take_changed(&sent, changed, &remarks) {
                        self.give_value(name, text, refuse);
                    }
                }
                Err(cause) => refuse(format!("{} was not taken. {cause}", crate::words::quoted(&text))),
            },
        );
    }

    pub fn forget_files(self) {
        let sent = self.basis();
        self.errands.run("Forgetting the files", &ForgetFiles { document: sent.clone() }, move |result| {
            match result {
                Ok(changed) if self.take_changed(&sent, changed.clone(), &[]) => {}
                Ok(_) => self.forget_files(),
                Err(cause) => self.complain(cause),
            }
        });
    }
}
