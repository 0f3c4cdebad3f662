//! Finds the header, the time column and the value columns in rows of cells.

use std::collections::HashMap;

use super::cells::{self, Time};
use super::rows::{Row, Table};
use super::{DateOrder, Error, Import, Options};
use crate::limits;
use crate::load::recording::{Recording, Samples};
use crate::words::{count, quoted};

pub fn read(table: &Table, options: &Options) -> Result<Import, Error> {
    let layout = Layout::find(table)?;
    let mut remarks = Vec::new();
    let mut timed = layout.timed_rows(&mut remarks)?;
    let order = date_order(&timed, &layout, options)?;
    if timed
        .first()
        .zip(timed.last())
        .is_some_and(|(first, last)| first.1.wall_seconds(order) > last.1.wall_seconds(order))
    {
        timed.reverse();
    }
    let mut latest = i64::MIN;
    let decimal = decimal_mark(&timed, &layout, table.separator)?;

    let mut samples = Samples::new();
    let mut positions: HashMap<(&str, usize), usize> = HashMap::new();
    for (row, time) in &timed {
        let wall = time.wall_seconds(order).ok_or_else(|| layout.not_a_time(row))?;
        let second = match time.offset {
            Some(offset) => wall - offset * 60,
            None => {
                // When the clocks go back, a time that steps backwards is in the repeated hour.
                let first = options.zone.instant(wall.div_euclid(60));
                let again = first + options.zone.offset_at(first) - options.zone.offset_at(first + 180);
                let repeats =
                    first < latest.div_euclid(60) && options.zone.wall(again) == wall.div_euclid(60);
                (if repeats { again } else { first }) * 60 + wall.rem_euclid(60)
            }
        };
        latest = second;
        let metric = layout.metric.map_or("", |column| row.cell(column));
        for &column in &layout.values {
            let cell = row.cell(column);
            let value = cells::parse_number(cell, decimal);
            if value.is_none() && !cells::is_blank(cell) {
                return Err(format!("Line {}: {} is not a number.", row.line, quoted(cell)).into());
            }
            let position = *positions.entry((metric, column)).or_insert_with(|| {
                samples.push((layout.name(metric, column), Vec::new()));
                samples.len() - 1
            });
            samples[position].1.push((second, value));
        }
    }
    let differing: usize = samples.iter().map(|(_, values)| differing_repeats(values)).sum();
    if differing > 0 {
        remarks.push(format!("Different values at one time were averaged ({}).", count(differing, "time")));
    }
    let assumed_zone = timed.iter().any(|(_, time)| time.offset.is_none());
    Ok(Import { recording: Recording::from_samples(samples, None)?, assumed_zone, remarks })
}

struct Layout<'a> {
    header: Option<&'a Row>,
    body: &'a [Row],
    time: usize,
    /// Where the time of day stands, if apart from the date.
    clock: Option<usize>,
    /// In long form, the column that names each row's metric.
    metric: Option<usize>,
    values: Vec<usize>,
}

impl<'a> Layout<'a> {
    fn find(table: &'a Table) -> Result<Self, String> {
        let rows = &table.rows;
        // A preamble can hold dates too, so the last data row says where the times stand.
        let last = rows.iter().rfind(|row| row.is_data()).ok_or(
            "No row holds both a time and a number. A table needs a time column and a column for each metric.",
        )?;
        let time = last.time_column().unwrap_or(0);
        let has_time = |row: &Row| Time::parse(row.cell(time)).is_some();
        let first_data = rows.iter().position(|row| has_time(row) && row.is_data()).unwrap_or(0);
        let first = rows[..first_data].iter().rposition(|row| !has_time(row)).map_or(0, |header| header + 1);
        let header =
            rows[..first].last().filter(|row| row.cells.len() > 1 && !row.cell(0).starts_with("sep="));
        let body = &rows[first..];

        let width = header.map_or(last.cells.len(), |header| header.cells.len());
        let spills =
            |row: &&Row| header.is_some() && row.cells.iter().skip(width).any(|cell| !cell.trim().is_empty());
        if let Some(row) = body.iter().find(spills) {
            let hint =
                "Put values that hold the separator in quotes, or separate the columns with semicolons.";
            return Err(format!("Line {} has more cells than the header. {hint}", row.line));
        }
        if width > limits::ITEMS {
            return Err(format!("The table has more than {} columns.", limits::ITEMS));
        }
        let clock = Some(time + 1)
            .filter(|next| !last.cell(time).contains(':') && cells::parse_clock(last.cell(*next)).is_some());
        let (mut values, labels): (Vec<usize>, Vec<usize>) =
            (0..width).filter(|column| *column != time && Some(*column) != clock).partition(|column| {
                let filled = body.iter().map(|row| row.cell(*column)).filter(|cell| !cells::is_blank(cell));
                let votes = filled.take(50).map(|cell| if cells::is_number(cell) { 1 } else { -1 });
                votes.reduce(|a, b| a + b).is_some_and(|votes| votes >= 0)
            });
        let title = |column: usize| {
            header.map_or("", |header| header.cell(column)).to_lowercase().replace([' ', '_'], "")
        };
        let titled = |name: &&str| labels.iter().copied().find(|column| title(*column) == *name);
        let splits_a_time = |column: &usize| {
            body.windows(2).any(|rows| rows[0].cell(*column) != rows[1].cell(*column) && has_time(&rows[1]))
                && body.iter().skip(1).any(|row| row.cell(time) == body[0].cell(time) && clock.is_none())
        };
        let metric = ["metricname", "metric", "name"].iter().find_map(titled);
        // Where the values have metrics' names of their own, such a column tells instances apart instead.
        let unnamed = |column: &usize| {
            ["", "value", "average", "avg", "total", "sum", "maximum", "minimum", "count"]
                .contains(&title(*column).as_str())
        };
        let metric = metric
            .or_else(|| labels.iter().copied().find(splits_a_time).filter(|_| values.iter().all(unnamed)));
        if metric.is_some() {
            values.sort_by_key(|column| !matches!(title(*column).as_str(), "average" | "avg" | "value"));
        }
        Ok(Self { header, body, time, clock, metric, values })
    }

    /// The rows with their times. A repeated header is skipped, and so is a footer, with a remark.
    fn timed_rows(&self, remarks: &mut Vec<String>) -> Result<Vec<(&'a Row, Time)>, String> {
        let mut timed = Vec::new();
        let mut stray: Option<&Row> = None;
        for row in self.body.iter().filter(|row| self.header.is_none_or(|header| header.cells != row.cells)) {
            match (Time::parse(&self.time_text(row)), stray) {
                (Some(_), Some(stray)) => return Err(self.not_a_time(stray)),
                (Some(time), None) => timed.push((row, time)),
                (None, _) if row.cell(self.time).starts_with(|c: char| c.is_ascii_digit()) => {
                    return Err(self.not_a_time(row));
                }
                (None, _) => stray = stray.or(Some(row)),
            }
        }
        remarks.extend(stray.map(|row| {
            format!("From line {} on there are no times, so those rows were left out.", row.line)
        }));
        Ok(timed)
    }

    fn time_text(&self, row: &Row) -> String {
        format!("{} {}", row.cell(self.time), self.clock.map_or("", |clock| row.cell(clock)))
            .trim()
            .to_owned()
    }

    fn not_a_time(&self, row: &Row) -> String {
        format!("Line {}: {} is not a time.", row.line, quoted(&self.time_text(row)))
    }

    fn name(&self, metric: &str, column: usize) -> String {
        let title = self.header.map(|header| header.cell(column)).filter(|title| !title.is_empty());
        let title = title.map_or_else(|| format!("column {}", column + 1), str::to_owned);
        match metric {
            "" => title,
            _ if column == self.values[0] => metric.to_owned(),
            _ => format!("{metric} ({title})"),
        }
    }
}

fn date_order(timed: &[(&Row, Time)], layout: &Layout, options: &Options) -> Result<DateOrder, Error> {
    let evident = timed.iter().find_map(|(_, time)| time.order());
    match (evident.or(options.date_order), timed.iter().find(|(_, time)| time.order_matters())) {
        (None, Some((row, _))) => Err(Error::DateOrder(quoted(row.cell(layout.time)))),
        (order, _) => Ok(order.unwrap_or_default()),
    }
}

/// Decided once for the table, from the first number that can be read in only one way.
fn decimal_mark(timed: &[(&Row, Time)], layout: &Layout, separator: Option<u8>) -> Result<char, String> {
    let mut doubtful = None;
    for cell in timed.iter().flat_map(|(row, _)| layout.values.iter().map(|column| row.cell(*column))) {
        match (cells::parse_number(cell, '.'), cells::parse_number(cell, ',')) {
            (Some(_), None) => return Ok('.'),
            (None, Some(_)) => return Ok(','),
            (Some(_), Some(_)) if cell.contains(',') => doubtful = Some(cell),
            _ => {}
        }
    }
    match doubtful {
        None => Ok('.'),
        Some(_) if separator == Some(b';') => Ok(','),
        Some(cell) => Err(format!(
            "In {} the comma could mark decimals or thousands. Save the numbers without thousands \
             separators and with a decimal point.",
            quoted(cell)
        )),
    }
}

fn differing_repeats(values: &[(i64, Option<f64>)]) -> usize {
    let mut present: Vec<_> = values.iter().filter(|(_, value)| value.is_some()).collect();
    present.sort_by_key(|(second, _)| *second);
    present
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|same_time| same_time.iter().any(|it| it.1 != same_time[0].1))
        .count()
}
