//! What an edit does to the whole run, for better and for worse.

use serde::{Deserialize, Serialize};

use crate::design::Outcome;
use crate::money::Tariff;
use crate::words;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Impact {
    /// Negative for a saving.
    pub monthly_unit_hours: f64,
    /// Overloaded minutes that are so no longer, and those that become so.
    pub minutes_relieved: usize,
    pub minutes_added: usize,
    /// The longest wait before and after, for a queue.
    waits: Option<(f64, f64)>,
}

impl Impact {
    /// Both are runs on one workload.
    pub fn between(before: &Outcome, after: &Outcome) -> Self {
        let mut was_overloaded = vec![false; before.minutes().max(after.minutes())];
        before.overloads().into_iter().for_each(|span| was_overloaded[span].fill(true));
        let (still, added): (Vec<usize>, Vec<usize>) =
            after.overloads().into_iter().flatten().partition(|t| was_overloaded[*t]);
        Self {
            monthly_unit_hours: after.summary.monthly_unit_hours - before.summary.monthly_unit_hours,
            minutes_relieved: before.summary.overloaded_minutes.unwrap_or(0) - still.len(),
            minutes_added: added.len(),
            waits: before.summary.longest_wait_minutes.zip(after.summary.longest_wait_minutes),
        }
    }

    pub fn is_harmful(&self) -> bool {
        self.minutes_added > self.minutes_relieved
    }

    /// "ends 12 min of overload, and costs $42.00 more a month".
    pub fn words(&self, tariff: Tariff) -> String {
        let mut parts = Vec::new();
        if self.minutes_relieved > 0 {
            parts.push(format!("ends {} of overload", words::minutes(self.minutes_relieved as i64)));
        }
        if self.minutes_added > 0 {
            let elsewhere = if self.minutes_relieved > 0 { "elsewhere" } else { "of overload" };
            parts.push(format!("adds {} {elsewhere}", words::minutes(self.minutes_added as i64)));
        }
        if let Some((before, after)) =
            self.waits.filter(|(before, after)| words::wait(*before) != words::wait(*after))
        {
            parts.push(format!(
                "takes the longest wait from {} to {}",
                words::wait(before),
                words::wait(after)
            ));
        }
        match self.monthly_unit_hours {
            0.05.. => parts.push(format!("costs {} more a month", tariff.words(self.monthly_unit_hours))),
            ..-0.05 => parts.push(format!("saves {} a month", tariff.words(-self.monthly_unit_hours))),
            _ => {}
        }
        if parts.is_empty() { "changes neither cost nor overload".to_owned() } else { words::all(parts) }
    }
}
