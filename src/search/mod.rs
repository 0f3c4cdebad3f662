//! Finds policies: from requirements, or from the present one.
//!
//! Both are one search. A `space` says what may change in a policy, a `bench` holds the runs that a candidate must
//! bear, an `aim` says what is asked of those runs, and the `descent` improves a candidate move by move. It first sees
//! only two days in three, and what it finds is then held against all of them.

mod aim;
mod bench;
mod descent;
mod designing;
mod needs;
mod obstacle;
mod reasons;
mod remedy;
mod repair;
mod report;
mod space;
mod tuning;

pub use designing::{Answer, Effort, Proposal, design};
pub use remedy::{Remedy, remedies};
pub use report::{Explained, Pick, Point, Report};
pub use tuning::{Request, improve, tune};

#[cfg(test)]
mod tests;
