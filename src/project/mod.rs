//! Files in, policies and coverage out; edits in, a patch out. There is one way for every language.

mod choosing;
pub mod coverage;
mod deployment;
pub mod dropped;
mod environments;
mod given;
mod language;
mod merging;
mod opened;
pub mod patch;
mod reach;
mod rereading;
mod standalone;
mod taking_effect;
mod units;
pub mod values;

use std::collections::{BTreeSet, HashSet};

pub use choosing::choose;
use coverage::{Coverage, Hindrance, Unread};
use deployment::Deployment;
pub use deployment::without_indexes;
use environments::Environments;
pub use given::{Given, Stray};
pub use opened::{Opened, Standing};
pub use rereading::{Unavailable, files_of, forgetting_files, keeping_files};
use units::Units;

use crate::alibaba::formats::ros;
use crate::azure::formats::{arm, bicep};
use crate::finding::unresolved::Cause;
use crate::message::{Expected, Fault, Foreign, Position, Remark, Trouble};
use crate::source::files::Files;
use crate::source::json::Node;
use crate::source::{Encoding, Environment, Language, Scrutiny, terraform};
use crate::time::Minute;
use crate::{checksum, limits};

/// Folders of these names hold modules for others to call, and code that only shows or tests them.
const LIBRARY_FOLDERS: [&str; 3] = ["modules", "_modules", "module"];
const SHOWCASE_FOLDERS: [&str; 6] = ["example", "examples", "test", "tests", "sample", "samples"];

#[derive(Default)]
pub struct Project {
    /// Those that are switched off come last.
    pub opened: Vec<Opened>,
    pub coverage: Coverage,
    pub strays: Vec<Stray>,
    pub remarks: Vec<Remark>,
    /// What would be deployed with other values.
    pub absences: Vec<Remark>,
    /// Whether a policy without an origin takes typed values all the same, as that of a ROS template does.
    pub has_parameters: bool,
}

/// Whether a file of this name can be part of a project.
pub fn is_searched(path: &str) -> bool {
    let endings = [".tf", ".tofu", ".tfvars", ".hcl", ".bicep", ".bicepparam", ".yaml", ".yml"];
    units::is_json(path) || endings.iter().any(|ending| path.ends_with(ending))
}

/// Whether it counts towards the limit on files. YAML is only read for what other files ask of it.
pub fn is_counted(path: &str) -> bool {
    !path.ends_with(".yaml") && !path.ends_with(".yml")
}

fn lies_in(entry: &str, folders: &[&str]) -> bool {
    entry.split('/').any(|part| folders.contains(&part.to_lowercase().as_str()))
}

impl Project {
    /// Every environment in and under a folder. The error is about what was asked for, and not about the files.
    pub fn search(files: &Files, folder: &str, given: &Given, now: Minute) -> Result<Self, Fault> {
        Ok(Self::with_units(files, folder, given, now)?.0)
    }

    /// The same, with what a library's callers could get from it, so that a comparison misses no change to that.
    pub fn search_to_compare(files: &Files, folder: &str, given: &Given, now: Minute) -> Result<Self, Fault> {
        let (mut project, units) = Self::with_units(files, folder, given, now)?;
        let deployed = project.opened.iter().filter(|opened| opened.standing == Standing::Deployed);
        let entries =
            deployed.filter_map(|opened| Some(&*opened.document.origin.as_ref()?.environment.entry));
        let entries: BTreeSet<&str> = entries.filter(|entry| !lies_in(entry, &SHOWCASE_FOLDERS)).collect();
        let in_use: BTreeSet<&str> =
            entries.into_iter().flat_map(|entry| units.reached_from(entry)).collect();
        let scrutiny = Scrutiny { is_for_any_caller: true, ..Scrutiny::default() };
        let mut libraries = Vec::new();
        for (entry, unit) in units
            .0
            .iter()
            .filter(|(entry, unit)| unit.glance.names_a_policy && !in_use.contains(entry.as_str()))
        {
            let Ok(evaluation) = language::evaluate(files, &units.environment_of(entry), scrutiny) else {
                continue;
            };
            let whole = evaluation.resources.iter().flat_map(|resource| {
                let doubt = resource.doubt.clone().map(|doubt| (format!("{} if", resource.address), doubt));
                [(resource.address.clone(), resource.node.clone())].into_iter().chain(doubt)
            });
            let written = evaluation.resources.first().and_then(|resource| resource.node.written());
            let at =
                written.map_or(Position { path: unit.paths[0].clone(), line: None }, |at| files.position(at));
            let facts = coverage::facts(&Node::object(whole), files, |_| true);
            libraries.push(Unread { facts, ..Unread::new(at, Hindrance::OtherCallers, Some(entry.clone())) });
        }
        project.coverage.unread.extend(libraries);
        Ok(project)
    }

    fn with_units(files: &Files, folder: &str, given: &Given, now: Minute) -> Result<(Self, Units), Fault> {
        let paths = files.store().walk(folder)?;
        if paths.iter().filter(|path| is_counted(path)).count() > limits::FILES {
            return Err(Trouble::TooManyFiles.into());
        }
        let units = Units::among(files, &paths);
        let Environments { all, unfitting } = Environments::among(files, &units, &paths);
        let (mut project, mut holding) = (Self::default(), Vec::new());
        for environment in given.applied_to(files, all)? {
            let before = project.opened.len();
            match project.add(files, &environment, Some(&units), now) {
                Err(fault) if fault.is_of_request() => return Err(fault),
                Err(fault) => project.add_fault(files, fault, true, &environment, Some(&units)),
                Ok(()) => holding.extend((project.opened.len() > before).then_some(environment)),
            }
        }
        for path in &paths {
            project.add_file(files, path, now);
        }
        project.finish(files, &holding, &unfitting);
        Ok((project, units))
    }

    /// One deployment, as the language's own tool would make it of `entry`: a file of any kind, or a Terraform folder.
    pub fn at(files: &Files, entry: &str, given: &Given, now: Minute) -> Result<Self, Fault> {
        let mut environment = match Language::of_code(entry) {
            Some(language) => Environment::of(entry, language),
            None if entry.ends_with(".bicepparam") => {
                files.open(entry)?.bicep()?;
                let template = bicep::template_of(files, entry).ok_or(Trouble::NoTemplate.in_file(entry))?;
                Environment {
                    values_files: vec![entry.to_owned()],
                    ..Environment::of(&template, Language::Bicep)
                }
            }
            None if terraform::is_values_file(entry) => return Err(Trouble::OnlyValues.in_file(entry)),
            None if files.open(entry).is_ok() => Environment::of(entry, Language::Json),
            None => Environment::of(entry, Language::Terraform),
        };
        let mut project = Self::default();
        if environment.is_json
            && let Some(result) = project.add_standalone(files, &[files.open(entry)?], &given.typed, now)
        {
            return result.map(|()| project);
        }
        let given = Given {
            values_files: [&environment.values_files[..], &given.values_files].concat(),
            ..given.clone()
        };
        let explained = |fault| if environment.is_json { explained(files, entry, fault) } else { fault };
        let read = files
            .open(entry)
            .ok()
            .filter(|_| environment.is_json)
            .map_or(Ok(()), |loaded| loaded.json().map(drop));
        read.map_err(explained)?;
        environment = given.applied_to(files, vec![environment])?.remove(0);
        project.add(files, &environment, None, now)?;
        let listed = files.list(environment.folder());
        let is_own = |path: &&String| {
            if environment.language() == Language::Terraform {
                terraform::is_code(path)
            } else {
                **path == environment.entry
            }
        };
        listed.iter().filter(is_own).for_each(|path| project.add_file(files, path, now));
        if project.opened.is_empty()
            && environment.is_json
            && let Some(trouble) = arm::why_none(&files.open(entry)?.json()?)
        {
            return Err(self::explained(files, entry, trouble.in_file(entry)));
        }
        if environment.values_files.is_empty() {
            project.note_unused_values(files, &environment);
        }
        project.finish(files, &[environment], &[]);
        Ok(project)
    }

    /// `units` are those of the search that found it, if one did.
    fn add(
        &mut self,
        files: &Files,
        environment: &Environment,
        units: Option<&Units>,
        now: Minute,
    ) -> Result<(), Fault> {
        if environment.is_json
            && let Ok(loaded) = files.open(&environment.entry)
            && standalone::may_hold_policy(&loaded.file.text)
            && let Some(result) = self.add_standalone(files, &[loaded], &environment.typed, now)
        {
            return result;
        }
        let deployment = Deployment::read(files, environment, Scrutiny::default())?;
        let has_no_values = units.is_some()
            && environment.values_files.is_empty()
            && environment.typed.is_empty()
            && !environment.is_terragrunt();
        let standing = match has_no_values {
            true if lies_in(environment.folder(), &LIBRARY_FOLDERS) => Standing::Library,
            true if deployment.lacks_values() => Standing::WithoutValues,
            _ => Standing::Deployed,
        };
        let evaluation = &deployment.evaluation;
        evaluation
            .calls
            .iter()
            .for_each(|call| self.coverage.add_call(call, evaluation, environment.label(), files));
        evaluation
            .faults
            .iter()
            .for_each(|fault| self.add_fault(files, fault.clone(), false, environment, units));
        self.absences.extend(evaluation.absences.iter().cloned());
        let switched_off = deployment.switched_off(files).map(|off| (off, Standing::SwitchedOff));
        for (deployment, standing) in [(deployment, standing)].iter().chain(&switched_off) {
            for declaration in &deployment.declarations {
                self.opened.push(Opened::declared(deployment, declaration, *standing, files, now));
            }
            if !deployment.declarations.is_empty() {
                self.remarks.extend(remarks_on(deployment, files));
            }
        }
        Ok(())
    }

    /// `is_fatal` says that the environment could not be read at all.
    fn add_fault(
        &mut self,
        files: &Files,
        mut fault: Fault,
        is_fatal: bool,
        environment: &Environment,
        units: Option<&Units>,
    ) {
        let reached = units.map(|units| {
            units.reached_from(&environment.entry).into_iter().filter_map(|entry| units.0.get(entry))
        });
        let mut paths: Vec<String> =
            reached.into_iter().flatten().flat_map(|unit| unit.paths.clone()).collect();
        let own = if environment.language() == Language::Terraform {
            files.list(environment.folder()).to_vec()
        } else {
            Vec::new()
        };
        paths
            .extend(own.into_iter().filter(|path| terraform::is_code(path) || terraform::is_automatic(path)));
        paths.extend(environment.values_files.iter().chain([&fault.path, &environment.entry]).cloned());
        let texts: Vec<_> = paths.iter().filter_map(|path| files.open(path).ok()).collect();
        if fault.path.is_empty() {
            fault.path = texts.first().map_or(environment.entry.clone(), |first| first.path.clone());
        }
        let is_known = |text: &str| language::names_a_policy(text) || standalone::may_hold_policy(text);
        let has_policy = texts.iter().any(|loaded| is_known(&loaded.file.text));
        let own_text = files.open(&fault.path).map(|loaded| loaded.file.text.clone()).unwrap_or_default();
        let has_calls = own_text.lines().any(|line| line.trim_start().starts_with("module "));
        if !has_policy && !coverage::speaks_of_scaling(&own_text) && !is_fatal && !has_calls {
            return;
        }
        let is_foreign = matches!(fault.trouble, Trouble::Foreign(_) | Trouble::UnreadOverride);
        let is_error = !is_foreign
            && (is_known(&own_text)
                || (has_policy && (is_fatal || has_calls || fault.trouble == Trouble::TooLarge)));
        let digest = texts
            .iter()
            .fold(0, |digest: u32, loaded| digest.rotate_left(1) ^ checksum::of(loaded.file.text.as_bytes()));
        let at = fault.position();
        self.coverage.unread.push(Unread {
            digest,
            ..Unread::new(at, Hindrance::Fault { fault, is_error }, Some(environment.label()))
        });
    }

    /// What a file shows by itself, whether or not it is part of an environment.
    fn add_file(&mut self, files: &Files, path: &str, now: Minute) {
        let fault = match files.open(path) {
            Ok(loaded)
                if !is_counted(path)
                    && ros::is_named_in(&loaded.file.text)
                    && standalone::is_ros_in_yaml(&loaded) =>
            {
                let Some(Err(fault)) = self.add_standalone(files, &[loaded], &[], now) else { return };
                fault
            }
            Ok(loaded) if units::is_json(path) && !loaded.mentions("\"resource") => return,
            Ok(loaded) => return self.coverage.add_unmodelled(&loaded),
            Err(_) if !is_counted(path) => return,
            Err(fault) => fault,
        };
        let digest = files.open(path).map_or(0, |loaded| checksum::of(loaded.file.text.as_bytes()));
        let unread = Unread::new(fault.position(), Hindrance::Fault { fault, is_error: true }, None);
        self.coverage.unread.push(Unread { digest, ..unread });
    }

    fn note_unused_values(&mut self, files: &Files, environment: &Environment) {
        let lacks_values = self.opened.iter().any(|opened| opened.document.design.policy().lacks_values());
        let folder = environment.folder();
        let near = if lacks_values && !environment.is_json {
            files.store().walk(folder).unwrap_or_default()
        } else {
            files.list(folder).to_vec()
        };
        let found = Environments::among(files, &Units::among(files, &near), &near).all;
        let own = found.into_iter().filter(|other| other.entry == environment.entry || other.entry == folder);
        let unused: Vec<String> = own.flat_map(|other| other.values_files).take(5).collect();
        self.remarks.extend((!unused.is_empty()).then_some(Remark::UnusedValues(unused)));
    }

    /// `holding` are the environments that have policies, and `unfitting` the values files that fit none.
    fn finish(&mut self, files: &Files, holding: &[Environment], unfitting: &[(String, Environment)]) {
        let mut uses: Vec<(String, &Environment)> =
            unfitting.iter().map(|(path, near)| (path.clone(), near)).collect();
        for environment in holding {
            let listed = files.list(environment.folder());
            let automatic = listed.iter().filter(|path| {
                environment.language() == Language::Terraform && terraform::is_automatic(path)
            });
            uses.extend(automatic.chain(&environment.values_files).map(|path| (path.clone(), environment)));
        }
        self.strays = given::strays(files, uses);
        // What one environment deploys is not shown again for each that does not.
        let declared_at = |opened: &Opened| opened.site_of(&Default::default()).map(|site| site.at.clone());
        let deployed: HashSet<_> =
            self.opened.iter().filter(|opened| !opened.is_switched_off()).map(declared_at).collect();
        self.opened.retain(|opened| !opened.is_switched_off() || !deployed.contains(&declared_at(opened)));
        self.opened.sort_by_key(Opened::is_switched_off);
        let mut told = HashSet::new();
        self.remarks.retain(|remark| told.insert(remark.to_string()));
    }

    /// Why it holds no policy.
    pub fn emptiness(&self) -> String {
        let places = self.coverage.places();
        if let Some(Hindrance::Fault { fault, .. }) =
            places.iter().find(|unread| unread.is_error()).map(|unread| &unread.reason)
        {
            return fault.to_string();
        }
        let causes = places.iter().map(Unread::to_string).chain(self.absences.iter().map(Remark::to_string));
        let causes: String = causes
            .take(6)
            .chain(self.coverage.other_modules_in_words())
            .map(|cause| format!(" {cause}"))
            .collect();
        format!("There is no autoscale setting and no scaling group in these files.{causes}")
    }
}

fn remarks_on(deployment: &Deployment, files: &Files) -> Vec<Remark> {
    let evaluation = &deployment.evaluation;
    let mut remarks = evaluation.remarks.clone();
    remarks.extend(deployment.is_switched_off.then_some(Remark::Lacks(crate::message::Gap::SwitchedOff)));
    remarks.extend(evaluation.files.iter().filter_map(|id| files.get(*id).file.saved.as_ref()?.damage()));
    let mut causes = deployment
        .declarations
        .iter()
        .flat_map(|declaration| declaration.policy.unresolved())
        .map(|entry| &entry.cause);
    let is_beyond_us = causes.any(|cause| {
        matches!(cause, Cause::Deployment { .. } | Cause::Invalid { expected: Expected::Workable(_), .. })
    });
    remarks.extend(
        (is_beyond_us && deployment.environment.language() == Language::Terraform)
            .then_some(Remark::PlanIsExact),
    );
    remarks
}

/// What a file is, if that says more than why it is no JSON policy.
fn explained(files: &Files, path: &str, fault: Fault) -> Fault {
    let Ok(loaded) = files.open(path) else { return fault };
    let is_undecodable = loaded.file.saved.as_ref().is_some_and(|saved| saved.encoding == Encoding::Unknown);
    if is_undecodable && loaded.file.text.contains('\0') {
        return Trouble::NotText.in_file(path);
    }
    Foreign::of(&loaded.file.text).map_or(fault, |foreign| Trouble::Foreign(foreign).in_file(path))
}

#[cfg(test)]
mod tests;
