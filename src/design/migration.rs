//! Brings what formats 1 and 2 stored to the present format.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Design, Kept, Origin, Policy, Promise};
use crate::azure::Match;
use crate::finding::Place;
use crate::finding::unresolved::Cause;
use crate::message::Gap;
use crate::source::files::{folder_of, name_of};
use crate::source::{Encoding, Environment, File, Language, Saved};
use crate::time::{self, Zone};
use crate::workload::{Change, Curve, Nature, Series};

/// The ARM file that a design was opened from.
#[derive(Deserialize)]
pub struct OldSource {
    pub text: Arc<str>,
    saved: Option<Saved>,
    /// With the values that were typed.
    parameters: Option<Arc<str>>,
    parameters_saved: Option<Saved>,
    #[serde(default)]
    typed: Vec<String>,
    /// Which of the file's settings, from 0.
    setting: usize,
}

/// The Terraform or Bicep that a design was opened from.
#[derive(Deserialize)]
pub struct OldConfiguration {
    environment: Environment,
    address: String,
    #[serde(default)]
    is_switched_off: bool,
    files: BTreeMap<String, OldFile>,
    #[serde(default)]
    sharers: Vec<OldSharer>,
    #[serde(default)]
    origins: Vec<(Place, String)>,
}

#[derive(Deserialize)]
struct OldFile {
    text: Arc<str>,
    encoding: Encoding,
    real_path: Option<String>,
}

#[derive(Deserialize)]
struct OldSharer {
    name: String,
    is_environment: bool,
    /// Each starts with a file's path.
    marks: Vec<(String, usize, String)>,
}

impl OldSource {
    pub fn into_origin(mut self, version: u64, name: &str) -> Origin {
        // Version 1 did not say how a file was saved.
        if version == 1 && self.text.contains('\u{fffd}') {
            self.saved =
                Some(Saved { name: name.to_owned(), encoding: Encoding::Unknown, folder: String::new() });
        }
        let path =
            |saved: &Option<Saved>, otherwise: &str| saved.as_ref().map_or(otherwise.to_owned(), Saved::path);
        let mut environment = Environment::of(&path(&self.saved, "template.json"), Language::Json);
        let is_pasted = self.saved.is_none() || !self.typed.is_empty();
        let is_fragment = !self.text.to_lowercase().contains("\"resources\"");
        let mut files =
            BTreeMap::from([(environment.entry.clone(), File { text: self.text, saved: self.saved })]);
        if let Some(text) = self.parameters {
            let values = path(&self.parameters_saved, "parameters.json");
            environment.values_files.push(values.clone());
            files.insert(values, File { text, saved: self.parameters_saved });
        }
        // An address that is only a number counts the file's declarations.
        let address = self.setting.to_string();
        Origin {
            environment,
            address,
            is_pasted,
            is_fragment,
            ..Origin::keeping(Kept { files, sharers: Vec::new() })
        }
    }
}

impl OldConfiguration {
    pub fn into_origin(self) -> Origin {
        let file = |(path, old): (String, OldFile)| {
            let real = old.real_path.as_ref().unwrap_or(&path);
            let saved = Saved {
                name: name_of(real).to_owned(),
                encoding: old.encoding,
                folder: folder_of(real).to_owned(),
            };
            (path, File { text: old.text, saved: Some(saved) })
        };
        let sharer = |old: OldSharer| {
            let paths: BTreeSet<String> = old.marks.into_iter().map(|(path, ..)| path).collect();
            (old.name, paths.into_iter().collect())
        };
        let kept = Kept {
            files: self.files.into_iter().map(file).collect(),
            sharers: self.sharers.into_iter().filter(|old| old.is_environment).map(sharer).collect(),
        };
        let Self { environment, address, is_switched_off, origins: fields, .. } = self;
        Origin { environment, address, is_switched_off, fields, ..Origin::keeping(kept) }
    }
}

impl Origin {
    fn keeping(kept: Kept) -> Self {
        Self { paths: kept.files.keys().cloned().collect(), kept: Some(kept), ..Self::default() }
    }
}

impl Design {
    /// Puts each secret's symbol in place of its value, in the texts that have that symbol in `as_read`.
    pub fn hide(&mut self, secrets: &[(String, String)], as_read: &Policy) {
        let (read, mut own) = (json!(as_read), json!(self.policy));
        let (mut symbolic, mut open) = (Vec::new(), vec![&read]);
        while let Some(value) = open.pop() {
            symbolic.extend(
                value.as_str().filter(|text| secrets.iter().any(|(_, symbol)| text.contains(symbol))),
            );
            open.extend(
                value
                    .as_array()
                    .into_iter()
                    .flatten()
                    .chain(value.as_object().into_iter().flat_map(|members| members.values())),
            );
        }
        let revealed = |text: &str| {
            secrets.iter().fold(text.to_owned(), |text, (secret, symbol)| text.replace(symbol, secret))
        };
        let mut open = vec![&mut own];
        while let Some(value) = open.pop() {
            match value {
                Value::Array(items) => open.extend(items),
                Value::Object(members) => open.extend(members.values_mut()),
                Value::String(text) => {
                    if let Some(hidden) = symbolic.iter().find(|hidden| revealed(hidden) == *text) {
                        *text = (*hidden).to_owned();
                    }
                }
                _ => {}
            }
        }
        if let Ok(policy) = serde_json::from_value(own) {
            self.policy = policy;
        }
    }

    /// Versions 1 and 2 stored a price whether or not one was typed, dated events on the recording's clock,
    /// and let free memory rise with the load.
    pub(super) fn migrate_from_2(&mut self) {
        let is_namespace = self.policy.sizes().rungs().is_some();
        let usual = if is_namespace { 0.9275 } else { 0.1 };
        let is_relied_on = self.expectations.iter().any(|expectation| {
            matches!(expectation.promise, Promise::Cost { .. } | Promise::MonthlyCost { .. })
        });
        if self.assumptions.price == Some(usual) && self.assumptions.currency.is_default() && !is_relied_on {
            self.assumptions.price = None;
        }

        if let Some(old) =
            self.load.recording.as_ref().and_then(|recording| recording.clock.as_deref()).map(Zone::or_utc)
        {
            let new = self.load.clock();
            let dated = self.scenarios.iter_mut().filter_map(|scenario| match &mut scenario.change {
                Change::Event(event) => Some(event),
                _ => None,
            });
            for event in dated.chain(&mut self.load.events) {
                event.start = time::digits_of(new.wall(old.instant(time::minute_of(event.start))));
            }
        }

        let watched = self.policy.watched();
        let is_spare = |series: &Series| {
            watched.iter().any(|metric| metric.key.same(&series.key) && metric.nature == Nature::Spare)
        };
        self.load
            .series
            .retain(|series| !(is_spare(series) && matches!(series.curve, Curve::Follows { .. })));
        self.settle();
        self.load.series.iter_mut().for_each(|series| series.is_sample = false);
    }

    /// Version 1 named a series' dimensions in English, and did not say what was guessed.
    pub(super) fn migrate_from_1(&mut self) {
        for series in self.load.series.iter_mut().filter(|_| self.policy.azure().is_some()) {
            let rekeyed = |filter: &str| {
                let phrases = [(" is any of ", Match::Equals), (" is none of ", Match::NotEquals)];
                let first = phrases
                    .into_iter()
                    .filter_map(|(phrase, operator)| Some((filter.find(phrase)?, phrase, operator)))
                    .min_by_key(|(at, ..)| *at);
                first.map_or(filter.to_owned(), |(_, phrase, operator)| {
                    filter.replacen(phrase, operator.symbol(), 1)
                })
            };
            series.key.dimensions =
                series.key.dimensions.split("; ").map(rekeyed).collect::<Vec<_>>().join("; ");
        }
        if let Policy::Alibaba(group) = &mut self.policy {
            let tells_of_guess = |cause: &Cause| matches!(cause, Cause::Part { what: Gap::Worded(text) } if text.starts_with("The scaling group is not in the input"));
            group.mark_old_guesses(group.unresolved.iter().any(|entry| tells_of_guess(&entry.cause)));
        }
    }
}
