//! Every way out of a document.

use super::deploy::{self, Commands};
use super::{Document, Policy};
use crate::alibaba::formats::{script, tasks, terraform as alicloud};
use crate::azure::Setting;
use crate::azure::formats::{arm, bicep, terraform};
use crate::choice::{Choice, choice};
use crate::finding::Id;
use crate::finding::unresolved::{self, Cause, Unresolved};
use crate::source::{Encoding, File, Saved, Written};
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
        Design = "design" => "Design file",
    }
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Export {
    pub text: String,
    pub encoding: Encoding,
    pub file_name: String,
    /// What the format leaves out, and what the user has to supply.
    pub notes: Vec<String>,
    /// The file as it was opened, if this export gives one back.
    #[serde(skip)]
    pub original: Option<File>,
    /// If it is a patch, each file that it changes.
    pub files: Vec<Export>,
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
            Self::Design => "scalewright.json",
        }
    }
}

impl Document {
    pub fn formats(&self) -> Vec<Format> {
        let mut formats = Vec::new();
        if let Some(source) = self.source.as_ref().filter(|_| self.design.policy.azure().is_some()) {
            formats.push(Format::OpenedFile);
            formats.extend(source.parameters.as_ref().map(|_| Format::Parameters));
            formats.extend(source.saved.as_ref().map(|_| Format::Patch));
        }
        formats.extend(self.configuration.as_ref().map(|_| Format::Patch));
        formats.extend_from_slice(match self.design.policy {
            Policy::Azure(_) => &[Format::Template, Format::Portal, Format::Bicep, Format::Terraform],
            Policy::Alibaba(_) => &[Format::Tasks, Format::Script, Format::Terraform],
        });
        formats.push(Format::Design);
        formats
    }

    /// A template: the opened one if there is one, otherwise a new one.
    pub fn arm_format(&self) -> Format {
        let reading = self.source.as_ref().and_then(|source| source.read().ok());
        if reading.is_some_and(|reading| reading.in_template) { Format::OpenedFile } else { Format::Template }
    }

    pub fn design_file(&self) -> Export {
        let notes = self.configuration.iter().map(|configuration| configuration.disclosure()).collect();
        self.new_file(Format::Design, Written { text: self.to_file(), notes })
    }

    /// With `only`, an Alibaba export holds just that task or rule.
    pub fn export(&self, format: Format, only: Option<Id>) -> Result<Export, String> {
        let policy = &self.design.policy;
        if let (Policy::Alibaba(group), Format::Tasks | Format::Script | Format::Terraform) = (policy, format)
        {
            group.require_known_names(only)?;
        }
        let mut written = match (policy, format) {
            (_, Format::Patch) => return self.patch(),
            (_, Format::Design) => return Ok(self.design_file()),
            (Policy::Azure(setting), Format::OpenedFile | Format::Parameters) => {
                return self.given_back(setting, format);
            }
            (Policy::Azure(setting), Format::Template) => arm::template(setting),
            (Policy::Azure(setting), Format::Portal) => arm::bare_resource(setting),
            (Policy::Azure(setting), Format::Bicep) => bicep::write(setting),
            (Policy::Azure(setting), Format::Terraform) => terraform::write(setting),
            (Policy::Alibaba(group), Format::Tasks) => tasks::write(group, only),
            (Policy::Alibaba(group), Format::Script) => script::write(group, only)?,
            (Policy::Alibaba(group), Format::Terraform) => alicloud::write(group, only)?,
            (Policy::Azure(_) | Policy::Alibaba(_), _) => return Err(self.other_formats()),
        };
        unresolved::require_none(policy.unresolved())?;
        written.notes.extend(policy.unresolved().iter().filter_map(left_out));
        for name in self.source.iter().flat_map(|source| source.secrets_in(&written.text)).collect::<Vec<_>>()
        {
            written.notes.push(format!("It holds the value of the secure parameter {} in clear text. Keep it out of version control, or export the opened file.", words::quoted(&name)));
        }
        if written.text.contains('\u{fffd}') {
            written.notes.push(
                "It holds \u{fffd} where the opened file was not UTF-8. Type that text again.".to_owned(),
            );
        }
        Ok(self.new_file(format, written))
    }

    /// How to preview and deploy an export. Nothing for one that no single command deploys.
    pub fn commands(&self, format: Format) -> Option<Commands> {
        let (policy, source) = (&self.design.policy, self.source.as_ref());
        if !matches!(format, Format::OpenedFile | Format::Parameters) {
            return deploy::commands(policy, format, &self.file_name(format), None);
        }
        let name = |saved: &Option<Saved>, format| {
            saved.as_ref().map_or_else(|| self.file_name(format), |saved| saved.name.clone())
        };
        let source = source?;
        let parameters =
            source.parameters.as_ref().map(|_| name(&source.parameters_saved, Format::Parameters));
        // Any other opened file is a reply or a fragment, which is not deployed as it is.
        let is_template = self.arm_format() == Format::OpenedFile;
        deploy::commands(
            policy,
            Format::Template,
            &name(&source.saved, Format::OpenedFile),
            parameters.as_deref(),
        )
        .filter(|_| is_template)
    }

    pub fn file_name(&self, format: Format) -> String {
        format!("{}.{}", self.design.file_stem(), format.extension())
    }

    pub(super) fn other_formats(&self) -> String {
        format!(
            "This policy can be exported as {}.",
            words::either(self.formats().iter().map(|format| format.wire()))
        )
    }

    pub(super) fn new_file(&self, format: Format, Written { text, notes }: Written) -> Export {
        Export { text, file_name: self.file_name(format), notes, ..Export::default() }
    }

    fn given_back(&self, setting: &Setting, format: Format) -> Result<Export, String> {
        let file_of = |source: &arm::Source| match format {
            Format::Parameters => {
                Some(File { text: source.parameters.clone()?, saved: source.parameters_saved.clone() })
            }
            _ => Some(File { text: source.text.clone(), saved: source.saved.clone() }),
        };
        let (source, original) = self
            .source
            .as_ref()
            .and_then(|source| Some((source, file_of(source)?)))
            .ok_or_else(|| self.other_formats())?;
        if let Some(damage) = original.saved.as_ref().and_then(Saved::damage) {
            return Err(format!("Writing it back would change its text. {damage}"));
        }
        let mut patched = source.patched(setting)?;
        if format == Format::OpenedFile && source.parameters.is_some() {
            patched.notes.push("The parameter values that you gave are not in this file. Deploy it with its parameters export (arm-parameters).".to_owned());
        }
        let text = file_of(&patched.source).map(|file| file.text.to_string()).unwrap_or_default();
        let mut export = self.new_file(format, Written { text, notes: patched.notes });
        if let Some(saved) = &original.saved {
            (export.file_name, export.encoding) = (saved.name.clone(), saved.encoding);
        }
        // Typed values are in the text already, so it is no longer the file that was opened.
        export.original = Some(original).filter(|_| format == Format::OpenedFile || source.typed.is_empty());
        Ok(export)
    }
}

fn left_out(entry: &Unresolved) -> Option<String> {
    match &entry.cause {
        Cause::UnknownKey { .. } => {
            Some(format!("The unknown key {} is left out.", words::quoted(&entry.key)))
        }
        Cause::Part { what } => Some(what.clone()),
        _ => None,
    }
}

impl Export {
    pub fn bytes(&self) -> Vec<u8> {
        self.encoding.encode(&self.text)
    }
}
