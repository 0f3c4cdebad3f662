//! One of the policies in the input, with where each of its fields stands.

use std::collections::{BTreeMap, HashMap};

use super::{Design, Dismissal, Document, Policy};
use crate::azure::formats::arm::NOT_DEPLOYED;
use crate::finding::unresolved::{Cause, Unresolved};
use crate::finding::{Place, Severity};
use crate::source::files::Files;
use crate::source::json::{Location, Node, Origins};
use crate::time::Minute;
use crate::words;

#[derive(Clone, Debug, PartialEq)]
pub struct Opened {
    pub document: Document,
    /// The name of the setting or group.
    pub name: String,
    /// Its name in Terraform or Bicep. Empty for JSON.
    pub address: String,
    /// The file that declares it, and what deploys it with which values. Empty for a file that was opened alone.
    pub path: String,
    pub environment: String,
    /// Whether the load came with it, and is not a sample made up for it.
    pub has_own_load: bool,
    /// What the user should know about the input.
    pub remarks: Vec<String>,
    positions: HashMap<Place, Position>,
    /// The codes that comments allow, each with a place that it covers.
    allowed: Vec<(String, Place)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Position {
    /// Empty in a file that was opened alone.
    pub path: String,
    pub line: usize,
    /// The start of that line.
    pub text: String,
}

/// The place itself, and then what contains it.
fn outwards(place: &Place) -> [Place; 4] {
    [place.clone(), Place::whole(place.ids()), Place::whole((place.item, 0)), Place::default()]
}

impl Opened {
    pub(super) fn new(name: String, policy: Policy, now: Minute) -> Self {
        Self { has_own_load: false, ..Self::whole(Design::new(&name, policy, now).into(), Vec::new()) }
    }

    /// A design file or a link.
    pub(super) fn whole(document: Document, remarks: Vec<String>) -> Self {
        Self {
            name: document.design.name.clone(),
            document,
            address: String::new(),
            path: String::new(),
            environment: String::new(),
            has_own_load: true,
            remarks,
            positions: HashMap::new(),
            allowed: Vec::new(),
        }
    }

    /// `locate` says which of a value's places in the text is shown. One in a file that `files` lacks is not.
    pub(super) fn placed(
        mut self,
        origins: &Origins,
        files: &Files,
        locate: fn(&Node) -> Option<&Location>,
    ) -> Self {
        for (place, node) in origins {
            let is_known = |at: &&Location| files.has(at.file);
            if let Some(at) = locate(node).filter(is_known) {
                let loaded = files.get(at.file);
                let position = Position {
                    path: loaded.path.clone(),
                    line: loaded.line_at(at.range.start),
                    text: loaded.line_around(at.range.start).to_owned(),
                };
                self.positions.insert(place.clone(), position);
            }
            for at in [node.written(), node.decided()].into_iter().flatten().filter(is_known) {
                let loaded = files.get(at.file);
                let covering =
                    loaded.allowances().iter().filter(|allowance| allowance.block.contains(&at.range.start));
                self.allowed.extend(covering.map(|allowance| (allowance.code.clone(), place.clone())));
            }
        }
        self
    }

    /// Of a field, or else of what contains the field.
    pub fn position_of(&self, place: &Place) -> Option<&Position> {
        outwards(place).iter().find_map(|place| self.positions.get(place))
    }

    /// Whether a comment in the source dismisses this finding.
    pub fn allows(&self, code: &str, place: &Place) -> bool {
        self.allowed.iter().any(|(allowed, covered)| allowed == code && outwards(place).contains(covered))
    }

    /// The codes that comments allow somewhere in it, each with how many fields that covers.
    pub fn allowances(&self) -> BTreeMap<&str, usize> {
        let mut counts = BTreeMap::new();
        self.allowed.iter().for_each(|(code, _)| *counts.entry(code.as_str()).or_default() += 1);
        counts
    }

    /// Its document, in which the findings that comments allow are dismissed.
    pub fn into_document(mut self, now: Minute) -> Document {
        if !self.allowed.is_empty() {
            let design = &self.document.design;
            let findings = design.policy().check(&design.context(now)).into_iter();
            let allowed = findings.filter(|finding| {
                finding.severity != Severity::Error && self.allows(finding.code, &finding.place)
            });
            let dismissals: Vec<Dismissal> = allowed
                .map(|finding| Dismissal { code: finding.code.to_owned(), place: finding.place })
                .collect();
            self.document.design.dismissed.extend(dismissals);
        }
        self.document
    }

    /// Whether the values of its environment keep it from being deployed.
    pub fn is_switched_off(&self) -> bool {
        let says_so =
            |entry: &Unresolved| matches!(&entry.cause, Cause::Part { what } if what == NOT_DEPLOYED);
        let configuration = self.document.configuration.as_ref();
        configuration.is_some_and(|configuration| configuration.is_switched_off)
            || self.document.design.policy().unresolved().iter().any(says_so)
    }

    /// Its name and its range of sizes, to choose it by.
    pub fn title(&self) -> String {
        let policy = self.document.design.policy();
        let (lowest, highest) = policy.extent();
        match policy.unresolved().iter().any(|entry| entry.blocks()) {
            _ if self.is_switched_off() => format!("{} (not deployed)", self.name),
            true => format!("{} (needs values)", self.name),
            false => format!("{} ({lowest} to {})", self.name, words::count(highest, policy.unit())),
        }
    }

    /// Where it is declared and how it is deployed.
    pub fn whereabouts(&self) -> String {
        let declared = [self.address.as_str(), &self.path]
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(" in ");
        if self.environment == self.path || self.environment.is_empty() {
            declared
        } else {
            format!("{declared}, from {}", self.environment)
        }
    }
}
