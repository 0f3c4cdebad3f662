//! The field for each type of value, and how typed text becomes that value.

use chrono::NaiveDateTime;
use leptos::prelude::*;

use super::{About, Control, Data, Lens, Options, div, each_index, link, remove_button, row};
use crate::choice::Choice;
use crate::numbers::{self, typed};
use crate::time::{self, TimeOfDay, duration};
use crate::web::memo::Memo;
use crate::words;

type Show<T> = Box<dyn Fn(&T) -> String + Send + Sync>;
type Parse<T> = Box<dyn Fn(&str) -> Result<T, String>>;

impl<T: Data> Lens<T> {
    pub fn control(self, about: About, show: Show<T>) -> Control {
        Control { about, place: self.place(), text: Signal::derive(move || self.with(&show)) }
    }

    pub fn typed(self, about: About, suggestions: Vec<String>, show: Show<T>, parse: Parse<T>) -> AnyView {
        self.control(about, show).input(suggestions, move |text| self.try_set(parse(text)?))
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
        self.control(about, Box::new(move |value| get(value).to_owned()))
            .select(Signal::stored(options), Box::new(move |case| self.update(|value| set(value, case))))
    }
}

impl<C: Choice> Lens<C> {
    pub fn choose(self, about: About) -> AnyView {
        self.choose_among(about, C::ALL)
    }

    pub fn choose_among(self, about: About, offered: &[C]) -> AnyView {
        let options = offered.iter().map(|option| (*option, option.words().to_owned())).collect();
        self.pick(about, options, |option| option.words().to_owned())
    }
}

fn parse_integer(text: &str) -> Result<i64, String> {
    Ok(typed::whole_number(text)?)
}

fn parse_change(text: &str, is_percent: bool) -> Result<i64, String> {
    match typed::whole_number(if is_percent { typed::without("%", text) } else { text }) {
        Err(typed::TypedError::OtherUnit('%')) => {
            Err("This is a number of units. For a percentage, change the kind of the rule's change first."
                .to_owned())
        }
        other => Ok(other?),
    }
}

fn not_negative<T: PartialOrd + Default>(number: T) -> Result<T, String> {
    if number < T::default() { Err("It cannot be negative.".to_owned()) } else { Ok(number) }
}

fn parse_date_time(text: &str) -> Result<NaiveDateTime, String> {
    match time::parse_iso(text) {
        // A year of two digits would be read as one in antiquity.
        Some((digits, None)) if chrono::Datelike::year(&digits) >= 1970 => Ok(digits),
        _ => Err("Type a date and time, such as 2027-11-26 09:00.".to_owned()),
    }
}

fn show_date_time(digits: &NaiveDateTime) -> String {
    digits.format("%Y-%m-%d %H:%M").to_string()
}

fn parse_duration(text: &str) -> Result<i64, String> {
    duration::parse_typed(text).ok_or("Type a duration, such as 10 min or 2 h.".to_owned())
}

/// Alibaba's console counts these in seconds, and the page in minutes, so a large bare number could be either.
fn parse_console_duration(text: &str) -> Result<i64, String> {
    match text.trim().parse::<u32>() {
        Ok(number @ 60..) => Err(format!("Type {number} s or {number} min.")),
        _ => parse_duration(text),
    }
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
    /// Its `unit` may be typed with it. Any other is refused.
    pub fn number(self, about: About, unit: Memo<&'static str>) -> AnyView {
        let parse = move |text: &str| Ok(typed::number(typed::without(unit.get(), text))?);
        self.typed(about, Vec::new(), Box::new(f64::to_string), Box::new(parse))
    }

    /// A number that cannot be negative.
    pub fn amount(self, about: About) -> AnyView {
        self.amount_of("", about)
    }

    pub fn amount_of(self, unit: &'static str, about: About) -> AnyView {
        let show = |amount: &f64| numbers::tidy(*amount).to_string();
        self.typed(
            about,
            Vec::new(),
            Box::new(show),
            Box::new(move |text| not_negative(typed::number(typed::without(unit, text))?)),
        )
    }
}

impl Lens<i64> {
    pub fn integer(self, about: About) -> AnyView {
        self.typed(about, Vec::new(), Box::new(i64::to_string), Box::new(parse_integer))
    }

    /// A whole number that cannot be negative.
    pub fn count(self, about: About) -> AnyView {
        self.typed(
            about,
            Vec::new(),
            Box::new(i64::to_string),
            Box::new(|text| not_negative(parse_integer(text)?)),
        )
    }

    /// A count, or a percentage while `is_percent` holds.
    pub fn change(self, about: About, is_percent: Memo<bool>) -> AnyView {
        self.typed(
            about,
            Vec::new(),
            Box::new(i64::to_string),
            Box::new(move |text| parse_change(text, is_percent.get())),
        )
    }

    /// The size of a change, whose sign stays as it is.
    pub fn magnitude(self, about: About, is_percent: bool) -> AnyView {
        let parse = move |text: &str| match (not_negative(parse_change(text, is_percent)?)?, self.get() < 0) {
            // Zero has no sign, so the next number typed would add.
            (0, true) => Err("Type 1 or more.".to_owned()),
            (size, removes) => Ok(if removes { -size } else { size }),
        };
        self.typed(about, Vec::new(), Box::new(|change: &i64| change.abs().to_string()), Box::new(parse))
    }

    /// Held in seconds.
    pub fn duration(self, about: About) -> AnyView {
        let parse =
            if self.app.document.with_untracked(|document| document.design.policy().alibaba().is_some()) {
                parse_console_duration
            } else {
                parse_duration
            };
        self.typed(about, Vec::new(), Box::new(|seconds| words::duration(*seconds)), Box::new(parse))
    }
}

impl Lens<Option<i64>> {
    pub fn optional_integer(self, about: About) -> AnyView {
        self.typed(
            about,
            Vec::new(),
            Box::new(|optional| optional.map(|number| number.to_string()).unwrap_or_default()),
            Box::new(|text| or_empty(text, parse_integer)),
        )
    }

    pub fn optional_duration(self, about: About) -> AnyView {
        self.typed(
            about,
            Vec::new(),
            Box::new(|seconds| seconds.map(words::duration).unwrap_or_default()),
            Box::new(|text| or_empty(text, parse_console_duration)),
        )
    }
}

impl Lens<bool> {
    /// A list of two.
    pub fn either(self, about: About, no: &str, yes: &str) -> AnyView {
        self.pick(about, vec![(false, no.to_owned()), (true, yes.to_owned())], bool::to_string)
    }

    pub fn checkbox(self, about: About) -> AnyView {
        self.control(about, Box::new(bool::to_string)).checkbox(Box::new(move |on| self.set(on)))
    }
}

impl Lens<TimeOfDay> {
    pub fn time(self, about: About) -> AnyView {
        self.typed(about, Vec::new(), Box::new(TimeOfDay::to_string), Box::new(TimeOfDay::parse))
    }
}

impl Lens<NaiveDateTime> {
    pub fn date_time(self, about: About) -> AnyView {
        self.typed(about, Vec::new(), Box::new(show_date_time), Box::new(parse_date_time))
    }
}

impl Lens<Option<NaiveDateTime>> {
    pub fn optional_date_time(self, about: About) -> AnyView {
        let show = |digits: &Option<NaiveDateTime>| digits.as_ref().map(show_date_time).unwrap_or_default();
        self.typed(about, Vec::new(), Box::new(show), Box::new(|text| or_empty(text, parse_date_time)))
    }
}

impl Lens<Vec<(String, String)>> {
    /// Keys with values, such as tags and dimensions.
    pub fn pairs(self, add: &'static str, help: &'static str) -> AnyView {
        let pair = move |pair: Lens<(String, String)>, index| {
            let (key, value) = (
                pair.map(|pair| pair.0.clone(), |pair, key| pair.0 = key),
                pair.map(|pair| pair.1.clone(), |pair, value| pair.1 = value),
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
