//! An assessment as lines of text and as JSON, the same in every command.

use serde_json::{Value, json};

use crate::assess::{Assessment, Judgement, Tried, Verdict};
use crate::choice::Choice;
use crate::words;

impl Judgement {
    pub fn json(&self) -> Value {
        json!({ "promise": self.promise, "passed": self.passed(), "status": self.status, "found": self.found })
    }
}

impl Tried {
    pub fn all_json(all: &[Self]) -> Value {
        all.iter().map(|tried| json!({ "name": tried.name, "summary": tried.summary })).collect()
    }
}

impl Assessment {
    /// The verdict, what the figures rest on, and the caveats.
    pub fn opening_lines(&self) -> Vec<String> {
        let mut lines = vec![format!("Verdict: {}. {}.", self.verdict.wire(), self.headline())];
        if self.caveats.iter().all(|caveat| caveat.to_string() != self.reason()) {
            lines.push(self.reason());
        }
        lines.extend(self.caveats.iter().map(|caveat| format!("caveat[{}]: {caveat}", caveat.code())));
        lines.extend(self.inputs.iter().map(|input| {
            format!("{} ({}): {}.", input.subject.words(), input.provenance.words(), input.text)
        }));
        lines
    }

    /// The totals, the scenarios and the expectations.
    pub fn result_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if let Ok(summary) = &self.summary {
            let sample = if self.rests_on_sample() { "On the sample: " } else { "" };
            lines.push(format!("{sample}{}", summary.line(self.tariff)));
            let events = match summary.event_unit_hours {
                0.0 => String::new(),
                extra => format!(", and one-off events add {}", self.tariff.words(extra)),
            };
            let month = if self.rests_on_sample() { "A month of the sample" } else { "An ordinary month" };
            lines.push(format!(
                "That is over {}. {month} costs {}{events}.",
                words::minutes(summary.minutes as i64),
                summary.monthly_text(self.tariff)
            ));
        }
        lines.extend(
            self.scenarios
                .iter()
                .map(|tried| format!("  {}: {}", tried.name, tried.summary.line(self.tariff))),
        );
        lines.extend(self.expectations.iter().map(|judgement| {
            let mark = if judgement.status == Verdict::Fail { "FAIL" } else { judgement.status.wire() };
            format!("{mark}  {}: {}", judgement.promise, judgement.found)
        }));
        lines
    }

    /// `object` with the keys that every command gives for an assessment.
    pub fn added_to(&self, mut object: Value) -> Value {
        object["verdict"] = json!(self.verdict);
        object["caveats"] = self.caveats_json();
        object["inputs"] = self.inputs.iter().map(|input| json!({ "subject": input.subject, "provenance": input.provenance, "text": input.text })).collect();
        object["expectations"] = self.expectations.iter().map(Judgement::json).collect();
        object
    }

    pub fn caveats_json(&self) -> Value {
        self.caveats
            .iter()
            .map(|caveat| json!({ "code": caveat.code(), "message": caveat.to_string() }))
            .collect()
    }
}
