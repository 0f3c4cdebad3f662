//! Fields that a reader could not fill. The model holds a stand-in there, and this record says so.

use serde::{Deserialize, Serialize};

use crate::finding::Severity::{Error, Note, Warning};
use crate::finding::{Check, Code, Context, Finding, Place, run_checks};
use crate::words::quoted;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unresolved {
    pub place: Place,
    /// The key in the file.
    pub key: String,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Missing,
    Invalid {
        found: String,
        expected: String,
    },
    Parameter {
        name: String,
    },
    Deployment {
        expression: String,
    },
    UnknownKey {
        suggestion: Option<String>,
    },
    /// Something that the file does not hold, such as further pages.
    Part {
        what: String,
    },
}

impl Unresolved {
    /// Whether a run or an export would have to guess.
    pub fn blocks(&self) -> bool {
        !matches!(self.cause, Cause::UnknownKey { .. } | Cause::Part { .. })
    }

    pub fn finding<P: 'static>(&self, list: fn(&mut P) -> &mut Vec<Unresolved>) -> Finding<P> {
        let (key, place) = (quoted(&self.key), self.place.clone());
        let finding = match &self.cause {
            Cause::Missing => MISSING_FIELD.at(place, format!("{key} is missing."), "Fill it in."),
            Cause::Invalid { found, expected } => INVALID_VALUE.at(
                place,
                format!("{key} is {}.", quoted(found)),
                format!("It must be {expected}."),
            ),
            Cause::Parameter { name } => MISSING_PARAMETER.at(
                place,
                format!("The parameter {} has no value.", quoted(name)),
                format!("It has no default, and {key} needs it."),
            ),
            Cause::Deployment { expression } => DEPLOYMENT_VALUE.at(
                place,
                format!("Only a deployment knows {key}."),
                format!("It depends on {}. Type a value to preview the policy.", quoted(expression)),
            ),
            Cause::UnknownKey { suggestion } => UNKNOWN_KEY.at(
                place,
                format!("The key {key} is unknown, so it has no effect."),
                suggestion.as_ref().map_or_else(String::new, |key| format!("Did you mean {}?", quoted(key))),
            ),
            Cause::Part { what } => MISSING_PART.at(place, what, ""),
        };
        let this = self.clone();
        finding.fix_if(matches!(self.cause, Cause::Part { .. }), "Go on without it", move |policy| {
            list(policy).retain(|other| *other != this);
        })
    }
}

/// All findings for a policy: what reading left open, then what the checks find in the rest.
pub fn review<P: 'static>(
    policy: &P,
    all: &[Unresolved],
    list: fn(&mut P) -> &mut Vec<Unresolved>,
    checks: &[Check<P>],
    context: &Context,
) -> Vec<Finding<P>> {
    // A parameter that many fields need is named once.
    let repeats = |index: usize, entry: &Unresolved| {
        matches!(entry.cause, Cause::Parameter { .. })
            && all[..index].iter().any(|it| it.cause == entry.cause)
    };
    let open = all.iter().enumerate().filter(|(index, entry)| !repeats(*index, entry));
    let mut findings =
        run_checks(checks, policy, context, open.map(|(_, entry)| entry.finding(list)).collect());
    // A stand-in value must not be judged as if the user had written it.
    let rests_on_a_guess = |place: &Place| {
        let mut open = all.iter().filter(|entry| entry.blocks());
        open.any(|it| it.place.item == place.item && (place.item != 0 || it.place.field == place.field))
    };
    findings.retain(|it| ALL.iter().any(|code| code.name == it.code) || !rests_on_a_guess(&it.place));
    findings
}

/// Why nothing can be worked out yet, if that is so.
pub fn require_none(all: &[Unresolved]) -> Result<(), String> {
    match all.iter().find(|entry| entry.blocks()) {
        Some(entry) => Err(entry.finding::<Vec<Unresolved>>(|list| list).message()),
        None => Ok(()),
    }
}

pub const MISSING_FIELD: Code = Code {
    name: "missing-field",
    severity: Error,
    explanation: "The file leaves out a field that the cloud requires. The policy cannot run until it is given.",
};

pub const INVALID_VALUE: Code = Code {
    name: "invalid-value",
    severity: Error,
    explanation: "A field holds something that cannot be read as its type, such as a placeholder, a misspelt \
        option or a broken expression.",
};

pub const MISSING_PARAMETER: Code = Code {
    name: "missing-parameter",
    severity: Error,
    explanation: "Behaviour depends on a template parameter that has no default. Give its value or a \
        parameters file. Parameters that only name things are not needed.",
};

pub const DEPLOYMENT_VALUE: Code = Code {
    name: "deployment-value",
    severity: Warning,
    explanation: "Behaviour depends on something that only a deployment can work out, such as `reference()`. \
        The template may be fine, but the policy cannot be previewed without a value.",
};

pub const UNKNOWN_KEY: Code = Code {
    name: "unknown-key",
    severity: Warning,
    explanation: "The cloud has no such key and may ignore it in silence, so a misspelt `enabled` leaves \
        autoscale off. An opened template keeps the key. Other exports leave it out.",
};

pub const MISSING_PART: Code = Code {
    name: "missing-part",
    severity: Note,
    explanation: "The input holds only part of a policy: one page of several, or tasks without their group. \
        The finding says what is absent and what was assumed in its place.",
};

pub const ALL: &[&Code] =
    &[&MISSING_FIELD, &INVALID_VALUE, &MISSING_PARAMETER, &DEPLOYMENT_VALUE, &UNKNOWN_KEY, &MISSING_PART];
