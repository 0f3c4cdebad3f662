//! What the page can ask of the worker, and the answers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Job, Json};
use crate::azure::formats::arm::Source;
use crate::design::deploy::Commands;
use crate::design::{Document, Edit, Export, Format};
use crate::finding::{Finding, Id};
use crate::history::Calibration;
use crate::history::incidents::Incident;
use crate::load::import::{Options, Understood};
use crate::numbers::Values;
use crate::review::Verdict;
use crate::sim::Summary;
use crate::source::Input;
use crate::time::Minute;
use crate::tune::{Done, Remedy, Request, Step};

/// Declares jobs whose answers come in one piece.
macro_rules! jobs {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* } -> $answer:ty;)+) => {$(
        $(#[$doc])*
        #[derive(Serialize, Deserialize)]
        pub struct $name { $(pub $field: $type),* }

        impl Job for $name {
            const NAME: &'static str = stringify!($name);
            type Answer = $answer;
            type Piece = ();
        }
    )+};
}

jobs! {
    /// `choice` picks one of several settings. `current` is the open document, if it can take parameters.
    Open { files: Vec<Upload>, choice: Option<usize>, current: Option<Document>, now: Minute } -> Opening;
    /// A design as version 1 stored it, with its recording inside.
    ReadDesign { text: String } -> Document;
    ReadMetrics { file: Upload, options: Options } -> Understood;
    /// Each with the value that it has been given.
    ListParameters { source: Json<Source> } -> Vec<(Input, String)>;
    TypeParameter { document: Document, name: String, text: String, now: Minute } -> (Document, Vec<String>);
    Check { document: Document, now: Minute } -> Vec<Finding<Edit>>;
    /// With the summary of its run.
    TryAssumptions { document: Document, summary: Summary } -> Vec<Finding<Edit>>;
    TryScenarios { document: Document } -> Vec<Summary>;
    /// `logs` may be empty. Answers with what the user should know, too.
    TakeHistory { document: Document, logs: Vec<Upload> } -> (Document, Vec<String>);
    Calibrate { document: Document } -> Json<Calibration>;
    /// The worst ones, how many there are, and the remedies for the one at `chosen`.
    Explain { document: Document, chosen: usize, now: Minute } -> Json<(Vec<Incident>, usize, Vec<Remedy>)>;
    Judge { document: Document } -> Vec<Verdict>;
    WriteExport { document: Document, format: Format, only: Option<Id> } -> Writing;
    /// The review document as HTML and as Markdown. `zones` are its readers' clocks.
    WriteReview { document: Document, zones: Vec<String>, base: String, now: Minute } -> (String, String);
    /// The run as a table, in UTF-8.
    WriteCsv { document: Document } -> Values<u8>;
    /// The part of a link from its `#`.
    Link { document: Document, with_secrets: bool } -> String;
    Tune { document: Document, request: Request, step: Step } -> Json<Done>;
    /// Each page's file and title, and this page as HTML.
    ReadManual { page: String } -> (Vec<(String, String)>, String);
    /// The figures as JSON.
    Benchmark {} -> String;
}

/// A file that was picked or dropped, or text that was pasted.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Upload {
    /// `None` for pasted text. A file of a folder has its path there, after `./`.
    pub file_name: Option<String>,
    pub bytes: Arc<Values<u8>>,
}

impl Upload {
    pub fn pasted(text: &str) -> Self {
        Self { file_name: None, bytes: Arc::new(text.as_bytes().to_vec().into()) }
    }

    pub fn is_of_folder(&self) -> bool {
        self.name().starts_with("./")
    }

    pub fn name(&self) -> &str {
        self.file_name.as_deref().unwrap_or("pasted text")
    }
}

#[derive(Serialize, Deserialize)]
pub struct Opening {
    pub policy: Found,
    /// Which of the files holds metrics.
    pub metrics: Option<usize>,
    /// Which of them hold a run history.
    pub logs: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub enum Found {
    Nothing,
    /// With what the user should know, and all that could have been chosen.
    Design(Document, Vec<String>, Vec<Label>),
    /// The open document with new parameters, and what the user should know.
    Parameters(Document, Vec<String>),
    Several(Vec<Label>),
}

/// One of the settings that were found.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub title: String,
    pub whereabouts: String,
    /// Empty unless it was found among several files.
    pub environment: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Writing {
    pub export: Arc<Export>,
    /// If the export gives the opened file back: what changed, and whether that was a file and not pasted text.
    pub changes: Option<(String, bool)>,
    pub commands: Option<Commands>,
}
