//! Fields that a reader could not fill. The model holds a stand-in there, and this record says so.

use serde::{Deserialize, Serialize};

use crate::finding::Severity::{Error, Note, Warning};
use crate::finding::{Check, Code, Context, Field, Finding, Ids, Place, run_checks};
use crate::message::{Expected, Gap};
use crate::words::{self, quoted};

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
        expected: Expected,
    },
    Parameter {
        name: String,
    },
    Deployment {
        expression: String,
    },
    /// It comes from a value that is marked as sensitive or secure, which is never read.
    Secret {
        name: String,
    },
    UnknownKey {
        suggestion: Option<String>,
    },
    /// An argument that a Terraform provider lacks. Unlike the cloud, the provider refuses it.
    UnknownArgument {
        suggestion: Option<String>,
    },
    /// Something that the file does not hold, such as further pages.
    Part {
        what: Gap,
    },
}

impl Cause {
    /// A webhook's address often holds its token, so no address is kept.
    pub fn invalid(found: &str, expected: Expected) -> Self {
        Self::Invalid { found: words::without_addresses(found).chars().take(200).collect(), expected }
    }

    /// What the value was to come from, if that is known.
    pub fn source_name(&self) -> Option<&str> {
        match self {
            Self::Parameter { name } | Self::Secret { name } => Some(name),
            Self::Deployment { expression } => Some(expression),
            Self::Invalid { found, .. } => Some(found),
            Self::Missing | Self::UnknownKey { .. } | Self::UnknownArgument { .. } | Self::Part { .. } => {
                None
            }
        }
    }
}

impl Unresolved {
    /// About the policy as a whole.
    pub fn gap(what: Gap) -> Self {
        Self { place: Place::default(), key: String::new(), cause: Cause::Part { what } }
    }

    /// Whether a run or an export would have to guess.
    pub fn blocks(&self) -> bool {
        !matches!(self.cause, Cause::UnknownKey { .. } | Cause::UnknownArgument { .. } | Cause::Part { .. })
    }

    /// The same entry for a copy of its item or part.
    pub fn moved_to(&self, ids: Ids) -> Self {
        Self { place: Place::new(ids, self.place.field.clone()), ..self.clone() }
    }

    pub fn message(&self) -> String {
        self.finding::<()>().message()
    }

    fn finding<E>(&self) -> Finding<E> {
        let (key, place) = (quoted(&self.key), self.place.clone());
        match &self.cause {
            Cause::Missing => MISSING_FIELD.at(place, format!("{key} is missing."), "Fill it in."),
            Cause::Invalid { found, expected } => INVALID_VALUE.at(
                place,
                format!("{key} is {}.", quoted(found)),
                format!("It must be {expected}."),
            ),
            Cause::Parameter { name } => MISSING_PARAMETER.at(
                place,
                format!("The parameter {} has no value.", quoted(name)),
                format!("No default gives what {key} needs of it."),
            ),
            Cause::Deployment { expression } => DEPLOYMENT_VALUE.at(
                place,
                format!("Only a deployment knows {key}."),
                format!("It depends on {}. Type a value to preview the policy.", quoted(expression)),
            ),
            Cause::Secret { name } => DEPLOYMENT_VALUE.at(
                place,
                format!("{key} comes from the secret {}.", quoted(name)),
                "A secret is never read. Type a value to preview the policy.",
            ),
            Cause::UnknownArgument { suggestion } => UNKNOWN_ARGUMENT.at(
                place,
                format!("The provider has no argument {key}."),
                words::suggestion(suggestion).trim_start(),
            ),
            Cause::UnknownKey { suggestion } => UNKNOWN_KEY.at(
                place,
                format!("The key {key} is unknown, so it has no effect."),
                suggestion.as_ref().map_or_else(String::new, |key| format!("Did you mean {}?", quoted(key))),
            ),
            Cause::Part { what } => MISSING_PART.at(place, what.to_string(), ""),
        }
    }
}

impl From<Box<Unresolved>> for String {
    fn from(entry: Box<Unresolved>) -> Self {
        entry.message()
    }
}

/// Whether the field at `place` holds only a stand-in.
pub fn is_open(all: &[Unresolved], place: &Place) -> bool {
    all.iter().any(|entry| entry.blocks() && entry.place == *place)
}

/// Notes that the user has given these fields of an item or part their values.
pub fn resolve<F: Field>(all: &mut Vec<Unresolved>, ids: Ids, fields: &[F]) {
    all.retain(|entry| !(entry.blocks() && entry.place.ids() == ids && entry.place.field.is_any(fields)));
}

/// All findings for a policy: what reading left open, then what the checks find in the rest.
/// `accept` makes the edit that goes on without a missing part.
pub fn review<P, E>(
    policy: &P,
    all: &[Unresolved],
    accept: fn(Unresolved) -> E,
    checks: &[Check<P, E>],
    context: &Context,
) -> Vec<Finding<E>> {
    let mut of_reading = Vec::new();
    for (index, entry) in all.iter().enumerate() {
        // One key can leave several fields open, and many fields can need one parameter. Each is named once.
        let says_the_same = |earlier: &Unresolved| {
            let same_key = earlier.place.ids() == entry.place.ids() && earlier.key == entry.key;
            earlier.cause == entry.cause && (same_key || matches!(entry.cause, Cause::Parameter { .. }))
        };
        if !all[..index].iter().any(says_the_same) {
            let is_part = matches!(entry.cause, Cause::Part { .. });
            of_reading.push(entry.finding().fix_if(is_part, "Go on without it", [accept(entry.clone())]));
        }
    }
    let mut findings = run_checks(checks, policy, context, of_reading);
    // A stand-in value must not be judged as if the user had written it.
    let rests_on_a_guess = |place: &Place| {
        let mut open = all.iter().filter(|entry| entry.blocks() && entry.place.item == place.item);
        open.any(|entry| place.item != 0 || entry.place.field == place.field)
    };
    findings.retain(|finding| {
        ALL.iter().any(|code| code.name == finding.code) || !rests_on_a_guess(&finding.place)
    });
    findings
}

/// Why nothing can be worked out yet, if that is so.
pub fn require_none<'a>(all: impl IntoIterator<Item = &'a Unresolved>) -> Result<(), Box<Unresolved>> {
    match all.into_iter().find(|entry| entry.blocks()) {
        Some(entry) => Err(Box::new(entry.clone())),
        None => Ok(()),
    }
}

pub const MISSING_FIELD: Code = Code {
    name: "missing-field",
    severity: Error,
    explanation: "The file leaves out a field that the cloud requires. The policy cannot run until it is given, \
        except that one with no target runs on an assumed kind of resource.",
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
    explanation: "Behaviour depends on a variable or parameter that has no default. Give its value or a values \
        file. Those that only name things are not needed. It is a note in code that is not an environment, since \
        its callers give the value.",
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

pub const UNKNOWN_ARGUMENT: Code = Code {
    name: "unknown-argument",
    severity: Error,
    explanation: "The Terraform provider has no argument of this name, so `terraform plan` fails. The cloud's own \
        spelling, such as `timeWindow` for `time_window`, is not accepted.",
};

pub const UNDECLARED_VALUE: Code = Code {
    name: "undeclared-value",
    severity: Warning,
    explanation: "A values file sets a name that nothing declares. If the name is misspelt, the default stays in force.",
};

pub const MISSING_PART: Code = Code {
    name: "missing-part",
    severity: Note,
    explanation: "The input holds only part of a policy: one page of several, tasks without their group, or a link \
        without its webhooks. \
        The finding says what is absent and what was assumed in its place.",
};

pub const UNREADABLE_FILE: Code = Code {
    name: "unreadable-file",
    severity: Error,
    explanation: "A file that names an autoscale type, or that holds the values for one, cannot be parsed or worked \
        out. The rest of the folder is checked all the same.",
};

pub const UNREAD: Code = Code {
    name: "unread",
    severity: Note,
    explanation: "A place holds or may hold a policy, and was not read: a module that is not downloaded, a file that \
        cannot be parsed, or a way to scale that is not modelled. Nothing is known of it. `--deny unread` fails on it.",
};

pub const ALL: &[&Code] = &[
    &MISSING_FIELD,
    &INVALID_VALUE,
    &MISSING_PARAMETER,
    &DEPLOYMENT_VALUE,
    &UNKNOWN_KEY,
    &UNKNOWN_ARGUMENT,
    &UNDECLARED_VALUE,
    &MISSING_PART,
    &UNREADABLE_FILE,
    &UNREAD,
];
