//! The setting as a Bicep file.

use serde_json::Value;

use crate::azure::Setting;
use crate::azure::formats::arm::{self, API_VERSION, CREATE_NAMESPACE, Extras, NAMESPACE_API_VERSION};
use crate::azure::symbolic::{self, Inputs, Part};
use crate::message::Undeployable;
use crate::source::Written;
use crate::source::bicep::write as syntax;

pub fn write(setting: &Setting, extras: Extras) -> Result<Written, Undeployable> {
    let mut resources = arm::resources(setting, extras)?;
    let namespace_id = resources.namespace.as_ref().map(|_| setting.target.id.as_str());
    let mut writer = Writer { inputs: Inputs::default(), namespace_id, setting_id: &resources.id };
    let mut blocks = Vec::new();
    if let Some(namespace) = &resources.namespace {
        let body = writer.value(namespace, "");
        blocks.push(format!(
            "{UNTYPED}resource serviceBus 'Microsoft.ServiceBus/namespaces@{NAMESPACE_API_VERSION}' = if ({CREATE_NAMESPACE}) {body}\n"
        ));
    }
    if let Some(queue) = &resources.queue {
        let head = format!(
            "{UNTYPED}resource serviceBusQueue 'Microsoft.ServiceBus/namespaces/queues@{NAMESPACE_API_VERSION}'"
        );
        let (name, properties) = (writer.text(queue), writer.value(&arm::queue_properties(setting), "  "));
        blocks.push(format!(
            "{head} = if ({CREATE_NAMESPACE}) {{\n  parent: serviceBus\n  name: {name}\n  properties: {properties}\n}}\n"
        ));
    }
    let body = writer.value(&resources.setting, "");
    blocks.push(format!(
        "resource autoscaleSetting 'Microsoft.Insights/autoscalesettings@{API_VERSION}' = {body}\n"
    ));

    for alert in &resources.alerts {
        let (label, body) = (alert.label, writer.value(&alert.body, ""));
        blocks.push(format!(
            "resource {label}Alert '{}@{}' = {body}\n",
            alert.resource_type, alert.api_version
        ));
    }

    let mut parameters: String =
        writer.inputs.all.iter().map(|(name, _)| format!("param {name} string\n")).collect();
    if blocks.iter().any(|block| block.contains(LOCATION)) {
        parameters.insert_str(0, &format!("param {LOCATION} string = resourceGroup().location\n"));
    }
    if extras.creates_target {
        parameters += &format!("param {CREATE_NAMESPACE} bool = false\n");
    }
    resources.notes.extend(writer.inputs.notes());
    blocks.insert(0, parameters);
    blocks.retain(|block| !block.is_empty());
    Ok(Written { text: blocks.join("\n"), effects: resources.effects(setting), notes: resources.notes })
}

/// Older releases of Bicep have no types for any stable version that has partitions, and would warn of that.
const UNTYPED: &str = "#disable-next-line BCP081\n";
const LOCATION: &str = "deploymentLocation";

/// Keywords, and the names and functions that the file itself uses.
const TAKEN: &str = "true false null if for in param var resource module output existing import type func metadata \
    json resourceId resourceGroup subscription serviceBus serviceBusQueue autoscaleSetting deploymentLocation \
    createNamespace maximumAlert throttledAlert failedAlert";

fn identifier(name: &str) -> String {
    if TAKEN.split_whitespace().any(|taken| taken.eq_ignore_ascii_case(name)) {
        format!("{name}Value")
    } else {
        name.to_owned()
    }
}

struct Writer<'a> {
    inputs: Inputs,
    /// Set when the file declares the namespace. Referring to it by symbol makes the setting depend on it.
    namespace_id: Option<&'a str>,
    setting_id: &'a str,
}

impl Writer<'_> {
    fn value(&mut self, value: &Value, indent: &str) -> String {
        syntax::value(value, indent, &mut |text| self.text(text))
    }

    fn text(&mut self, text: &str) -> String {
        if Some(text) == self.namespace_id {
            return "serviceBus.id".to_owned();
        }
        if text == self.setting_id {
            return "autoscaleSetting.id".to_owned();
        }
        if let Some((resource_type, names)) = arm::local_resource(text) {
            let names: Vec<String> = names.iter().map(|name| self.text(name)).collect();
            return format!("resourceId({}, {})", self.quoted(&resource_type), names.join(", "));
        }
        match symbolic::parts(text)[..] {
            [Part::Expression(code)] => self.expression(code),
            _ => self.quoted(text),
        }
    }

    fn expression(&mut self, code: &str) -> String {
        let native = if symbolic::mark(code) == symbolic::LOCATION { LOCATION } else { code };
        self.inputs.name_for(code, identifier).unwrap_or_else(|| native.to_owned())
    }

    fn quoted(&mut self, text: &str) -> String {
        let parts = symbolic::parts(text).into_iter().map(|part| match part {
            Part::Text(text) => syntax::escape(text),
            Part::Expression(code) => format!("${{{}}}", self.expression(code)),
        });
        format!("'{}'", parts.collect::<String>())
    }
}
