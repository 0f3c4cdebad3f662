//! Lengths of time, in seconds: as the clouds write them and as people type them.

use crate::numbers::typed::{self, TypedError};

/// Whole minutes, rounded up.
pub fn in_minutes(seconds: i64) -> i64 {
    seconds.saturating_add(59).div_euclid(60)
}

/// `PT5M`, or a .NET time span such as `0:05:00` or `1.12:00:00`.
pub fn parse(text: &str) -> Option<i64> {
    let text = text.trim().to_lowercase();
    let Some(rest) = text.strip_prefix('p') else { return parse_time_span(&text) };
    if rest.ends_with('t') {
        return None;
    }
    let (date, time) = rest.split_once('t').unwrap_or((rest, ""));
    let days = sum_of_parts(date, |unit| match unit {
        "w" => Some(604_800.0),
        "d" => Some(86_400.0),
        _ => None,
    })?;
    let clock = sum_of_parts(time, |unit| unit_seconds(unit).filter(|_| matches!(unit, "h" | "m" | "s")))?;
    whole(days + clock).filter(|_| !(date.is_empty() && time.is_empty()))
}

/// "90", "90 min", "1 h 30", "1,5h" or anything that [`parse`] reads. A number with no unit is minutes.
pub fn parse_typed(text: &str) -> Option<i64> {
    if let Some(seconds) = parse(text) {
        return Some(seconds);
    }
    let text = text.to_lowercase();
    let mut rest = text.trim();
    let (mut total, mut last_unit) = (0.0, f64::INFINITY);
    while !rest.is_empty() {
        let (amount, tail) = rest.split_at(rest.find(char::is_alphabetic).unwrap_or(rest.len()));
        let (unit, tail) = tail.split_at(tail.find(|c: char| !c.is_alphabetic()).unwrap_or(tail.len()));
        let unit = if unit.is_empty() { 60.0 } else { unit_seconds(unit)? };
        let amount = match typed::number(amount) {
            // Nobody means thousandths of a minute.
            Err(TypedError::AmbiguousComma { .. }) if unit <= 60.0 => {
                typed::whole_number(amount).ok()? as f64
            }
            other => other.ok().filter(|_| !amount.contains(['%', '$', '-', '−']))?,
        };
        // "1 d 30" and "5 min 30" leave the second unit in doubt.
        let is_bare = tail.is_empty() && !rest.ends_with(char::is_alphabetic);
        if unit >= last_unit || (is_bare && last_unit.is_finite() && last_unit != 3600.0) {
            return None;
        }
        (total, last_unit, rest) = (total + amount * unit, unit, tail);
    }
    whole(total).filter(|_| last_unit.is_finite())
}

/// As Azure stores it: `PT1H30M`, and never `PT90M`, which every later plan would show as a change.
pub fn iso(seconds: i64) -> String {
    let part = |amount: i64, unit: char| if amount == 0 { String::new() } else { format!("{amount}{unit}") };
    let days = part(seconds / 86_400, 'D');
    let clock =
        [part(seconds / 3600 % 24, 'H'), part(seconds / 60 % 60, 'M'), part(seconds % 60, 'S')].concat();
    match (days.is_empty(), clock.is_empty()) {
        (true, true) => "PT0S".to_owned(),
        (false, true) => format!("P{days}"),
        (_, false) => format!("P{days}T{clock}"),
    }
}

fn unit_seconds(unit: &str) -> Option<f64> {
    match unit {
        "s" | "sec" | "secs" | "second" | "seconds" => Some(1.0),
        "m" | "min" | "mins" | "minute" | "minutes" => Some(60.0),
        "h" | "hr" | "hrs" | "hour" | "hours" => Some(3600.0),
        "d" | "day" | "days" => Some(86_400.0),
        "w" | "week" | "weeks" => Some(604_800.0),
        "y" | "year" | "years" => Some(365.0 * 86_400.0),
        _ => None,
    }
}

fn sum_of_parts(mut text: &str, seconds_in: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let numeric = |c: char| c.is_ascii_digit() || c == '.';
    let (mut total, mut last_unit) = (0.0, f64::INFINITY);
    while !text.is_empty() {
        let (amount, rest) = text.split_at(text.find(|c| !numeric(c)).unwrap_or(text.len()));
        let (unit, rest) = rest.split_at(rest.find(numeric).unwrap_or(rest.len()));
        // Each unit comes once, with the largest first.
        last_unit = seconds_in(unit).filter(|seconds| *seconds < last_unit)?;
        total += amount.parse::<f64>().ok()? * last_unit;
        text = rest;
    }
    Some(total)
}

fn parse_time_span(text: &str) -> Option<i64> {
    // Python prints "1 day, 0:00:00" where .NET prints "1.00:00:00".
    let text = text.replace(" days, ", ".").replace(" day, ", ".");
    let [head, minutes, seconds] = text.split(':').collect::<Vec<_>>()[..] else { return None };
    let (days, hours) = head.split_once('.').unwrap_or(("0", head));
    let part = |digits: &str| digits.parse::<u32>().ok().map(f64::from);
    let seconds = seconds.parse::<f64>().ok().filter(|seconds| (0.0..60.0).contains(seconds))?;
    whole(part(days)? * 86_400.0 + part(hours)? * 3600.0 + part(minutes)? * 60.0 + seconds)
}

fn whole(seconds: f64) -> Option<i64> {
    (seconds <= crate::limits::NUMBER).then(|| crate::numbers::tidy(seconds).ceil() as i64)
}
