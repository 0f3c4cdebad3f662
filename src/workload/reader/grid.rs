//! The cells of a table as text, packed so that millions of them fit in memory.

use super::number;
use super::stamp::Stamp;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Separator {
    #[default]
    Comma,
    Semicolon,
    /// Tabs, bars or spaces, which say nothing about the decimal mark.
    Other,
    /// A workbook or JSON, whose cells cannot run into each other.
    None,
}

/// Holds only rows that are not empty.
#[derive(Default)]
pub struct Grid {
    pub separator: Separator,
    text: String,
    /// Where each cell ends in `text`.
    ends: Vec<u32>,
    /// Each row's line, and the number of cells up to its end.
    rows: Vec<(u32, u32)>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    grid: &'a Grid,
    pub index: usize,
}

impl Grid {
    pub fn new(separator: Separator) -> Self {
        Self { separator, ..Self::default() }
    }

    /// A row of nothing but dashes is a ruler, and is left out like an empty one.
    pub fn push<'a>(&mut self, line: usize, cells: impl IntoIterator<Item = &'a str>) {
        let (text_before, cells_before) = (self.text.len(), self.ends.len());
        for cell in cells {
            self.text += cell.trim();
            self.ends.push(self.text.len() as u32);
        }
        if self.text[text_before..].chars().all(|letter| matches!(letter, '-' | '=' | '+' | ':' | ' ')) {
            self.text.truncate(text_before);
            self.ends.truncate(cells_before);
        } else {
            self.rows.push((line as u32, self.ends.len() as u32));
        }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Roughly what it would take as text.
    pub fn bytes(&self) -> usize {
        self.text.len() + self.ends.len()
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        Row { grid: self, index }
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + ExactSizeIterator + Clone {
        (0..self.len()).map(|index| self.row(index))
    }
}

impl<'a> Row<'a> {
    pub fn line(self) -> usize {
        self.grid.rows[self.index].0 as usize
    }

    fn first_cell(self) -> usize {
        if self.index == 0 { 0 } else { self.grid.rows[self.index - 1].1 as usize }
    }

    pub fn width(self) -> usize {
        self.grid.rows[self.index].1 as usize - self.first_cell()
    }

    /// Empty past the end of the row.
    pub fn cell(self, column: usize) -> &'a str {
        if column >= self.width() {
            return "";
        }
        let (ends, at) = (&self.grid.ends, self.first_cell() + column);
        let start = if at == 0 { 0 } else { ends[at - 1] };
        &self.grid.text[start as usize..ends[at] as usize]
    }

    pub fn cells(self) -> impl Iterator<Item = &'a str> + Clone {
        (0..self.width()).map(move |column| self.cell(column))
    }

    /// Where its time stands. A written date is preferred to a number that could be a time.
    pub fn time_column(self) -> Option<usize> {
        let mut cells = self.cells().take(crate::limits::ITEMS);
        let written =
            cells.clone().position(|cell| Stamp::written(cell).is_some_and(|stamp| stamp.has_date()));
        written.or_else(|| cells.position(Stamp::could_be_counted))
    }

    /// Whether it has both a time and a number.
    pub fn is_data(self) -> bool {
        let Some(time) = self.time_column() else { return false };
        self.cells().enumerate().any(|(column, cell)| column != time && number::is_number(cell))
    }
}
