//! The fields of a window that repeats weekly: its days, and from one time to another.

use leptos::prelude::*;

use super::{Lens, field, nothing, row, span, when};
use crate::time::{Days, TimeOfDay, Weekly};
use crate::web::memo::Memo;
use crate::web::state::place_key;

pub struct WindowFields {
    pub window: Memo<Weekly>,
    pub days: Lens<Days>,
    pub start: Lens<TimeOfDay>,
    pub end: Lens<Option<TimeOfDay>>,
    pub needs_end: bool,
}

impl WindowFields {
    pub fn view(self) -> AnyView {
        let Self { window, days, start, end, needs_end } = self;
        let parse = move |text: &str| {
            if text.trim().is_empty() && !needs_end { Ok(None) } else { TimeOfDay::parse(text).map(Some) }
        };
        let help = if needs_end {
            "An end before the start falls on the next day."
        } else {
            "An end before the start falls on the next day. With none, it lasts until the next condition starts."
        };
        let days_later =
            Memo::new(move |_| window.get().end().map(|(end, days)| days - i64::from(end.minutes() == 0)));
        let later = when(days_later, |days| match days {
            None => span("muted", " (until the next one starts)"),
            Some(0) => nothing(),
            Some(1) => span("muted", " next day"),
            Some(days) => span("muted", format!(" {days} days later")),
        });
        let show = |end: &Option<TimeOfDay>| end.map(|end| end.to_string()).unwrap_or_default();
        row![
            days.days(),
            "from ",
            start.time(("Start time", "On the clock of the time zone.")),
            " to ",
            end.typed(("End time", help), Vec::new(), Box::new(show), Box::new(parse)),
            later,
        ]
    }
}

impl Lens<Weekly> {
    /// For a window that must have an end.
    pub fn window(self) -> AnyView {
        let window = self;
        let fields = WindowFields {
            window: window.memo(|window| *window),
            days: field!(window.days),
            start: window.map(|window| window.start, |window, start| *window = window.with_start(start)),
            end: window
                .map(|window| window.end().map(|(end, _)| end), |window, end| *window = window.with_end(end)),
            needs_end: true,
        };
        fields.view()
    }
}

impl Lens<Days> {
    pub fn days(self) -> AnyView {
        let day = |day: i64| {
            let name = Days::NAMES[day as usize];
            view! {
                <button type="button" aria-label=name title="Starts on this day" data-place=self.place().as_ref().map(place_key)
                    aria-pressed=move || self.get().has(day).to_string() on:click=move |_| self.update(|days| *days = days.toggled(day))>{&name[..2]}</button>
            }
        };
        view! { <div class="days" role="group" aria-label="Days">{(0..7).map(day).collect_view()}</div> }
            .into_any()
    }
}
