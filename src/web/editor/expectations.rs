//! Promises about the run, each shown as passing or failing while the policy is edited.

use leptos::prelude::*;

use crate::design::{Design, Expectation, Promise};
use crate::time::{Days, TimeOfDay, Weekly};
use crate::web::controls::Lens;
use crate::web::controls::{
    button, div, each_index, field, heading, list, live, live_text, menu, nothing, remove_button, row, span,
    when,
};
use crate::web::memo::Memo;

pub fn section(all: Lens<Vec<Expectation>>) -> AnyView {
    let app = all.app;
    let add = move |make: fn(crate::sim::Summary, String) -> Promise| {
        move || {
            let summary =
                app.outcome.get_untracked().map(|outcome| outcome.summary.clone()).unwrap_or_default();
            all.update(|all| all.push(make(summary, app.zone().name().to_owned()).into()));
        }
    };
    let office = |_, zone| Promise::Size {
        at_least: true,
        units: 2,
        window: Weekly::between(Days::WEEKDAYS, TimeOfDay::new(9, 0), TimeOfDay::new(17, 0)),
        zone,
    };
    let kinds = list([
        button(
            "",
            "Overloaded minutes",
            add(|now, _| Promise::Overload { most_minutes: now.overloaded_minutes.unwrap_or(0) as i64 }),
        ),
        button("", "Cost a month", add(|now, _| Promise::MonthlyCost { most: now.monthly_cost.ceil() })),
        button("", "Cost of the run", add(|now, _| Promise::Cost { most: now.cost.ceil() })),
        button("", "Size during a weekly window", add(office)),
        button("", "Actions a day", add(|_, _| Promise::Actions { most_a_day: 12 })),
    ]);
    let one = move |expectation: Lens<Expectation>, index: usize| {
        let verdict = live(move || {
            let (verdict, whose) = match app.previewed() {
                Some(point) => {
                    (point.verdicts.get(index).cloned(), format!(" with {}", app.tuning.chosen_name()))
                }
                None => (app.review.with(|review| review.verdicts.get(index).cloned()), String::new()),
            };
            let Some(verdict) = verdict else { return div("verdict", row!["Not tested yet"]) };
            let (class, word) = if verdict.passed { ("pass", "✓ Passes") } else { ("fail", "✕ Fails") };
            div("verdict", row![span(class, format!("{word}{whose}")), format!(" {}", verdict.found)])
        });
        let promise = field!(expectation.promise);
        let fields = row![
            when(promise.memo(std::mem::discriminant), move |_| sentence(promise)),
            " ",
            scenario(expectation)
        ];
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

fn scenario(expectation: Lens<Expectation>) -> AnyView {
    let all = Memo::new(move |_| expectation.app.read(Design::scenarios));
    when(all, move |all| {
        // The number tells apart two of one name.
        let is_taken = |title: &str, id| all.iter().any(|other| other.id < id && other.title() == title);
        let named = all.iter().map(|scenario| {
            let (id, title) = (scenario.id, scenario.title());
            (
                Some(id),
                if is_taken(&title, id) {
                    format!("in “{title}” ({id})")
                } else {
                    format!("in “{title}”")
                },
            )
        });
        let options = [(None, "on your load".to_owned())].into_iter().chain(named).collect();
        let about = ("Load or scenario", "The run that must keep this promise.");
        field!(expectation.scenario).pick(about, options, |_| "in a removed scenario".to_owned())
    })
}

/// The lens on a named field of one variant.
macro_rules! part {
    ($lens:ident, $variant:ident . $name:ident) => {
        $lens.map(
            |promise| {
                if let Promise::$variant { $name, .. } = promise {
                    Clone::clone($name)
                } else {
                    Default::default()
                }
            },
            |promise, value| {
                if let Promise::$variant { $name, .. } = promise {
                    *$name = value;
                }
            },
        )
    };
}

fn sentence(promise: Lens<Promise>) -> AnyView {
    let currency =
        move || promise.app.read(|design| crate::choice::Choice::words(design.assumptions.currency));
    let lead = live_text(move || format!("Costs at most {} ", currency()));
    match promise.get() {
        Promise::Overload { .. } => row![
            "At most ",
            part!(promise, Overload.most_minutes).count(("Most overloaded minutes", "Over the whole run.")),
            " overloaded minutes"
        ],
        Promise::Cost { .. } => row![
            lead,
            part!(promise, Cost.most).amount(("Most cost", "Over the whole run, at the assumed price.")),
            " for the run"
        ],
        Promise::MonthlyCost { .. } => row![
            lead,
            part!(promise, MonthlyCost.most)
                .amount(("Most cost a month", "Over 730 hours, at the assumed price.")),
            " a month"
        ],
        Promise::Actions { .. } => row![
            "At most ",
            part!(promise, Actions.most_a_day)
                .count(("Most actions a day", "Changes of capacity on any one UTC day.")),
            " actions a day"
        ],
        Promise::Size { .. } => {
            let side = vec![(true, "At least".to_owned()), (false, "At most".to_owned())];
            row![
                part!(promise, Size.at_least).pick(
                    ("At least or at most", "Which side of the size must hold."),
                    side,
                    bool::to_string
                ),
                " ",
                part!(promise, Size.units)
                    .count(("Units", "The size that must serve in every minute of the window.")),
                " units on",
                part!(promise, Size.window).window(),
                " in ",
                part!(promise, Size.zone).zone("Time zone"),
            ]
        }
    }
}
