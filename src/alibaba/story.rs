//! Tells of a group's run.

use super::scaler::{Journal, Reason};
use super::{Field, Group};
use crate::finding::{Ids, Place};
use crate::sim::overlay::{Clock, Explanation, Lane};
use crate::sim::{Cause, Played, Story};

pub struct AlibabaStory<'a> {
    pub group: &'a Group,
    pub journal: &'a Journal,
}

impl Story for AlibabaStory<'_> {
    fn describe(&self, run: Played, index: usize, clock: &Clock) -> String {
        self.group.describe(&run.trace.events[index], self.journal.reasons[index], run.assumptions, clock)
    }

    fn notified(&self, run: Played, index: usize) -> Vec<String> {
        self.group.notified(&run.trace.events[index], self.journal.reasons[index])
    }

    fn explain(&self, run: Played, t: usize, clock: &Clock) -> Explanation {
        self.group.explain(run.workload, run.assumptions, (run.trace, self.journal), t, clock)
    }

    fn hindrance(&self, index: usize) -> Option<Cause> {
        match self.journal.reasons[index] {
            Reason::Cooldown { .. } | Reason::WarmingUp { .. } => Some(Cause::Cooldown),
            Reason::NotEffective => Some(Cause::Schedule),
            Reason::NoStep { .. } | Reason::NoChange | Reason::NoRule => Some(Cause::Step),
            _ => None,
        }
    }

    fn lanes(&self, run: Played) -> Vec<Lane> {
        self.group.lanes(run.trace.sizes.len(), run.assumptions, self.journal)
    }

    fn trigger_of(&self, (item, _): Ids) -> Place {
        Place::item(item, Field::Count)
    }

    fn ceilings(&self, _: Played) -> Vec<(usize, i64, Place)> {
        let bounds = self.journal.bounds.iter().filter(|_| self.group.active);
        bounds.map(|(at, _, most)| (*at, *most, Place::top(Field::Maximum))).collect()
    }
}
