//! Promises about the run, each shown as passing or failing while the policy is edited.

use leptos::prelude::*;

use crate::assess::{Judgement, Verdict};
use crate::choice::Choice;
use crate::design::{Design, Expectation, Promise};
use crate::time::Weekly;
use crate::web::controls::{
    Lens, button, div, each_index, field, heading, live, live_text, menu, nothing, remove_button, row, span,
    when,
};
use crate::web::memo::Memo;

pub fn section(all: Lens<Vec<Expectation>>) -> AnyView {
    let app = all.app;
    // None starts from the run's own result, since that would pass by itself.
    let add = move |label: &'static str, promise: Promise| {
        button("", label, move || all.update(|all| all.push(promise.clone().into())))
    };
    let kinds = when(
        Memo::new(move |_| app.read(|design| (design.load.has_queue(), design.load.zone.clone()))),
        move |(has_queue, zone)| {
            row![
                add("Overloaded minutes", Promise::Overload { most_minutes: 0 }),
                has_queue.then(|| add("Longest wait", Promise::Wait { most_minutes: 5.0 })),
                add("Cost a month", Promise::MonthlyCost { most: 0.0 }),
                add("Cost of the run", Promise::Cost { most: 0.0 }),
                add(
                    "Size during a weekly window",
                    Promise::Size { at_least: true, units: 2, window: Weekly::office_hours(), zone }
                ),
                add("Actions a day", Promise::Actions { most_a_day: 12 }),
            ]
        },
    );
    let one = move |expectation: Lens<Expectation>, index: usize| {
        let verdict = live(move || {
            let (judgement, whose) = match app.previewed() {
                Some(point) => {
                    (point.verdicts.get(index).cloned(), format!(" with {}", app.tuning.chosen_name()))
                }
                None => (
                    app.assessment.with(|assessment| assessment.expectations.get(index).cloned()),
                    String::new(),
                ),
            };
            let Some(Judgement { status, found, .. }) = judgement else { return nothing() };
            div(
                "verdict",
                row![
                    span(status.wire(), format!("{} {}{whose}", mark_of(status), status.words())),
                    format!(" {found}")
                ],
            )
        });
        let promise = field!(expectation.promise);
        let fields = row![
            when(promise.memo(std::mem::discriminant), move |_| sentence(promise)),
            " ",
            scenario(expectation)
        ];
        div(
            "promise",
            row![
                div("corner", remove_button("this expectation", move || all.remove(index))),
                div("sentence padded", fields),
                verdict
            ],
        )
    };
    let hint = when(all.memo(Vec::is_empty), |none| {
        if none {
            div(
                "muted",
                row!["Nothing yet. Say what the policy must do, and each edit is tested against it."],
            )
        } else {
            nothing()
        }
    });
    row![
        heading("Must hold", menu("link", "+ Add expectation", kinds)),
        super::card("Expectations".into(), row![each_index(all, one), hint])
    ]
}

pub fn mark_of(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "✓",
        Verdict::Fail => "✕",
        Verdict::Untested => "?",
    }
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
        Promise::Wait { .. } => row![
            "No message waits over ",
            part!(promise, Wait.most_minutes).amount_of(
                "min",
                ("Longest wait", "In minutes, from its arrival until a consumer takes it.")
            ),
            " minutes"
        ],
        Promise::Cost { .. } => row![
            lead,
            part!(promise, Cost.most).amount_of(
                untrack(currency),
                ("Most cost", "Over the whole run, at the price of the workload.")
            ),
            " for the run"
        ],
        Promise::MonthlyCost { .. } => row![
            lead,
            part!(promise, MonthlyCost.most).amount_of(
                untrack(currency),
                ("Most cost a month", "Of an ordinary month, without one-off events.")
            ),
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
