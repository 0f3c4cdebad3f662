//! The card for one condition: its sizes, its schedule and its rules.

use leptos::prelude::*;

use super::{ladder, rule};
use crate::azure::{Edit, Field, Profile, ScheduleKind, Setting, Value, symbolic};
use crate::finding::Id;
use crate::sim::Direction;
use crate::web::controls::{
    About, Control, Lens, Part, WindowFields, div, editable, link, live_text, more, nothing, row, shown_if,
    span, when,
};
use crate::web::editor::cards::cards;
use crate::web::editor::{self, conversion, set_aside, tone_class};
use crate::web::memo::Memo;

pub fn card(setting: Part<Setting>, id: Id) -> Option<AnyView> {
    let profile = setting.part((id, 0), move |setting| setting.profile(id).cloned())?;
    let is_default =
        setting.memo(move |setting| setting.profile(id).is_some_and(|profile| setting.is_default(profile)));
    let is_further = Memo::new(move |_| !is_default.get());
    let tone = setting
        .memo(move |setting| Some(format!("swatch {}", tone_class(setting.tone_of(setting.profile(id)?)))));
    let action = move |label, edit: Edit| link(label, move || setting.app.apply([edit.clone()]));
    let further = move || {
        row![
            action("Move up", Edit::Move { condition: id, by: -1 }),
            action("Move down", Edit::Move { condition: id, by: 1 }),
            action("Delete condition", Edit::Remove((id, 0)))
        ]
    };
    let actions = row![action("Duplicate", Edit::Duplicate((id, 0))), shown_if(is_further, further)];
    let title = row![
        view! { <span class=move || tone.get()></span> },
        editable!(profile.name, Value::Name)
            .symbolic(("Condition name", "Shown in the portal and in the run history.")),
        shown_if(is_default, || span("muted aside", "when no other condition applies")),
    ];
    let kept = setting.memo(move |setting| setting.set_aside(id).map(|kept| kept.rules.len()));
    // A condition whose bounds meet while they are typed must not lose its fields.
    let is_typing = move || setting.app.editing.draft.with(Option::is_some);
    let holds = Memo::new(move |last: Option<&bool>| {
        profile.with(Profile::holds_a_size) && !(last == Some(&false) && is_typing())
    });
    let has_rules = Memo::new(move |_| !holds.get());
    let content = row![
        div("card-title", title),
        more("More about this condition", div("actions", actions)),
        div("sentence", row![mode(profile, holds), when(holds, move |holds| sizes(setting, profile, holds))]),
        set_aside(Memo::new(move |_| kept.get().filter(|_| holds.get()).unwrap_or(0)), "rule"),
        shown_if(is_further, move || schedule(profile)),
        shown_if(has_rules, move || own_or_shared_rules(setting, profile)),
    ];
    Some(editor::card(profile.memo(|profile| symbolic::readable(&profile.name)).into(), content))
}

fn mode(profile: Part<Profile>, holds: Memo<bool>) -> AnyView {
    const CASES: [&str; 2] = ["Scale on a metric", "Hold a size"];
    let control = Control {
        about: ("Scale mode", "Follow rules between a minimum and a maximum, or hold one size."),
        place: Some(profile.with(|profile| profile.place(Field::Mode))),
        text: Signal::derive(move || CASES[usize::from(holds.get())].to_owned()),
    };
    let switch =
        move |case: &str| profile.app.apply([Edit::Set(profile.ids, Value::Holds(case == CASES[1]))]);
    control
        .select(Signal::stored(CASES.map(|case| (case.to_owned(), case.to_owned())).into()), Box::new(switch))
}

/// A rung of the ladder, or any whole number.
pub fn size(setting: Part<Setting>, size: Lens<i64>, about: About) -> AnyView {
    when(setting.memo(|setting| setting.target.sizes().rungs()), move |rungs| match rungs {
        Some(rungs) => size.pick(about, rungs.map(|rung| (rung, rung.to_string())).into(), i64::to_string),
        None => size.integer(about),
    })
}

fn sizes(setting: Part<Setting>, profile: Part<Profile>, holds: bool) -> AnyView {
    let units = live_text(move || setting.with(|setting| format!(" {}s", setting.unit())));
    if holds {
        let about = ("Size", "Applies the minute the condition starts, up or down.");
        return row![
            " of ",
            size(setting, editable!(profile.minimum, Value::Size), about),
            units,
            ladder::ladder(setting, profile, holds)
        ];
    }
    let minimum = ("Minimum", "Capacity never stays below this while the condition is in force.");
    let maximum = ("Maximum", "Capacity never stays above this while the condition is in force.");
    let default = ("Default size", "Azure goes up to this when it cannot read a metric.");
    row![
        " from ",
        size(setting, editable!(profile.minimum, Value::Minimum), minimum),
        " to ",
        size(setting, editable!(profile.maximum, Value::Maximum), maximum),
        units,
        ", default ",
        size(setting, editable!(profile.default, Value::DefaultSize), default),
        ladder::ladder(setting, profile, holds),
    ]
}

fn schedule(profile: Part<Profile>) -> AnyView {
    let kind = profile.field(|profile| profile.schedule.kind(), Value::ScheduleKind);
    let fields = when(kind.memo(|kind| *kind), move |_| {
        let zone = profile.field(|profile| profile.zone_name().unwrap_or_default().to_owned(), Value::Zone);
        match weekly_fields(profile).or_else(|| date_fields(profile)) {
            Some(fields) => row![fields, " in ", zone.zone("Time zone")],
            None => nothing(),
        }
    });
    let about = (
        "Kind of schedule",
        "Dates outrank days of the week. Of two repeating windows, the later start wins.",
    );
    row![
        div("sentence", row![kind.choose_among(about, &[ScheduleKind::Weekly, ScheduleKind::Dates]), fields]),
        conversion(profile.ids.0)
    ]
}

fn weekly_fields(profile: Part<Profile>) -> Option<AnyView> {
    let window = profile.part(profile.ids, |profile| Some(profile.recurrence()?.window))?;
    let fields = WindowFields {
        window: window.memo(|window| *window),
        days: editable!(window.days, Value::Days),
        start: editable!(window.start, Value::StartTime),
        end: window.field(|window| window.end().map(|(end, _)| end), Value::EndTime),
        needs_end: false,
    };
    Some(fields.view())
}

fn date_fields(profile: Part<Profile>) -> Option<AnyView> {
    let dates = profile.part(profile.ids, |profile| profile.dates().cloned())?;
    Some(row![
        " from ",
        editable!(dates.start, Value::StartDate).date_time(("Start date", "On the clock of the time zone.")),
        " to ",
        editable!(dates.end, Value::EndDate)
            .date_time(("End date", "It outranks repeating conditions until then."))
    ])
}

fn own_or_shared_rules(setting: Part<Setting>, profile: Part<Profile>) -> AnyView {
    let condition = profile.ids.0;
    let switch =
        move |label, shares| link(label, move || setting.app.apply([Edit::ShareRules { condition, shares }]));
    when(setting.memo(move |setting| setting.shares_rules(condition)), move |shares| match shares {
        true => div(
            "actions",
            row![span("muted", "It has the default's rules."), switch("Give it rules of its own", false)],
        ),
        false => row![
            rules(setting, profile),
            shown_if(setting.memo(move |setting| setting.can_share_rules(condition)), move || switch(
                "Use the default's rules instead",
                true
            ))
        ],
    })
}

fn rules(setting: Part<Setting>, profile: Part<Profile>) -> AnyView {
    let group =
        move |direction: Direction, words: &'static str, quorum: &'static str, label: &'static str| {
            // A rule with no direction is listed with those that scale out.
            let ids = profile.memo(move |profile| {
                let listed = profile
                    .rules
                    .iter()
                    .filter(|rule| (rule.direction == Direction::In) == (direction == Direction::In));
                listed.map(|rule| rule.id).collect()
            });
            let add = move || {
                let rule = setting.with(|setting| setting.new_rule(direction));
                profile.app.apply([Edit::AddRule { condition: profile.ids.0, rule }]);
            };
            row![
                div("subheading", row![view! { <span>{words}<b>{quorum}</b></span> }, link(label, add)]),
                cards(ids, Some(profile.ids.0), move |id| rule::sentence(setting, profile, id))
            ]
        };
    row![
        group(Direction::Out, "Scale out when ", "any is true", "+ Add scale-out rule"),
        group(Direction::In, "Scale in when ", "all are true", "+ Add scale-in rule")
    ]
}
