//! Promises about the run, each shown as passing or failing while the policy is edited.

use leptos::prelude::*;

use crate::design::Expectation;
use crate::time::{Days, TimeOfDay, Weekly};
use crate::web::controls::{
    button, div, each_index, heading, list, live, menu, nothing, remove_button, row, span, when,
};
use crate::web::lens::Lens;
use crate::web::zone_picker;

pub fn section(all: Lens<Vec<Expectation>>) -> AnyView {
    let app = all.app;
    let add = move |make: fn(crate::sim::Summary, String) -> Expectation| {
        move || {
            let summary = app.outcome.get_untracked().map(|outcome| outcome.summary).unwrap_or_default();
            all.update(|all| all.push(make(summary, app.zone().name().to_owned())));
        }
    };
    let office = |_, zone| Expectation::Size {
        at_least: true,
        units: 2,
        window: Weekly::between(Days::WEEKDAYS, TimeOfDay::new(9, 0), TimeOfDay::new(17, 0)),
        zone,
    };
    let kinds = list([
        button(
            "",
            "Overloaded minutes",
            add(|now, _| Expectation::Overload { most_minutes: now.overloaded_minutes.unwrap_or(0) as i64 }),
        ),
        button("", "Cost", add(|now, _| Expectation::Cost { most: now.cost.ceil() })),
        button("", "Size during a weekly window", add(office)),
        button("", "Actions a day", add(|_, _| Expectation::Actions { most_a_day: 12 })),
    ]);
    let one = move |expectation: Lens<Expectation>, index: usize| {
        let verdict = live(move || {
            app.review.with(|it| it.verdicts.get(index).cloned()).map_or_else(nothing, |it| {
                div(
                    "verdict",
                    row![
                        span(
                            if it.passed { "pass" } else { "fail" },
                            if it.passed { "✓ Passes" } else { "✕ Fails" }
                        ),
                        format!(" {}", it.found)
                    ],
                )
            })
        });
        let fields = when(expectation.memo(std::mem::discriminant), move |_| sentence(expectation));
        div(
            "card",
            row![
                div("corner", remove_button("this expectation", move || all.remove(index))),
                div("sentence padded", fields),
                verdict
            ],
        )
    };
    let hint = when(all.memo(Vec::is_empty), |none| {
        if none {
            div("hint", row!["Promises about the run, which a pipeline can test too."])
        } else {
            nothing()
        }
    });
    row![heading("Expectations", menu("link", "+ Add expectation", kinds)), each_index(all, one), hint]
}

/// The lens on a named field of one variant.
macro_rules! part {
    ($lens:ident, $variant:ident . $name:ident) => {
        $lens.map(
            |it| {
                if let Expectation::$variant { $name, .. } = it {
                    Clone::clone($name)
                } else {
                    Default::default()
                }
            },
            |it, value| {
                if let Expectation::$variant { $name, .. } = it {
                    *$name = value;
                }
            },
        )
    };
}

fn sentence(it: Lens<Expectation>) -> AnyView {
    match it.get() {
        Expectation::Overload { .. } => row![
            "At most ",
            part!(it, Overload.most_minutes).integer(("Most overloaded minutes", "Over the whole run.")),
            " overloaded minutes"
        ],
        Expectation::Cost { .. } => row![
            "Costs at most $ ",
            part!(it, Cost.most).number(("Most cost", "Over the whole run, at the assumed price."))
        ],
        Expectation::Actions { .. } => row![
            "At most ",
            part!(it, Actions.most_a_day)
                .integer(("Most actions a day", "Changes of capacity on any one UTC day.")),
            " actions a day"
        ],
        Expectation::Size { .. } => {
            let side = vec![(true, "At least".to_owned()), (false, "At most".to_owned())];
            row![
                part!(it, Size.at_least).pick(
                    ("At least or at most", "Which side of the size must hold."),
                    side,
                    bool::to_string
                ),
                " ",
                part!(it, Size.units)
                    .integer(("Units", "The size that must serve in every minute of the window.")),
                " units on",
                part!(it, Size.window).daily_window(true),
                " in ",
                part!(it, Size.zone).zone(("Time zone", zone_picker::HELP)),
            ]
        }
    }
}

impl Lens<Weekly> {
    /// Days, and from one time to another. Moving the start leaves the end where it is.
    pub fn daily_window(self, needs_end: bool) -> AnyView {
        let with_end = |it: &mut Weekly, start, end: Option<TimeOfDay>| {
            let whole_days = it.length.map_or(0, |length| length.saturating_sub(1) / 1440 * 1440);
            *it = Weekly {
                start,
                length: end.map(|end| TimeOfDay::until(start, end) as u16 + whole_days),
                ..*it
            };
        };
        let start = self
            .map(|it| it.start, move |it, start| with_end(it, start, it.end().map(|(end, _)| end)))
            .named("start");
        let end = self
            .map(|it| it.end().map(|(end, _)| end), move |it, end| with_end(it, it.start, end))
            .named("end");
        let parse = move |text: &str| {
            if text.trim().is_empty() && !needs_end { Ok(None) } else { TimeOfDay::parse(text).map(Some) }
        };
        let help = if needs_end {
            "An end before the start falls on the next day."
        } else {
            "An end before the start falls on the next day. With none, it lasts until the next condition starts."
        };
        let later =
            when(self.memo(|it| it.end().map(|(end, days)| days - i64::from(end.minutes() == 0))), |days| {
                match days {
                    None => span("muted", " (until the next one starts)"),
                    Some(0) => nothing(),
                    Some(1) => span("muted", " next day"),
                    Some(days) => span("muted", format!(" {days} days later")),
                }
            });
        row![
            self.map(|it| it.days, |it, days| it.days = days).named("days").days(),
            "from ",
            start.time(("Start time", "On the clock of the time zone.")),
            " to ",
            end.typed(
                ("End time", help),
                Vec::new(),
                Box::new(|it| it.map(|it| it.to_string()).unwrap_or_default()),
                Box::new(parse)
            ),
            later,
        ]
    }
}
