//! The placeholders of the template function `format`, which are those of .NET.

/// Wider padding than this is no name that anyone deploys.
const WIDEST: usize = 1000;

/// Fills `index[,width][:style]`. `None` for a style that is not worked out here.
pub fn fill(placeholder: &str, arguments: &[(String, Option<i64>)]) -> Option<String> {
    let (head, style) = placeholder.split_once(':').unwrap_or((placeholder, ""));
    let (index, width) = head.split_once(',').unwrap_or((head, "0"));
    let (text, integer) = arguments.get(index.parse::<usize>().ok()?)?;
    let width: i64 = width.trim().parse().ok()?;
    let is_plain = style.is_empty() && width == 0;
    if !is_plain && crate::azure::symbolic::is_symbolic(text) {
        return None;
    }
    // Text takes no style.
    let text = match integer {
        Some(integer) if !style.is_empty() => styled(*integer, style)?,
        _ => text.clone(),
    };
    let size = usize::try_from(width.unsigned_abs()).ok().filter(|size| *size <= WIDEST)?;
    Some(if width < 0 { format!("{text:<size$}") } else { format!("{text:>size$}") })
}

fn styled(integer: i64, style: &str) -> Option<String> {
    let (sign, size) = (if integer < 0 { "-" } else { "" }, integer.unsigned_abs());
    if style.len() <= WIDEST && style.chars().all(|c| c == '0') {
        return Some(format!("{sign}{size:0digits$}", digits = style.len()));
    }
    let (letter, digits) = style.split_at_checked(1)?;
    let digits =
        if digits.is_empty() { None } else { Some(digits.parse().ok().filter(|digits| *digits <= WIDEST)?) };
    let least = digits.unwrap_or(0);
    let decimals = format!(".{}", "0".repeat(digits.unwrap_or(2)));
    let decimals = decimals.trim_end_matches('.');
    Some(match letter {
        "D" | "d" => format!("{sign}{size:0least$}"),
        "X" if integer >= 0 => format!("{size:0least$X}"),
        "x" if integer >= 0 => format!("{size:0least$x}"),
        "F" | "f" => format!("{integer}{decimals}"),
        "N" | "n" => format!("{sign}{}{decimals}", in_thousands(size)),
        _ => return None,
    })
}

fn in_thousands(size: u64) -> String {
    if size < 1000 { size.to_string() } else { format!("{},{:03}", in_thousands(size / 1000), size % 1000) }
}
