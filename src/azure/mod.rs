//! Azure Monitor autoscale: the setting, how it behaves, what can be wrong with it, and its file formats.

mod assumptions;
pub mod catalogue;
pub mod checks;
mod conditions;
mod copies;
mod edits;
mod explain;
mod fetch;
mod field;
pub mod formats;
mod knobs;
pub mod ladder;
mod outline;
#[cfg(feature = "metric-files")]
mod running;
pub mod scaler;
pub mod schedule;
mod secrets;
mod sentences;
mod setting;
mod sharing;
pub mod sizes;
mod starters;
pub mod story;
pub mod symbolic;
pub mod target;
mod unhindered;

pub use edits::{Edit, Scaling, ScheduleKind, Value};
pub use field::Field;
pub use setting::{
    Action, Dates, Dimension, Match, Predictive, PredictiveMode, Profile, Recurrence, Role, Rule, Schedule,
    Setting, Webhook,
};
pub use target::{Kind, Rival, Target};

#[cfg(test)]
pub mod fixtures;
pub use starters::queue_id;
