//! Variables and locals, and the values that are given for them.

use std::rc::Rc;

use hcl_edit::expr::Expression;

use super::module::{is_automatic, is_code};
use super::{Context, Evaluator, Scope, sources, types};
use crate::finding::unresolved::Cause;
use crate::message::{Expected, Fault, Flaw, Remark, Trouble};
use crate::source::Input;
use crate::source::files::{Files, Loaded};
use crate::source::hcl::Body;
use crate::source::json::Node;
use crate::source::lineage::Vacancy;
use crate::source::symbol::{self, missing};

/// It is given like a variable.
const WORKSPACE: &str = "terraform.workspace";

/// The variables that a values file sets, each with its offset.
pub fn given_names(loaded: &Loaded) -> Result<Vec<(String, usize)>, Fault> {
    if loaded.path.ends_with(".json") {
        return Ok(loaded
            .json()?
            .entries()
            .iter()
            .map(|entry| (entry.key.clone(), entry.key_start))
            .collect());
    }
    Ok(loaded
        .hcl()?
        .attributes
        .iter()
        .map(|attribute| (attribute.name.clone(), attribute.at.range.start))
        .collect())
}

/// The variables of a module. Those of a file that cannot be parsed are told from its lines.
pub fn declared_names(files: &Files, folder: &str) -> Vec<String> {
    let mut names = vec![WORKSPACE.to_owned()];
    for loaded in
        files.list(folder).iter().filter(|path| is_code(path)).filter_map(|path| files.open(path).ok())
    {
        match loaded.file.text.contains("variable").then(|| loaded.hcl()) {
            Some(Ok(body)) => {
                names.extend(body.blocks_of("variable").map(|variable| variable.label(0).to_owned()))
            }
            Some(Err(_)) => {
                let headings = loaded.file.text.lines().filter_map(|line| line.strip_prefix("variable "));
                names.extend(headings.filter_map(|heading| heading.split('"').nth(1)).map(str::to_owned));
            }
            None => {}
        }
    }
    names
}

impl Evaluator<'_> {
    /// `name` is what follows `root` and its dot.
    pub(super) fn reference(&self, root: &str, name: &str, scope: &Rc<Scope>) -> Node {
        let (module, own) = (&scope.module, format!("{root}.{name}"));
        if module.doubled.contains(&own) {
            return self.ledger.fail(Trouble::DeclaredTwice(own));
        }
        let remembered =
            |work: &dyn Fn() -> Node| self.ledger.remembered(&format!("{}{own}", scope.prefix), work);
        match (root, module.blocks.get(&own), module.locals.get(name)) {
            ("path", ..) => Node::text(if name == "module" { self.path_of(scope) } else { ".".to_owned() }),
            ("terraform" | "tofu", ..) => {
                self.ledger.caution(Remark::Workspaces);
                self.environment.typed(WORKSPACE).map_or_else(|| missing(WORKSPACE), Node::text)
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
        format!("{}/{}", self.path_of(&outer.scope), sources::source_of(call))
    }

    /// A later one wins.
    fn values_files(&self) -> Vec<String> {
        let mut folders = vec![self.root_folder.get().map_or("", String::as_str), self.environment.folder()];
        folders.dedup();
        let mut automatic: Vec<String> =
            folders.iter().flat_map(|folder| self.files.list(folder).to_vec()).collect();
        automatic.retain(|path| is_automatic(path));
        automatic.sort_by_key(|path| path.contains(".auto.tfvars"));
        [&automatic[..], &self.terragrunt.values_files, &self.environment.values_files].concat()
    }

    /// Refuses what the user gave and cannot be used, whether or not a policy needs it.
    pub(super) fn require_given_values(&self, root: &Rc<Scope>) -> Result<(), Fault> {
        for path in self.values_files() {
            let loaded = self.files.open(&path)?;
            given_names(&loaded)?;
            if self.environment.values_files.contains(&path) {
                self.ledger.needs(loaded.id);
            }
        }
        self.environment
            .typed
            .iter()
            .try_for_each(|(name, _)| self.ledger.require_usable(&self.reference("var", name, root)))
    }

    pub(super) fn list_inputs(&self, root: &Rc<Scope>) {
        for name in root.module.order.iter().filter_map(|name| name.strip_prefix("var.")) {
            let declaration = &root.module.blocks[&format!("var.{name}")];
            let is_text = declaration.attribute("type").is_some_and(|kind| types::is_text(&kind.expression));
            let is_secret = self.is_sensitive(declaration, root);
            // Working out a secret marks its lines.
            let is_given = self.given(name, Some(declaration), root).is_some();
            let value = (is_given || is_secret).then(|| self.reference("var", name, root));
            self.ledger.input(Input { name: name.to_owned(), is_text, is_secret, ..Input::default() }, value);
        }
    }

    pub(super) fn is_sensitive(&self, declaration: &Body, scope: &Rc<Scope>) -> bool {
        let is_set = |name: &&str| {
            self.argument(declaration, name, &scope.context()).and_then(|flag| flag.boolean()) == Some(true)
        };
        ["sensitive", "ephemeral"].iter().any(is_set)
    }

    fn variable(&self, declaration: &Body, scope: &Rc<Scope>) -> Node {
        let (name, context) = (declaration.label(0), scope.context());
        let given = match &scope.call {
            Some((call, outer)) => self.argument(call, name, outer),
            None if self.ledger.scrutiny.is_for_any_caller => return missing(name),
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
            (None, Some(_)) => symbol::invalid(&format!("{}var.{name}", scope.prefix), Flaw::NotPassed),
        };
        let is_sensitive = self.is_sensitive(declaration, scope);
        let own_name = format!("{}{name}", scope.prefix);
        let shown =
            |value: &Node| if is_sensitive { self.ledger.hidden(&own_name, value) } else { value.clone() };
        let converted = declaration.attribute("type").map_or(Ok(value.clone()), |kind| {
            self.converted(&value, &kind.expression, &Context { file: kind.spans_file(), ..context })
        });
        let checked = converted.and_then(|value| {
            let shown = shown(&value);
            self.validate(&value, &shown, declaration, scope).map(|()| shown)
        });
        checked
            .unwrap_or_else(|expected| self.ledger.refused(name, &shown(&value), expected))
            .with_opening(opening)
    }

    /// What was typed wins over the files, those over the environment's variables, and those over Terragrunt.
    fn given(&self, name: &str, declaration: Option<&Body>, root: &Rc<Scope>) -> Option<Node> {
        let in_file = |path: &String| {
            let loaded = self.files.open(path).ok()?;
            let value = if path.ends_with(".json") {
                loaded.json().ok()?.member(name).cloned()
            } else {
                self.argument(&*loaded.hcl().ok()?, name, &root.context())
            };
            value.inspect(|_| self.ledger.needs(loaded.id))
        };
        let in_environment = || {
            let variable = format!("TF_VAR_{name}");
            let text = self.files.variable(&variable)?;
            self.ledger.remark(Remark::SetVariable(variable));
            Some(self.as_typed(name, &text, declaration, root))
        };
        let in_terragrunt = || {
            let inputs = self.terragrunt.inputs.as_ref()?;
            match inputs.cause() {
                Some(_) => Some(super::values::member(inputs, &Node::text(name))),
                None => inputs.member(name).filter(|value| !value.is_null()).cloned(),
            }
        };
        let typed = self.environment.typed(name).map(|text| self.as_typed(name, text, declaration, root));
        typed
            .or_else(|| self.values_files().iter().rev().find_map(in_file))
            .or_else(in_environment)
            .or_else(in_terragrunt)
    }

    fn as_typed(&self, name: &str, text: &str, declaration: Option<&Body>, root: &Rc<Scope>) -> Node {
        let parsed = hcl_edit::parser::parse_expr(text);
        let is_expression = match declaration.and_then(|declaration| declaration.attribute("type")) {
            Some(kind) => !types::is_single(&kind.expression),
            // Terraform's own flag takes text here, but then no list or object could be typed.
            None => matches!(parsed, Ok(Expression::Array(_) | Expression::Object(_))),
        };
        match parsed {
            _ if !is_expression => Node::text(text),
            Ok(value) => self.evaluate(&value, &root.context()),
            Err(_) => symbol::invalid(name, Flaw::Syntax),
        }
    }

    /// The most specific place for its value, unless `given` is there already.
    fn opening(&self, declaration: &Body, scope: &Scope, given: Option<&Node>) -> Option<Vacancy> {
        let container = match (&scope.call, self.values_files().last()) {
            (Some((call, _)), _) => given.is_none().then(|| call.at.clone())?,
            (None, Some(last)) if !self.environment.is_terragrunt() => self.files.open(last).ok()?.end(),
            (None, _) => self.terragrunt.own_inputs.clone()?,
        };
        let is_there = given.and_then(Node::written).is_some_and(|at| at.file == container.file);
        let is_text = declaration.attribute("type").is_some_and(|kind| types::is_text(&kind.expression));
        (!is_there).then(|| Vacancy {
            container,
            key: declaration.label(0).to_owned(),
            is_text,
            is_wrapped: false,
        })
    }

    /// A rule that cannot be worked out refuses nothing. A rule's message sees only the value that may be shown.
    fn validate(
        &self,
        value: &Node,
        shown: &Node,
        declaration: &Body,
        scope: &Rc<Scope>,
    ) -> Result<(), Expected> {
        let name = format!("{}var.{}", scope.prefix, declaration.label(0));
        let argument = |rule: &Body, key: &str| self.argument(rule, key, &scope.context());
        self.ledger.remember(&name, value);
        let is_broken =
            |rule: &&Rc<Body>| argument(rule, "condition").and_then(|holds| holds.boolean()) == Some(false);
        let Some(rule) = declaration.blocks_of("validation").find(is_broken) else { return Ok(()) };
        self.ledger.remember(&name, shown);
        let message = argument(rule, "error_message").as_ref().and_then(symbol::shown).unwrap_or_default();
        Err(Expected::Validated(
            self.files.position(&rule.at),
            message.trim().trim_end_matches('.').to_owned(),
        ))
    }
}

/// For an attribute of a variable that is left at `{}`. It is an error, which `try` catches.
pub(super) fn unfilled(name: &str) -> Node {
    symbol::unknown(name, Cause::invalid(name, Expected::Filled))
}

/// If nothing has caught such an error, the variable is asked for.
pub(super) fn asked_for(value: Node) -> Node {
    match value.cause() {
        Some(Cause::Invalid { found, expected: Expected::Filled }) => {
            Node { via: value.via.clone(), ..missing(found) }
        }
        _ => value,
    }
}
