//! An alarm's effective period: local hours in, and both of the cloud's forms out.

use leptos::prelude::*;

use crate::alibaba::cron::{Cron, CronError};
use crate::alibaba::{Asked, Effective, EffectiveKind};
use crate::time::{Span, Zone};
use crate::web::controls::{About, Lens, div, field, list, live, nothing, row, when};
use crate::web::editor::conversion;
use crate::web::state::App;

pub fn fields(effective: Lens<Effective>) -> AnyView {
    let now = effective.app.now;
    let kind =
        effective.map(Effective::kind, move |effective, kind| *effective = effective.as_kind(kind, now));
    let detail = when(kind.memo(|kind| *kind), move |kind| match kind {
        EffectiveKind::Always => nothing(),
        EffectiveKind::Hours => hours(effective),
        EffectiveKind::Cron => by_cron(effective),
    });
    let forms = live(move || {
        let effective = effective.get();
        let Some(api) = effective.api_form() else { return nothing() };
        let console = effective
            .console_form()
            .map_or_else(|| row!["not possible"], |form| view! { <code>{form}</code> }.into_any());
        div(
            "conversion",
            row![
                div("", row!["Console (UTC) ", console]),
                div("", row!["API ", view! { <code>{api}</code> }])
            ],
        )
    });
    let about = ("Effective", "Outside this period the task can be in alarm, and runs nothing.");
    row![div("sentence", row!["Effective ", kind.choose(about), detail]), forms, conversion(effective.ids.0)]
}

fn hours(effective: Lens<Effective>) -> AnyView {
    let now = effective.app.now;
    let asked = effective.map(
        |effective| effective.asked.clone().unwrap_or_default(),
        move |effective, asked| {
            *effective = Effective::from_asked(Asked::new(asked.window, &asked.zone, now))
        },
    );
    row![field!(asked.window).window(), " in ", field!(asked.zone).zone("Time zone")]
}

fn by_cron(effective: Lens<Effective>) -> AnyView {
    let help = "Second, minute, hour, day, month: five fields in UTC, or with TZ=+08 before and ? after.";
    let app = effective.app;
    let coming = live(move || {
        let spans = effective.with(Effective::parse).map(|cron| cron.upcoming(app.now, 3));
        div("conversion", on_each_clock(app, &spans.unwrap_or_default()))
    });
    row![" ", expression(field!(effective.cron), ("Effective period", help), Cron::effective), coming]
}

/// A cron field that says what it means as it is typed.
pub fn expression(text: Lens<String>, about: About, parse: fn(&str) -> Result<Cron, CronError>) -> AnyView {
    let read = move |typed: &str| {
        let pointed = |error: CronError| {
            let (before, after) = (&typed[..error.range.start], &typed[error.range.end..]);
            format!("{before}▸{}◂{after}  {error}", &typed[error.range.clone()])
        };
        parse(typed).map(|_| typed.to_owned()).map_err(pointed)
    };
    let sentence = live(move || match parse(&text.get()) {
        Ok(cron) => div("conversion", view! { <b>{cron.sentence()}</b> }.into_any()),
        Err(_) => nothing(),
    });
    row![text.typed(about, Vec::new(), Box::new(String::clone), Box::new(read)), sentence]
}

/// A line for each zone. An empty span is a single moment.
pub fn on_each_clock(app: App, spans: &[Span]) -> AnyView {
    let line = |zone: Zone| {
        let one = |span: &Span| match span.minutes() {
            0 => zone.moment(span.start),
            _ => format!("{}–{}", zone.moment(span.start), zone.clock(span.end)),
        };
        div("", row![format!("{}: {}", zone.city(), spans.iter().map(one).collect::<Vec<_>>().join(", "))])
    };
    // Alibaba's own clock is always among them, since that is where the digits mislead.
    let mut zones = app.zones.get();
    zones.extend(Some(Zone::or_utc("Asia/Shanghai")).filter(|zone| !zones.contains(zone)));
    list(zones.into_iter().filter(|_| !spans.is_empty()).map(line))
}
