//! The load above the charts, with each metric's curve and the assumptions folded behind it.

use leptos::prelude::*;

use crate::choice::Choice;
use crate::load::{Curve, Load, RecordedAt, Response, Series, Shape};
use crate::sim::{Assumption, Assumptions};
use crate::time::{DAY, HOUR, WEEK, YEAR};
use crate::web::controls::{
    About, Control, Options, div, each_index, labelled, link, list, live_text, nothing, row, span, when,
};
use crate::web::controls::{Lens, field};
use crate::web::memo::Memo;
use crate::web::state::{App, Dialog};
use crate::words;

pub fn bar(app: App, drawing: RwSignal<bool>) -> AnyView {
    let design = Lens::design();
    let (load, open) = (field!(design.load), RwSignal::new(None::<&'static str>));
    let toggle = |label: &'static str| {
        let flip = move |_| open.update(|open| *open = Some(label).filter(|_| *open != Some(label)));
        view! { <button type="button" class="link" data-place=format!("0.0.{}", label.to_lowercase()) aria-expanded=move || (open.get() == Some(label)).to_string() on:click=flip>{label}</button> }
    };
    let source =
        when(
            load.memo(|it| it.recording.as_ref().map(|it| it.name.clone())),
            move |recorded| match recorded {
                Some(name) => row![
                    "Load ",
                    view! { <b>{name}</b> },
                    " ",
                    link("Back to a sample load", move || load
                        .update(|it| it.use_sample(Shape::BusinessWeek)))
                ],
                None => sample(load, drawing),
            },
        );
    let links = row![
        link("Use my metrics", move || app.dialog.set(Some(Dialog::Metrics(None)))),
        toggle("Curves"),
        toggle("Assumptions")
    ];
    let folded = when(Memo::new(move |_| open.get()), move |open| match open {
        Some("Curves") => div("card sheet", curves(load)),
        Some(_) => div("card sheet", assumptions(app, field!(design.assumptions))),
        None => nothing(),
    });
    row![
        div("bar", row![div("sentence", row![source, " in ", axis_zone(app)]), div("actions", links)]),
        folded
    ]
}

fn sample(load: Lens<Load>, drawing: RwSignal<bool>) -> AnyView {
    let shape = load.map(|it| it.shape, Load::use_sample).choose((
        "Sample load",
        "The shape of demand. Each metric follows it unless you give it a curve of its own.",
    ));
    let lengths = [HOUR, 6 * HOUR, DAY, 2 * DAY, WEEK, 2 * WEEK, 30 * DAY, 90 * DAY, YEAR]
        .map(|minutes| (minutes, words::minutes(minutes)))
        .into();
    let pen = when(load.memo(|it| it.shape == Shape::Drawn), move |drawn| {
        drawing.set(drawn);
        let about = ("Draw", "Drag on the capacity chart to draw the units needed. Switch it off to zoom.");
        if drawn {
            row![
                " ",
                Control::loose(about, move || drawing.get().to_string())
                    .checkbox(Box::new(move |on| drawing.set(on)))
            ]
        } else {
            nothing()
        }
    });
    on_cleanup(move || _ = drawing.try_set(false));
    row![
        "Load ",
        shape,
        pen,
        " from ",
        field!(load.base).amount(("Base load", "The units needed at the quietest time.")),
        " to ",
        field!(load.peak).amount(("Peak load", "The units needed at the busiest time, at 100% CPU.")),
        " units over ",
        field!(load.minutes).pick(("Length", "How long the run lasts."), lengths, |it| words::minutes(*it)),
    ]
}

pub fn axis_zone(app: App) -> AnyView {
    let options = Signal::derive(move || {
        let mut zones = app.zones.get();
        zones.extend(Some(app.zone()).filter(|zone| !zones.contains(zone)));
        zones.iter().map(|zone| (zone.name().to_owned(), zone.city())).collect::<Options>()
    });
    let about = ("Time zone shown", "The clock that times are shown on. Add more zones on the Schedule tab.");
    Control::loose(about, move || app.zone().name().to_owned())
        .select(options, Box::new(move |name| app.chosen_zone.set(Some(name.to_owned()))))
}

fn curves(load: Lens<Load>) -> AnyView {
    let timing = when(load.memo(|it| it.recording.is_some()), move |recorded| match recorded {
        true => labelled(
            "Shift",
            row![
                field!(load.shift_weeks).integer((
                    "Weeks later",
                    "Moves the recording, so that it meets dated schedules on the same weekdays."
                )),
                " weeks later"
            ],
        ),
        false => row![
            labelled(
                "Starts",
                row![
                    field!(load.start).date_time(("Start of the run", "On the load's own clock.")),
                    " in ",
                    field!(load.zone).zone("Time zone of the load")
                ]
            ),
            labelled(
                "Noise",
                row![
                    field!(load.noise).amount(("Noise", "How far the curve wanders, in percent.")),
                    " % with seed ",
                    load.map(|it| i64::from(it.seed), |it, seed| it.seed = seed as u32)
                        .count(("Seed", "The same seed gives the same noise on every machine.")),
                ]
            ),
        ],
    });
    let initial = field!(load.initial)
        .optional_integer(("Size at the start", "Leave empty for the policy's own default."));
    row![
        timing,
        labelled("Size at the start", initial),
        each_index(field!(load.series), move |it, _| series(load, it))
    ]
}

/// A number inside one variant of an enum.
macro_rules! inside {
    ($lens:ident, $variant:path, $name:ident) => {
        $lens.map(
            |it| if let $variant { $name, .. } = it { *$name } else { Default::default() },
            |it, value| {
                if let $variant { $name, .. } = it {
                    *$name = value;
                }
            },
        )
    };
}

fn series(load: Lens<Load>, it: Lens<Series>) -> AnyView {
    const CURVES: [&str; 4] = ["follows the load", "has its own curve", "has no data", "is recorded"];
    const RESPONSES: [&str; 4] =
        ["is shared by the units", "ignores capacity", "is a backlog", "is traffic that fills the units"];
    let (app, curve, response) = (it.app, field!(it.curve), field!(it.response));
    let watched = Memo::new(move |_| {
        app.read(|design| design.policy().watched())
            .into_iter()
            .find(|metric| it.with(|it| it.key.same(&metric.key)))
    });
    let curve_case = |it: &Series| match it.curve {
        Curve::Follows { .. } => CURVES[0],
        Curve::Own { .. } => CURVES[1],
        Curve::Missing => CURVES[2],
        Curve::Recorded { .. } => CURVES[3],
    };
    let set_curve = move |it: &mut Series, case: &str| match (
        CURVES.iter().position(|other| *other == case),
        watched.get_untracked(),
    ) {
        (Some(0), Some(metric)) => *it = metric.sample_series(load.with(|it| it.peak)),
        (Some(1), _) => {
            (it.curve, it.response) = (
                Curve::Own { shape: Shape::Steady, base: 20.0, peak: 50.0 },
                Response::Fixed { serves: None },
            )
        }
        _ => it.curve = Curve::Missing,
    };
    let response_case = |it: &Response| match it {
        Response::Shared { .. } => RESPONSES[0],
        Response::Fixed { .. } => RESPONSES[1],
        Response::Backlog { .. } => RESPONSES[2],
        Response::Utilisation { .. } => RESPONSES[3],
    };
    let set_response = |it: &mut Response, case: &str| {
        let shared = Response::Shared { idle: 0.0, recorded_at: RecordedAt::Size(1.0), serves: None };
        let all = [
            shared,
            Response::Fixed { serves: None },
            Response::Backlog { drain: 100.0, tolerated: 1000.0 },
            Response::Utilisation { serves: 100.0 },
        ];
        RESPONSES.iter().zip(all).filter(|(name, _)| **name == case).for_each(|(_, response)| *it = response);
    };
    let curve_fields = when(
        curve.memo(|it| (std::mem::discriminant(it), matches!(it, Curve::Own { shape: Shape::Steady, .. }))),
        move |(_, steady)| match curve.get() {
            Curve::Follows { .. } => row![
                " at ",
                inside!(curve, Curve::Follows, per_unit)
                    .amount(("Per unit of load", "What one unit of demand adds to this metric.")),
                " per unit"
            ],
            Curve::Own { .. } => row![
                " ",
                inside!(curve, Curve::Own, shape).pick(
                    ("Shape", "The shape of this metric's curve."),
                    Shape::samples().map(|it| (it, it.words().to_owned())).collect(),
                    |it| it.words().to_owned()
                ),
                if steady {
                    row![" at "]
                } else {
                    row![
                        " from ",
                        inside!(curve, Curve::Own, base)
                            .amount(("Lowest value", "In the metric's own unit.")),
                        " to "
                    ]
                },
                inside!(curve, Curve::Own, peak).amount(("Highest value", "In the metric's own unit.")),
            ],
            _ => nothing(),
        },
    );
    let response_fields = when(
        it.memo(|it| (std::mem::discriminant(&it.response), matches!(it.curve, Curve::Follows { .. }))),
        move |(_, follows)| match response.get() {
            Response::Shared { recorded_at, .. } => {
                let get = |it: &Response| {
                    if let Response::Shared { recorded_at: RecordedAt::Size(size), .. } = it {
                        *size
                    } else {
                        1.0
                    }
                };
                let size = response.map(get, |it, size| {
                    if let Response::Shared { recorded_at, .. } = it {
                        *recorded_at = RecordedAt::Size(size)
                    }
                });
                let at_size = row![
                    ", as seen at ",
                    size.amount(("Recorded at", "The capacity at which the curve has these values.")),
                    " units"
                ];
                row![
                    " above an idle ",
                    inside!(response, Response::Shared, idle)
                        .amount(("Idle level", "The part that stays however many units there are.")),
                    if follows || matches!(recorded_at, RecordedAt::Column(_)) { nothing() } else { at_size }
                ]
            }
            Response::Backlog { .. } => row![
                " that each unit drains by ",
                inside!(response, Response::Backlog, drain)
                    .amount(("Drain rate", "How much one unit takes off the queue each minute.")),
                " a minute, overloaded above ",
                inside!(response, Response::Backlog, tolerated)
                    .amount(("Tolerated depth", "A deeper backlog counts as overload.")),
            ],
            Response::Utilisation { .. } => row![
                ", each serving ",
                inside!(response, Response::Utilisation, serves)
                    .amount(("One unit serves", "How much of the curve takes one unit to 100%."))
            ],
            Response::Fixed { .. } => nothing(),
        },
    );
    let name = Signal::derive(move || {
        words::capitalised(
            &watched.get().map_or_else(|| it.with(|it| it.key.metric.clone()), |metric| metric.label),
        )
    });
    let sentence = row![
        it.mode(("Curve", "Where this metric's values come from."), &CURVES[..3], curve_case, set_curve),
        curve_fields,
        ", and ",
        response.mode(
            ("Response to capacity", "How the metric changes when units are added."),
            &RESPONSES,
            response_case,
            set_response
        ),
        response_fields,
    ];
    view! { <div class="labelled" role="group" aria-label=move || format!("{} curve", name.get())>{span("muted", live_text(move || name.get()))}{div("sentence", sentence)}</div> }.into_any()
}

fn assumptions(app: App, all: Lens<Assumptions>) -> AnyView {
    let one = |which: &'static Assumption| {
        let about: About = (which.wire(), which.words());
        let control = all.control(about, Box::new(|it| it.get(*which)));
        let commit = move |text: &str| {
            let mut changed = all.get();
            changed.set(*which, text).map_err(|expected| format!("It must be {expected}."))?;
            all.try_set(changed)
        };
        let readings: Options =
            which.readings().into_iter().map(|(value, words)| (value.to_owned(), words.to_owned())).collect();
        let field = match readings.is_empty() || *which == Assumption::ScaleInFactor {
            true => control.input(Vec::new(), commit),
            false => control.select(Signal::stored(readings), Box::new(move |value| _ = commit(value))),
        };
        let unit = match which {
            Assumption::MetricLag | Assumption::ResizeDelay => " min",
            Assumption::OverloadedAbove => " %",
            _ => "",
        };
        div(
            "assumption",
            row![
                span("", which.words()),
                span("sentence", row![field, unit]),
                view! { <code>{which.wire()}</code> }
            ],
        )
    };
    let all_of_cloud = app.read(|design| design.policy().assumptions());
    row![
        div(
            "muted",
            row![
                "Where the vendor is silent or its sources disagree, the run makes these choices. They are saved with the design."
            ]
        ),
        list(all_of_cloud.iter().map(one))
    ]
}
