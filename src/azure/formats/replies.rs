//! Running settings and the sizes of their targets, from any number of Azure's replies.

use std::collections::HashMap;

use serde_json::Value;

use super::arm;
use crate::azure::{Kind, Setting, Target};
use crate::choice::Choice;
use crate::sku::System;
use crate::source::{Declared, json};

const SETTINGS: &str = "/providers/microsoft.insights/autoscalesettings/";
const METRICS: &str = "/providers/microsoft.insights/metrics/";
/// What the collector leaves of a webhook.
const WITHHELD: &str = "withheld";

/// As ids are compared: Azure spells one in any letter case, and its batches leave out the first slash.
pub fn plain_id(id: &str) -> String {
    format!("/{}", id.trim_matches('/').to_lowercase())
}

/// The resources that metrics or a log are about, found without parsing them.
pub fn ids_in(text: &str) -> impl Iterator<Item = String> {
    let starts = ["subscriptions/", "SUBSCRIPTIONS/"].into_iter().flat_map(|start| text.match_indices(start));
    starts.filter_map(|(at, _)| {
        let id = text[at..].split(['"', '\\']).next()?.to_lowercase();
        Some(plain_id(id.split("/events/").next()?.split(METRICS).next()?))
    })
}

fn id_of(resource: &Value) -> Option<String> {
    let id = resource.get("id").or(resource.get("Id"))?.as_str()?;
    id.starts_with("/subscriptions/").then(|| plain_id(id))
}

/// The settings and the scalable resources in replies: alone, in lists, or in pages.
pub fn resources(replies: Vec<Value>) -> Vec<Value> {
    let (mut found, mut open) = (Vec::new(), replies);
    open.reverse();
    while let Some(mut reply) = open.pop() {
        let has_size = reply.get("sku").is_some();
        match (id_of(&reply), &mut reply) {
            (Some(id), _) if id.contains(SETTINGS) || has_size => found.push(reply),
            (None, Value::Array(items)) => open.extend(items.drain(..).rev()),
            (None, Value::Object(members)) => {
                open.extend(["value", "data"].iter().filter_map(|key| members.remove(*key)))
            }
            _ => {}
        }
    }
    found
}

/// Each setting once. The second list has each file that could not be used, with the cause.
pub fn settings(files: &[(String, Vec<Value>)]) -> (Vec<Setting>, Vec<(String, String)>) {
    let all = || {
        files.iter().flat_map(|(file, resources)| {
            resources.iter().filter_map(move |resource| Some((id_of(resource)?, file, resource)))
        })
    };
    let targets: HashMap<String, &Value> = all().map(|(id, _, resource)| (id, resource)).collect();
    let (mut settings, mut places, mut faults) = (Vec::<Setting>::new(), HashMap::new(), Vec::new());
    for (id, file, resource) in all().filter(|(id, ..)| id.contains(SETTINGS)) {
        let mut setting = match json::parse(&resource.to_string(), 0) {
            Ok(node) => arm::read_declared(&[Declared::new("", arm::FRAGMENT, node)], &[]).remove(0).0,
            Err(error) => {
                faults.push((file.clone(), error.to_string()));
                continue;
            }
        };
        if setting.webhooks.iter().any(|webhook| webhook.uri == WITHHELD) {
            setting.withhold_webhooks();
        }
        if let Some(target) = targets.get(&plain_id(&setting.target.id)) {
            take_size(&mut setting.target, target);
        }
        let place = *places.entry(id).or_insert(settings.len());
        match settings.get(place) {
            None => settings.push(setting),
            Some(first) if (&first.profiles, first.enabled) == (&setting.profiles, setting.enabled) => {}
            Some(first) => faults.push((
                file.clone(),
                format!(
                    "It describes {} otherwise than an earlier reply, which was used.",
                    crate::words::quoted(&first.name)
                ),
            )),
        }
    }
    (settings, faults)
}

fn take_size(target: &mut Target, resource: &Value) {
    // The command line's own `show` commands put the properties at the top.
    let property = |path: &str| {
        resource
            .pointer(&format!("/properties{path}"))
            .or(resource.pointer(path))
            .filter(|value| !value.is_null())
    };
    resource["sku"]["name"].as_str().unwrap_or_default().clone_into(&mut target.sku);
    target.capacity = resource["sku"]["capacity"].as_i64();
    target.partitions = property("/premiumMessagingPartitions")
        .and_then(Value::as_i64)
        .filter(|count| *count > 0)
        .unwrap_or(target.partitions);
    target.system = match target.kind {
        Kind::AppServicePlan => property("/reserved")
            .and_then(Value::as_bool)
            .map(|is_linux| if is_linux { System::Linux } else { System::Windows }),
        _ => property("/virtualMachineProfile/storageProfile/osDisk/osType")
            .and_then(|name| System::parse(name.as_str()?).ok()),
    };
}
