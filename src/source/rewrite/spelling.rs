//! Values as one file would write them.

use serde_json::Value;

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
}

pub struct Speller {
    pub syntax: Syntax,
    is_parameters_file: bool,
    /// Ids and unknown values as readable text, each with an expression that the file has for it.
    references: Vec<(String, String)>,
}

impl Speller {
    /// `root` is the policy's resource.
    pub fn of(file: usize, root: &Node, files: &Files) -> Self {
        let path = &files.get(file).path;
        let syntax = match path.rsplit('.').next() {
            Some("bicep" | "bicepparam") => Syntax::Bicep,
            Some("json") => Syntax::Json,
            _ => Syntax::Hcl,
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
        Self { syntax, is_parameters_file: path.ends_with(".bicepparam"), references }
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
            Syntax::Json => value.to_string(),
        })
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
        let known = |text: &str| {
            self.references.iter().find(|(other, _)| other == text).map(|(_, expression)| expression.clone())
        };
        if let Some(expression) = known(text) {
            return Some(expression);
        }
        let is_hcl = self.syntax == Syntax::Hcl;
        let escape = if is_hcl { hcl::escape } else { bicep::escape };
        let (mut inside, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once(['‹', '⟦']) {
            let (name, after) = after.split_once(['›', '⟧'])?;
            let expression = known(&format!("‹{name}›")).or_else(|| self.reference(name))?;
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
            Syntax::Json => None,
        }
    }
}
