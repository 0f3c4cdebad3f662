//! What is asked of the reader of metric files, and what it gives back.

use serde::{Deserialize, Serialize};

use super::{Recording, Statistic};
use crate::choice::choice;
use crate::time::Zone;
use crate::words;

choice! {
    DateOrder {
        DayMonthYear = "day-first" => "day first",
        MonthDayYear = "month-first" => "month first",
        YearMonthDay = "year-first" => "year first",
    }
}

choice! { Decimal { Point = "point" => "a point", Comma = "comma" => "a comma" } }

/// What a file may leave unsaid. The reader works out whatever is not given, or asks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub sheet: Option<String>,
    /// Each by its heading, or by its number from 1.
    pub time_columns: Vec<String>,
    pub date_order: Option<DateOrder>,
    /// The clock of times that have no offset.
    pub zone: Option<String>,
    /// That clock, if neither the user nor the file names one. By default it is UTC.
    pub usual_zone: Option<String>,
    pub decimal: Option<Decimal>,
    /// Rows that come later than this many minutes after the first are left out.
    pub most_minutes: Option<i64>,
}

/// The choices that a file offers and those that were made, as far as reading got.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Form {
    /// The sheets of a workbook that hold a series, the visible ones first.
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    pub time_choices: Vec<TimeChoice>,
    pub time: Option<TimeChoice>,
    /// The orders in which the dates make sense. Empty if they spell their order out.
    pub date_orders: Vec<DateOrder>,
    pub date_order: Option<DateOrder>,
    /// Whether some times have no offset, so that the zone decides when they were.
    pub needs_zone: bool,
    pub zone: Option<String>,
    /// Whether any number has a point or a comma.
    pub has_marks: bool,
    pub decimal: Option<Decimal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimeChoice {
    /// Numbered from 1.
    pub columns: Vec<usize>,
    pub label: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Import {
    pub recording: Recording,
    /// One for each column of the recording.
    pub series: Vec<Found>,
    /// What was skipped, converted or combined.
    pub remarks: Vec<String>,
}

/// What the file says about one series.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Found {
    /// Its column in a table, or its place in a monitor's reply, from 1.
    pub number: usize,
    /// The heading of that column.
    pub title: String,
    /// Every text that may name its metric.
    pub names: Vec<String>,
    /// The id of the resource that it was measured on, in lower case, if the file says.
    pub resource: String,
    /// The dimensions that it was fetched for, as a series' key has them, if the file says.
    pub filter: Option<String>,
    /// What tells its rows from those of the others: each heading or dimension, with a value.
    pub tags: Vec<(String, String)>,
    pub statistic: Option<Statistic>,
    /// From a column of units.
    pub unit: String,
    pub origin: Origin,
    pub profile: Profile,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    #[default]
    File,
    /// Several series made into one, in the only way that makes sense for them.
    Merged,
    /// Worked out from others in a way that only the user can confirm.
    Offered,
}

/// A series at a glance.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub low: f64,
    pub high: f64,
    pub gaps: usize,
    pub gap_minutes: usize,
    /// The lowest and highest value in each of a few equal stretches, unless one has no data.
    pub outline: Vec<Option<(f64, f64)>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Error {
    #[error("Dates such as {0} can be read in more than one order.")]
    DateOrder(String),
    #[error("In {0} the mark could stand for decimals or for thousands.")]
    Decimal(String),
    #[error("More than one column holds times: {0}.")]
    TimeColumn(String),
    #[error("The heading says {0}, which could be more than one time zone.")]
    Zone(String),
    #[error("{0}")]
    Unreadable(String),
}

impl From<String> for Error {
    fn from(cause: String) -> Self {
        Self::Unreadable(cause)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Understood {
    pub form: Form,
    pub result: Result<Content, Error>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Series(Import),
    Week(Week),
}

/// A table of hours by weekdays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Week {
    /// One for each hour from Monday's midnight.
    pub values: Vec<f64>,
    pub remarks: Vec<String>,
}

impl Week {
    pub fn extent(&self) -> String {
        let (low, high) = crate::numbers::extremes(&self.values).unwrap_or_default();
        let busiest = self.values.iter().position(|value| *value == high).unwrap_or(0);
        format!(
            "A week that repeats, hour by hour, from {} to {}. It is busiest on {} at {:02}:00.",
            words::number(low),
            words::number(high),
            crate::time::Days::NAMES[busiest / 24],
            busiest % 24
        )
    }
}

#[cfg(test)]
impl Understood {
    pub fn series(self) -> Result<Import, Error> {
        self.result.map(|content| match content {
            Content::Series(import) => import,
            Content::Week(_) => panic!("this is a week"),
        })
    }
}

impl Import {
    pub fn clock(&self) -> Zone {
        Zone::or_utc(self.recording.clock.as_deref().unwrap_or("UTC"))
    }

    /// Its span, its rows and their interval, in a sentence.
    pub fn extent(&self) -> String {
        let (clock, span) = (self.clock(), self.recording.span());
        format!(
            "{} to {} in {}: {}, one every {}.",
            clock.format(span.start, "%-d %b %Y %H:%M"),
            clock.format(span.end, "%-d %b %Y %H:%M"),
            clock.name(),
            words::count(self.recording.steps.len(), "row"),
            words::duration(self.recording.interval.into())
        )
    }
}

impl Profile {
    /// "41.5 to 96.5, no gaps".
    pub fn words(&self) -> String {
        let gaps = match self.gaps {
            0 => "no gaps".to_owned(),
            gaps => {
                format!("{} ({} in all)", words::count(gaps, "gap"), words::minutes(self.gap_minutes as i64))
            }
        };
        format!("{} to {}, {gaps}", words::number(self.low), words::number(self.high))
    }
}
