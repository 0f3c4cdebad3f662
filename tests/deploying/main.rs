//! What an export or a patch does once it is deployed.

#[path = "../common/mod.rs"]
pub mod common;

mod new_files;
mod patches;
mod provider;
mod ros;
