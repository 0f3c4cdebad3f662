//! Design files. Whatever was written by a release must open in every later one.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::migration::{OldConfiguration, OldSource};
use super::{Design, Document, Origin, Policy};
use crate::finding::{Id, Ids};
use crate::limits;
use crate::workload::Recording;

pub const VERSION: u64 = 3;

const HIGHEST_ID: Id = 999_999;

/// A document with what can be large set apart, so that storage and the worker need not spell that out as JSON.
#[derive(Serialize, Deserialize)]
pub struct Parts {
    /// The design file, without the recording and with empty texts for the files that it keeps.
    pub json: String,
    pub recording: Option<Arc<Recording>>,
    /// Those texts, in the order of their paths. Format 2 has its one template here.
    pub texts: Vec<Arc<str>>,
}

#[derive(Serialize)]
struct DesignFile<'a> {
    scalewright: u64,
    #[serde(flatten)]
    design: &'a Design,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: &'a Option<Arc<Origin>>,
}

fn unreadable(error: serde_json::Error) -> String {
    format!("The design cannot be read: {error}.")
}

impl Document {
    fn file(&self) -> DesignFile<'_> {
        DesignFile { scalewright: VERSION, design: &self.design, origin: &self.origin }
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
        let keeping = rest.origin.as_mut().filter(|origin| origin.kept.is_some());
        let files = keeping
            .and_then(|origin| Arc::make_mut(origin).kept.as_mut())
            .map(|kept| kept.files.values_mut());
        let texts = files.into_iter().flatten().map(|file| std::mem::take(&mut file.text)).collect();
        Parts { json: json!(rest.file()).to_string(), recording, texts }
    }

    /// Uses the recording and the origin of `other` where they are equal, so that memory holds each once.
    pub fn sharing_with(mut self, other: &Self) -> Self {
        if self.design.load.recording == other.design.load.recording {
            self.design.load.recording.clone_from(&other.design.load.recording);
        }
        if self.origin == other.origin {
            self.origin.clone_from(&other.origin);
        }
        self
    }

    pub fn from_json(text: &str) -> Result<Self, String> {
        // A recording is read on its own, since a tree of its numbers would take many times their room.
        type Members<'a> = BTreeMap<String, &'a RawValue>;
        let mut file: Members = serde_json::from_str(text).unwrap_or_default();
        let mut load: Members =
            file.get("load").and_then(|load| serde_json::from_str(load.get()).ok()).unwrap_or_default();
        let Some(recording) = load.remove("recording") else {
            return Self::from_parts(Parts { json: text.to_owned(), recording: None, texts: Vec::new() });
        };
        let load = serde_json::value::to_raw_value(&load).map_err(unreadable)?;
        file.insert("load".to_owned(), &load);
        let json = serde_json::to_string(&file).map_err(unreadable)?;
        let read = serde_json::from_str(recording.get()).map_err(unreadable);
        // What is wrong with the rest, such as a newer version, is said first.
        let document =
            Self::from_parts(Parts { json, recording: read.clone().unwrap_or(None), texts: Vec::new() })?;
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
        if let Some(mut baseline) = value.get_mut("baseline").map(Value::take).filter(Value::is_object) {
            baseline["name"] = "Baseline".into();
            value["alternatives"] = json!([baseline]);
        }
        let longest = longest_list(&value["policy"])
            .max(longest_list(&value["history"]["policy"]))
            .max(longest_list(&value["alternatives"]))
            .max(longest_list(&value["origin"]["policy"]))
            .max(longest_list(&value["expectations"]));
        if longest_list(&value["scenarios"]) > limits::SCENARIOS {
            return Err(format!("The design has more than {} scenarios.", limits::SCENARIOS));
        }
        if longest > limits::ITEMS {
            return Err(format!("The design has a list of more than {} entries.", limits::ITEMS));
        }
        let origin = origin_in(&mut value, version, parts.texts).map_err(unreadable)?;
        let mut design: Design = serde_json::from_value(value).map_err(|error| {
            // The date library's errors all speak of "input", and do not say that they are about a date.
            let about_a_date = error.to_string().contains("input");
            unreadable(error)
                + if about_a_date { " Its dates must look like 2027-01-04T00:00:00." } else { "" }
        })?;
        design.load.recording = parts.recording.or(design.load.recording);
        require_distinct_ids(&design.policy)?;
        if design.alternatives.len() > limits::ALTERNATIVES {
            return Err(format!("The design has more than {} alternatives.", limits::ALTERNATIVES));
        }
        for other in &design.alternatives {
            require_distinct_ids(&other.policy)?;
            if !other.policy.is_of_same_cloud(&design.policy) {
                return Err("The design is damaged: an alternative is for the other cloud.".to_owned());
            }
        }
        if let Some(history) = &design.history {
            require_distinct_ids(&history.policy)?;
            if !history.actions.is_sorted_by_key(|action| action.at) {
                return Err("The design is damaged: its run history is out of order.".to_owned());
            }
        }
        design.policy.forget_the_gone();
        if let Some(policy) = origin.as_ref().and_then(|origin| origin.policy.as_ref()) {
            require_distinct_ids(policy)?;
        }
        if version == 1 {
            design.migrate_from_1();
        }
        if version < 3 {
            design.migrate_from_2();
        }
        design.settle();
        Ok(Self { design, origin: origin.map(Arc::new) })
    }
}

fn origin_in(
    value: &mut Value,
    version: u64,
    texts: Vec<Arc<str>>,
) -> Result<Option<Origin>, serde_json::Error> {
    if let Some(mut source) = serde_json::from_value::<Option<OldSource>>(value["source"].take())? {
        source.text = texts.into_iter().next().unwrap_or(source.text);
        return Ok(Some(source.into_origin(version, value["name"].as_str().unwrap_or_default())));
    }
    if let Some(configuration) =
        serde_json::from_value::<Option<OldConfiguration>>(value["configuration"].take())?
    {
        return Ok(Some(configuration.into_origin()));
    }
    let mut origin: Option<Origin> = serde_json::from_value(value["origin"].take())?;
    let files = origin.as_mut().and_then(|origin| origin.kept.as_mut()).map(|kept| kept.files.values_mut());
    files.into_iter().flatten().zip(texts).for_each(|(file, text)| file.text = text);
    Ok(origin)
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
