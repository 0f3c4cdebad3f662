//! The metrics that each kind of target offers. The usual one to scale on comes first.

use super::Kind;
use crate::workload::Metric;
use crate::workload::Nature::{Busy, Latency, Level, Memory, PerInstance, Queue, Spare, Total};

const SERVICE_BUS: &[Metric] = &[
    Metric::new("NamespaceCpuUsage", "CPU", "%", Busy),
    Metric::new("NamespaceMemoryUsage", "memory", "%", Memory),
    Metric::new("ActiveMessages", "active messages", "", Queue),
    Metric::new("Messages", "messages", "", Queue),
    Metric::new("DeadletteredMessages", "dead-lettered messages", "", Level),
    Metric::new("ScheduledMessages", "scheduled messages", "", Level),
    Metric::new("Size", "size", "bytes", Level),
    Metric::new("IncomingMessages", "incoming messages", "", Total),
    Metric::new("OutgoingMessages", "outgoing messages", "", Total),
    Metric::new("IncomingRequests", "incoming requests", "", Total),
    Metric::new("CompleteMessage", "completed messages", "", Total),
    Metric::new("AbandonMessage", "abandoned messages", "", Total),
    Metric::new("IncomingBytes", "incoming bytes", "bytes", Total),
    Metric::new("OutgoingBytes", "outgoing bytes", "bytes", Total),
    Metric::new("ThrottledRequests", "throttled requests", "", Total),
    Metric::new("SuccessfulRequests", "successful requests", "", Total),
    Metric::new("ServerErrors", "server errors", "", Total),
    Metric::new("UserErrors", "user errors", "", Total),
    Metric::new("ActiveConnections", "active connections", "", Level),
    Metric::new("PendingCheckpointOperationCount", "pending checkpoints", "", Level),
    Metric::new("ConnectionsOpened", "connections opened", "", Total),
    Metric::new("ConnectionsClosed", "connections closed", "", Total),
    Metric::new("ServerSendLatency", "send latency", "ms", Latency),
    Metric::new("ReplicationLagCount", "replication lag", "", Level),
    Metric::new("ReplicationLagDuration", "replication lag time", "s", Level),
];

/// Deprecated names that still work. They are recognised and not offered.
const SERVICE_BUS_OLD: &[Metric] =
    &[Metric::new("CPUXNS", "CPU", "%", Busy), Metric::new("WSXNS", "memory", "%", Memory)];

const SCALE_SET: &[Metric] = &[
    Metric::new("Percentage CPU", "CPU", "%", Busy),
    Metric::new("Inbound Flows", "inbound flows", "", PerInstance),
    Metric::new("Outbound Flows", "outbound flows", "", PerInstance),
    Metric::new("Network In Total", "network in", "bytes", PerInstance),
    Metric::new("Network Out Total", "network out", "bytes", PerInstance),
    Metric::new("Network In", "billable network in", "bytes", PerInstance),
    Metric::new("Network Out", "billable network out", "bytes", PerInstance),
    Metric::new("Disk Read Bytes", "disk reads", "bytes", PerInstance),
    Metric::new("Disk Write Bytes", "disk writes", "bytes", PerInstance),
    Metric::new("Disk Read Operations/Sec", "disk read rate", "/s", PerInstance),
    Metric::new("Disk Write Operations/Sec", "disk write rate", "/s", PerInstance),
    Metric::new("Available Memory Bytes", "available memory", "bytes", Spare),
];

const APP_SERVICE_PLAN: &[Metric] = &[
    Metric::new("CpuPercentage", "CPU", "%", Busy),
    Metric::new("MemoryPercentage", "memory", "%", Memory),
    Metric::new("HttpQueueLength", "HTTP queue length", "", PerInstance),
    Metric::new("DiskQueueLength", "disk queue length", "", PerInstance),
    Metric::new("BytesReceived", "data in", "bytes", PerInstance),
    Metric::new("BytesSent", "data out", "bytes", PerInstance),
];

pub fn metrics(kind: Kind) -> &'static [Metric] {
    match kind {
        Kind::ServiceBus => SERVICE_BUS,
        Kind::ScaleSet => SCALE_SET,
        Kind::AppServicePlan => APP_SERVICE_PLAN,
        Kind::Other => &[],
    }
}

pub fn find(kind: Kind, name: &str) -> Option<&'static Metric> {
    let old = if kind == Kind::ServiceBus { SERVICE_BUS_OLD } else { &[] };
    metrics(kind).iter().chain(old).find(|metric| metric.name.eq_ignore_ascii_case(name))
}

/// The kind whose catalogue has this metric.
pub fn owner(name: &str) -> Option<Kind> {
    [Kind::ScaleSet, Kind::AppServicePlan, Kind::ServiceBus]
        .into_iter()
        .find(|kind| find(*kind, name).is_some())
}

/// The metric of this name in any catalogue.
pub fn anywhere(name: &str) -> Option<&'static Metric> {
    find(owner(name)?, name)
}

pub(super) fn always_shown(kind: Kind, has_no_rules: bool) -> &'static [Metric] {
    match kind {
        Kind::ServiceBus => &SERVICE_BUS[..2],
        Kind::ScaleSet | Kind::AppServicePlan if has_no_rules => &metrics(kind)[..1],
        _ => &[],
    }
}

pub fn all() -> Vec<&'static Metric> {
    [SERVICE_BUS, SERVICE_BUS_OLD, SCALE_SET, APP_SERVICE_PLAN].into_iter().flatten().collect()
}
