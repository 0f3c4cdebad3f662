//! One of the policies in the input, with where each of its fields stands.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::coverage::{self, Facts};
use super::deployment::{Declaration, Deployment, Shape};
use crate::design::{Design, Dismissal, Document, Origin, Policy};
use crate::finding::Place;
use crate::message::Position;
use crate::source::files::Files;
use crate::source::json::{Node, Origins};
use crate::source::{Environment, symbol};
use crate::time::Minute;
use crate::words;

const LONGEST_EXPRESSION: usize = 80;

#[derive(Clone, Debug, PartialEq)]
pub struct Opened {
    pub document: Document,
    /// The name of the setting or group.
    pub name: String,
    /// Its name in its code. Empty for a reply or a design.
    pub address: String,
    /// The file that declares it.
    pub path: String,
    /// What deploys it, with which values.
    pub environment: String,
    pub standing: Standing,
    /// Whether the load came with it, and is not a sample made up for it.
    pub has_own_load: bool,
    /// The parts of its declaration that could not be worked out, as expressions.
    pub unworked: Facts,
    /// A digest of what decides each secret, lookup and unread module in those.
    pub behind: BTreeMap<String, u32>,
    sites: HashMap<Place, Site>,
}

/// How far the values that it was read with are anybody's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Deployed,
    /// It lacks values, and the files have none for it.
    WithoutValues,
    /// It is a module for others to call.
    Library,
    SwitchedOff,
}

/// Where a field is written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Site {
    pub at: Position,
    /// That line, unless it may hold a secret.
    pub text: String,
    /// Whether it comes by way of an expression.
    pub is_computed: bool,
}

impl Opened {
    /// A design file or a link.
    pub(super) fn whole(document: Document, path: &str) -> Self {
        Self {
            name: document.design.name.clone(),
            document,
            address: String::new(),
            path: path.to_owned(),
            environment: path.to_owned(),
            standing: Standing::Deployed,
            has_own_load: true,
            unworked: Facts::new(),
            behind: BTreeMap::new(),
            sites: HashMap::new(),
        }
    }

    pub(super) fn new(policy: Policy, origins: &Origins, files: &Files, path: &str, now: Minute) -> Self {
        let mut opened = Self {
            has_own_load: false,
            ..Self::whole(Design::new(&policy.name(), policy, now).into(), path)
        };
        let mut allowed = Vec::new();
        for (place, node) in origins {
            if let Some(at) = node.decided() {
                let text = files.get(at.file).line_around(at.range.start).to_owned();
                opened.sites.insert(
                    place.clone(),
                    Site { at: files.position(at), text, is_computed: !node.via.is_empty() },
                );
            }
            for at in [node.written(), node.decided()].into_iter().flatten() {
                let loaded = files.get(at.file);
                let covering =
                    loaded.allowances().iter().filter(|allowance| allowance.block.contains(&at.range.start));
                allowed.extend(covering.map(|allowance| (allowance.code.clone(), place.clone())));
            }
        }
        opened.document.design.dismissed = outermost(allowed);
        opened
    }

    pub(super) fn declared(
        deployment: &Deployment,
        declaration: &Declaration,
        standing: Standing,
        files: &Files,
        now: Minute,
    ) -> Self {
        let path = declaration.node.written().map_or_else(String::new, |at| files.get(at.file).path.clone());
        let mut opened = Self::new(declaration.policy.clone(), &declaration.origins, files, &path, now);
        opened.address.clone_from(&declaration.address);
        opened.standing = standing;
        opened.environment = deployment.environment.label();
        let parts = [("", declaration.node.clone()), ("deployed if", Node::list(declaration.doubts.clone()))];
        opened.unworked = coverage::facts(&Node::object(parts), files, |leaf| leaf.cause().is_some());
        opened.behind = deployment.evaluation.behind_all(opened.unworked.values());
        let ignoring =
            deployment.evaluation.resources.iter().find(|resource| resource.address == declaration.address);
        let ignored = ignoring.and_then(|resource| Some(resource.lifecycle.as_ref()?.ignored.join(", ")));
        opened.unworked.extend(
            ignored.filter(|names| !names.is_empty()).map(|names| ("ignore_changes".to_owned(), names)),
        );
        opened.document.origin = Some(Arc::new(origin(deployment, declaration, files)));
        opened
    }

    /// Of a field, or else of what contains the field.
    pub fn site_of(&self, place: &Place) -> Option<&Site> {
        place.outwards().iter().find_map(|place| self.sites.get(place))
    }

    pub fn is_switched_off(&self) -> bool {
        self.standing == Standing::SwitchedOff
    }

    /// Its name and its range of sizes, to choose it by.
    pub fn title(&self) -> String {
        let policy = self.document.design.policy();
        let (lowest, highest) = policy.extent();
        if self.is_switched_off() {
            format!("{} (not deployed)", self.name)
        } else if policy.unresolved().iter().any(|entry| entry.blocks()) {
            format!("{} (needs values)", self.name)
        } else {
            format!("{} ({lowest} to {})", self.name, words::count(highest, policy.unit()))
        }
    }

    /// Where it is declared and how it is deployed.
    pub fn whereabouts(&self) -> String {
        let declared = if self.address.is_empty() {
            self.path.clone()
        } else {
            format!("{} in {}", self.address, self.path)
        };
        if self.environment == self.path {
            declared
        } else {
            format!("{declared}, from {}", self.environment)
        }
    }
}

/// A comment above a block covers every field in it, and one dismissal of the block says as much.
fn outermost(allowed: Vec<(String, Place)>) -> Vec<Dismissal> {
    let key = |code: &String, place: &Place| (code.clone(), place.ids(), place.field.to_string());
    let all: BTreeSet<_> = allowed.iter().map(|(code, place)| key(code, place)).collect();
    let is_outermost = |(code, place): &(String, Place)| {
        place.outwards().iter().all(|outer| outer == place || !all.contains(&key(code, outer)))
    };
    let mut kept: Vec<(String, Place)> = allowed.into_iter().filter(is_outermost).collect();
    kept.sort_by_key(|(code, place)| key(code, place));
    kept.dedup();
    kept.into_iter().map(|(code, place)| Dismissal { code, place, is_comment: true }).collect()
}

pub(super) fn origin(deployment: &Deployment, declaration: &Declaration, files: &Files) -> Origin {
    let Deployment { environment, evaluation, is_switched_off, .. } = deployment;
    let is_secret = |(name, text): &(String, String)| {
        evaluation
            .inputs
            .iter()
            .any(|input| input.is_secret && environment.language().same_name(&input.name, name))
            || evaluation.secrets.iter().any(|(secret, _)| text.contains(secret))
    };
    let typed = environment.typed.iter().filter(|typed| !is_secret(typed)).cloned().collect();
    let paths: BTreeSet<String> = evaluation.files.iter().map(|id| files.get(*id).path.clone()).collect();
    let mut items = match &declaration.shape {
        Shape::Alicloud(addresses) => addresses.items.clone().into_iter().collect(),
        _ => Vec::new(),
    };
    items.sort();
    Origin {
        environment: Environment { typed, ..environment.clone() },
        address: declaration.address.clone(),
        paths: paths.into_iter().collect(),
        policy: Some(declaration.policy.clone()),
        fields: fields(&declaration.origins, files),
        items,
        is_switched_off: *is_switched_off,
        is_fragment: matches!(declaration.shape, Shape::Fragment),
        is_pasted: environment.is_json
            && files.open(&environment.entry).is_ok_and(|entry| entry.file.saved.is_none()),
        project: String::new(),
        kept: None,
    }
}

fn fields(origins: &Origins, files: &Files) -> Vec<(Place, String)> {
    let source = |node: &Node| {
        let position = files.position(node.decided()?);
        let expression = node.via.last().map(|used| files.text_at(used)).unwrap_or_default();
        let expression = expression.trim_matches('"');
        // Only a name is kept. Anything longer may hold text of the user's.
        let name = expression.replace("parameters('", "").replace("variables('", "").replace("')", "");
        let is_name = name.chars().all(|letter| letter.is_alphanumeric() || "._-[]".contains(letter));
        let is_kept =
            is_name && (1..=LONGEST_EXPRESSION).contains(&expression.len()) && !symbol::is_invalid(node);
        Some(if is_kept { format!("{expression}, {position}") } else { position.to_string() })
    };
    let own = origins.iter().filter(|(place, _)| !place.field.as_str().is_empty());
    let mut all: Vec<(Place, String)> =
        own.filter_map(|(place, node)| Some((place.clone(), source(node)?))).collect();
    all.sort_by_key(|(place, _)| (place.ids(), place.field.to_string()));
    all
}
