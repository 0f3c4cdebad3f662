//! The files that a setting is read from and written to.

pub mod arm;
pub mod bicep;
pub mod terraform;
