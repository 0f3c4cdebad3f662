//! The books that every language keeps while it works out an environment.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use super::files::Files;
use super::json::{Kind, Location, Node};
use super::yaml::Dialect;
use super::{Budget, Declared, Environment, Evaluation, Glance, Input, Scrutiny, symbol};
use crate::finding::unresolved::Cause;
use crate::limits;
use crate::message::{Expected, Fault, Flaw, Remark, Trouble};

pub struct Ledger<'a> {
    pub files: &'a Files,
    pub environment: &'a Environment,
    pub scrutiny: Scrutiny,
    pub budget: Budget,
    /// What ends it. Unlike an invalid value, nothing can catch this.
    failure: RefCell<Option<Fault>>,
    /// `None` marks a value that is being worked out, which is how a circle is noticed.
    known: RefCell<HashMap<String, Option<Node>>>,
    pending: RefCell<Vec<String>>,
    /// By the path of a module.
    is_worth_entering: RefCell<HashMap<String, bool>>,
    pub found: RefCell<Evaluation>,
}

impl<'a> Ledger<'a> {
    pub fn new(files: &'a Files, environment: &'a Environment, scrutiny: Scrutiny) -> Self {
        Self {
            files,
            environment,
            scrutiny,
            budget: Budget::default(),
            failure: RefCell::default(),
            known: RefCell::default(),
            pending: RefCell::default(),
            is_worth_entering: RefCell::default(),
            found: RefCell::default(),
        }
    }

    pub fn fail(&self, fault: impl Into<Fault>) -> Node {
        self.failure.borrow_mut().get_or_insert(fault.into());
        symbol::invalid("an expression", Flaw::Abandoned)
    }

    pub fn has_failed(&self) -> bool {
        self.failure.borrow().is_some()
    }

    pub fn metered(&self, work: impl FnOnce() -> Node) -> Node {
        self.budget.metered(work).unwrap_or_else(|trouble| self.fail(trouble))
    }

    /// Works out what `name` stands for, once.
    pub fn remembered(&self, name: &str, work: impl FnOnce() -> Node) -> Node {
        let known = self.known.borrow().get(name).cloned();
        match known {
            Some(Some(value)) => return value,
            Some(None) => {
                let mut circle: Vec<String> =
                    self.pending.borrow().iter().skip_while(|other| *other != name).cloned().collect();
                circle.push(name.to_owned());
                return self.fail(Trouble::Circle(circle));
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

    /// Told from the text, so that a module which can lead to no policy is never worked out.
    pub fn is_worth_entering(&self, module: &str, glance_at: impl Fn(&str) -> Glance) -> bool {
        let (mut open, mut seen) = (vec![module.to_owned()], HashSet::new());
        while let Some(next) = open.pop() {
            let known = self.is_worth_entering.borrow().get(&next).copied();
            if known == Some(false) || !seen.insert(next.clone()) {
                continue;
            }
            let glance = if known.is_some() { Glance::default() } else { glance_at(&next) };
            if known.is_some() || glance.names_a_policy || glance.calls_elsewhere {
                self.is_worth_entering.borrow_mut().insert(module.to_owned(), true);
                return true;
            }
            open.extend(glance.calls);
        }
        self.is_worth_entering.borrow_mut().extend(seen.into_iter().map(|module| (module, false)));
        false
    }

    pub fn target(&self, address: &str, kind: &str, node: Node) {
        self.found.borrow_mut().targets.push(Declared::new(address, kind, node));
    }

    pub fn needs(&self, file: usize) {
        self.found.borrow_mut().files.insert(file);
    }

    pub fn remark(&self, remark: Remark) {
        push_new(&mut self.found.borrow_mut().remarks, remark);
    }

    /// `given` are the arguments of a call, each with its place.
    pub fn undeclared_arguments<'b>(
        &self,
        given: impl Iterator<Item = (&'b str, &'b Location)>,
        declared: &[&str],
    ) {
        for (name, at) in given.filter(|(name, _)| !declared.contains(name)) {
            let near = crate::names::nearest(name, declared.iter().copied()).map(str::to_owned);
            self.remark(Remark::UndeclaredArgument {
                at: self.files.position(at),
                name: name.to_owned(),
                near,
            });
        }
    }

    pub fn unreadable(&self, fault: Fault) {
        push_new(&mut self.found.borrow_mut().faults, fault);
    }

    pub fn caution(&self, remark: Remark) {
        push_new(&mut self.found.borrow_mut().cautions, remark);
    }

    pub fn absence(&self, address: String, at: &Location) {
        let remark = Remark::NotDeployed { address, at: self.files.position(at) };
        push_new(&mut self.found.borrow_mut().absences, remark);
    }

    /// A JSON file, or with a dialect a YAML file, that an expression reads. Its values keep their places, so an
    /// edit can go there.
    pub fn data_file(&self, path: &str, dialect: Option<Dialect>) -> Node {
        let Ok(loaded) = self.files.open(path) else {
            return symbol::deployed(&format!("{path}, which is not among the files"));
        };
        self.needs(loaded.id);
        dialect.map_or_else(|| loaded.json(), |dialect| loaded.yaml(dialect)).unwrap_or_else(|fault| {
            self.unreadable(fault);
            symbol::invalid(path, Flaw::UnreadableFile)
        })
    }

    /// An environment variable that the code asks for by name. Code under review could ask for a token, so only a
    /// number or a boolean is taken.
    pub fn environment_variable(&self, name: &str, default: Option<Node>) -> Option<Node> {
        let Some(text) = self.files.variable(name) else {
            return default.inspect(|_| self.remark(Remark::UnsetVariable(name.to_owned())));
        };
        self.remark(Remark::SetVariable(name.to_owned()));
        let value = Node::text(text);
        let is_harmless =
            value.number().is_some_and(|number| number.abs() < 1e6) || value.boolean().is_some();
        Some(if is_harmless { value } else { self.hidden(name, &value) })
    }

    /// A secret, with a symbol in place of each number and text. Nothing can then be computed from it, so no
    /// expression can give it away. Booleans and blanks stay, since code often asks whether a secret is set.
    pub fn hidden(&self, name: &str, value: &Node) -> Node {
        let written = value.inputs().iter().chain([value]).filter_map(|part| part.literal.as_ref());
        written.for_each(|at| self.files.get(at.file).mark_secret(&at.range));
        if value.children().next().is_none() {
            self.lookup(name, value);
        }
        let cause = match &*value.kind {
            Kind::List(_) | Kind::Object(_) => {
                return value.with_children(|key, child| self.hidden(&format!("{name}.{key}"), child));
            }
            Kind::Null | Kind::Bool(_) => return value.clone(),
            Kind::Text(text) if text.is_empty() => return value.clone(),
            Kind::Text(_) | Kind::Number(_) => {
                let secret = (value.scalar().unwrap_or_default(), symbol::marked(name));
                self.found.borrow_mut().secrets.push(secret);
                Cause::Secret { name: name.to_owned() }
            }
            Kind::Unknown { cause: Cause::Invalid { expected, .. }, .. } => {
                Cause::invalid(name, expected.clone())
            }
            Kind::Unknown { cause: missing @ Cause::Parameter { .. }, .. } => missing.clone(),
            Kind::Unknown { .. } => Cause::Secret { name: name.to_owned() },
        };
        let is_filled = value.cause().is_none() || value.is_filled();
        let symbol = Node { via: value.via.clone(), ..symbol::unknown(name, cause) };
        symbol.with(|lineage| lineage.is_filled = is_filled)
    }

    /// Notes what decides a value that stays unknown, so that a change to that is seen.
    pub fn lookup(&self, name: &str, deciding: &Node) {
        self.found.borrow_mut().behind.push((name.to_owned(), super::evaluation::digest_of(deciding)));
    }

    /// In place of a value that its declaration forbids. A secret must be hidden first.
    pub fn refused(&self, name: &str, value: &Node, expected: Expected) -> Node {
        let found = match value.cause() {
            Some(Cause::Secret { .. }) => format!("the secret {name}"),
            _ => format!("{name} = {}", symbol::code(value)),
        };
        let via = value.decided().into_iter().cloned().collect();
        Node { via, ..symbol::unknown(name, Cause::invalid(&found, expected)) }
    }

    /// Refuses a typed value that cannot be used, whether or not a policy needs it.
    pub fn require_usable(&self, typed: &Node) -> Result<(), Fault> {
        match typed.cause() {
            Some(Cause::Invalid { found, expected }) => {
                Err(Trouble::Unusable { found: found.clone(), expected: expected.clone() }.into())
            }
            _ => Ok(()),
        }
    }

    /// Lists one of the entry's inputs. `value` is what it comes to, if the environment gives it one.
    pub fn input(&self, mut input: Input, value: Option<Node>) {
        let mut found = self.found.borrow_mut();
        match value.as_ref().map(|value| (value, value.cause())) {
            Some((_, Some(cause @ Cause::Invalid { expected, .. })))
                if expected.is_authors_limit() || *expected == Expected::WholeNumber =>
            {
                found.breaches.push((input.name.clone(), cause.clone()));
            }
            Some((value, None)) if !input.is_secret && !value.is_null() => {
                input.given = value.scalar().unwrap_or_else(|| value.to_value().to_string());
            }
            _ => {}
        }
        found.inputs.push(input);
    }

    /// `rest` looks at what lies around the policies. They need nothing that it reads, and no failure in it counts.
    pub fn close(&self, rest: impl FnOnce()) -> Result<Evaluation, Fault> {
        if let Some(fault) = self.failure.take() {
            return Err(fault);
        }
        let mut own = self.found.take();
        self.budget.renew();
        rest();
        let Evaluation { others, calls, inputs, breaches, secrets, behind, region, .. } = self.found.take();
        own.others.extend(others);
        own.calls.extend(calls);
        own.secrets.extend(secrets);
        own.behind.extend(behind);
        Ok(Evaluation { inputs, breaches, region, ..own })
    }
}

fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.len() < limits::ITEMS && !list.contains(&item) {
        list.push(item);
    }
}
