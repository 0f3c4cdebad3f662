//! Splits a text table into rows of cells.

use super::cells;

pub struct Table {
    /// The rows that are not empty.
    pub rows: Vec<Row>,
    /// `None` for a workbook, whose numbers have no separators to interpret.
    pub separator: Option<u8>,
}

pub struct Row {
    pub line: usize,
    pub cells: csv::StringRecord,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    /// Whether it has both a time and a number.
    pub fn is_data(&self) -> bool {
        self.time_column().is_some_and(|time| {
            self.cells.iter().enumerate().any(|(column, cell)| column != time && cells::is_number(cell))
        })
    }

    /// A written date is preferred to a number that could be an epoch time.
    pub fn time_column(&self) -> Option<usize> {
        let times = || self.cells.iter().enumerate().filter(|(_, cell)| cells::Time::parse(cell).is_some());
        times().find(|(_, cell)| !cells::is_number(cell)).or_else(|| times().next()).map(|(column, _)| column)
    }
}

pub fn from_text(text: &str) -> Table {
    let first_line = text.trim_start().lines().next().unwrap_or_default().trim_matches('"').to_lowercase();
    let declared = first_line.strip_prefix("sep=").and_then(|rest| rest.bytes().next());
    let head = &text[..text.floor_char_boundary(64 * 1024)];
    let data_rows = |text: &str, separator| split(text, separator).iter().filter(|row| row.is_data()).count();
    // On a tie the last wins. Commas come first, since they also stand inside dates and numbers.
    let likeliest = [b',', b'|', b';', b'\t'].into_iter().max_by_key(|separator| data_rows(head, *separator));
    let separator = declared.or(likeliest).unwrap_or(b',');
    if data_rows(head, separator) == 0 {
        // Columns lined up with spaces, as `az ... --output table` prints them.
        let tabbed =
            |line: &str| line.split("  ").filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join("\t");
        let aligned = split(&text.lines().map(tabbed).collect::<Vec<_>>().join("\n"), b'\t');
        if aligned.iter().any(Row::is_data) {
            return Table { rows: aligned, separator: Some(b'\t') };
        }
    }
    Table { rows: split(text, separator), separator: Some(separator) }
}

fn split(text: &str, separator: u8) -> Vec<Row> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let filled =
        |cells: &csv::StringRecord| cells.iter().any(|cell| !cell.trim_matches([' ', '-', '\t']).is_empty());
    // The reader's own line count stops short of the empty lines that it skips.
    let (mut line, mut counted) = (1, 0);
    let row = |cells: csv::StringRecord| {
        let from = cells.position().map_or(counted, |position| position.byte() as usize);
        let start = from + text.as_bytes()[from..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        line += text.as_bytes()[counted..start].iter().filter(|byte| **byte == b'\n').count();
        counted = start;
        Row { line, cells }
    };
    reader.into_records().flatten().filter(filled).map(row).collect()
}
