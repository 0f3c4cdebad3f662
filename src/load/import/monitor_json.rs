//! Replies of Azure Monitor's metrics API and of CloudMonitor's `DescribeMetricList`.

use serde_json::Value;

use super::Import;
use crate::load::recording::{Recording, Samples};
use crate::source::json::same_key;
use crate::time::{self, duration};
use crate::{limits, words};

const AGGREGATIONS: [&str; 7] = ["Average", "Value", "Total", "Sum", "Maximum", "Minimum", "Count"];

/// One reply, or several pages in a row.
pub fn read(text: &str) -> Result<Import, String> {
    let replies: Vec<Value> =
        serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>().map_err(not_json)?;
    let (mut samples, mut interval, mut remarks) = (Samples::new(), None, Vec::new());
    for reply in &replies {
        if let Some(points) = get(reply, "Datapoints") {
            let inner = points.as_str().map(serde_json::from_str::<Value>).transpose().map_err(not_json)?;
            let name = get(reply, "MetricName").and_then(Value::as_str).unwrap_or_default();
            collect(&mut samples, name, list(inner.as_ref().or(Some(points))))?;
            interval = get(reply, "Period").and_then(number).map(|seconds| seconds as i64);
            continue;
        }
        interval = get(reply, "interval").and_then(Value::as_str).and_then(duration::parse);
        let metrics = list(get(reply, "value").or(Some(reply)));
        if !metrics.iter().any(|metric| get(metric, "timeseries").is_some()) {
            return Err(
                "This JSON is not a reply of `az monitor metrics list` or `DescribeMetricList`.".into()
            );
        }
        for metric in metrics {
            let name = get(metric, "name").and_then(|name| get(name, "value")).and_then(Value::as_str);
            let name = name.unwrap_or("value");
            if let Some(message) = get(metric, "errorMessage").and_then(Value::as_str) {
                remarks.push(format!("Azure reported for {name}: {}", words::quoted(message)));
            }
            let all_series = list(get(metric, "timeseries"));
            for series in all_series {
                let split_by =
                    list(get(series, "metadatavalues")).iter().filter_map(|it| get(it, "value")?.as_str());
                let name = match split_by.collect::<Vec<_>>().join(", ") {
                    values if all_series.len() > 1 => format!("{name} [{values}]"),
                    _ => name.to_owned(),
                };
                collect(&mut samples, &name, list(get(series, "data")))?;
            }
        }
    }
    let token = |key| get(replies.last()?, key)?.as_str().filter(|token| !token.is_empty());
    if token("NextToken").is_some() {
        remarks.push("This is one page of several. Paste the further pages after it.".to_owned());
    }
    Ok(Import { recording: Recording::from_samples(samples, interval)?, assumed_zone: false, remarks })
}

/// The first aggregation present goes by the metric's name, and the others say which they are.
fn collect(samples: &mut Samples, metric: &str, points: &[Value]) -> Result<(), String> {
    let seconds: Vec<i64> = points.iter().map(time_of).collect::<Result<_, _>>()?;
    let present = AGGREGATIONS.iter().filter(|key| points.iter().any(|point| get(point, key).is_some()));
    for (rank, key) in present.enumerate() {
        let name = match (metric, rank) {
            ("", 0) => (*key).to_owned(),
            // Across CloudMonitor's identical instances the other statistics add nothing.
            ("", _) => break,
            (_, 0) => metric.to_owned(),
            _ => format!("{metric} ({key})"),
        };
        let values =
            seconds.iter().zip(points).map(|(second, point)| (*second, get(point, key).and_then(number)));
        match samples.iter_mut().find(|(other, _)| *other == name) {
            Some((_, earlier)) => earlier.extend(values),
            None => samples.push((name, values.collect())),
        }
    }
    Ok(())
}

fn time_of(point: &Value) -> Result<i64, String> {
    let stamp = get(point, "timestamp").ok_or("A data point has no timestamp.")?;
    let iso = || {
        time::parse_iso(stamp.as_str()?)
            .map(|(at, offset)| at.and_utc().timestamp() - offset.unwrap_or(0) * 60)
    };
    let epoch = number(stamp).and_then(super::cells::epoch_seconds);
    epoch
        .or_else(iso)
        .ok_or_else(|| format!("The timestamp {} is not a time.", words::quoted(&stamp.to_string())))
}

fn get<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    object
        .as_object()?
        .iter()
        .find(|(name, value)| same_key(name, key) && !value.is_null())
        .map(|(_, value)| value)
}

fn list(value: Option<&Value>) -> &[Value] {
    value.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok()).filter(|number| number.abs() <= limits::NUMBER)
}

fn not_json(error: serde_json::Error) -> String {
    format!("The JSON cannot be read: {error}.")
}
