//! Files on disk, by paths that start from one folder.

use std::path::{Component, Path, PathBuf};

use super::input::read;
use crate::design::search::is_searched;
use crate::limits;
use crate::source::File;
use crate::source::files::{self, Store};

#[derive(Clone)]
pub struct Disk {
    root: PathBuf,
}

impl Disk {
    pub fn at(root: &Path) -> Result<Self, String> {
        let root =
            root.canonicalize().map_err(|error| format!("{} cannot be read: {error}.", root.display()))?;
        Ok(Self { root })
    }

    pub fn working_directory() -> Result<Self, String> {
        Self::at(Path::new("."))
    }

    /// A path of the user's, as one from the root.
    pub fn path_of(&self, given: &Path) -> String {
        // A file that is a link keeps its own name and neighbours.
        let real = match given.parent().zip(given.file_name()).filter(|_| !given.is_dir()) {
            Some((folder, name)) => {
                Path::new(".").join(folder).canonicalize().map(|folder| folder.join(name))
            }
            None => given.canonicalize(),
        };
        self.relative(&real.unwrap_or_else(|_| self.root.join(given)))
    }

    fn relative(&self, path: &Path) -> String {
        let shared =
            self.root.components().zip(path.components()).take_while(|(one, other)| one == other).count();
        let up = self.root.components().skip(shared).map(|_| Component::ParentDir);
        let parts: Vec<_> =
            up.chain(path.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy()).collect();
        parts.join("/")
    }

    /// The files in and under a folder that can be part of a policy, but for those that git ignores.
    pub fn walk(&self, folder: &str) -> Result<Vec<String>, String> {
        let start = self.root.join(folder);
        let is_own = |entry: &ignore::DirEntry| {
            entry.depth() == 0 || !crate::design::search::is_passed_over(&entry.file_name().to_string_lossy())
        };
        let walk =
            ignore::WalkBuilder::new(&start).hidden(false).require_git(false).filter_entry(is_own).build();
        let found = walk
            .flatten()
            .filter(|entry| is_searched(&entry.file_name().to_string_lossy()) && entry.path().is_file());
        let path = |entry: ignore::DirEntry| {
            Some(files::join(folder, entry.path().strip_prefix(&start).ok()?.to_str()?))
        };
        let mut paths: Vec<String> = found.filter_map(path).take(limits::FILES + 1).collect();
        if paths.len() > limits::FILES {
            return Err(limits::too_many_files());
        }
        paths.sort();
        Ok(paths)
    }
}

impl Store for Disk {
    fn read(&self, path: &str) -> Result<File, String> {
        let on_disk = self.root.join(path);
        // A module's path is someone else's text, and a device or a pipe would never end.
        if !on_disk.is_file() {
            return Err(format!("{path} is not among the files."));
        }
        // Git patches the file that a link leads to.
        let real = on_disk.canonicalize().map_or(path.to_owned(), |real| self.relative(&real));
        Ok(File::read(&real, &read(&on_disk)?))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        let names =
            entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| is_searched(name));
        let mut paths: Vec<String> = names
            .map(|name| files::join(folder, &name))
            .filter(|path| self.root.join(path).is_file())
            .take(limits::FILES)
            .collect();
        paths.sort();
        paths
    }
}
