//! The screen of a new design: five questions, and beside them the policy that answers them.

mod answer;
mod questions;

pub use answer::answer;
pub use questions::questions;
