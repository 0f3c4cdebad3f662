//! What the page can ask of the worker, and the answers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Job, Json};
use crate::assess::history::Calibration;
use crate::assess::{Impact, Trials, Verdict};
use crate::design::{Document, Edit};
use crate::estate::{self, Cloud, Estate, Lead, Row};
use crate::export::{Commands, Export, Format};
use crate::finding::{Finding, Id};
use crate::numbers::Values;
use crate::project::dropped::Dropped;
use crate::search::{Answer, Effort, Remedy, Report, Request};
use crate::sim::Summary;
use crate::source::Input;
use crate::source::rewrite::Shared;
use crate::time::Minute;
use crate::workload::import::{Options, Understood};

/// Declares jobs whose answers come in one piece.
macro_rules! jobs {
    ($($(#[$doc:meta])* $name:ident $(as $weight:ident)? { $($field:ident: $type:ty),* } -> $answer:ty;)+) => {$(
        $(#[$doc])*
        #[derive(Serialize, Deserialize)]
        pub struct $name { $(pub $field: $type),* }

        impl Job for $name {
            const NAME: &'static str = stringify!($name);
            $(const WEIGHT: super::Weight = super::Weight::$weight;)?
            type Answer = $answer;
            type Piece = ();
        }
    )+};
}

jobs! {
    /// `current` is the open document, if it was read from files. `project` names a new one.
    Open { files: Vec<Upload>, current: Option<Document>, held: Option<Arc<Held>>, project: String, now: Minute } -> Opening;
    /// One of the policies in files that were opened before, by its place among their labels.
    Choose { held: Arc<Held>, index: usize, now: Minute } -> Found;
    /// A design as version 1 stored it, with its recording inside.
    ReadDesign { text: String } -> Document;
    ReadMetrics { file: Upload, options: Options } -> Understood;
    ListInputs { document: Document, held: Option<Arc<Held>>, shown: Vec<String> } -> Vec<Input>;
    ForgetFiles { document: Document } -> (Document, Vec<String>);
    TypeValue { document: Document, held: Option<Arc<Held>>, name: String, text: String, now: Minute } -> (Document, Vec<String>);
    Check { document: Document, now: Minute } -> Vec<Finding<Edit>>;
    /// The worst incidents only, and how many there are in all.
    Try as Study { document: Document } -> (Trials, usize);
    /// `logs` may be empty. Answers with what the user should know, too.
    TakeHistory { document: Document, logs: Vec<Upload> } -> (Document, Vec<String>);
    Calibrate { document: Document } -> Json<Calibration>;
    /// The remedies for the minutes of one incident.
    Mend as Study { document: Document, incident: std::ops::Range<usize>, now: Minute } -> Json<Vec<Remedy>>;
    /// What each list of edits would do to the run, if it can be made.
    Weigh as Study { document: Document, fixes: Json<Vec<Vec<Edit>>>, now: Minute } -> Vec<Option<Impact>>;
    /// Without a format, in the one that shows the edits.
    WriteExport { document: Document, format: Option<Format>, wishes: Wishes } -> (Format, Writing);
    /// The review document as HTML and as Markdown. `zones` are its readers' clocks.
    WriteReview { document: Document, zones: Vec<String>, base: String, environment: Option<String>, now: Minute } -> (String, String);
    /// The run as a table, in UTF-8.
    WriteCsv { document: Document } -> Values<u8>;
    /// The part of a link from its `#`.
    Link { document: Document, with_secrets: bool } -> String;
    Tune { document: Document, request: Request } -> Json<Report>;
    /// A policy for a brief.
    Propose { document: Document, effort: Effort, now: Minute } -> Json<Answer>;
    /// For each alternative, its verdict and its totals on the load and then in each scenario.
    Compare { document: Document, now: Minute } -> Vec<Result<(Verdict, Vec<Summary>), String>>;
    /// Each page's file and title, and this page as HTML.
    ReadManual { page: String } -> (Vec<(String, String)>, String);
    /// The commands that fetch a policy's metrics and its history.
    WriteFetching { document: Document, now: Minute } -> String;
    WriteCollector { cloud: Cloud } -> String;
    /// The name and the text of each file of a made-up estate.
    MakeEstate { now: Minute } -> Vec<(String, String)>;
    /// The row of each lead. This job and the next read the files that are attached to them.
    JudgeRows { leads: Vec<Lead>, is_improved: bool, now: Minute } -> Vec<Row>;
    OpenRow { lead: Lead, is_improved: bool, takes_change: bool, now: Minute } -> (Document, Vec<String>);
    /// As CSV and as HTML.
    WriteSurvey { estate: Estate } -> (String, String);
}

/// Finds the settings in the files that are attached to it. Each project gets a name that starts with `project`.
#[derive(Serialize, Deserialize)]
pub struct FindLeads {
    pub inputs: Vec<estate::Input>,
    pub project: String,
    pub now: Minute,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Leads {
    /// They come one by one, since each holds a design that the page has to read.
    pub leads: Vec<Lead>,
    pub unread: Vec<estate::Unread>,
    pub projects: Vec<Arc<Held>>,
}

impl Job for FindLeads {
    const NAME: &'static str = "FindLeads";
    type Answer = Leads;
    type Piece = Lead;

    fn put_back(found: &mut Leads, lead: Lead) {
        found.leads.push(lead);
    }
}

/// A file that was picked or dropped, or text that was pasted.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Upload {
    /// `None` for pasted text. A file of a folder has its path there, after `./`.
    pub file_name: Option<String>,
    /// The name of the folder that its path starts from.
    pub folder: String,
    pub bytes: Arc<Values<u8>>,
}

impl Upload {
    pub fn pasted(text: &str) -> Self {
        Self { file_name: None, folder: String::new(), bytes: Arc::new(text.as_bytes().to_vec().into()) }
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
    /// With what the user should know, and its files if it came from any.
    Design(Document, Vec<String>, Option<Arc<Held>>),
    /// The open document with new values, what the user should know, and its files.
    Values(Document, Vec<String>, Option<Arc<Held>>),
    /// The files of the open document, given again or with a module added.
    Files(Arc<Held>),
    Several(Arc<Held>),
}

/// The files of a project, which the page holds for the life of the tab and never stores, and what was found in them.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Held {
    /// As in the origin of each of its designs.
    pub project: String,
    pub files: Dropped,
    pub labels: Vec<Label>,
    /// The places that could not be read, in words.
    pub unread: Vec<String>,
    pub remarks: Vec<String>,
    /// The folders that would let a module be read: each by its name, with the path that it would get.
    pub wanted_folders: Vec<(String, String)>,
}

/// One of the policies that were found.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub title: String,
    pub whereabouts: String,
    pub environment: String,
    /// That of its origin. Empty if it has none.
    pub key: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Wishes {
    pub only: Option<Id>,
    pub held: Option<Arc<Held>>,
    /// The project's other designs that have edits.
    pub others: Vec<Document>,
    pub keeps_files: bool,
    pub extras: crate::export::Extras,
    /// The edits that the user has agreed may change others too.
    pub agreed: Vec<Shared>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Writing {
    Done(Finished),
    /// These edits would change others too, and the user has not agreed to that.
    Shared(Vec<Shared>),
    LacksFiles,
    Refused(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Finished {
    pub export: Arc<Export>,
    /// If the export gives the opened file back: what changed, and whether that was a file and not pasted text.
    pub changes: Option<(String, bool)>,
    pub commands: Option<Commands>,
}
