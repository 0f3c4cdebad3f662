//! Metrics that a user recorded, at the interval that they were recorded at.

use std::collections::BTreeMap;

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};

use crate::numbers;
use crate::time::{self, DAY, Minute, Span, duration};
use crate::{limits, words};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    pub name: String,
    /// In UTC.
    pub start: NaiveDateTime,
    /// Seconds that one value stands for.
    pub interval: u32,
    /// For each row, the minutes since the row before. Equal steps deflate to almost nothing in a link.
    pub steps: Vec<u32>,
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub values: Vec<Option<f64>>,
}

/// Values by name, each with its time in seconds since 1970, in any order.
pub type Samples = Vec<(String, Vec<(i64, Option<f64>)>)>;

impl Recording {
    /// Values that fall in one minute are averaged. `interval` is the usual step unless the file states it.
    pub fn from_samples(mut samples: Samples, interval: Option<i64>) -> Result<Self, String> {
        samples.retain(|(_, values)| values.iter().any(|(_, value)| value.is_some()));
        let mut seconds: Vec<i64> =
            samples.iter().flat_map(|(_, values)| values.iter().map(|it| it.0)).collect();
        seconds.sort_unstable();
        seconds.dedup();
        let (Some(&first), Some(&last)) = (seconds.first(), seconds.last()) else {
            return Err("The file holds no values.".to_owned());
        };
        let interval = interval.filter(|seconds| *seconds > 0).unwrap_or_else(|| usual_step(&samples));
        let length = last.div_euclid(60) - first.div_euclid(60) + duration::in_minutes(interval);
        if length > limits::RUN_DAYS * DAY {
            let days = words::count((length + DAY - 1) / DAY, "day");
            return Err(format!(
                "The data covers {days}, and the limit for a run is {} days.",
                limits::RUN_DAYS
            ));
        }
        let mut minutes: Vec<Minute> = seconds.iter().map(|second| second.div_euclid(60)).collect();
        minutes.dedup();
        if minutes.len().saturating_mul(samples.len()) > limits::METRICS_BYTES / 4 {
            return Err("The file holds too many series. Keep those that the policy watches.".to_owned());
        }
        let columns = samples.into_iter().map(|(name, values)| {
            let mut sums = vec![(0.0, 0.0); minutes.len()];
            for (second, value) in values {
                if let (Ok(row), Some(value)) = (minutes.binary_search(&second.div_euclid(60)), value) {
                    sums[row] = (sums[row].0 + value, sums[row].1 + 1.0);
                }
            }
            let means =
                sums.into_iter().map(|(sum, count)| (count > 0.0).then(|| numbers::tidy(sum / count)));
            Column { name, values: means.collect() }
        });
        Ok(Self {
            name: String::new(),
            start: time::digits_of(minutes[0]),
            interval: interval as u32,
            steps: [0].into_iter().chain(minutes.windows(2).map(|pair| (pair[1] - pair[0]) as u32)).collect(),
            columns: columns.collect(),
        })
    }

    pub fn span(&self) -> Span {
        let last_row: i64 = self.steps.iter().map(|step| i64::from(*step)).sum();
        Span::lasting(time::minute_of(self.start), last_row + self.hold() as i64)
    }

    /// The rows that start within its first `minutes`.
    pub fn first(&self, minutes: i64) -> Self {
        let starts = self
            .steps
            .iter()
            .scan(0, |start, step| Some(*start + i64::from(*step)).inspect(|next| *start = *next));
        let rows = starts.take_while(|start| *start < minutes).count();
        let mut shorter = self.clone();
        shorter.steps.truncate(rows);
        shorter.columns.iter_mut().for_each(|column| column.values.truncate(rows));
        shorter
    }

    fn hold(&self) -> usize {
        duration::in_minutes(self.interval.into()).max(1) as usize
    }

    /// One value a minute, and NaN in the gaps.
    pub fn by_minute(&self, column: usize) -> Vec<f64> {
        let mut minutes = vec![f64::NAN; self.span().minutes() as usize];
        let values = self.columns.get(column).map_or(&[][..], |column| &column.values);
        let mut row_start = 0;
        for (row, (step, value)) in self.steps.iter().zip(values).enumerate() {
            row_start += *step as usize;
            // Where several series are sampled out of step, the next row need not have a value for this one.
            let next_step =
                self.steps.get(row + 1).filter(|_| values.get(row + 1).is_some_and(Option::is_some));
            let lasts = next_step.map_or(self.hold(), |step| self.hold().min(*step as usize));
            if let Some(value) = value {
                minutes[row_start..row_start + lasts].fill(*value);
            }
        }
        minutes
    }

    /// How many stretches of a column have no data, and their minutes in all.
    pub fn gaps(&self, column: usize) -> (usize, usize) {
        let minutes = self.by_minute(column);
        let gaps = minutes.split(|value| !value.is_nan()).filter(|gap| !gap.is_empty());
        gaps.fold((0, 0), |(count, total), gap| (count + 1, total + gap.len()))
    }
}

/// The commonest time between two samples of one series, to the minute once it is about a minute or more.
fn usual_step(samples: &Samples) -> i64 {
    let mut counts: BTreeMap<i64, usize> = BTreeMap::new();
    for (_, values) in samples {
        let mut seconds: Vec<i64> = values.iter().map(|(second, _)| *second).collect();
        seconds.sort_unstable();
        for step in seconds.windows(2).map(|pair| pair[1] - pair[0]).filter(|step| *step > 0) {
            *counts.entry(if step > 45 { (step + 30) / 60 * 60 } else { step }).or_default() += 1;
        }
    }
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map_or(60, |(step, _)| step)
}
