//! A run's totals in words.

use crate::money::Tariff;
use crate::sim::Summary;
use crate::words;

impl Summary {
    pub fn overload_text(&self) -> String {
        let Some(minutes) = self.overloaded_minutes else { return "unknown".to_owned() };
        let bound = if self.pinned_minutes > 0 { "at least " } else { "" };
        format!("{bound}{} min", words::number(minutes as f64))
    }

    pub fn monthly_text(&self, tariff: Tariff) -> String {
        let amount = tariff.words(self.monthly_unit_hours);
        if self.has_whole_week { amount } else { format!("roughly {amount}") }
    }

    pub fn wait_text(&self) -> Option<String> {
        self.longest_wait_minutes.map(words::wait)
    }

    /// "$33.60, 336 unit-hours, 4 actions, overloaded: 0 min".
    pub fn line(&self, tariff: Tariff) -> String {
        let cost = self.cost.map_or(String::new(), |cost| format!("{}, ", tariff.currency.amount(cost)));
        let wait = self.wait_text().map_or(String::new(), |wait| format!(", longest wait: {wait}"));
        let (hours, actions) = (words::number(self.unit_hours), words::count(self.activities, "action"));
        format!("{cost}{hours} unit-hours, {actions}, overloaded: {}{wait}", self.overload_text())
    }
}
