//! Works out a Terraform configuration without its providers, and only as far as the policies in it need.
//!
//! What cannot be worked out becomes an unknown value with its cause. An invalid one is what Terraform would call an
//! error, and only that is caught by `try`.

mod blocks;
mod calls;
mod expressions;
mod functions;
mod lifecycle;
mod module;
pub mod names;
mod numbers;
pub mod plan;
mod resources;
mod sources;
mod terragrunt;
mod types;
mod values;
mod variables;
mod walk;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

pub use lifecycle::Lifecycle;
use module::Module;
pub use module::{is_automatic, is_code, is_values_file};
pub use numbers::Exact;
pub use sources::stand_in_folders;
pub use terragrunt::FILE as TERRAGRUNT_FILE;
pub use variables::{declared_names, given_names};

use super::files::Files;
use super::hcl::Body;
use super::json::Node;
use super::{Call, Environment, Evaluation, Glance, Language, Ledger, Scrutiny, symbol};
use crate::message::{Fault, Trouble};
use crate::words;

/// What the clouds want of a configuration.
pub struct Interest {
    /// Whether a resource of this type makes up policies. For some, the text of their argument `type` decides.
    pub is_wanted: fn(&str, &str) -> bool,
    /// Whether a text speaks of such a resource, in any language.
    pub is_named_in: fn(&str) -> bool,
    /// Whether the text of another resource holds a template or a script that makes a policy.
    pub is_embedded_in: fn(&str) -> bool,
    /// What tells the tier and size of a resource that is scaled.
    pub target_arguments: &'static [&'static str],
    /// An attribute that the provider would compute, from the resource's type, the attribute's name, and its arguments.
    pub computed: fn(&str, &str, Arguments) -> Option<Node>,
}

pub type Arguments<'a> = &'a dyn Fn(&str) -> Option<Node>;

pub fn evaluate(
    files: &Files,
    environment: &Environment,
    interest: &Interest,
    scrutiny: Scrutiny,
) -> Result<Evaluation, Fault> {
    let mut evaluator = Evaluator::new(files, environment, interest, scrutiny);
    let mut folder = environment.folder().to_owned();
    if environment.is_terragrunt() {
        let configuration = evaluator.read_terragrunt()?;
        let module = evaluator.terragrunt_module(&configuration);
        // The arguments of a module that is not read are worth showing even if some are missing.
        let is_unread_call = module.is_err() && configuration.source.is_some();
        if let Some(fault) = configuration.unfound.clone().filter(|_| !is_unread_call) {
            return Err(fault);
        }
        match (module, &configuration.source) {
            (Ok(module), _) => folder = module,
            (Err(_), None) => return evaluator.ledger.close(|| {}),
            (Err(obstacle), Some((source, at))) => {
                let source = sources::shown(&symbol::code(source).replace('"', ""));
                let inputs = configuration.inputs.unwrap_or_else(Node::null);
                let arguments = Node::object([("source", Node::text(&source)), ("inputs", inputs)]);
                // The source may stand in a file that many include.
                let at = configuration.own_inputs.filter(|own| own.file != at.file).unwrap_or(at.clone());
                let call = Call { address: environment.label(), source, at, obstacle, arguments };
                return evaluator.ledger.close(|| evaluator.ledger.found.borrow_mut().calls.push(call));
            }
        }
        evaluator.terragrunt = configuration;
    }
    let module = evaluator.module(evaluator.root_folder.get_or_init(|| folder));
    if module.is_empty() && module.broken.is_empty() {
        return Err(Trouble::NoTerraform.in_file(&environment.label()));
    }
    let root =
        Rc::new(Scope { module, prefix: String::new(), key: String::new(), call: None, viewpoint: None });
    evaluator.require_given_values(&root)?;
    let mut scopes = Vec::new();
    evaluator.collect(&root, None, &mut scopes);
    evaluator.describe_targets();
    evaluator.ledger.close(|| {
        evaluator.describe_lookups();
        evaluator.describe_surroundings(&scopes);
        evaluator.list_inputs(&root);
        // A provider's block may hold keys, so its file is not needed for the region's sake.
        let is_main =
            |block: &&Rc<Body>| block.attribute("alias").is_none() && block.attribute("region").is_some();
        let provider = root.module.providers.iter().find(is_main);
        let region =
            provider.and_then(|block| evaluator.argument(block, "region", &root.context())?.scalar());
        evaluator.ledger.found.borrow_mut().region = region;
    })
}

/// What the text of one file tells.
pub fn glance(files: &Files, path: &str, interest: &Interest) -> Glance {
    let environment = Environment::of(path, Language::Terraform);
    if !environment.is_terragrunt() {
        let names_a_policy = files.open(path).is_ok_and(|loaded| (interest.is_named_in)(&loaded.file.text));
        return Glance { names_a_policy, ..sources::calls_in(files, path) };
    }
    let evaluator = Evaluator::new(files, &environment, interest, Scrutiny::default());
    let Ok(configuration) = evaluator.read_terragrunt() else {
        return Glance { calls_elsewhere: true, ..sources::folders_named_in(files, path) };
    };
    let module = evaluator.terragrunt_module(&configuration).ok();
    let calls_elsewhere =
        configuration.unfound.is_some() || (module.is_none() && configuration.source.is_some());
    Glance {
        names_a_policy: false,
        calls: module.into_iter().chain(configuration.includes).collect(),
        calls_elsewhere,
    }
}

struct Evaluator<'a> {
    files: &'a Files,
    environment: &'a Environment,
    interest: &'a Interest,
    ledger: Ledger<'a>,
    /// Of the module that Terraform is run in.
    root_folder: OnceCell<String>,
    terragrunt: terragrunt::Configuration,
    /// By folder.
    modules: RefCell<HashMap<String, Rc<Module>>>,
    /// A resource or a module's call is an unknown value, whose attributes are worked out when they are asked for.
    instances: RefCell<HashMap<String, Rc<resources::Instance>>>,
    /// By the address of the call.
    called: RefCell<HashMap<String, Rc<Scope>>>,
    /// The resources whose ids were asked for.
    identified: RefCell<Vec<Rc<resources::Instance>>>,
}

/// One use of a module, or of a file of Terragrunt's.
struct Scope {
    module: Rc<Module>,
    /// As in `module.web[0].`
    prefix: String,
    /// As in `web.`, which is how the list of downloaded modules has it.
    key: String,
    /// The block that calls it, with what that block can see.
    call: Option<(Rc<Body>, Context)>,
    viewpoint: Option<terragrunt::Viewpoint>,
}

#[derive(Clone)]
struct Context {
    scope: Rc<Scope>,
    /// `None` for a value that was typed.
    file: Option<usize>,
    /// `each`, `count` and the variables of loops, innermost last.
    bound: Vec<(String, Node)>,
}

impl Scope {
    fn context(self: &Rc<Self>) -> Context {
        Context { scope: self.clone(), file: None, bound: Vec::new() }
    }
}

impl Context {
    fn binding(&self, name: &str, value: Node) -> Self {
        let mut inner = self.clone();
        inner.bound.push((name.to_owned(), value));
        inner
    }
}

impl<'a> Evaluator<'a> {
    fn new(
        files: &'a Files,
        environment: &'a Environment,
        interest: &'a Interest,
        scrutiny: Scrutiny,
    ) -> Self {
        Self {
            files,
            environment,
            interest,
            ledger: Ledger::new(files, environment, scrutiny),
            root_folder: OnceCell::new(),
            terragrunt: terragrunt::Configuration::default(),
            modules: RefCell::default(),
            instances: RefCell::default(),
            called: RefCell::default(),
            identified: RefCell::default(),
        }
    }

    fn module(&self, folder: &str) -> Rc<Module> {
        let read = || Rc::new(Module::read(self.files, folder, &self.environment.entry));
        self.modules.borrow_mut().entry(folder.to_owned()).or_insert_with(read).clone()
    }

    /// Something that is referred to and that the module lacks. It is no error, since a file may have been left out.
    fn undeclared(&self, name: &str, scope: &Scope) -> Node {
        let unread = scope.module.broken.iter().map(|fault| &fault.path);
        // They are kept, so that a later reading names the value in the same way.
        unread
            .clone()
            .filter_map(|path| self.files.open(path).ok())
            .for_each(|loaded| self.ledger.needs(loaded.id));
        match words::either(unread) {
            paths if paths.is_empty() => {
                symbol::deployed(&format!("{name}, which none of the opened files declares"))
            }
            paths => symbol::deployed(&format!("{name}, which may be in {paths}")),
        }
    }
}
