//! The traffic in the user's own terms, and where each figure of a load comes from.

use serde::{Deserialize, Serialize};

use super::{Curve, Load, Response, Shape};
use crate::choice::choice;

choice! {
    /// Designs of formats 1 and 2 do not say, and count as given.
    Provenance {
        Given = "given" => "given",
        Measured = "measured" => "measured",
        Listed = "listed" => "listed",
        Sample = "sample" => "sample",
    }
}

impl Provenance {
    fn is_given(&self) -> bool {
        *self == Self::Given
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Traffic {
    /// Such as "messages a second".
    pub measure: String,
    /// How much of it takes one unit to 100%.
    pub serves: f64,
    /// Of `serves`.
    #[serde(default, skip_serializing_if = "Provenance::is_given")]
    pub provenance: Provenance,
    /// The column of the recording that holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
}

const SAMPLE_SERVES: f64 = 1000.0;

impl Traffic {
    pub const OF_A_NAMESPACE: &str = "messages a second";
    pub const OF_A_QUEUE: &str = "messages a minute";

    pub fn given(measure: &str, serves: f64) -> Self {
        Self { measure: measure.to_owned(), serves, provenance: Provenance::Given, column: None }
    }

    /// For when the user has yet to say what one unit serves.
    pub fn sample(measure: &str) -> Self {
        Self { provenance: Provenance::Sample, ..Self::given(measure, SAMPLE_SERVES) }
    }

    /// A sample figure that has been changed in the design file is a given one.
    pub fn source(&self) -> Provenance {
        if self.provenance == Provenance::Sample && self.serves != SAMPLE_SERVES {
            Provenance::Given
        } else {
            self.provenance
        }
    }
}

impl Load {
    /// The traffic that fills one unit. A load without terms of its own is counted in units.
    pub fn serves(&self) -> f64 {
        self.traffic.as_ref().map_or(1.0, |traffic| traffic.serves)
    }

    pub fn traffic_column(&self) -> Option<usize> {
        self.traffic.as_ref()?.column.filter(|_| self.recording.is_some())
    }

    /// Whether the traffic itself is made up.
    pub fn is_sample(&self) -> bool {
        self.has_made_up_level() && self.shape == Shape::BusinessWeek && !self.is_chosen
    }

    /// Whether only its shape is the user's.
    pub fn has_assumed_level(&self) -> bool {
        self.has_made_up_level() && !self.is_sample()
    }

    fn has_made_up_level(&self) -> bool {
        self.recording.is_none() && self.sample == Some((self.base, self.peak))
    }

    /// Takes what is only a sample as given.
    pub fn confirm(&mut self) {
        self.sample = None;
        self.traffic.iter_mut().for_each(|traffic| traffic.provenance = Provenance::Given);
    }

    /// `base` and `peak` stay as many units as they are.
    pub fn set_traffic(&mut self, traffic: Traffic) {
        let serves = traffic.serves;
        self.traffic = Some(traffic);
        if !self.is_queue {
            return;
        }
        self.traffic.iter_mut().for_each(|traffic| Traffic::OF_A_QUEUE.clone_into(&mut traffic.measure));
        for series in &mut self.series {
            if let (Curve::Follows { per_unit }, Response::Backlog { drain, .. }) =
                (&mut series.curve, &mut series.response)
            {
                (*per_unit, *drain, series.is_sample) = (serves, serves, false);
            }
        }
    }

    /// The traffic stays as it is, so the units that it needs change.
    pub fn set_serves(&mut self, serves: f64, provenance: Provenance) {
        let Some(traffic) = self.traffic.clone() else { return };
        let factor = traffic.serves / serves;
        (self.base, self.peak) = (self.base * factor, self.peak * factor);
        self.sample = self.sample.map(|(base, peak)| (base * factor, peak * factor));
        self.set_traffic(Traffic { serves, provenance, ..traffic });
    }

    pub fn set_queue(&mut self, is_queue: bool) {
        self.is_queue = is_queue;
        let is_in_other_terms =
            |traffic: &Traffic| traffic.column.is_none() && traffic.measure != Traffic::OF_A_QUEUE;
        if is_queue {
            // What a unit serves in other terms does not say how many messages it works off.
            let traffic = self.traffic.take().filter(|traffic| !is_in_other_terms(traffic));
            self.set_traffic(traffic.unwrap_or(Traffic::sample(Traffic::OF_A_QUEUE)));
        }
    }

    /// Whether messages can wait. In older designs only a metric says so.
    pub fn has_queue(&self) -> bool {
        let is_backlog = |series: &super::Series| {
            matches!(series.response, Response::Backlog { .. }) && series.curve != Curve::Missing
        };
        self.is_queue || self.series.iter().any(is_backlog)
    }
}
