//! How the text of a flag becomes its value.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::choice::Choice;
use crate::time::{Span, Zone, parse_instant};

pub fn one_of<C: Choice>() -> impl TypedValueParser<Value = C> {
    PossibleValuesParser::new(C::ALL.iter().map(|option| option.wire())).try_map(|text| C::parse(&text))
}

pub fn pair(text: &str) -> Result<(String, String), String> {
    text.split_once('=')
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .ok_or("expected a name, = and a value".to_owned())
}

/// A heading may hold an = of its own.
pub fn column(text: &str) -> Result<(String, String), String> {
    let (column, metric) = text.rsplit_once('=').ok_or("expected a column, = and a metric")?;
    Ok((column.to_owned(), metric.to_owned()))
}

pub fn amount(text: &str) -> Result<f64, String> {
    let amount = crate::numbers::typed::number(text)
        .ok()
        .filter(|amount| (0.0..=crate::limits::NUMBER).contains(amount));
    amount.ok_or("expected a number of 0 or more".to_owned())
}

pub fn percent(text: &str) -> Result<f64, String> {
    amount(crate::numbers::typed::without("%", text))
}

pub fn money(text: &str) -> Result<f64, String> {
    amount(crate::numbers::typed::without("$", text))
}

pub fn growth(text: &str) -> Result<f64, String> {
    let percent =
        crate::numbers::typed::percent(text).ok().filter(|percent| crate::limits::GROWTH.contains(percent));
    percent.ok_or("expected a percentage from -99 to 10000".to_owned())
}

pub fn event(text: &str) -> Result<(Span, f64), String> {
    let form = "expected START/END=FACTOR, such as 2027-11-26/2027-11-27=4";
    let (times, factor) = text.rsplit_once('=').ok_or(form)?;
    let (start, end) = times.split_once('/').ok_or(form)?;
    let (start, end) = (parse_instant(start)?, parse_instant(end)?);
    if end <= start {
        return Err("the end must be after the start: one whole day ends on the next".to_owned());
    }
    let factor = crate::numbers::typed::factor(factor).ok();
    let factor = factor
        .filter(|factor| crate::limits::FACTOR.contains(factor))
        .ok_or("expected a factor from 0 to 1000")?;
    Ok((Span::new(start, end), factor))
}

pub fn zone(text: &str) -> Result<Zone, String> {
    Zone::find(text).ok_or("expected a name such as Europe/Berlin or W. Europe Standard Time".to_owned())
}

/// As minutes.
pub fn days(text: &str) -> Result<i64, String> {
    let minutes = text.parse::<f64>().ok().map(|days| (days * 1440.0).round() as i64);
    minutes
        .filter(|minutes| (1..=crate::limits::RUN_DAYS * 1440).contains(minutes))
        .ok_or(format!("the limit for a run is {} days, and it must be more than 0", crate::limits::RUN_DAYS))
}

pub fn code(text: &str) -> Result<String, String> {
    let known = crate::assess::catalogue().into_iter().flat_map(|(_, codes)| codes).map(|code| code.name);
    let hint =
        crate::names::nearest(text, known).map_or(String::new(), |near| format!(". Did you mean {near}?"));
    crate::assess::code(text)
        .map(|code| code.name.to_owned())
        .ok_or(format!("no finding has this code{hint}"))
}
