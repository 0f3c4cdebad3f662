//! Which deployments a tree of files stands for: each module that nothing calls, with each file of values for it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::language::{declared_names, given_names, takes_values_from};
use super::units::{Units, is_json};
use crate::azure::formats::{bicep, parameters};
use crate::names;
use crate::source::files::{Files, Loaded, folder_of, folders_around, name_of};
use crate::source::{Environment, Language, terraform};

/// Files of these names lie under each environment's own file, where there are such.
const LAYERS: [&str; 7] = ["common", "shared", "global", "base", "default", "defaults", "secrets"];

pub struct Environments {
    /// Those that may lead to a policy.
    pub all: Vec<Environment>,
    /// Values files that fit no module, each with the environment that it lies nearest to.
    pub unfitting: Vec<(String, Environment)>,
}

impl Environments {
    pub fn among(files: &Files, units: &Units, paths: &[String]) -> Self {
        let roots = units.roots();
        let mut owners = Owners::of(files, units, &roots);
        let mut values: BTreeMap<String, Vec<&String>> =
            roots.iter().map(|root| ((*root).to_owned(), Vec::new())).collect();
        let mut unfitting = Vec::new();
        for path in paths {
            let Some((language, loaded)) = as_values_file(files, units, path) else { continue };
            let own = owners.of_file(language, &loaded);
            if own.is_empty() {
                unfitting.extend(
                    owners.nearest_to(language, path).map(|root| (path.clone(), units.environment_of(root))),
                );
            }
            own.into_iter().for_each(|owner| values.entry(owner).or_default().push(path));
        }
        values.retain(|entry, _| units.may_lead_to_policy(entry));
        unfitting.retain(|(_, environment)| units.leads_to_policy(&environment.entry));
        let of_entry =
            |(entry, paths): (String, Vec<&String>)| with_values(files, units.environment_of(&entry), paths);
        Self { all: values.into_iter().flat_map(of_entry).collect(), unfitting }
    }
}

fn with_values(files: &Files, bare: Environment, paths: Vec<&String>) -> Vec<Environment> {
    let is_layer = |path: &&String| {
        name_of(path).split('.').any(|word| LAYERS.contains(&word)) && !path.ends_with(".bicepparam")
    };
    let (named, mut own): (Vec<&String>, Vec<&String>) = paths.into_iter().partition(is_layer);
    // One whose values the others mostly replace is an environment of that name.
    let (mut layers, apart): (Vec<&String>, Vec<&String>) = named.into_iter().partition(|path| {
        let names = names_in(files, bare.language(), path);
        2 * set_by_all(files, bare.language(), names.clone(), &own).len() <= names.len()
    });
    own.extend(apart);
    own.sort();
    if own.is_empty() {
        own = std::mem::take(&mut layers);
    }
    let with = |path: &&String| {
        let under =
            layers.iter().filter(|layer| folders_around(path).any(|folder| folder == folder_of(layer)));
        Environment {
            values_files: under.chain([path]).map(|path| (*path).clone()).collect(),
            ..bare.clone()
        }
    };
    let mut all: Vec<Environment> = own.iter().map(with).collect();
    if all.is_empty() || is_deployed_alone(files, &bare, &own) {
        all.push(bare);
    }
    all
}

/// Whether `terraform.tfvars` sets something that every other file overrides, which would otherwise be pointless.
fn is_deployed_alone(files: &Files, bare: &Environment, others: &[&String]) -> bool {
    if bare.language() != Language::Terraform {
        return false;
    }
    let listed = files.list(bare.folder());
    let automatic = listed
        .iter()
        .filter(|path| terraform::is_automatic(path))
        .flat_map(|path| names_in(files, Language::Terraform, path))
        .collect();
    !set_by_all(files, Language::Terraform, automatic, others).is_empty()
}

fn names_in(files: &Files, language: Language, path: &str) -> BTreeSet<String> {
    let given = files.open(path).and_then(|loaded| given_names(language, &loaded)).unwrap_or_default();
    given.into_iter().map(|(name, _)| name).collect()
}

/// Those of `names` that every one of the files sets.
fn set_by_all(
    files: &Files,
    language: Language,
    names: BTreeSet<String>,
    paths: &[&String],
) -> BTreeSet<String> {
    paths.iter().fold(names, |left, path| &left & &names_in(files, language, path))
}

/// `None` for any other file, and for one that Terraform reads unasked. JSON parameters count as Bicep's.
fn as_values_file(files: &Files, units: &Units, path: &str) -> Option<(Language, std::rc::Rc<Loaded>)> {
    if terraform::is_values_file(path) {
        let folder = folder_of(path);
        let is_beside_code = units.0.contains_key(folder)
            || files.list(folder).iter().any(|path| Language::of_code(path) == Some(Language::Terraform));
        let is_of_backend = name_of(path).contains("backend");
        let is_own = !(is_of_backend || terraform::is_automatic(path) && is_beside_code);
        return Some((Language::Terraform, files.open(path).ok().filter(|_| is_own)?));
    }
    let is_bicep = path.ends_with(".bicepparam");
    let loaded =
        (is_bicep || (is_json(path) && !units.0.contains_key(path))).then(|| files.open(path).ok())??;
    let holds_parameters = || match loaded.json() {
        Ok(file) => parameters::is_parameters_file(&file),
        Err(_) => loaded.mentions("deploymentparameters") || path.to_lowercase().contains("param"),
    };
    let may_be_json = || loaded.mentions("\"parameters\"") || path.to_lowercase().contains("param");
    (is_bicep || (may_be_json() && holds_parameters())).then_some((Language::Bicep, loaded))
}

/// Finds the modules that a values file is for.
struct Owners<'a> {
    files: &'a Files,
    units: &'a Units,
    /// The roots in and under each folder, by whether they are Terraform's.
    within: HashMap<(bool, String), Vec<&'a str>>,
    /// Files that are roots, by their path up to its name's first dot.
    by_stem: HashMap<String, Vec<&'a str>>,
    /// In lower case.
    declared: HashMap<&'a str, BTreeSet<String>>,
}

fn stem(path: &str) -> &str {
    name_of(path).split('.').next().unwrap_or_default()
}

impl<'a> Owners<'a> {
    fn of(files: &'a Files, units: &'a Units, roots: &BTreeSet<&'a str>) -> Self {
        let mut owners =
            Self { files, units, within: HashMap::new(), by_stem: HashMap::new(), declared: HashMap::new() };
        for root in roots.iter().filter(|root| !units.environment_of(root).is_terragrunt()) {
            let unit = &units.0[*root];
            let is_terraform = unit.language == Language::Terraform;
            for folder in folders_around(&unit.paths[0]) {
                owners.within.entry((is_terraform, folder.to_owned())).or_default().push(root);
            }
            if !is_terraform {
                owners.by_stem.entry(format!("{}/{}", folder_of(root), stem(root))).or_default().push(root);
            }
        }
        owners
    }

    /// Those in the innermost folder around the file that has any.
    fn nearest_to(&self, language: Language, path: &str) -> Option<&'a str> {
        let is_terraform = language == Language::Terraform;
        let near =
            folders_around(path).find_map(|folder| self.within.get(&(is_terraform, folder.to_owned())))?;
        near.iter().copied().find(|root| self.units.leads_to_policy(root))
    }

    fn of_file(&mut self, language: Language, loaded: &Loaded) -> Vec<String> {
        let path = &loaded.path;
        if path.ends_with(".bicepparam") {
            // Such a file makes a deployment even of a module that others call.
            let named =
                bicep::template_of(self.files, path).filter(|template| self.units.0.contains_key(template));
            if named.is_some() || loaded.bicep().is_ok_and(|program| program.broken.is_empty()) {
                return Vec::from_iter(named);
            }
        }
        // A file that cannot be read sets nothing, and so fits what is nearest. Reading that will say what is wrong.
        let names: Vec<String> = given_names(language, loaded)
            .unwrap_or_default()
            .into_iter()
            .map(|(name, _)| name.to_lowercase())
            .collect();
        for folder in folders_around(path) {
            let namesakes = self
                .by_stem
                .get(&format!("{folder}/{}", stem(path)))
                .filter(|_| language != Language::Terraform);
            let namesakes = namesakes.cloned().unwrap_or_default();
            let mut best = self.fittest(&namesakes, &names, path);
            if best.is_empty() {
                let near = self.within.get(&(language == Language::Terraform, folder.to_owned())).cloned();
                best = self.fittest(&near.unwrap_or_default(), &names, path);
            }
            if !best.is_empty() {
                return best;
            }
        }
        Vec::new()
    }

    /// Those that declare the most of the names, and at least half. Of equals, those whose paths are most alike.
    fn fittest(&mut self, roots: &[&'a str], names: &[String], path: &str) -> Vec<String> {
        let mut ranked = Vec::new();
        for root in roots.iter().filter(|root| takes_values_from(self.units.0[**root].language, path)) {
            let read = || {
                declared_names(self.files, &self.units.environment_of(root))
                    .iter()
                    .map(|name| name.to_lowercase())
                    .collect()
            };
            let declared = self.declared.entry(root).or_insert_with(read);
            let exact = names.iter().filter(|name| declared.contains(*name)).count();
            // A file of one or two names may have them misspelt.
            let is_near =
                |name: &&String| names::nearest(name, declared.iter().map(String::as_str)).is_some();
            let fitting = if names.len() <= 2 { names.iter().filter(is_near).count() } else { exact };
            let folder = self.units.environment_of(root).folder().to_owned();
            let is_around = folders_around(path).any(|around| around == folder);
            let own_name =
                if self.units.0[*root].language == Language::Terraform { name_of(root) } else { stem(root) };
            let is_named = path.split(['/', '.']).any(|word| word.eq_ignore_ascii_case(own_name));
            if 2 * fitting >= names.len() {
                ranked.push(((exact, is_named, is_around), *root));
            }
        }
        let best = ranked.iter().map(|(rank, _)| *rank).max();
        ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, root)| root.to_owned()).collect()
    }
}
