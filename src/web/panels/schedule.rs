//! The Schedule tab: a week of what is really in force, and each schedule on several clocks.

use std::sync::Arc;

use leptos::prelude::*;

use super::{findings, week_grid};
use crate::sim::overlay::{Pattern, Scheduled, Timetable};
use crate::time::{self, DAY, Days, Minute, Span, WEEK, YEAR, Zone};
use crate::web::controls::{
    Control, Options, ZONE_HELP, cells, div, list, live, nothing, remove_button, row, span, table, titles,
};
use crate::web::editor::tone_class;
use crate::web::memo::Memo;
use crate::web::state::App;
use crate::words;

pub fn panel(app: App) -> AnyView {
    // The grid opens on the clock of the schedules, which is how their author thinks of them.
    if app.chosen_zone.with_untracked(Option::is_none) {
        app.schedules
            .get_untracked()
            .first()
            .inspect(|first| app.chosen_zone.set(Some(first.zone.name().to_owned())));
    }
    // Monday's midnight, on the clock that is shown.
    let monday = app.remembered.signal("week", untrack(|| first_week(app)));
    let week = Memo::new(move |_| {
        Span::new(app.zone().instant(monday.get()), app.zone().instant(monday.get() + WEEK))
    });
    let timetable =
        Memo::new(move |_| app.read(|design| design.policy().timetable(week.get())).map(Arc::new));
    let go_to = move |at: Minute| monday.set(time::week_start(app.zone().wall(at)));
    let next_change = Memo::new(move |_| {
        app.zones
            .get()
            .iter()
            .filter_map(|zone| {
                zone.changes(Span::lasting(week.get().end, 2 * YEAR)).first().map(|(at, _)| *at)
            })
            .min()
    });
    let next_date = Memo::new(move |_| {
        let starts = app
            .read(|design| design.policy().schedules(week.get().end))
            .into_iter()
            .filter(|scheduled| scheduled.life.is_some())
            .filter_map(|scheduled| match scheduled.pattern {
                Pattern::Dates(span) => Some(span.start),
                Pattern::Times(times) => times.first().copied(),
                Pattern::Weekly(..) => None,
            });
        starts.filter(|start| *start >= week.get().end).min()
    });
    let jump = |text: &'static str, label: &'static str, to: Signal<Option<Minute>>| {
        view! { <button type="button" class="button" data-repeats aria-label=label disabled=move || to.get().is_none() on:click=move |_| to.get().into_iter().for_each(go_to)>{text}</button> }
    };
    let date = Control::loose(("Week of", "Type any date, such as 2027-03-22."), move || {
        time::digits_of(monday.get()).format("%Y-%m-%d").to_string()
    });
    let typed = move |text: &str| {
        time::parse_instant(text)
            .map(|at| monday.set(time::week_start(at)))
            .map_err(|_| "Type a date, such as 2027-03-22.".to_owned())
    };
    let paging = row![
        div("sentence", row!["Week of ", date.input(Vec::new(), typed), " in ", axis_zone(app)]),
        jump("‹", "Previous week", Signal::derive(move || Some(week.get().start - DAY))),
        jump("›", "Next week", Signal::derive(move || Some(week.get().end + DAY))),
        jump("Next clock change", "Next clock change", next_change.into()),
        jump("Next fixed date", "Next fixed date", next_date.into()),
    ];
    let added = live(move || {
        list(app.added_zones.get().into_iter().map(|name| {
            span(
                "chip",
                row![
                    Zone::or_utc(&name).city(),
                    remove_button("this zone", move || app
                        .added_zones
                        .update(|all| all.retain(|other| *other != name)))
                ],
            )
        }))
    });
    let add = Control::loose(("+ Add zone", ZONE_HELP), String::new).zone(Box::new(move |name| {
        if app.zones.get_untracked().contains(&Zone::or_utc(&name)) {
            app.tell(format!("{} is shown already.", Zone::or_utc(&name).city()));
        } else {
            app.added_zones.write().push(name);
        }
    }));
    row![
        div("bar", row![div("actions", paging), div("actions", row![added, add])]),
        week_grid::grid(app, monday, week, timetable),
        live(move || timetable.get().map_or_else(|_| nothing(), |timetable| hours(app, &timetable))),
        live(move || conversions(app, week.get())),
        findings::card(app),
    ]
}

/// The present week if a task or a dated condition is still to start in it, and otherwise that of the run.
fn first_week(app: App) -> Minute {
    let present = time::week_start(app.zone().wall(app.now));
    let rest = Span::new(app.now, app.zone().instant(present + WEEK));
    let has_firing = app
        .read(|design| design.policy().timetable(rest))
        .is_ok_and(|timetable| !timetable.firings.is_empty());
    let has_dates =
        app.schedules.get().iter().any(
            |scheduled| matches!(scheduled.pattern, Pattern::Dates(span) if span.overlap(rest).is_some()),
        );
    let run = app.read(|design| design.load.span().start).max(app.now);
    if has_firing || has_dates { present } else { time::week_start(app.zone().wall(run)) }
}

fn hours(app: App, timetable: &Timetable) -> AnyView {
    // A condition that is never in force is the one most worth seeing.
    let legend = app.read(|design| design.policy().legend());
    let mut totals: Vec<_> = legend.into_iter().map(|(name, tone)| (name, tone, 0)).collect();
    for entry in &timetable.spans {
        match totals.iter_mut().find(|(name, tone, _)| (name, *tone) == (&entry.name, entry.tone)) {
            Some(total) => total.2 += entry.when.minutes(),
            None => totals.push((entry.name.clone(), entry.tone, entry.when.minutes())),
        }
    }
    let total = |(name, tone, minutes): (String, _, i64)| {
        view! { <li><span class=format!("swatch {}", tone_class(tone))></span>{name}" "<b>{format!("{} h", words::number(minutes as f64 / 60.0))}</b></li> }
    };
    view! { <ul class="legend" aria-label="Hours this week">{totals.into_iter().map(total).collect_view()}</ul> }.into_any()
}

/// Of the schedules that are enabled and have not run out. One that repeats must have begun, too.
fn conversions(app: App, week: Span) -> AnyView {
    let (from, zones) = (week.start, app.zones.get());
    let mut schedules = app.read(|design| design.policy().schedules(from));
    schedules.retain(|scheduled| {
        let is_weekly = matches!(scheduled.pattern, Pattern::Weekly(..));
        scheduled.life.is_some_and(|life| life.end > week.start && (life.start < week.end || !is_weekly))
    });
    if schedules.is_empty() {
        return nothing();
    }
    let own_days = |scheduled: &Scheduled, zone: &Zone, at| {
        let Pattern::Weekly(windows, own) = &scheduled.pattern else { return Vec::new() };
        windows
            .iter()
            .map(|window| window.shifted(zone.offset_at(at) - own.offset_at(at)).days)
            .collect::<Vec<Days>>()
    };
    let reading = |scheduled: &Scheduled, zone: &Zone, at| {
        let other_day = own_days(scheduled, zone, at) != own_days(scheduled, &scheduled.zone, at);
        row![
            scheduled.pattern.read_in(zone, at),
            if other_day { span("other-day", "other day") } else { nothing() }
        ]
    };
    let cell = |scheduled: &Scheduled, zone: &Zone| {
        let moves = std::iter::successors(scheduled.pattern.next_move(zone, from), |last| {
            scheduled.pattern.next_move(zone, last.at + 1)
        });
        let moves = moves.take_while(|moved| {
            moved.at < from + YEAR && scheduled.life.is_some_and(|life| life.contains(moved.at))
        });
        let later = moves.map(|moved| {
            div(
                "muted",
                row![
                    format!("from {}: ", moved.changing.format(moved.at, "%-d %B")),
                    reading(scheduled, zone, moved.at)
                ],
            )
        });
        row![reading(scheduled, zone, from), list(later)]
    };
    let rows = schedules.iter().map(|scheduled| {
        cells([scheduled.name.clone()])
            .into_iter()
            .chain(zones.iter().map(|zone| cell(scheduled, zone)))
            .collect()
    });
    table(
        "Each schedule in each time zone",
        [titles(&["Schedule"]), zones.iter().map(Zone::city).collect()].concat(),
        rows.collect(),
    )
}

fn axis_zone(app: App) -> AnyView {
    let options = Signal::derive(move || {
        let mut zones = app.zones.get();
        zones.extend(Some(app.zone()).filter(|zone| !zones.contains(zone)));
        zones.iter().map(|zone| (zone.name().to_owned(), zone.city())).collect::<Options>()
    });
    let about = (
        "Time zone shown",
        "The clock that the week is shown on. It moves neither the schedules nor the traffic.",
    );
    Control::loose(about, move || app.zone().name().to_owned())
        .select(options, Box::new(move |name| app.chosen_zone.set(Some(name.to_owned()))))
}
