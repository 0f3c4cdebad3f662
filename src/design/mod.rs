//! A design is a policy with what it is played against. A document is a design with its origin.

mod baseline;
mod climb;
mod edit;
mod effort;
pub mod examples;
pub mod history;
mod journal;
pub mod link;
mod migration;
mod origin;
mod outcome;
mod policy;
mod scenario;
mod stored;
mod undo;

pub use edit::Edit;
pub use journal::Journal;
pub use origin::{Kept, Origin};
pub use outcome::Outcome;
pub use policy::Policy;
pub use scenario::Scenario;
use serde::{Deserialize, Serialize};
pub use stored::Parts;
pub use undo::Undo;

use crate::finding::{Context, Id, Place};
use crate::load::Load;
use crate::sim::{Assumptions, Usage};
use crate::time::{Minute, Weekly};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub name: String,
    /// Private, so that only [`Design::apply`] can change it.
    policy: Policy,
    pub load: Load,
    pub assumptions: Assumptions,
    #[serde(default)]
    pub expectations: Vec<Expectation>,
    /// Warnings and notes that the user has accepted.
    #[serde(default)]
    pub dismissed: Vec<Dismissal>,
    /// Fields that tuning must leave alone.
    #[serde(default)]
    pub locks: Vec<Place>,
    /// Empty for the usual ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    scenarios: Vec<Scenario>,
    /// The fixed size that the cost is set against, if not the smallest that never overloads.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compared_size: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub history: Option<std::sync::Arc<history::History>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<std::sync::Arc<baseline::Baseline>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dismissal {
    pub code: String,
    pub place: Place,
    /// Whether a comment in the files allows the code. That covers all within the place, and errors too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_comment: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    #[serde(flatten)]
    pub promise: Promise,
    /// The one whose run must keep it, if not the load itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scenario: Option<Id>,
}

impl From<Promise> for Expectation {
    fn from(promise: Promise) -> Self {
        Self { promise, scenario: None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Promise {
    Overload {
        most_minutes: i64,
    },
    /// Over the whole run.
    Cost {
        most: f64,
    },
    MonthlyCost {
        most: f64,
    },
    Size {
        at_least: bool,
        units: i64,
        window: Weekly,
        zone: String,
    },
    Actions {
        most_a_day: i64,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub design: Design,
    pub origin: Option<std::sync::Arc<Origin>>,
}

impl Design {
    /// With a sample week sized to the policy, and the default assumptions.
    pub fn new(name: &str, mut policy: Policy, now: Minute) -> Self {
        policy.forget_the_gone();
        let (base, peak) = sample_demand(&policy);
        let zone = policy
            .schedules(now)
            .first()
            .map_or("UTC".to_owned(), |scheduled| scheduled.zone.name().to_owned());
        let (load, assumptions) = (Load::sample(base, peak, &zone, now), policy.default_assumptions());
        let mut design = Self {
            name: name.to_owned(),
            policy,
            load,
            assumptions,
            expectations: Vec::new(),
            dismissed: Vec::new(),
            locks: Vec::new(),
            scenarios: Vec::new(),
            compared_size: None,
            history: None,
            baseline: None,
        };
        design.settle();
        design
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    #[cfg(test)]
    pub fn policy_mut(&mut self) -> &mut Policy {
        &mut self.policy
    }

    /// Its policy, to be played against the load and the assumptions of `other`.
    /// Metrics that only this policy watches keep their series.
    pub fn in_place_of(&self, other: &Self) -> Self {
        let mut design = Self { policy: self.policy.clone(), ..other.clone() };
        if self.load.recording == other.load.recording {
            let lacking = self
                .load
                .series
                .iter()
                .filter(|own| other.load.series.iter().all(|series| !series.key.same(&own.key)));
            design.load.series.extend(lacking.cloned());
        }
        design.settle();
        design
    }

    /// With the load, assumptions, scenarios and expectations of `other`.
    pub fn with_setting_of(&self, other: &Self) -> Result<Self, String> {
        if !self.policy.is_of_same_cloud(&other.policy) {
            return Err("The design is for the other cloud, so its load does not fit this policy.".to_owned());
        }
        let (name, dismissed, locks) = (self.name.clone(), self.dismissed.clone(), self.locks.clone());
        Ok(Self {
            name,
            dismissed,
            locks,
            history: self.history.clone(),
            baseline: self.baseline.clone(),
            ..self.in_place_of(other)
        })
    }

    pub fn usage(&self) -> Usage {
        self.policy.usage(self.assumptions.price)
    }

    pub fn context(&self, now: Minute) -> Context {
        let (metric_lag, resize_delay) = (self.assumptions.lag() as i64, self.assumptions.delay() as i64);
        Context {
            now,
            metric_lag,
            resize_delay,
            price: self.assumptions.price,
            currency: self.assumptions.currency,
        }
    }

    /// A name for files, without an extension.
    pub fn file_stem(&self) -> String {
        let words: Vec<&str> =
            self.name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(8).collect();
        if words.is_empty() { "design".to_owned() } else { words.join("-").to_lowercase() }
    }
}

impl Document {
    /// For work that needs only its policy and its origin, since a recording may be large.
    pub fn without_load(&self) -> Self {
        let mut light = self.clone();
        light.design.load.use_sample(crate::load::Shape::default());
        light.design.history = None;
        light
    }

    /// What it was read from, with which values.
    pub fn environment(&self) -> Option<String> {
        self.origin.as_ref().filter(|origin| !origin.is_pasted).map(|origin| origin.environment.label())
    }
}

impl From<Design> for Document {
    fn from(design: Design) -> Self {
        Self { design, origin: None }
    }
}

/// A base and a peak, in units, that take a policy through its range. A ladder's last step is half of it.
fn sample_demand(policy: &Policy) -> (f64, f64) {
    let (lowest, highest) = policy.extent();
    let tenths =
        |size: i64, share: f64| (size.clamp(1, crate::limits::SIZE) as f64 * share * 10.0).round() / 10.0;
    let is_ladder = policy.usage(0.0).sizes.rungs().is_some();
    (tenths(lowest, 0.2), tenths(highest.max(lowest), if is_ladder { 0.45 } else { 0.6 }))
}

#[cfg(test)]
pub mod tests;
