//! Dates and clock times as spreadsheets and monitors write them.

use chrono::{Datelike, NaiveDate};

use super::number;
use super::vocabulary::{self, Word};
use crate::time::{self, DAY};
use crate::workload::import::{DateOrder, Decimal};

const DAY_SECONDS: i64 = DAY * 60;

/// A date, a time of day, or both.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stamp {
    pub date: Option<Date>,
    /// Seconds since midnight.
    pub clock: Option<i64>,
    /// Minutes ahead of UTC, if written.
    pub offset: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Date {
    Known(NaiveDate),
    /// Three numbers whose order is not spelt out. The year has two digits unless it comes last.
    Unordered([u16; 3]),
}

/// The ways in which a bare number stands for a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Counting {
    /// 20261214, perhaps with the hour, minute and second after it.
    Packed,
    /// Seconds since 1970, or thousandths, millionths or billionths of them.
    Epoch,
    /// A spreadsheet's days since 1900.
    Serial,
}

impl Date {
    pub fn in_order(self, order: DateOrder) -> Option<NaiveDate> {
        let [year, month, day] = match (self, order) {
            (Self::Known(date), _) => return Some(date),
            (Self::Unordered([day, month, year]), DateOrder::DayMonthYear)
            | (Self::Unordered([month, day, year]), DateOrder::MonthDayYear)
            | (Self::Unordered([year, month, day]), DateOrder::YearMonthDay) => [year, month, day],
        };
        NaiveDate::from_ymd_opt(full_year(year.into()), month.into(), day.into())
    }
}

fn full_year(year: u32) -> i32 {
    (if year < 100 { 2000 + year } else { year }) as i32
}

impl Stamp {
    pub fn has_date(&self) -> bool {
        self.date.is_some()
    }

    /// Its digits as seconds since 1970.
    pub fn wall_seconds(&self, order: DateOrder) -> Option<i64> {
        Some(time::midnight(self.date?.in_order(order)?) * 60 + self.clock.unwrap_or(0))
    }

    pub fn could_be_counted(cell: &str) -> bool {
        [Counting::Packed, Counting::Epoch, Counting::Serial]
            .iter()
            .any(|way| Self::counted(cell, *way).is_some())
    }

    pub fn counted(cell: &str, way: Counting) -> Option<Self> {
        let number = || number::parse(cell, Decimal::Point).or_else(|| number::parse(cell, Decimal::Comma));
        match way {
            Counting::Packed => {
                let (date, clock) =
                    cell.split_at_checked(8).filter(|_| cell.bytes().all(|c| c.is_ascii_digit()))?;
                let clock = if clock.is_empty() { None } else { Some(packed_clock(clock)?) };
                Some(Self { date: Some(packed_date(date)?), clock, offset: None })
            }
            Counting::Epoch => {
                let seconds = epoch_seconds(cell.parse().ok().or_else(number)?)?;
                Self::of_seconds(seconds, Some(0))
            }
            Counting::Serial => {
                // From 1995 to 2078. Day 25,569 was 1 January 1970.
                let days = number().filter(|days| (34_700.0..65_000.0).contains(days))?;
                Self::of_seconds(((days - 25_569.0) * DAY_SECONDS as f64).round() as i64, None)
            }
        }
    }

    fn of_seconds(seconds: i64, offset: Option<i64>) -> Option<Self> {
        let date = chrono::DateTime::from_timestamp(seconds, 0)?.date_naive();
        Some(Self { date: Some(Date::Known(date)), clock: Some(seconds.rem_euclid(DAY_SECONDS)), offset })
    }

    /// Anything but a bare number.
    pub fn written(cell: &str) -> Option<Self> {
        // JavaScript names the zone in brackets after its offset.
        let cell =
            cell.split_once(" (").filter(|(time, _)| time.contains("GMT")).map_or(cell, |(time, _)| time);
        let tokens = tokens(cell)?;
        if tokens.len() < 2 {
            return None;
        }
        let mut parts = Parts::default();
        let mut rest = &tokens[..];
        while !rest.is_empty() {
            rest = &rest[parts.take(rest)?..];
        }
        parts.finish()
    }

    /// With its clock in the half of the day that `marker` names, such as "PM".
    pub fn in_half(self, marker: &str) -> Option<Self> {
        let afternoon = Self::written(&format!("12:00 {marker}"))?.clock?;
        let clock = self.clock?;
        Some(Self {
            clock: Some(if clock < 13 * 3600 { clock % (12 * 3600) + afternoon } else { clock }),
            ..self
        })
    }

    pub fn is_half_of_day(cell: &str) -> bool {
        let word = vocabulary::meaning(&cell.replace(['.', ' '], ""));
        cell.len() > 1 && matches!(word, Some(Word::Morning | Word::Afternoon))
    }

    /// "13:05", or "13.05" where nothing else is expected.
    pub fn time_of_day(cell: &str) -> Option<Self> {
        let stamp = Self::written(&cell.replacen('.', ":", if cell.contains(':') { 0 } else { 2 }))?;
        stamp.clock.map(|_| Self { date: None, ..stamp })
    }
}

/// The unit is told by size. Each covers 1973 to 5138.
pub fn epoch_seconds(number: f64) -> Option<i64> {
    let seconds = [1.0, 1e3, 1e6, 1e9]
        .map(|unit| number / unit)
        .into_iter()
        .find(|seconds| (1e8..1e11).contains(seconds))?;
    Some(seconds as i64)
}

fn packed_date(digits: &str) -> Option<Date> {
    let number: u32 = digits.parse().ok()?;
    let date = NaiveDate::from_ymd_opt((number / 10_000) as i32, number / 100 % 100, number % 100)?;
    (1990..2100).contains(&date.year()).then_some(Date::Known(date))
}

fn packed_clock(digits: &str) -> Option<i64> {
    let number: u32 = format!("{digits:0<6}").parse().ok().filter(|_| [2, 4, 6].contains(&digits.len()))?;
    clock_seconds(number / 10_000, number / 100 % 100, number % 100)
}

fn clock_seconds(hour: u32, minute: u32, second: u32) -> Option<i64> {
    let seconds = (i64::from(hour) * 60 + i64::from(minute)) * 60 + i64::from(second);
    (minute < 60 && second <= 60 && seconds <= DAY_SECONDS).then_some(seconds)
}

#[derive(Clone, Copy)]
struct Token<'a> {
    /// The last mark before it, or a space.
    after: char,
    text: &'a str,
    /// `None` for digits.
    word: Option<Word>,
}

/// `None` if the cell holds a word or a sign that has no place in a time.
fn tokens(cell: &str) -> Option<Vec<Token<'_>>> {
    let mut tokens = Vec::with_capacity(10);
    let (mut rest, mut after) = (cell, ' ');
    while let Some(first) = rest.chars().next() {
        let length = if first.is_alphanumeric() {
            let is_other =
                |letter: char| !letter.is_alphanumeric() || letter.is_ascii_digit() != first.is_ascii_digit();
            let text = &rest[..rest.find(is_other).unwrap_or(rest.len())];
            let word = if first.is_ascii_digit() { None } else { Some(vocabulary::meaning(text)?) };
            tokens.push(Token { after, text, word });
            after = ' ';
            text.len()
        } else if "-−+/.,:_'()[]@".contains(first) {
            after = if first == '−' { '-' } else { first };
            first.len_utf8()
        } else if first.is_whitespace() || "\u{200e}\u{200f}".contains(first) {
            // A comma and a space end a part. They start no fraction.
            after = if ",.".contains(after) { ' ' } else { after };
            first.len_utf8()
        } else {
            return None;
        };
        rest = &rest[length..];
    }
    Some(tokens)
}

#[derive(Default)]
struct Parts<'a> {
    numbers: Vec<&'a str>,
    /// With the count of numbers before it.
    month: Option<(u32, usize)>,
    packed: Option<Date>,
    clock: Option<i64>,
    is_afternoon: Option<bool>,
    offset: Option<i64>,
}

impl<'a> Parts<'a> {
    fn has_date(&self) -> bool {
        self.packed.is_some() || self.numbers.len() + usize::from(self.month.is_some()) >= 3
    }

    /// Takes in what the tokens start with, and returns how many that used.
    fn take(&mut self, tokens: &[Token<'a>]) -> Option<usize> {
        let Token { after, text, word } = tokens[0];
        let next = tokens.get(1);
        match word {
            // "Mar" is a weekday too, so the later of two months counts.
            Some(Word::Month(month)) => self.month = Some((month, self.numbers.len())),
            Some(half @ (Word::Morning | Word::Afternoon)) => {
                self.is_afternoon = Some(half == Word::Afternoon)
            }
            Some(Word::Zone(offset)) => self.offset = self.offset.or(Some(offset)),
            Some(Word::Filler | Word::Hour) => {}
            None if self.clock.is_some()
                && "+-".contains(after)
                && (self.has_date() || self.numbers.is_empty()) =>
            {
                return self.take_offset(tokens);
            }
            None if self.clock.is_none() && self.has_date() && text.len() > 2 => {
                self.clock = Some(packed_clock(text)?);
            }
            None if self.clock.is_none()
                && text.len() <= 2
                && (self.has_date()
                    || next.is_some_and(|next| next.after == ':' || next.word == Some(Word::Hour))) =>
            {
                return self.take_clock(tokens);
            }
            None if text.len() == 8 && self.numbers.is_empty() => self.packed = Some(packed_date(text)?),
            None if self.has_date() || text.len() > 4 => return None,
            None => self.numbers.push(text),
        }
        Some(1)
    }

    fn take_clock(&mut self, tokens: &[Token]) -> Option<usize> {
        let mut fields = [tokens[0].text.parse().ok()?, 0, 0];
        let mut used = 1;
        for field in &mut fields[1..] {
            let is_unit =
                |token: &Token| token.word == Some(Word::Hour) || ["分", "분"].contains(&token.text);
            let skipped = usize::from(tokens.get(used).is_some_and(is_unit));
            let Some(token) = tokens.get(used + skipped).filter(|token| token.word.is_none()) else { break };
            if token.text.len() > 2 || !(skipped == 1 || ":.".contains(token.after)) {
                break;
            }
            *field = token.text.parse().ok()?;
            used += skipped + 1;
        }
        let is_fraction = |token: &&Token| used >= 3 && token.word.is_none() && ".,".contains(token.after);
        let fraction = tokens.get(used).filter(is_fraction);
        // Spreadsheets store 09:00 as 08:59:59.999 often enough.
        let rounds_up = fraction.is_some_and(|token| token.text.starts_with("99"));
        self.clock = Some(clock_seconds(fields[0], fields[1], fields[2])? + i64::from(rounds_up));
        Some(used + usize::from(fraction.is_some()))
    }

    fn take_offset(&mut self, tokens: &[Token]) -> Option<usize> {
        let minutes = tokens.get(1).filter(|token| token.after == ':');
        let hours = format!("{}{}", tokens[0].after, tokens[0].text);
        self.offset = Some(match minutes {
            // It may be the end of a range, such as 17:00-18:00, which only the other rows can show.
            Some(minutes) if tokens[0].after == '-' => {
                -clock_seconds(tokens[0].text.parse().ok()?, minutes.text.parse().ok()?, 0)? / 60
            }
            Some(minutes) => time::parse_offset(&format!("{hours}:{}", minutes.text))?,
            None => time::parse_offset(&hours)?,
        });
        Some(1 + usize::from(minutes.is_some()))
    }

    fn finish(self) -> Option<Stamp> {
        let clock = match (self.clock, self.is_afternoon) {
            (Some(clock), Some(is_afternoon)) if clock < 13 * 3600 => {
                Some(clock % (12 * 3600) + if is_afternoon { 12 * 3600 } else { 0 })
            }
            (_, Some(false)) | (None, Some(true)) => return None,
            (clock, _) => clock,
        };
        if self.numbers.is_empty() && self.month.is_none() {
            let stamp = Stamp { date: self.packed, clock, offset: self.offset };
            return (stamp.has_date() || clock.is_some()).then_some(stamp);
        }
        let date = self.date()?;
        // Excel and .NET put a time of day on their day zero.
        let is_day_zero = matches!(date, Date::Known(date) if date.year() <= 1900);
        Some(Stamp { date: Some(date).filter(|_| !is_day_zero), clock, offset: self.offset })
    }

    fn date(&self) -> Option<Date> {
        let number = |text: &str| text.parse::<u16>().ok();
        let known = |year: &str, month: u32, day: &str| {
            let year = number(year).filter(|_| [2, 4].contains(&year.len()))?;
            NaiveDate::from_ymd_opt(full_year(year.into()), month, number(day)?.into()).map(Date::Known)
        };
        match (&self.numbers[..], self.month) {
            ([year, day], Some((month, _))) if year.len() == 4 => known(year, month, day),
            ([day, year], Some((month, _))) => known(year, month, day),
            // A month's name before all three numbers was a weekday's.
            ([year, month, day], None | Some((_, 0))) if year.len() == 4 => {
                known(year, number(month)?.into(), day)
            }
            ([first, second, last], None | Some((_, 0)))
                if first.len() <= 2 && second.len() <= 2 && last.len() != 3 =>
            {
                let date = Date::Unordered([number(first)?, number(second)?, number(last)?]);
                let orders = <DateOrder as crate::choice::Choice>::ALL;
                orders.iter().any(|order| date.in_order(*order).is_some()).then_some(date)
            }
            _ => None,
        }
    }
}
