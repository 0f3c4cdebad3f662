//! Brings a variable's value to its declared type.

use hcl_edit::expr::{Expression, ObjectKey};

use super::values;
use super::{Context, Evaluator};
use crate::message::Expected;
use crate::source::json::{Entry, Kind, Node};
use crate::source::lineage::{Collection, Vacancy};

/// As in `list(string)`. Terraform 0.11 had types in quotation marks.
fn parts(kind: &Expression) -> (&str, Vec<&Expression>) {
    match kind {
        Expression::Variable(name) => (name.as_str(), Vec::new()),
        Expression::FuncCall(call) => (call.name.name.as_str(), call.args.iter().collect()),
        _ => (kind.as_str().unwrap_or("any"), Vec::new()),
    }
}

pub fn is_text(kind: &Expression) -> bool {
    parts(kind).0 == "string"
}

/// Whether a value that is typed for it is taken as it stands, and not as an expression.
pub fn is_single(kind: &Expression) -> bool {
    ["string", "number", "bool"].contains(&parts(kind).0)
}

/// To `string`, `number` or `bool`.
pub fn single(value: &Node, kind: &str) -> Option<Node> {
    let converted = match kind {
        _ if value.is_null() || value.cause().is_some() => return Some(value.clone()),
        "string" => Kind::Text(value.scalar()?),
        "number" => Kind::Number(value.number()?),
        _ => Kind::Bool(value.boolean()?),
    };
    Some(value.holding(converted))
}

impl Evaluator<'_> {
    pub(super) fn converted(
        &self,
        value: &Node,
        kind: &Expression,
        context: &Context,
    ) -> Result<Node, Expected> {
        let (name, inner) = parts(kind);
        let wrong = || Expected::OfType(name.to_owned());
        let each =
            |item: &Node| inner.first().map_or(Ok(item.clone()), |kind| self.converted(item, kind, context));
        let kind = match (name, &*value.kind) {
            (_, Kind::Null | Kind::Unknown { .. }) | ("any", _) => return Ok(value.clone()),
            ("string" | "number" | "bool", _) => return single(value, name).ok_or_else(wrong),
            ("list", Kind::List(items)) => Kind::List(items.iter().map(each).collect::<Result<_, _>>()?),
            ("set", Kind::List(items)) => {
                Kind::List(values::set(items.iter().map(each).collect::<Result<_, _>>()?))
            }
            ("tuple", Kind::List(items)) => {
                let kinds = inner
                    .first()
                    .and_then(|kinds| kinds.as_array())
                    .filter(|kinds| kinds.len() == items.len())
                    .ok_or_else(wrong)?;
                Kind::List(
                    items
                        .iter()
                        .zip(kinds)
                        .map(|(item, kind)| self.converted(item, kind, context))
                        .collect::<Result<_, _>>()?,
                )
            }
            ("map", Kind::Object(entries)) => {
                let entry = |entry: &Entry| Ok(Entry { value: each(&entry.value)?, ..entry.clone() });
                Kind::Object(entries.iter().map(entry).collect::<Result<_, Expected>>()?)
            }
            ("object", Kind::Object(_)) => {
                let attributes =
                    inner.first().and_then(|attributes| attributes.as_object()).ok_or_else(wrong)?;
                let entries =
                    attributes.iter().map(|(key, kind)| self.attribute_of(value, key, kind.expr(), context));
                Kind::Object(entries.collect::<Result<_, _>>()?)
            }
            _ => return Err(wrong()),
        };
        self.ledger.budget.spend_on([value]);
        Ok(value.holding(kind).into_collection(match name {
            "set" => Collection::Set,
            "list" | "map" => Collection::Typed,
            _ => Collection::Literal,
        }))
    }

    fn attribute_of(
        &self,
        object: &Node,
        key: &ObjectKey,
        kind: &Expression,
        context: &Context,
    ) -> Result<Entry, Expected> {
        let key = key
            .as_ident()
            .map(|name| name.as_str())
            .or(key.as_expr().and_then(Expression::as_str))
            .unwrap_or_default()
            .to_owned();
        let given = object.entries().iter().rfind(|entry| entry.key == key);
        let (kind, default) = match parts(kind) {
            ("optional", arguments) if !arguments.is_empty() => (arguments[0], arguments.get(1).copied()),
            _ if given.is_none() => return Err(Expected::WithAttribute(key)),
            _ => (kind, None),
        };
        let value = match (given, default) {
            (Some(given), _) if !given.value.is_null() || default.is_none() => given.value.clone(),
            (_, default) => default.map_or_else(Node::null, |default| self.evaluate(default, context)),
        };
        let mut value = self
            .converted(&value, kind, context)
            .map_err(|expected| Expected::Attribute(key.clone(), expected.into()))?;
        // An object that stands beside the default is no more specific than that.
        if let Some(container) = object
            .literal
            .clone()
            .filter(|at| given.is_none() && (default.is_none() || Some(at.file) != context.file))
        {
            let opening = Vacancy { container, key: key.clone(), is_text: is_text(kind), is_wrapped: false };
            value = value.with(|lineage| lineage.opening = Some(opening));
        }
        Ok(Entry { key, key_start: given.map_or(0, |entry| entry.key_start), value })
    }
}
