//! Promises about the run, each shown as passing or failing while the policy is edited.

use leptos::prelude::*;

use crate::design::Expectation;
use crate::time::{Days, TimeOfDay, Weekly};
use crate::web::controls::Lens;
use crate::web::controls::{
    button, div, each_index, heading, list, live, menu, nothing, remove_button, row, span, when,
};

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
            part!(it, Overload.most_minutes).count(("Most overloaded minutes", "Over the whole run.")),
            " overloaded minutes"
        ],
        Expectation::Cost { .. } => row![
            "Costs at most $ ",
            part!(it, Cost.most).amount(("Most cost", "Over the whole run, at the assumed price."))
        ],
        Expectation::Actions { .. } => row![
            "At most ",
            part!(it, Actions.most_a_day)
                .count(("Most actions a day", "Changes of capacity on any one UTC day.")),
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
                    .count(("Units", "The size that must serve in every minute of the window.")),
                " units on",
                part!(it, Size.window).window(),
                " in ",
                part!(it, Size.zone).zone("Time zone"),
            ]
        }
    }
}
