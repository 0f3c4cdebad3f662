//! What a run of a scaling group takes for granted, and what its instances cost.

use super::{Group, Repeat};
use crate::money::Tariff;
use crate::sim::Assumption::{
    self, GroupCooldown, MetricLag, OverloadedAbove, Price, ResizeDelay, ScaleInFactor, ScaleInQuorum,
    StepRounding,
};
use crate::sim::{Assumptions, Billing, Demands, Sizes, Usage};

impl Group {
    pub fn assumptions(&self) -> &'static [Assumption] {
        &[
            MetricLag,
            ResizeDelay,
            ScaleInQuorum,
            StepRounding,
            ScaleInFactor,
            GroupCooldown,
            OverloadedAbove,
            Price,
        ]
    }

    pub fn default_assumptions(&self) -> Assumptions {
        Assumptions::new(2)
    }

    pub fn demands(&self) -> Demands {
        let alarms = self.all_alarms(0.0);
        Demands {
            items: self.ids().count(),
            watchers: alarms.iter().map(|alarm| 1 + alarm.conditions.len()).sum(),
            hourly_tasks: self.tasks.iter().filter(|task| matches!(task.repeat, Repeat::Cron(_))).count(),
        }
    }

    pub fn usage(&self, tariff: Tariff) -> Usage {
        Usage { sizes: Sizes::Whole, most: 2000, billing: Billing::PerMinute, tariff }
    }

    pub fn unit(&self) -> &'static str {
        "instance"
    }
}
