//! The run and the assessment of the open design. While new ones are worked out, the last stay and count as stale.

use std::sync::Arc;

use leptos::prelude::*;

use super::runner::{Attempt, Runner, SECONDS_UNASKED};
use crate::assess::{Assessment, Trials};
use crate::design::{Design, Document, Outcome};
use crate::finding::{Finding, Place, Severity};
use crate::search::Remedy;
use crate::time::Minute;
use crate::web::memo::{Memo, derived};
use crate::web::worker::Remote;
use crate::worker::jobs::{Check, Mend, Try};

/// Before the further runs: scenarios, incidents and the effects of edits.
const TYPING_PAUSE_MILLISECONDS: u32 = 200;

#[derive(Clone, Copy)]
pub struct Results {
    /// The open design, with only what bears on its run.
    pub simulated: Memo<Option<Design>>,
    /// Its conditions, rules and tasks in all.
    pub items: Memo<usize>,
    pub run: Runner,
    /// The longest run that starts by itself.
    pub allowed_seconds: RwSignal<f64>,
    /// The last run of this document that succeeded.
    pub outcome: Memo<Option<Arc<Outcome>>>,
    pub assessment: Memo<Arc<Assessment>>,
    /// The further runs, with the number of all incidents.
    pub trials: Remote<Arc<(Trials, usize)>>,
    /// Which of the incidents is looked at, and the edits that would shorten it.
    pub incident: RwSignal<usize>,
    pub remedies: Remote<Arc<Vec<Remedy>>>,
    /// Where the findings are, the worst first.
    pub marks: ReadSignal<Vec<(Place, Severity)>>,
    /// Why the policy has not been checked, if the worker failed.
    pub unchecked: Memo<Option<String>>,
    pub is_checking: Memo<bool>,
    /// Whether the worker has answered once for this document. Until then there is no verdict.
    pub was_checked: Memo<bool>,
    pub is_stale: Memo<bool>,
}

/// The last value that was worked out for the same document, while there is no new one.
fn kept<T: Clone + Send + Sync + 'static>(
    generation: RwSignal<usize>,
    fresh: impl Fn() -> Option<T> + Send + Sync + 'static,
) -> Memo<Option<T>> {
    let tagged = derived(move |last: Option<&(usize, Option<T>)>| {
        let last = last.filter(|(of, _)| *of == generation.get()).and_then(|(_, value)| value.clone());
        (generation.get(), fresh().or(last))
    });
    derived(move |_| tagged.get().1)
}

/// Every field reads these. Leptos would wake a memo's readers once for each way that a change reaches the review.
fn marks_of(review: Memo<Arc<Assessment>>) -> ReadSignal<Vec<(Place, Severity)>> {
    let (marks, set_marks) = signal(Vec::new());
    let mark = |finding: &Finding<_>| (finding.place.clone(), finding.severity);
    let present = Memo::new(move |_| review.get().findings.iter().map(mark).collect::<Vec<_>>());
    Effect::new(move || set_marks.set(present.get()));
    marks
}

/// So that a run which merely stays is not drawn again.
struct Same(Option<Arc<Outcome>>);

impl PartialEq for Same {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

impl Results {
    pub fn new(document: RwSignal<Document>, generation: RwSignal<usize>, now: Minute) -> Self {
        let simulated = Memo::new(move |_| Some(document.with(|document| document.design.as_simulated())));
        let allowed_seconds = RwSignal::new(SECONDS_UNASKED);
        let run = Runner::new(simulated, allowed_seconds);
        let last_outcome = kept(generation, move || run.outcome());
        let same_outcome = Memo::new(move |_| Same(last_outcome.get()));

        let items = Memo::new(move |_| document.with(|document| document.design.policy().demands().items));
        let check = move || {
            let mut design = simulated.get()?;
            design.load.recording = None;
            Some(Check { document: design.into(), now })
        };
        let check = Remote::new(0, check, |_, findings| findings);
        let last_check = kept(generation, move || check.fresh().map(Result::unwrap_or_default));
        // Most edits change no finding, and then nothing is drawn again.
        let of_policy = Memo::new(move |_| last_check.get());
        let of_run = kept(generation, move || (!run.is_working()).then(|| run.findings.get()));
        let judged = Memo::new(move |_| document.with(|document| document.design.as_judged()));
        let trial = move || {
            Some(Try {
                document: run.outcome().map(|_| judged.get()).filter(|design| !design.is_brief)?.into(),
            })
        };
        let trials = Remote::new(TYPING_PAUSE_MILLISECONDS, trial, |_, answer| Arc::new(answer));
        let last_trials = kept(generation, move || trials.fresh().map(Result::unwrap_or_default));
        let names_scenario = Memo::new(move |_| {
            judged.with(|design| design.expectations.iter().any(|expectation| expectation.scenario.is_some()))
        });
        let assessment = derived(move |_| {
            let (attempt, outcome) = (run.attempt.get(), last_outcome.get());
            let run = match (&attempt, &outcome) {
                (Attempt::Done(_) | Attempt::Working, Some(outcome)) => Ok(&**outcome),
                (Attempt::Failed(cause), _) => Err(cause.as_str()),
                _ => Err("The run has not been made yet."),
            };
            let findings = [of_policy.get(), of_run.get()].into_iter().flatten().flatten().collect();
            let further =
                last_trials.get().filter(|_| run.is_ok()).map(|answer| answer.0.clone()).unwrap_or_default();
            Arc::new(
                document.with(|document| Assessment::from_parts(&document.design, run, findings, further)),
            )
        });
        let incident = RwSignal::new(0);
        let mend = move || {
            let answer = trials.fresh()?.ok()?;
            let incidents = &answer.0.incidents;
            let incident = incidents.get(incident.get()).or(incidents.first())?.minutes.clone();
            let design = Some(judged.get()).filter(|design| !design.rests_on_sample())?;
            Some(Mend { document: design.into(), incident, now })
        };
        Self {
            simulated,
            items,
            run,
            allowed_seconds,
            outcome: derived(move |_| same_outcome.with(|same| same.0.clone())),
            assessment,
            trials,
            incident,
            remedies: Remote::new(0, mend, |_, remedies| Arc::new(remedies.0)),
            marks: marks_of(assessment),
            unchecked: Memo::new(move |_| check.fresh()?.err()),
            is_checking: Memo::new(move |_| check.is_working()),
            was_checked: Memo::new(move |_| of_policy.with(Option::is_some)),
            is_stale: Memo::new(move |_| {
                (names_scenario.get() && trials.is_working())
                    || matches!(run.attempt.get(), Attempt::Working | Attempt::Waiting(_))
            }),
        }
    }
}
