//! Works out template expressions on demand. What cannot be worked out becomes an unknown value, never a failure.

use std::rc::Rc;

use super::expression::{self, Content, Expression};
use super::functions::{self, index, text};
use super::lambdas;
use crate::azure::formats::parameters::{Parameter, unwrapped};
use crate::message::Flaw;
use crate::source::json::{Entry, Kind, Location, Node};
use crate::source::symbol::{self, invalid};
use crate::source::{Ledger, MOST_COPIES};

/// One use of a template, with its parameters and variables.
struct Scope<'a> {
    ledger: &'a Ledger<'a>,
    template: Node,
    /// The address of the deployment that it is in, with a dot.
    prefix: String,
    given: Giver<'a>,
    secure_keys: Vec<String>,
}

/// Where a template's parameters get their values.
pub enum Giver<'a> {
    User,
    /// By a nested deployment, as expressions in the enclosing template.
    Deployment(Option<Node>, Context<'a>),
    /// By a Bicep module, as an object of values, with the place where more could be written.
    Module(Node, Option<Location>),
}

/// A scope, and the loop indexes and lambda variables in reach, innermost last.
#[derive(Clone)]
pub struct Context<'a> {
    scope: Rc<Scope<'a>>,
    locals: Vec<(String, Node)>,
}

impl<'a> Context<'a> {
    pub fn new(ledger: &'a Ledger<'a>, template: &Node, prefix: &str, given: Giver<'a>) -> Self {
        let mut secure_keys = Vec::new();
        for section in ["definitions", "parameters"].iter().filter_map(|name| template.get(name)) {
            section.children().for_each(|declaration| add_secure_keys(declaration, &mut secure_keys));
        }
        let scope =
            Scope { ledger, template: template.clone(), prefix: prefix.to_owned(), given, secure_keys };
        Self { scope: Rc::new(scope), locals: Vec::new() }
    }

    /// Inside one round of a resource's copy loop.
    pub fn in_loop(&self, name: &str, round: Node) -> Self {
        self.with("#", round.clone()).with(&format!("#{name}"), round)
    }

    fn with(&self, name: &str, value: Node) -> Self {
        let mut inner = self.clone();
        inner.locals.push((name.to_owned(), value));
        inner
    }

    fn local(&self, name: &str) -> Option<Node> {
        self.locals
            .iter()
            .rfind(|(other, _)| other.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.clone())
    }

    /// `raw` with every expression in it replaced by its value.
    pub fn value(&self, raw: &Node) -> Node {
        let same_place = |kind| Node { literal: raw.literal.clone(), ..Node::new(kind) };
        self.scope.ledger.metered(|| match &*raw.kind {
            Kind::Text(written) => match expression::content(written) {
                Content::Text(plain) => same_place(Kind::Text(plain.to_owned())),
                Content::Expression(code) => {
                    let value = expression::parse(code)
                        .map_or_else(|| invalid(written, Flaw::Syntax), |parsed| self.evaluate(&parsed));
                    value.reached_by(raw.literal.clone())
                }
            },
            Kind::List(items) => same_place(Kind::List(items.iter().map(|item| self.value(item)).collect())),
            Kind::Object(entries) => {
                let members: Vec<Entry> = entries.iter().flat_map(|entry| self.members(entry)).collect();
                // With a copy loop expanded, the members no longer match the text one for one.
                let expanded = entries.iter().any(is_copy_loop);
                if expanded {
                    Node { via: raw.literal.iter().cloned().collect(), ..Node::new(Kind::Object(members)) }
                } else {
                    same_place(Kind::Object(members))
                }
            }
            _ => raw.clone(),
        })
    }

    fn members(&self, entry: &Entry) -> Vec<Entry> {
        if is_copy_loop(entry) {
            let member = |copy: &Node| {
                Some(Entry { key: copy.get("name")?.scalar()?, key_start: 0, value: self.copies(copy) })
            };
            return entry.value.items().iter().filter_map(member).collect();
        }
        let key = if entry.key.starts_with('[') {
            functions::symbolic(&self.value(&text(&entry.key)))
        } else {
            None
        };
        vec![Entry {
            key: key.unwrap_or_else(|| entry.key.clone()),
            value: self.value(&entry.value),
            ..*entry
        }]
    }

    fn copies(&self, copy_loop: &Node) -> Node {
        let (Some(count), Some(input)) = (copy_loop.get("count"), copy_loop.get("input")) else {
            return invalid("copy", Flaw::IncompleteLoop);
        };
        let name = format!("#{}", copy_loop.get("name").and_then(Node::str).unwrap_or_default());
        let count = self.value(count);
        let round = |number: Node| self.with(&name, number).value(input);
        match count.integer() {
            Some(rounds @ 0..=MOST_COPIES) => Node::list((0..rounds as usize).map(index).map(round)),
            _ if count.cause().is_some() => symbol::looped(&count, round),
            _ => invalid("copy", Flaw::LoopCount),
        }
    }

    fn evaluate(&self, expression: &Expression) -> Node {
        self.scope.ledger.metered(|| match expression {
            Expression::Text(plain) => text(plain),
            Expression::Number(number) => Node::new(Kind::Number(*number)),
            Expression::Access(base, keys) => keys
                .iter()
                .fold(self.evaluate(base), |value, key| functions::access(&value, &self.evaluate(key))),
            Expression::Call(name, arguments) => self.call(name, arguments),
        })
    }

    fn call(&self, name: &str, arguments: &[Expression]) -> Node {
        let lower = name.to_lowercase();
        match (lower.as_str(), arguments) {
            ("if", [test, yes, no]) => {
                let test = self.evaluate(test);
                if let Kind::Bool(holds) = *test.kind {
                    return self.evaluate(if holds { yes } else { no }).made_from(&[test]);
                }
            }
            (_, [first, rest @ ..]) if rest.iter().any(|argument| lambda_in(argument).is_some()) => {
                let argument = |place: usize, values: &[Node]| match lambda_in(&rest[place]) {
                    Some(lambda) => self.call_lambda(lambda, values),
                    None => self.evaluate(&rest[place]),
                };
                return lambdas::call(&lower, &self.evaluate(first), rest.len(), &argument);
            }
            _ => {}
        }
        let values: Vec<Node> = arguments.iter().map(|argument| self.evaluate(argument)).collect();
        let first = values.first().and_then(Node::str);
        match (lower.as_str(), first) {
            ("parameters", Some(key)) => {
                self.local(&format!("@{key}")).unwrap_or_else(|| self.parameter(key))
            }
            ("variables", Some(key)) => self.remembered(&lower, key, Self::variable),
            ("lambdavariables", Some(key)) => {
                self.local(key).unwrap_or_else(|| invalid(key, Flaw::Undeclared))
            }
            ("copyindex", _) => match self.local(&format!("#{}", first.unwrap_or_default())) {
                Some(round) => {
                    let offset = values.iter().find(|value| value.str().is_none());
                    offset.map_or(round.clone(), |offset| functions::call("add", &[round, offset.clone()]))
                }
                None => invalid("copyIndex()", Flaw::Misplaced),
            },
            _ => self
                .own_function(name, &values)
                .unwrap_or_else(|| functions::apply(&self.scope.ledger.budget, name, &values)),
        }
    }

    fn call_lambda(&self, lambda: &[Expression], values: &[Node]) -> Node {
        let Some((body, names)) = lambda.split_last() else { return invalid("lambda()", Flaw::Arguments) };
        let bind =
            |inner: Self, (name, value)| inner.with(self.evaluate(name).str().unwrap_or_default(), value);
        names.iter().zip(values.iter().cloned()).fold(self.clone(), bind).evaluate(body)
    }

    /// A function that the template defines.
    fn own_function(&self, name: &str, values: &[Node]) -> Option<Node> {
        let (namespace, member) = name.split_once('.')?;
        let groups = self.scope.template.get("functions")?.items();
        let group = groups.iter().find(|group| {
            group
                .get("namespace")
                .and_then(Node::str)
                .is_some_and(|declared| declared.eq_ignore_ascii_case(namespace))
        })?;
        let function = group.path(&["members", member])?;
        let names = function
            .get("parameters")
            .map_or(&[][..], Node::items)
            .iter()
            .filter_map(|parameter| parameter.get("name")?.str());
        let inner = names
            .zip(values)
            .fold(self.clone(), |inner, (name, value)| inner.with(&format!("@{name}"), value.clone()));
        Some(inner.value(function.path(&["output", "value"])?))
    }

    fn remembered(&self, section: &str, name: &str, work: fn(&Self, &str) -> Node) -> Node {
        let key = format!("{}{section}('{}')", self.scope.prefix, name.to_lowercase());
        self.scope
            .ledger
            .remembered(&key, || work(&Self { scope: self.scope.clone(), locals: Vec::new() }, name))
    }

    fn variable(&self, name: &str) -> Node {
        let variables = self.scope.template.get("variables");
        let loops = variables.and_then(|all| all.get("copy")).map_or(&[][..], Node::items);
        let looped = loops.iter().find(|copy| {
            copy.get("name").and_then(Node::str).is_some_and(|own| own.eq_ignore_ascii_case(name))
        });
        let plain = variables.and_then(|all| all.entry(name)).map(|entry| self.value(&entry.value));
        plain
            .or_else(|| looped.map(|copy| self.copies(copy)))
            .unwrap_or_else(|| invalid(&format!("variables({})", expression::quote(name)), Flaw::Undeclared))
    }

    pub fn parameter(&self, name: &str) -> Node {
        self.remembered("parameters", name, Self::work_out_parameter)
    }

    /// A fragment uses parameters that it does not declare.
    pub fn declaration<'own>(&'own self, name: &'own str) -> Parameter<'own> {
        let Scope { ledger, template, secure_keys, .. } = &*self.scope;
        let declared = template.get("parameters").and_then(|all| all.entry(name));
        let own = declared.map_or(&[][..], |entry| entry.value.entries());
        let reference =
            declared.and_then(|entry| entry.value.get("$ref")?.str()?.strip_prefix("#/definitions/"));
        let of_type =
            reference.and_then(|name| template.path(&["definitions", name])).map_or(&[][..], Node::entries);
        let rules = Node::new(Kind::Object([of_type, own].concat()));
        Parameter { ledger, name: declared.map_or(name, |entry| &entry.key), rules, secure_keys }
    }

    fn work_out_parameter(&self, name: &str) -> Node {
        let parameter = self.declaration(name);
        let member_of = |all: &Node| {
            if all.is_object() { all.get(name).cloned() } else { Some(functions::access(all, &text(name))) }
        };
        let (given, container) = match &self.scope.given {
            Giver::User => (parameter.given(|_| None), None),
            Giver::Deployment(None, _) => (None, None),
            Giver::Deployment(Some(all), outer) => {
                let entry = if all.is_object() {
                    all.get(name).map(|raw| outer.value(raw))
                } else {
                    member_of(&outer.value(all))
                };
                (
                    entry.and_then(|entry| unwrapped(name, &entry)),
                    all.literal.clone().filter(|_| all.is_object()),
                )
            }
            Giver::Module(all, container) => (member_of(all), container.clone()),
        };
        let opening = match &self.scope.given {
            Giver::User => parameter.opening_in_values(given.as_ref()),
            _ if given.is_some() => None,
            other => container.map(|at| parameter.opening(at, matches!(other, Giver::Deployment(..)))),
        };
        let default = || Some(self.value(&parameter.rules.entry("defaultValue")?.value));
        let value = given.or_else(default).unwrap_or_else(|| parameter.unset());
        parameter.admitted(&self.scope.prefix, &value).with_opening(opening)
    }
}

/// The names of its variables, and then its body.
fn lambda_in(expression: &Expression) -> Option<&[Expression]> {
    match expression {
        Expression::Call(name, parts) if name.eq_ignore_ascii_case("lambda") => Some(parts),
        _ => None,
    }
}

fn add_secure_keys(declaration: &Node, keys: &mut Vec<String>) {
    for property in declaration.get("properties").map_or(&[][..], Node::entries) {
        let kind = property.value.get("type").and_then(Node::str).unwrap_or_default();
        keys.extend(kind.to_lowercase().starts_with("secure").then(|| property.key.clone()));
        add_secure_keys(&property.value, keys);
    }
    declaration.get("items").into_iter().for_each(|items| add_secure_keys(items, keys));
}

fn is_copy_loop(entry: &Entry) -> bool {
    entry.key.eq_ignore_ascii_case("copy")
        && entry.value.items().iter().any(|item| item.get("input").is_some())
}
