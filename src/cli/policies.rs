//! Opens what a POLICY argument names: a link, a file or a folder.

use std::path::Path;

use super::arguments::Common;
use super::disk::Disk;
use super::input::read;
use super::remark;
use crate::design::{Document, link};
use crate::message::Fault;
use crate::project::{self, Given, Opened, Project, dropped, values};
use crate::source::files::{Files, Store};
use crate::source::{File, terraform};

/// How much of a folder is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// As Terraform would read it, or failing that all of it.
    One,
    EveryEnvironment,
}

/// What one argument holds.
pub struct OpenedPath {
    /// As the user has it.
    pub name: String,
    /// Its path among the files.
    pub entry: String,
    pub files: Files,
    pub project: Project,
}

impl Common {
    pub fn open(&self, policy: &str, extent: Extent) -> Result<OpenedPath, String> {
        let (path, now) = (Path::new(policy), self.now());
        let disk = Disk::working_directory()?.reading(path);
        let files = Files::new(disk.clone());
        let given = self.given(&disk, &files)?;
        let is_link = !path.exists() && link::read(policy).is_some() && !policy.ends_with(".json");
        let name = if is_link { "link" } else { policy }.to_owned();
        let mut entry = if is_link { name.clone() } else { disk.path_of(path) };
        let (mut own_files, mut pasted) = (files.clone(), is_link.then(|| File::pasted(policy)));
        if !is_link && !path.is_dir() && !path.is_file() {
            pasted = Some(File { saved: None, ..File::read(policy, &read(path)?) });
        }
        // What comes by a pipe has no name to be known by, and no neighbours.
        if let Some(file) = pasted {
            entry = dropped::path_of(&file);
            own_files = Files::new(dropped::by_path([file])?);
            given
                .values_files
                .iter()
                .filter_map(|path| files.open(path).ok())
                .for_each(|values| _ = own_files.add(&values.path, values.file.clone()));
        }
        let project = if path.is_dir() {
            in_folder(&own_files, &entry, &given, extent, now)
        } else {
            Project::at(&own_files, &entry, &given, now)
        };
        let named = |fault: Fault| match &fault.path {
            own if own.is_empty() || *own == entry => format!("{name}: {}", fault.trouble),
            _ => format!("{name}: {fault}"),
        };
        let mut project = project.map_err(named)?;
        if let [only] = &mut project.opened[..]
            && only.has_own_load
        {
            own_files = Self::files_beside(&only.document, path)?;
            if !given.is_empty() {
                let files = project::files_of(&only.document, Some(&own_files))
                    .map_err(|cause| format!("{name}: {cause}"))?;
                let given = self.given(&disk, &files)?;
                values::give(&mut only.document, &files, &given, now)?
                    .iter()
                    .for_each(|text| remark(&format!("note: {text}")));
            }
        }
        if (!given.values_files.is_empty() || (!given.typed.is_empty() && !project.has_parameters))
            && project.opened.iter().all(|opened| opened.document.origin.is_none())
            && !project.opened.is_empty()
        {
            return Err(format!(
                "{name} declares no variables or parameters, so --param and --parameters do not apply."
            ));
        }
        Ok(OpenedPath { name, entry, files: own_files, project })
    }

    /// A design's paths start from where it was made: the working directory, or else perhaps its own folder.
    fn files_beside(document: &Document, design_file: &Path) -> Result<Files, String> {
        let entry = document.origin.as_ref().map_or("", |origin| origin.environment.folder());
        let here = Files::new(Disk::working_directory()?.reading(&Path::new(".").join(entry)));
        let beside = design_file.parent().and_then(|folder| Disk::at(folder).ok()).map(Files::new);
        let is_there = |files: &Files| {
            document.origin.iter().flat_map(|origin| &origin.paths).all(|path| files.open(path).is_ok())
        };
        Ok(beside.filter(|beside| !is_there(&here) && is_there(beside)).unwrap_or(here))
    }

    /// Its files are added to `files`, since they may be pipes or lie anywhere.
    pub fn given(&self, disk: &Disk, files: &Files) -> Result<Given, String> {
        let mut values_files = Vec::new();
        for given in &self.parameters {
            let path = disk.path_of(given);
            if files.open(&path).is_err()
                || disk.read(&path).is_ok_and(|file| files.open(&path).is_ok_and(|known| known.file != file))
            {
                files.add(&path, File::read(&path, &read(given)?));
            }
            values_files.push(path);
        }
        Ok(Given { values_files, typed: self.values.clone() })
    }

    /// The one policy that an argument and `--setting` mean.
    pub fn open_one(&self, policy: &str) -> Result<(OpenedPath, Opened), String> {
        let input = self.open(policy, Extent::One)?;
        input.require_policies()?;
        let only = input
            .project
            .only(self.setting.as_deref())
            .map_err(|cause| format!("{}: {cause}", input.name))?
            .clone();
        input.tell_remarks();
        Ok((input, only))
    }
}

fn in_folder(
    files: &Files,
    folder: &str,
    given: &Given,
    extent: Extent,
    now: crate::time::Minute,
) -> Result<Project, Fault> {
    let is_module = files.list(folder).iter().any(|path| terraform::is_code(path));
    let terragrunt = crate::source::files::join(folder, terraform::TERRAGRUNT_FILE);
    if extent == Extent::One && is_module && files.open(&terragrunt).is_err() {
        let own = Project::at(files, folder, given, now)?;
        if !own.opened.is_empty() || !own.coverage.unread.is_empty() {
            return Ok(own);
        }
    }
    Project::search(files, folder, given, now)
}

impl OpenedPath {
    pub fn require_policies(&self) -> Result<(), String> {
        if self.project.opened.is_empty() {
            Err(format!("{}: {}", self.name, self.project.emptiness()))
        } else {
            Ok(())
        }
    }

    /// For a command whose result has no place for them.
    pub fn tell_remarks(&self) {
        self.project.coverage.places().iter().for_each(|unread| remark(&format!("not read: {unread}")));
        self.project.strays.iter().for_each(|stray| remark(&format!("warning: {}: {stray}", stray.at)));
        self.project.remarks.iter().for_each(|own| remark(&format!("note: {own}")));
    }

    /// A file is shown by the name that the user gave it.
    pub fn as_named(&self, path: &mut String) {
        if *path == self.entry && (crate::source::Language::of_code(path).is_none() || self.name == "-") {
            path.clone_from(&self.name);
        }
    }
}
