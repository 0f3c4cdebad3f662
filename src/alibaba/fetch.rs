//! The script that fetches what a group's tasks watch, and the size that it had.

use serde_json::{Value, json};

use super::{Alarm, Condition, Group, MetricType};
use crate::source::shell::{print, quote};
use crate::time::{self, Minute, WEEK};
use crate::workload::SeriesKey;

/// From bits a second to kilobytes a minute.
const TRAFFIC: f64 = 60.0 / 8.0 / 1024.0;

/// CloudMonitor's name for each system metric of an instance, and what makes its unit that of a task.
const COUNTERPARTS: &[(&str, &str, f64)] = &[
    ("CpuUtilization", "CPUUtilization", 1.0),
    ("CpuUtilizationAgent", "cpu_total", 1.0),
    ("MemoryUtilization", "memory_usedutilization", 1.0),
    ("LoadAverage", "load_1m", 1.0),
    ("GpuUtilizationAgent", "gpu_gpu_usedutilization", 1.0),
    ("GpuMemoryUtilizationAgent", "gpu_memory_usedutilization", 1.0),
    ("GpuMemoryFreeUtilizationAgent", "gpu_memory_freeutilization", 1.0),
    ("IntranetTx", "IntranetOutRate", TRAFFIC),
    ("IntranetRx", "IntranetInRate", TRAFFIC),
    ("VpcInternetTx", "VPC_PublicIP_InternetOutRate", TRAFFIC),
    ("VpcInternetRx", "VPC_PublicIP_InternetInRate", TRAFFIC),
    ("ClassicInternetTx", "InternetOutRate", TRAFFIC),
    ("ClassicInternetRx", "InternetInRate", TRAFFIC),
    ("SystemDiskReadBps", "DiskReadBPS", 1.0),
    ("SystemDiskWriteBps", "DiskWriteBPS", 1.0),
    ("SystemDiskReadOps", "DiskReadIOPS", 1.0),
    ("SystemDiskWriteOps", "DiskWriteIOPS", 1.0),
    ("PackagesNetIn", "networkin_packages", 1.0),
    ("PackagesNetOut", "networkout_packages", 1.0),
    ("TcpConnection", "net_tcpconnection", 1.0),
    ("ConcurrentConnections", "concurrentConnections", 1.0),
];

const PAGING: &str = r#"pages() {
  token=
  while page=$(aliyun cms DescribeMetricList --region "$region" --StartTime "$from" --EndTime "$to" --Length 1440 "$@" ${token:+--NextToken "$token"}); do
    printf '%s\n' "$page"
    token=$(printf '%s' "$page" | jq -r '.NextToken // empty')
    [ -n "$token" ] || break
  done
}"#;

/// CloudMonitor takes at most 50 instances in one call, so it is asked once for each page of them.
const INSTANCES: &str = r#"by_instance() {
  more=$1 number=1
  shift
  while instances=$(aliyun ess DescribeScalingInstances --RegionId "$region" --ScalingGroupId "$group" --PageSize 50 --PageNumber "$number" |
    jq -c --argjson more "$more" '[.ScalingInstances.ScalingInstance[] | {instanceId: .InstanceId} + $more]') && [ "${instances:-[]}" != '[]' ]; do
    pages "$@" --Dimensions "$instances"
    [ "$(printf '%s' "$instances" | jq length)" -ge 50 ] || break
    number=$((number + 1))
  done
}"#;

/// The script that collects a whole region, but for the part that it shares with Azure's.
pub fn collector() -> String {
    let entry = |(own, name, factor): &(&str, &str, f64)| format!("{own}: [\"{name}\", {factor}]");
    let lines: Vec<String> =
        COUNTERPARTS.chunks(3).map(|some| some.iter().map(entry).collect::<Vec<_>>().join(", ")).collect();
    include_str!("collect.sh").replace("@COUNTERPARTS@", &format!("{{{}}}", lines.join(",\n  ")))
}

impl Group {
    /// A bare `--pager` stops after the first page.
    pub fn history_command(&self) -> String {
        let (region, group) =
            (quote(&self.region), quote(if self.id.is_empty() { "SCALING_GROUP_ID" } else { &self.id }));
        format!(
            "aliyun ess DescribeScalingActivities --RegionId {region} --ScalingGroupId {group} --PageSize 50 --pager NextToken= > history.json"
        )
    }

    /// A shell script that writes `metrics.json`. The replies do not name their metric, so it prints that too.
    pub fn metrics_command(&self, now: Minute) -> String {
        let alarms = self.all_alarms(0.0);
        let watches = || {
            alarms.iter().flat_map(|alarm| alarm.conditions.iter().map(move |condition| (alarm, condition)))
        };
        let mut calls = Vec::new();
        for metric in self.watched() {
            let watchers =
                watches().filter(|(alarm, condition)| alarm.watched(condition).key.same(&metric.key));
            calls.extend(call(&metric.key, watchers.min_by_key(|(_, condition)| condition.period)));
        }
        let group = if self.id.is_empty() { "SCALING_GROUP_ID" } else { &self.id };
        calls.push(print(r#"{"MetricName":"TotalInstanceCount"}"#));
        let own = quote(&json!([{ "instanceId": group }]).to_string());
        calls.push(format!("pages --Namespace acs_ess_dashboard --MetricName TotalInstanceCount --Period 60 --Dimensions {own}"));
        let calls = calls.join("\n  ");
        let (from, to) = (time::rfc3339(now - WEEK), time::rfc3339(now));
        let mut parts = vec![
            format!("region={} group={} from={from} to={to}", quote(&self.region), quote(group)),
            PAGING.to_owned(),
        ];
        if calls.contains("by_instance ") {
            parts.push(INSTANCES.to_owned());
        }
        if calls.contains("_$account") {
            parts.push("account=$(aliyun sts GetCallerIdentity | jq -r .AccountId)".to_owned());
        }
        parts.push(format!("{{\n  {calls}\n}} > metrics.json"));
        parts.join("\n")
    }
}

/// The label and the call for one metric. A group without tasks has no `watcher`.
fn call(key: &SeriesKey, watcher: Option<(&Alarm, &Condition)>) -> Vec<String> {
    let mut dimensions = watcher.map_or(Vec::new(), |(alarm, _)| alarm.dimensions.clone());
    dimensions.retain(|(name, _)| !["user_id", "userId", "scaling_group"].contains(&name.as_str()));
    dimensions.sort();
    let mut label = json!({ "MetricName": key.metric, "Filter": key.dimensions });
    let counterpart = COUNTERPARTS.iter().find(|(name, ..)| *name == key.metric);
    let (caller, metric, selector) = match (watcher, counterpart) {
        (Some((alarm, _)), _) if alarm.metric_type == MetricType::Custom => {
            let pairs: Vec<String> =
                dimensions.iter().map(|(name, value)| format!("{name}={value}")).collect();
            let selector = json!([{ "groupId": alarm.application_group.unwrap_or(0).to_string(), "dimension": pairs.join("&") }]);
            let selector = format!(" --Dimensions {}", quote(&selector.to_string()));
            (r#"pages --Namespace "acs_customMetric_$account""#.to_owned(), key.metric.as_str(), selector)
        }
        (_, Some((_, metric, factor))) => {
            if *factor != 1.0 {
                label["Factor"] = json!(factor);
            }
            let more: Value = dimensions.into_iter().collect();
            (
                format!("by_instance {} --Namespace acs_ecs_dashboard", quote(&more.to_string())),
                *metric,
                String::new(),
            )
        }
        (_, None) => {
            let warning = format!(
                "No counterpart of {} is known in CloudMonitor. Export it from the console.",
                key.metric
            );
            return vec![print(&warning) + " >&2"];
        }
    };
    vec![
        print(&label.to_string()),
        // Only this period is there for every metric, whatever a task's own is.
        format!("{caller} --MetricName {} --Period 60{selector}", quote(metric)),
    ]
}

#[cfg(all(test, feature = "metric-files"))]
mod tests {
    use std::io::Write;
    use std::process::Command;

    use crate::alibaba::Group;
    use crate::workload::import::Options;
    use crate::workload::matching::{self, Match};
    use crate::workload::reader;

    /// Has 51 instances, the memory of the last two for two minutes, and nothing else.
    const STAND_IN: &str = r#"aliyun() {
  point() { printf '{\\"timestamp\\":%s,\\"instanceId\\":\\"%s\\",\\"Average\\":%s}' "$@"; }
  case "$*" in
    *DescribeScalingInstances*asg-1*"--PageNumber 1") jq -n '{ScalingInstances: {ScalingInstance: [range(50) | {InstanceId: "i-a\(.)"}]}}' ;;
    *DescribeScalingInstances*asg-1*"--PageNumber 2") echo '{"ScalingInstances":{"ScalingInstance":[{"InstanceId":"i-b"}]}}' ;;
    *memory_usedutilization*"--Period 60"*i-a49*"--NextToken more") printf '{"Period":"60","Datapoints":"[%s]"}' "$(point 1802509260000 i-a49 70)" ;;
    *memory_usedutilization*"--Period 60"*i-a49*) printf '{"Period":"60","NextToken":"more","Datapoints":"[%s]"}' "$(point 1802509200000 i-a49 40)" ;;
    *memory_usedutilization*"--Period 60"*i-b*)
      printf '{"Period":"60","Datapoints":"[%s,%s]"}' "$(point 1802509200000 i-b 60)" "$(point 1802509260000 i-b 90)" ;;
    *) echo '{"Datapoints":"[]"}' ;;
  esac
}"#;

    #[test]
    fn the_script_fetches_every_page_of_the_tasks_own_metric_and_that_feeds_it() {
        if Command::new("jq").arg("--version").output().is_err() {
            return writeln!(std::io::stderr(), "SKIPPED the metrics script: jq is not installed").unwrap();
        }
        let design = crate::design::examples::Blank::Alibaba.design(0);
        let mut group: Group = design.policy().alibaba().unwrap().clone();
        let alarm = crate::alibaba::New::Alarm { direction: crate::sim::Direction::Out, with_steps: false };
        (group.id, group.alarms, group.rules) = ("asg-1".into(), Vec::new(), Vec::new());
        group.apply(crate::alibaba::Edit::Add(alarm), 0).unwrap();
        let condition = &mut group.alarms[0].conditions[0];
        (condition.metric, condition.period) = ("MemoryUtilization".into(), 300);

        let script = format!("{STAND_IN}\n{}", group.metrics_command(0).replace("> metrics.json", ""));
        let replies = Command::new("sh").args(["-c", &script]).output().unwrap().stdout;
        let import =
            reader::read("metrics.json", &replies, &Options::default(), &mut |_| ()).series().unwrap();
        let catalogue = design.policy().catalogue();
        let [Match::One(column)] =
            matching::match_all(&import.series, &group.watched(), &catalogue, false)[..]
        else {
            panic!("nothing feeds the memory");
        };
        assert_eq!(import.recording.by_minute(column), [50.0, 80.0]);
    }
}
