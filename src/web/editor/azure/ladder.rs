//! A namespace's sizes as steps, each with the loads at which it is left. A click moves the nearer bound there.

use leptos::prelude::*;

use crate::azure::{Profile, Setting, Value};
use crate::web::controls::{Part, div, list, live, live_text, row, shown_if, span};
use crate::web::editor::climb;
use crate::web::memo::{Memo, derived};

/// For any other resource, only the time that it takes to grow.
pub fn ladder(setting: Part<Setting>, profile: Part<Profile>, holds: bool) -> AnyView {
    let id = profile.ids.0;
    let app = setting.app;
    let traffic = Memo::new(move |_| app.read(|design| design.load.traffic.clone()));
    let ladder = setting.memo(move |setting| {
        // Loads that are worked out from stand-ins would look like facts.
        let is_known = !setting.unresolved.iter().any(|entry| entry.blocks() && entry.place.item == id);
        let own = setting.profile(id)?;
        let shown =
            if is_known && !holds { own.clone() } else { Profile { rules: Vec::new(), ..own.clone() } };
        setting.ladder(&shown, traffic.get().as_ref()).map(|ladder| (ladder, is_known))
    });
    let spent =
        derived(move |_| app.outcome.get().map(|outcome| outcome.stretches_under(id)).unwrap_or_default());
    let shares = Memo::new(move |_| {
        app.outcome.get().map_or(Vec::new(), |outcome| spent.with(|spent| outcome.shares_of_sizes(spent)))
    });
    let at_cursor = Memo::new(move |_| {
        let outcome = app.outcome.get()?;
        let t = app.position.explained(&outcome);
        spent
            .with(|spent| spent.iter().any(|minutes| minutes.contains(&t)))
            .then(|| i64::from(outcome.trace.sizes[t]))
    });
    let steps = move || {
        let step = |index: usize| {
            let shown = Memo::new(move |_| {
                let rung =
                    ladder.with(|ladder| ladder.as_ref().map(|(ladder, _)| ladder.rungs[index].clone()))?;
                let share = shares.with(|shares| {
                    shares.iter().find(|(size, _)| *size == rung.size).map(|(_, share)| *share)
                });
                let time = share.map_or("0%".to_owned(), |share| {
                    if share < 0.005 { "<1%".to_owned() } else { format!("{:.0}%", share * 100.0) }
                });
                let is_timed = rung.is_within && shares.with(|shares| !shares.is_empty());
                Some(Shown {
                    size: rung.size,
                    is_within: rung.is_within,
                    range: rung.range(),
                    time: if is_timed { time } else { String::new() },
                })
            });
            rung(profile, holds, shown, at_cursor)
        };
        let head = (!holds).then(|| {
            div(
                "rung head",
                row![
                    span("", "Units"),
                    span(
                        "",
                        live_text(move || ladder.get().map_or(String::new(), |(ladder, _)| ladder.measure))
                    ),
                    span("", "Time")
                ],
            )
        });
        let class = if holds { "ladder flat" } else { "ladder" };
        view! { <div class=class role="group" aria-label="Ladder of sizes">{list((0..5).map(step))}{head}</div> }.into_any()
    };
    let troubles = Memo::new(move |_| match ladder.get() {
        Some((ladder, true)) if !holds => ladder.troubles(),
        _ => Vec::new(),
    });
    let time = climb(id);
    let caption = move || {
        ladder.get().map_or(String::new(), |(ladder, _)| format!("{} ", ladder.proviso)) + &time.get()
    };
    row![
        shown_if(Memo::new(move |_| ladder.with(Option::is_some)), steps),
        div("conversion", live_text(caption)),
        live(move || list(
            troubles.get().into_iter().map(|trouble| div("conversion trouble", row![trouble]))
        ))
    ]
}

#[derive(Clone, Default, PartialEq)]
struct Shown {
    size: i64,
    is_within: bool,
    range: String,
    /// Its share of the minutes in which the condition was in force.
    time: String,
}

fn rung(
    profile: Part<Profile>,
    holds: bool,
    shown: Memo<Option<Shown>>,
    at_cursor: Memo<Option<i64>>,
) -> AnyView {
    let own = move || shown.get().unwrap_or_default();
    let choose = move |_| {
        let (size, current) = (untrack(own).size, profile.get());
        profile.app.apply(if holds {
            vec![current.setting(Value::Size(size))]
        } else {
            current.reaching(size)
        });
    };
    let is_current = move || (at_cursor.get() == Some(own().size)).then_some("time");
    view! {
        <div class="rung" aria-current=is_current>
            <button type="button" aria-pressed=move || own().is_within.to_string() title="Move the nearer bound to this size" on:click=choose>{live_text(move || own().size.to_string())}</button>
            <span class="range" hidden=move || own().range.is_empty()>{live_text(move || own().range)}</span>
            {span("time", live_text(move || own().time))}
        </div>
    }
    .into_any()
}
