//! A run as a table.

use std::fmt::Write;

use crate::design::Outcome;
use crate::workload::Track;
use crate::{numbers, time};

impl Outcome {
    /// One row a minute. Missing values are empty.
    pub fn csv(&self) -> String {
        let mut text = self.csv_header();
        for (t, size) in self.trace.sizes.iter().enumerate() {
            write!(text, "{},{size}", time::rfc3339(self.time(t))).ok();
            let needed = self
                .workload
                .demand
                .as_ref()
                .map_or(f64::NAN, |demand| (f64::from(demand[t]) * 1e4).round() / 1e4);
            for value in [needed]
                .into_iter()
                .chain(self.trace.values.iter().map(|values| values[t]))
                .chain(self.trace.waits.get(t).map(|wait| (f64::from(*wait) * 100.0).round() / 100.0))
            {
                if value.is_nan() { write!(text, ",") } else { write!(text, ",{}", numbers::tidy(value)) }
                    .ok();
            }
            text.push('\n');
        }
        text
    }

    fn csv_header(&self) -> String {
        let watched = self.policy.watched();
        let title = |track: &Track| {
            let metric = watched.iter().find(|metric| metric.key.same(&track.key));
            let filter = metric.map_or(&track.key.dimensions, |metric| &metric.filter);
            as_text(format!("{} {filter}", track.key.metric).trim_end())
        };
        let titles = ["time", "capacity", "needed"]
            .map(str::to_owned)
            .into_iter()
            .chain(self.workload.tracks.iter().map(title))
            .chain(self.workload.queue.map(|_| "wait".to_owned()));
        let mut header = csv::Writer::from_writer(Vec::new());
        header.write_record(titles).ok();
        String::from_utf8(header.into_inner().unwrap_or_default()).unwrap_or_default()
    }
}

/// A spreadsheet would run a cell that starts like a formula.
pub(super) fn as_text(cell: &str) -> String {
    if cell.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{cell}")
    } else {
        cell.to_owned()
    }
}
