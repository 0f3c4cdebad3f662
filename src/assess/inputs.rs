//! What a design's figures rest on, each with where it comes from.

use crate::choice::{Choice, choice};
use crate::design::Design;
use crate::words::{self, quoted};
use crate::workload::{Curve, Provenance, RecordedAt, Response};

choice! {
    Subject { Traffic = "traffic" => "Traffic", Capacity = "capacity" => "Capacity", Price = "price" => "Price", Timing = "timing" => "Timing" }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub subject: Subject,
    pub provenance: Provenance,
    /// A sentence, without a full stop.
    pub text: String,
}

impl Design {
    pub fn inputs(&self) -> Vec<Input> {
        let all = [
            (Subject::Traffic, Some((self.traffic_provenance(), words::capitalised(&self.load_in_words())))),
            (Subject::Capacity, self.capacity_input()),
            (Subject::Price, self.price_input()),
            (Subject::Timing, Some(self.timing_input())),
        ];
        all.into_iter()
            .filter_map(|(subject, input)| {
                input.map(|(provenance, text)| Input { subject, provenance, text })
            })
            .collect()
    }

    pub fn traffic_provenance(&self) -> Provenance {
        match &self.load.recording {
            Some(_) => Provenance::Measured,
            None if self.load.is_sample() => Provenance::Sample,
            None => Provenance::Given,
        }
    }

    /// What the traffic is counted in.
    pub fn traffic_measure(&self) -> String {
        match &self.load.traffic {
            Some(traffic) => traffic.measure.clone(),
            None => format!("{}s' worth of work", self.policy().unit()),
        }
    }

    /// "7 days of “orders.csv”, in Berlin time".
    pub fn load_in_words(&self) -> String {
        let load = &self.load;
        let what = match &load.recording {
            Some(recording) => quoted(&recording.name),
            None => {
                let [base, peak] = [load.base, load.peak].map(|units| words::number(units * load.serves()));
                let kind = if load.is_sample() { "sample" } else { "load" };
                format!(
                    "the {kind} {}, from {base} to {peak} {}",
                    quoted(load.shape.words()),
                    self.traffic_measure()
                )
            }
        };
        let mut text =
            format!("{} of {what}, in {} time", words::minutes(load.span().minutes()), load.clock().city());
        if load.growth != 0.0 {
            text += &format!(", growing {}% a year", words::number(load.growth));
        }
        if !load.events.is_empty() {
            text += &format!(", with {}", words::count(load.events.len(), "dated event"));
        }
        text
    }

    fn capacity_input(&self) -> Option<(Provenance, String)> {
        let (load, unit) = (&self.load, self.policy().unit());
        if let Some(traffic) = &load.traffic {
            let verb = if load.is_queue { "works off" } else { "serves" };
            return Some((
                traffic.source(),
                format!("One {unit} {verb} {} {}", words::number(traffic.serves), traffic.measure),
            ));
        }
        let recording = load.recording.as_ref()?;
        let mut recorded = load.series.iter().filter(|series| matches!(series.curve, Curve::Recorded { .. }));
        recorded.find_map(|series| match series.response {
            Response::Utilisation { serves }
            | Response::Shared { serves: Some(serves), .. }
            | Response::Fixed { serves: Some(serves) } => {
                Some((Provenance::Given, format!("One {unit} serves {} of it", words::number(serves))))
            }
            Response::Shared { recorded_at, .. } | Response::Spare { recorded_at, .. } => {
                Some(match recorded_at {
                    RecordedAt::Size(size) => {
                        (Provenance::Given, format!("It was recorded at a size of {}", words::number(size)))
                    }
                    RecordedAt::Column(column) => (
                        Provenance::Measured,
                        format!(
                            "The size at each time is in {}",
                            quoted(&recording.columns.get(column)?.name)
                        ),
                    ),
                })
            }
            Response::Fixed { serves: None } | Response::Backlog { .. } => None,
        })
    }

    fn price_input(&self) -> Option<(Provenance, String)> {
        let tariff = self.tariff();
        let price = format!("{}{} for each {}-hour", tariff.currency.words(), tariff.price?, tariff.unit);
        Some(match self.listed_price().zip(self.sku()) {
            Some((listed, sku)) => (
                Provenance::Listed,
                format!(
                    "{price}: {} in {}, as of {}, from {}",
                    sku.title(),
                    listed.region,
                    listed.date,
                    listed.source
                ),
            ),
            None => (Provenance::Given, price),
        })
    }

    fn timing_input(&self) -> (Provenance, String) {
        let (own, usual) = (&self.assumptions, self.policy().default_assumptions());
        let is_usual = (own.metric_lag, own.resize_delay) == (usual.metric_lag, usual.resize_delay);
        let text = format!(
            "Rules see data that is {} old, and new capacity serves {} after a decision{}",
            words::minutes(own.metric_lag),
            words::minutes(own.resize_delay),
            if is_usual { ". These are typical values, which a run history can check" } else { "" }
        );
        (if is_usual { Provenance::Listed } else { Provenance::Given }, text)
    }
}
