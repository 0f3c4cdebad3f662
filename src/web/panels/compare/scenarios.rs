//! One table of the policy, the picks and the alternatives in every scenario, and the fields of the selected scenario.

use std::sync::Arc;

use leptos::prelude::*;

use crate::assess::Verdict;
use crate::choice::Choice;
use crate::design::{Design, Scenario};
use crate::finding::Id;
use crate::search::Point;
use crate::sim::Summary;
use crate::time::HOUR;
use crate::web::controls::{
    Lens, button, div, field, link, list, live, menu, nothing, row, shown_if, span, when,
};
use crate::web::editor::mark_of;
use crate::web::editor::workload::events;
use crate::web::memo::Memo;
use crate::web::state::App;
use crate::web::worker::Remote;
use crate::worker::jobs::Compare;
use crate::workload::Change;
use crate::{limits, words};

/// One policy's results. They are empty while they are worked out.
#[derive(Default)]
struct Column {
    title: String,
    is_chosen: bool,
    whole: Option<Summary>,
    unseen: Option<Summary>,
    scenarios: Vec<Summary>,
    verdict: Option<Verdict>,
}

impl Column {
    fn of(title: &str, point: &Point, is_chosen: bool) -> Self {
        let Point { whole, unseen, scenarios, verdicts, .. } = point.clone();
        let verdict = Some(Verdict::of(&verdicts, &[]));
        Self {
            title: title.to_owned(),
            is_chosen,
            whole: Some(whole),
            unseen: Some(unseen),
            scenarios,
            verdict,
        }
    }
}

pub fn section(app: App, selected: RwSignal<Option<Id>>) -> AnyView {
    let scenarios = Memo::new(move |_| app.read(Design::scenarios));
    let compared = Memo::new(move |_| {
        app.read(|design| (!design.alternatives.is_empty()).then(|| design.with_alternatives_judged()))
    });
    let others = Remote::new(
        200,
        move || Some(Compare { document: compared.get()?.into(), now: app.now }),
        |_, figures| Arc::new(figures),
    );
    let trials = app.results.trials;
    let columns = move || {
        let tried = trials.fresh().and_then(Result::ok);
        let mut columns = vec![Column {
            title: "Now".to_owned(),
            whole: app.results.run.outcome().map(|outcome| outcome.summary.clone()),
            scenarios: tried
                .iter()
                .flat_map(|answer| &answer.0.scenarios)
                .map(|tried| tried.summary.clone())
                .collect(),
            verdict: Some(app.assessment.get().verdict),
            ..Column::default()
        }];
        if let Some(report) = app.tuning.report.get() {
            columns[0].unseen = Some(report.current.unseen.clone());
            let changing =
                report.distinct_picks().into_iter().filter(|(pick, _)| !report.pick(*pick).edits.is_empty());
            columns.extend(
                changing.map(|(pick, names)| {
                    Column::of(&names, report.pick(pick), app.tuning.chosen.get() == pick)
                }),
            );
        }
        let figures = others.fresh().and_then(Result::ok).unwrap_or_default();
        for (index, other) in app.read(|design| design.alternatives.clone()).iter().enumerate() {
            let (verdict, summaries) = figures.get(index).cloned().and_then(Result::ok).unzip();
            let mut summaries = summaries.unwrap_or_default().into_iter();
            let whole = summaries.next();
            columns.push(Column {
                title: other.name.clone(),
                whole,
                scenarios: summaries.collect(),
                verdict,
                ..Column::default()
            });
        }
        columns
    };
    let failure = live(move || {
        let of_others = others
            .fresh()
            .map(|all| all.and_then(|all| all.iter().try_for_each(|own| own.clone().map(drop))));
        let causes = [
            trials.fresh().and_then(Result::err),
            of_others.and_then(Result::err).map(|cause| format!("An alternative cannot run. {cause}")),
        ];
        list(causes.into_iter().flatten().map(|cause| div("callout warning", row![cause])))
    });
    let is_working = move || trials.is_working() || others.is_working();
    let table = live(move || table(app, &columns(), &scenarios.get(), selected));
    row![
        view! { <div class="numbers scenarios scroll" class:outdated=is_working tabindex="0" role="group" aria-label="Scenarios">{table}</div> },
        failure,
        when(
            Memo::new(move |_| selected
                .get()
                .filter(|id| scenarios.with(|all| all.iter().any(|scenario| scenario.id == *id)))),
            move |id| { id.map_or_else(nothing, |id| editor(app, id)) }
        ),
        shown_if(Memo::new(move |_| scenarios.with(Vec::len) < limits::SCENARIOS), move || adder(
            app, selected
        )),
    ]
}

fn table(app: App, columns: &[Column], scenarios: &[Scenario], selected: RwSignal<Option<Id>>) -> AnyView {
    let cells = |content: &dyn Fn(&Column) -> AnyView| {
        columns
            .iter()
            .map(|column| view! { <td class:chosen=column.is_chosen>{content(column)}</td> })
            .collect_view()
    };
    let overloads =
        |of: &dyn Fn(&Column) -> Option<&Summary>| cells(&|column| overload(of(column), of(&columns[0])));
    let line = |id: Option<Id>, title: String, of: &dyn Fn(&Column) -> Option<&Summary>| {
        let is_selected = move || selected.get() == id;
        view! {
            <tr class="choosable" class:selected=is_selected on:click=move |_| selected.set(id)>
                <th scope="row"><button type="button" aria-pressed=move || is_selected().to_string()>{title}</button></th>
                {overloads(of)}
            </tr>
        }
    };
    let length = words::minutes(app.read(|design| design.load.span().minutes()));
    let head = columns
        .iter()
        .map(|column| view! { <th scope="col" class:chosen=column.is_chosen>{column.title.clone()}</th> })
        .collect_view();
    let unseen = columns[0].unseen.is_some().then(|| {
        view! { <tr><th scope="row">"Its days that the search never saw"</th>{overloads(&|column| column.unseen.as_ref())}</tr> }
    });
    let others = scenarios.iter().enumerate().map(|(index, scenario)| {
        line(Some(scenario.id), scenario.title(), &|column| column.scenarios.get(index))
    });
    let costs =
        cells(&|column| column.whole.as_ref().map(|whole| app.money(whole.monthly_unit_hours)).into_any());
    let actions =
        cells(&|column| column.whole.as_ref().map(|whole| words::number(whole.activities as f64)).into_any());
    let verdicts = app.read(|design| !design.expectations.is_empty()).then(|| {
        let marks = cells(&|column| {
            column.verdict.map(|own| span(own.wire(), format!("{} {}", mark_of(own), own.words()))).into_any()
        });
        view! { <tr><th scope="row" class="muted">"What must hold"</th>{marks}</tr> }
    });
    view! {
        <table>
            <thead><tr><th scope="col">{format!("Overloaded minutes in {length}")}</th>{head}</tr></thead>
            <tbody>
                {line(None, if app.assessment.get().rests_on_sample() { "The sample" } else { "Your load" }.to_owned(), &|column| column.whole.as_ref())}{unseen}{others.collect_view()}
                <tr><th scope="row" class="muted">"Cost a month, on your load"</th>{costs}</tr>
                <tr><th scope="row" class="muted">"Scale actions, on your load"</th>{actions}</tr>
                {verdicts}
            </tbody>
        </table>
    }
    .into_any()
}

/// Its overloaded minutes, marked if they are fewer or more than those of `now`.
pub fn overload(own: Option<&Summary>, now: Option<&Summary>) -> AnyView {
    let Some(own) = own else { return nothing() };
    let Some(minutes) = own.overloaded_minutes else { return span("muted", "unknown") };
    let text = format!("{}{}", if own.pinned_minutes > 0 { "≥ " } else { "" }, words::number(minutes as f64));
    let text = own.wait_text().map_or(text.clone(), |wait| format!("{text} (waits {wait})"));
    match now.and_then(|now| now.overloaded_minutes) {
        Some(now) if minutes < now => span("pass", format!("▼ {text}")),
        Some(now) if minutes > now => span("fail", format!("▲ {text}")),
        _ => text.into_any(),
    }
}

fn adder(app: App, selected: RwSignal<Option<Id>>) -> AnyView {
    let add = move |change: Change| app.edit(|design| selected.set(Some(design.add_scenario(change))));
    let kinds = row![
        button("", "Growth", move || add(Change::Grown { percent: 50.0 })),
        button("", "A burst at a busy time", move || add(Change::Burst { factor: 3.0, minutes: HOUR / 2 })),
        button("", "Earlier or later", move || add(Change::Shifted { minutes: -2 * HOUR })),
        button("", "A dated event", move || add(Change::Event(events::first_event(app)))),
    ];
    div("adder", menu("link", "+ Add scenario", kinds))
}

fn editor(app: App, id: Id) -> AnyView {
    let Some(first) = app.read(|design| design.scenario(id)) else { return nothing() };
    let design = Lens::design();
    let scenario =
        design.map(move |design| design.scenario(id).unwrap_or(first.clone()), Design::set_scenario);
    let name = field!(scenario.name)
        .text(("Scenario name", "Leave it empty to name the scenario after its change."));
    let remove = shown_if(design.memo(|design| design.scenarios().len() > 1), move || {
        link("Remove scenario", move || app.edit(|design| design.remove_scenario(id)))
    });
    div(
        "card sheet bar",
        row![div("sentence", row![change(field!(scenario.change)), ". Name: ", name]), remove],
    )
}

/// A lens on one number of a change.
macro_rules! number {
    ($lens:ident, $variant:ident . $name:ident) => {
        $lens.map(
            |change| if let Change::$variant { $name, .. } = change { *$name } else { Default::default() },
            |change, value| {
                if let Change::$variant { $name, .. } = change {
                    *$name = value;
                }
            },
        )
    };
}

fn change(change: Lens<Change>) -> AnyView {
    let length = |minutes: Lens<i64>| {
        let about = ("Length of the change", "Such as 30 min or 2 h.");
        minutes.typed(
            about,
            Vec::new(),
            Box::new(|minutes| words::minutes(*minutes)),
            Box::new(events::parse_length),
        )
    };
    match change.get() {
        Change::Grown { .. } => row![
            "The load has grown by ",
            events::percent(number!(change, Grown.percent), ("Growth", "Of every minute.")),
            " %"
        ],
        Change::Burst { .. } => row![
            "The load is ",
            events::factor(number!(change, Burst.factor)),
            " for ",
            length(number!(change, Burst.minutes)),
            " at a usual busy time"
        ],
        Change::Shifted { .. } => {
            let minutes = number!(change, Shifted.minutes);
            let amount = minutes.map(
                |minutes| minutes.abs(),
                |minutes, amount| *minutes = if *minutes < 0 { -amount } else { amount },
            );
            let is_late = minutes.map(
                |minutes| *minutes > 0,
                |minutes, is_late| *minutes = if is_late { minutes.abs() } else { -minutes.abs() },
            );
            row![
                "The load comes ",
                length(amount),
                " ",
                is_late.either(("Early or late", "Against the schedules."), "early", "late")
            ]
        }
        Change::Event(first) => {
            let event = change.map(
                move |change| if let Change::Event(event) = change { *event } else { first },
                |change, event| *change = Change::Event(event),
            );
            row!["On ", events::fields(event)]
        }
    }
}
