//! Azure Resource Manager JSON: templates, bare resources and API replies, in and out.

mod evaluate;
pub mod expression;
mod find;
mod functions;
mod patch;
mod read;
mod template;
mod write;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
pub use template::{API_VERSION, NAMESPACE_API_VERSION, bare_resource, local_resource, resources, template};

use super::Setting;
use crate::json::{self, Location, Node, Origins};

/// The file indexes in a [`Location`].
const POLICY_FILE: usize = 0;
const PARAMETERS_FILE: usize = 1;

/// A file that was opened, kept so that it can be given back with only the edits changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub text: Arc<str>,
    /// A parameters file, with any values that were typed in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parameters: Option<Arc<str>>,
    /// Which of the file's settings, from 0.
    pub setting: usize,
}

pub struct Opened {
    pub setting: Setting,
    pub origins: Origins,
    pub in_template: bool,
}

/// An export, with what the user should know before deploying it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Written {
    pub text: String,
    pub notes: Vec<String>,
}

impl Source {
    /// Every setting in the file, in order.
    pub fn open_all(&self) -> Result<Vec<Opened>, String> {
        Ok(self.find()?.settings.iter().map(read::setting).collect())
    }

    pub fn open(&self) -> Result<Opened, String> {
        self.find()?
            .settings
            .get(self.setting)
            .map(read::setting)
            .ok_or_else(|| "The setting is not in its file.".to_owned())
    }

    fn find(&self) -> Result<find::Found, String> {
        find::settings(&json::parse(&self.text, POLICY_FILE)?, self.given()?)
    }

    /// The object that holds the given parameters by name.
    fn given(&self) -> Result<Option<Node>, String> {
        let Some(text) = &self.parameters else { return Ok(None) };
        let file =
            json::parse(text, PARAMETERS_FILE).map_err(|error| format!("In the parameters file: {error}"))?;
        let wrapped = file.get("parameters").or(file.path(&["properties", "parameters"]));
        match wrapped.unwrap_or(&file) {
            values if values.is_object() && file.get("resources").is_none() => Ok(Some(values.clone())),
            _ => {
                Err("That is not a parameters file: it should name each parameter with its value.".to_owned())
            }
        }
    }

    /// Gives a parameter a value, typed as the template declares it.
    pub fn set_parameter(&mut self, name: &str, typed: &str) -> Result<(), String> {
        let template = json::parse(&self.text, POLICY_FILE)?;
        let declared = template.get("parameters").filter(|_| template.get("resources").is_some());
        let declaration = declared.and_then(|all| all.entry(name));
        if declaration.is_none()
            && !self.text.to_lowercase().contains(&format!("parameters('{}')", name.to_lowercase()))
        {
            let names = declared.map_or(&[][..], Node::entries).iter().map(|entry| entry.key.as_str());
            let hint = crate::words::nearest(name, names).map(|near| format!(" Did you mean {near}?"));
            return Err(format!(
                "The template has no parameter {}.{}",
                crate::words::quoted(name),
                hint.unwrap_or_default()
            ));
        }
        let kind = declaration.and_then(|it| it.value.get("type")?.str()).unwrap_or("string").to_lowercase();
        let wrong = || {
            format!("The parameter {name} is of type {kind}, which {} is not.", crate::words::quoted(typed))
        };
        let value = match kind.as_str() {
            "int" => typed.trim().parse::<i64>().map(Value::from).map_err(|_| wrong())?,
            "bool" => typed.trim().to_lowercase().parse::<bool>().map(Value::from).map_err(|_| wrong())?,
            "array" | "object" | "secureobject" => json::parse(typed, 0).map_err(|_| wrong())?.to_value(),
            _ => typed.into(),
        };
        let empty = json::pretty(&json!({
            "$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentParameters.json#",
            "contentVersion": "1.0.0.0",
            "parameters": {},
        }));
        let text = self.parameters.get_or_insert(empty.into()).clone();
        let given = self.given()?.ok_or_else(wrong)?;
        let others = (0..given.entries().len())
            .filter(|index| !given.entries()[*index].key.eq_ignore_ascii_case(name));
        let new = json::splice::Member::New(
            Some(declaration.map_or(name, |it| &it.key).to_owned()),
            json!({ "value": value }),
        );
        let members: Vec<_> = others.map(json::splice::Member::Kept).chain([new]).collect();
        let splice = json::splice::Splice::rearrange(&text, &given, &members).ok_or_else(wrong)?;
        self.parameters = Some(json::splice::apply(&text, PARAMETERS_FILE, &[&splice]).into());
        Ok(())
    }

    /// The line of the policy file at which something stands, if it is in that file.
    pub fn line_of(&self, location: &Location) -> Option<usize> {
        (location.file == POLICY_FILE).then(|| json::line_and_column(&self.text, location.range.start).0)
    }
}

#[cfg(test)]
mod tests;
