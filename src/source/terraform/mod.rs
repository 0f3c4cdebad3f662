//! Works out a Terraform configuration without its providers, and only as far as the policies in it need.
//!
//! What cannot be worked out becomes an unknown value with its cause. An invalid one is what Terraform would call an
//! error, and only that is caught by `try`.

mod blocks;
mod expressions;
mod functions;
mod module;
pub mod names;
pub mod plan;
mod resources;
mod types;
mod values;
mod variables;
mod walk;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use module::Module;
pub use module::{called_folders, is_automatic, is_code, is_values_file};
pub use variables::names_in;

use super::files::Files;
use super::hcl::Body;
use super::json::Node;
use super::{Environment, Evaluation, Ledger, symbol};
use crate::words;

/// What the clouds want of a configuration.
pub struct Interest {
    /// The types of resource that make up policies.
    pub kinds: Vec<&'static str>,
    /// What tells the tier and size of a resource that is scaled.
    pub target_arguments: &'static [&'static str],
    /// An attribute that the provider would compute, from the resource's type, the attribute's name, and its arguments.
    pub computed: fn(&str, &str, Arguments) -> Option<Node>,
}

pub type Arguments<'a> = &'a dyn Fn(&str) -> Option<Node>;

/// With `regardless`, what has a count of 0 is read as if it were deployed.
pub fn evaluate(
    files: &Files,
    environment: &Environment,
    interest: &Interest,
    regardless: bool,
) -> Result<Evaluation, String> {
    let evaluator = Evaluator {
        files,
        environment,
        interest,
        regardless,
        ledger: Ledger::default(),
        modules: RefCell::default(),
        instances: RefCell::default(),
        called: RefCell::default(),
        identified: RefCell::default(),
    };
    let module = evaluator.module(environment.folder());
    if module.is_empty() && module.broken.is_empty() {
        return Err(format!("{} holds no Terraform file.", environment.label()));
    }
    let root = Rc::new(Scope { module, prefix: String::new(), call: None });
    evaluator.require_given_values(&root)?;
    let mut scopes = Vec::new();
    evaluator.collect(&root, None, &mut scopes);
    evaluator.describe_targets();
    let mut region = None;
    // A provider's block may hold keys, so its file is not kept for the region's sake.
    let others = || {
        let provider = root
            .module
            .providers
            .iter()
            .find(|block| block.attribute("alias").is_none() && block.attribute("region").is_some());
        region = provider.and_then(|block| evaluator.argument(block, "region", &root.context())?.scalar());
        evaluator.others(&scopes)
    };
    let evaluation = evaluator.ledger.close(others)?;
    Ok(Evaluation { region, ..evaluation })
}

struct Evaluator<'a> {
    files: &'a Files,
    environment: &'a Environment,
    interest: &'a Interest,
    regardless: bool,
    ledger: Ledger,
    /// These two by folder.
    modules: RefCell<HashMap<String, Rc<Module>>>,
    /// A resource or a module's call is an unknown value, whose attributes are worked out when they are asked for.
    instances: RefCell<HashMap<String, Rc<resources::Instance>>>,
    called: RefCell<HashMap<String, Rc<Scope>>>,
    /// The resources whose ids were asked for.
    identified: RefCell<Vec<Rc<resources::Instance>>>,
}

/// One use of a module.
struct Scope {
    module: Rc<Module>,
    /// As in `module.web[0].`
    prefix: String,
    /// The block that calls it, with what that block can see.
    call: Option<(Rc<Body>, Context)>,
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

impl Evaluator<'_> {
    fn module(&self, folder: &str) -> Rc<Module> {
        let read = || Rc::new(Module::read(self.files, folder, &self.environment.entry));
        self.modules.borrow_mut().entry(folder.to_owned()).or_insert_with(read).clone()
    }

    /// Something that is referred to and that the module lacks. It is no error, since a file may have been left out.
    fn undeclared(&self, name: &str, scope: &Scope) -> Node {
        let unread = scope.module.broken.iter().map(|(path, _)| path);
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
