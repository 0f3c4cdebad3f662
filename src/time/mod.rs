//! Instants, wall-clock times, zones and weekly patterns.
//!
//! An instant is a [`Minute`] on the UTC line. A wall-clock time is a `NaiveDateTime`, and only a [`Zone`]
//! turns one into the other.

pub mod duration;
mod weekly;
mod windows_zones;
mod zone;
pub mod zone_search;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime};
pub use weekly::{Days, TimeOfDay, Weekly};
pub use zone::{Zone, offset_text};

/// Minutes since 1970-01-01 00:00 UTC.
pub type Minute = i64;

pub const HOUR: i64 = 60;
pub const DAY: i64 = 24 * HOUR;
pub const WEEK: i64 = 7 * DAY;
pub const YEAR: i64 = 365 * DAY;

/// Years 1 to 9998. Dates are held inside, so that no arithmetic on them can overflow.
const CALENDAR: (Minute, Minute) = (-719_162 * DAY, 2_932_532 * DAY);

/// Includes `start` and excludes `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: Minute,
    pub end: Minute,
}

impl Span {
    pub const ALWAYS: Self = Self { start: Minute::MIN, end: Minute::MAX };

    pub fn new(start: Minute, end: Minute) -> Self {
        Self { start, end }
    }

    pub fn lasting(start: Minute, minutes: i64) -> Self {
        Self { start, end: start + minutes }
    }

    pub fn minutes(self) -> i64 {
        self.end - self.start
    }

    pub fn contains(self, minute: Minute) -> bool {
        self.start <= minute && minute < self.end
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        Some(Self::new(self.start.max(other.start), self.end.min(other.end)))
            .filter(|common| common.start < common.end)
    }
}

/// Adds a span to a list in time order, joining it to the last one if they touch and are alike.
pub fn push_merged<T: PartialEq>(spans: &mut Vec<(Span, T)>, span: Span, what: T) {
    match spans.last_mut() {
        Some((last, last_what)) if last.end == span.start && *last_what == what => last.end = span.end,
        _ => spans.push((span, what)),
    }
}

/// The digits of a date and time as minutes. Seconds round up.
pub fn minute_of(digits: NaiveDateTime) -> Minute {
    (digits.and_utc().timestamp() + 59).div_euclid(60).clamp(CALENDAR.0, CALENDAR.1)
}

/// What a UTC clock reads at `minute`.
pub fn digits_of(minute: Minute) -> NaiveDateTime {
    DateTime::from_timestamp(minute.clamp(CALENDAR.0, CALENDAR.1) * 60, 0).unwrap_or_default().naive_utc()
}

pub fn midnight(date: NaiveDate) -> Minute {
    minute_of(date.and_time(chrono::NaiveTime::MIN))
}

/// Midnight on the Monday of the week that holds `minute`, on the same clock as `minute`.
pub fn week_start(minute: Minute) -> Minute {
    // Day 0 was a Thursday.
    minute - (minute + 3 * DAY).rem_euclid(WEEK)
}

pub fn rfc3339(minute: Minute) -> String {
    digits_of(minute).format("%Y-%m-%dT%H:%M:%SZ").to_string()
}

/// An ISO 8601 date, with or without a time, and the offset in minutes if one is written.
pub fn parse_iso(text: &str) -> Option<(NaiveDateTime, Option<i64>)> {
    let text = text.trim().to_uppercase().replacen(' ', "T", 1);
    let (digits, rest) = ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M"]
        .iter()
        .find_map(|format| NaiveDateTime::parse_and_remainder(&text, format).ok())
        .or_else(|| Some((NaiveDate::parse_from_str(&text, "%Y-%m-%d").ok()?.into(), "")))?;
    let offset = if rest.is_empty() { None } else { Some(parse_offset(rest)?) };
    (1..=9999).contains(&digits.year()).then_some((digits, offset))
}

/// `Z`, `UTC`, `+08`, `-0330` or `UTC+5:45`, in minutes.
pub fn parse_offset(text: &str) -> Option<i64> {
    let text = text.trim().to_uppercase().replace('−', "-");
    let text = text.trim_start_matches("UTC").trim_start_matches("GMT").trim_start();
    let sign = match text.chars().next() {
        None | Some('Z') if text.len() <= 1 => return Some(0),
        Some('+') => 1,
        Some('-') => -1,
        _ => return None,
    };
    let digits = &text[1..];
    let packed = || digits.split_at_checked(2).filter(|_| digits.len() == 4);
    let (hours, minutes) = digits.split_once(':').or_else(packed).unwrap_or((digits, "0"));
    let (hours, minutes) = (hours.parse::<u8>().ok()?, minutes.parse::<u8>().ok()?);
    (hours <= 14 && minutes < 60).then(|| sign * (i64::from(hours) * HOUR + i64::from(minutes)))
}

/// "26 Nov 2027", with the time unless that is midnight.
pub fn day_text(digits: NaiveDateTime) -> String {
    digits.format(if minute_of(digits) % DAY == 0 { "%-d %b %Y" } else { "%-d %b %Y %H:%M" }).to_string()
}

/// "26 Nov", "November 26, 2027 09:00" or "2027-11-26". Without a year it is the first such day from `from` on.
pub fn parse_day(text: &str, from: NaiveDate) -> Option<NaiveDateTime> {
    let text = text.replace(',', " ");
    let mut words: Vec<&str> = text.split_whitespace().collect();
    let clock = words.pop_if(|last| last.contains(':') && !last.contains('-'));
    let clock = clock.map_or(Ok(TimeOfDay::default()), TimeOfDay::parse).ok()?;
    let day = words.join(" ");
    let read = |day: &str| {
        let date = ["%Y-%m-%d", "%d %B %Y", "%B %d %Y"]
            .iter()
            .find_map(|form| NaiveDate::parse_from_str(day, form).ok());
        date.filter(|date| (1970..=9999).contains(&date.year()))
    };
    let coming = || {
        (from.year()..from.year() + 5)
            .filter_map(|year| read(&format!("{day} {year}")))
            .find(|date| *date >= from)
    };
    Some(digits_of(midnight(read(&day).or_else(coming)?) + clock.minutes()))
}

/// An instant as typed on the command line. With no offset it is UTC.
pub fn parse_instant(text: &str) -> Result<Minute, String> {
    let (digits, offset) =
        parse_iso(text).ok_or("expected a time such as 2027-01-04 or 2027-01-04T06:00Z")?;
    Ok(minute_of(digits) - offset.unwrap_or(0))
}

#[cfg(test)]
pub fn at(text: &str) -> Minute {
    parse_instant(text).unwrap()
}

#[cfg(test)]
mod tests;

/// The wall-clock minute of a typed day. One without a year is the one in `run`, or else the nearest to it.
pub fn parse_day_near(text: &str, run: Span, zone: &Zone) -> Option<Minute> {
    let (first, last) = (zone.wall(run.start), zone.wall(run.end));
    let from = |wall: Minute| parse_day(text, digits_of(wall).date()).map(minute_of);
    let (next, before) = (from(first)?, from(first - 365 * DAY)?);
    Some(if next > last && first - before < next - last { before } else { next })
}
