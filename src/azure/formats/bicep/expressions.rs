//! The value of an expression.

use std::rc::Rc;

use super::{Context, Evaluator, Given, Scope};
use crate::azure::formats::arm::functions;
use crate::source::bicep::{Declaration, Expression, Form, Loop, What};
use crate::source::json::{Entry, Kind, Node};
use crate::source::lineage::Round;
use crate::source::symbol::{self, invalid};

fn null() -> Node {
    Node::new(Kind::Null)
}

pub fn index(index: usize) -> Node {
    Node::new(Kind::Number(index as f64))
}

/// For a value that is not the list, object or boolean that `what` needs.
pub fn unusable(what: &str, value: &Node) -> Node {
    match value.cause() {
        Some(_) => functions::call(what, std::slice::from_ref(value)),
        None => invalid(&value.to_value().to_string(), &format!("{what} cannot use it")),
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
            Form::For(looped, body) => match self.rounds(looped, context) {
                Ok(rounds) => {
                    let (collection, block) =
                        (self.evaluate(&looped.over, context), context.scope.at(&expression.range));
                    let item = |(index, (_, inner)): (usize, &(Node, Context))| {
                        let round = Round { collection: collection.clone(), index, block: block.clone() };
                        self.evaluate(body, inner).with(|lineage| lineage.round = Some(round))
                    };
                    Node::list(rounds.iter().enumerate().map(item))
                }
                Err(unknown) => unknown,
            },
            Form::Call(name, arguments) => {
                self.call(name.trim_start_matches("sys.").trim_start_matches("az."), arguments, context)
            }
            Form::Access { .. } => self.accessed(expression, context).unwrap_or_else(null),
            Form::Child(parent, name) => self.child(&self.evaluate(parent, context), name),
            _ => invalid("an expression", "it cannot stand here"),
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

    /// Each item with what the loop's body can see. The error is the loop as an unknown value.
    pub(super) fn rounds(&self, looped: &Loop, context: &Context) -> Result<Vec<(Node, Context)>, Node> {
        let list = self.evaluate(&looped.over, context);
        if !list.is_list() {
            return Err(unusable("map", &list));
        }
        let round = |(number, item): (usize, &Node)| {
            (
                item.clone(),
                context
                    .binding([&looped.item].into_iter().chain(&looped.index), [item.clone(), index(number)]),
            )
        };
        Ok(list.items().iter().enumerate().map(round).collect())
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
            let broken = scope.program.broken.iter().find(|broken| broken.name == name);
            return invalid(
                name,
                &broken.map_or("nothing has that name".to_owned(), |broken| {
                    self.files.get(scope.file).named(&broken.cause)
                }),
            );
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
        self.scope(&path, format!("{path}:"), Given::Nowhere).ok()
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
            return self.with_lambdas(name, &value(first), rest, context).unwrap_or_else(|unknown| unknown);
        }
        let values: Vec<Node> = arguments.iter().map(value).collect();
        if let Some((origin, declaration)) = self.definition(name, &context.scope)
            && let What::Function { parameters, body } = &declaration.what
        {
            return self.evaluate(body, &origin.context().binding(parameters, values));
        }
        match (name, &values[..]) {
            ("any", [only]) => only.clone(),
            ("loadJsonContent", [path]) => {
                let path = self.path_from(&context.scope, path.str().unwrap_or_default());
                self.ledger
                    .json_file(self.files, &path)
                    .unwrap_or_else(|| symbol::deployed(&format!("{path}, which is not among the files")))
            }
            ("equals", [one, other]) if self.is_instance(one) && other.is_null() => {
                Node::new(Kind::Bool(false))
            }
            _ => self.apply(&name.replace('.', "_"), &values),
        }
    }

    fn apply(&self, function: &str, values: &[Node]) -> Node {
        let result = functions::call(function, values);
        self.ledger.budget.spend_on(values.iter().chain([&result]));
        // A value that was only passed on is still written where it was.
        if result.written().is_some() || result.children().next().is_some() {
            result
        } else {
            result.made_from(values)
        }
    }

    /// The error is the result as an unknown value.
    fn with_lambdas(
        &self,
        name: &str,
        first: &Node,
        rest: &[Expression],
        context: &Context,
    ) -> Result<Node, Node> {
        let call = |lambda: &Expression, values: &[Node]| match &*lambda.form {
            Form::Lambda(names, body) => self.evaluate(body, &context.binding(names, values.iter().cloned())),
            _ => invalid(name, "it needs a lambda"),
        };
        let items = || first.items().iter().enumerate().map(|(number, item)| [item.clone(), index(number)]);
        Ok(match (name, rest) {
            ("mapValues", [lambda]) if first.is_object() => Node::object(
                first
                    .entries()
                    .iter()
                    .map(|entry| (&entry.key, call(lambda, std::slice::from_ref(&entry.value)))),
            ),
            _ if !first.is_list() => unusable(name, first),
            ("map", [lambda]) => Node::list(items().map(|round| call(lambda, &round))),
            ("filter", [lambda]) => {
                let mut kept = Vec::new();
                for round in items() {
                    let test = call(lambda, &round);
                    kept.extend(
                        test.boolean().ok_or_else(|| unusable(name, &test))?.then(|| round[0].clone()),
                    );
                }
                Node::list(kept)
            }
            ("reduce", [start, lambda]) => items()
                .fold(self.evaluate(start, context), |so_far, [item, number]| {
                    call(lambda, &[so_far, item, number])
                }),
            ("toObject", [key, value @ ..]) => {
                let member = |round: [Node; 2]| {
                    let key = call(key, &round);
                    Ok((
                        key.scalar().ok_or_else(|| unusable(name, &key))?,
                        value.first().map_or(round[0].clone(), |value| call(value, &round)),
                    ))
                };
                Node::object(items().map(member).collect::<Result<Vec<_>, Node>>()?)
            }
            _ => symbol::deployed(&format!("{name}()")),
        })
    }
}
