//! The findings, each with its fixes and its explanation.

use leptos::prelude::*;

use crate::choice::Choice;
use crate::design::Edit;
use crate::finding::{Finding, Severity};
use crate::review;
use crate::web::controls::{button, div, fold, heading, link, list, live, live_text, nothing, row};
use crate::web::state::{App, Dialog, reveal};
use crate::words;

/// More would bury the page, and a design with so many has larger troubles.
const MOST_SHOWN: usize = 60;

const NOT_YET: &str = "These findings are from before your last change. Try again once they are up to date.";

pub fn card(app: App) -> AnyView {
    let markdown = move || {
        app.errands.run("Writing the review", &untrack(|| app.review_job()), move |result| match result {
            Ok((_, markdown)) => app.copy(markdown, "the review as Markdown"),
            Err(cause) => app.complain(cause),
        });
    };
    let body = live(move || {
        app.review.with(|review| {
            let failing = review.verdicts.iter().filter(|verdict| !verdict.passed).map(|verdict| {
                div(
                    "line fail",
                    row![format!("✕ Expectation fails. {}: {}.", verdict.promise, verdict.found)],
                )
            });
            let restore = link(format!("Show {} dismissed", review.dismissed), move || {
                app.edit(|design| design.dismissed.clear())
            });
            let shown = review.findings.iter().take(MOST_SHOWN).map(|finding| line(app, finding));
            row![
                list(failing),
                list(shown),
                if review.dismissed > 0 { div("line", restore) } else { nothing() }
            ]
        })
    });
    view! { <section class="card findings" aria-label="Findings">{heading(live_text(move || title(app)), link("Copy as Markdown", markdown))}{body}</section> }.into_any()
}

/// It never says that all is well beside an overload, or before all has been looked at.
fn title(app: App) -> String {
    let review = app.review.get();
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
        _ if app.results.is_stale.get() => "Checking…".to_owned(),
        None => "No errors or warnings in the policy, which has not run".to_owned(),
        Some(outcome) if outcome.summary.overloaded_minutes > Some(0) => {
            format!("No errors or warnings, but overloaded for {}", outcome.summary.overload_text())
        }
        Some(_) => "No errors or warnings".to_owned(),
    };
    parts.insert(0, lead);
    parts.join(", ")
}

pub fn line(app: App, finding: &Finding<Edit>) -> AnyView {
    let fixes = finding.fixes.iter().map(|fix| {
        let edits = fix.edits.clone();
        // A fix is worked out for the design that was checked.
        let apply = move || {
            if app.results.is_stale.get_untracked() { app.tell(NOT_YET) } else { app.apply(edits.clone()) }
        };
        link(fix.label.clone(), apply)
    });
    let (place, dismissal) = (finding.place.clone(), finding.dismissal());
    let dismiss = if finding.severity == Severity::Error {
        nothing()
    } else {
        link("Dismiss for this design", move || app.edit(|design| design.dismissed.push(dismissal.clone())))
    };
    let explanation = review::code(finding.code).map_or("", |code| code.explanation).replace('`', "");
    let page = format!("checks.md#{}", finding.code);
    let manual = link("Explain", move || app.dialog.set(Some(Dialog::Help(page.clone()))));
    let mark = ["✕", "!", "i"][finding.severity as usize];
    view! {
        <div class=format!("line finding {}", finding.severity.wire()) data-code=finding.code>
            <span class="mark" role="img" aria-label=finding.severity.words()>{mark}</span>
            <div>
                {button("headline", finding.headline.clone(), move || reveal(&place))}" "{finding.detail.clone()}
                <div class="actions">{list(fixes)}{manual}{fold(finding.code, div("muted", row![explanation, " ", dismiss]))}</div>
            </div>
        </div>
    }
    .into_any()
}
