//! Terragrunt, which names a Terraform module and gives it values.

use std::rc::Rc;

use super::module::Module;
use super::{Context, Evaluator, Scope, sources};
use crate::message::{Fault, Flaw, Trouble};
use crate::source::files::{self, folder_of};
use crate::source::hcl::Body;
use crate::source::json::{Location, Node};
use crate::source::{Obstacle, symbol};

pub const FILE: &str = "terragrunt.hcl";
/// Stands for the folder that paths start from, in the absolute paths that Terragrunt's functions give.
pub const ABSOLUTE: &str = "/@";
/// How far up a search for a file goes, and how deeply files may read each other.
const MOST_LEVELS: usize = 32;

/// A `terragrunt.hcl` with all that it includes.
#[derive(Clone, Default)]
pub struct Configuration {
    /// With the place of its attribute.
    pub source: Option<(Node, Location)>,
    /// An object, unless it cannot be worked out.
    pub inputs: Option<Node>,
    /// The braces of its own `inputs`.
    pub own_inputs: Option<Location>,
    pub values_files: Vec<String>,
    pub includes: Vec<String>,
    /// An `include` that leads to no file.
    pub unfound: Option<Fault>,
}

/// Which files the functions about paths speak of.
#[derive(Clone)]
pub struct Viewpoint {
    /// The one that is being run.
    unit: String,
    /// The one that holds the expression.
    file: String,
    depth: usize,
}

impl Evaluator<'_> {
    pub(super) fn read_terragrunt(&self) -> Result<Configuration, Fault> {
        let entry = &self.environment.entry;
        let viewpoint = Viewpoint { unit: entry.clone(), file: entry.clone(), depth: 0 };
        let configuration = self.terragrunt_file(viewpoint)?.0;
        let beside = self.files.list(self.environment.folder());
        let overrides = |path: &String| {
            super::is_code(path)
                && self.files.open(path).is_ok_and(|own| self.may_override(path, &own.file.text))
        };
        if self.terragrunt_module(&configuration).as_deref() != Ok(self.environment.folder())
            && beside.iter().any(overrides)
        {
            return Err(Trouble::UnreadOverride.in_file(entry));
        }
        Ok(configuration)
    }

    /// The folder of the module that it runs.
    pub(super) fn terragrunt_module(&self, configuration: &Configuration) -> Result<String, Obstacle> {
        let folder = self.environment.folder();
        let Some((source, _)) = &configuration.source else { return sources::local(self.files, ".", folder) };
        let source = source.str().ok_or(Obstacle::Remote)?;
        match source.strip_prefix(ABSOLUTE) {
            Some(path) => sources::local(self.files, path, ""),
            None if sources::is_local(source) => sources::local(self.files, source, folder),
            None => self.stand_in(source, folder, &self.environment.label()).ok_or(Obstacle::Remote),
        }
    }

    /// The second part is the file as another one sees it: its `locals` and its `inputs`.
    fn terragrunt_file(&self, viewpoint: Viewpoint) -> Result<(Configuration, Node), Fault> {
        if viewpoint.depth > MOST_LEVELS {
            return Err(Trouble::Circle(vec![viewpoint.unit, viewpoint.file]).into());
        }
        let loaded = if viewpoint.depth == 0 {
            self.files.open(&viewpoint.file)
        } else {
            self.files.open_inside(&viewpoint.file)
        }?;
        let body = loaded.hcl()?;
        self.ledger.needs(loaded.id);
        let scope = Rc::new(Scope {
            module: Rc::new(Module::of(self.files, folder_of(&viewpoint.file), &[&viewpoint.file])),
            prefix: format!("{}:{}:", viewpoint.unit, viewpoint.file),
            key: String::new(),
            call: None,
            viewpoint: Some(viewpoint.clone()),
        });
        let (mut merged, mut exposed, mut deep) = (Configuration::default(), Vec::new(), false);
        for include in body.blocks_of("include") {
            let path = self
                .argument(include, "path", &scope.context())
                .and_then(|path| self.path_named(&path, &scope.context()));
            let Some(file) = path else {
                let line = self.files.position(&include.at).line;
                merged.unfound = Some(Trouble::UnfoundInclude { line }.in_file(&viewpoint.file));
                continue;
            };
            let (included, whole) = self.terragrunt_file(Viewpoint {
                file: file.clone(),
                depth: viewpoint.depth + 1,
                ..viewpoint.clone()
            })?;
            let strategy = self
                .argument(include, "merge_strategy", &scope.context())
                .and_then(|strategy| strategy.scalar());
            deep = strategy.as_deref() == Some("deep");
            if strategy.as_deref() != Some("no_merge") {
                merged = merged.overlaid(included, deep);
            }
            merged.includes.push(file);
            exposed.push((include.label(0), whole));
        }
        let exposed = match &exposed[..] {
            [("", only)] => only.clone(),
            _ => Node::object(exposed),
        };
        // Locals can see what is included too.
        self.ledger.remember(&format!("{}include", scope.prefix), &exposed);
        let context = scope.context();
        let own = self.own_configuration(&body, &context)?;
        let locals = scope.module.locals.keys().map(|name| (name, self.reference("local", name, &scope)));
        let inputs = own.inputs.clone().unwrap_or_else(|| Node::object::<&str>([]));
        let whole = if viewpoint.depth == 0 {
            Node::null()
        } else {
            Node::object([("locals", Node::object(locals)), ("inputs", inputs)])
        };
        Ok((merged.overlaid(own, deep), whole))
    }

    /// Whether a file that Terragrunt lays over the module can bear on a policy. Most hold a provider or a backend.
    fn may_override(&self, path: &str, text: &str) -> bool {
        let sets_values = path.contains("override.")
            && ["locals", "variable", "module"].iter().any(|word| text.contains(word));
        (self.interest.is_named_in)(text) || sets_values || path.contains(".tfvars")
    }

    fn own_configuration(&self, body: &Body, context: &Context) -> Result<Configuration, Fault> {
        let inputs = self.argument(body, "inputs", context);
        let own_inputs =
            inputs.as_ref().filter(|inputs| inputs.via.is_empty()).and_then(|inputs| inputs.literal.clone());
        let mut own = Configuration { inputs, own_inputs, ..Configuration::default() };
        for dependency in body.blocks_of("dependency") {
            let path = self.argument(dependency, "config_path", context).unwrap_or_else(Node::null);
            self.ledger.lookup(&format!("dependency.{}", dependency.label(0)), &path);
        }
        for generated in body.blocks_of("generate") {
            let path =
                self.argument(generated, "path", context).and_then(|path| path.scalar()).unwrap_or_default();
            if self.may_override(&path, &self.files.text_at(&generated.at)) {
                return Err(Trouble::UnreadOverride.in_file(&self.files.get(generated.at.file).path));
            }
        }
        for terraform in body.blocks_of("terraform") {
            own.source = terraform
                .attribute("source")
                .map(|source| (self.attribute(source, context), source.at.clone()));
            for extra in terraform.blocks_of("extra_arguments") {
                let says = |name: &str, word: &str| {
                    extra.attribute(name).is_some_and(|own| own.expression.to_string().contains(word))
                };
                if says("arguments", "-var") || says("env_vars", "TF_VAR_") {
                    return Err(Trouble::UnreadOverride.in_file(&self.files.get(extra.at.file).path));
                }
                for (name, is_required) in [("required_var_files", true), ("optional_var_files", false)] {
                    let listed = self.argument(extra, name, context).unwrap_or_else(Node::null);
                    let paths = listed.items().iter().filter_map(|path| self.path_named(path, context));
                    own.values_files
                        .extend(paths.filter(|path| is_required || self.files.open_inside(path).is_ok()));
                }
            }
        }
        Ok(own)
    }

    /// What a name that only Terragrunt has stands for.
    pub(super) fn terragrunt_name(&self, name: &str, scope: &Scope) -> Option<Node> {
        scope.viewpoint.as_ref()?;
        match name {
            "include" => {
                Some(self.ledger.remembered(&format!("{}include", scope.prefix), || symbol::deployed(name)))
            }
            "dependency" | "feature" | "values" => Some(symbol::deployed(name)),
            _ => None,
        }
    }

    /// The path among the files that an expression names. `None` for an unknown one, and for an absolute one.
    pub(super) fn path_named(&self, path: &Node, context: &Context) -> Option<String> {
        let base = match &context.scope.viewpoint {
            Some(viewpoint) => folder_of(&viewpoint.unit),
            None => self.root_folder.get()?,
        };
        match path.str()?.strip_prefix(ABSOLUTE) {
            Some(from_top) => Some(files::join("", from_top)),
            None => path.str().filter(|path| !path.starts_with('/')).map(|path| files::join(base, path)),
        }
    }

    pub(super) fn of_terragrunt(&self, name: &str, values: &[Node], context: &Context) -> Option<Node> {
        let Viewpoint { unit, file, depth } = context.scope.viewpoint.as_ref()?;
        let absolute = |path: &str| Node::text(format!("{ABSOLUTE}/{path}").trim_end_matches('/'));
        let fallback = || values.get(1).cloned();
        let below_include =
            || folder_of(unit).strip_prefix(folder_of(file)).map(|rest| rest.trim_start_matches('/'));
        match name {
            "get_terragrunt_dir" => Some(absolute(folder_of(unit))),
            "get_original_terragrunt_dir" => Some(absolute(self.environment.folder())),
            "get_parent_terragrunt_dir" if file != unit => Some(absolute(folder_of(file))),
            "get_repo_root" | "get_path_to_repo_root" => self.files.store().top().map(|top| absolute(&top)),
            "path_relative_to_include" if file != unit => below_include().map(Node::text),
            "path_relative_from_include" if file != unit => {
                below_include().map(|path| Node::text(vec![".."; path.split('/').count()].join("/")))
            }
            "get_env" => self.ledger.environment_variable(values.first()?.str()?, fallback()),
            "find_in_parent_folders" => {
                let wanted = values.first().map_or(Some(FILE), Node::str)?;
                let above = std::iter::successors(Some(folder_of(unit).to_owned()), |folder| {
                    Some(files::join(folder, ".."))
                });
                let mut paths = above.skip(1).take(MOST_LEVELS).map(|folder| files::join(&folder, wanted));
                let found = paths.find(|path| self.files.open_inside(path).is_ok());
                found
                    .map(|path| absolute(&path))
                    .or_else(fallback)
                    .or(Some(symbol::invalid(wanted, Flaw::UnreadableFile)))
            }
            "read_terragrunt_config" => {
                let path = self.path_named(values.first()?, context)?;
                let read = || match self.terragrunt_file(Viewpoint {
                    unit: path.clone(),
                    file: path.clone(),
                    depth: depth + 1,
                }) {
                    Ok((Configuration { unfound: None, .. }, whole)) => whole,
                    Err(Fault { trouble: Trouble::Absent, .. }) => {
                        symbol::invalid(&path, Flaw::UnreadableFile)
                    }
                    Ok((Configuration { unfound: Some(fault), .. }, _)) | Err(fault) => {
                        self.ledger.fail(fault)
                    }
                };
                let whole = self.ledger.remembered(&path, read);
                Some(fallback().filter(|_| symbol::is_invalid(&whole)).unwrap_or(whole))
            }
            _ => None,
        }
    }
}

impl Configuration {
    fn overlaid(mut self, own: Self, is_deep: bool) -> Self {
        self.inputs = match (self.inputs, own.inputs) {
            (Some(earlier), Some(later)) => Some(merged(&earlier, &later, is_deep)),
            (earlier, later) => later.or(earlier),
        };
        self.values_files.extend(own.values_files);
        self.includes.extend(own.includes);
        Self {
            source: own.source.or(self.source),
            own_inputs: own.own_inputs,
            unfound: self.unfound.or(own.unfound),
            ..self
        }
    }
}

/// With `is_deep`, lists are joined and maps merged at every level.
fn merged(earlier: &Node, later: &Node, is_deep: bool) -> Node {
    if !earlier.is_object() || !later.is_object() {
        return super::functions::call("merge", &[earlier.clone(), later.clone()]);
    }
    let own = later.entries().iter().map(|entry| {
        let value = match earlier.member(&entry.key).filter(|_| is_deep) {
            Some(old) if old.is_object() && entry.value.is_object() => merged(old, &entry.value, true),
            Some(old) if old.is_list() && entry.value.is_list() => {
                Node::list([old.items(), entry.value.items()].concat())
            }
            _ => entry.value.clone(),
        };
        (&entry.key, value)
    });
    let inherited = earlier.entries().iter().filter(|entry| later.member(&entry.key).is_none());
    Node::object(inherited.map(|entry| (&entry.key, entry.value.clone())).chain(own))
}
