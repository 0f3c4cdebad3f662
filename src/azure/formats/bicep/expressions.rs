//! The value of an expression.

use std::rc::Rc;

use super::{Context, Evaluator, Giver, Scope};
use crate::azure::formats::arm::functions::{self, index, unusable};
use crate::azure::formats::arm::lambdas;
use crate::message::Flaw;
use crate::source::bicep::{Declaration, Expression, Form, Loop, What};
use crate::source::json::{Entry, Kind, Node};
use crate::source::lineage::Round;
use crate::source::symbol::{self, invalid};
use crate::source::yaml::Dialect;

impl Context {
    /// What the body of a loop can see, for each item of the list.
    pub(super) fn rounds(&self, looped: &Loop, list: &Node) -> Vec<Self> {
        let items = list.items().iter().enumerate();
        items.map(|(number, item)| self.round(looped, [item.clone(), index(number)])).collect()
    }

    pub(super) fn round(&self, looped: &Loop, item_and_index: [Node; 2]) -> Self {
        self.binding([&looped.item].into_iter().chain(&looped.index), item_and_index)
    }
}

impl Evaluator<'_> {
    pub(super) fn evaluate(&self, expression: &Expression, context: &Context) -> Node {
        let at = Some(context.scope.at(&expression.range));
        let literal = |kind| Node { literal: at.clone(), ..Node::new(kind) };
        self.ledger.metered(|| match &*expression.form {
            Form::Null => literal(Kind::Null),
            Form::Bool(value) => literal(Kind::Bool(*value)),
            Form::Number(value) => literal(Kind::Number(*value)),
            Form::Text(text) => literal(Kind::Text(text.clone())),
            Form::List(items) => {
                self.list(items, context).map_or_else(|unknown| unknown.reached_by(at.clone()), literal)
            }
            Form::Object(members) => {
                self.object(members, context).map_or_else(|unknown| unknown.reached_by(at.clone()), literal)
            }
            _ => self.computed(expression, context).reached_by(at.clone()),
        })
    }

    fn computed(&self, expression: &Expression, context: &Context) -> Node {
        match &*expression.form {
            Form::Joined(parts) => {
                let value = |part: &Expression| {
                    if let Form::Text(text) = &*part.form {
                        Node::text(text)
                    } else {
                        self.evaluate(part, context)
                    }
                };
                // `format` would take braces for its own, and `concat` would join lists.
                let as_text = |value: Node| {
                    if value.children().next().is_some() {
                        functions::call("string", &[value])
                    } else {
                        value
                    }
                };
                self.apply("concat", &parts.iter().map(value).map(as_text).collect::<Vec<_>>())
            }
            Form::Name(name) => self.named(name, context),
            Form::For(looped, body) => {
                let (collection, block) =
                    (self.evaluate(&looped.over, context), context.scope.at(&expression.range));
                if !collection.is_list() {
                    return symbol::looped(&collection, |item| {
                        self.evaluate(body, &context.round(looped, [item.clone(), item]))
                    });
                }
                let item = |(index, inner): (usize, &Context)| {
                    let round = Round { collection: collection.clone(), index, block: block.clone() };
                    self.evaluate(body, inner).with(|lineage| lineage.round = Some(round))
                };
                Node::list(context.rounds(looped, &collection).iter().enumerate().map(item))
            }
            Form::Call(name, arguments) => {
                self.call(name.trim_start_matches("sys.").trim_start_matches("az."), arguments, context)
            }
            Form::Access { .. } => self.accessed(expression, context).unwrap_or_else(Node::null),
            Form::Child(parent, name) => self.child(&self.evaluate(parent, context), name),
            _ => invalid("an expression", Flaw::Misplaced),
        }
    }

    /// The error is the list as an unknown value.
    fn list(&self, items: &[Expression], context: &Context) -> Result<Kind, Node> {
        let mut values = Vec::new();
        for item in items {
            let Form::Spread(spread) = &*item.form else {
                values.push(self.evaluate(item, context));
                continue;
            };
            let spread = self.evaluate(spread, context);
            self.ledger.budget.spend_on([&spread]);
            values.extend_from_slice(if spread.is_list() {
                spread.items()
            } else {
                Err(unusable("concat", &spread))?
            });
        }
        Ok(Kind::List(values))
    }

    fn object(&self, members: &[(Option<Expression>, Expression)], context: &Context) -> Result<Kind, Node> {
        let mut entries = Vec::new();
        for (key, value) in members {
            let value = self.evaluate(value, context);
            match key {
                Some(key) => {
                    let name = self.evaluate(key, context);
                    entries.push(Entry {
                        key: functions::symbolic(&name).ok_or(name)?,
                        key_start: key.range.start,
                        value,
                    });
                }
                None if value.is_object() => {
                    self.ledger.budget.spend_on([&value]);
                    entries.extend_from_slice(value.entries());
                }
                None => return Err(unusable("shallowMerge", &value)),
            }
        }
        // Of two with one key, the later holds.
        let mut seen = std::collections::HashSet::new();
        entries.reverse();
        entries.retain(|entry| seen.insert(entry.key.to_lowercase()));
        entries.reverse();
        Ok(Kind::Object(entries))
    }

    /// `None` if a safe access found nothing, which ends the whole chain.
    fn accessed(&self, expression: &Expression, context: &Context) -> Option<Node> {
        let Form::Access { base, key, is_safe, from_end } = &*expression.form else {
            return Some(self.evaluate(expression, context));
        };
        let mut key = self.evaluate(key, context);
        if let (Form::Name(alias), Some(name)) = (&*base.form, key.str())
            && let Some(imported) = self.imported_as(alias, &context.scope)
        {
            return Some(self.named(name, &imported.context()));
        }
        let base = self.accessed(base, context)?;
        if let Some(property) = self.property(&base, &key) {
            return Some(property);
        }
        if *from_end {
            key = functions::call("sub", &[functions::call("length", std::slice::from_ref(&base)), key]);
        }
        let value = functions::access(&base, &key);
        let is_absent = symbol::is_invalid(&value) && base.cause().is_none() && key.cause().is_none();
        (!(*is_safe && (is_absent || value.is_null()))).then_some(value)
    }

    pub(super) fn named(&self, name: &str, context: &Context) -> Node {
        if let Some((_, value)) = context.bound.iter().rfind(|(other, _)| other == name) {
            return value.clone();
        }
        let scope = &context.scope;
        let Some(declaration) = scope.program.find(name, false) else {
            let is_broken = scope.program.broken.iter().any(|broken| broken.name == name);
            return invalid(name, if is_broken { Flaw::Syntax } else { Flaw::Undeclared });
        };
        self.ledger.remembered(&format!("{}{name}", scope.prefix), || match &declaration.what {
            What::Parameter { .. } => self.parameter(declaration, scope),
            What::Variable(value) => self.evaluate(value, &scope.context()),
            What::Resource(_) | What::Module(_) => self.expanded(declaration, &scope.context(), None),
            _ => match self.definition(name, scope) {
                Some((origin, original)) if origin.file != scope.file => {
                    self.named(&original.name, &origin.context())
                }
                _ => symbol::deployed(&format!(
                    "{name}, which is imported from a file that is not among these"
                )),
            },
        })
    }

    fn imported(&self, path: &str, scope: &Scope) -> Option<Rc<Scope>> {
        let path = self.path_from(scope, path);
        self.scope(&path, format!("{path}:"), Giver::Nowhere).ok()
    }

    /// The file of `import * as alias`.
    fn imported_as(&self, alias: &str, scope: &Scope) -> Option<Rc<Scope>> {
        let What::Import { path, original: None } = &scope.program.find(alias, false)?.what else {
            return None;
        };
        self.imported(path, scope)
    }

    /// Where a name is declared, here or in a file that it is imported from.
    pub(super) fn definition(&self, name: &str, scope: &Rc<Scope>) -> Option<(Rc<Scope>, Rc<Declaration>)> {
        let (origin, name) = match name.split_once('.') {
            Some((alias, name)) => (self.imported_as(alias, scope)?, name),
            None => match &scope.program.find(name, false)?.what {
                What::Import { path, original } => (self.imported(path, scope)?, original.as_deref()?),
                _ => (scope.clone(), name),
            },
        };
        let declaration = origin.program.find(name, false)?.clone();
        Some((origin, declaration))
    }

    fn call(&self, name: &str, arguments: &[Expression], context: &Context) -> Node {
        let value = |argument: &Expression| self.evaluate(argument, context);
        if let ("if", [test, yes, no]) = (name, arguments) {
            let test = value(test);
            return match *test.kind {
                Kind::Bool(holds) => value(if holds { yes } else { no }).made_from(&[test]),
                _ => self.apply("if", &[test, value(yes), value(no)]),
            };
        }
        if let [first, rest @ ..] = arguments
            && rest.iter().any(|argument| matches!(*argument.form, Form::Lambda(..)))
        {
            let argument = |place: usize, values: &[Node]| match &*rest[place].form {
                Form::Lambda(names, body) => {
                    self.evaluate(body, &context.binding(names, values.iter().cloned()))
                }
                _ => value(&rest[place]),
            };
            return lambdas::call(&name.to_lowercase(), &value(first), rest.len(), &argument);
        }
        let values: Vec<Node> = arguments.iter().map(value).collect();
        if let Some((origin, declaration)) = self.definition(name, &context.scope)
            && let What::Function { parameters, body } = &declaration.what
        {
            return self.evaluate(body, &origin.context().binding(parameters, values));
        }
        match (name, &values[..]) {
            ("any", [only]) => only.clone(),
            ("loadJsonContent" | "loadYamlContent", [path, rest @ ..]) => {
                let path = self.path_from(&context.scope, path.str().unwrap_or_default());
                let content =
                    self.ledger.data_file(&path, (name == "loadYamlContent").then_some(Dialect::Bicep));
                rest.first().and_then(Node::str).map_or(content.clone(), |query| at_json_path(content, query))
            }
            ("readEnvironmentVariable", [variable, default @ ..]) => {
                let variable = variable.str().unwrap_or_default();
                let value = self.ledger.environment_variable(variable, default.first().cloned());
                value.unwrap_or_else(|| symbol::deployed(variable))
            }
            ("equals", [one, other]) if self.is_instance(one) && other.is_null() => {
                Node::new(Kind::Bool(false))
            }
            _ => self.apply(&name.replace('.', "_"), &values),
        }
    }

    fn apply(&self, function: &str, values: &[Node]) -> Node {
        functions::apply(&self.ledger.budget, function, values)
    }
}

/// Only a JSONPath that names one value by its keys and indexes is followed.
fn at_json_path(content: Node, query: &str) -> Node {
    if query.contains(['*', '?', ':', ',', '(']) || query.contains("..") {
        return symbol::deployed(&format!("the JSONPath {query}"));
    }
    let turns = query.trim_start_matches('$').split(['.', '[', ']']).filter(|turn| !turn.is_empty());
    turns.fold(content, |value, turn| match turn.parse() {
        Ok(place) if value.is_list() => functions::access(&value, &index(place)),
        _ => functions::access(&value, &Node::text(turn.trim_matches('\''))),
    })
}
