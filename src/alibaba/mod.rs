//! Alibaba Cloud Auto Scaling: the group and its tasks, how they behave, what can be wrong, and the formats.

mod assumptions;
pub mod catalogue;
pub mod checks;
pub mod cron;
mod edits;
mod effective;
mod explain;
mod fetch;
mod field;
pub mod formats;
mod group;
mod knobs;
mod live;
mod outline;
#[cfg(feature = "metric-files")]
mod running;
pub mod scaler;
mod schedule;
mod sentences;
mod starters;
mod steps;
pub mod story;
mod task;
mod unhindered;

pub use edits::{Campaign, Edit, New, Value};
pub use effective::{Asked, Effective, EffectiveKind, Fit};
pub use fetch::collector;
pub use field::Field;
pub use group::{
    Adjustment, Alarm, Comparison, Condition, Group, Join, MetricType, Notification, NotificationType,
    PERIODS, Rule, RuleKind, RuleRef, Simple, Statistic, Tracking,
};
pub use live::Live;
pub use steps::{Band, Step, Steps};
pub use task::{Frequency, Repeat, Task, TaskAction};

#[cfg(test)]
pub mod fixtures;
