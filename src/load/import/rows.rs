//! Splits a text table or a workbook into rows of cells.

use std::io::{Cursor, Read};

use calamine::{DataRef, Reader, Xlsx};

use super::cells;
use crate::limits;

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

/// The first sheet that has data.
pub fn from_workbook(bytes: &[u8]) -> Result<Table, String> {
    let unreadable = |error: &dyn std::fmt::Display| format!("The workbook cannot be read: {error}.");
    let unpacked = unpacked_size(bytes).map_err(|error| unreadable(&error))?;
    limits::within(unpacked, limits::METRICS_BYTES, "unpacked workbook")?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| unreadable(&error))?;
    let mut rows: Vec<Row> = Vec::new();
    for name in workbook.sheet_names() {
        // Cell by cell, because one stray cell in a far corner would make a whole sheet enormous.
        let Ok(mut sheet) = workbook.worksheet_cells_reader(&name) else { continue };
        rows.clear();
        while let Some(cell) = sheet.next_cell().map_err(|error| unreadable(&error))? {
            let (line, column) = (cell.get_position().0 as usize + 1, cell.get_position().1 as usize);
            let text = cell_text(cell.get_value());
            if text.is_empty() || column >= limits::ITEMS {
                continue;
            }
            if rows.last().is_none_or(|row| row.line != line) {
                rows.push(Row { line, cells: csv::StringRecord::new() });
            }
            if let Some(row) = rows.last_mut() {
                (row.cells.len()..column).for_each(|_| row.cells.push_field(""));
                row.cells.push_field(&text);
            }
        }
        if rows.iter().any(Row::is_data) {
            break;
        }
    }
    Ok(Table { rows, separator: None })
}

/// Counts by unpacking, up to just past the limit: an archive's own figures can lie.
fn unpacked_size(bytes: &[u8]) -> zip::result::ZipResult<usize> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut size = 0;
    for index in 0..archive.len() {
        let room = (limits::METRICS_BYTES as u64 + 1).saturating_sub(size);
        size += std::io::copy(&mut archive.by_index(index)?.take(room), &mut std::io::sink())?;
    }
    Ok(size as usize)
}

fn cell_text(value: &DataRef) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) => text.clone(),
        DataRef::DateTime(time) if (0.0..2_900_000.0).contains(&time.as_f64()) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            let clock = format!("{hour:02}:{minute:02}:{second:02}.{milli:03}");
            if time.as_f64() < 1.0 { clock } else { format!("{year}-{month:02}-{day:02} {clock}") }
        }
        _ => String::new(),
    }
}
