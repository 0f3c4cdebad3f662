//! Times and numbers as spreadsheets and monitors write them.

use chrono::{Month, NaiveDate, NaiveTime, Timelike};

use super::DateOrder;
use crate::limits;
use crate::time::parse_offset;

/// A time whose day and month may still be in either order.
#[derive(Clone, Copy, Debug)]
pub struct Time {
    date: Date,
    /// Since midnight.
    seconds: i64,
    /// Minutes ahead of UTC, if written.
    pub offset: Option<i64>,
}

#[derive(Clone, Copy, Debug)]
enum Date {
    Known(NaiveDate),
    Either { first: u32, second: u32, year: i32 },
}

impl Time {
    pub fn parse(cell: &str) -> Option<Self> {
        let cell = cell.trim();
        if let Ok(number) = cell.parse::<f64>() {
            return Some(Self {
                date: Date::Known(NaiveDate::default()),
                seconds: epoch_seconds(number)?,
                offset: Some(0),
            });
        }
        let Some(colon) = cell.find(':') else {
            return Some(Self { date: parse_date(cell)?, seconds: 0, offset: None });
        };
        let date = cell[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
        let (seconds, offset) = parse_clock(&cell[date.len()..])?;
        Some(Self { date: parse_date(date.strip_suffix(['T', 't']).unwrap_or(date))?, seconds, offset })
    }

    /// The only order that can be right for this date, if there is only one.
    pub fn order(&self) -> Option<DateOrder> {
        match self.date {
            Date::Either { first: 13.., .. } => Some(DateOrder::DayFirst),
            Date::Either { second: 13.., .. } => Some(DateOrder::MonthFirst),
            _ => None,
        }
    }

    pub fn order_matters(&self) -> bool {
        matches!(self.date, Date::Either { first, second, .. } if first != second)
    }

    /// The digits as seconds since 1970.
    pub fn wall_seconds(&self, order: DateOrder) -> Option<i64> {
        let date = match (self.date, order) {
            (Date::Known(date), _) => date,
            (Date::Either { first: day, second: month, year }, DateOrder::DayFirst)
            | (Date::Either { first: month, second: day, year }, DateOrder::MonthFirst) => {
                NaiveDate::from_ymd_opt(year, month, day)?
            }
        };
        Some(crate::time::midnight(date) * 60 + self.seconds)
    }
}

/// Seconds or milliseconds since 1970, told apart by size. Both cover 1973 to 5138.
pub fn epoch_seconds(number: f64) -> Option<i64> {
    [number, number / 1000.0].into_iter().find(|seconds| (1e8..1e11).contains(seconds)).map(|it| it as i64)
}

fn parse_date(text: &str) -> Option<Date> {
    let parts = text.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
    let parts: Vec<&str> = parts.filter(|part| crate::time::Days::parse_day(part).is_none()).collect();
    let [a, b, c] = parts[..] else { return None };
    let number = |part: &str| part.parse::<u16>().ok().map(u32::from);
    let named = |part: &str| part.parse::<Month>().ok().map(|month| month.number_from_month());
    let year = |part: &str| match part.len() {
        2 => Some(2000 + number(part)? as i32),
        4 => Some(number(part)? as i32),
        _ => None,
    };
    let known = |year, month, day| NaiveDate::from_ymd_opt(year, month, day).map(Date::Known);
    match (named(a), named(b)) {
        _ if a.len() == 4 && number(a).is_some() => known(year(a)?, named(b).or(number(b))?, number(c)?),
        (Some(month), _) => known(year(c)?, month, number(b)?),
        (_, Some(month)) => known(year(c)?, month, number(a)?),
        _ => Some(Date::Either { first: number(a)?, second: number(b)?, year: year(c)? }),
    }
}

/// Seconds since midnight, and the offset if one follows.
pub fn parse_clock(text: &str) -> Option<(i64, Option<i64>)> {
    let text = text.trim().replace(['\u{a0}', '\u{202f}'], " ").replace(',', ".");
    let formats = ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];
    let (time, rest) =
        formats.iter().find_map(|format| NaiveTime::parse_and_remainder(&text, format).ok())?;
    let offset = if rest.is_empty() { None } else { Some(parse_offset(rest)?) };
    // Spreadsheets store 09:00 as 08:59:59.999 often enough.
    Some((i64::from(time.num_seconds_from_midnight() + u32::from(time.nanosecond() >= 990_000_000)), offset))
}

/// The cell without its percent sign and spaces.
fn digits(cell: &str) -> String {
    cell.replace('−', "-").replace(|c: char| c.is_whitespace() || matches!(c, '%' | '\'' | '’'), "")
}

pub fn is_number(cell: &str) -> bool {
    parse_number(cell, '.').or_else(|| parse_number(cell, ',')).is_some()
}

pub fn is_blank(cell: &str) -> bool {
    ["", "-", "--", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none"]
        .contains(&cell.to_lowercase().as_str())
}

/// The other of `.` and `,` may only group thousands.
pub fn parse_number(cell: &str, decimal: char) -> Option<f64> {
    let digits = digits(cell);
    let grouping = if decimal == '.' { ',' } else { '.' };
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((&digits, ""));
    let groups: Vec<&str> = whole.trim_start_matches(['-', '+']).split(grouping).collect();
    let well_grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    if groups.len() > 1 && !well_grouped {
        return None;
    }
    let point = if fraction.is_empty() { "" } else { "." };
    let number: f64 = format!("{}{point}{fraction}", whole.replace(grouping, "")).parse().ok()?;
    (number.abs() <= limits::NUMBER).then_some(number)
}
