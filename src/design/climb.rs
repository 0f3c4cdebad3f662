//! How fast a policy can grow: its own scaler is run against metrics that no size brings down.

use super::Policy;
use crate::finding::Id;
use crate::sim::{Assumptions, Direction};
use crate::time::{DAY, Span};
use crate::words;
use crate::workload::{Answer, Track, Workload};

const LONGEST: i64 = 2 * DAY;
/// The page works it out at every key.
const MOST_ITEMS: usize = 40;
/// Beyond any threshold that is no percentage.
const OVERWHELMING: f64 = 1e13;

impl Policy {
    /// The least time from its minimum to its maximum, as a sentence. `item` is an Azure condition.
    /// `None` if there is no way to go, or the policy cannot run.
    pub fn climb(&self, item: Id, assumptions: &Assumptions) -> Option<String> {
        let alone = self.alone(item).filter(|alone| alone.demands().items <= MOST_ITEMS)?;
        let (lowest, highest) = Some(alone.extent()).filter(|(lowest, highest)| lowest < highest)?;
        let mut reached = lowest;
        // A metric of what is spare, such as free memory, asks for more when it is low.
        for is_high in [true, false] {
            let (trace, _) = alone.play(&alone.saturated(is_high), assumptions, Some(lowest)).ok()?;
            let first = trace.activities().find(|event| event.direction == Direction::Out);
            if let Some((first, top)) =
                first.zip(trace.sizes.iter().position(|size| i64::from(*size) == highest))
            {
                let minutes = words::minutes(top.saturating_sub(first.at) as i64);
                return Some(format!(
                    "From {lowest} to {highest} takes at least {minutes}, once the first rule has fired."
                ));
            }
            reached = trace.sizes.iter().map(|size| i64::from(*size)).fold(reached, i64::max);
        }
        Some(format!("Even after two days of the highest load, its rules would not take it above {reached}."))
    }

    /// One Azure condition, or a group, with no schedule. `None` while autoscale is off.
    pub fn alone(&self, item: Id) -> Option<Self> {
        Some(match self {
            Self::Azure(setting) => Self::Azure(setting.with_only(item).filter(|alone| alone.is_on())?),
            Self::Alibaba(group) => Self::Alibaba(group.active.then(|| group.without_schedules())?),
        })
    }

    fn saturated(&self, is_high: bool) -> Workload {
        let track = |metric: crate::workload::Watched| {
            let highest = if metric.nature.is_percent() { 100.0 } else { OVERWHELMING };
            let work = vec![if is_high { highest } else { 0.0 }; LONGEST as usize];
            Track {
                key: metric.key,
                work,
                answer: Answer::Fixed,
                ceiling: highest,
                bound: highest,
                grows: false,
            }
        };
        let tracks = self.watched().into_iter().map(track).collect();
        Workload::of_tracks(Span::lasting(0, LONGEST), tracks)
    }
}

#[cfg(test)]
mod tests {
    use crate::azure::{Edit, Value};
    use crate::design::examples::Example;

    #[test]
    fn three_doublings_take_two_cooldowns_and_one_resize() {
        let mut design = Example::ArticleCpu.design(0);
        let profile = design.policy().azure().unwrap().profiles[0].clone();
        design
            .apply(profile.rules.iter().map(|rule| profile.setting_rule(rule, Value::Cooldown(15 * 60))), 0)
            .unwrap();
        design.assumptions.resize_delay = 4;
        let climb =
            |design: &crate::design::Design| design.policy().climb(profile.id, &design.assumptions).unwrap();
        assert!(climb(&design).starts_with("From 1 to 8 takes at least 34 min"), "{}", climb(&design));
        design.apply([Edit::Remove((profile.id, profile.rules[0].id))], 0).unwrap();
        assert!(climb(&design).ends_with("not take it above 1."));
    }
}
