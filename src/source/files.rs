//! The files that a configuration can reach, each read and parsed once.
//!
//! A path has `/` between its parts, and starts from the working directory or from the folder that was dropped.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::rc::Rc;

use super::allowance::{Allowance, allowances};
use super::json::{self, Location, Node};
use super::{File, Lines, bicep, hcl, yaml};
use crate::limits;
use crate::message::{Fault, Position, SyntaxError, Trouble};

/// A path that starts so lies in the user's home folder, where Bicep keeps the modules that it has restored.
pub const HOME: &str = "~";

/// Where the page puts the folder of a remote module that is dropped after its caller.
pub const STAND_INS: &str = ".terraform/dropped";

/// A disk, or files in memory.
pub trait Store {
    fn read(&self, path: &str) -> Result<File, Trouble>;
    /// The paths of the files that lie directly in it.
    fn list(&self, folder: &str) -> Vec<String>;
    /// The paths of the project's own files in and under it, in order.
    fn walk(&self, folder: &str) -> Result<Vec<String>, Trouble>;
    /// The folder that holds the whole project, if that is known.
    fn top(&self) -> Option<String>;
    /// Whether a path that one of the files gives may be followed.
    fn is_inside(&self, path: &str) -> bool;

    /// One of the process's environment variables.
    fn variable(&self, _name: &str) -> Option<String> {
        None
    }

    /// Whether a folder at the top may stand in for a remote module of its name.
    fn has_stand_ins(&self) -> bool {
        false
    }
}

/// Files that were dropped on the page, or that a design keeps.
impl Store for BTreeMap<String, File> {
    fn read(&self, path: &str) -> Result<File, Trouble> {
        self.get(path).cloned().ok_or(Trouble::Absent)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        paths_under(self, folder).filter(|path| folder_of(path) == folder).cloned().collect()
    }

    fn walk(&self, folder: &str) -> Result<Vec<String>, Trouble> {
        Ok(paths_under(self, folder).filter(|path| !path.split('/').any(is_passed_over)).cloned().collect())
    }

    fn top(&self) -> Option<String> {
        Some(String::new())
    }

    fn is_inside(&self, _: &str) -> bool {
        true
    }

    fn has_stand_ins(&self) -> bool {
        true
    }
}

fn paths_under<'a>(files: &'a BTreeMap<String, File>, folder: &str) -> impl Iterator<Item = &'a String> {
    let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    files.range(start.clone()..).map(|(path, _)| path).take_while(move |path| path.starts_with(&start))
}

/// Whether a folder of this name holds other people's code, or none.
pub fn is_passed_over(name: &str) -> bool {
    [".git", ".terraform", ".terragrunt-cache", ".bicep", "node_modules"].contains(&name)
}

#[derive(Clone)]
pub struct Files {
    store: Rc<dyn Store>,
    loaded: RefCell<Vec<Rc<Loaded>>>,
    ids: RefCell<HashMap<String, usize>>,
    listings: RefCell<HashMap<String, Rc<[String]>>>,
    /// Folders of modules that were fetched from elsewhere, in which no edit may land.
    downloaded: RefCell<BTreeSet<String>>,
}

pub struct Loaded {
    /// As in a [`Location`].
    pub id: usize,
    pub path: String,
    pub file: File,
    lines: OnceCell<Lines>,
    allowances: OnceCell<Vec<Allowance>>,
    hcl: OnceCell<Result<Rc<hcl::Body>, Fault>>,
    bicep: OnceCell<Result<Rc<bicep::Program>, Fault>>,
    json: OnceCell<Result<Node, Fault>>,
    /// From 1.
    secret_lines: RefCell<BTreeSet<usize>>,
}

impl Files {
    pub fn new(store: impl Store + 'static) -> Self {
        Self {
            store: Rc::new(store),
            loaded: RefCell::default(),
            ids: RefCell::default(),
            listings: RefCell::default(),
            downloaded: RefCell::default(),
        }
    }

    pub fn store(&self) -> &dyn Store {
        &*self.store
    }

    pub fn variable(&self, name: &str) -> Option<String> {
        self.store.variable(name)
    }

    pub fn list(&self, folder: &str) -> Rc<[String]> {
        let mut listings = self.listings.borrow_mut();
        listings.entry(folder.to_owned()).or_insert_with(|| self.store.list(folder).into()).clone()
    }

    pub fn open(&self, path: &str) -> Result<Rc<Loaded>, Fault> {
        if let Some(id) = self.ids.borrow().get(path) {
            return Ok(self.get(*id));
        }
        Ok(self.add(path, self.store.read(path).map_err(|trouble| trouble.in_file(path))?))
    }

    /// For a path from a module list or an `include`, which is someone else's text.
    pub fn open_inside(&self, path: &str) -> Result<Rc<Loaded>, Fault> {
        if self.store.is_inside(path) { self.open(path) } else { Err(Trouble::Outside.in_file(path)) }
    }

    /// For text that the store does not have.
    pub fn add(&self, path: &str, file: File) -> Rc<Loaded> {
        let loaded = Loaded::new(self.loaded.borrow().len(), path, file);
        self.ids.borrow_mut().insert(path.to_owned(), loaded.id);
        self.loaded.borrow_mut().push(loaded.clone());
        loaded
    }

    pub fn get(&self, id: usize) -> Rc<Loaded> {
        self.loaded.borrow()[id].clone()
    }

    /// Those that have been opened so far, by id.
    pub fn opened(&self) -> Vec<Rc<Loaded>> {
        self.loaded.borrow().clone()
    }

    /// The same files with the same ids, one of them changed.
    pub fn with_text(&self, id: usize, text: &str) -> Self {
        let (changed, old) = (self.clone(), self.get(id));
        changed.loaded.borrow_mut()[id] =
            Loaded::new(id, &old.path, File { text: text.into(), ..old.file.clone() });
        changed
    }

    pub fn mark_downloaded(&self, folder: &str) {
        self.downloaded.borrow_mut().insert(folder.to_owned());
    }

    pub fn is_downloaded(&self, path: &str) -> bool {
        let downloaded = self.downloaded.borrow();
        path.split('/').any(is_passed_over) || folders_around(path).any(|folder| downloaded.contains(folder))
    }

    pub fn text_at(&self, at: &Location) -> String {
        self.get(at.file).file.text.get(at.range.clone()).unwrap_or_default().to_owned()
    }

    pub fn position(&self, at: &Location) -> Position {
        let loaded = self.get(at.file);
        Position { path: loaded.path.clone(), line: Some(loaded.line_at(at.range.start)) }
    }
}

impl Loaded {
    fn new(id: usize, path: &str, file: File) -> Rc<Self> {
        Rc::new(Self {
            id,
            path: path.to_owned(),
            file,
            lines: OnceCell::new(),
            allowances: OnceCell::new(),
            hcl: OnceCell::new(),
            bicep: OnceCell::new(),
            json: OnceCell::new(),
            secret_lines: RefCell::default(),
        })
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.lines.get_or_init(|| Lines::of(&self.file.text)).at(offset)
    }

    pub fn mark_secret(&self, range: &Range<usize>) {
        self.secret_lines.borrow_mut().extend(self.line_at(range.start)..=self.line_at(range.end));
    }

    pub fn is_secret(&self, line: usize) -> bool {
        self.secret_lines.borrow().contains(&line)
    }

    /// The line that holds the offset, to be shown. Of a very long one, only what is near it, and of one with a
    /// secret or a web address, nothing.
    pub fn line_around(&self, offset: usize) -> &str {
        const REACH: usize = 120;
        let text = &*self.file.text;
        let start = text.floor_char_boundary(offset.saturating_sub(REACH));
        let end = text.floor_char_boundary(offset + REACH);
        let offset = text.floor_char_boundary(offset);
        let start = text[start..offset].rfind('\n').map_or(start, |at| start + at + 1);
        let is_cut = start > 0 && !text[..start].ends_with('\n');
        // What is cut off may be the start of an address.
        let line = text[if is_cut { offset } else { start }..end].lines().next().unwrap_or_default();
        if line.contains("://") || self.is_secret(self.line_at(offset)) { "" } else { line }
    }

    pub fn allowances(&self) -> &[Allowance] {
        let quote =
            if self.path.ends_with(".bicep") || self.path.ends_with(".bicepparam") { '\'' } else { '"' };
        self.allowances.get_or_init(|| allowances(&self.file.text, quote))
    }

    /// Where something can be appended.
    pub fn end(&self) -> Location {
        Location { file: self.id, range: 0..0 }
    }

    /// `word` is in lower case.
    pub fn mentions(&self, word: &str) -> bool {
        self.file.text.to_ascii_lowercase().contains(word)
    }

    pub fn is_too_large(&self) -> bool {
        self.file.text.len() > limits::POLICY_BYTES
    }

    fn parsed<T>(&self, parse: impl FnOnce(&str) -> Result<T, SyntaxError>) -> Result<T, Fault> {
        if self.is_too_large() {
            return Err(Trouble::TooLarge.in_file(&self.path));
        }
        parse(&self.file.text).map_err(|error| Trouble::Syntax(error).in_file(&self.path))
    }

    pub fn hcl(&self) -> Result<Rc<hcl::Body>, Fault> {
        let parse = |text: &str| {
            if self.path.ends_with(".json") {
                hcl::from_json(text, self.id)
            } else {
                hcl::parse(text, self.id)
            }
        };
        self.hcl.get_or_init(|| self.parsed(parse)).clone()
    }

    pub fn bicep(&self) -> Result<Rc<bicep::Program>, Fault> {
        self.bicep.get_or_init(|| self.parsed(bicep::parse).map(Rc::new)).clone()
    }

    pub fn json(&self) -> Result<Node, Fault> {
        self.json.get_or_init(|| self.parsed(|text| json::parse(text, self.id))).clone()
    }

    /// For a file in which several may follow one another.
    pub fn json_documents(&self) -> Result<Vec<Node>, Fault> {
        self.json().map(|only| vec![only]).or_else(|_| self.parsed(|text| json::parse_all(text, self.id)))
    }

    pub fn yaml(&self, dialect: yaml::Dialect) -> Result<Node, Fault> {
        self.parsed(|text| yaml::parse(text, self.id, dialect))
    }
}

/// The folder that holds the path, then the one that holds that, and so on to the one that paths start from.
pub fn folders_around(path: &str) -> impl Iterator<Item = &str> {
    let outer = |folder: &&'_ str| !folder.is_empty() && name_of(folder) != "..";
    std::iter::successors(Some(folder_of(path)), move |folder| Some(*folder).filter(outer).map(folder_of))
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn name_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Without `.`, and with `..` only at its start. The folder that paths start from is empty.
pub fn join(folder: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

pub fn is_within(path: &str, folder: &str) -> bool {
    match path.strip_prefix(folder) {
        Some(rest) if folder.is_empty() => !rest.starts_with("../"),
        Some(rest) => rest.starts_with('/') && !rest.starts_with("/../"),
        None => false,
    }
}
