//! The errands that change the open design, or write it out.

use leptos::prelude::*;

use super::{App, WRITING};
use crate::design::Document;
use crate::export::Format;
use crate::message::Remark;
use crate::web::host;
use crate::worker::Job;
use crate::worker::jobs::{
    ForgetFiles, TakeHistory, TypeValue, Upload, Wishes, WriteExport, WriteReview, Writing,
};

/// The page writes this many recorded values in a moment.
const FEW_VALUES: usize = 100_000;

impl App {
    /// With the changes that are still on their way.
    pub fn download_open_design(self) {
        self.errands.in_turn(WRITING, move || self.download_design(self.document.get_untracked()));
    }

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
        let job = move || WriteExport { document, format: Some(Format::Design), wishes: Wishes::default() };
        self.errands.run(WRITING, job, move |result| match result {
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

    /// Has the worker change the open design, as one undo step. `then` hears its remarks, or why it was not made.
    fn change<J: Job<Answer = (Document, Vec<String>)>>(
        self,
        label: &str,
        job: impl Fn(Document) -> J + 'static,
        then: impl FnOnce(Result<Vec<String>, String>) + 'static,
    ) {
        let (generation, own) = (self.generation.get_untracked(), label.to_owned());
        self.errands.change_in_turn(label, move || {
            if self.generation.get_untracked() == generation {
                self.try_change(job, then);
            } else {
                self.complain(format!("{own} was stopped, because another design was opened first."));
            }
        });
    }

    /// Starts again if the design is edited meanwhile.
    fn try_change<J: Job<Answer = (Document, Vec<String>)>>(
        self,
        job: impl Fn(Document) -> J + 'static,
        then: impl FnOnce(Result<Vec<String>, String>) + 'static,
    ) {
        let sent = self.basis();
        self.errands.work(&job(sent.clone()), move |result| match result {
            Ok((changed, remarks)) => {
                if self.take_changed(&sent, changed) {
                    then(Ok(remarks));
                } else {
                    self.try_change(job, then);
                }
            }
            Err(cause) => then(Err(cause)),
        });
    }

    fn report(self, result: Result<Vec<String>, String>) {
        match result {
            Ok(remarks) => self.remark(&remarks),
            Err(cause) => self.complain(cause),
        }
    }

    /// Without logs, the recording's capacity column is the history.
    pub fn take_history(self, logs: Vec<Upload>) {
        let job = move |document| TakeHistory { document, logs: logs.clone() };
        self.change("Reading the run history", job, move |result| self.report(result));
    }

    pub fn typing_job(self, document: Document, name: &str, text: &str) -> TypeValue {
        TypeValue {
            document,
            held: self.project.held.get_untracked(),
            name: name.to_owned(),
            text: text.to_owned(),
            now: self.now,
        }
    }

    /// `refuse` is told why the value was not taken.
    pub fn give_value(self, name: String, text: String, refuse: impl FnOnce(String) + 'static) {
        let label = applying(&name);
        let job = move |document| self.typing_job(document, &name, &text);
        self.change(&label, job, move |result| match result {
            Ok(remarks) => self.tell_all(&remarks),
            Err(cause) => refuse(cause),
        });
    }

    /// Whether a value for this parameter is on its way.
    pub fn is_giving(self, name: &str) -> bool {
        self.errands.labels().contains(&applying(name))
    }

    pub fn forget_files(self) {
        self.change(
            "Forgetting the files",
            |document| ForgetFiles { document },
            move |result| self.report(result),
        );
    }
}

fn applying(parameter: &str) -> String {
    format!("Applying {parameter}")
}
