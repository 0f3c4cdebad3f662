//! The open document, its history, and all that is derived from it.

use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;

use super::storage::{First, Saving};
use super::{host, panels};
use crate::choice::choice;
use crate::design::{Design, Document, Opened, Outcome};
use crate::finding::{Finding, Id, Place};
use crate::load::Workload;
use crate::review::{self, Review};
use crate::sim::Bounds;
use crate::time::{Minute, Zone};
use crate::web::memo::{Memo, derived};

const UNDO_STEPS: usize = 200;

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

#[derive(Default)]
pub struct History {
    pub past: Vec<Document>,
    pub future: Vec<Document>,
    /// The field being typed in or the thing being dragged. Its changes make one step.
    gesture: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct App {
    pub now: Minute,
    pub document: RwSignal<Document>,
    pub history: RwSignal<History>,
    /// Counts the documents opened, so that what belongs to one can start afresh with the next.
    pub generation: RwSignal<usize>,
    pub saving: Saving,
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
    pub lit: RwSignal<Option<(Id, Id)>>,
    pub pinned: RwSignal<Option<usize>>,
    /// The clock of the time axis, if not the load's own.
    pub chosen_zone: RwSignal<Option<String>>,
    pub added_zones: RwSignal<Vec<String>>,
    pub baseline: RwSignal<Option<Design>>,
    pub tuning: panels::Tuning,
}

impl App {
    pub fn new(first: First) -> Self {
        let (now, document, generation) = (host::now(), RwSignal::new(first.document), RwSignal::new(0));
        let load = Memo::new(move |_| document.with(|it| it.design.load.clone()));
        let workload = derived(move |_| load.with(Workload::build).map(Arc::new));
        let simulated =
            Memo::new(move |_| document.with(|it| (it.design.policy.clone(), it.design.assumptions)));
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
        let late_findings = RwSignal::new(Vec::<Finding<Design>>::new());
        let prompt =
            derived(move |_| document.with(|it| Review::of(&it.design, attempt.get().ok().as_deref(), now)));
        let app = Self {
            now,
            document,
            history: RwSignal::default(),
            generation,
            saving: Saving::new(first.id),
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
            notice: RwSignal::new(first.problem.map(|text| Notice { text, is_problem: true })),
            help: RwSignal::default(),
            lit: RwSignal::default(),
            pinned: RwSignal::default(),
            chosen_zone: RwSignal::default(),
            added_zones: RwSignal::default(),
            baseline: RwSignal::default(),
            tuning: panels::Tuning::default(),
        };
        // These need further runs, so they wait until the typing has paused.
        Effect::new(move |waiting: Option<Option<TimeoutHandle>>| {
            waiting.flatten().inspect(|timer| timer.clear());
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
            set_timeout_with_handle(look, Duration::from_millis(500)).ok()
        });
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
        let own = self.read(|design| design.policy.schedules(self.now)).into_iter().map(|it| it.zone);
        let others = ["UTC".to_owned(), host::viewer_zone()]
            .into_iter()
            .chain(self.added_zones.get())
            .filter_map(|name| Zone::find(&name));
        own.chain(others).fold(Vec::new(), |mut zones, zone| {
            zones.extend((!zones.contains(&zone)).then_some(zone));
            zones
        })
    }

    /// One undo step.
    pub fn edit(self, change: impl FnOnce(&mut Design)) {
        let mut change = Some(change);
        self.edit_in(None, &mut |design| change.take().map_or((), |change| change(design)));
    }

    /// Within one gesture, each change starts again from how things were before it. Half-typed values leave no trace.
    pub fn edit_in(self, gesture: Option<usize>, change: &mut dyn FnMut(&mut Design)) {
        let continued = self.history.with_untracked(|it| {
            it.past.last().filter(|_| gesture.is_some() && it.gesture == gesture).cloned()
        });
        let mut document = continued.clone().unwrap_or_else(|| self.document.get_untracked());
        change(&mut document.design);
        document.design.settle();
        if continued.is_some() {
            self.show(document);
        } else if self.replace(document) {
            self.history.write().gesture = gesture;
        }
    }

    pub fn end_gesture(self) {
        self.history.try_update_untracked(|history| history.gesture = None);
    }

    /// One undo step, if anything differs.
    pub fn replace(self, document: Document) -> bool {
        let before = self.document.get_untracked();
        let differs = before != document;
        if differs {
            self.history.update(|history| {
                history.past.drain(..history.past.len().saturating_sub(UNDO_STEPS - 1));
                history.past.push(before);
                (history.future, history.gesture) = (Vec::new(), None);
            });
            self.show(document);
        }
        differs
    }

    fn show(self, document: Document) {
        self.document.set(document);
        self.saving.soon(self);
    }

    pub fn travel(self, back: bool) {
        let stepped = self.history.try_update(|History { past, future, gesture }| {
            let (from, to) = if back { (past, future) } else { (future, past) };
            *gesture = None;
            from.pop().inspect(|_| to.push(self.document.get_untracked()))
        });
        stepped.flatten().into_iter().for_each(|document| self.show(document));
    }

    /// Switches to another document. The one that was open stays saved under its own id.
    pub fn switch_to(self, document: Document, id: Option<String>) {
        self.saving.switch(self, id);
        self.tuning.reset();
        self.generation.update(|generation| *generation += 1);
        self.document.set(document);
        self.history.set(History::default());
        self.baseline.set(None);
        self.pinned.set(None);
        self.chosen_zone.set(None);
        self.dialog.set(None);
        self.notice.set(None);
    }

    pub fn tell(self, text: impl Into<String>) {
        let notice = Some(Notice { text: text.into(), is_problem: false });
        self.notice.set(notice.clone());
        set_timeout(
            move || self.notice.update(|shown| drop(shown.take_if(|it| Some(&*it) == notice.as_ref()))),
            Duration::from_secs(6),
        );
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
        place.field.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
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
