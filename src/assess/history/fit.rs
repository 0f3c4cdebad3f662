//! Searches the assumptions under which the model agrees best with production.

use serde::{Deserialize, Serialize};

use super::agreement::{Comparison, Miss, Score};
use crate::choice::Choice;
use crate::design::Design;
use crate::sim::shadow::Origin;
use crate::sim::{Assumption, Assumptions};
use crate::words;

/// With fewer, some assumptions would fit by chance.
const LEAST_ACTIONS: usize = 10;
const MOST_LAG: i64 = 30;
const MOST_DELAY: i64 = 15;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// Production's resizes during the recording.
    pub actual: usize,
    /// Under the design's assumptions, and under the fitted ones.
    pub matched_before: usize,
    pub matched: usize,
    /// Actions that only the model would take, likewise.
    pub only_model_before: usize,
    pub only_model: usize,
    /// Whether there are enough actions for a fit. If not, `fitted` is the design's own.
    pub is_evidence: bool,
    pub fitted: Assumptions,
    pub misses_before: Vec<Miss>,
    pub misses: Vec<Miss>,
    /// What the data cannot show.
    pub remarks: Vec<String>,
}

/// How the model agrees under a design's own assumptions.
#[derive(Clone, Copy)]
pub struct Agreement {
    matched: usize,
    /// Production's actions, and those that only the model would take.
    all: usize,
}

impl Agreement {
    /// `None` where neither side acted.
    pub fn share(self) -> Option<f64> {
        (self.all > 0).then(|| share(self.matched, self.all))
    }

    pub fn has_enough_actions(self) -> bool {
        self.all >= LEAST_ACTIONS
    }

    /// Whether enough actions match for that not to be chance.
    pub fn is_evidence(self) -> bool {
        self.matched >= LEAST_ACTIONS
    }
}

/// It takes one run, where a fit takes hundreds.
pub fn agreement(design: &Design) -> Result<Agreement, String> {
    let comparison = Comparison::new(design)?;
    let (actual, score) = (comparison.actual(), comparison.score(&design.assumptions)?);
    Ok(Agreement { matched: actual - score.missed, all: actual + score.not_taken })
}

pub fn calibrate(design: &Design) -> Result<Calibration, String> {
    let (comparison, own) = (Comparison::new(design)?, design.assumptions);
    let actual = comparison.actual();
    let mut search =
        Fitting { comparison: &comparison, own, best: (comparison.score(&own)?, own), tried: Vec::new() };
    let matched_before = actual - search.best.0.missed;
    let only_model_before = search.best.0.not_taken;
    let mut remarks = Vec::new();
    if actual >= LEAST_ACTIONS {
        remarks = search.run(design.policy().assumptions())?;
    }
    let is_evidence =
        actual - search.best.0.missed >= LEAST_ACTIONS.max((actual + search.best.0.not_taken).div_ceil(2));
    if !is_evidence {
        search.best = (comparison.score(&own)?, own);
        remarks = vec![if actual < LEAST_ACTIONS {
            format!(
                "With {} there is too little to fit anything, and agreement may be chance. It takes {LEAST_ACTIONS}.",
                words::count(actual, "action")
            )
        } else {
            format!(
                "No assumptions make half of the actions agree, and at least {LEAST_ACTIONS}, so none are fitted. The policy, the metrics' clock or their statistic may not be production's."
            )
        }];
    }
    let (score, fitted) = search.best;
    let misses_before = comparison.misses(&own)?;
    let misses = if fitted == own { misses_before.clone() } else { comparison.misses(&fitted)? };
    Ok(Calibration {
        actual,
        matched_before,
        matched: actual - score.missed,
        only_model_before,
        only_model: score.not_taken,
        is_evidence,
        fitted,
        misses_before,
        misses,
        remarks,
    })
}

struct Fitting<'a> {
    comparison: &'a Comparison,
    own: Assumptions,
    best: (Score, Assumptions),
    tried: Vec<(Score, Assumptions)>,
}

impl Fitting<'_> {
    /// On a tie, the one nearer to the design's own wins.
    fn try_out(&mut self, assumptions: Assumptions) -> Result<(), String> {
        if self.tried.iter().any(|(_, other)| *other == assumptions) {
            return Ok(());
        }
        let tried = (self.comparison.score(&assumptions)?, assumptions);
        let distance = |other: &Assumptions| {
            let changed =
                Assumption::ALL.iter().filter(|which| other.get(**which) != self.own.get(**which)).count();
            (
                other.resize_delay.abs_diff(self.own.resize_delay),
                other.metric_lag.abs_diff(self.own.metric_lag),
                changed,
            )
        };
        if (tried.0, distance(&tried.1)) < (self.best.0, distance(&self.best.1)) {
            self.best = tried;
        }
        self.tried.push(tried);
        Ok(())
    }

    /// The middle one of the resizes that have both ends.
    fn measured_delay(&self) -> Option<i64> {
        let actions = self.comparison.history.actions.iter().filter(|action| action.origin == Origin::Scaler);
        let mut lengths: Vec<i64> = actions.filter_map(|action| action.took).collect();
        lengths.sort_unstable();
        lengths.get(lengths.len() / 2).copied().filter(|_| lengths.len() >= 3)
    }

    /// Returns what the data cannot show.
    fn run(&mut self, all: &[Assumption]) -> Result<Vec<String>, String> {
        let measured = self.measured_delay();
        if let Some(resize_delay) = measured {
            let start = Assumptions { resize_delay, ..self.own };
            self.best = (self.comparison.score(&start)?, start);
        }
        let delays = measured.map_or(0..=MOST_DELAY, |delay| delay..=delay);
        // The readings and the times bear on each other, so the search goes round until nothing changes.
        for round in 0..4 {
            let before = self.best.1;
            // The whole grid once. After that the best lies near.
            let reach = if round == 0 { MOST_LAG } else { 3 };
            for resize_delay in
                delays.clone().filter(|delay| round == 0 || (delay - before.resize_delay).abs() <= reach)
            {
                for metric_lag in
                    (0..=MOST_LAG).filter(|lag| round == 0 || (lag - before.metric_lag).abs() <= reach)
                {
                    self.try_out(Assumptions { metric_lag, resize_delay, ..before })?;
                }
            }
            for (which, (value, _)) in
                all.iter().flat_map(|which| which.readings().into_iter().map(|reading| (*which, reading)))
            {
                let mut other = self.best.1;
                other.set(which, value)?;
                self.try_out(other)?;
            }
            if self.best.1 == before {
                break;
            }
        }
        // Times are cut to the minute, which by itself can favour a neighbouring lag by half a minute an action.
        let unchanged = Assumptions { metric_lag: self.own.metric_lag, ..self.best.1 };
        let score = self.comparison.score(&unchanged)?;
        if score.missed == self.best.0.missed
            && score.error_minutes.saturating_sub(self.best.0.error_minutes) * 2
                < self.comparison.actual() as u64
        {
            self.best = (score, unchanged);
        }
        Ok(self.doubts(all, measured.is_some()))
    }

    fn doubts(&self, all: &[Assumption], is_delay_measured: bool) -> Vec<String> {
        let (score, best) = self.best;
        let ties: Vec<&Assumptions> =
            self.tried.iter().filter(|(other, _)| *other == score).map(|(_, tie)| tie).collect();
        let mut open: Vec<Assumption> = all
            .iter()
            .copied()
            .filter(|which| ties.iter().any(|tie| tie.get(*which) != best.get(*which)))
            .collect();
        let mut doubts = Vec::new();
        if is_delay_measured {
            doubts.push("The resize delay is measured: the history has both ends of its actions.".to_owned());
        } else if !self.comparison.history.has_decisions {
            open.retain(|which| ![Assumption::MetricLag, Assumption::ResizeDelay].contains(which));
            // A row stands for its whole interval, in the metric and in the capacity alike.
            let (sum, slack) = (best.metric_lag + best.resize_delay, self.comparison.interval() - 1);
            let sum = match slack {
                ..=0 => words::minutes(sum),
                _ => format!(
                    "from {} to {}, as far as rows every {} can tell",
                    (sum - slack).max(0),
                    words::minutes(sum + slack),
                    words::minutes(slack + 1)
                ),
            };
            doubts.push(format!("With capacity alone, only the sum of the lag and the resize delay shows: {sum}. A log of the actions tells them apart."));
        }
        if best.metric_lag == MOST_LAG {
            doubts
                .push(format!("The search ends at a lag of {MOST_LAG} min, so the real one may be longer."));
        }
        if !open.is_empty() {
            doubts.push(format!(
                "Other values of {} fit as well, so the history cannot tell them apart.",
                words::all(open.iter().map(|which| which.wire()))
            ));
        }
        doubts
    }
}

impl Calibration {
    /// Matched actions, over production's and those that only the model would take. Under the fitted assumptions.
    pub fn agreement(&self) -> f64 {
        share(self.matched, self.actual + self.only_model)
    }

    /// The same under the design's own assumptions.
    pub fn agreement_before(&self) -> f64 {
        share(self.matched_before, self.actual + self.only_model_before)
    }

    /// "24%: 12 of production's 12 actions match, and the model would take 38 more".
    pub fn words(&self, is_fitted: bool) -> String {
        let (agreement, matched, only_model) = match is_fitted {
            true => (self.agreement(), self.matched, self.only_model),
            false => (self.agreement_before(), self.matched_before, self.only_model_before),
        };
        let more = if only_model > 0 {
            format!(", and the model would take {only_model} more")
        } else {
            String::new()
        };
        format!(
            "{}: {matched} of production's {} match{more}",
            words::share(agreement),
            words::count(self.actual, "action")
        )
    }

    /// Each assumption that the fit would change.
    pub fn changes(&self, own: &Assumptions) -> Vec<Assumption> {
        Assumption::ALL
            .iter()
            .copied()
            .filter(|which| is_fitted(*which) && own.get(*which) != self.fitted.get(*which))
            .collect()
    }

    /// Those that were searched.
    pub fn fitted_keys(design: &Design) -> impl Iterator<Item = Assumption> {
        design.policy().assumptions().iter().copied().filter(|which| is_fitted(*which))
    }

    /// It holds no name, id, time or size.
    pub fn anonymous_summary(&self, design: &Design) -> String {
        let fitted =
            Self::fitted_keys(design).map(|which| format!("{}={}", which.wire(), self.fitted.get(which)));
        let fitted = if self.is_evidence { fitted.collect::<Vec<_>>().join(", ") } else { "none".to_owned() };
        let kind = design.policy().kind_in_words();
        let counts =
            format!("Agreement before the fit is {}. After it, {}.", self.words(false), self.words(true));
        format!(
            "Scalewright {}: {kind}.\n{counts}\nFitted: {fitted}.\n{}",
            env!("CARGO_PKG_VERSION"),
            self.remarks.join("\n")
        )
    }
}

/// Where neither side acted, they agree.
fn share(matched: usize, all: usize) -> f64 {
    if all == 0 { 1.0 } else { crate::numbers::tidy(matched as f64 / all as f64) }
}

fn is_fitted(which: Assumption) -> bool {
    matches!(which, Assumption::MetricLag | Assumption::ResizeDelay) || !which.readings().is_empty()
}
