//! Replies of Azure Monitor's metrics API and of CloudMonitor's `DescribeMetricList`.

use std::collections::HashMap;

use serde_json::value::RawValue;

use super::assemble::{self, Series};
use super::json::{self, Object};
use super::{Importer, azure_monitor, stamp};
use crate::source::json::same_key;
use crate::time::duration;
use crate::words;
use crate::workload::heading;
use crate::workload::import::{Found, Import, Options};

const AGGREGATIONS: [&str; 7] = ["Average", "Value", "Total", "Sum", "Maximum", "Minimum", "Count"];

type Tags = Vec<(String, String)>;

/// The points of one metric with one set of tags, from however many replies.
#[derive(Default)]
struct Points {
    metric: String,
    /// What was asked for. Only series that answer one request are merged.
    request: String,
    resource: String,
    label: Label,
    tags: Tags,
    interval: Option<i64>,
    seconds: Vec<i64>,
    /// For each of [`AGGREGATIONS`], up to the last point that has it.
    values: [Vec<f64>; 7],
}

/// Replies do not say all of what they answer, so our fetch commands print it before them.
#[derive(Clone, Default)]
struct Label {
    metric: Option<String>,
    filter: Option<String>,
    /// The one that a rule names, where another was asked in its place.
    resource: Option<String>,
    /// What makes the reply's unit that of the metric.
    factor: Option<f64>,
}

#[derive(Default)]
pub struct Replies {
    all: Vec<Points>,
    positions: HashMap<(String, String, Tags), usize>,
    label: Label,
    /// Counts the unnamed metrics in CloudMonitor's replies.
    request: usize,
    awaits_page: bool,
    remarks: Vec<String>,
}

pub fn read(replies: &[&RawValue], reading: &mut Importer) -> Result<Import, String> {
    let mut collected = Replies::default();
    replies.iter().try_for_each(|reply| collected.add_reply(reply))?;
    collected.finish(reading, &|_| true)
}

impl Replies {
    /// Adds the replies of one file. Those before a fault are kept.
    pub fn add(&mut self, text: &str) -> Result<(), String> {
        self.label = Label::default();
        for reply in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
            self.add_reply(reply.map_err(json::not_json)?)?;
        }
        Ok(())
    }

    /// The series that `is_wanted` takes, as a recording of this name.
    pub fn import(self, name: &str, is_wanted: &dyn Fn(&Found) -> bool) -> Result<Import, String> {
        let (options, mut progress) = (Options::default(), |_| ());
        let mut reading = Importer::new(&options, &mut progress);
        let mut import = self.finish(&mut reading, is_wanted)?;
        (import.recording.name, import.remarks) = (name.to_owned(), reading.remarks);
        Ok(import)
    }

    fn add_reply(&mut self, reply: &RawValue) -> Result<(), String> {
        if azure_monitor::is_reply(reply.get()) {
            return self.azure(reply);
        }
        let object = Object::of(reply);
        if object.get("Datapoints").is_some() {
            self.cloud_monitor(&object)
        } else if ["MetricName", "Filter", "Of"].iter().any(|key| object.get(key).is_some()) {
            let (metric, filter) = (object.text("MetricName"), object.text("Filter"));
            self.label =
                Label { metric, filter, resource: object.text("Resource"), factor: object.number("Factor") };
            Ok(())
        } else {
            self.azure(reply)
        }
    }

    fn finish(
        mut self,
        reading: &mut Importer,
        is_wanted: &dyn Fn(&Found) -> bool,
    ) -> Result<Import, String> {
        reading.remarks.append(&mut self.remarks);
        if self.awaits_page {
            reading.remarks.push("This is one page of several. Paste the further pages after it.".to_owned());
        }
        let all =
            self.all.into_iter().flat_map(Points::into_series).filter(|series| is_wanted(&series.found));
        let mut import = assemble::recording(all.collect(), reading)?;
        (1..).zip(&mut import.series).for_each(|(number, found)| found.number = number);
        import.recording.clock = reading.chosen_zone()?.map(|zone| zone.name().to_owned());
        reading.form.zone = import.recording.clock.clone();
        Ok(import)
    }

    fn points(&mut self, metric: &str, request: &str, tags: Tags) -> &mut Points {
        let (metric, request) = (metric.to_owned(), request.to_owned());
        let position =
            *self.positions.entry((metric.clone(), request.clone(), tags.clone())).or_insert(self.all.len());
        if position == self.all.len() {
            self.all.push(Points { metric, request, tags, label: self.label.clone(), ..Points::default() });
        }
        &mut self.all[position]
    }

    fn cloud_monitor(&mut self, reply: &Object) -> Result<(), String> {
        let inner = reply.text("Datapoints");
        let listed = match &inner {
            Some(text) => serde_json::from_str(text).map_err(json::not_json)?,
            None => reply.list("Datapoints"),
        };
        let metric = reply.text("MetricName").or(self.label.metric.clone()).unwrap_or_default();
        // Without a name, a reply that goes over the same times again is about another metric.
        if let Some(first) = listed.first().filter(|_| metric.is_empty() && !self.awaits_page) {
            let (second, instance) = (time_of(&Object::of(first))?, instance_of(&Object::of(first)));
            let earlier = self.positions.get(&(String::new(), format!("{} None", self.request), instance));
            self.request +=
                usize::from(earlier.is_some_and(|earlier| self.all[*earlier].seconds.contains(&second)));
        }
        let request = format!("{} {:?}", self.request, self.label.filter);
        let period = reply.number("Period").map(|seconds| seconds as i64);
        for point in listed.into_iter().map(Object::of) {
            let points = self.points(&metric, &request, instance_of(&point));
            points.interval = period;
            points.add(time_of(&point)?, AGGREGATIONS.map(|key| point.number(key)));
        }
        self.awaits_page = reply.text("NextToken").is_some_and(|token| !token.is_empty());
        Ok(())
    }

    fn azure(&mut self, reply: &RawValue) -> Result<(), String> {
        for (metric, interval) in azure_monitor::metrics(reply)? {
            let name = self.label.metric.as_deref().or(metric.name()).unwrap_or("value").to_owned();
            if let Some(message) = metric.error() {
                self.remarks.push(format!("Azure reported for {name}: {}", words::quoted(message)));
            }
            let resource =
                self.label.resource.as_ref().map_or_else(|| metric.resource(), |id| id.to_lowercase());
            // As a digest, since a thousand series would each hold the tags of all.
            let tags =
                format!("{:?}", metric.series().iter().map(|series| series.tags()).collect::<Vec<_>>());
            let request =
                format!("{resource} {:?} {}", self.label.filter, crate::checksum::of(tags.as_bytes()));
            for series in metric.series() {
                let points = self.points(&name, &request, series.tags());
                (points.interval, points.resource) =
                    (interval.as_deref().and_then(duration::parse), resource.clone());
                for point in series.points() {
                    points.add(written_seconds(&point.time)?, point.values());
                }
            }
        }
        self.label = Label::default();
        Ok(())
    }
}

fn instance_of(point: &Object) -> Tags {
    let is_tag =
        |key: &str| ["userId", "timestamp"].iter().chain(&AGGREGATIONS).all(|other| !same_key(key, other));
    point
        .members()
        .filter(|(key, _)| is_tag(key))
        .filter_map(|(key, value)| Some((key.to_owned(), json::text(value)?)))
        .collect()
}

fn time_of(point: &Object) -> Result<i64, String> {
    let stamp = point.get("timestamp").ok_or("A data point has no timestamp.")?.get();
    point
        .number("timestamp")
        .and_then(stamp::epoch_seconds)
        .map_or_else(|| written_seconds(stamp.trim_matches('"')), Ok)
}

fn written_seconds(stamp: &str) -> Result<i64, String> {
    if let Ok(time) = chrono::DateTime::parse_from_rfc3339(stamp) {
        return Ok(time.timestamp());
    }
    let (digits, offset) = crate::time::parse_iso(stamp)
        .ok_or_else(|| format!("The timestamp {} is not a time.", words::quoted(stamp)))?;
    Ok(digits.and_utc().timestamp() - offset.unwrap_or(0) * 60)
}

impl Points {
    /// `values` are in the order of [`AGGREGATIONS`].
    fn add(&mut self, second: i64, values: [Option<f64>; 7]) {
        for (value, column) in values.into_iter().zip(&mut self.values) {
            if let Some(value) = value.filter(|value| value.abs() <= crate::limits::NUMBER) {
                column.resize(self.seconds.len(), f64::NAN);
                column.push(value * self.label.factor.unwrap_or(1.0));
            }
        }
        self.seconds.push(second);
    }

    /// The first aggregation present goes by the metric's name, and the others say which they are.
    fn into_series(self) -> Vec<Series> {
        let seconds: std::rc::Rc<[i64]> = self.seconds.into();
        let present = AGGREGATIONS.iter().zip(self.values).filter(|(_, values)| !values.is_empty());
        let series = present.enumerate().map(|(rank, (key, mut values))| {
            values.resize(seconds.len(), f64::NAN);
            let stem = match (self.metric.as_str(), rank) {
                ("", _) => (*key).to_owned(),
                (metric, 0) => metric.to_owned(),
                (metric, _) => format!("{metric} ({key})"),
            };
            let found = Found {
                title: (*key).to_owned(),
                names: Vec::from_iter(Some(self.metric.clone()).filter(|metric| !metric.is_empty())),
                resource: self.resource.clone(),
                filter: self.label.filter.clone(),
                tags: self.tags.clone(),
                statistic: heading::statistic_in(key),
                ..Found::default()
            };
            let family = format!("{} {} {key}", self.metric, self.request);
            Series {
                stem,
                subject: self.metric.clone(),
                family,
                found,
                interval: self.interval,
                seconds: seconds.clone(),
                values,
            }
        });
        series.collect()
    }
}
