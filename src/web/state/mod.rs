//! The open document, and all that is derived from it. Nothing here draws anything.

mod editing;
mod saving;
mod tuning;

use std::sync::Arc;

pub use editing::Draft;
use gloo_timers::callback::Timeout;
use leptos::prelude::*;
pub use saving::Status;

use super::host;
use super::storage::First;
use crate::choice::choice;
use crate::design::{Design, Document, Edit, Opened, Outcome};
use crate::finding::{Finding, Ids, Place};
use crate::load::Workload;
use crate::review::{self, Review};
use crate::sim::Bounds;
use crate::time::{Minute, Zone};
use crate::web::memo::{Memo, derived};

choice! {
    Tab {
        Preview = "preview" => "Preview",
        Schedule = "schedule" => "Schedule",
        Activity = "activity" => "Activity",
        Compare = "compare" => "Compare and tune",
        Export = "export" => "Export",
    }
}

#[derive(Clone, PartialEq)]
pub enum Dialog {
    Open,
    /// Several settings were found in what was opened.
    Choose(Vec<Opened>),
    Share,
    Designs,
    /// With the name and bytes of a file, if one was dropped.
    Metrics(Option<(String, Arc<[u8]>)>),
}

#[derive(Clone, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_problem: bool,
}

#[derive(Clone, Copy)]
pub struct App {
    pub now: Minute,
    pub document: RwSignal<Document>,
    pub editing: editing::Editing,
    /// Counts the documents opened, so that what belongs to one can start afresh with the next.
    pub generation: RwSignal<usize>,
    pub saving: saving::Saving,
    /// Why the design cannot be run as it stands.
    pub obstacle: Memo<Option<String>>,
    /// The last run that succeeded.
    pub outcome: Memo<Option<Arc<Outcome>>>,
    pub bounds: Memo<Option<Bounds>>,
    pub review: Memo<Review>,
    pub tab: RwSignal<Tab>,
    pub dialog: RwSignal<Option<Dialog>>,
    pub notice: RwSignal<Option<Notice>>,
    /// The help for the field that has the focus.
    pub help: RwSignal<&'static str>,
    /// The rule or task under the pointer, in the editor or on a chart.
    pub lit: RwSignal<Option<Ids>>,
    pub pinned: RwSignal<Option<usize>>,
    /// The clock of the time axis, if not the load's own.
    pub chosen_zone: RwSignal<Option<String>>,
    pub added_zones: RwSignal<Vec<String>>,
    pub baseline: RwSignal<Option<Design>>,
    pub tuning: tuning::Tuning,
    /// The run of the baseline on the present load, or why there is none.
    pub baseline_run: Memo<Option<Result<Arc<Outcome>, String>>>,
}

impl App {
    pub fn new(first: First) -> Self {
        let (now, document, generation) = (host::now(), RwSignal::new(first.document), RwSignal::new(0));
        let load = Memo::new(move |_| document.with(|it| it.design.load.clone()));
        let workload = derived(move |_| load.with(Workload::build).map(Arc::new));
        let simulated =
            Memo::new(move |_| document.with(|it| (it.design.policy().clone(), it.design.assumptions)));
        let attempt = derived(move |_| {
            simulated.track();
            document.with_untracked(|it| it.design.run_on(&workload.get()?).map(Arc::new))
        });
        let last_good = derived(move |last: Option<&(usize, Option<Arc<Outcome>>)>| {
            let kept =
                last.filter(|(of, _)| *of == generation.get()).and_then(|(_, outcome)| outcome.clone());
            (generation.get(), attempt.get().ok().or(kept))
        });
        let price = Memo::new(move |_| document.with(|it| it.design.usage()));
        let late_findings = RwSignal::new(Vec::<Finding<Edit>>::new());
        let prompt =
            derived(move |_| document.with(|it| Review::of(&it.design, attempt.get().ok().as_deref(), now)));
        let (notice, baseline) = (RwSignal::new(None), RwSignal::new(None::<Design>));
        let played_baseline = Memo::new(move |_| {
            let pinned = baseline.get()?;
            Some(document.with(|current| pinned.in_place_of(&current.design)))
        });
        let baseline_run = derived(move |_| {
            let design = played_baseline.get()?;
            let run = match workload.get() {
                Ok(workload) if load.with(|load| *load == design.load) => design.run_on(&workload),
                _ => design.run(),
            };
            Some(run.map(Arc::new))
        });
        let app = Self {
            now,
            document,
            editing: editing::Editing::default(),
            generation,
            saving: saving::Saving::new(first.id, !first.has_storage, notice),
            obstacle: Memo::new(move |_| attempt.get().err()),
            outcome: derived(move |_| last_good.get().1),
            bounds: Memo::new(move |_| Bounds::of(&*workload.get().ok()?, price.get())),
            review: derived(move |_| {
                let mut review = prompt.get();
                document.with_untracked(|it| review.add(&it.design, late_findings.get()));
                review
            }),
            tab: RwSignal::default(),
            dialog: RwSignal::default(),
            notice,
            help: RwSignal::default(),
            lit: RwSignal::default(),
            pinned: RwSignal::default(),
            chosen_zone: RwSignal::default(),
            added_zones: RwSignal::default(),
            baseline,
            tuning: tuning::Tuning::default(),
            baseline_run,
        };
        // These need further runs, so they wait until the typing has paused. Dropping the last timer stops it.
        Effect::new(move |_: Option<Timeout>| {
            attempt.track();
            let look = move || {
                let found = attempt
                    .get_untracked()
                    .map(|outcome| {
                        document.with_untracked(|it| review::disputed_assumptions(&it.design, &outcome))
                    })
                    .unwrap_or_default();
                if !found.is_empty() || late_findings.with_untracked(|old| !old.is_empty()) {
                    late_findings.set(found);
                }
            };
            Timeout::new(500, look)
        });
        app.warn(&first.remarks);
        provide_context(app);
        app
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn read<T>(self, part: impl FnOnce(&Design) -> T) -> T {
        self.document.with(|document| part(&document.design))
    }

    /// The clock that the run is shown on.
    pub fn zone(self) -> Zone {
        Zone::or_utc(&self.chosen_zone.get().unwrap_or_else(|| self.read(|design| design.load.zone.clone())))
    }

    /// The schedules' own zones, UTC, the viewer's, and any added.
    pub fn zones(self) -> Vec<Zone> {
        let own = self.read(|design| design.policy().schedules(self.now)).into_iter().map(|it| it.zone);
        let others = ["UTC".to_owned(), host::viewer_zone()]
            .into_iter()
            .chain(self.added_zones.get())
            .filter_map(|name| Zone::find(&name));
        own.chain(others).fold(Vec::new(), |mut zones, zone| {
            zones.extend((!zones.contains(&zone)).then_some(zone));
            zones
        })
    }

    /// Switches to another document. The one that was open stays saved under its own id.
    pub fn switch_to(self, document: Document, id: Option<String>) {
        self.saving.flush();
        self.saving.open(id);
        self.tuning.reset();
        self.generation.update(|generation| *generation += 1);
        self.document.set(document);
        self.editing.reset();
        self.baseline.set(None);
        self.pinned.set(None);
        self.chosen_zone.set(None);
        self.dialog.set(None);
        self.notice.set(None);
    }

    /// Opens a design from outside, and saves it.
    pub fn adopt(self, document: Document, remarks: &[String]) {
        self.switch_to(document.clone(), None);
        self.saving.soon(&document);
        self.warn(remarks);
    }

    /// A message that goes away by itself.
    pub fn tell(self, text: impl Into<String>) {
        let notice = Notice { text: text.into(), is_problem: false };
        self.notice.set(Some(notice.clone()));
        let hide = move || self.notice.update(|shown| drop(shown.take_if(|shown| *shown == notice)));
        Timeout::new(6000, hide).forget();
    }

    pub fn tell_all(self, remarks: &[String]) {
        if !remarks.is_empty() {
            self.tell(remarks.join(" "));
        }
    }

    /// Remarks that stay until they are closed.
    pub fn warn(self, remarks: &[String]) {
        if !remarks.is_empty() {
            self.complain(remarks.join(" "));
        }
    }

    pub fn complain(self, text: impl Into<String>) {
        self.notice.set(Some(Notice { text: text.into(), is_problem: true }));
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
        format!("[data-place^='{item}.']"),
    ]);
}
