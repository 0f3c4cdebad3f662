//! Design files. Whatever was written by a release must open in every later one.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Design, Document, Policy};
use crate::azure::Match;
use crate::finding::{Id, Ids};
use crate::limits;
use crate::source::{Encoding, Saved};

pub const VERSION: u64 = 2;

const HIGHEST_ID: Id = 999_999;

impl Document {
    fn file(&self) -> Value {
        let mut file = json!({ "scalewright": VERSION });
        if let (Value::Object(file), Value::Object(design)) = (&mut file, json!(self.design)) {
            file.extend(
                design
                    .into_iter()
                    .chain(self.source.as_ref().map(|source| ("source".to_owned(), json!(source)))),
            );
        }
        file
    }

    pub fn to_json(&self) -> String {
        self.file().to_string()
    }

    /// Indented, unless a recording would put each of its numbers on a line of its own.
    pub fn to_file(&self) -> String {
        if self.design.load.recording.is_some() {
            self.to_json() + "\n"
        } else {
            crate::source::json::pretty(&self.file())
        }
    }

    pub fn from_json(text: &str) -> Result<Self, String> {
        let unreadable = |error: serde_json::Error| format!("The design cannot be read: {error}.");
        let mut value: Value = serde_json::from_str(text).map_err(unreadable)?;
        let version = match value.get("scalewright").and_then(Value::as_u64) {
            Some(known @ 1..=VERSION) => known,
            Some(newer) if newer > VERSION => return Err(newer_version(newer)),
            _ => return Err("This is not a Scalewright design.".to_owned()),
        };
        tame(&mut value);
        let longest = longest_list(&value["policy"]).max(longest_list(&value["expectations"]));
        if longest > limits::ITEMS {
            return Err(format!("The design has a list of more than {} entries.", limits::ITEMS));
        }
        let source = serde_json::from_value(value["source"].take()).map_err(unreadable)?;
        let mut design: Design = serde_json::from_value(value).map_err(|error| {
            // The date library's errors all speak of "input", and do not say that they are about a date.
            let about_a_date = error.to_string().contains("input");
            unreadable(error)
                + if about_a_date { " Its dates must look like 2027-01-04T00:00:00." } else { "" }
        })?;
        require_distinct_ids(&design.policy)?;
        design.policy.forget_the_gone();
        let mut document = Self { design, source };
        if version == 1 {
            document.migrate_from_1();
        }
        document.design.settle();
        Ok(document)
    }

    /// Version 1 named a series' dimensions in English, and did not say how a source was saved, what was typed or
    /// what was guessed.
    fn migrate_from_1(&mut self) {
        for series in self.design.load.series.iter_mut().filter(|_| self.design.policy.azure().is_some()) {
            let rekeyed = |filter: &str| {
                let phrases = [(" is any of ", Match::Equals), (" is none of ", Match::NotEquals)];
                let first = phrases
                    .into_iter()
                    .filter_map(|(phrase, operator)| Some((filter.find(phrase)?, phrase, operator)))
                    .min_by_key(|(at, ..)| *at);
                first.map_or(filter.to_owned(), |(_, phrase, operator)| {
                    filter.replacen(phrase, operator.symbol(), 1)
                })
            };
            series.key.dimensions =
                series.key.dimensions.split("; ").map(rekeyed).collect::<Vec<_>>().join("; ");
        }
        if let super::Policy::Alibaba(group) = &mut self.design.policy {
            group.mark_old_guesses();
        }
        if let Some(source) = &mut self.source {
            source.typed = source.given_names();
            if source.text.contains('\u{fffd}') {
                source.saved = Some(Saved { name: self.design.name.clone(), encoding: Encoding::Unknown });
            }
        }
    }
}

pub(super) fn newer_version(version: u64) -> String {
    format!("This design is in format {version}, from a newer Scalewright. This one reads format {VERSION}.")
}

/// Holds numbers to a size that sums cannot overflow. Checks then report them as out of range.
fn tame(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(tame),
        Value::Object(members) => members.values_mut().for_each(tame),
        _ => {
            if let Some(number) = value.as_f64().filter(|number| number.abs() > limits::NUMBER) {
                *value = crate::source::json::number(limits::NUMBER.copysign(number));
            }
        }
    }
}

fn longest_list(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(longest_list).fold(items.len(), usize::max),
        // The list of copies has an entry for each rule of every profile.
        Value::Object(members) => members
            .iter()
            .filter(|(key, _)| *key != "copies")
            .map(|(_, value)| longest_list(value))
            .max()
            .unwrap_or(0),
        _ => 0,
    }
}

fn require_distinct_ids(policy: &Policy) -> Result<(), String> {
    let (ids, last): (Vec<Ids>, Id) = match policy {
        Policy::Azure(setting) => (setting.ids().collect(), setting.editing.last_id),
        Policy::Alibaba(group) => (group.ids().map(|id| (id, 0)).collect(), group.last_id),
    };
    let are_distinct = ids.iter().collect::<HashSet<_>>().len() == ids.len();
    let are_in_range =
        ids.iter().all(|(item, part)| *item > 0 && *item.max(part) <= HIGHEST_ID) && last <= HIGHEST_ID;
    if are_distinct && are_in_range {
        Ok(())
    } else {
        Err("The design is damaged: its ids are not distinct numbers from 1 to 999,999.".to_owned())
    }
}
