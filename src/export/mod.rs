//! Every way out of a document.

mod deploy;
mod given_back;

pub use deploy::Commands;

use crate::alibaba::formats::{console, ros, script, tasks, terraform as alicloud};
pub use crate::azure::formats::arm::Extras;
use crate::azure::formats::{arm, bicep, terraform};
use crate::azure::symbolic;
use crate::choice::{Choice, choice};
use crate::design::{Document, Policy};
use crate::finding::Id;
use crate::finding::unresolved::{self, Cause, Unresolved};
use crate::message::{Remark, Undeployable};
use crate::project::patch::Unpatchable;
use crate::project::{self, Unavailable};
use crate::source::files::{Files, name_of};
use crate::source::rewrite::Shared;
use crate::source::{Encoding, File, Written};
use crate::words;

choice! {
    Format {
        OpenedFile = "source" => "Opened file",
        Patch = "patch" => "Patch",
        Parameters = "arm-parameters" => "Its parameters",
        Template = "arm-template" => "ARM template",
        Portal = "arm-setting" => "Portal JSON",
        Bicep = "bicep" => "Bicep",
        Terraform = "terraform" => "Terraform",
        Tasks = "tasks" => "Task JSON",
        Script = "script" => "aliyun script",
        Ros = "ros" => "ROS template",
        Console = "console" => "Console sheet",
        Design = "design" => "Design file",
    }
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Export {
    pub text: String,
    pub encoding: Encoding,
    pub file_name: String,
    /// What deploying it will do to what is running. Empty if it deploys nothing.
    pub effect: String,
    /// What the format leaves out, and what the user has to supply.
    pub notes: Vec<String>,
    /// The file as it was opened, if this export gives one back.
    #[serde(skip)]
    pub original: Option<File>,
    /// If it is a patch, each file that it changes.
    pub files: Vec<Export>,
}

#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    pub format: Format,
    /// For Alibaba Cloud: just this task or rule.
    pub only: Option<Id>,
    /// The files that the design came from, as they are now.
    pub files: Option<&'a Files>,
    /// Further designs from those files, whose edits go into the same patch.
    pub others: &'a [Document],
    /// Whether a design file holds their text.
    pub keeps_files: bool,
    /// Whether an edit may change other environments and resources too.
    pub may_share: bool,
    /// Whether a patch writes typed values into the values file.
    pub writes_typed: bool,
    pub extras: Extras,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unexportable {
    #[error("{}", .0.iter().map(Shared::to_string).collect::<Vec<_>>().join(" "))]
    Shared(Vec<Shared>),
    #[error("{0}")]
    Unpatchable(#[from] Unpatchable),
    #[error("{0}")]
    Undeployable(#[from] Undeployable),
    #[error("{}", .0.message())]
    StandIn(Box<Unresolved>),
    #[error("This policy can be exported as {}.", words::either(.0.iter().map(|format| format.wire())))]
    OtherFormats(Vec<Format>),
    #[error("Writing it back would change its text. {0}")]
    Damaged(Remark),
    #[error("{0} is saved as UTF-16, which git does not patch. Save it as UTF-8 and open it again.")]
    Utf16(String),
    #[error(
        "An edit belongs among the parameter values, which are in no file. Export the opened file and its parameters."
    )]
    PastedValues,
    /// In the words of the format's writer.
    #[error("{0}")]
    Inexpressible(String),
}

impl From<Unavailable> for Unexportable {
    fn from(unavailable: Unavailable) -> Self {
        Self::Unpatchable(unavailable.into())
    }
}

impl Unexportable {
    pub fn lacks_files(&self) -> bool {
        matches!(self, Self::Unpatchable(Unpatchable::Unavailable(Unavailable::Files(_))))
    }
}

impl Format {
    fn extension(self) -> &'static str {
        match self {
            Self::OpenedFile | Self::Template => "json",
            Self::Patch => "patch",
            Self::Parameters => "parameters.json",
            Self::Portal => "setting.json",
            Self::Bicep => "bicep",
            Self::Terraform => "tf",
            Self::Tasks => "tasks.json",
            Self::Script => "sh",
            Self::Ros => "ros.json",
            Self::Console => "console.txt",
            Self::Design => "scalewright.json",
        }
    }
}

impl Document {
    pub fn formats(&self) -> Vec<Format> {
        let mut formats = Vec::new();
        if let Some(origin) = &self.origin {
            let environment = &origin.environment;
            let has_values = !environment.values_files.is_empty() || !environment.typed.is_empty();
            formats.extend(environment.is_json.then_some(Format::OpenedFile));
            formats.extend((environment.is_json && has_values).then_some(Format::Parameters));
            formats.extend((!origin.is_pasted).then_some(Format::Patch));
        }
        formats.extend_from_slice(match self.design.policy() {
            Policy::Azure(_) => &[Format::Template, Format::Portal, Format::Bicep, Format::Terraform],
            Policy::Alibaba(_) => {
                &[Format::Tasks, Format::Script, Format::Terraform, Format::Ros, Format::Console]
            }
        });
        formats.push(Format::Design);
        formats
    }

    /// A template: the opened one if there is one, otherwise a new one.
    pub fn arm_format(&self) -> Format {
        let is_template =
            self.origin.as_ref().is_some_and(|origin| origin.environment.is_json && !origin.is_fragment);
        if is_template { Format::OpenedFile } else { Format::Template }
    }

    /// Whether alerts and the scaled resource can be deployed with it.
    pub fn takes_extras(&self, format: Format) -> bool {
        self.design.policy().azure().is_some()
            && [Format::Template, Format::Bicep, Format::Terraform].contains(&format)
    }

    pub fn design_file(&self) -> Export {
        let kept = self.origin.as_ref().and_then(|origin| origin.kept.as_ref());
        let disclosure =
            kept.map(|kept| Remark::HoldsFiles(kept.files.keys().cloned().collect()).to_string());
        self.new_file(
            Format::Design,
            Written { text: self.to_file(), notes: Vec::from_iter(disclosure), effects: Vec::new() },
        )
    }

    pub fn exported(&self, request: &Request) -> Result<Export, Unexportable> {
        match request.format {
            format if !self.formats().contains(&format) => Err(Unexportable::OtherFormats(self.formats())),
            format if request.extras != Extras::default() && !self.takes_extras(format) => {
                Err(Undeployable::NoExtras.into())
            }
            Format::Patch => self.patch(request),
            Format::OpenedFile | Format::Parameters => self.given_back(request),
            Format::Design if request.keeps_files && self.origin.is_some() => {
                Ok(project::keeping_files(self, request.files)?.design_file())
            }
            Format::Design => Ok(self.design_file()),
            format => {
                let policy = self.design.policy();
                let mut written = self.written_anew(request).map_err(Unexportable::Inexpressible)?;
                unresolved::require_none(policy.unresolved()).map_err(Unexportable::StandIn)?;
                written.notes.extend(policy.unresolved().iter().filter_map(left_out));
                if written.text.contains('\u{fffd}') {
                    written.notes.push(
                        "It holds \u{fffd} where the opened file was not UTF-8. Type that text again."
                            .to_owned(),
                    );
                }
                Ok(self.new_file(format, written))
            }
        }
    }

    fn written_anew(&self, &Request { format, only, extras, .. }: &Request) -> Result<Written, String> {
        match self.design.policy() {
            Policy::Azure(setting) => Ok(match format {
                Format::Portal => arm::bare_resource(setting)?,
                Format::Bicep => bicep::write(setting, extras)?,
                Format::Terraform => terraform::write(setting, extras)?,
                _ => arm::template(setting, extras)?,
            }),
            Policy::Alibaba(group) => {
                group.require_known_names(only)?;
                match format {
                    Format::Script => script::write(group, only),
                    Format::Terraform => alicloud::write(group, only),
                    Format::Ros => ros::write(group, only),
                    Format::Console => console::write(group, only),
                    _ => Ok(tasks::write(group, only)),
                }
            }
        }
    }

    /// How to preview and deploy an export. Nothing for one that no single command deploys.
    pub fn commands(&self, format: Format) -> Option<Commands> {
        let policy = self.design.policy();
        if !matches!(format, Format::OpenedFile | Format::Parameters) {
            return deploy::commands(policy, format, &self.file_name(format), None);
        }
        let parameters =
            self.formats().contains(&Format::Parameters).then(|| self.file_name(Format::Parameters));
        // Any other opened file is a reply or a fragment, which is not deployed as it is.
        let commands = deploy::commands(
            policy,
            Format::Template,
            &self.file_name(Format::OpenedFile),
            parameters.as_deref(),
        );
        commands.filter(|_| self.arm_format() == Format::OpenedFile)
    }

    pub fn file_name(&self, format: Format) -> String {
        let environment =
            self.origin.as_ref().filter(|origin| !origin.is_pasted).map(|origin| &origin.environment);
        let opened = match format {
            Format::OpenedFile => environment.map(|environment| &environment.entry),
            Format::Parameters => environment.and_then(|environment| environment.values_files.last()),
            _ => None,
        };
        opened.map_or_else(
            || format!("{}.{}", self.design.file_stem(), format.extension()),
            |path| name_of(path).to_owned(),
        )
    }

    fn new_file(&self, format: Format, Written { text, notes, effects }: Written) -> Export {
        // The designs of one patch often end on the same sentence.
        let last_of_each =
            effects.iter().enumerate().filter(|(index, effect)| !effects[index + 1..].contains(effect));
        let effect = last_of_each
            .map(|(_, effect)| symbolic::readable(&effect.to_string()))
            .collect::<Vec<_>>()
            .join(" ");
        Export { text, file_name: self.file_name(format), effect, notes, ..Export::default() }
    }
}

fn left_out(entry: &Unresolved) -> Option<String> {
    match &entry.cause {
        Cause::UnknownKey { .. } | Cause::UnknownArgument { .. } => {
            Some(format!("The unknown key {} is left out.", words::quoted(&entry.key)))
        }
        Cause::Part { what } => Some(what.to_string()),
        _ => None,
    }
}

impl Export {
    pub fn bytes(&self) -> Vec<u8> {
        self.encoding.encode(&self.text)
    }
}
