//! Design files. Whatever was written by a release must open in every later one.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::configuration::Configuration;
use super::{Design, Document, Policy};
use crate::azure::Match;
use crate::azure::formats::arm::Source;
use crate::finding::{Id, Ids};
use crate::limits;
use crate::load::Recording;
use crate::source::{Encoding, Saved};

pub const VERSION: u64 = 2;

const HIGHEST_ID: Id = 999_999;

/// A document with what can be large set apart, so that storage and the worker need not spell that out as JSON.
#[derive(Serialize, Deserialize)]
pub struct Parts {
    /// The design file, without the recording and with an empty text for the source.
    pub json: String,
    pub recording: Option<Arc<Recording>>,
    pub source_text: Option<Arc<str>>,
}

#[derive(Serialize)]
struct DesignFile<'a> {
    scalewright: u64,
    #[serde(flatten)]
    design: &'a Design,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: &'a Option<Source>,
    #[serde(skip_serializing_if = "Option::is_none")]
    configuration: &'a Option<Arc<Configuration>>,
}

fn unreadable(error: serde_json::Error) -> String {
    format!("The design cannot be read: {error}.")
}

impl Document {
    fn file(&self) -> DesignFile<'_> {
        DesignFile {
            scalewright: VERSION,
            design: &self.design,
            source: &self.source,
            configuration: &self.configuration,
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.file()).expect("a design has only text for keys")
    }

    /// Indented, unless a recording would put each of its numbers on a line of its own.
    pub fn to_file(&self) -> String {
        if self.design.load.recording.is_some() { self.to_json() + "\n" } else { self.to_indented_file() }
    }

    pub fn to_indented_file(&self) -> String {
        crate::source::json::pretty(&json!(self.file()))
    }

    pub fn parts(&self) -> Parts {
        let mut rest = self.clone();
        let recording = rest.design.load.recording.take();
        let source_text = rest.source.as_mut().map(|source| std::mem::take(&mut source.text));
        Parts { json: json!(rest.file()).to_string(), recording, source_text }
    }

    /// Uses the recording and the source text of `other` where they are equal, so that memory holds each once.
    pub fn sharing_with(mut self, other: &Self) -> Self {
        if self.design.load.recording == other.design.load.recording {
            self.design.load.recording.clone_from(&other.design.load.recording);
        }
        if let (Some(own), Some(theirs)) = (&mut self.source, &other.source)
            && own.text == theirs.text
        {
            own.text = theirs.text.clone();
        }
        if self.configuration == other.configuration {
            self.configuration.clone_from(&other.configuration);
        }
        self
    }

    pub fn from_json(text: &str) -> Result<Self, String> {
        // A recording is read on its own, since a tree of its numbers would take many times their room.
        let members = |text| serde_json::from_str::<BTreeMap<String, &RawValue>>(text).unwrap_or_default();
        let load = members(text).remove("load");
        let recording = load.and_then(|load| members(load.get()).remove("recording")).map(RawValue::get);
        let Some(recording) = recording else {
            return Self::from_parts(Parts { json: text.to_owned(), recording: None, source_text: None });
        };
        let start = recording.as_ptr().addr() - text.as_ptr().addr();
        let json = format!("{}null{}", &text[..start], &text[start + recording.len()..]);
        let read = serde_json::from_str(recording).map_err(unreadable);
        // What is wrong with the rest, such as a newer version, is said first.
        let document =
            Self::from_parts(Parts { json, recording: read.clone().unwrap_or(None), source_text: None })?;
        read.map(|_| document)
    }

    pub fn from_parts(parts: Parts) -> Result<Self, String> {
        let mut value: Value = serde_json::from_str(&parts.json).map_err(unreadable)?;
        let version = match value.get("scalewright").and_then(Value::as_u64) {
            Some(known @ 1..=VERSION) => known,
            Some(newer) if newer > VERSION => return Err(newer_version(newer)),
            _ => return Err("This is not a Scalewright design.".to_owned()),
        };
        tame(&mut value);
        let longest = longest_list(&value["policy"])
            .max(longest_list(&value["history"]["policy"]))
            .max(longest_list(&value["baseline"]))
            .max(longest_list(&value["expectations"]));
        if longest_list(&value["scenarios"]) > limits::SCENARIOS {
            return Err(format!("The design has more than {} scenarios.", limits::SCENARIOS));
        }
        if longest > limits::ITEMS {
            return Err(format!("The design has a list of more than {} entries.", limits::ITEMS));
        }
        let mut source: Option<Source> =
            serde_json::from_value(value["source"].take()).map_err(unreadable)?;
        if let (Some(source), Some(text)) = (&mut source, parts.source_text) {
            source.text = text;
        }
        let configuration = serde_json::from_value(value["configuration"].take()).map_err(unreadable)?;
        let mut design: Design = serde_json::from_value(value).map_err(|error| {
            // The date library's errors all speak of "input", and do not say that they are about a date.
            let about_a_date = error.to_string().contains("input");
            unreadable(error)
                + if about_a_date { " Its dates must look like 2027-01-04T00:00:00." } else { "" }
        })?;
        design.load.recording = parts.recording.or(design.load.recording);
        require_distinct_ids(&design.policy)?;
        if let Some(baseline) = &design.baseline {
            require_distinct_ids(&baseline.policy)?;
            if !baseline.policy.is_of_same_cloud(&design.policy) {
                return Err("The design is damaged: its baseline is for the other cloud.".to_owned());
            }
        }
        if let Some(history) = &design.history {
            require_distinct_ids(&history.policy)?;
            if !history.actions.is_sorted_by_key(|action| action.at) {
                return Err("The design is damaged: its run history is out of order.".to_owned());
            }
        }
        design.policy.forget_the_gone();
        let mut document = Self { design, source, configuration };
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
                source.saved = Some(Saved {
                    name: self.design.name.clone(),
                    encoding: Encoding::Unknown,
                    folder: String::new(),
                });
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
