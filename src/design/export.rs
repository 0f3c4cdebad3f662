//! Every way out of a document.

use super::{Document, Policy};
use crate::alibaba::{self, Group};
use crate::azure::arm::{self, Source, Written};
use crate::azure::{self, Setting};
use crate::choice::{Choice, choice};
use crate::finding::Id;
use crate::unresolved::{self, Cause};
use crate::{json, words};

choice! {
    Format {
        Source = "source" => "Opened file",
        Parameters = "arm-parameters" => "Its parameters",
        Template = "arm-template" => "ARM template",
        Setting = "arm-setting" => "Portal JSON",
        Bicep = "bicep" => "Bicep",
        Terraform = "terraform" => "Terraform",
        Tasks = "tasks" => "Task JSON",
        Script = "script" => "aliyun script",
        Design = "design" => "Design file",
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Export {
    pub text: String,
    pub file_name: String,
    /// What the format leaves out, and what the user has to supply.
    pub notes: Vec<String>,
    /// The text as it was opened, if this export gives a file back.
    pub original: Option<String>,
}

impl Document {
    pub fn formats(&self) -> Vec<Format> {
        let offered = |format: &Format| match (format, &self.design.policy) {
            (Format::Design, _) | (Format::Tasks | Format::Script, Policy::Alibaba(_)) => true,
            (_, Policy::Alibaba(_)) | (Format::Tasks | Format::Script, _) => false,
            (Format::Source, _) => self.source.is_some(),
            (Format::Parameters, _) => self.source.as_ref().is_some_and(|source| source.parameters.is_some()),
            _ => true,
        };
        Format::ALL.iter().copied().filter(offered).collect()
    }

    /// A template: the opened one if there is one, otherwise a new one.
    pub fn arm_format(&self) -> Format {
        let opened = self.source.as_ref().and_then(|source| source.open().ok());
        if opened.is_some_and(|it| it.in_template) { Format::Source } else { Format::Template }
    }

    /// With `only`, an Alibaba export holds just that task or rule.
    pub fn export(&self, format: Format, only: Option<Id>) -> Result<Export, String> {
        if !self.formats().contains(&format) {
            return Err(format!(
                "This policy can be exported as {}.",
                words::either(self.formats().iter().map(|it| it.wire()))
            ));
        }
        let (Written { text, notes }, original) = match (&self.design.policy, &self.source) {
            _ if format == Format::Design => (Written { text: self.to_file(), notes: Vec::new() }, None),
            (Policy::Azure(setting), Some(source))
                if matches!(format, Format::Source | Format::Parameters) =>
            {
                given_back(source, setting, format)?
            }
            (policy, _) => {
                unresolved::require_none(policy.unresolved())?;
                let mut written = match policy {
                    Policy::Azure(setting) => of_setting(setting, format),
                    Policy::Alibaba(group) => of_group(group, format, only),
                };
                let dropped =
                    policy.unresolved().iter().filter(|it| matches!(it.cause, Cause::UnknownKey { .. }));
                written.notes.extend(
                    dropped.map(|it| format!("The unknown key {} is left out.", words::quoted(&it.key))),
                );
                (written, None)
            }
        };
        let extension = match format {
            Format::Source | Format::Template => "json",
            Format::Parameters => "parameters.json",
            Format::Setting => "setting.json",
            Format::Bicep => "bicep",
            Format::Terraform => "tf",
            Format::Tasks => "tasks.json",
            Format::Script => "sh",
            Format::Design => "scalewright.json",
        };
        Ok(Export { text, file_name: format!("{}.{extension}", self.design.file_stem()), notes, original })
    }
}

fn given_back(
    source: &Source,
    setting: &Setting,
    format: Format,
) -> Result<(Written, Option<String>), String> {
    let mut patched = source.patched(setting)?;
    if format == Format::Source && source.parameters.is_some() {
        patched.notes.push("The parameter values that you gave are not in this file. Deploy it with its parameters export (arm-parameters).".to_owned());
    }
    let text = |source: &Source| {
        if format == Format::Source {
            &*source.text
        } else {
            source.parameters.as_deref().unwrap_or_default()
        }
        .to_owned()
    };
    Ok((Written { text: text(&patched.source), notes: patched.notes }, Some(text(source))))
}

fn of_setting(setting: &Setting, format: Format) -> Written {
    match format {
        Format::Setting => arm::bare_resource(setting),
        Format::Bicep => azure::bicep::write(setting),
        Format::Terraform => azure::terraform::write(setting),
        _ => arm::template(setting),
    }
}

fn of_group(group: &Group, format: Format, only: Option<Id>) -> Written {
    let notes = [
        (
            !group.notifications.is_empty(),
            "Finish routing the notifications to e-mail, SMS or a webhook in CloudMonitor.",
        ),
        (
            group.rules.iter().any(|it| it.tracking().is_some_and(|it| it.observed_factor.is_some())),
            "The service sets target tracking's scale-in threshold itself, so the one that was read is left out.",
        ),
        (
            !group.active && format == Format::Script,
            "The group is not active. The script neither enables nor disables it.",
        ),
    ];
    let notes = notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned()).collect();
    let text = if format == Format::Script {
        alibaba::script::write(group, only)
    } else {
        json::pretty(&alibaba::tasks::write(group, only))
    };
    Written { text, notes }
}

impl Export {
    /// The changed lines with two lines around them, as a unified diff.
    pub fn diff(&self) -> Option<String> {
        Some(
            similar::TextDiff::from_lines(self.original.as_ref()?, &self.text)
                .unified_diff()
                .context_radius(2)
                .to_string(),
        )
    }
}
