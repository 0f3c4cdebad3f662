//! Which labels along a line have room.

/// In pixels, a little more than a digit takes.
const CHARACTER: f64 = 7.5;

/// Takes each label's centre and text. One that would cover an earlier one becomes `None`.
pub fn with_room(labels: impl Iterator<Item = (f64, String)>) -> Vec<Option<String>> {
    let mut taken: Vec<(f64, f64)> = Vec::new();
    let place = |(centre, text): (f64, String)| {
        let reach = (text.chars().count() as f64 + 0.5) * CHARACTER / 2.0;
        if taken.iter().any(|(other, its_reach)| (centre - other).abs() < reach + its_reach) {
            return None;
        }
        taken.push((centre, reach));
        Some(text)
    };
    labels.map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::with_room;

    #[test]
    fn a_label_gives_way_only_to_one_that_is_shown() {
        let labels = [(100.0, "60"), (110.0, "62"), (120.0, "64"), (145.0, "12,000")];
        let shown = with_room(labels.into_iter().map(|(centre, text)| (centre, text.to_owned())));
        assert_eq!(
            shown.iter().map(Option::as_deref).collect::<Vec<_>>(),
            [Some("60"), None, Some("64"), None]
        );
    }
}
