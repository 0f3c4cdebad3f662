//! What the user should know about files that were read, or about a patch of them.

use super::{Fault, Gap, Position};
use crate::words::{self, quoted};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Remark {
    #[error(
        "That policy has a load or assumptions of its own. Both policies are played on this design's, so that only the policies differ."
    )]
    OneFooting,
    #[error("{0}")]
    Lacks(Gap),
    #[error(
        "This link is of an older kind that has no checksum, so a changed character would go unnoticed. Look its values over before you deploy them."
    )]
    UncheckedLink,
    #[error("With these values {address}, at {at}, is not deployed.")]
    NotDeployed { address: String, at: Position },
    #[error("A file, or a declaration in it, was passed over. {0}")]
    PassedOver(Fault),
    #[error("{} is not UTF-8, so some of its characters show as \u{fffd}. Save it as UTF-8 and open it again.", quoted(.0))]
    NotUtf8(String),
    #[error(
        "The environment variable {0} is not set, so its default is used. Setting it can change what is deployed."
    )]
    UnsetVariable(String),
    #[error("A value comes from the environment variable {0}, and not from the files.")]
    SetVariable(String),
    #[error(
        "{address} is read from the folder {folder}, which has its name. Make sure that it is the version that is called."
    )]
    StandInModule { address: String, folder: String },
    #[error("{at}: The module declares no {}, so the value is not used.{}", quoted(.name), words::suggestion(.near))]
    UndeclaredArgument { at: Position, name: String, near: Option<String> },
    #[error("The values in {} are not used. Give one such file with --parameters.", words::all(.0))]
    UnusedValues(Vec<String>),
    #[error(
        "Some values cannot be worked out from the files. The exact way in is the output of `terraform show -json`, for a plan or a state."
    )]
    PlanIsExact,
    #[error("The expression {} at {at} is replaced by the new value, so that as little else changes as can be.", quoted(.expression))]
    ExpressionReplaced { expression: String, at: Position },
    #[error("{0} is removed. Anything else that refers to it, such as an output, must go too.")]
    ResourceRemoved(String),
    #[error("The files choose values by workspace. Other workspaces that read the changed text change too.")]
    Workspaces,
    #[error("The limits inside the type of {0} are not checked here. Run `bicep build` after patching.")]
    UncheckedType(String),
    #[error("The patch changes {}. A deployment from other files that reads the changed text changes too.", words::all(.0))]
    ModulesChanged(Vec<String>),
    #[error("What you typed for {} is not in the patch. Give it again when you deploy.", words::all(.0))]
    TypedLeftOut(Vec<String>),
    #[error("The files have changed since the design was made. Its edits are made to them as they are now.")]
    FilesMovedOn,
    #[error(
        "git applies nothing to {0}, which is outside the working directory. Open the files from a folder above it."
    )]
    OutsideWorkingDirectory(String),
    #[error(
        "git needs the line after a change, and at {0} that line holds a secret. Do not pass this patch on."
    )]
    SecretInPatch(Position),
    #[error(
        "The parameter values that you gave are not in this file. Deploy it with its parameters export (arm-parameters)."
    )]
    ParametersApart,
    #[error("An edit belongs in {0}, so it is not in this file. The patch has every edit.")]
    EditElsewhere(String),
    #[error("This file holds only profiles, so the other edits are not in it. A new template has them all.")]
    OnlyProfiles,
    #[error(
        "Only the autoscale setting is rewritten. Changes to the scaled resource itself (size, tier, partitions, queue, whether it is deployed) are not in this file. A new template has them."
    )]
    TargetLeftAlone,
    #[error("The design file holds the whole text of {}. Look them over for secrets before you pass it on.", words::all(.0))]
    HoldsFiles(Vec<String>),
    #[error("The values now come from that file. A patch takes its path to be {0}.")]
    ValuesTaken(String),
    #[error("What you typed for {} is kept.", words::all(.0))]
    TypedKept(Vec<String>),
}
