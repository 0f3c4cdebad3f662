//! An alarm's effective period: local hours in, and both of the cloud's forms out.

use leptos::prelude::*;

use crate::alibaba::cron::{Cron, CronError, Form};
use crate::alibaba::{Asked, Effective};
use crate::time::{Days, TimeOfDay, Weekly};
use crate::web::controls::{About, div, list, live, nothing, row, when};
use crate::web::editor::conversion;
use crate::web::lens::{Lens, field};
use crate::web::state::App;
use crate::web::zone_picker;

const CASES: [&str; 3] = ["always", "between two times", "by a cron expression"];

pub fn fields(effective: Lens<Effective>) -> AnyView {
    let now = effective.app.now;
    let office = move || {
        Asked::new(
            Weekly::between(Days::EVERY, TimeOfDay::new(9, 0), TimeOfDay::new(18, 0)),
            "Asia/Shanghai",
            now,
        )
    };
    let case =
        |it: &Effective| CASES[if it.asked.is_some() { 1 } else { 2 * usize::from(!it.cron.is_empty()) }];
    let switch = move |it: &mut Effective, case: &str| {
        let window = Effective::from_asked(it.window().unwrap_or_else(office));
        *it = match CASES.iter().position(|other| *other == case) {
            Some(1) => window,
            Some(2) => Effective::typed(&window.cron),
            _ => Effective::default(),
        };
    };
    let detail = when(effective.memo(case), move |case| {
        match CASES.iter().position(|other| *other == case) {
            Some(1) => {
                let asked = effective.map(
                    move |it| it.asked.clone().unwrap_or_else(office),
                    move |it, asked| *it = Effective::from_asked(Asked::new(asked.window, &asked.zone, now)),
                );
                row![
                    field!(asked.window).daily_window(true),
                    " in ",
                    field!(asked.zone).zone(("Time zone", zone_picker::HELP))
                ]
            }
            Some(2) => {
                let about = (
                    "Effective period",
                    "Second, minute, hour, day, month: five fields in UTC, or with TZ=+08 before and ? after.",
                );
                row![" ", expression(field!(effective.cron).named("effective"), about, Cron::effective)]
            }
            _ => nothing(),
        }
    });
    let forms = live(move || {
        effective.with(|it| it.api_form().map(|api| (it.console_form(), api))).map_or_else(
            nothing,
            |(console, api)| {
                let console = console
                    .map_or_else(|| row!["not possible"], |form| view! { <code>{form}</code> }.into_any());
                div(
                    "conversion",
                    row![
                        div("", row!["Console (UTC) ", console]),
                        div("", row!["API ", view! { <code>{api}</code> }])
                    ],
                )
            },
        )
    });
    let about = ("Effective", "Outside this period the task can be in alarm, and runs nothing.");
    row![
        div("sentence", row!["Effective ", effective.mode(about, &CASES, case, switch), detail]),
        forms,
        conversion(effective.ids().0)
    ]
}

/// A cron field that explains itself, with its next times in each zone, as it is typed.
pub fn expression(text: Lens<String>, about: About, parse: fn(&str) -> Result<Cron, CronError>) -> AnyView {
    let app = App::get();
    let read = move |typed: &str| {
        let pointed = |error: CronError| {
            format!(
                "{}▸{}◂{}  {error}",
                &typed[..error.range.start],
                &typed[error.range.clone()],
                &typed[error.range.end..]
            )
        };
        parse(typed).map(|_| typed.to_owned()).map_err(pointed)
    };
    let explained = live(move || {
        let Ok(cron) = text.with(|it| parse(it)) else { return nothing() };
        let coming =
            if cron.form == Form::Task { cron.hourly_at_most() } else { cron.clone() }.upcoming(app.now, 3);
        let in_zone = |zone: crate::time::Zone| {
            let one = |span: &crate::time::Span| {
                if cron.form == Form::Task {
                    zone.moment(span.start)
                } else {
                    format!("{}–{}", zone.moment(span.start), zone.clock(span.end))
                }
            };
            div(
                "",
                row![format!("{}: {}", zone.city(), coming.iter().map(one).collect::<Vec<_>>().join(", "))],
            )
        };
        // Alibaba's own clock is always among them, since that is where the digits mislead.
        let mut zones = app.zones();
        zones.extend(Some(crate::time::Zone::or_utc("Asia/Shanghai")).filter(|zone| !zones.contains(zone)));
        div(
            "conversion",
            row![
                view! { <b>{cron.sentence()}</b> },
                list(zones.into_iter().filter(|_| !coming.is_empty()).map(in_zone))
            ],
        )
    });
    row![text.typed(about, Vec::new(), Box::new(String::clone), Box::new(read)), explained]
}
