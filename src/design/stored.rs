//! Design files and links. Whatever was written by a release must open in every later one.

use std::collections::HashSet;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use serde_json::{Value, json};

use super::{Design, Document, Policy};
use crate::limits;

pub const VERSION: u64 = 1;
/// Longer links are cut by chat and e-mail programs.
pub const LONGEST_SAFE_LINK: usize = 8000;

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
            crate::json::pretty(&self.file())
        }
    }

    pub fn from_json(text: &str) -> Result<Self, String> {
        let unreadable = |error: serde_json::Error| format!("The design cannot be read: {error}.");
        let mut value: Value = serde_json::from_str(text).map_err(unreadable)?;
        match value.get("scalewright").and_then(Value::as_u64) {
            Some(VERSION) => {}
            Some(newer) if newer > VERSION => return Err(newer_version(newer)),
            _ => return Err("This is not a Scalewright design.".to_owned()),
        }
        tame(&mut value);
        if longest_list(&value["policy"]).max(longest_list(&value["expectations"])) > limits::ITEMS {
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
        design.settle();
        Ok(Self { design, source })
    }
}

fn newer_version(version: u64) -> String {
    format!("This design is in format {version}, from a newer Scalewright. This one reads format {VERSION}.")
}

/// Holds numbers to a size that sums cannot overflow. Checks then report them as out of range.
fn tame(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(tame),
        Value::Object(members) => members.values_mut().for_each(tame),
        _ => {
            if let Some(number) = value.as_f64().filter(|number| number.abs() > limits::NUMBER) {
                *value = crate::json::number(limits::NUMBER.copysign(number));
            }
        }
    }
}

fn longest_list(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(longest_list).fold(items.len(), usize::max),
        Value::Object(members) => members.values().map(longest_list).max().unwrap_or(0),
        _ => 0,
    }
}

fn require_distinct_ids(policy: &Policy) -> Result<(), String> {
    let ids: Vec<(u32, Option<u32>)> = match policy {
        Policy::Azure(setting) => setting
            .profiles
            .iter()
            .flat_map(|it| it.rules.iter().map(|rule| (it.id, Some(rule.id))).chain([(it.id, None)]))
            .collect(),
        Policy::Alibaba(group) => group.ids().map(|id| (id, None)).collect(),
    };
    let proper = |id: u32| (1..1_000_000).contains(&id);
    let distinct = ids.iter().collect::<HashSet<_>>().len() == ids.len()
        && ids.iter().all(|(item, part)| proper(*item) && part.is_none_or(proper));
    distinct.then_some(()).ok_or_else(|| {
        "The design is damaged: its ids are not distinct numbers from 1 to 999,999.".to_owned()
    })
}

impl Design {
    pub fn has_secrets(&self) -> bool {
        self.policy.azure().is_some_and(|setting| !setting.webhooks.is_empty())
    }

    /// The part of a link from its `#`.
    pub fn fragment(&self, with_secrets: bool) -> String {
        let mut design = self.clone();
        design
            .policy
            .azure_mut()
            .filter(|_| !with_secrets)
            .into_iter()
            .for_each(|setting| setting.webhooks.clear());
        let packed = miniz_oxide::deflate::compress_to_vec(Document::from(design).to_json().as_bytes(), 9);
        format!("#v{VERSION}.{}", BASE64_URL_SAFE_NO_PAD.encode(packed))
    }

    /// `None` if `text` is not a link or the fragment of one.
    pub fn from_link(text: &str) -> Option<Result<Self, String>> {
        let text = Some(text.trim()).filter(|text| {
            !text.starts_with(['{', '[']) && !text.starts_with("//") && !text.starts_with("/*")
        })?;
        let (version, data) = text.rsplit('#').next()?.strip_prefix('v')?.split_once('.')?;
        let version = version.parse().ok()?;
        Some(if version == VERSION { unpack(data) } else { Err(newer_version(version)) })
    }
}

fn unpack(data: &str) -> Result<Design, String> {
    let damaged =
        || "The link is damaged or was cut short. Ask for it again, or for the design file.".to_owned();
    let packed = BASE64_URL_SAFE_NO_PAD
        .decode(data.replace(|c: char| c.is_whitespace() || c == '=', ""))
        .map_err(|_| damaged())?;
    let json =
        decompress_to_vec_with_limit(&packed, limits::POLICY_BYTES).map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => {
                limits::within(usize::MAX, limits::POLICY_BYTES, "design in the link")
                    .err()
                    .unwrap_or_default()
            }
            _ => damaged(),
        })?;
    Ok(Document::from_json(&limits::decode(&json))?.design)
}
