//! Makes a row of a lead: first at once, and then with a fit and a search. A row also opens as a design.

use std::collections::BTreeMap;

use super::doubt::Doubt;
use super::evidence::Case;
use super::row::Noted;
use super::{Concern, Figures, Improvement, Lead, Row, Shelf};
use crate::assess::history::{self, Agreement};
use crate::assess::{self, Assessment, Caveat, Trials, Verdict};
use crate::design::{Design, Document, Outcome, Policy};
use crate::edit::outline::Change;
use crate::finding::Severity;
use crate::search;
use crate::sim::Summary;
use crate::time::{DAY, HOUR, Minute, WEEK};

/// From this agreement on, a change counts as confirmed. Below the other, none is offered.
const GOOD_AGREEMENT: f64 = 0.8;
const POOR_AGREEMENT: f64 = 0.5;
/// The model's unit-hours may differ from production's by this share, before that is told.
const NOTABLE_DIFFERENCE: f64 = 0.1;
/// The share of the time at the maximum that is worth telling.
const STUCK_SHARE: f64 = 0.05;
/// An hour is quiet if it needs less than this share of the size.
const QUIET_SHARE: f32 = 0.35;
/// A smaller share of the cost is offered as a saving, but does not call for attention.
const NOTABLE_SAVING: f64 = 0.15;
const OUTLINE_POINTS: usize = 120;

pub fn row(lead: &Lead, shelf: &mut Shelf, now: Minute) -> Row {
    judged(lead, &Case::of(lead, shelf), now).0
}

/// The same, with assumptions that fit its history, and with a better policy if the search finds one.
pub fn improved_row(lead: &Lead, shelf: &mut Shelf, now: Minute) -> Row {
    studied(lead, shelf, now).0
}

/// With its design, and the same after the improvement.
fn studied(lead: &Lead, shelf: &mut Shelf, now: Minute) -> (Row, Design, Option<Design>) {
    let mut case = Case::of(lead, shelf);
    let (mut row, mut agreement) = judged(lead, &case, now);
    if row.awaits_search
        && agreement.is_some_and(|agreement| agreement.share() < Some(GOOD_AGREEMENT))
        && let Ok(calibration) = history::calibrate(&case.design)
    {
        let changed = calibration.changes(&case.design.assumptions);
        case.design.assumptions = calibration.fitted;
        (row, agreement) = judged(lead, &case, now);
        if let Some(figures) = &mut row.figures {
            figures.fitted =
                changed.into_iter().map(|which| (which, calibration.fitted.get(which))).collect();
        }
    }
    let may_search = std::mem::take(&mut row.awaits_search) && row.is_judged() && row.summary().is_some();
    let Some((better, summary)) = may_search.then(|| search::improve(&case.design, now)).flatten() else {
        return (row, case.design, None);
    };
    let agrees = agreement
        .is_some_and(|agreement| agreement.is_evidence() && agreement.share() >= Some(GOOD_AGREEMENT));
    let doubts =
        [(!agrees).then_some(Doubt::Unconfirmed), (summary.pinned_minutes > 0).then_some(Doubt::UnknownNeed)];
    let is_confirmed = doubts.iter().all(Option::is_none);
    row.caveats.extend(doubts.iter().flatten().map(told));
    row.improvement = Some(Improvement {
        changes: case.design.policy().changes_to(better.policy()),
        summary,
        is_confirmed,
    });
    let notable = row.summary().map(|summary| NOTABLE_SAVING * summary.monthly_unit_hours);
    if row.saved_unit_hours() > notable && !row.ran_short() {
        row.concerns.push(Concern::Dear);
        row.concerns.sort_by_key(Concern::rank);
    }
    (row, case.design, Some(better))
}

/// A row as a design with its own metrics and history. If it is in the code, its edits leave as a patch to that.
/// With `takes_change` it has the improvement, and otherwise that is an alternative.
pub fn opened(
    lead: &Lead,
    shelf: &mut Shelf,
    is_improved: bool,
    takes_change: bool,
    now: Minute,
) -> (Document, Vec<String>) {
    let (row, present, better) = if is_improved {
        studied(lead, shelf, now)
    } else {
        let case = Case::of(lead, shelf);
        (judged(lead, &case, now).0, case.design, None)
    };
    let code =
        lead.code.as_ref().map(|code| &code.document).filter(|code| !lead.is_running || is_comparable(code));
    let placed = |design: &Design| code.map_or(design.clone(), |code| design.in_code_of(&code.design));
    let mut others = vec![("Now", present)];
    others.extend(better.map(|better| ("Proved change", better)));
    let chosen = if takes_change { others.len() - 1 } else { 0 };
    let mut design = placed(&others.remove(chosen).1);
    for (name, other) in others {
        design.add_alternative(name, &placed(&other)).ok();
    }
    let mut remarks: Vec<String> = row
        .concerns
        .iter()
        .filter(|concern| matches!(concern, Concern::Unjudged(_)))
        .map(Concern::to_string)
        .collect();
    if let Some(code) = code.filter(|_| !row.drift.is_empty()) {
        design.add_alternative("The code", &code.design).ok();
        remarks.push("This starts from production's policy, which differs from the code. The patch in Export brings the code in line with it.".to_owned());
    }
    (Document { design, origin: code.and_then(|code| code.origin.clone()) }, remarks)
}

fn is_comparable(code: &Document) -> bool {
    !code.design.policy().unresolved().iter().any(|entry| entry.blocks())
}

/// A few actions cannot be fitted, so they may all miss by no more than a wrong lag.
fn is_poor(agreement: Agreement) -> bool {
    agreement.has_enough_actions() && agreement.share().is_some_and(|share| share < POOR_AGREEMENT)
}

fn told(doubt: &Doubt) -> (String, String) {
    (doubt.code().to_owned(), doubt.to_string())
}

fn judged(lead: &Lead, case: &Case, now: Minute) -> (Row, Option<Agreement>) {
    let (design, policy, mut doubts) = (&case.design, case.design.policy(), case.doubts.clone());
    let run = case.lack.as_ref().map_or_else(|| design.run(), |lack| Err(lack.to_string()));
    let findings = assess::warnings(design, run.as_ref().ok(), now);
    let assessment =
        Assessment::from_parts(design, run.as_ref().map_err(String::as_str), findings, Trials::default());
    let mut row = named(lead, design, &assessment);
    row.unread.clone_from(&case.unread);
    match &lead.code {
        Some(code) if lead.is_running && !is_comparable(&code.document) => doubts.push(Doubt::OpenCode),
        Some(code) if lead.is_running => row.drift = code.document.design.policy().drift_to(policy),
        _ => {}
    }
    row.concerns = concerns_without_a_run(policy, &assessment, &row.drift);
    let agreement =
        run.as_ref().ok().and_then(|_| history::agreement(design).ok()).filter(|_| policy.is_on());
    let mut why_unjudged = run.as_ref().err().cloned();
    if let Ok(outcome) = &run {
        let blinding = assessment.caveats.iter().find(|caveat| caveat.hides_overload() || caveat.is_sample());
        let disagreement = disagreement(case, outcome, agreement);
        let trouble = trouble(&outcome.summary, disagreement.is_none());
        // Where production's sizes are known, a replay still shows the cost.
        if trouble.is_some() || matches!(blinding, None | Some(Caveat::PlainReplay)) {
            let summary = disagreement.is_none().then(|| outcome.summary.clone());
            row.figures = Some(figures(case, outcome, summary, agreement));
            row.concerns.extend(concerns_of_sizes(case, outcome));
        }
        why_unjudged = blinding
            .map(Caveat::to_string)
            .or(disagreement.as_ref().map(Doubt::to_string))
            .filter(|_| trouble.is_none());
        if trouble.is_none() && disagreement.is_some() && assessment.count(Severity::Error) == 0 {
            row.verdict = Verdict::Untested;
        } else if trouble.is_some() {
            row.verdict = Verdict::Fail;
        }
        row.concerns.extend(trouble);
        doubts.extend(disagreement);
        row.awaits_search = blinding.is_none() && policy.is_on() && assessment.count(Severity::Error) == 0;
    }
    if why_unjudged.is_some() && row.verdict == Verdict::Pass {
        row.verdict = Verdict::Untested;
    }
    row.concerns.extend(why_unjudged.map(Concern::Unjudged));
    row.concerns.sort_by_key(Concern::rank);
    row.caveats =
        assessment.caveats.iter().map(|caveat| (caveat.code().to_owned(), caveat.to_string())).collect();
    for caveat in case.lack.iter().chain(&doubts).map(told) {
        row.caveats.extend((!row.caveats.contains(&caveat)).then_some(caveat));
    }
    (row, agreement)
}

fn named(lead: &Lead, design: &Design, assessment: &Assessment) -> Row {
    let (policy, environment) = (design.policy(), lead.code.as_ref().map(|code| code.environment.clone()));
    let (target, kind, place) = policy.whereabouts();
    let declared = policy.azure().map_or(&design.sku, |setting| &setting.target.sku);
    let sku = Some(declared.clone())
        .filter(|name| !name.is_empty())
        .or(design.sku().map(|sku| sku.name.to_owned()));
    let what = [Some(kind), sku.clone().filter(|sku| sku != "Premium")]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ");
    let place = if lead.is_running { place } else { environment.clone() };
    let noted = |finding: &crate::finding::Finding<_>| Noted {
        code: finding.code.to_owned(),
        severity: finding.severity,
        message: finding.message(),
    };
    Row {
        name: policy.name(),
        target,
        sku,
        about: [Some(what), place].into_iter().flatten().collect::<Vec<_>>().join(" · "),
        verdict: assessment.verdict,
        findings: assessment.findings.iter().map(noted).collect(),
        environment,
        ..Row::default()
    }
}

fn concerns_without_a_run(policy: &Policy, assessment: &Assessment, drift: &[Change]) -> Vec<Concern> {
    let mut concerns = Vec::from_iter((!policy.is_on()).then_some(Concern::SwitchedOff));
    concerns.extend(drift.first().map(|first| Concern::Drifted { first: first.clone(), count: drift.len() }));
    match assessment.findings.first() {
        Some(first) if first.severity == Severity::Error => {
            concerns.push(Concern::Error(first.headline.clone()))
        }
        Some(first) if first.severity == Severity::Warning && policy.is_on() => {
            concerns.push(Concern::Warning(first.headline.clone()))
        }
        _ => {}
    }
    concerns
}

/// Why the run cannot stand for what production did, if it cannot.
fn disagreement(case: &Case, outcome: &Outcome, agreement: Option<Agreement>) -> Option<Doubt> {
    let pairs = case.sizes.iter().zip(&outcome.trace.sizes).filter(|(real, _)| !real.is_nan());
    let (real, modelled) =
        pairs.fold((0.0, 0.0), |sums, (real, own)| (sums.0 + f64::from(*real), sums.1 + f64::from(*own)));
    let summary = &outcome.summary;
    // Where production was overloaded, its recording is pinned. A queue has no such sign.
    let unseen_overload = summary.overloaded_minutes.filter(|minutes| {
        *minutes > 0 && summary.pinned_minutes == 0 && summary.longest_wait_minutes.is_none()
    });
    if (real - modelled).abs() > NOTABLE_DIFFERENCE * real {
        Some(Doubt::OtherSizes { real: real / HOUR as f64, modelled: modelled / HOUR as f64 })
    } else if agreement.is_some_and(is_poor) {
        Some(Doubt::Disagrees)
    } else {
        unseen_overload.map(Doubt::OnlyInModel)
    }
}

/// How it ran short. Where the model `agrees` with production, by the run, and otherwise by the recording alone.
fn trouble(summary: &Summary, agrees: bool) -> Option<Concern> {
    match (summary.overloaded_minutes, summary.longest_wait_minutes) {
        _ if !agrees => {
            (summary.pinned_minutes > 0).then_some(Concern::Overloaded { minutes: summary.pinned_minutes })
        }
        (Some(1..), Some(minutes)) => Some(Concern::Waited { minutes }),
        (Some(minutes @ 1..), None) => Some(Concern::Overloaded { minutes }),
        _ => None,
    }
}

fn figures(
    case: &Case,
    outcome: &Outcome,
    summary: Option<Summary>,
    agreement: Option<Agreement>,
) -> Figures {
    let stretches = case.sizes.chunks(case.sizes.len().div_ceil(OUTLINE_POINTS).max(1));
    Figures {
        summary,
        price: case.design.tariff().price,
        hours_at_maximum: can_scale(case).then(|| hours(minutes_at_maximum(case, outcome).values().sum())),
        agreement: agreement.and_then(Agreement::share),
        fitted: Vec::new(),
        outline: stretches.map(|sizes| sizes.iter().copied().fold(0.0, f32::max)).collect(),
    }
}

fn hours(minutes: usize) -> f64 {
    crate::numbers::tidy(minutes as f64 / HOUR as f64)
}

fn can_scale(case: &Case) -> bool {
    let (lowest, highest) = case.design.policy().extent();
    case.design.policy().is_on() && lowest < highest
}

/// For each maximum, how long production was at it while it was in force. A size that a condition holds is no limit.
fn minutes_at_maximum(case: &Case, outcome: &Outcome) -> BTreeMap<i64, usize> {
    let (ceilings, mut minutes) = (outcome.ceilings(), BTreeMap::new());
    let ends = ceilings.iter().skip(1).map(|(start, ..)| *start).chain([case.sizes.len()]);
    for ((start, maximum, place), end) in ceilings.iter().zip(ends) {
        let condition = outcome.policy.azure().and_then(|setting| setting.profile(place.item));
        if condition.is_none_or(|own| own.minimum < own.maximum) {
            let sizes = case.sizes.get(*start..end).unwrap_or_default();
            *minutes.entry(*maximum).or_default() +=
                sizes.iter().filter(|size| **size >= *maximum as f32).count();
        }
    }
    minutes
}

/// Those that production's own sizes show.
fn concerns_of_sizes(case: &Case, outcome: &Outcome) -> Vec<Concern> {
    let (sizes, mut concerns) = (&case.sizes, Vec::new());
    if !can_scale(case) {
        return concerns;
    }
    let at_maximum = minutes_at_maximum(case, outcome);
    let all: usize = at_maximum.values().sum();
    if all as f64 >= STUCK_SHARE * sizes.len() as f64 {
        let reached = at_maximum.iter().filter(|(_, minutes)| **minutes > 0);
        concerns
            .push(Concern::AtMaximum { sizes: reached.map(|(size, _)| *size).collect(), hours: hours(all) });
    }
    let known: Vec<(usize, f32)> =
        sizes.iter().copied().enumerate().filter(|(_, size)| !size.is_nan()).collect();
    let size = known.last().map_or(0.0, |(_, size)| *size);
    let last_scale_in = known.windows(2).rfind(|pair| pair[1].1 < pair[0].1).map(|pair| &pair[1]);
    let since = last_scale_in.or(known.first()).map_or(0, |(t, _)| *t);
    let needs = outcome.workload.demand.as_deref().and_then(|demand| demand.get(since..)).unwrap_or_default();
    let quiet_minutes = needs.iter().filter(|need| **need < QUIET_SHARE * size).count();
    let is_above_minimum = size > case.design.policy().extent().0 as f32;
    if is_above_minimum && needs.len() >= WEEK as usize && quiet_minutes * 10 >= needs.len() {
        concerns.push(Concern::NeverScalesIn { size: size as i64, days: needs.len() / DAY as usize });
    }
    concerns
}
