//! A namespace's sizes as steps, each with the loads at which it is left. A click moves the nearer bound there.

use leptos::prelude::*;

use crate::azure::ladder::Rung;
use crate::azure::{Profile, Setting, Value};
use crate::web::controls::{Part, div, list, live, live_text, row, shown_if};
use crate::web::editor::climb;
use crate::web::memo::Memo;
use crate::words;

/// For any other resource, only the time that it takes to grow.
pub fn ladder(setting: Part<Setting>, profile: Part<Profile>, holds: bool) -> AnyView {
    let id = profile.ids.0;
    let ladder = setting.memo(move |setting| {
        // Loads that are worked out from stand-ins would look like facts.
        let is_known = !setting.unresolved.iter().any(|entry| entry.blocks() && entry.place.item == id);
        let own = setting.profile(id)?;
        setting
            .ladder(&if is_known && !holds {
                own.clone()
            } else {
                Profile { rules: Vec::new(), ..own.clone() }
            })
            .map(|ladder| (ladder, is_known))
    });
    let steps = move || {
        let step = |index| {
            rung(
                profile,
                holds,
                Memo::new(move |_| {
                    ladder.with(|ladder| ladder.as_ref().map(|(ladder, _)| Rung::clone(&ladder.rungs[index])))
                }),
            )
        };
        let class = if holds { "ladder flat" } else { "ladder" };
        view! { <div class=class role="group" aria-label="Ladder of sizes">{list((0..5).map(step))}</div> }
            .into_any()
    };
    let troubles = Memo::new(move |_| match ladder.get() {
        Some((ladder, true)) if !holds => ladder.troubles(),
        _ => Vec::new(),
    });
    let time = climb(id);
    let caption = move || {
        let ladder = ladder.get().map(|(ladder, _)| ladder).filter(|ladder| !ladder.measure.is_empty());
        ladder.map_or(String::new(), |ladder| format!("{}. {} ", ladder.measure, ladder.proviso))
            + &time.get()
    };
    row![
        shown_if(Memo::new(move |_| ladder.with(Option::is_some)), steps),
        div("conversion", live_text(caption)),
        live(move || list(
            troubles.get().into_iter().map(|trouble| div("conversion trouble", row![trouble]))
        ))
    ]
}

fn rung(profile: Part<Profile>, holds: bool, rung: Memo<Option<Rung>>) -> AnyView {
    let read =
        move |part: fn(&Rung) -> Option<String>| move || rung.with(|rung| rung.as_ref().and_then(part));
    let choose = move |_| {
        let (Some(Rung { size, .. }), current) = (rung.get_untracked(), profile.get()) else { return };
        profile.app.apply(if holds {
            vec![current.setting(Value::Size(size))]
        } else {
            current.reaching(size)
        });
    };
    view! {
        <div class="rung">
            <span class="arrow in" title="It steps down below this load">{read(|rung| Some(format!("{} ▼", words::number(rung.steps_down_at?))))}</span>
            <button type="button" aria-pressed=read(|rung| Some(rung.is_within.to_string())) title="Move the nearer bound to this size" on:click=choose>
                {read(|rung| Some(rung.size.to_string()))}
            </button>
            <span class="arrow out" title="It climbs above this load">{read(|rung| Some(format!("▲ {}", words::number(rung.climbs_at?))))}</span>
        </div>
    }
    .into_any()
}
