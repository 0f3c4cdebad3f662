//! Azure Resource Manager JSON: templates, bare resources and API replies, in and out.

mod declared;
mod evaluate;
pub mod expression;
mod find;
pub(super) mod functions;
mod number_format;
mod parameters;
mod patch;
mod read;
mod rivals;
mod search;
mod template;
mod write;

use std::sync::Arc;

pub use declared::{left_out, read_declared, tree};
pub(super) use parameters::breach;
pub use parameters::is_parameters_file;
pub use patch::require_no_copied_stand_in;
use serde::{Deserialize, Serialize};
pub use template::{
    API_VERSION, NAMESPACE_API_VERSION, bare_resource, local_resource, queue_properties, resources, template,
};

use crate::azure::Setting;
use crate::source::json::{self, Location, Origins};
use crate::source::{File, Saved};

pub const NOT_DEPLOYED: &str =
    "With these parameters the setting's condition is false, so it is not deployed.";

/// The file indexes in a [`Location`].
const POLICY_FILE: usize = 0;
const PARAMETERS_FILE: usize = 1;

/// A file that was opened, kept so that it can be given back with only the edits changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub text: Arc<str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub saved: Option<Saved>,
    /// A parameters file, with any values that were typed in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parameters: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parameters_saved: Option<Saved>,
    /// The parameters whose values were typed. They outlast a change of parameters file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub typed: Vec<String>,
    /// Which of the file's settings, from 0.
    pub setting: usize,
}

/// One setting as its file gives it.
pub struct Reading {
    pub setting: Setting,
    pub origins: Origins,
    pub in_template: bool,
}

impl Source {
    pub fn new(File { text, saved }: File) -> Self {
        Self { text, saved, parameters: None, parameters_saved: None, typed: Vec::new(), setting: 0 }
    }

    /// Every setting in the file, in order.
    pub fn read_all(&self) -> Result<Vec<Reading>, String> {
        let breaches = self.breaches()?;
        Ok(self.find()?.settings.iter().map(|candidate| read::setting(candidate).with(&breaches)).collect())
    }

    pub fn read(&self) -> Result<Reading, String> {
        let found = self.find()?;
        let candidate = found.settings.get(self.setting).ok_or("The setting is not in its file.")?;
        Ok(read::setting(candidate).with(&self.breaches()?))
    }

    fn find(&self) -> Result<find::Found, String> {
        find::settings(&json::parse(&self.text, POLICY_FILE)?, self.given()?)
    }

    /// The line of the policy file at which something stands, if it is in that file.
    pub fn line_of(&self, location: &Location) -> Option<usize> {
        (location.file == POLICY_FILE).then(|| json::line_and_column(&self.text, location.range.start).0)
    }
}

#[cfg(test)]
mod tests;
