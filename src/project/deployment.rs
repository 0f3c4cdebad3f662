//! The policies that one environment deploys, of either cloud.

use std::collections::HashSet;

use serde_json::Value;

use super::language::{self, names_a_policy};
use crate::alibaba::formats::terraform::{self as alicloud, Addresses, DeclaredGroup};
use crate::azure::formats::{arm, terraform as azurerm};
use crate::azure::{self, Setting};
use crate::design::Policy;
use crate::finding::Place;
use crate::finding::unresolved::Unresolved;
use crate::message::{Fault, Gap, Trouble};
use crate::source::files::Files;
use crate::source::json::{Location, Node, Origins};
use crate::source::{Declared, Environment, Evaluation, Language, Scrutiny};

pub struct Deployment {
    pub environment: Environment,
    pub is_switched_off: bool,
    pub declarations: Vec<Declaration>,
    pub evaluation: Evaluation,
}

pub struct Declaration {
    pub address: String,
    pub policy: Policy,
    pub origins: Origins,
    /// A setting's resource, or a group's resources by their addresses.
    pub node: Node,
    /// What it depends on whether they are deployed.
    pub doubts: Vec<Node>,
    pub shape: Shape,
}

/// How its language spells a policy.
#[derive(Clone)]
pub enum Shape {
    Bicep,
    Template,
    Fragment,
    Azurerm,
    Azapi,
    Alicloud(Addresses),
}

impl Deployment {
    pub fn read(files: &Files, environment: &Environment, scrutiny: Scrutiny) -> Result<Self, Fault> {
        let mut deployment = Self::evaluated(language::evaluate(files, environment, scrutiny)?, environment)?;
        // A setting is whole in one resource. A group may have more of its tasks in the file that cannot be read.
        let has_group =
            deployment.declarations.iter().any(|declaration| declaration.policy.alibaba().is_some());
        let may_hold_more =
            |fault: &&Fault| files.open(&fault.path).is_ok_and(|loaded| names_a_policy(&loaded.file.text));
        if let Some(fault) =
            deployment.evaluation.faults.iter().find(|fault| has_group && may_hold_more(fault))
        {
            return Err(fault.clone());
        }
        if scrutiny.is_switched_on {
            deployment.is_switched_off = true;
            deployment
                .declarations
                .iter_mut()
                .for_each(|declaration| declaration.policy.note_gap(Gap::SwitchedOff));
        }
        Ok(deployment)
    }

    pub fn evaluated(evaluation: Evaluation, environment: &Environment) -> Result<Self, Fault> {
        let mut declarations = Vec::new();
        if environment.language() == Language::Terraform {
            for (declared, read, origins) in azurerm::read(&evaluation) {
                let shape = if declared.kind == azurerm::AZAPI_TYPE { Shape::Azapi } else { Shape::Azurerm };
                declarations.push(setting(&declared, (read, origins), shape, &evaluation));
            }
            declarations
                .extend(alicloud::read(&evaluation).map_err(Trouble::Content)?.into_iter().map(group));
        } else {
            let settings = arm::read_declared(&evaluation.resources, &evaluation.targets);
            for (declared, read) in evaluation.resources.iter().zip(settings) {
                let shape = match environment.language() {
                    Language::Bicep => Shape::Bicep,
                    _ if declared.kind == arm::FRAGMENT => Shape::Fragment,
                    _ => Shape::Template,
                };
                declarations.push(setting(declared, read, shape, &evaluation));
            }
        }
        Ok(Self { environment: environment.clone(), is_switched_off: false, declarations, evaluation })
    }

    /// The further policies that it would deploy if all that it switches off were switched on.
    pub fn switched_off(&self, files: &Files) -> Option<Self> {
        self.evaluation.absences.first()?;
        let scrutiny = Scrutiny { is_switched_on: true, ..Scrutiny::default() };
        let mut all = Self::read(files, &self.environment, scrutiny).ok()?;
        let deployed: HashSet<&String> =
            self.declarations.iter().map(|declaration| &declaration.address).collect();
        all.declarations.retain(|declaration| !deployed.contains(&declaration.address));
        Some(all)
    }

    pub fn lacks_values(&self) -> bool {
        self.declarations.iter().any(|declaration| declaration.policy.lacks_values())
    }
}

fn setting(
    declared: &Declared,
    (mut setting, origins): (Setting, Origins),
    shape: Shape,
    evaluation: &Evaluation,
) -> Declaration {
    setting.unresolved.extend(declared.gap_of_doubt().map(Unresolved::gap));
    // A forbidden value fails the deployment, even where it only names something.
    for (name, cause) in &evaluation.breaches {
        if setting.unresolved.iter().all(|entry| entry.cause != *cause) {
            let place = Place::top(azure::Field::Parameters);
            setting.unresolved.push(Unresolved { place, key: name.clone(), cause: cause.clone() });
        }
    }
    let (address, node) = (declared.address.clone(), declared.node.clone());
    Declaration {
        address,
        policy: Policy::Azure(setting),
        origins,
        node,
        doubts: Vec::from_iter(declared.doubt.clone()),
        shape,
    }
}

fn group(DeclaredGroup { group, origins, addresses, resources }: DeclaredGroup) -> Declaration {
    let mut node = Node::object(resources.iter().map(|resource| (&resource.address, resource.node.clone())));
    // New resources go at the end of a file that has some already.
    let beside = resources.iter().find_map(|resource| resource.node.literal.as_ref());
    node.literal = beside.map(|at| Location { file: at.file, range: 0..0 });
    Declaration {
        address: addresses.group.clone().unwrap_or_else(|| addresses.group_id.clone()),
        policy: Policy::Alibaba(group),
        origins,
        node,
        doubts: resources.iter().filter_map(|resource| resource.doubt.clone()).collect(),
        shape: Shape::Alicloud(addresses),
    }
}

impl Shape {
    /// A policy in the shape of the resources that are worked out as `node`. `None` if it is for the other cloud.
    pub fn tree(&self, node: &Node, policy: &Policy) -> Option<Value> {
        Some(match self {
            Self::Bicep => arm::tree(policy.azure()?),
            Self::Template | Self::Fragment => arm::tree_like(node, policy.azure()?),
            Self::Azurerm => azurerm::tree(policy.azure()?),
            Self::Azapi => azurerm::azapi_tree(policy.azure()?),
            Self::Alicloud(addresses) => alicloud::tree(policy.alibaba()?, addresses),
        })
    }
}

/// As in `module.web.plan.this` for every instance of it.
pub fn without_indexes(address: &str) -> String {
    let after_index = |part: &'_ str| part.split_once(']').map_or(part, |(_, rest)| rest).to_owned();
    address.split('[').map(after_index).collect()
}
