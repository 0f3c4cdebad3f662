//! What a search asks of each run, and how two candidates rank.

use super::bench::{Bench, Case, Role, Service};
use crate::design::{Design, Expectation, Promise};

/// The most that is paid for bearing one margin, as a share of the cost, and the overload that earns half of it.
const MARGIN_WORTH: f64 = 0.15;
const MARGIN_MINUTES: f64 = 4.0;
/// The same for each minute of overload in a burst, so that of two policies that cost alike the quicker one wins.
pub const BURST_WORTH: f64 = 0.0004;

#[derive(Clone, Default)]
pub struct Aim {
    /// For each case, what must not be exceeded whatever else is gained. A case with neither is not run.
    pub caps: Vec<Option<Service>>,
    /// For each case, what is to be reached, or come as near to as can be.
    pub goals: Vec<Option<Service>>,
    /// The case of a sudden burst, if its overload is to weigh a little.
    pub burst: Option<usize>,
    /// With one, the least overload within it is sought. Without, the lowest cost.
    pub budget: Option<Budget>,
    pub may_lower: bool,
    /// Further promises, which must go on passing.
    pub keeps: Vec<Expectation>,
    /// The share of the cost that a change must earn, if it earns no safety.
    pub worthwhile: f64,
}

/// In unit-hours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    /// Of the minutes that count.
    pub run: f64,
    pub month: f64,
}

/// Lower is better, and the gravest comes first. Each further case can only raise it.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Rank {
    /// Whether it brings an error or a warning, or breaks a promise.
    pub is_faulty: bool,
    pub over_caps: f64,
    pub over_goals: f64,
    pub merit: f64,
}

impl Rank {
    pub fn shortfall(self) -> f64 {
        self.over_caps + self.over_goals
    }

    pub fn holds(self) -> bool {
        !self.is_faulty && self.shortfall() == 0.0
    }
}

impl Service {
    pub const ANY: Self = Self { overload: usize::MAX, wait: f64::INFINITY };

    /// In minutes, of overload and of waiting.
    pub fn excess_over(self, limit: Option<Self>) -> f64 {
        limit.map_or(0.0, |limit| {
            self.overload.saturating_sub(limit.overload) as f64 + (self.wait - limit.wait).max(0.0)
        })
    }

    pub fn stricter(self, other: Self) -> Self {
        Self { overload: self.overload.min(other.overload), wait: self.wait.min(other.wait) }
    }

    /// What `goal` allows where it speaks, if that is more.
    pub fn relaxed_by(self, goal: Option<Self>) -> Self {
        let Some(goal) = goal else { return self };
        Self {
            overload: if goal.overload == usize::MAX {
                self.overload
            } else {
                self.overload.max(goal.overload)
            },
            wait: if goal.wait.is_finite() { self.wait.max(goal.wait) } else { self.wait },
        }
    }
}

/// What the margin adds to a candidate's cost, as a share of it.
pub fn margin_penalty(excess: f64) -> f64 {
    MARGIN_WORTH * excess / (excess + MARGIN_MINUTES)
}

/// For each case, what the design's expectations ask of it. `on_load` takes the place of the one on the load's overload.
pub fn goals(design: &Design, bench: &Bench, on_load: Option<usize>) -> Vec<Option<Service>> {
    let strictest_wait = design.tolerance().wait;
    let limit = |expectation: &Expectation| match expectation.promise {
        Promise::Overload { most_minutes } => {
            Some(Service { overload: most_minutes.max(0) as usize, ..Service::ANY })
        }
        // A longer wait counts as overload, whose minutes show the way better than the one longest wait does.
        Promise::Wait { most_minutes } if Some(most_minutes) == strictest_wait => {
            Some(Service { overload: 0, wait: most_minutes })
        }
        Promise::Wait { most_minutes } => Some(Service { wait: most_minutes, ..Service::ANY }),
        _ => None,
    };
    let goal = |case: &Case| {
        let scenario = if let Role::Scenario(id) = case.role { Some(id) } else { None };
        let own = design.expectations.iter().filter(|expectation| expectation.scenario == scenario);
        let mut goal = own.filter_map(limit).reduce(Service::stricter);
        if let Some(overload) = on_load.filter(|_| scenario.is_none()) {
            goal = Some(Service { overload, ..goal.unwrap_or(Service::ANY) });
        }
        // Fewer days may use only their share of the minutes that are allowed.
        let is_shared_out = |goal: &&mut Service| goal.overload != usize::MAX && !case.is_dated();
        goal.iter_mut()
            .filter(is_shared_out)
            .for_each(|goal| goal.overload = (goal.overload as f64 * bench.share) as usize);
        goal
    };
    bench.cases.iter().map(goal).collect()
}
