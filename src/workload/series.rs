//! Where one metric's values come from, and how they answer the number of units.

use serde::{Deserialize, Serialize};

use super::{Load, Nature, SeriesKey, Shape, Watched};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub key: SeriesKey,
    pub percent: bool,
    pub curve: Curve,
    pub response: Response,
    /// Whether its figures are made up, and nobody has changed them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_sample: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Curve {
    /// The load's demand times what one unit of demand adds to this metric.
    Follows {
        per_unit: f64,
    },
    Own {
        shape: Shape,
        base: f64,
        peak: f64,
    },
    /// A `total` counts what happened during its interval, and is spread over it.
    Recorded {
        column: usize,
        total: bool,
    },
    Missing,
}

/// How a curve becomes the metric's value at `n` units. `serves` is the part of the curve that fills one unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Response {
    /// `idle + (curve − idle) × recorded_at / n`.
    Shared {
        idle: f64,
        recorded_at: RecordedAt,
        serves: Option<f64>,
    },
    /// The curve is traffic, and the metric is the percentage of `n × serves` that it takes.
    Utilisation {
        serves: f64,
    },
    Fixed {
        serves: Option<f64>,
    },
    /// The curve arrives each minute, and each unit drains `drain` a minute.
    Backlog {
        drain: f64,
        /// A deeper queue counts as overload.
        tolerated: Option<f64>,
    },
    /// What is left of the `whole` that each unit has, such as free memory: `whole − used / n`.
    /// A curve that follows the traffic is what is used. Any other is what was left at `recorded_at` units.
    Spare {
        whole: f64,
        recorded_at: RecordedAt,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RecordedAt {
    Size(f64),
    Column(usize),
}

impl Series {
    /// A series that follows the traffic. Where nothing says how, it has sample figures, and is marked so.
    /// `memory` is that of one unit in bytes, if its size is known.
    pub fn following(metric: &Watched, load: &Load, memory: Option<f64>) -> Self {
        let shared = |idle, serves| Response::Shared { idle, recorded_at: RecordedAt::Size(1.0), serves };
        let sample = sample_amount(metric);
        let (per_unit, response) = match metric.nature {
            Nature::Busy => (100.0, shared(0.0, None)),
            Nature::Memory => (45.0, shared(10.0, None)),
            Nature::Spare => {
                let whole = metric.whole(memory).unwrap_or(sample);
                (whole, Response::Spare { whole, recorded_at: RecordedAt::Size(1.0) })
            }
            Nature::PerInstance => (sample, shared(0.0, Some(sample))),
            Nature::Latency => (sample, shared(sample / 4.0, Some(sample))),
            Nature::Total | Nature::Level => (sample, Response::Fixed { serves: Some(sample) }),
            Nature::Queue => {
                let drain = if load.is_queue { load.serves() } else { sample };
                (drain, Response::Backlog { drain, tolerated: None })
            }
        };
        // What one unit serves is defined by these: all of its processor, or the messages that it works off.
        let is_known = match metric.nature {
            Nature::Busy => true,
            Nature::Queue => load.is_queue,
            _ => false,
        };
        Self {
            key: metric.key.clone(),
            percent: metric.unit == "%",
            curve: Curve::Follows { per_unit },
            response,
            is_sample: !is_known,
        }
    }
}

/// What one fully busy unit shows of a metric, for want of a real figure.
fn sample_amount(metric: &Watched) -> f64 {
    const GIGABYTE: f64 = 1_073_741_824.0;
    match (metric.nature, metric.unit) {
        (Nature::Spare, _) => 8.0 * GIGABYTE,
        (Nature::Latency, _) => 400.0,
        (_, "bytes") => 100_000_000.0,
        (_, "bytes/s") => 10_000_000.0,
        (_, "KB/min") => 100_000.0,
        _ => 1000.0,
    }
}
