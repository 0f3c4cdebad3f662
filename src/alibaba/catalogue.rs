//! The system metrics of a scaling group.

use crate::workload::Metric;
use crate::workload::Nature::{Busy, Memory, PerInstance, Spare};

pub const CPU: &str = "CpuUtilization";

pub const METRICS: &[Metric] = &[
    Metric::new(CPU, "CPU", "%", Busy),
    Metric::new("CpuUtilizationAgent", "CPU (agent)", "%", Busy),
    Metric::new("MemoryUtilization", "memory (agent)", "%", Memory),
    Metric::new("LoadAverage", "load average (agent)", "", PerInstance),
    Metric::new("GpuUtilizationAgent", "GPU (agent)", "%", Busy),
    Metric::new("GpuMemoryUtilizationAgent", "GPU memory (agent)", "%", Memory),
    Metric::new("GpuMemoryFreeUtilizationAgent", "free GPU memory (agent)", "%", Spare),
    Metric::new("LoadBalancerRealServerAverageQps", "requests per server", "/s", PerInstance),
    Metric::new("IntranetTx", "internal traffic out", "KB/min", PerInstance),
    Metric::new("IntranetRx", "internal traffic in", "KB/min", PerInstance),
    Metric::new("VpcInternetTx", "public traffic out", "KB/min", PerInstance),
    Metric::new("VpcInternetRx", "public traffic in", "KB/min", PerInstance),
    Metric::new("ClassicInternetTx", "classic public traffic out", "KB/min", PerInstance),
    Metric::new("ClassicInternetRx", "classic public traffic in", "KB/min", PerInstance),
    Metric::new("SystemDiskReadBps", "disk reads", "bytes/s", PerInstance),
    Metric::new("SystemDiskWriteBps", "disk writes", "bytes/s", PerInstance),
    Metric::new("SystemDiskReadOps", "disk read operations", "/s", PerInstance),
    Metric::new("SystemDiskWriteOps", "disk write operations", "/s", PerInstance),
    Metric::new("PackagesNetIn", "packets in (agent)", "/s", PerInstance),
    Metric::new("PackagesNetOut", "packets out (agent)", "/s", PerInstance),
    Metric::new("TcpConnection", "TCP connections (agent)", "", PerInstance),
    Metric::new("ConcurrentConnections", "concurrent connections", "", PerInstance),
    Metric::new("EciPodCpuUtilization", "container CPU", "%", Busy),
    Metric::new("EciPodMemoryUtilization", "container memory", "%", Memory),
];

/// Names to start from for a custom metric. Each gets a sample load of its own kind.
pub const CUSTOM_SAMPLES: [&str; 3] = ["QueueDepth", "LatencyMs", "TotalRequests"];

pub const REGIONS: [&str; 10] = [
    "cn-hangzhou",
    "cn-shanghai",
    "cn-beijing",
    "cn-shenzhen",
    "cn-hongkong",
    "ap-southeast-1",
    "ap-northeast-1",
    "eu-central-1",
    "me-east-1",
    "us-west-1",
];

pub fn find(name: &str) -> Option<&'static Metric> {
    METRICS.iter().find(|metric| metric.name == name)
}

/// Whether only the CloudMonitor agent on each instance reports it.
pub fn needs_agent(name: &str) -> bool {
    find(name).is_some_and(|metric| metric.label.ends_with("(agent)"))
}

pub fn can_be_tracked(name: &str) -> bool {
    let listed = [CPU, "CpuUtilizationAgent", "MemoryUtilization", "LoadBalancerRealServerAverageQps"];
    listed.contains(&name) || (find(name).is_some() && (name.ends_with("netTx") || name.ends_with("netRx")))
}

/// The dimension that a system metric cannot do without, with a usual value if there is one.
pub fn required_dimension(name: &str) -> Option<(&'static str, &'static str)> {
    match name {
        "PackagesNetIn" | "PackagesNetOut" => Some(("device", "eth0")),
        "TcpConnection" => Some(("state", "TCP_TOTAL")),
        "LoadBalancerRealServerAverageQps" => Some(("rulePool", "")),
        _ => None,
    }
}
