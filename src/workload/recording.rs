//! Metrics that a user recorded, at the interval that they were recorded at.

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};

use crate::numbers::Values;
use crate::time::{self, Minute, Span, duration};
use crate::workload::Zone;

/// It is `Eq` so that two handles on one recording compare equal without a look at its values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recording {
    pub name: String,
    /// In UTC.
    pub start: NaiveDateTime,
    /// The zone that the file's times were written in, if that is known.
    #[serde(default)]
    pub clock: Option<String>,
    /// Whether the file did not say which zone that is, so that the load's own stands in.
    #[serde(default)]
    pub is_local: bool,
    /// Seconds that one value stands for.
    pub interval: u32,
    /// For each row, the minutes since the row before. Equal steps deflate to almost nothing in a link.
    pub steps: Vec<u32>,
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    /// Its own interval, if that is not the recording's.
    #[serde(default)]
    pub interval: Option<u32>,
    pub values: Values<f64>,
}

impl Recording {
    pub fn span(&self) -> Span {
        let last_row: i64 = self.steps.iter().map(|step| i64::from(*step)).sum();
        Span::lasting(time::minute_of(self.start), last_row + hold(self.interval) as i64)
    }

    /// When each row starts.
    pub fn times(&self) -> impl Iterator<Item = Minute> {
        self.steps.iter().scan(time::minute_of(self.start), |time, step| {
            *time += i64::from(*step);
            Some(*time)
        })
    }

    pub fn interval_of(&self, column: usize) -> u32 {
        self.columns.get(column).and_then(|column| column.interval).unwrap_or(self.interval).max(1)
    }

    /// The rows that start within its first `minutes`.
    pub fn first(&self, minutes: i64) -> Self {
        let end = time::minute_of(self.start) + minutes;
        let rows = self.times().take_while(|time| *time < end).count();
        let mut shorter = self.clone();
        shorter.steps.truncate(rows);
        for column in &mut shorter.columns {
            column.values.0.truncate(rows);
        }
        shorter
    }

    /// The same digits, read on another clock. Rows that then fail to step forward are left out.
    pub fn read_in(&self, zone: &Zone) -> Self {
        let written_in = Zone::or_utc(self.clock.as_deref().unwrap_or("UTC"));
        let mut rows: Vec<(usize, Minute)> = Vec::new();
        for (row, time) in self.times().map(|time| zone.instant(written_in.wall(time))).enumerate() {
            if rows.last().is_none_or(|(_, last)| *last < time) {
                rows.push((row, time));
            }
        }
        let mut moved = self.emptied();
        moved.clock = Some(zone.name().to_owned());
        moved.start = rows.first().map_or(self.start, |(_, time)| time::digits_of(*time));
        moved.steps =
            [0].into_iter().chain(rows.windows(2).map(|pair| (pair[1].1 - pair[0].1) as u32)).collect();
        for (column, old) in moved.columns.iter_mut().zip(&self.columns) {
            column.values.0 =
                rows.iter().map(|(row, _)| old.values.get(*row).copied().unwrap_or(f64::NAN)).collect();
        }
        moved
    }

    /// One value a minute, and NaN in the gaps. A value holds for its interval, or until the next.
    pub fn by_minute(&self, column: usize) -> Vec<f64> {
        let span = self.span();
        let mut minutes = vec![f64::NAN; span.minutes() as usize];
        let values = self.columns.get(column).map_or(&[][..], |column| &column.values);
        let lasts = hold(self.interval_of(column));
        let mut present = self
            .times()
            .zip(values)
            .filter(|(_, value)| !value.is_nan())
            .map(|(time, value)| ((time - span.start) as usize, *value))
            .peekable();
        while let Some((start, value)) = present.next() {
            let next = present.peek().map_or(minutes.len(), |(start, _)| *start);
            minutes[start..next.min(start + lasts)].fill(value);
        }
        minutes
    }

    /// With a column of that name in place of any that it had, and where that stands.
    pub fn with_column(&self, name: &str, values: Vec<f64>) -> (Self, usize) {
        let mut recording = self.clone();
        let index = self.columns.iter().position(|column| column.name == name).unwrap_or(self.columns.len());
        let column = Column { name: name.to_owned(), interval: None, values: values.into() };
        recording.columns.splice(index..(index + 1).min(self.columns.len()), [column]);
        (recording, index)
    }

    /// Without its values, which storage keeps as they lie in memory.
    pub fn emptied(&self) -> Self {
        let emptied = |column: &Column| Column {
            name: column.name.clone(),
            interval: column.interval,
            values: Values::default(),
        };
        Self {
            name: self.name.clone(),
            clock: self.clock.clone(),
            steps: self.steps.clone(),
            columns: self.columns.iter().map(emptied).collect(),
            ..*self
        }
    }
}

fn hold(interval: u32) -> usize {
    duration::in_minutes(interval.into()).max(1) as usize
}
