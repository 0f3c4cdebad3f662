//! The choices that the model makes where a vendor is silent or its sources disagree.

use serde::{Deserialize, Serialize};

use crate::choice::{Choice, choice};
use crate::finding::Field;
use crate::money::Currency;
use crate::numbers::typed::{self, TypedError};
use crate::time::DAY;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Assumptions {
    /// In minutes.
    pub metric_lag: i64,
    /// In minutes.
    pub resize_delay: i64,
    pub cooldown_owner: CooldownOwner,
    pub percent_rounding: Rounding,
    #[serde(default, skip_serializing_if = "QueueLength::is_documented")]
    pub queue_length: QueueLength,
    pub scale_in_quorum: Quorum,
    pub step_rounding: StepRounding,
    pub scale_in_factor: f64,
    pub group_cooldown: GroupCooldown,
    /// In percent.
    #[serde(default = "fully_used", skip_serializing_if = "is_fully_used")]
    pub overloaded_above: f64,
    /// Of one unit for one hour, if the user has typed one. It wins over the size's list price.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub price: Option<f64>,
    #[serde(default, skip_serializing_if = "Currency::is_default")]
    pub currency: Currency,
}

choice! {
    CooldownOwner { Candidate = "candidate" => "each rule's own", LastFired = "last-fired" => "the last fired rule's" }
}
choice! { Rounding { Up = "up" => "up", Down = "down" => "down", Nearest = "nearest" => "to the nearest" } }
choice! {
    QueueLength { PerInstance = "per-instance" => "per instance", Total = "total" => "as a total" }
}
choice! { Quorum { All = "all" => "all of them", Any = "any" => "any one" } }
choice! { StepRounding { Down = "down" => "down", Nearest = "nearest" => "to the nearest" } }
choice! {
    GroupCooldown { AllRules = "all-rules" => "all rules", SimpleOnly = "simple-only" => "simple rules only" }
}

choice! {
    Assumption {
        MetricLag = "metric-lag" => "Age of the newest sample that a rule can see",
        ResizeDelay = "resize-delay" => "Time from a decision until the new capacity serves",
        CooldownOwner = "cooldown-owner" => "Whose cooldown holds a rule back",
        PercentRounding = "percent-rounding" => "Rounding of the capacity after a percent rule",
        QueueLength = "queue-length" => "How a queue resource's message count is compared",
        ScaleInQuorum = "scale-in-quorum" => "Scale-in tasks that must be in alarm",
        StepRounding = "step-rounding" => "Rounding of a percent step",
        ScaleInFactor = "scale-in-factor" => "Share of the target below which target tracking scales in",
        GroupCooldown = "group-cooldown" => "Rules that the group's cooldown holds",
        OverloadedAbove = "overloaded-above" => "Use of the units above which a minute is overloaded",
        Price = "price" => "Price of one unit for one hour",
        Currency = "currency" => "Currency of that price",
    }
}

fn fully_used() -> f64 {
    100.0
}

fn is_fully_used(percent: &f64) -> bool {
    *percent == fully_used()
}

impl QueueLength {
    fn is_documented(&self) -> bool {
        *self == Self::PerInstance
    }
}

impl Assumptions {
    pub fn new(metric_lag: i64) -> Self {
        Self {
            metric_lag,
            resize_delay: 3,
            cooldown_owner: CooldownOwner::Candidate,
            percent_rounding: Rounding::Up,
            queue_length: QueueLength::PerInstance,
            scale_in_quorum: Quorum::All,
            step_rounding: StepRounding::Down,
            scale_in_factor: 0.8,
            group_cooldown: GroupCooldown::AllRules,
            overloaded_above: fully_used(),
            price: None,
            currency: Currency::default(),
        }
    }

    /// Takes each new default in place of an old one that the user left as it was.
    pub fn follow_defaults(&mut self, old: Self, new: Self) {
        if self.metric_lag == old.metric_lag {
            self.metric_lag = new.metric_lag;
        }
    }

    pub fn lag(&self) -> usize {
        self.metric_lag.clamp(0, DAY) as usize
    }

    pub fn delay(&self) -> usize {
        self.resize_delay.clamp(0, DAY) as usize
    }

    /// The value as `--assume` takes it.
    pub fn get(&self, which: Assumption) -> String {
        match which {
            Assumption::MetricLag => self.metric_lag.to_string(),
            Assumption::ResizeDelay => self.resize_delay.to_string(),
            Assumption::CooldownOwner => self.cooldown_owner.wire().to_owned(),
            Assumption::PercentRounding => self.percent_rounding.wire().to_owned(),
            Assumption::QueueLength => self.queue_length.wire().to_owned(),
            Assumption::ScaleInQuorum => self.scale_in_quorum.wire().to_owned(),
            Assumption::StepRounding => self.step_rounding.wire().to_owned(),
            Assumption::ScaleInFactor => self.scale_in_factor.to_string(),
            Assumption::GroupCooldown => self.group_cooldown.wire().to_owned(),
            Assumption::OverloadedAbove => self.overloaded_above.to_string(),
            Assumption::Price => self.price.map(|price| price.to_string()).unwrap_or_default(),
            Assumption::Currency => self.currency.wire().to_owned(),
        }
    }

    /// On failure, says what the value must be.
    pub fn set(&mut self, which: Assumption, text: &str) -> Result<(), String> {
        let minutes = || {
            let minutes = crate::time::duration::parse_typed(text).map(crate::time::duration::in_minutes);
            minutes.filter(|minutes| *minutes <= DAY).ok_or("from 0 to 1440 minutes")
        };
        let sign = if which == Assumption::Price { "$" } else { which.unit() };
        let number = |most: f64| match typed::number(typed::without(sign, text)) {
            Ok(number) if (0.0..=most).contains(&number) => Ok(number),
            Err(TypedError::AmbiguousComma { whole, rest }) => {
                Err(format!("written as {whole}{rest} or {whole}.{rest}"))
            }
            _ => Err(format!("a number from 0 to {most}")),
        };
        match which {
            Assumption::MetricLag => self.metric_lag = minutes()?,
            Assumption::ResizeDelay => self.resize_delay = minutes()?,
            Assumption::CooldownOwner => self.cooldown_owner = Choice::parse(text)?,
            Assumption::PercentRounding => self.percent_rounding = Choice::parse(text)?,
            Assumption::QueueLength => self.queue_length = Choice::parse(text)?,
            Assumption::ScaleInQuorum => self.scale_in_quorum = Choice::parse(text)?,
            Assumption::StepRounding => self.step_rounding = Choice::parse(text)?,
            Assumption::ScaleInFactor => self.scale_in_factor = number(1.0)?,
            Assumption::GroupCooldown => self.group_cooldown = Choice::parse(text)?,
            Assumption::OverloadedAbove => {
                let percent = number(100.0).ok().filter(|percent| *percent >= 1.0);
                self.overloaded_above = percent.ok_or("a percentage from 1 to 100")?;
            }
            Assumption::Price if text.contains('$') && !self.currency.words().contains('$') => {
                return Err(format!("a plain number, in {}", self.currency.wire()));
            }
            Assumption::Price if text.trim().is_empty() => self.price = None,
            Assumption::Price => self.price = Some(number(1e6)?),
            Assumption::Currency => self.currency = Choice::parse(text)?,
        }
        Ok(())
    }
}

impl Field for Assumption {
    fn key(self) -> &'static str {
        self.wire()
    }
}

impl Assumption {
    /// The readings that the sources allow, as value and words. Empty for a plain quantity.
    pub fn readings(self) -> Vec<(&'static str, &'static str)> {
        fn of<C: Choice>() -> Vec<(&'static str, &'static str)> {
            C::ALL.iter().map(|option| (option.wire(), option.words())).collect()
        }
        match self {
            Self::CooldownOwner => of::<CooldownOwner>(),
            Self::PercentRounding => of::<Rounding>(),
            Self::QueueLength => of::<QueueLength>(),
            Self::ScaleInQuorum => of::<Quorum>(),
            Self::StepRounding => of::<StepRounding>(),
            Self::GroupCooldown => of::<GroupCooldown>(),
            Self::ScaleInFactor => vec![("0.8", "0.8"), ("0.7", "0.7")],
            Self::MetricLag | Self::ResizeDelay | Self::OverloadedAbove | Self::Price | Self::Currency => {
                Vec::new()
            }
        }
    }
}

impl Assumption {
    /// What follows its value.
    pub fn unit(self) -> &'static str {
        match self {
            Self::MetricLag | Self::ResizeDelay => " min",
            Self::OverloadedAbove => "%",
            _ => "",
        }
    }
}
