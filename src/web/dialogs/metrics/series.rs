//! What was read from a file: a small chart of each series, and the first rows.

use leptos::prelude::*;

use crate::web::controls::{cells, div, list, row, span, table};
use crate::words;
use crate::workload::import::{Import, Profile};

const FIRST_ROWS: usize = 5;
/// The others are still in the lists of columns, and are shown once they are chosen.
const MOST_SHOWN: usize = 8;

/// The columns in `used` are never left out.
pub fn shown(import: &Import, used: &[Option<usize>]) -> AnyView {
    let mut columns: Vec<usize> = (0..import.series.len()).collect();
    columns.sort_by_key(|column| !used.contains(&Some(*column)));
    columns.truncate(MOST_SHOWN.max(used.iter().flatten().count()));
    columns.sort_unstable();
    let line = |column: &usize| {
        let (name, profile) = (import.name_of(*column), &import.series[*column].profile);
        div(
            "series",
            row![view! { <b>{name.to_owned()}</b> }, outline(name, profile), span("muted", profile.words())],
        )
    };
    let left_out = import.series.len() - columns.len();
    row![
        list(columns.iter().map(line)),
        (left_out > 0)
            .then(|| div("muted", row![format!("And {left_out} more, which the lists below offer.")])),
        div("numbers", first_rows(import, &columns)),
    ]
}

fn first_rows(import: &Import, columns: &[usize]) -> AnyView {
    let clock = import.clock();
    let line = |(row, time)| {
        let value = |column: &usize| match import.recording.columns[*column].values.get(row) {
            Some(value) if !f64::is_nan(*value) => words::number(*value),
            _ => "gap".to_owned(),
        };
        cells([clock.format(time, "%a %-d %b %Y %H:%M")].into_iter().chain(columns.iter().map(value)))
    };
    let names = columns.iter().map(|column| import.name_of(*column).to_owned());
    let rows = import.recording.times().take(FIRST_ROWS).enumerate().map(line);
    table(
        "The first rows, as understood",
        [format!("Time in {}", clock.city())].into_iter().chain(names).collect(),
        rows.collect(),
    )
}

/// A line through the lowest and the highest value of each stretch, broken at the gaps.
fn outline(name: &str, profile: &Profile) -> AnyView {
    let floor = profile.low.min(0.0);
    let y = |value: f64| 100.0 - 100.0 * (value - floor) / (profile.high - floor).max(f64::MIN_POSITIVE);
    let mut path = String::new();
    let mut pen = 'M';
    for (x, stretch) in profile.outline.iter().enumerate() {
        match stretch {
            Some((low, high)) => {
                path += &format!("{pen}{x} {:.1}V{:.1}h1", y(*low), y(*high));
                pen = 'L';
            }
            None => pen = 'M',
        }
    }
    let area = format!("0 -4 {} 108", profile.outline.len().max(1));
    view! { <svg viewBox=area preserveAspectRatio="none" role="img" aria-label=format!("{name} over time")><path d=path /></svg> }.into_any()
}
