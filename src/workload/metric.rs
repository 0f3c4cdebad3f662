//! What is known about a metric, and the sample series that suits it.

use serde::{Deserialize, Serialize};

use crate::choice::choice;
use crate::words;

choice! {
    /// How the samples within one grain are merged.
    Statistic {
        Average = "Average" => "average",
        Min = "Min" => "minimum",
        Max = "Max" => "maximum",
        Sum = "Sum" => "sum",
        Count = "Count" => "count",
    }
}

/// An entry in a cloud's catalogue.
#[derive(Debug, PartialEq)]
pub struct Metric {
    pub name: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    pub nature: Nature,
}

impl Metric {
    pub const fn new(name: &'static str, label: &'static str, unit: &'static str, nature: Nature) -> Self {
        Self { name, label, unit, nature }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// A percentage that the units share, such as CPU.
    Busy,
    /// A percentage with a part that each unit holds anyway.
    Memory,
    /// What is left, such as free memory or idle time. It falls with the load, and rises with more units.
    Spare,
    /// Traffic on each instance.
    PerInstance,
    Latency,
    /// Events counted over time, whatever the capacity.
    Total,
    /// A level that ignores capacity, such as open connections.
    Level,
    Queue,
}

impl Nature {
    /// The likeliest nature of a metric that no catalogue lists. The user can change the series afterwards.
    pub fn guess(name: &str) -> Self {
        let name = name.to_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let percent = has(&["percent", "%", "util", "usage"]);
        match () {
            () if super::heading::is_about_spare(&name)
                && has(&["mem", "cpu", "processor", "idle", "bytes"]) =>
            {
                Self::Spare
            }
            () if has(&["queue", "message", "backlog"]) => Self::Queue,
            () if has(&["latency", "response", "duration", "delay"]) => Self::Latency,
            () if has(&["mem"]) && percent => Self::Memory,
            () if has(&["cpu", "processor", "capacity", "serverload"]) || percent => Self::Busy,
            () if has(&["request", "total", "qps"]) => Self::Total,
            () => Self::PerInstance,
        }
    }

    pub fn is_percent(self) -> bool {
        matches!(self, Self::Busy | Self::Memory)
    }

    /// Whether it is told for each unit, so that a recording of it means nothing without the size.
    pub fn is_shared(self) -> bool {
        matches!(self, Self::Busy | Self::Memory | Self::PerInstance | Self::Spare)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SeriesKey {
    pub metric: String,
    /// Empty for the scaled resource itself.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub resource: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub dimensions: String,
}

impl SeriesKey {
    pub fn of(metric: &str) -> Self {
        Self { metric: metric.to_owned(), ..Self::default() }
    }

    pub fn same(&self, other: &Self) -> bool {
        self.metric.eq_ignore_ascii_case(&other.metric)
            && self.resource.eq_ignore_ascii_case(&other.resource)
            && self.dimensions == other.dimensions
    }
}

/// A series that a policy needs from the load.
#[derive(Clone, Debug, PartialEq)]
pub struct Watched {
    pub key: SeriesKey,
    pub label: String,
    /// Its dimensions in words, or empty.
    pub filter: String,
    pub unit: &'static str,
    pub nature: Nature,
    /// The rule's threshold, for one minute's value. It places lines on the chart, and has no say in the load.
    pub threshold: f64,
    pub divided: bool,
    /// The one that a recording of it should hold.
    pub statistic: Statistic,
}

impl Watched {
    pub fn new(key: SeriesKey, known: Option<&Metric>) -> Self {
        let nature = known.map_or_else(|| Nature::guess(&key.metric), |metric| metric.nature);
        let says_percent = key.metric.contains('%') || key.metric.to_lowercase().contains("percent");
        let is_percent = nature.is_percent() || (nature == Nature::Spare && says_percent);
        let unit = known.map_or(if is_percent { "%" } else { "" }, |metric| metric.unit);
        let label = known.map_or(key.metric.as_str(), |metric| metric.label).to_owned();
        Self {
            filter: key.dimensions.clone(),
            key,
            label,
            unit,
            nature,
            threshold: 0.0,
            divided: false,
            statistic: if nature == Nature::Total { Statistic::Sum } else { Statistic::Average },
        }
    }

    /// Joins those that name one series, keeping the first one's place and the highest threshold.
    pub fn merged(all: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut merged: Vec<Self> = Vec::new();
        for metric in all {
            match merged.iter_mut().find(|other| other.key.same(&metric.key)) {
                Some(other) if metric.threshold > other.threshold => *other = metric,
                Some(_) => {}
                None => merged.push(metric),
            }
        }
        merged
    }

    /// "75%" or "200 ms".
    pub fn amount(&self, value: f64) -> String {
        self.with_unit(&words::number(value))
    }

    /// Like [`Self::amount`], but never rounded.
    pub fn exactly(&self, value: f64) -> String {
        let is_exact = words::number(value).replace(',', "").parse() == Ok(value);
        if is_exact { self.amount(value) } else { self.with_unit(&value.to_string()) }
    }

    pub fn with_unit(&self, digits: &str) -> String {
        match self.unit {
            "" | "%" => format!("{digits}{}", self.unit),
            unit => format!("{digits} {unit}"),
        }
    }

    /// All that one unit has of a spare metric, if that is known. `memory` is the unit's, in bytes.
    pub fn whole(&self, memory: Option<f64>) -> Option<f64> {
        match self.unit {
            "%" => Some(100.0),
            "bytes" => memory,
            _ => None,
        }
    }
}
