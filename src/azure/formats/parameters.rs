//! The parameters of ARM templates and of Bicep: the values that they are given, and what their declarations allow.

use crate::finding::unresolved::Cause;
use crate::message::{Expected, Fault, Trouble};
use crate::source::files::Loaded;
use crate::source::json::{self, Kind, Location, Node};
use crate::source::lineage::Vacancy;
use crate::source::{Input, Ledger, symbol};

/// What pipelines put a value in place of, before they deploy a parameters file.
const PIPELINE_TOKENS: [(&str, &str); 4] = [("#{", "}#"), ("__", "__"), ("$(", ")"), ("{{", "}}")];

pub const EMPTY_FILE: &str = r#"{
  "$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentParameters.json#",
  "contentVersion": "1.0.0.0",
  "parameters": {}
}
"#;

pub fn is_parameters_file(node: &Node) -> bool {
    let gives_values =
        |all: &Node| all.children().all(|one| one.entry("value").or(one.entry("reference")).is_some());
    let is_labelled =
        node.get("$schema").and_then(Node::str).is_some_and(|schema| schema.contains("deploymentParameters"));
    node.get("resources").is_none()
        && node.get("parameters").is_some_and(|all| all.is_object() && (is_labelled || gives_values(all)))
}

/// The object that holds the parameters of a JSON file by name.
pub fn values_in(loaded: &Loaded) -> Result<Node, Fault> {
    let file = loaded.json()?;
    let values = file.get("parameters").or(file.path(&["properties", "parameters"])).unwrap_or(&file);
    if !values.is_object() || file.get("resources").is_some() {
        return Err(Trouble::NotParameters.in_file(&loaded.path));
    }
    Ok(values.clone())
}

/// The parameters that a `.bicepparam` or a JSON file sets, each with its offset.
pub fn given_names(loaded: &Loaded) -> Result<Vec<(String, usize)>, Fault> {
    if !loaded.path.ends_with(".bicepparam") {
        return Ok(values_in(loaded)?
            .entries()
            .iter()
            .map(|entry| (entry.key.clone(), entry.key_start))
            .collect());
    }
    let program = loaded.bicep()?;
    match program.broken.first() {
        Some(broken) => Err(Trouble::Syntax(broken.cause.clone()).in_file(&loaded.path)),
        None => Ok(program
            .parameters()
            .map(|parameter| (parameter.name.clone(), parameter.range.start))
            .collect()),
    }
}

/// Refuses a values file that cannot be read, whether or not a setting needs it.
pub fn require_values_files(ledger: &Ledger) -> Result<(), Fault> {
    for path in &ledger.environment.values_files {
        let loaded = ledger.files.open(path)?;
        given_names(&loaded)?;
        ledger.needs(loaded.id);
    }
    Ok(())
}

/// The value in an entry such as `{"value": 3}`.
pub fn unwrapped(name: &str, entry: &Node) -> Option<Node> {
    if let Some(reference) = entry.get("reference") {
        let digest = crate::checksum::of(reference.to_value().to_string().as_bytes());
        let secret = symbol::unknown(
            &format!("{name} in a key vault ({digest:08x})"),
            Cause::Secret { name: name.to_owned() },
        );
        return Some(secret.with(|lineage| lineage.is_filled = true));
    }
    if entry.entry("value").is_some() { entry.get("value").cloned() } else { Some(entry.clone()) }
}

pub struct Parameter<'a> {
    pub ledger: &'a Ledger<'a>,
    pub name: &'a str,
    /// Its declaration as a template has it. A rule may stand twice, and then both hold.
    pub rules: Node,
    /// The properties that types of the same file mark as secure.
    pub secure_keys: &'a [String],
}

impl Parameter<'_> {
    /// In lower case, and without `secure`.
    fn kind(&self) -> String {
        self.rules.get("type").and_then(Node::str).unwrap_or("string").to_lowercase().replace("secure", "")
    }

    fn is_secret(&self) -> bool {
        let kind = self.rules.get("type").and_then(Node::str).unwrap_or_default();
        self.rules.get("secure").is_some() || kind.to_lowercase().starts_with("secure")
    }

    /// What the user gives the entry for it. `in_bicep` reads a `.bicepparam` file.
    pub fn given(&self, in_bicep: impl Fn(&str) -> Option<Node>) -> Option<Node> {
        let environment = self.ledger.environment;
        if self.ledger.scrutiny.is_for_any_caller {
            return Some(symbol::missing(self.name));
        }
        if let Some(text) = environment.typed(self.name) {
            return Some(self.parsed(text));
        }
        let in_file =
            |path: &String| if path.ends_with(".bicepparam") { in_bicep(path) } else { self.in_json(path) };
        environment.values_files.iter().rev().find_map(in_file)
    }

    fn parsed(&self, text: &str) -> Node {
        let kind = self.kind();
        let parsed = |text: &str| json::parse(text, 0).ok().map(|value| value.detached());
        let (value, expected) = match kind.as_str() {
            "string" => return Node::text(text),
            "int" => (parsed(text).filter(|value| value.integer().is_some()), Expected::OfType(kind)),
            "bool" => (
                parsed(&text.to_lowercase()).filter(|value| matches!(*value.kind, Kind::Bool(_))),
                Expected::Boolean,
            ),
            "array" => (parsed(text).filter(Node::is_list), Expected::OfType(kind)),
            _ => (parsed(text), Expected::Json),
        };
        value.unwrap_or_else(|| {
            self.ledger.refused(self.name, &self.shown(self.name, &Node::text(text)), expected)
        })
    }

    fn in_json(&self, path: &str) -> Option<Node> {
        let value =
            unwrapped(self.name, values_in(&*self.ledger.files.open(path).ok()?).ok()?.get(self.name)?)?;
        let Some(text) = value.str().filter(|_| !self.is_secret()) else { return Some(value) };
        if PIPELINE_TOKENS.iter().any(|(open, close)| text.starts_with(open) && text.ends_with(close)) {
            return Some(symbol::deployed(text).reached_by(value.literal.clone()));
        }
        if !text.contains("${") {
            return Some(value);
        }
        Some(self.with_variables(text)?.made_from(std::slice::from_ref(&value)))
    }

    /// As the Azure Developer CLI fills in `${NAME}` and `${NAME=default}`. It drops a value that comes out empty.
    fn with_variables(&self, text: &str) -> Option<Node> {
        let (mut parts, mut rest) = (Vec::new(), text);
        while let Some((before, (token, after))) =
            rest.split_once("${").and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
        {
            let name = token.split([':', '=', '-']).next().unwrap_or_default();
            let default = token[name.len()..].trim_start_matches(':').get(1..).map(Node::text);
            let value = self.ledger.environment_variable(name, default);
            parts.extend([Node::text(before), value.unwrap_or_else(|| symbol::deployed(name))]);
            rest = after;
        }
        parts.push(Node::text(rest));
        let whole = super::arm::functions::call("concat", &parts);
        match whole.str() {
            Some("") => None,
            Some(text) => Some(self.parsed(text)),
            None => Some(whole),
        }
    }

    /// The end of the environment's own values file, unless `given` is there already.
    pub fn opening_in_values(&self, given: Option<&Node>) -> Option<Vacancy> {
        let last = self.ledger.files.open(self.ledger.environment.values_files.last()?).ok()?;
        // Values that were only typed or pasted make no environment, so an edit belongs in the template.
        last.file.saved.as_ref()?;
        let is_wrapped = !last.path.ends_with(".bicepparam");
        let container = if is_wrapped { values_in(&last).ok()?.literal? } else { last.end() };
        let written = given.and_then(|value| value.written().or_else(|| value.inputs().first()?.written()));
        written.is_none_or(|at| at.file != last.id).then(|| self.opening(container, is_wrapped))
    }

    pub fn opening(&self, container: Location, is_wrapped: bool) -> Vacancy {
        Vacancy { container, key: self.name.to_owned(), is_text: self.kind() == "string", is_wrapped }
    }

    /// What it is without a given value or a default.
    pub fn unset(&self) -> Node {
        let is_nullable = self.rules.get("nullable").and_then(Node::boolean) == Some(true);
        if is_nullable { Node::null() } else { symbol::missing(self.name) }
    }

    /// The value as expressions see it: without its secrets, and refused if it breaks a rule.
    pub fn admitted(&self, prefix: &str, value: &Node) -> Node {
        let shown = self.shown(&format!("{prefix}{}", self.name), value);
        match self.rules.entries().iter().find_map(|rule| breach(value, &rule.key, &rule.value)) {
            Some(expected) => self.ledger.refused(self.name, &shown, expected),
            None => shown,
        }
    }

    fn shown(&self, name: &str, value: &Node) -> Node {
        if self.is_secret() { self.ledger.hidden(name, value) } else { self.without_secure_keys(name, value) }
    }

    fn without_secure_keys(&self, name: &str, value: &Node) -> Node {
        if self.secure_keys.is_empty() {
            return value.clone();
        }
        value.with_children(|key, child| {
            let name = format!("{name}.{key}");
            let is_secure = self.secure_keys.iter().any(|secure| secure.eq_ignore_ascii_case(key));
            if is_secure { self.ledger.hidden(&name, child) } else { self.without_secure_keys(&name, child) }
        })
    }

    /// Lists it among the entry's inputs. Working out a secret marks its lines.
    pub fn list(&self, is_given: bool, value: impl FnOnce() -> Node) {
        let allowed =
            self.rules.get("allowedValues").map_or(&[][..], Node::items).iter().map(as_typed).collect();
        let (name, is_secret) = (self.name.to_owned(), self.is_secret());
        let input =
            Input { name, allowed, is_text: self.kind() == "string", is_secret, given: String::new() };
        self.ledger.input(input, (is_given || is_secret).then(value));
    }
}

fn as_typed(value: &Node) -> String {
    value.scalar().unwrap_or_else(|| value.to_value().to_string())
}

/// What a value must be, if it breaks one rule of its declaration.
fn breach(value: &Node, rule: &str, argument: &Node) -> Option<Expected> {
    if value.is_null() || value.cause().is_some() {
        return None;
    }
    let length = || match value.str() {
        Some(text) => Some(text.chars().count() as f64),
        None => value.is_list().then(|| value.items().len() as f64),
    };
    let (is_broken, expected) = match (rule.to_lowercase().as_str(), argument.number()) {
        ("type", _) => {
            (argument.str()?.eq_ignore_ascii_case("int") && value.integer().is_none(), Expected::WholeNumber)
        }
        ("minvalue", Some(bound)) => (value.number()? < bound, Expected::AtLeast(bound)),
        ("maxvalue", Some(bound)) => (value.number()? > bound, Expected::AtMost(bound)),
        ("minlength", Some(bound)) => (length()? < bound, Expected::LengthAtLeast(bound)),
        ("maxlength", Some(bound)) => (length()? > bound, Expected::LengthAtMost(bound)),
        ("allowedvalues", _) if argument.is_list() => {
            let allowed: Vec<String> = argument.items().iter().map(as_typed).collect();
            let is_allowed = |value: &Node| {
                value.cause().is_some()
                    || allowed.iter().any(|other| other.eq_ignore_ascii_case(&as_typed(value)))
            };
            // Of a list, each item must be among them.
            let fits = is_allowed(value) || (value.is_list() && value.items().iter().all(is_allowed));
            (!fits, Expected::Allowed(allowed))
        }
        _ => return None,
    };
    is_broken.then_some(expected)
}
