//! What the figures of a run rest on that was not measured or given.

use crate::design::{Design, Promise};
use crate::sim::Summary;
use crate::time::{DAY, Days};
use crate::words;
use crate::workload::{Curve, Nature, Provenance, Response, Watched};

/// The share of a run's minutes that must have data for it to pass an expectation.
const ENOUGH_DATA: f64 = 0.9;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Caveat {
    #[error("The traffic is a sample. Give your own traffic to see what it really costs and risks.")]
    SampleTraffic,
    #[error("What one {0} serves is a sample figure. Give your own to see what it really costs and risks.")]
    SampleServes(&'static str),
    #[error(
        "Only the shape of the traffic was chosen. Its low and its peak are sized to the policy, so give your own."
    )]
    AssumedLevel,
    #[error("What one instance serves is known for {known}, and is taken to be the same for {now}.")]
    OtherSize { known: String, now: String },
    #[error(
        "The plan's size is not known, so it is taken to allow {0} instances. Standard allows 10, Premium 20 or 30, and Isolated 100. Give the size."
    )]
    AssumedCeiling(i64),
    #[error(
        "No limit is set on the wait, so a minute counts as overloaded whenever more messages arrive than are worked off."
    )]
    NoWaitLimit,
    #[error(
        "How {0} follows the traffic is a sample. Give a recording of it, or what one fully busy unit shows."
    )]
    SampleMetric(String),
    #[error("{} is taken to follow the traffic, from 10% when idle to 55% when fully busy. Nobody has measured that.", words::capitalised(.0))]
    AssumedMemory(String),
    #[error("There is data for {} of {}. The other minutes count as neither served nor overloaded.", words::minutes(*.measured as i64), words::minutes(*.minutes as i64))]
    MissingMinutes { measured: usize, minutes: usize },
    #[error("There is no data for {0}, so its rules never act, and that holds back scale-in.")]
    UnfedMetric(String),
    #[error("The metrics are replayed as they were, whatever the size, so the run cannot show overload.")]
    PlainReplay,
    #[error("{} is replayed as it was, whatever the size, so its rules do not see their own effect.", words::capitalised(.0))]
    ReplayedMetric(String),
    #[error("The recording is pinned at 100% for {}, so the real need was higher than it shows.", words::minutes(*.0 as i64))]
    Pinned(usize),
    #[error("No price is known, so costs are in {0}-hours. Give a price, or for Azure the size.")]
    NoPrice(&'static str),
    #[error(
        "Predictive scaling is on, and its forecast is not published. The run shows the rules alone, so production may be larger and dearer."
    )]
    Predictive,
    #[error("The run lacks a whole weekday or a whole day of a weekend, so its month is rough.")]
    PartOfWeek,
    #[error("The run has no weekday, so its month is a month of weekends.")]
    OnlyWeekend,
}

impl Caveat {
    pub fn code(&self) -> &'static str {
        match self {
            Self::SampleTraffic | Self::SampleServes(_) | Self::SampleMetric(_) => "sample-load",
            Self::AssumedMemory(_) => "assumed-memory",
            Self::MissingMinutes { .. } | Self::UnfedMetric(_) => "missing-data",
            Self::PlainReplay | Self::ReplayedMetric(_) => "plain-replay",
            Self::Pinned(_) => "load-saturated",
            Self::NoPrice(_) => "no-price",
            Self::Predictive => "predictive",
            Self::PartOfWeek | Self::OnlyWeekend => "part-of-week",
            Self::AssumedLevel => "assumed-level",
            Self::OtherSize { .. } => "other-size",
            Self::AssumedCeiling(_) => "assumed-ceiling",
            Self::NoWaitLimit => "no-wait-limit",
        }
    }

    pub fn is_sample(&self) -> bool {
        matches!(self, Self::SampleTraffic | Self::SampleServes(_) | Self::SampleMetric(_))
    }

    /// Whether the run may look better than it is.
    pub fn hides_overload(&self) -> bool {
        match self {
            Self::MissingMinutes { measured, minutes } => (*measured as f64) < ENOUGH_DATA * *minutes as f64,
            Self::UnfedMetric(_) | Self::PlainReplay | Self::ReplayedMetric(_) => true,
            _ => false,
        }
    }

    /// Whether a verdict that passes should not be told without it.
    pub fn qualifies_a_pass(&self) -> bool {
        matches!(self, Self::AssumedLevel | Self::OtherSize { .. } | Self::Pinned(_))
    }

    /// Why a run with it cannot pass `promise`, in words that follow "but". `None` if it can.
    pub(super) fn voids(&self, promise: &Promise) -> Option<&'static str> {
        match self {
            _ if self.is_sample() => Some("that is on a sample"),
            Self::MissingMinutes { .. } | Self::UnfedMetric(_) if self.hides_overload() => {
                Some("too much data is missing")
            }
            Self::PlainReplay | Self::ReplayedMetric(_) => Some("that is on a plain replay"),
            Self::NoPrice(_) if matches!(promise, Promise::Cost { .. } | Promise::MonthlyCost { .. }) => {
                Some("no price is known")
            }
            Self::OnlyWeekend if matches!(promise, Promise::MonthlyCost { .. }) => {
                Some("the run has no weekday")
            }
            _ => None,
        }
    }
}

/// Those of the run that has this summary, the gravest first.
pub fn caveats(design: &Design, summary: &Summary) -> Vec<Caveat> {
    let (load, unit) = (&design.load, design.policy().unit());
    let mut all = samples(design);
    all.extend(load.has_assumed_level().then_some(Caveat::AssumedLevel));
    if summary.measured_minutes < summary.minutes {
        all.push(Caveat::MissingMinutes { measured: summary.measured_minutes, minutes: summary.minutes });
    }
    if summary.overloaded_minutes.is_none() {
        all.push(Caveat::PlainReplay);
    }
    for metric in scaled_on(design) {
        let Some(series) = load.series.iter().find(|series| series.key.same(&metric.key)) else { continue };
        let should_answer = metric.nature.is_shared() || metric.nature == Nature::Queue;
        let is_replayed =
            matches!((series.curve, series.response), (Curve::Recorded { .. }, Response::Fixed { .. }));
        if series.curve == Curve::Missing {
            all.push(Caveat::UnfedMetric(metric.label));
        } else if is_replayed && should_answer && summary.overloaded_minutes.is_some() {
            all.push(Caveat::ReplayedMetric(metric.label));
        }
    }
    if summary.pinned_minutes > 0 {
        all.push(Caveat::Pinned(summary.pinned_minutes));
    }
    let limits_depth = load
        .series
        .iter()
        .any(|series| matches!(series.response, Response::Backlog { tolerated: Some(_), .. }));
    if summary.longest_wait_minutes.is_some()
        && summary.overloaded_minutes > Some(0)
        && !limits_depth
        && design.tolerance().wait.is_none()
    {
        all.push(Caveat::NoWaitLimit);
    }
    if design
        .policy()
        .azure()
        .is_some_and(|setting| setting.target.may_refuse(design.sku(), setting.extent().1))
    {
        all.push(Caveat::AssumedCeiling(design.usage().most));
    }
    if design.policy().is_predictive() {
        all.push(Caveat::Predictive);
    }
    if design.tariff().price.is_none() {
        all.push(Caveat::NoPrice(unit));
    }
    if !summary.has_whole_week {
        let (run, clock) = (load.span(), load.clock());
        let is_weekend = |time| Days::WEEKEND.has(Days::day_at(clock.wall(time)));
        let has_no_weekday = run.minutes() <= 2 * DAY && is_weekend(run.start) && is_weekend(run.end - 1);
        all.push(if has_no_weekday { Caveat::OnlyWeekend } else { Caveat::PartOfWeek });
    }
    all
}

/// The metrics that a rule acts on.
fn scaled_on(design: &Design) -> Vec<Watched> {
    let guides = design.policy().guides(&design.assumptions);
    let mut watched = design.policy().watched();
    watched.retain(|metric| guides.iter().any(|guide| guide.key.same(&metric.key)));
    watched
}

/// What is made up in a design's load.
fn samples(design: &Design) -> Vec<Caveat> {
    let load = &design.load;
    if load.is_sample() {
        return vec![Caveat::SampleTraffic];
    }
    if load.traffic.as_ref().is_some_and(|traffic| traffic.source() == Provenance::Sample) {
        return vec![Caveat::SampleServes(design.policy().unit())];
    }
    let is_sample =
        |metric: &Watched| load.series.iter().any(|series| series.is_sample && series.key.same(&metric.key));
    let (made_up, known): (Vec<Watched>, Vec<Watched>) = scaled_on(design).into_iter().partition(is_sample);
    // Memory's sample stays below the usual thresholds, so beside a known metric it does not decide the size.
    let caveat = |metric: Watched| match metric.nature {
        Nature::Memory if !known.is_empty() => Caveat::AssumedMemory(metric.label),
        _ => Caveat::SampleMetric(metric.label),
    };
    made_up.into_iter().map(caveat).collect()
}

impl Design {
    pub fn rests_on_sample(&self) -> bool {
        samples(self).iter().any(Caveat::is_sample)
    }
}
