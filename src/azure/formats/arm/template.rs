//! New files for a setting: a deployable template, or the bare resource.

use serde_json::{Value, json};

use super::expression;
use super::write::{Writer, respelt};
use crate::azure::formats::alerts::{Alert, alerts};
use crate::azure::symbolic::{self, GROUP, Inputs, SUBSCRIPTION};
use crate::azure::{Kind, Setting, Target};
use crate::message::{Effect, Undeployable};
use crate::source::Written;
use crate::source::json::{pretty, without_nulls};
use crate::time::Zone;

pub const API_VERSION: &str = "2022-10-01";
pub const NAMESPACE_API_VERSION: &str = "2024-01-01";

/// A template cannot ask whether a resource exists, so this parameter says whether to create the namespace.
pub const CREATE_NAMESPACE: &str = "createNamespace";

/// What a new deployment holds besides the setting.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Extras {
    pub creates_target: bool,
    pub has_alerts: bool,
}

/// What a deployment creates, with symbolic strings. Every format is written from this.
pub struct Resources {
    pub namespace: Option<Value>,
    pub queue: Option<String>,
    pub setting: Value,
    /// The id of that setting.
    pub id: String,
    pub alerts: Vec<Alert>,
    pub notes: Vec<String>,
}

impl Resources {
    /// Of deploying them as a template.
    pub fn effects(&self, setting: &Setting) -> Vec<Effect> {
        let size =
            if self.namespace.is_some() { Effect::CreatesNamespaceOnRequest } else { Effect::KeepsSize };
        let old_name = setting
            .live_id
            .rsplit('/')
            .next()
            .filter(|old| !old.is_empty() && !old.eq_ignore_ascii_case(&setting.name));
        vec![
            old_name.map_or(Effect::PutsSetting(setting.name.clone()), |old| {
                Effect::LeavesOldSetting(old.to_owned())
            }),
            size,
        ]
    }
}

pub fn resources(setting: &Setting, extras: Extras) -> Result<Resources, Undeployable> {
    let setting = &without_guessed_target(setting);
    let writer = Writer { setting, faithful: false };
    let mut resource = writer.envelope();
    resource["properties"] = writer.properties();
    let target = &setting.target;
    let in_this_group = target.segment("resourceGroups").is_some();
    if extras.creates_target && !(target.kind == Kind::ServiceBus && in_this_group) {
        return Err(Undeployable::NoNamespace);
    }
    let namespace = extras.creates_target.then(|| {
        let by_default = setting.default_condition().or(setting.profiles.first()).map(|profile| profile.default);
        let capacity = setting.manual.or(target.capacity).or(by_default).unwrap_or(target.partitions);
        json!({
            "name": target.name(),
            "location": if target.location.is_empty() { resource["location"].clone() } else { target.location.as_str().into() },
            "sku": { "name": "Premium", "tier": "Premium", "capacity": capacity },
            "properties": { "premiumMessagingPartitions": target.partitions },
        })
    });
    let mut notes = Vec::new();
    if target.id == symbolic::mark(TARGET_INPUT) {
        notes.push("The file does not say what it scales, so the guess is left out and an input stands in its place.".to_owned());
    }
    if let Some(size) = setting.manual.filter(|_| namespace.is_none()) {
        notes.push(format!("This only turns autoscale off. Set the size to {size} on the resource itself."));
    }
    let mut zones = setting.profiles.iter().filter_map(|profile| Zone::windows_id(profile.zone_name()?));
    if let Some(id) = zones.find(|id| !Zone::is_documented(id)) {
        notes.push(format!("Azure does not document the time zone {id}, and may refuse it. A listed zone with the same clock is safer."));
    }
    if let Some(group) =
        target.segment("resourceGroups").filter(|group| namespace.is_some() && *group != GROUP)
    {
        notes.push(format!(
            "Deploy this to the resource group {}, which the setting names.",
            symbolic::readable(group)
        ));
    }
    let queue = namespace.as_ref().filter(|_| !target.queue.is_empty()).map(|_| target.queue.clone());
    let id = format!(
        "/subscriptions/{SUBSCRIPTION}/resourceGroups/{GROUP}/providers/Microsoft.Insights/autoscalesettings/{}",
        setting.name
    );
    let alerts = if extras.has_alerts { alerts(setting, &id, &mut notes) } else { Vec::new() };
    Ok(Resources { namespace, queue, setting: resource, id, alerts, notes })
}

const TARGET_INPUT: &str = "parameters('targetResourceId')";

fn without_guessed_target(setting: &Setting) -> Setting {
    let mut setting = setting.clone();
    if setting.target.is_guessed() {
        let guess = std::mem::replace(&mut setting.target.id, symbolic::mark(TARGET_INPUT));
        setting.target.assumed = false;
        // A guess that was taken from the rules is still what those rules watch.
        if !Target::is_stand_in(&guess) {
            let rules = setting.profiles.iter_mut().flat_map(|profile| &mut profile.rules);
            rules.filter(|rule| rule.resource.is_empty()).for_each(|rule| rule.resource.clone_from(&guess));
        }
    }
    setting
}

pub fn template(setting: &Setting, extras: Extras) -> Result<Written, Undeployable> {
    let all = resources(setting, extras)?;
    let effects = all.effects(setting);
    let Resources { namespace, queue, setting: resource, id: own_id, alerts, mut notes } = all;
    let name = setting.target.name();
    let id = format!(
        "/subscriptions/{SUBSCRIPTION}/resourceGroups/{GROUP}/providers/Microsoft.ServiceBus/namespaces/{name}"
    );
    let after_namespace = namespace.as_ref().map(|_| json!([id]));
    let declared = [
        namespace.map(|body| declare("Microsoft.ServiceBus/namespaces", NAMESPACE_API_VERSION, &body, None)),
        queue.map(|queue| {
            let body = json!({ "name": format!("{name}/{queue}"), "properties": queue_properties(setting) });
            declare(
                "Microsoft.ServiceBus/namespaces/queues",
                NAMESPACE_API_VERSION,
                &body,
                after_namespace.clone(),
            )
        }),
        Some(declare(
            "Microsoft.Insights/autoscalesettings",
            API_VERSION,
            &resource,
            after_namespace.clone(),
        )),
    ];
    let mut inputs = Inputs::default();
    let alerts = alerts
        .iter()
        .map(|alert| declare(alert.resource_type, alert.api_version, &alert.body, Some(json!([own_id]))));
    let mut declared = respelt(&declared.into_iter().flatten().chain(alerts).collect(), &mut |text| {
        in_template(text, |code| {
            inputs
                .name_for(code, str::to_owned)
                .map_or(code.to_owned(), |name| format!("parameters('{name}')"))
        })
    });
    let mut parameters: Value =
        inputs.all.iter().map(|(name, _)| (name.clone(), json!({ "type": "string" }))).collect();
    if extras.creates_target {
        parameters[CREATE_NAMESPACE] = json!({ "type": "bool", "defaultValue": false });
        let is_of_namespace = |own: &&mut Value| {
            own["type"].as_str().is_some_and(|own| own.starts_with("Microsoft.ServiceBus/"))
        };
        for own in declared.as_array_mut().into_iter().flatten().filter(is_of_namespace) {
            own["condition"] = format!("[parameters('{CREATE_NAMESPACE}')]").into();
        }
    }
    notes.extend(inputs.notes());
    let template = json!({
        "$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#",
        "contentVersion": "1.0.0.0",
        "parameters": (parameters != json!({})).then_some(parameters),
        "resources": declared,
    });
    Ok(Written { text: pretty(&without_nulls(template)), notes, effects })
}

pub fn queue_properties(setting: &Setting) -> Value {
    without_nulls(json!({ "enablePartitioning": setting.target.is_partitioned().then_some(true) }))
}

/// As the portal's JSON view and the REST API take it. They work out no expressions.
pub fn bare_resource(setting: &Setting) -> Result<Written, Undeployable> {
    let mut open: Vec<String> = Vec::new();
    let all = resources(setting, Extras::default())?;
    let effects = all.effects(setting);
    let Resources { setting: resource, mut notes, .. } = all;
    let resource = declare("Microsoft.Insights/autoscalesettings", API_VERSION, &resource, None);
    let resource = respelt(&resource, &mut |text| {
        let parts = symbolic::parts(text).into_iter();
        open.extend(parts.filter_map(|part| {
            if let symbolic::Part::Expression(code) = part { Some(code.to_owned()) } else { None }
        }));
        outside_template(text)
    });
    open.sort();
    open.dedup();
    let note = format!(
        "Only a deployment knows {}, so expressions in brackets stand there. The portal needs real values: \
         give the subscription, resource group and location in the resource's details, or replace them by hand.",
        crate::words::all(&open)
    );
    notes.extend((!open.is_empty()).then_some(note));
    Ok(Written { text: pretty(&resource), notes, effects })
}

fn declare(resource_type: &str, api_version: &str, body: &Value, depends_on: Option<Value>) -> Value {
    let head = [("type".to_owned(), resource_type.into()), ("apiVersion".to_owned(), api_version.into())];
    let body = body.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), value.clone()));
    head.into_iter().chain(body).chain(depends_on.map(|list| ("dependsOn".to_owned(), list))).collect()
}

/// The JSON string for symbolic text in a template.
pub fn in_template(text: &str, mut rename: impl FnMut(&str) -> String) -> String {
    if let Some((resource_type, names)) = local_resource(text) {
        let names: Vec<String> =
            names.iter().map(|name| symbolic::to_expression(name, &mut rename)).collect();
        format!("[resourceId({}, {})]", expression::quote(&resource_type), names.join(", "))
    } else if symbolic::is_symbolic(text) {
        format!("[{}]", symbolic::to_expression(text, rename))
    } else {
        expression::escape(text)
    }
}

pub fn outside_template(text: &str) -> String {
    if symbolic::is_symbolic(text) { in_template(text, str::to_owned) } else { text.to_owned() }
}

/// The type and names in the id of a resource in the group being deployed to.
pub fn local_resource(id: &str) -> Option<(String, Vec<&str>)> {
    let path =
        id.strip_prefix(&format!("/subscriptions/{SUBSCRIPTION}/resourceGroups/{GROUP}/providers/"))?;
    let segments = crate::azure::target::segments(path);
    let well_formed = segments.len() >= 3 && segments.len() % 2 == 1 && segments.join("/") == path;
    let resource_type = crate::azure::target::type_in(id);
    (well_formed && !symbolic::is_symbolic(&resource_type))
        .then(|| (resource_type, segments.into_iter().skip(2).step_by(2).collect()))
}
