//! The command that fetches the metrics that a group watches.

use super::{Group, MetricType};
use crate::source::shell::quote;
use crate::time::{self, DAY, Minute};

impl Group {
    pub fn metrics_command(&self, now: Minute) -> String {
        let custom = self.all_alarms(0.0).iter().any(|alarm| alarm.metric_type == MetricType::Custom);
        let watched = self.watched();
        let metric = watched.first().map_or("", |metric| &metric.key.metric);
        // CloudMonitor has its own names for an instance's metrics.
        let (namespace, metric) =
            if custom { ("NAMESPACE", metric) } else { ("acs_ecs_dashboard", "CPUUtilization") };
        let times = format!("--StartTime {} --EndTime {}", time::rfc3339(now - 5 * DAY), time::rfc3339(now));
        format!(
            "aliyun cms DescribeMetricList --Namespace {namespace} --MetricName {} --Dimensions '[{{\"instanceId\":\"INSTANCE\"}}]' --Period 300 --Length 1440 {times}",
            quote(metric)
        )
    }
}
