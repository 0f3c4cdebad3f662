//! The clouds' logs, in any of their containers, as plain entries. Callers, claims and addresses are never read.

use serde_json::Value;

use crate::sim::shadow::Origin;
use crate::source::json::same_key;
use crate::workload::reader;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub time: String,
    pub end: Option<String>,
    /// What its outcome is known by.
    pub ids: Vec<String>,
    pub resource: String,
    pub sizes: Option<(i64, i64)>,
    /// `None` for an outcome, which belongs to an earlier entry.
    pub origin: Option<Origin>,
    pub has_failed: bool,
    /// The minimum, the maximum and the thresholds that were in force.
    pub profile: Option<(i64, i64, Vec<f64>)>,
    pub is_alibaba: bool,
}

pub struct Log {
    pub entries: Vec<Entry>,
    /// Of any kind, edits of the setting included.
    pub items: usize,
    /// How many the reply says that there are.
    pub total: Option<usize>,
    /// The lines of a table that tell of a scale action and lack a size.
    pub sizeless_lines: Vec<usize>,
}

pub fn looks_like_history(head: &str) -> bool {
    let head = head.to_lowercase();
    [
        "\"eventtimestamp\"",
        "newinstancecount",
        "newinstancescount",
        "\"scalingactivities\"",
        "\"scalingactivityid\"",
    ]
    .iter()
    .any(|mark| head.contains(mark))
}

pub fn read(text: &str) -> Result<Log, String> {
    // Each page of a joined file may have a byte-order mark, and a comment or a command's warning above it.
    let text = text.replace('\u{feff}', "");
    let is_remark =
        |line: &str| ["//", "#", "WARNING", "Warning"].iter().any(|mark| line.trim_start().starts_with(mark));
    let json: String =
        text.split_inclusive('\n').map(|line| if is_remark(line) { "\n" } else { line }).collect();
    let (mut items, mut total, mut sizeless_lines) = (Vec::new(), None, Vec::new());
    if json.trim_start().starts_with(['[', '{']) {
        for page in serde_json::Deserializer::from_str(&json).into_iter::<Value>() {
            let page = page.map_err(|error| format!("Its JSON cannot be read: {error}."))?;
            total = total.or(whole(&page, "TotalCount").map(|count| count as usize));
            unpack(page, &mut items);
        }
    } else {
        if let Some(line) = json.lines().position(|line| ["[", "{"].contains(&line.trim())) {
            return Err(format!(
                "Its JSON starts on line {}, after text that is not JSON from line 1 on. Remove that text.",
                line + 1
            ));
        }
        let rows = reader::rows(&text);
        let head = rows
            .iter()
            .position(|(_, row)| looks_like_history(&row.concat()))
            .ok_or("It has no column NewInstanceCount.")?;
        for (line, row) in &rows[head + 1..] {
            let item: Value = rows[head].1.iter().cloned().zip(row.iter().cloned()).collect();
            if whole(&item, "CurrentInstanceCount").is_some() != whole(&item, "NewInstanceCount").is_some() {
                sizeless_lines.push(*line);
            } else {
                items.push(item);
            }
        }
    }
    let entry = |item: &Value| alibaba(item).or_else(|| activity_log(item)).or_else(|| actions_log(item));
    Ok(Log { entries: items.iter().filter_map(entry).collect(), items: items.len(), total, sizeless_lines })
}

fn unpack(value: Value, items: &mut Vec<Value>) {
    if let Value::Array(list) = value {
        return list.into_iter().for_each(|item| unpack(item, items));
    }
    if let (Some(Value::Array(columns)), Some(Value::Array(rows))) =
        (member(&value, "columns"), member(&value, "rows"))
    {
        let names = || columns.iter().map(|column| text(column, "name"));
        return items.extend(
            rows.iter()
                .map(|row| names().zip(row.as_array().into_iter().flatten().cloned()).collect::<Value>()),
        );
    }
    match ["value", "records", "tables", "ScalingActivities", "ScalingActivity"]
        .iter()
        .find_map(|key| member(&value, key))
    {
        Some(inner) if inner.is_array() || inner.is_object() => unpack(inner.clone(), items),
        _ => items.push(value),
    }
}

/// The portal adds the zone to a time's heading.
fn member<'a>(item: &'a Value, key: &str) -> Option<&'a Value> {
    let mut members = item.as_object()?.iter();
    members.find(|(name, _)| same_key(name.trim_end_matches("[UTC]").trim(), key)).map(|(_, value)| value)
}

/// Empty if there is none. The activity log wraps some in an object with a `value`.
fn text(item: &Value, key: &str) -> String {
    match member(item, key) {
        Some(Value::String(text)) if text != "None" => text.trim().to_owned(),
        Some(Value::Number(number)) => number.to_string(),
        Some(inner @ Value::Object(_)) => text(inner, "value"),
        _ => String::new(),
    }
}

fn first_text(item: &Value, keys: &[&str]) -> String {
    keys.iter().map(|key| text(item, key)).find(|text| !text.is_empty()).unwrap_or_default()
}

fn whole(item: &Value, key: &str) -> Option<i64> {
    text(item, key)
        .parse::<f64>()
        .ok()
        .filter(|number| number.fract() == 0.0 && (0.0..1e9).contains(number))
        .map(|number| number as i64)
}

/// An object, which may stand there as JSON text.
fn object(item: &Value, key: &str) -> Option<Value> {
    match member(item, key)? {
        Value::String(text) => serde_json::from_str(text).ok(),
        other => Some(other.clone()),
    }
}

fn activity_log(item: &Value) -> Option<Entry> {
    let operation = first_text(item, &["OperationNameValue", "operationName"]).to_lowercase();
    let operation =
        operation.strip_prefix("microsoft.insights/autoscalesettings/")?.strip_suffix("/action")?;
    let outer = object(item, "properties").unwrap_or_default();
    let properties = object(&outer, "eventProperties").unwrap_or(outer.clone());
    let origin = match operation {
        "flapping" => Some(Origin::HeldBack),
        _ if !operation.contains("scaleup") && !operation.contains("scaledown") => return None,
        _ => (!operation.ends_with("result")).then_some(Origin::Scaler),
    };
    let status = first_text(item, &["status", "ActivityStatusValue"]) + &text(&outer, "activityStatusValue");
    Some(Entry {
        time: first_text(item, &["eventTimestamp", "TimeGenerated", "time"]),
        ids: vec![text(item, "correlationId")],
        resource: text(&properties, "ResourceName"),
        sizes: whole(&properties, "OldInstancesCount").zip(whole(&properties, "NewInstancesCount")),
        origin,
        has_failed: status.to_lowercase().contains("fail"),
        profile: object(&properties, "ActiveAutoscaleProfile").as_ref().and_then(profile),
        ..Entry::default()
    })
}

fn profile(profile: &Value) -> Option<(i64, i64, Vec<f64>)> {
    let (capacity, rules) = (member(profile, "Capacity")?, member(profile, "Rules")?.as_array()?);
    let threshold = |rule: &Value| text(member(rule, "MetricTrigger")?, "Threshold").parse().ok();
    Some((
        whole(capacity, "Minimum")?,
        whole(capacity, "Maximum")?,
        rules.iter().map(threshold).collect::<Option<_>>()?,
    ))
}

fn actions_log(item: &Value) -> Option<Entry> {
    let inner = object(item, "properties")
        .or_else(|| object(item, "property"))
        .filter(Value::is_object)
        .unwrap_or(item.clone());
    let operation = text(item, "OperationName");
    if !operation.is_empty() && !operation.eq_ignore_ascii_case("InstanceScaleAction") {
        return None;
    }
    let sizes = whole(&inner, "CurrentInstanceCount")
        .zip(whole(&inner, "NewInstanceCount"))
        .filter(|(from, to)| from != to);
    let status = (text(item, "ResultType") + &text(&inner, "ScaleActionOperationStatus")).to_lowercase();
    let ids = [
        text(&inner, "CreatedAsyncScaleActionJobId"),
        text(&inner, "ScaleActionOperationId"),
        text(item, "CorrelationId"),
    ];
    let is_over = !status.contains("progress") && (status.contains("succeeded") || status.contains("fail"));
    Some(Entry {
        time: first_text(item, &["TimeGenerated", "time"]),
        ids: ids.into(),
        resource: text(&inner, "TargetResourceId"),
        sizes,
        origin: sizes.map(|_| Origin::Scaler),
        has_failed: status.contains("fail"),
        ..Entry::default()
    })
    .filter(|_| sizes.is_some() || is_over)
}

fn alibaba(item: &Value) -> Option<Entry> {
    let id = Some(text(item, "ScalingActivityId")).filter(|id| !id.is_empty())?;
    let (status, after) = (text(item, "StatusCode").to_lowercase(), whole(item, "TotalCapacity"));
    let has_failed = ["failed", "rejected"].contains(&status.as_str());
    let sum = |keys: [&str; 2]| keys.iter().filter_map(|key| whole(item, key)).sum::<i64>();
    let change = sum(["CreatedCapacity", "StartedCapacity"]) - sum(["DestroyedCapacity", "StoppedCapacity"]);
    let counted = after.filter(|_| change != 0).map(|after| (after - change, after));
    // An activity that was only partly done ends on another size than it asked for.
    let ended = |(from, to)| (from, after.filter(|_| status == "warning").unwrap_or(to));
    let is_by_hand = text(item, "TriggerSourceType").eq_ignore_ascii_case("APIs");
    Some(Entry {
        time: text(item, "StartTime"),
        end: Some(text(item, "EndTime")).filter(|end| !end.is_empty()),
        ids: vec![id],
        resource: text(item, "ScalingGroupId"),
        sizes: sizes_in(&text(item, "Cause"))
            .map(ended)
            .or(counted)
            .or(after.filter(|_| has_failed).map(|after| (after, after))),
        origin: Some(if is_by_hand { Origin::ByHand } else { Origin::Scaler }),
        has_failed,
        profile: None,
        is_alibaba: true,
    })
}

/// A cause ends `from "2" to "4".`
fn sizes_in(cause: &str) -> Option<(i64, i64)> {
    let (from, to) = cause.rsplit_once(" from ")?.1.split_once(" to ")?;
    let size = |text: &str| text.trim_matches(['"', '\'', '\\', '.', ' ']).parse::<u32>().ok().map(i64::from);
    size(from).zip(size(to))
}
