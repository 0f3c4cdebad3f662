//! The shape of Azure Monitor's replies. They are read in one pass, since a survey has hundreds of millions of bytes of them.
//!
//! The aliases are the spellings of PowerShell and of the SDKs.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::words;

/// How much of a reply tells whose it is.
const HEAD_BYTES: usize = 4096;

#[derive(Default, Deserialize)]
struct Reply<'a> {
    #[serde(alias = "Interval")]
    interval: Option<String>,
    #[serde(borrow, alias = "Value")]
    value: Option<Vec<Metric<'a>>>,
    /// A batch has a reply for each resource.
    #[serde(borrow)]
    values: Option<Vec<Reply<'a>>>,
    #[serde(alias = "Message")]
    message: Option<String>,
}

#[derive(Deserialize)]
pub struct Metric<'a> {
    #[serde(alias = "Id")]
    id: Option<String>,
    #[serde(alias = "Name")]
    name: Option<Name>,
    #[serde(alias = "errorMessage", alias = "ErrorMessage")]
    error_message: Option<String>,
    #[serde(borrow, alias = "Timeseries", alias = "timeSeries", alias = "TimeSeries")]
    timeseries: Option<Vec<Series<'a>>>,
}

#[derive(Deserialize)]
struct Name {
    #[serde(alias = "Value")]
    value: Option<String>,
}

#[derive(Deserialize)]
pub struct Series<'a> {
    #[serde(alias = "Metadatavalues", alias = "metadataValues", alias = "MetadataValues")]
    metadatavalues: Option<Vec<Tag>>,
    #[serde(borrow, alias = "Data")]
    data: Option<Vec<Point<'a>>>,
}

#[derive(Deserialize)]
struct Tag {
    #[serde(alias = "Name")]
    name: Option<Name>,
    #[serde(alias = "Value")]
    value: Option<String>,
}

#[derive(Deserialize)]
pub struct Point<'a> {
    #[serde(
        borrow,
        rename = "timeStamp",
        alias = "timestamp",
        alias = "TimeStamp",
        alias = "Timestamp",
        alias = "time_stamp"
    )]
    pub time: Cow<'a, str>,
    #[serde(alias = "Average")]
    average: Option<f64>,
    #[serde(alias = "Total")]
    total: Option<f64>,
    #[serde(alias = "Maximum")]
    maximum: Option<f64>,
    #[serde(alias = "Minimum")]
    minimum: Option<f64>,
    #[serde(alias = "Count")]
    count: Option<f64>,
}

pub fn is_reply(text: &str) -> bool {
    text[..text.floor_char_boundary(HEAD_BYTES)].contains("\"timeseries\"")
}

/// Each with the interval of its reply. The text is a reply, a batch, or a list of metrics.
pub fn metrics(text: &RawValue) -> Result<Vec<(Metric<'_>, Option<String>)>, String> {
    let foreign = |detail: String| {
        format!(
            "This JSON is not a reply of `az monitor metrics list`, a Log Analytics query or `DescribeMetricList`.{detail}"
        )
    };
    let read = if text.get().starts_with('[') {
        serde_json::from_str(text.get()).map(|value| Reply { value, ..Reply::default() })
    } else {
        serde_json::from_str(text.get())
    };
    let mut reply = read.map_err(|error| foreign(format!(" It has {error}.")))?;
    let said = reply.message.take().map(|message| format!(" It says {}.", words::quoted(&message)));
    let mut metrics = Vec::new();
    for Reply { interval, value, .. } in reply.values.take().unwrap_or_else(|| vec![reply]) {
        metrics.extend(value.into_iter().flatten().map(|metric| (metric, interval.clone())));
    }
    if metrics.iter().any(|(metric, _)| metric.timeseries.is_some()) {
        Ok(metrics)
    } else {
        Err(foreign(said.unwrap_or_default()))
    }
}

impl<'a> Metric<'a> {
    pub fn name(&self) -> Option<&str> {
        self.name.as_ref()?.value.as_deref()
    }

    pub fn error(&self) -> Option<&str> {
        self.error_message.as_deref()
    }

    /// The id of the resource that it was measured on, in lower case. Empty if the reply does not say.
    pub fn resource(&self) -> String {
        let id = self.id.as_deref().unwrap_or_default().to_lowercase();
        let own =
            id.split("/providers/microsoft.insights/metrics/").next().unwrap_or_default().trim_matches('/');
        if own.is_empty() { String::new() } else { format!("/{own}") }
    }

    pub fn series(&self) -> &[Series<'a>] {
        self.timeseries.as_deref().unwrap_or_default()
    }
}

impl<'a> Series<'a> {
    pub fn tags(&self) -> Vec<(String, String)> {
        let all = self.metadatavalues.iter().flatten();
        all.filter_map(|tag| Some((tag.name.as_ref()?.value.clone()?, tag.value.clone()?))).collect()
    }

    pub fn points(&self) -> &[Point<'a>] {
        self.data.as_deref().unwrap_or_default()
    }
}

impl Point<'_> {
    /// In the order of the aggregations that either monitor has.
    pub fn values(&self) -> [Option<f64>; 7] {
        [self.average, None, self.total, None, self.maximum, self.minimum, self.count]
    }
}
