//! How a resource is sized and paid for.

use std::ops::Range;

use crate::money::{MONTH_HOURS, Tariff};
use crate::time::{DAY, HOUR, WEEK};
use crate::workload::Workload;

/// The sizes that a resource can have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sizes {
    Whole,
    /// 1, 2, 4, 8 and 16 times the first rung.
    Ladder {
        first: i64,
    },
}

impl Sizes {
    pub fn rungs(self) -> Option<[i64; 5]> {
        match self {
            Self::Whole => None,
            Self::Ladder { first } => Some([1, 2, 4, 8, 16].map(|factor| first * factor)),
        }
    }

    pub fn allows(self, size: i64) -> bool {
        self.rungs().is_none_or(|rungs| rungs.contains(&size))
    }

    /// The next size up, or `size` itself at the top.
    pub fn above(self, size: i64) -> i64 {
        self.rungs().map_or(size + 1, |rungs| rungs.into_iter().find(|rung| *rung > size).unwrap_or(size))
    }

    /// The next size down, or `size` itself at the bottom.
    pub fn below(self, size: i64) -> i64 {
        match self.rungs() {
            None => (size - 1).max(0),
            Some(rungs) => rungs.into_iter().rfind(|rung| *rung < size).unwrap_or(size),
        }
    }

    /// The smallest round size of at least `size`, or the top of the ladder.
    pub fn round(self, size: i64) -> i64 {
        let step = match size {
            ..=24 => 1,
            25..=50 => 2,
            51..=100 => 5,
            101..=200 => 10,
            _ => 25,
        };
        self.at_least((size + step - 1) / step * step)
    }

    /// The largest round size below `size`, or `size` itself at the bottom of the ladder.
    pub fn round_below(self, size: i64) -> i64 {
        match self {
            Self::Whole => (0..size).rfind(|smaller| self.round(*smaller) == *smaller).unwrap_or(0),
            Self::Ladder { .. } => self.below(size),
        }
    }

    /// The smallest size of at least `size`, or the top of the ladder.
    pub fn at_least(self, size: i64) -> i64 {
        self.rungs().map_or(size, |rungs| rungs.into_iter().find(|rung| *rung >= size).unwrap_or(rungs[4]))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Billing {
    PerMinute,
    /// Each clock hour at its highest size, in full.
    HourlyPeak,
}

impl Billing {
    /// `first_minute` is when `sizes` begins, on the UTC line.
    fn unit_hours(self, sizes: &[i32], first_minute: i64) -> f64 {
        match self {
            Self::PerMinute => sizes.iter().map(|size| i64::from(*size)).sum::<i64>() as f64 / HOUR as f64,
            Self::HourlyPeak => {
                let (part_hour, rest) =
                    sizes.split_at(sizes.len().min((-first_minute).rem_euclid(HOUR) as usize));
                let hours = [part_hour].into_iter().chain(rest.chunks(HOUR as usize));
                hours
                    .map(|hour| hour.iter().fold(0, |most, size| if *size > most { *size } else { most }))
                    .map(f64::from)
                    .sum()
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Usage {
    pub sizes: Sizes,
    /// The most units that the resource can have.
    pub most: i64,
    pub billing: Billing,
    pub tariff: Tariff,
}

impl Usage {
    /// `sizes` has one for each minute of the workload.
    pub fn unit_hours(self, sizes: &[i32], workload: &Workload, parts: &[Range<usize>]) -> f64 {
        let billed = |part: &Range<usize>| {
            self.billing.unit_hours(&sizes[part.clone()], workload.span.start + part.start as i64)
        };
        parts.iter().map(billed).sum()
    }

    /// Weekends make up two sevenths of a month, however many the run has. `unit_hours` are those of the whole run.
    pub fn month(self, sizes: &[i32], workload: &Workload, unit_hours: f64) -> f64 {
        let monthly =
            |unit_hours: f64, minutes: usize| unit_hours * MONTH_HOURS * HOUR as f64 / minutes as f64;
        if sizes.len().is_multiple_of(WEEK as usize) || !Self::has_every_kind_of_day(workload) {
            return monthly(unit_hours, sizes.len());
        }
        let weekend_minutes = workload.weekends.iter().map(Range::len).sum();
        let weekends = self.unit_hours(sizes, workload, &workload.weekends);
        (2.0 * monthly(weekends, weekend_minutes)
            + 5.0 * monthly(unit_hours - weekends, sizes.len() - weekend_minutes))
            / 7.0
    }

    /// Whether it has a day's worth of both weekdays and weekends.
    pub fn has_every_kind_of_day(workload: &Workload) -> bool {
        let weekend_minutes: usize = workload.weekends.iter().map(Range::len).sum();
        weekend_minutes.min(workload.minutes().saturating_sub(weekend_minutes)) >= DAY as usize
    }
}
