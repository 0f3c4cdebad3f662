//! Opens what a POLICY argument names: a link, a file or a folder.

use std::collections::BTreeSet;
use std::path::Path;

use super::arguments::Common;
use super::disk::Disk;
use super::input::read_text;
use super::remark;
use crate::azure::formats::arm::Source;
use crate::design::configuration::{Configuration, template_of};
use crate::design::open::path_as_code;
use crate::design::search::{Given, Search, is_code};
use crate::design::{self, Opened, link};
use crate::source::files::{Files, Store, folder_of, is_within, join};
use crate::source::{File, terraform};
use crate::words;

/// A policy argument, with the settings in it that were asked for.
pub struct Input {
    pub name: String,
    pub settings: Vec<Opened>,
}

impl Common {
    pub fn open(&self, policy: &str) -> Result<Input, String> {
        self.input(policy, false)
    }

    /// Also looks for the other environments that an edit would reach.
    pub fn open_to_edit(&self, policy: &str) -> Result<Input, String> {
        self.input(policy, true)
    }

    pub fn given(&self, disk: &Disk) -> Given {
        Given {
            values_files: self.parameters.iter().map(|path| disk.path_of(path)).collect(),
            typed: self.values.clone(),
        }
    }

    /// Every policy in and under a folder, which is given as a path on `disk`.
    pub fn search(&self, disk: &Disk, folder: &str) -> Result<Search, String> {
        Search::of(&Files::new(disk.clone()), &disk.walk(folder)?, &self.given(disk), self.now())
    }

    fn input(&self, policy: &str, to_edit: bool) -> Result<Input, String> {
        let path = Path::new(policy);
        let is_link = !path.exists() && link::read(policy).is_some() && !policy.ends_with(".json");
        let name = if is_link { "link" } else { policy };
        let named = |cause: String| if cause.starts_with(name) { cause } else { format!("{name}: {cause}") };
        let settings = if is_link {
            self.in_file(File::pasted(policy)).map_err(named)?
        } else if path.is_dir() {
            self.in_configuration(path, to_edit).map_err(named)?
        } else {
            let file = read_text(path)?;
            let is_configuration = is_code(policy) || policy.ends_with(".bicepparam");
            if is_configuration { self.in_configuration(path, to_edit) } else { self.in_file(file) }
                .map_err(named)?
        };
        let input = Input { name: name.to_owned(), settings: self.chosen(name, settings)? };
        input.tell_remarks(&[]);
        Ok(input)
    }

    fn in_configuration(&self, path: &Path, to_edit: bool) -> Result<Vec<Opened>, String> {
        let disk = Disk::working_directory()?;
        let (files, mut given, mut entry) = (Files::new(disk.clone()), self.given(&disk), disk.path_of(path));
        if entry.ends_with(".bicepparam") {
            let template = template_of(&files, &entry)
                .ok_or("It names no Bicep file. Give that file, and this one with --parameters.")?;
            given.values_files.insert(0, std::mem::replace(&mut entry, template));
        }
        let mut search = Search::default();
        if !path.is_dir() || disk.list(&entry).iter().any(|path| terraform::is_code(path)) {
            search = Search::at(&files, &entry, &given, &[], self.now())?;
            let lacks_values =
                search.opened.iter().any(|opened| opened.document.design.policy().lacks_values());
            let first = search.opened.first().and_then(|opened| opened.document.configuration.clone());
            if let Some(configuration) = first.filter(|_| to_edit || lacks_values) {
                let neighbours = disk.walk(&folder_around(&configuration)).unwrap_or_default();
                search = Search::at(&files, &entry, &given, &neighbours, self.now())?;
            }
        }
        if search.opened.is_empty() && path.is_dir() {
            let deeper = self.search(&disk, &entry)?;
            let is_of_another_entry =
                |opened: &Opened| {
                    opened.document.configuration.as_ref().is_none_or(|found| {
                        found.environment.entry != entry && !is_called_from(found, &search)
                    })
                };
            if search.remarks.is_empty() || deeper.opened.iter().any(is_of_another_entry) {
                deeper
                    .unreadable
                    .iter()
                    .filter(|_| !deeper.opened.is_empty())
                    .for_each(|file| remark(&format!("note: {} was passed over. {}", file.path, file.cause)));
                search = deeper;
            }
        }
        if search.opened.is_empty() { Err(search.emptiness()) } else { Ok(search.opened) }
    }

    fn in_file(&self, file: File) -> Result<Vec<Opened>, String> {
        let parameters =
            self.parameters.iter().map(|path| read_text(path)).collect::<Result<Vec<File>, String>>()?;
        let give_parameters = |source: &mut Source| {
            match &parameters[..] {
                [] => {}
                [only] => source.set_parameters_file(only.clone())?,
                _ => return Err("An ARM template takes one parameters file.".to_owned()),
            }
            self.values.iter().try_for_each(|(name, value)| source.set_parameter(name, value))
        };
        let give_values = |configuration: &mut Configuration| {
            let with_paths: Vec<(String, File)> = parameters
                .iter()
                .filter_map(|file| Some((file.saved.as_ref()?.path(), file.clone())))
                .collect();
            if !with_paths.is_empty() {
                configuration.take_values_files(&with_paths);
            }
            self.values.iter().try_for_each(|(name, value)| configuration.type_value(name, value))
        };
        // Code that comes by a pipe has no name to be known by.
        let unnamed = File::pasted(&file.text);
        let file = if path_as_code(&unnamed).is_some() { unnamed } else { file };
        let mut settings = design::open(&[file], &give_parameters, self.now())?;
        for opened in settings.iter_mut().filter(|_| !parameters.is_empty() || !self.values.is_empty()) {
            if opened.document.configuration.is_some() {
                opened.remarks.extend(opened.document.change_values(give_values, self.now())?);
            } else if opened.has_own_load {
                opened.remarks.extend(opened.document.change_parameters(give_parameters, self.now())?);
            }
            opened.remarks.extend(parameters.iter().filter_map(|file| file.saved.as_ref()?.damage()));
        }
        Ok(settings)
    }

    /// The one that `--setting` names, or all of them.
    pub fn chosen(&self, name: &str, mut settings: Vec<Opened>) -> Result<Vec<Opened>, String> {
        let Some(wanted) = &self.setting else { return Ok(settings) };
        if let Some(number) =
            wanted.parse::<usize>().ok().filter(|number| (1..=settings.len()).contains(number))
        {
            return Ok(vec![settings.swap_remove(number - 1)]);
        }
        let is_named =
            |opened: &Opened| opened.name.eq_ignore_ascii_case(wanted) || opened.address == *wanted;
        let Some(first) = settings.iter().position(is_named) else {
            return Err(format!("{name} has no setting {}. {}", words::quoted(wanted), listing(&settings)));
        };
        // Environments often share a name, and the first must not be taken for the one that is meant.
        if settings
            .iter()
            .any(|other| is_named(other) && other.whereabouts() != settings[first].whereabouts())
        {
            return Err(format!(
                "{name} has several settings {}. Give a number. {}",
                words::quoted(wanted),
                listing(&settings)
            ));
        }
        Ok(vec![settings.swap_remove(first)])
    }
}

/// A module that the folder calls, and that its values leave without an instance, is not opened in its place.
fn is_called_from(found: &Configuration, direct: &Search) -> bool {
    direct.remarks.iter().any(|remark| found.paths().any(|path| remark.contains(path.as_str())))
}

/// The nearest one that holds all of its files.
fn folder_around(configuration: &Configuration) -> String {
    let mut folder = configuration.paths().next().map_or("", |path| folder_of(path)).to_owned();
    while !configuration.paths().all(|path| is_within(path, &folder)) && folder.len() < 1000 {
        folder = join(&folder, "..");
    }
    folder
}

fn listing(settings: &[Opened]) -> String {
    let line = |(number, opened): (usize, &Opened)| {
        format!("\n  {number}  {}  {}", opened.name, opened.whereabouts()).trim_end().to_owned()
    };
    format!("Choose with --setting:{}", (1..).zip(settings).map(line).collect::<String>())
}

impl Input {
    pub fn only(&self) -> Result<&Opened, String> {
        match &self.settings[..] {
            [only] => Ok(only),
            several => Err(format!("{} holds {} settings. {}", self.name, several.len(), listing(several))),
        }
    }

    /// Each once. `more` are about the input as a whole.
    pub fn tell_remarks(&self, more: &[String]) {
        let mut told = BTreeSet::new();
        let remarks = self.settings.iter().flat_map(|opened| &opened.remarks).chain(more);
        remarks.filter(|text| told.insert(*text)).for_each(|text| remark(&format!("note: {text}")));
    }
}
