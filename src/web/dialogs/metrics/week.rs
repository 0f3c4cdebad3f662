//! A table of hours by weekdays, which becomes the shape of the sample load.

use leptos::prelude::*;

use super::feeding::amount;
use crate::time::Days;
use crate::web::controls::{Lens, cells, div, list, live, nothing, row, table};
use crate::web::dialogs::paragraph;
use crate::web::memo::Memo;
use crate::web::state::App;
use crate::workload::Shape;
use crate::workload::import::Week;
use crate::{limits, words};

const HOURS_SHOWN: [usize; 6] = [0, 6, 9, 12, 18, 23];

pub fn form(app: App, week: Memo<Option<Week>>, is_reading: Memo<bool>) -> AnyView {
    let (serves, zone) = (RwSignal::new(None), Lens::local(app.read(|design| design.load.zone.clone())));
    let first_serial = crate::web::controls::serial();
    let apply = move |_| {
        let (Some(week), Some(serves)) = (week.get(), serves.get()) else { return };
        app.edit(|design| {
            design.use_shape(Shape::Week);
            design.load.zone = zone.get();
            design.load.use_week(week.values, serves);
        });
        app.dialog.set(None);
    };
    let is_waiting = move || {
        is_reading.get() || serves.get().is_none() || app.editing.has_untaken_text_after(first_serial)
    };
    let about = ("One unit serves", "How much of the table's values takes one unit to 100% CPU.");
    row![
        live(move || week.get().map_or_else(nothing, |week| understood(&week))),
        div(
            "sentence",
            row![
                "Its hours are in ",
                zone.zone("Time zone of the file"),
                format!(", and one {} serves ", app.read(|design| design.policy().unit())),
                amount(about, serves, limits::NUMBER),
                " in the table's own terms"
            ]
        ),
        view! { <div class="actions"><button type="button" class="button primary" disabled=is_waiting on:click=apply>"Use this week"</button></div> },
    ]
}

fn understood(week: &Week) -> AnyView {
    let line = |(name, hours): (&&str, &[f64])| {
        cells([(*name).to_owned()].into_iter().chain(HOURS_SHOWN.map(|hour| words::number(hours[hour]))))
    };
    let head =
        ["Day".to_owned()].into_iter().chain(HOURS_SHOWN.map(|hour| format!("{hour:02}:00"))).collect();
    let rows = Days::NAMES.iter().zip(week.values.chunks(24)).map(line).collect();
    row![
        div("callout", row![week.extent(), list(week.remarks.iter().map(paragraph))]),
        div("numbers", table("Some hours, as understood", head, rows))
    ]
}
