//! A search for a better policy, which goes on while another tab is shown.

use std::sync::Arc;

use leptos::prelude::*;

use crate::design::{Design, Document};
use crate::search::{Pick, Point, Report, Request};
use crate::time::Minute;
use crate::web::memo::{Memo, derived};
use crate::web::worker::{self, Task};
use crate::worker::Json;
use crate::worker::jobs::Tune;

#[derive(Clone, PartialEq)]
pub enum Phase {
    Idle,
    Searching,
    /// The design was edited during the search.
    Stopped,
    /// The design was edited after it.
    Outdated,
    Failed(String),
    Found,
}

#[derive(Clone, Copy)]
pub struct Tuning {
    pub goal: RwSignal<Option<usize>>,
    pub may_lower: RwSignal<bool>,
    /// The share that is done.
    pub progress: RwSignal<f64>,
    /// The pick that is previewed.
    pub chosen: RwSignal<Pick>,
    pub phase: Memo<Phase>,
    /// Only while the design and the request are the ones that it was made for.
    pub report: Memo<Option<Arc<Report>>>,
    asked: Memo<(Design, Request)>,
    /// What the last search was asked.
    searched: RwSignal<Option<(Design, Request)>>,
    last_phase: RwSignal<Phase>,
    result: RwSignal<Option<Arc<Report>>>,
    task: StoredValue<Option<Task>>,
}

impl Tuning {
    pub fn new(document: RwSignal<Document>, now: Minute) -> Self {
        let (goal, may_lower, searched) = (RwSignal::new(None), RwSignal::new(false), RwSignal::new(None));
        let (last_phase, result) = (RwSignal::new(Phase::Idle), RwSignal::new(None));
        let asked = Memo::new(move |_| {
            let request = Request { goal: goal.get(), may_lower: may_lower.get(), ..Request::usual(now) };
            (document.with(|document| document.design.as_tuned()), request)
        });
        let is_current = Memo::new(move |_| {
            searched.with(|searched: &Option<_>| {
                searched.as_ref().is_some_and(|searched| asked.with(|asked| asked == searched))
            })
        });
        let tuning = Self {
            goal,
            may_lower,
            progress: RwSignal::new(0.0),
            chosen: RwSignal::new(Pick::Balanced),
            phase: Memo::new(move |_| match last_phase.get() {
                Phase::Found if !is_current.get() => Phase::Outdated,
                phase => phase,
            }),
            report: derived(move |_| result.get().filter(|_| is_current.get())),
            asked,
            searched,
            last_phase,
            result,
            task: StoredValue::new(None),
        };
        Effect::new(move || {
            if last_phase.get() == Phase::Searching && !is_current.get() {
                tuning.end(Phase::Stopped);
            }
        });
        tuning
    }

    fn end(self, phase: Phase) {
        self.task.set_value(None);
        self.last_phase.set(phase);
    }

    pub fn discard(self) {
        self.end(Phase::Idle);
        self.result.set(None);
        self.searched.set(None);
    }

    /// For another design.
    pub fn reset(self) {
        self.discard();
        self.goal.set(None);
        self.may_lower.set(false);
    }

    pub fn point(self) -> Option<Point> {
        Some(self.report.get()?.pick(self.chosen.get()).clone())
    }

    pub fn chosen_name(self) -> &'static str {
        crate::choice::Choice::words(self.chosen.get())
    }

    pub fn start(self) {
        self.discard();
        let (design, request) = self.asked.get_untracked();
        self.searched.set(Some((design.clone(), request)));
        self.progress.set(0.0);
        self.last_phase.set(Phase::Searching);
        let done = move |result: Result<Json<Report>, String>| match result {
            Ok(report) => {
                self.chosen.set(Pick::Balanced);
                self.result.set(Some(Arc::new(report.0)));
                self.end(Phase::Found);
            }
            Err(cause) => self.end(Phase::Failed(cause)),
        };
        let job = Tune { document: design.into(), request };
        self.task.set_value(Some(worker::start(&job, move |share| self.progress.set(share), done)));
    }
}
