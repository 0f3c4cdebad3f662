//! The open document, and all that is derived from it. Nothing here draws anything.

mod editing;
mod errands;
mod position;
mod project;
mod remembered;
mod requests;
mod results;
mod runner;
mod saving;
mod survey;
mod tuning;

use std::sync::Arc;

pub use editing::{Draft, Hand};
use gloo_timers::callback::Timeout;
use leptos::prelude::*;
pub use position::Position;
pub use runner::{Attempt, Runner, SECONDS_UNASKED};
pub use saving::Status;
pub use tuning::Phase;

use super::host;
use super::storage::First;
use crate::assess::Assessment;
use crate::assess::history::Calibration;
use crate::choice::choice;
use crate::design::examples::Example;
use crate::design::{Design, Document, Outcome};
use crate::finding::{Ids, Place};
use crate::money::Tariff;
use crate::sim::overlay::Scheduled;
use crate::time::{Minute, Zone};
use crate::web::memo::Memo;
use crate::web::worker::Remote;
use crate::worker::jobs::{Calibrate, Held, Upload};

/// The labels of errands that are asked for in several places.
pub const OPENING: &str = "Opening";
pub const WRITING: &str = "Writing the design file";

choice! {
    Tab {
        Preview = "preview" => "Preview",
        Schedule = "schedule" => "Schedule",
        Activity = "activity" => "Activity",
        Compare = "compare" => "Alternatives",
        Export = "export" => "Export",
    }
}

#[derive(Clone, PartialEq)]
pub enum Dialog {
    Open,
    /// With the metrics and the logs that came with the files.
    Choose(Arc<Held>, Option<Upload>, Vec<Upload>),
    ChooseAlternative(Arc<Held>),
    Share,
    /// With a page of the manual, such as `checks.md#flapping`.
    Help(String),
    Designs,
    /// With the metrics and the logs of actions that were dropped, if any were.
    Metrics(Option<Upload>, Vec<Upload>),
}

#[derive(Clone, PartialEq)]
pub struct Notice {
    pub text: String,
    pub kind: NoticeKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum NoticeKind {
    /// It goes away by itself.
    Passing,
    /// It stays until it is closed, or until an edit may have made it untrue. So does a problem.
    Remark,
    Problem,
    /// It is about saving, so no edit ends it.
    Lasting,
}

#[derive(Clone, Copy)]
pub struct App {
    pub now: Minute,
    pub document: RwSignal<Document>,
    pub editing: editing::Editing,
    /// Counts the documents opened, so that what belongs to one can start afresh with the next.
    pub generation: RwSignal<usize>,
    pub saving: saving::Saving,
    pub errands: errands::Errands,
    pub results: results::Results,
    /// The two results that most views read.
    pub outcome: Memo<Option<Arc<Outcome>>>,
    pub assessment: Memo<Arc<Assessment>>,
    pub schedules: Memo<Vec<Scheduled>>,
    /// The schedules' own zones, UTC, the viewer's, and any added.
    pub zones: Memo<Vec<Zone>>,
    /// How the model agrees with the run history, if there is one.
    pub calibration: Remote<Arc<Calibration>>,
    pub project: project::Workspace,
    pub remembered: remembered::Remembered,
    pub tab: RwSignal<Tab>,
    pub dialog: RwSignal<Option<Dialog>>,
    pub notice: RwSignal<Option<Notice>>,
    /// The help for the field that has the focus.
    pub help: RwSignal<&'static str>,
    /// The rule or task under the pointer, in the editor or on a chart.
    pub lit: RwSignal<Option<Ids>>,
    pub position: Position,
    pub survey: survey::Survey,
    /// The clock that the Schedule tab is read on, if not the workload's own.
    pub chosen_zone: RwSignal<Option<String>>,
    zone: Memo<Zone>,
    pub added_zones: RwSignal<Vec<String>>,
    /// Whether a drag on the chart draws the traffic.
    pub is_drawing: RwSignal<bool>,
    pub tuning: tuning::Tuning,
    /// The design that was open before a brief was begun, with its id.
    before_brief: StoredValue<Option<(Document, Option<String>)>>,
}

impl App {
    pub fn new(first: First) -> Self {
        let (now, document, generation) = (host::now(), RwSignal::new(first.document), RwSignal::new(0));
        let results = results::Results::new(document, generation, now);
        let notice = RwSignal::new(None);
        let saving = saving::Saving::new(first.id, !first.has_storage, notice);
        let schedules = Memo::new(move |_| document.with(|document| document.design.policy().schedules(now)));
        let added_zones = RwSignal::new(
            host::preference("zones")
                .unwrap_or_default()
                .split_whitespace()
                .map(str::to_owned)
                .collect::<Vec<_>>(),
        );
        Effect::new(move || host::set_preference("zones", &added_zones.get().join(" ")));
        let chosen_zone = RwSignal::new(None::<String>);
        let tab = RwSignal::<Tab>::default();
        let zone = Memo::new(move |_| match chosen_zone.get().filter(|_| tab.get() == Tab::Schedule) {
            Some(name) => Zone::or_utc(&name),
            None => document.with(|document| document.design.load.clock()),
        });
        // Edits to the policy leave this as it is.
        let as_it_ran = Memo::new(move |_| document.with(|document| document.design.as_it_ran()));
        let calibrate = move || Some(Calibrate { document: as_it_ran.get()?.into() });
        let app = Self {
            now,
            document,
            editing: editing::Editing::default(),
            generation,
            saving,
            errands: errands::Errands::new(),
            results,
            outcome: results.outcome,
            assessment: results.assessment,
            schedules,
            zones: Memo::new(move |_| schedules.with(|schedules| zones_of(schedules, added_zones.get()))),
            calibration: Remote::new(0, calibrate, |_, calibration| Arc::new(calibration.0)),
            project: project::Workspace::new(document, generation, saving),
            remembered: remembered::Remembered::default(),
            tab,
            dialog: RwSignal::default(),
            notice,
            help: RwSignal::default(),
            lit: RwSignal::default(),
            position: Position::default(),
            survey: survey::Survey::new(),
            chosen_zone,
            zone,
            added_zones,
            is_drawing: RwSignal::default(),
            tuning: tuning::Tuning::new(document, now),
            before_brief: StoredValue::new(None),
        };
        app.remark(&first.remarks);
        first.problem.into_iter().for_each(|cause| app.complain(cause));
        provide_context(app);
        app
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn read<T>(self, part: impl FnOnce(&Design) -> T) -> T {
        self.document.with(|document| part(&document.design))
    }

    /// Where the field with this key was read from.
    pub fn origin(self, key: &str) -> Option<String> {
        self.document.with(|document| {
            let origin = document
                .origin
                .as_ref()?
                .of_field(|place| place_key(place) == key, document.design.policy())?;
            Some(format!("From {origin}"))
        })
    }

    /// The clock that the run is shown on.
    pub fn zone(self) -> Zone {
        self.zone.get()
    }

    /// Pins a minute of the design's own run.
    pub fn pin(self, t: usize) {
        self.outcome.get_untracked().inspect(|outcome| self.position.pin(t, outcome.minutes()));
    }

    /// A sample earns no money, so its costs stay in unit-hours.
    pub fn tariff(self) -> Tariff {
        self.assessment.with(|assessment| Tariff {
            price: assessment.tariff.price.filter(|_| !assessment.rests_on_sample()),
            ..assessment.tariff
        })
    }

    pub fn money(self, unit_hours: f64) -> String {
        self.tariff().words(unit_hours)
    }

    /// The result of the search that the open tab previews.
    pub fn previewed(self) -> Option<crate::search::Point> {
        self.tuning.point().filter(|point| self.tab.get() == Tab::Compare && !point.edits.is_empty())
    }

    /// Switches to another document. The one that was open first gets the changes that are on their way, and stays
    /// saved under its own id.
    pub fn switch_to(self, document: Document, id: Option<String>) {
        self.errands.in_turn(OPENING, move || {
            let newer = id.as_ref().and_then(|id| self.saving.in_memory(id));
            self.switch_now(newer.unwrap_or(document), id);
        });
    }

    fn switch_now(self, document: Document, id: Option<String>) {
        self.leave_survey();
        self.saving.flush();
        self.saving.open(id);
        self.tuning.reset();
        self.remembered.forget();
        self.results.allowed_seconds.set(SECONDS_UNASKED);
        self.generation.update(|generation| *generation += 1);
        self.document.set(document);
        self.editing.reset();
        self.position.reset();
        self.chosen_zone.set(None);
        self.results.incident.set(0);
        self.dialog.set(None);
        self.notice.set(None);
    }

    /// A brief is a design of its own, so the open one keeps whatever was done to it by hand.
    pub fn begin_brief(self, brief: Design) {
        self.errands.in_turn(OPENING, move || {
            let open = self.document.get_untracked();
            if !open.design.is_brief {
                self.before_brief.set_value(Some((open, self.saving.id.get_untracked())));
            }
            self.switch_now(brief.into(), None);
        });
    }

    pub fn cancel_brief(self) {
        let example = || (Example::default().design(self.now).into(), None);
        let (document, id) =
            self.before_brief.try_update_value(Option::take).flatten().unwrap_or_else(example);
        self.switch_to(document, id);
    }

    /// Opens a design from outside, and saves it.
    pub fn adopt(self, document: Document, remarks: Vec<String>) {
        self.errands.in_turn(OPENING, move || {
            self.switch_now(document.clone(), None);
            self.saving.soon(&document);
            self.remark(&remarks);
        });
    }

    /// A message that goes away by itself.
    pub fn tell(self, text: impl Into<String>) {
        let notice = Notice { text: text.into(), kind: NoticeKind::Passing };
        self.notice.set(Some(notice.clone()));
        let hide = move || self.notice.update(|shown| drop(shown.take_if(|shown| *shown == notice)));
        Timeout::new(6000, hide).forget();
    }

    pub fn tell_all(self, remarks: &[String]) {
        if !remarks.is_empty() {
            self.tell(remarks.join(" "));
        }
    }

    pub fn remark(self, remarks: &[String]) {
        if !remarks.is_empty() {
            self.notice.set(Some(Notice { text: remarks.join(" "), kind: NoticeKind::Remark }));
        }
    }

    pub fn complain(self, text: impl Into<String>) {
        self.notice.set(Some(Notice { text: text.into(), kind: NoticeKind::Problem }));
    }

    pub fn copy(self, text: String, what: &'static str) {
        wasm_bindgen_futures::spawn_local(async move {
            match host::copy(&text).await {
                Ok(()) => self.tell(format!("Copied {what}.")),
                Err(_) => {
                    self.complain("The browser did not allow copying. Select the text and copy it by hand.")
                }
            }
        });
    }
}

fn zones_of(schedules: &[Scheduled], added: Vec<String>) -> Vec<Zone> {
    let own = schedules.iter().map(|scheduled| scheduled.zone.clone());
    let others = ["UTC".to_owned(), host::viewer_zone()].into_iter().chain(added);
    let mut zones = Vec::new();
    for zone in own.chain(others.filter_map(|name| Zone::find(&name))) {
        if !zones.contains(&zone) {
            zones.push(zone);
        }
    }
    zones
}

pub fn place_key(place: &Place) -> String {
    format!(
        "{}.{}.{}",
        place.item,
        place.part,
        place.field.as_str().replace(|c: char| !c.is_ascii_alphanumeric(), "_")
    )
}

/// Moves the focus to a field, or else to the nearest thing that contains it.
pub fn reveal(place: &Place) {
    let (item, part) = (place.item, place.part);
    host::reveal(vec![
        format!("[data-place='{}']", place_key(place)),
        format!("[data-place^='{item}.{part}.']"),
        format!("[data-place^='{item}.0.']"),
        format!("[data-place^='{item}.']"),
    ]);
}
