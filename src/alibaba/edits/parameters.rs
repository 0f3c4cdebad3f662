//! Brings an edited group up to date with the variables of its Terraform.
//!
//! The files are read with the old values and with the new. What differs between the two readings takes the new
//! value, unless the user has given it one of their own.

use serde_json::{Value, json};

use crate::alibaba::Group;
use crate::edit::{Applied, Refusal};
use crate::finding::unresolved::{self, Unresolved};

impl Group {
    pub(super) fn follow_parameters(&mut self, before: &Self, after: &Self) -> Result<Applied, Refusal> {
        let has_same_items = before.ids().eq(after.ids());
        let plain = |group: &Self| json!(Self { unresolved: Vec::new(), last_id: 0, ..group.clone() });
        if !has_same_items && plain(&Self { region: before.region.clone(), ..self.clone() }) != plain(before)
        {
            return Err(Refusal::ItemsEdited);
        }
        let is_settled = |entry: &&Unresolved| {
            unresolved::is_open(&before.unresolved, &entry.place)
                && !unresolved::is_open(&self.unresolved, &entry.place)
        };
        let unresolved = after.unresolved.iter().filter(|entry| !is_settled(entry)).cloned().collect();
        let replaced = if has_same_items { Vec::new() } else { self.ids().collect() };
        let merged = serde_json::from_value(merged(&plain(self), &plain(before), &plain(after)))
            .or(Err(Refusal::ItemsEdited))?;
        *self = Self { unresolved, last_id: self.last_id, ..merged };
        Ok(Applied { replaced, ..Applied::default() })
    }
}

fn merged(own: &Value, before: &Value, after: &Value) -> Value {
    match own {
        _ if own == before => after.clone(),
        Value::Object(members) if before.is_object() && after.is_object() => {
            let member =
                |(key, value): (&String, &Value)| (key.clone(), merged(value, &before[key], &after[key]));
            members.iter().map(member).collect()
        }
        Value::Array(items) => {
            // An item is known by its id, and a step or a condition by its place.
            let counterpart = |list: &Value, index: usize| match items[index].get("id") {
                Some(id) => list.as_array()?.iter().find(|other| other["id"] == *id).cloned(),
                None => {
                    list.as_array().filter(|list| list.len() == items.len()).map(|list| list[index].clone())
                }
            };
            let item = |(index, item): (usize, &Value)| match counterpart(before, index)
                .zip(counterpart(after, index))
            {
                Some((before, after)) => merged(item, &before, &after),
                None => item.clone(),
            };
            items.iter().enumerate().map(item).collect()
        }
        _ => own.clone(),
    }
}
