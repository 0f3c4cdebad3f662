//! The kinds of finding that both clouds share. Each cloud has its own check for them.

use std::ops::RangeInclusive;

use crate::finding::Severity::{Error, Warning};
use crate::finding::{Code, Finding, Place};

pub const CAPACITY_ORDER: Code = Code {
    name: "capacity-order",
    severity: Error,
    explanation: "The minimum must not exceed the maximum, and the default or desired size must lie between \
        them. Bicep and Terraform accept any order, so the fault otherwise shows only at deployment.",
};

pub const OUT_OF_RANGE: Code = Code {
    name: "out-of-range",
    severity: Error,
    explanation: "A number, duration, date or count is outside what the vendor documents. It is a warning \
        where the vendor's own sources disagree or the limit is a quota that an account can raise.",
};

pub const INVALID_NAME: Code = Code {
    name: "invalid-name",
    severity: Error,
    explanation: "A name, address or identifier is empty, used twice, or holds characters that the cloud \
        refuses.",
};

pub const UNKNOWN_METRIC: Code = Code {
    name: "unknown-metric",
    severity: Error,
    explanation: "The resource has no metric of this name, so the rule is refused or never gets data. It is \
        a warning where the built-in catalogue may be incomplete.",
};

pub const DISABLED: Code = Code {
    name: "disabled",
    severity: Warning,
    explanation: "The policy or task deploys cleanly and then does nothing. An Azure setting is off unless \
        `enabled` is written and true.",
};

pub const NEVER_SCALES_IN: Code = Code {
    name: "never-scales-in",
    severity: Warning,
    explanation: "Something adds capacity and nothing takes it away, so one busy hour is paid for until \
        someone steps in.",
};

pub const NEVER_SCALES_OUT: Code = Code {
    name: "never-scales-out",
    severity: Warning,
    explanation: "Nothing adds capacity when load rises, although the maximum leaves room for it.",
};

pub const RULES_OVERLAP: Code = Code {
    name: "rules-overlap",
    severity: Warning,
    explanation: "Some values of a metric call for scaling out and for scaling in at once. Scale-out wins, so \
        the scale-in threshold is not the one that applies.",
};

pub const DEAD_RULE: Code = Code {
    name: "dead-rule",
    severity: Warning,
    explanation: "The rule can never fire, or can never change the capacity when it does.",
};

pub const FLAPPING: Code = Code {
    name: "flapping",
    severity: Warning,
    explanation: "Removing capacity raises the load on what remains: from n to m units, a value becomes \
        value × n / m. If that crosses a scale-out threshold, Azure skips the scale-in, so the real threshold \
        is lower than the written one. Alibaba has no such guard and scales out again.",
};

pub const EXPIRED_SCHEDULE: Code = Code {
    name: "expired-schedule",
    severity: Warning,
    explanation: "The schedule's last date has passed, so it never applies again.",
};

pub const ALL: &[&Code] = &[
    &CAPACITY_ORDER,
    &OUT_OF_RANGE,
    &INVALID_NAME,
    &UNKNOWN_METRIC,
    &DISABLED,
    &NEVER_SCALES_IN,
    &NEVER_SCALES_OUT,
    &RULES_OVERLAP,
    &DEAD_RULE,
    &FLAPPING,
    &EXPIRED_SCHEDULE,
];

/// A documented range for a whole number or a duration.
pub struct Limit {
    pub what: &'static str,
    pub range: RangeInclusive<i64>,
    pub show: fn(i64) -> String,
}

impl Limit {
    pub const fn number(what: &'static str, range: RangeInclusive<i64>) -> Self {
        Self { what, range, show: |value| value.to_string() }
    }

    pub const fn seconds(what: &'static str, range: RangeInclusive<i64>) -> Self {
        Self { what, range, show: crate::words::duration }
    }

    /// A finding if `value` is outside, with a fix that is made from the nearest allowed value.
    pub fn check<E, Edits: IntoIterator<Item = E>>(
        &self,
        place: Place,
        value: i64,
        fix: impl FnOnce(i64) -> Edits,
    ) -> Option<Finding<E>> {
        if self.range.contains(&value) {
            return None;
        }
        let (low, high, show) = (*self.range.start(), *self.range.end(), self.show);
        let nearest = value.clamp(low, high);
        let headline = format!("The {} is {}.", self.what, show(value));
        let finding =
            OUT_OF_RANGE.at(place, headline, format!("It must be from {} to {}.", show(low), show(high)));
        Some(finding.fix(format!("Make it {}", show(nearest)), fix(nearest)))
    }
}
