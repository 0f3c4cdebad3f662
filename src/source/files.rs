//! The files that a configuration can reach, each read and parsed once.
//!
//! A path has `/` between its parts, and starts from the working directory or from the folder that was dropped.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::allowance::{Allowance, allowances};
use super::json::{self, Location, Node};
use super::{File, Lines, bicep, hcl};
use crate::limits;

/// A disk, or files in memory.
pub trait Store {
    fn read(&self, path: &str) -> Result<File, String>;
    /// The paths of the files that lie directly in it.
    fn list(&self, folder: &str) -> Vec<String>;
}

impl Store for BTreeMap<String, File> {
    fn read(&self, path: &str) -> Result<File, String> {
        self.get(path).cloned().ok_or_else(|| format!("{path} is not among the files."))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let from_there = self.range(folder.to_owned()..).map(|(path, _)| path);
        from_there
            .take_while(|path| path.starts_with(folder))
            .filter(|path| folder_of(path) == folder)
            .cloned()
            .collect()
    }
}

#[derive(Clone)]
pub struct Files {
    store: Rc<dyn Store>,
    loaded: RefCell<Vec<Rc<Loaded>>>,
    ids: RefCell<HashMap<String, usize>>,
}

pub struct Loaded {
    /// As in a [`Location`].
    pub id: usize,
    pub path: String,
    pub file: File,
    lines: OnceCell<Lines>,
    allowances: OnceCell<Vec<Allowance>>,
    hcl: OnceCell<Result<Rc<hcl::Body>, String>>,
    bicep: OnceCell<Result<Rc<bicep::Program>, String>>,
}

impl Files {
    pub fn new(store: impl Store + 'static) -> Self {
        Self { store: Rc::new(store), loaded: RefCell::default(), ids: RefCell::default() }
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        self.store.list(folder)
    }

    pub fn open(&self, path: &str) -> Result<Rc<Loaded>, String> {
        if let Some(id) = self.ids.borrow().get(path) {
            return Ok(self.get(*id));
        }
        let file = self.store.read(path)?;
        limits::within(file.text.len(), limits::POLICY_BYTES, &format!("file {path}"))?;
        Ok(self.add(path, file))
    }

    /// For text that the store does not have.
    pub fn add(&self, path: &str, file: File) -> Rc<Loaded> {
        let loaded = Loaded::new(self.loaded.borrow().len(), path, file);
        self.ids.borrow_mut().insert(path.to_owned(), loaded.id);
        self.loaded.borrow_mut().push(loaded.clone());
        loaded
    }

    pub fn has(&self, id: usize) -> bool {
        id < self.loaded.borrow().len()
    }

    pub fn get(&self, id: usize) -> Rc<Loaded> {
        self.loaded.borrow()[id].clone()
    }

    /// The same files with the same ids, one of them changed.
    pub fn with_text(&self, id: usize, text: &str) -> Self {
        let (changed, old) = (self.clone(), self.get(id));
        changed.loaded.borrow_mut()[id] =
            Loaded::new(id, &old.path, File { text: text.into(), ..old.file.clone() });
        changed
    }

    pub fn text_at(&self, at: &Location) -> String {
        self.get(at.file).file.text[at.range.clone()].to_owned()
    }

    /// `main.tf:12`.
    pub fn position(&self, at: &Location) -> String {
        let loaded = self.get(at.file);
        format!("{}:{}", loaded.path, loaded.line_at(at.range.start))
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
        })
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.lines.get_or_init(|| Lines::of(&self.file.text)).at(offset)
    }

    /// The line that holds the offset. Of a very long one, only what is near it.
    pub fn line_around(&self, offset: usize) -> &str {
        const REACH: usize = 120;
        let text = &*self.file.text;
        let (start, end) = (
            text.floor_char_boundary(offset.saturating_sub(REACH)),
            text.floor_char_boundary(offset + REACH),
        );
        let offset = text.floor_char_boundary(offset);
        let start = text[start..offset].rfind('\n').map_or(start, |at| start + at + 1);
        text[start..end].lines().next().unwrap_or_default()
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

    pub fn hcl(&self) -> Result<Rc<hcl::Body>, String> {
        self.hcl
            .get_or_init(|| hcl::parse(&self.file.text, self.id).map_err(|error| self.named(error)))
            .clone()
    }

    pub fn bicep(&self) -> Result<Rc<bicep::Program>, String> {
        self.bicep
            .get_or_init(|| bicep::parse(&self.file.text).map(Rc::new).map_err(|error| self.named(error)))
            .clone()
    }

    pub fn json(&self) -> Result<Node, String> {
        json::parse(&self.file.text, self.id).map_err(|error| self.named(error))
    }

    pub fn named(&self, error: impl std::fmt::Display) -> String {
        format!("{}: {error}", self.path)
    }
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
