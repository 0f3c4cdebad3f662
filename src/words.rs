//! Numbers, lists and durations as they appear in sentences.

/// At most one decimal from 10 upwards, and three significant digits or so below.
pub fn number(value: f64) -> String {
    let decimals = match value.abs() {
        size if size >= 10.0 => 1,
        size if size >= 0.1 => 2,
        _ => 5,
    };
    grouped(format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.'))
}

/// Like [`number`], with more digits where rounding would make `value` look equal to `threshold`.
pub fn number_beside(value: f64, threshold: f64) -> String {
    if value == threshold || number(value) != number(threshold) {
        return number(value);
    }
    let differs = |decimals: &usize| format!("{value:.decimals$}") != format!("{threshold:.decimals$}");
    format!("{value:.0$}", (2..8).find(differs).unwrap_or(8))
}

/// With commas between the thousands.
pub fn grouped(digits: &str) -> String {
    let mut text = if digits == "-0" { "0".to_owned() } else { digits.to_owned() };
    let first = usize::from(text.starts_with('-'));
    let mut position = text.find('.').unwrap_or(text.len());
    while position > first + 3 {
        position -= 3;
        text.insert(position, ',');
    }
    text
}

/// "1 unit", "4 units".
pub fn count(amount: impl TryInto<i64>, noun: &str) -> String {
    let amount = amount.try_into().unwrap_or(i64::MAX);
    format!("{} {noun}{}", grouped(&amount.to_string()), if amount == 1 { "" } else { "s" })
}

pub fn duration(seconds: i64) -> String {
    match seconds {
        _ if seconds % 60 != 0 => format!("{seconds} s"),
        86_400.. if seconds % 86_400 == 0 => count(seconds / 86_400, "day"),
        259_200.. => format!("{} {}", count(seconds / 86_400, "day"), duration(seconds % 86_400)),
        3600.. if seconds % 3600 == 0 => format!("{} h", seconds / 3600),
        7200.. => format!("{} h {} min", seconds / 3600, seconds % 3600 / 60),
        _ => format!("{} min", seconds / 60),
    }
}

pub fn minutes(minutes: i64) -> String {
    duration(minutes.saturating_mul(60))
}

/// "24%". Only the whole is 100%.
pub fn share(share: f64) -> String {
    format!("{}%", (share * 100.0 + 1e-9).floor())
}

/// A wait in minutes, to the second while it is short.
pub fn wait(minutes: f64) -> String {
    match minutes {
        ..0.01 => "0 min".to_owned(),
        ..1.0 => format!("{} s", (minutes * 60.0).round()),
        ..120.0 => format!("{} min", number((minutes * 10.0).round() / 10.0)),
        _ => self::minutes(minutes.round() as i64),
    }
}

/// "a, b and c".
pub fn all<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    joined(items, "and")
}

/// "a, b or c".
pub fn either<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    joined(items, "or")
}

fn joined<T: ToString>(items: impl IntoIterator<Item = T>, word: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {word} {last}", items.join(", ")) }
}

/// " Did you mean x?", to follow a sentence.
pub fn suggestion(near: &Option<String>) -> String {
    near.as_ref().map_or_else(String::new, |near| format!(" Did you mean {near}?"))
}

/// With each web address taken out, since one often holds a token.
pub fn without_addresses(text: &str) -> String {
    let is_edge = |letter: char| letter.is_whitespace() || "\"'".contains(letter);
    let word = |word: &str| match word.split_once("://") {
        Some((scheme, rest)) => format!("{scheme}://…{}", rest.trim_start_matches(|letter| !is_edge(letter))),
        None => word.to_owned(),
    };
    text.split_inclusive(is_edge).map(word).collect()
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map_or_else(String::new, |first| first.to_uppercase().chain(letters).collect())
}

pub fn uncapitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map_or_else(String::new, |first| first.to_lowercase().chain(letters).collect())
}

/// Someone's own text, in quotes and cut to a length that fits a sentence.
pub fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(80).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("“{shown}{}”", if text.chars().count() > 80 { "…" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_the_digits_that_matter() {
        let cases =
            [(75.0, "75"), (53.333, "53.3"), (2190.0, "2,190"), (0.125, "0.12"), (-1234.5, "-1,234.5")];
        for (value, expected) in cases {
            assert_eq!(number(value), expected);
        }
        assert_eq!(number(0.0), "0");
        assert_eq!(number_beside(24.980_081, 25.0), "24.98");
    }

    #[test]
    fn durations_use_the_largest_whole_unit() {
        let cases = [(15, "15 s"), (0, "0 min"), (5400, "90 min"), (7200, "2 h"), (172_800, "2 days")];
        for (seconds, expected) in cases {
            assert_eq!(duration(seconds), expected);
        }
    }
}
