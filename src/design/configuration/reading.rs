//! The policies that one environment declares, of either cloud.

use serde_json::Value;

use crate::alibaba::formats::terraform::{self as alicloud, Addresses};
use crate::azure::formats::{arm, bicep, terraform as azurerm};
use crate::azure::symbolic;
use crate::design::Policy;
use crate::finding::Place;
use crate::finding::unresolved::{Cause, Unresolved};
use crate::source::files::{Files, Loaded};
use crate::source::json::{Location, Node, Origins};
use crate::source::terraform::{self, Interest};
use crate::source::{Declared, Environment, Evaluation};

const SWITCHED_OFF: &str =
    "With these values the setting is not deployed. It is shown as it would be if it were switched on.";

pub struct Reading {
    pub environment: Environment,
    pub is_switched_off: bool,
    pub declarations: Vec<Declaration>,
    pub(super) evaluation: Evaluation,
}

pub struct Declaration {
    pub(super) address: String,
    pub(super) name: String,
    pub policy: Policy,
    pub(super) origins: Origins,
    /// A setting's resource, or a group's resources by their addresses.
    pub(super) node: Node,
    pub(super) shape: Shape,
}

/// How its language spells a policy.
pub(super) enum Shape {
    Bicep,
    Azurerm,
    Alicloud(Addresses),
}

pub(super) fn interest() -> Interest {
    let kinds = [azurerm::SETTING_TYPE].into_iter().chain(alicloud::TYPES).collect();
    Interest { kinds, target_arguments: azurerm::TARGET_ARGUMENTS, computed: azurerm::computed }
}

/// Whether its text has the type of a resource that makes up policies, in any of the languages.
pub fn names_a_policy(loaded: &Loaded) -> bool {
    interest().kinds.iter().any(|kind| loaded.file.text.contains(kind))
        || loaded.mentions(bicep::SETTING_TYPE)
}

impl Reading {
    /// Modules often switch their setting off by default. One that is all there is can still be looked at.
    pub fn of(files: &Files, environment: &Environment) -> Result<Self, String> {
        let reading = Self::exactly(files, environment, false)?;
        if !reading.declarations.is_empty() || reading.evaluation.absences.is_empty() {
            return Ok(reading);
        }
        let switched_off = Self::exactly(files, environment, true).ok();
        Ok(switched_off.filter(|other| !other.declarations.is_empty()).unwrap_or(reading))
    }

    pub(super) fn exactly(
        files: &Files,
        environment: &Environment,
        is_switched_off: bool,
    ) -> Result<Self, String> {
        let evaluation = if environment.is_bicep() {
            bicep::evaluate(files, environment, is_switched_off)?
        } else {
            terraform::evaluate(files, environment, &interest(), is_switched_off)?
        };
        let mut reading = Self::evaluated(evaluation, environment)?;
        if is_switched_off {
            reading.is_switched_off = true;
            // A group's items are switched on one by one, so there is no telling which of them are meant.
            reading.declarations.retain_mut(|declaration| match &mut declaration.policy {
                Policy::Azure(setting) => {
                    let cause = Cause::Part { what: SWITCHED_OFF.to_owned() };
                    setting.unresolved.push(Unresolved {
                        place: Place::default(),
                        key: String::new(),
                        cause,
                    });
                    true
                }
                Policy::Alibaba(_) => false,
            });
        }
        Ok(reading)
    }

    pub(super) fn evaluated(evaluation: Evaluation, environment: &Environment) -> Result<Self, String> {
        let declarations: Vec<Declaration> = if environment.is_bicep() {
            let readings = arm::read_declared(&evaluation.resources, &evaluation.targets);
            evaluation
                .resources
                .iter()
                .zip(readings)
                .map(|(declared, reading)| setting(declared, reading, Shape::Bicep))
                .collect()
        } else {
            let settings = azurerm::read(&evaluation)
                .into_iter()
                .map(|(declared, reading)| setting(declared, reading, Shape::Azurerm));
            settings.chain(alicloud::read(&evaluation)?.into_iter().map(group)).collect()
        };
        // A setting is whole in one resource. A group may have more of its tasks in the file that cannot be read.
        let stands_alone = !declarations.is_empty()
            && declarations.iter().all(|declaration| declaration.policy.azure().is_some());
        if let Some(why) = evaluation.unreadable.first().filter(|_| !stands_alone) {
            return Err(why.clone());
        }
        Ok(Self { environment: environment.clone(), is_switched_off: false, declarations, evaluation })
    }

    /// Why it holds fewer policies than one might think.
    pub fn explanations(&self) -> Vec<String> {
        let Evaluation { unreadable, absences, remarks, .. } = &self.evaluation;
        let passed_over =
            unreadable.iter().map(|why| format!("A file that may hold a setting was passed over. {why}"));
        let absences = absences.iter().filter(|_| self.declarations.is_empty());
        let switched_off = self.is_switched_off.then(|| SWITCHED_OFF.to_owned());
        switched_off.into_iter().chain(passed_over).chain(absences.chain(remarks).cloned()).collect()
    }

    pub fn lacks_values(&self) -> bool {
        self.declarations.iter().any(|declaration| declaration.policy.lacks_values())
    }

    pub fn input_names(&self) -> impl Iterator<Item = &str> {
        self.evaluation.inputs.iter().map(|input| input.name.as_str())
    }
}

fn setting(declared: &Declared, reading: arm::Reading, shape: Shape) -> Declaration {
    Declaration {
        address: declared.address.clone(),
        name: symbolic::readable(&reading.setting.name),
        policy: Policy::Azure(reading.setting),
        origins: reading.origins,
        node: declared.node.clone(),
        shape,
    }
}

fn group(reading: alicloud::Reading) -> Declaration {
    let alicloud::Reading { group, origins, addresses, resources } = reading;
    let mut node = Node::object(resources.iter().map(|resource| (&resource.address, resource.node.clone())));
    // New resources go at the end of a file that has some already.
    node.literal = resources
        .iter()
        .find_map(|resource| resource.node.literal.as_ref())
        .map(|at| Location { file: at.file, range: 0..0 });
    Declaration {
        address: addresses.group.clone().unwrap_or_else(|| addresses.group_id.clone()),
        name: group.title(),
        policy: Policy::Alibaba(group),
        origins,
        node,
        shape: Shape::Alicloud(addresses),
    }
}

impl Declaration {
    /// A policy of the same cloud, in the shape of this one's resources.
    pub(super) fn tree_of(&self, policy: &Policy) -> Result<Value, String> {
        match (&self.shape, policy) {
            (Shape::Bicep, Policy::Azure(setting)) => Ok(arm::tree(setting)),
            (Shape::Azurerm, Policy::Azure(setting)) => Ok(azurerm::tree(setting)),
            (Shape::Alicloud(addresses), Policy::Alibaba(group)) => Ok(alicloud::tree(group, addresses)),
            (_, Policy::Azure(_) | Policy::Alibaba(_)) => {
                Err("The policy is for another cloud than its files.".to_owned())
            }
        }
    }

    /// What the files cannot say of `wanted`. Refuses what they would say wrongly.
    pub(super) fn left_out(&self, wanted: &Policy) -> Result<Vec<String>, String> {
        match (&self.shape, &self.policy, wanted) {
            (shape, Policy::Azure(original), Policy::Azure(wanted)) => {
                arm::require_no_copied_stand_in(original, wanted)?;
                let mut notes = arm::left_out(original, wanted);
                if matches!(shape, Shape::Azurerm) {
                    let known = azurerm::inexpressible(original);
                    notes.extend(
                        azurerm::inexpressible(wanted).into_iter().filter(|note| !known.contains(note)),
                    );
                }
                Ok(notes)
            }
            (Shape::Alicloud(addresses), Policy::Alibaba(original), Policy::Alibaba(wanted)) => {
                let is_copied =
                    |entry: &&Unresolved| entry.place.item != 0 && !self.policy.is_open(&entry.place);
                crate::finding::unresolved::require_none(wanted.unresolved.iter().filter(is_copied))?;
                Ok(alicloud::left_out(original, wanted, addresses))
            }
            (_, Policy::Azure(_) | Policy::Alibaba(_), _) => Ok(Vec::new()),
        }
    }
}
