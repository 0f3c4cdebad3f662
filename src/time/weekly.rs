//! Days of the week, times of day, and windows that repeat weekly.

use std::fmt;

use chrono::{Timelike, Weekday};
use serde::{Deserialize, Serialize};

use super::{DAY, HOUR, Minute, Span, WEEK, Zone, week_start};

/// A set of weekdays. Monday is day 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Days(u8);

impl Days {
    pub const NAMES: [&str; 7] =
        ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
    pub const EVERY: Self = Self(0b111_1111);
    pub const WEEKDAYS: Self = Self(0b001_1111);
    pub const WEEKEND: Self = Self(0b110_0000);

    pub fn only(day: i64) -> Self {
        Self(1 << day.rem_euclid(7))
    }

    /// The day of the week at `minute`, on the same clock as `minute`.
    pub fn day_at(minute: Minute) -> i64 {
        (minute - week_start(minute)) / DAY
    }

    pub fn parse_day(name: &str) -> Option<i64> {
        name.trim().parse::<Weekday>().ok().map(|day| day.num_days_from_monday().into())
    }

    pub fn has(self, day: i64) -> bool {
        self.0 & Self::only(day).0 != 0
    }

    pub fn toggled(self, day: i64) -> Self {
        Self(self.0 ^ Self::only(day).0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = i64> {
        (0..7).filter(move |day| self.has(*day))
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.iter().map(|day| Self::NAMES[day as usize])
    }

    pub fn later_by(self, days: i64) -> Self {
        self.iter().map(|day| day + days).collect()
    }

    pub fn others(self) -> Self {
        Self(!self.0 & Self::EVERY.0)
    }
}

impl FromIterator<i64> for Days {
    fn from_iter<I: IntoIterator<Item = i64>>(days: I) -> Self {
        Self(days.into_iter().fold(0, |set, day| set | Self::only(day).0))
    }
}

/// "daily", "Sun–Thu" or "Mon, Wed".
impl fmt::Display for Days {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let short = |day: i64| &Self::NAMES[day.rem_euclid(7) as usize][..3];
        let runs = self.iter().filter(|day| !self.has(day - 1)).map(|first| {
            let last = (first..).take_while(|day| self.has(*day)).last().unwrap_or(first);
            if last == first {
                short(first).to_owned()
            } else {
                format!("{}–{}", short(first), short(last))
            }
        });
        match *self {
            Self::EVERY => out.write_str("daily"),
            Self(0) => out.write_str("no day"),
            _ => out.write_str(&runs.collect::<Vec<_>>().join(", ")),
        }
    }
}

impl TryFrom<Vec<String>> for Days {
    type Error = String;

    fn try_from(names: Vec<String>) -> Result<Self, String> {
        names
            .iter()
            .map(|name| Self::parse_day(name).ok_or_else(|| format!("{name:?} is no weekday")))
            .collect()
    }
}

impl From<Days> for Vec<String> {
    fn from(days: Days) -> Self {
        days.names().map(|name| name[..3].to_owned()).collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TimeOfDay(i64);

impl TimeOfDay {
    /// Wraps around midnight.
    pub fn from_minutes(minutes: i64) -> Self {
        Self(minutes.rem_euclid(DAY))
    }

    pub fn new(hour: i64, minute: i64) -> Self {
        Self::from_minutes(hour * HOUR + minute)
    }

    pub fn minutes(self) -> i64 {
        self.0
    }

    pub fn hour(self) -> i64 {
        self.0 / HOUR
    }

    pub fn minute(self) -> i64 {
        self.0 % HOUR
    }

    /// Minutes until the clock next reads `end`: a whole day if it reads that now.
    pub fn until(self, end: Self) -> i64 {
        (end.0 - self.0 - 1).rem_euclid(DAY) + 1
    }

    /// "7", "0730", "7.30", "19:30", "7:30 pm" or "24:00".
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.to_lowercase().replace(' ', "").replace('.', ":");
        let (digits, half) = text.split_at(text.find(['a', 'p']).unwrap_or(text.len()));
        let clock = match digits.len() {
            _ if digits.contains(':') => digits.to_owned(),
            3 => format!("0{digits}"),
            4 => digits.to_owned(),
            _ => format!("{digits}:00"),
        };
        if clock == "24:00" {
            return Ok(Self(0));
        }
        let parsed = ["%H:%M", "%H%M", "%I:%M%p", "%I%M%p"]
            .iter()
            .find_map(|format| chrono::NaiveTime::parse_from_str(&format!("{clock}{half}"), format).ok());
        // "8.5" may mean half past, and "8:3" is half typed.
        let has_both_digits = clock.split_once(':').is_none_or(|(_, minutes)| minutes.len() == 2);
        let time = parsed.filter(|_| has_both_digits).ok_or("Type a time of day, such as 07:30.")?;
        Ok(Self::new(time.hour().into(), time.minute().into()))
    }
}

impl fmt::Display for TimeOfDay {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:02}:{:02}", self.hour(), self.minute())
    }
}

impl TryFrom<String> for TimeOfDay {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text)
    }
}

impl From<TimeOfDay> for String {
    fn from(time: TimeOfDay) -> Self {
        time.to_string()
    }
}

/// A start on some days of the week, on a wall clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Weekly {
    pub days: Days,
    pub start: TimeOfDay,
    /// Minutes on the wall clock from the start to the end, if there is an end.
    pub length: Option<u16>,
}

impl Weekly {
    /// What a new window starts as.
    pub const ALWAYS: Self = Self { days: Days::EVERY, start: TimeOfDay(0), length: Some(DAY as u16) };

    pub fn office_hours() -> Self {
        Self::between(Days::WEEKDAYS, TimeOfDay::new(8, 0), TimeOfDay::new(18, 0))
    }

    pub fn between(days: Days, start: TimeOfDay, end: TimeOfDay) -> Self {
        Self { days, start, length: Some(start.until(end) as u16) }
    }

    pub fn starting(days: Days, start: TimeOfDay) -> Self {
        Self { days, start, length: None }
    }

    /// The end's time of day, and how many days after the start it falls.
    pub fn end(self) -> Option<(TimeOfDay, i64)> {
        let end = self.start.0 + i64::from(self.length?);
        Some((TimeOfDay::from_minutes(end), end / DAY))
    }

    /// The window between two points of a week's grid, each a day and a minute of it. From a late hour to an earlier
    /// one on a later day, it runs overnight. Many weeks start on Sunday night, so a sweep from there goes on at the top.
    pub fn swept(one: (i64, i64), other: (i64, i64)) -> Self {
        const SUNDAY: i64 = 6;
        let is_from_sunday_night = one.0 == SUNDAY && other.0 < SUNDAY && one.1 - other.1 >= DAY / 2;
        let other = if is_from_sunday_night { (other.0 + 7, other.1) } else { other };
        let ((first_day, start), (last_day, end)) = (one.min(other), one.max(other));
        let days = first_day..=last_day - i64::from(end < start);
        let later = start / DAY;
        Self::between(
            days.map(|day| (day + later) % 7).collect(),
            TimeOfDay::from_minutes(start),
            TimeOfDay::from_minutes(end),
        )
    }

    /// With its end or its start `by` minutes later, and at least `shortest` long. It grows to a day at most.
    /// `lasts` stands in for the length of a window that has no end.
    pub fn with_edge_moved(self, is_end: bool, by: i64, lasts: i64, shortest: i64) -> Self {
        let old = self.length.map_or(lasts, i64::from);
        let new = (if is_end { old + by } else { old - by }).clamp(shortest, old.max(DAY));
        let moved = self.shifted(if is_end { 0 } else { old - new });
        Self { length: (is_end || self.length.is_some()).then_some(new as u16), ..moved }
    }

    /// With another start, and the end where it is.
    pub fn with_start(self, start: TimeOfDay) -> Self {
        Self { start, ..self }.with_end(self.end().map(|(end, _)| end))
    }

    /// An end before the start falls on the next day. A window of several days keeps its whole days.
    pub fn with_end(self, end: Option<TimeOfDay>) -> Self {
        let whole_days = self.length.map_or(0, |length| length.saturating_sub(1) / DAY as u16 * DAY as u16);
        Self { length: end.map(|end| (self.start.until(end) as u16).saturating_add(whole_days)), ..self }
    }

    /// The same instants on a clock that is `minutes` ahead.
    pub fn shifted(self, minutes: i64) -> Self {
        let start = self.start.0 + minutes;
        Self {
            days: self.days.later_by(start.div_euclid(DAY)),
            start: TimeOfDay::from_minutes(start),
            ..self
        }
    }

    /// Each occurrence with its weekday, in order, from the week before `range` to its end.
    /// One that has no end is an empty span.
    pub fn occurrences(self, zone: &Zone, range: Span) -> Vec<(Span, i64)> {
        let first = range.start.div_euclid(DAY) - WEEK / DAY - 2;
        (first..=range.end.div_euclid(DAY) + 1)
            .map(|day| (day * DAY + self.start.0, Days::day_at(day * DAY)))
            .filter(|(_, weekday)| self.days.has(*weekday))
            .map(|(wall, weekday)| {
                let start = zone.instant(wall);
                let end = self.length.map_or(start, |length| zone.instant(wall + i64::from(length)));
                (Span::new(start, end), weekday)
            })
            .filter(|(span, _)| span.start < range.end)
            .collect()
    }
}

/// "Mon–Fri 22:00–06:00 (next day)".
impl fmt::Display for Weekly {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.days, self.start)?;
        match self.end() {
            None => Ok(()),
            Some((TimeOfDay(0), 1)) => write!(out, "–24:00"),
            Some((end, 0)) => write!(out, "–{end}"),
            Some((end, 1)) => write!(out, "–{end} (next day)"),
            Some((end, days)) => write!(out, "–{end} ({days} days later)"),
        }
    }
}
