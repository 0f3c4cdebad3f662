//! A stand-in for Terraform with the alicloud and azurerm providers. It is written from the providers' source, shares
//! nothing with the product, and reads only literal values and references.

use hcl_edit::expr::Expression;
use hcl_edit::structure::Body;
use serde_json::{Map, Value, json};

/// What is running: each resource's arguments, by its address.
#[derive(Clone, Default)]
pub struct Cloud(pub Map<String, Value>);

const KEPT_WHEN_DELETED: &str = "scaling_rule_name estimated_instance_warmup name effective dimensions metric_name period \
    statistics comparison_operator threshold expressions expressions_logic_operator recurrence_type recurrence_value \
    recurrence_end_time scaling_group_id worker_count";
const ZERO_WHEN_DELETED: &str =
    "adjustment_value cooldown min_adjustment_magnitude min_value max_value desired_capacity";
const REPLACING: &str = "scaling_rule_type metric_type alarm_dimension";

fn is_among(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|own| own == name)
}

fn value(expression: &Expression) -> Value {
    match expression {
        Expression::String(text) => text.as_str().into(),
        Expression::Array(items) => items.iter().map(value).collect(),
        Expression::Object(members) => {
            let name = |key: &hcl_edit::expr::ObjectKey| {
                key.as_ident().map_or_else(
                    || value(key.as_expr().unwrap()).as_str().unwrap().to_owned(),
                    |own| own.as_str().to_owned(),
                )
            };
            members.iter().map(|(key, member)| (name(key), value(member.expr()))).collect()
        }
        other => {
            let text = other.to_string();
            serde_json::from_str(text.trim()).unwrap_or_else(|_| format!("${{{}}}", text.trim()).into())
        }
    }
}

fn arguments(body: &Body) -> Map<String, Value> {
    let mut all: Map<String, Value> =
        body.attributes().map(|own| (own.key.as_str().to_owned(), value(&own.value))).collect();
    for block in body.blocks() {
        let list = all.entry(block.ident.as_str()).or_insert(json!([]));
        list.as_array_mut().unwrap().push(arguments(&block.body).into());
    }
    all
}

impl Cloud {
    pub fn apply(&mut self, text: &str) {
        let (file, before) = (text.parse::<Body>().unwrap(), std::mem::take(&mut self.0));
        for block in file.get_blocks("resource") {
            let address = format!("{}.{}", block.labels[0].as_str(), block.labels[1].as_str());
            let mut wanted = arguments(&block.body);
            let lifecycle = wanted.remove("lifecycle").unwrap_or_default();
            let is_ignored =
                |name: &str| lifecycle[0]["ignore_changes"].to_string().contains(&format!("{{{name}}}"));
            let old = before.get(&address).and_then(Value::as_object);
            let default = |name: &str| {
                json!({ "scaling_rule_type": "SimpleScalingRule", "metric_type": "system" })[name].take()
            };
            let is_replaced = |old: &Map<String, Value>| {
                let of =
                    |own: &Map<String, Value>, name: &str| own.get(name).cloned().unwrap_or(default(name));
                REPLACING.split(' ').any(|name| of(old, name) != of(&wanted, name))
            };
            let running = match old.filter(|old| !is_replaced(old)) {
                Some(old) => updated(&address, old, wanted, &is_ignored),
                None => created(wanted),
            };
            self.0.insert(address, running.into());
        }
    }

    /// As a `.tf.json` file that declares exactly this.
    pub fn as_code(&self) -> String {
        let mut resources = json!({});
        for (address, arguments) in &self.0 {
            let (kind, label) = address.split_once('.').unwrap();
            resources[kind][label] = arguments.clone();
        }
        json!({ "resource": resources }).to_string()
    }
}

fn created(mut wanted: Map<String, Value>) -> Map<String, Value> {
    wanted.retain(|name, value| match name.as_str() {
        "task_enabled" => *value != false,
        "cooldown" | "launch_expiration_time" => *value != 0,
        _ => true,
    });
    wanted
}

fn updated(
    address: &str,
    old: &Map<String, Value>,
    mut wanted: Map<String, Value>,
    is_ignored: &dyn Fn(&str) -> bool,
) -> Map<String, Value> {
    let is_step_rule = old.get("scaling_rule_type").is_some_and(|kind| kind == "StepScalingRule");
    let is_never_sent =
        |name: &str| is_step_rule && is_among("adjustment_type estimated_instance_warmup", name);
    wanted.retain(|name, _| !is_ignored(name) && !is_never_sent(name));
    for (name, value) in old {
        let is_kept = is_among(KEPT_WHEN_DELETED, name)
            || (name == "description" && address.contains("scheduled_task"));
        if is_kept || is_ignored(name) || is_never_sent(name) {
            wanted.entry(name).or_insert(value.clone());
        } else if is_among(ZERO_WHEN_DELETED, name) {
            wanted.entry(name).or_insert(0.into());
        }
    }
    wanted
}
