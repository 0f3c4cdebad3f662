//! What tuning found, on the whole load. Amounts stay in unit-hours, so that a change of price keeps the report true.

use serde::{Deserialize, Serialize};

use crate::assess::Judgement;
use crate::choice::{Choice, choice};
use crate::design::Edit;
use crate::money::Tariff;
use crate::sim::Summary;
use crate::words;

choice! {
    Pick { Safer = "safer" => "Safer", Balanced = "balanced" => "Balanced", Cheapest = "cheapest" => "Cheapest" }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// How many candidates were tried.
    pub tried: usize,
    pub current: Point,
    /// In the order of [`Pick`].
    pub picks: Vec<Point>,
    /// From the cheapest to the least overloaded, on the load itself.
    pub front: Vec<Point>,
    /// Changes of structure that no pick makes, each on its own.
    pub proposals: Vec<Point>,
}

/// A policy, with how it fares on the whole load.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// From the current policy to this one.
    pub edits: Vec<Edit>,
    pub changes: Vec<Explained>,
    pub whole: Summary,
    pub unseen: Summary,
    /// In the order of the design's scenarios.
    pub scenarios: Vec<Summary>,
    pub verdicts: Vec<Judgement>,
    /// What speaks for it, in a line.
    pub merit: String,
    /// Where it does worse than the current policy, the gravest first.
    pub risks: Vec<Risk>,
    /// Why it misses its goal, if it does.
    pub obstacle: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explained {
    pub what: String,
    pub before: String,
    pub after: String,
    pub effect: Effect,
}

/// Of one change, against the same policy without it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    /// `monthly` is in unit-hours, and negative for a saving. Each of the others has its minutes and its place.
    Measured {
        monthly: f64,
        avoids: Option<(usize, String)>,
        adds: Option<(usize, String)>,
    },
    /// The others would bring the warning with this code.
    Prevents(String),
    IsNeeded,
    Follows,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Risk {
    Breaks(Judgement),
    /// In minutes. `others` are the further places where it is worse.
    Overload {
        place: String,
        then: usize,
        now: usize,
        others: Vec<String>,
    },
    Wait {
        place: String,
        then: f64,
        now: f64,
    },
    /// In unit-hours a month.
    Dearer {
        place: String,
        then: f64,
        now: f64,
    },
}

impl Report {
    pub fn pick(&self, pick: Pick) -> &Point {
        &self.picks[pick as usize]
    }

    /// Picks that are one policy come once, under Balanced if that is among them, with all their names.
    pub fn distinct_picks(&self) -> Vec<(Pick, String)> {
        let equals = |pick: Pick| {
            Pick::ALL.iter().copied().filter(move |other| self.pick(*other).edits == self.pick(pick).edits)
        };
        let leader = |pick: Pick| equals(pick).min_by_key(|other| *other != Pick::Balanced);
        let leaders = Pick::ALL.iter().copied().filter(|pick| leader(*pick) == Some(*pick));
        leaders.map(|pick| (pick, words::all(equals(pick).map(Choice::words)))).collect()
    }
}

impl Effect {
    /// Without a full stop.
    pub fn words(&self, tariff: Tariff) -> String {
        let (monthly, avoids, adds) = match self {
            Self::Measured { monthly, avoids, adds } => (*monthly, avoids, adds),
            Self::Prevents(code) => {
                return format!(
                    "Without it the other changes would bring the warning {}",
                    words::quoted(code)
                );
            }
            Self::IsNeeded => return "The other changes need it".to_owned(),
            Self::Follows => return "Follows from the change above".to_owned(),
        };
        let money = match monthly {
            ..-0.005 => Some(format!("saves {} a month", tariff.words(-monthly))),
            0.005.. => Some(format!("costs {} a month", tariff.words(monthly))),
            _ => None,
        };
        let overload = |verb: &str, (minutes, place): &(usize, String)| {
            format!("{verb} {} of overload {place}", words::minutes(*minutes as i64))
        };
        let parts: Vec<String> = money
            .into_iter()
            .chain(avoids.iter().map(|own| overload("avoids", own)))
            .chain(adds.iter().map(|own| overload("adds", own)))
            .collect();
        if parts.is_empty() {
            "Helps only together with the other changes".to_owned()
        } else {
            words::capitalised(&words::all(parts))
        }
    }
}

impl Risk {
    pub fn words(&self, tariff: Tariff) -> String {
        match self {
            Self::Breaks(judgement) => {
                format!("Breaks an expectation. {}: {}.", judgement.promise, judgement.found)
            }
            Self::Overload { place, then, now, others } => {
                let others = if others.is_empty() {
                    String::new()
                } else {
                    format!(" It is also worse {}.", words::all(others))
                };
                let [then, now] = [then, now].map(|minutes| words::minutes(*minutes as i64));
                format!("Overloaded for {then} {place}, against {now} now.{others}")
            }
            Self::Wait { place, then, now } => {
                format!("Messages wait {} {place}, against {} now.", words::wait(*then), words::wait(*now))
            }
            Self::Dearer { place, then, now } => {
                format!("Costs {} a month {place}, against {} now.", tariff.words(*then), tariff.words(*now))
            }
        }
    }
}
