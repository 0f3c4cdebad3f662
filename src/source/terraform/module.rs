//! The declarations of one folder, by name.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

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
    /// Each file that could not be read, and why.
    pub broken: Vec<(String, String)>,
    /// Names that are declared twice, which Terraform refuses.
    pub doubled: HashSet<String>,
    /// The ids of the files that change blocks of other files, by the block's name.
    pub overrides: HashMap<String, Vec<usize>>,
}

pub fn is_code(path: &str) -> bool {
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

pub fn source_of(call: &Body) -> &str {
    call.attribute("source").and_then(|source| source.expression.as_str()).unwrap_or_default()
}

/// `None` for a module that Terraform would fetch.
pub fn folder_called_by(call: &Body, from: &str) -> Option<String> {
    let source = source_of(call);
    let is_local = [".", ".."].contains(&source.split(['/', '\\']).next()?);
    is_local.then(|| files::join(from, source))
}

/// The local modules that one file calls.
pub fn called_folders(files: &Files, path: &str) -> Vec<String> {
    // Most files call none, and need not be parsed.
    let loaded = files
        .open(path)
        .ok()
        .filter(|loaded| loaded.file.text.contains("module") && loaded.file.text.contains("\"."));
    let Some(body) = loaded.and_then(|loaded| loaded.hcl().ok()) else { return Vec::new() };
    body.blocks_of("module").filter_map(|call| folder_called_by(call, files::folder_of(path))).collect()
}

impl Module {
    /// If `entry` is a file whose declarations its neighbours repeat, the folder is no module, and that file is read alone.
    pub fn read(files: &Files, folder: &str, entry: &str) -> Self {
        let listed = files.list(folder);
        // OpenTofu takes a .tofu file in place of the .tf file of the same name.
        let is_shadowed = |path: &str| {
            path.strip_suffix(".tf").is_some_and(|stem| listed.contains(&format!("{stem}.tofu")))
        };
        let is_read = |path: &&str| {
            (is_code(path) || path.ends_with(".tf.json"))
                && !is_shadowed(path)
                && !files::name_of(path).starts_with('.')
        };
        let paths: Vec<&str> = listed.iter().map(String::as_str).filter(is_read).collect();
        let whole = Self::of(files, folder, &paths);
        let is_own = is_code(entry) && files::folder_of(entry) == folder;
        if is_own && (!whole.doubled.is_empty() || !paths.contains(&entry)) {
            Self::of(files, folder, &[entry])
        } else {
            whole
        }
    }

    fn of(files: &Files, folder: &str, paths: &[&str]) -> Self {
        let is_override = |path: &&str| {
            let stem = files::name_of(path).split('.').next().unwrap_or_default();
            stem == "override" || stem.ends_with("_override")
        };
        let (overriding, plain): (Vec<&str>, Vec<&str>) = paths.iter().copied().partition(is_override);
        let mut module = Self { folder: folder.to_owned(), ..Self::default() };
        for path in plain.iter().chain(&overriding) {
            let body = match files.open(path) {
                Ok(_) if path.ends_with(".json") => Err(format!(
                    "{path}: Terraform's JSON syntax is not read. Open the output of `terraform show -json`."
                )),
                loaded => loaded.and_then(|loaded| loaded.hcl()),
            };
            match body {
                Ok(body) => {
                    body.blocks.iter().for_each(|block| module.declare(block, overriding.contains(path)))
                }
                Err(why) => module.broken.push(((*path).to_owned(), why)),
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
