//! Keeps the working out of any language within the limits on steps, depth and size.

use std::cell::Cell;

use super::json::Node;
use crate::limits;
use crate::message::Trouble;

/// A step is one expression, or 64 bytes of a computed value.
const STEPS: usize = 2_000_000;
/// The largest template that Azure accepts after expansion.
const LARGEST_VALUE: usize = 4 * 1024 * 1024;
/// Of one resource or block.
pub const MOST_COPIES: i64 = 800;

#[derive(Default)]
pub struct Budget {
    steps: Cell<usize>,
    depth: Cell<usize>,
}

impl Budget {
    pub fn metered(&self, work: impl FnOnce() -> Node) -> Result<Node, Trouble> {
        self.steps.set(self.steps.get().saturating_add(1));
        if self.steps.get() > STEPS {
            return Err(Trouble::OverBudget);
        }
        if self.depth.get() > 2 * limits::NESTING {
            return Err(Trouble::TooDeep);
        }
        self.depth.set(self.depth.get() + 1);
        let value = work();
        self.depth.set(self.depth.get() - 1);
        if value.weight > LARGEST_VALUE || value.depth > limits::NESTING {
            return Err(Trouble::ValueTooLarge);
        }
        Ok(value)
    }

    pub fn renew(&self) {
        self.steps.set(0);
    }

    /// For a function that has gone through these values.
    pub fn spend_on<'a>(&self, values: impl IntoIterator<Item = &'a Node>) {
        let bytes = values.into_iter().fold(0, |sum: usize, value| sum.saturating_add(value.weight));
        self.steps.set(self.steps.get().saturating_add(bytes / 64));
    }
}
