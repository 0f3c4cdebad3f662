//! Finds the header and the body of a table, among titles, units and footers.

use std::ops::Range;

use super::grid::{Grid, Row, Separator};
use super::number;
use super::stamp::Stamp;
use crate::limits;
use crate::words::quoted;
use crate::workload::heading;

/// How many rows are looked at to tell what a column holds.
const SAMPLE: usize = 200;

pub struct Layout<'a> {
    pub grid: &'a Grid,
    /// One for each column. Empty where there is none.
    pub titles: Vec<String>,
    /// The rows above the body.
    pub head: Range<usize>,
    pub body: Range<usize>,
}

impl<'a> Layout<'a> {
    pub fn find(grid: &'a Grid, remarks: &mut Vec<String>) -> Result<Self, String> {
        let time = commonest_time_column(grid).ok_or_else(|| why_no_series(grid))?;
        let has_time =
            |row: Row| Stamp::written(row.cell(time)).is_some() || Stamp::could_be_counted(row.cell(time));
        let first_data = grid.rows().position(|row| has_time(row) && row.is_data()).unwrap_or(0);
        // A first row whose time is mistyped must not pass for the header.
        let is_body = |row: Row| {
            has_time(row) || (row.cells().any(number::is_number) && starts_with_digit(row.cell(time)))
        };
        let first = (0..first_data).rfind(|index| !is_body(grid.row(*index))).map_or(0, |header| header + 1);
        let mut layout = Self { grid, titles: titles(grid, first), head: 0..first, body: first..grid.len() };
        layout.settle_width(remarks)?;
        Ok(layout)
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> + Clone + use<'a> {
        let grid = self.grid;
        self.body.clone().map(move |index| grid.row(index))
    }

    /// The first rows of the body, and some from all along it.
    pub fn sample(&self) -> impl Iterator<Item = Row<'a>> + Clone + use<'a> {
        let stride = (self.body.len() / SAMPLE).max(1);
        self.rows().take(SAMPLE).chain(self.rows().skip(SAMPLE).step_by(stride))
    }

    /// The first few cells of a column that hold something, however far down they are.
    pub fn filled(&self, column: usize) -> impl Iterator<Item = &'a str> + Clone {
        let title = self.titles[column].as_str();
        let cells = self.rows().map(move |row| row.cell(column));
        cells
            .filter(move |cell| !number::is_blank(cell) && !number::is_error(cell) && *cell != title)
            .take(50)
    }

    /// The titles and notes above the header, the nearest first.
    pub fn preamble(&self) -> impl Iterator<Item = Row<'a>> + use<'a> {
        let grid = self.grid;
        self.head
            .clone()
            .rev()
            .skip(usize::from(self.titles.iter().any(|title| !title.is_empty())))
            .take(20)
            .map(|index| grid.row(index))
    }

    pub fn name(&self, column: usize) -> String {
        match self.titles[column].as_str() {
            "" => format!("column {}", column + 1),
            title => title.to_owned(),
        }
    }

    /// As where several exports were put one after another.
    pub fn repeats_head(&self, row: Row) -> bool {
        self.head.clone().rev().take(3).any(|index| self.grid.row(index).cells().eq(row.cells()))
    }

    /// Cells to the right of the header are notes, unless they look like the pieces of a number.
    fn settle_width(&mut self, remarks: &mut Vec<String>) -> Result<(), String> {
        let used = |row: Row| {
            (0..row.width()).rfind(|column| !row.cell(*column).is_empty()).map_or(0, |last| last + 1)
        };
        let widest = self.sample().filter(|row| row.is_data()).map(used).max().unwrap_or(0);
        let is_separated = self.grid.separator != Separator::None;
        if self.titles.is_empty() || (!is_separated && widest > self.titles.len()) {
            self.titles.resize(widest, String::new());
        }
        let width = self.titles.len();
        if width > limits::COLUMNS {
            return Err(format!("The table has more than {} series.", limits::ITEMS));
        }
        let mut spilling = self.rows().filter(|row| used(*row) > width).peekable();
        if let Some(row) = spilling.peek() {
            remarks
                .push(format!("Cells to the right of the table were left out, as on line {}.", row.line()));
        }
        match spilling.find(|row| is_separated && row.cells().skip(width).any(starts_with_digit)) {
            Some(row) => Err(format!(
                "Line {} has more cells than the header. Put values that hold the separator in quotes, or separate the \
                 columns with semicolons.",
                row.line()
            )),
            None => Ok(()),
        }
    }
}

pub fn starts_with_digit(cell: &str) -> bool {
    cell.starts_with(|letter: char| letter.is_ascii_digit())
}

/// A preamble or a footer can hold dates too, so the rows vote. On a tie the later row wins.
fn commonest_time_column(grid: &Grid) -> Option<usize> {
    let data = grid.rows().filter(|row| row.is_data());
    let votes: Vec<usize> = data.take(SAMPLE).filter_map(Row::time_column).collect();
    votes.iter().copied().max_by_key(|column| votes.iter().filter(|other| *other == column).count())
}

fn why_no_series(grid: &Grid) -> String {
    let lead = "No row holds both a time and a number.";
    let has_digit = |cell: &&str| cell.contains(|letter: char| letter.is_ascii_digit());
    let rows = || grid.rows().take(SAMPLE);
    let dated =
        rows().skip(usize::from(grid.len() > 1)).find(|row| row.width() > 1 && row.time_column().is_some());
    if let Some(row) = dated {
        let time = row.time_column().unwrap_or(0);
        let other = row.cell(if time == 0 { 1 } else { 0 });
        return format!("{lead} Line {}: {} is not a number.", row.line(), quoted(other));
    }
    let likeliest = rows().find(|row| row.width() > 1 && row.cells().any(number::is_number));
    let tried = likeliest.into_iter().chain(rows()).find_map(|row| {
        let written = row.cells().filter(has_digit).find(|cell| !number::is_number(cell));
        Some((row.line(), written.or(row.cells().find(has_digit))?))
    });
    match tried {
        Some((line, cell)) => format!(
            "{lead} Line {line}: {} is not a date with a time. Write it like 2027-01-04 06:00.",
            quoted(cell)
        ),
        None => format!("{lead} A table needs a time column, and a column for each metric."),
    }
}

/// A row of units or of statistics under the names joins them: "CPU (%)", "CPU (Avg)".
fn titles(grid: &Grid, first_of_body: usize) -> Vec<String> {
    let above = |rows: usize| first_of_body.checked_sub(rows).map(|index| grid.row(index));
    let Some(last) = above(1).filter(|row| row.width() > 1) else { return Vec::new() };
    let filled = |row: Row<'_>| row.cells().filter(|cell| !cell.is_empty()).count();
    let names = above(2).filter(|row| filled(*row) > 1 && !row.cells().any(starts_with_digit));
    let qualifies = |cell: &str| heading::is_unit(cell) || heading::is_only_a_statistic(cell);
    let Some(names) = names.filter(|names| {
        let repeats =
            last.cells().enumerate().any(|(at, cell)| last.cells().take(at).any(|other| other == cell));
        let has_names = filled(last) <= filled(*names) || repeats || last.cell(0).is_empty();
        has_names
            && last.cells().skip(1).all(qualifies)
            && (qualifies(last.cell(0)) || names.cell(0).is_empty() || heading::is_time_pattern(last.cell(0)))
    }) else {
        return last.cells().map(str::to_owned).collect();
    };
    let mut name = "";
    let joined = (0..last.width().max(names.width())).map(|column| {
        // A name that spans several columns stands only in the first.
        if !names.cell(column).is_empty() {
            name = names.cell(column);
        }
        match (name, last.cell(column).trim_matches(['(', ')', '[', ']'])) {
            (alone, "") | ("", alone) => alone.to_owned(),
            (name, qualifier) => format!("{name} ({qualifier})"),
        }
    });
    joined.collect()
}
