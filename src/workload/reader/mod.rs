//! Reads metric files: monitors' JSON, text tables and workbooks. Where two readings are possible, it asks.
//!
//! A table goes from its cells (`text`, `workbook`, `json`) to its header and body (`layout`), its time columns
//! (`timing`), and the series in it (`table`). `assemble` puts series from any source on one time line.

mod assemble;
mod azure_monitor;
mod grid;
mod groups;
mod json;
mod layout;
mod monitors;
mod number;
mod stamp;
mod table;
mod text;
mod timeline;
mod timing;
mod vocabulary;
mod week;
mod workbook;

pub use monitors::Replies;

use super::import::{Content, DateOrder, Error, Form, Options, Understood, Week};
use crate::limits;
use crate::source::{Encoding, decode};
use crate::time::Zone;

/// What the steps of one reading share.
struct Importer<'a> {
    options: &'a Options,
    form: Form,
    remarks: Vec<String>,
    /// Whether nothing in the file says which clock its times are on.
    is_local: bool,
    /// Those of a table's earliest and latest time.
    outermost_lines: Option<(usize, usize)>,
    /// Is told the share that is done, from 0 to 1.
    progress: &'a mut dyn FnMut(f64),
}

pub fn read(name: &str, bytes: &[u8], options: &Options, progress: &mut dyn FnMut(f64)) -> Understood {
    let mut reading = Importer::new(options, progress);
    let mut result = reading.file(bytes);
    match &mut result {
        Ok(Content::Series(import)) => {
            (import.recording.name, import.recording.is_local) = (name.to_owned(), reading.is_local);
            import.remarks = reading.remarks;
        }
        Ok(Content::Week(week)) => week.remarks = reading.remarks,
        Err(_) => {}
    }
    Understood { form: reading.form, result }
}

/// Whether the start of a file looks like metrics, for telling it from a policy.
pub fn holds_metrics(name: &str, bytes: &[u8]) -> bool {
    let name = name.to_lowercase();
    let head = decode(&bytes[..bytes.len().min(text::HEAD_BYTES)]).0;
    [".csv", ".tsv", ".xlsx", ".xls", ".ods"].iter().any(|ending| name.ends_with(ending))
        || bytes.starts_with(workbook::SIGNATURE)
        || if json::is_json(&head) { json::looks_like_metrics(&head) } else { text::has_series(&head) }
}

/// The rows of a text table, whatever its separator, each with its line.
pub fn rows(text: &str) -> Vec<(usize, Vec<String>)> {
    text::split(text, &mut |_| ())
        .rows()
        .map(|row| (row.line(), row.cells().map(str::to_owned).collect()))
        .collect()
}

/// Seconds since 1970. A time without an offset is on `clock`.
pub fn instant(text: &str, order: DateOrder, clock: &Zone) -> Option<i64> {
    let counted = |way| stamp::Stamp::counted(text, way);
    let stamp = stamp::Stamp::written(text)
        .or_else(|| counted(stamp::Counting::Serial))
        .or_else(|| counted(stamp::Counting::Epoch))?;
    let wall = stamp.wall_seconds(order)?;
    Some(wall - 60 * stamp.offset.unwrap_or_else(|| clock.offset_at(clock.instant(wall / 60))))
}

impl<'a> Importer<'a> {
    fn new(options: &'a Options, progress: &'a mut dyn FnMut(f64)) -> Self {
        Self {
            options,
            form: Form::default(),
            remarks: Vec::new(),
            is_local: false,
            outermost_lines: None,
            progress,
        }
    }

    fn file(&mut self, bytes: &[u8]) -> Result<Content, Error> {
        limits::within(bytes.len(), limits::METRICS_BYTES, "metrics file")?;
        if bytes.starts_with(workbook::SIGNATURE) || bytes.starts_with(workbook::OLD_SIGNATURE) {
            let grid = workbook::read(bytes, self)?;
            return self.table(&grid);
        }
        if self.options.sheet.is_some() {
            return Err("A sheet was named, and this file is not a workbook.".to_owned().into());
        }
        let (text, encoding) = decode(bytes);
        let result = if json::is_json(&text) {
            json::read(&text, self).map(Content::Series)
        } else {
            let grid = text::split(&text, self.progress);
            drop(text);
            self.table(&grid)
        };
        if encoding != Encoding::Unknown {
            return result;
        }
        let damage = "The file is not UTF-8, so some of its letters show as \u{fffd}. Save it as UTF-8, or choose its columns by number.";
        self.remarks.insert(0, damage.to_owned());
        match result {
            Err(Error::Unreadable(cause)) => Err(format!("{cause} {damage}").into()),
            other => other,
        }
    }

    fn table(&mut self, grid: &grid::Grid) -> Result<Content, Error> {
        match week::read(grid, self) {
            Some(values) => Ok(Content::Week(Week { values: values?, remarks: Vec::new() })),
            None => table::read(grid, self).map(Content::Series),
        }
    }

    fn chosen_zone(&self) -> Result<Option<Zone>, String> {
        let Some(name) = &self.options.zone else { return Ok(None) };
        match Zone::find(name) {
            Some(zone) => Ok(Some(zone)),
            None => Err(format!("There is no time zone {}.", crate::words::quoted(name))),
        }
    }
}

#[cfg(test)]
mod tests;
