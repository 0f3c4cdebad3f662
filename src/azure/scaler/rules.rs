//! What the true rules come to: the largest result, cooldowns, and the flapping check.

use super::{Decision, LastAction, Plan, PlannedProfile, PlannedRule, Reason};
use crate::azure::Action;
use crate::finding::Id;
use crate::numbers::tidy;
use crate::sim::{CooldownOwner, Direction, Reading, Rounding, Sizes};

/// One minute's facts, once some rule is true.
pub(super) struct Case<'a> {
    pub plan: &'a Plan,
    pub profile: &'a PlannedProfile,
    pub readings: &'a [Reading],
    pub t: usize,
    pub size: i64,
    pub last: LastAction,
}

impl Case<'_> {
    /// Any true rule that has cooled down will do, and the largest result wins.
    pub fn scale_out(&self) -> Decision {
        let mut best: Option<(i64, Id, f64)> = None;
        let mut soonest = (usize::MAX, 0);
        for rule in &self.profile.outs {
            let Some(value) = rule.value_if_true(self.readings, self.size) else { continue };
            if self.size == self.profile.maximum {
                return self.hold(Direction::Out, rule.id, Reason::AtBound);
            }
            match (self.ready_at(rule), self.result(rule, 1)) {
                (until, _) if until > self.t => soonest = soonest.min((until, rule.id)),
                (_, to) if best.is_none_or(|(most, ..)| to > most) => best = Some((to, rule.id, value)),
                _ => {}
            }
        }
        match best {
            Some((to, rule, value)) if to > self.size => self.go(to, rule, Reason::Fired { value }),
            Some((_, rule, _)) if soonest.0 == usize::MAX => {
                self.hold(Direction::Out, rule, Reason::NoChange)
            }
            _ => self.hold(Direction::Out, soonest.1, Reason::Cooldown { until: soonest.0 }),
        }
    }

    /// Every rule must be true and have cooled down, and again the largest result wins.
    pub fn scale_in(&self) -> Decision {
        let (mut asking, mut blocking) = (None, None);
        for rule in &self.profile.ins {
            match rule.value_if_true(self.readings, self.size) {
                Some(_) => asking = asking.or(Some(rule.id)),
                None => blocking = blocking.or(Some(rule)),
            }
        }
        let hold = |rule, reason| self.hold(Direction::In, rule, reason);
        if self.size == self.profile.minimum {
            // Resting at the minimum is no refusal worth listing until every rule asks for less.
            return hold(
                asking.unwrap_or(0),
                if blocking.is_some() { Reason::Steady } else { Reason::AtBound },
            );
        }
        if let Some(blocker) = blocking {
            let reading = blocker.read(self.readings, self.size);
            return hold(asking.unwrap_or(0), Reason::OtherRule { blocker: blocker.id, reading });
        }
        let (mut latest, mut winner) = ((0, 0), (i64::MIN, &self.profile.ins[0]));
        for rule in &self.profile.ins {
            latest = latest.max((self.ready_at(rule), rule.id));
            winner = Some((self.result(rule, -1), rule)).filter(|(to, _)| *to > winner.0).unwrap_or(winner);
        }
        let (intended, rule) = (winner.0.max(self.profile.minimum), winner.1);
        if latest.0 > self.t {
            hold(latest.1, Reason::Cooldown { until: latest.0 })
        } else if intended >= self.size {
            hold(rule.id, Reason::NoChange)
        } else {
            self.avoid_flapping(rule, intended)
        }
    }

    fn avoid_flapping(&self, rule: &PlannedRule, intended: i64) -> Decision {
        let value = rule.value_if_true(self.readings, self.size).unwrap_or(f64::NAN);
        let Some((blocker, projected)) = self.would_scale_out_at(intended) else {
            return self.go(intended, rule.id, Reason::Fired { value });
        };
        let sizes = self.plan.sizes;
        let mut to = sizes.above(intended);
        // If even the smallest step would flap, so would every larger one.
        if self.would_scale_out_at(sizes.below(self.size)).is_none() {
            while to < self.size {
                if self.would_scale_out_at(to).is_none() {
                    return self.go(to, rule.id, Reason::FiredInPart { value, intended, blocker, projected });
                }
                to = sizes.above(to);
            }
        }
        self.hold(Direction::In, rule.id, Reason::Flapping { intended, blocker, projected })
    }

    fn would_scale_out_at(&self, smaller: i64) -> Option<(Id, f64)> {
        self.profile.outs.iter().find_map(|rule| {
            let Reading::Value(value) = rule.read(self.readings, self.size) else { return None };
            let projected = tidy(value * self.size as f64 / smaller.max(1) as f64);
            rule.operator.holds(projected, rule.threshold).then_some((rule.id, projected))
        })
    }

    fn ready_at(&self, rule: &PlannedRule) -> usize {
        match (self.last, self.plan.assumptions.cooldown_owner) {
            (None, _) => 0,
            (Some((at, Some(its_cooldown))), CooldownOwner::LastFired) => at + its_cooldown,
            (Some((at, _)), _) => at + rule.cooldown,
        }
    }

    fn result(&self, rule: &PlannedRule, sign: i64) -> i64 {
        action_result(
            rule.action,
            rule.value,
            sign,
            self.size,
            self.plan.sizes,
            self.plan.assumptions.percent_rounding,
        )
    }

    fn hold(&self, direction: Direction, rule: Id, reason: Reason) -> Decision {
        Decision { to: self.size, direction, rule, reason }
    }

    pub fn go(&self, wanted: i64, rule: Id, reason: Reason) -> Decision {
        let to = wanted.clamp(self.profile.minimum, self.profile.maximum);
        let direction = Direction::of_change(to - self.size);
        if self.plan.sizes.allows(to) {
            Decision { to, direction, rule, reason }
        } else {
            self.hold(direction, rule, Reason::OffLadder { asked: to })
        }
    }
}

/// The size that an action asks for from `size`, before the bounds. `sign` is 1 for out and −1 for in.
pub fn action_result(
    action: Action,
    value: i64,
    sign: i64,
    size: i64,
    sizes: Sizes,
    rounding: Rounding,
) -> i64 {
    match action {
        Action::ChangeCount => size + sign * value,
        Action::ExactCount => value,
        Action::NextSize if sign > 0 => sizes.above(size),
        Action::NextSize => sizes.below(size),
        Action::Percent => {
            let towards = match rounding {
                Rounding::Up => 99,
                Rounding::Nearest => 50,
                Rounding::Down => 0,
            };
            (size * (100 + sign * value) + towards).div_euclid(100)
        }
    }
}
