//! The verdict, which stands above every tab, with its cause and the next step.

use leptos::prelude::*;

use crate::assess::{Assessment, Caveat, Subject, Verdict};
use crate::choice::Choice;
use crate::design::Promise;
use crate::finding::{Place, Severity};
use crate::sim::Cause;
use crate::web::controls::{button, div, live, nothing, row};
use crate::web::editor::mark_of;
use crate::web::host;
use crate::web::memo::Memo;
use crate::web::state::{App, Dialog, Tab, reveal};

const SMALL_START: &str = "The run starts with too few units. If production would have more by then, set “Size at the start” under “How each metric follows the traffic”.";

/// What the user can do about the verdict.
#[derive(Clone, PartialEq)]
enum Step {
    GiveTraffic,
    GiveCapacity,
    Expect(Promise),
    Mend(crate::search::Remedy),
    SeeError(Place),
    Tune,
}

pub fn banner(app: App) -> AnyView {
    let step = Memo::new(move |_| next_step(app, &app.assessment.get()));
    let said = live(move || {
        if let Some(cause) = app.results.unchecked.get() {
            return words(Verdict::Untested, "The policy could not be checked".to_owned(), cause);
        }
        if !app.results.was_checked.get() {
            return words(Verdict::Untested, "Checking the policy…".to_owned(), String::new());
        }
        let assessment = app.assessment.get();
        let mut reason = assessment.reason();
        if let Some(incident) = assessment
            .incidents
            .first()
            .filter(|_| assessment.count(Severity::Error) == 0 && fails_on_service(app, &assessment))
        {
            let starts_too_small = incident.minutes.start == 0 && incident.causes[0].0 != Cause::Maximum;
            reason =
                if starts_too_small { SMALL_START } else { incident.causes[0].0.explanation() }.to_owned();
        }
        if let Some(Step::Mend(remedy)) = step.get() {
            reason +=
                &format!(" Suggested change: {}. That {}.", remedy.label, remedy.impact.words(app.tariff()));
        }
        words(assessment.verdict, assessment.headline(), reason)
    });
    let action = live(move || step.get().map_or_else(nothing, |step| offer(app, step)));
    view! { <section class="judged" class:outdated=move || app.results.is_checking.get() aria-label="Verdict">{said}{action}</section> }.into_any()
}

pub fn words(verdict: Verdict, headline: String, reason: String) -> AnyView {
    let mark = view! { <span class=format!("seal {}", verdict.wire()) role="img" aria-label=verdict.words()>{mark_of(verdict)}</span> };
    row![mark, div("", row![view! { <h2>{headline}</h2> }, view! { <p>{reason}</p> }])]
}

fn next_step(app: App, assessment: &Assessment) -> Option<Step> {
    if let Some(error) = assessment.findings.iter().find(|finding| finding.severity == Severity::Error) {
        return Some(Step::SeeError(error.place.clone()));
    }
    let summary = assessment.summary.as_ref().ok().filter(|_| app.results.was_checked.get())?;
    match assessment.caveats.iter().find(|caveat| caveat.is_sample() || caveat.hides_overload()) {
        Some(Caveat::SampleServes(_)) => return Some(Step::GiveCapacity),
        Some(_) if assessment.verdict != Verdict::Fail => return Some(Step::GiveTraffic),
        _ => {}
    }
    if assessment.expectations.is_empty() {
        let has_queue = summary.longest_wait_minutes.is_some();
        return Some(Step::Expect(if has_queue {
            Promise::Wait { most_minutes: 5.0 }
        } else {
            Promise::Overload { most_minutes: 0 }
        }));
    }
    if !fails_on_service(app, assessment) {
        return (assessment.verdict == Verdict::Fail).then_some(Step::Tune);
    }
    let remedies = app.results.remedies.fresh()?.unwrap_or_default();
    let of_worst = remedies.iter().filter(|_| app.results.incident.get() == 0);
    // Of two that help as much, the first is the cheaper.
    let best = of_worst
        .rev()
        .max_by_key(|remedy| remedy.impact.minutes_relieved.saturating_sub(remedy.impact.minutes_added));
    Some(best.cloned().map_or(Step::Tune, Step::Mend))
}

/// Whether overload or a wait breaks an expectation on the load itself.
fn fails_on_service(app: App, assessment: &Assessment) -> bool {
    app.read(|design| {
        let mut all = design.expectations.iter().zip(&assessment.expectations);
        all.any(|(own, judged)| {
            judged.status == Verdict::Fail && own.scenario.is_none() && own.is_on_service()
        })
    })
}

fn offer(app: App, step: Step) -> AnyView {
    match step {
        Step::GiveTraffic => button("button primary", "Give my traffic", move || {
            app.dialog.set(Some(Dialog::Metrics(None, Vec::new())))
        }),
        Step::GiveCapacity => button("button primary", "Give it", || reveal_input(Subject::Capacity)),
        Step::Expect(promise) => {
            let label = if matches!(promise, Promise::Wait { .. }) {
                "Set a limit on the wait"
            } else {
                "Expect no overload"
            };
            button("button", label, move || {
                app.edit(|design| design.expectations.push(promise.clone().into()))
            })
        }
        Step::SeeError(place) => button("button primary", "Show the field", move || reveal(&place)),
        Step::Tune => button("button primary", "Search for a better policy", move || {
            app.tab.set(Tab::Compare);
            app.tuning.start();
        }),
        Step::Mend(remedy) => {
            button("button primary", "Make this change", move || app.apply(remedy.edits.clone()))
        }
    }
}

/// Moves the focus to where an input is given.
pub fn reveal_input(subject: Subject) {
    let line = format!("[data-input='{}']", subject.wire());
    host::reveal(vec![format!("{line} input.field"), line, "[aria-label='metric-lag']".to_owned()]);
}
