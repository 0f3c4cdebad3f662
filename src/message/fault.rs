//! Why a file, or a deployment that is made of files, cannot be read.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Expected;
use crate::limits;
use crate::words::{self, quoted};

/// A file, and a line in it if one is known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub path: String,
    pub line: Option<usize>,
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(out, "{}:{line}", self.path),
            None => out.write_str(&self.path),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// Empty if no one file is to blame.
    pub path: String,
    pub trouble: Trouble,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Trouble {
    #[error("It is not among the files.")]
    Absent,
    #[error("It lies outside the repository, so it is not read.")]
    Outside,
    #[error("It includes a file that is not in the repository, or among the opened files.")]
    UnfoundInclude { line: Option<usize> },
    #[error("It cannot be read: {0}.")]
    Disk(std::io::ErrorKind),
    #[error("{}", limits::exceeded(limits::POLICY_BYTES, "file"))]
    TooLarge,
    #[error("{}", limits::too_many_files())]
    TooManyFiles,
    #[error("The file holds more than {} autoscale settings.", limits::ITEMS)]
    TooManySettings,
    #[error("{0}")]
    Syntax(SyntaxError),
    #[error("That is not a parameters file: it should name each parameter with its value.")]
    NotParameters,
    #[error(
        "This is a lone rule. Without its profile there are no bounds to scale between: open the whole setting, from `az monitor autoscale show`."
    )]
    LoneRule,
    #[error(
        "It holds only values, as a parameters file does. Open it together with the files that it is for, or open their folder."
    )]
    OnlyValues,
    #[error("This JSON holds neither an Azure autoscale setting nor Alibaba Cloud scaling tasks.")]
    NoPolicy,
    #[error(
        "It is not text. A policy opens from Terraform, Bicep or JSON, and metrics from a table or a workbook."
    )]
    NotText,
    #[error("It names no Bicep file. Give that file, and this one with --parameters.")]
    NoTemplate,
    #[error("Two of the files have this name. Open the folder that holds them.")]
    SameName,
    #[error("{}", crate::choice::Choice::words(*.0))]
    Foreign(super::Foreign),
    #[error("It holds no Terraform file.")]
    NoTerraform,
    #[error(
        "It changes its module by `arguments`, `env_vars`, `generate` or a file beside it, and those are not read. Open the module with --param or --parameters."
    )]
    UnreadOverride,
    #[error("The configuration cannot be read: it takes more than its budget of steps to work out.")]
    OverBudget,
    #[error("The configuration cannot be read: it is nested too deeply.")]
    TooDeep,
    #[error("The configuration cannot be read: a value is larger than a template may be.")]
    ValueTooLarge,
    #[error("{0} has more than {1} instances.")]
    TooManyInstances(String, i64),
    #[error("These depend on each other in a circle: {}.", .0.join(" → "))]
    Circle(Vec<String>),
    #[error("Modules call each other in a circle: {call} leads back to {}.", quoted(.module))]
    ModuleCircle { call: String, module: String },
    #[error("{0} is declared twice.")]
    DeclaredTwice(String),
    #[error("{found} cannot be used. It must be {expected}.")]
    Unusable { found: String, expected: Expected },
    #[error("The files declare no variable or parameter {}.{}", quoted(.name), words::suggestion(.near))]
    Undeclared { name: String, near: Option<String> },
    #[error("It gives no value that these files declare.")]
    FitsNothing,
    /// From the reader of a format that is not code, such as a design file or a reply of Alibaba's.
    #[error("{0}")]
    Content(String),
}

impl Trouble {
    pub fn in_file(self, path: &str) -> Fault {
        Fault { path: path.to_owned(), trouble: self }
    }
}

impl From<Trouble> for Fault {
    fn from(trouble: Trouble) -> Self {
        trouble.in_file("")
    }
}

impl Fault {
    pub fn position(&self) -> Position {
        let line = match &self.trouble {
            Trouble::Syntax(error) => Some(error.line),
            Trouble::UnfoundInclude { line } => *line,
            _ => None,
        };
        Position { path: self.path.clone(), line }
    }

    /// Whether it lies in what the user typed or named, and not in the files.
    pub fn is_of_request(&self) -> bool {
        matches!(self.trouble, Trouble::Unusable { .. } | Trouble::Undeclared { .. } | Trouble::FitsNothing)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if !self.path.is_empty() {
            write!(out, "{}: ", self.path)?;
        }
        self.trouble.fmt(out)
    }
}

impl From<Fault> for String {
    fn from(fault: Fault) -> Self {
        fault.to_string()
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("Line {line}, column {column}: {cause}.")]
pub struct SyntaxError {
    line: usize,
    column: usize,
    /// In the parser's own words.
    cause: String,
}

impl SyntaxError {
    pub fn at(text: &str, offset: usize, cause: impl ToString) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let last_line = before.rsplit('\n').next().unwrap_or_default();
        Self {
            line: before.matches('\n').count() + 1,
            column: last_line.trim_start_matches('\u{feff}').chars().count() + 1,
            cause: cause.to_string(),
        }
    }
}

impl From<SyntaxError> for String {
    fn from(error: SyntaxError) -> Self {
        error.to_string()
    }
}
