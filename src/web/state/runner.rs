//! Keeps the run of one design up to date: in the page if that takes a moment, and otherwise in the worker.

use std::sync::Arc;

use leptos::prelude::*;

use crate::assess;
use crate::design::{Design, Edit, Outcome};
use crate::finding::Finding;
use crate::sim::Bounds;
use crate::web::memo::{Memo, derived};
use crate::web::worker::Remote;
use crate::worker::run::{Ran, Run};
use crate::workload::Workload;

/// By the estimate for the worker. The page, which is built for size, takes about twice as long.
const SECONDS_IN_PAGE: f64 = 0.08;
/// A longer run waits until the user asks for it.
pub const SECONDS_UNASKED: f64 = 10.0;

#[derive(Clone)]
pub enum Attempt {
    /// There is no design to run.
    Idle,
    Working,
    /// With the seconds that it would take.
    Waiting(f64),
    Failed(String),
    Done(Arc<Outcome>),
}

#[derive(Clone, Copy)]
pub struct Runner {
    pub attempt: Memo<Attempt>,
    /// Those that come from the run, once it is done.
    pub findings: Memo<Vec<Finding<Edit>>>,
    pub bounds: Memo<Option<Bounds>>,
}

/// A run that the worker made.
struct Brought {
    outcome: Arc<Outcome>,
    findings: Vec<Finding<Edit>>,
    bounds: Option<Bounds>,
}

fn brought(job: &Run, mut ran: Ran) -> Arc<Brought> {
    let (findings, bounds) = (std::mem::take(&mut ran.findings), ran.bounds);
    Arc::new(Brought { outcome: Arc::new(ran.into_outcome(&job.document.design)), findings, bounds })
}

impl Runner {
    /// `design` must hold only what bears on its run.
    pub fn new(design: Memo<Option<Design>>, allowed_seconds: RwSignal<f64>) -> Self {
        let seconds =
            Memo::new(move |_| design.with(|design| design.as_ref().map_or(0.0, Design::seconds_to_run)));
        let is_light = Memo::new(move |_| seconds.get() <= SECONDS_IN_PAGE);
        let is_allowed = Memo::new(move |_| seconds.get() <= allowed_seconds.get());
        let job = move || {
            let design = (!is_light.get() && is_allowed.get()).then(|| design.get())??;
            Some(Run { document: design.into() })
        };
        let remote = Remote::new(0, job, brought);
        let load = Memo::new(move |_| {
            design.with(|design| design.as_ref().map(|design| (design.load.clone(), design.tolerance())))
        });
        // `None` unless the run is made in the page.
        let workload = derived(move |_| {
            let (load, tolerance) = load.get().filter(|_| is_light.get())?;
            Some(Workload::build(&load, tolerance).map(Arc::new))
        });
        let attempt = derived(move |_| {
            design.with(|design| {
                let Some(design) = design else { return Attempt::Idle };
                let outcome = match (workload.get(), remote.fresh()) {
                    (Some(workload), _) => {
                        workload.and_then(|workload| design.run_on(&workload)).map(Arc::new)
                    }
                    (None, Some(result)) => result.map(|brought| brought.outcome.clone()),
                    (None, None) if is_allowed.get() => return Attempt::Working,
                    (None, None) => return Attempt::Waiting(seconds.get()),
                };
                outcome.map_or_else(Attempt::Failed, Attempt::Done)
            })
        });
        let findings = derived(move |_| match (remote.fresh(), attempt.get()) {
            (Some(Ok(brought)), _) => brought.findings.clone(),
            (_, Attempt::Done(outcome)) => design
                .with(|design| design.iter().flat_map(|design| assess::of_run(design, &outcome)).collect()),
            _ => Vec::new(),
        });
        let usage = Memo::new(move |_| design.with(|design| design.as_ref().map(Design::usage)));
        let bounds = Memo::new(move |_| match workload.get() {
            Some(workload) => Bounds::of(&*workload.ok()?, usage.get()?),
            None => remote.latest()?.ok()?.bounds,
        });
        Self { attempt, findings, bounds }
    }

    pub fn outcome(self) -> Option<Arc<Outcome>> {
        match self.attempt.get() {
            Attempt::Done(outcome) => Some(outcome),
            _ => None,
        }
    }

    pub fn is_working(self) -> bool {
        matches!(self.attempt.get(), Attempt::Working)
    }
}
