//! The Terraform or Bicep that a policy was read from, kept so that edits can be given back as a patch.

mod environments;
mod opening;
mod patch;
mod reading;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use environments::{environments, template_of, unused_values_files};
pub use opening::{from_shown_json, opened};
pub use reading::{Reading, names_a_policy};
use serde::{Deserialize, Serialize};

use super::Policy;
use crate::finding::Place;
use crate::source::files::{self, Files};
use crate::source::{Encoding, Environment, File, Saved};
use crate::words;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Configuration {
    pub environment: Environment,
    /// Of the setting or the group.
    pub address: String,
    /// Whether these values switch the setting off, and it was read all the same.
    #[serde(default)]
    pub is_switched_off: bool,
    /// Only those that the policy reads, by path.
    files: BTreeMap<String, Kept>,
    #[serde(default)]
    sharers: Vec<KeptSharer>,
    /// Whether values were given since the sharers were found, so that there may be more.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_new_values: bool,
    #[serde(default)]
    origins: Vec<(Place, String)>,
    /// What reading had to say of the files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Kept {
    text: Arc<str>,
    encoding: Encoding,
    /// Where it really is, if it was reached through a symbolic link.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    real_path: Option<String>,
}

/// Another environment or resource that reads some of the same text. Its own files are not kept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct KeptSharer {
    name: String,
    is_environment: bool,
    /// Each is a mark with its file's path.
    marks: Vec<(String, usize, String)>,
}

impl Kept {
    fn of(path: &str, file: &File) -> Self {
        let encoding = file.saved.as_ref().map_or(Encoding::Utf8, |saved| saved.encoding);
        let real_path = file.saved.as_ref().map(Saved::path).filter(|real| real != path);
        Self { text: file.text.clone(), encoding, real_path }
    }

    fn at(&self, path: &str) -> File {
        let path = self.real_path.as_deref().unwrap_or(path);
        let (name, folder) = (files::name_of(path).to_owned(), files::folder_of(path).to_owned());
        File { text: self.text.clone(), saved: Some(Saved { name, encoding: self.encoding, folder }) }
    }
}

impl Configuration {
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.keys()
    }

    /// Where the field was read from, as in `var.cpu_high, prod.tfvars:12`.
    pub fn origin(&self, is_wanted: impl Fn(&Place) -> bool, policy: &Policy) -> Option<&str> {
        let (place, origin) = self.origins.iter().find(|(place, _)| is_wanted(place))?;
        // A step or a condition of Alibaba's is known by its position, which means another once they are rearranged.
        let parts =
            self.origins.iter().filter(|(other, _)| other.item == place.item).map(|(other, _)| other.part);
        let last = parts.max().unwrap_or(0);
        let has_same_parts =
            policy.has((place.item, last)) && !policy.has((place.item, last.saturating_add(1)));
        (place.part == 0 || policy.azure().is_some() || has_same_parts).then_some(origin)
    }

    /// What someone should know before they pass the design file on.
    pub fn disclosure(&self) -> String {
        format!(
            "The design file holds the whole text of {}. Look them over for secrets before you pass it on.",
            words::all(self.paths())
        )
    }

    /// Their ids are in the order of their paths.
    fn opened_files(&self) -> Result<Files, String> {
        let store: BTreeMap<String, File> =
            self.files.iter().map(|(path, kept)| (path.clone(), kept.at(path))).collect();
        let files = Files::new(store);
        self.paths().try_for_each(|path| files.open(path).map(drop))?;
        Ok(files)
    }

    fn read(&self, files: &Files) -> Result<(Reading, usize), String> {
        let reading = Reading::exactly(files, &self.environment, self.is_switched_off)?;
        let addresses = || reading.declarations.iter().map(|declaration| &declaration.address);
        // A value that was given since may have told which instances there are.
        let is_like = |address: &String| without_indexes(address) == without_indexes(&self.address);
        let index = addresses().position(|address| *address == self.address);
        let only_alike =
            addresses().position(is_like).filter(|_| addresses().filter(|other| is_like(other)).count() == 1);
        match index.or(only_alike) {
            Some(index) => Ok((reading, index)),
            None => Err(format!(
                "With these values there is no {}. Open the files with them, to choose among what there is.",
                self.address
            )),
        }
    }
}

fn without_indexes(address: &str) -> String {
    let after_index = |part: &'_ str| part.split_once(']').map_or(part, |(_, rest)| rest).to_owned();
    address.split('[').map(after_index).collect()
}

#[cfg(test)]
mod tests;
