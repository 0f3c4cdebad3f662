//! What is known about a metric, and the sample series that suits it.

use serde::{Deserialize, Serialize};

use super::{Curve, RecordedAt, Response, Series};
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

    /// Whether twice the units roughly halve it.
    pub fn is_shared(self) -> bool {
        matches!(self, Self::Busy | Self::Memory | Self::PerInstance)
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
    /// Where the policy scales out on one minute's value, which sets the size of a sample curve.
    pub threshold: f64,
    pub divided: bool,
    /// The one that a recording of it should hold.
    pub statistic: Statistic,
}

impl Watched {
    pub fn new(key: SeriesKey, known: Option<&Metric>) -> Self {
        let nature = known.map_or_else(|| Nature::guess(&key.metric), |metric| metric.nature);
        let unit = known.map_or(if nature.is_percent() { "%" } else { "" }, |metric| metric.unit);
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

    /// A series that follows demand and crosses the threshold before the units are full.
    pub fn sample_series(&self, peak_units: f64) -> Series {
        let threshold = if self.threshold > 0.0 { self.threshold } else { 100.0 };
        let full = two_digits(threshold / 0.7);
        let shared = |idle, serves| Response::Shared { idle, recorded_at: RecordedAt::Size(1.0), serves };
        let (per_unit, response) = match self.nature {
            Nature::Busy => (100.0, shared(0.0, None)),
            Nature::Memory => (45.0, shared(10.0, None)),
            Nature::PerInstance => (full, shared(0.0, Some(full))),
            Nature::Latency => {
                (two_digits(threshold), shared(two_digits(threshold / 4.0), Some(two_digits(threshold))))
            }
            Nature::Total | Nature::Level => {
                let each =
                    if self.divided { full } else { two_digits(2.0 * threshold / peak_units.max(1.0)) };
                (each, Response::Fixed { serves: Some(each) })
            }
            Nature::Queue => {
                let depth = if self.divided { threshold * peak_units.max(1.0) } else { threshold };
                let drain = two_digits(depth / 4.0);
                (drain, Response::Backlog { drain, tolerated: two_digits(depth * 10.0) })
            }
        };
        Series {
            key: self.key.clone(),
            percent: self.unit == "%",
            curve: Curve::Follows { per_unit },
            response,
        }
    }
}

fn two_digits(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}
