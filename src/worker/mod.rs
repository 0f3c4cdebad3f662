//! The site's second program, which does the work that would hold the page up. It is built for speed, and is
//! fetched after the first chart is drawn. This file is what the two say to each other, as JSON.

#[cfg(feature = "worker")]
mod jobs;

#[cfg(feature = "worker")]
pub use jobs::start;
use serde::{Deserialize, Serialize};

use crate::tune::{Report, Request};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Job {
    Tune { design: String, request: Request },
    Benchmark,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Reply {
    Progress(usize),
    Tuned(Box<Report>),
    Measured(serde_json::Value),
    Failed(String),
}
