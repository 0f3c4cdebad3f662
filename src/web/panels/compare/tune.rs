//! The search for a better policy: what is asked of it, its three picks, and the changes of the chosen one.

use leptos::prelude::*;

use super::locks::locks;
use crate::choice::Choice;
use crate::design::Edit;
use crate::numbers::typed;
use crate::sim::Assumption;
use crate::tune::{Explained, Pick, Point, Report};
use crate::web::controls::{
    Control, Lens, button, div, field, fold_drawn_late, heading, link, list, live, live_text, nothing, row,
    span, table, titles, when,
};
use crate::web::state::{App, Chosen, Phase};
use crate::words;

pub fn controls(app: App) -> AnyView {
    let tuning = app.tuning;
    let action = when(tuning.phase, move |phase| match phase {
        Phase::Searching => row![
            view! { <progress aria-label="Share of the search that is done" value=move || tuning.progress.get()></progress> },
            button("button", "Cancel", move || tuning.discard())
        ],
        Phase::Idle => button("button primary", "Tune", move || tuning.start()),
        _ => button("button primary", "Tune again", move || tuning.start()),
    });
    let remarks = live(move || {
        let state = match tuning.phase.get() {
            Phase::Stopped => Some("You made a change, so the search was stopped. Tune again when you are ready.".to_owned()),
            Phase::Outdated => Some("You have made a change since the search, so its picks no longer apply. Take it back, or tune again.".to_owned()),
            Phase::Failed(cause) => Some(cause),
            _ => None,
        };
        list(state.map(|text| div("callout warning", row![text])))
    });
    row![
        div("request", row![div("sentence", request(app)), div("actions", action)]),
        fold_drawn_late("Lock fields", locks),
        remarks
    ]
}

fn request(app: App) -> AnyView {
    let (tuning, design) = (app.tuning, Lens::design());
    let options = [("false", "keeps the minimum and maximum"), ("true", "may lower the minimum and maximum")];
    let about = (
        "Bounds",
        "For Safer and Balanced. Any pick may raise a bound that is not locked, and Cheapest may always lower one.",
    );
    let bounds = Control::loose(about, move || tuning.may_lower.get().to_string()).select(
        Signal::stored(options.map(|(value, words)| (value.to_owned(), words.to_owned())).into()),
        Box::new(move |value| tuning.may_lower.set(value == "true")),
    );
    let assumptions = field!(design.assumptions);
    let set_limit = move |text: &str| {
        let mut changed = assumptions.get();
        changed
            .set(Assumption::OverloadedAbove, text)
            .map_err(|expected| format!("It must be {expected}."))?;
        assumptions.try_set(changed)
    };
    let about = ("Overloaded above", "A minute above this counts as overloaded, on every tab.");
    let limit = assumptions
        .control(about, Box::new(|all| all.get(Assumption::OverloadedAbove)))
        .input(Vec::new(), set_limit);
    let set_goal = move |text: &str| {
        tuning.goal.set(match typed::whole_number(text.trim().trim_end_matches("min")) {
            _ if ["", "now"].contains(&text.trim()) => None,
            Ok(minutes) if minutes >= 0 => Some(minutes as usize),
            _ => return Err("Type a number of minutes, or now.".to_owned()),
        });
        Ok(())
    };
    let about = ("Most overloaded minutes", "On your load itself: a number of minutes, or now.");
    let goal = Control::loose(about, move || {
        tuning.goal.get().map_or("now".to_owned(), |minutes| format!("{minutes} min"))
    });
    let expectations = live_text(move || {
        match app
            .assessment
            .with(|review| review.expectations.iter().filter(|judgement| judgement.passed()).count())
        {
            0 => String::new(),
            count => format!(", and passes {}", words::count(count, "expectation")),
        }
    });
    row![
        "Find a policy that ",
        bounds,
        ", runs above ",
        limit,
        " % for no longer than ",
        goal.input(Vec::new(), set_goal),
        expectations
    ]
}

pub fn picks(app: App) -> AnyView {
    live(move || {
        let Some(report) = app.tuning.report.get() else { return nothing() };
        let cards = Pick::ALL.iter().map(|pick| card(app, &report, *pick)).collect_view();
        view! { <div class="picks" role="radiogroup" aria-label="Picks">{cards}</div> }.into_any()
    })
}

fn card(app: App, report: &Report, pick: Pick) -> AnyView {
    let (point, chosen, own) = (report.pick(pick), app.tuning.chosen, Chosen::Pick(pick));
    let change = (100.0
        * (point.whole.unit_hours / report.current.whole.unit_hours.max(f64::MIN_POSITIVE) - 1.0))
        .round();
    let against_now = match change {
        ..0.0 => format!("{}% less", -change),
        0.0 => "as now".to_owned(),
        _ => format!("{}% more", words::number(change)),
    };
    let is_rough = app.outcome.get_untracked().is_some_and(|outcome| !outcome.summary.has_whole_week);
    let period = format!(" a month{}, {against_now}", if is_rough { ", roughly" } else { "" });
    view! {
        <label class="pick" class:chosen=move || chosen.get() == own>
            <input type="radio" name="pick" class="hidden" aria-label=pick.words() prop:checked=move || chosen.get() == own on:change=move |_| chosen.set(own) />
            <span class="pick-name"><b>{pick.words()}</b>{(pick == Pick::Balanced).then(|| span("recommended", "Recommended"))}</span>
            <span>{span("figure", untrack(|| app.money(point.whole.monthly_unit_hours)))}{span("muted", period)}</span>
            {span("pass", point.merit.clone())}
            {risks(point)}
        </label>
    }
    .into_any()
}

fn risks(point: &Point) -> AnyView {
    list(point.risks.iter().chain(&point.obstacle).map(|risk| span("risk", risk.clone())))
}

fn apply(app: App, edits: Vec<Edit>) {
    app.apply(edits);
    app.tuning.discard();
    app.tell("Applied. Undo takes it back in one step.");
}

fn change_cells(change: &Explained) -> Vec<AnyView> {
    let values = row![format!("{} → ", change.before), view! { <b>{change.after.clone()}</b> }];
    vec![change.what.clone().into_any(), values, span("muted", change.reason.clone())]
}

pub fn changes(app: App) -> AnyView {
    live(move || {
        let Some(mut point) = app.previewed() else { return nothing() };
        let is_pick = matches!(app.tuning.chosen.get(), Chosen::Pick(_));
        if !is_pick {
            let differences = app.read(|design| {
                Some(design.policy().changes_to(design.edited(&point.edits, app.now).ok()?.policy()))
            });
            let bare = differences.into_iter().flatten();
            point.changes = bare
                .map(|change| Explained {
                    what: change.what,
                    before: change.before,
                    after: change.after,
                    reason: String::new(),
                })
                .collect();
        }
        let title =
            format!("{} makes {}", app.tuning.chosen_name(), words::count(point.changes.len(), "change"));
        let edits = point.edits.clone();
        let actions = row![
            link("Discard", move || app.tuning.discard()),
            button("button primary", "Apply", move || apply(app, edits.clone()))
        ];
        let head = titles(&["Field", "Change", "With it, against without it"]);
        let rows = point.changes.iter().map(change_cells).collect();
        div(
            "card changes",
            row![heading(title, actions), (!is_pick).then(|| risks(&point)), table("Changes", head, rows)],
        )
    })
}

pub fn proposals(app: App) -> AnyView {
    live(move || {
        let Some(report) = app.tuning.report.get().filter(|report| !report.proposals.is_empty()) else {
            return nothing();
        };
        let lines = |proposal: &Point| {
            let (mut lines, edits): (Vec<_>, _) =
                (proposal.changes.iter().map(change_cells).collect(), proposal.edits.clone());
            let mut action =
                Some(row![risks(proposal), link("Apply this alone", move || apply(app, edits.clone()))]);
            lines.iter_mut().for_each(|cells| cells.push(action.take().unwrap_or_else(nothing)));
            lines
        };
        let head = titles(&["Field", "Change", "Against the policy as it is now", "Action"]);
        div(
            "card changes",
            row![
                heading("Also worth a look", nothing()),
                table("Proposals", head, report.proposals.iter().flat_map(lines).collect())
            ],
        )
    })
}
