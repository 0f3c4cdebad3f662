//! Replies of Azure Monitor's metrics API and of CloudMonitor's `DescribeMetricList`.

use std::collections::HashMap;

use serde_json::value::RawValue;

use super::assemble::{self, Series};
use super::json::{self, Object};
use super::{Importer, stamp};
use crate::source::json::same_key;
use crate::time::{self, duration};
use crate::words;
use crate::workload::heading;
use crate::workload::import::{Found, Import};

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
    /// What makes the reply's unit that of the metric.
    /// The one that a rule names, where another was asked in its place.
    resource: Option<String>,
    factor: Option<f64>,
}

#[derive(Default)]
struct Collected {
    all: Vec<Points>,
    positions: HashMap<(String, String, Tags), usize>,
    label: Label,
    /// Counts the unnamed metrics in CloudMonitor's replies.
    request: usize,
    awaits_page: bool,
}

pub fn read(replies: &[&RawValue], reading: &mut Importer) -> Result<Import, String> {
    let mut collected = Collected::default();
    for reply in replies {
        let object = Object::of(reply);
        if object.get("Datapoints").is_some() {
            collected.cloud_monitor(&object)?;
        } else if object.get("MetricName").or(object.get("Filter")).is_some() {
            let (metric, filter) = (object.text("MetricName"), object.text("Filter"));
            collected.label =
                Label { metric, filter, resource: object.text("Resource"), factor: object.number("Factor") };
        } else {
            collected.azure(reply, &object, &mut reading.remarks)?;
        }
    }
    if collected.awaits_page {
        reading.remarks.push("This is one page of several. Paste the further pages after it.".to_owned());
    }
    let all: Vec<Series> = collected.all.into_iter().flat_map(Points::into_series).collect();
    let mut import = assemble::recording(all, reading)?;
    (1..).zip(&mut import.series).for_each(|(number, found)| found.number = number);
    import.recording.clock = reading.chosen_zone()?.map(|zone| zone.name().to_owned());
    reading.form.zone = import.recording.clock.clone();
    Ok(import)
}

impl Collected {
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
            points.add(&point)?;
        }
        self.awaits_page = reply.text("NextToken").is_some_and(|token| !token.is_empty());
        Ok(())
    }

    fn azure(&mut self, whole: &RawValue, reply: &Object, remarks: &mut Vec<String>) -> Result<(), String> {
        let metrics: Vec<Object> =
            json::list(reply.get("value").unwrap_or(whole)).into_iter().map(Object::of).collect();
        if !metrics.iter().any(|metric| metric.get("timeseries").is_some()) {
            let said = reply.text("Message").map(|message| format!(" It says {}.", words::quoted(&message)));
            let kinds = "`az monitor metrics list`, a Log Analytics query or `DescribeMetricList`";
            return Err(format!("This JSON is not a reply of {kinds}.{}", said.unwrap_or_default()));
        }
        let interval = reply.text("interval").and_then(|text| duration::parse(&text));
        let named = |object: &Object| object.get("name").and_then(|name| Object::of(name).text("value"));
        for metric in &metrics {
            let name = self.label.metric.clone().or(named(metric)).unwrap_or("value".to_owned());
            if let Some(message) = metric.text("errorMessage") {
                remarks.push(format!("Azure reported for {name}: {}", words::quoted(&message)));
            }
            let id = metric.text("id").unwrap_or_default().to_lowercase();
            let own = id.split("/providers/microsoft.insights/metrics/").next().unwrap_or_default();
            let resource = self.label.resource.as_deref().unwrap_or(own).to_lowercase();
            let tags_of = |series: &Object| -> Tags {
                let pairs = series.list("metadatavalues").into_iter().map(Object::of);
                pairs.filter_map(|pair| Some((named(&pair)?, pair.text("value")?))).collect()
            };
            let all_series: Vec<Object> = metric.list("timeseries").into_iter().map(Object::of).collect();
            // As a digest, since a thousand series would each hold the tags of all.
            let tags = format!("{:?}", all_series.iter().map(tags_of).collect::<Vec<_>>());
            let request =
                format!("{resource} {:?} {}", self.label.filter, crate::checksum::of(tags.as_bytes()));
            for series in &all_series {
                let points = self.points(&name, &request, tags_of(series));
                (points.interval, points.resource) = (interval, resource.clone());
                series.list("data").into_iter().try_for_each(|point| points.add(&Object::of(point)))?;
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
    let written = || {
        let (digits, offset) = time::parse_iso(stamp.trim_matches('"'))?;
        Some(digits.and_utc().timestamp() - offset.unwrap_or(0) * 60)
    };
    let counted = point.number("timestamp").and_then(stamp::epoch_seconds);
    counted.or_else(written).ok_or_else(|| format!("The timestamp {} is not a time.", words::quoted(stamp)))
}

impl Points {
    fn add(&mut self, point: &Object) -> Result<(), String> {
        for (key, values) in AGGREGATIONS.iter().zip(&mut self.values) {
            if let Some(value) = point.number(key) {
                values.resize(self.seconds.len(), f64::NAN);
                values.push(value * self.label.factor.unwrap_or(1.0));
            }
        }
        self.seconds.push(time_of(point)?);
        Ok(())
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
