//! Connects the columns of a recording to the metrics that a policy watches.

use std::sync::Arc;

use super::{Curve, Load, Nature, RecordedAt, Recording, Response, Series, Watched};

/// What the user knows about the capacity behind a recording.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    /// Nothing: every metric is played as it was.
    Replay,
    RecordedAt(RecordedAt),
    /// The columns are traffic, and one unit serves this much of it in each interval.
    UnitServes(f64),
}

/// For each watched metric, the column of the same name. A lone column feeds the first metric.
pub fn match_columns(recording: &Recording, watched: &[Watched]) -> Vec<Option<usize>> {
    let plain = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    // Monitors add the aggregation or the unit: "Percentage CPU (Avg), web-1".
    let head = |name: &str| plain(name.split(['(', '[']).next().unwrap_or_default());
    let find = |metric: &Watched| {
        let names = [plain(&metric.key.metric), plain(&metric.label)];
        let named = (0..recording.columns.len()).map(|at| (at, recording.columns[at].name.as_str()));
        let named = named.filter(|(_, name)| names.contains(&plain(name)) || names.contains(&head(name)));
        named
            .min_by_key(|(_, name)| (!is_labelled(name, metric.statistic), !names.contains(&plain(name))))
            .map(|(at, _)| at)
    };
    let mut columns: Vec<Option<usize>> = watched.iter().map(find).collect();
    let size_columns = usize::from(size_column(recording).is_some());
    if recording.columns.len() - size_columns == 1 && columns.iter().all(Option::is_none) {
        let lone = usize::from(size_column(recording) == Some(0));
        columns.iter_mut().take(1).for_each(|first| *first = Some(lone));
    }
    columns
}

/// Whether a column's name gives this aggregation in brackets. "total" also finds "Sum".
fn is_labelled(name: &str, aggregation: &str) -> bool {
    name.to_lowercase().replace("(sum", "(total").contains(&format!("({aggregation}"))
}

/// A column beside the metrics that looks like the number of units.
pub fn size_column(recording: &Recording) -> Option<usize> {
    let is_size = |name: &str| {
        let name = name.to_lowercase().replace([' ', '_'], "");
        ["instance", "observedcapacity", "units"].iter().any(|word| name.contains(word)) || name == "capacity"
    };
    recording.columns.iter().position(|column| is_size(&column.name)).filter(|_| recording.columns.len() > 1)
}

impl Load {
    /// `columns` has one entry for each of `watched`. A metric without a column has no data.
    pub fn use_recording(
        &mut self,
        recording: Arc<Recording>,
        watched: &[Watched],
        columns: &[Option<usize>],
        basis: Basis,
    ) {
        let series = watched.iter().zip(columns).map(|(metric, column)| {
            let summed = column.is_some_and(|column| is_labelled(&recording.columns[column].name, "total"));
            let total = metric.nature == Nature::Total || (summed && !metric.nature.is_percent());
            let response = match basis {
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
            let curve = column.map_or(Curve::Missing, |column| Curve::Recorded { column, total });
            Series { key: metric.key.clone(), percent: metric.unit == "%", curve, response }
        });
        self.series = series.collect();
        self.recording = Some(recording);
        self.shift_weeks = 0;
    }
}
