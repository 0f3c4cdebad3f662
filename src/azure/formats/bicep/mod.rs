//! Bicep, in and out. It is worked out with the functions of ARM templates, and only as far as the settings need.

mod expressions;
mod parameters;
mod resources;
mod walk;
mod write;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

pub use parameters::names_in;
pub use resources::called_files;
pub use write::write;

use crate::source::bicep::Program;
use crate::source::files::Files;
use crate::source::json::{Location, Node};
use crate::source::{Environment, Evaluation, Ledger};

/// In lower case.
pub const SETTING_TYPE: &str = "microsoft.insights/autoscalesettings";

/// With `regardless`, what has a false condition is read as if it were deployed.
pub fn evaluate(files: &Files, environment: &Environment, regardless: bool) -> Result<Evaluation, String> {
    let evaluator = Evaluator {
        files,
        environment,
        regardless,
        ledger: Ledger::default(),
        instances: RefCell::default(),
        identified: RefCell::default(),
    };
    let root = evaluator.scope(&environment.entry, String::new(), Given::ByUser)?;
    evaluator.require_given_values(&root)?;
    let mut scopes = Vec::new();
    evaluator.collect(&root, None, &mut scopes);
    evaluator.describe_targets();
    evaluator.ledger.close(|| evaluator.others(&scopes))
}

struct Evaluator<'a> {
    files: &'a Files,
    environment: &'a Environment,
    regardless: bool,
    ledger: Ledger,
    /// A resource or a module is an unknown value, whose properties are worked out when they are asked for.
    instances: RefCell<HashMap<String, Rc<resources::Instance>>>,
    /// The resources whose ids were asked for.
    identified: RefCell<Vec<Rc<resources::Instance>>>,
}

/// One use of a file.
struct Scope {
    file: usize,
    program: Rc<Program>,
    /// As in `web[0].`
    prefix: String,
    given: Given,
}

/// Where a file's parameters get their values.
enum Given {
    ByUser,
    ByModule(Rc<resources::Instance>),
    /// It is imported, or is a parameters file.
    Nowhere,
}

#[derive(Clone)]
struct Context {
    scope: Rc<Scope>,
    /// The variables of loops, lambdas and functions, innermost last.
    bound: Vec<(String, Node)>,
}

impl Scope {
    fn context(self: &Rc<Self>) -> Context {
        Context { scope: self.clone(), bound: Vec::new() }
    }

    fn at(&self, range: &std::ops::Range<usize>) -> Location {
        Location { file: self.file, range: range.clone() }
    }
}

impl Context {
    fn binding<'a>(
        &self,
        names: impl IntoIterator<Item = &'a String>,
        values: impl IntoIterator<Item = Node>,
    ) -> Self {
        let mut inner = self.clone();
        inner.bound.extend(names.into_iter().cloned().zip(values));
        inner
    }
}

impl Evaluator<'_> {
    fn scope(&self, path: &str, prefix: String, given: Given) -> Result<Rc<Scope>, String> {
        let loaded = self.files.open(path)?;
        let program = loaded.bicep()?;
        self.ledger.needs(loaded.id);
        Ok(Rc::new(Scope { file: loaded.id, program, prefix, given }))
    }

    /// A path as the file of `scope` gives it.
    fn path_from(&self, scope: &Scope, relative: &str) -> String {
        crate::source::files::join(
            crate::source::files::folder_of(&self.files.get(scope.file).path),
            relative,
        )
    }
}
