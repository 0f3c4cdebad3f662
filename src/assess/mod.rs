//! The one assessment of a design, which every view, document and command shows.

mod caveats;
mod expectations;
mod further_runs;
pub mod history;
mod impact;
pub mod incidents;
mod inputs;
mod run_checks;
mod verdict;

use std::sync::LazyLock;

pub use caveats::{Caveat, caveats};
pub use expectations::{Judgement, judge};
pub use further_runs::ASSUMPTION_MATTERS;
pub use impact::Impact;
pub use inputs::{Input, Subject};
pub use run_checks::all as of_run;
pub use verdict::Verdict;

use self::incidents::Incident;
use crate::design::{Design, Dismissal, Edit, Outcome};
use crate::finding::{Code, Finding, Severity, codes, unresolved};
use crate::money::Tariff;
use crate::sim::Summary;
use crate::time::Minute;
use crate::{alibaba, azure};

#[derive(Clone)]
pub struct Assessment {
    pub verdict: Verdict,
    /// The totals of the run, or why there is none.
    pub summary: Result<Summary, String>,
    pub tariff: Tariff,
    /// What the figures rest on.
    pub inputs: Vec<Input>,
    pub caveats: Vec<Caveat>,
    /// One for each of the design's.
    pub expectations: Vec<Judgement>,
    /// Errors first.
    pub findings: Vec<Finding<Edit>>,
    pub dismissed: Vec<Finding<Edit>>,
    pub scenarios: Vec<Tried>,
    /// The worst first.
    pub incidents: Vec<Incident>,
}

/// How a policy fares in one scenario.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Tried {
    pub name: String,
    pub summary: Summary,
}

/// The part of an assessment that needs further runs. The page leaves it to the worker.
#[derive(Clone, Default)]
#[cfg_attr(any(feature = "web", feature = "worker"), derive(serde::Serialize, serde::Deserialize))]
pub struct Trials {
    pub scenarios: Vec<Tried>,
    /// For each expectation that names a scenario, its place among them all and how it fares.
    judgements: Vec<(usize, Judgement)>,
    pub incidents: Vec<Incident>,
    findings: Vec<Finding<Edit>>,
}

impl Trials {
    pub fn of(design: &Design, outcome: &Outcome) -> Result<Self, String> {
        Ok(Self::of_scenarios(design)?.completed(design, outcome))
    }

    /// With the incidents and findings of the design's own run.
    pub fn completed(self, design: &Design, outcome: &Outcome) -> Self {
        Self {
            incidents: incidents::incidents(design, outcome),
            findings: further_runs::all(design, outcome),
            ..self
        }
    }

    /// Without incidents and findings.
    pub fn of_scenarios(design: &Design) -> Result<Self, String> {
        Self::of_runs(design, design.scenarios().iter().map(|scenario| design.in_scenario(scenario).run()))
    }

    /// `runs` has one for each of the design's scenarios.
    pub fn of_runs(
        design: &Design,
        runs: impl Iterator<Item = Result<Outcome, String>>,
    ) -> Result<Self, String> {
        let mut trials = Self::default();
        for (scenario, run) in design.scenarios().into_iter().zip(runs) {
            let outcome = run?;
            let own = design
                .expectations
                .iter()
                .enumerate()
                .filter(|(_, expectation)| expectation.scenario == Some(scenario.id));
            trials
                .judgements
                .extend(own.map(|(index, expectation)| (index, judge(design, expectation, Ok(&outcome)))));
            trials.scenarios.push(Tried { name: scenario.title(), summary: outcome.summary });
        }
        Ok(trials)
    }
}

impl Assessment {
    /// `run` is the design's own.
    pub fn of(design: &Design, run: Result<&Outcome, &str>, now: Minute) -> Self {
        let trials = run.ok().and_then(|outcome| Trials::of(design, outcome).ok()).unwrap_or_default();
        Self::from_parts(design, run, findings(design, run.ok(), now), trials)
    }

    /// For when the findings of the policy and of its run, and the trials, have been made already.
    pub fn from_parts(
        design: &Design,
        run: Result<&Outcome, &str>,
        mut found: Vec<Finding<Edit>>,
        trials: Trials,
    ) -> Self {
        found.extend(trials.findings);
        let (dismissed, findings) = sorted_out(design, found);
        let judged = |(index, expectation): (usize, &crate::design::Expectation)| {
            let tried = trials.judgements.iter().find(|(own, _)| *own == index);
            match (expectation.scenario, tried) {
                (Some(_), Some((_, judgement))) => judgement.clone(),
                (Some(id), None) if design.scenario(id).is_none() => {
                    judge(design, expectation, Err("its scenario has been removed"))
                }
                (Some(_), None) if run.is_ok() => {
                    judge(design, expectation, Err("its scenario has not run yet"))
                }
                _ => judge(design, expectation, run.map_err(|_| "the policy cannot run")),
            }
        };
        let expectations: Vec<Judgement> = design.expectations.iter().enumerate().map(judged).collect();
        Self {
            verdict: Verdict::of(&expectations, &findings),
            summary: run.map(|outcome| outcome.summary.clone()).map_err(str::to_owned),
            tariff: design.tariff(),
            inputs: design.inputs(),
            caveats: run.map_or(Vec::new(), |outcome| caveats(design, &outcome.summary)),
            expectations,
            findings,
            dismissed,
            scenarios: trials.scenarios,
            incidents: trials.incidents,
        }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// Whether its figures come from made-up inputs, so that they show only how the rules behave.
    pub fn rests_on_sample(&self) -> bool {
        self.caveats.iter().any(Caveat::is_sample)
    }

    /// Whether an expectation fails or is untested.
    pub fn falls_short(&self) -> bool {
        self.expectations.iter().any(|judgement| !judgement.passed())
    }
}

/// Those of the policy, and those that its one run shows.
pub fn findings(design: &Design, outcome: Option<&Outcome>, now: Minute) -> Vec<Finding<Edit>> {
    let mut findings = design.policy().check(&design.context(now));
    findings.extend(outcome.into_iter().flat_map(|outcome| of_run(design, outcome)));
    findings
}

/// All that can be an error or a warning, dismissed or not.
pub fn warnings(design: &Design, outcome: Option<&Outcome>, now: Minute) -> Vec<Finding<Edit>> {
    let stale =
        outcome.map(|outcome| further_runs::stale_windows(design, &outcome.workload, &outcome.summary));
    [findings(design, outcome, now), stale.unwrap_or_default()].concat()
}

/// All findings that the user has not dismissed, errors first. `more` are those that only its neighbours can show.
pub fn open_findings(
    design: &Design,
    outcome: Option<&Outcome>,
    more: Vec<Finding<Edit>>,
    now: Minute,
) -> Vec<Finding<Edit>> {
    let further = outcome.map_or(Vec::new(), |outcome| further_runs::all(design, outcome));
    sorted_out(design, [findings(design, outcome, now), further, more].concat()).1
}

/// The dismissed ones and the others, each with errors first.
fn sorted_out(design: &Design, mut findings: Vec<Finding<Edit>>) -> (Vec<Finding<Edit>>, Vec<Finding<Edit>>) {
    findings.sort_by_key(|finding| finding.severity as u8);
    findings
        .into_iter()
        .partition(|finding| design.dismissed.iter().any(|dismissal| finding.is_dismissed_by(dismissal)))
}

impl Finding<Edit> {
    pub fn dismissal(&self) -> Dismissal {
        Dismissal { code: self.code.to_owned(), place: self.place.clone(), is_comment: false }
    }

    fn is_dismissed_by(&self, dismissal: &Dismissal) -> bool {
        let is_covered = if dismissal.is_comment {
            self.place.outwards().contains(&dismissal.place)
        } else {
            self.severity != Severity::Error && self.place == dismissal.place
        };
        dismissal.code == self.code && is_covered
    }
}

/// Every kind of finding, under the heading that the manual gives it.
pub fn catalogue() -> Vec<(&'static str, Vec<&'static Code>)> {
    let is_own = |code: &&Code| codes::ALL.iter().all(|shared| shared.name != code.name);
    vec![
        ("Reading a file", unresolved::ALL.to_vec()),
        ("Both clouds", codes::ALL.to_vec()),
        ("Azure", azure::checks::ALL.iter().map(|check| check.code).filter(is_own).collect()),
        ("Alibaba Cloud", alibaba::checks::ALL.iter().map(|check| check.code).filter(is_own).collect()),
        ("From the run", run_checks::CODES.to_vec()),
    ]
}

pub fn code(name: &str) -> Option<&'static Code> {
    static ALL: LazyLock<Vec<&Code>> =
        LazyLock::new(|| catalogue().into_iter().flat_map(|(_, codes)| codes).collect());
    ALL.iter().copied().find(|code| code.name == name)
}

#[cfg(test)]
mod tests;
