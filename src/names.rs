//! Finding a name that was meant, and making one that is free.

/// The known name that `text` most resembles, if it resembles any.
pub fn nearest<'a>(text: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let text: String = text.chars().take(100).collect::<String>().to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        strsim::sorensen_dice(&text, &name).max(strsim::normalized_damerau_levenshtein(&text, &name))
    };
    let best = known.into_iter().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|(likeness, _)| *likeness >= 0.6).map(|(_, name)| name)
}

/// `wanted`, or `wanted` with the first number that makes it free.
pub fn unused(wanted: &str, separator: &str, taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_owned();
    for number in 2.. {
        if !taken(&name) {
            break;
        }
        name = format!("{wanted}{separator}{number}");
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_is_suggested_and_a_stranger_is_not() {
        assert_eq!(nearest("enable", ["profiles", "enabled"]), Some("enabled"));
        assert_eq!(nearest("Percentage CPU", ["MemoryPercentage", "CpuPercentage"]), Some("CpuPercentage"));
        assert_eq!(nearest("colour", ["profiles", "enabled"]), None);
    }
}
