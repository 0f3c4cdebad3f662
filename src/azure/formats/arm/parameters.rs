//! The values that are given for a template's parameters, and whether the template allows them.

use serde_json::{Value, json};

use super::{PARAMETERS_FILE, POLICY_FILE, Reading, Source};
use crate::azure::Field;
use crate::finding::Place;
use crate::finding::unresolved::{Cause, Unresolved};
use crate::source::json::splice::{self, Member, Splice};
use crate::source::json::{self, Entry, Node};
use crate::source::{File, Input};
use crate::words::{self, quoted};
use crate::{limits, names};

pub fn is_parameters_file(node: &Node) -> bool {
    node.get("resources").is_none() && node.get("parameters").is_some_and(Node::is_object)
}

impl Source {
    /// The object that holds the given parameters by name.
    pub(super) fn given(&self) -> Result<Option<Node>, String> {
        let Some(text) = &self.parameters else { return Ok(None) };
        let file =
            json::parse(text, PARAMETERS_FILE).map_err(|error| format!("In the parameters file: {error}"))?;
        let values = file.get("parameters").or(file.path(&["properties", "parameters"])).unwrap_or(&file);
        if !values.is_object() || file.get("resources").is_some() {
            return Err(
                "That is not a parameters file: it should name each parameter with its value.".to_owned()
            );
        }
        Ok(Some(values.clone()))
    }

    /// The value that is given for a parameter, as it would be typed.
    pub fn value_of(&self, name: &str) -> Option<String> {
        value_in(&self.given().ok()??, name).map(as_typed)
    }

    pub fn given_names(&self) -> Vec<String> {
        let given = self.given().ok().flatten();
        given.iter().flat_map(Node::entries).map(|entry| entry.key.clone()).collect()
    }

    fn declarations(&self) -> Result<Vec<Entry>, String> {
        let template = json::parse(&self.text, POLICY_FILE)?;
        let declared = template.get("parameters").filter(|_| template.get("resources").is_some());
        Ok(declared.map_or(&[][..], Node::entries).to_vec())
    }

    /// Those of `names` that the template declares or uses.
    pub fn known_among(&self, names: &[String]) -> Result<Vec<String>, String> {
        let (declarations, text) = (self.declarations()?, self.text.to_lowercase());
        let is_known = |name: &&String| {
            declared(&declarations, name).is_some()
                || text.contains(&format!("parameters('{}')", name.to_lowercase()))
        };
        Ok(names.iter().filter(is_known).cloned().collect())
    }

    /// Those in use, each with the value that it has been given.
    pub fn parameters_with_values(&self) -> Result<Vec<(Input, String)>, String> {
        let given = self.given().ok().flatten();
        let with_value = |parameter: Input| {
            let value = given.as_ref().and_then(|given| value_in(given, &parameter.name)).map(as_typed);
            (parameter, value.unwrap_or_default())
        };
        Ok(self.parameters_in_use()?.into_iter().map(with_value).collect())
    }

    pub fn parameters_in_use(&self) -> Result<Vec<Input>, String> {
        let without_values = Self { parameters: None, ..self.clone() }.read()?.setting;
        let breaches = self.breaches()?.into_iter().map(|breach| breach.key);
        let needed = [without_values, self.read()?.setting]
            .into_iter()
            .flat_map(|setting| setting.missing_parameters());
        let declarations = self.declarations()?;
        let mut all: Vec<Input> = Vec::new();
        for name in needed.chain(self.typed.iter().cloned()).chain(breaches) {
            if all.iter().any(|other| other.name.eq_ignore_ascii_case(&name)) {
                continue;
            }
            let allowed = declared(&declarations, &name).and_then(|entry| entry.value.get("allowedValues"));
            all.push(Input {
                name,
                allowed: allowed.iter().flat_map(|list| list.items()).map(as_typed).collect(),
            });
        }
        Ok(all)
    }

    /// Gives a parameter a value, typed as the template declares it.
    pub fn set_parameter(&mut self, name: &str, typed: &str) -> Result<(), String> {
        let declarations = self.declarations()?;
        if self.known_among(&[name.to_owned()])?.is_empty() {
            let near = names::nearest(name, declarations.iter().map(|entry| entry.key.as_str()));
            let hint = near.map(|near| format!(" Did you mean {near}?")).unwrap_or_default();
            return Err(format!("The template has no parameter {}.{hint}", quoted(name)));
        }
        let declaration = declared(&declarations, name);
        let kind =
            declaration.and_then(|entry| entry.value.get("type")?.str()).unwrap_or("string").to_lowercase();
        let value = match kind.as_str() {
            "int" => typed.trim().parse::<i64>().ok().map(Value::from),
            "bool" => typed.trim().to_lowercase().parse::<bool>().ok().map(Value::from),
            "array" => json::parse(typed, 0).ok().filter(Node::is_list).map(|node| node.to_value()),
            "object" | "secureobject" => {
                json::parse(typed, 0).ok().filter(Node::is_object).map(|node| node.to_value())
            }
            _ => Some(typed.into()),
        };
        let value = value.ok_or_else(|| {
            format!("The parameter {name} is of type {kind}, which {} is not.", quoted(typed))
        })?;
        self.write_parameter(declaration.map_or(name, |entry| &entry.key), Some(value))
    }

    pub fn clear_parameter(&mut self, name: &str) -> Result<(), String> {
        self.write_parameter(name, None)
    }

    fn write_parameter(&mut self, name: &str, value: Option<Value>) -> Result<(), String> {
        let empty = json::pretty(&json!({
            "$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentParameters.json#",
            "contentVersion": "1.0.0.0",
            "parameters": {},
        }));
        let text = self.parameters.get_or_insert(empty.into()).clone();
        let unwritable = "The parameters file cannot take that value.";
        let given = self.given()?.ok_or(unwritable)?;
        let old = given.entries().iter().rfind(|entry| entry.key.eq_ignore_ascii_case(name));
        let in_place = old.and_then(|entry| entry.value.get("value")?.literal.as_ref());
        self.typed.retain(|other| !other.eq_ignore_ascii_case(name));
        self.typed.extend(value.is_some().then(|| name.to_owned()));
        let splice = match (in_place, value) {
            (Some(at), Some(value)) => Splice::replace(&text, at, &value),
            (_, value) => {
                let others = given
                    .entries()
                    .iter()
                    .enumerate()
                    .filter(|(_, entry)| !entry.key.eq_ignore_ascii_case(name));
                let new = value.map(|value| Member::New(Some(name.to_owned()), json!({ "value": value })));
                let members: Vec<Member> = others.map(|(index, _)| Member::Kept(index)).chain(new).collect();
                Splice::rearrange(&text, &given, &members).ok_or(unwritable)?
            }
        };
        self.parameters = Some(splice::apply(&text, PARAMETERS_FILE, &[&splice]).into());
        Ok(())
    }

    /// Takes a parameters file in place of the last one. Typed values that it does not give are kept.
    pub fn set_parameters_file(&mut self, file: File) -> Result<(), String> {
        limits::within(file.text.len(), limits::POLICY_BYTES, "parameters file")?;
        let (typed, old) = (std::mem::take(&mut self.typed), self.given()?);
        (self.parameters, self.parameters_saved) = (Some(file.text), file.saved);
        let new = self.given()?;
        for name in typed.iter().filter(|name| new.as_ref().is_none_or(|new| new.entry(name).is_none())) {
            if let Some(value) = old.as_ref().and_then(|old| value_in(old, name)) {
                self.write_parameter(name, Some(value.to_value()))?;
            }
        }
        Ok(())
    }

    /// The secure parameters whose given values stand in `text`.
    pub fn secrets_in(&self, text: &str) -> Vec<String> {
        let Ok(Some(given)) = self.given() else { return Vec::new() };
        let is_shown = |declaration: &Entry| {
            let value = value_in(&given, &declaration.key)?.str().filter(|value| !value.is_empty())?;
            (is_secure(declaration) && text.contains(value)).then(|| declaration.key.clone())
        };
        self.declarations().unwrap_or_default().iter().filter_map(is_shown).collect()
    }

    /// The given values that would fail the deployment, whether or not the policy needs them.
    pub fn breaches(&self) -> Result<Vec<Unresolved>, String> {
        let Some(given) = self.given()? else { return Ok(Vec::new()) };
        let breaching = |declaration: &Entry| {
            let value = value_in(&given, &declaration.key)?;

            let found = if is_secure(declaration) { "a secret".to_owned() } else { as_typed(value) };
            let cause = Cause::Invalid { found, expected: breach(value, &declaration.value)? };
            Some(Unresolved { place: Place::top(Field::Parameters), key: declaration.key.clone(), cause })
        };
        Ok(self.declarations()?.iter().filter_map(breaching).collect())
    }
}

fn is_secure(declaration: &Entry) -> bool {
    declaration
        .value
        .get("type")
        .and_then(Node::str)
        .is_some_and(|name| name.to_lowercase().starts_with("secure"))
}

impl Reading {
    /// Adds the breaches that no field of the setting has reported.
    pub(super) fn with(mut self, breaches: &[Unresolved]) -> Self {
        for breach in breaches {
            let call = format!("parameters('{}')", breach.key);
            let reports_it = |entry: &Unresolved| matches!(&entry.cause, Cause::Invalid { found, .. } if found.contains(&call));
            if !self.setting.unresolved.iter().any(reports_it) {
                self.setting.unresolved.push(breach.clone());
            }
        }
        self
    }
}

fn declared<'a>(declarations: &'a [Entry], name: &str) -> Option<&'a Entry> {
    declarations.iter().rfind(|entry| entry.key.eq_ignore_ascii_case(name))
}

/// `None` also for a secret in a Key Vault.
fn value_in<'a>(given: &'a Node, name: &str) -> Option<&'a Node> {
    let entry = given.get(name).filter(|entry| entry.get("reference").is_none())?;
    if entry.entry("value").is_some() { entry.get("value") } else { Some(entry) }
}

fn as_typed(value: &Node) -> String {
    value.scalar().unwrap_or_else(|| value.to_value().to_string())
}

/// What a value must be, if it breaks its parameter's declaration.
pub fn breach(value: &Node, declaration: &Node) -> Option<String> {
    if matches!(*value.kind, json::Kind::Unknown { .. } | json::Kind::Null) {
        return None;
    }
    let is_int =
        declaration.get("type").and_then(Node::str).is_some_and(|kind| kind.eq_ignore_ascii_case("int"));
    if is_int && value.integer().is_none() {
        return Some("a whole number".to_owned());
    }
    let length = if value.is_list() {
        Some(value.items().len())
    } else {
        value.str().map(|text| text.chars().count())
    };
    let length = length.map(|length| length as f64);
    for (key, found, is_least, words) in [
        ("minValue", value.number(), true, "at least"),
        ("maxValue", value.number(), false, "at most"),
        ("minLength", length, true, "of a length of at least"),
        ("maxLength", length, false, "of a length of at most"),
    ] {
        let Some((found, bound)) = found.zip(declaration.get(key).and_then(Node::number)) else { continue };
        if (is_least && found < bound) || (!is_least && found > bound) {
            return Some(format!("{words} {bound}"));
        }
    }
    let allowed: Vec<String> = declaration.get("allowedValues")?.items().iter().map(as_typed).collect();
    let is_allowed = |value: &Node| {
        matches!(*value.kind, json::Kind::Unknown { .. })
            || allowed.iter().any(|other| other.eq_ignore_ascii_case(&as_typed(value)))
    };
    // Of a list, each item must be among them.
    let fits = is_allowed(value) || (value.is_list() && value.items().iter().all(is_allowed));
    (!fits).then(|| format!("one of the allowed values, {}", words::either(allowed)))
}
