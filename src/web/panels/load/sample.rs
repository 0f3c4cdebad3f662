//! A sample load, in the user's own terms: how much traffic, and how much of it one unit serves.

use leptos::prelude::*;

use crate::choice::Choice;
use crate::load::{Load, Shape, Traffic};
use crate::numbers::{self, typed};
use crate::time::{self, DAY, Zone, duration};
use crate::web::controls::{About, Control, Lens, div, field, link, nothing, row, shown_if, span, when};
use crate::web::memo::Memo;
use crate::{limits, words};

const MEASURES: [&str; 5] =
    ["messages a second", "requests a second", "requests a minute", "jobs a minute", "users at once"];
/// What one unit serves until the user says otherwise.
const FIRST_SERVES: f64 = 1000.0;

fn serves(load: &Load) -> f64 {
    load.traffic.as_ref().map_or(1.0, |traffic| traffic.serves)
}

fn unit(load: Lens<Load>) -> &'static str {
    load.app.document.with_untracked(|document| document.design.policy().unit())
}

fn rate(value: Lens<f64>, about: About, may_be_zero: bool) -> AnyView {
    let parse = move |text: &str| match typed::large_number(text)? {
        number if number > 0.0 || (may_be_zero && number == 0.0) => Ok(number),
        _ if may_be_zero => Err("It cannot be negative.".to_owned()),
        _ => Err("Type a number above 0.".to_owned()),
    };
    value.typed(about, Vec::new(), Box::new(|number| numbers::tidy(*number).to_string()), Box::new(parse))
}

pub fn sentence(load: Lens<Load>, drawing: RwSignal<bool>) -> AnyView {
    let shape = when(load.memo(|load| load.week.is_empty()), move |has_no_week| {
        let offered: Vec<Shape> =
            Shape::ALL.iter().copied().filter(|shape| *shape != Shape::Week || !has_no_week).collect();
        let about = (
            "Sample load",
            "The shape of demand. For a week of your own, paste a table of hours by weekdays.",
        );
        load.map(|load| load.shape, Load::use_sample).choose_among(about, &offered)
    });
    let detail = when(load.memo(|load| load.shape), move |shape| {
        drawing.set(shape == Shape::Drawn);
        let about = (
            "Draw",
            "Drag on the lowest chart to draw the units needed. The other charts still pin and zoom.",
        );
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
    let base = load.map(|load| load.base * serves(load), |load, rate| load.base = rate / serves(load));
    let peak = load.map(|load| load.peak * serves(load), |load, rate| load.peak = rate / serves(load));
    row![
        shape,
        detail,
        " from ",
        rate(base, ("Base load", "At the quietest time."), true),
        " to ",
        rate(peak, ("Peak load", "At the busiest time."), true),
        " ",
        measure(load),
        shown_if(load.memo(|load| load.peak < load.base), || span(
            "muted",
            " (the peak is below the base, so the shape is upside down)"
        )),
        " over ",
        length(field!(load.minutes)),
    ]
}

fn measure(load: Lens<Load>) -> AnyView {
    let in_units = format!("fully busy {}s", unit(load));
    let options = MEASURES
        .map(|measure| (Some(measure.to_owned()), measure.to_owned()))
        .into_iter()
        .chain([(None, in_units)]);
    // Going to units and back must not change the traffic.
    let last_serves = StoredValue::new(FIRST_SERVES);
    let set = move |load: &mut Load, measure: Option<String>| {
        let serves = load.traffic.as_ref().map_or(last_serves.get_value(), |traffic| traffic.serves);
        last_serves.set_value(serves);
        load.traffic = measure.map(|measure| Traffic { measure, serves });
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

/// What one unit serves, if the load is given as traffic.
pub fn capacity(load: Lens<Load>) -> AnyView {
    shown_if(load.memo(|load| load.traffic.is_some() && load.recording.is_none()), move || {
        let is_measuring = RwSignal::new(false);
        let about = ("One unit serves", "The traffic that takes one unit to 100% CPU.");
        row![
            format!("One {} serves ", unit(load)),
            rate(load.map(serves, Load::set_serves), about, false),
            " ",
            link("Work it out", move || is_measuring.update(|is_open| *is_open = !*is_open)),
            shown_if(Memo::new(move |_| is_measuring.get()), move || measurement(load, is_measuring)),
        ]
    })
}

fn measurement(load: Lens<Load>, is_open: RwSignal<bool>) -> AnyView {
    let (traffic, units, percent) = (Lens::local(3000.0), Lens::local(4.0), Lens::local(40.0));
    let worked_out = move || numbers::tidy(traffic.get() / (units.get() * percent.get() / 100.0));
    let first_serial = crate::web::controls::serial();
    let is_usable = move || percent.get() < 99.5 && !load.app.editing.has_untaken_text_after(first_serial);
    let take = move |_| {
        load.update(|load| load.set_serves(worked_out()));
        is_open.set(false);
    };
    let result = move || match percent.get() < 99.5 {
        true => format!("Use {}", words::number(worked_out())),
        false => "At 100% it does not show".to_owned(),
    };
    div(
        "sentence",
        row![
            "At ",
            rate(traffic, ("Measured traffic", "In the same terms as the load."), false),
            ", ",
            rate(units, ("Measured size", "How many were running then."), false),
            format!(" {}s ran at ", unit(load)),
            rate(percent, ("Measured CPU", "Their average CPU then."), false),
            " % CPU ",
            view! { <button type="button" class="button" disabled=move || !is_usable() on:click=take>{result}</button> },
        ],
    )
}
