//! A policy as a list of named values, to show what an edit changed.

use crate::finding::Ids;

/// A condition, rule or task, with its fields in words.
pub struct Section {
    pub ids: Ids,
    pub title: String,
    pub fields: Vec<(&'static str, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// "Default, scale out on CPU: threshold".
    pub what: String,
    pub before: String,
    pub after: String,
}

pub fn optional(value: Option<impl ToString>) -> String {
    value.map_or("none".to_owned(), |value| value.to_string())
}

pub fn changes(before: &[Section], after: &[Section]) -> Vec<Change> {
    let change = |what: String, before: &str, after: &str| Change {
        what,
        before: before.to_owned(),
        after: after.to_owned(),
    };
    let removed = before.iter().filter(|old| after.iter().all(|new| new.ids != old.ids));
    let mut changes: Vec<Change> =
        removed.map(|old| change(old.title.clone(), "present", "removed")).collect();
    for new in after {
        let Some(old) = before.iter().find(|old| old.ids == new.ids) else {
            changes.push(change(new.title.clone(), "absent", "added"));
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
