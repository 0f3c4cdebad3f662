//! A search for a better policy, which goes on while another tab is shown.

use std::collections::VecDeque;
use std::sync::Arc;

use leptos::prelude::*;

use crate::design::{Design, Document};
use crate::time::Minute;
use crate::tune::{Assignment, Done, Pick, Plan, Point, Report, Request};
use crate::web::memo::{Memo, derived};
use crate::web::worker::{self, Task};
use crate::worker::Json;
use crate::worker::jobs::Tune;

/// What the workers of one search may take together.
const MOST_BYTES: usize = 600 << 20;

/// Which result is previewed.
#[derive(Clone, Copy, PartialEq)]
pub enum Chosen {
    Pick(Pick),
    Front(usize),
}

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

/// A search that is under way.
struct Searching {
    design: Design,
    request: Request,
    plan: Plan,
    /// Of the present stage, each with its place in it.
    waiting: VecDeque<(usize, Assignment)>,
    done: Vec<Option<Done>>,
    tasks: Vec<Task>,
}

#[derive(Clone, Copy)]
pub struct Tuning {
    pub goal: RwSignal<Option<usize>>,
    pub may_lower: RwSignal<bool>,
    /// The share that is done.
    pub progress: RwSignal<f64>,
    pub chosen: RwSignal<Chosen>,
    pub phase: Memo<Phase>,
    /// Only while the design and the request are the ones that it was made for.
    pub report: Memo<Option<Arc<Report>>>,
    asked: Memo<Asked>,
    last_phase: RwSignal<Phase>,
    result: RwSignal<Option<(Asked, Arc<Report>)>>,
    searching: StoredValue<Option<Searching>>,
    now: Minute,
}

/// The design, the goal, and whether bounds may be lowered.
type Asked = (Design, Option<usize>, bool);

impl Tuning {
    pub fn new(document: RwSignal<Document>, now: Minute) -> Self {
        let (goal, may_lower) = (RwSignal::new(None), RwSignal::new(false));
        let asked = Memo::new(move |_| {
            (document.with(|document| document.design.as_judged()), goal.get(), may_lower.get())
        });
        let (last_phase, result) = (RwSignal::new(Phase::Idle), RwSignal::new(None::<(Asked, Arc<Report>)>));
        let report = derived(move |_| {
            result.with(|result| {
                let (searched, report) = result.as_ref()?;
                asked.with(|asked| asked == searched).then(|| report.clone())
            })
        });
        let phase = Memo::new(move |_| match last_phase.get() {
            Phase::Found if report.with(Option::is_none) => Phase::Outdated,
            phase => phase,
        });
        let (progress, chosen) = (RwSignal::new(0.0), RwSignal::new(Chosen::Pick(Pick::Balanced)));
        let searching = StoredValue::new(None::<Searching>);
        let tuning = Self {
            goal,
            may_lower,
            progress,
            chosen,
            phase,
            report,
            asked,
            last_phase,
            result,
            searching,
            now,
        };
        Effect::new(move || {
            if last_phase.get() != Phase::Searching {
                return;
            }
            let (design, goal, may_lower) = asked.get();
            let differs = |own: &Searching| {
                (&own.design, own.request.goal, own.request.may_lower) != (&design, goal, may_lower)
            };
            if searching.with_value(|searching| searching.as_ref().is_some_and(differs)) {
                tuning.end(Phase::Stopped);
            }
        });
        tuning
    }

    fn end(self, phase: Phase) {
        self.searching.set_value(None);
        self.last_phase.set(phase);
    }

    pub fn discard(self) {
        self.end(Phase::Idle);
        self.result.set(None);
    }

    /// For another design.
    pub fn reset(self) {
        self.discard();
        self.goal.set(None);
        self.may_lower.set(false);
    }

    pub fn point(self) -> Option<Point> {
        let report = self.report.get()?;
        match self.chosen.get() {
            Chosen::Pick(pick) => Some(report.pick(pick).clone()),
            Chosen::Front(index) => report.front.get(index).cloned(),
        }
    }

    pub fn chosen_name(self) -> String {
        match self.chosen.get() {
            Chosen::Pick(pick) => crate::choice::Choice::words(pick).to_owned(),
            Chosen::Front(index) => format!("Option {}", index + 1),
        }
    }

    pub fn start(self) {
        self.discard();
        let (design, goal, may_lower) = self.asked.get_untracked();
        let request = Request { goal, may_lower, ..Request::usual(self.now) };
        let (waiting, done, tasks) = Default::default();
        self.searching.set_value(Some(Searching {
            design,
            request,
            plan: Plan::default(),
            waiting,
            done,
            tasks,
        }));
        self.progress.set(0.0);
        self.last_phase.set(Phase::Searching);
        self.begin_stage();
    }

    fn begin_stage(self) {
        let mut workers = 0;
        self.searching.update_value(|searching| {
            let Some(searching) = searching else { return };
            searching.waiting = searching.plan.steps().into_iter().enumerate().collect();
            searching.done = vec![None; searching.waiting.len()];
            searching.tasks.clear();
            let cores = window().navigator().hardware_concurrency() as usize;
            workers = cores.min(MOST_BYTES / searching.design.bytes_to_tune()).max(1);
        });
        (0..workers).for_each(|_| self.start_step());
    }

    fn start_step(self) {
        self.searching.update_value(|searching| {
            let Some(searching) = searching else { return };
            let Some((index, step)) = searching.waiting.pop_front() else { return };
            let job = Tune { document: searching.design.clone().into(), request: searching.request, step };
            let done = move |result: Result<Json<Done>, String>| match result {
                Ok(done) => self.finish_step(index, done.0),
                Err(cause) => self.end(Phase::Failed(cause)),
            };
            searching.tasks.push(worker::start(&job, |_| {}, done));
        });
    }

    fn finish_step(self, index: usize, done: Done) {
        let Some(mut searching) = self.searching.try_update_value(Option::take).flatten() else { return };
        searching.done[index] = Some(done);
        let share = searching.done.iter().flatten().count() as f64 / searching.done.len() as f64;
        self.progress.set(searching.plan.share_done() + share * Plan::STAGE_SHARE);
        let is_stage_over = searching.done.iter().all(Option::is_some);
        if is_stage_over
            && let Some(report) = searching.plan.take(searching.done.drain(..).flatten().collect())
        {
            let asked = (searching.design, searching.request.goal, searching.request.may_lower);
            self.chosen.set(Chosen::Pick(Pick::Balanced));
            self.result.set(Some((asked, Arc::new(report))));
            return self.end(Phase::Found);
        }
        self.searching.set_value(Some(searching));
        if is_stage_over { self.begin_stage() } else { self.start_step() }
    }
}
