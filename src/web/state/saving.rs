//! Autosave. A design stays in memory until it is in storage, whichever design is open by then.

use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::closure::Closure;
use wasm_bindgen_futures::spawn_local;

use super::Notice;
use crate::design::Document;
use crate::web::{host, storage};

/// Long enough for the repaint to come first, so that an edit that crashes the page is not kept.
const PAUSE_MILLISECONDS: u32 = 120;
const LONG_ROWS: usize = 20_000;
const RETRY_MILLISECONDS: u32 = 5000;

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    /// An example or a link, which is saved once it is edited.
    Untouched,
    Saving,
    Saved,
    Failed,
    /// Storage no longer has what this tab shows.
    ChangedElsewhere,
}

#[derive(Clone)]
pub struct Unsaved {
    pub id: String,
    pub document: Document,
    /// In milliseconds since 1970.
    pub updated: f64,
}

#[derive(Clone, Copy)]
pub struct Saving {
    /// Of the open design.
    pub id: RwSignal<Option<String>>,
    pub unsaved: RwSignal<Vec<Unsaved>>,
    /// Whether the last attempt to use storage failed.
    pub is_failing: RwSignal<bool>,
    /// The design that another tab has changed or deleted since this one saved it.
    changed_elsewhere: RwSignal<Option<String>>,
    /// The id that the open design had before it was deleted, and has again if it is restored.
    pub deleted: StoredValue<Option<String>>,
    timer: StoredValue<Option<Timeout>, LocalStorage>,
    notice: RwSignal<Option<Notice>>,
}

impl Saving {
    pub fn new(id: Option<String>, is_failing: bool, notice: RwSignal<Option<Notice>>) -> Self {
        if id.is_some() {
            host::set_current(id.clone());
        }
        let (id, is_failing) = (RwSignal::new(id), RwSignal::new(is_failing));
        let changed_elsewhere = RwSignal::new(None);
        let hear = move |changed: String| {
            if id.get_untracked().as_ref() == Some(&changed) {
                changed_elsewhere.set(Some(changed));
            }
        };
        host::watch_other_tabs(Closure::<dyn Fn(String)>::new(hear).into_js_value());
        Self {
            id,
            unsaved: RwSignal::default(),
            is_failing,
            changed_elsewhere,
            deleted: StoredValue::new(None),
            timer: StoredValue::new_local(None),
            notice,
        }
    }

    pub fn status(self) -> Status {
        let Some(id) = self.id.get() else { return Status::Untouched };
        match (self.unsaved.with(|all| all.iter().any(|unsaved| unsaved.id == id)), self.is_failing.get()) {
            (false, _) if self.changed_elsewhere.get() == Some(id) => Status::ChangedElsewhere,
            (false, _) => Status::Saved,
            (true, false) => Status::Saving,
            (true, true) => Status::Failed,
        }
    }

    /// Saves the open design in a moment.
    pub fn soon(self, document: &Document) {
        let id = self.id.get_untracked().unwrap_or_else(|| {
            let id = host::new_id();
            self.open(Some(id.clone()));
            id
        });
        self.forget(&id);
        self.unsaved.write().push(Unsaved { id, document: document.clone(), updated: js_sys::Date::now() });
        self.flush_in(PAUSE_MILLISECONDS);
    }

    fn flush_in(self, milliseconds: u32) {
        self.timer.set_value(Some(Timeout::new(milliseconds, move || self.flush())));
    }

    pub fn flush(self) {
        self.unsaved.get_untracked().into_iter().for_each(|unsaved| spawn_local(self.store(unsaved)));
    }

    async fn store(self, Unsaved { id, document, .. }: Unsaved) {
        let stored = storage::store(&id, &document).await;
        self.is_failing.set(stored.is_err());
        let Ok(stored_as) = stored else { return self.flush_in(RETRY_MILLISECONDS) };
        self.unsaved.write().retain(|unsaved| unsaved.id != id || unsaved.document != document);
        self.changed_elsewhere.maybe_update(|changed| changed.take_if(|changed| *changed == id).is_some());
        if stored_as != id && self.id.get_untracked() == Some(id) {
            self.open(Some(stored_as));
            let text = "Another tab has changed this design, so this tab now saves its own copy. Both are under Designs.";
            self.notice.set(Some(Notice { text: text.to_owned(), kind: super::NoticeKind::Lasting }));
        }
    }

    /// The page may be gone before storage answers, so the tab keeps the edits for whichever page comes next.
    pub fn before_leaving(self) {
        self.unsaved.with_untracked(|all| {
            all.iter().for_each(|unsaved| storage::leave_behind(&unsaved.id, &unsaved.document))
        });
        self.flush();
    }

    /// Whether leaving now could lose work: storage is failing, or a long recording may still be on its way there.
    pub fn is_at_risk(self) -> bool {
        let is_long = |unsaved: &Unsaved| {
            unsaved
                .document
                .design
                .load
                .recording
                .as_ref()
                .is_some_and(|recording| recording.steps.len() > LONG_ROWS)
        };
        self.unsaved.with_untracked(|all| {
            all.iter().any(|unsaved| self.is_failing.get_untracked() || is_long(unsaved))
        })
    }

    /// The latest state of a design that storage does not have yet.
    pub fn in_memory(self, id: &str) -> Option<Document> {
        self.unsaved.with_untracked(|all| {
            all.iter().find(|unsaved| unsaved.id == id).map(|unsaved| unsaved.document.clone())
        })
    }

    pub fn forget(self, id: &str) {
        self.unsaved.write().retain(|unsaved| unsaved.id != id);
    }

    /// Notes which design is open, also for a reload.
    pub fn open(self, id: Option<String>) {
        host::set_current(id.clone());
        self.id.set(id);
        self.deleted.set_value(None);
        self.changed_elsewhere.set(None);
    }
}
