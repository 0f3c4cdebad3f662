//! Groups for tests.

use super::*;
use crate::sim::Direction;

/// The article's: from 60 add 1, from 70 add 3, from 80 add 5; at 25 or less for 15 periods remove 1.
pub fn article() -> Group {
    let mut group = Group { minimum: 4, ..Group::new("checkout-web") };
    let out = group.add_cpu_alarm(Direction::Out, true);
    set_steps(&mut group, &[(Some(0.0), Some(10.0), 1), (Some(10.0), Some(20.0), 3), (Some(20.0), None, 5)]);
    group.add_partner(out);
    group
}

/// Replaces the steps of the first rule.
pub fn set_steps(group: &mut Group, steps: &[(Option<f64>, Option<f64>, i64)]) {
    let steps = steps.iter().map(|&(lower, upper, value)| Step { lower, upper, value }).collect();
    group.rules[0].kind = RuleKind::Steps(Steps { steps, ..Steps::default() });
}

/// One CPU task that runs one simple rule after a single period.
pub fn simple(sizes: (i64, i64), adjustment: Adjustment, value: i64) -> Group {
    let mut group = Group { minimum: sizes.0, maximum: sizes.1, ..Group::new("web") };
    group.add_cpu_alarm(if value < 0 { Direction::In } else { Direction::Out }, false);
    group.rules[0].kind = RuleKind::Simple(Simple { adjustment, value, ..Simple::default() });
    group.alarms[0].count = 1;
    group
}

pub fn tracking(target: f64) -> Group {
    let mut group = Group { minimum: 1, maximum: 100, ..Group::new("web") };
    group.add_rule("track", RuleKind::Tracking(Tracking { target, ..Tracking::default() }));
    group
}
