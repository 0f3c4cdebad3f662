//! The site's second program, which does the work that would hold the page up. It is built for speed, and is
//! fetched after the first chart is drawn. `jobs` is what the two say to each other.

pub(crate) mod jobs;
#[cfg(feature = "worker")]
mod opening;
#[cfg(feature = "worker")]
mod perform;
pub(crate) mod run;
mod wire;

#[cfg(feature = "worker")]
pub use perform::start;
use serde::Serialize;
use serde::de::DeserializeOwned;
pub(crate) use wire::{Json, decode, encode};

/// A request to the worker.
pub(crate) trait Job: Serialize + DeserializeOwned + Send + Sync + 'static {
    const NAME: &'static str;
    type Answer: Serialize + DeserializeOwned + Send + Sync + 'static;
    /// A part of a large answer. Each is sent on its own, so that the page can breathe between them.
    type Piece: Serialize + DeserializeOwned;

    fn put_back(_answer: &mut Self::Answer, _piece: Self::Piece) {}
}
