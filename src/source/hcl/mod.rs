//! HCL, the syntax of Terraform: files as blocks and attributes with their positions, and new text.

mod json_syntax;
mod repeated_keys;
mod write;

use std::rc::Rc;

use hcl_edit::Span;
use hcl_edit::expr::Expression;
use hcl_edit::structure::Structure;
pub use json_syntax::{from_json, located};
pub use write::{Block, escape, expression, list, quote};

use super::json::{Location, Node};
use crate::message::SyntaxError;

/// A block that was read, or a whole file.
#[derive(Clone)]
pub struct Body {
    pub kind: String,
    pub labels: Vec<String>,
    pub at: Location,
    pub attributes: Vec<Rc<Attribute>>,
    pub blocks: Vec<Rc<Body>>,
}

pub struct Attribute {
    pub name: String,
    pub at: Location,
    pub expression: Expression,
    /// What a JSON file has for it. The expression then knows no places.
    pub json: Option<Node>,
}

impl Attribute {
    /// The file that the spans of its expression are in.
    pub fn spans_file(&self) -> Option<usize> {
        self.json.is_none().then_some(self.at.file)
    }
}

pub fn parse(text: &str, file: usize) -> Result<Rc<Body>, SyntaxError> {
    // Spaces of the same length keep every offset.
    let unmarked = text.strip_prefix('\u{feff}').map(|rest| format!("   {rest}"));
    let body = repeated_keys::parse_body(unmarked.as_deref().unwrap_or(text))
        .map_err(|error| SyntaxError::at(text, error.location().offset(), error.message()))?;
    Ok(Rc::new(Body::of(body, Location { file, range: 0..0 })))
}

impl Body {
    fn empty(kind: &str, labels: Vec<String>, at: Location) -> Self {
        Self { kind: kind.to_owned(), labels, at, attributes: Vec::new(), blocks: Vec::new() }
    }

    fn of(parsed: hcl_edit::structure::Body, at: Location) -> Self {
        let mut body = Self::empty("", Vec::new(), at);
        for structure in parsed {
            let at = Location { file: body.at.file, range: structure.span().unwrap_or_default() };
            match structure {
                Structure::Attribute(attribute) => {
                    let name = attribute.key.as_str().to_owned();
                    body.attributes.push(Rc::new(Attribute {
                        name,
                        at,
                        expression: attribute.value,
                        json: None,
                    }));
                }
                Structure::Block(block) => {
                    let labels = block.labels.iter().map(|label| label.as_str().to_owned()).collect();
                    body.blocks.push(Rc::new(Self {
                        kind: block.ident.as_str().to_owned(),
                        labels,
                        ..Self::of(block.body, at)
                    }));
                }
            }
        }
        body
    }

    pub fn attribute(&self, name: &str) -> Option<&Rc<Attribute>> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Rc<Self>> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }

    pub fn label(&self, index: usize) -> &str {
        self.labels.get(index).map_or("", String::as_str)
    }

    /// The kind of the blocks that it stands for, which a dynamic one has for its label.
    pub fn makes(&self) -> &str {
        if self.kind == "dynamic" { self.label(0) } else { &self.kind }
    }
}
