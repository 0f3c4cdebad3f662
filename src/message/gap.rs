//! What an input lacks of its policy. A run and an export can do without it, and say that they do.

use serde::{Deserialize, Serialize};

use crate::words::{self, quoted};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Gap {
    #[error("With these values it is not deployed. It is shown as it would be if a caller switched it on.")]
    SwitchedOff,
    /// With what that depends on.
    #[error("Whether {what} is deployed, and how often, depends on {}. One instance of it is shown.", quoted(.source_name))]
    Doubtful { what: String, source_name: String },
    #[error("{} is not known before deployment, so only the opened files keep it.", quoted(.0))]
    UnknownPart(String),
    #[error(
        "The plan does not show which resource some rules watch. They are taken to watch the target, which has their metrics."
    )]
    UntoldResource,
    #[error(
        "{} {} left out when this design was shared. Ask the sender for the address.",
        words::count(*.0, "webhook"),
        if *.0 == 1 { "was" } else { "were" }
    )]
    WithheldWebhooks(usize),
    #[error(
        "This is one page of several: it holds {present} of {total} {list}. Describe them with --PageSize 50 and each --PageNumber, and open all the pages together."
    )]
    OnePage { present: i64, total: i64, list: String },
    #[error("The scheduled task {} runs a rule of another group, so it is left out.", quoted(.0))]
    TaskOfOtherGroup(String),
    #[error("The task {} watches a hybrid metric, which cannot be created by this API, so it is left out.", quoted(.0))]
    HybridMetric(String),
    #[error(
        "The scaling group is not in the input, so the preview guesses {}. {}",
        words::all(.guesses),
        if *.is_code { "Enter its own, or open the folder that declares it." } else { "Add the reply of DescribeScalingGroups." }
    )]
    NoGroup { guesses: Vec<Guess>, is_code: bool },
    #[error(
        "The input holds no scaling rule and no event-triggered task. Add the replies of DescribeScalingRules and DescribeAlarms."
    )]
    NoRules,
    #[error(
        "The input holds rules and no task that runs them. Add the replies of DescribeAlarms and DescribeScheduledTasks."
    )]
    NoTasks,
    #[error(
        "Some rules or tasks do not show which group they are for. They are listed as a group of their own."
    )]
    UntoldGroup,
    #[error("A state shows a number that is not set as 0, and so {} of {address} is taken as not set.", quoted(.argument))]
    ZeroInState { argument: String, address: String },
    /// As formats 1 and 2 stored it.
    #[error("{0}")]
    #[serde(untagged)]
    Worded(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Guess {
    #[error("a minimum of {0}")]
    Minimum(i64),
    #[error("a maximum of {0}")]
    Maximum(i64),
    #[error("a cooldown of {}", words::duration(*.0))]
    Cooldown(i64),
}
