//! Parameters: the values that are given for them, and what their types and decorators allow.

use std::rc::Rc;

use super::{Evaluator, Giver, Scope};
use crate::azure::formats::parameters::Parameter;
use crate::message::{Flaw, Remark};
use crate::source::bicep::{Declaration, Program, What};
use crate::source::json::{Kind, Node};
use crate::source::symbol;

/// Of types that name other types, and of parameters files that extend others.
const MOST_HOPS: usize = 8;

/// The properties that the file's types mark as secure. A type is kept as its text, without spaces.
pub fn secure_keys(program: &Program) -> Vec<String> {
    let types = program.declarations.iter().filter_map(|declaration| match &declaration.what {
        What::Type(text) | What::Parameter { kind: text, .. } => Some(text),
        _ => None,
    });
    // Further decorators, with their strings, may stand between the mark and the name.
    let key = |rest: &str| {
        let code: String = rest.split('\'').step_by(2).collect();
        Some(code.split(':').next()?.rsplit(')').next()?.to_owned())
    };
    types.flat_map(|text| text.split("secure()").skip(1).filter_map(key)).collect()
}

impl Evaluator<'_> {
    pub(super) fn list_inputs(&self, root: &Rc<Scope>) {
        for declaration in root.program.parameters() {
            let parameter = self.declaration_of(declaration, root);
            let is_given = parameter.given(|path| self.in_file(path, parameter.name, 0)).is_some();
            parameter.list(is_given, || self.named(parameter.name, &root.context()));
        }
    }

    fn declaration_of<'own>(
        &'own self,
        declaration: &'own Declaration,
        scope: &'own Rc<Scope>,
    ) -> Parameter<'own> {
        let rules = self.rules_of(declaration, scope);
        Parameter { ledger: self.ledger, name: &declaration.name, rules, secure_keys: &scope.secure_keys }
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
            self.ledger.caution(Remark::UncheckedType(parameter.name.clone()));
        }
        let option = |option: &str| match option.trim().parse::<i32>() {
            Ok(number) => Some(Node::new(Kind::Number(number.into()))),
            Err(_) => Some(Node::text(option.trim().strip_prefix('\'')?.strip_suffix('\'')?)),
        };
        let options: Option<Vec<Node>> = kind.split('|').map(option).collect();
        let base = match kind.as_str() {
            "string" | "int" | "bool" | "array" => &kind,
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

    pub(super) fn parameter(&self, declaration: &Declaration, scope: &Rc<Scope>) -> Node {
        let What::Parameter { value: default, .. } = &declaration.what else { return Node::null() };
        let (name, parameter) = (&declaration.name, self.declaration_of(declaration, scope));
        let given = match &scope.given {
            Giver::User => parameter.given(|path| self.in_file(path, name, 0)),
            Giver::Module(call) => self.passed(call, name),
            Giver::Nowhere => None,
        };
        let given = given.filter(|value| !value.is_null());
        let opening = match &scope.given {
            Giver::User => parameter.opening_in_values(given.as_ref()),
            Giver::Module(call) if given.is_none() => {
                call.parameters_at().map(|at| parameter.opening(at, false))
            }
            _ => None,
        };
        let value = match given.or_else(|| Some(self.evaluate(default.as_ref()?, &scope.context()))) {
            Some(value) => value,
            None if matches!(scope.given, Giver::User) || parameter.unset().is_null() => parameter.unset(),
            None => symbol::invalid(&format!("{}{name}", scope.prefix), Flaw::NotPassed),
        };
        // Unlike a deployment, the compiler takes no string for a number, or the other way round.
        let is_compiled =
            value.literal.as_ref().is_some_and(|at| !self.files.get(at.file).path.ends_with(".json"));
        let kind = parameter.rules.get("type").and_then(Node::str).unwrap_or_default();
        if is_compiled && matches!((kind, &*value.kind), ("int", Kind::Text(_)) | ("string", Kind::Number(_)))
        {
            return symbol::invalid(name, Flaw::Mistyped).with_opening(opening);
        }
        parameter.admitted(&scope.prefix, &value).with_opening(opening)
    }

    /// What a `.bicepparam` file, or one that it extends, gives.
    fn in_file(&self, path: &str, name: &str, hops: usize) -> Option<Node> {
        let scope = match self.scope(path, format!("{path}:"), Giver::Nowhere) {
            Ok(scope) => scope,
            Err(fault) => return Some(self.ledger.fail(fault)),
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
