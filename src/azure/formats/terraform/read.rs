//! Reads settings, and the resources that they scale, from worked-out Terraform.

use serde_json::Value;

use super::{AZAPI_TYPE, SETTING, SETTING_TYPE};
use crate::azure::formats::arm::{self, functions};
use crate::azure::formats::{self};
use crate::azure::symbolic::{GROUP, SUBSCRIPTION};
use crate::azure::{Setting, catalogue};
use crate::finding::unresolved::Unresolved;
use crate::message::Gap;
use crate::source::json::{self, Kind, Node, Origins};
use crate::source::lineage::Behind;
use crate::source::terraform::{Arguments, names};
use crate::source::{Declared, Evaluation, symbol};

/// Types of the provider, after `azurerm_`, that can be scaled or watched.
const TYPES: [(&str, &str); 22] = [
    ("servicebus_namespace", "Microsoft.ServiceBus/namespaces"),
    ("service_plan", "Microsoft.Web/serverfarms"),
    ("app_service_plan", "Microsoft.Web/serverfarms"),
    ("virtual_machine_scale_set", "Microsoft.Compute/virtualMachineScaleSets"),
    ("linux_virtual_machine_scale_set", "Microsoft.Compute/virtualMachineScaleSets"),
    ("windows_virtual_machine_scale_set", "Microsoft.Compute/virtualMachineScaleSets"),
    ("orchestrated_virtual_machine_scale_set", "Microsoft.Compute/virtualMachineScaleSets"),
    ("api_management", "Microsoft.ApiManagement/service"),
    ("signalr_service", "Microsoft.SignalRService/SignalR"),
    ("web_pubsub", "Microsoft.SignalRService/WebPubSub"),
    ("kusto_cluster", "Microsoft.Kusto/clusters"),
    ("stream_analytics_job", "Microsoft.StreamAnalytics/streamingjobs"),
    ("eventhub_namespace", "Microsoft.EventHub/namespaces"),
    ("storage_account", "Microsoft.Storage/storageAccounts"),
    ("application_insights", "Microsoft.Insights/components"),
    ("application_gateway", "Microsoft.Network/applicationGateways"),
    ("lb", "Microsoft.Network/loadBalancers"),
    ("app_service", "Microsoft.Web/sites"),
    ("linux_web_app", "Microsoft.Web/sites"),
    ("windows_web_app", "Microsoft.Web/sites"),
    ("linux_function_app", "Microsoft.Web/sites"),
    ("windows_function_app", "Microsoft.Web/sites"),
];

/// Each of those resources has some of these.
pub const TARGET_ARGUMENTS: &[&str] = &[
    "name",
    "sku",
    "sku_name",
    "capacity",
    "instances",
    "worker_count",
    "premium_messaging_partitions",
    "os_type",
    "reserved",
];

fn resource_type(kind: &str) -> Option<&'static str> {
    TYPES
        .iter()
        .find(|(own, _)| kind.strip_prefix("azurerm_") == Some(own))
        .map(|(_, resource_type)| *resource_type)
}

/// The ids that follow from a resource's arguments.
pub fn computed(kind: &str, attribute: &str, argument: Arguments) -> Option<Node> {
    let join = |parts: &[Node]| Some(functions::call("concat", parts)).filter(|id| !symbol::is_invalid(id));
    match (kind, attribute) {
        ("azurerm_client_config" | "azurerm_subscription", "subscription_id") => {
            join(&[Node::text(SUBSCRIPTION)])
        }
        ("azurerm_servicebus_queue", "id") => {
            join(&[argument("namespace_id")?, Node::text("/queues/"), argument("name")?])
        }
        (_, "id") => {
            let resource_type = Node::text(resource_type(kind)?);
            let group = argument("resource_group_name")
                .filter(|group| !symbol::is_invalid(group))
                .unwrap_or(Node::text(GROUP));
            Some(functions::call("resourceId", &[group, resource_type, argument("name")?]))
                .filter(|id| !symbol::is_invalid(id))
        }
        _ => None,
    }
}

/// `own_type` is the text of the resource's argument `type`.
pub fn is_setting(kind: &str, own_type: &str) -> bool {
    kind == SETTING_TYPE
        || (kind == AZAPI_TYPE && own_type.to_ascii_lowercase().contains(formats::SETTING_TYPE))
}

/// One for each setting among the resources, in their order.
pub fn read(evaluation: &Evaluation) -> Vec<(Declared, Setting, Origins)> {
    let own = evaluation
        .resources
        .iter()
        .filter(|resource| [SETTING_TYPE, AZAPI_TYPE].contains(&resource.kind.as_str()));
    let own: Vec<Declared> = own.map(with_body_decoded).collect();
    let settings: Vec<Declared> =
        own.iter().map(|setting| Declared { node: as_arm(setting), ..setting.clone() }).collect();
    let targets: Vec<Declared> = evaluation.targets.iter().filter_map(as_template_has_it).collect();
    let finished = |(declared, (mut setting, origins)): (Declared, (Setting, Origins))| {
        if declared.kind == SETTING_TYPE {
            names::rename(&mut setting.unresolved, SETTING);
        }
        place_unknown_metrics(&mut setting, &declared.address);
        (declared, setting, origins)
    };
    own.into_iter().zip(arm::read_declared(&settings, &targets)).map(finished).collect()
}

/// Version 1 of azapi takes its body as JSON text.
fn with_body_decoded(resource: &Declared) -> Declared {
    let decoded = |key: &str, value: &Node| match (value.behind(), value.str()) {
        (Some(Behind::Encoded(body)), _) if key == "body" => body.clone(),
        (_, Some(text)) if key == "body" => {
            json::parse(text, 0).map_or(value.clone(), |body| body.detached())
        }
        _ => value.clone(),
    };
    Declared { node: resource.node.with_children(decoded), ..resource.clone() }
}

fn as_arm(setting: &Declared) -> Node {
    if setting.kind == SETTING_TYPE {
        return names::to_api(&setting.node, SETTING);
    }
    let body = setting.node.get("body").cloned().unwrap_or_else(Node::null);
    let properties = body.get("properties").unwrap_or(&body).clone();
    let envelope = |key| Some((key, setting.node.get(key).or(body.get(key))?.clone()));
    let members =
        ["name", "location", "tags"].into_iter().filter_map(envelope).chain([("properties", properties)]);
    Node { literal: setting.node.literal.clone(), ..Node::object(members) }
}

fn as_template_has_it(target: &Declared) -> Option<Declared> {
    let (node, resource_type) = (&target.node, resource_type(&target.kind)?);
    let block = node.get("sku").and_then(|sku| sku.items().first());
    let in_block = |name| block?.get(name);
    // A scale set's SKU is the size of its machines, and tells no tier.
    let tier = in_block("size").or(in_block("name")).or(node.get("sku_name")).or(node.get("sku"));
    let size_name =
        ["capacity", "instances", "worker_count"].into_iter().find(|name| node.get(name).is_some());
    let size = size_name.and_then(|name| node.get(name)).or(in_block("capacity"));
    let ignored = node.get("ignore_changes").map_or(&[][..], Node::items);
    let is_ignored = |name: &str| {
        ["all", size_name.unwrap_or("capacity"), "sku", "sku[0].capacity", "sku.0.capacity"].contains(&name)
    };
    let keeps_size = ignored.iter().filter_map(Node::str).any(is_ignored);
    let named_system = ["linux", "windows"].into_iter().find(|system| target.kind.contains(system));
    let system = named_system.map(Node::text).or(node.get("os_type").cloned()).unwrap_or(Node::null());
    let known = |members: &[(&str, Option<&Node>)]| {
        Node::object(members.iter().filter_map(|(key, value)| Some((*key, (*value)?.clone()))))
    };
    let node = Node::object([
        ("name", node.get("name")?.clone()),
        ("sku", known(&[("name", tier), ("capacity", size)])),
        (
            "properties",
            known(&[
                ("premiumMessagingPartitions", node.get("premium_messaging_partitions")),
                ("reserved", node.get("reserved")),
            ]),
        ),
        ("system", system),
        ("keepsSize", Node::new(if keeps_size { Kind::Bool(true) } else { Kind::Null })),
    ]);
    Some(Declared { kind: resource_type.to_owned(), node, ..target.clone() })
}

/// A plan does not show what a dynamic block refers to. A metric that the target has is taken for the target's.
fn place_unknown_metrics(setting: &mut Setting, address: &str) {
    let (unknown, kind) = (symbol::marked(&format!("{address}.metric_resource_id")), setting.target.kind);
    let rules = setting.profiles.iter_mut().flat_map(|profile| &mut profile.rules);
    let own = rules.filter(|rule| rule.resource == unknown && catalogue::find(kind, &rule.metric).is_some());
    if own.map(|rule| rule.resource.clear()).count() > 0 {
        setting.unresolved.push(Unresolved::gap(Gap::UntoldResource));
    }
}

/// The setting's arguments and blocks, to be compared with a file.
pub fn tree(setting: &Setting) -> Value {
    super::write::arguments(&arm::tree(setting))
}

pub fn azapi_tree(setting: &Setting) -> Value {
    let mut tree = arm::tree(setting);
    let properties = tree.as_object_mut().and_then(|members| members.shift_remove("properties"));
    tree["body"] = serde_json::json!({ "properties": properties });
    tree
}
