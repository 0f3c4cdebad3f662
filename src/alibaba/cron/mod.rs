//! Alibaba's two cron dialects.
//!
//! An effective period is a set of instants: `[TZ=+hh] second minute hour day month ?`, in UTC+8 without a
//! prefix, or the console's first five fields in UTC. A scheduled task's cron gives firing times:
//! `minute hour day month weekday`, in UTC, with 1 for Monday and 7 for Sunday.

mod parse;
mod words;

use std::ops::Range;

use chrono::{Datelike, NaiveDate};

use crate::time::{self, DAY, Days, HOUR, Minute, Span, TimeOfDay, Weekly, push_merged};

#[derive(Clone, Debug, PartialEq)]
pub struct Cron {
    pub form: Form,
    /// Minutes ahead of UTC of the clock that the fields are on.
    pub offset: i64,
    /// Whether only some seconds of each minute are named. The simulation's clock counts the whole minute.
    pub some_seconds: bool,
    minutes: Set,
    hours: Set,
    months: Set,
    day: Day,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Console,
    /// Six fields and no `TZ=`.
    ImplicitZone,
    ExplicitZone,
    Task,
}

/// Whole numbers below 64.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Set(u64);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Day {
    Every,
    OfMonth(Set),
    Last,
    /// The Monday to Friday nearest this day of the month, without leaving the month.
    NearestWorkday(u32),
    LastWorkday,
    OfWeek(Days),
    /// Weekdays count from Monday as 0.
    LastOf(i64),
    NthOf {
        weekday: i64,
        nth: u32,
    },
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct CronError {
    pub message: String,
    /// The bytes of the field at fault.
    pub range: Range<usize>,
}

impl Set {
    fn has(self, value: i64) -> bool {
        (0..64).contains(&value) && self.0 >> value & 1 == 1
    }

    fn iter(self) -> impl Iterator<Item = i64> {
        (0..64).filter(move |value| self.has(*value))
    }

    fn len(self) -> usize {
        self.0.count_ones() as usize
    }
}

/// Values in order as a cron list, such as `0-10,23`.
pub fn list(values: impl IntoIterator<Item = i64>) -> String {
    let mut values: Vec<i64> = values.into_iter().collect();
    values.sort_unstable();
    values.dedup();
    let run = |run: &[i64]| {
        if run.len() == 1 { run[0].to_string() } else { format!("{}-{}", run[0], run[run.len() - 1]) }
    };
    values.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(",")
}

impl Cron {
    fn on(&self, date: NaiveDate) -> bool {
        let (day, last) = (date.day(), u32::from(date.num_days_in_month()));
        let weekday = i64::from(date.weekday().num_days_from_monday());
        let nearest_workday = |wanted: u32| match (weekday + i64::from(wanted) - i64::from(day)).rem_euclid(7)
        {
            5 if wanted == 1 => 3,
            5 => wanted - 1,
            6 if wanted == last => wanted - 2,
            6 => wanted + 1,
            _ => wanted,
        };
        self.months.has(date.month().into())
            && match self.day {
                Day::Every => true,
                Day::OfMonth(days) => days.has(day.into()),
                Day::Last => day == last,
                Day::NearestWorkday(wanted) => wanted <= last && day == nearest_workday(wanted),
                Day::LastWorkday => day == nearest_workday(last),
                Day::OfWeek(days) => days.has(weekday),
                Day::LastOf(wanted) => weekday == wanted && day + 7 > last,
                Day::NthOf { weekday: wanted, nth } => weekday == wanted && day.div_ceil(7) == nth,
            }
    }

    /// The stretches of one matching day, in minutes from its midnight.
    fn day_spans(&self) -> Vec<Span> {
        let mut spans = Vec::new();
        for minute in
            self.hours.iter().flat_map(|hour| self.minutes.iter().map(move |minute| hour * HOUR + minute))
        {
            push_merged(&mut spans, Span::lasting(minute, 1), ());
        }
        spans.into_iter().map(|(span, ())| span).collect()
    }

    /// The minutes of `range` that match, merged into spans.
    pub fn spans(&self, range: Span) -> Vec<Span> {
        let (of_day, mut spans) = (self.day_spans(), Vec::new());
        let days = (range.start + self.offset).div_euclid(DAY)..=(range.end + self.offset).div_euclid(DAY);
        for midnight in days.map(|day| day * DAY).filter(|wall| self.on(time::digits_of(*wall).date())) {
            let moved =
                of_day.iter().map(|part| Span::lasting(midnight - self.offset + part.start, part.minutes()));
            moved.filter_map(|span| span.overlap(range)).for_each(|span| push_merged(&mut spans, span, ()));
        }
        spans.into_iter().map(|(span, ())| span).collect()
    }

    /// The next few spans. Looks far enough ahead for a 29 February.
    pub fn upcoming(&self, after: Minute, count: usize) -> Vec<Span> {
        let mut ahead =
            [8, 100, 8 * 366].into_iter().map(|days| self.spans(Span::lasting(after, days * DAY)));
        let mut spans = Vec::new();
        while spans.len() <= count
            && !self.is_always()
            && let Some(more) = ahead.next()
        {
            spans = more;
        }
        spans.truncate(count);
        spans
    }

    /// A task runs at most once an hour, so only the first minute named in each hour counts.
    pub fn hourly_at_most(&self) -> Self {
        Self { minutes: Set(self.minutes.0 & self.minutes.0.wrapping_neg()), ..*self }
    }

    pub fn is_always(&self) -> bool {
        self.minutes.len() == 60 && self.hours.len() == 24 && self.weekdays() == Some(Days::EVERY)
    }

    /// The day of the month, if it runs on no earlier one and some of its months can lack that day.
    pub fn day_that_months_lack(&self) -> Option<i64> {
        let first = match self.day {
            Day::OfMonth(days) => days.iter().next()?,
            Day::NearestWorkday(day) => day.into(),
            _ => return None,
        };
        let shortest = self
            .months
            .iter()
            .filter_map(|month| chrono::Month::try_from(month as u8).ok()?.num_days(2027))
            .min()?;
        (first > shortest.into()).then_some(first)
    }

    fn weekdays(&self) -> Option<Days> {
        match self.day {
            _ if self.months.len() < 12 => None,
            Day::Every => Some(Days::EVERY),
            Day::OfWeek(days) => Some(days),
            _ => None,
        }
    }

    /// The same as weekly windows on its own clock, if every week is alike. Firing times have no end.
    pub fn as_weekly(&self) -> Option<Vec<Weekly>> {
        let (days, mut spans) = (self.weekdays()?, self.day_spans());
        if spans.len() > 1 && spans[0].start == 0 && spans[spans.len() - 1].end == DAY {
            let after_midnight = spans.remove(0).end;
            spans.last_mut()?.end += after_midnight;
        }
        let window = |span: Span| {
            let length = (self.form != Form::Task).then_some(span.minutes() as u16);
            Weekly { days, start: TimeOfDay::from_minutes(span.start), length }
        };
        Some(spans.into_iter().map(window).collect())
    }

    /// The same effective period with its hours on another clock, if one expression can say that.
    pub fn on_clock(&self, offset: i64) -> Option<String> {
        let (shift, all) =
            (
                offset - self.offset,
                |set: Set, size| if set.len() == size { "*".to_owned() } else { list(set.iter()) },
            );
        let hours =
            Set(self.hours.iter().fold(0, |set, hour| set | 1 << (hour + shift / HOUR).rem_euclid(24)));
        let possible = shift % HOUR == 0 && self.weekdays() == Some(Days::EVERY) && !self.some_seconds;
        possible.then(|| format!("* {} {} * *", all(self.minutes, 60), all(hours, 24)))
    }
}

#[cfg(test)]
mod tests;
