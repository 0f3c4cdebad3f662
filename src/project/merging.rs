//! Carries a design's edits over to its files as they are now, which others may have changed since.

use serde_json::{Map, Value};

use crate::source::rewrite::{ID_KEY, without_ids};

/// Two items that differ in more single values than this are not taken for one item that was changed.
const MOST_CHANGED: usize = 2;
/// Is added to the id of a new item, which the files may have given to another since.
const NEW_IDS: u64 = 1_000_000;

fn same(one: &Value, other: &Value) -> bool {
    without_ids(one) == without_ids(other)
}

/// All three are trees of one shape. The error is the path of a field that both the design and the files have changed.
pub fn merged(read: &Value, now: &Value, wanted: &Value, path: &str) -> Result<Value, String> {
    if same(read, wanted) || same(now, wanted) {
        return Ok(now.clone());
    }
    if read == now {
        return Ok(wanted.clone());
    }
    match (read, now, wanted) {
        (Value::Object(_), Value::Object(present), Value::Object(edited)) => {
            let mut members = Map::new();
            for key in present.keys().chain(edited.keys().filter(|key| !present.contains_key(*key))) {
                let inner = format!("{path}{}{key}", if path.is_empty() { "" } else { "." });
                let value = if key == ID_KEY {
                    now[key].clone()
                } else {
                    merged(&read[key], &now[key], &wanted[key], &inner)?
                };
                members.extend((!value.is_null()).then(|| (key.clone(), value)));
            }
            Ok(members.into())
        }
        (Value::Array(read), Value::Array(now), Value::Array(wanted))
            if read.iter().all(|item| item.get(ID_KEY).is_some()) =>
        {
            merged_items(read, now, wanted, path)
        }
        (Value::Array(read), Value::Array(now), Value::Array(wanted))
            if read.len() == now.len() && read.len() == wanted.len() && read.iter().all(Value::is_object) =>
        {
            (0..read.len())
                .map(|index| merged(&read[index], &now[index], &wanted[index], &format!("{path}[{index}]")))
                .collect()
        }
        _ if same(read, now) => Ok(wanted.clone()),
        _ => Err(path.to_owned()),
    }
}

fn merged_items(read: &[Value], now: &[Value], wanted: &[Value], path: &str) -> Result<Value, String> {
    let places = places_now(read, now);
    let as_read = |item: &Value| read.iter().position(|old| old[ID_KEY] == item[ID_KEY]);
    let mut items: Vec<Option<Value>> = now.iter().cloned().map(Some).collect();
    for (index, old) in read.iter().enumerate() {
        let (edited, inner) =
            (wanted.iter().find(|item| item[ID_KEY] == old[ID_KEY]), format!("{path}[{index}]"));
        match (places[index], edited) {
            (Some(place), Some(edited)) => items[place] = Some(merged(old, &now[place], edited, &inner)?),
            (Some(place), None) if same(old, &now[place]) => items[place] = None,
            (None, None) => {}
            (None, Some(edited)) if same(old, edited) => {}
            _ => return Err(inner),
        }
    }
    if !wanted.iter().filter_map(as_read).is_sorted() {
        return Err(path.to_owned());
    }
    let new = wanted
        .iter()
        .filter(|item| as_read(item).is_none() && !now.iter().any(|present| same(present, item)));
    let renumbered = |item: &Value| {
        let mut item = item.clone();
        item[ID_KEY] = (item[ID_KEY].as_u64().unwrap_or(0) + NEW_IDS).into();
        item
    };
    Ok(items.into_iter().flatten().chain(new.map(renumbered)).collect())
}

/// Where each item that was read is now: the equal one, or the one with its name, or else the only one that is nearly equal.
fn places_now(read: &[Value], now: &[Value]) -> Vec<Option<usize>> {
    let tests: [fn(&Value, &Value) -> bool; 3] = [
        same,
        |old, new| old["name"].is_string() && old["name"] == new["name"],
        |old, new| old["name"].is_null() && differences(old, new) <= MOST_CHANGED,
    ];
    let mut places = vec![None; read.len()];
    for (number, fits) in tests.iter().enumerate() {
        for (index, old) in read.iter().enumerate() {
            let free = (0..now.len()).filter(|place| !places.contains(&Some(*place)));
            let fitting: Vec<usize> = free.filter(|place| fits(old, &now[*place])).collect();
            if places[index].is_none() && (number == 0 || fitting.len() == 1) {
                places[index] = fitting.first().copied();
            }
        }
    }
    places
}

fn differences(one: &Value, other: &Value) -> usize {
    match (one, other) {
        (Value::Object(members), Value::Object(others)) => {
            let keys = members.keys().chain(others.keys().filter(|key| !members.contains_key(*key)));
            // A rule on another metric is another rule, however alike the rest is.
            let weight = |key: &String| {
                if key.to_lowercase().replace('_', "") == "metricname" { MOST_CHANGED + 1 } else { 1 }
            };
            keys.filter(|key| *key != ID_KEY)
                .map(|key| weight(key) * differences(&one[key], &other[key]))
                .sum()
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            items.iter().zip(others).map(|(item, other)| differences(item, other)).sum()
        }
        _ => usize::from(one != other),
    }
}
