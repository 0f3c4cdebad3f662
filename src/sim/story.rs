//! How a cloud tells of a run, once it is over.

use super::overlay::{Clock, Explanation, Lane};
use super::{Assumptions, Trace};
use crate::choice::choice;
use crate::finding::{Ids, Place};
use crate::workload::Workload;

choice! {
    /// Why a minute was overloaded.
    Cause {
        Noticing = "noticing" => "noticing",
        Cooldown = "cooldown" => "cooldown",
        Resizing = "resizing" => "resizing",
        Step = "step" => "too small a step",
        Maximum = "maximum" => "the maximum",
        Schedule = "schedule" => "a schedule",
        MissingData = "missing-data" => "missing data",
        FixedSize = "fixed-size" => "the fixed size",
    }
}

/// A run that is over.
#[derive(Clone, Copy)]
pub struct Played<'a> {
    pub workload: &'a Workload,
    pub assumptions: &'a Assumptions,
    pub trace: &'a Trace,
}

/// A policy, with the reasons for what it did in one run.
pub trait Story: Send + Sync {
    /// Why the event at `index` happened, in a sentence.
    fn describe(&self, run: Played, index: usize, clock: &Clock) -> String;

    /// The notifications that the event at `index` would have sent.
    fn notified(&self, run: Played, index: usize) -> Vec<String>;

    fn explain(&self, run: Played, t: usize, clock: &Clock) -> Explanation;

    /// What kept the scaler from growing during the event at `index`, if anything did.
    fn hindrance(&self, index: usize) -> Option<Cause>;

    fn lanes(&self, run: Played) -> Vec<Lane>;

    /// The field that most decides how soon the rule or task `by` acts.
    fn trigger_of(&self, by: Ids) -> Place;

    /// From each minute on, the maximum in force and the field that sets it.
    fn ceilings(&self, run: Played) -> Vec<(usize, i64, Place)>;
}
