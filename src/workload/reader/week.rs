//! A table of hours by named days, which is a week that repeats.

use super::grid::{Grid, Row, Separator};
use super::number::{self, Marks};
use super::stamp::Stamp;
use super::{Importer, vocabulary};
use crate::time::{Days, TimeOfDay};
use crate::words::quoted;
use crate::workload::import::{Decimal, Error};

/// A table with more rows is no such week.
const MOST_ROWS: usize = 60;

type Cells<'a> = Vec<Vec<&'a str>>;

/// The table with its days across, the row that names them, and the column of each day from Monday.
fn by_days(grid: &Grid) -> Option<(Cells<'_>, usize, Vec<usize>)> {
    if grid.len() > MOST_ROWS {
        return None;
    }
    let across: Cells = grid.rows().map(|row| row.cells().take(MOST_ROWS).collect()).collect();
    let width = grid.rows().map(Row::width).max()?.min(MOST_ROWS);
    let down: Cells = (0..width).map(|column| grid.rows().map(|row| row.cell(column)).collect()).collect();
    // Seven dated rows with the name of each day beside them are a recording.
    let has_date = |cell: &&str| Stamp::written(cell).is_some_and(|stamp| stamp.has_date());
    let is_dated =
        down.iter().any(|column| column.iter().copied().filter(has_date).count() >= 7) && width < 24;
    [across, down].into_iter().filter(|_| !is_dated).find_map(|cells| {
        let (head, columns) = cells
            .iter()
            .enumerate()
            .find_map(|(index, row)| Some((index, vocabulary::weekdays_among(row)?)))?;
        Some((cells, head, columns))
    })
}

pub fn is_week(grid: &Grid) -> bool {
    by_days(grid).is_some()
}

/// A value for each hour from Monday's midnight, or `None` if the table is of another kind.
pub fn read(grid: &Grid, reading: &mut Importer) -> Option<Result<Vec<f64>, Error>> {
    let (cells, head, columns) = by_days(grid)?;
    Some(values(&cells[head + 1..], &columns, grid.separator, reading))
}

/// "9", "09:00", "9 AM", "9h" or "09:00–10:00".
fn hour_in(label: &str) -> Option<i64> {
    let start = label.split(['-', '–']).next()?.trim().trim_end_matches(['h', 'H', '时', '点']);
    let start = if start.matches(':').count() == 2 { start.replacen(":00", "", 1) } else { start.to_owned() };
    if ["24", "24:00"].contains(&start.as_str()) {
        return Some(24);
    }
    TimeOfDay::parse(&start).ok().filter(|time| time.minute() == 0).map(TimeOfDay::hour)
}

/// The row of each hour from midnight.
fn hours<'a>(
    body: &'a [Vec<&'a str>],
    label: usize,
    remarks: &mut Vec<String>,
) -> Result<Vec<&'a Vec<&'a str>>, String> {
    let labelled: Vec<(i64, &Vec<&str>)> =
        body.iter().filter_map(|row| Some((hour_in(row.get(label)?)?, row))).collect();
    let has = |wanted: i64| labelled.iter().any(|(hour, _)| *hour == wanted);
    let first = i64::from(has(24) && !has(0));
    if first == 1 {
        remarks.push("The hours run from 1 to 24, so hour 1 was read as 00:00 to 01:00.".to_owned());
    }
    let row_of = |hour: i64| match labelled.iter().filter(|(own, _)| *own == hour).collect::<Vec<_>>()[..] {
        [(_, row)] => Ok(*row),
        [] => Err(format!("The table of the week lacks the hour {hour}. It needs all 24.")),
        _ => Err(format!("The table of the week has the hour {hour} more than once.")),
    };
    if body.iter().filter(|row| row.get(label).is_some_and(|cell| cell.contains(':'))).count() > 25 {
        return Err(
            "A table of the week has one value for each hour, and this one has finer steps.".to_owned()
        );
    }
    (first..first + 24).map(row_of).collect()
}

fn values(
    body: &[Vec<&str>],
    columns: &[usize],
    separator: Separator,
    reading: &mut Importer,
) -> Result<Vec<f64>, Error> {
    let first_day = columns.iter().copied().min().unwrap_or(0);
    // A header may leave out the cell above the hours.
    let (label, skipped) = if first_day == 0 { (0, 1) } else { (first_day - 1, 0) };
    let rows = hours(body, label, &mut reading.remarks)?;
    let last = columns.iter().copied().max().unwrap_or(0) + skipped;
    if separator == Separator::Comma
        && rows.iter().any(|row| row.len() != rows[0].len() || row.len() > last + 3)
    {
        return Err(
            "The rows of the week have more cells than days. Put values that hold a comma in quotes."
                .to_owned()
                .into(),
        );
    }
    let cell =
        |index: usize| rows[index % 24].get(columns[index / 24] + skipped).copied().unwrap_or_default();
    let mut marks = Marks::default();
    marks.look_at((0..168).map(cell));
    let decimal: Decimal = marks.decide(separator, reading)?;
    let value = |index: usize| {
        number::parse(cell(index), decimal).filter(|value| *value >= 0.0).ok_or_else(|| {
            let (day, hour) = (Days::NAMES[index / 24], TimeOfDay::new(index as i64 % 24, 0));
            Error::from(format!("{day} at {hour}: {} is not a number of 0 or more.", quoted(cell(index))))
        })
    };
    (0..168).map(value).collect()
}
