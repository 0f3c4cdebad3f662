//! Findings with their files and lines, for a terminal, for programs and for GitHub.

use std::collections::HashMap;

use serde_json::{Value, json};

pub use super::sarif::sarif;
use crate::choice::Choice;
use crate::design::Edit;
use crate::finding::unresolved::{
    MISSING_FIELD, MISSING_PARAMETER, UNDECLARED_VALUE, UNREAD, UNREADABLE_FILE,
};
use crate::finding::{Finding, Severity};
use crate::message::Position;
use crate::project::coverage::Unread;
use crate::project::{Opened, Standing, Stray};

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
    pub fn of(finding: &Finding<Edit>, opened: &Opened) -> Self {
        let site = opened.site_of(&finding.place);
        let at = site.map_or(Position { path: opened.path.clone(), line: None }, |site| site.at.clone());
        // Values that nobody deploys make no error.
        let rests_on_values = site.is_some_and(|site| site.is_computed) || finding.code == MISSING_FIELD.name;
        let severity = match opened.standing {
            Standing::Deployed => finding.severity,
            Standing::Library | Standing::SwitchedOff if finding.code == MISSING_PARAMETER.name => {
                Severity::Note
            }
            _ if finding.severity == Severity::Error
                && (rests_on_values || finding.code == MISSING_PARAMETER.name) =>
            {
                Severity::Warning
            }
            _ => finding.severity,
        };
        let is_environment = opened.standing == Standing::Deployed && opened.environment != opened.path;
        Self {
            severity,
            path: opened.document.design.policy().path_of(&finding.place),
            source: site.map(|site| site.text.clone()).unwrap_or_default(),
            setting: opened.name.clone(),
            environments: Vec::from_iter(is_environment.then(|| opened.environment.clone())),
            fixes: finding.fixes.iter().map(|fix| fix.label.clone()).collect(),
            ..Self::in_file(finding.code, &at, finding.message())
        }
    }

    fn in_file(code: &'static str, at: &Position, message: String) -> Self {
        Self {
            code,
            severity: Severity::Warning,
            message,
            path: String::new(),
            file: at.path.clone(),
            line: at.line,
            source: String::new(),
            setting: String::new(),
            environments: Vec::new(),
            fixes: Vec::new(),
        }
    }

    /// An error for a file that is known to bear on a policy, and otherwise a note.
    pub fn unread(unread: &Unread) -> Self {
        if !unread.is_error() {
            return Self {
                severity: Severity::Note,
                ..Self::in_file(UNREAD.name, &unread.at, unread.reason.to_string())
            };
        }
        let message = format!("The file cannot be read, so its policy was not checked. {}", unread.reason);
        Self { severity: Severity::Error, ..Self::in_file(UNREADABLE_FILE.name, &unread.at, message) }
    }

    pub fn stray(stray: &Stray) -> Self {
        Self::in_file(UNDECLARED_VALUE.name, &stray.at, stray.to_string())
    }

    /// A finding that several environments have at one line becomes one, which names them all.
    pub fn joined(findings: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let (mut all, mut places, mut counts) = (Vec::<Self>::new(), HashMap::new(), HashMap::new());
        for finding in findings {
            let what = (
                finding.code,
                finding.severity,
                finding.position(),
                finding.message.clone(),
                finding.path.clone(),
            );
            // The instances of a loop are settings of their own, and each keeps its finding.
            let count: &mut usize = counts.entry((what.clone(), finding.environments.clone())).or_default();
            *count += 1;
            let place = *places.entry((what, *count)).or_insert(all.len());
            match all.get_mut(place) {
                Some(first) => first.environments.extend(finding.environments),
                None => all.push(finding),
            }
        }
        all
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
                crate::words::all(labels)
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
