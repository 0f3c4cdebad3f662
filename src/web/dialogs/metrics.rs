//! Brings in recorded metrics, showing what was understood before anything is used.

use std::sync::Arc;

use leptos::prelude::*;

use super::{paragraph, paste_area, problem};
use crate::choice::Choice;
use crate::load::feed::{self, Basis};
use crate::load::import::{self, DateOrder, Error, Import};
use crate::load::{RecordedAt, Recording};
use crate::numbers::typed;
use crate::time::Zone;
use crate::web::controls::{
    Control, Options, ZONE_HELP, button, div, file_picker, fold, link, list, live, nothing, row, table,
    titles, when,
};
use crate::web::memo::{Memo, derived};
use crate::web::opening::{self, Upload};
use crate::web::state::App;
use crate::words;

pub fn metrics(app: App, first: Option<Upload>) -> AnyView {
    let (file, cause) = (RwSignal::new(first), RwSignal::new(None));
    let (zone, order) = (RwSignal::new("UTC".to_owned()), RwSignal::new(None::<DateOrder>));
    let result = derived(move |_| {
        let options = import::Options { zone: Zone::or_utc(&zone.get()), date_order: order.get() };
        file.get().map(|(name, bytes)| import::read(&name, &bytes, &options))
    });
    let take = move |files: Result<Vec<Upload>, String>| {
        order.set(None);
        cause.set(files.map(|mut files| file.set(files.pop())).err());
    };
    let understood = live(move || match result.get() {
        None => nothing(),
        Some(Err(Error::Unreadable(why))) => problem(RwSignal::new(Some(why))),
        Some(Err(question)) => {
            let answers = DateOrder::ALL
                .iter()
                .map(|it| button("button", words::capitalised(it.words()), move || order.set(Some(*it))));
            div(
                "callout warning",
                row![paragraph(format!("{question} Which comes first?")), div("actions", list(answers))],
            )
        }
        Some(Ok(import)) => untrack(|| preview(app, import, zone)),
    });
    let command = app.read(|design| design.policy().metrics_command(app.now));
    row![
        fold(
            "The command that gets the data",
            row![
                view! { <pre class="code wrapped">{command.clone()}</pre> },
                link("Copy the command", move || app.copy(command.clone(), "the command"))
            ]
        ),
        div(
            "actions",
            row![
                file_picker("Choose a file", false, take),
                div("muted", row!["A monitor's JSON, CSV, TSV or .xlsx, up to 64 MB and 400 days."])
            ]
        ),
        paste_area("Or paste cells from a spreadsheet", move |text| take(Ok(Vec::from_iter(
            (!text.trim().is_empty()).then(|| opening::pasted(&text))
        )))),
        problem(cause),
        understood,
    ]
}

fn preview(app: App, Import { recording, assumed_zone, remarks }: Import, zone: RwSignal<String>) -> AnyView {
    let (recording, watched) = (Arc::new(recording), app.read(|design| design.policy().watched()));
    let (span, utc) = (recording.span(), Zone::utc());
    let columns = RwSignal::new(feed::match_columns(&recording, &watched));
    let named: Options = recording
        .columns
        .iter()
        .enumerate()
        .map(|(index, it)| (index.to_string(), it.name.clone()))
        .collect();
    let rows = watched.iter().enumerate().map(|(index, metric)| {
        let about = ("Column", "The column that feeds this metric. Without one it counts as missing data.");
        let options =
            [(String::new(), "no data".to_owned())].into_iter().chain(named.clone()).collect::<Options>();
        let control = Control::loose(about, move || {
            columns.with(|it| it[index].map(|it| it.to_string()).unwrap_or_default())
        });
        let recording = recording.clone();
        let facts = live(move || {
            columns
                .with(|it| it[index])
                .map(|column| facts(&recording, column))
                .unwrap_or_default()
                .into_any()
        });
        vec![
            words::capitalised(&metric.label).into_any(),
            control.select(
                Signal::stored(options),
                Box::new(move |it| columns.write()[index] = it.parse().ok()),
            ),
            facts,
        ]
    });
    let feeds =
        table("Which column feeds which metric", titles(&["Metric", "Column", "Found"]), rows.collect());

    let (kind, amount) = (
        RwSignal::new(feed::size_column(&recording).map_or("size".to_owned(), |column| column.to_string())),
        RwSignal::new(None::<f64>),
    );
    let unit = app.read(|design| design.policy().unit());
    let kinds = [
        ("size", format!("it was recorded at a fixed number of {unit}s")),
        ("serves", format!("it is traffic, and one {unit} serves")),
        ("replay", "nothing: replay it as it was".to_owned()),
    ];
    let by_column = named
        .iter()
        .filter(|_| named.len() > 1)
        .map(|(index, name)| (index.clone(), format!("the number of {unit}s is in the column {name}")));
    let kinds: Options =
        kinds.into_iter().map(|(kind, words)| (kind.to_owned(), words)).chain(by_column).collect();
    let basis = Memo::new(move |_| match kind.get().as_str() {
        "replay" => Some(Basis::Replay),
        "size" => amount.get().map(|size| Basis::RecordedAt(RecordedAt::Size(size))),
        "serves" => amount.get().map(Basis::UnitServes),
        column => column.parse().ok().map(|column| Basis::RecordedAt(RecordedAt::Column(column))),
    });
    let interval = words::duration(recording.interval.into());
    let summary = format!(
        "{} to {} UTC: {}, one every {interval}.",
        utc.format(span.start, "%-d %b %Y %H:%M"),
        utc.format(span.end, "%-d %b %Y %H:%M"),
        words::count(recording.steps.len(), "row")
    );
    let detail = when(Memo::new(move |_| kind.get()), move |kind| {
        let positive = move |text: &str| {
            let number = if text.trim().is_empty() { None } else { Some(typed::number(text)?) };
            if number.is_some_and(|number| number <= 0.0) {
                return Err("Type a number above 0.".to_owned());
            }
            amount.set(number);
            Ok(())
        };
        let field = |about| {
            Control::loose(about, move || amount.get().map(|it| it.to_string()).unwrap_or_default())
                .input(Vec::new(), positive)
        };
        match kind.as_str() {
            "size" => field(("Recorded at", "The capacity while the metrics were recorded.")),
            "serves" => row![
                field(("One unit serves", "How much of the recorded value fills one unit.")),
                format!(" per {interval}")
            ],
            "replay" => div(
                "muted",
                row!["The metrics then ignore capacity, so overload is unknown and tuning is not possible."],
            ),
            _ => nothing(),
        }
    });
    let apply = move |_| {
        let Some(basis) = basis.get() else { return };
        app.edit(|design| design.load.use_recording(recording.clone(), &watched, &columns.get(), basis));
        app.dialog.set(None);
    };
    let clock = Control::loose(("Time zone of the file", ZONE_HELP), move || zone.get())
        .zone(Box::new(move |name| zone.set(name)));
    let about = (
        "What is known about the capacity",
        "This lets the metrics answer a capacity other than the recorded one.",
    );
    row![
        div("callout", row![summary, list(remarks.into_iter().map(paragraph))]),
        if assumed_zone {
            div("sentence", row!["Its times have no zone, and are read in ", clock])
        } else {
            nothing()
        },
        feeds,
        div(
            "sentence",
            row![
                "What is known: ",
                Control::loose(about, move || kind.get())
                    .select(Signal::stored(kinds), Box::new(move |it| kind.set(it.to_owned()))),
                " ",
                detail
            ]
        ),
        view! { <div class="actions"><button type="button" class="button primary" on:click=apply
        disabled=move || basis.get().is_none() || columns.with(|it| it.iter().all(Option::is_none))>"Use these metrics"</button></div> },
    ]
}

fn facts(recording: &Recording, column: usize) -> String {
    let values: Vec<f64> = recording.columns[column].values.iter().flatten().copied().collect();
    let ((low, high), (gaps, minutes)) =
        (crate::chart::scale::extremes(&values).unwrap_or_default(), recording.gaps(column));
    let gaps = if gaps == 0 {
        "no gaps".to_owned()
    } else {
        format!("{} ({} in all)", words::count(gaps, "gap"), words::minutes(minutes as i64))
    };
    format!("{} to {}, {gaps}", words::number(low), words::number(high))
}
