//! The findings, each with its fixes and its explanation.

use std::sync::Arc;

use leptos::prelude::*;

use crate::assess::Impact;
use crate::choice::Choice;
use crate::design::Edit;
use crate::finding::{Finding, Severity};
use crate::web::controls::{button, div, heading, link, list, live, live_text, nothing, row, span};
use crate::web::memo::Memo;
use crate::web::state::{App, Dialog, reveal};
use crate::web::worker::Remote;
use crate::words;
use crate::worker::Json;
use crate::worker::jobs::Weigh;

/// More would bury the page, and a design with so many has larger troubles.
const MOST_SHOWN: usize = 60;

/// Each takes a run.
const MOST_WEIGHED: usize = 24;
const PAUSE_MILLISECONDS: u32 = 200;
const NOT_YET: &str = "These findings are from before your last change. Try again once they are up to date.";

/// The edits of each fix, with what they do if they can be made.
type Weighed = Remote<Arc<Vec<(Vec<Edit>, Option<Impact>)>>>;

pub fn card(app: App) -> AnyView {
    let markdown = move || {
        let job = move || app.review_job();
        app.errands.run("Writing the review", job, move |result| match result {
            Ok((_, markdown)) => app.copy(markdown, "the review as Markdown"),
            Err(cause) => app.complain(cause),
        });
    };
    // Each fix is tried on the whole run, so that its harm shows with its gain.
    let fixes = Memo::new(move |_| {
        let assessment = app.assessment.get();
        let fixes = assessment.findings.iter().flat_map(|finding| &finding.fixes).take(MOST_WEIGHED);
        fixes.map(|fix| fix.edits.clone()).collect::<Vec<_>>()
    });
    let job = move || {
        let fixes = app.results.run.outcome().map(|_| fixes.get()).filter(|fixes| !fixes.is_empty())?;
        Some(Weigh { document: app.results.simulated.get()?.into(), fixes: Json(fixes), now: app.now })
    };
    let weighed = Remote::new(PAUSE_MILLISECONDS, job, |job, impacts| {
        Arc::new(job.fixes.0.iter().cloned().zip(impacts).collect::<Vec<_>>())
    });
    let body = live(move || {
        app.assessment.with(|assessment| {
            let restore = link(format!("Show {} dismissed", assessment.dismissed.len()), move || {
                app.edit(|design| design.dismissed.clear())
            });
            let shown =
                assessment.findings.iter().take(MOST_SHOWN).map(|finding| line(app, finding, Some(weighed)));
            row![list(shown), (!assessment.dismissed.is_empty()).then(|| div("line", restore))]
        })
    });
    view! { <section class="card findings" class:outdated=move || app.results.is_checking.get() aria-label="Findings">{heading(live_text(move || title(app)), link("Copy as Markdown", markdown))}{body}</section> }.into_any()
}

/// It never says that all is well beside an overload, or before all has been looked at.
fn title(app: App) -> String {
    let review = app.assessment.get();
    let present = Severity::ALL.iter().filter(|severity| review.count(**severity) > 0);
    let mut parts: Vec<String> =
        present.map(|severity| words::count(review.count(*severity), severity.words())).collect();
    if let Some(cause) = app.results.unchecked.get() {
        return format!("Not checked. {cause}");
    }
    if review.count(Severity::Error) + review.count(Severity::Warning) > 0 {
        return parts.join(", ");
    }
    let lead = match app.results.run.outcome() {
        _ if app.results.is_stale.get() || !app.results.was_checked.get() => "Checking…".to_owned(),
        None => "No errors or warnings in the policy, which has not run".to_owned(),
        Some(outcome) if outcome.summary.overloaded_minutes > Some(0) && !review.rests_on_sample() => {
            format!("No errors or warnings, but overloaded for {}", outcome.summary.overload_text())
        }
        Some(_) => "No errors or warnings".to_owned(),
    };
    parts.insert(0, lead);
    parts.join(", ")
}

pub fn line(app: App, finding: &Finding<Edit>, weighed: Option<Weighed>) -> AnyView {
    let fixes = finding.fixes.iter().map(|fix| {
        let edits = fix.edits.clone();
        // A fix is worked out for the design that was checked.
        let apply = move || {
            if app.results.is_stale.get_untracked() || app.results.is_checking.get_untracked() {
                app.tell(NOT_YET)
            } else {
                app.apply(edits.clone())
            }
        };
        let own = fix.edits.clone();
        let impact = live(move || {
            let all = weighed.and_then(|weighed| weighed.fresh()?.ok()).unwrap_or_default();
            let Some((_, Some(impact))) = all.iter().find(|(edits, _)| *edits == own) else {
                return nothing();
            };
            let on = if app.assessment.get().rests_on_sample() { "On the sample it" } else { "It" };
            span(
                if impact.is_harmful() { "impact fail" } else { "impact" },
                format!(" {on} {}.", impact.words(app.tariff())),
            )
        });
        div("remedy", row![link(fix.label.clone(), apply), impact])
    });
    let (place, dismissal) = (finding.place.clone(), finding.dismissal());
    let dismiss = if finding.severity == Severity::Error {
        nothing()
    } else {
        link("Dismiss", move || app.edit(|design| design.dismissed.push(dismissal.clone())))
    };

    let page = format!("checks.md#{}", finding.code);
    let manual = link("Explain", move || app.dialog.set(Some(Dialog::Help(page.clone()))));
    let mark = ["✕", "!", "i"][finding.severity as usize];
    view! {
        <div class=format!("line finding {}", finding.severity.wire()) data-code=finding.code>
            <span class="mark" role="img" aria-label=finding.severity.words()>{mark}</span>
            <div>
                {button("headline", finding.headline.clone(), move || reveal(&place))}" "{finding.detail.clone()}
                {list(fixes)}<div class="actions">{manual}{dismiss}{span("conversion", finding.code)}</div>
            </div>
        </div>
    }
    .into_any()
}
