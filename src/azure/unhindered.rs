//! A setting with one thing taken away, for runs that show what that thing does.

use super::{Action, PredictiveMode, Setting};
use crate::sim::{Cause, Direction};
use crate::time::{DAY, Span};

/// A dated condition that lasts longer is a season, and part of an ordinary month.
const LONGEST_EVENT: i64 = 31 * DAY;

impl Setting {
    pub fn is_predictive(&self) -> bool {
        self.is_on() && self.predictive.is_some_and(|predictive| predictive.mode == PredictiveMode::Enabled)
    }

    pub fn without_dates(&self, run: Span) -> Option<Self> {
        let is_one_off = |profile: &super::Profile| {
            profile
                .dates()
                .map(|dates| dates.span())
                .is_some_and(|span| span.minutes() <= LONGEST_EVENT && span.overlap(run).is_some())
        };
        let count = self.profiles.iter().filter(|profile| is_one_off(profile)).count();
        if count == 0 || count == self.profiles.len() {
            return None;
        }
        let mut lasting = self.clone();
        lasting.profiles.retain(|profile| !is_one_off(profile));
        Some(lasting)
    }

    pub fn unhindered(&self, cause: Cause, size: i64) -> Self {
        let (mut setting, highest) = (self.clone(), self.extent().1);
        if cause == Cause::FixedSize {
            setting.manual = Some(size);
        }
        for profile in &mut setting.profiles {
            let maximum = match cause {
                Cause::Maximum => size.max(highest),
                Cause::Schedule => highest,
                _ => profile.maximum,
            };
            if maximum > profile.maximum && profile.rules_going(Direction::Out).next().is_none() {
                // Without rules it never grows, so the size itself is raised.
                (profile.minimum, profile.default) = (maximum, maximum);
            }
            profile.maximum = maximum;
            for rule in &mut profile.rules {
                match cause {
                    Cause::Step if rule.direction == Direction::Out => {
                        (rule.action, rule.value) = (Action::ExactCount, maximum)
                    }
                    Cause::Cooldown if rule.direction == Direction::Out => rule.cooldown = 0,
                    Cause::Noticing if rule.direction == Direction::Out && rule.is_plain() => {
                        (rule.grain, rule.window) = (60, 60)
                    }
                    _ => {}
                }
            }
        }
        setting
    }
}
