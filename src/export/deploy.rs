//! The command that deploys each export, and the one that shows first what it would do.

use super::Format;
use crate::azure::Setting;
use crate::azure::formats::arm::API_VERSION;
use crate::design::Policy;
use crate::source::shell::quote;

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Commands {
    pub preview: String,
    pub deploy: String,
}

/// `file` is the export's name. `parameters` is the file of parameter values that goes with it, if any.
pub fn commands(policy: &Policy, format: Format, file: &str, parameters: Option<&str>) -> Option<Commands> {
    let pair =
        |preview: &str, deploy: &str| Commands { preview: preview.to_owned(), deploy: deploy.to_owned() };
    let script = quote(file);
    match (policy, format) {
        (_, Format::Terraform) => Some(pair("terraform init && terraform plan", "terraform apply")),
        (_, Format::Patch) => {
            Some(pair(&format!("git apply --check {script}"), &format!("git apply {script}")))
        }
        (_, Format::Script) => Some(pair(&format!("sh {script} --dry-run"), &format!("sh {script}"))),
        (Policy::Azure(setting), Format::Template | Format::Bicep) => {
            Some(deployment(setting, file, parameters))
        }
        (Policy::Alibaba(group), Format::Ros) => {
            let region = quote(if group.region.is_empty() { "REGION" } else { &group.region });
            let arguments =
                format!("--RegionId {region} --StackName STACK --TemplateBody \"$(cat {script})\"");
            Some(pair(
                &format!("aliyun ros PreviewStack {arguments}"),
                &format!("aliyun ros CreateStack {arguments}"),
            ))
        }
        (Policy::Azure(setting), Format::Portal) => Some(put(setting, file)),
        (Policy::Azure(_) | Policy::Alibaba(_), _) => None,
    }
}

fn deployment(setting: &Setting, file: &str, parameters: Option<&str>) -> Commands {
    let group = quote(setting.known_scope("resourceGroups").unwrap_or("RESOURCE_GROUP"));
    let mut arguments = format!("--resource-group {group} --template-file {}", quote(file));
    if let Some(subscription) = setting.known_scope("subscriptions") {
        arguments += &format!(" --subscription {}", quote(subscription));
    }
    if let Some(parameters) = parameters {
        arguments += &format!(" --parameters {}", quote(&format!("@{parameters}")));
    }
    Commands {
        preview: format!("az deployment group what-if {arguments}"),
        deploy: format!("az deployment group create {arguments}"),
    }
}

/// The API has no dry run, so the preview shows what would be overwritten.
fn put(setting: &Setting, file: &str) -> Commands {
    let id = setting.known_id("{subscriptionId}");
    let (scope, name) = id.split_once("/autoscalesettings/").unwrap_or_default();
    let name = percent_encoding::utf8_percent_encode(name, IN_PATH);
    let url = quote(&format!("{scope}/autoscalesettings/{name}?api-version={API_VERSION}"));
    Commands {
        preview: format!("az rest --method get --url {url}"),
        deploy: format!("az rest --method put --url {url} --body {}", quote(&format!("@{file}"))),
    }
}

const IN_PATH: &percent_encoding::AsciiSet =
    &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
