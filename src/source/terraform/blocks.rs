//! Works out a block: its arguments, and its plain and dynamic blocks.

use std::rc::Rc;

use super::values;
use super::variables::asked_for;
use super::{Context, Evaluator};
use crate::message::Flaw;
use crate::source::hcl::{Attribute, Body};
use crate::source::json::{Entry, Kind, Node};
use crate::source::lineage::Round;
use crate::source::symbol;

/// What Terraform reads itself, and hands to no provider.
const META: [&str; 9] = [
    "count",
    "for_each",
    "provider",
    "providers",
    "depends_on",
    "lifecycle",
    "timeouts",
    "provisioner",
    "connection",
];

impl Evaluator<'_> {
    pub(super) fn body(&self, block: &Body, context: &Context) -> Node {
        self.ledger.metered(|| {
            let attributes =
                block.attributes.iter().filter(|attribute| !META.contains(&attribute.name.as_str()));
            let entry = |attribute: &Rc<Attribute>| Entry {
                key: attribute.name.clone(),
                key_start: attribute.at.range.start,
                value: asked_for(self.attribute(attribute, context)),
            };
            let mut entries: Vec<Entry> = attributes.map(entry).collect();
            let mut kinds: Vec<&str> = Vec::new();
            for kind in block.blocks.iter().map(|child| child.makes()).filter(|kind| !META.contains(kind)) {
                if kinds.contains(&kind) {
                    continue;
                }
                kinds.push(kind);
                let made = block
                    .blocks
                    .iter()
                    .filter(|child| child.makes() == kind)
                    .map(|child| self.made_by(child, context));
                let value = made
                    .collect::<Result<Vec<_>, _>>()
                    .map_or_else(asked_for, |made| Node::list(made.concat()));
                if value.cause().is_some() || !value.items().is_empty() {
                    entries.push(Entry { key: kind.to_owned(), key_start: 0, value });
                }
            }
            Node { literal: Some(block.at.clone()), ..Node::new(Kind::Object(entries)) }
        })
    }

    /// The error stands for an unknown number of blocks.
    fn made_by(&self, block: &Body, context: &Context) -> Result<Vec<Node>, Node> {
        if block.kind != "dynamic" {
            return Ok(vec![self.body(block, context)]);
        }
        let (Some(collection), Some(content)) =
            (self.argument(block, "for_each", context), block.blocks_of("content").next())
        else {
            return Err(symbol::invalid(block.label(0), Flaw::IncompleteLoop));
        };
        let iterator = block
            .attribute("iterator")
            .and_then(|name| name.expression.as_variable())
            .map_or(block.label(0), |name| name.as_str());
        let made_of = |key: Node, value: Node| {
            self.body(content, &context.binding(iterator, Node::object([("key", key), ("value", value)])))
        };
        let pairs = values::pairs(&collection).ok_or_else(|| {
            symbol::looped(&collection, |item| made_of(item.clone(), item)).reached_by(Some(block.at.clone()))
        })?;
        let made = pairs.into_iter().map(|(index, key, value)| {
            let round = Round { collection: collection.clone(), index, block: block.at.clone() };
            made_of(key, value).with(|lineage| lineage.round = Some(round))
        });
        Ok(made.collect())
    }
}
