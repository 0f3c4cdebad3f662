//! The command that fetches the metrics that a policy watches.

use super::Policy;
use crate::alibaba::MetricType;
use crate::alibaba::script::quote;
use crate::azure::symbolic;
use crate::time::{self, DAY, Minute};

impl Policy {
    pub fn metrics_command(&self, now: Minute) -> String {
        let watched = self.watched();
        match self {
            Self::Azure(setting) => {
                let mut resources: Vec<&str> =
                    watched.iter().map(|metric| metric.key.resource.as_str()).collect();
                resources.sort_unstable();
                resources.dedup();
                let command = |resource: &&str| {
                    let id = if resource.is_empty() { &setting.target.id } else { *resource };
                    let id = symbolic::readable(
                        &id.replace(symbolic::SUBSCRIPTION, "SUBSCRIPTION").replace(symbolic::GROUP, "GROUP"),
                    );
                    let names: Vec<String> = watched
                        .iter()
                        .filter(|it| it.key.resource == *resource)
                        .map(|it| quote(&it.key.metric))
                        .collect();
                    // Service Bus lists only the maximum for CPU and memory.
                    let aggregation = if self.is_service_bus() { "Maximum" } else { "Average" };
                    format!(
                        "az monitor metrics list --resource {} --metrics {} --aggregation {aggregation} --interval 1m --offset 7d --output json",
                        quote(&id),
                        names.join(" ")
                    )
                };
                resources.iter().map(command).collect::<Vec<_>>().join("\n")
            }
            Self::Alibaba(group) => {
                let custom =
                    group.all_alarms(0.0).iter().any(|alarm| alarm.metric_type == MetricType::Custom);
                let metric = watched.first().map_or("", |metric| &metric.key.metric);
                // CloudMonitor has its own names for an instance's metrics.
                let (namespace, metric) =
                    if custom { ("NAMESPACE", metric) } else { ("acs_ecs_dashboard", "CPUUtilization") };
                let times =
                    format!("--StartTime {} --EndTime {}", time::rfc3339(now - 5 * DAY), time::rfc3339(now));
                format!(
                    "aliyun cms DescribeMetricList --Namespace {namespace} --MetricName {} --Dimensions '[{{\"instanceId\":\"INSTANCE\"}}]' --Period 300 --Length 1440 {times}",
                    quote(metric)
                )
            }
        }
    }
}
