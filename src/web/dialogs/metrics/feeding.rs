//! Which column feeds which metric, and what is known about the capacity behind them.

use std::sync::Arc;

use leptos::prelude::*;

use crate::numbers::typed;
use crate::web::controls::{
    About, Control, Options, div, list, live, live_text, nothing, row, serial, span, table, titles, when,
};
use crate::web::memo::Memo;
use crate::web::state::App;
use crate::worker::jobs::Upload;
use crate::workload::feed::{Basis, Feed};
use crate::workload::import::Import;
use crate::workload::matching::{self, Match};
use crate::workload::{Nature, RecordedAt, Watched};
use crate::{limits, words};

const NO_DATA: &str = "none";
const SIZE: &str = "size";
const SERVES: &str = "serves";
const REPLAY: &str = "replay";
const IN_HISTORY: &str = "history";

/// The user's choices name columns, so that they outlast another reading of the file.
#[derive(Clone, Copy)]
pub struct Feeding {
    app: App,
    import: Memo<Option<Arc<Import>>>,
    watched: StoredValue<Vec<Watched>>,
    /// For each watched metric.
    chosen: RwSignal<Vec<Option<String>>>,
    /// The column of the traffic itself.
    chosen_traffic: RwSignal<Option<String>>,
    /// Why the last try was refused.
    refusal: RwSignal<Option<String>>,
    /// One of the three kinds of basis, or the column that holds the size.
    chosen_kind: RwSignal<Option<String>>,
    size: RwSignal<Option<f64>>,
    serves: RwSignal<Option<f64>>,
    matches: Memo<Vec<Match>>,
    logs: RwSignal<Vec<Upload>>,
    /// Fields of this dialog have higher serial numbers.
    first_serial: usize,
}

fn key(import: &Import, column: usize) -> String {
    format!("{}. {}", import.series[column].number, import.name_of(column))
}

fn column_of(import: &Import, wanted: &str) -> Option<usize> {
    (0..import.series.len()).find(|column| key(import, *column) == wanted)
}

fn follows_traffic(metric: &Watched) -> bool {
    metric.nature.is_percent() || metric.nature == Nature::Queue
}

impl Feeding {
    pub fn new(app: App, import: Memo<Option<Arc<Import>>>, logs: RwSignal<Vec<Upload>>) -> Self {
        let (watched, catalogue) =
            app.read(|design| (design.policy().watched(), design.policy().catalogue()));
        let chosen = RwSignal::new(vec![None::<String>; watched.len()]);
        let (watched, chosen_kind) = (StoredValue::new(watched), RwSignal::new(None::<String>));
        let matches = Memo::new(move |_| {
            let Some(import) = import.get() else { return Vec::new() };
            let is_traffic = chosen_kind.get().as_deref() == Some(SERVES);
            let guesses = matching::match_all(&import.series, &watched.get_value(), &catalogue, is_traffic);
            let decided = |(guess, chosen): (Match, Option<String>)| match chosen {
                None => guess,
                Some(chosen) if chosen == NO_DATA => Match::Nothing,
                Some(chosen) => column_of(&import, &chosen).map_or(Match::Unclear(Vec::new()), Match::One),
            };
            guesses.into_iter().zip(chosen.get()).map(decided).collect()
        });
        let (size, serves) = (RwSignal::new(None), RwSignal::new(None));
        Self {
            app,
            import,
            watched,
            chosen,
            chosen_kind,
            chosen_traffic: RwSignal::new(None),
            refusal: RwSignal::new(None),
            size,
            serves,
            matches,
            logs,
            first_serial: serial(),
        }
    }

    pub fn forget_columns(self) {
        self.chosen.write().fill(None);
        self.chosen_traffic.set(None);
    }

    /// The column of the traffic. Once the file is said to hold traffic, that is the one which would feed the CPU or the queue.
    fn traffic(self) -> Option<usize> {
        if let Some(chosen) = self.chosen_traffic.get() {
            return column_of(&*self.import.get()?, &chosen);
        }
        let watched = self.watched.get_value();
        let mut fed = watched.iter().zip(self.columns()).filter(|(metric, _)| follows_traffic(metric));
        fed.find_map(|(_, column)| column).filter(|_| self.kind() == SERVES)
    }

    fn feed(self) -> Result<Feed, String> {
        let (traffic, mut columns) = (self.traffic(), self.columns());
        for (metric, column) in self.watched.get_value().iter().zip(&mut columns) {
            if traffic.is_some() && follows_traffic(metric) && (*column == traffic || self.kind() == SERVES) {
                *column = None;
            }
        }
        Ok(Feed { columns, traffic, basis: self.basis()? })
    }

    /// For each watched metric.
    pub fn columns(self) -> Vec<Option<usize>> {
        let column = |found| if let Match::One(column) = found { Some(column) } else { None };
        self.matches.get().into_iter().map(column).collect()
    }

    fn kind(self) -> String {
        let Some(import) = self.import.get() else { return SIZE.to_owned() };
        let has_logs = !self.logs.with(Vec::is_empty);
        // A history says what the sizes were, so nothing else may.
        let plain: &[&str] = if has_logs { &[IN_HISTORY, SERVES] } else { &[SIZE, SERVES, REPLAY] };
        let is_offered = |kind: &String| plain.contains(&kind.as_str()) || column_of(&import, kind).is_some();
        let suggested = || import.size_column(&self.columns()).map(|column| key(&import, column));
        self.chosen_kind.get().filter(is_offered).or_else(suggested).unwrap_or(plain[0].to_owned())
    }

    /// Or what is still to be said.
    fn basis(self) -> Result<Basis, &'static str> {
        if self.app.editing.has_untaken_text_after(self.first_serial) {
            return Err("A field above has not taken what you typed.");
        }
        let has_traffic = self.traffic().is_some();
        if !has_traffic && self.matches.with(|all| all.iter().any(|found| matches!(found, Match::Unclear(_))))
        {
            return Err("Choose a column, or no data, where there is a question mark.");
        }
        if !has_traffic && self.columns().iter().all(Option::is_none) {
            return Err("Choose a column for the traffic, or for at least one metric.");
        }
        match self.kind().as_str() {
            REPLAY | IN_HISTORY => Ok(Basis::Replay),
            SIZE => Ok(Basis::RecordedAt(RecordedAt::Size(
                self.size.get().ok_or("Type the number that it was recorded at.")?,
            ))),
            SERVES => Ok(Basis::UnitServes(self.serves.get().ok_or("Type how much one unit serves.")?)),
            column => {
                let column = self.import.get().and_then(|import| column_of(&import, column));
                Ok(Basis::RecordedAt(RecordedAt::Column(column.ok_or("Choose the column of the capacity.")?)))
            }
        }
    }

    pub fn view(self, is_reading: Memo<bool>) -> AnyView {
        let apply = move |_| {
            let (Ok(feed), Some(import)) = (self.feed(), self.import.get()) else { return };
            self.app.edit(|design| self.refusal.set(design.use_recording(&import, &feed).err()));
            if self.refusal.with(Option::is_some) {
                return;
            }
            let Feed { columns, basis, .. } = feed;
            let logs = self.logs.get();
            if !logs.is_empty()
                || matches!(basis, Basis::RecordedAt(RecordedAt::Column(_)))
                || import.size_column(&columns).is_some()
            {
                self.app.take_history(logs);
            }
            self.app.dialog.set(None);
        };
        let rows =
            self.watched.get_value().into_iter().enumerate().map(|(index, metric)| self.line(index, metric));
        let missing = live_text(move || self.basis().err().unwrap_or_default().to_owned());
        row![
            table(
                "Which column feeds which metric",
                titles(&["Metric", "Column"]),
                [self.traffic_line()].into_iter().chain(rows).collect()
            ),
            self.capacity(),
            live(move || list(
                self.refusal
                    .get()
                    .map(|cause| view! { <p class="callout error" role="alert">{cause}</p> }.into_any())
            )),
            view! {
                <div class="actions">
                    <button type="button" class="button primary" on:click=apply disabled=move || is_reading.get() || self.basis().is_err()>"Use these metrics"</button>
                    {span("muted", missing)}
                </div>
            },
        ]
    }

    /// Each column, worded by `words`.
    fn options(self, words: impl Fn(&str) -> String) -> Options {
        let Some(import) = self.import.get() else { return Vec::new() };
        (0..import.series.len())
            .map(|column| key(&import, column))
            .map(|key| (key.clone(), words(&key)))
            .collect()
    }

    fn traffic_line(self) -> Vec<AnyView> {
        let value = move || {
            self.import
                .get()
                .zip(self.traffic())
                .map_or(NO_DATA.to_owned(), |(import, column)| key(&import, column))
        };
        let options = Signal::derive(move || {
            [vec![(NO_DATA.to_owned(), "not in the file".to_owned())], self.options(str::to_owned)].concat()
        });
        let about = (
            "Traffic column",
            "Requests, or a queue's arrivals a minute. Every metric without a column follows from it.",
        );
        let choose = move |key: &str| {
            self.chosen_traffic.set(Some(key.to_owned()));
            let shows_size = untrack(|| {
                self.import.get().is_some_and(|import| import.size_column(&self.columns()).is_some())
            });
            if key != NO_DATA && !shows_size && self.chosen_kind.with_untracked(Option::is_none) {
                self.chosen_kind.set(Some(SERVES.to_owned()));
            }
        };
        vec![row!["Traffic"], Control::loose(about, value).select(options, Box::new(choose))]
    }

    fn line(self, index: usize, metric: Watched) -> Vec<AnyView> {
        let found = move || self.import.get().zip(self.matches.get().get(index).cloned());
        let follows = follows_traffic(&metric);
        let value = move || match found() {
            Some((import, Match::One(column))) if Some(column) != self.traffic() || !follows => {
                key(&import, column)
            }
            Some((_, Match::Nothing | Match::One(_))) => NO_DATA.to_owned(),
            Some(_) if self.traffic().is_some() => NO_DATA.to_owned(),
            _ => "?".to_owned(),
        };
        let options = Signal::derive(move || {
            let none = if self.traffic().is_some() { "follows the traffic" } else { "no data" };
            [vec![(NO_DATA.to_owned(), none.to_owned())], self.options(str::to_owned)].concat()
        });
        let about = ("Column", "The column that feeds this metric. Without one it counts as missing data.");
        let select = Control::loose(about, value)
            .select(options, Box::new(move |key| self.chosen.write()[index] = Some(key.to_owned())));
        let label = [words::capitalised(&metric.label), metric.filter.clone()].join(" ");
        let doubts = live(move || {
            let doubts = match found() {
                Some((import, Match::One(column))) => import.doubts(&metric, column, self.kind() == SERVES),
                Some((_, Match::Unclear(_))) if self.traffic().is_none() => {
                    vec![format!("Which column is the value of {}?", metric.label)]
                }
                _ => Vec::new(),
            };
            list(doubts.into_iter().map(|doubt| div("callout warning", row![doubt])))
        });
        vec![label.into_any(), row![select, doubts]]
    }

    fn capacity(self) -> AnyView {
        let unit = self.app.read(|design| design.policy().unit());
        let kinds = Signal::derive(move || {
            let mut kinds = vec![
                (SIZE.to_owned(), format!("it was recorded at a fixed number of {unit}s")),
                (SERVES.to_owned(), format!("it is traffic, and one {unit} serves")),
                (REPLAY.to_owned(), "nothing: replay it as it was".to_owned()),
            ];
            if !self.logs.with(Vec::is_empty) {
                kinds = vec![
                    (IN_HISTORY.to_owned(), format!("the number of {unit}s is in the run history")),
                    kinds.remove(1),
                ];
            }
            let by_column = self.options(|key| format!("the number of {unit}s is in column {key}"));
            if by_column.len() > 1 {
                kinds.extend(by_column);
            }
            kinds
        });
        let detail = when(Memo::new(move |_| self.kind()), move |kind| match kind.as_str() {
            SIZE => amount(
                ("Recorded at", "The capacity while the metrics were recorded."),
                self.size,
                limits::SIZE as f64,
            ),
            SERVES => row![
                amount(
                    (
                        "One unit serves",
                        "The value in the column that takes one unit to 100%: a rate if it holds rates, a count if it holds counts."
                    ),
                    self.serves,
                    limits::NUMBER
                ),
                " in the column's own terms"
            ],
            REPLAY => div(
                "muted",
                row!["The metrics then ignore capacity, so overload is unknown and tuning is not possible."],
            ),
            _ => nothing(),
        });
        let about = (
            "What is known about the capacity",
            "This lets the metrics answer a capacity other than the recorded one.",
        );
        let choose = Box::new(move |kind: &str| self.chosen_kind.set(Some(kind.to_owned())));
        div(
            "sentence",
            row![
                "What is known: ",
                Control::loose(about, move || self.kind()).select(kinds, choose),
                " ",
                detail
            ],
        )
    }
}

pub fn amount(about: About, value: RwSignal<Option<f64>>, most: f64) -> AnyView {
    let commit = move |text: &str| {
        let number = if text.trim().is_empty() { None } else { Some(typed::large_number(text)?) };
        if number.is_some_and(|number| number <= 0.0 || number > most) {
            return Err(format!("Type a number above 0, and up to {}.", words::number(most)));
        }
        value.set(number);
        Ok(())
    };
    Control::loose(about, move || value.get().map(|number| number.to_string()).unwrap_or_default())
        .input(Vec::new(), commit)
}
