//! Alibaba Cloud Auto Scaling: the group and its tasks, how they behave, what can be wrong, and the formats.

pub mod catalogue;
pub mod checks;
pub mod cron;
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
pub use group::{
    Adjustment, Alarm, Comparison, Condition, Event, Group, Join, MetricType, Notification, PERIODS, Rule,
    RuleKind, RuleRef, Simple, Statistic, Tracking,
};
pub use read::{UNNAMED, is_alibaba, read};
pub use scheduled::{Repeat, Task, TaskAction};
pub use steps::{Band, Step, Steps};

#[cfg(test)]
pub mod fixtures;
