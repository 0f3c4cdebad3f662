//! Makes a load of a recording, once each watched metric has its column.

use std::sync::Arc;

use super::import::{Import, Origin};
use super::{
    Curve, Load, Nature, Provenance, RecordedAt, Recording, Response, Series, Statistic, Traffic, Watched,
    matching, measuring,
};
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

/// How a recording is to be used.
#[derive(Clone, Debug, PartialEq)]
pub struct Feed {
    /// One for each watched metric. A metric without a column follows the traffic, or has no data if there is none.
    pub columns: Vec<Option<usize>>,
    /// The column that holds the traffic itself, as a rate.
    pub traffic: Option<usize>,
    pub basis: Basis,
}

impl Load {
    /// `memory` is that of one unit in bytes, if its size is known.
    pub fn use_recording(
        &mut self,
        import: &Import,
        watched: &[Watched],
        feed: &Feed,
        memory: Option<f64>,
    ) -> Result<(), String> {
        let mut feed = feed.clone();
        // A column of traffic that is given to a queue's depth holds the arrivals.
        if let (None, Basis::UnitServes(_)) = (feed.traffic, feed.basis) {
            let depth = watched
                .iter()
                .zip(&mut feed.columns)
                .find(|(metric, column)| metric.nature == Nature::Queue && column.is_some());
            if let Some((metric, Some(column))) = &depth
                && import.series[*column]
                    .names
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(&metric.key.metric))
            {
                return Err(format!(
                    "{} is the queue's depth, which does not show how many messages arrived. Give a column of arrivals as the traffic, or replay the depth as it was.",
                    quoted(import.name_of(*column))
                ));
            }
            feed.traffic = depth.and_then(|(_, column)| column.take());
        }
        let is_queue = feed.traffic.is_some()
            && (self.is_queue || watched.iter().any(|metric| metric.nature == Nature::Queue));
        let (import, mut feed) = import.keeping(&feed, is_queue);
        let traffic =
            feed.traffic.map(|column| import.traffic(column, watched, &feed, is_queue)).transpose()?;
        if matches!((&traffic, feed.basis), (Some(_), Basis::RecordedAt(_))) {
            // The other columns have shown what one unit serves, and now follow the traffic.
            feed.columns.fill(None);
        }
        let fed = watched.iter().zip(&feed.columns).filter_map(|(metric, column)| Some((metric, (*column)?)));
        self.series =
            fed.map(|(metric, column)| import.series_of(metric, column, feed.basis, memory)).collect();
        // Days begin on the file's clock, unless that is only the UTC that monitors write.
        let recording = import.recording;
        if let Some(clock) = recording.clock.as_ref().filter(|clock| *clock != "UTC" || recording.is_local) {
            self.zone = clock.clone();
        }
        (self.recording, self.shift_weeks, self.is_queue) = (Some(Arc::new(recording)), 0, is_queue);
        match traffic {
            Some(traffic) => self.set_traffic(traffic),
            None => self.traffic = None,
        }
        self.fit(watched, memory);
        Ok(())
    }
}

impl Import {
    /// Without the unused columns of a large file, and with the feed renumbered to suit.
    fn keeping(&self, feed: &Feed, is_queue: bool) -> (Self, Feed) {
        let is_small = self.recording.steps.len() * self.recording.columns.len() <= SPARE_VALUES;
        let is_used = |column: &usize| {
            feed.columns.contains(&Some(*column))
                || [feed.traffic, self.size_column(&feed.columns)].contains(&Some(*column))
                || feed.basis == Basis::RecordedAt(RecordedAt::Column(*column))
        };
        let kept: Vec<usize> = (0..self.series.len()).filter(|column| is_small || is_used(column)).collect();
        let moved = |column: usize| kept.partition_point(|other| *other < column);
        let columns = kept.iter().map(|column| self.recording.columns[*column].clone()).collect();
        let mut import = Self {
            recording: Recording { columns, ..self.recording.emptied() },
            series: kept.iter().map(|column| self.series[*column].clone()).collect(),
            remarks: Vec::new(),
        };
        let feed = Feed {
            columns: feed.columns.iter().map(|column| column.map(moved)).collect(),
            traffic: feed.traffic.map(moved),
            basis: match feed.basis {
                Basis::RecordedAt(RecordedAt::Column(column)) => {
                    Basis::RecordedAt(RecordedAt::Column(moved(column)))
                }
                other => other,
            },
        };
        // A queue counts by the minute, and a monitor's total is that of its whole interval.
        if let Some(column) = feed.traffic.filter(|column| is_queue && import.is_total(*column)) {
            let minutes = f64::from(import.recording.interval_of(column)) / 60.0;
            import.recording.columns[column].values.0.iter_mut().for_each(|total| *total /= minutes);
        }
        (import, feed)
    }

    pub fn is_total(&self, column: usize) -> bool {
        self.series[column].statistic == Some(Statistic::Sum)
    }

    fn traffic(
        &self,
        column: usize,
        watched: &[Watched],
        feed: &Feed,
        is_queue: bool,
    ) -> Result<Traffic, String> {
        let (serves, provenance) = match feed.basis {
            Basis::UnitServes(serves) => (serves, Provenance::Given),
            Basis::RecordedAt(size) => {
                let beside = if is_queue { Nature::Queue } else { Nature::Busy };
                let shown = watched
                    .iter()
                    .zip(&feed.columns)
                    .find_map(|(metric, own)| own.filter(|_| metric.nature == beside));
                (measuring::serves(&self.recording, column, shown, size, is_queue)?, Provenance::Measured)
            }
            Basis::Replay => return Err("Traffic needs the amount that one unit serves.".to_owned()),
        };
        Ok(Traffic { measure: self.name_of(column).to_owned(), serves, provenance, column: Some(column) })
    }

    fn series_of(&self, metric: &Watched, column: usize, basis: Basis, memory: Option<f64>) -> Series {
        let total = metric.nature == Nature::Total || (self.is_total(column) && !metric.nature.is_percent());
        let mut is_sample = false;
        let response = match basis {
            Basis::RecordedAt(recorded_at) if metric.nature == Nature::Spare => {
                // The most that was ever free is only a lower bound of what there is.
                let most_free = self.series[column].profile.high;
                is_sample = metric.whole(memory).is_none();
                Response::Spare { whole: metric.whole(memory).unwrap_or(0.0).max(most_free), recorded_at }
            }
            Basis::RecordedAt(recorded_at) if metric.nature.is_shared() => {
                Response::Shared { idle: 0.0, recorded_at, serves: None }
            }
            Basis::UnitServes(serves) if metric.nature.is_percent() => Response::Utilisation { serves },
            Basis::UnitServes(serves) if metric.nature == Nature::PerInstance => {
                Response::Shared { idle: 0.0, recorded_at: RecordedAt::Size(1.0), serves: Some(serves) }
            }
            Basis::UnitServes(serves) => Response::Fixed { serves: Some(serves) },
            _ => Response::Fixed { serves: None },
        };
        Series {
            key: metric.key.clone(),
            percent: metric.unit == "%",
            curve: Curve::Recorded { column, total },
            response,
            is_sample,
        }
    }
}
