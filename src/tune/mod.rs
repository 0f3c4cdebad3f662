//! Searches for policies that cost less or overload less, by running them on the load and in each scenario.
//!
//! A search is a [`Plan`] of [`Assignment`]s. The steps of one stage do not depend on each other, so any number of
//! cores can share them and the result stays the same. `space` says what may change, `judge` scores a candidate,
//! `search` improves candidates, and `describe` reports on the whole load.

mod describe;
mod judge;
mod plan;
mod remedy;
mod rhythm;
mod search;
mod space;

pub use plan::{Assignment, Done, Plan};
pub use remedy::{Remedy, remedies};
use serde::{Deserialize, Serialize};

use crate::assess::Judgement;
use crate::choice::choice;
use crate::design::{Design, Edit};
use crate::sim::Summary;
use crate::time::Minute;

choice! {
    Pick { Safer = "safer" => "Safer", Balanced = "balanced" => "Balanced", Cheapest = "cheapest" => "Cheapest" }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Request {
    /// The most overloaded minutes on the load itself. `None` for no more than now.
    pub goal: Option<usize>,
    /// Whether Safer and Balanced too may lower a minimum or a maximum.
    pub may_lower: bool,
    /// About how many to try.
    pub candidates: usize,
    pub now: Minute,
}

impl Request {
    pub fn usual(now: Minute) -> Self {
        Self { goal: None, may_lower: false, candidates: 2560, now }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// How many candidates were tried.
    pub tried: usize,
    pub current: Point,
    /// In the order of [`Pick`].
    pub picks: Vec<Point>,
    /// From the cheapest to the least overloaded, on the load itself.
    pub front: Vec<Point>,
    /// Changes of structure that no pick makes, each on its own.
    pub proposals: Vec<Point>,
}

/// A policy, with how it fares on the whole load.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// From the current policy to this one.
    pub edits: Vec<Edit>,
    pub changes: Vec<Explained>,
    pub whole: Summary,
    pub unseen: Summary,
    /// In the order of the design's scenarios.
    pub scenarios: Vec<Summary>,
    pub verdicts: Vec<Judgement>,
    /// What speaks for it, in a line.
    pub merit: String,
    /// Where it does worse than the current policy, the gravest first.
    pub risks: Vec<String>,
    /// Why it misses the goal, if it does.
    pub obstacle: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explained {
    pub what: String,
    pub before: String,
    pub after: String,
    /// What it saves or prevents.
    pub reason: String,
}

impl Report {
    pub fn pick(&self, pick: Pick) -> &Point {
        &self.picks[pick as usize]
    }
}

/// Makes a whole search. `perform` gets the steps of each stage, and the share of the search that is done.
pub fn tune(
    mut perform: impl FnMut(Vec<Assignment>, f64) -> Result<Vec<Done>, String>,
) -> Result<Report, String> {
    let mut plan = Plan::default();
    loop {
        let done = perform(plan.steps(), plan.share_done())?;
        if let Some(report) = plan.take(done) {
            return Ok(report);
        }
    }
}

/// On one core.
pub fn tune_in_turn(design: &Design, request: Request) -> Result<Report, String> {
    tune(|steps, _| steps.iter().map(|step| step.perform(design, request)).collect())
}

#[cfg(test)]
mod tests;
