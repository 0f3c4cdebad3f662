//! The commands that fetch the metrics that a setting watches.

use super::{Kind, Setting, symbolic};
use crate::source::shell::quote;
use crate::time::Minute;

impl Setting {
    pub fn metrics_command(&self, _now: Minute) -> String {
        let watched = self.watched();
        let mut resources: Vec<&str> = watched.iter().map(|metric| metric.key.resource.as_str()).collect();
        resources.sort_unstable();
        resources.dedup();
        let command = |resource: &&str| {
            let id = if resource.is_empty() { &self.target.id } else { *resource };
            let id = id.replace(symbolic::SUBSCRIPTION, "SUBSCRIPTION").replace(symbolic::GROUP, "GROUP");
            let of_resource = watched.iter().filter(|metric| metric.key.resource == *resource);
            let names: Vec<String> = of_resource.map(|metric| quote(&metric.key.metric)).collect();
            // Service Bus lists only the maximum for CPU and memory.
            let aggregation = if self.target.kind == Kind::ServiceBus { "Maximum" } else { "Average" };
            format!(
                "az monitor metrics list --resource {} --metrics {} --aggregation {aggregation} --interval 1m --offset 7d --output json",
                quote(&symbolic::readable(&id)),
                names.join(" ")
            )
        };
        resources.iter().map(command).collect::<Vec<_>>().join("\n")
    }
}
