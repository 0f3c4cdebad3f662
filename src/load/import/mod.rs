//! Reads metric files: monitors' JSON, text tables and workbooks.

mod cells;
mod monitor_json;
mod rows;
mod table;
mod workbook;

use super::Recording;
use crate::choice::choice;
use crate::limits;
use crate::time::Zone;

choice! {
    DateOrder { DayFirst = "day-first" => "day first", MonthFirst = "month-first" => "month first" }
}

/// What a table may leave unsaid.
#[derive(Clone, Debug)]
pub struct Options {
    /// For times that have no offset.
    pub zone: Zone,
    pub date_order: Option<DateOrder>,
}

impl Default for Options {
    fn default() -> Self {
        Self { zone: Zone::utc(), date_order: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    pub recording: Recording,
    /// Whether [`Options::zone`] was needed.
    pub assumed_zone: bool,
    /// What was skipped or combined.
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("In dates such as {0} the day and the month could be swapped.")]
    DateOrder(String),
    #[error("{0}")]
    Unreadable(String),
}

impl From<String> for Error {
    fn from(cause: String) -> Self {
        Self::Unreadable(cause)
    }
}

pub fn read(name: &str, bytes: &[u8], options: &Options) -> Result<Import, Error> {
    limits::within(bytes.len(), limits::METRICS_BYTES, "metrics file")?;
    let mut import = if bytes.starts_with(b"PK\x03\x04") {
        table::read(&workbook::read(bytes)?, options)?
    } else {
        let text = crate::source::decode(bytes).0;
        let text = text.trim_start_matches('\u{feff}');
        let mut marks = text.chars().filter(|c| !c.is_whitespace());
        match (marks.next(), marks.next()) {
            (Some('{'), _) | (Some('['), Some('{')) => monitor_json::read(text)?,
            _ => table::read(&rows::from_text(text), options)?,
        }
    };
    import.recording.name = name.to_owned();
    Ok(import)
}

#[cfg(test)]
mod tests;
