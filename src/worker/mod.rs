//! The site's second program, which does the work that would hold the page up. It is built for speed, and is
//! fetched after the first chart is drawn. `jobs` is what the two say to each other.

#[cfg(all(feature = "worker", feature = "benchmark"))]
pub mod benchmarking;
pub(crate) mod jobs;
#[cfg(feature = "worker")]
mod opening;
#[cfg(feature = "worker")]
mod perform;
pub(crate) mod run;
#[cfg(feature = "worker")]
mod surveying;
mod wire;

#[cfg(feature = "worker")]
pub use perform::start;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use wire::{Json, decode, encode};

/// What a job needs of the memory, by which the page decides whether it may run beside others.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Weight {
    Light,
    /// It plays the open design, and so shows how much that takes.
    Run,
    /// The page starts it by itself, and it needs as much as the run did.
    Study,
}

/// A request to the worker.
pub(crate) trait Job: Serialize + DeserializeOwned + Send + Sync + 'static {
    const NAME: &'static str;
    const WEIGHT: Weight = Weight::Light;
    type Answer: Serialize + DeserializeOwned + Send + Sync + 'static;
    /// A part of a large answer. Each is sent on its own, so that the page can breathe between them.
    type Piece: Serialize + DeserializeOwned;

    fn put_back(_answer: &mut Self::Answer, _piece: Self::Piece) {}
}
