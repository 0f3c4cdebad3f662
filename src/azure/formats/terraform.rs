//! The setting as Terraform for the azurerm provider, laid out as `terraform fmt` would.

use serde_json::Value;

use super::arm;
use crate::azure::symbolic::{self, GROUP, Inputs, LOCATION, Part, SUBSCRIPTION};
use crate::azure::{PredictiveMode, Setting};
use crate::names;
use crate::sim::{Direction, Statistic};
use crate::source::Written;
use crate::source::hcl::{self, Block};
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

pub fn write(setting: &Setting) -> Written {
    let mut resources = arm::resources(setting);
    let namespace_id = resources.namespace.as_ref().map(|_| setting.target.id.as_str());
    let mut writer = Writer { inputs: Inputs::default(), namespace_id };
    let group = setting.target.segment("resourceGroups").filter(|_| !setting.target.is_guessed());
    let group = writer.text(group.unwrap_or(GROUP));
    let mut blocks = Vec::new();
    if let Some(namespace) = &resources.namespace {
        let mut block = writer.block(
            r#"resource "azurerm_servicebus_namespace" "this""#,
            namespace,
            &[("name", "name"), ("location", "location")],
        );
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
    blocks.push(writer.setting(&resources.setting, group));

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
    Written { text: [head, body].concat().join("\n"), notes: resources.notes }
}

const LARGEST_CAPACITY: i64 = 16;
const NAMESPACE: &str = "azurerm_servicebus_namespace.this.id";

/// What the provider has no way to say.
fn inexpressible(setting: &Setting) -> Vec<String> {
    let rules = || setting.profiles.iter().flat_map(|profile| &profile.rules);
    let zones = setting.profiles.iter().filter_map(|profile| Zone::windows_id(profile.zone_name()?));
    let unlisted = zones.filter(|id| !Zone::is_documented(id)).take(1).map(|id| {
        format!(
            "The provider's list of time zones lacks {id}, so it will refuse this file. Choose another zone."
        )
    });
    let notes = [
        (
            rules().any(|it| it.statistic == Statistic::Count),
            "The provider has no statistic Count, so it will refuse this file. Use ARM or Bicep.",
        ),
        (
            rules().any(|it| it.direction == Direction::None),
            "The provider has no direction None. Those rules never act, and are left out.",
        ),
        (
            rules().any(|it| !it.resource_location.is_empty()),
            "The provider has no field for a metric resource's location, so it is left out.",
        ),
        (
            !setting.target.location.is_empty(),
            "The provider has no field for the target's location, so it is left out.",
        ),
        (
            setting
                .predictive
                .is_some_and(|it| it.mode == PredictiveMode::Disabled && it.look_ahead.is_some()),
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
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

impl Writer<'_> {
    /// A block with those of `names` (the argument, and its key in ARM) that `from` has.
    fn block(&mut self, head: &'static str, from: &Value, names: &[(&'static str, &str)]) -> Block {
        let present = names.iter().filter(|(_, key)| !from[key].is_null());
        Block {
            head: head.to_owned(),
            values: present.map(|(name, key)| (*name, self.value(&from[key]))).collect(),
            children: Vec::new(),
        }
    }

    fn setting(&mut self, resource: &Value, group: String) -> Block {
        let properties = &resource["properties"];
        let head = r#"resource "azurerm_monitor_autoscale_setting" "this""#;
        let mut block =
            self.block(head, resource, &[("name", "name"), ("location", "location"), ("tags", "tags")]);
        block.set("resource_group_name", group);
        block.values.extend(
            self.block(
                "",
                properties,
                &[("target_resource_id", "targetResourceUri"), ("enabled", "enabled")],
            )
            .values,
        );
        block.children.extend(items(&properties["profiles"]).map(|profile| self.profile(profile)));
        for notification in items(&properties["notifications"]) {
            let email = [
                ("custom_emails", "customEmails"),
                ("send_to_subscription_administrator", "sendToSubscriptionAdministrator"),
                ("send_to_subscription_co_administrator", "sendToSubscriptionCoAdministrators"),
            ];
            let mut children = vec![self.block("email", &notification["email"], &email)];
            let webhook = [("service_uri", "serviceUri"), ("properties", "properties")];
            children.extend(items(&notification["webhooks"]).map(|it| self.block("webhook", it, &webhook)));
            block.children.push(Block { head: "notification".to_owned(), values: Vec::new(), children });
        }
        let predictive = &properties["predictiveAutoscalePolicy"];
        if predictive["scaleMode"].as_str().is_some_and(|mode| mode != "Disabled") {
            block.children.push(self.block(
                "predictive",
                predictive,
                &[("scale_mode", "scaleMode"), ("look_ahead_time", "scaleLookAheadTime")],
            ));
        }
        block
    }

    fn profile(&mut self, profile: &Value) -> Block {
        let mut block = self.block("profile", profile, &[("name", "name")]);
        let sizes =
            ["minimum", "maximum", "default"].map(|name| (name, unquoted(&profile["capacity"][name])));
        block.children.push(Block {
            head: "capacity".to_owned(),
            values: sizes.into(),
            children: Vec::new(),
        });
        for rule in items(&profile["rules"]).filter(|rule| rule["scaleAction"]["direction"] != "None") {
            let names = [
                ("metric_name", "metricName"),
                ("metric_namespace", "metricNamespace"),
                ("metric_resource_id", "metricResourceUri"),
                ("time_grain", "timeGrain"),
                ("statistic", "statistic"),
                ("time_window", "timeWindow"),
                ("time_aggregation", "timeAggregation"),
                ("operator", "operator"),
                ("threshold", "threshold"),
                ("divide_by_instance_count", "dividePerInstance"),
            ];
            let mut trigger = self.block("metric_trigger", &rule["metricTrigger"], &names);
            let names = [("name", "DimensionName"), ("operator", "Operator"), ("values", "Values")];
            trigger.children.extend(
                items(&rule["metricTrigger"]["dimensions"]).map(|it| self.block("dimensions", it, &names)),
            );
            let mut action = self.block(
                "scale_action",
                &rule["scaleAction"],
                &[("direction", "direction"), ("type", "type"), ("cooldown", "cooldown")],
            );
            action.set("value", unquoted(&rule["scaleAction"]["value"]));
            block.children.push(Block {
                head: "rule".to_owned(),
                values: Vec::new(),
                children: vec![trigger, action],
            });
        }
        let recurrence =
            [("timezone", "timeZone"), ("days", "days"), ("hours", "hours"), ("minutes", "minutes")];
        let schedules = [
            self.block("recurrence", &profile["recurrence"]["schedule"], &recurrence),
            self.block(
                "fixed_date",
                &profile["fixedDate"],
                &[("timezone", "timeZone"), ("start", "start"), ("end", "end")],
            ),
        ];
        block.children.extend(schedules.into_iter().filter(|schedule| !schedule.values.is_empty()));
        block
    }

    fn value(&mut self, value: &Value) -> String {
        match value {
            Value::String(text) => self.text(text),
            Value::Array(list) => {
                format!("[{}]", list.iter().map(|item| self.value(item)).collect::<Vec<_>>().join(", "))
            }
            Value::Object(members) if !members.is_empty() => {
                let pairs = members
                    .iter()
                    .map(|(key, value)| format!("{} = {}", self.quoted(key), self.value(value)));
                format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
            }
            other => other.to_string(),
        }
    }

    fn text(&mut self, text: &str) -> String {
        match symbolic::parts(text)[..] {
            _ if Some(text) == self.namespace_id => NAMESPACE.to_owned(),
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

/// ARM writes whole numbers as strings.
fn unquoted(digits: &Value) -> String {
    digits.as_str().unwrap_or_default().to_owned()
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
