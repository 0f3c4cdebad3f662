//! How long a design takes to run, told without running it.

use super::{Design, Promise};
use crate::time::HOUR;

/// Seconds in the worker for one minute of one series, for one minute of one rule or condition that is in force,
/// and for one run of a scheduled task. They are orders of magnitude, and only choose where a run is made.
const SERIES_SECONDS: f64 = 15e-9;
const WATCHER_SECONDS: f64 = 15e-9;
const FIRING_SECONDS: f64 = 400e-9;

impl Design {
    /// Roughly, and rather too long than too short.
    pub fn seconds_to_run(&self) -> f64 {
        let demands = self.policy.demands();
        let each_minute = self.load.series.len() as f64 * SERIES_SECONDS
            + demands.watchers as f64 * WATCHER_SECONDS
            + demands.hourly_tasks as f64 * FIRING_SECONDS / HOUR as f64;
        self.load.span().minutes().min(crate::limits::RUN_DAYS * crate::time::DAY) as f64 * each_minute
    }

    /// The same design without what bears on neither its runs, nor its verdicts, nor a search.
    pub fn as_judged(&self) -> Self {
        Self {
            name: String::new(),
            dismissed: Vec::new(),
            compared_size: None,
            history: None,
            alternatives: Vec::new(),
            ..self.clone()
        }
    }

    /// The same, with its alternatives.
    pub fn with_alternatives_judged(&self) -> Self {
        Self { alternatives: self.alternatives.clone(), ..self.as_judged() }
    }

    /// The same, without its price unless an expectation depends on that. Tuning counts in unit-hours.
    pub fn as_tuned(&self) -> Self {
        let mut design = self.as_judged();
        if !self
            .expectations
            .iter()
            .any(|own| matches!(own.promise, Promise::Cost { .. } | Promise::MonthlyCost { .. }))
        {
            (design.assumptions.price, design.assumptions.currency) = Default::default();
        }
        design
    }

    /// The same design with only what bears on its run, so that two compare equal when their runs are.
    pub fn as_simulated(&self) -> Self {
        Self {
            name: String::new(),
            policy: self.policy.clone(),
            sku: self.sku.clone(),
            load: self.load.clone(),
            assumptions: self.assumptions,
            expectations: Vec::from_iter(
                self.tolerance().wait.map(|most_minutes| Promise::Wait { most_minutes }.into()),
            ),
            dismissed: Vec::new(),
            locks: Vec::new(),
            scenarios: Vec::new(),
            compared_size: None,
            history: None,
            alternatives: Vec::new(),
            is_brief: false,
        }
    }
}
