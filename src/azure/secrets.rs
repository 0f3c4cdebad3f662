//! A webhook's address often holds its token, so a setting can be passed on without its webhooks.

use super::{Field, Setting};
use crate::finding::Place;
use crate::finding::unresolved::{Cause, Unresolved};
use crate::message::Gap;

impl Setting {
    /// Leaves a note in their place, so that nobody deploys the rest for the whole.
    pub fn withhold_webhooks(&mut self) {
        let (count, place) = (std::mem::take(&mut self.webhooks).len(), Place::top(Field::Webhooks));
        if count == 0 {
            return;
        }
        let what = Gap::WithheldWebhooks(count);
        self.unresolved.retain(|entry| entry.place != place);
        self.unresolved.push(Unresolved { place, key: String::new(), cause: Cause::Part { what } });
    }

    pub fn withheld(&self) -> Option<Gap> {
        self.unresolved.iter().find_map(|entry| match &entry.cause {
            Cause::Part { what } if entry.place == Place::top(Field::Webhooks) => Some(what.clone()),
            _ => None,
        })
    }
}
