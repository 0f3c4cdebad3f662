//! Finds every policy in a tree of files, and goes on past those that cannot be read.

use super::configuration::{self, Reading, environments, names_a_policy};
use super::{Opened, open};
use crate::azure::formats::arm::{Source, is_parameters_file};
use crate::source::files::{Files, Loaded, folder_of, name_of};
use crate::source::{Environment, terraform};
use crate::time::Minute;
use crate::{limits, names, words};

/// Marks of task JSON, of Describe replies and of design files.
const OTHER_POLICY_KEYS: [&str; 5] =
    ["\"ScalingRules\"", "\"ScheduledTasks\"", "\"ScalingGroups\"", "\"AlarmList\"", "\"scalewright\""];

/// What the user gives for every policy.
#[derive(Clone, Default)]
pub struct Given {
    pub values_files: Vec<String>,
    pub typed: Vec<(String, String)>,
}

#[derive(Default)]
pub struct Search {
    pub opened: Vec<Opened>,
    pub unreadable: Vec<Unreadable>,
    /// Why there may be fewer policies than the user expects.
    pub remarks: Vec<String>,
}

/// A file that names an autoscale type and cannot be parsed, or an environment that cannot be worked out.
#[derive(Clone, Debug, PartialEq)]
pub struct Unreadable {
    pub path: String,
    pub line: Option<usize>,
    pub cause: String,
    /// Those that could not be read for it.
    pub environments: Vec<String>,
}

/// Whether a file of this name can be part of a policy.
pub fn is_searched(path: &str) -> bool {
    [".tf", ".tofu", ".tfvars", ".bicep", ".bicepparam", ".json", ".jsonc"]
        .iter()
        .any(|extension| path.ends_with(extension))
}

/// Whether a folder of this name holds other people's code, or none.
pub fn is_passed_over(name: &str) -> bool {
    [".git", ".terraform", ".terragrunt-cache", "node_modules"].contains(&name)
}

pub fn is_code(path: &str) -> bool {
    terraform::is_code(path) || path.ends_with(".bicep")
}

impl Search {
    /// The error is about what was given, and not about the files.
    pub fn of(files: &Files, paths: &[String], given: &Given, now: Minute) -> Result<Self, String> {
        if paths.len() > limits::FILES {
            return Err(limits::too_many_files());
        }
        let mut search = Self::default();
        for path in paths.iter().filter(|path| is_code(path)) {
            search.unreadable.extend(files.open(path).ok().and_then(|loaded| syntax_error(&loaded)));
        }
        let mut readings = search.read_all(files, environments(files, paths, false), given);
        if readings.iter().all(|reading| reading.declarations.is_empty()) && search.unreadable.is_empty() {
            readings.extend(search.read_all(files, environments(files, paths, true), given));
        }
        search.remarks = readings
            .iter()
            .filter(|reading| reading.declarations.is_empty())
            .flat_map(Reading::explanations)
            .collect();
        // Given files take the place of those that were found, whose environments an edit may reach all the same.
        let mut peers = Vec::new();
        if !given.values_files.is_empty() {
            peers = Self::default().read_all(files, environments(files, paths, false), &Given::default());
        }
        search.opened = configuration::opened(files, &readings, &peers, now);
        if search.add_json(files, paths, given, now) == 0 && !readings.is_empty() {
            require_declared(&readings, given)?;
        }
        Ok(search)
    }

    /// One deployment. The environments among `neighbours` are read only to tell which of them an edit would reach.
    pub fn at(
        files: &Files,
        entry: &str,
        given: &Given,
        neighbours: &[String],
        now: Minute,
    ) -> Result<Self, String> {
        let environment = Environment {
            entry: entry.to_owned(),
            values_files: given.values_files.clone(),
            typed: given.typed.clone(),
        };
        let readings = [Reading::of(files, &environment)?];
        require_declared(&readings, given)?;
        let is_itself = |other: &Environment| {
            [entry, environment.folder()].contains(&other.entry.as_str())
                && other.values_files == given.values_files
        };
        let mut peers =
            Self::default().read_all(files, environments(files, neighbours, false), &Given::default());
        peers.retain(|peer| !is_itself(&peer.environment));
        let mut search = Self {
            opened: configuration::opened(files, &readings, &peers, now),
            remarks: readings[0].explanations(),
            unreadable: Vec::new(),
        };
        let unused = configuration::unused_values_files(files, &environment, neighbours);
        if !unused.is_empty() {
            let remark = format!(
                "The values in {} are not used. Give one such file with --parameters.",
                words::all(unused.iter().take(5))
            );
            search.opened.iter_mut().for_each(|opened| opened.remarks.push(remark.clone()));
            search.remarks.push(remark);
        }
        Ok(search)
    }

    /// Why nothing was found.
    pub fn emptiness(&self) -> String {
        if let Some(first) = self.unreadable.first() {
            return format!("{}: {}", first.path, first.cause);
        }
        let causes = self.remarks.iter().take(6).map(|remark| format!(" {remark}"));
        format!(
            "There is no autoscale setting and no scaling group in these files.{}",
            causes.collect::<String>()
        )
    }

    fn read_all(&mut self, files: &Files, mut environments: Vec<Environment>, given: &Given) -> Vec<Reading> {
        for environment in &mut environments {
            let is_its_language = |path: &&String| terraform::is_values_file(path) != environment.is_bicep();
            let own: Vec<String> = given.values_files.iter().filter(is_its_language).cloned().collect();
            if !own.is_empty() {
                environment.values_files = own;
            }
            environment.typed.clone_from(&given.typed);
        }
        environments.dedup();
        let mut readings: Vec<Reading> = Vec::new();
        for environment in environments {
            // Where there are values files, the defaults alone count only if they are enough.
            let has_values_files =
                readings.last().is_some_and(|last| last.environment.entry == environment.entry);
            let is_spare = has_values_files && environment.values_files.is_empty();
            match Reading::of(files, &environment) {
                Ok(reading) if is_spare && (reading.lacks_values() || reading.is_switched_off) => {}
                Ok(reading) => readings.push(reading),
                Err(cause) => self.note_failure(&environment, &cause, files),
            }
        }
        readings
    }

    fn note_failure(&mut self, environment: &Environment, cause: &str, files: &Files) {
        let (path, cause) = match cause.split_once(": ").filter(|(path, _)| is_searched(path)) {
            Some((path, cause)) => (path.to_owned(), cause),
            None if environment.is_bicep() => (environment.entry.clone(), cause),
            None => (
                files.list(&environment.entry).into_iter().find(|path| is_code(path)).unwrap_or_default(),
                cause,
            ),
        };
        if self.unreadable.iter().all(|known| known.path != path) {
            self.unreadable.push(Unreadable::new(&path, cause));
        }
        self.unreadable
            .iter_mut()
            .filter(|known| known.path == path)
            .for_each(|known| known.environments.push(environment.label()));
    }

    /// Returns how many policies it found.
    fn add_json(&mut self, files: &Files, paths: &[String], given: &Given, now: Minute) -> usize {
        let before = self.opened.len();
        let is_json = |path: &&String| {
            path.trim_end_matches('c').ends_with(".json")
                && !terraform::is_code(path.trim_end_matches(".json"))
        };
        for loaded in paths.iter().filter(is_json).filter_map(|path| files.open(path).ok()) {
            if !names_a_policy(&loaded) && !OTHER_POLICY_KEYS.iter().any(|key| loaded.file.text.contains(key))
            {
                continue;
            }
            let mut choices: Vec<Option<String>> = match given
                .values_files
                .iter()
                .rfind(|path| path.ends_with(".json") && !terraform::is_values_file(path))
            {
                Some(path) => vec![Some(path.clone())],
                None => parameters_files_of(&loaded, files, paths).into_iter().map(Some).collect(),
            };
            if choices.is_empty() {
                choices.push(None);
            }
            for parameters in choices {
                match open_json(&loaded, parameters.as_deref(), files, given, now) {
                    Ok(opened) => self.opened.extend(opened),
                    // A role's definition or a schema names the type too, and holds no setting.
                    Err(_) if loaded.json().is_ok() && !loaded.mentions("\"profiles\"") => {}
                    Err(cause) => self.unreadable.push(Unreadable::new(&loaded.path, &cause)),
                }
            }
        }
        self.unreadable.dedup();
        self.opened.len() - before
    }
}

impl Unreadable {
    /// Whether it may be why this policy, of another checkout, is not found in this one.
    pub fn may_hide(&self, opened: &Opened) -> bool {
        opened.path == self.path || self.environments.contains(&opened.environment)
    }

    pub fn new(path: &str, cause: &str) -> Self {
        Self {
            path: path.to_owned(),
            line: crate::source::json::SyntaxError::line_in(cause),
            cause: cause.to_owned(),
            environments: Vec::new(),
        }
    }
}

fn syntax_error(loaded: &Loaded) -> Option<Unreadable> {
    if !names_a_policy(loaded) {
        return None;
    }
    let cause = match loaded.path.ends_with(".bicep") {
        true => loaded.bicep().map_or_else(Some, |program| {
            let holds_setting = |range: &std::ops::Range<usize>| {
                loaded.file.text[range.clone()].to_lowercase().contains("autoscalesettings")
            };
            program
                .broken
                .iter()
                .find(|broken| holds_setting(&broken.range))
                .map(|broken| loaded.named(&broken.cause))
        }),
        false => loaded.hcl().err(),
    }?;
    Some(Unreadable::new(&loaded.path, cause.strip_prefix(&loaded.named("")).unwrap_or(&cause)))
}

/// Those beside a template that are named after it, as `main.parameters.prod.json` is after `main.json`.
fn parameters_files_of(template: &Loaded, files: &Files, paths: &[String]) -> Vec<String> {
    let stem = name_of(&template.path).trim_end_matches('c').trim_end_matches("json");
    let is_named_after =
        |name: &str| name.starts_with(stem) || (stem == "template." && name == "parameters.json");
    let is_beside = |path: &&String| {
        folder_of(path) == folder_of(&template.path)
            && **path != template.path
            && is_named_after(name_of(path))
    };
    let holds_parameters = |path: &&String| {
        files.open(path).and_then(|loaded| loaded.json()).is_ok_and(|node| is_parameters_file(&node))
    };
    paths.iter().filter(is_beside).filter(holds_parameters).cloned().collect()
}

fn open_json(
    loaded: &Loaded,
    parameters: Option<&str>,
    files: &Files,
    given: &Given,
    now: Minute,
) -> Result<Vec<Opened>, String> {
    let prepare = |source: &mut Source| {
        if let Some(path) = parameters {
            source.set_parameters_file(files.open(path)?.file.clone())?;
        }
        let known =
            source.known_among(&given.typed.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>())?;
        given
            .typed
            .iter()
            .filter(|(name, _)| known.contains(name))
            .try_for_each(|(name, value)| source.set_parameter(name, value))
    };
    let mut all = open::in_texts(std::slice::from_ref(&loaded.file), &prepare, now)?;
    for opened in &mut all {
        opened.path.clone_from(&loaded.path);
        opened.environment =
            parameters.map_or(loaded.path.clone(), |path| format!("{} with {}", loaded.path, name_of(path)));
    }
    Ok(all)
}

/// A misspelt name would otherwise leave the default in force, unsaid.
fn require_declared(readings: &[Reading], given: &Given) -> Result<(), String> {
    let declares = |reading: &Reading, name: &str| {
        reading.input_names().any(|input| {
            input == name || (reading.environment.is_bicep() && input.eq_ignore_ascii_case(name))
        })
    };
    match given.typed.iter().find(|(name, _)| !readings.iter().any(|reading| declares(reading, name))) {
        Some((name, _)) => {
            let near = names::nearest(name, readings.iter().flat_map(Reading::input_names));
            let hint = near.map(|near| format!(" Did you mean {near}?")).unwrap_or_default();
            Err(format!("The files declare no variable or parameter {}.{hint}", words::quoted(name)))
        }
        None => Ok(()),
    }
}
