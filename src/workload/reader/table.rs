//! The series in a table: one for each column of values, in each group of rows.

use std::rc::Rc;

use super::assemble::{self, Series};
use super::grid::{Grid, Row};
use super::groups::{self, Group};
use super::layout::{Layout, starts_with_digit};
use super::number::{self, Marks};
use super::timeline::{self, Timed};
use super::{Importer, timing};
use crate::time::Zone;
use crate::words::{self, count, quoted};
use crate::workload::heading;
use crate::workload::import::{Decimal, Error, Found, Import};

/// One block of the table, sorted out.
struct Part<'a> {
    zone: Zone,
    /// The columns that tell rows apart.
    keys: Vec<usize>,
    /// The one of them that names the metric.
    metric: Option<usize>,
    /// Columns that say the same in every row, which may be the metric's name.
    constants: Vec<usize>,
    /// The column that gives the unit of each row.
    unit: Option<usize>,
    values: Vec<usize>,
    groups: Vec<Group<'a>>,
}

pub fn read(grid: &Grid, reading: &mut Importer) -> Result<Import, Error> {
    let layout = Layout::find(grid, &mut reading.remarks)?;
    let blocks = timing::blocks(&layout, reading)?;
    let timed = timeline::timed_rows(&layout, &blocks, reading)?;
    let line = |timed: Option<&Timed>| timed.map(|timed| grid.row(timed.row).line());
    let earliest = line(timed.iter().flatten().min_by_key(|timed| timed.wall));
    reading.outermost_lines = earliest.zip(line(timed.iter().flatten().max_by_key(|timed| timed.wall)));
    let mut parts = Vec::new();
    for (block, rows) in blocks.iter().zip(timed) {
        let zone = timeline::zone_of(&layout, block, &rows, reading)?;
        parts.push(sort_out(&layout, &block.columns, rows, zone, &mut reading.remarks));
    }
    let clock = parts[0].zone.name().to_owned();
    reading.form.zone = Some(clock.clone());
    let decimal = decimal_mark(&layout, &parts, reading)?;
    let mut cells = Cells { layout: &layout, decimal, errors: 0, first_error: None, first_suffix: None };
    let mut all = Vec::new();
    for part in &parts {
        all.extend(series_of(part, &mut cells, reading)?);
    }
    cells.remark(&mut reading.remarks);
    let mut import = assemble::recording(all, reading)?;
    import.recording.clock = Some(clock);
    Ok(import)
}

fn sort_out<'a>(
    layout: &Layout<'a>,
    columns: &[usize],
    rows: Vec<Timed>,
    zone: Zone,
    remarks: &mut Vec<String>,
) -> Part<'a> {
    let (mut values, labels): (Vec<usize>, Vec<usize>) =
        columns.iter().partition(|column| timing::holds_numbers(layout, **column));
    if let Some(counter) =
        values.iter().position(|column| values.len() > 1 && counts_rows(layout, *column, &rows))
    {
        let name = quoted(&layout.name(values.remove(counter)));
        remarks.push(format!("The column {name} only counts the rows, so it was left out."));
    }
    let keys = groups::distinguishing(layout, &rows, &labels, &values);
    values.retain(|column| !keys.contains(column));
    let mut constants = Vec::new();
    for column in labels.iter().copied().filter(|column| !keys.contains(column)) {
        let Some(first) = layout.filled(column).next() else { continue };
        if layout.filled(column).all(starts_with_digit) && !first.contains([':', '-']) {
            let name = quoted(&layout.name(column));
            remarks.push(format!("The column {name} was left out, since {} is not a number.", quoted(first)));
        } else if layout.sample().all(|row| row.cell(column) == first) {
            constants.push(column);
        }
    }
    let metric = groups::metric_column(layout, &labels);
    let groups = groups::split(layout, rows, &keys);
    let unit = labels
        .iter()
        .copied()
        .find(|column| ["unit", "units"].contains(&heading::plain(&layout.titles[*column]).as_str()));
    Part { zone, keys, metric, constants, unit, values, groups }
}

fn counts_rows(layout: &Layout, column: usize, rows: &[Timed]) -> bool {
    let numbers = rows.iter().map(|timed| layout.grid.row(timed.row).cell(column).parse::<i64>().ok());
    let Some(numbers) = numbers.collect::<Option<Vec<i64>>>() else { return false };
    let steps_by_one = |step: i64| numbers.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(step));
    let is_in_step = numbers.len() > 1 && (steps_by_one(1) || steps_by_one(-1));
    if heading::is_counter(&layout.titles[column]) {
        is_in_step || (column == 0 && numbers.is_sorted_by(|a, b| a < b))
    } else {
        is_in_step && numbers.len() > if column == 0 { 2 } else { 20 }
    }
}

/// Decided once for the table.
fn decimal_mark(layout: &Layout, parts: &[Part], reading: &mut Importer) -> Result<Decimal, Error> {
    let mut marks = Marks::default();
    for part in parts {
        for column in &part.values {
            let rows = part.groups.iter().flat_map(|group| &group.rows);
            marks.look_at(rows.map(|timed| layout.grid.row(timed.row).cell(*column)));
        }
    }
    marks.decide(layout.grid.separator, reading)
}

/// Reads values, and keeps count of what the user should hear about.
struct Cells<'a> {
    layout: &'a Layout<'a>,
    decimal: Decimal,
    errors: usize,
    /// With its line.
    first_error: Option<(usize, &'a str)>,
    /// With its value.
    first_suffix: Option<(f64, &'a str)>,
}

impl Cells<'_> {
    fn value(&mut self, row: usize, column: usize) -> Result<f64, String> {
        let row = self.layout.grid.row(row);
        let cell = row.cell(column);
        if let Some(value) = number::parse(cell, self.decimal) {
            if self.first_suffix.is_none() && number::has_suffix(cell) {
                self.first_suffix = Some((value, cell));
            }
            return Ok(value);
        }
        if number::is_error(cell) {
            self.errors += 1;
            self.first_error = self.first_error.or(Some((row.line(), cell)));
        } else if number::is_number(cell) {
            let mark = crate::choice::Choice::words(self.decimal);
            return Err(format!(
                "Line {}: {} is not a number, with {mark} as the decimal mark.",
                row.line(),
                quoted(cell)
            ));
        } else if !number::is_blank(cell) {
            return Err(format!("Line {}: {} is not a number.", row.line(), quoted(cell)));
        }
        Ok(f64::NAN)
    }

    fn remark(&self, remarks: &mut Vec<String>) {
        if let Some((line, cell)) = self.first_error {
            let cells = count(self.errors, "cell");
            remarks.push(format!(
                "{cells} with an error, such as {} on line {line}, became a gap.",
                quoted(cell)
            ));
        }
        if let Some((value, cell)) = self.first_suffix {
            remarks.push(format!(
                "Values with a unit were read as plain numbers, bytes or milliseconds: {} is {}.",
                quoted(cell),
                words::number(value)
            ));
        }
    }
}

fn series_of(part: &Part, cells: &mut Cells, reading: &mut Importer) -> Result<Vec<Series>, String> {
    let (mut all, mut skipped) = (Vec::new(), 0);
    for group in &part.groups {
        let (seconds, in_gap) = timeline::instants(&group.rows, &part.zone);
        let seconds: Rc<[i64]> = timeline::steadied(seconds).into();
        skipped += in_gap;
        for &column in &part.values {
            let values =
                group.rows.iter().map(|timed| cells.value(timed.row, column)).collect::<Result<_, _>>()?;
            all.push(Series {
                seconds: seconds.clone(),
                values,
                ..described(cells.layout, part, group, column)
            });
            (reading.progress)(0.5 + 0.3 * all.len() as f64 / (part.groups.len() * part.values.len()) as f64);
        }
    }
    if skipped > 0 {
        reading.remarks.push(format!(
            "The clocks of {} skip the time of {}, so that may be the wrong zone.",
            part.zone.name(),
            count(skipped, "row")
        ));
    }
    Ok(all)
}

/// A series without its values.
fn described(layout: &Layout, part: &Part, group: &Group, column: usize) -> Series {
    let title = layout.name(column);
    let keyed = || part.keys.iter().copied().zip(group.values.iter().copied());
    let metric =
        keyed().find(|(key, value)| Some(*key) == part.metric && !value.is_empty()).map(|(_, value)| value);
    let tags: Vec<(String, String)> = keyed()
        .filter(|(key, _)| Some(*key) != part.metric)
        .map(|(key, value)| (layout.name(key), value.to_owned()))
        .collect();
    let is_unnamed = heading::is_generic(&layout.titles[column]);
    let constants = part.constants.iter().filter(|column| !heading::is_instance(&layout.titles[**column]));
    let mut said_in_rows: Vec<&str> = constants.filter_map(|column| layout.filled(*column).next()).collect();
    if is_unnamed && metric.is_none() {
        said_in_rows.extend(
            layout
                .preamble()
                .flat_map(Row::cells)
                .filter(|cell| !cell.is_empty() && !starts_with_digit(cell)),
        );
    }
    let unit = part
        .unit
        .zip(group.rows.first())
        .map_or("", |(column, timed)| layout.grid.row(timed.row).cell(column));
    let mut names = Vec::from_iter(metric.map(str::to_owned));
    if !is_unnamed {
        names.push(title.clone());
    } else if metric.is_none() {
        let own_tags = tags.iter().filter(|(heading, _)| !heading::is_instance(heading));
        names.extend(own_tags.map(|(_, value)| value.clone()));
        names.extend(said_in_rows.iter().map(|text| (*text).to_owned()));
    }
    let in_cells = group.values.iter().chain(&said_in_rows).filter(|text| heading::is_only_a_statistic(text));
    let statistic = heading::statistic_in(&title)
        .or_else(|| in_cells.copied().chain(metric).find_map(heading::statistic_in));
    let is_plain = heading::statistic_in(&title).is_none_or(|statistic| statistic == Default::default());
    let stem = match metric {
        Some(metric) if part.values.len() == 1 || (is_unnamed && is_plain) => metric.to_owned(),
        Some(metric) => format!("{metric} ({title})"),
        None => title.clone(),
    };
    Series {
        family: format!("{column} {}", metric.unwrap_or_default()),
        subject: metric.unwrap_or_default().to_owned(),
        stem,
        found: Found {
            number: column + 1,
            title,
            names,
            tags,
            statistic,
            unit: unit.to_owned(),
            ..Found::default()
        },
        ..Series::default()
    }
}
