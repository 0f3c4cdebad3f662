//! A design is a policy with what it is played against. A document is a design with its origin.

mod alternatives;
mod brief;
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
#[cfg(feature = "metric-files")]
mod running;
mod scenario;
mod sizing;
mod stored;
mod undo;

pub use alternatives::Alternative;
pub use brief::Requirements;
pub use edit::Edit;
pub use journal::Journal;
pub use origin::{Kept, Origin};
pub use outcome::Outcome;
pub use policy::Policy;
pub use scenario::Scenario;
use serde::{Deserialize, Serialize};
pub use stored::Parts;
pub use undo::Undo;

use crate::finding::{Id, Place};
use crate::sim::Assumptions;
use crate::time::{Minute, Weekly};
use crate::workload::feed::{Basis, Feed};
use crate::workload::import::Import;
use crate::workload::{Load, Nature, RecordedAt, Shape};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub name: String,
    /// Private, so that only [`Design::apply`] can change it.
    policy: Policy,
    /// The size that was picked for the resource, by its title. One that the files declare wins.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub sku: String,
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<std::sync::Arc<Alternative>>,
    /// Whether its policy is still to be found. The one that it holds then says only what is scaled.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_brief: bool,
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
    /// No message waits longer in the queue.
    Wait {
        most_minutes: f64,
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
        let (mut load, assumptions) = (Load::sample(base, peak, &zone, now), policy.default_assumptions());
        load.set_queue(policy.watched().iter().any(|metric| metric.nature == Nature::Queue));
        let mut design = Self {
            name: name.to_owned(),
            policy,
            sku: String::new(),
            load,
            assumptions,
            expectations: Vec::new(),
            dismissed: Vec::new(),
            locks: Vec::new(),
            scenarios: Vec::new(),
            compared_size: None,
            history: None,
            alternatives: Vec::new(),
            is_brief: false,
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
            design.load.borrow_series(&self.load.series);
        }
        design.settle();
        design
    }

    /// With another policy for the same resource.
    pub fn with_policy(&self, policy: Policy) -> Self {
        let mut design =
            Self { policy, is_brief: false, locks: Vec::new(), dismissed: Vec::new(), ..self.clone() };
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
            alternatives: self.alternatives.clone(),
            is_brief: self.is_brief,
            ..self.in_place_of(other)
        })
    }

    /// Whether `other` has a load or assumptions of its own that differ from these.
    pub fn is_set_apart_from(&self, other: &Self) -> bool {
        let traffic = |design: &Self| Load { series: Vec::new(), ..design.load.clone() };
        (!other.load.is_sample() && traffic(self) != traffic(other))
            || (self.assumptions != other.assumptions
                && other.assumptions != other.policy.default_assumptions())
    }

    /// A run history goes with the recording that it was opened for.
    pub fn use_shape(&mut self, shape: Shape) {
        if self.load.recording.is_some() {
            self.history = None;
        }
        self.load.use_shape(shape);
        self.settle();
    }

    pub fn use_recording(&mut self, import: &Import, feed: &Feed) -> Result<(), String> {
        if let Basis::RecordedAt(RecordedAt::Size(size)) = feed.basis {
            self.require_size(size)?;
        }
        let memory = self.unit_memory();
        self.load.use_recording(import, &self.policy.watched(), feed, memory)?;
        self.history = None;
        Ok(())
    }

    /// A history that is a column of the recording is on the recording's clock, and moves with it.
    pub fn set_zone(&mut self, zone: &str) {
        let (before, is_local) =
            (self.load.clock(), self.load.recording.as_ref().is_some_and(|recording| recording.is_local));
        self.load.set_zone(zone);
        let after = self.load.clock();
        if let Some(history) = self.history.as_mut().filter(|history| is_local && !history.has_decisions) {
            std::sync::Arc::make_mut(history).move_times(|time| after.instant(before.wall(time)));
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
        light.design.use_shape(crate::workload::Shape::default());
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
    let is_ladder = policy.sizes().rungs().is_some();
    (tenths(lowest, 0.2), tenths(highest.max(lowest), if is_ladder { 0.45 } else { 0.6 }))
}

#[cfg(test)]
pub mod tests;
