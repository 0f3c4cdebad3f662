//! What a check says about a policy, where it points, and how to mend it.

pub mod codes;
mod place;
pub mod unresolved;

pub(crate) use place::fields;
pub use place::{Field, Id, Ids, Key, Place, TOP};

use crate::choice::choice;
use crate::time::Minute;

choice! {
    Severity { Error = "error" => "error", Warning = "warning" => "warning", Note = "note" => "note" }
}

/// `E` is the type of the edits that its fixes are made of.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding<E> {
    pub code: &'static str,
    pub severity: Severity,
    pub place: Place,
    pub headline: String,
    pub detail: String,
    pub fixes: Vec<Fix<E>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix<E> {
    pub label: String,
    pub edits: Vec<E>,
}

impl<E> Finding<E> {
    pub fn fix(mut self, label: impl Into<String>, edits: impl IntoIterator<Item = E>) -> Self {
        self.fixes.push(Fix { label: label.into(), edits: edits.into_iter().collect() });
        self
    }

    pub fn fix_if(
        self,
        possible: bool,
        label: impl Into<String>,
        edits: impl IntoIterator<Item = E>,
    ) -> Self {
        if possible { self.fix(label, edits) } else { self }
    }

    pub fn graded(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn message(&self) -> String {
        format!("{} {}", self.headline, self.detail).trim_end().to_owned()
    }

    /// The same finding, with a cloud's edits turned into a design's.
    pub fn widened<Wide: From<E>>(self) -> Finding<Wide> {
        let Self { code, severity, place, headline, detail, fixes } = self;
        let widen =
            |fix: Fix<E>| Fix { label: fix.label, edits: fix.edits.into_iter().map(Wide::from).collect() };
        Finding { code, severity, place, headline, detail, fixes: fixes.into_iter().map(widen).collect() }
    }
}

/// A kind of finding. Its explanation is shown in the page and makes up `docs/checks.md`.
#[derive(Debug)]
pub struct Code {
    pub name: &'static str,
    pub severity: Severity,
    pub explanation: &'static str,
}

impl Code {
    pub fn at<E>(&self, place: Place, headline: impl Into<String>, detail: impl Into<String>) -> Finding<E> {
        let (headline, detail) = (headline.into(), detail.into());
        Finding { code: self.name, severity: self.severity, place, headline, detail, fixes: Vec::new() }
    }
}

pub struct Check<P, E> {
    pub code: &'static Code,
    /// Codes that name the same cause more exactly. One of those on the same item silences this check there.
    pub yields_to: &'static [&'static str],
    pub run: fn(&P, &Context, &mut Vec<Finding<E>>),
}

/// What checks need to know beyond the policy.
#[derive(Clone, Copy, Debug)]
pub struct Context {
    pub now: Minute,
    pub metric_lag: i64,
    pub resize_delay: i64,
    pub tariff: crate::money::Tariff,
    /// The size of the resource, as its files declare it or as it was picked.
    pub sku: Option<&'static crate::sku::Sku>,
}

/// The findings of reading, then those of the checks.
pub fn run_checks<P, E>(
    checks: &[Check<P, E>],
    policy: &P,
    context: &Context,
    mut findings: Vec<Finding<E>>,
) -> Vec<Finding<E>> {
    for check in checks {
        (check.run)(policy, context, &mut findings);
    }
    let found: Vec<_> = findings.iter().map(|finding| (finding.code, finding.place.ids())).collect();
    findings.retain(|finding| {
        let check = checks.iter().find(|check| check.code.name == finding.code);
        let (item, part) = finding.place.ids();
        !found.iter().any(|&(code, (other_item, other_part))| {
            check.is_some_and(|check| check.yields_to.contains(&code))
                && other_item == item
                && (other_part == part || other_part == 0 || part == 0)
        })
    });
    findings
}
