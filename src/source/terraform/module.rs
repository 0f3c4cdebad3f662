//! The declarations of one folder, by name.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::message::Fault;
use crate::source::files::{self, Files};
use crate::source::hcl::{Attribute, Body};

#[derive(Default)]
pub struct Module {
    pub folder: String,
    /// By `var.x`, `output.x`, `module.x`, `data.type.x` or `type.x`.
    pub blocks: HashMap<String, Rc<Body>>,
    /// The names of the blocks, as they come in the files.
    pub order: Vec<String>,
    pub locals: HashMap<String, Rc<Attribute>>,
    pub providers: Vec<Rc<Body>>,
    pub broken: Vec<Fault>,
    /// Names that are declared twice, which Terraform refuses.
    pub doubled: HashSet<String>,
    /// The ids of the files that change blocks of other files, by the block's name.
    pub overrides: HashMap<String, Vec<usize>>,
}

pub fn is_code(path: &str) -> bool {
    let path = path.strip_suffix(".json").unwrap_or(path);
    path.ends_with(".tf") || path.ends_with(".tofu")
}

pub fn is_values_file(path: &str) -> bool {
    path.trim_end_matches(".json").ends_with(".tfvars")
}

/// Whether Terraform reads this values file unasked.
pub fn is_automatic(path: &str) -> bool {
    let name = files::name_of(path).trim_end_matches(".json");
    name == "terraform.tfvars" || name.ends_with(".auto.tfvars")
}

impl Module {
    /// If `entry` is a file whose declarations its neighbours repeat, the folder is no module, and that file is read alone.
    pub fn read(files: &Files, folder: &str, entry: &str) -> Self {
        let listed = files.list(folder);
        // OpenTofu takes a .tofu file in place of the .tf file of the same name.
        let is_shadowed = |path: &str| {
            path.strip_suffix(".tf").is_some_and(|stem| listed.contains(&format!("{stem}.tofu")))
        };
        let is_read =
            |path: &&str| is_code(path) && !is_shadowed(path) && !files::name_of(path).starts_with('.');
        let paths: Vec<&str> = listed.iter().map(String::as_str).filter(is_read).collect();
        let whole = Self::of(files, folder, &paths);
        let is_own = is_code(entry) && files::folder_of(entry) == folder;
        if is_own && (!whole.doubled.is_empty() || !paths.contains(&entry)) {
            Self::of(files, folder, &[entry])
        } else {
            whole
        }
    }

    pub fn of(files: &Files, folder: &str, paths: &[&str]) -> Self {
        let is_override = |path: &&str| {
            let name = files::name_of(path).trim_end_matches(".json");
            let (stem, _) = name.rsplit_once('.').unwrap_or_default();
            stem == "override" || stem.ends_with("_override")
        };
        let (overriding, plain): (Vec<&str>, Vec<&str>) = paths.iter().copied().partition(is_override);
        let mut module = Self { folder: folder.to_owned(), ..Self::default() };
        for path in plain.iter().chain(&overriding) {
            match files.open(path).and_then(|loaded| loaded.hcl()) {
                Ok(body) => {
                    body.blocks.iter().for_each(|block| module.declare(block, overriding.contains(path)))
                }
                Err(fault) => module.broken.push(fault),
            }
        }
        module
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty() && self.locals.is_empty()
    }

    fn declare(&mut self, block: &Rc<Body>, overrides: bool) {
        let labels = block.labels.join(".");
        let name = match block.kind.as_str() {
            "variable" => format!("var.{labels}"),
            "resource" => labels,
            "output" | "module" | "data" | "ephemeral" => format!("{}.{labels}", block.kind),
            "provider" => return self.providers.push(block.clone()),
            "locals" => {
                for local in &block.attributes {
                    if self.locals.insert(local.name.clone(), local.clone()).is_some() && !overrides {
                        self.doubled.insert(format!("local.{}", local.name));
                    }
                }
                return;
            }
            _ => return,
        };
        match self.blocks.get_mut(&name) {
            Some(original) if overrides => {
                let merged = Rc::make_mut(original);
                merged.attributes.retain(|attribute| block.attribute(&attribute.name).is_none());
                merged.attributes.extend(block.attributes.iter().cloned());
                merged.blocks.retain(|old| block.blocks.iter().all(|new| new.makes() != old.makes()));
                merged.blocks.extend(block.blocks.iter().cloned());
                self.overrides.entry(name).or_default().push(block.at.file);
            }
            Some(_) => _ = self.doubled.insert(name),
            None => {
                self.order.push(name.clone());
                self.blocks.insert(name, block.clone());
            }
        }
    }
}
