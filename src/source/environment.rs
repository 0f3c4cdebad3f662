//! What is deployed, in which language, and with which values.

use serde::{Deserialize, Serialize};

use super::files::{folder_of, name_of};
use crate::words;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Environment {
    /// A Bicep file, a JSON file, a `terragrunt.hcl`, a Terraform folder, or one file of such a folder.
    pub entry: String,
    /// Whether the entry is JSON, which may come under any name.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_json: bool,
    /// A later one wins.
    pub values_files: Vec<String>,
    /// Names with their values as they were typed. They win over the files.
    pub typed: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Language {
    /// With Terragrunt, which only gives it values.
    Terraform,
    Bicep,
    Json,
}

impl Language {
    /// Of a file that declares resources, by its name.
    pub fn of_code(path: &str) -> Option<Self> {
        if path.ends_with(".bicep") {
            Some(Self::Bicep)
        } else if super::terraform::is_code(path) || name_of(path) == super::terraform::TERRAGRUNT_FILE {
            Some(Self::Terraform)
        } else {
            None
        }
    }

    /// Whether two spellings name one variable or parameter.
    pub fn same_name(self, one: &str, other: &str) -> bool {
        if self == Self::Terraform { one == other } else { one.eq_ignore_ascii_case(other) }
    }
}

impl Environment {
    /// With no values.
    pub fn of(entry: &str, language: Language) -> Self {
        Self { entry: entry.to_owned(), is_json: language == Language::Json, ..Self::default() }
    }

    pub fn language(&self) -> Language {
        if self.is_json {
            Language::Json
        } else {
            Language::of_code(&self.entry).unwrap_or(Language::Terraform)
        }
    }

    pub fn is_terragrunt(&self) -> bool {
        name_of(&self.entry) == super::terraform::TERRAGRUNT_FILE
    }

    pub fn folder(&self) -> &str {
        let is_file = self.is_json || Language::of_code(&self.entry).is_some();
        if is_file { folder_of(&self.entry) } else { &self.entry }
    }

    /// What was typed for a name.
    pub fn typed(&self, name: &str) -> Option<&str> {
        let given = self.typed.iter().rfind(|(other, _)| self.language().same_name(other, name));
        given.map(|(_, text)| text.as_str())
    }

    /// `infra with prod.tfvars`.
    pub fn label(&self) -> String {
        let entry = if self.is_terragrunt() { self.folder() } else { &self.entry };
        let inside = format!("{}/", self.folder());
        let short = |path: &String| path.strip_prefix(&inside).unwrap_or(path).to_owned();
        match (entry, &self.values_files[..]) {
            ("", []) => "the top folder".to_owned(),
            (entry, []) => entry.to_owned(),
            ("", paths) => words::all(paths),
            (entry, paths) => format!("{entry} with {}", words::all(paths.iter().map(short))),
        }
    }
}
