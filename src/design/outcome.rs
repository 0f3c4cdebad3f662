//! A design's run, and what can be said about it, whichever the cloud.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use super::{Design, Policy};
use crate::finding::Place;
use crate::load::Workload;
use crate::sim::overlay::{Clock, Explanation, Guide, Lane};
use crate::sim::{Assumptions, Summary, Trace, Usage};
use crate::time::{self, Zone};
use crate::{alibaba, azure, words};

pub struct Outcome {
    /// What was run. The design may have moved on since.
    pub policy: Policy,
    pub assumptions: Assumptions,
    pub workload: Arc<Workload>,
    pub trace: Trace,
    pub summary: Summary,
    record: Record,
}

pub enum Record {
    Azure(Vec<azure::scaler::Reason>),
    Alibaba(alibaba::scaler::Record),
}

impl Design {
    pub fn run(&self) -> Result<Outcome, String> {
        self.run_on(&Arc::new(Workload::build(&self.load)?))
    }

    /// The engine's own work: every minute's size and values, and every event with its reason.
    pub fn trace_on(&self, workload: &Workload) -> Result<(Trace, Record), String> {
        Ok(match &self.policy {
            Policy::Azure(setting) => {
                let run = azure::scaler::simulate(setting, workload, &self.assumptions, self.load.initial)?;
                (run.trace, Record::Azure(run.reasons))
            }
            Policy::Alibaba(group) => {
                let (trace, record) =
                    alibaba::scaler::simulate(group, workload, &self.assumptions, self.load.initial)?;
                (trace, Record::Alibaba(record))
            }
        })
    }

    /// For when the load has been built already.
    pub fn run_on(&self, workload: &Arc<Workload>) -> Result<Outcome, String> {
        let (trace, record) = self.trace_on(workload)?;
        let summary = Summary::of(&trace, workload, self.usage());
        Ok(Outcome {
            policy: self.policy.clone(),
            assumptions: self.assumptions,
            workload: workload.clone(),
            trace,
            summary,
            record,
        })
    }
}

impl Outcome {
    pub fn usage(&self) -> Usage {
        self.policy.usage(self.assumptions.price)
    }

    pub fn minutes(&self) -> usize {
        self.trace.sizes.len()
    }

    pub fn time(&self, t: usize) -> time::Minute {
        self.workload.span.start + t as i64
    }

    pub fn overloads(&self) -> Vec<Range<usize>> {
        let minutes = if self.summary.overloaded_minutes > Some(0) { self.minutes() } else { 0 };
        crate::sim::overloaded_spans(&self.trace, &self.workload, 0..minutes)
    }

    /// An event's reason in a sentence, and the notifications that it would have sent.
    pub fn describe(&self, index: usize, zone: &Zone) -> (String, Vec<String>) {
        let (event, clock) = (&self.trace.events[index], Clock { start: self.time(0), zone });
        match (&self.policy, &self.record) {
            (Policy::Azure(setting), Record::Azure(reasons)) => {
                (setting.describe(event, reasons[index], &clock), setting.notified(event))
            }
            (Policy::Alibaba(group), Record::Alibaba(record)) => (
                group.describe(event, record.reasons[index], &self.assumptions, &clock),
                group.notified(event, record.reasons[index]),
            ),
            _ => Default::default(),
        }
    }

    pub fn explain(&self, t: usize, zone: &Zone) -> Explanation {
        let clock = Clock { start: self.time(0), zone };
        match (&self.policy, &self.record) {
            (Policy::Azure(setting), _) => {
                setting.explain(&self.workload, &self.assumptions, &self.trace, t, &clock)
            }
            (Policy::Alibaba(group), Record::Alibaba(record)) => {
                group.explain(&self.workload, &self.assumptions, (&self.trace, record), t, &clock)
            }
            _ => Explanation::default(),
        }
    }

    pub fn guides(&self) -> Vec<Guide> {
        match &self.policy {
            Policy::Azure(setting) => setting.guides(),
            Policy::Alibaba(group) => group.guides(&self.assumptions),
        }
    }

    pub fn lanes(&self) -> Vec<Lane> {
        match (&self.policy, &self.record) {
            (Policy::Azure(setting), _) => setting.lanes(&self.workload),
            (Policy::Alibaba(group), Record::Alibaba(record)) => {
                group.lanes(self.minutes(), &self.assumptions, record)
            }
            _ => Vec::new(),
        }
    }

    /// The item and part of the editor behind an event. A copy of a condition counts as the condition.
    pub fn author(&self, (item, part): (u32, u32)) -> (u32, u32) {
        (self.policy.azure().and_then(|it| Some(it.shown_as(it.profile(item)?).id)).unwrap_or(item), part)
    }

    /// From each minute on, the maximum in force and the field that sets it.
    pub fn ceilings(&self) -> Vec<(usize, i64, Place)> {
        match (&self.policy, &self.record) {
            (Policy::Azure(setting), _) if setting.is_on() => {
                let spans = azure::schedule::resolve(setting, self.workload.span).into_iter();
                let ceiling = |(span, index): (time::Span, Option<usize>)| {
                    let profile = setting.shown_as(&setting.profiles[index?]);
                    Some(((span.start - self.time(0)) as usize, profile.maximum, profile.place("maximum")))
                };
                spans.filter_map(ceiling).collect()
            }
            (Policy::Alibaba(group), Record::Alibaba(record)) if group.active => {
                record.bounds.iter().map(|(at, _, most)| (*at, *most, Place::top("maximum"))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// One row a minute. Missing values are empty.
    pub fn csv(&self) -> String {
        // A spreadsheet would run a cell that starts like a formula.
        let as_text = |name: String| {
            if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{name}") } else { name }
        };
        let metrics = self.workload.tracks.iter().map(|track| {
            as_text(format!("{} {}", track.key.metric, track.key.dimensions).trim_end().to_owned())
        });
        let mut header = csv::Writer::from_writer(Vec::new());
        header
            .write_record(["time", "capacity", "needed"].map(str::to_owned).into_iter().chain(metrics))
            .ok();
        let mut text = String::from_utf8(header.into_inner().unwrap_or_default()).unwrap_or_default();
        for (t, size) in self.trace.sizes.iter().enumerate() {
            write!(text, "{},{size}", time::rfc3339(self.time(t))).ok();
            let needed = self
                .workload
                .demand
                .as_ref()
                .map_or(f64::NAN, |demand| (f64::from(demand[t]) * 1e4).round() / 1e4);
            for value in [needed].into_iter().chain(self.trace.values.iter().map(|values| values[t])) {
                if value.is_nan() { write!(text, ",") } else { write!(text, ",{}", words::tidy(value)) }.ok();
            }
            text.push('\n');
        }
        text
    }
}
