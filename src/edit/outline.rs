//! A policy as a list of named values, to show what an edit changed.

use crate::finding::Ids;
use crate::finding::unresolved::Unresolved;

/// A condition, rule or task, with its fields in words.
pub struct Section {
    pub ids: Ids,
    pub title: String,
    pub fields: Vec<(&'static str, String)>,
}

impl Section {
    /// Its title, with what tells it from others of that title.
    fn gist(&self) -> String {
        const TELLING: [&str; 9] = [
            "threshold",
            "condition",
            "target",
            "change",
            "action",
            "time",
            "minimum",
            "maximum",
            "schedule",
        ];
        let told = self.fields.iter().filter(|(name, value)| TELLING.contains(name) && value != "none");
        let values: Vec<String> = told
            .map(
                |(name, value)| {
                    if name.ends_with("imum") { format!("{name} {value}") } else { value.clone() }
                },
            )
            .collect();
        if values.is_empty() { self.title.clone() } else { format!("{} ({})", self.title, values.join(", ")) }
    }

    /// Puts what its unknown fields depend on in place of their stand-ins.
    pub fn without_stand_ins(mut self, unresolved: &[Unresolved]) -> Self {
        let mut others = Vec::new();
        let is_own = |entry: &&Unresolved| {
            entry.blocks()
                && (entry.place.ids() == self.ids
                    || (self.ids.1 == 0
                        && entry.place.item == self.ids.0
                        && self.fields.iter().any(|field| ["condition", "change"].contains(&field.0))))
        };
        for entry in unresolved.iter().filter(is_own).collect::<Vec<_>>() {
            let source = entry.cause.source_name().unwrap_or("missing");
            let name = if entry.place.part != self.ids.1 { "condition" } else { entry.place.field.as_str() };
            match self.fields.iter_mut().find(|field| field.0 == name) {
                Some(field) => field.1 = format!("unknown ({source})"),
                None => others.push(format!("{} ({source})", entry.key)),
            }
        }
        self.fields.push(("unknown values", listed(others)));
        self
    }
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Change {
    /// "Default, scale out on CPU: threshold".
    pub what: String,
    pub before: String,
    pub after: String,
}

pub fn optional(value: Option<impl ToString>) -> String {
    value.map_or("none".to_owned(), |value| value.to_string())
}

type Likeness<'a> = &'a dyn Fn(&Section, &Section) -> bool;

/// For each of `after`, the index of what it was in `before`. Two files number their rules each on its own, so
/// ids count for less than being alike.
fn paired(before: &[Section], after: &[Section]) -> Vec<Option<usize>> {
    let unlike =
        |old: &Section, new: &Section| new.fields.iter().filter(|field| !old.fields.contains(field)).count();
    let tests: [Likeness; 5] = [
        &|old, new| old.title == new.title && unlike(old, new) == 0 && old.ids == new.ids,
        &|old, new| old.title == new.title && unlike(old, new) == 0,
        &|old, new| old.title == new.title && old.ids == new.ids,
        &|old, new| old.title == new.title,
        &|old, new| {
            old.ids == new.ids
                && old.fields.iter().map(|field| field.0).eq(new.fields.iter().map(|field| field.0))
        },
    ];
    let (mut pairs, mut is_taken) = (vec![None; after.len()], vec![false; before.len()]);
    for fits in tests {
        for (pair, new) in pairs.iter_mut().zip(after).filter(|(pair, _)| pair.is_none()) {
            *pair = (0..before.len()).find(|index| !is_taken[*index] && fits(&before[*index], new));
            pair.iter().for_each(|index| is_taken[*index] = true);
        }
    }
    pairs
}

pub fn changes(before: &[Section], after: &[Section]) -> Vec<Change> {
    let change = |what: String, before: &str, after: &str| Change {
        what,
        before: before.to_owned(),
        after: after.to_owned(),
    };
    let pairs = paired(before, after);
    let removed = before.iter().enumerate().filter(|(index, _)| !pairs.contains(&Some(*index)));
    let mut changes: Vec<Change> = removed.map(|(_, old)| change(old.gist(), "present", "removed")).collect();
    for (new, pair) in after.iter().zip(&pairs) {
        let Some(old) = pair.map(|index| &before[index]) else {
            changes.push(change(new.gist(), "absent", "added"));
            continue;
        };
        for (name, value) in &new.fields {
            let was = old.fields.iter().find(|(other, _)| other == name).map_or("", |(_, value)| value);
            if was != value {
                changes.push(change(format!("{}: {name}", new.title), was, value));
            }
        }
    }
    changes
}

/// "none" for an empty list.
pub fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    optional(Some(crate::words::all(items)).filter(|text| !text.is_empty()))
}

/// In the order of their keys, which a file may have in any.
pub fn pairs(pairs: impl IntoIterator<Item = (impl ToString, impl ToString)>) -> String {
    let mut all: Vec<String> =
        pairs.into_iter().map(|(key, value)| format!("{}={}", key.to_string(), value.to_string())).collect();
    all.sort();
    listed(all)
}

/// A condition or a group as it is read out, for a review.
pub struct Passage {
    /// The Azure condition that it tells of, or 0.
    pub item: crate::finding::Id,
    pub heading: String,
    pub sentences: Vec<String>,
    /// Its ladder or its bands. Each row starts with its name.
    pub tables: Vec<Vec<Vec<String>>>,
}
