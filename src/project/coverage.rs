//! Each place that holds or may hold a policy and was not read, with the step that would let it be read.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

use crate::azure::formats::evidence::{Unmodelled, is_scalable_id};
use crate::choice::Choice;
use crate::message::{Fault, Position};
use crate::source::files::{Files, Loaded};
use crate::source::json::Node;
use crate::source::{Call, Evaluation, Obstacle, symbol};
use crate::words::{self, quoted};

/// Values as text, each under the path that leads to it. They are compared, and shown only where they differ.
pub type Facts = BTreeMap<String, String>;

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// A place is here once for each environment that it is part of.
    pub unread: Vec<Unread>,
    /// The calls of remote modules in which nothing speaks of scaling.
    pub other_modules: BTreeSet<Position>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unread {
    pub at: Position,
    pub reason: Hindrance,
    pub environments: Vec<String>,
    pub facts: Facts,
    /// Of the text that bears on it, where its facts do not tell all.
    pub digest: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Hindrance {
    Call {
        address: String,
        source: String,
        obstacle: Obstacle,
    },
    /// It is an error if the file is known to bear on a policy.
    Fault {
        fault: Fault,
        is_error: bool,
    },
    /// With the start of a sentence about it.
    Unmodelled(&'static str),
    /// A module for others to call, as it is for values that no caller among the files gives. Only a comparison has these.
    OtherCallers,
}

impl fmt::Display for Hindrance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Call { address, obstacle: Obstacle::Embedded, .. } => write!(
                out,
                "{address} makes a policy with a template or a script of its own, which is not read. Open the policy as the cloud has it."
            ),
            Self::Call { address, source, obstacle } => {
                let step = match obstacle {
                    Obstacle::NotDownloaded => "Run `terraform init` there, so that this version of it can be read.",
                    Obstacle::NotRestored => "Run `bicep restore` on that file, so that it can be read.",
                    Obstacle::Absent => "It is not among the files: open a folder that holds both.",
                    Obstacle::Remote | Obstacle::Embedded => "It is not fetched: open a copy of it with these values.",
                };
                write!(out, "{address} comes from {}, and may hold a policy. {step}", quoted(source))
            }
            Self::Fault { fault, .. } => write!(out, "{}", fault.trouble),
            Self::Unmodelled(kind) => write!(out, "{kind} not modelled, so nothing is checked there."),
            Self::OtherCallers => {
                out.write_str("This module has changed for values that its callers may give. Compare it with theirs, by --parameters.")
            }
        }
    }
}

impl fmt::Display for Unread {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.at, self.reason)
    }
}

impl Unread {
    pub fn new(at: Position, reason: Hindrance, environment: Option<String>) -> Self {
        Self { at, reason, environments: Vec::from_iter(environment), facts: Facts::new(), digest: 0 }
    }

    pub fn is_error(&self) -> bool {
        matches!(self.reason, Hindrance::Fault { is_error: true, .. })
    }
}

impl Coverage {
    /// Each place once, with all its environments.
    pub fn places(&self) -> Vec<Unread> {
        let (mut all, mut known) = (Vec::<Unread>::new(), HashMap::new());
        for unread in &self.unread {
            let index =
                *known.entry((&unread.at, std::mem::discriminant(&unread.reason))).or_insert(all.len());
            match all.get_mut(index) {
                Some(first) if first.environments.ends_with(&unread.environments) => {}
                Some(first) => first.environments.extend(unread.environments.iter().cloned()),
                None => all.push(Unread { facts: Facts::new(), ..unread.clone() }),
            }
        }
        all
    }

    /// One line for the calls that are only counted.
    pub fn other_modules_in_words(&self) -> Option<String> {
        let count = self.other_modules.len();
        let (verb, whose) = if count == 1 { ("was", "its call") } else { ("were", "their calls") };
        let modules = words::count(count, "other remote module");
        (count > 0).then(|| format!("{modules} {verb} not read. Nothing in {whose} speaks of scaling."))
    }

    pub(super) fn add_call(
        &mut self,
        call: &Call,
        evaluation: &Evaluation,
        environment: String,
        files: &Files,
    ) {
        let Call { address, source, obstacle, .. } = call.clone();
        let (at, mut facts) = (files.position(&call.at), facts(&call.arguments, files, |_| true));
        facts.iter_mut().filter(|(name, _)| is_source(name)).for_each(|(_, value)| value.clone_from(&source));
        let is_sign = |(name, value): (&String, &String)| {
            speaks_of_scaling(name) || is_scalable_id(name, value) || value.contains("alicloud_ess_")
        };
        let has_evidence =
            speaks_of_scaling(&address) || speaks_of_scaling(&source) || facts.iter().any(is_sign);
        // What cannot be worked out may hide a change, and so may a template.
        let is_opaque = obstacle == Obstacle::Embedded
            || symbol::worst_cause(std::slice::from_ref(&call.arguments), true).is_some();
        let text: String = files.text_at(&call.at).split_whitespace().collect();
        let deciding =
            format!("{} {:?}", if is_opaque { &text } else { "" }, evaluation.behind_all(facts.values()));
        let digest = crate::checksum::of(deciding.as_bytes());
        if has_evidence || matches!(obstacle, Obstacle::Embedded | Obstacle::Absent) {
            let reason = Hindrance::Call { address, source, obstacle };
            self.unread.push(Unread { facts, digest, ..Unread::new(at, reason, Some(environment)) });
        } else {
            self.other_modules.insert(at);
        }
    }

    pub(super) fn add_unmodelled(&mut self, loaded: &Loaded) {
        let text = loaded.file.text.to_ascii_lowercase();
        let of_azure = Unmodelled::all_in(&text).into_iter().map(|(kind, offset)| (kind.words(), offset));
        for (kind, offset) in of_azure.chain(crate::alibaba::formats::terraform::unmodelled_in(&text)) {
            let at = Position { path: loaded.path.clone(), line: Some(loaded.line_at(offset)) };
            let mut unread = Unread::new(at, Hindrance::Unmodelled(kind), None);
            let settings = loaded.file.text.lines().filter_map(|line| line.split_once(['=', ':']));
            for (name, value) in settings.filter(|(name, _)| speaks_of_scaling(name)) {
                let name = crate::names::unused(name.trim().trim_matches('"'), " ", |name| {
                    unread.facts.contains_key(name)
                });
                unread.facts.insert(name, value.trim().trim_end_matches(',').to_owned());
            }
            unread.digest = crate::checksum::of(text.as_bytes());
            self.unread.push(unread);
        }
    }
}

/// Whether a fact is the source of a call, or of one instance of it.
pub fn is_source(name: &str) -> bool {
    name == "source" || name.ends_with("].source")
}

/// Of the single values in `node` that `is_wanted` takes.
pub(super) fn facts(node: &Node, files: &Files, is_wanted: fn(&Node) -> bool) -> Facts {
    let (mut all, mut open) = (Facts::new(), vec![(String::new(), node)]);
    while let Some((path, node)) = open.pop() {
        let dot = if path.is_empty() { "" } else { "." };
        open.extend(node.entries().iter().map(|entry| (format!("{path}{dot}{}", entry.key), &entry.value)));
        open.extend(node.items().iter().enumerate().map(|(index, item)| (format!("{path}[{index}]"), item)));
        if node.children().next().is_none() && !node.is_null() && is_wanted(node) {
            let is_shown = |at: &&_| {
                symbol::is_invalid(node)
                    && files.position(at).line.is_some_and(|line| !files.get(at.file).is_secret(line))
            };
            let written = node.written().filter(is_shown).map(|at| files.text_at(at));
            all.insert(
                path,
                written.or_else(|| symbol::shown(node)).unwrap_or_else(|| node.to_value().to_string()),
            );
        }
    }
    all
}

/// By whole words, since a name such as Tailscale does not.
pub fn speaks_of_scaling(name: &str) -> bool {
    const WORDS: [&str; 7] = ["scale", "scaling", "scaler", "scaleset", "vmss", "ess", "keda"];
    const SIZES: [&str; 9] =
        ["instance", "instances", "capacity", "size", "worker", "workers", "replica", "replicas", "elastic"];
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    let spaced = spaced.to_lowercase();
    // The size of a disk or of a message is no number of units.
    let is_unit = |word: &&str| !["gb", "mb", "megabytes", "bytes"].contains(word);
    let words: Vec<&str> = spaced.split(|letter: char| !letter.is_alphanumeric()).collect();
    let is_bound = |word: &str| ["min", "max", "minimum", "maximum"].contains(&word);
    words.iter().any(|word| word.starts_with("autoscal") || WORDS.contains(word))
        || (words.windows(2).any(|pair| is_bound(pair[0]) && SIZES.contains(&pair[1]))
            && words.iter().all(is_unit))
}
