//! Scalewright shows what a cloud autoscale policy will do before it is deployed.
//!
//! The promised interfaces are the page, the command line and the file formats, so the model is private.
//! `docs/architecture.md` is the map of this crate.

// The page and the command line each use only part of the core. Dead code is judged with both on.
#![cfg_attr(not(all(feature = "cli", feature = "web")), allow(dead_code, unused_imports))]

mod alibaba;
mod azure;
mod benchmark;
mod chart;
mod choice;
#[cfg(feature = "cli")]
pub mod cli;
mod codes;
mod design;
#[cfg(any(test, fuzzing))]
mod exercise;
mod finding;
mod json;
mod limits;
mod load;
mod review;
mod sim;
#[cfg(test)]
mod testing;
mod time;
mod tune;
mod unresolved;
#[cfg(feature = "web")]
pub mod web;
mod words;

#[cfg(fuzzing)]
pub use exercise::parser as fuzz;
