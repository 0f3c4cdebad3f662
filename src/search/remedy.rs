//! The single edits that would have shortened one incident most, each proved by a run.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::aim::Aim;
use super::bench::Bench;
use super::descent::{Faults, Search};
use super::needs::Needs;
use super::space::{Candidate, Space};
use crate::assess::Impact;
use crate::design::{Design, Edit, Outcome};
use crate::edit::knob::Kind;
use crate::finding::Fix;
use crate::sim::{Bounds, overloaded_minutes};
use crate::time::Minute;
use crate::words;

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
    let counted = incident.start.saturating_sub(MARGIN)..(incident.end + MARGIN).min(outcome.minutes());
    let proved = |Fix { label, edits }: Fix<Edit>| {
        let proof = design.edited(&edits, now).ok()?.run_on(&outcome.workload).ok()?;
        let [before, after] = [outcome, &proof]
            .map(|run| overloaded_minutes(&run.trace, &run.workload, std::slice::from_ref(&counted)));
        let (minutes_saved, impact) = (before.saturating_sub(after), Impact::between(outcome, &proof));
        (impact.minutes_added < minutes_saved.min(impact.minutes_relieved)).then_some(Remedy {
            label,
            edits,
            minutes_saved,
            impact,
        })
    };
    if !design.policy().is_on() {
        let usage = outcome.usage;
        let size = usage.sizes.at_least(Bounds::peak_units(&outcome.workload).unwrap_or(1)).min(usage.most);
        return design.policy().unfixing(size).into_iter().filter_map(proved).collect();
    }
    let Ok(whole) = Bench::whole(design, &[]) else { return Vec::new() };
    let (space, around) =
        (Space::around(design.clone(), Needs::of(design, &whole).events, now), whole.around(counted.clone()));
    let tolerated = Faults::among(design.policy().check(&design.context(now)));
    let (nearby, search) =
        (Search::new(&space, &around, tolerated.clone()), Search::new(&space, &whole, tolerated));
    let mut candidates = search.covers(&space.start(), &whole.cases[0], incident.clone());
    candidates.extend(single_turns(&space));
    let mut remedies: Vec<(Option<usize>, Remedy)> = Vec::new();
    let is_sound = |candidate: &Candidate| {
        search.fault_of_rules(candidate).is_none() && !search.breaks_a_promise(candidate, &Aim::default())
    };
    for candidate in promising(&nearby, candidates).into_iter().filter(is_sound).take(MOST_PROVED) {
        let knob = space.turned(&candidate).first().copied();
        if remedies.len() < MOST_OFFERED && remedies.iter().all(|(other, _)| *other != knob) {
            remedies.extend(fix(&space, &candidate).and_then(proved).map(|remedy| (knob, remedy)));
        }
    }
    remedies.into_iter().map(|(_, remedy)| remedy).collect()
}

fn single_turns(space: &Space) -> Vec<Candidate> {
    let mut all = Vec::new();
    for (index, knob) in space.knobs.iter().enumerate().take(crate::limits::ITEMS) {
        for option in (0..knob.options.len()).filter(|option| !knob.lowers(*option)) {
            let mut candidate = space.start();
            candidate.choices[index] = option;
            all.push(candidate);
        }
    }
    all
}

/// The single changes that shorten the incident in a short run: the most minutes first, and then the cheapest.
fn promising(nearby: &Search, candidates: Vec<Candidate>) -> Vec<Candidate> {
    let score = |candidate: &Candidate| {
        let (incident, days) = (nearby.played(candidate, 1)?, nearby.played(candidate, 0)?);
        Some((incident.service.overload, (days.unit_hours * 60.0) as u64))
    };
    let Some((now, _)) = score(&nearby.space.start()) else { return Vec::new() };
    let is_single = |own: &Candidate| {
        nearby.space.turned(own).len() + own.floors.len() + usize::from(own.meets_events) == 1
    };
    let mut scored: Vec<_> =
        candidates.into_iter().filter(is_single).filter_map(|own| Some((score(&own)?, own))).collect();
    scored.retain(|((minutes, _), _)| *minutes < now);
    scored.sort_by_key(|(score, _)| *score);
    scored.into_iter().map(|(_, candidate)| candidate).collect()
}

fn fix(space: &Space, candidate: &Candidate) -> Option<Fix<Edit>> {
    let (policy, floors, (edited, edits)) =
        (space.design.policy(), space.floors_of(candidate), space.realise(candidate)?);
    let label = match (space.turned(candidate).first(), floors.weekly.first()) {
        (_, Some(floor)) => format!(
            "Keep at least {}, {} in {}",
            words::count(floor.size, policy.unit()),
            floor.window,
            floors.zone.city()
        ),
        (None, None) => "Raise the minimum for each event".to_owned(),
        (Some(knob), None) if space.knobs[*knob].kind == Kind::MissingRule => {
            space.knobs[*knob].owner.clone()
        }
        (Some(_), None) => {
            let changes = policy.changes_to(edited.policy()).into_iter();
            changes
                .map(|change| format!("{} {} instead of {}", change.what, change.after, change.before))
                .collect::<Vec<_>>()
                .join("; ")
        }
    };
    Some(Fix { label, edits })
}
