//! Everything that can be said for or against a design: findings on its policy and on its run, and expectations.

mod expectations;
mod further_runs;
mod run_checks;

use std::sync::LazyLock;

pub use expectations::{Verdict, judge, verdicts};
pub use further_runs::{all as of_further_runs, stale_windows as of_stale_windows};
pub use run_checks::all as of_run;

use crate::design::{Design, Dismissal, Edit, Outcome};
use crate::finding::codes;
use crate::finding::unresolved;
use crate::finding::{Code, Finding, Severity};
use crate::time::Minute;
use crate::{alibaba, azure};

#[derive(Clone, Default)]
pub struct Review {
    /// Errors first. Those that the user has dismissed are left out.
    pub findings: Vec<Finding<Edit>>,
    pub dismissed: usize,
    pub verdicts: Vec<Verdict>,
}

impl Review {
    pub fn of(design: &Design, outcome: Option<&Outcome>, now: Minute) -> Self {
        let mut findings = design.policy().check(&design.context(now));
        findings.extend(outcome.into_iter().flat_map(|outcome| of_run(design, outcome)));
        Self::with_findings(design, findings, outcome.map_or(Vec::new(), |outcome| verdicts(design, outcome)))
    }

    /// For when the checks have been made already.
    pub fn with_findings(design: &Design, findings: Vec<Finding<Edit>>, verdicts: Vec<Verdict>) -> Self {
        let mut review = Self { verdicts, ..Self::default() };
        review.add(design, findings);
        review
    }

    pub fn add(&mut self, design: &Design, findings: Vec<Finding<Edit>>) {
        for finding in findings {
            if design.dismissed.iter().any(|dismissal| finding.is_dismissed_by(dismissal)) {
                self.dismissed += 1;
            } else {
                self.findings.push(finding);
            }
        }
        self.findings.sort_by_key(|finding| finding.severity as u8);
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

impl Finding<Edit> {
    pub fn dismissal(&self) -> Dismissal {
        Dismissal { code: self.code.to_owned(), place: self.place.clone(), is_comment: false }
    }

    fn is_dismissed_by(&self, dismissal: &Dismissal) -> bool {
        let is_covered = if dismissal.is_comment {
            self.place.outwards().contains(&dismissal.place)
        } else {
            self.severity != Severity::Error && self.place == dismissal.place
        };
        dismissal.code == self.code && is_covered
    }
}

/// Every kind of finding, under the heading that the manual gives it.
pub fn catalogue() -> Vec<(&'static str, Vec<&'static Code>)> {
    let is_own = |code: &&Code| codes::ALL.iter().all(|shared| shared.name != code.name);
    vec![
        ("Reading a file", unresolved::ALL.to_vec()),
        ("Both clouds", codes::ALL.to_vec()),
        ("Azure", azure::checks::ALL.iter().map(|check| check.code).filter(is_own).collect()),
        ("Alibaba Cloud", alibaba::checks::ALL.iter().map(|check| check.code).filter(is_own).collect()),
        ("From the run", run_checks::CODES.to_vec()),
    ]
}

pub fn code(name: &str) -> Option<&'static Code> {
    static ALL: LazyLock<Vec<&Code>> =
        LazyLock::new(|| catalogue().into_iter().flat_map(|(_, codes)| codes).collect());
    ALL.iter().copied().find(|code| code.name == name)
}

#[cfg(test)]
mod tests;
