//! A run's totals in words.

use crate::choice::Choice;
use crate::design::{Design, Outcome};
use crate::sim::Summary;
use crate::time::{DAY, WEEK};
use crate::words;

impl Summary {
    pub fn overload_text(&self) -> String {
        let Some(minutes) = self.overloaded_minutes else { return "unknown".to_owned() };
        let bound = if self.pinned_minutes > 0 { "at least " } else { "" };
        format!("{bound}{} min", words::number(minutes as f64))
    }
}

impl Outcome {
    /// A short run that is not whole weeks has too few of some days, or too many.
    pub fn is_month_rough(&self) -> bool {
        let length = self.minutes() as i64;
        let has_odd_days = (DAY / 2..WEEK - DAY / 2).contains(&(length % WEEK));
        length < WEEK || (has_odd_days && length < 4 * WEEK)
    }

    pub fn monthly_text(&self) -> String {
        let amount = self.assumptions.currency.amount(self.summary.monthly_cost);
        if self.is_month_rough() { format!("roughly {amount}") } else { amount }
    }
}

impl Design {
    /// "7 days of “orders.csv”".
    pub fn load_in_words(&self) -> String {
        let load = &self.load;
        let what = match &load.recording {
            Some(recording) => words::quoted(&recording.name),
            None => format!(
                "the load {}, from {} to {} {}s",
                words::quoted(load.shape.words()),
                words::number(load.base),
                words::number(load.peak),
                self.policy().unit()
            ),
        };
        let growth = if load.growth == 0.0 {
            String::new()
        } else {
            format!(", growing {}% a year", words::number(load.growth))
        };
        let events = if load.events.is_empty() {
            String::new()
        } else {
            format!(", with {}", words::count(load.events.len(), "dated event"))
        };
        format!("{} of {what}{growth}{events}", words::minutes(load.span().minutes()))
    }
}
