//! Holds a patch to what its deployment will really do: an edit is written so that it takes effect, or refused.

use serde_json::Value;

use super::deployment::{Deployment, Shape};
use super::rereading::Reread;
use crate::alibaba::Field;
use crate::alibaba::formats::terraform::{self as alicloud, Replacement};
use crate::azure::formats::updates::{self, Tool};
use crate::design::Policy;
use crate::message::{Effect, Irreplaceable, Undeployable};
use crate::source::files::Files;
use crate::source::rewrite::{self, changed_fields};
use crate::source::terraform::Lifecycle;
use crate::source::{Declared, Scrutiny};

/// What an edit needs beyond its new values, and what deploying it does.
#[derive(Default)]
pub struct Provisions {
    pub effects: Vec<Effect>,
    replacements: Vec<Replacement>,
    /// The group's sizes that are to be ignored from now on.
    guards: Vec<&'static str>,
}

impl Provisions {
    /// `now` and `goal` are trees of the policy's resources. `goal` gets the values that must be said outright.
    pub fn for_edit(
        reread: &Reread,
        [read, wanted]: [&Policy; 2],
        now: &Value,
        goal: &mut Value,
        files: &Files,
    ) -> Result<Self, Undeployable> {
        let declaration = reread.declaration();
        let mut provisions = Self::default();
        match (&declaration.policy, read, wanted) {
            (Policy::Alibaba(in_files), Policy::Alibaba(read), Policy::Alibaba(wanted)) => {
                let cooldown = (!wanted.guesses(Field::Cooldown)).then_some(wanted.cooldown);
                let update = alicloud::update(now, goal, cooldown)?;
                let is_put_back = |group: &crate::alibaba::Group, size: &str| {
                    group.put_back_by_apply.iter().any(|own| own == size)
                };
                let is_asked = |size: &str| is_put_back(read, size) && !is_put_back(wanted, size);
                let starts_to_move = |size: &str| {
                    wanted.moving_sizes().contains(&size) && !in_files.moving_sizes().contains(&size)
                };
                let open = ["desired_capacity", "min_size", "max_size"]
                    .into_iter()
                    .filter(|size| is_put_back(in_files, size));
                let (guards, left): (Vec<&str>, Vec<&str>) = open.partition(|size| {
                    (is_asked(size) || starts_to_move(size)) && !update.sizes.contains(size)
                });
                let names = |sizes: &[&str]| sizes.iter().map(|size| (*size).to_owned()).collect::<Vec<_>>();
                let reset: Vec<&str> =
                    left.into_iter().filter(|size| wanted.moving_sizes().contains(size)).collect();
                provisions = Self { effects: update.effects, replacements: update.replacements, guards };
                provisions
                    .effects
                    .extend((!update.sizes.is_empty()).then(|| Effect::SetsGroup(names(&update.sizes))));
                provisions.effects.extend((!reset.is_empty()).then(|| Effect::ResetsGroup(names(&reset))));
                provisions
                    .effects
                    .extend((reset.is_empty() && update.sizes.is_empty()).then_some(Effect::KeepsSize));
            }
            (_, Policy::Azure(read), Policy::Azure(wanted)) => {
                let is_terraform = matches!(declaration.shape, Shape::Azurerm | Shape::Azapi);
                provisions.effects = updates::effects(
                    read,
                    wanted,
                    if is_terraform { Tool::Terraform } else { Tool::Template },
                );
            }
            _ => {}
        }
        require_none_ignored(reread, now, goal, files)?;
        Ok(provisions)
    }

    /// Each further change to the files in turn, with the field that it is for and the file that it is in.
    pub fn steps(
        &self,
        reread: &Reread,
        files: &Files,
    ) -> Result<Vec<(String, String, Files)>, Undeployable> {
        let (mut steps, mut files) = (Vec::new(), files.clone());
        let read = |files: &Files| {
            let scrutiny =
                Scrutiny { is_switched_on: reread.deployment.is_switched_off, ..Scrutiny::default() };
            Deployment::read(files, &reread.deployment.environment, scrutiny).ok()
        };
        for replacement in &self.replacements {
            // Terraform would destroy a block that has left the file, whatever that block said.
            if lifecycle(&reread.deployment, &replacement.address).is_some_and(|own| own.is_protected) {
                return Err(replacement.refusal(Irreplaceable::Protected));
            }
            let (path, changed) = replaced(&files, &replacement.address, &read)
                .ok_or_else(|| replacement.refusal(Irreplaceable::Indirect))?;
            files = changed;
            steps.push((format!("{}.{}", replacement.address, replacement.argument), path, files.clone()));
        }
        if !self.guards.is_empty() {
            let address = &reread.declaration().address;
            let guarded = || {
                let own = lifecycle(&read(&files)?, address)?;
                let changed = rewrite::ignoring(&files, &own, &self.guards)?;
                let then = lifecycle(&read(&changed)?, address)?;
                let path = files.get(own.resource.file).path.clone();
                self.guards
                    .iter()
                    .all(|size| then.ignores(size))
                    .then(|| (format!("{address}.lifecycle"), path, changed))
            };
            steps.push(guarded().ok_or_else(|| {
                Undeployable::Unguardable(self.guards.iter().map(|size| (*size).to_owned()).collect())
            })?);
        }
        Ok(steps)
    }
}

fn resource<'a>(deployment: &'a Deployment, address: &str) -> Option<&'a Declared> {
    deployment.evaluation.resources.iter().find(|resource| resource.address == address)
}

fn lifecycle(deployment: &Deployment, address: &str) -> Option<Lifecycle> {
    resource(deployment, address)?.lifecycle.clone()
}

/// The path of a resource's file, and the files with the resource at a new address.
fn replaced(
    files: &Files,
    address: &str,
    read: &dyn Fn(&Files) -> Option<Deployment>,
) -> Option<(String, Files)> {
    let (before, (kind, label)) = (read(files)?, alicloud::type_and_label(address));
    let (own, all) = (lifecycle(&before, address)?, &before.evaluation.resources);
    // The other instances of a loop would be replaced with it.
    let is_of_block =
        |other: &&Declared| other.lifecycle.as_ref().is_some_and(|other| other.resource == own.resource);
    if all.iter().filter(is_of_block).count() > 1 {
        return None;
    }
    // A label that the files once had may still be in the state, so the count only goes up.
    let counted = label.rsplit_once("_v").and_then(|(stem, count)| Some((stem, count.parse::<u32>().ok()?)));
    let (stem, count) = counted.unwrap_or((label, 1));
    let is_free =
        |label: &String| all.iter().all(|other| alicloud::type_and_label(&other.address) != (kind, label));
    let new = (count.checked_add(1)?..u32::MAX).map(|count| format!("{stem}_v{count}")).find(is_free)?;
    let changed = rewrite::relabelled(files, &own, kind, [label, &new])?;
    let after = read(&changed)?;
    let said = |deployment: &Deployment| {
        let resources = deployment.evaluation.resources.iter();
        resources.map(|resource| rewrite::plain(&resource.node)).collect::<Value>().to_string()
    };
    let is_same = said(&after).replace(&format!("{kind}.{new}"), &format!("{kind}.{label}")) == said(&before);
    (is_same && resource(&after, address).is_none())
        .then(|| (files.get(own.resource.file).path.clone(), changed))
}

fn require_none_ignored(
    reread: &Reread,
    now: &Value,
    goal: &Value,
    files: &Files,
) -> Result<(), Undeployable> {
    let declaration = reread.declaration();
    let addresses: Vec<&String> = match &declaration.shape {
        Shape::Alicloud(_) => now
            .as_object()
            .into_iter()
            .flat_map(|all| all.keys())
            .filter(|own| goal.get(own).is_some())
            .collect(),
        _ => vec![&declaration.address],
    };
    for address in addresses {
        let Some(Declared { node, lifecycle: Some(own), .. }) = resource(&reread.deployment, address) else {
            continue;
        };
        let fields = match &declaration.shape {
            Shape::Alicloud(_) => changed_fields(&now[address], &goal[address], node),
            _ => changed_fields(now, goal, &declaration.node),
        };
        if let Some((field, list)) =
            fields.into_iter().find(|field| own.ignores(field)).zip(own.list.as_ref())
        {
            return Err(Undeployable::Ignored { field, at: files.position(list) });
        }
    }
    Ok(())
}
