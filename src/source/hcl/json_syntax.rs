//! Terraform's JSON syntax, as the blocks and expressions that the same file would have in HCL.

use std::rc::Rc;

use hcl_edit::expr::{Array, Expression, Object, ObjectKey};
use hcl_edit::template::StringTemplate;
use hcl_edit::{Number, parser};

use super::{Attribute, Body};
use crate::message::SyntaxError;
use crate::source::json::{self, Entry, Kind, Location, Node};

/// Only a provider's schema tells a block from a map. Inside a resource, these are the maps.
const MAP_ARGUMENTS: [&str; 4] = ["tags", "properties", "body", "labels"];

/// What the members of an object are.
#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Resource,
    Variable,
    /// Locals, outputs and the arguments of a module.
    Arguments,
}

pub fn from_json(text: &str, file: usize) -> Result<Rc<Body>, SyntaxError> {
    let mut body = Body::empty("", Vec::new(), Location { file, range: 0..0 });
    for entry in json::parse(text, file)?.entries() {
        let (labels, inside) = match entry.key.as_str() {
            "resource" | "data" | "ephemeral" => (2, Inside::Resource),
            "variable" => (1, Inside::Variable),
            "module" | "output" | "provider" => (1, Inside::Arguments),
            _ => (0, Inside::Arguments),
        };
        body.blocks.extend(blocks(&entry.key, Vec::new(), labels, &entry.value, inside));
    }
    Ok(Rc::new(body))
}

/// The first `depth` levels of keys are labels. A list at any level stands for several blocks.
fn blocks(kind: &str, labels: Vec<String>, depth: usize, node: &Node, inside: Inside) -> Vec<Rc<Body>> {
    if node.is_list() {
        return node
            .items()
            .iter()
            .flat_map(|item| blocks(kind, labels.clone(), depth, item, inside))
            .collect();
    }
    let entries = node.entries().iter().filter(|entry| entry.key != "//");
    if depth > 0 {
        let labelled = |entry: &Entry| {
            blocks(
                kind,
                [&labels[..], std::slice::from_ref(&entry.key)].concat(),
                depth - 1,
                &entry.value,
                inside,
            )
        };
        return entries.flat_map(labelled).collect();
    }
    let Some(at) = node.literal.clone().filter(|_| node.is_object()) else { return Vec::new() };
    let mut body = Body::empty(kind, labels, at.clone());
    for entry in entries {
        let key = entry.key.as_str();
        if is_block(entry, inside) {
            let depth = usize::from(key == "dynamic");
            body.blocks.extend(blocks(key, Vec::new(), depth, &entry.value, Inside::Resource));
            continue;
        }
        let is_code =
            (inside == Inside::Variable && key == "type") || (kind == "dynamic" && key == "iterator");
        let code = entry.value.str().filter(|_| is_code).and_then(|code| parser::parse_expr(code).ok());
        // A variable's default holds no templates.
        let expression = code.unwrap_or_else(|| expression(&entry.value, inside != Inside::Variable));
        let end = entry.value.literal.as_ref().map_or(entry.key_start, |at| at.range.end);
        let at = Location { file: at.file, range: entry.key_start..end };
        let json = Some(entry.value.clone());
        body.attributes.push(Rc::new(Attribute { name: entry.key.clone(), at, expression, json }));
    }
    vec![Rc::new(body)]
}

fn is_block(entry: &Entry, inside: Inside) -> bool {
    let (key, value) = (entry.key.as_str(), &entry.value);
    let holds_objects = value.is_object() || value.items().first().is_some_and(Node::is_object);
    let is_map_of_text = value.is_object() && value.children().all(|member| member.str().is_some());
    match inside {
        Inside::Variable => key == "validation",
        Inside::Arguments => false,
        Inside::Resource if key == "dimensions" => holds_objects && !is_map_of_text,
        Inside::Resource => holds_objects && key != "for_each" && !MAP_ARGUMENTS.contains(&key),
    }
}

fn expression(node: &Node, has_templates: bool) -> Expression {
    match &*node.kind {
        Kind::Text(text) => string(text, has_templates),
        Kind::Bool(value) => Expression::from(*value),
        Kind::Number(value) => Number::from_f64(*value).map_or_else(Expression::null, Expression::from),
        Kind::List(items) => {
            items.iter().map(|item| expression(item, has_templates)).collect::<Array>().into()
        }
        Kind::Object(entries) => {
            let member = |entry: &Entry| {
                (
                    ObjectKey::Expression(string(&entry.key, has_templates)),
                    expression(&entry.value, has_templates),
                )
            };
            entries.iter().map(member).collect::<Object>().into()
        }
        Kind::Null | Kind::Unknown { .. } => Expression::null(),
    }
}

fn is_template(text: &str) -> bool {
    text.contains("${") || text.contains("%{")
}

fn string(text: &str, has_templates: bool) -> Expression {
    match parser::parse_template(text) {
        Ok(template) if has_templates && is_template(text) => {
            template.into_iter().collect::<StringTemplate>().into()
        }
        _ => Expression::from(text),
    }
}

/// An attribute's value, with the places that its parts have in the JSON.
pub fn located(value: &Node, written: &Node) -> Node {
    if written.str().is_some_and(is_template) {
        return value.clone().reached_by(written.literal.clone());
    }
    if value.cause().is_some() || value.children().count() != written.children().count() {
        return value.clone();
    }
    let mut parts = written.children();
    let placed =
        value.with_children(|_, child| parts.next().map_or(child.clone(), |part| located(child, part)));
    Node { literal: written.literal.clone(), ..placed }
}
