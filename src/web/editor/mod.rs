//! The left column: the policy as sentences whose words are its fields.

mod alibaba;
mod azure;
pub mod cards;
mod expectations;
mod files;
mod parameter;
pub mod workload;

pub use azure::partitions;
pub use expectations::mark_of;
pub use files::unread;
use leptos::prelude::*;

use super::controls::{Lens, Part, div, field, list, live, nothing, row, span, when};
use super::state::App;
use crate::design::Policy;
use crate::finding::{Id, Ids, TOP};
use crate::sim::Direction;
use crate::sim::overlay::Tone;
use crate::time::Zone;
use crate::web::controls::heading;
use crate::web::memo::Memo;
use crate::words;

pub fn editor() -> AnyView {
    let design = Lens::design();
    let policy = Part::policy();
    let cloud = match policy.get() {
        Policy::Azure(_) => policy.part(TOP, |policy| policy.azure().cloned()).map(azure::editor),
        Policy::Alibaba(_) => policy.part(TOP, |policy| policy.alibaba().cloned()).map(alibaba::editor),
    };
    row![
        files::card(App::get()),
        workload::section(design),
        expectations::section(field!(design.expectations)),
        heading("Policy", nothing()),
        cloud
    ]
}

pub fn tone_class(tone: Tone) -> String {
    match tone {
        Tone::Series(index) => format!("tone-{}", index % 5),
        other => format!("tone-{other:?}").to_lowercase(),
    }
}

pub fn arrow(direction: Direction) -> AnyView {
    let (class, mark, name) = match direction {
        Direction::Out => ("arrow out", "▲", "Scale out"),
        Direction::In => ("arrow in", "▼", "Scale in"),
        Direction::None => ("arrow", "◆", "No direction"),
    };
    view! { <span class=class role="img" aria-label=name>{mark}</span> }.into_any()
}

/// Something that lights its threshold and activities on the charts when pointed at, and is lit by them.
fn lit(class: &'static str, label: Signal<String>, ids: Ids, content: AnyView) -> AnyView {
    let app = App::get();
    let is_lit = move || app.lit.get().is_some_and(|lit| lit == ids || (ids.1 == 0 && lit.0 == ids.0));
    view! {
        <div class=class class:lit=is_lit role="group" aria-label=label on:pointerenter=move |_| app.lit.set(Some(ids)) on:pointerleave=move |_| app.lit.set(None)>
            {content}
        </div>
    }
    .into_any()
}

/// How long an Azure condition, or the group, takes from its minimum to its maximum. Empty if that cannot be told.
fn climb(item: Id) -> Memo<String> {
    let app = App::get();
    // Only what bears on it, so that an edit elsewhere does not run it again.
    let alone =
        Memo::new(move |_| app.read(|design| Some((design.policy().alone(item)?, design.assumptions))));
    Memo::new(move |_| {
        alone
            .with(|alone| alone.as_ref().and_then(|(policy, assumptions)| policy.climb(item, assumptions)))
            .unwrap_or_default()
    })
}

fn card(label: Signal<String>, content: AnyView) -> AnyView {
    view! { <div class="card" role="group" aria-label=label>{content}</div> }.into_any()
}

fn unit_suffix(unit: Memo<&'static str>) -> AnyView {
    when(unit, |unit| if unit.is_empty() { nothing() } else { span("unit", unit) })
}

/// Says how many rules or steps a switch has put away, if any.
fn set_aside(count: Memo<usize>, noun: &'static str) -> AnyView {
    when(count, move |count| match count {
        0 => nothing(),
        1 => div(
            "conversion",
            row![format!("1 {noun} is set aside, and not exported. Switch back to restore it.")],
        ),
        _ => div(
            "conversion",
            row![format!("{count} {noun}s are set aside, and not exported. Switch back to restore them.")],
        ),
    })
}

/// The schedule of an item on the other clocks, and when that next changes.
fn conversion(item: Id) -> AnyView {
    let app = App::get();
    div(
        "conversion",
        live(move || {
            let Some(scheduled) =
                app.schedules.with(|all| all.iter().find(|scheduled| scheduled.item == item).cloned())
            else {
                return nothing();
            };
            let others: Vec<Zone> =
                app.zones.get().into_iter().filter(|zone| *zone != scheduled.zone).take(3).collect();
            let readings: Vec<String> = others
                .iter()
                .map(|zone| format!("{} in {}", scheduled.pattern.read_in(zone, app.now), zone.city()))
                .collect();
            let moves = others
                .iter()
                .filter_map(|zone| Some((scheduled.pattern.next_move(zone, app.now)?, zone.city())))
                .min_by_key(|(moved, _)| moved.at)
                .filter(|(moved, _)| scheduled.life.is_some_and(|life| moved.at < life.end));
            let moves = moves.map(|(moved, city)| {
                let way = if moved.by < 0 { "earlier" } else { "later" };
                format!(
                    "Moves {} {way} in {city} on {}",
                    words::minutes(moved.by.abs()),
                    moved.changing.date(moved.at)
                )
            });
            list([readings.join(" · ")].into_iter().chain(moves).map(|line| div("", row![line])))
        }),
    )
}
