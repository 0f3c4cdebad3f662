//! The cells of one sheet of an .xlsx workbook.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Style, Xlsx};

use super::Importer;
use super::grid::{Grid, Separator};
use crate::{limits, words};

pub const SIGNATURE: &[u8] = b"PK\x03\x04";
/// Of an .xls file, and of any workbook that has a password.
pub const OLD_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";
/// A sheet that shows no series in this many rows is taken to hold none.
const ROWS_TRIED: usize = 200;
/// A sheet with fewer rows of data is taken for a summary, if another has more.
const FEWEST_ROWS: usize = 8;
/// One long string could be repeated in a million cells.
const LONGEST_CELL: usize = 300;

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

/// The sheet that was asked for, or else the first visible one with a series.
pub fn read(bytes: &[u8], reading: &mut Importer) -> Result<Grid, String> {
    if bytes.starts_with(OLD_SIGNATURE) {
        return Err(
            "This is an old .xls workbook, or one with a password. Save it as a plain .xlsx or as CSV."
                .into(),
        );
    }
    require_size(bytes)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut sheets = book.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let (mut visible, mut hidden) = (Vec::new(), Vec::new());
    for sheet in sheets.iter().take(limits::ITEMS) {
        let head = cells(&mut book, &sheet.name, ROWS_TRIED)?;
        let rows = if super::week::is_week(&head) {
            ROWS_TRIED
        } else {
            head.rows().filter(|row| row.is_data()).count()
        };
        if rows > 0 {
            let list = if sheet.visible == SheetVisible::Visible { &mut visible } else { &mut hidden };
            list.push((rows < FEWEST_ROWS, sheet.name.clone()));
        }
    }
    // A summary has a date and a figure too, so sheets with a real series come first.
    visible.sort_by_key(|(is_summary, _)| *is_summary);
    let [visible, hidden] =
        [visible, hidden].map(|sheets| sheets.into_iter().map(|(_, name)| name).collect::<Vec<_>>());
    reading.form.sheets = [&visible[..], &hidden[..]].concat();
    let listed = |names: &[String]| words::all(names.iter().map(|name| words::quoted(name)));
    let name = match &reading.options.sheet {
        Some(wanted) => {
            let names: Vec<String> = sheets.into_iter().map(|sheet| sheet.name).collect();
            let found = names.iter().find(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase());
            let missing =
                || format!("There is no sheet {}. It has {}.", words::quoted(wanted), listed(&names));
            found.ok_or_else(missing)?.clone()
        }
        None if visible.is_empty() && !hidden.is_empty() => {
            return Err(format!(
                "Only hidden sheets hold a series: {}. Choose the sheet to read.",
                listed(&hidden)
            ));
        }
        None => {
            let first_visible = sheets.iter().find(|sheet| sheet.visible == SheetVisible::Visible);
            let name = visible.first().or(first_visible.map(|sheet| &sheet.name));
            name.ok_or("The workbook has no sheet.")?.clone()
        }
    };
    reading.form.sheet = Some(name.clone());
    (reading.progress)(0.1);
    cells(&mut book, &name, usize::MAX)
}

fn unreadable(error: impl std::fmt::Display) -> String {
    format!("The workbook cannot be read: {error}. It must be an .xlsx file.")
}

/// Stops just past the limit, whatever sizes the archive claims.
fn require_size(bytes: &[u8]) -> Result<(), String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut unpacked = 0;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(unreadable)?.take(limits::METRICS_BYTES as u64 + 1);
        unpacked += io::copy(&mut part, &mut io::sink()).map_err(unreadable)? as usize;
        limits::within(unpacked, limits::METRICS_BYTES, "unpacked workbook")?;
    }
    Ok(())
}

fn cells(book: &mut Book, sheet: &str, most_rows: usize) -> Result<Grid, String> {
    let mut reader = book.worksheet_cells_reader(sheet).map_err(unreadable)?;
    let percent_styles: Vec<bool> = reader.styles().iter().map(is_percent).collect();
    let mut grid = Grid::new(Separator::None);
    let (mut row, mut line) = (Vec::<String>::new(), 0);
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
        let (row_index, column) = cell.get_position();
        if row_index as usize + 1 != line {
            grid.push(line, row.iter().map(String::as_str));
            (row, line) = (Vec::new(), row_index as usize + 1);
            limits::within(grid.bytes(), 2 * limits::METRICS_BYTES, "text of the sheet")?;
            if grid.len() >= most_rows {
                break;
            }
        }
        let text = text_of(cell.get_value(), percent_styles.get(style) == Some(&true));
        if !text.is_empty() && column as usize <= limits::COLUMNS {
            row.resize(column as usize, String::new());
            row.push(text);
        }
    }
    grid.push(line, row.iter().map(String::as_str));
    Ok(grid)
}

/// Whether the style shows a number a hundred times as large. A quoted or escaped sign does not.
fn is_percent(style: &Style) -> bool {
    let code = style.number_format.as_ref().map_or("", |format| &format.format_code);
    code.split('"').step_by(2).any(|pattern| pattern.replace("\\%", "").contains('%'))
}

fn text_of(value: &DataRef, is_percent: bool) -> String {
    let cut = |text: &str| text[..text.floor_char_boundary(LONGEST_CELL)].to_owned();
    match value {
        DataRef::Int(number) => number_text(*number as f64, is_percent),
        DataRef::Float(number) => number_text(*number, is_percent),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => cut(text),
        DataRef::SharedString(text) => cut(text),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::DateTime(time) => time_text(time),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

fn number_text(number: f64, is_percent: bool) -> String {
    if is_percent { super::number::plain(number * 100.0) + "%" } else { super::number::plain(number) }
}

fn time_text(time: &ExcelDateTime) -> String {
    let days = time.as_f64();
    if !(0.0..2_900_000.0).contains(&days) {
        return super::number::plain(days);
    }
    if days < 1.0 {
        let seconds = (days * 86_400.0).round() as u32;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}")
}
