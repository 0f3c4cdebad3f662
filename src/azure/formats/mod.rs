//! The files that a setting is read from and written to.

mod alerts;
pub mod arm;
pub mod bicep;
pub mod evidence;
pub mod parameters;
pub mod replies;
pub mod terraform;
pub mod updates;

/// In lower case.
pub const SETTING_TYPE: &str = "microsoft.insights/autoscalesettings";
