//! Settings that another language has worked out into the shape of a template's resources.

use std::rc::Rc;

use serde_json::Value;

use super::find::{Candidate, Placement, Resource};
use super::rivals::Claim;
use super::write::Writer;
use super::{Reading, read};
use crate::azure::Setting;
use crate::finding::unresolved::Cause;
use crate::source::Declared;
use crate::source::json::Node;
use crate::words::quoted;

/// One reading for each of `settings`. Each of `targets` has an ARM type for its kind.
pub fn read_declared(settings: &[Declared], targets: &[Declared]) -> Vec<Reading> {
    let placement = Placement { looped: false, scope: String::new(), is_certain: true };
    let resource = |target: &Declared| Resource {
        resource_type: target.kind.clone(),
        raw: target.node.clone(),
        context: None,
        placement: placement.clone(),
    };
    let neighbours: Rc<[Resource]> = targets.iter().map(resource).collect();
    // Settings under conditions that are not worked out may exclude each other, and so claim nothing.
    let claim = |setting: &Declared| {
        let target =
            setting.node.path(&["properties", "targetResourceUri"]).filter(|_| setting.doubt.is_none());
        Claim::new(setting.node.get("name").cloned(), target.cloned(), "")
    };
    let claims: Vec<Option<Claim>> = settings.iter().map(claim).collect();
    let reading = |(setting, claim): (&Declared, &Option<Claim>)| {
        read::setting(&Candidate {
            node: setting.node.clone(),
            raw: setting.node.clone(),
            in_template: true,
            neighbours: neighbours.clone(),
            remarks: setting.doubt.iter().map(doubt_in_words).collect(),
            rival: claim
                .as_ref()
                .and_then(|claim| claim.rival_among(claims.iter().flatten()))
                .map(|name| (name, true)),
        })
    };
    settings.iter().zip(&claims).map(reading).collect()
}

fn doubt_in_words(cause: &Cause) -> String {
    let source = match cause {
        Cause::Parameter { name: source }
        | Cause::Deployment { expression: source }
        | Cause::Invalid { found: source, .. } => quoted(source),
        _ => "the deployment".to_owned(),
    };
    format!(
        "Whether the setting is deployed, and how often, depends on {source}. One instance of it is shown."
    )
}

/// The resource as it is to be compared with a file: without what the file leaves out, and with the ids of its parts.
pub fn tree(setting: &Setting) -> Value {
    let writer = Writer { setting, faithful: true };
    let (mut tree, mut properties) = (writer.envelope(), writer.properties());
    // It is optional, and only repeats the resource's.
    properties.as_object_mut().map(|properties| properties.shift_remove("name"));
    tree["properties"] = properties;
    tree
}

/// Edits that a setting's own declaration has no place for.
pub fn left_out(original: &Setting, wanted: &Setting) -> Vec<String> {
    super::patch::left_out(original, wanted, &Node::object::<&str>([]))
}
