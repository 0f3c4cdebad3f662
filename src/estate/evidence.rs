//! Reads the metrics and the history of one setting into a design.

use super::doubt::Doubt;
use super::sorting::headed;
use super::{Lead, Shelf, Unread};
use crate::design::{Design, Policy, Promise};
use crate::source::decode;
use crate::workload::feed::{Basis, Feed};
use crate::workload::import::{Found, Import};
use crate::workload::matching::{self, Match};
use crate::workload::reader::Replies;
use crate::workload::{RecordedAt, Watched};

/// The longest that a message may wait before a queue counts as short of consumers.
const WAIT_MINUTES: f64 = 5.0;

pub struct Case {
    /// It has a sample load if the data does not suffice.
    pub design: Design,
    /// Production's size in each minute of the recording, with NaN where that is unknown. Empty without one.
    pub sizes: Vec<f32>,
    pub doubts: Vec<Doubt>,
    /// Why it cannot be played, if it cannot.
    pub lack: Option<Doubt>,
    pub unread: Vec<Unread>,
}

impl Case {
    pub fn of(lead: &Lead, shelf: &mut Shelf) -> Self {
        let mut case = Self {
            design: lead.document.design.clone(),
            sizes: Vec::new(),
            doubts: lead.doubts.clone(),
            lack: None,
            unread: Vec::new(),
        };
        case.lack = case.gather(lead, shelf).err();
        let promise = if case.design.load.is_queue {
            Promise::Wait { most_minutes: WAIT_MINUTES }
        } else {
            Promise::Overload { most_minutes: 0 }
        };
        case.design.expectations.push(promise.into());
        case
    }

    fn gather(&mut self, lead: &Lead, shelf: &mut Shelf) -> Result<(), Doubt> {
        let lacks_policy = |doubt: &&Doubt| {
            matches!(doubt, Doubt::PartOfPolicy)
                || matches!(doubt, Doubt::NotCollected { part, .. } if part == "policy")
        };
        if let Some(doubt) = self.doubts.iter().find(lacks_policy) {
            return Err(doubt.clone());
        }
        if lead.metrics.is_empty() && !lead.is_running {
            return Err(Doubt::NotRunning);
        }
        let policy = self.design.policy().clone();
        let watched = policy.watched();
        let import = self.read_metrics(lead, shelf, &watched);
        let columns: Vec<Option<usize>> =
            watched.iter().map(|metric| column_of(import.as_ref()?, &policy, metric)).collect();
        let guides = policy.guides(&self.design.assumptions);
        let is_needed = |metric: &Watched| {
            columns.iter().all(Option::is_none) || guides.iter().any(|guide| guide.key.same(&metric.key))
        };
        let unfed: Vec<String> = watched
            .iter()
            .zip(&columns)
            .filter(|(metric, column)| column.is_none() && is_needed(metric))
            .map(|(metric, _)| metric.label.clone())
            .collect();
        let Some(import) = import.filter(|_| unfed.is_empty()) else {
            let is_cause = |doubt: &&Doubt| {
                matches!(doubt, Doubt::Damaged(_))
                    || matches!(doubt, Doubt::NotCollected { part, .. } if part == "metrics")
            };
            return Err(self.doubts.iter().find(is_cause).cloned().unwrap_or(Doubt::Unfed(unfed)));
        };
        for (metric, column) in watched.iter().zip(&columns) {
            // That instances are averaged is how a group's metric is defined.
            let own = column.filter(|column| import.series[*column].tags.len() < 2);
            self.doubts.extend(
                own.into_iter().flat_map(|column| import.doubts(metric, column, false)).map(Doubt::OfMetrics),
            );
        }
        self.feed(&import, columns)?;
        self.read_history(lead, shelf);
        if self.sizes.is_empty() {
            let history = self.design.history.as_ref().ok_or(Doubt::NoSizes)?;
            self.sizes = history.known_sizes(self.design.load.span(), self.design.assumptions.delay() as i64);
        }
        self.design.load.initial = self.sizes.iter().find(|size| !size.is_nan()).map(|size| *size as i64);
        self.design.settle();
        Ok(())
    }

    /// Only the series that are of this setting.
    fn read_metrics(&mut self, lead: &Lead, shelf: &mut Shelf, watched: &[Watched]) -> Option<Import> {
        let mut replies = Replies::default();
        for entry in &lead.metrics {
            let read = shelf
                .whole(entry)
                .map_err(|cause| cause.to_string())
                .and_then(|bytes| replies.add(headed(&decode(&bytes).0).1));
            if let Err(cause) = read {
                self.unread.push(Unread::new(&entry.name, cause));
                self.doubts.push(Doubt::Damaged(entry.name.clone()));
            }
        }
        let policy = self.design.policy();
        let is_own = |found: &Found| {
            let is_watched = watched.iter().any(|metric| policy.is_measured_by(metric, found))
                || policy.has_arrivals_in(found);
            policy.has_sizes_in(found) || (is_watched && is_of_instances(found, lead.instances.as_deref()))
        };
        let import = replies.import(&format!("Metrics of {}", self.design.name), &is_own).ok()?;
        self.doubts.extend(import.remarks.iter().cloned().map(Doubt::OfMetrics));
        Some(import)
    }

    fn feed(&mut self, import: &Import, columns: Vec<Option<usize>>) -> Result<(), Doubt> {
        let policy = self.design.policy();
        let column = |fits: &dyn Fn(&Found) -> bool| import.series.iter().position(fits);
        let traffic = column(&|found| policy.has_arrivals_in(found));
        // A setting that is switched off reports no capacity.
        let present = policy.azure().and_then(|setting| setting.target.capacity).filter(|_| !policy.is_on());
        let basis = match (column(&|found| policy.has_sizes_in(found)), present) {
            (Some(sizes), _) => {
                self.sizes = import.recording.by_minute(sizes).into_iter().map(|size| size as f32).collect();
                Basis::RecordedAt(RecordedAt::Column(sizes))
            }
            (None, Some(size)) => {
                self.sizes = vec![size as f32; import.recording.span().minutes() as usize];
                self.doubts.push(Doubt::PresentSize(size));
                Basis::RecordedAt(RecordedAt::Size(size as f64))
            }
            (None, None) => Basis::Replay,
        };
        // A queue's arrivals show what a consumer works off only if there was a backlog.
        let feed = Feed { columns, traffic, basis };
        if traffic.is_some() && self.design.use_recording(import, &feed).is_ok() {
            return Ok(());
        }
        self.design.use_recording(import, &Feed { traffic: None, ..feed }).map_err(Doubt::OfMetrics)
    }

    /// Without a log that can be used, the recorded sizes are the history.
    fn read_history(&mut self, lead: &Lead, shelf: &mut Shelf) {
        let mut logs = Vec::new();
        for entry in &lead.logs {
            let text = shelf
                .whole(entry)
                .map(|bytes| headed(&decode(&bytes).0).1.to_owned())
                .map_err(|cause| cause.to_string());
            match text.and_then(|text| Ok((crate::assess::history::read::has_actions(&text)?, text))) {
                Ok((true, text)) => logs.push((entry.name.clone(), text)),
                Ok((false, _)) => {}
                Err(cause) => self.unread.push(Unread::new(&entry.name, cause)),
            }
        }
        match self.design.take_history(&logs) {
            Ok(remarks) => self.doubts.extend(remarks.into_iter().map(Doubt::OfHistory)),
            Err(_) if logs.is_empty() => {}
            Err(cause) => {
                self.doubts.push(Doubt::UnusedLog(cause));
                self.design.take_history(&[]).ok();
            }
        }
    }
}

fn column_of(import: &Import, policy: &Policy, metric: &Watched) -> Option<usize> {
    let all = 0..import.series.len();
    let own: Vec<usize> =
        all.filter(|column| policy.is_measured_by(metric, &import.series[*column])).collect();
    match matching::narrowed(&import.series, own, metric) {
        Match::One(column) => Some(column),
        Match::Nothing | Match::Unclear(_) => None,
    }
}

fn is_of_instances(found: &Found, instances: Option<&[String]>) -> bool {
    let mut named = found.tags.iter().filter(|(name, _)| name.eq_ignore_ascii_case("instanceId"));
    named.all(|(_, id)| instances.is_none_or(|own| own.contains(id)))
}
