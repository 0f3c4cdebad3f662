//! What goes into working out a configuration, and what comes of it, in Terraform and Bicep alike.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::files::{self, Files};
use super::json::Node;
use super::{Budget, symbol};
use crate::finding::unresolved::Cause;

/// What is deployed, and with which values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Environment {
    /// A Bicep file, a Terraform folder, or one file of such a folder.
    pub entry: String,
    /// A later one wins.
    pub values_files: Vec<String>,
    /// Names with their values as they were typed. They win over the files.
    pub typed: Vec<(String, String)>,
}

/// One instance of a resource.
#[derive(Clone)]
pub struct Declared {
    /// As in `module.web.azurerm_service_plan.this[0]`.
    pub address: String,
    pub kind: String,
    /// Its arguments. Blocks of one kind make a list.
    pub node: Node,
    /// Why it is unknown whether it is deployed, and how often.
    pub doubt: Option<Cause>,
}

/// A variable or parameter of the entry that the policy has asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub allowed: Vec<String>,
}

#[derive(Default)]
pub struct Evaluation {
    /// Those that make up policies.
    pub resources: Vec<Declared>,
    /// Those that they may scale, with only the arguments that tell their tier and size.
    pub targets: Vec<Declared>,
    /// All else that is deployed beside them, which may share their values.
    pub others: Vec<(String, Node)>,
    /// The ids of the files that the policies need.
    pub files: BTreeSet<usize>,
    /// Every one that the entry declares.
    pub inputs: Vec<Input>,
    pub remarks: Vec<String>,
    /// Why there may be fewer policies than the user expects.
    pub absences: Vec<String>,
    /// What is wrong with each file or declaration that may hold a policy and cannot be parsed.
    pub unreadable: Vec<String>,
    /// What someone who changes the files should know.
    pub cautions: Vec<String>,
    pub region: Option<String>,
}

impl Environment {
    pub fn is_bicep(&self) -> bool {
        self.entry.ends_with(".bicep")
    }

    pub fn folder(&self) -> &str {
        let is_file = self.is_bicep() || super::terraform::is_code(&self.entry);
        if is_file { files::folder_of(&self.entry) } else { &self.entry }
    }

    /// `infra with prod.tfvars`.
    pub fn label(&self) -> String {
        let entry = if self.entry.is_empty() { "the top folder" } else { &self.entry };
        let short =
            |path: &String| path.strip_prefix(&format!("{}/", self.folder())).unwrap_or(path).to_owned();
        match &self.values_files[..] {
            [] => entry.to_owned(),
            paths if self.entry.is_empty() => crate::words::all(paths),
            paths => format!("{entry} with {}", crate::words::all(paths.iter().map(short))),
        }
    }
}

/// What the text of a module tells, before it is worked out.
pub enum Glance {
    NamesAPolicy,
    Calls(Vec<String>),
}

/// The books of one evaluation.
#[derive(Default)]
pub struct Ledger {
    pub budget: Budget,
    /// What ends it. Unlike an invalid value, nothing can catch this.
    failure: RefCell<Option<String>>,
    /// `None` marks a value that is being worked out, which is how a circle is noticed.
    known: RefCell<HashMap<String, Option<Node>>>,
    pending: RefCell<Vec<String>>,
    /// By the path of a module.
    leads_to_policy: RefCell<HashMap<String, bool>>,
    pub found: RefCell<Evaluation>,
}

impl Ledger {
    pub fn fail(&self, cause: String) -> Node {
        symbol::invalid("an expression", self.failure.borrow_mut().get_or_insert(cause))
    }

    pub fn failure(&self) -> Result<(), String> {
        self.failure.borrow().clone().map_or(Ok(()), Err)
    }

    pub fn metered(&self, work: impl FnOnce() -> Node) -> Node {
        self.budget
            .metered(work)
            .unwrap_or_else(|why| self.fail(format!("The configuration cannot be read: {why}.")))
    }

    /// Works out what `name` stands for, once.
    pub fn remembered(&self, name: &str, work: impl FnOnce() -> Node) -> Node {
        let known = self.known.borrow().get(name).cloned();
        match known {
            Some(Some(value)) => return value,
            Some(None) => {
                let circle: Vec<String> =
                    self.pending.borrow().iter().skip_while(|other| *other != name).cloned().collect();
                return self.fail(format!(
                    "These depend on each other in a circle: {} → {name}.",
                    circle.join(" → ")
                ));
            }
            None => {}
        }
        self.known.borrow_mut().insert(name.to_owned(), None);
        self.pending.borrow_mut().push(name.to_owned());
        let value = self.metered(work);
        self.pending.borrow_mut().pop();
        self.remember(name, &value);
        value
    }

    pub fn remember(&self, name: &str, value: &Node) {
        self.known.borrow_mut().insert(name.to_owned(), Some(value.clone()));
    }

    /// Told from the text, so that a module which holds no policy, and calls none that does, is never worked out.
    pub fn leads_to_policy(&self, module: &str, glance_at: impl Fn(&str) -> Glance) -> bool {
        let (mut open, mut seen) = (vec![module.to_owned()], HashSet::new());
        while let Some(next) = open.pop() {
            let known = self.leads_to_policy.borrow().get(&next).copied();
            if known == Some(false) || !seen.insert(next.clone()) {
                continue;
            }
            let glance = if known == Some(true) { Glance::NamesAPolicy } else { glance_at(&next) };
            match glance {
                Glance::Calls(modules) => open.extend(modules),
                Glance::NamesAPolicy => {
                    self.leads_to_policy.borrow_mut().insert(module.to_owned(), true);
                    return true;
                }
            }
        }
        self.leads_to_policy.borrow_mut().extend(seen.into_iter().map(|module| (module, false)));
        false
    }

    pub fn target(&self, address: &str, kind: &str, node: Node) {
        let declared = Declared { address: address.to_owned(), kind: kind.to_owned(), node, doubt: None };
        self.found.borrow_mut().targets.push(declared);
    }

    pub fn needs(&self, file: usize) {
        self.found.borrow_mut().files.insert(file);
    }

    pub fn remark(&self, text: String) {
        push_new(&mut self.found.borrow_mut().remarks, text);
    }

    pub fn unreadable(&self, why: String) {
        push_new(&mut self.found.borrow_mut().unreadable, why);
    }

    pub fn caution(&self, text: String) {
        push_new(&mut self.found.borrow_mut().cautions, text);
    }

    pub fn absence(&self, text: String) {
        push_new(&mut self.found.borrow_mut().absences, text);
    }

    /// A JSON file that an expression reads. Any other is left to the deployment.
    pub fn json_file(&self, files: &Files, path: &str) -> Option<Node> {
        let loaded = files.open(Some(path).filter(|path| path.ends_with(".json"))?).ok()?;
        self.needs(loaded.id);
        Some(loaded.json().unwrap_or_else(|why| symbol::invalid(path, &why)))
    }

    /// `others` goes through what else is deployed. The policies need nothing that it finds, or fails to.
    pub fn close(&self, others: impl FnOnce() -> Vec<(String, Node)>) -> Result<Evaluation, String> {
        self.failure()?;
        let mut evaluation = self.found.take();
        if !evaluation.resources.is_empty() {
            evaluation.others = others();
        }
        Ok(evaluation)
    }
}

fn push_new(list: &mut Vec<String>, text: String) {
    if list.len() < crate::limits::ITEMS && !list.contains(&text) {
        list.push(text);
    }
}
