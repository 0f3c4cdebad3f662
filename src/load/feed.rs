//! Makes a load of a recording, once each watched metric has its column.

use std::sync::Arc;

use super::import::{Import, Origin};
use super::{Curve, Load, Nature, RecordedAt, Recording, Response, Series, Statistic, Watched, matching};
use crate::choice::Choice;
use crate::words::{self, quoted};

/// Columns that nothing watches are kept, for rules yet to come, while the recording has no more values than this.
const SPARE_VALUES: usize = 2_000_000;

/// What the user knows about the capacity behind a recording.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    /// Nothing: every metric is played as it was.
    Replay,
    RecordedAt(RecordedAt),
    /// The columns are traffic, and one unit serves this much of it in each interval.
    UnitServes(f64),
}

impl Import {
    /// A column beside the metrics that looks like the number of units.
    pub fn size_column(&self, fed: &[Option<usize>]) -> Option<usize> {
        (0..self.series.len())
            .find(|column| matching::is_size(&self.series[*column]) && !fed.contains(&Some(*column)))
    }

    pub fn name_of(&self, column: usize) -> &str {
        &self.recording.columns[column].name
    }

    /// What may be wrong with feeding `metric` from `column`.
    pub fn doubts(&self, metric: &Watched, column: usize, is_traffic: bool) -> Vec<String> {
        let (found, name) = (&self.series[column], quoted(self.name_of(column)));
        let (low, high) = (found.profile.low, found.profile.high);
        let mut doubts =
            Vec::from_iter(matching::misfit(found, metric, is_traffic).map(|why| format!("{name} {why}.")));
        if metric.unit == "%" && !is_traffic {
            if low < 0.0 {
                doubts.push(format!(
                    "{name} goes down to {}, and a percentage cannot be below 0.",
                    words::number(low)
                ));
            }
            if high > 100.0 {
                doubts.push(format!(
                    "{name} goes up to {}, and a percentage cannot be above 100.",
                    words::number(high)
                ));
            }
            if high <= 1.0 && high > 0.0 {
                doubts.push(format!("{name} is never above 1. If those are fractions and not percentages, multiply them by 100."));
            }
        }
        if let Some(statistic) =
            found.statistic.filter(|statistic| *statistic != metric.statistic && !is_traffic)
        {
            doubts.push(format!(
                "{name} is the {}, and the rules watch the {}.",
                statistic.words(),
                metric.statistic.words()
            ));
        }
        if !metric.filter.is_empty() && found.filter.is_none() && found.tags.is_empty() {
            doubts.push(format!(
                "The rules watch only where {}. The file does not say that {name} does too.",
                metric.filter
            ));
        }
        let is_per_second =
            ["/s", "per sec", "a second", "rps", "qps"].iter().any(|mark| name.to_lowercase().contains(mark));
        if metric.nature == Nature::Total && is_per_second {
            let interval = words::duration(self.recording.interval_of(column).into());
            doubts.push(format!(
                "{name} looks like a rate, and each value is read as the total of {interval}."
            ));
        }
        if found.origin == Origin::Merged {
            doubts.push(format!("{name} is worked out from several series in the file."));
        }
        doubts
    }
}

impl Load {
    /// `columns` has one entry for each of `watched`. A metric without a column has no data.
    pub fn use_recording(
        &mut self,
        import: &Import,
        watched: &[Watched],
        columns: &[Option<usize>],
        basis: Basis,
    ) {
        let Import { recording, series: found, .. } = import;
        let is_small = recording.steps.len() * recording.columns.len() <= SPARE_VALUES;
        let is_used = |column: &usize| {
            columns.contains(&Some(*column))
                || import.size_column(columns) == Some(*column)
                || basis == Basis::RecordedAt(RecordedAt::Column(*column))
        };
        let kept: Vec<usize> = (0..found.len()).filter(|column| is_small || is_used(column)).collect();
        let moved = |column: usize| kept.partition_point(|other| *other < column);
        let basis = match basis {
            Basis::RecordedAt(RecordedAt::Column(column)) => {
                Basis::RecordedAt(RecordedAt::Column(moved(column)))
            }
            other => other,
        };
        let series = watched.iter().zip(columns).map(|(metric, column)| {
            let curve = column.map_or(Curve::Missing, |column| {
                let is_summed =
                    found[column].statistic == Some(Statistic::Sum) && !metric.nature.is_percent();
                Curve::Recorded { column: moved(column), total: metric.nature == Nature::Total || is_summed }
            });
            Series {
                key: metric.key.clone(),
                percent: metric.unit == "%",
                curve,
                response: response(metric, basis),
            }
        });
        self.series = series.collect();
        let columns = kept.iter().map(|column| recording.columns[*column].clone()).collect();
        let recording = Recording { columns, ..recording.emptied() };
        // Days begin on the file's clock, unless that is only the UTC that monitors write.
        if let Some(clock) = recording.clock.as_ref().filter(|clock| *clock != "UTC") {
            self.zone = clock.clone();
        }
        self.recording = Some(Arc::new(recording));
        self.shift_weeks = 0;
    }
}

fn response(metric: &Watched, basis: Basis) -> Response {
    match basis {
        Basis::RecordedAt(recorded_at) if metric.nature.is_shared() => {
            Response::Shared { idle: 0.0, recorded_at, serves: None }
        }
        Basis::UnitServes(serves) if metric.nature.is_percent() => Response::Utilisation { serves },
        Basis::UnitServes(serves) if metric.nature == Nature::PerInstance => {
            Response::Shared { idle: 0.0, recorded_at: RecordedAt::Size(1.0), serves: Some(serves) }
        }
        Basis::UnitServes(serves) => Response::Fixed { serves: Some(serves) },
        _ => Response::Fixed { serves: None },
    }
}
