//! The value of an expression.

use std::collections::HashMap;

use hcl_edit::Span;
use hcl_edit::expr::{
    Conditional, Expression, ForExpr, Object, ObjectKey, Traversal, TraversalOperator, UnaryOperator,
};
use hcl_edit::template::{Directive, Element, Strip, Template};

use super::values::{self, boolean, joined, not_iterable, number, unknown_by};
use super::{Context, Evaluator, numbers, variables};
use crate::message::Flaw;
use crate::source::hcl::{self, Attribute, Body};
use crate::source::json::{Entry, Kind, Location, Node};
use crate::source::lineage::Collection;
use crate::source::symbol::{self, code, invalid};

impl Evaluator<'_> {
    pub(super) fn attribute(&self, attribute: &Attribute, context: &Context) -> Node {
        self.ledger.needs(attribute.at.file);
        let value = self
            .evaluate(&attribute.expression, &Context { file: attribute.spans_file(), ..context.clone() });
        attribute.json.as_ref().map_or(value.clone(), |written| hcl::located(&value, written))
    }

    pub(super) fn argument(&self, block: &Body, name: &str, context: &Context) -> Option<Node> {
        Some(self.attribute(block.attribute(name)?, context))
    }

    pub(super) fn evaluate(&self, expression: &Expression, context: &Context) -> Node {
        let at = context.file.zip(expression.span()).map(|(file, range)| Location { file, range });
        let literal = |kind| Node { literal: at.clone(), ..Node::new(kind) };
        self.ledger.metered(|| match expression {
            Expression::Null(_) => literal(Kind::Null),
            Expression::Bool(value) => literal(Kind::Bool(*value.value())),
            Expression::Number(value) => literal(Kind::Number(value.as_f64().unwrap_or(f64::INFINITY))),
            Expression::String(text) => literal(Kind::Text(text.value().clone())),
            Expression::Array(items) => {
                literal(Kind::List(items.iter().map(|item| self.evaluate(item, context)).collect()))
            }
            Expression::Object(object) => match self.object(object, context) {
                Ok(entries) => literal(Kind::Object(entries)),
                Err(unknown) => unknown.reached_by(at.clone()),
            },
            _ => self.computed(expression, context).reached_by(at.clone()),
        })
    }

    fn computed(&self, expression: &Expression, context: &Context) -> Node {
        match expression {
            Expression::StringTemplate(template) => self.template(template, context),
            Expression::HeredocTemplate(heredoc) => self.template(&heredoc.template, context),
            Expression::Parenthesis(inner) => self.evaluate(inner.inner(), context),
            Expression::Variable(name) => self.bound(name, context).unwrap_or_else(|| symbol::deployed(name)),
            Expression::Conditional(conditional) => self.conditional(conditional, context),
            Expression::FuncCall(call) => self.call(call, context),
            Expression::Traversal(traversal) => self.traversal(traversal, context),
            Expression::ForExpr(looped) => {
                self.for_expression(looped, context).unwrap_or_else(|unknown| unknown)
            }
            Expression::BinaryOp(binary) => {
                let [left, right] =
                    [&binary.lhs_expr, &binary.rhs_expr].map(|operand| self.evaluate(operand, context));
                self.ledger.budget.spend_on([&left, &right]);
                values::operate(*binary.operator.value(), &left, &right)
            }
            Expression::UnaryOp(unary) => {
                let operand = [self.evaluate(&unary.expr, context)];
                let result = match unary.operator.value() {
                    UnaryOperator::Neg => {
                        numbers::exact(&operand[0]).map(|value| numbers::from_exact(-value))
                    }
                    UnaryOperator::Not => operand[0].boolean().map(|value| boolean(!value)),
                };
                let name = || format!("{}{}", unary.operator.as_str(), code(&operand[0]));
                let result = result
                    .map(|result| result.made_from(&operand))
                    .or_else(|| unknown_by(&operand, false, name));
                result.unwrap_or_else(|| invalid(&name(), Flaw::NoResult))
            }
            _ => self.evaluate(expression, context),
        }
    }

    /// The error is the object as an unknown value.
    fn object(&self, object: &Object, context: &Context) -> Result<Vec<Entry>, Node> {
        let mut entries = Vec::new();
        for (key, value) in object.iter() {
            let name = match key {
                ObjectKey::Ident(name) => name.as_str().to_owned(),
                ObjectKey::Expression(expression) => as_key(&self.evaluate(expression, context))?,
            };
            let key_start = key.span().map_or(0, |span| span.start);
            entries.push(Entry { key: name, key_start, value: self.evaluate(value.expr(), context) });
        }
        Ok(entries)
    }

    fn conditional(&self, conditional: &Conditional, context: &Context) -> Node {
        let test = self.evaluate(&conditional.cond_expr, context);
        let branch = |holds| {
            self.evaluate(if holds { &conditional.true_expr } else { &conditional.false_expr }, context)
        };
        match (test.boolean(), test.cause()) {
            (Some(holds), _) => {
                let chosen = branch(holds).made_from(&[test]);
                // Both branches take one type, which shows where `[]` or `{}` stands beside a list or a map.
                let is_empty = (chosen.is_list() || chosen.is_object()) && chosen.children().next().is_none();
                let is_bare = is_empty && chosen.collection() == Collection::Literal;
                if is_bare && branch(!holds).collection() == Collection::Typed {
                    return chosen.into_collection(Collection::Typed);
                }
                chosen
            }
            (None, Some(cause)) => {
                let (yes, no) = (branch(true), branch(false));
                if values::same(&yes, &no) && !symbol::is_invalid(&test) {
                    return Node { literal: None, via: Vec::new(), ..yes };
                }
                symbol::unknown(&format!("{} ? {} : {}", code(&test), code(&yes), code(&no)), cause.clone())
            }
            (None, None) => invalid(&code(&test), Flaw::NotACondition),
        }
    }

    fn template(&self, template: &Template, context: &Context) -> Node {
        match template.as_single_element() {
            // `"${x}"` is `x`, whatever its type.
            Some(Element::Interpolation(only)) => self.evaluate(&only.expr, context),
            _ => joined(&self.parts(template, (false, false), context)),
        }
    }

    /// `trimmed` says whether a `~` just outside it takes the space off its start, and off its end.
    fn parts(&self, template: &Template, trimmed: (bool, bool), context: &Context) -> Vec<Node> {
        let elements: Vec<&Element> = template.iter().collect();
        let mut parts = Vec::new();
        for (index, element) in elements.iter().enumerate() {
            match element {
                Element::Literal(text) => {
                    let after_tilde =
                        index.checked_sub(1).map_or(trimmed.0, |before| strips(elements[before]).1);
                    let before_tilde = elements.get(index + 1).map_or(trimmed.1, |next| strips(next).0);
                    let text = if after_tilde { text.trim_start() } else { text };
                    parts.push(Node::text(if before_tilde { text.trim_end() } else { text }));
                }
                Element::Interpolation(interpolation) => {
                    parts.push(self.evaluate(&interpolation.expr, context))
                }
                Element::Directive(directive) => {
                    parts.push(self.ledger.metered(|| self.directive(directive, context)))
                }
            }
        }
        self.ledger.budget.spend_on(&parts);
        parts
    }

    fn directive(&self, directive: &Directive, context: &Context) -> Node {
        let between = |open: Strip, close: Strip| (open.strip_end(), close.strip_start());
        match directive {
            Directive::If(choice) => {
                let (test, end) =
                    (self.evaluate(&choice.if_expr.cond_expr, context), choice.endif_expr.strip);
                let middle = choice.else_expr.as_ref().map_or(end, |otherwise| otherwise.strip);
                match (test.boolean(), &choice.else_expr) {
                    (Some(true), _) => joined(&self.parts(
                        &choice.if_expr.template,
                        between(choice.if_expr.strip, middle),
                        context,
                    )),
                    (Some(false), Some(otherwise)) => {
                        joined(&self.parts(&otherwise.template, between(middle, end), context))
                    }
                    (Some(false), None) => Node::text(""),
                    (None, _) => {
                        unknown_by(std::slice::from_ref(&test), false, || format!("if {}", code(&test)))
                            .unwrap_or_else(|| invalid(&code(&test), Flaw::NotACondition))
                    }
                }
            }
            Directive::For(looped) => {
                let (head, end) = (&looped.for_expr, looped.endfor_expr.strip);
                let collection = self.evaluate(&head.collection_expr, context);
                let Some(pairs) = values::pairs(&collection) else { return not_iterable(&collection) };
                let round = |(_, key, value)| {
                    let inner = context
                        .binding(head.key_var.as_ref().map_or("", |name| name), key)
                        .binding(&head.value_var, value);
                    self.ledger
                        .metered(|| joined(&self.parts(&head.template, between(head.strip, end), &inner)))
                };
                joined(&pairs.into_iter().map(round).collect::<Vec<_>>())
            }
        }
    }

    /// The error is the result as an unknown value.
    fn for_expression(&self, looped: &ForExpr, context: &Context) -> Result<Node, Node> {
        let collection = self.evaluate(&looped.intro.collection_expr, context);
        let Some(pairs) = values::pairs(&collection) else {
            return Err(symbol::looped(&collection, |item| {
                let inner = context
                    .binding(looped.intro.key_var.as_ref().map_or("", |name| name), item.clone())
                    .binding(&looped.intro.value_var, item);
                let parts = [
                    looped.key_expr.as_ref(),
                    Some(&looped.value_expr),
                    looped.cond.as_ref().map(|filter| &filter.expr),
                ];
                Node::list(parts.into_iter().flatten().map(|part| self.evaluate(part, &inner)))
            }));
        };
        let mut results: Vec<(String, Vec<Node>)> = Vec::new();
        let mut places = HashMap::new();
        for (_, key, value) in pairs {
            let inner = context
                .binding(looped.intro.key_var.as_ref().map_or("", |name| name), key)
                .binding(&looped.intro.value_var, value);
            if let Some(test) = looped.cond.as_ref().map(|filter| self.evaluate(&filter.expr, &inner))
                && !test.boolean().ok_or_else(|| not_iterable(&test))?
            {
                continue;
            }
            let name = looped.key_expr.as_ref().map(|key| as_key(&self.evaluate(key, &inner))).transpose()?;
            let place =
                name.clone().map_or(results.len(), |name| *places.entry(name).or_insert(results.len()));
            if place == results.len() {
                results.push((name.unwrap_or_default(), Vec::new()));
            } else if !looped.grouping {
                return Err(invalid(&results[place].0, Flaw::RepeatedKey));
            }
            results[place].1.push(self.evaluate(&looped.value_expr, &inner));
        }
        let results = results
            .into_iter()
            .map(|(key, mut group)| (key, if looped.grouping { Node::list(group) } else { group.remove(0) }));
        Ok(if looped.key_expr.is_some() {
            Node::object(results)
        } else {
            Node::list(results.map(|(_, value)| value))
        })
    }

    fn traversal(&self, traversal: &Traversal, context: &Context) -> Node {
        let steps: Vec<&TraversalOperator> = traversal.operators.iter().map(|step| step.value()).collect();
        let root = traversal.expr.as_variable().filter(|root| self.bound(root, context).is_none());
        let Some(root) = root else {
            return self.follow(self.evaluate(&traversal.expr, context), &steps, context);
        };
        let length = if ["data", "ephemeral"].contains(&root.as_str()) { 2 } else { 1 };
        let names = steps.iter().take(length).map_while(|step| match step {
            TraversalOperator::GetAttr(name) => Some(name.as_str()),
            TraversalOperator::Index(key) => key.as_str(),
            _ => None,
        });
        let names: Vec<&str> = names.collect();
        let start = self.reference(root, &names.join("."), &context.scope);
        let is_unfilled = root.as_str() == "var"
            && context.scope.call.is_none()
            && start.is_object()
            && start.entries().is_empty();
        let value = self.follow(start, &steps[names.len()..], context);
        if is_unfilled && symbol::is_invalid(&value) { variables::unfilled(&names.join(".")) } else { value }
    }

    fn follow(&self, mut value: Node, mut steps: &[&TraversalOperator], context: &Context) -> Node {
        while let [step, rest @ ..] = steps {
            steps = rest;
            value = match step {
                TraversalOperator::GetAttr(name) => self.member(&value, &Node::text(name.as_str()), false),
                TraversalOperator::LegacyIndex(index) => {
                    self.member(&value, &number(*index.value() as f64), true)
                }
                TraversalOperator::Index(key) => {
                    let key = self.evaluate(key, context);
                    self.member(&value, &key, true).made_from(&[key])
                }
                TraversalOperator::FullSplat(_) | TraversalOperator::AttrSplat(_) => {
                    // The older splat reaches only over the attributes that follow it.
                    let is_attribute = |step: &&&TraversalOperator| {
                        matches!(step, TraversalOperator::GetAttr(_) | TraversalOperator::LegacyIndex(_))
                    };
                    let is_full = matches!(step, TraversalOperator::FullSplat(_));
                    let own;
                    (own, steps) = rest.split_at(if is_full {
                        rest.len()
                    } else {
                        rest.iter().take_while(is_attribute).count()
                    });
                    let each = |item: &Node| self.ledger.metered(|| self.follow(item.clone(), own, context));
                    match &*value.kind {
                        Kind::Null => Node::list([]),
                        Kind::List(items) => Node::list(items.iter().map(each)),
                        Kind::Unknown { .. } if self.instance_in(&value).is_none() => not_iterable(&value),
                        _ => Node::list([each(&value)]),
                    }
                }
            };
        }
        value
    }

    fn bound(&self, name: &str, context: &Context) -> Option<Node> {
        let own = context.bound.iter().rfind(|(other, _)| other == name).map(|(_, value)| value.clone());
        own.or_else(|| self.terragrunt_name(name, &context.scope))
    }
}

fn as_key(key: &Node) -> Result<String, Node> {
    key.scalar().ok_or_else(|| match key.cause() {
        Some(_) => not_iterable(key),
        None => invalid(&code(key), Flaw::NotAKey),
    })
}

/// Whether it has a `~` at its start, and at its end.
fn strips(element: &Element) -> (bool, bool) {
    let (first, last) = match element {
        Element::Literal(_) => return (false, false),
        Element::Interpolation(interpolation) => (interpolation.strip, interpolation.strip),
        Element::Directive(directive) => match &**directive {
            Directive::If(choice) => (choice.if_expr.strip, choice.endif_expr.strip),
            Directive::For(looped) => (looped.for_expr.strip, looped.endfor_expr.strip),
        },
    };
    (first.strip_start(), last.strip_end())
}
