//! Scenarios: the design's load, each with one named change.

use serde::{Deserialize, Serialize};

use super::Design;
use crate::finding::Id;
use crate::time::HOUR;
use crate::workload::Change;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    pub id: Id,
    /// Empty for one that is named after its change.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub change: Change,
}

impl Scenario {
    pub fn title(&self) -> String {
        if self.name.trim().is_empty() { self.change.words() } else { self.name.clone() }
    }
}

impl Design {
    /// Those that it lists, or else the usual four.
    pub fn scenarios(&self) -> Vec<Scenario> {
        if !self.scenarios.is_empty() {
            return self.scenarios.clone();
        }
        let usual = [
            Change::Grown { percent: 30.0 },
            Change::Burst { factor: 2.0, minutes: HOUR },
            Change::Shifted { minutes: -HOUR },
            Change::Shifted { minutes: HOUR },
        ];
        (1..).zip(usual).map(|(id, change)| Scenario { id, name: String::new(), change }).collect()
    }

    pub fn scenario(&self, id: Id) -> Option<Scenario> {
        self.scenarios().into_iter().find(|scenario| scenario.id == id)
    }

    /// Its id is none that an expectation still names.
    pub fn add_scenario(&mut self, change: Change) -> Id {
        self.scenarios = self.scenarios();
        let named = self.expectations.iter().filter_map(|expectation| expectation.scenario);
        let id = self
            .scenarios
            .iter()
            .map(|scenario| scenario.id)
            .chain(named)
            .max()
            .unwrap_or(0)
            .saturating_add(1);
        self.scenarios.push(Scenario { id, name: String::new(), change });
        id
    }

    pub fn set_scenario(&mut self, changed: Scenario) {
        self.scenarios = self.scenarios();
        if let Some(own) = self.scenarios.iter_mut().find(|own| own.id == changed.id) {
            *own = changed;
        }
    }

    /// The last one stays, since a design without any has the usual four.
    pub fn remove_scenario(&mut self, id: Id) {
        let mut rest = self.scenarios();
        rest.retain(|scenario| scenario.id != id);
        if !rest.is_empty() {
            self.scenarios = rest;
        }
    }

    pub fn in_scenario(&self, scenario: &Scenario) -> Self {
        let mut design = self.clone();
        design.load.change = Some(scenario.change);
        design
    }
}
