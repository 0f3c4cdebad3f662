//! Numbers as people type them.

use crate::limits;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TypedError {
    #[error("Type a number.")]
    NotANumber,
    #[error("Type a whole number.")]
    NotWhole,
    #[error("This field takes no {0}. Type the number in its own unit.")]
    OtherUnit(char),
    #[error("The comma could mean thousands or decimals. Type {whole}{rest} or {whole}.{rest}.")]
    AmbiguousComma { whole: String, rest: String },
}

impl From<TypedError> for String {
    fn from(error: TypedError) -> Self {
        error.to_string()
    }
}

/// Without the sign of a field's own `unit`, such as "%" or "$", which may stand before or after the number.
pub fn without<'a>(unit: &str, text: &'a str) -> &'a str {
    let text = text.trim();
    text.strip_suffix(unit).or(text.strip_prefix(unit)).unwrap_or(text)
}

pub fn percent(text: &str) -> Result<f64, TypedError> {
    number(without("%", text))
}

/// "75", "0,5", "1,234.5" or "12 000". "1,200" is refused, since it could be either number.
pub fn number(text: &str) -> Result<f64, TypedError> {
    let text = text.replace('−', "-").replace(['\u{a0}', '\u{202f}'], " ");
    let digits = text.trim();
    if let Some(sign) =
        ['%', '$'].into_iter().find(|sign| digits.starts_with(*sign) || digits.ends_with(*sign))
    {
        return Err(TypedError::OtherUnit(sign));
    }
    if let Some((whole, rest)) = digits.split_once(',')
        && rest.len() == 3
        && is_grouped(digits, ',')
    {
        return Err(TypedError::AmbiguousComma { whole: whole.to_owned(), rest: rest.to_owned() });
    }
    let value: f64 = plain(digits).parse().map_err(|_| TypedError::NotANumber)?;
    if value.abs() <= limits::NUMBER { Ok(value) } else { Err(TypedError::NotANumber) }
}

/// "4", "×4" or "4x". A percentage could mean more than one factor.
pub fn factor(text: &str) -> Result<f64, TypedError> {
    if text.contains('%') {
        Err(TypedError::NotANumber)
    } else {
        number(text.trim().trim_matches(['x', 'X', '×']))
    }
}

/// For amounts of traffic, where nobody means thousandths: "9,600" is nine thousand six hundred.
pub fn large_number(text: &str) -> Result<f64, TypedError> {
    match number(text) {
        Err(TypedError::AmbiguousComma { whole, rest }) => number(&(whole + &rest)),
        other => other,
    }
}

/// A count has no decimals, so here "1,200" is twelve hundred.
pub fn whole_number(text: &str) -> Result<i64, TypedError> {
    let value = large_number(text).map_err(|error| {
        if matches!(error, TypedError::OtherUnit(_)) { error } else { TypedError::NotWhole }
    })?;
    if value.fract() == 0.0 { Ok(value as i64) } else { Err(TypedError::NotWhole) }
}

/// With a decimal point, and without separators between thousands.
fn plain(digits: &str) -> String {
    for (separator, decimal_mark) in [(',', '.'), (' ', '.'), (' ', ',')] {
        let (whole, decimals) = digits.split_once(decimal_mark).unwrap_or((digits, ""));
        if is_grouped(whole, separator) {
            return format!("{}.{decimals}", whole.replace(separator, ""));
        }
    }
    digits.replace(',', ".")
}

/// Whether `digits` is a whole number with `separator` between its thousands.
fn is_grouped(digits: &str, separator: char) -> bool {
    let Some((first, rest)) = digits.trim_start_matches(['-', '+']).split_once(separator) else {
        return false;
    };
    let all_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let leads = (1..=3).contains(&first.len()) && !first.starts_with('0') && all_digits(first);
    leads && rest.split(separator).all(|group| group.len() == 3 && all_digits(group))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_as_it_was_meant_or_refused() {
        for (text, expected) in [
            ("0,927", 0.927),
            ("1,5", 1.5),
            ("−3", -3.0),
            ("1,234.5", 1234.5),
            ("2,000,000", 2e6),
            ("12 000,5", 12_000.5),
        ] {
            assert_eq!(number(text), Ok(expected), "{text}");
        }
        for text in ["", "2O", "1 30", "5%5", "1,2,3", "nan", "inf", "1.000,5"] {
            assert_eq!(number(text), Err(TypedError::NotANumber), "{text}");
        }
        assert!(number("1,000").unwrap_err().to_string().contains("1000 or 1.000"));
        assert_eq!(
            [factor("×4"), factor("+50%"), number("2x")],
            [Ok(4.0), Err(TypedError::NotANumber), Err(TypedError::NotANumber)]
        );
        assert_eq!([percent("75 %"), number(without("$", "$1.20"))], [Ok(75.0), Ok(1.2)]);
        assert_eq!(
            [whole_number("50%"), whole_number("$5")],
            [Err(TypedError::OtherUnit('%')), Err(TypedError::OtherUnit('$'))]
        );
        assert_eq!(whole_number("1,000"), Ok(1000));
        assert_eq!(whole_number("1,5"), Err(TypedError::NotWhole));
    }
}
