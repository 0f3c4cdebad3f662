//! A search for a better policy, which goes on while another tab is shown.

use leptos::prelude::*;

use super::App;
use crate::design::{Design, Document, Edit};
use crate::tune::{Report, Request, USUAL_RUNS};
use crate::web::worker::{self, Task};
use crate::worker::Json;
use crate::worker::jobs::Tune;

#[derive(Clone, Copy, Default)]
pub struct Tuning {
    pub goal: RwSignal<Option<usize>>,
    /// The share that is done, while a search is under way.
    pub progress: RwSignal<Option<f64>>,
    task: StoredValue<Option<Task>>,
    /// With the design that it was found for.
    result: RwSignal<Option<(Design, Result<Report, String>)>>,
    pub chosen: RwSignal<Option<usize>>,
}

impl Tuning {
    pub fn reset(self) {
        self.task.set_value(None);
        self.progress.set(None);
        self.result.set(None);
        self.chosen.set(None);
    }

    /// Results hold only for the design that was searched.
    pub fn report(self, app: App) -> Option<Result<Report, String>> {
        let (searched, report) = self.result.get()?;
        let is_same = |design: &Design| {
            (design.policy(), &design.load, design.assumptions)
                == (searched.policy(), &searched.load, searched.assumptions)
        };
        app.read(is_same).then_some(report)
    }

    /// The edits of the result that is chosen.
    pub fn edits(self, app: App) -> Option<Vec<Edit>> {
        let chosen = self.chosen.get()?;
        Some(self.report(app)?.ok()?.front.get(chosen)?.edits.clone())
    }

    pub fn previewed(self, app: App) -> Option<Design> {
        let edits = self.edits(app)?;
        app.read(|design| design.edited(&edits, app.now).ok())
    }

    pub fn start(self, app: App) {
        self.reset();
        self.progress.set(Some(0.0));
        let design = app.document.get_untracked().design;
        let request = Request { goal: self.goal.get_untracked(), runs: USUAL_RUNS, now: app.now };
        let job = Tune { document: Document::from(design.clone()), request };
        let done = move |result: Result<Json<Report>, String>| {
            let result = result.map(|report| report.0);
            self.reset();
            self.chosen.set(result.as_ref().ok().map(|report| report.recommended));
            self.result.set(Some((design, result)));
        };
        self.task.set_value(Some(worker::start(&job, move |share| self.progress.set(Some(share)), done)));
    }
}
