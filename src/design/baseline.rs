//! Another policy that a design is compared with, on the design's own load.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Design, Policy};
use crate::message::Remark;
use crate::workload::{Curve, Series};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    pub policy: Policy,
    /// Its sample curves, for the metrics that the design's own policy does not watch.
    #[serde(default)]
    series: Vec<Series>,
}

impl Design {
    /// Answers with a remark if `other` has a load or assumptions of its own, which are then not used.
    pub fn pin_baseline(&mut self, other: &Self) -> Result<Option<Remark>, String> {
        if !self.policy.is_of_same_cloud(&other.policy) {
            return Err("That policy is for the other cloud, so this load does not fit it.".to_owned());
        }
        let series = other
            .load
            .series
            .iter()
            .filter(|series| !matches!(series.curve, Curve::Recorded { .. }))
            .cloned()
            .collect();
        self.baseline = Some(Arc::new(Baseline { policy: other.policy.clone(), series }));
        Ok(self.is_set_apart_from(other).then_some(Remark::OneFooting))
    }

    /// The design with its baseline's policy in place of its own.
    pub fn as_baseline(&self) -> Option<Self> {
        let baseline = self.baseline.as_ref()?;
        let mut design = Self { policy: baseline.policy.clone(), baseline: None, ..self.clone() };
        let is_lacking = |own: &&Series| {
            self.load.recording.is_none() && self.load.series.iter().all(|series| !series.key.same(&own.key))
        };
        design.load.series.extend(baseline.series.iter().filter(is_lacking).cloned());
        design.settle();
        Some(design)
    }
}
