//! The syntax of both dialects: the `cron` crate for plain fields, and here five fields, `L`, `W` and `#`.
//! An error names its field and where that stands.

use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use cron::{Schedule, TimeUnitSpec};

use super::{Cron, CronError, Day, Form, Set};
use crate::time::{HOUR, parse_offset};
use crate::words::quoted;

/// In the order of the `cron` crate's fields.
#[derive(Clone, Copy)]
enum Unit {
    Second,
    Minute,
    Hour,
    Day,
    Month,
    /// Only its numbers are taken from the crate, which counts from Sunday where Alibaba counts from Monday.
    Weekday,
}

impl Unit {
    fn range(self) -> RangeInclusive<u32> {
        match self {
            Self::Second | Self::Minute => 0..=59,
            Self::Hour => 0..=23,
            Self::Day => 1..=31,
            Self::Month => 1..=12,
            Self::Weekday => 1..=7,
        }
    }
}

impl Set {
    fn of(values: &impl TimeUnitSpec) -> Self {
        Self(values.iter().fold(0, |set, value| set | 1 << value))
    }
}

struct Field<'a> {
    name: &'static str,
    text: &'a str,
    range: Range<usize>,
}

impl Cron {
    pub fn effective(text: &str) -> Result<Self, CronError> {
        let mut fields = split(text);
        let prefix = fields
            .first()
            .is_some_and(|field| field.text.to_ascii_uppercase().starts_with("TZ="))
            .then(|| fields.remove(0));
        let (form, offset) = match (&prefix, fields.len()) {
            (Some(zone), 6) => {
                let offset = parse_offset(&zone.text[3..]).filter(|_| zone.text.len() > 3);
                (Form::ExplicitZone, offset.ok_or_else(|| zone.error("must be an offset, as in TZ=+08"))?)
            }
            (None, 6) => (Form::ImplicitZone, 8 * HOUR),
            (None, 5) => (Form::Console, 0),
            (_, count) => {
                return Err(wrong_count(
                    text,
                    count,
                    "second, minute, hour, day and month, and in the API's form a final ?",
                ));
            }
        };
        name(&mut fields, &["second", "minute", "hour", "day", "month", "weekday"]);
        if let Some(weekday) = fields.get(5).filter(|field| !field.is_open()) {
            return Err(weekday.error("must be ?, since an effective period has no documented weekday field"));
        }
        let some_seconds = fields[0].set(Unit::Second)?.len() < 60;
        let (minutes, hours, day) =
            (fields[1].set(Unit::Minute)?, fields[2].set(Unit::Hour)?, fields[3].day_of_month()?);
        Ok(Self { form, offset, some_seconds, minutes, hours, day, months: fields[4].set(Unit::Month)? })
    }

    pub fn task(text: &str) -> Result<Self, CronError> {
        let mut fields = split(text);
        name(&mut fields, &["minute", "hour", "day", "month", "weekday"]);
        let [minute, hour, day, month, weekday] = &fields[..] else {
            return Err(wrong_count(text, fields.len(), "minute, hour, day, month and weekday"));
        };
        let (minutes, hours, of_month, months) =
            (minute.set(Unit::Minute)?, hour.set(Unit::Hour)?, day.day_of_month()?, month.set(Unit::Month)?);
        let of_week = weekday.day_of_week()?;
        let day = match (day.is_open(), weekday.is_open()) {
            (true, true) => Day::Every,
            (false, _) if weekday.text == "?" => of_month,
            (_, false) if day.text == "?" => of_week,
            (false, _) => return Err(weekday.error("must be ? when the day is given")),
            (true, false) => return Err(day.error("must be ? when the weekday is given")),
        };
        Ok(Self { form: Form::Task, offset: 0, some_seconds: false, minutes, hours, months, day })
    }
}

fn split(text: &str) -> Vec<Field<'_>> {
    let mut from = 0;
    let field = |word| {
        let start = from + text[from..].find(word).unwrap_or(0);
        from = start + str::len(word);
        Field { name: "zone", text: word, range: start..from }
    };
    text.split_whitespace().map(field).collect()
}

fn name(fields: &mut [Field], names: &[&'static str]) {
    fields.iter_mut().zip(names).for_each(|(field, name)| field.name = name);
}

fn wrong_count(text: &str, count: usize, wanted: &str) -> CronError {
    CronError {
        message: format!("This has {}. It needs {wanted}.", crate::words::count(count, "field")),
        range: 0..text.len(),
    }
}

impl Field<'_> {
    fn error(&self, why: &str) -> CronError {
        CronError {
            message: format!("The {} field, {}, {why}.", self.name, quoted(self.text)),
            range: self.range.clone(),
        }
    }

    fn is_open(&self) -> bool {
        matches!(self.text, "*" | "?")
    }

    fn number(&self, digits: &str, allowed: &RangeInclusive<u32>) -> Result<u32, CronError> {
        let number =
            digits.parse().ok().filter(|number| allowed.contains(number) && !digits.starts_with('+'));
        number.ok_or_else(|| {
            self.error(&format!("takes numbers from {} to {}", allowed.start(), allowed.end()))
        })
    }

    /// Lists, ranges and steps, which are as in any cron.
    fn set(&self, unit: Unit) -> Result<Set, CronError> {
        let mut fields = ["*"; 6];
        fields[unit as usize] = self.text;
        // The crate also takes names and question marks, which Alibaba does not document here.
        let is_plain = self.text.chars().all(|c| c.is_ascii_digit() || "*,-/".contains(c));
        let schedule = Schedule::from_str(&fields.join(" ")).ok().filter(|_| is_plain);
        let schedule = schedule.ok_or_else(|| self.error(&self.fault(unit)))?;
        Ok(match unit {
            Unit::Second => Set::of(schedule.seconds()),
            Unit::Minute => Set::of(schedule.minutes()),
            Unit::Hour => Set::of(schedule.hours()),
            Unit::Day => Set::of(schedule.days_of_month()),
            Unit::Month => Set::of(schedule.months()),
            Unit::Weekday => Set::of(schedule.days_of_week()),
        })
    }

    /// What is wrong with a field that could not be read.
    fn fault(&self, unit: Unit) -> String {
        let (least, most) = unit.range().into_inner();
        for item in self.text.split(',') {
            let (span, step) = item.split_once('/').unwrap_or((item, "1"));
            let ends = span
                .split_once('-')
                .and_then(|(first, last)| first.parse::<u32>().ok().zip(last.parse::<u32>().ok()));
            if let Some((first, last)) = ends.filter(|(first, last)| last < first && *first <= most) {
                return format!("runs backwards. Write {first}-{most},{least}-{last}");
            }
            if !step.parse::<u32>().is_ok_and(|step| (1..=most).contains(&step)) {
                return format!("takes a step from 1 to {most}");
            }
        }
        format!("takes numbers from {least} to {most}")
    }

    fn day_of_month(&self) -> Result<Day, CronError> {
        let text = self.text.to_ascii_uppercase();
        Ok(match text.as_str() {
            "*" | "?" => Day::Every,
            "L" => Day::Last,
            "LW" => Day::LastWorkday,
            _ if text.contains(['L', 'W']) && text.contains([',', '-', '/']) => {
                return Err(self.error("cannot mix L or W with a list or range"));
            }
            _ => match text.strip_suffix('W') {
                Some(day) => Day::NearestWorkday(self.number(day, &(1..=31))?),
                None => {
                    Some(self.set(Unit::Day)?).filter(|days| days.len() < 31).map_or(Day::Every, Day::OfMonth)
                }
            },
        })
    }

    fn day_of_week(&self) -> Result<Day, CronError> {
        let weekday = |digits| self.number(digits, &(1..=7)).map(|day| i64::from(day) - 1);
        Ok(match (self.text.strip_suffix(['L', 'l']), self.text.split_once('#')) {
            _ if self.is_open() => Day::Every,
            (Some(""), _) => Day::OfWeek(crate::time::Days::only(6)),
            (Some(day), _) => Day::LastOf(weekday(day)?),
            (_, Some((day, nth))) => Day::NthOf { weekday: weekday(day)?, nth: self.number(nth, &(1..=5))? },
            _ => Day::OfWeek(self.set(Unit::Weekday)?.iter().map(|day| day - 1).collect()),
        })
    }
}
