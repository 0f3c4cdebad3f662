//! Scalewright shows what a cloud autoscale policy will do before it is deployed.
//!
//! The promised interfaces are the page, the command line and the file formats, so the model is private.
//! `docs/architecture.md` is the map of this crate.

// Each program uses only part of the core. Dead code is judged with all of them on.
#![cfg_attr(not(all(feature = "cli", feature = "web", feature = "worker")), allow(dead_code, unused_imports))]

mod alibaba;
mod assess;
mod azure;
#[cfg(feature = "benchmark")]
mod benchmark;
mod chart;
mod checksum;
mod choice;
#[cfg(feature = "cli")]
pub mod cli;

mod design;
mod edit;
mod estate;
#[cfg(any(test, fuzzing))]
mod exercise;
mod export;
mod finding;

mod limits;
#[cfg(feature = "worker")]
mod manual;
mod message;
mod money;
mod names;
mod numbers;
mod project;
mod report;
mod search;
mod sim;
mod sku;
mod source;
#[cfg(test)]
mod testing;
mod time;

#[cfg(feature = "web")]
pub mod web;
mod words;
#[cfg(any(feature = "web", feature = "worker"))]
pub mod worker;
mod workload;

#[cfg(fuzzing)]
pub use exercise::parser as fuzz;
