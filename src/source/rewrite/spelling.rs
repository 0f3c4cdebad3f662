//! Values as one file would write them.

use serde_json::Value;

use super::JsonSpelling;
use crate::source::bicep::write as bicep;
use crate::source::files::Files;
use crate::source::hcl::{self, Block};
use crate::source::json::Node;
use crate::source::symbol;

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Hcl,
    Bicep,
    Json,
    /// Only its single values are rewritten, as JSON would spell them.
    Yaml,
}

pub struct Speller<'a> {
    file: usize,
    json_spelling: JsonSpelling<'a>,
    pub syntax: Syntax,
    is_parameters_file: bool,
    /// Ids and unknown values as readable text, each with an expression that the file has for it.
    references: Vec<(String, String)>,
}

impl<'a> Speller<'a> {
    /// `root` is the policy's resource.
    pub fn of(file: usize, root: &Node, files: &Files, json_spelling: JsonSpelling<'a>) -> Self {
        let path = &files.get(file).path;
        let syntax = match path.rsplit('.').next() {
            Some("bicep" | "bicepparam") => Syntax::Bicep,
            Some("tf" | "tofu" | "tfvars" | "hcl") => Syntax::Hcl,
            Some("yaml" | "yml") => Syntax::Yaml,
            _ => Syntax::Json,
        };
        let (mut references, mut open) = (Vec::new(), std::collections::VecDeque::from([root]));
        // From the outside in, since an expression further out is valid in more places.
        while let Some(node) = open.pop_front() {
            open.extend(node.children());
            let is_reference = |text: &String| {
                node.cause().is_some() || text.starts_with("/subscriptions/") || text.starts_with("asg-")
            };
            if let Some((text, at)) =
                symbol::shown(node).filter(is_reference).zip(node.via.first().filter(|at| at.file == file))
            {
                references.push((text, files.text_at(at)));
            }
        }
        Self { file, json_spelling, syntax, is_parameters_file: path.ends_with(".bicepparam"), references }
    }

    /// `None` if it holds something unknown that the file has no way to say.
    fn spelt(&self, write: impl FnOnce(&mut dyn FnMut(&str) -> String) -> String) -> Option<String> {
        let mut is_whole = true;
        let text = write(&mut |text| {
            let expression = self.text(&symbol::readable(text));
            is_whole &= expression.is_some();
            expression.unwrap_or_default()
        });
        is_whole.then_some(text)
    }

    pub fn value(&self, value: &Value) -> Option<String> {
        self.spelt(|text| match self.syntax {
            Syntax::Hcl => hcl::expression(value, text),
            Syntax::Bicep => bicep::value(value, "", text),
            Syntax::Json | Syntax::Yaml => value.to_string(),
        })
    }

    /// With each string as a JSON file must have it: as an expression of the file's, or escaped.
    pub fn json(&self, value: &Value) -> Option<Value> {
        let spell = |text: &str| match self.known(&symbol::readable(text)) {
            Some(written) => serde_json::from_str(&written).ok(),
            None => Some((self.json_spelling)(self.file, text)),
        };
        Some(match value {
            Value::String(text) => spell(text)?.into(),
            Value::Array(items) => items.iter().map(|item| self.json(item)).collect::<Option<Value>>()?,
            Value::Object(members) => {
                let member = |(key, member): (&String, &Value)| Some((spell(key)?, self.json(member)?));
                members.iter().map(member).collect::<Option<Value>>()?
            }
            single => single.clone(),
        })
    }

    fn known(&self, text: &str) -> Option<String> {
        self.references.iter().find(|(other, _)| other == text).map(|(_, expression)| expression.clone())
    }

    /// In HCL, with `as_block`, a list of objects is written as blocks and an address makes a resource.
    pub fn member(&self, key: &str, value: &Value, as_block: bool) -> Option<String> {
        match (self.syntax, value) {
            (Syntax::Hcl, Value::Object(_)) if as_block && key.contains('.') => {
                let mut segments = key.rsplit('.');
                let (label, kind) = (segments.next()?, segments.next()?);
                self.block(&format!("resource \"{kind}\" \"{label}\""), value)
            }
            (Syntax::Hcl, Value::Array(items)) if as_block && items.first().is_some_and(Value::is_object) => {
                Some(items.iter().map(|item| self.block(key, item)).collect::<Option<Vec<_>>>()?.join("\n\n"))
            }
            (Syntax::Hcl, _) => {
                let is_plain = hcl_edit::Ident::try_new(key).is_ok();
                Some(format!(
                    "{} = {}",
                    if is_plain { key.to_owned() } else { hcl::quote(key) },
                    self.value(value)?
                ))
            }
            _ if self.is_parameters_file && as_block => Some(format!("param {key} = {}", self.value(value)?)),
            _ => Some(format!("{}: {}", self.spelt(|text| bicep::key(key, text))?, self.value(value)?)),
        }
    }

    pub fn block(&self, head: &str, arguments: &Value) -> Option<String> {
        self.spelt(|text| Block::of(head, arguments, text).text().trim_end().to_owned())
    }

    fn text(&self, text: &str) -> Option<String> {
        if let Some(expression) = self.known(text) {
            return Some(expression);
        }
        let is_hcl = self.syntax == Syntax::Hcl;
        let escape = if is_hcl { hcl::escape } else { bicep::escape };
        let (mut inside, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once(['‹', '⟦']) {
            let (name, after) = after.split_once(['›', '⟧'])?;
            let expression = self.known(&format!("‹{name}›")).or_else(|| self.reference(name))?;
            if before.is_empty() && after.is_empty() && inside.is_empty() {
                return Some(expression);
            }
            inside += &format!("{}${{{expression}}}", escape(before));
            rest = after;
        }
        let quote = if is_hcl { '"' } else { '\'' };
        Some(format!("{quote}{inside}{}{quote}", escape(rest)))
    }

    /// The likely expression for an unknown value. Reading the files again shows whether it is right.
    fn reference(&self, name: &str) -> Option<String> {
        if name.contains(' ') {
            return None;
        }
        let mut own = name;
        while let Some((_, rest)) = own
            .strip_prefix("module.")
            .and_then(|call| call.split_once('.'))
            .filter(|(_, rest)| rest.contains('.'))
        {
            own = rest;
        }
        match self.syntax {
            Syntax::Hcl if own.contains('(') => None,
            Syntax::Hcl if !own.contains('.') => Some(format!("var.{own}")),
            Syntax::Hcl | Syntax::Bicep => Some(own.to_owned()),
            Syntax::Json | Syntax::Yaml => None,
        }
    }
}
