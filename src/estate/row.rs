//! What a survey says of one setting.

use std::cmp::Reverse;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Unread;
use crate::assess::Verdict;
use crate::edit::outline::Change;
use crate::finding::Severity;
use crate::money::{Currency, Tariff};
use crate::sim::{Assumption, Summary};
use crate::words;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub name: String,
    /// The id of what it scales.
    pub target: String,
    pub sku: Option<String>,
    /// Its kind, its size and where it is, as in "App Service plan P2v3 Linux · shop-prod".
    pub about: String,
    pub verdict: Verdict,
    /// The gravest first.
    pub concerns: Vec<Concern>,
    /// `None` without the data to play it on.
    pub figures: Option<Figures>,
    pub findings: Vec<Noted>,
    /// Each code with its message.
    pub caveats: Vec<(String, String)>,
    /// From the code to production.
    pub drift: Vec<Change>,
    /// What deploys it, if it is in the code.
    pub environment: Option<String>,
    pub improvement: Option<Improvement>,
    /// Whether a search for a better policy is still to be made.
    pub awaits_search: bool,
    pub unread: Vec<Unread>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    /// Of its policy, played on its own metrics. `None` if that run is unlike production's.
    pub summary: Option<Summary>,
    pub price: Option<f64>,
    /// From production's own sizes.
    pub hours_at_maximum: Option<f64>,
    /// `None` where neither production nor the model acted.
    pub agreement: Option<f64>,
    /// The assumptions that were fitted to its history, each with its value.
    pub fitted: Vec<(Assumption, String)>,
    /// Production's highest size in each of some equal stretches. It is 0 where that is unknown.
    pub outline: Vec<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Noted {
    pub code: String,
    pub severity: Severity,
    pub message: String,
}

/// A change that was played on the setting's own metrics, and that serves no worse in any scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Improvement {
    pub changes: Vec<Change>,
    pub summary: Summary,
    /// Whether the model has been seen to act as production does.
    pub is_confirmed: bool,
}

/// In the order in which they deserve attention.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Concern {
    Waited {
        minutes: f64,
    },
    Overloaded {
        minutes: usize,
    },
    /// With the headline of the finding.
    Error(String),
    AtMaximum {
        sizes: Vec<i64>,
        hours: f64,
    },
    NeverScalesIn {
        size: i64,
        days: usize,
    },
    SwitchedOff,
    /// With the first of so many fields.
    Drifted {
        first: Change,
        count: usize,
    },
    Dear,
    Warning(String),
    /// With the reason.
    Unjudged(String),
}

impl Concern {
    pub(super) fn rank(&self) -> u8 {
        match self {
            Self::Waited { .. } | Self::Overloaded { .. } => 0,
            Self::Error(_) => 1,
            Self::AtMaximum { .. } => 2,
            Self::NeverScalesIn { .. } => 3,
            Self::SwitchedOff => 4,
            Self::Drifted { .. } => 5,
            Self::Dear => 6,
            Self::Unjudged(_) => 7,
            Self::Warning(_) => 8,
        }
    }
}

impl fmt::Display for Concern {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Waited { minutes } => write!(out, "Messages waited up to {}.", words::wait(*minutes)),
            Self::Overloaded { minutes } => {
                write!(out, "Overloaded for {}.", words::minutes(*minutes as i64))
            }
            Self::AtMaximum { sizes, hours } => {
                let size = words::either(sizes.iter().map(i64::to_string));
                write!(out, "At its maximum of {size} for {}.", words::count(hours.round() as i64, "hour"))
            }
            Self::NeverScalesIn { size, days } => write!(
                out,
                "It has not scaled in for {}, and stays at {size} through quiet hours.",
                words::count(*days, "day")
            ),
            Self::SwitchedOff => out.write_str("Autoscale is switched off."),
            Self::Drifted { first, count } => {
                let more = if *count > 1 { format!(", and {} more", count - 1) } else { String::new() };
                write!(
                    out,
                    "Differs from the code. {} is {} in production and {} in the code{more}.",
                    first.what, first.after, first.before
                )
            }
            Self::Dear => out.write_str("A cheaper policy serves as well."),
            Self::Error(words) | Self::Warning(words) | Self::Unjudged(words) => out.write_str(words),
        }
    }
}

impl Row {
    /// For a setting whose job has failed.
    pub fn unjudged(name: String, cause: String) -> Self {
        Self { name, concerns: vec![Concern::Unjudged(cause)], ..Self::default() }
    }

    pub fn summary(&self) -> Option<&Summary> {
        self.figures.as_ref()?.summary.as_ref()
    }

    /// Lower comes first.
    pub fn attention(&self) -> (u8, Reverse<i64>) {
        let rank = self.concerns.first().map_or(u8::MAX, Concern::rank);
        let weight = match self.summary() {
            Some(summary) if self.ran_short() => summary.overloaded_minutes.unwrap_or(0) as f64,
            Some(summary) => self.saving().or(summary.monthly_cost).unwrap_or(0.0),
            None => 0.0,
        };
        (rank, Reverse(weight as i64))
    }

    pub fn ran_short(&self) -> bool {
        matches!(self.concerns.first(), Some(Concern::Waited { .. } | Concern::Overloaded { .. }))
    }

    pub fn is_judged(&self) -> bool {
        !self.concerns.iter().any(|concern| matches!(concern, Concern::Unjudged(_)))
    }

    pub fn needs_attention(&self) -> bool {
        self.concerns.iter().any(|concern| !matches!(concern, Concern::Unjudged(_)))
    }

    /// What matters most.
    pub fn gist(&self) -> String {
        match self.concerns.first() {
            Some(concern) => concern.to_string(),
            None if self.awaits_search || self.improvement.is_some() => "Never overloaded.".to_owned(),
            None => "Never overloaded, and no cheaper policy that is as safe was found.".to_owned(),
        }
    }

    fn tariff(&self) -> Tariff {
        Tariff {
            price: self.figures.as_ref().and_then(|figures| figures.price),
            currency: Currency::Usd,
            unit: "unit",
        }
    }

    /// In money a month, if its improvement saves any and its price is known.
    pub fn saving(&self) -> Option<f64> {
        self.tariff().cost(self.saved_unit_hours()?).filter(|amount| *amount > 0.0)
    }

    /// Negative for an improvement that costs more.
    pub fn saved_unit_hours(&self) -> Option<f64> {
        Some(self.summary()?.monthly_unit_hours - self.improvement.as_ref()?.summary.monthly_unit_hours)
    }

    /// Its month, its hours at the maximum, its overload and its agreement. Each is empty where there is no figure.
    pub fn figures_in_words(&self) -> [String; 4] {
        let Some(Figures { summary, hours_at_maximum, agreement, .. }) = &self.figures else {
            return Default::default();
        };
        let overload = match summary.as_ref().and_then(|summary| summary.overloaded_minutes) {
            Some(0) => "0".to_owned(),
            Some(minutes) => words::minutes(minutes as i64),
            None => "unknown".to_owned(),
        };
        let hours =
            hours_at_maximum.map_or(String::new(), |hours| format!("{} h", words::number(hours.round())));
        let agreement = agreement.map_or("no actions".to_owned(), words::share);
        [
            summary.as_ref().map_or("unknown".to_owned(), |summary| summary.monthly_text(self.tariff())),
            hours,
            overload,
            agreement,
        ]
    }

    /// "Prevents 9 h of overload, costs $260 a month". It is empty without an improvement.
    pub fn improvement_in_words(&self) -> String {
        let (Some(now), Some(improvement), Some(saved)) =
            (self.summary(), &self.improvement, self.saved_unit_hours())
        else {
            return String::new();
        };
        let then = &improvement.summary;
        let prevented =
            now.overloaded_minutes.unwrap_or(0).saturating_sub(then.overloaded_minutes.unwrap_or(0));
        let service = match then.longest_wait_minutes {
            Some(wait) if Some(wait) < now.longest_wait_minutes => {
                format!("longest wait {}, ", words::wait(wait))
            }
            _ if prevented > 0 => {
                let at_most = if now.pinned_minutes > 0 { "up to " } else { "" };
                format!("prevents {at_most}{} of overload, ", words::minutes(prevented as i64))
            }
            _ => String::new(),
        };
        let verb = if saved > 0.0 { "saves" } else { "costs" };
        words::capitalised(&format!("{service}{verb} {} a month", self.tariff().words(saved.abs())))
    }
}
