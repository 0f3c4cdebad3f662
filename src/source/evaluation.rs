//! What comes of working out an environment, in any language.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::json::{Location, Node};
use crate::finding::unresolved::Cause;
use crate::message::{Fault, Gap, Remark};

/// How an environment is to be worked out. The default takes it as it would be deployed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scrutiny {
    /// What has a false condition or no instance is read as if it were deployed.
    pub is_switched_on: bool,
    /// Every input is unknown, defaults included, so that the result shows all that any caller could get.
    pub is_for_any_caller: bool,
    /// All else that is deployed is worked out too, to tell what an edit would reach.
    pub has_others: bool,
}

#[derive(Default)]
pub struct Evaluation {
    /// Those that make up policies.
    pub resources: Vec<Declared>,
    /// Those that they may scale, with only the arguments that tell their tier and size.
    pub targets: Vec<Declared>,
    /// All else that is deployed beside them, by address.
    pub others: Vec<(String, Node)>,
    /// What is deployed from code that cannot be read.
    pub calls: Vec<Call>,
    /// The ids of the files that the policies need.
    pub files: BTreeSet<usize>,
    /// Every one that the entry declares.
    pub inputs: Vec<Input>,
    /// The given values that their declarations forbid, by name, whether or not a policy needs them.
    pub breaches: Vec<(String, Cause)>,
    /// Each secret that was met, with the symbol that stands for it.
    pub secrets: Vec<(String, String)>,
    /// The name of each secret and each lookup, with a digest of what decides it. They are compared, and never shown.
    pub behind: Vec<(String, u32)>,
    pub remarks: Vec<Remark>,
    /// What would be deployed with other values.
    pub absences: Vec<Remark>,
    /// Each file or declaration that may hold a policy and cannot be parsed.
    pub faults: Vec<Fault>,
    /// What someone who changes the files should know.
    pub cautions: Vec<Remark>,
    pub region: Option<String>,
}

impl Evaluation {
    /// The digests of the secrets, lookups and unread modules that some texts speak of.
    pub fn behind_all<'a>(&self, texts: impl Iterator<Item = &'a String> + Clone) -> BTreeMap<String, u32> {
        let is_of_name = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
        let is_named = |name: &str| {
            let is_whole = |text: &str, at: usize| {
                !text[..at].ends_with(is_of_name) && !text[at + name.len()..].starts_with(is_of_name)
            };
            texts.clone().any(|text| text.match_indices(name).any(|(at, _)| is_whole(text, at)))
        };
        let lookups = self.behind.iter().filter(|(name, _)| is_named(name)).cloned();
        let calls = self.calls.iter().filter(|call| is_named(&call.address));
        lookups.chain(calls.map(|call| (call.address.clone(), digest_of(&call.arguments)))).collect()
    }
}

pub(super) fn digest_of(value: &Node) -> u32 {
    crate::checksum::of(super::rewrite::plain(value).to_string().as_bytes())
}

/// One instance of a resource.
#[derive(Clone)]
pub struct Declared {
    /// As in `module.web.azurerm_service_plan.this[0]`.
    pub address: String,
    pub kind: String,
    /// Its arguments. Blocks of one kind make a list.
    pub node: Node,
    /// The unknown value on which it depends whether it is deployed, and how often.
    pub doubt: Option<Node>,
    /// Tells apart the places that parts of one deployment go to.
    pub destination: String,
    /// Only Terraform's code has one.
    pub lifecycle: Option<super::terraform::Lifecycle>,
}

impl Declared {
    pub fn new(address: &str, kind: &str, node: Node) -> Self {
        Self {
            address: address.to_owned(),
            kind: kind.to_owned(),
            node,
            doubt: None,
            destination: String::new(),
            lifecycle: None,
        }
    }

    pub fn gap_of_doubt(&self) -> Option<Gap> {
        let source_name =
            self.doubt.as_ref()?.cause().and_then(Cause::source_name).unwrap_or_default().to_owned();
        Some(Gap::Doubtful { what: self.address.clone(), source_name })
    }
}

/// A use of a module or a template whose code is not read.
#[derive(Clone)]
pub struct Call {
    pub address: String,
    pub source: String,
    pub at: Location,
    pub obstacle: Obstacle,
    /// An object. That of a call in a loop holds those of each instance.
    pub arguments: Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Obstacle {
    /// `terraform init` would fetch it.
    NotDownloaded,
    /// `bicep restore` would fetch it.
    NotRestored,
    /// Terragrunt fetches it, or a deployment does.
    Remote,
    /// Its path is a local one, and there is nothing there that may be read.
    Absent,
    /// A template or a script inside another resource.
    Embedded,
}

/// A variable or parameter of the entry.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub allowed: Vec<String>,
    pub is_text: bool,
    pub is_secret: bool,
    /// What it is given, as it would be typed. Empty for a default and for a secret.
    pub given: String,
}

/// What the text of a module tells, before it is worked out.
#[derive(Clone, Default)]
pub struct Glance {
    pub names_a_policy: bool,
    /// The modules among the files that it calls.
    pub calls: Vec<String>,
    /// Whether it calls others too.
    pub calls_elsewhere: bool,
}

impl Glance {
    pub fn add(&mut self, other: Self) {
        self.names_a_policy |= other.names_a_policy;
        self.calls.extend(other.calls);
        self.calls_elsewhere |= other.calls_elsewhere;
    }
}
