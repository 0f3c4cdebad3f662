//! The traffic: a shape in the user's own terms, or a recording.

use leptos::prelude::*;

use crate::choice::Choice;
use crate::numbers::{self, typed};
use crate::time::{self, DAY, Zone, duration};
use crate::web::controls::{About, Control, Lens, field, link, nothing, row, shown_if, span, when};
use crate::web::editor::workload::{Design, live_badge};
use crate::workload::{Load, Shape, Traffic};
use crate::{limits, words};

const MEASURES: [&str; 5] =
    ["messages a second", "requests a second", "requests a minute", "jobs a minute", "users at once"];
pub fn unit(load: Lens<Load>) -> &'static str {
    load.app.document.with_untracked(|document| document.design.policy().unit())
}

pub fn rate(value: Lens<f64>, about: About, may_be_zero: bool) -> AnyView {
    let parse = move |text: &str| match typed::large_number(text)? {
        number if number > 0.0 || (may_be_zero && number == 0.0) => Ok(number),
        _ if may_be_zero => Err("It cannot be negative.".to_owned()),
        _ => Err("Type a number above 0.".to_owned()),
    };
    value.typed(about, Vec::new(), Box::new(|number| numbers::tidy(*number).to_string()), Box::new(parse))
}

pub fn sentence(design: Lens<Design>) -> AnyView {
    let (app, load) = (design.app, field!(design.load));
    let recorded = load.memo(|load| {
        load.recording.as_ref().map(|recording| (recording.name.clone(), load.span().minutes()))
    });
    let source = when(recorded, move |recorded| match recorded {
        Some((name, minutes)) => row![view! { <b>{name}</b> }, format!(", {}", words::minutes(minutes))],
        None => shaped(load, app.is_drawing),
    });
    let zone = design.map(|design| design.load.zone.clone(), |design, zone| design.set_zone(&zone));
    let back = shown_if(load.memo(|load| load.recording.is_some()), move || {
        row![
            " ",
            link("Use a shape instead", move || app.edit(|design| design.use_shape(Shape::BusinessWeek)))
        ]
    });
    row![
        source,
        ", in ",
        zone.zone("Time zone of the workload"),
        " time",
        live_badge(design.memo(|design| Some(design.traffic_provenance()))),
        back
    ]
}

/// Typing a level makes the traffic the user's own.
fn level(load: Lens<Load>, units: fn(&mut Load) -> &mut f64) -> Lens<f64> {
    let get = move |load: &Load| *units(&mut load.clone()) * load.serves();
    load.map(get, move |load, rate| {
        *units(load) = rate / load.serves();
        load.sample = None;
    })
}

fn shaped(load: Lens<Load>, drawing: RwSignal<bool>) -> AnyView {
    let shape = when(load.memo(|load| load.week.is_empty()), move |has_no_week| {
        let offered: Vec<Shape> =
            Shape::ALL.iter().copied().filter(|shape| *shape != Shape::Week || !has_no_week).collect();
        let about = (
            "Shape of the traffic",
            "How the traffic rises and falls. For a week of your own, paste a table of hours by weekdays.",
        );
        load.map(|load| load.shape, Load::use_shape).choose_among(about, &offered)
    });
    let detail = when(load.memo(|load| load.shape), move |shape| {
        drawing.set(shape == Shape::Drawn);
        let about =
            ("Draw", "Drag on the first chart to draw the traffic. The other charts still pin and zoom.");
        match shape {
            Shape::Drawn => row![
                " ",
                Control::loose(about, move || drawing.get().to_string())
                    .checkbox(Box::new(move |on| drawing.set(on)))
            ],
            Shape::Spike => row![" on ", spike(load)],
            _ => nothing(),
        }
    });
    on_cleanup(move || _ = drawing.try_set(false));
    let (base, peak) = (level(load, |load| &mut load.base), level(load, |load| &mut load.peak));
    row![
        shape,
        detail,
        " from ",
        rate(base, ("Base load", "At the quietest time."), true),
        " to ",
        rate(peak, ("Peak load", "At the busiest time."), true),
        " ",
        when(load.memo(|load| load.is_queue), move |is_queue| if is_queue {
            row![Traffic::OF_A_QUEUE]
        } else {
            measure(load)
        }),
        shown_if(load.memo(|load| load.peak < load.base), || span(
            "muted",
            " (the peak is below the base, so the shape is upside down)"
        )),
        " over ",
        length(field!(load.minutes)),
    ]
}

fn measure(load: Lens<Load>) -> AnyView {
    let in_units = format!("{}s' worth of work", unit(load));
    let options = MEASURES
        .map(|measure| (Some(measure.to_owned()), measure.to_owned()))
        .into_iter()
        .chain([(None, in_units)]);
    // Going to units and back must not change the traffic.
    let last = StoredValue::new(Traffic::sample(""));
    let set = move |load: &mut Load, measure: Option<String>| {
        load.traffic.take().into_iter().for_each(|traffic| last.set_value(traffic));
        load.traffic = measure.map(|measure| Traffic { measure, ..last.get_value() });
    };
    let measure = load.map(|load| load.traffic.as_ref().map(|traffic| traffic.measure.clone()), set);
    measure.pick(("Measure of the load", "What the two numbers count."), options.collect(), |measure| {
        measure.clone().unwrap_or_default()
    })
}

fn length(minutes: Lens<i64>) -> AnyView {
    let parse = |text: &str| {
        // A bare number would be minutes, and "7" more likely means days.
        let has_unit = text.contains(char::is_alphabetic);
        let minutes = duration::parse_typed(text).filter(|_| has_unit).map(duration::in_minutes);
        let within = minutes.filter(|minutes| (1..=limits::RUN_DAYS * DAY).contains(minutes));
        within.ok_or(format!("Type a length of up to {} days, such as 36 h or 3 weeks.", limits::RUN_DAYS))
    };
    let usual = ["1 day", "7 days", "30 days", "365 days"].map(str::to_owned).into();
    minutes.typed(
        ("Length", "How long the run lasts."),
        usual,
        Box::new(|minutes| words::minutes(*minutes)),
        Box::new(parse),
    )
}

fn spike(load: Lens<Load>) -> AnyView {
    let start = |load: &Load| time::digits_of(Zone::or_utc(&load.zone).wall(load.spike_start()));
    let parse = move |text: &str| {
        let (zone, run) = load.with(|load| (Zone::or_utc(&load.zone), load.span()));
        let typed = time::parse_day(text, time::digits_of(zone.wall(run.start)).date());
        let within = typed.filter(|start| run.contains(zone.instant(time::minute_of(*start))));
        within.ok_or(format!(
            "Type a day and a time within the run, such as {}.",
            zone.format(run.start, "%-d %b %H:%M")
        ))
    };
    let about =
        ("Start of the spike", "On the load's own clock. In a long run it comes again every 55 hours.");
    let show = |start: &chrono::NaiveDateTime| start.format("%-d %b %Y %H:%M").to_string();
    load.map(start, |load, start| load.spike = Some(start)).typed(
        about,
        Vec::new(),
        Box::new(show),
        Box::new(parse),
    )
}
