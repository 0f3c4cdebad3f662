//! A checkbox for each field that tuning may change.

use leptos::prelude::*;

use crate::finding::{Id, Place};
use crate::web::controls::{Lens, div, field, list, row, span, when};
use crate::web::editor::cards::lines;
use crate::web::memo::Memo;

pub fn locks() -> AnyView {
    let design = Lens::design();
    let locks = field!(design.locks);
    let knobs = design.memo(|design| {
        design
            .policy()
            .knobs()
            .into_iter()
            .map(|knob| (knob.owner, knob.name, knob.place))
            .collect::<Vec<_>>()
    });
    let owners = Memo::new(move |_| {
        knobs.with(|knobs| (0..knobs.chunk_by(|a, b| a.0 == b.0).count() as Id).collect())
    });
    let line = move |owned: Vec<(String, &'static str, Place)>| {
        let boxes = owned.iter().cloned().map(|(_, name, place)| {
            let own = place.clone();
            let set = move |all: &mut Vec<Place>, on: bool| {
                all.retain(|other| *other != place);
                all.extend(on.then(|| place.clone()));
            };
            locks
                .map(move |all| all.contains(&own), set)
                .checkbox((name, "A locked field keeps its value in every result."))
        });
        let owner = owned.first().map(|(owner, ..)| owner.clone()).unwrap_or_default();
        div("labelled wide", row![span("muted", owner), div("actions", list(boxes))])
    };
    lines(owners, move |index| {
        let owned = Memo::new(move |_| {
            knobs.with(|knobs| {
                knobs.chunk_by(|a, b| a.0 == b.0).nth(index as usize).unwrap_or_default().to_vec()
            })
        });
        Some(when(owned, line))
    })
}
