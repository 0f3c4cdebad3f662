//! Parameters: the values that are given for them, and what their types and decorators allow.

use std::rc::Rc;

use super::{Evaluator, Given, Scope};
use crate::azure::formats::arm::breach;
use crate::finding::unresolved::Cause;
use crate::source::bicep::{Declaration, What};
use crate::source::files::Loaded;
use crate::source::json::{self, Kind, Location, Node};
use crate::source::lineage::Opening;
use crate::source::{Input, symbol};

/// Of types that name other types, and of parameters files that extend others.
const MOST_HOPS: usize = 8;

/// The object that holds the parameters of a JSON file by name.
fn in_json(loaded: &Loaded) -> Result<Node, String> {
    let file = loaded.json()?;
    let values =
        file.get("parameters").filter(|values| values.is_object() && file.get("resources").is_none());
    values.cloned().ok_or_else(|| {
        loaded.named("That is not a parameters file: it should name each parameter with its value.")
    })
}

/// The parameters that a `.bicepparam` or a JSON file sets.
pub fn names_in(loaded: &Loaded) -> Result<Vec<String>, String> {
    if !loaded.path.ends_with(".bicepparam") {
        return Ok(in_json(loaded)?.entries().iter().map(|entry| entry.key.clone()).collect());
    }
    let program = loaded.bicep()?;
    match program.broken.first() {
        Some(broken) => Err(loaded.named(&broken.cause)),
        None => Ok(program.parameters().map(|parameter| parameter.name.clone()).collect()),
    }
}

impl Evaluator<'_> {
    /// Refuses what the user gave and cannot be used, whether or not a setting needs it.
    pub(super) fn require_given_values(&self, root: &Rc<Scope>) -> Result<(), String> {
        for parameter in root.program.parameters() {
            let allowed = self
                .rules_of(parameter, root)
                .get("allowedValues")
                .map_or(Vec::new(), |all| all.items().iter().filter_map(Node::scalar).collect());
            self.ledger.found.borrow_mut().inputs.push(Input { name: parameter.name.clone(), allowed });
        }
        for path in &self.environment.values_files {
            let loaded = self.files.open(path)?;
            names_in(&loaded)?;
            self.ledger.needs(loaded.id);
        }
        for parameter in root.program.parameters().filter(|parameter| self.typed(&parameter.name).is_some()) {
            if let Some(Cause::Invalid { found, expected }) =
                self.named(&parameter.name, &root.context()).cause()
            {
                return Err(format!("{found} cannot be used. It must be {expected}."));
            }
        }
        Ok(())
    }

    fn typed(&self, name: &str) -> Option<&str> {
        self.environment
            .typed
            .iter()
            .rfind(|(other, _)| other.eq_ignore_ascii_case(name))
            .map(|(_, text)| text.as_str())
    }

    /// Its declaration as a template would have it.
    fn rules_of(&self, parameter: &Declaration, scope: &Rc<Scope>) -> Node {
        let What::Parameter { kind, .. } = &parameter.what else { return Node::new(Kind::Null) };
        let (mut kind, mut origin, mut is_nullable) = (kind.clone(), scope.clone(), false);
        let mut decorators = self.decorators(parameter, scope);
        for _ in 0..MOST_HOPS {
            is_nullable |= kind.ends_with('?');
            kind = kind.trim_end_matches('?').trim_matches(['(', ')', '|']).to_owned();
            let Some((declared_in, declaration)) = self.definition(&kind, &origin) else { break };
            let What::Type(text) = &declaration.what else { break };
            decorators.splice(..0, self.decorators(&declaration, &declared_in));
            (kind, origin) = (text.clone(), declared_in);
        }
        if kind.contains("@m") || (kind.contains('{') && kind.contains('|')) {
            self.ledger.caution(format!(
                "The limits inside the type of {} are not checked here. Run `bicep build` after patching.",
                parameter.name
            ));
        }
        let option = |option: &str| match option.trim().parse::<i32>() {
            Ok(number) => Some(Node::new(Kind::Number(number.into()))),
            Err(_) => Some(Node::text(option.trim().strip_prefix('\'')?.strip_suffix('\'')?)),
        };
        let options: Option<Vec<Node>> = kind.split('|').map(option).collect();
        let base = match kind.as_str() {
            "string" | "int" | "bool" => &kind,
            _ if options.iter().flatten().any(|option| option.str().is_some()) => "string",
            _ if options.is_some() => "int",
            _ => "object",
        };
        let mut rules = vec![
            ("type".to_owned(), Node::text(base)),
            ("nullable".to_owned(), Node::new(Kind::Bool(is_nullable))),
        ];
        rules.extend(options.map(|options| ("allowedValues".to_owned(), Node::list(options))));
        Node::object(rules.into_iter().chain(decorators))
    }

    /// Each by the name that a template has for it.
    fn decorators(&self, declaration: &Declaration, scope: &Rc<Scope>) -> Vec<(String, Node)> {
        let mut all = Vec::new();
        for (name, argument) in declaration
            .decorators
            .iter()
            .filter(|(name, _)| !["description", "metadata"].contains(&name.as_str()))
        {
            let value = argument
                .as_ref()
                .map_or(Node::new(Kind::Bool(true)), |argument| self.evaluate(argument, &scope.context()));
            all.push((if name == "allowed" { "allowedValues" } else { name }.to_owned(), value));
        }
        all
    }

    pub(super) fn parameter(&self, parameter: &Declaration, scope: &Rc<Scope>) -> Node {
        let What::Parameter { value: default, .. } = &parameter.what else { return Node::new(Kind::Null) };
        let (name, rules) = (&parameter.name, self.rules_of(parameter, scope));
        let base = rules.get("type").and_then(Node::str).unwrap_or_default();
        let given = match &scope.given {
            Given::ByUser => self.given_by_user(name, base),
            Given::ByModule(call) => self.passed(call, name),
            Given::Nowhere => None,
        };
        let given = given.filter(|value| !value.is_null());
        let opening = self.container(scope, given.as_ref()).map(|(container, is_private)| {
            let anchor = if is_private { scope.at(&parameter.range) } else { container.clone() };
            Opening { container, key: name.clone(), anchor, is_text: base == "string", is_private }
        });
        let is_nullable = rules.get("nullable").and_then(Node::boolean) == Some(true);
        let value = match given
            .or_else(|| default.as_ref().map(|default| self.evaluate(default, &scope.context())))
        {
            Some(value) => value,
            None if is_nullable => Node::new(Kind::Null),
            None if matches!(scope.given, Given::ByUser) => {
                symbol::unknown(name, Cause::Parameter { name: name.clone() })
            }
            None => symbol::invalid(
                name,
                &format!("the module {} is not given it", scope.prefix.trim_end_matches('.')),
            ),
        };
        // Unlike a deployment, the compiler takes no string for a number, or the other way round.
        let is_compiled =
            value.literal.as_ref().is_some_and(|at| !self.files.get(at.file).path.ends_with(".json"));
        let is_mistyped =
            matches!((base, &*value.kind), ("int", Kind::Text(_)) | ("string", Kind::Number(_)));
        // A parameter and its type may each have a rule of one name, and both hold.
        let broken = rules
            .entries()
            .iter()
            .find_map(|rule| breach(&value, &Node::object([(&rule.key, rule.value.clone())])));
        let value = match broken {
            _ if is_compiled && is_mistyped => symbol::invalid(name, &format!("it is declared as {base}")),
            None => value,
            Some(expected) => {
                let shown = if rules.get("secure").is_some() {
                    "a secret".to_owned()
                } else {
                    value.to_value().to_string()
                };
                let cause = Cause::Invalid { found: format!("{name} = {shown}"), expected };
                Node { via: value.decided().into_iter().cloned().collect(), ..symbol::unknown(name, cause) }
            }
        };
        value.with_opening(opening)
    }

    /// The most specific place for a value, unless `given` is there already, and whether that is a values file.
    fn container(&self, scope: &Scope, given: Option<&Node>) -> Option<(Location, bool)> {
        match &scope.given {
            Given::ByModule(call) if given.is_none() => Some((call.parameters_at()?, false)),
            Given::ByUser => {
                let last = self.files.open(self.environment.values_files.last()?).ok()?;
                let container = if last.path.ends_with(".bicepparam") {
                    last.end()
                } else {
                    in_json(&last).ok()?.literal?
                };
                given
                    .is_none_or(|value| value.written().is_some_and(|at| at.file != last.id))
                    .then_some((container, true))
            }
            _ => None,
        }
    }

    fn given_by_user(&self, name: &str, base: &str) -> Option<Node> {
        let Some(text) = self.typed(name) else {
            return self.environment.values_files.iter().rev().find_map(|path| self.in_file(path, name, 0));
        };
        let parsed = json::parse(text, 0).ok().map(|value| value.detached());
        let fits = |value: &Node| match base {
            "int" => value.integer().is_some(),
            "bool" => matches!(*value.kind, Kind::Bool(_)),
            _ => true,
        };
        let expected = if base == "object" { "JSON".to_owned() } else { format!("of the type {base}") };
        let refused =
            || symbol::unknown(name, Cause::Invalid { found: format!("{name} = {text}"), expected });
        Some(if base == "string" { Node::text(text) } else { parsed.filter(fits).unwrap_or_else(refused) })
    }

    fn in_file(&self, path: &str, name: &str, hops: usize) -> Option<Node> {
        if !path.ends_with(".bicepparam") {
            let entry = in_json(&*self.files.open(path).ok()?).ok()?.get(name)?.clone();
            let secret =
                || symbol::unknown(name, Cause::Deployment { expression: "a Key Vault secret".to_owned() });
            return entry.get("value").cloned().or_else(|| entry.get("reference").map(|_| secret()));
        }
        let scope = match self.scope(path, format!("{path}:"), Given::Nowhere) {
            Ok(scope) => scope,
            Err(why) => return Some(symbol::invalid(name, &why)),
        };
        if scope.program.parameters().any(|parameter| parameter.name == name) {
            return Some(self.named(name, &scope.context()));
        }
        scope.program.declarations.iter().filter(|_| hops < MOST_HOPS).find_map(|declaration| {
            match &declaration.what {
                What::Extends(base) => self.in_file(&self.path_from(&scope, base), name, hops + 1),
                _ => None,
            }
        })
    }
}
