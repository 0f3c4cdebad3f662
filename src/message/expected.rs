//! What a value should have been, and why an expression has none.

use serde::{Deserialize, Serialize};

use super::Position;
use crate::choice::choice;
use crate::{limits, words};

/// It completes "It must be".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Expected {
    #[error("text")]
    Text,
    #[error("a number")]
    Number,
    #[error("a whole number")]
    WholeNumber,
    #[error("true or false")]
    Boolean,
    #[error("an object")]
    Object,
    #[error("a list of at most {} entries", limits::ITEMS)]
    List,
    #[error("JSON")]
    Json,
    #[error("a duration such as PT5M")]
    Duration,
    #[error("a date and time such as {0}")]
    TimeLike(String),
    #[error("a list of values such as {0}")]
    ListLike(String),
    #[error(
        "a number of days for Daily, a list of 0 to 6 for Weekly, A-B for Monthly, or an expression for Cron"
    )]
    Recurrence,
    #[error("a list of weekdays")]
    Weekdays,
    #[error("a list of one number from 0 to {0}")]
    NumberUpTo(i64),
    #[error("a list of {}", words::all(.0))]
    ListWithKeys(Vec<String>),
    #[error("{}{}", if .0.len() > 1 { "one of " } else { "" }, words::either(.0))]
    OneOf(Vec<String>),
    #[error("left out, since {0} is given too")]
    AbsentBeside(String),
    #[error("of the type {0}")]
    OfType(String),
    #[error("an object with the attribute {0}")]
    WithAttribute(String),
    #[error("an object whose {0} is {1}")]
    Attribute(String, Box<Expected>),
    /// For a variable that is left at `{}`.
    #[error("an object with the attributes that are read from it")]
    Filled,
    #[error("at least {0}")]
    AtLeast(f64),
    #[error("at most {0}")]
    AtMost(f64),
    #[error("of a length of at least {0}")]
    LengthAtLeast(f64),
    #[error("of a length of at most {0}")]
    LengthAtMost(f64),
    #[error("one of the allowed values, {}", words::either(.0))]
    Allowed(Vec<String>),
    /// With the rule's own message.
    #[error("what the validation at {0} allows: {1}")]
    Validated(Position, String),
    #[error("an expression that can be worked out, but {}", crate::choice::Choice::words(*.0))]
    Workable(Flaw),
    /// As formats 1 and 2 stored it.
    #[error("{0}")]
    #[serde(untagged)]
    Worded(String),
}

impl Expected {
    pub fn one_of(options: &[&str]) -> Self {
        Self::OneOf(options.iter().map(|option| (*option).to_owned()).collect())
    }

    pub fn list_with_keys(keys: &[&str]) -> Self {
        Self::ListWithKeys(keys.iter().map(|key| (*key).to_owned()).collect())
    }

    /// Whether the files' author has set this limit on purpose, so that no edit may get round it.
    pub fn is_authors_limit(&self) -> bool {
        matches!(
            self,
            Self::AtLeast(_)
                | Self::AtMost(_)
                | Self::LengthAtLeast(_)
                | Self::LengthAtMost(_)
                | Self::Allowed(_)
                | Self::Validated(..)
        )
    }
}

choice! {
    /// What the language itself would refuse in an expression.
    Flaw {
        Syntax = "syntax" => "it cannot be parsed",
        Abandoned = "abandoned" => "reading has failed elsewhere",
        UnreadableFile = "unreadable-file" => "that file cannot be read",
        Undeclared = "undeclared" => "nothing has that name",
        NotPassed = "not-passed" => "the module's call does not give it",
        Mistyped = "mistyped" => "it is declared with another type",
        Misplaced = "misplaced" => "it cannot stand here",
        NoMember = "no-member" => "there is no such attribute or index",
        NoResult = "no-result" => "it has no result",
        Arguments = "arguments" => "the function does not take these arguments",
        NothingWorks = "nothing-works" => "each of its arguments fails",
        NotACondition = "not-a-condition" => "a condition must be true or false",
        NotAKey = "not-a-key" => "a key must be a string",
        NotText = "not-text" => "only a string, a number or a boolean can stand in a string",
        NotACollection = "not-a-collection" => "a loop needs a list, a set or a map",
        RepeatedKey = "repeated-key" => "a loop gives this key twice",
        IncompleteLoop = "incomplete-loop" => "a loop needs something to go through and something to make",
        LoopCount = "loop-count" => "a copy loop runs from 0 to 800 times",
    }
}
