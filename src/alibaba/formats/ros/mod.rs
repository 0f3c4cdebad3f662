//! Templates of Resource Orchestration Service, in and out.

mod evaluate;
mod read;
mod write;

pub use read::{is_template, read};
pub use write::write;

const PREFIX: &str = "ALIYUN::ESS::";
const GROUP: &str = "ScalingGroup";
const RULE: &str = "ScalingRule";
const ALARM: &str = "AlarmTask";
const ALARM_SWITCH: &str = "AlarmTaskEnable";
const TASK: &str = "ScheduledTask";

/// The API's names and ROS's, where they differ.
const RENAMED: [(&str, &str); 3] = [
    ("AlarmActions", "AlarmAction"),
    ("StepAdjustments", "StepAdjustment"),
    ("RemovalPolicies", "RemovalPolicys"),
];

pub fn is_named_in(text: &str) -> bool {
    text.contains(PREFIX)
}
