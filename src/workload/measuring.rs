//! Works out what one unit serves from a recording of the traffic, the size, and the CPU or the queue's depth.

use super::{RecordedAt, Recording};
use crate::words;

/// With fewer telling rows, the figure would be chance.
const FEWEST_ROWS: usize = 5;
/// Near idle the CPU shows mostly its own upkeep, and at the top it no longer shows the traffic.
const TELLING_CPU: std::ops::Range<f64> = 10.0..95.0;

/// `shown` is the column of the CPU, or for a queue that of its depth. The result is the median of the telling rows.
pub fn serves(
    recording: &Recording,
    traffic: usize,
    shown: Option<usize>,
    size: RecordedAt,
    is_queue: bool,
) -> Result<f64, String> {
    let needed = if is_queue { "the queue's depth" } else { "the CPU" };
    let shown = shown.ok_or(format!("To work out what one unit serves, the file needs {needed} beside the traffic. Otherwise give that amount."))?;
    let value =
        |column: usize, row: usize| recording.columns[column].values.get(row).copied().unwrap_or(f64::NAN);
    let size_in = |row: usize| match size {
        RecordedAt::Size(size) => size,
        RecordedAt::Column(column) => value(column, row),
    };
    let served_in = |row: usize| {
        if !is_queue {
            let cpu = Some(value(shown, row)).filter(|cpu| TELLING_CPU.contains(cpu))?;
            return Some(value(traffic, row) / (cpu / 100.0) / size_in(row));
        }
        // Consumers work as fast as they can only while more than a minute's messages are waiting.
        let (before, after) = (value(shown, row.checked_sub(1)?), value(shown, row));
        let taken = value(traffic, row) - (after - before) / f64::from(recording.steps[row]);
        (before.min(after) > taken && !(before + after).is_nan()).then(|| taken / size_in(row))
    };
    let mut rates: Vec<f64> = (0..recording.steps.len())
        .filter_map(served_in)
        .filter(|rate| rate.is_finite() && *rate > 0.0)
        .collect();
    if rates.len() < FEWEST_ROWS {
        let telling = if is_queue { "a backlog" } else { "a CPU from 10% to 95%" };
        return Err(format!(
            "Only {} show {telling}, which is too little to work out what one unit serves. Give that amount.",
            words::count(rates.len(), "row")
        ));
    }
    rates.sort_by(f64::total_cmp);
    Ok(crate::numbers::significant(rates[rates.len() / 2]))
}
