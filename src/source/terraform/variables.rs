//! Variables and locals, and the values that are given for them.

use std::rc::Rc;

use hcl_edit::expr::Expression;

use super::module::is_automatic;
use super::{Evaluator, Scope, types};
use crate::finding::unresolved::Cause;
use crate::source::files::Loaded;
use crate::source::hcl::Body;
use crate::source::json::Node;
use crate::source::lineage::Opening;
use crate::source::{Input, symbol};

/// It is given like a variable.
const WORKSPACE: &str = "terraform.workspace";
const UNFILLED: &str = "an object with the attributes that are read from it";

/// The variables that a values file sets.
pub fn names_in(loaded: &Loaded) -> Result<Vec<String>, String> {
    if loaded.path.ends_with(".json") {
        return Ok(loaded.json()?.entries().iter().map(|entry| entry.key.clone()).collect());
    }
    Ok(loaded.hcl()?.attributes.iter().map(|attribute| attribute.name.clone()).collect())
}

impl Evaluator<'_> {
    /// `name` is what follows `root` and its dot.
    pub(super) fn reference(&self, root: &str, name: &str, scope: &Rc<Scope>) -> Node {
        let (module, own) = (&scope.module, format!("{root}.{name}"));
        if module.doubled.contains(&own) {
            return self.ledger.fail(format!("{own} is declared twice in {}.", self.environment.label()));
        }
        let remembered =
            |work: &dyn Fn() -> Node| self.ledger.remembered(&format!("{}{own}", scope.prefix), work);
        match (root, module.blocks.get(&own), module.locals.get(name)) {
            ("path", ..) => Node::text(if name == "module" { self.path_of(scope) } else { ".".to_owned() }),
            ("terraform" | "tofu", ..) => {
                self.ledger.caution("The files choose values by workspace. Other workspaces that read the changed text change too.".to_owned());
                self.typed(WORKSPACE).map_or_else(|| missing(WORKSPACE), Node::text)
            }
            ("local", _, Some(local)) => remembered(&|| self.attribute(local, &scope.context())),
            (_, Some(block), _) => {
                module
                    .overrides
                    .get(&own)
                    .into_iter()
                    .flatten()
                    .chain([&block.at.file])
                    .for_each(|file| self.ledger.needs(*file));
                remembered(&|| {
                    if root == "var" {
                        self.variable(block, scope)
                    } else {
                        self.expanded(&own, block, scope)
                    }
                })
            }
            ("var", ..) if scope.call.is_none() && module.broken.is_empty() => {
                self.given(name, None, scope).unwrap_or_else(|| missing(name))
            }
            _ => self.undeclared(&own, scope),
        }
    }

    /// From the root module.
    fn path_of(&self, scope: &Scope) -> String {
        let Some((call, outer)) = &scope.call else { return ".".to_owned() };
        format!("{}/{}", self.path_of(&outer.scope), super::module::source_of(call))
    }

    fn typed(&self, name: &str) -> Option<&str> {
        self.environment.typed.iter().rfind(|(other, _)| other == name).map(|(_, text)| text.as_str())
    }

    /// A later one wins.
    fn values_files(&self) -> Vec<String> {
        let mut automatic = self.files.list(self.environment.folder());
        automatic.retain(|path| is_automatic(path));
        automatic.sort_by_key(|path| path.contains(".auto.tfvars"));
        [automatic, self.environment.values_files.clone()].concat()
    }

    /// Refuses what the user gave and cannot be used, whether or not a policy needs it.
    pub(super) fn require_given_values(&self, root: &Rc<Scope>) -> Result<(), String> {
        let names = root.module.order.iter().filter_map(|name| name.strip_prefix("var.")).chain([WORKSPACE]);
        self.ledger.found.borrow_mut().inputs =
            names.map(|name| Input { name: name.to_owned(), allowed: Vec::new() }).collect();
        for path in self.values_files() {
            match self.files.open(&path).and_then(|loaded| names_in(&loaded).and(Ok(loaded.id))) {
                Ok(id) if self.environment.values_files.contains(&path) => self.ledger.needs(id),
                Ok(_) => {}
                Err(why) if self.environment.values_files.contains(&path) => return Err(why),
                Err(why) => self.ledger.remark(why),
            }
        }
        for (name, _) in &self.environment.typed {
            if let Some(Cause::Invalid { found, expected }) = self.reference("var", name, root).cause() {
                return Err(format!("{found} cannot be used. It must be {expected}."));
            }
        }
        Ok(())
    }

    fn variable(&self, declaration: &Body, scope: &Rc<Scope>) -> Node {
        let (name, context) = (declaration.label(0), scope.context());
        let kind = declaration.attribute("type");
        let given = match &scope.call {
            Some((call, outer)) => self.argument(call, name, outer),
            None => self.given(name, Some(declaration), scope),
        };
        let is_nullable =
            self.argument(declaration, "nullable", &context).and_then(|nullable| nullable.boolean())
                != Some(false);
        let given = given.filter(|value| is_nullable || !value.is_null());
        let opening = self.opening(declaration, scope, given.as_ref());
        let value = match (given.or_else(|| self.argument(declaration, "default", &context)), &scope.call) {
            (Some(value), _) => value,
            (None, None) => missing(name),
            (None, Some((call, _))) => symbol::invalid(
                &format!("var.{name}"),
                &format!("the call at {} does not give it", self.files.position(&call.at)),
            ),
        };
        let converted = kind.map_or(Ok(value.clone()), |kind| {
            self.converted(&value, &kind.expression, &super::Context { file: Some(kind.at.file), ..context })
        });
        let refused = |expected: String| {
            let found = format!("{name} = {}", super::values::code(&value));
            Node {
                via: value.decided().into_iter().cloned().collect(),
                ..symbol::unknown(name, Cause::Invalid { found, expected })
            }
        };
        let value =
            converted.and_then(|value| self.validated(value, declaration, scope)).unwrap_or_else(refused);
        value.with_opening(opening)
    }

    fn given(&self, name: &str, declaration: Option<&Body>, root: &Rc<Scope>) -> Option<Node> {
        if let Some(text) = self.typed(name) {
            let kind = declaration.and_then(|declaration| declaration.attribute("type"));
            let parsed = hcl_edit::parser::parse_expr(text);
            let is_expression = match kind {
                Some(kind) => !types::is_single(&kind.expression),
                // Terraform's own flag takes text here, but then no list or object could be typed.
                None => matches!(parsed, Ok(Expression::Array(_) | Expression::Object(_))),
            };
            if !is_expression {
                return Some(Node::text(text));
            }
            return Some(parsed.map_or_else(
                |error| symbol::invalid(text, error.message()),
                |value| self.evaluate(&value, &root.context()),
            ));
        }
        let in_file = |path: &String| {
            let loaded = self.files.open(path).ok()?;
            let value = match path.ends_with(".json") {
                true => loaded.json().map(|values| values.member(name).cloned()),
                false => loaded.hcl().map(|values| self.argument(&values, name, &root.context())),
            };
            // A file that cannot be parsed may be the one that sets it.
            let value = value
                .unwrap_or_else(|why| loaded.file.text.contains(name).then(|| symbol::invalid(name, &why)));
            value.inspect(|_| self.ledger.needs(loaded.id))
        };
        self.values_files().iter().rev().find_map(in_file)
    }

    /// The most specific place for its value, unless `given` is there already.
    fn opening(&self, declaration: &Body, scope: &Scope, given: Option<&Node>) -> Option<Opening> {
        let key = declaration.label(0).to_owned();
        let is_text = declaration.attribute("type").is_some_and(|kind| types::is_text(&kind.expression));
        if let Some((call, _)) = &scope.call {
            return given.is_none().then(|| Opening {
                container: call.at.clone(),
                key,
                anchor: call.at.clone(),
                is_text,
                is_private: false,
            });
        }
        let last = self.files.open(self.values_files().last()?).ok()?;
        let is_there = given.is_some_and(|value| value.written().is_none_or(|at| at.file == last.id));
        let is_private = !self.environment.values_files.is_empty();
        (!is_there).then(|| Opening {
            container: last.end(),
            key,
            anchor: declaration.at.clone(),
            is_text,
            is_private,
        })
    }

    /// The error says what it must be. A rule that cannot be worked out refuses nothing.
    fn validated(&self, value: Node, declaration: &Body, scope: &Rc<Scope>) -> Result<Node, String> {
        self.ledger.remember(&format!("{}var.{}", scope.prefix, declaration.label(0)), &value);
        for rule in declaration.blocks_of("validation") {
            if self.argument(rule, "condition", &scope.context()).and_then(|holds| holds.boolean())
                == Some(false)
            {
                let message = self
                    .argument(rule, "error_message", &scope.context())
                    .and_then(|message| message.scalar());
                let message = message.unwrap_or_default().trim().trim_end_matches('.').to_owned();
                return Err(format!(
                    "what the validation at {} allows: {message}",
                    self.files.position(&rule.at)
                ));
            }
        }
        Ok(value)
    }
}

fn missing(name: &str) -> Node {
    symbol::unknown(name, Cause::Parameter { name: name.to_owned() })
}

/// For an attribute of a variable that is left at `{}`. It is an error, which `try` catches.
pub(super) fn unfilled(name: &str) -> Node {
    symbol::unknown(name, Cause::Invalid { found: name.to_owned(), expected: UNFILLED.to_owned() })
}

/// If nothing has caught such an error, the variable is asked for.
pub(super) fn asked_for(value: Node) -> Node {
    match value.cause() {
        Some(Cause::Invalid { found, expected }) if expected == UNFILLED => {
            Node { via: value.via.clone(), ..missing(found) }
        }
        _ => value,
    }
}
