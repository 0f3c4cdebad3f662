//! Tells the vendors' replies from code and from other files, by what they hold and never by their names.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::{Entry, Input, Shelf, Unread};
use crate::project::dropped::{self, Dropped};
use crate::project::{self};
use crate::source::files::{self, is_passed_over};
use crate::source::{File, decode};
use crate::{alibaba, assess, azure, limits};

/// How much of a file tells what it is.
const HEAD_BYTES: u64 = 16 * 1024;
/// Templates, plans and designs can quote what a reply holds.
const KEYS_OF_CODE: [&str; 5] =
    ["$schema", "contentVersion", "format_version", "terraform_version", "scalewright"];
const FOREIGN: &str =
    "This is neither code nor a reply of Azure or Alibaba Cloud that says which resource it is of.";

/// The small replies are read whole. Of metrics and logs, only whom they are about.
#[derive(Default)]
pub struct Sorted {
    pub(super) azure: Vec<(String, Vec<Value>)>,
    pub(super) alibaba: Vec<(String, Vec<Value>)>,
    pub(super) metrics: Vec<Evidence>,
    pub(super) logs: Vec<Evidence>,
    pub(super) refusals: Vec<Refusal>,
    pub(super) unread: Vec<Unread>,
    /// All that is no reply, with its root and its path from there.
    others: Vec<(Entry, Input)>,
    /// The inputs that are replies, or archives of them.
    pub replies: BTreeSet<usize>,
}

pub(super) struct Evidence {
    pub entry: Entry,
    /// In lower case.
    pub ids: BTreeSet<String>,
}

/// What a collector leaves in place of a reply that it did not get.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Refusal {
    pub not_collected: String,
    pub part: String,
    pub why: String,
}

/// The line with which a collector starts metrics and logs, so that they need not be read to be placed.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Heading {
    of: String,
}

enum Kind {
    Refusal,
    Metrics,
    Log,
    Azure,
    Alibaba,
}

fn has_key(head: &str, key: &str) -> bool {
    let quoted = format!("\"{key}\"");
    head.match_indices(&quoted).any(|(at, _)| head[at + quoted.len()..].trim_start().starts_with(':'))
}

fn kind_of(head: &str) -> Option<Kind> {
    let has = |keys: &[&str]| keys.iter().any(|key| has_key(head, key));
    if has(&KEYS_OF_CODE) || !head.trim_start().starts_with(['{', '[']) {
        None
    } else if has(&["NotCollected"]) {
        Some(Kind::Refusal)
    } else if has(&["timeseries", "Timeseries", "Datapoints"]) {
        Some(Kind::Metrics)
    } else if assess::history::read::looks_like_history(head) || has(&["Of"]) {
        Some(Kind::Log)
    } else if has(&alibaba::formats::replies::KEYS) {
        Some(Kind::Alibaba)
    } else if has(&["id", "Id"]) && head.contains("\"/subscriptions/") {
        Some(Kind::Azure)
    } else {
        None
    }
}

/// Splits off the heading, if there is one.
pub(super) fn headed(text: &str) -> (Option<String>, &str) {
    let heading = text
        .split_once('\n')
        .and_then(|(first, rest)| Some((serde_json::from_str::<Heading>(first).ok()?, rest)));
    heading.map_or((None, text), |(heading, rest)| (Some(heading.of.to_lowercase()), rest))
}

fn documents(text: &str) -> Result<Vec<Value>, String> {
    let all: Result<Vec<Value>, _> = serde_json::Deserializer::from_str(text).into_iter().collect();
    all.map_err(|error| format!("Its JSON cannot be read: {error}."))
}

impl Sorted {
    /// The error is about an archive that was given by itself, and cannot be used at all.
    pub fn of(inputs: &[Input], shelf: &mut Shelf) -> Result<Self, String> {
        let mut sorted = Self::default();
        let mut folders_of_replies = BTreeSet::new();
        for (index, input) in inputs.iter().enumerate() {
            let entry = Entry { input: index, member: None, name: input.path.clone() };
            let is_reply = if input.path.to_lowercase().ends_with(".zip") {
                match sorted.add_archive(&entry, input, shelf) {
                    Err(cause) if input.root.is_empty() => return Err(format!("{}: {cause}", input.path)),
                    Err(cause) => {
                        sorted.unread.push(Unread::new(&entry.name, cause));
                        false
                    }
                    Ok(is_used) => is_used,
                }
            } else {
                sorted.add(entry, input.clone(), shelf)
            };
            if is_reply {
                sorted.replies.insert(index);
                folders_of_replies.insert((&input.root, files::folder_of(&input.path)));
            }
        }
        // A repository is full of other files. Those beside replies were probably meant as replies.
        for (entry, place) in std::mem::take(&mut sorted.others) {
            let is_suspect = place.root.is_empty()
                || folders_of_replies.contains(&(&place.root, files::folder_of(&place.path)));
            match is_suspect.then(|| why_foreign(&entry, &place.path, shelf)).flatten() {
                Some(cause) => {
                    sorted.unread.push(Unread::new(&entry.name, cause));
                    sorted.replies.insert(entry.input);
                }
                None => sorted.others.push((entry, place)),
            }
        }
        Ok(sorted)
    }

    /// Says whether it is used. One that lies in a repository and holds no reply is a package of some kind.
    fn add_archive(&mut self, archive: &Entry, input: &Input, shelf: &mut Shelf) -> Result<bool, String> {
        let (before, mut has_replies) = (self.others.len(), false);
        for (entry, path) in shelf.members(archive).map_err(|cause| cause.to_string())? {
            has_replies |= self.add(entry, Input { path, root: archive.name.clone() }, shelf);
        }
        if has_replies {
            // So that what is foreign in it is named, wherever in it that lies.
            self.others[before..].iter_mut().for_each(|(_, place)| place.root.clear());
        } else if !input.root.is_empty() {
            self.others.truncate(before);
        }
        Ok(has_replies || input.root.is_empty())
    }

    /// Says whether it is a reply.
    fn add(&mut self, entry: Entry, place: Input, shelf: &mut Shelf) -> bool {
        let is_code = dropped::is_code_or_values(&place.path) || place.path.split('/').any(is_passed_over);
        let read = if is_code { Ok(false) } else { self.add_reply(&entry, shelf) };
        match read {
            Ok(true) => {}
            Ok(false) => self.others.push((entry, place)),
            Err(ref cause) => self.unread.push(Unread::new(&entry.name, cause)),
        }
        read != Ok(false)
    }

    fn add_reply(&mut self, entry: &Entry, shelf: &mut Shelf) -> Result<bool, String> {
        let head = shelf.head(entry, HEAD_BYTES).map_err(|cause| cause.to_string())?;
        let head = decode(&head).0;
        let Some(kind) = kind_of(&head) else { return Ok(false) };
        let mut text = || {
            shelf.whole(entry).map(|bytes| decode(&bytes).0.into_owned()).map_err(|cause| cause.to_string())
        };
        match kind {
            Kind::Refusal => {
                self.refusals.push(
                    serde_json::from_str(&text()?)
                        .map_err(|error| format!("Its JSON cannot be read: {error}."))?,
                );
            }
            Kind::Metrics | Kind::Log => {
                let ids = match headed(&head).0 {
                    Some(id) => BTreeSet::from([id]),
                    None => {
                        let text = text()?;
                        azure::formats::replies::ids_in(&text)
                            .chain(alibaba::formats::replies::ids_in(&text))
                            .collect()
                    }
                };
                let list = if matches!(kind, Kind::Metrics) { &mut self.metrics } else { &mut self.logs };
                list.push(Evidence { entry: entry.clone(), ids });
            }
            Kind::Azure => {
                let resources = azure::formats::replies::resources(documents(&text()?)?);
                if resources.is_empty() {
                    return Ok(false);
                }
                self.azure.push((entry.name.clone(), resources));
            }
            Kind::Alibaba => self.alibaba.push((entry.name.clone(), documents(&text()?)?)),
        }
        Ok(true)
    }

    /// The code among the inputs that `is_wanted` takes, with one set of files for each folder or archive.
    pub fn code(&mut self, shelf: &mut Shelf, is_wanted: impl Fn(&Entry) -> bool) -> Vec<Dropped> {
        let (mut sets, mut bytes) = (BTreeMap::<&str, Dropped>::new(), 0);
        for (entry, place) in
            self.others.iter().filter(|(entry, place)| is_wanted(entry) && project::is_searched(&place.path))
        {
            // One byte past the limit is enough for the project to name the file as too large.
            match shelf.head(entry, limits::POLICY_BYTES as u64 + 1) {
                Ok(content) => {
                    bytes += content.len();
                    let path = files::join("", &place.path);
                    sets.entry(&place.root).or_default().insert(path.clone(), File::read(&path, &content));
                }
                Err(cause) => self.unread.push(Unread::new(&entry.name, cause)),
            }
            if let Err(cause) = limits::within(bytes, limits::METRICS_BYTES, "code") {
                self.unread.push(Unread::new(&entry.name, format!("{cause} The rest of it was not read.")));
                break;
            }
        }
        sets.into_values().collect()
    }
}

/// `None` for code, and for a reply that lists nothing.
fn why_foreign(entry: &Entry, path: &str, shelf: &mut Shelf) -> Option<String> {
    if project::is_searched(path) && !path.to_lowercase().ends_with(".json")
        || dropped::is_code_or_values(path)
    {
        return None;
    }
    let bytes = shelf.head(entry, limits::POLICY_BYTES as u64).unwrap_or_default();
    let text = decode(&bytes).0;
    if KEYS_OF_CODE.iter().any(|key| has_key(&text, key)) || alibaba::formats::is_named_in(&text) {
        return None;
    }
    let lists_nothing =
        |reply: &Value| reply.get("value").unwrap_or(reply).as_array().is_some_and(Vec::is_empty);
    match documents(&text) {
        Ok(replies) if !replies.is_empty() && replies.iter().all(lists_nothing) => None,
        Err(cause) if text.trim_start().starts_with(['{', '[']) => Some(cause),
        _ if bytes.starts_with(&[0x1f, 0x8b]) => {
            Some("Only zip archives are read. Unpack this one first.".to_owned())
        }
        _ => Some(FOREIGN.to_owned()),
    }
}
