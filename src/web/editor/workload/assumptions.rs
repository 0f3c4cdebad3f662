//! The assumptions of the run, as fields.

use leptos::prelude::*;

use crate::choice::Choice;
use crate::sim::{Assumption, Assumptions};
use crate::web::controls::{About, Lens, Options, div, list, row, span};
use crate::web::state::App;

pub fn sheet(app: App, all: Lens<Assumptions>) -> AnyView {
    let one = |which: &'static Assumption| {
        let about: About = (which.wire(), which.words());
        let control = all.control(about, Box::new(|all| all.get(*which)));
        let commit = move |text: &str| {
            let mut changed = all.get();
            changed.set(*which, text).map_err(|expected| format!("It must be {expected}."))?;
            all.try_set(changed)
        };
        let readings: Options =
            which.readings().into_iter().map(|(value, words)| (value.to_owned(), words.to_owned())).collect();
        let field = match readings.is_empty() || *which == Assumption::ScaleInFactor {
            true => control.input(Vec::new(), commit),
            false => control.select(Signal::stored(readings), Box::new(move |value| _ = commit(value))),
        };
        div("assumption", row![span("", which.words()), span("sentence", row![field, which.unit()])])
    };
    let all_of_cloud = app.read(|design| design.policy().assumptions());
    row![
        div(
            "muted",
            row![
                "Where the vendor is silent or its sources disagree, the run makes these choices. They are saved with the design."
            ]
        ),
        list(all_of_cloud.iter().filter(|which| **which != Assumption::Price).map(one))
    ]
}
