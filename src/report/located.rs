//! Findings with their files and lines, for a terminal, for programs and for GitHub.

use serde_json::{Value, json};

pub use super::sarif::sarif;
use crate::choice::Choice;
use crate::design::search::Unreadable;
use crate::design::{Edit, Opened};
use crate::finding::unresolved::UNREADABLE_FILE;
use crate::finding::{Finding, Severity};

#[derive(Clone, Debug, PartialEq)]
pub struct Located {
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    /// The field's place in the exported JSON.
    pub path: String,
    pub file: String,
    pub line: Option<usize>,
    /// The text of that line.
    pub source: String,
    pub setting: String,
    /// Those in which it is found. Empty for a file that stands alone.
    pub environments: Vec<String>,
    pub fixes: Vec<String>,
}

impl Located {
    /// `input` names what was opened, for a policy that knows no path of its own.
    pub fn of(finding: &Finding<Edit>, opened: &Opened, input: &str) -> Self {
        let at = opened.position_of(&finding.place);
        let file =
            [at.map_or("", |at| &at.path), &opened.path, input].into_iter().find(|path| !path.is_empty());
        // The line may hold a webhook's address, and logs are read by many.
        let source = at.map(|at| &at.text).filter(|text| !text.contains("://")).cloned();
        Self {
            code: finding.code,
            severity: finding.severity,
            message: finding.message(),
            path: opened.document.design.policy().path_of(&finding.place),
            file: file.unwrap_or_default().to_owned(),
            line: at.map(|at| at.line),
            source: source.unwrap_or_default(),
            setting: opened.name.clone(),
            environments: Vec::from_iter(
                Some(opened.environment.clone()).filter(|label| !label.is_empty() && *label != opened.path),
            ),
            fixes: finding.fixes.iter().map(|fix| fix.label.clone()).collect(),
        }
    }

    pub fn unreadable(file: &Unreadable) -> Self {
        Self {
            code: UNREADABLE_FILE.name,
            severity: UNREADABLE_FILE.severity,
            message: format!("The file cannot be read, so its policy was not checked. {}", file.cause),
            path: String::new(),
            file: file.path.clone(),
            line: file.line,
            source: String::new(),
            setting: String::new(),
            environments: Vec::new(),
            fixes: Vec::new(),
        }
    }

    /// Adds it to `all`, unless another environment has the same at the same line.
    pub fn join(self, all: &mut Vec<Self>) {
        let is_same = |other: &&mut Self| {
            let is_of_another = !self.environments.is_empty()
                && (other.setting == self.setting || other.environments != self.environments);
            is_of_another
                && (other.code, other.line, &other.file, &other.message, &other.path)
                    == (self.code, self.line, &self.file, &self.message, &self.path)
        };
        match all.iter_mut().find(is_same) {
            Some(other) => other.environments.extend(
                self.environments
                    .into_iter()
                    .filter(|label| !other.environments.contains(label))
                    .collect::<Vec<_>>(),
            ),
            None => all.push(self),
        }
    }

    /// `main.tf:12`.
    pub fn position(&self) -> String {
        self.line.map_or(self.file.clone(), |line| format!("{}:{line}", self.file))
    }

    /// With the setting's name and its environments, where the line alone may not tell them.
    pub fn full_message(&self) -> String {
        match &self.environments[..] {
            [] => self.message.clone(),
            labels => format!(
                "{} (In {}, from {}.)",
                self.message,
                crate::words::quoted(&self.setting),
                crate::words::all(labels.iter().take(4))
            ),
        }
    }

    pub fn json(&self) -> Value {
        let Self { code, message, path, file, line, setting, environments, fixes, .. } = self;
        json!({ "code": code, "severity": self.severity.wire(), "message": message, "path": path, "file": file, "line": line,
            "setting": setting, "fixes": fixes, "environments": environments })
    }

    /// One workflow command, whatever the names in it hold.
    pub fn annotation(&self) -> String {
        let data = |text: &str| {
            defused(text)
                .replace('%', "%25")
                .replace('\r', "%0D")
                .replace('\n', "%0A")
                .replace(char::is_control, " ")
        };
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let level = if self.severity == Severity::Note { "notice" } else { self.severity.wire() };
        let line = self.line.map_or(String::new(), |line| format!(",line={line}"));
        format!(
            "::{level} file={}{line},title={}::{}",
            property(&self.file),
            self.code,
            data(&self.full_message())
        )
    }
}

/// With nothing that GitHub Actions or Azure Pipelines would take for a command in a job's log.
pub fn defused(text: &str) -> String {
    let line = |line: &str| {
        if line.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line.to_owned() }
    };
    text.split_inclusive('\n')
        .map(line)
        .collect::<String>()
        .replace("##[", "## [")
        .replace("##vso[", "## vso[")
}
