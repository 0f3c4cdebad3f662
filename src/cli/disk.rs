//! Files on disk, by paths that start from one folder.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use super::input::read_bytes;
use crate::limits;
use crate::message::Trouble;
use crate::project::{is_counted, is_searched};
use crate::source::File;
use crate::source::files::{self, HOME, Store, is_passed_over};

#[derive(Clone)]
pub struct Disk {
    root: PathBuf,
    /// The top of the git repository that is being read, if it is one.
    repository: Option<PathBuf>,
    /// No module list and no `include` leads out of this.
    bounds: PathBuf,
    /// Files that are no part of any project, by their paths from the root.
    hidden: HashSet<String>,
}

impl Disk {
    pub fn at(root: &Path) -> Result<Self, String> {
        let root =
            root.canonicalize().map_err(|error| format!("{} cannot be read: {error}.", root.display()))?;
        Ok(Self { bounds: root.clone(), repository: None, hidden: HashSet::new(), root: root.clone() }
            .reading(&root))
    }

    pub fn working_directory() -> Result<Self, String> {
        Self::at(Path::new("."))
    }

    /// For a project that lies at `given`. Outside a repository, its bounds are the working directory if it lies
    /// there, and otherwise its own folder.
    pub fn reading(self, given: &Path) -> Self {
        let Ok(real) = given.canonicalize() else { return self };
        let repository = real.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned);
        let own = if real.is_dir() { &real } else { real.parent().unwrap_or(&real) };
        let around = Path::new(".").canonicalize().ok().filter(|working| real.starts_with(working));
        let bounds = repository.clone().or(around).unwrap_or(own.to_owned());
        Self { repository, bounds, ..self }
    }

    /// For a survey's replies, which a project would read whole, and take for code.
    pub fn without(self, hidden: &[&Path]) -> Self {
        Self { hidden: hidden.iter().map(|path| self.path_of(path)).collect(), ..self }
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

    fn on_disk(&self, path: &str) -> PathBuf {
        let in_home = path.strip_prefix(HOME).and_then(|rest| rest.strip_prefix('/'));
        in_home.zip(std::env::home_dir()).map_or_else(|| self.root.join(path), |(rest, home)| home.join(rest))
    }
}

impl Store for Disk {
    fn read(&self, path: &str) -> Result<File, Trouble> {
        let on_disk = self.on_disk(path);
        // A module's path is someone else's text, and a device or a pipe would never end.
        if !on_disk.is_file() {
            return Err(Trouble::Absent);
        }
        // Git patches the file that a link leads to.
        let real = on_disk.canonicalize().map_or(path.to_owned(), |real| self.relative(&real));
        let bytes = read_bytes(&on_disk).map_err(|error| Trouble::Disk(error.kind()))?;
        if bytes.len() > limits::METRICS_BYTES {
            return Err(Trouble::TooLarge);
        }
        Ok(File::read(&real, &bytes))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.on_disk(folder)).into_iter().flatten().flatten();
        let names =
            entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| is_searched(name));
        let paths = names
            .map(|name| files::join(folder, &name))
            .filter(|path| !self.hidden.contains(path) && self.on_disk(path).is_file());
        let mut paths: Vec<String> = paths.take(limits::FILES).collect();
        paths.sort();
        paths
    }

    /// Those that git ignores are left out, but for values files: many a team ignores them all, and commits some.
    fn walk(&self, folder: &str) -> Result<Vec<String>, Trouble> {
        let start = self.on_disk(folder);
        let is_own = |entry: &ignore::DirEntry| {
            entry.depth() == 0 || !is_passed_over(&entry.file_name().to_string_lossy())
        };
        let walk =
            ignore::WalkBuilder::new(&start).hidden(false).require_git(false).filter_entry(is_own).build();
        let is_of_values = |path: &String| {
            path.contains(".tfvars")
                || path.ends_with(".bicepparam")
                || (path.ends_with(".json") && path.to_lowercase().contains("param"))
        };
        let (mut paths, mut count) = (std::collections::BTreeSet::new(), 0);
        for entry in walk.flatten() {
            let Some(inside) = entry.path().strip_prefix(&start).ok().and_then(Path::to_str) else {
                continue;
            };
            let path = files::join(folder, inside);
            let found = match entry.file_type() {
                Some(kind) if kind.is_dir() => self.list(&path).into_iter().filter(is_of_values).collect(),
                _ => Vec::from_iter(Some(path).filter(|path| {
                    is_searched(path) && !self.hidden.contains(path) && entry.path().is_file()
                })),
            };
            for path in found {
                count += usize::from(is_counted(&path) && !paths.contains(&path));
                paths.insert(path);
            }
            if count > limits::FILES {
                return Err(Trouble::TooManyFiles);
            }
        }
        Ok(paths.into_iter().collect())
    }

    fn top(&self) -> Option<String> {
        self.repository.as_ref().map(|top| self.relative(top))
    }

    fn is_inside(&self, path: &str) -> bool {
        // What is not there is told apart by reading it.
        self.on_disk(path).canonicalize().map_or(true, |real| real.starts_with(&self.bounds))
    }

    fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }
}

/// Where a design is to be saved. It is checked before any work is done for it.
pub struct Destination(PathBuf);

impl Destination {
    pub fn at(path: &Path) -> Result<Self, String> {
        let is_design = |bytes: &[u8]| {
            let text = crate::source::decode(bytes).0;
            text.trim().is_empty()
                || crate::source::json::parse(&text, 0).is_ok_and(|file| file.member("scalewright").is_some())
        };
        if path.is_dir() || (path.is_file() && !read_bytes(path).is_ok_and(|bytes| is_design(&bytes))) {
            return Err(format!(
                "{} is not a design file, so --out will not overwrite it. Name a new file.",
                path.display()
            ));
        }
        // A link stays a link.
        Ok(Self(path.canonicalize().ok().filter(|real| real.is_file()).unwrap_or(path.to_owned())))
    }

    /// The old file stays until the new one is whole.
    pub fn save(&self, text: &str) -> Result<(), String> {
        let write = || {
            if !self.0.is_file() && self.0.exists() {
                return std::fs::write(&self.0, text);
            }
            let folder = Path::new(".").join(self.0.parent().unwrap_or(Path::new("")));
            let create = |path: &Path| std::fs::File::create_new(path);
            let mut new = tempfile::Builder::new().make_in(folder, create)?;
            new.write_all(text.as_bytes())?;
            if let Ok(old) = self.0.metadata() {
                new.as_file().set_permissions(old.permissions())?;
            }
            new.as_file().sync_all()?;
            new.persist(&self.0).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|error| format!("{} cannot be written: {error}.", self.0.display()))
    }
}
