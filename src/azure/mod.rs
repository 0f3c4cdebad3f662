//! Azure Monitor autoscale: the setting, how it behaves, what can be wrong with it, and its file formats.

pub mod arm;
pub mod bicep;
pub mod catalogue;
pub mod checks;
mod conditions;
mod explain;
pub mod scaler;
pub mod schedule;
mod setting;
pub mod symbolic;
mod target;
pub mod terraform;

pub use setting::{
    Action, Dates, Dimension, Predictive, PredictiveMode, Profile, Recurrence, Role, Rule, Schedule, Setting,
    Webhook,
};
pub use target::{Kind, Target};

#[cfg(test)]
pub mod fixtures;
