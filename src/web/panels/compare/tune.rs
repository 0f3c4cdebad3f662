//! The search for a better policy: what is asked of it, its three picks, and the changes of the chosen one.

use leptos::prelude::*;

use super::locks::locks;
use crate::choice::Choice;
use crate::design::{Design, Edit};
use crate::numbers::typed;
use crate::search::{Explained, Pick, Point, Report};
use crate::sim::Assumption;
use crate::web::controls::{
    Control, Lens, button, div, field, fold_drawn_late, heading, link, list, live, live_text, nothing, row,
    span, table, titles, when,
};
use crate::web::state::{App, Phase};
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
        div(
            "actions",
            row![
                link("Design afresh from this workload", move || app.begin_brief(app.read(Design::as_brief)))
            ]
        ),
        fold_drawn_late("Lock fields", locks),
        remarks
    ]
}

fn request(app: App) -> AnyView {
    let (tuning, design) = (app.tuning, Lens::design());
    let options =
        [("false", "never lowers a minimum or maximum"), ("true", "may lower a minimum or maximum")];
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
            _ if ["", "now", "expected"].contains(&text.trim().trim_start_matches("as ")) => None,
            Ok(minutes) if minutes >= 0 => Some(minutes as usize),
            _ => return Err("Type a number of minutes, or now.".to_owned()),
        });
        Ok(())
    };
    let about = ("Most overloaded minutes", "On your load itself: a number of minutes, or now.");
    let goal = Control::loose(about, move || {
        let is_expected = app.read(|design| {
            design.expectations.iter().any(|own| own.scenario.is_none() && own.is_on_service())
        });
        tuning.goal.get().map_or(if is_expected { "as expected" } else { "as now" }.to_owned(), |minutes| {
            format!("{minutes} min")
        })
    });
    let expectations = live_text(move || match app.read(|design| design.expectations.len()) {
        0 => String::new(),
        count => format!(". It aims to pass your {}.", words::count(count, "expectation")),
    });
    row![
        "Find a policy that ",
        bounds,
        ". It counts a unit as overloaded above ",
        limit,
        " % use. Overload allowed: ",
        goal.input(Vec::new(), set_goal),
        expectations
    ]
}

pub fn picks(app: App) -> AnyView {
    live(move || {
        let Some(report) = app.tuning.report.get() else { return nothing() };
        let cards = report
            .distinct_picks()
            .into_iter()
            .map(|(pick, names)| card(app, &report, pick, names))
            .collect_view();
        view! { <div class="picks" role="radiogroup" aria-label="Picks">{cards}</div> }.into_any()
    })
}

fn card(app: App, report: &Report, pick: Pick, names: String) -> AnyView {
    let (point, chosen, own) = (report.pick(pick), app.tuning.chosen, pick);
    let change = (100.0
        * (point.whole.monthly_unit_hours / report.current.whole.monthly_unit_hours.max(f64::MIN_POSITIVE)
            - 1.0))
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
            <span class="pick-name"><b>{names}</b>{(pick == Pick::Balanced).then(|| span("recommended", "Recommended"))}</span>
            <span>{span("figure", app.money(point.whole.monthly_unit_hours))}{span("muted", period)}</span>
            {span("pass", point.merit.clone())}
            {risks(app, point)}
        </label>
    }
    .into_any()
}

fn risks(app: App, point: &Point) -> AnyView {
    let risks = point.risks.iter().map(|risk| risk.words(app.tariff()));
    list(risks.chain(point.obstacle.clone()).map(|risk| span("risk", risk)))
}

fn apply(app: App, edits: Vec<Edit>) {
    app.apply(edits);
    app.tuning.discard();
}

fn change_cells(app: App, change: &Explained) -> Vec<AnyView> {
    let values = row![format!("{} → ", change.before), view! { <b>{change.after.clone()}</b> }];
    vec![change.what.clone().into_any(), values, span("muted", change.effect.words(app.tariff()))]
}

pub fn changes(app: App) -> AnyView {
    live(move || {
        let Some(point) = app.previewed() else { return nothing() };
        let title =
            format!("{} makes {}", app.tuning.chosen_name(), words::count(point.changes.len(), "change"));
        let edits = point.edits.clone();
        let keep = move || {
            let tuned = app
                .previewed()
                .and_then(|point| app.read(|design| design.edited(&point.edits, app.now).ok()));
            tuned.iter().for_each(|tuned| super::alternatives::keep(app, app.tuning.chosen_name(), tuned));
        };
        let actions = row![
            link("Keep as an alternative", keep),
            link("Discard", move || app.tuning.discard()),
            button("button primary", "Apply", move || apply(app, edits.clone()))
        ];
        let head = titles(&["Field", "Change", "With it, against without it"]);
        let rows = point.changes.iter().map(|change| change_cells(app, change)).collect();
        div("card changes", row![heading(title, actions), table("Changes", head, rows)])
    })
}

pub fn proposals(app: App) -> AnyView {
    live(move || {
        let Some(report) = app.tuning.report.get().filter(|report| !report.proposals.is_empty()) else {
            return nothing();
        };
        let lines = |proposal: &Point| {
            let (mut lines, edits): (Vec<_>, _) = (
                proposal.changes.iter().map(|change| change_cells(app, change)).collect(),
                proposal.edits.clone(),
            );
            let mut action =
                Some(row![risks(app, proposal), link("Apply this alone", move || apply(app, edits.clone()))]);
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
