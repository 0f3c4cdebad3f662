//! How a value is compared with a threshold, and which values satisfy the comparison.

use super::Direction;
use crate::choice::choice;

choice! {
    /// The wire names are Azure's.
    Operator {
        Above = "GreaterThan" => "above",
        AtLeast = "GreaterThanOrEqual" => "at least",
        Below = "LessThan" => "below",
        AtMost = "LessThanOrEqual" => "at most",
        Equals = "Equals" => "exactly",
        NotEquals = "NotEquals" => "anything but",
    }
}

impl Operator {
    #[inline(always)]
    pub fn holds(self, value: f64, threshold: f64) -> bool {
        match self {
            Self::Above => value > threshold,
            Self::AtLeast => value >= threshold,
            Self::Below => value < threshold,
            Self::AtMost => value <= threshold,
            Self::Equals => value == threshold,
            Self::NotEquals => value != threshold,
        }
    }

    /// The way that load calls for when the comparison holds: out for high values, in for low ones.
    pub fn side(self) -> Direction {
        match self {
            Self::Above | Self::AtLeast => Direction::Out,
            Self::Below | Self::AtMost => Direction::In,
            Self::Equals | Self::NotEquals => Direction::None,
        }
    }
}

/// A value from 0 to `ceiling` that satisfies every comparison, if there is one.
pub fn common_value(comparisons: &[(Operator, f64)], ceiling: f64) -> Option<f64> {
    let top = comparisons.iter().map(|(_, threshold)| threshold + 1.0).fold(1.0, f64::max);
    let mut edges: Vec<f64> = comparisons.iter().map(|(_, threshold)| *threshold).collect();
    edges.extend([0.0, if ceiling.is_finite() { ceiling } else { top }]);
    edges.retain(|edge| (0.0..=ceiling).contains(edge));
    edges.sort_by(f64::total_cmp);
    let middles = edges.windows(2).map(|pair| pair[0].midpoint(pair[1]));
    let mut candidates = middles.chain(edges.iter().copied());
    candidates
        .find(|value| comparisons.iter().all(|(operator, threshold)| operator.holds(*value, *threshold)))
}
