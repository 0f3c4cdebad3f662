//! A load's growth and its dated events.

use leptos::prelude::*;

use crate::limits;
use crate::numbers::typed::{self, TypedError};
use crate::time::{self, DAY, duration};
use crate::web::controls::{About, Lens, div, each_index, field, link, remove_button, row, shown_if};
use crate::web::memo::Memo;
use crate::web::state::App;
use crate::workload::{Event, Load};

pub fn lines(load: Lens<Load>) -> AnyView {
    let (app, events) = (load.app, field!(load.events));
    let about = (
        "Growth a year",
        "Compounds from the start of the load. It shows in a long run, and in a dated scenario.",
    );
    let line = move |event: Lens<Event>, index| {
        div("sentence", row!["On ", fields(event), remove_button("this event", move || events.remove(index))])
    };
    // It stays in view once it has been, so that typing 0 does not take the field away.
    let wants_growth = RwSignal::new(false);
    let has_growth = Memo::new(move |was: Option<&bool>| {
        was == Some(&true) || wants_growth.get() || load.with(|load| load.growth != 0.0)
    });
    let add_growth = shown_if(Memo::new(move |_| !has_growth.get()), move || {
        link("+ Growth", move || wants_growth.set(true))
    });
    row![
        shown_if(has_growth, move || div(
            "sentence",
            row!["Growing ", percent(field!(load.growth), about), " % a year"]
        )),
        each_index(events, line),
        div(
            "actions",
            row![link("+ Event", move || events.update(|events| events.push(first_event(app)))), add_growth]
        ),
    ]
}

/// The first day of the run, on the load's clock.
fn first_day(app: App) -> chrono::NaiveDate {
    app.document.with_untracked(|document| {
        let load = &document.design.load;
        time::digits_of(load.clock().wall(load.span().start)).date()
    })
}

pub fn first_event(app: App) -> Event {
    Event { start: first_day(app).into(), minutes: DAY, factor: 2.0 }
}

fn within(
    value: Lens<f64>,
    about: About,
    range: std::ops::RangeInclusive<f64>,
    read: fn(&str) -> Result<f64, TypedError>,
) -> AnyView {
    let parse = move |text: &str| {
        let number = read(text)?;
        if range.contains(&number) {
            Ok(number)
        } else {
            Err(format!("Type a number from {} to {}.", range.start(), range.end()))
        }
    };
    value.typed(about, Vec::new(), Box::new(f64::to_string), Box::new(parse))
}

pub fn percent(value: Lens<f64>, about: About) -> AnyView {
    within(value, about, limits::GROWTH, typed::percent)
}

pub fn factor(value: Lens<f64>) -> AnyView {
    row![
        "×",
        within(value, ("Factor", "How many times as large the load is then."), limits::FACTOR, typed::factor)
    ]
}

pub fn parse_length(text: &str) -> Result<i64, String> {
    let minutes = if text.trim().eq_ignore_ascii_case("all day") {
        Some(DAY)
    } else {
        duration::parse_typed(text).map(duration::in_minutes)
    };
    minutes
        .filter(|minutes| (1..=limits::RUN_DAYS * DAY).contains(minutes))
        .ok_or("Type a length, such as 90 min or 3 days.".to_owned())
}

pub fn fields(event: Lens<Event>) -> AnyView {
    let parse_start = move |text: &str| {
        time::parse_day(text, first_day(event.app))
            .ok_or("Type a day, such as 26 Nov or 26 Nov 2027 09:00.".to_owned())
    };
    let about = ("Start of the event", "A day, and a time if it is not midnight, on the load's own clock.");
    let start = field!(event.start).typed(
        about,
        Vec::new(),
        Box::new(|start| time::day_text(*start)),
        Box::new(parse_start),
    );
    let length = event.control(
        ("Length of the event", "Such as all day, 90 min or 3 days."),
        Box::new(Event::length_words),
    );
    let set_length = move |text: &str| event.try_set(Event { minutes: parse_length(text)?, ..event.get() });
    row![start, ", ", length.input(Vec::new(), set_length), ", ", factor(field!(event.factor))]
}
