//! What a run of an Azure setting takes for granted, and what its resource costs.

use super::{Kind, Setting};
use crate::sim::Assumption::{CooldownOwner, MetricLag, PercentRounding, Price, ResizeDelay};
use crate::sim::{Assumption, Assumptions, Usage};

/// In US dollars, as a cost estimator lists it. Not confirmed on a Microsoft page.
const MESSAGING_UNIT_PRICE: f64 = 0.9275;

impl Setting {
    pub fn assumptions(&self) -> &'static [Assumption] {
        &[MetricLag, ResizeDelay, CooldownOwner, PercentRounding, Price]
    }

    pub fn default_assumptions(&self) -> Assumptions {
        match self.target.kind {
            Kind::ServiceBus => Assumptions::new(5, MESSAGING_UNIT_PRICE),
            Kind::ScaleSet | Kind::AppServicePlan | Kind::Other => {
                Assumptions::new(2, Assumptions::INSTANCE_PRICE)
            }
        }
    }

    pub fn usage(&self, price: f64) -> Usage {
        Usage { sizes: self.target.sizes(), billing: self.target.billing(), price }
    }

    pub fn unit(&self) -> &'static str {
        self.target.kind.unit()
    }
}
