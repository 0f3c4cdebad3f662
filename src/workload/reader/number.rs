//! Numbers as spreadsheets and monitors write them.

use super::Importer;
use super::grid::Separator;
use crate::limits;
use crate::workload::import::{Decimal, Error};

/// Grafana's suffixes, each with its worth in plain numbers, bytes or milliseconds.
const SUFFIXES: &[(&str, f64)] = &[
    ("k", 1e3),
    ("K", 1e3),
    ("M", 1e6),
    ("Mil", 1e6),
    ("G", 1e9),
    ("Bil", 1e9),
    ("B", 1.0),
    ("kB", 1e3),
    ("KB", 1e3),
    ("MB", 1e6),
    ("GB", 1e9),
    ("TB", 1e12),
    ("KiB", 1024.0),
    ("MiB", 1_048_576.0),
    ("GiB", 1_073_741_824.0),
    ("TiB", 1_099_511_627_776.0),
    ("µs", 1e-3),
    ("ms", 1.0),
    ("s", 1e3),
    ("min", 6e4),
];

/// Text that no decimal mark can make into another number.
pub fn plain(number: f64) -> String {
    if number.fract() == 0.0 { number.to_string() } else { format!("{number}e0") }
}

pub fn is_number(cell: &str) -> bool {
    parse(cell, Decimal::Point).or_else(|| parse(cell, Decimal::Comma)).is_some()
}

/// The ways to write that nothing was measured.
pub fn is_blank(cell: &str) -> bool {
    ["", "-", "--", "–", "—", "na", "n/a", "nan", "null", "none"]
        .iter()
        .any(|word| cell.eq_ignore_ascii_case(word))
}

/// What a spreadsheet or a dashboard shows when it could not work a value out.
pub fn is_error(cell: &str) -> bool {
    let words = ["undefined", "error", "no data", "inf", "+inf", "-inf", "infinity", "-infinity", "∞"];
    let is_spreadsheets = cell.starts_with('#') && !cell.contains(|letter: char| letter.is_lowercase());
    is_spreadsheets || cell.starts_with("Err:") || words.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// The digits, and what the suffix after them is worth if there is one.
fn without_suffix(cell: &str) -> (&str, Option<f64>) {
    if cell.ends_with(|letter: char| letter.is_ascii_digit() || letter == '%') {
        return (cell, None);
    }
    let Some(last_digit) = cell.rfind(|letter: char| letter.is_ascii_digit()) else { return (cell, None) };
    let (digits, suffix) = cell.split_at(last_digit + 1);
    let suffix = suffix.trim();
    let worth = |suffix: &str| SUFFIXES.iter().find(|(name, _)| *name == suffix).map(|(_, worth)| *worth);
    // A rate such as "1.2K req/s" keeps its multiplier, and its noun means nothing.
    let rate =
        suffix.strip_suffix("/s").map(|rate| worth(rate.split(' ').next().unwrap_or(rate)).unwrap_or(1.0));
    match worth(suffix).or(rate) {
        Some(worth) => (digits, Some(worth)),
        None => (cell, None),
    }
}

pub fn has_suffix(cell: &str) -> bool {
    without_suffix(cell).1.is_some()
}

/// The other of `.` and `,` may only group thousands.
pub fn parse(cell: &str, decimal: Decimal) -> Option<f64> {
    let (digits, worth) = without_suffix(cell);
    let is_simple = |byte: u8| byte.is_ascii_digit() || (byte == b'.' && decimal == Decimal::Point);
    let number =
        if digits.bytes().all(is_simple) { digits.parse().ok()? } else { parse_decorated(digits, decimal)? };
    Some(number * worth.unwrap_or(1.0)).filter(|number| number.abs() <= limits::NUMBER)
}

fn parse_decorated(cell: &str, decimal: Decimal) -> Option<f64> {
    let cell = cell.trim_matches('%').trim().replace('−', "-");
    if cell.contains(['e', 'E']) {
        // Nobody groups thousands before an exponent.
        return cell.replace(',', ".").parse().ok();
    }
    let (mark, grouping) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    let groups_thousands =
        |letter: char| letter == grouping || letter.is_whitespace() || "'’".contains(letter);
    let (whole, fraction) = cell.split_once(mark).unwrap_or((&cell, ""));
    let groups: Vec<&str> = whole.trim_start_matches(['-', '+']).split(groups_thousands).collect();
    let is_well_grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    if groups.len() > 1 && !is_well_grouped {
        return None;
    }
    format!("{}.{fraction}", whole.replace(groups_thousands, "")).parse().ok()
}

/// What the numbers of a table show about its decimal mark.
#[derive(Default)]
pub struct Marks<'a> {
    /// From the first number that can be read in only one way.
    pub evident: Option<Decimal>,
    /// A number such as 1.520, which is another number under each mark.
    pub doubtful: Option<&'a str>,
    /// Whether a column looks grouped: whole numbers below 1,000 stand among its doubtful ones.
    pub looks_grouped: bool,
}

impl<'a> Marks<'a> {
    pub fn decide(&self, separator: Separator, reading: &mut Importer) -> Result<Decimal, Error> {
        reading.form.has_marks = self.evident.is_some() || self.doubtful.is_some();
        let decimal = match (reading.options.decimal.or(self.evident), self.doubtful) {
            (Some(decimal), _) => decimal,
            (None, None) => Decimal::Point,
            // The separator shows the locale, unless the numbers look grouped.
            (None, Some(cell)) => match separator {
                Separator::Comma if cell.contains('.') && !self.looks_grouped => Decimal::Point,
                Separator::Semicolon if cell.contains(',') && !self.looks_grouped => Decimal::Comma,
                _ => return Err(Error::Decimal(crate::words::quoted(cell))),
            },
        };
        reading.form.decimal = Some(decimal);
        Ok(decimal)
    }

    pub fn look_at(&mut self, column: impl Iterator<Item = &'a str>) {
        let (mut has_small, mut has_padded) = (false, false);
        for cell in column {
            if self.evident.is_some() {
                return;
            }
            if !cell.contains(['.', ',']) {
                has_small |= cell.len() <= 3 && cell.parse::<u16>().is_ok();
                continue;
            }
            match (parse(cell, Decimal::Point), parse(cell, Decimal::Comma)) {
                (Some(_), None) => self.evident = Some(Decimal::Point),
                (None, Some(_)) => self.evident = Some(Decimal::Comma),
                (Some(one), Some(other)) if one != other => {
                    self.doubtful = self.doubtful.or(Some(cell));
                    has_padded |= cell.ends_with('0');
                }
                _ => {}
            }
        }
        // A program that leaves the decimals off whole numbers would leave a last zero off too.
        self.looks_grouped |= has_small && has_padded;
    }
}
