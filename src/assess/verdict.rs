//! Whether a policy is good, and that in a sentence.

use super::{Assessment, Caveat, Judgement};
use crate::choice::choice;
use crate::design::Edit;
use crate::finding::{Finding, Severity};
use crate::sku::Sku;
use crate::words;

choice! {
    Verdict { Untested = "untested" => "Untested", Pass = "pass" => "Passes", Fail = "fail" => "Fails" }
}

impl Verdict {
    /// A policy of which nothing is expected is untested. One that the cloud would refuse fails.
    pub fn of(expectations: &[Judgement], findings: &[Finding<Edit>]) -> Self {
        let is_refused = findings.iter().any(|finding| finding.severity == Severity::Error);
        if is_refused || expectations.iter().any(|judgement| judgement.status == Self::Fail) {
            Self::Fail
        } else if !expectations.is_empty() && expectations.iter().all(Judgement::passed) {
            Self::Pass
        } else {
            Self::Untested
        }
    }
}

impl Assessment {
    /// The verdict as one sentence, without a full stop.
    pub fn headline(&self) -> String {
        let failed = self.expectations.iter().find(|judgement| judgement.status == Verdict::Fail);
        let summary = match (&self.summary, failed) {
            (Err(_), _) => return "The policy cannot run yet".to_owned(),
            _ if self.count(Severity::Error) > 0 => return "The cloud would refuse this policy".to_owned(),
            (_, Some(failed)) => return failed.failure.clone(),
            _ if self.rests_on_sample() => return "This shows how the rules behave, on a sample".to_owned(),
            (Ok(summary), None) => summary,
        };
        let service = match (summary.longest_wait_minutes, summary.overloaded_minutes) {
            (Some(0.0), _) => "No message waits".to_owned(),
            (Some(wait), _) => format!("Messages wait up to {}", words::wait(wait)),
            (None, Some(0))
                if summary.pinned_minutes > 0 || self.caveats.iter().any(Caveat::hides_overload) =>
            {
                "No overload is seen".to_owned()
            }
            (None, Some(0)) => "Never overloaded".to_owned(),
            (None, Some(_)) => format!(
                "Overloaded for {} in {}",
                summary.overload_text(),
                words::minutes(summary.minutes as i64)
            ),
            (None, None) => "Overload is unknown".to_owned(),
        };
        if self.caveats.iter().any(|caveat| caveat.code() == "missing-data" && caveat.hides_overload()) {
            return format!("{service}, but too much data is missing");
        }
        format!("{service}, for {} a month", summary.monthly_text(self.tariff))
    }

    /// Why the verdict is what it is, in a sentence or two.
    pub fn reason(&self) -> String {
        let error = self.findings.iter().find(|finding| finding.severity == Severity::Error);
        let with_status = |status| self.expectations.iter().find(|judgement| judgement.status == status);
        let doubt = self.caveats.iter().find(|caveat| caveat.is_sample() || caveat.hides_overload());
        match (&self.summary, error, with_status(Verdict::Fail), doubt, with_status(Verdict::Untested)) {
            (Err(cause), ..) => cause.clone(),
            (_, Some(error), ..) => error.message(),
            (_, _, Some(failed), ..) => format!("Expected: {}.", words::uncapitalised(&failed.promise)),
            (.., Some(doubt), _) => doubt.to_string(),
            (.., Some(untested)) => format!("{}: {}.", untested.promise, untested.found),
            _ if self.expectations.is_empty() => {
                "Nothing is expected of the policy yet, so nothing has been tested.".to_owned()
            }
            _ => self.reason_of_a_pass(),
        }
    }

    /// With what a reader who stops at the verdict must still know.
    fn reason_of_a_pass(&self) -> String {
        let met = match self.expectations.len() {
            1 => "It meets its expectation.".to_owned(),
            2 => "It meets both expectations.".to_owned(),
            count => format!("It meets all {count} expectations."),
        };
        let caveat = self.caveats.iter().find(|caveat| caveat.qualifies_a_pass()).map(Caveat::to_string);
        let warning = self.findings.iter().find(|finding| finding.severity == Severity::Warning);
        match caveat.or(warning.map(|warning| format!("There is a warning: {}", warning.headline))) {
            Some(but) => format!("{met} {but}"),
            None => met,
        }
    }

    /// For a policy that scales another size than its workload was `known` for. A smaller one may serve less.
    pub fn doubt_the_size(&mut self, known: &Sku, now: &Sku) {
        self.caveats.insert(0, Caveat::OtherSize { known: known.title(), now: now.title() });
        if now.cores < known.cores {
            for judgement in self.expectations.iter_mut().filter(|judgement| judgement.passed()) {
                judgement.status = Verdict::Untested;
                judgement.found += ", but what the smaller size serves is unknown";
            }
            self.verdict = Verdict::of(&self.expectations, &self.findings);
        }
    }
}
