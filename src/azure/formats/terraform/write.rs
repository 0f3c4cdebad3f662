//! The setting as Terraform for the azurerm provider, laid out as `terraform fmt` would.

use serde_json::{Value, json};

use super::{SETTING, SETTING_TYPE};
use crate::azure::formats::alerts::Alert;
use crate::azure::formats::arm::{self, Extras};
use crate::azure::symbolic::{self, GROUP, Inputs, LOCATION, Part, SUBSCRIPTION};
use crate::azure::{PredictiveMode, Setting};
use crate::message::{Effect, Undeployable};
use crate::names;
use crate::sim::{Direction, Statistic};
use crate::source::Written;
use crate::source::hcl::{self, Block};
use crate::source::terraform::names::from_api;
use crate::time::Zone;

const PROVIDER: &str = r#"terraform {
  required_providers {
    azurerm = {
      source  = "registry.terraform.io/hashicorp/azurerm"
      version = ">= 4.0"
    }
  }
}

provider "azurerm" {
  features {}
}
"#;

pub fn write(setting: &Setting, extras: Extras) -> Result<Written, Undeployable> {
    let mut resources = arm::resources(setting, extras)?;
    let namespace_id = resources.namespace.as_ref().map(|_| setting.target.id.as_str());
    let mut writer = Writer { inputs: Inputs::default(), namespace_id, setting_id: &resources.id };
    let group = setting.target.segment("resourceGroups").filter(|_| !setting.target.is_guessed());
    let group = writer.text(group.unwrap_or(GROUP));
    let mut blocks = Vec::new();
    if let Some(namespace) = &resources.namespace {
        let mut block = Block::new(r#"resource "azurerm_servicebus_namespace" "this""#);
        for name in ["name", "location"] {
            block.set(name, writer.text(namespace[name].as_str().unwrap_or_default()));
        }
        block.set("resource_group_name", group.clone());
        block.set("sku", "\"Premium\"".to_owned());
        let size = namespace["sku"]["capacity"].as_i64().unwrap_or(1);
        if size > LARGEST_CAPACITY {
            resources.notes.push(format!(
                "The provider takes a capacity of at most {LARGEST_CAPACITY}, so the namespace is created with {LARGEST_CAPACITY} units and not {size}. {}",
                if setting.is_on() { "Autoscale can still take it higher." } else { "Use ARM or Bicep to create it at that size." }
            ));
        }
        block.set("capacity", size.min(LARGEST_CAPACITY).to_string());
        block.set("premium_messaging_partitions", setting.target.partitions.to_string());
        if setting.is_on() {
            // Otherwise each apply would undo what autoscale has done.
            block.children.push(Block::new("lifecycle").with("ignore_changes", "[capacity]"));
        }
        blocks.push(block);
    }
    if let Some(queue) = &resources.queue {
        let mut block = Block::new(r#"resource "azurerm_servicebus_queue" "this""#)
            .with("name", writer.text(queue))
            .with("namespace_id", NAMESPACE);
        if setting.target.is_partitioned() {
            block.set("partitioning_enabled", "true");
        }
        blocks.push(block);
    }
    let import_id = import_id(setting);
    let own_group =
        setting.known_scope("resourceGroups").filter(|_| import_id.is_some()).map_or(group, hcl::quote);
    blocks.push(writer.setting(&resources.setting, own_group.clone()));
    if let Some(id) = &import_id {
        blocks
            .push(Block::new("import").with("to", format!("{SETTING_TYPE}.this")).with("id", hcl::quote(id)));
    }
    blocks.extend(resources.alerts.iter().map(|alert| writer.alert(alert, &own_group)));

    let body: Vec<String> = blocks.iter().map(|block| block.text()).collect();
    let variable = |name: &str| format!("variable \"{name}\" {{\n  type = string\n}}\n");
    let mut head = vec![PROVIDER.to_owned()];
    let uses = |reference: &str| body.iter().any(|block| block.contains(reference));
    if uses("data.azurerm_resource_group.this") {
        head.push(variable("resource_group_name"));
        head.push(
            "data \"azurerm_resource_group\" \"this\" {\n  name = var.resource_group_name\n}\n".to_owned(),
        );
    }
    if uses("data.azurerm_client_config.current") {
        head.push("data \"azurerm_client_config\" \"current\" {}\n".to_owned());
    }
    head.extend(writer.inputs.all.iter().map(|(name, _)| variable(name)));
    resources.notes.extend(writer.inputs.notes().into_iter().chain(inexpressible(setting)));
    let own = if import_id.is_some() { Effect::ImportsSetting } else { Effect::CreatesSetting };
    let size = if extras.creates_target { Effect::CreatesNamespace } else { Effect::KeepsSize };
    Ok(Written {
        text: [head, body].concat().join("\n"),
        notes: resources.notes,
        effects: vec![own(setting.name.clone()), size],
    })
}

/// The provider takes the id in this spelling alone.
fn import_id(setting: &Setting) -> Option<String> {
    let (_, name) = setting.live_id.rsplit_once('/')?;
    let (subscription, group) =
        (setting.known_scope("subscriptions")?, setting.known_scope("resourceGroups")?);
    Some(format!(
        "/subscriptions/{subscription}/resourceGroups/{group}/providers/Microsoft.Insights/autoScaleSettings/{name}"
    ))
}

const LARGEST_CAPACITY: i64 = 16;
const NAMESPACE: &str = "azurerm_servicebus_namespace.this.id";

/// What the provider has no way to say.
pub fn inexpressible(setting: &Setting) -> Vec<String> {
    let rules = || setting.profiles.iter().flat_map(|profile| &profile.rules);
    let zones = setting.profiles.iter().filter_map(|profile| Zone::windows_id(profile.zone_name()?));
    let unlisted = zones.filter(|id| !Zone::is_documented(id)).take(1).map(|id| {
        format!(
            "The provider's list of time zones lacks {id}, so it will refuse this file. Choose another zone."
        )
    });
    let notes = [
        (
            rules().any(|rule| rule.statistic == Statistic::Count),
            "The provider has no statistic Count, so it will refuse this file. Use ARM or Bicep.",
        ),
        (
            rules().any(|rule| rule.direction == Direction::None),
            "The provider has no direction None. Those rules never act, and are left out.",
        ),
        (
            rules().any(|rule| !rule.resource_location.is_empty()),
            "The provider has no field for a metric resource's location, so it is left out.",
        ),
        (
            !setting.target.location.is_empty(),
            "The provider has no field for the target's location, so it is left out.",
        ),
        (
            setting.predictive.is_some_and(|predictive| {
                predictive.mode == PredictiveMode::Disabled && predictive.look_ahead.is_some()
            }),
            "Predictive scaling is off, so its look-ahead time is left out.",
        ),
    ];
    notes
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, note)| note.to_owned())
        .chain(unlisted)
        .collect()
}

struct Writer<'a> {
    inputs: Inputs,
    namespace_id: Option<&'a str>,
    setting_id: &'a str,
}

/// The setting's arguments and blocks, less what the provider has no way to say.
pub(super) fn arguments(resource: &Value) -> Value {
    let mut arguments = from_api(resource, SETTING);
    if let Some(members) = arguments.as_object_mut().filter(|members| {
        members.get("predictive").is_some_and(|blocks| blocks[0]["scale_mode"] == "Disabled")
    }) {
        members.shift_remove("predictive");
    }
    arguments
}

impl Writer<'_> {
    fn setting(&mut self, resource: &Value, group: String) -> Block {
        let mut resource = resource.clone();
        for profile in resource["properties"]["profiles"].as_array_mut().into_iter().flatten() {
            profile["rules"]
                .as_array_mut()
                .into_iter()
                .for_each(|rules| rules.retain(|rule| rule["scaleAction"]["direction"] != "None"));
        }
        let head = format!(r#"resource "{SETTING_TYPE}" "this""#);
        let mut block = Block::of(head, &arguments(&resource), &mut |text| self.text(text));
        block.values.insert(1, ("resource_group_name".to_owned(), group));
        block
    }

    fn alert(&mut self, alert: &Alert, group: &str) -> Block {
        let (name, own) = (&alert.body["name"], &alert.body["properties"]);
        let (kind, arguments) = if alert.is_on_metric() {
            let test = &own["criteria"]["allOf"][0];
            let criteria = json!({ "metric_namespace": test["metricNamespace"], "metric_name": test["metricName"],
                "aggregation": test["timeAggregation"], "operator": test["operator"], "threshold": test["threshold"] });
            let arguments = json!({ "name": name, "scopes": own["scopes"], "severity": own["severity"],
                "frequency": own["evaluationFrequency"], "window_size": own["windowSize"], "criteria": [criteria],
                "action": [{ "action_group_id": own["actions"][0]["actionGroupId"] }] });
            ("azurerm_monitor_metric_alert", arguments)
        } else {
            let tests = own["condition"]["allOf"].as_array().into_iter().flatten();
            let criteria: Value =
                tests.filter_map(|test| Some((test["field"].as_str()?, test["equals"].clone()))).collect();
            let arguments = json!({ "name": name, "location": alert.body["location"], "scopes": own["scopes"],
                "criteria": [criteria], "action": [{ "action_group_id": own["actions"]["actionGroups"][0]["actionGroupId"] }] });
            ("azurerm_monitor_activity_log_alert", arguments)
        };
        let mut block =
            Block::of(format!(r#"resource "{kind}" "{}""#, alert.label), &arguments, &mut |text| {
                self.text(text)
            });
        block.values.insert(1, ("resource_group_name".to_owned(), group.to_owned()));
        block
    }

    fn text(&mut self, text: &str) -> String {
        match symbolic::parts(text)[..] {
            _ if Some(text) == self.namespace_id => NAMESPACE.to_owned(),
            _ if text == self.setting_id => format!("{SETTING_TYPE}.this.id"),
            [Part::Expression(code)] => self.reference(code),
            _ => self.quoted(text),
        }
    }

    fn reference(&mut self, code: &str) -> String {
        match symbolic::mark(code).as_str() {
            SUBSCRIPTION => "data.azurerm_client_config.current.subscription_id".to_owned(),
            GROUP => "data.azurerm_resource_group.this.name".to_owned(),
            LOCATION => "data.azurerm_resource_group.this.location".to_owned(),
            _ => format!("var.{}", self.inputs.name_for(code, variable_name).unwrap_or_default()),
        }
    }

    fn quoted(&mut self, text: &str) -> String {
        let mut out = String::new();
        for part in symbolic::parts(text) {
            match part {
                Part::Text(text) => out += &hcl::escape(text),
                Part::Expression(code) => {
                    // A dollar sign just before would turn the interpolation into text.
                    if out.ends_with('$') {
                        out.replace_range(out.len() - 1.., "\\u0024");
                    }
                    out += &format!("${{{}}}", self.reference(code));
                }
            }
        }
        format!("\"{out}\"")
    }
}

fn variable_name(name: &str) -> String {
    let reserved = [
        "source",
        "version",
        "providers",
        "count",
        "for_each",
        "lifecycle",
        "depends_on",
        "locals",
        "resource_group_name",
    ];
    names::unused(name, "_", |name| reserved.contains(&name))
}
