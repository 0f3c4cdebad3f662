//! Where a policy was read from. It holds none of the files' text, unless the user has asked to keep that.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Policy;
use crate::azure::symbolic;
use crate::finding::{Id, Place};
use crate::source::{Environment, File};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// What was typed for a secret is left out.
    pub environment: Environment,
    /// Of the setting or the group.
    pub address: String,
    /// The files that the policy reads.
    pub paths: Vec<String>,
    /// As it was read. Formats 1 and 2 did not store that, and it is read from their kept files.
    pub policy: Option<Policy>,
    /// Where each field came from, as in `var.cpu_high, prod.tfvars:12`.
    pub fields: Vec<(Place, String)>,
    /// The address of each of a group's rules and tasks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<(Id, String)>,
    /// Whether these values switch it off, and it was read all the same.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_switched_off: bool,
    /// Whether its JSON is a reply or a part of one, which cannot be deployed as it is.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_fragment: bool,
    /// Whether it came as text, and so has no file that a patch could name.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_pasted: bool,
    /// In the page, the designs that came from the same files have one name here.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub project: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kept: Option<Kept>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Kept {
    pub files: BTreeMap<String, File>,
    /// Other environments, whose own files are not kept, each with the paths of these files that it reads too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sharers: Vec<(String, Vec<String>)>,
}

impl Origin {
    /// Tells one policy of a project from the others.
    pub fn key(&self) -> String {
        format!("{}\n{}", self.environment.label(), self.address)
    }

    /// The parameter that names the scaled resource, with the name that the user has typed over it.
    pub fn renamed_by_parameter(&self, policy: &Policy) -> Option<(String, String)> {
        let (read, own) = (self.policy.as_ref()?.azure()?.target.name(), policy.azure()?.target.name());
        let was_typed =
            self.environment.typed.iter().find(|(_, text)| text == read).map(|(name, _)| name.as_str());
        let parameter = match symbolic::parts(read)[..] {
            [symbolic::Part::Expression(expression)] => symbolic::parameter_in(expression),
            _ => was_typed,
        };
        let is_input =
            |name: &&str| name.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter));
        let parameter = parameter.filter(is_input).filter(|_| own != read && !symbolic::is_symbolic(own))?;
        Some((parameter.to_owned(), own.to_owned()))
    }

    pub fn of_field(&self, is_wanted: impl Fn(&Place) -> bool, policy: &Policy) -> Option<&str> {
        let (place, origin) = self.fields.iter().find(|(place, _)| is_wanted(place))?;
        // A step or a condition of Alibaba's is known by its position, which means another once they are rearranged.
        let parts =
            self.fields.iter().filter(|(other, _)| other.item == place.item).map(|(other, _)| other.part);
        let last = parts.max().unwrap_or(0);
        let has_same_parts =
            policy.has((place.item, last)) && !policy.has((place.item, last.saturating_add(1)));
        (place.part == 0 || policy.azure().is_some() || has_same_parts).then_some(origin)
    }
}
