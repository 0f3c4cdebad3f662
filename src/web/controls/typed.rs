//! The field for each type of value, and how typed text becomes that value.

use leptos::prelude::*;

use super::{About, Control, Options, div, each_index, link, remove_button, row};
use crate::choice::Choice;
use crate::time::{self, Days, TimeOfDay, duration};
use crate::web::lens::{Lens, Value};
use crate::web::state::place_key;
use crate::{limits, words};

type Show<T> = Box<dyn Fn(&T) -> String + Send + Sync>;
type Parse<T> = Box<dyn Fn(&str) -> Result<T, String>>;

impl<T: Value> Lens<T> {
    pub fn control(self, about: About, show: Show<T>) -> Control {
        Control { about, place: self.place(), text: Signal::derive(move || self.with(&show)) }
    }

    pub fn typed(self, about: About, suggestions: Vec<String>, show: Show<T>, parse: Parse<T>) -> AnyView {
        let commit = move |text: &str, gesture| {
            parse(text).map(|value| self.update_in(Some(gesture), &mut |it| *it = value.clone()))
        };
        self.control(about, show).input(suggestions, Box::new(commit))
    }

    /// One of some values, each with its words.
    pub fn pick(self, about: About, options: Vec<(T, String)>, otherwise: fn(&T) -> String) -> AnyView {
        let listed = options.iter().map(|(_, words)| (words.clone(), words.clone())).collect::<Options>();
        let known = options.clone();
        let show = move |value: &T| {
            known
                .iter()
                .find(|(other, _)| other == value)
                .map_or_else(|| otherwise(value), |(_, words)| words.clone())
        };
        let commit = move |words: &str| {
            options
                .iter()
                .filter(|(_, other)| other == words)
                .take(1)
                .for_each(|(value, _)| self.set(value.clone()))
        };
        self.control(about, Box::new(show)).select(Signal::stored(listed), Box::new(commit))
    }

    /// One of a few cases, named by words that `get` and `set` translate.
    pub fn mode(
        self,
        about: About,
        cases: &[&'static str],
        get: fn(&T) -> &'static str,
        set: impl Fn(&mut T, &str) + 'static,
    ) -> AnyView {
        let options = cases.iter().map(|case| ((*case).to_owned(), (*case).to_owned())).collect::<Options>();
        self.control(about, Box::new(move |it| get(it).to_owned()))
            .select(Signal::stored(options), Box::new(move |case| self.update(|it| set(it, case))))
    }
}

impl<C: Choice> Lens<C> {
    pub fn choose(self, about: About) -> AnyView {
        self.pick(about, C::ALL.iter().map(|option| (*option, option.words().to_owned())).collect(), |it| {
            it.words().to_owned()
        })
    }
}

/// A number as people type it, with a decimal comma or a percent sign.
pub fn parse_number(text: &str) -> Result<f64, String> {
    let digits = text.replace('−', "-").replace(['%', ' ', '$'], "");
    if digits.split_once(',').is_some_and(|(whole, rest)| rest.len() == 3 && whole != "0") {
        return Err("Type it without a thousands separator, and with a point for decimals.".to_owned());
    }
    digits
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|number: &f64| number.abs() <= limits::NUMBER)
        .ok_or("Type a number.".to_owned())
}

fn parse_integer(text: &str) -> Result<i64, String> {
    parse_number(text)
        .ok()
        .filter(|number| number.fract() == 0.0)
        .map(|number| number as i64)
        .ok_or("Type a whole number.".to_owned())
}

fn parse_duration(text: &str) -> Result<i64, String> {
    duration::parse_typed(text).ok_or("Type a duration, such as 10 min or 2 h.".to_owned())
}

fn or_empty<T>(text: &str, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>, String> {
    if text.trim().is_empty() { Ok(None) } else { parse(text).map(Some) }
}

impl Lens<String> {
    pub fn text(self, about: About) -> AnyView {
        self.suggesting(about, Vec::new())
    }

    pub fn suggesting(self, about: About, suggestions: Vec<String>) -> AnyView {
        self.typed(about, suggestions, Box::new(String::clone), Box::new(|text| Ok(text.to_owned())))
    }
}

impl Lens<f64> {
    pub fn number(self, about: About) -> AnyView {
        self.typed(about, Vec::new(), Box::new(|it| words::tidy(*it).to_string()), Box::new(parse_number))
    }
}

impl Lens<i64> {
    pub fn integer(self, about: About) -> AnyView {
        self.typed(about, Vec::new(), Box::new(i64::to_string), Box::new(parse_integer))
    }

    /// Held in seconds.
    pub fn duration(self, about: About) -> AnyView {
        self.typed(about, Vec::new(), Box::new(|it| words::duration(*it)), Box::new(parse_duration))
    }
}

impl Lens<Option<i64>> {
    pub fn optional_integer(self, about: About) -> AnyView {
        self.typed(
            about,
            Vec::new(),
            Box::new(|it| it.map(|it| it.to_string()).unwrap_or_default()),
            Box::new(|text| or_empty(text, parse_integer)),
        )
    }

    pub fn optional_duration(self, about: About) -> AnyView {
        self.typed(
            about,
            Vec::new(),
            Box::new(|it| it.map(words::duration).unwrap_or_default()),
            Box::new(|text| or_empty(text, parse_duration)),
        )
    }
}

impl Lens<bool> {
    pub fn checkbox(self, about: About) -> AnyView {
        self.control(about, Box::new(bool::to_string)).checkbox(Box::new(move |on| self.set(on)))
    }
}

impl Lens<TimeOfDay> {
    pub fn time(self, about: About) -> AnyView {
        self.typed(about, Vec::new(), Box::new(TimeOfDay::to_string), Box::new(TimeOfDay::parse))
    }
}

impl Lens<chrono::NaiveDateTime> {
    pub fn date_time(self, about: About) -> AnyView {
        let parse = |text: &str| {
            time::parse_iso(text)
                .filter(|(_, offset)| offset.is_none())
                .map(|(digits, _)| digits)
                .ok_or("Type a date and time, such as 2027-11-26 09:00.".to_owned())
        };
        self.typed(about, Vec::new(), Box::new(|it| it.format("%Y-%m-%d %H:%M").to_string()), Box::new(parse))
    }
}

impl Lens<Days> {
    pub fn days(self) -> AnyView {
        let day = |day: i64| {
            let name = Days::NAMES[day as usize];
            view! {
                <button type="button" aria-label=name title="Starts on this day" data-place=place_key(&self.place())
                    aria-pressed=move || self.get().has(day).to_string() on:click=move |_| self.update(|days| *days = days.toggled(day))>{&name[..2]}</button>
            }
        };
        view! { <div class="days" role="group" aria-label="Days">{(0..7).map(day).collect_view()}</div> }
            .into_any()
    }
}

impl Lens<Vec<(String, String)>> {
    /// Keys with values, such as tags and dimensions.
    pub fn pairs(self, add: &'static str, help: &'static str) -> AnyView {
        let pair = move |pair: Lens<(String, String)>, index| {
            let (key, value) = (
                pair.map(|it| it.0.clone(), |it, key| it.0 = key),
                pair.map(|it| it.1.clone(), |it, value| it.1 = value),
            );
            div(
                "sentence",
                row![
                    key.text(("Key", help)),
                    " = ",
                    value.text(("Value", help)),
                    remove_button("this pair", move || self.remove(index))
                ],
            )
        };
        row![each_index(self, pair), link(add, move || self.update(|pairs| pairs.push(Default::default())))]
    }
}
