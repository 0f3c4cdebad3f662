//! What a check says about a policy, where it points, and how to mend it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::choice::choice;
use crate::time::Minute;

/// Names a condition, rule or task for as long as it exists. 0 is the policy as a whole.
pub type Id = u32;

/// The id after the highest in use.
pub fn next_id(used: impl IntoIterator<Item = Id>) -> Id {
    used.into_iter().max().unwrap_or(0).saturating_add(1)
}

/// One field of a policy. Findings, editor controls, locks and source lines all meet here.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    /// An Azure profile, or an Alibaba rule, task or notification.
    pub item: Id,
    /// A rule of that profile, or a step or condition counted from 1.
    pub part: Id,
    pub field: String,
}

impl Place {
    pub fn new(item: Id, part: Id, field: &str) -> Self {
        Self { item, part, field: field.to_owned() }
    }

    pub fn top(field: &str) -> Self {
        Self::new(0, 0, field)
    }

    pub fn item(item: Id, field: &str) -> Self {
        Self::new(item, 0, field)
    }

    pub fn with_field(&self, field: &str) -> Self {
        Self::new(self.item, self.part, field)
    }
}

choice! {
    Severity { Error = "error" => "error", Warning = "warning" => "warning", Note = "note" => "note" }
}

pub type Change<P> = Arc<dyn Fn(&mut P) + Send + Sync>;

/// Applies a change to the policy inside something larger.
type Reach<Whole, P> = fn(&mut Whole, &dyn Fn(&mut P));

pub struct Fix<P> {
    pub label: String,
    pub apply: Change<P>,
}

pub struct Finding<P> {
    pub code: &'static str,
    pub severity: Severity,
    pub place: Place,
    pub headline: String,
    pub detail: String,
    pub fixes: Vec<Fix<P>>,
}

impl<P: 'static> Finding<P> {
    pub fn fix(mut self, label: impl Into<String>, apply: impl Fn(&mut P) + Send + Sync + 'static) -> Self {
        self.fixes.push(Fix { label: label.into(), apply: Arc::new(apply) });
        self
    }

    pub fn fix_if(
        self,
        possible: bool,
        label: impl Into<String>,
        apply: impl Fn(&mut P) + Send + Sync + 'static,
    ) -> Self {
        if possible { self.fix(label, apply) } else { self }
    }

    pub fn graded(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn message(&self) -> String {
        format!("{} {}", self.headline, self.detail).trim_end().to_owned()
    }

    /// The same finding, with fixes that apply to something that contains the policy.
    pub fn within<Whole: 'static>(self, reach: Reach<Whole, P>) -> Finding<Whole> {
        let Self { code, severity, place, headline, detail, fixes } = self;
        let widened = Finding { code, severity, place, headline, detail, fixes: Vec::new() };
        fixes.into_iter().fold(widened, |finding, Fix { label, apply }| {
            finding.fix(label, move |whole| reach(whole, &*apply))
        })
    }
}

impl<P> Clone for Finding<P> {
    fn clone(&self) -> Self {
        let fixes = self.fixes.iter().map(|fix| Fix { label: fix.label.clone(), apply: fix.apply.clone() });
        Self {
            place: self.place.clone(),
            headline: self.headline.clone(),
            detail: self.detail.clone(),
            fixes: fixes.collect(),
            ..*self
        }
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
    pub fn at<P>(&self, place: Place, headline: impl Into<String>, detail: impl Into<String>) -> Finding<P> {
        let (headline, detail) = (headline.into(), detail.into());
        Finding { code: self.name, severity: self.severity, place, headline, detail, fixes: Vec::new() }
    }
}

pub struct Check<P> {
    pub code: &'static Code,
    /// Codes that name the same cause more exactly. One of those on the same item silences this check there.
    pub yields_to: &'static [&'static str],
    pub run: fn(&P, &Context, &mut Vec<Finding<P>>),
}

/// What checks need to know beyond the policy.
#[derive(Clone, Copy, Debug)]
pub struct Context {
    pub now: Minute,
    pub metric_lag: i64,
    pub resize_delay: i64,
    /// Of one unit for one hour.
    pub price: f64,
}

/// The findings of reading, then those of the checks.
pub fn run_checks<P>(
    checks: &[Check<P>],
    policy: &P,
    context: &Context,
    mut findings: Vec<Finding<P>>,
) -> Vec<Finding<P>> {
    for check in checks {
        (check.run)(policy, context, &mut findings);
    }
    let found: Vec<_> = findings.iter().map(|it| (it.code, it.place.item, it.place.part)).collect();
    findings.retain(|finding| {
        let check = checks.iter().find(|check| check.code.name == finding.code);
        let Place { item, part, .. } = finding.place;
        !found.iter().any(|&(code, other_item, other_part)| {
            check.is_some_and(|check| check.yields_to.contains(&code))
                && other_item == item
                && (other_part == part || other_part == 0 || part == 0)
        })
    });
    findings
}
