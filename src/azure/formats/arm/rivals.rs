//! Finds the settings of one file that scale the same resource.

use super::find::{Resource, name_text};
use crate::azure::symbolic::{self, GROUP};
use crate::azure::target::segments;
use crate::source::json::Node;

/// A setting, and the resource that it scales.
#[derive(PartialEq)]
pub struct Claim {
    pub name: String,
    target: String,
}

impl Claim {
    /// `scope` tells apart the resource groups that nested deployments go to.
    pub fn new(name: Option<Node>, target: Option<Node>, scope: &str) -> Option<Self> {
        let target = name_text(&target?).filter(|id| !id.is_empty())?;
        let scope = if target.contains(GROUP) { scope } else { "" };
        let target = format!("{scope}{}", segments(&target).join("/")).to_lowercase();
        Some(Self { name: symbolic::readable(&name_text(&name?)?), target })
    }

    /// Settings under conditions that are not worked out may exclude each other, and so claim nothing.
    pub fn of(setting: &Resource) -> Option<Self> {
        let target = setting.get(&["properties", "targetResourceUri"]);
        Self::new(setting.get(&["name"]), target, &setting.placement.scope)
            .filter(|_| setting.placement.is_certain)
    }

    /// One of the same name only replaces this setting.
    pub fn rival_among<'a>(&self, all: impl IntoIterator<Item = &'a Self>) -> Option<String> {
        let is_rival =
            |other: &&Self| other.target == self.target && !other.name.eq_ignore_ascii_case(&self.name);
        all.into_iter().find(is_rival).map(|other| other.name.clone())
    }
}
