//! Other policies that a design is compared with, on the design's own workload.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Design, Policy};
use crate::limits;
use crate::message::Remark;
use crate::workload::{Curve, Series};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alternative {
    pub name: String,
    pub policy: Policy,
    /// Its sample curves, for the metrics that the design's own policy does not watch.
    #[serde(default)]
    series: Vec<Series>,
}

impl Alternative {
    fn of(name: String, design: &Design) -> Arc<Self> {
        let series =
            design.load.series.iter().filter(|series| !matches!(series.curve, Curve::Recorded { .. }));
        Arc::new(Self { name, policy: design.policy.clone(), series: series.cloned().collect() })
    }
}

impl Design {
    /// Answers with a remark if `other` has a load or assumptions of its own, which are then not used.
    pub fn add_alternative(&mut self, name: &str, other: &Self) -> Result<Option<Remark>, String> {
        if !self.policy.is_of_same_cloud(&other.policy) {
            return Err("That policy is for the other cloud, so this load does not fit it.".to_owned());
        }
        if self.alternatives.len() >= limits::ALTERNATIVES {
            return Err(format!(
                "A design keeps at most {} alternatives. Remove one first.",
                limits::ALTERNATIVES
            ));
        }
        self.alternatives.push(Alternative::of(self.free_alternative_name(name), other));
        Ok(self.is_set_apart_from(other).then_some(Remark::OneFooting))
    }

    fn free_alternative_name(&self, wanted: &str) -> String {
        crate::names::unused(wanted, " ", |name| self.alternatives.iter().any(|other| other.name == name))
    }

    /// The design with an alternative's policy in place of its own, under that one's name.
    pub fn as_alternative(&self, index: usize) -> Option<Self> {
        let Alternative { name, policy, series } = Alternative::clone(self.alternatives.get(index)?);
        let mut design = Self { name, policy, alternatives: Vec::new(), ..self.clone() };
        if self.load.recording.is_none() {
            design.load.borrow_series(&series);
        }
        design.settle();
        Some(design)
    }

    pub fn as_alternatives(&self) -> impl Iterator<Item = Self> {
        (0..self.alternatives.len()).filter_map(|index| self.as_alternative(index))
    }

    /// Makes an alternative the policy. The one that was takes its place, so that nothing is lost.
    pub fn take_alternative(&mut self, index: usize) {
        let Some(mut taken) = self.as_alternative(index) else { return };
        (taken.name, taken.alternatives) = (self.name.clone(), self.alternatives.clone());
        taken.alternatives[index] = Alternative::of(self.free_alternative_name("Before"), self);
        *self = taken;
    }
}
