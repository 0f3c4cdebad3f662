//! Where each metric's values come from, and how they change when units are added.

use leptos::prelude::*;

use crate::choice::Choice;
use crate::numbers::typed;
use crate::web::controls::{Lens, div, each_index, field, labelled, live_text, nothing, row, span, when};
use crate::web::editor::workload::Design;
use crate::web::memo::Memo;
use crate::words;
use crate::workload::{Curve, Load, Provenance, RecordedAt, Response, Series, Shape, Watched};

pub fn sheet(design: Lens<Design>) -> AnyView {
    let load = field!(design.load);
    let timing = when(load.memo(|load| load.recording.is_some()), move |recorded| match recorded {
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
                field!(load.start).date_time(("Start of the run", "On the workload's clock."))
            ),
            labelled(
                "Noise",
                row![
                    field!(load.noise).amount_of("%", ("Noise", "How far the curve wanders, in percent.")),
                    " % of random wander, pattern number ",
                    load.map(|load| i64::from(load.seed), |load, seed| load.seed = seed as u32)
                        .count(("Seed", "The same seed gives the same noise on every machine.")),
                ]
            ),
        ],
    });
    let parse = move |text: &str| {
        let size = if text.trim().is_empty() { None } else { Some(typed::whole_number(text)?) };
        size.map_or(Ok(()), |size| design.with(|design| design.require_size(size as f64))).map(|()| size)
    };
    let show = |size: &Option<i64>| size.map(|size| size.to_string()).unwrap_or_default();
    let about = ("Size at the start", "Leave empty for the policy's own default.");
    let initial = field!(load.initial).typed(about, Vec::new(), Box::new(show), Box::new(parse));
    row![
        timing,
        labelled("Size at the start", initial),
        each_index(field!(load.series), move |series, _| line(load, series))
    ]
}

/// A number inside one variant of an enum.
macro_rules! inside {
    ($lens:ident, $variant:path, $name:ident) => {
        $lens.map(
            |whole| if let $variant { $name, .. } = whole { *$name } else { Default::default() },
            |whole, value| {
                if let $variant { $name, .. } = whole {
                    *$name = value;
                }
            },
        )
    };
}

const SOURCES: [&str; 4] =
    ["rises and falls with the load", "has its own curve", "has no data", "is recorded"];
const RESPONSES: [&str; 5] = [
    "twice the units halve it",
    "more units do not change it",
    "it is a queue that the units work off",
    "it is traffic, which shows as a percentage",
    "it is what is left, so more units raise it",
];

fn line(load: Lens<Load>, series: Lens<Series>) -> AnyView {
    // A sample that the user changes is their own. One that they go back to is a sample again.
    let series = series.map(Series::clone, |series, changed| {
        *series = Series { is_sample: changed.is_sample && !series.is_sample, ..changed }
    });
    let watched = Memo::new(move |_| {
        let all = series.app.read(|design| design.policy().watched());
        all.into_iter().find(|metric| series.with(|series| series.key.same(&metric.key)))
    });
    let name = Signal::derive(move || {
        let own = || series.with(|series| series.key.metric.clone());
        words::capitalised(&watched.get().map_or_else(own, |metric| metric.label))
    });
    let is_the_queue = |series: &Series| {
        matches!((series.curve, series.response), (Curve::Follows { .. }, Response::Backlog { .. }))
    };
    let is_the_queue = Memo::new(move |_| load.with(|load| load.is_queue) && series.with(is_the_queue));
    let sentence = when(is_the_queue, move |is_the_queue| match is_the_queue {
        true => row!["is the queue itself, and ", tolerated_depth(field!(series.response))],
        false => row![source(load, series, watched), ", and ", response(series, watched)],
    });
    let sentence = row![
        sentence,
        super::live_badge(series.memo(|series| series.is_sample.then_some(Provenance::Sample)))
    ];
    view! {
        <div class="labelled" role="group" aria-label=move || format!("{} curve", name.get())>
            {span("muted", live_text(move || name.get()))}{div("sentence", sentence)}
        </div>
    }
    .into_any()
}

/// The metric's unit, with a space before it.
fn unit(watched: Memo<Option<Watched>>) -> AnyView {
    live_text(move || {
        watched.get().map(|metric| format!(" {}", metric.unit).trim_end().to_owned()).unwrap_or_default()
    })
}

fn source(load: Lens<Load>, series: Lens<Series>, watched: Memo<Option<Watched>>) -> AnyView {
    let curve = field!(series.curve);
    let case = |series: &Series| match series.curve {
        Curve::Follows { .. } => SOURCES[0],
        Curve::Own { .. } => SOURCES[1],
        Curve::Missing => SOURCES[2],
        Curve::Recorded { .. } => SOURCES[3],
    };
    let set_case = move |series: &mut Series, case: &str| match watched.get_untracked() {
        Some(metric) if case == SOURCES[0] => {
            let memory = load.app.document.with_untracked(|document| document.design.unit_memory());
            *series = load.with(|load| Series::following(&metric, load, memory));
        }
        _ if case == SOURCES[1] => {
            series.curve = Curve::Own { shape: Shape::Steady, base: 20.0, peak: 50.0 };
            series.response = Response::Fixed { serves: None };
        }
        _ => series.curve = Curve::Missing,
    };
    let work = move || {
        load.with(|load| match load.traffic.as_ref() {
            Some(traffic) => format!(": every {} {} add ", words::number(traffic.serves), traffic.measure),
            None => ": the work of one fully busy unit adds ".to_owned(),
        })
    };
    let is_steady = |curve: &Curve| matches!(curve, Curve::Own { shape: Shape::Steady, .. });
    let fields = when(
        curve.memo(move |curve| (std::mem::discriminant(curve), is_steady(curve))),
        move |(_, is_steady)| match curve.get() {
            Curve::Follows { .. } => {
                let about =
                    ("What that load adds", "The metric's value if one unit had to carry just that much.");
                row![live_text(work), inside!(curve, Curve::Follows, per_unit).amount(about), unit(watched)]
            }
            Curve::Own { .. } => {
                let shapes = Shape::samples().map(|shape| (shape, shape.words().to_owned())).collect();
                let shape = inside!(curve, Curve::Own, shape).pick(
                    ("Shape", "The shape of this metric's curve."),
                    shapes,
                    |shape| shape.words().to_owned(),
                );
                let lowest =
                    || inside!(curve, Curve::Own, base).amount(("Lowest value", "In the metric's own unit."));
                let highest =
                    inside!(curve, Curve::Own, peak).amount(("Highest value", "In the metric's own unit."));
                row![
                    " ",
                    shape,
                    if is_steady { row![" at "] } else { row![" from ", lowest(), " to "] },
                    highest,
                    unit(watched)
                ]
            }
            _ => nothing(),
        },
    );
    row![
        series.mode(("Curve", "Where this metric's values come from."), &SOURCES[..3], case, set_case),
        fields
    ]
}

fn response(series: Lens<Series>, watched: Memo<Option<Watched>>) -> AnyView {
    let response = field!(series.response);
    let case = |response: &Response| match response {
        Response::Shared { .. } => RESPONSES[0],
        Response::Fixed { .. } => RESPONSES[1],
        Response::Backlog { .. } => RESPONSES[2],
        Response::Utilisation { .. } => RESPONSES[3],
        Response::Spare { .. } => RESPONSES[4],
    };
    let set_case = move |response: &mut Response, wanted: &str| {
        let all = [
            Response::Shared { idle: 0.0, recorded_at: RecordedAt::Size(1.0), serves: None },
            Response::Fixed { serves: None },
            Response::Backlog { drain: 100.0, tolerated: None },
            Response::Spare { whole: 100.0, recorded_at: RecordedAt::Size(1.0) },
            Response::Utilisation { serves: 100.0 },
        ];
        *response = all.into_iter().find(|other| case(other) == wanted).unwrap_or(*response);
    };
    let kind = series.memo(|series| {
        (std::mem::discriminant(&series.response), matches!(series.curve, Curve::Follows { .. }))
    });
    let fields = when(kind, move |(_, follows)| match response.get() {
        Response::Shared { recorded_at, .. } => {
            let idle = inside!(response, Response::Shared, idle)
                .amount(("Idle level", "The part that stays however many units there are."));
            let has_size = !follows && matches!(recorded_at, RecordedAt::Size(_));
            row![
                ", apart from ",
                idle,
                unit(watched),
                " that is there even when idle",
                has_size.then(|| measured_at(response))
            ]
        }
        Response::Backlog { .. } => row![
            ". Each unit takes ",
            inside!(response, Response::Backlog, drain)
                .amount(("Drain rate", "How much one unit takes off the queue each minute.")),
            " off it a minute, and ",
            tolerated_depth(response),
        ],
        Response::Spare { .. } => row![
            ". Each unit has ",
            inside!(response, Response::Spare, whole)
                .amount(("All that a unit has", "The metric's value on an idle unit.")),
            unit(watched),
            " in all"
        ],
        Response::Utilisation { .. } => row![
            ". One unit is at 100% with ",
            inside!(response, Response::Utilisation, serves)
                .amount(("Traffic that fills a unit", "In the curve's own terms."))
        ],
        Response::Fixed { .. } => nothing(),
    });
    row![
        response.mode(
            ("Effect of more units", "How the metric changes when units are added."),
            &RESPONSES,
            case,
            set_case
        ),
        fields
    ]
}

fn tolerated_depth(response: Lens<Response>) -> AnyView {
    let depth = inside!(response, Response::Backlog, tolerated);
    let depth = depth.map(
        |depth: &Option<f64>| depth.map(|depth| depth as i64),
        |depth, typed| *depth = typed.map(|typed| typed.max(0) as f64),
    );
    row![
        "more than ",
        depth.optional_integer((
            "Tolerated depth",
            "A deeper queue counts as overload. Leave it empty to judge by the wait."
        )),
        " waiting counts as overload"
    ]
}

fn measured_at(response: Lens<Response>) -> AnyView {
    let get = |response: &Response| match response {
        Response::Shared { recorded_at: RecordedAt::Size(size), .. } => *size,
        _ => 1.0,
    };
    let size = response.map(get, |response, size| {
        if let Response::Shared { recorded_at, .. } = response {
            *recorded_at = RecordedAt::Size(size);
        }
    });
    let parse = move |text: &str| match typed::number(text)? {
        size if size > 0.0 => response.app.read(|design| design.require_size(size)).map(|()| size),
        _ => Err("Type a number above 0.".to_owned()),
    };
    row![
        ". The values were measured with ",
        size.typed(
            ("Recorded at", "The capacity at which the curve has these values."),
            Vec::new(),
            Box::new(f64::to_string),
            Box::new(parse)
        ),
        " units running"
    ]
}
