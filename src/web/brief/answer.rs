//! The policy that answers the brief, as it forms: first one that passes, and then the best that is found.

use std::sync::Arc;

use leptos::prelude::*;

use crate::assess::{self, Verdict};
use crate::chart::Plot;
use crate::design::Design;
use crate::finding::Id;
use crate::search::{Answer, Effort, Proposal};
use crate::web::controls::{div, fold, list, live, nothing, row, span};
use crate::web::memo::{Memo, derived};
use crate::web::panels::chart::{Cursor, chart};
use crate::web::panels::{self, verdict};
use crate::web::state::{App, Runner};
use crate::web::worker::Remote;
use crate::worker::jobs::Propose;

/// The full search is not started between two keys.
const PAUSE_MILLISECONDS: u32 = 200;

/// An answer, with the brief that it is for.
type Answered = Arc<(Design, Answer)>;

#[derive(Clone, Copy)]
struct Shown {
    app: App,
    answered: Memo<Option<Answered>>,
    /// Which of the proposals.
    index: RwSignal<usize>,
    scenario: RwSignal<Option<Id>>,
    /// What the chosen proposal makes of the brief.
    design: Memo<Option<Design>>,
}

pub fn answer(app: App) -> AnyView {
    let brief =
        Memo::new(move |_| app.read(|design| Some(design.as_judged()).filter(|design| design.is_brief)));
    let ask = move |effort| Some(Propose { document: brief.get()?.into(), effort, now: app.now });
    let keep = |job: &Propose, answer: crate::worker::Json<Answer>| {
        Arc::new((job.document.design.clone(), answer.0))
    };
    let first = Remote::new(0, move || ask(Effort::First), keep);
    let last = Remote::new(
        PAUSE_MILLISECONDS,
        move || ask(Effort::Final).filter(|_| first.fresh().is_some_and(|first| first.is_ok())),
        keep,
    );
    let newest = move || last.fresh().or(first.fresh());
    let answered = derived(move |before: Option<&Option<Answered>>| {
        newest().map_or(before.cloned().flatten(), Result::ok)
    });
    let (index, scenario) = (RwSignal::new(0), RwSignal::new(None));
    Effect::new(move || {
        brief.track();
        index.set(0);
    });
    let design = Memo::new(move |_| {
        answered.get().and_then(|own| Some(own.1.proposals.get(index.get())?.design(&own.0, app.now)))
    });
    let shown = Shown { app, answered, index, scenario, design };
    let is_final = Memo::new(move |_| last.fresh().is_some_and(|last| last.is_ok()));
    let take = move |_| {
        let Some(proposal) = answered.get().and_then(|own| own.1.proposals.get(index.get()).cloned()) else {
            return;
        };
        app.edit(|brief| *brief = proposal.design(brief, app.now));
    };
    let lead = live(move || match newest() {
        Some(Err(cause)) => {
            verdict::words(Verdict::Fail, "The brief cannot be answered as it stands".to_owned(), cause)
        }
        _ => shown.with(|answer, proposal, design| {
            let remarks =
                answer.remarks(index.get(), design).into_iter().filter(|_| !design.rests_on_sample());
            let doubt = assess::caveats(design, &proposal.summary)
                .into_iter()
                .find(|own| own.is_sample() || own.hides_overload());
            let reason =
                answer.obstacle.clone().into_iter().chain(doubt.map(|own| own.to_string())).chain(remarks);
            verdict::words(proposal.verdict, proposal.headline.clone(), reason.collect::<Vec<_>>().join(" "))
        }),
    });
    let is_searching = move || !is_final.get() && !matches!(newest(), Some(Err(_)));
    view! {
        <div class="lead">
            <section class="judged" aria-label="Verdict" aria-busy=move || is_searching().to_string()>
                {lead}
                <button type="button" class="button primary" disabled=move || !is_final.get() on:click=take>"Use this design"</button>
            </section>
            <progress class="searching" aria-label="Share of the search that is done" class:idle=move || !is_searching() value=move || last.progress.get()></progress>
        </div>
        <div class:outdated=move || first.is_working()>{picture(shown)}{live(move || shown.with(reasons))}{live(move || rivals(shown))}{live(move || shown.with(caveats))}</div>
    }
    .into_any()
}

impl Shown {
    fn with(self, draw: impl FnOnce(&Answer, &Proposal, &Design) -> AnyView) -> AnyView {
        let Some((answered, design)) = self.answered.get().zip(self.design.get()) else { return nothing() };
        answered
            .1
            .proposals
            .get(self.index.get())
            .map_or_else(nothing, |proposal| draw(&answered.1, proposal, &design))
    }
}

fn picture(shown: Shown) -> AnyView {
    let (app, scenario) = (shown.app, shown.scenario);
    let played = Memo::new(move |_| {
        let design = shown.design.get()?;
        Some(
            scenario
                .get()
                .and_then(|id| design.scenario(id))
                .map_or(design.clone(), |own| design.in_scenario(&own))
                .as_simulated(),
        )
    });
    let run = Runner::new(played, app.results.allowed_seconds);
    let outcome = derived(
        move |before: Option<&Option<_>>| {
            if run.is_working() { before.cloned().flatten() } else { run.outcome() }
        },
    );
    let plot = derived(move |_| {
        let (measure, serves) =
            played.with(|design| design.as_ref().map(|own| (own.traffic_measure(), own.load.serves())))?;
        Some(Arc::new(
            Plot::new(outcome.get()?).without_metrics().with_traffic(measure, serves).without_capacity(),
        ))
    });
    chart(app, plot, Cursor::new(app, played, outcome), app.is_drawing, nothing())
}

fn reasons(_: &Answer, proposal: &Proposal, _: &Design) -> AnyView {
    let lines = |is_detail: bool| {
        let own = proposal.reasons.iter().filter(|reason| reason.is_detail == is_detail);
        list(own.map(|reason| view! { <div class="reason"><b>{reason.choice.clone()}</b>{span("muted", reason.why.clone())}</div> }.into_any()))
    };
    let details = proposal
        .reasons
        .iter()
        .any(|reason| reason.is_detail)
        .then(|| untrack(|| fold("Steps, windows and cooldowns", lines(true))));
    view! { <section class="reasons" aria-label="Reasons">{lines(false)}{details}</section> }.into_any()
}

fn rivals(shown: Shown) -> AnyView {
    shown.with(|answer, _, design| {
        let scenarios = design.scenarios();
        let columns = [(None, "Your traffic".to_owned())].into_iter().chain(scenarios.iter().map(|own| (Some(own.id), own.title())));
        let head = columns.map(|(id, title)| {
            let is_charted = move || (shown.scenario.get() == id).to_string();
            view! { <th scope="col"><button type="button" title="Show it on the chart" aria-pressed=is_charted on:click=move |_| shown.scenario.set(id)>{title}</button></th> }
        });
        let tariff = crate::money::Tariff { price: design.tariff().price.filter(|_| !design.rests_on_sample()), ..design.tariff() };
        let line = |(index, proposal): (usize, &Proposal)| {
            let figures = [&proposal.summary].into_iter().chain(&proposal.scenarios).map(|summary| view! { <td>{panels::overload(Some(summary), None)}</td> });
            let is_chosen = shown.index.get() == index;
            view! {
                <tr class="choosable" class:chosen=is_chosen on:click=move |_| shown.index.set(index)>
                    <th scope="row"><button type="button" aria-pressed=is_chosen.to_string()>{proposal.name.clone()}</button></th>
                    {figures.collect_view()}
                    <td>{tariff.words(proposal.summary.monthly_unit_hours)}</td>
                </tr>
            }
        };
        view! {
            <div class="numbers scenarios scroll" tabindex="0" role="group" aria-label="Proposals">
                <table>
                    <thead><tr><th scope="col">"Overloaded minutes"</th>{head.collect_view()}<th scope="col" class="together">"A month"</th></tr></thead>
                    <tbody>{answer.proposals.iter().enumerate().map(line).collect_view()}</tbody>
                </table>
            </div>
        }
        .into_any()
    })
}

fn caveats(_: &Answer, proposal: &Proposal, design: &Design) -> AnyView {
    let others = assess::caveats(design, &proposal.summary).into_iter().filter(|own| !own.is_sample());
    list(others.map(|caveat| div("caveat", row![caveat.to_string()])))
}
