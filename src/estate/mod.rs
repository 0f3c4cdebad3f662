//! Many settings as one table.
//!
//! `sorting` tells the vendors' replies from code, and `joining` makes a [`Lead`] of each setting: its policy, its
//! code, and where its metrics and its history lie. Only `evidence` then reads those, one setting at a time, so memory
//! follows the largest setting. `judging` makes a [`Row`] of them.

#[cfg(feature = "metric-files")]
pub mod collector;
mod doubt;
#[cfg(feature = "metric-files")]
mod evidence;
#[cfg(feature = "metric-files")]
mod joining;
#[cfg(feature = "metric-files")]
pub mod judging;
mod lead;
mod row;
#[cfg(feature = "metric-files")]
pub mod sample;
#[cfg(feature = "metric-files")]
mod shelf;
#[cfg(feature = "metric-files")]
mod sorting;

pub use lead::{Code, Entry, Input, Lead};
pub use row::{Concern, Figures, Improvement, Row};
use serde::{Deserialize, Serialize};

use crate::assess::Verdict;
use crate::choice::choice;
use crate::money::Currency;
use crate::words;

#[cfg(feature = "metric-files")]
pub use {
    shelf::{Shelf, Source, Stream},
    sorting::Sorted,
};

choice! { Cloud { Azure = "azure" => "Azure", Alibaba = "alibaba" => "Alibaba Cloud" } }

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Estate {
    pub rows: Vec<Row>,
    pub unread: Vec<Unread>,
}

/// A file that was not read, or something that could not be collected.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Unread {
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
}

impl Unread {
    pub fn new(file: &str, message: impl ToString) -> Self {
        Self { file: file.to_owned(), line: None, message: message.to_string() }
    }

    pub fn words(&self) -> String {
        match self.line {
            Some(line) => format!("{}:{line}: {}", self.file, self.message),
            None => format!("{}: {}", self.file, self.message),
        }
    }
}

impl Estate {
    /// With what most deserves attention first. `unread` is what no one row tells of.
    pub fn of(mut rows: Vec<Row>, unread: &[Unread]) -> Self {
        rows.sort_by_key(Row::attention);
        let of_rows = rows.iter().flat_map(|row| &row.unread);
        let unread: std::collections::BTreeSet<&Unread> = unread.iter().chain(of_rows).collect();
        Self { unread: unread.into_iter().cloned().collect(), rows }
    }

    pub fn verdict(&self) -> Verdict {
        if self.rows.iter().any(|row| row.verdict == Verdict::Fail) {
            Verdict::Fail
        } else if self.unread.is_empty()
            && self.count(|row| row.verdict != Verdict::Pass) == 0
            && !self.rows.is_empty()
        {
            Verdict::Pass
        } else {
            Verdict::Untested
        }
    }

    pub fn count(&self, counts: impl Fn(&Row) -> bool) -> usize {
        self.rows.iter().filter(|row| counts(row)).count()
    }

    /// The whole table in a sentence, without a full stop.
    pub fn headline(&self) -> String {
        let all = words::count(self.rows.len(), "setting");
        let judged = self.count(Row::is_judged);
        let service = match self.count(Row::ran_short) {
            _ if self.rows.is_empty() => return "No setting was found".to_owned(),
            0 if judged == 0 => format!("Of {all}, none could be judged on its metrics"),
            0 if judged == self.rows.len() => format!("Of {all}, none ran short of capacity"),
            0 => format!("{judged} of {all} could be judged, and none of those ran short of capacity"),
            short => format!("{short} of {all} ran short of capacity"),
        };
        match self.savings(true) {
            (0, _) => service,
            (count, amount) => {
                format!("{service}, and {count} could save {} a month", Currency::Usd.amount(amount))
            }
        }
    }

    /// What the headline rests on, and what it leaves out.
    pub fn footing(&self) -> String {
        let costs: Vec<f64> = self.rows.iter().filter_map(|row| row.summary()?.monthly_cost).collect();
        let mut sentences = Vec::new();
        if !costs.is_empty() {
            let total = Currency::Usd.amount(costs.iter().sum());
            sentences.push(format!(
                "At list prices, the {} with metrics and a price come to {total} a month.",
                words::count(costs.len(), "setting")
            ));
        }
        if let (1.., amount) = self.savings(false) {
            sentences.push(format!("Savings of {} a month are unconfirmed.", Currency::Usd.amount(amount)));
        }
        if let unjudged @ 1.. = self.count(|row| !row.is_judged())
            && unjudged < self.rows.len()
        {
            sentences.push(format!("{unjudged} could not be judged."));
        }
        sentences.join(" ")
    }

    /// How many rows have one, and what they come to.
    fn savings(&self, is_confirmed: bool) -> (usize, f64) {
        let alike = self
            .rows
            .iter()
            .filter(|row| row.improvement.as_ref().is_some_and(|own| own.is_confirmed == is_confirmed));
        let amounts: Vec<f64> = alike.filter_map(Row::saving).collect();
        (amounts.len(), amounts.iter().sum())
    }
}
