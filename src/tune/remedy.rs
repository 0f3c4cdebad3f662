//! The single edits that would have shortened one incident most, each proved by a run.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::judge::Faults;
use super::rhythm;
use super::space::{Choices, Gene, Space};
use crate::assess::Impact;
use crate::design::{Design, Edit, Outcome};
use crate::finding::Fix;
use crate::sim::{Bounds, overloaded_minutes};
use crate::time::{DAY, Minute};
use crate::workload::Workload;

const MOST_OFFERED: usize = 2;
/// Candidates are first run on the days around the incident. This many of the best are then run on the whole load.
const MOST_PROVED: usize = 12;
/// An edit that only moves the overload a little has not shortened it.
const MARGIN: usize = 15;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remedy {
    pub label: String,
    pub edits: Vec<Edit>,
    /// Of this incident.
    pub minutes_saved: usize,
    /// On the whole run.
    pub impact: Impact,
}

/// `outcome` is the design's run. None moves a locked field, brings a warning, or adds as much overload elsewhere as it saves.
pub fn remedies(design: &Design, outcome: &Outcome, incident: &Range<usize>, now: Minute) -> Vec<Remedy> {
    let workload = &outcome.workload;
    let counted = incident.start.saturating_sub(MARGIN)..(incident.end + MARGIN).min(workload.minutes());
    if !design.policy().is_on() {
        return of_fixed_size(design, outcome, &counted, now);
    }
    let whole = Vec::from_iter(Some(0..workload.minutes()));
    let space = Space::new(design, rhythm::floors(design, workload, &whole), now);
    let faults = |design: &Design| Faults::among(design.policy().check(&design.context(now)));
    let tolerated = faults(design);
    let mut remedies: Vec<(usize, Remedy)> = Vec::new();
    let mut proofs = 0;
    for (gene, choices) in promising(&space, workload, &counted) {
        if remedies.len() == MOST_OFFERED || proofs == MOST_PROVED {
            break;
        }
        let Some((edited, edits)) =
            space.realise(&choices).filter(|_| remedies.iter().all(|(other, _)| *other != gene))
        else {
            continue;
        };
        let is_new = |item| !design.policy().has((item, 0));
        if faults(&edited).beyond(&tolerated, is_new).is_some() || !design.locks_broken_by(&edited).is_empty()
        {
            continue;
        }
        proofs += 1;
        let Ok(proof) = edited.run_on(workload) else { continue };
        let [before, after] = [outcome, &proof]
            .map(|run| overloaded_minutes(&run.trace, workload, std::slice::from_ref(&counted)));
        let impact = Impact::between(outcome, &proof);
        if after < before && impact.minutes_added < (before - after).min(impact.minutes_relieved) {
            let label = label(&space, &choices, gene, &edited);
            remedies.push((gene, Remedy { label, edits, minutes_saved: before - after, impact }));
        }
    }
    remedies.into_iter().map(|(_, remedy)| remedy).collect()
}

fn of_fixed_size(design: &Design, outcome: &Outcome, counted: &Range<usize>, now: Minute) -> Vec<Remedy> {
    let usage = outcome.usage;
    let size = usage.sizes.at_least(Bounds::peak_units(&outcome.workload).unwrap_or(1)).min(usage.most);
    let proved = |Fix { label, edits }: Fix<Edit>| {
        let proof = design.edited(&edits, now).ok()?.run_on(&outcome.workload).ok()?;
        let [before, after] = [outcome, &proof]
            .map(|run| overloaded_minutes(&run.trace, &run.workload, std::slice::from_ref(counted)));
        (after < before).then(|| Remedy {
            label,
            edits,
            minutes_saved: before - after,
            impact: Impact::between(outcome, &proof),
        })
    };
    design.policy().unfixing(size).into_iter().filter_map(proved).collect()
}

/// Each single change that shortens the incident in a short run: the most minutes first, and then the cheapest.
fn promising(space: &Space, workload: &Workload, counted: &Range<usize>) -> Vec<(usize, Choices)> {
    let start = counted.start.saturating_sub(2 * DAY as usize);
    let around = Arc::new(workload.part(start..counted.end));
    let counted = Vec::from_iter(Some(counted.start - start..counted.end - start));
    let score = |choices: &Choices| {
        let run = space.realise(choices)?.0.run_on(&around).ok()?;
        Some((overloaded_minutes(&run.trace, &around, &counted), (run.summary.unit_hours * 60.0) as u64))
    };
    let Some((now, _)) = score(&space.current()) else { return Vec::new() };
    let mut found = Vec::new();
    for gene in 0..space.current().len().min(crate::limits::ITEMS) {
        for option in 0..space.options(gene) {
            let mut choices = space.current();
            choices[gene] = option;
            if let Some(score) =
                score(&choices).filter(|(minutes, _)| *minutes < now && !space.lowers(&choices))
            {
                found.push((score, gene, choices));
            }
        }
    }
    found.sort();
    found.into_iter().map(|(_, gene, choices)| (gene, choices)).collect()
}

fn label(space: &Space, choices: &Choices, gene: usize, edited: &Design) -> String {
    let policy = space.design.policy();
    match space.gene(gene) {
        Gene::Floor => format!("Keep at least {}", space.floors[choices[gene] - 1].words(policy.unit())),
        Gene::MissingRule(fix) => fix.label.clone(),
        Gene::Knob(_) => {
            let changes = policy.changes_to(edited.policy()).into_iter();
            changes
                .map(|change| format!("{}: {} → {}", change.what, change.before, change.after))
                .collect::<Vec<_>>()
                .join("; ")
        }
    }
}
