//! Works out template expressions on demand. What cannot be worked out becomes an unknown value, never a failure.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::expression::{self, Content, Expression};
use super::functions::{self, text, unknown};
use super::parameters::breach;
use crate::finding::unresolved::Cause;
use crate::source::json::{Entry, Kind, Node};
use crate::source::symbol::invalid;
use crate::source::{Budget, MOST_COPIES};

/// One template's parameters and variables.
pub struct Scope {
    template: Node,
    given: Given,
    /// `None` marks a value that is being worked out, which is how a circle is noticed.
    known: RefCell<HashMap<String, Option<Node>>>,
    budget: Rc<Budget>,
}

pub enum Given {
    /// From a parameters file.
    Values(Option<Node>),
    /// By a nested deployment, as expressions in the enclosing template.
    Passed(Option<Node>, Context),
}

/// A scope, and the loop indexes and lambda variables in reach, innermost last.
#[derive(Clone)]
pub struct Context {
    scope: Rc<Scope>,
    locals: Vec<(String, Node)>,
}

impl Context {
    pub fn new(template: &Node, given: Given) -> Self {
        let budget =
            if let Given::Passed(_, outer) = &given { outer.scope.budget.clone() } else { Rc::default() };
        let scope = Scope { template: template.clone(), given, known: RefCell::default(), budget };
        Self { scope: Rc::new(scope), locals: Vec::new() }
    }

    /// Inside one round of a resource's copy loop.
    pub fn in_loop(&self, name: &str, round: i64) -> Self {
        let index = Node::new(Kind::Number(round as f64));
        self.with("#", index.clone()).with(&format!("#{name}"), index)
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
        self.metered(|| match &*raw.kind {
            Kind::Text(written) => match expression::content(written) {
                Content::Text(plain) => same_place(Kind::Text(plain.to_owned())),
                Content::Expression(code) => {
                    let mut value = expression::parse(code)
                        .map_or_else(|why| invalid(written, &why), |parsed| self.evaluate(&parsed));
                    value.via.splice(..0, raw.literal.clone());
                    value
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
            return invalid("copy", "a copy loop needs a count and an input");
        };
        let name = format!("#{}", copy_loop.get("name").and_then(Node::str).unwrap_or_default());
        let count = self.value(count);
        let round = |index: i64| self.with(&name, Node::new(Kind::Number(index as f64))).value(input);
        match count.integer() {
            Some(rounds @ 0..=MOST_COPIES) => Node::new(Kind::List((0..rounds).map(round).collect())),
            _ if matches!(*count.kind, Kind::Unknown { .. }) => Node { via: Vec::new(), ..count },
            _ => invalid("copy", "a copy loop runs from 0 to 800 times"),
        }
    }

    fn metered(&self, work: impl FnOnce() -> Node) -> Node {
        self.scope.budget.metered(work).unwrap_or_else(|why| invalid("an expression", why))
    }

    fn evaluate(&self, expression: &Expression) -> Node {
        self.metered(|| match expression {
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
                if let Kind::Bool(test) = *self.evaluate(test).kind {
                    return self.evaluate(if test { yes } else { no });
                }
            }
            ("map" | "filter", [list, Expression::Call(_, lambda)]) => {
                return self.apply_lambda(&self.evaluate(list), lambda, lower == "filter");
            }
            ("reduce", [list, first, Expression::Call(_, lambda)]) if self.evaluate(list).is_list() => {
                let step = |so_far, item: &Node| self.call_lambda(lambda, [so_far, item.clone()]);
                return self.evaluate(list).items().iter().fold(self.evaluate(first), step);
            }
            // Any other function of a lambda is left to the deployment.
            (_, [.., Expression::Call(last, _)]) if last.eq_ignore_ascii_case("lambda") => {
                return functions::call(name, &[self.evaluate(&arguments[0])]);
            }
            _ => {}
        }
        let values: Vec<Node> = arguments.iter().map(|argument| self.evaluate(argument)).collect();
        let first = values.first().and_then(Node::str);
        match (lower.as_str(), first) {
            ("parameters", Some(key)) => self
                .local(&format!("@{key}"))
                .unwrap_or_else(|| self.remembered(&lower, key, Self::parameter)),
            ("variables", Some(key)) => self.remembered(&lower, key, Self::variable),
            ("lambdavariables", Some(key)) => {
                self.local(key).unwrap_or_else(|| invalid(key, "no lambda has that variable"))
            }
            ("copyindex", _) => {
                let index =
                    self.local(&format!("#{}", first.unwrap_or_default())).and_then(|index| index.number());
                let offset = values.iter().find_map(Node::number).unwrap_or(0.0);
                index.map_or_else(
                    || invalid("copyIndex()", "it stands outside a copy loop"),
                    |index| Node::new(Kind::Number(index + offset)),
                )
            }
            _ => self.own_function(name, &values).unwrap_or_else(|| {
                let value = functions::call(name, &values);
                self.scope.budget.spend_on(values.iter().chain([&value]));
                value
            }),
        }
    }

    fn apply_lambda(&self, list: &Node, lambda: &[Expression], filter: bool) -> Node {
        if !list.is_list() {
            return functions::call("map", std::slice::from_ref(list));
        }
        let mut results = Vec::new();
        for (index, item) in list.items().iter().enumerate() {
            let result = self.call_lambda(lambda, [item.clone(), Node::new(Kind::Number(index as f64))]);
            match *result.kind {
                _ if !filter => results.push(result),
                Kind::Bool(keep) => results.extend(keep.then(|| item.clone())),
                _ => return functions::call("filter", &[result]),
            }
        }
        Node::new(Kind::List(results))
    }

    /// `lambda` is the names of its variables, and then its body.
    fn call_lambda(&self, lambda: &[Expression], values: [Node; 2]) -> Node {
        let Some((body, names)) = lambda.split_last() else { return invalid("lambda()", "it has no body") };
        let bind =
            |inner: Self, (name, value)| inner.with(self.evaluate(name).str().unwrap_or_default(), value);
        names.iter().zip(values).fold(self.clone(), bind).evaluate(body)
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
        let key = format!("{section}('{}')", name.to_lowercase());
        if let Some(known) = self.scope.known.borrow().get(&key) {
            return known.clone().unwrap_or_else(|| invalid(&key, "it depends on itself"));
        }
        self.scope.known.borrow_mut().insert(key.clone(), None);
        let value = work(&Self { scope: self.scope.clone(), locals: Vec::new() }, name);
        self.scope.known.borrow_mut().insert(key, Some(value.clone()));
        value
    }

    fn variable(&self, name: &str) -> Node {
        let variables = self.scope.template.get("variables");
        let loops = variables.and_then(|all| all.get("copy")).map_or(&[][..], Node::items);
        let looped = loops.iter().find(|copy| {
            copy.get("name").and_then(Node::str).is_some_and(|own| own.eq_ignore_ascii_case(name))
        });
        let plain = variables.and_then(|all| all.entry(name)).map(|entry| self.value(&entry.value));
        plain.or_else(|| looped.map(|copy| self.copies(copy))).unwrap_or_else(|| {
            invalid(&format!("variables({})", expression::quote(name)), "the template has no such variable")
        })
    }

    fn parameter(&self, name: &str) -> Node {
        let declared = self.scope.template.get("parameters").and_then(|all| all.entry(name));
        let name = declared.map_or(name, |entry| &entry.key);
        let code = format!("parameters({})", expression::quote(name));
        let passed = match &self.scope.given {
            Given::Values(all) => all.as_ref().and_then(|all| all.get(name)).cloned(),
            Given::Passed(all, outer) => all.as_ref().and_then(|all| match all.is_object() {
                true => all.get(name).map(|raw| outer.value(raw)),
                false => Some(outer.value(all))
                    .and_then(|all| if all.is_object() { all.get(name).cloned() } else { Some(all) }),
            }),
        };
        let given = passed.and_then(|passed| match passed.get("reference") {
            Some(_) => {
                Some(unknown(&code, Cause::Deployment { expression: "a Key Vault secret".to_owned() }))
            }
            None if passed.entry("value").is_some() => passed.get("value").cloned(),
            None => Some(passed),
        });
        let declaration = |key| declared.and_then(|entry| entry.value.entry(key)).map(|entry| &entry.value);
        let nullable = || {
            declaration("nullable").and_then(Node::boolean).filter(|yes| *yes).map(|_| Node::new(Kind::Null))
        };
        let Some(value) =
            given.or_else(|| declaration("defaultValue").map(|raw| self.value(raw))).or_else(nullable)
        else {
            return unknown(&code, Cause::Parameter { name: name.to_owned() });
        };
        match declared.and_then(|entry| breach(&value, &entry.value)) {
            Some(expected) => {
                unknown(&code, Cause::Invalid { found: format!("{code} = {}", value.to_value()), expected })
            }
            None => value,
        }
    }
}

fn is_copy_loop(entry: &Entry) -> bool {
    entry.key.eq_ignore_ascii_case("copy")
        && entry.value.items().iter().any(|item| item.get("input").is_some())
}
