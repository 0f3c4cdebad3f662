//! A design's run, and what can be said about it, whichever the cloud.

use std::ops::Range;
use std::sync::Arc;

use super::{Design, Journal, Policy, Promise};
use crate::finding::{Ids, Place};
use crate::sim::overlay::{Clock, Explanation, Guide, Lane};
use crate::sim::{Assumptions, Cause, Direction, Played, Story, Summary, Trace, Usage};
use crate::time::{self, Zone};
use crate::workload::{Tolerance, Workload};

pub struct Outcome {
    /// What was run. The design may have moved on since.
    pub policy: Policy,
    pub assumptions: Assumptions,
    pub usage: Usage,
    pub workload: Arc<Workload>,
    pub trace: Trace,
    pub summary: Summary,
    pub journal: Journal,
}

impl Design {
    pub fn run(&self) -> Result<Outcome, String> {
        self.run_on(&self.workload()?)
    }

    pub fn workload(&self) -> Result<Arc<Workload>, String> {
        Workload::build(&self.load, self.tolerance()).map(Arc::new)
    }

    /// A queue may be as slow as its strictest expectation allows.
    pub fn tolerance(&self) -> Tolerance {
        let waits = self.expectations.iter().filter_map(|expectation| match expectation.promise {
            Promise::Wait { most_minutes } => Some(most_minutes),
            _ => None,
        });
        Tolerance { used: self.assumptions.overloaded_above, wait: waits.reduce(f64::min) }
    }

    /// For when the load has been built already.
    pub fn run_on(&self, workload: &Arc<Workload>) -> Result<Outcome, String> {
        let (trace, journal) = self.policy.play(workload, &self.assumptions, self.load.initial)?;
        let usage = self.usage();
        let mut summary = Summary::of(&trace, workload, usage);
        let ordinary = workload.ordinary.as_ref().unwrap_or(workload);
        let lasting = self.policy.without_dates(ordinary.span);
        if lasting.is_some() || workload.ordinary.is_some() {
            let (usual, _) = lasting.as_ref().unwrap_or(&self.policy).play(
                ordinary,
                &self.assumptions,
                self.load.initial,
            )?;
            summary.set_against(&usual.sizes, ordinary, usage, workload.has_events || lasting.is_some());
        }
        Ok(self.outcome(workload.clone(), trace, journal, summary))
    }

    /// With what the assumptions imply spelt out, such as that a queue's depth counts for each instance.
    pub fn policy_as_assumed(&self) -> Policy {
        match &self.policy {
            Policy::Azure(setting) => Policy::Azure(setting.as_assumed(&self.assumptions)),
            Policy::Alibaba(_) => self.policy.clone(),
        }
    }

    /// For a run that has been made already.
    pub fn outcome(
        &self,
        workload: Arc<Workload>,
        trace: Trace,
        journal: Journal,
        summary: Summary,
    ) -> Outcome {
        Outcome {
            policy: self.policy_as_assumed(),
            assumptions: self.assumptions,
            usage: self.usage(),
            workload,
            trace,
            summary,
            journal,
        }
    }
}

impl Outcome {
    pub fn minutes(&self) -> usize {
        self.trace.sizes.len()
    }

    pub fn time(&self, t: usize) -> time::Minute {
        self.workload.span.start + t as i64
    }

    pub fn overloads(&self) -> Vec<Range<usize>> {
        let minutes = if self.summary.overloaded_minutes > Some(0) { self.minutes() } else { 0 };
        crate::sim::overloaded_spans(&self.trace, &self.workload, 0..minutes)
    }

    fn story(&self) -> Box<dyn Story + '_> {
        self.policy.story(&self.journal)
    }

    fn played(&self) -> Played<'_> {
        Played { workload: &self.workload, assumptions: &self.assumptions, trace: &self.trace }
    }

    /// An event's reason in a sentence, and the notifications that it would have sent.
    pub fn describe(&self, index: usize, zone: &Zone) -> (String, Vec<String>) {
        let clock = Clock { start: self.time(0), zone };
        (self.story().describe(self.played(), index, &clock), self.story().notified(self.played(), index))
    }

    pub fn explain(&self, t: usize, zone: &Zone) -> Explanation {
        self.story().explain(self.played(), t, &Clock { start: self.time(0), zone })
    }

    /// What kept the scaler from growing during an event, if anything did.
    pub fn hindrances(&self) -> Vec<(Range<usize>, Cause)> {
        let story = self.story();
        let upward =
            self.trace.events.iter().enumerate().filter(|(_, event)| event.direction != Direction::In);
        upward.filter_map(|(index, event)| Some((event.at..event.until, story.hindrance(index)?))).collect()
    }

    pub fn guides(&self) -> Vec<Guide> {
        self.policy.guides(&self.assumptions)
    }

    pub fn lanes(&self) -> Vec<Lane> {
        self.story().lanes(self.played())
    }

    /// The item and part of the editor behind an event.
    pub fn author(&self, by: Ids) -> Ids {
        (self.trigger_of(by).item, by.1)
    }

    /// The field that most decides how soon the rule or task `by` acts.
    pub fn trigger_of(&self, by: Ids) -> Place {
        self.story().trigger_of(by)
    }

    /// The minutes in which an Azure condition was in force.
    pub fn stretches_under(&self, condition: crate::finding::Id) -> Vec<Range<usize>> {
        let ceilings = self.ceilings();
        let ends = ceilings.iter().skip(1).map(|(start, ..)| *start).chain([self.minutes()]);
        ceilings
            .iter()
            .zip(ends)
            .filter(|((.., place), _)| place.item == condition)
            .map(|((start, ..), end)| *start..end)
            .collect()
    }

    /// Each size that served in these minutes, with its share of them.
    pub fn shares_of_sizes(&self, stretches: &[Range<usize>]) -> Vec<(i64, f64)> {
        let all: usize = stretches.iter().map(Range::len).sum();
        let hours = if all == self.minutes() {
            self.summary.hours_at_size.clone()
        } else {
            Summary::over(&self.trace, &self.workload, self.usage, stretches).hours_at_size
        };
        hours.into_iter().map(|(size, hours)| (size.into(), hours * time::HOUR as f64 / all as f64)).collect()
    }

    /// From each minute on, the maximum in force and the field that sets it.
    pub fn ceilings(&self) -> Vec<(usize, i64, Place)> {
        self.story().ceilings(self.played())
    }
}
