//! Files that come without a disk around them: dropped on the page, or pasted.

use std::collections::BTreeMap;

use super::coverage::{Hindrance, Unread};
use super::{Given, Project};
use crate::azure::formats::{bicep, parameters};
use crate::message::{Fault, Trouble};
use crate::source::files::{self, Files};
use crate::source::{Environment, File, Language, Obstacle, json, terraform};
use crate::time::Minute;

/// By path.
pub type Dropped = BTreeMap<String, File>;

/// Its own, or for pasted text the usual one of its language.
pub fn path_of(file: &File) -> String {
    file.saved.as_ref().map_or_else(|| usual_name(&file.text).to_owned(), |saved| saved.path())
}

pub fn usual_name(text: &str) -> &'static str {
    let is_wrapped = ["{", "[", "```"].iter().any(|opening| text.trim_start().starts_with(opening));
    match text.lines().find_map(|line| line.trim_start().strip_prefix("resource ")).filter(|_| !is_wrapped) {
        Some(declaration) if declaration.trim_start().starts_with('"') => "main.tf",
        Some(_) => "main.bicep",
        None => "pasted.json",
    }
}

pub fn is_code_or_values(path: &str) -> bool {
    Language::of_code(path).is_some() || terraform::is_values_file(path) || path.ends_with(".bicepparam")
}

pub fn by_path(files: impl IntoIterator<Item = File>) -> Result<Dropped, Fault> {
    let mut all = Dropped::new();
    for mut file in files {
        let path = path_of(&file);
        // Pasted code is patched under its usual name.
        if file.saved.is_none() && is_code_or_values(&path) {
            file = File::read(&path, file.text.as_bytes());
        }
        if all.insert(path.clone(), file).is_some() {
            return Err(Trouble::SameName.in_file(&path));
        }
    }
    Ok(all)
}

/// The names that the folder of an unread module may have, each with the path at which it would be read.
pub fn places_for_module(unread: &Unread) -> Vec<(String, String)> {
    let Hindrance::Call { source, obstacle, .. } = &unread.reason else { return Vec::new() };
    if *obstacle == Obstacle::Absent {
        let target = files::join(files::folder_of(&unread.at.path), source);
        let folders = files::folders_around(&target).chain([target.as_str()]);
        let own = folders.filter(|folder| !folder.is_empty() && !files::is_within(&unread.at.path, folder));
        return own.map(|folder| (files::name_of(folder).to_owned(), folder.to_owned())).collect();
    }
    let mut folders = terraform::stand_in_folders(source);
    folders.extend(bicep::stand_in_folder(source).map(str::to_owned));
    let names = folders.iter().filter_map(|folder| folder.split('/').next());
    names.map(|name| (name.to_owned(), files::join(files::STAND_INS, name))).collect()
}

/// Where a file that comes by itself is taken to lie, if it holds values for this environment.
pub fn place_for_values(file: &File, environment: &Environment, others: &Dropped) -> Option<String> {
    let name = file.saved.as_ref().map_or("parameters.json", |saved| &saved.name);
    let is_parameters = || json::parse(&file.text, 0).is_ok_and(|node| parameters::is_parameters_file(&node));
    let fits = match environment.language() {
        Language::Terraform => terraform::is_values_file(name),
        language => is_parameters() || (language == Language::Bicep && name.ends_with(".bicepparam")),
    };
    let namesakes = || others.iter().filter(|(path, _)| files::name_of(path) == name);
    let same = namesakes().find(|(_, other)| other.text == file.text);
    let only = namesakes().next().filter(|_| namesakes().count() == 1);
    let beside = environment.values_files.last().map_or(environment.folder(), |path| files::folder_of(path));
    fits.then(|| same.or(only).map_or_else(|| files::join(beside, name), |(path, _)| path.clone()))
}

impl Project {
    /// The error also says why there is no policy.
    pub fn dropped(dropped: &Dropped, now: Minute) -> Result<Self, String> {
        let files = Files::new(dropped.clone());
        let has_code = dropped.keys().any(|path| Language::of_code(path).is_some());
        let loose = || dropped.keys().map(|path| files.open(path)).collect::<Result<Vec<_>, _>>();
        let mut project = Self::default();
        match &dropped.keys().collect::<Vec<_>>()[..] {
            [only] if !has_code && is_code_or_values(only) => {
                return Err(Trouble::OnlyValues.in_file(only).into());
            }
            [only] if !has_code => {
                project =
                    Self::at(&files, only, &Given::default(), now).map_err(|fault| unnamed(fault, dropped))?
            }
            // Alibaba's replies make up one group together.
            paths if !has_code && paths.iter().all(|path| !path.contains('/')) => {
                let loose = loose()?;
                let is_values = |path: &String| {
                    files
                        .open(path)
                        .and_then(|loaded| loaded.json())
                        .is_ok_and(|file| parameters::is_parameters_file(&file))
                };
                let (values_files, others): (Vec<String>, Vec<String>) =
                    dropped.keys().cloned().partition(is_values);
                match (project.add_standalone(&files, &loose, &[], now), &others[..]) {
                    (Some(result), _) => result?,
                    (None, [template]) if values_files.len() == 1 => {
                        project =
                            Self::at(&files, template, &Given { values_files, typed: Vec::new() }, now)?;
                    }
                    (None, _) => project = Self::search(&files, "", &Given::default(), now)?,
                }
                if project.opened.is_empty() {
                    loose.iter().try_for_each(|loaded| loaded.json_documents().map(drop))?;
                }
            }
            _ => project = Self::search(&files, "", &Given::default(), now)?,
        }
        if project.opened.is_empty() { Err(project.emptiness()) } else { Ok(project) }
    }
}

/// Pasted text has no name to blame.
fn unnamed(fault: Fault, dropped: &Dropped) -> Fault {
    let is_pasted = dropped.get(&fault.path).is_some_and(|file| file.saved.is_none());
    if is_pasted { fault.trouble.into() } else { fault }
}
