//! The search for a better policy: its goal and locks, its progress, and the front that it found.

use leptos::prelude::*;

use crate::finding::{Id, Place};
use crate::numbers::typed;
use crate::tune::{Point, Report};
use crate::web::controls::{
    Control, button, cells, div, fold_drawn_late, heading, link, list, live, nothing, row, span, table,
    titles, when,
};
use crate::web::controls::{Lens, field};
use crate::web::editor::cards::lines;
use crate::web::host;
use crate::web::memo::Memo;
use crate::web::state::App;

use crate::words;

pub fn section(app: App) -> AnyView {
    let tuning = app.tuning;
    let now = move || app.outcome.get().and_then(|it| it.summary.overloaded_minutes);
    let goal = Control::loose(("Most overloaded minutes", "By default, no more than now."), move || {
        tuning.goal.get().or_else(now).map(|it| it.to_string()).unwrap_or_default()
    });
    let set_goal = move |text: &str| {
        tuning.goal.set(match typed::whole_number(text) {
            _ if text.trim().is_empty() => None,
            Ok(minutes) if minutes >= 0 => Some(minutes as usize),
            _ => return Err("Type a number of minutes, 0 or more.".to_owned()),
        });
        Ok(())
    };
    let run = when(Memo::new(move |_| tuning.progress.with(Option::is_some)), move |running| match running {
        true => row![
            view! { <progress aria-label="Runs so far" value=move || tuning.progress.get().unwrap_or(0.0)></progress> },
            button("button", "Cancel", move || tuning.reset())
        ],
        false => button("button primary", "Tune", move || tuning.start(app)),
    });
    let sentence = row![
        "Find the cheapest policy with at most ",
        goal.input(Vec::new(), set_goal),
        " overloaded minutes"
    ];
    let results = live(move || match tuning.report(app) {
        None => nothing(),
        Some(Err(cause)) => div("callout warning", row![cause]),
        Some(Ok(report)) => results(app, &report),
    });
    row![
        heading("Tune", nothing()),
        div("bar", row![div("sentence", sentence), div("actions", run)]),
        fold_drawn_late("Lock fields", locks),
        results
    ]
}

fn locks() -> AnyView {
    let design = Lens::design();
    let locks = field!(design.locks);
    let knobs = design.memo(|it| {
        it.policy().knobs().into_iter().map(|knob| (knob.owner, knob.name, knob.place)).collect::<Vec<_>>()
    });
    let owners = Memo::new(move |_| {
        knobs.with(|knobs| (0..knobs.chunk_by(|a, b| a.0 == b.0).count() as Id).collect())
    });
    let line = move |owned: Vec<(String, &'static str, Place)>| {
        let boxes = owned.iter().cloned().map(|(_, name, place)| {
            let own = place.clone();
            let set = move |all: &mut Vec<Place>, on: bool| {
                all.retain(|other| *other != place);
                all.extend(on.then(|| place.clone()));
            };
            locks
                .map(move |all| all.contains(&own), set)
                .checkbox((name, "A locked field keeps its value in every result."))
        });
        let owner = owned.first().map(|(owner, ..)| owner.clone()).unwrap_or_default();
        div("labelled wide", row![span("muted", owner), div("actions", list(boxes))])
    };
    lines(owners, move |index| {
        let owned = Memo::new(move |_| {
            knobs.with(|knobs| {
                knobs.chunk_by(|a, b| a.0 == b.0).nth(index as usize).unwrap_or_default().to_vec()
            })
        });
        Some(when(owned, line))
    })
}

fn results(app: App, report: &Report) -> AnyView {
    let chosen = app.tuning.chosen;
    let line = |first: AnyView, point: &Point| {
        let unseen = format!("{}, {}", words::money(point.unseen.cost), point.unseen.overload_text());
        [first]
            .into_iter()
            .chain(cells([
                words::money(point.whole.cost),
                point.whole.overload_text(),
                unseen,
                format!("{} min", point.worst_varied),
            ]))
            .collect::<Vec<_>>()
    };
    let choice = |index: usize| {
        let label = if index == report.recommended {
            "Recommended".to_owned()
        } else {
            format!("Option {}", index + 1)
        };
        view! { <label class="check"><input type="radio" name="tuned" prop:checked=move || chosen.get() == Some(index) on:change=move |_| chosen.set(Some(index)) />{label}</label> }.into_any()
    };
    let rows = [line(row!["Current"], &report.current)]
        .into_iter()
        .chain(report.front.iter().enumerate().map(|(index, point)| line(choice(index), point)));
    let save_picture = move || {
        let stem = app.document.with_untracked(|it| it.design.file_stem());
        host::download_drawing(&format!("{stem}-tuning.png"), ".front svg");
    };
    let method = format!(
        "{} were scored on two days in three. “Unseen” is the rest. “Varied” is the worst overload with the load an hour early or late, or a fifth smaller or larger.",
        words::count(report.runs, "run")
    );
    row![
        report.obstacle.clone().map(|why| div("callout warning", row![why])),
        div(
            "front",
            row![
                div("plot", row![scatter(report, chosen), link("Save this chart as PNG", save_picture)]),
                div(
                    "numbers",
                    table(
                        "Policies found",
                        titles(&["Policy", "Cost", "Overloaded", "Unseen", "Varied"]),
                        rows.collect()
                    )
                )
            ]
        ),
        div("hint", row![method]),
        live(move || apply_or_not(app)),
    ]
}

fn apply_or_not(app: App) -> AnyView {
    let tuned = app.tuning.previewed(app);
    let broken = tuned.map(|tuned| app.read(|design| design.locks_broken_by(&tuned))).unwrap_or_default();
    if !broken.is_empty() {
        let fields = words::all(broken);
        return div(
            "callout warning",
            row![format!(
                "This policy changes {fields}, which you have locked since the search. Tune again."
            )],
        );
    }
    let apply = move || {
        app.apply(app.tuning.edits(app).unwrap_or_default());
        app.tuning.reset();
        app.tell("Applied. Undo takes it back in one step.");
    };
    let actions = row![
        button("button primary", "Apply the chosen policy", apply),
        link("Discard", move || app.tuning.reset()),
        span("muted", "The chart and the changed fields above preview it.")
    ];
    div("actions", actions)
}

/// Cost across and overload up. The table beside it holds the same points for the keyboard.
fn scatter(report: &Report, chosen: RwSignal<Option<usize>>) -> AnyView {
    let values = |point: &Point| (point.whole.cost, point.whole.overloaded_minutes.unwrap_or(0) as f64);
    let all: Vec<(f64, f64)> = report.front.iter().chain([&report.current]).map(values).collect();
    let (cheapest, dearest) =
        crate::numbers::extremes(&all.iter().map(|it| it.0).collect::<Vec<_>>()).unwrap_or_default();
    let worst = all.iter().map(|it| it.1).fold(1.0, f64::max);
    // A square root, since the few minutes near the goal matter more than the thousands far from it.
    let place = |(cost, overload): (f64, f64)| {
        (
            50.0 + 220.0 * (cost - cheapest) / (dearest - cheapest).max(1e-9),
            170.0 - 145.0 * (overload / worst).sqrt(),
        )
    };
    let dots = report.front.iter().enumerate().map(|(index, point)| {
        let (x, y) = place(values(point));
        view! { <circle cx=x cy=y r="6" class:chosen=move || chosen.get() == Some(index) on:click=move |_| chosen.set(Some(index)) /> }
    });
    let line = report.front.iter().enumerate().map(|(index, point)| {
        let (x, y) = place(values(point));
        format!("{}{x} {y}", if index == 0 { 'M' } else { 'L' })
    });
    let (x, y) = place(values(&report.current));
    let label = |x: f64, y: f64, anchor: &'static str, text: String| view! { <text x=x y=y text-anchor=anchor>{text}</text> };
    view! {
        <svg viewBox="0 0 300 205" role="img" aria-label="Cost against overload for each policy in the table, with the current one marked">
            <path class="axes" d="M42 18V178H290" />
            {[
                label(4.0, 11.0, "start", "Overloaded minutes".to_owned()),
                label(37.0, 29.0, "end", crate::chart::scale::short(worst)),
                label(37.0, 174.0, "end", "0".to_owned()),
                label(50.0, 195.0, "middle", words::money(cheapest)),
                label(160.0, 195.0, "middle", "Cost".to_owned()),
                label(270.0, 195.0, "middle", words::money(dearest)),
                label(x, y - 11.0, "middle", "Current".to_owned()),
            ]}
            <path class="line" d={line.collect::<String>()} />
            {dots.collect_view()}
            <path class="current" d=format!("M{x} {}l7 7l-7 7l-7 -7z", y - 7.0) />
        </svg>
    }
    .into_any()
}
