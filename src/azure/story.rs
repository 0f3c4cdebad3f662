//! Tells of a setting's run.

use super::scaler::Reason;
use super::{Field, Setting, schedule};
use crate::finding::{Ids, Place};
use crate::sim::overlay::{Clock, Explanation, Lane};
use crate::sim::{Cause, Played, Story};

pub struct AzureStory<'a> {
    pub setting: &'a Setting,
    pub reasons: &'a [Reason],
}

impl Story for AzureStory<'_> {
    fn describe(&self, run: Played, index: usize, clock: &Clock) -> String {
        self.setting.describe(&run.trace.events[index], self.reasons[index], clock)
    }

    fn notified(&self, run: Played, index: usize) -> Vec<String> {
        self.setting.notified(&run.trace.events[index])
    }

    fn explain(&self, run: Played, t: usize, clock: &Clock) -> Explanation {
        self.setting.explain(run.workload, run.assumptions, run.trace, t, clock)
    }

    fn hindrance(&self, index: usize) -> Option<Cause> {
        match self.reasons[index] {
            Reason::Cooldown { .. } => Some(Cause::Cooldown),
            Reason::MetricMissing => Some(Cause::MissingData),
            Reason::NoChange | Reason::OffLadder { .. } => Some(Cause::Step),
            _ => None,
        }
    }

    fn lanes(&self, run: Played) -> Vec<Lane> {
        self.setting.lanes(run.workload)
    }

    /// A copy of a condition counts as the condition.
    fn trigger_of(&self, (item, part): Ids) -> Place {
        let condition = self.setting.profile(item).map_or(item, |profile| self.setting.shown_as(profile).id);
        Place::new((condition, part), Field::Threshold)
    }

    fn ceilings(&self, run: Played) -> Vec<(usize, i64, Place)> {
        if !self.setting.is_on() {
            return Vec::new();
        }
        let range = run.workload.span;
        let in_force = schedule::resolve(self.setting, range).into_iter().filter_map(|(span, index)| {
            let profile = self.setting.shown_as(&self.setting.profiles[index?]);
            Some(((span.start - range.start) as usize, profile.maximum, profile.place(Field::Maximum)))
        });
        in_force.collect()
    }
}
