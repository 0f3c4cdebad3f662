//! What deploying an export does to what is running, and why an edit cannot be deployed as it is shown.

use super::Position;
use crate::words::{self, quoted};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Effect {
    #[error("It creates the setting {}, or overwrites one of that name.", quoted(.0))]
    PutsSetting(String),
    #[error("It creates the setting {}, and fails if the resource has one already.", quoted(.0))]
    CreatesSetting(String),
    #[error("It takes over the live setting {} and overwrites it.", quoted(.0))]
    ImportsSetting(String),
    #[error("It updates {} in place.", words::all(.0))]
    Updates(Vec<String>),
    #[error("It creates {}.", words::all(.0))]
    Creates(Vec<String>),
    #[error("It deletes {}.", words::all(.0))]
    Deletes(Vec<String>),
    #[error("It deletes {} and creates it again, as the provider must for that edit.", words::all(.0))]
    ProviderReplaces(Vec<String>),
    #[error(
        "It replaces {}, since the provider would not apply that edit. Names must be free first: run \
         `terraform apply{}`, and then the whole apply.",
        words::all(.names),
        .addresses.iter().map(|address| format!(" -target='{address}'")).collect::<String>()
    )]
    Replaces { names: Vec<String>, addresses: Vec<String> },
    #[error("It adds a second setting, which Azure refuses while {} is there. Delete that one first.", quoted(.0))]
    LeavesOldSetting(String),
    #[error("The size of the resource changes only as the policy itself asks.")]
    KeepsSize,
    #[error("The files also declare the resource, so deploying them puts its size back to {0}.")]
    ResetsSize(i64),
    #[error("Any apply also puts the group's {} back to the file's, whatever has moved them since.", words::all(.0))]
    ResetsGroup(Vec<String>),
    #[error("It sets the group's {} at once.", words::all(.0))]
    SetsGroup(Vec<String>),
    #[error("It creates the namespace, whose size later deployments leave alone.")]
    CreatesNamespace,
    #[error(
        "Give createNamespace=true the first time only: that creates the namespace, and would set its size again."
    )]
    CreatesNamespaceOnRequest,
    #[error(
        "It creates a new scaling group, and changes nothing that is running. What the design does not hold, such as \
         tags, a spot mix or deletion protection, starts at its default."
    )]
    CreatesGroup,
    #[error("It adds its rules and tasks to the group, and they start to act at once.")]
    AddsToGroup,
    #[error("It takes over the live group's rules and tasks, and brings them to the design.")]
    ImportsGroup,
    #[error("It brings the group's rules and tasks to the design.")]
    Converges,
    #[error("It leaves the size and raised bounds as they are.")]
    KeepsBounds,
    #[error("It deletes {} only if you run it with --delete.", words::all(.0))]
    DeletesOnRequest(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Undeployable {
    #[error(
        "The edit of {field} would deploy nothing, since ignore_changes lists it at {at}. Change it in the console, or \
         take it out of that list for one apply."
    )]
    Ignored { field: String, at: Position },
    #[error("The provider would create the task {} enabled, although it is disabled. Enable it, or leave it out.", quoted(.0))]
    CreatedEnabled(String),
    #[error("The provider drops {argument} = 0 when it creates {}. Make it 1, or use the aliyun script.", quoted(.name))]
    ZeroDropped { name: String, argument: String },
    #[error("The provider sends a deleted {0} as 0, which could empty the group. Give it a value.")]
    SentAsZero(String),
    #[error("The provider does not send that change of {argument} to {}, and {why}.", quoted(.name))]
    NotSent { name: String, argument: String, why: Irreplaceable },
    #[error("The provider rounds the step bounds of {} to three decimals. Round them here first.", quoted(.0))]
    Rounded(String),
    #[error("{format} has no way to say {what} of {}, so something else would be deployed. Use the aliyun script.", quoted(.name))]
    Unsayable { format: &'static str, what: &'static str, name: String },
    #[error(
        "These files do not declare the group, so an edit of its name, sizes or cooldown has no place in them."
    )]
    GroupElsewhere,
    #[error(
        "The group's id, its region and whether it is enabled are not among the arguments that a patch can change."
    )]
    GroupIdentity,
    #[error("The patch must add {} to the group's ignore_changes, and cannot. Add that by hand first.", words::all(.0))]
    Unguardable(Vec<String>),
    #[error(
        "A deployment would not rename or move {}: it would add a second setting, which Azure refuses. Delete the \
         old one, and make this change by hand.", quoted(.0)
    )]
    SecondSetting(String),
    #[error(
        "ROS cannot take over rules and tasks that exist. Use Terraform or the aliyun script, or clear the group's id to make a new group."
    )]
    RosCannotImport,
    #[error(
        "Terraform cannot delete {}, which it does not manage. Use the aliyun script with --delete, or the console sheet.",
        words::all(.0)
    )]
    Unmanaged(Vec<String>),
    #[error("This export cannot enable or disable the group. Use the console sheet, or take that edit back.")]
    GroupSwitch,
    #[error("Only a Service Bus namespace can be created with its setting.")]
    NoNamespace,
    #[error(
        "Alerts and a namespace can be added only to a new ARM template, Bicep file or Terraform file for Azure."
    )]
    NoExtras,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Irreplaceable {
    #[error("a second one would collide with it. Remove it in one patch, and add it in the next")]
    Collides,
    #[error(
        "its block cannot be given a new address here. Make the change by hand, and apply it with -replace"
    )]
    Indirect,
    #[error("its prevent_destroy forbids replacing it. Use the console, or lift that for one apply")]
    Protected,
    #[error("an import cannot replace it. Use the aliyun script")]
    Imported,
}

impl From<Undeployable> for String {
    fn from(undeployable: Undeployable) -> Self {
        undeployable.to_string()
    }
}
