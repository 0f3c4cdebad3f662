//! What a run of an Azure setting takes for granted, and what its resource costs.

use std::collections::HashSet;

use super::{Kind, Rule, Setting};
use crate::money::Tariff;
use crate::sim::Assumption::{
    self, CooldownOwner, MetricLag, OverloadedAbove, PercentRounding, Price, QueueLength, ResizeDelay,
};
use crate::sim::{Assumptions, Demands, Usage};
use crate::sku::Sku;

impl Setting {
    pub fn assumptions(&self) -> &'static [Assumption] {
        &[MetricLag, ResizeDelay, CooldownOwner, PercentRounding, QueueLength, OverloadedAbove, Price]
    }

    pub fn default_assumptions(&self) -> Assumptions {
        match self.target.kind {
            Kind::ServiceBus => Assumptions::new(5),
            // A public evaluation log shows its metrics 3 to 4 minutes old.
            Kind::AppServicePlan => Assumptions::new(4),
            Kind::ScaleSet | Kind::Other => Assumptions::new(2),
        }
    }

    /// With what the assumptions say of its rules spelt out, so that a run, its chart and its words agree.
    pub fn as_assumed(&self, assumptions: &Assumptions) -> Self {
        let mut setting = self.clone();
        for rule in setting.profiles.iter_mut().flat_map(|profile| &mut profile.rules) {
            rule.divided = rule.is_per_instance(assumptions);
        }
        setting
    }

    pub fn demands(&self) -> Demands {
        let rules = || self.profiles.iter().flat_map(|profile| &profile.rules);
        let windows =
            rules().map(|rule| (&rule.metric, rule.grain, rule.statistic, rule.window, rule.aggregation));
        let most_rules = self.profiles.iter().map(|profile| profile.rules.len()).max().unwrap_or(0);
        Demands {
            items: self.profiles.len() + rules().count(),
            watchers: windows.collect::<HashSet<_>>().len() + most_rules,
            hourly_tasks: 0,
        }
    }

    pub fn usage(&self, sku: Option<&Sku>, tariff: Tariff) -> Usage {
        Usage {
            sizes: self.target.sizes(),
            most: self.target.ceiling(sku, self.extent().1),
            billing: self.target.billing(),
            tariff,
        }
    }

    pub fn unit(&self) -> &'static str {
        self.target.kind.unit()
    }
}

impl Rule {
    /// Microsoft documents a queue resource's message count as divided, whether or not the rule asks for that.
    pub fn is_per_instance(&self, assumptions: &Assumptions) -> bool {
        self.divided
            || (assumptions.queue_length == crate::sim::QueueLength::PerInstance
                && self.watches_queue_resource())
    }
}
