//! The findings, each with its fixes and its explanation.

use leptos::prelude::*;

use crate::choice::Choice;
use crate::design::Edit;
use crate::finding::{Finding, Severity};
use crate::review;
use crate::web::controls::{button, div, fold, heading, link, list, live, live_text, nothing, row};
use crate::web::state::{App, reveal};
use crate::words;

/// More would bury the page, and a design with so many has larger troubles.
const MOST_SHOWN: usize = 60;

pub fn card(app: App) -> AnyView {
    let title = live_text(move || {
        let counts = app.review.with(|review| {
            Severity::ALL.iter().map(|it| (review.count(*it), it.words())).collect::<Vec<_>>()
        });
        let counted: Vec<String> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, noun)| words::count(*count, noun))
            .collect();
        let lead = if counts[0].0 + counts[1].0 == 0 {
            vec!["No errors or warnings".to_owned()]
        } else {
            Vec::new()
        };
        [lead, counted].concat().join(", ")
    });
    let markdown = move || {
        let outcome = app.outcome.get_untracked().filter(|_| app.obstacle.with_untracked(Option::is_none));
        app.copy(
            app.review
                .with_untracked(|review| app.read(|design| review.markdown(design, outcome.as_deref()))),
            "the review as Markdown",
        );
    };
    let body = live(move || {
        app.review.with(|review| {
            let failing = review.verdicts.iter().filter(|it| !it.passed).map(|it| {
                div("line fail", row![format!("✕ Expectation fails. {}: {}.", it.promise, it.found)])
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
    view! { <section class="card findings" aria-label="Findings">{heading(title, link("Copy as Markdown", markdown))}{body}</section> }.into_any()
}

pub fn line(app: App, finding: &Finding<Edit>) -> AnyView {
    let fixes = finding.fixes.iter().map(|fix| {
        let edits = fix.edits.clone();
        link(fix.label.clone(), move || app.apply(edits.clone()))
    });
    let (place, dismissal) = (finding.place.clone(), finding.dismissal());
    let dismiss = if finding.severity == Severity::Error {
        nothing()
    } else {
        link("Dismiss for this design", move || app.edit(|design| design.dismissed.push(dismissal.clone())))
    };
    let explanation = review::code(finding.code).map_or("", |code| code.explanation).replace('`', "");
    let mark = ["✕", "!", "i"][finding.severity as usize];
    view! {
        <div class=format!("line finding {}", finding.severity.wire()) data-code=finding.code>
            <span class="mark" role="img" aria-label=finding.severity.words()>{mark}</span>
            <div>
                {button("headline", finding.headline.clone(), move || reveal(&place))}" "{finding.detail.clone()}
                <div class="actions">{list(fixes)}{fold(finding.code, div("muted", row![explanation, " ", dismiss]))}</div>
            </div>
        </div>
    }
    .into_any()
}
