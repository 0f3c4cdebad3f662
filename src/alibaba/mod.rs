//! Alibaba Cloud Auto Scaling: the group and its tasks, how they behave, what can be wrong, and the formats.

pub mod catalogue;
pub mod checks;
pub mod cron;
mod edits;
mod effective;
mod explain;
mod group;
mod read;
pub mod scaler;
mod scheduled;
pub mod script;
mod steps;
pub mod tasks;

pub use effective::{Asked, Effective, Fit};
#[cfg(test)]
pub use group::Comparison;
pub use group::{
    Adjustment, Alarm, Condition, Event, Group, Join, MetricType, Notification, PERIODS, Rule, RuleKind,
    RuleRef, Simple, Tracking,
};
pub use read::{UNNAMED, is_alibaba, read};
pub use scheduled::{Repeat, Task, TaskAction};
pub use steps::{Band, Step, Steps};

#[cfg(test)]
pub mod fixtures;
