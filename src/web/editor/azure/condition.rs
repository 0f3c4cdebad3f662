//! The card for one condition: its sizes, its schedule and its rules.

use leptos::prelude::*;

use super::rule;
use crate::azure::{Dates, Profile, Recurrence, Schedule, Setting, symbolic};
use crate::finding::{Id, Place};
use crate::sim::Direction;
use crate::time::{self, DAY, Days, TimeOfDay, Weekly, Zone};
use crate::web::controls::{About, div, each, link, live_text, more, nothing, row, span, when};
use crate::web::editor::{self, conversion, tone_class};
use crate::web::lens::{Lens, field, variant};
use crate::web::memo::Memo;
use crate::web::state::reveal;
use crate::web::zone_picker;

const OFFICE: fn() -> Weekly =
    || Weekly::between(Days::WEEKDAYS, TimeOfDay::new(8, 0), TimeOfDay::new(18, 0));

pub fn card(setting: Lens<Setting>, id: Id) -> Option<AnyView> {
    let profile =
        setting.part(move |it| it.profile(id).cloned(), move |it, change| it.edit(id, change))?.at(id, 0);
    let is_default = setting.memo(move |it| it.profile(id).is_some_and(|profile| it.is_default(profile)));
    let tone = setting
        .memo(move |it| it.profile(id).map(|profile| format!("swatch {}", tone_class(it.tone_of(profile)))));
    let duplicate = move || {
        let like = profile.get();
        let schedule = if like.is_companion() || like.schedule == Schedule::None {
            weekly(OFFICE(), "UTC")
        } else {
            like.schedule.clone()
        };
        setting
            .update(|it| reveal(&Place::item(it.add_condition(&like.name, &like, schedule.clone()), "name")));
    };
    let actions = when(is_default, move |is_default| {
        let shift = |label, by| link(label, move || setting.update(|it| it.move_condition(id, by)));
        let further = row![
            shift("Move up", -1),
            shift("Move down", 1),
            link("Delete condition", move || setting.update(|it| it.remove_condition(id)))
        ];
        div("actions", row![link("Duplicate", duplicate), if is_default { nothing() } else { further }])
    });
    let title = row![
        view! { <span class=move || tone.get()></span> },
        field!(profile.name).symbolic(("Condition name", "Shown in the portal and in the run history.")),
        when(is_default, |is_default| if is_default {
            span("muted aside", "when no other condition applies")
        } else {
            nothing()
        }),
    ];
    // A condition whose bounds meet while they are typed must not lose its fields.
    let wants_rules = RwSignal::new(untrack(|| profile.with(|it| !it.is_fixed())));
    let holds = Memo::new(move |_| {
        profile.with(|it| it.is_fixed() && it.rules.is_empty() && it.default == it.minimum)
            && !wants_rules.get()
    });
    let content = row![
        div("card-title", title),
        more("More about this condition", actions),
        div(
            "sentence",
            row![
                mode(setting, profile, holds, wants_rules),
                when(holds, move |holds| sizes(setting, profile, holds))
            ]
        ),
        when(is_default, move |is_default| if is_default { nothing() } else { schedule(profile) }),
        when(holds, move |holds| if holds { nothing() } else { rules(setting, profile) }),
    ];
    Some(editor::card(profile.memo(|it| symbolic::readable(&it.name)).into(), content))
}

fn weekly(window: Weekly, zone: &str) -> Schedule {
    Schedule::Weekly(Recurrence { zone: zone.to_owned(), window, listed: None })
}

fn mode(
    setting: Lens<Setting>,
    profile: Lens<Profile>,
    holds: Memo<bool>,
    wants_rules: RwSignal<bool>,
) -> AnyView {
    let cases = ["Scale on a metric", "Hold a size"];
    let mut control = profile.named("mode").control(
        ("Scale mode", "Follow rules between a minimum and a maximum, or hold one size."),
        Box::new(|_| String::new()),
    );
    control.text = Signal::derive(move || cases[usize::from(holds.get())].to_owned());
    let switch = move |case: &str| {
        let (hold, sizes) = (case == cases[1], setting.with(|it| it.target.sizes()));
        wants_rules.set(!hold);
        profile.update(|it| match hold {
            true => it.scale_like(&Profile::new(0, "", [it.default; 3])),
            false => it.maximum = sizes.at_least(it.minimum.saturating_mul(4).max(4)),
        });
    };
    control
        .select(Signal::stored(cases.map(|case| (case.to_owned(), case.to_owned())).into()), Box::new(switch))
}

/// A rung of the ladder, or any whole number.
pub fn size(setting: Lens<Setting>, size: Lens<i64>, about: About) -> AnyView {
    when(setting.memo(|it| it.target.sizes().rungs()), move |rungs| match rungs {
        Some(rungs) => size.pick(about, rungs.map(|rung| (rung, rung.to_string())).into(), i64::to_string),
        None => size.integer(about),
    })
}

fn sizes(setting: Lens<Setting>, profile: Lens<Profile>, holds: bool) -> AnyView {
    let units = live_text(move || setting.with(|it| format!(" {}s", it.target.kind.unit())));
    if holds {
        let held = profile
            .map(|it| it.minimum, |it, size| (it.minimum, it.maximum, it.default) = (size, size, size))
            .named("minimum");
        return row![
            " of ",
            size(setting, held, ("Size", "Applies the minute the condition starts, up or down.")),
            units,
            ladder(setting, profile, holds)
        ];
    }
    row![
        " from ",
        size(
            setting,
            field!(profile.minimum),
            ("Minimum", "Capacity never stays below this while the condition is in force.")
        ),
        " to ",
        size(
            setting,
            field!(profile.maximum),
            ("Maximum", "Capacity never stays above this while the condition is in force.")
        ),
        units,
        ", default ",
        size(
            setting,
            field!(profile.default),
            ("Default size", "Azure goes up to this when it cannot read a metric.")
        ),
        ladder(setting, profile, holds),
    ]
}

/// The sizes as steps. A click moves the nearer bound there.
fn ladder(setting: Lens<Setting>, profile: Lens<Profile>, holds: bool) -> AnyView {
    let choose = move |it: &mut Profile, size: i64| {
        let nearer_minimum =
            size <= it.minimum || (size < it.maximum && size * size <= it.minimum.saturating_mul(it.maximum));
        (it.minimum, it.maximum) = if holds {
            (size, size)
        } else if nearer_minimum {
            (size, it.maximum.max(size))
        } else {
            (it.minimum.min(size), size)
        };
        it.default = it.default.clamp(it.minimum, it.maximum);
    };
    let rung = move |size: i64| {
        let within = move || profile.with(|it| (it.minimum..=it.maximum).contains(&size)).to_string();
        view! { <button type="button" aria-pressed=within title="Move the nearer bound to this size" on:click=move |_| profile.update(|it| choose(it, size))>{size}</button> }
    };
    when(setting.memo(|it| it.target.sizes().rungs()), move |rungs| {
        rungs.map_or_else(nothing, |rungs| view! { <div class="ladder" role="group" aria-label="Ladder of sizes">{rungs.map(rung)}</div> }.into_any())
    })
}

fn schedule(profile: Lens<Profile>) -> AnyView {
    const CASES: [&str; 2] = ["Repeat on days", "Run between dates"];
    let (schedule, now) = (field!(profile.schedule), profile.app.now);
    let switch = move |it: &mut Profile, case: &str| {
        let (zone, start) = (it.zone_name().unwrap_or("UTC").to_owned(), time::week_start(now) + 7 * DAY);
        let dates = Dates {
            zone: zone.clone(),
            start: time::digits_of(start),
            end: time::digits_of(start + DAY),
            written_offset: None,
        };
        it.schedule = if case == CASES[0] { weekly(OFFICE(), &zone) } else { Schedule::Dates(dates) };
    };
    let get = |it: &Profile| match it.schedule {
        Schedule::Weekly(_) => CASES[0],
        Schedule::Dates(_) => CASES[1],
        Schedule::None => "No schedule",
    };
    let zone = move || {
        let zone = profile.map(
            |it| it.zone_name().unwrap_or_default().to_owned(),
            |it, name| it.set_zone(Zone::windows_id(&name).unwrap_or(&name)),
        );
        row![" in ", zone.named("zone").zone(("Time zone", zone_picker::HELP))]
    };
    let fields = when(schedule.memo(std::mem::discriminant), move |_| {
        let repeating = variant!(schedule, Schedule::Weekly).map(|it| {
            it.map(|it| it.window, |it, window| (it.window, it.listed) = (window, None)).daily_window(false)
        });
        let dated = variant!(schedule, Schedule::Dates).map(|dates| {
            let start = dates
                .map(|it| it.start, |it, start| (it.start, it.written_offset) = (start, None))
                .named("start");
            row![
                " from ",
                start.date_time(("Start date", "On the clock of the time zone.")),
                " to ",
                field!(dates.end).date_time(("End date", "It outranks repeating conditions until then."))
            ]
        });
        repeating.or(dated).map_or_else(nothing, |fields| row![fields, zone()])
    });
    let about = (
        "Kind of schedule",
        "Dates outrank days of the week. Of two repeating windows, the later start wins.",
    );
    row![
        div("sentence", row![profile.named("schedule").mode(about, &CASES, get, switch), fields]),
        conversion(profile.ids().0)
    ]
}

fn rules(setting: Lens<Setting>, profile: Lens<Profile>) -> AnyView {
    let group = move |inward: bool| {
        let ids = profile.memo(move |it| {
            it.rules
                .iter()
                .filter(|rule| (rule.direction == Direction::In) == inward)
                .map(|rule| rule.id)
                .collect()
        });
        let add = move || {
            let rule = setting.with(|it| it.new_rule(if inward { Direction::In } else { Direction::Out }));
            profile.named("rules").update(|it| {
                it.add_rule(rule.clone());
                it.rules.last().inspect(|added| reveal(&it.rule_place(added, "metric")));
            });
        };
        let (words, quorum, label) = if inward {
            ("Scale in when ", "all are true", "+ Add scale-in rule")
        } else {
            ("Scale out when ", "any is true", "+ Add scale-out rule")
        };
        row![
            div("subheading", row![view! { <span>{words}<b>{quorum}</b></span> }, link(label, add)]),
            each(ids, move |id| rule::sentence(setting, profile, id))
        ]
    };
    row![group(false), group(true)]
}
