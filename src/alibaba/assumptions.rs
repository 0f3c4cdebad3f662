//! What a run of a scaling group takes for granted, and what its instances cost.

use super::Group;
use crate::sim::Assumption::{
    GroupCooldown, MetricLag, Price, ResizeDelay, ScaleInFactor, ScaleInQuorum, StepRounding,
};
use crate::sim::{Assumption, Assumptions, Billing, Sizes, Usage};

impl Group {
    pub fn assumptions(&self) -> &'static [Assumption] {
        &[MetricLag, ResizeDelay, ScaleInQuorum, StepRounding, ScaleInFactor, GroupCooldown, Price]
    }

    pub fn default_assumptions(&self) -> Assumptions {
        Assumptions::new(2, Assumptions::INSTANCE_PRICE)
    }

    pub fn usage(&self, price: f64) -> Usage {
        Usage { sizes: Sizes::Whole, billing: Billing::PerMinute, price }
    }

    pub fn unit(&self) -> &'static str {
        "instance"
    }
}
