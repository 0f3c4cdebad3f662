//! What a row rests on that is not sure, beyond the caveats of its run.

use serde::{Deserialize, Serialize};

use crate::words;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Doubt {
    #[error(
        "Its {part} could not be collected ({why}). Check the role that the script asks for, and run it again."
    )]
    NotCollected { part: String, why: String },
    #[error("A part of its policy is missing from the replies, so it was not played.")]
    PartOfPolicy,
    #[error("{0} could not be read to its end.")]
    Damaged(String),
    #[error("It is in the code only, so there are no metrics.")]
    NotRunning,
    #[error("There are no metrics of {}.", words::all(.0))]
    Unfed(Vec<String>),
    #[error("No reply shows how large it was, and its metrics mean nothing without that.")]
    NoSizes,
    #[error(
        "No reply shows how large it was, so it is taken to have had its present size of {0} throughout."
    )]
    PresentSize(i64),
    /// In the reader's words.
    #[error("{0}")]
    OfMetrics(String),
    #[error("{0}")]
    OfHistory(String),
    #[error("In the model it is overloaded for {}, but production's own metrics never were.", words::minutes(*.0 as i64))]
    OnlyInModel(usize),
    #[error("Its run history was not used. {0}")]
    UnusedLog(String),
    #[error(
        "The code and production each have a setting of this name, but more than one could be meant, so they were not compared."
    )]
    Namesakes,
    #[error("Its code has values that only a deployment knows, so it was not compared with production.")]
    OpenCode,
    #[error("The model does not act as production did, so its figures are left out.")]
    Disagrees,
    #[error("Production ran {} unit-hours, and the model {}.", words::number(.real.round()), words::number(.modelled.round()))]
    OtherSizes { real: f64, modelled: f64 },
    #[error(
        "The change is unconfirmed: too few of production's actions show that the model acts as it does."
    )]
    Unconfirmed,
    #[error(
        "The change is unconfirmed: the metrics were at 100%, so they do not show how much more was needed."
    )]
    UnknownNeed,
}

impl Doubt {
    pub fn code(&self) -> &'static str {
        match self {
            Self::NotCollected { .. } => "not-collected",
            Self::PartOfPolicy | Self::Damaged(_) | Self::NotRunning | Self::Unfed(_) => "missing-data",
            Self::NoSizes => "plain-replay",
            Self::PresentSize(_) => "assumed-size",
            Self::OfMetrics(_) => "metrics-differ",
            Self::UnusedLog(_) | Self::OfHistory(_) => "unused-history",
            Self::Namesakes | Self::OpenCode => "not-compared",
            Self::Disagrees | Self::OtherSizes { .. } | Self::OnlyInModel(_) => "model-disagrees",
            Self::Unconfirmed | Self::UnknownNeed => "unconfirmed",
        }
    }
}
