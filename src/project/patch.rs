//! The files of a project, changed to say the edits of its designs.

use serde_json::Value;

use super::deployment::{Declaration, Deployment, Shape};
use super::language::place_in_values;
use super::merging::merged;
use super::reach::Surroundings;
use super::rereading::{Reread, Unavailable, settled};
use super::taking_effect::Provisions;
use crate::alibaba::formats::terraform as alicloud;
use crate::azure::formats::{arm, parameters, terraform as azurerm};
use crate::design::{Document, Origin, Policy};
use crate::finding::unresolved::{self, Unresolved};
use crate::finding::{Id, Place};
use crate::message::{Effect, Remark, Undeployable};
use crate::source::files::{Files, folder_of};
use crate::source::rewrite::{self, Rewriting, Shared, Snapshot, Unwritable};
use crate::source::{Environment, File, Language, Scrutiny, symbol, terraform};
use crate::words::quoted;

/// Where a template's typed values go if it has no parameters file.
pub const NEW_PARAMETERS: &str = "typed.parameters.json";

/// What becomes of the values that were typed.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Typed {
    #[default]
    LeftOut,
    /// Into the environment's values file, if it has one.
    Written,
    /// Into a new one otherwise.
    WrittenAnyway,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unpatchable {
    #[error("{0}")]
    Unavailable(#[from] Unavailable),
    #[error("{0}")]
    Unwritable(#[from] Unwritable),
    #[error("{0}")]
    Undeployable(#[from] Undeployable),
    #[error("{}", .0.message())]
    StandIn(Box<Unresolved>),
    #[error("{} has a new value, but is still listed under `unresolved`. Take it out of that list.", quoted(.0))]
    StillListed(String),
    #[error("The policy is for another cloud than its files.")]
    OtherCloud,
    #[error(
        "{0} has changed in the files since the design was made, and the design edits it too. Open the files again."
    )]
    Conflict(String),
}

/// The files after the edits of one design after another.
pub struct Patched {
    pub files: Files,
    pub remarks: Vec<Remark>,
    /// What the files' language cannot say, in its writer's words.
    pub left_out: Vec<String>,
    pub shared: Vec<Shared>,
    pub effects: Vec<Effect>,
}

impl Patched {
    pub fn new(files: &Files) -> Self {
        Self {
            files: files.clone(),
            remarks: Vec::new(),
            left_out: Vec::new(),
            shared: Vec::new(),
            effects: Vec::new(),
        }
    }

    /// Makes the edits of one more design. Returns its environment as it then is.
    pub fn add(&mut self, document: &Document, typed: Typed) -> Result<Environment, Unpatchable> {
        let document = settled(document)?;
        let origin = document.origin.as_deref().ok_or(Unavailable::NoOrigin)?;
        let (read, wanted) = (origin.policy.as_ref().ok_or(Unavailable::NoOrigin)?, document.design.policy());
        require_no_edited_stand_in(read, wanted)?;
        let environment = self.with_typed_values(origin, typed)?;
        let reread = Reread::of(&self.files, origin, &environment)?;
        let declaration = reread.declaration();
        self.note_left_out(declaration, read, wanted)?;
        let mut shape = declaration.shape.clone();
        if let Shape::Alicloud(addresses) = &mut shape {
            addresses.items = origin.items.iter().cloned().collect();
        }
        let tree = |shape: &Shape, policy: &Policy| {
            shape.tree(&declaration.node, policy).ok_or(Unpatchable::OtherCloud)
        };
        let guards = |policy: &Policy| policy.alibaba().map(|group| group.put_back_by_apply.clone());
        if tree(&shape, read)? == tree(&shape, wanted)? && guards(read) == guards(wanted) {
            return Ok(environment);
        }
        if tree(&shape, read)? != tree(&declaration.shape, &declaration.policy)? {
            self.remarks.push(Remark::FilesMovedOn);
        }
        let surroundings = Surroundings::of(&self.files, origin);
        let reach = |before: &Files, after: &Files| {
            surroundings.reached(&environment, &declaration.address, before, after)
        };
        let goal_of = |simplified: fn(&Policy) -> Policy| -> Result<(Value, Provisions), Unpatchable> {
            let now = tree(&declaration.shape, &simplified(&declaration.policy))?;
            let mut goal =
                merged(&tree(&shape, &simplified(read))?, &now, &tree(&shape, &simplified(wanted))?, "")
                    .map_err(Unpatchable::Conflict)?;
            let provisions = Provisions::for_edit(&reread, [read, wanted], &now, &mut goal, &self.files)?;
            Ok((goal, provisions))
        };
        let attempt = |goal: &Value, simplified: fn(&Policy) -> Policy| {
            let rewriting = Rewriting {
                read: &|files| snapshot(files, &reread, simplified),
                goal,
                reach: &reach,
                json_spelling: &|file, text| spelt_in_json(&self.files.get(file).path, &reread, text),
            };
            rewriting.of(&self.files)
        };
        let plainly = || {
            let (goal, _) = goal_of(without_usual_namespaces).map_err(|_| Unwritable::Unreached)?;
            attempt(&goal, without_usual_namespaces)
        };
        let (goal, provisions) = goal_of(Policy::clone)?;
        let mut rewritten = rewrite::better(attempt(&goal, Policy::clone), plainly)?;
        for (field, path, files) in provisions.steps(&reread, &rewritten.files)? {
            let others = reach(&rewritten.files, &files);
            rewritten.shared.extend((!others.is_empty()).then_some(Shared { field, path, others }));
            rewritten.files = files;
        }
        self.effects.extend(provisions.effects);
        self.remarks.extend(
            rewritten.remarks.into_iter().chain(reread.deployment.evaluation.cautions.iter().cloned()),
        );
        self.remarks.extend(
            modules_changed(&self.files, &rewritten.files, &environment)
                .filter(|_| rewritten.shared.is_empty()),
        );
        self.shared.extend(rewritten.shared);
        self.files = rewritten.files;
        Ok(environment)
    }

    /// The environment without the typed values that are now in its values file.
    fn with_typed_values(&mut self, origin: &Origin, typed: Typed) -> Result<Environment, Unavailable> {
        let mut environment = origin.environment.clone();
        if environment.typed.is_empty() {
            return Ok(environment);
        }
        let inputs = Reread::of(&self.files, origin, &environment)?.deployment.evaluation.inputs;
        if typed == Typed::WrittenAnyway && environment.values_files.is_empty() {
            self.files.add(NEW_PARAMETERS, File::pasted(parameters::EMPTY_FILE));
            environment.values_files.push(NEW_PARAMETERS.to_owned());
        }
        let language = environment.language();
        let path = environment.values_files.last().filter(|_| typed != Typed::LeftOut).cloned();
        environment.typed.retain(|(name, _)| {
            let written = || {
                let input = inputs.iter().find(|input| language.same_name(&input.name, name))?;
                let (opening, written) =
                    place_in_values(language, &*self.files.open(path.as_ref()?).ok()?, input)?;
                let parsed = serde_json::from_str(&input.given).ok().filter(|_| !input.is_text);
                rewrite::with_value(
                    &self.files,
                    &opening,
                    written.as_ref(),
                    &parsed.unwrap_or(Value::from(input.given.as_str())),
                )
            };
            written().map(|files| self.files = files).is_none()
        });
        let left: Vec<String> = environment.typed.iter().map(|(name, _)| name.clone()).collect();
        self.remarks.extend((!left.is_empty()).then_some(Remark::TypedLeftOut(left)));
        Ok(environment)
    }

    /// Notes what the files cannot say of `wanted`, and refuses what they would say wrongly.
    fn note_left_out(
        &mut self,
        declaration: &Declaration,
        read: &Policy,
        wanted: &Policy,
    ) -> Result<(), Unpatchable> {
        match (&declaration.shape, read, wanted) {
            (Shape::Alicloud(addresses), Policy::Alibaba(original), Policy::Alibaba(edited)) => {
                let is_copied = |entry: &&Unresolved| entry.place.item != 0 && !read.is_open(&entry.place);
                unresolved::require_none(edited.unresolved.iter().filter(is_copied))
                    .map_err(Unpatchable::StandIn)?;
                alicloud::require_expressible_edits(original, edited, addresses)?;
            }
            (shape, Policy::Azure(original), Policy::Azure(edited)) => {
                arm::require_no_copied_stand_in(original, edited).map_err(Unpatchable::StandIn)?;
                self.remarks.extend(arm::left_out(original, edited, &declaration.node));
                if matches!(shape, Shape::Azurerm) {
                    let known = azurerm::inexpressible(original);
                    self.left_out.extend(
                        azurerm::inexpressible(edited).into_iter().filter(|note| !known.contains(note)),
                    );
                }
            }
            _ => return Err(Unpatchable::OtherCloud),
        }
        Ok(())
    }
}

fn without_usual_namespaces(policy: &Policy) -> Policy {
    policy
        .azure()
        .map_or_else(|| policy.clone(), |setting| Policy::Azure(arm::without_usual_namespaces(setting)))
}

fn snapshot(files: &Files, original: &Reread, simplified: fn(&Policy) -> Policy) -> Option<Snapshot> {
    let scrutiny = Scrutiny { is_switched_on: original.deployment.is_switched_off, ..Scrutiny::default() };
    let deployment = Deployment::read(files, &original.deployment.environment, scrutiny).ok()?;
    let own = deployment
        .declarations
        .iter()
        .find(|declaration| declaration.address == original.declaration().address)?;
    Some(Snapshot {
        tree: own.shape.tree(&own.node, &simplified(&own.policy))?,
        node: arm::as_rewritten(&own.node),
    })
}

/// Each kind of JSON file has its own way to write what is unknown, and to keep text from being taken for that.
fn spelt_in_json(path: &str, reread: &Reread, text: &str) -> String {
    let environment = &reread.deployment.environment;
    if terraform::is_code(path) {
        symbol::readable(&text.replace("${", "$${").replace("%{", "%%{")).replace('‹', "${").replace('›', "}")
    } else if environment.values_files.iter().any(|values| values == path)
        || environment.language() == Language::Terraform
    {
        text.to_owned()
    } else if matches!(reread.declaration().shape, Shape::Fragment) {
        arm::outside_template(text)
    } else {
        arm::in_template(text, str::to_owned)
    }
}

/// A module may have callers among files that were never opened.
fn modules_changed(before: &Files, after: &Files, environment: &Environment) -> Option<Remark> {
    let is_own = |path: &String| {
        let is_of_entry =
            environment.language() == Language::Terraform && folder_of(path) == environment.folder();
        is_of_entry || *path == environment.entry || environment.values_files.contains(path)
    };
    let changed = before
        .opened()
        .into_iter()
        .filter(|old| after.open(&old.path).is_ok_and(|new| new.file.text != old.file.text));
    let modules: Vec<String> = changed.map(|old| old.path.clone()).filter(|path| !is_own(path)).collect();
    (!modules.is_empty()).then_some(Remark::ModulesChanged(modules))
}

/// A program may change a field in the design file, and leave it listed as unresolved. That edit must not get lost.
fn require_no_edited_stand_in(original: &Policy, wanted: &Policy) -> Result<(), Unpatchable> {
    let open = wanted.unresolved().iter().filter(|entry| entry.blocks() && original.is_open(&entry.place));
    let stored = |policy: &Policy| {
        serde_json::json!(policy)
            .as_object()
            .and_then(|cloud| cloud.values().next().cloned())
            .unwrap_or_default()
    };
    let (before, after) = (stored(original), stored(wanted));
    for Unresolved { place, key, .. } in open {
        if stored_field(&before, place)
            .zip(stored_field(&after, place))
            .is_some_and(|(before, after)| before != after)
        {
            return Err(Unpatchable::StillListed(key.clone()));
        }
    }
    Ok(())
}

fn stored_field<'a>(policy: &'a Value, place: &Place) -> Option<&'a Value> {
    let with_id = |holder: &'a Value, id: Id| {
        holder.as_object()?.values().filter_map(Value::as_array).flatten().find(|item| item["id"] == id)
    };
    let item = if place.item == 0 { policy } else { with_id(policy, place.item)? };
    let part = if place.part == 0 {
        item
    } else {
        with_id(item, place.part).or(item["conditions"].get(place.part as usize - 1))?
    };
    part.get(place.field.as_str())
}
