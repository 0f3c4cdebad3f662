//! Metrics in JSON. It is taken apart one level at a time, since a tree of all of it would fill the memory.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::grid::{Grid, Separator};
use super::{Importer, monitors, number, table};
use crate::limits;
use crate::source::json::same_key;
use crate::workload::import::{Error, Import};

pub fn is_json(text: &str) -> bool {
    let mut marks = text.chars().filter(|letter| !letter.is_whitespace());
    matches!((marks.next(), marks.next()), (Some('{'), _) | (Some('['), Some('{')))
}

pub fn looks_like_metrics(head: &str) -> bool {
    let head = head.to_lowercase();
    ["\"timeseries\"", "\"datapoints\"", "\"timegenerated\"", "\"primaryresult\""]
        .iter()
        .any(|key| head.contains(key))
}

/// The members of an object, in any letter case. Any other value has none.
pub struct Object<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Object<'a> {
    pub fn of(value: &'a RawValue) -> Self {
        Self(serde_json::from_str(value.get()).unwrap_or_default())
    }

    pub fn members(&self) -> impl Iterator<Item = (&str, &'a RawValue)> {
        self.0.iter().map(|(key, value)| (key.as_str(), *value)).filter(|(_, value)| value.get() != "null")
    }

    pub fn get(&self, key: &str) -> Option<&'a RawValue> {
        self.members().find(|(name, _)| same_key(name, key)).map(|(_, value)| value)
    }

    pub fn text(&self, key: &str) -> Option<String> {
        text(self.get(key)?)
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.get(key)?
            .get()
            .trim_matches('"')
            .parse()
            .ok()
            .filter(|number: &f64| number.abs() <= limits::NUMBER)
    }

    pub fn list(&self, key: &str) -> Vec<&'a RawValue> {
        self.get(key).map(list).unwrap_or_default()
    }
}

pub fn text(value: &RawValue) -> Option<String> {
    serde_json::from_str(value.get()).ok()
}

pub fn list(value: &RawValue) -> Vec<&RawValue> {
    serde_json::from_str(value.get()).unwrap_or_default()
}

pub fn not_json(error: serde_json::Error) -> String {
    format!("The JSON cannot be read: {error}.")
}

/// One reply, or several in a row.
pub fn read(text: &str, reading: &mut Importer) -> Result<Import, Error> {
    let replies: Vec<&RawValue> =
        serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>().map_err(not_json)?;
    let table = replies.first().filter(|reply| !super::azure_monitor::is_reply(reply.get()));
    match table.and_then(|reply| query_result(reply)) {
        Some(grid) if replies.len() == 1 => table::read(&grid, reading),
        _ => Ok(monitors::read(&replies, reading)?),
    }
}

/// What Log Analytics gives: `tables` with `columns` and `rows`, or a list of flat objects.
fn query_result(reply: &RawValue) -> Option<Grid> {
    let mut grid = Grid::new(Separator::None);
    let mut push = |cells: Vec<String>| grid.push(grid.len() + 1, cells.iter().map(String::as_str));
    if let Some(table) = Object::of(reply).list("tables").first().map(|table| Object::of(table)) {
        push(
            table
                .list("columns")
                .into_iter()
                .map(|column| Object::of(column).text("name").unwrap_or_default())
                .collect(),
        );
        table.list("rows").into_iter().for_each(|row| push(list(row).into_iter().map(cell).collect()));
        return Some(grid);
    }
    let rows = list(reply);
    let first: serde_json::Map<String, serde_json::Value> = serde_json::from_str(rows.first()?.get()).ok()?;
    if first.len() > limits::COLUMNS
        || first.values().any(|value| value.is_array() || value.is_object())
        || first.keys().any(|key| same_key(key, "Datapoints"))
    {
        return None;
    }
    push(first.keys().cloned().collect());
    for row in rows.into_iter().map(Object::of) {
        push(first.keys().map(|key| row.0.get(key).map_or_else(String::new, |value| cell(value))).collect());
    }
    Some(grid)
}

/// JSON has one decimal mark, also in the numbers that it holds as text.
fn cell(value: &RawValue) -> String {
    let written = text(value).unwrap_or_else(|| value.get().to_owned());
    match written.parse::<f64>() {
        Ok(number) if written.contains('.') => number::plain(number),
        _ => written,
    }
}
