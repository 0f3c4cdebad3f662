//! A design is a policy with what it is played against. A document is a design with the file it came from.

pub mod examples;
mod export;
mod metrics_command;
mod open;
mod outcome;
mod outline;
mod policy;
pub mod stored;

pub use export::{Export, Format};
pub use open::{Opened, open};
pub use outcome::Outcome;
pub use outline::changes;
pub use policy::Policy;
use serde::{Deserialize, Serialize};

use crate::azure::arm::Source;
use crate::finding::{Context, Place};
use crate::load::Load;
use crate::sim::{Assumptions, Usage};
use crate::time::{Minute, Weekly};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub name: String,
    pub policy: Policy,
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dismissal {
    pub code: String,
    pub place: Place,
}

/// A promise about the run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Expectation {
    Overload { most_minutes: i64 },
    Cost { most: f64 },
    Size { at_least: bool, units: i64, window: Weekly, zone: String },
    Actions { most_a_day: i64 },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub design: Design,
    pub source: Option<Source>,
}

impl Design {
    /// With a sample week sized to the policy, and the default assumptions.
    pub fn new(name: &str, policy: Policy, now: Minute) -> Self {
        let (base, peak) = policy.sample_demand();
        let zone = policy.schedules(now).first().map_or("UTC".to_owned(), |it| it.zone.name().to_owned());
        let (load, assumptions) = (Load::sample(base, peak, &zone, now), policy.default_assumptions());
        let mut design = Self {
            name: name.to_owned(),
            policy,
            load,
            assumptions,
            expectations: Vec::new(),
            dismissed: Vec::new(),
            locks: Vec::new(),
        };
        design.settle();
        design
    }

    /// Brings what follows from the policy up to date. Call it after every edit.
    pub fn settle(&mut self) {
        self.policy.drop_stale_notes();
        self.load.fit(&self.policy.watched());
    }

    pub fn usage(&self) -> Usage {
        self.policy.usage(self.assumptions.price)
    }

    pub fn context(&self, now: Minute) -> Context {
        let (metric_lag, resize_delay) = (self.assumptions.lag() as i64, self.assumptions.delay() as i64);
        Context { now, metric_lag, resize_delay, price: self.assumptions.price }
    }

    /// A name for files, without an extension.
    pub fn file_stem(&self) -> String {
        let words: Vec<&str> =
            self.name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(8).collect();
        if words.is_empty() { "design".to_owned() } else { words.join("-").to_lowercase() }
    }
}

impl From<Design> for Document {
    fn from(design: Design) -> Self {
        Self { design, source: None }
    }
}

impl Document {
    /// Changes the template's parameters and reads it again. Edits made so far are kept.
    pub fn with_parameters(
        &self,
        change: impl Fn(&mut Source) -> Result<(), String>,
        now: Minute,
    ) -> Result<Self, String> {
        let (Some(source), Policy::Azure(setting)) = (&self.source, &self.design.policy) else {
            return Err("Parameters apply only to an opened ARM template.".to_owned());
        };
        let (mut original, mut edited) = (source.clone(), source.patched(setting)?.source);
        change(&mut original)?;
        change(&mut edited)?;
        let mut design = Design { policy: Policy::Azure(edited.open()?.setting), ..self.design.clone() };
        // A sample load that was sized to stand-ins is sized again, unless the user has shaped it.
        if self.design.load == Design::new("", self.design.policy.clone(), now).load {
            design.load = Design::new("", design.policy.clone(), now).load;
        }
        design.settle();
        Ok(Self { design, source: Some(original) })
    }
}

#[cfg(test)]
mod tests;
