//! The verdict, which stands above every tab, with its cause and the next step.

use leptos::prelude::*;

use crate::assess::{Assessment, Caveat, Subject, Verdict};
use crate::choice::Choice;
use crate::design::Promise;
use crate::web::controls::{button, div, live, nothing, row};
use crate::web::editor::mark_of;
use crate::web::host;
use crate::web::memo::Memo;
use crate::web::state::{App, Dialog};

/// What the user can do about the verdict.
#[derive(Clone, PartialEq)]
enum Step {
    GiveTraffic,
    GiveCapacity,
    Expect(Promise),
    Mend(crate::search::Remedy),
}

pub fn banner(app: App) -> AnyView {
    let step = Memo::new(move |_| next_step(app, &app.assessment.get()));
    let said = live(move || {
        let assessment = app.assessment.get();
        let mut reason = assessment.reason();
        if let Some(incident) = assessment.incidents.first().filter(|_| {
            assessment.verdict == Verdict::Fail && step.with(|step| matches!(step, Some(Step::Mend(_))))
        }) {
            reason = format!("The worst of it comes from {}.", incident.causes[0].0.words());
        }
        if let Some(Step::Mend(remedy)) = step.get() {
            reason += &format!(" {}: that {}.", remedy.label, remedy.impact.words(app.tariff()));
        }
        words(assessment.verdict, assessment.headline(), reason)
    });
    let action = live(move || step.get().map_or_else(nothing, |step| offer(app, step)));
    view! { <section class="judged" aria-label="Verdict">{said}{action}</section> }.into_any()
}

pub fn words(verdict: Verdict, headline: String, reason: String) -> AnyView {
    let mark = view! { <span class=format!("seal {}", verdict.wire()) role="img" aria-label=verdict.words()>{mark_of(verdict)}</span> };
    row![mark, div("", row![view! { <h2>{headline}</h2> }, view! { <p>{reason}</p> }])]
}

fn next_step(app: App, assessment: &Assessment) -> Option<Step> {
    let summary = assessment.summary.as_ref().ok()?;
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
    let is_about_service =
        |promise: &Promise| matches!(promise, Promise::Overload { .. } | Promise::Wait { .. });
    let fails_on_service = app.read(|design| {
        design.expectations.iter().zip(&assessment.expectations).any(|(own, judged)| {
            judged.status == Verdict::Fail && own.scenario.is_none() && is_about_service(&own.promise)
        })
    });
    let remedies =
        app.results.remedies.fresh()?.ok().filter(|_| fails_on_service && app.results.incident.get() == 0)?;
    remedies
        .iter()
        .max_by_key(|remedy| {
            remedy.impact.minutes_relieved - remedy.impact.minutes_added.min(remedy.impact.minutes_relieved)
        })
        .cloned()
        .map(Step::Mend)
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
